//! What a replay may conclude about a plugin that Retake cannot look into.

#[path = "../../fixtures/support/as_retake.rs"]
mod as_retake;

use std::fs;
use std::process::ExitCode;

fn main() -> ExitCode {
    if let Some(code) = as_retake::serve() {
        return code;
    }
    for (game, check, cause, remedy) in [
        ("egui", r#"<Check text="Sell" exists="false"/>"#, "cannot see the widgets of bevy_egui", "egui!()"),
        ("egui", r#"<Check role="Button" count-max="1"/>"#, "cannot tell how many match", "egui!()"),
        ("egui", r#"<Check with="EguiWidget" exists="false"/>"#, "cannot tell how many match", "egui!()"),
        ("egui", r#"<Remember name="before" role="Button"/>"#, "cannot tell how many match", "egui!()"),
        ("egui", r#"<Click text="Sell" within="5"/>"#, "cannot see the widgets of bevy_egui", "egui!()"),
        ("kira", r#"<CheckSound exists="false"/>"#, "cannot hear the sounds of bevy_kira_audio", "kira!()"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let replay = format!(
            r#"<Replay><Option name="integrations" value="mismatched"/><Wait duration="5"/>{check}</Replay>"#
        );
        fs::write(folder.path().join("a.xml"), replay).unwrap();
        let mut retake = as_retake::command();
        retake.args([
            "run",
            "a.xml",
            "--trace",
            "off",
            "--suite",
            &format!("{}/suites/{game}.xml", env!("CARGO_MANIFEST_DIR")),
        ]);
        retake.env("RETAKE_GAME", env!("CARGO_BIN_EXE_trials"));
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
