//! `retake reflect` with the real compiler, on a game that shares this package's build of Bevy.

#[path = "../../../fixtures/support/as_retake.rs"]
mod as_retake;

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

const GAME: &str = include_str!("unreflected-game.txt");
const REPLAY: &str = r#"<Replay>
  <Baseline exclude="Radio.line, Torch.spare"/>
  <Set state="Screen" value="Play"/>
  <CheckMessage type="Hit" within="2"/>
  <Check resource="Radio" property="volume" equals="3"/>
  <Check tag="Hero" component="Torch" property="0.charge" equals="9"/>
  <Check tag="Hero" component="Stock&lt;Item>" property="0[0].door" equals="7"/>
</Replay>"#;

fn run(folder: &Path, mut command: Command, arguments: &str, code: i32) -> String {
    command.args(arguments.split(' ')).current_dir(folder);
    let output =
        command.env("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/..")).output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.code(), Some(code), "{printed}");
    printed
}

fn main() -> ExitCode {
    if let Some(code) = as_retake::serve() {
        return code;
    }
    let folder = tempfile::tempdir().unwrap();
    let (here, own) = (folder.path(), include_str!("../Cargo.toml"));
    let shared = own[own.find("[dependencies]").unwrap()..]
        .replace("\"../", concat!("\"", env!("CARGO_MANIFEST_DIR"), "/../"));
    let manifest = format!("[workspace]\n[package]\nname = \"unreflected\"\nedition = \"2024\"\n{shared}");
    fs::create_dir(here.join("src")).unwrap();
    for (name, text) in [
        ("Cargo.toml", &*manifest),
        ("Cargo.lock", include_str!("../Cargo.lock")),
        ("src/main.rs", GAME),
        ("a.xml", REPLAY),
    ] {
        fs::write(here.join(name), text).unwrap();
    }
    let retake = |arguments: &str, code: i32| run(here, as_retake::command(), arguments, code);
    let git = |arguments: &str| run(here, Command::new("git"), arguments, 0);
    let source = || fs::read_to_string(here.join("src/main.rs")).unwrap();

    assert!(retake("reflect", 2).contains("--allow-no-vcs"));
    git("init");
    assert!(retake("reflect", 2).contains("--allow-dirty"));
    git("add .");
    assert!(retake("reflect --allow-staged --dry-run", 0).contains("+#[derive(Message, Reflect)]"));
    assert_eq!(source(), GAME);
    assert!(retake("run a.xml", 1).contains("Reflect"), "the trial's build has been taken for the game's");

    let printed = retake("reflect --allow-dirty", 0);
    for part in ["to 7 types", "Radio.line: Sender<u8>", "Battery.spare", "Elsewhere: a `cfg` leaves it out"]
    {
        assert!(printed.contains(part), "{printed}");
    }
    retake("run a.xml --bless", 0);
    let reflected = source();
    assert!(retake("reflect --allow-dirty", 0).contains("there is nothing to add"));
    assert_eq!(source(), reflected);
    ExitCode::SUCCESS
}
