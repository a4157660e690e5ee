//! What a replay may conclude about a plugin that Retake cannot look into.

use std::process::{Command, ExitCode};
use std::{env, fs};

/// A test cannot name another package's binary, so with this variable set, this one is the command.
const AS_RETAKE: &str = "TRIALS_AS_RETAKE";

fn main() -> ExitCode {
    if env::var_os(AS_RETAKE).is_some() {
        return retake::command_line();
    }
    for (game, check, cause, remedy) in [
        ("egui", r#"<Check text="Sell" exists="false"/>"#, "cannot see the widgets of bevy_egui", "egui!()"),
        ("egui", r#"<Check role="Button" count-max="1"/>"#, "cannot tell how many match", "egui!()"),
        ("egui", r#"<Click text="Sell" within="5"/>"#, "cannot see the widgets of bevy_egui", "egui!()"),
        ("kira", r#"<CheckSound exists="false"/>"#, "cannot hear the sounds of bevy_kira_audio", "kira!()"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let replay = format!(
            r#"<Replay><Option name="integrations" value="mismatched"/><Wait duration="5"/>{check}</Replay>"#
        );
        fs::write(folder.path().join("a.xml"), replay).unwrap();
        let mut retake = Command::new(env::current_exe().unwrap());
        retake.args([
            "run",
            "a.xml",
            "--trace",
            "off",
            "--suite",
            &format!("{}/suites/{game}.xml", env!("CARGO_MANIFEST_DIR")),
        ]);
        retake.env(AS_RETAKE, "1").env("RETAKE_GAME", env!("CARGO_BIN_EXE_trials"));
        retake.env("BEVY_ASSET_ROOT", env!("CARGO_MANIFEST_DIR"));
        let output = retake.current_dir(&folder).output().unwrap();
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(
            output.status.code() == Some(1) && printed.contains(cause) && printed.contains(remedy),
            "{printed}"
        );
    }
    ExitCode::SUCCESS
}
