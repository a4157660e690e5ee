//! A screenshot draws its frame several times, which each kind of light that casts shadows must bear.

#[path = "../../fixtures/support/as_retake.rs"]
mod as_retake;

use std::fs;
use std::process::ExitCode;

fn main() -> ExitCode {
    if let Some(code) = as_retake::serve() {
        return code;
    }
    for light in ["point", "spot", "sun"] {
        let folder = tempfile::tempdir().unwrap();
        let replay = format!(
            r#"<Replay window="160x90"><Option name="shadows" value="{light}"/><Wait duration="5"/><Screenshot name="a"/></Replay>"#
        );
        fs::write(folder.path().join("a.xml"), replay).unwrap();
        let mut retake = as_retake::command();
        retake.args(["run", "a.xml", "--bless", "--require-gpu", "--trace", "off", "--suite"]);
        retake.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/suites/gltf.xml"));
        retake.env("RETAKE_GAME", env!("CARGO_BIN_EXE_trials"));
        retake.env("BEVY_ASSET_ROOT", env!("CARGO_MANIFEST_DIR"));
        let output = retake.current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{light}: {}", String::from_utf8_lossy(&output.stdout));
    }
    ExitCode::SUCCESS
}
