//! A temporary project for one game and one bug. It holds no witness, so the explorer cannot learn from one.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::as_retake;
use crate::bugs::Bug;

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/explore");

pub(crate) struct Project {
    folder: TempDir,
    game: &'static str,
    bug: &'static str,
}

pub(crate) struct Run {
    code: Option<i32>,
    pub(crate) printed: String,
}

/// The text of a start or a witness.
pub(crate) fn written(game: &str, name: &str) -> String {
    fs::read_to_string(format!("{STORED}/replays/{game}/{name}.xml")).unwrap()
}

impl Project {
    /// An empty `bug` switches none on.
    pub(crate) fn new(game: &'static str, bug: &'static str) -> Self {
        let project = Self { folder: TempDir::new().unwrap(), game, bug };
        for file in [project.suite(), project.start()] {
            let copy = project.path().join(&file);
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(Path::new(STORED).join(file), copy).unwrap();
        }
        project
    }

    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn start(&self) -> PathBuf {
        format!("replays/{}/start.xml", self.game).into()
    }

    fn suite(&self) -> PathBuf {
        format!("suites/{}.xml", self.game).into()
    }

    pub(crate) fn retake(&self) -> Command {
        let mut retake = env::var_os("TRIAL_RETAKE").map_or_else(as_retake::command, Command::new);
        retake
            .current_dir(self.path())
            .env("TRIAL_BUG", self.bug)
            .env(
                "RETAKE_GAME",
                env::var_os("TRIAL_GAME").unwrap_or_else(|| env!("CARGO_BIN_EXE_trials").into()),
            )
            .env("BEVY_ASSET_ROOT", env!("CARGO_MANIFEST_DIR"));
        retake
    }

    pub(crate) fn run(&self, replay: &str) -> Run {
        fs::write(self.path().join("tried.xml"), replay).unwrap();
        let arguments = ["run", "tried.xml", "--trace", "off", "--suite"];
        let output = self.retake().args(arguments).arg(self.suite()).output().unwrap();
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        Run { code: output.status.code(), printed }
    }
}

impl Run {
    pub(crate) fn has_passed(&self) -> bool {
        self.code == Some(0)
    }

    pub(crate) fn shows(&self, bug: &Bug) -> bool {
        // A failure may quote the replay, whose comments and checks can have the same words.
        let mut own_lines =
            self.printed.lines().filter(|line| !line.contains("<Check") && !line.contains("<!--"));
        self.code == Some(1) && own_lines.any(|line| line.contains(bug.failure))
    }
}
