//! A game's executable, and what it needs in order to find its files.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use retake_format::suite::{Peer, Suite};
use retake_protocol::SANDBOX_VARIABLE;

use super::browser::Browser;
use super::display::VirtualDisplay;
use super::error::LaunchError;
use super::sandbox::{Originals, Sandbox, Sandboxes};
use crate::base::paths;

const ASSET_ROOT_VARIABLE: &str = "BEVY_ASSET_ROOT";
/// Those of Mesa, and of Nvidia's driver.
const SHADER_CACHE_VARIABLES: [&str; 2] = ["MESA_SHADER_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH"];

/// A program to play replays in. Its paths are absolute.
#[derive(Clone, Debug, Default)]
pub(crate) struct Game {
    pub(crate) exe: PathBuf,
    /// Where it runs and has its `assets`: its package, as under `cargo test`.
    pub(crate) folder: PathBuf,
    pub(crate) cargo: CargoStart,
    pub(crate) display: VirtualDisplay,
    pub(crate) sandboxes: Sandboxes,
    /// Where it is played, if it is a web build.
    pub(crate) browser: Option<Browser>,
    /// Those of its workspace that peers name, where Cargo has built them. Any other lies beside it.
    pub(crate) binaries: BTreeMap<String, Self>,
}

/// What Cargo adds when it starts a package's program. It is empty in a test target, whose games inherit it.
#[derive(Clone, Debug, Default)]
pub(crate) struct CargoStart {
    /// A program and its arguments, which go before the game's.
    pub(crate) runner: Vec<OsString>,
    pub(crate) variables: BTreeMap<String, OsString>,
}

impl Game {
    /// The game that plays the replays of `suite`.
    pub(crate) fn for_suite(&self, suite: &Suite) -> Self {
        suite.game.as_deref().map_or_else(|| self.clone(), |exe| self.other_build(exe))
    }

    /// The game of a peer, if this is that of its suite.
    pub(super) fn for_peer(&self, peer: &Peer) -> Self {
        match (&peer.game, &peer.bin) {
            (Some(exe), _) => self.other_build(exe),
            (None, Some(name)) => self
                .binaries
                .get(name)
                .cloned()
                .unwrap_or_else(|| self.other_build(&self.exe.with_file_name(name))),
            (None, None) => self.clone(),
        }
    }

    /// Another executable, in this one's surroundings unless it has its assets beside it.
    pub(crate) fn other_build(&self, exe: &Path) -> Self {
        let mut exe = paths::absolute(exe);
        if !exe.exists() {
            // So that one suite file serves on Windows and on the web too.
            exe.as_mut_os_string().push(if self.browser.is_some() {
                ".wasm"
            } else {
                env::consts::EXE_SUFFIX
            });
        }
        let folder = Self::shipped_folder(&exe).unwrap_or(&self.folder).to_owned();
        Self { exe, folder, ..self.clone() }
    }

    /// The folder of `exe`, if the game's assets lie beside it.
    pub(crate) fn shipped_folder(exe: &Path) -> Option<&Path> {
        exe.parent().filter(|folder| folder.join("assets").is_dir())
    }

    /// Fails unless the executable is there.
    pub(crate) fn require(self) -> Result<Self, LaunchError> {
        if self.exe.is_file() { Ok(self) } else { Err(LaunchError::NoGame(self.exe)) }
    }

    /// A copy of its files, for one test.
    pub(super) fn sandbox(&self) -> io::Result<Sandbox> {
        let asset_root = self.asset_root();
        self.sandboxes.take(&Originals {
            exe: &self.exe,
            working_folder: &self.folder,
            asset_root: &asset_root,
        })
    }

    /// The environment is inherited, since dynamic linking and graphics drivers depend on it.
    pub(super) fn command(&self, sandbox: &Sandbox) -> Command {
        let (exe, folder) = (sandbox.path_of(&self.exe), sandbox.path_of(&self.folder));
        let mut command = match self.cargo.runner.split_first() {
            Some((runner, arguments)) => {
                let mut command = Command::new(runner);
                command.args(arguments).arg(exe);
                command
            }
            None => Command::new(exe),
        };
        command.current_dir(&folder).envs(&self.cargo.variables).env("PWD", folder);
        command.env(SANDBOX_VARIABLE, sandbox.root());
        command.env(ASSET_ROOT_VARIABLE, sandbox.path_of(&self.asset_root()));
        // Games build the paths of their files from these too.
        for name in ["CARGO_MANIFEST_DIR", "CARGO_MANIFEST_PATH"] {
            let original = self.cargo.variables.get(name).cloned().or_else(|| env::var_os(name));
            let copy = original.map(|original| sandbox.path_of(original.as_ref()));
            command.envs(copy.filter(|copy| copy.exists()).map(|copy| (name, copy)));
        }
        let unset = SHADER_CACHE_VARIABLES.into_iter().filter(|name| env::var_os(name).is_none());
        command.envs(unset.map(|name| (name, sandbox.shader_cache())));
        command
    }

    pub(super) fn asset_root(&self) -> PathBuf {
        let configured = self.cargo.variables.get(ASSET_ROOT_VARIABLE).map(|root| self.folder.join(root));
        let inherited =
            || env::var_os(ASSET_ROOT_VARIABLE).filter(|root| !root.is_empty()).map(PathBuf::from);
        configured.or_else(inherited).map_or_else(|| self.folder.clone(), |root| paths::absolute(&root))
    }
}
