//! A game's executable, and what it needs in order to find its files.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use retake_format::suite::Suite;

use super::LaunchError;
use crate::paths;
use crate::platform::LIBRARY_PATH_VARIABLE;

const ASSET_ROOT_VARIABLE: &str = "BEVY_ASSET_ROOT";

/// A program to play replays in. Its paths are absolute.
#[derive(Clone, Debug, Default)]
pub(crate) struct Game {
    pub(crate) exe: PathBuf,
    /// Where it runs and has its `assets`: its package, as under `cargo test`.
    pub(crate) folder: PathBuf,
    /// Folders of shared libraries that Cargo would add to the search path.
    pub(crate) libraries: Vec<PathBuf>,
}

impl Game {
    /// The game that plays the replays of `suite`.
    pub(crate) fn for_suite(&self, suite: &Suite) -> Self {
        let Some(exe) = &suite.game else { return self.clone() };
        let mut exe = paths::absolute(exe);
        if !exe.exists() {
            // So that one suite file serves on Windows too.
            exe.as_mut_os_string().push(env::consts::EXE_SUFFIX);
        }
        let folder = Self::shipped_folder(&exe).unwrap_or(&self.folder).to_owned();
        Self { exe, folder, libraries: self.libraries.clone() }
    }

    /// The folder of `exe`, if the game's assets lie beside it.
    pub(crate) fn shipped_folder(exe: &Path) -> Option<&Path> {
        exe.parent().filter(|folder| folder.join("assets").is_dir())
    }

    /// Fails unless the executable is there.
    pub(crate) fn require(self) -> Result<Self, LaunchError> {
        if self.exe.is_file() { Ok(self) } else { Err(LaunchError::NoGame(self.exe)) }
    }

    /// The environment is inherited, since dynamic linking and graphics drivers depend on it.
    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.exe);
        let chosen_root = env::var_os(ASSET_ROOT_VARIABLE).filter(|root| !root.is_empty());
        let asset_root =
            chosen_root.map_or_else(|| self.folder.clone(), |root| paths::absolute(root.as_ref()));
        command.current_dir(&self.folder).env(ASSET_ROOT_VARIABLE, asset_root);
        if !self.libraries.is_empty() {
            let inherited = env::var_os(LIBRARY_PATH_VARIABLE);
            let folders = self.libraries.iter().cloned().chain(inherited.iter().flat_map(env::split_paths));
            if let Ok(joined) = env::join_paths(folders) {
                command.env(LIBRARY_PATH_VARIABLE, joined);
            }
        }
        command
    }
}
