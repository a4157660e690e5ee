//! The game that a command line means.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use super::{ProjectError, Workspace};
use crate::launch::Game;
use crate::paths;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Choosing the game")]
pub(crate) struct GameChoice {
    /// The game's executable. Without it, Cargo builds the package's binary
    #[arg(long, env = "RETAKE_GAME", value_name = "EXE")]
    game: Option<PathBuf>,
    /// The game's package in the workspace
    #[arg(short, long, value_name = "NAME")]
    pub(super) package: Option<String>,
    /// The game's binary in its package
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// Build with these features
    #[arg(short = 'F', long, value_name = "LIST")]
    features: Vec<String>,
    /// Build without the default features
    #[arg(long)]
    no_default_features: bool,
    /// Build with this Cargo profile
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Build with the release profile
    #[arg(long, conflicts_with = "profile")]
    release: bool,
}

impl GameChoice {
    /// The same choice as arguments of a command.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let game = self.game.as_ref().map(|exe| exe.to_string_lossy().into_owned());
        let named = [("--game", &game), ("--package", &self.package), ("--bin", &self.bin)];
        let named = named.into_iter().filter_map(|(option, value)| Some([option.to_owned(), value.clone()?]));
        named.flatten().chain(self.build_options()).collect()
    }

    fn build_options(&self) -> Vec<String> {
        let features = self.features.iter().map(|features| format!("--features={features}"));
        features
            .chain(self.no_default_features.then(|| "--no-default-features".to_owned()))
            .chain(self.profile.as_ref().map(|profile| format!("--profile={profile}")))
            .chain(self.release.then(|| "--release".to_owned()))
            .collect()
    }

    /// Finds the game, building it if need be. Where suites name their own, it may not be `needed`: they
    /// then get only its surroundings.
    pub(crate) fn locate(&self, needed: bool) -> Result<Game, ProjectError> {
        if let Some(exe) = &self.game {
            return named(paths::absolute(exe));
        }
        if !needed {
            return Ok(Game { folder: paths::here(), ..Game::default() });
        }
        let workspace = Workspace::around(&paths::here())?;
        let package = workspace.game(self.package.as_deref())?;
        let binary = package.binary(self.bin.as_deref())?;
        let exe = workspace.build(package, binary, self.package.is_some(), &self.build_options())?;
        Ok(Game { libraries: libraries(&exe), exe, folder: package.folder().to_owned() })
    }
}

fn named(exe: PathBuf) -> Result<Game, ProjectError> {
    let mut game = Game { exe, ..Game::default() }.require()?;
    game.folder = Game::shipped_folder(&game.exe)
        .map(Path::to_owned)
        .or_else(|| package_that_built(&game.exe))
        .unwrap_or_else(paths::here);
    if links_dynamically(&game.exe) {
        game.libraries = libraries(&game.exe);
    }
    Ok(game)
}

/// The folder of the package whose binary `exe` is, if it lies where Cargo puts binaries.
fn package_that_built(exe: &Path) -> Option<PathBuf> {
    let (folder, name) = (exe.parent()?, exe.file_stem()?);
    if !folder.join("deps").is_dir() {
        return None;
    }
    [folder, &paths::here()].into_iter().find_map(|start| {
        let packages = Workspace::around(start).ok()?.packages;
        let owner =
            packages.iter().find(|package| package.targets_of("bin").any(|binary| *binary.name == *name));
        owner.map(|package| package.folder().to_owned())
    })
}

/// Whether Cargo has built Bevy as a shared library beside `exe`.
fn links_dynamically(exe: &Path) -> bool {
    let mut built = fs::read_dir(exe.with_file_name("deps")).into_iter().flatten().flatten();
    built.any(|file| file.file_name().to_string_lossy().contains("bevy_dylib"))
}

/// Where `cargo run` would let `exe` find shared libraries: among what it built, and with Rust's own.
fn libraries(exe: &Path) -> Vec<PathBuf> {
    let rustc = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let printed = Command::new(rustc).args(["--print", "target-libdir"]).output().ok();
    let standard = printed
        .filter(|output| output.status.success())
        .and_then(|output| String::from_utf8(output.stdout).ok());
    let built = [exe.with_file_name("deps"), exe.with_file_name("")];
    built.into_iter().chain(standard.map(|folder| folder.trim().into())).collect()
}
