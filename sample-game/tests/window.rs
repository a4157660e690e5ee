//! Records and shows Arena in a real window, played by xdotool under Xvfb.

#[path = "../../fixtures/support/as_retake.rs"]
mod as_retake;
#[path = "../../fixtures/support/display.rs"]
mod display;

use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

use libtest_mimic::{Arguments, Trial};

use self::display::{Display, wait_for};

const GAME: &str = env!("CARGO_BIN_EXE_arena");

fn main() -> ExitCode {
    if let Some(code) = as_retake::serve() {
        return code;
    }
    let lacking = Display::lacks().filter(|_| env::var_os("RETAKE_NO_SKIP").is_none());
    lacking
        .iter()
        .for_each(|program| eprintln!("the tests of a real window are skipped: {program} is not installed"));
    type Test = fn(&Display, &Path);
    let tests: [(&str, Test); _] = [
        ("a_recording_of_menus_and_a_match_replays_headless", record_a_match),
        ("ordinary_play_is_kept_and_can_be_played_back", play_in_the_ordinary_way),
        ("a_replay_on_show_pauses_at_a_failed_check_and_obeys_its_keys", watch_a_replay),
    ];
    let trials = tests.map(|(name, test)| {
        let run = move || {
            assert_eq!(Display::lacks(), None, "a program is not installed");
            test(&Display::new(), tempfile::tempdir()?.path());
            Ok(())
        };
        Trial::test(name, run).with_ignored_flag(lacking.is_some())
    });
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit_code()
}

/// A command that keeps to `folder`, and is deaf to the settings of whatever runs these tests.
fn command_in(folder: &Path, mut command: Command, arguments: &str) -> Command {
    let is_outer =
        |name: &String| ["RETAKE_", "NEXTEST", "GITHUB_"].iter().any(|outer| name.starts_with(outer));
    for name in env::vars_os().filter_map(|(name, _)| name.into_string().ok()).filter(is_outer) {
        command.env_remove(name);
    }
    command
        .args(arguments.split_whitespace())
        .current_dir(folder)
        .env("BEVY_ASSET_ROOT", env!("CARGO_MANIFEST_DIR"));
    command.envs(["PWD", "XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, folder)));
    let log = fs::File::options().create(true).append(true).open(folder.join("log")).unwrap();
    command.stderr(log.try_clone().unwrap()).stdout(log);
    command
}

fn retake(folder: &Path, arguments: &str) -> Command {
    let mut command = command_in(folder, as_retake::command(), arguments);
    command.env("RETAKE_GAME", GAME);
    command
}

fn log(folder: &Path) -> String {
    fs::read_to_string(folder.join("log")).unwrap()
}

fn record_a_match(display: &Display, folder: &Path) {
    // It asks what to do about the types that the game does not reflect.
    fs::write(folder.join("answer"), "exclude\n").unwrap();
    let answer = fs::File::open(folder.join("answer")).unwrap();
    let mut recorder =
        display.start(retake(folder, "record match.xml --window 320x180 --seed 5").stdin(answer));
    let window = display.focus(&mut recorder, "Arena");
    let title = || display.xdotool(&format!("getwindowname {window}"));
    let act = |words: &str| {
        display.xdotool(words);
        display.wait_for_new_title(&window);
    };
    wait_for("the recording to begin", || title().contains("recording").then_some(()));
    for button in ["160 107", "200 60", "160 43"] {
        act(&format!("mousemove {button}"));
        act("click 1");
    }
    for keys in [
        "keydown w",
        "keyup w keydown d keydown space",
        "key q",
        "keyup d",
        "keyup space key F8",
        "key Escape",
    ] {
        act(keys);
    }
    // Up from the top is the last item: first Main Menu, and then Quit.
    ["key Up", "key Return", "key Up"].into_iter().for_each(act);
    display.xdotool("key Return");

    let ending = wait_for("the recorder to end", || recorder.ending());
    assert!(ending.success() && log(folder).contains("it reproduces"), "{}", log(folder));
    let xml = fs::read_to_string(folder.join("match.xml")).unwrap();
    for part in [
        r#"text="New Game""#,
        r#"text="Energy shield""#,
        r#"key="W" duration="#,
        r#"state="Screen" equals="Match""#,
        r#"property="mutators.energy_shield" equals="true""#,
        r#"<Baseline exclude="Art, Caption, Group, Pads, Page, Readout, Saved"/>"#,
        "<CheckExit",
    ] {
        assert!(xml.contains(part), "{part} is not in:\n{xml}");
    }
    assert!(retake(folder, "run match.xml").status().unwrap().success(), "{}", log(folder));

    fs::write(folder.join("match.xml"), xml.replace(r#"key="D""#, r#"key="A""#)).unwrap();
    assert_eq!(retake(folder, "run match.xml").status().unwrap().code(), Some(1), "{}", log(folder));
    assert!(log(folder).contains("Intent.movement of Players/Player One"), "{}", log(folder));
}

fn play_in_the_ordinary_way(display: &Display, folder: &Path) {
    fs::create_dir(folder.join("arena")).unwrap();
    fs::write(folder.join("arena/settings.ron"), "(best_score: 4711)").unwrap();
    let mut game = display.start(&mut command_in(folder, Command::new(GAME), ""));
    display.focus(&mut game, "Arena");
    // Nothing tells when the menu is there, so this clicks on Quit until it is.
    display.xdotool("mousemove 640 540");
    let ending = wait_for("the game to quit", || {
        display.xdotool("click 1");
        game.ending()
    });
    assert!(ending.success(), "{ending}: {}", log(folder));

    // The saved settings are not there in a test, so it passes only if the recording has brought them.
    assert!(retake(folder, "run arena/runs").status().unwrap().success(), "{}", log(folder));
    let run = fs::read_dir(folder.join("arena/runs")).unwrap().next().unwrap().unwrap().path();
    let mut playback = display.start(command_in(folder, Command::new(GAME), "--playback").arg(run));
    assert!(wait_for("the playback to click on Quit", || playback.ending()).success(), "{}", log(folder));
    assert_eq!(fs::read_dir(folder.join("arena/runs")).unwrap().count(), 1);
}

fn watch_a_replay(display: &Display, folder: &Path) {
    let replay = r#"<Replay window="320x180" frames="90">
        <Check frame="70" state="Screen" equals="Match"/></Replay>"#;
    fs::write(folder.join("wrong.xml"), replay).unwrap();
    let mut viewer = display.start(&mut retake(folder, "play wrong.xml --skip-to 60"));
    let window = display.focus(&mut viewer, "Arena");
    let shows = |status: &str| {
        wait_for(status, || {
            display.xdotool(&format!("getwindowname {window}")).contains(status).then_some(())
        });
    };
    shows("frame 70, a check failed");
    for (key, status) in
        [("Right", "frame 71, paused"), ("period", "frame 72, paused"), ("space", "frame 90, the end")]
    {
        display.xdotool(&format!("key {key}"));
        shows(status);
    }
    wait_for("the failure's words", || log(folder).contains("check failed at frame 70").then_some(()));
}
