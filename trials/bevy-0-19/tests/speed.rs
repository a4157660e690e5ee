//! What Retake does and says for the sake of speed, in games that are not optimised. avian 0.8 needs no patch.

#[path = "../../../fixtures/support/as_retake.rs"]
mod as_retake;

use std::fs;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};
use tempfile::TempDir;

/// These checksums cover avian's insides, which hold entities' ids. The baseline makes those the same without the patches.
const ROLL: &str =
    r#"<Replay><Baseline/><Checksums every="1"/><Key frame="40" key="D" duration="40"/></Replay>"#;

fn main() -> ExitCode {
    if let Some(code) = as_retake::serve() {
        return code;
    }
    let trials = vec![
        Trial::test("the_speed_patches_change_no_state_of_avian", the_speed_patches_change_no_state_of_avian),
        Trial::test("a_profile_names_avians_systems", a_profile_names_avians_systems),
        Trial::test(
            "avian_has_the_task_list_that_a_patch_watches",
            avian_has_the_task_list_that_a_patch_watches,
        ),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// Runs the command on `roll.xml` in avian's suite. It must end with `status`.
fn retake(folder: &TempDir, arguments: &[&str], patches: &str, status: i32) -> String {
    let mut retake = as_retake::command();
    retake.args(arguments).args([
        "roll.xml",
        "--suite",
        concat!(env!("CARGO_MANIFEST_DIR"), "/suites/avian.xml"),
    ]);
    retake.env("RETAKE_GAME", env!("CARGO_BIN_EXE_trials-0-19")).env_remove("RETAKE_BLESS");
    let output = retake.env("RETAKE_SPEED_PATCHES", patches).current_dir(folder).output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.code(), Some(status), "{printed}");
    printed
}

fn folder_with(replay: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("roll.xml"), replay).unwrap();
    folder
}

fn blessed() -> TempDir {
    let folder = folder_with(ROLL);
    retake(&folder, &["run", "--bless"], "on", 0);
    folder
}

fn the_speed_patches_change_no_state_of_avian() -> Result<(), Failed> {
    retake(&blessed(), &["run"], "off", 0);
    Ok(())
}

fn a_profile_names_avians_systems() -> Result<(), Failed> {
    let printed = retake(&blessed(), &["profile", "--all", "--rounds", "1"], "on", 0);
    // A patch goes by these two names.
    for system in ["optimize_trees", "block_on_optimize_trees"] {
        assert!(printed.contains(&format!("avian2d::collider_tree::optimization::{system} (")), "{printed}");
    }
    assert!(printed.contains("is not optimised. `retake init --fast`"), "{printed}");
    Ok(())
}

/// Under another name the patch would do nothing, and the comparison above would pass all the same.
fn avian_has_the_task_list_that_a_patch_watches() -> Result<(), Failed> {
    let list = "avian2d::collider_tree::optimization::OptimizationTasks";
    let folder =
        folder_with(&format!(r#"<Replay><Check resource="{list}" property="0" equals="0"/></Replay>"#));
    let printed = retake(&folder, &["run", "--trace", "off"], "on", 1);
    // Retake says this only of a type that the world holds.
    assert!(printed.contains("OptimizationTasks` is a type of avian2d"), "{printed}");
    Ok(())
}
