//! Records each game afresh in a real window, played by a script, and has Retake prove the recording.
//! With `RETAKE_BLESS=1` it replaces the stored recordings.

#[path = "../../fixtures/support/as_retake.rs"]
mod as_retake;
#[path = "../../fixtures/support/display.rs"]
mod display;

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use libtest_mimic::{Arguments, Trial};

use self::display::{Display, wait_for};

/// The same hand plays every game, one line for each second of the game's time.
const SCRIPT: [&str; 3] = ["mousemove 160 120 keydown d", "keyup d key space click 1", "key F8"];

fn main() -> ExitCode {
    if let Some(code) = as_retake::serve() {
        return code;
    }
    let is_ignored = Display::lacks().is_some() && env::var_os("RETAKE_NO_SKIP").is_none();
    let suites = fs::read_dir("suites").unwrap().map(|entry| entry.unwrap().path());
    let trials = suites.map(|suite| {
        let game = suite.file_stem().unwrap().to_str().unwrap().to_owned();
        Trial::test(game.clone(), move || {
            record(&game, &suite);
            Ok(())
        })
        .with_ignored_flag(is_ignored)
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

fn record(game: &str, suite: &Path) {
    let (display, folder) = (Display::managed(), tempfile::tempdir().unwrap());
    let (file, log) = (folder.path().join("scripted.xml"), folder.path().join("log"));
    let output = fs::File::create(&log).unwrap();
    let mut retake = as_retake::command();
    retake.arg("record").arg(&file).arg("--suite").arg(suite).args(["--fps", "20"]);
    retake.env("RETAKE_GAME", env!("CARGO_BIN_EXE_trials")).env_remove("RETAKE_BLESS");
    retake
        .env("BEVY_ASSET_ROOT", env!("CARGO_MANIFEST_DIR"))
        .stderr(output.try_clone().unwrap())
        .stdout(output);
    let mut recorder = display.start(&mut retake);
    let window = display.focus(&mut recorder, "recording");
    for line in SCRIPT {
        display.wait_for_new_title(&window);
        display.xdotool(&line.replace("mousemove", &format!("mousemove --window {window}")));
    }
    display.wait_for_new_title(&window);
    display.xdotool("key alt+F4");

    let ending = wait_for("the recorder to end", || recorder.ending());
    let printed = fs::read_to_string(log).unwrap();
    assert!(ending.success() && printed.contains("it reproduces"), "{printed}");
    let recording = fs::read_to_string(&file).unwrap();
    assert!(recording.contains(r#"key="D""#) && recording.contains("<Baseline"), "{recording}");
    if env::var_os("RETAKE_BLESS").is_some_and(|bless| bless == "1") {
        fs::write(format!("replays/{game}/scripted.xml"), recording).unwrap();
        let baseline = "scripted.golden/state.baseline";
        fs::create_dir_all(format!("replays/{game}/scripted.golden")).unwrap();
        fs::copy(folder.path().join(baseline), format!("replays/{game}/{baseline}")).unwrap();
    }
}
