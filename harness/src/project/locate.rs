//! The game that a command line means.

use std::fs;
use std::path::{Path, PathBuf};

use retake_format::suite::Suite;

use super::compile::{Built, compile};
use super::environment::{cargo_start, libraries_alone};
use super::web::{WebBuild, WebSettings};
use super::{Folders, ProjectError, Workspace};
use crate::base::paths;
use crate::game::{BrowserChoice, Game};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Choosing the game")]
pub(crate) struct GameChoice {
    /// The game's executable. Without it, Cargo builds the package's binary
    #[arg(long, env = "RETAKE_GAME", value_name = "EXE")]
    game: Option<PathBuf>,
    /// The game's package in the workspace
    #[arg(short, long, value_name = "NAME")]
    pub(crate) package: Option<String>,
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
    /// Those that a command with this choice means.
    pub(crate) fn folders(&self) -> Folders {
        Folders::around_here(self.package.as_deref())
    }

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
            let is_for_web = exe.extension().is_some_and(|extension| extension == "wasm");
            return if is_for_web {
                Err(ProjectError::NeedsBrowser(exe.clone()))
            } else {
                named(paths::absolute(exe))
            };
        }
        if !needed {
            return self.surroundings();
        }
        let workspace = Workspace::around(&paths::here())?;
        let package = workspace.game(self.package.as_deref())?;
        let binary = package.binary(self.bin.as_deref())?;
        let (exe, built) =
            compile(&workspace, package, binary, self.package.is_some(), &self.build_options())?;
        let cargo = cargo_start(&workspace, package, Some(&exe), &built)?;
        Ok(Game { exe, folder: package.folder().to_owned(), cargo, ..Game::default() })
    }

    /// Adds the binaries that the peers of these suites name. Those of a game that was named lie beside it.
    pub(crate) fn add_binaries<'s>(
        &self,
        game: Game,
        suites: impl Iterator<Item = &'s Suite>,
    ) -> Result<Game, ProjectError> {
        if self.game.is_some() { Ok(game) } else { super::with_binaries(game, suites, &self.build_options()) }
    }

    /// The same as [`Self::locate`], for the web if a browser is chosen.
    pub(crate) fn locate_for(
        &self,
        browser: Option<&BrowserChoice>,
        needed: bool,
    ) -> Result<Game, ProjectError> {
        let Some(browser) = browser else { return self.locate(needed) };
        if self.game.is_some() || !needed {
            let game = self
                .game
                .as_deref()
                .map_or_else(|| self.surroundings(), |exe| named(paths::absolute(exe)))?;
            return WebSettings::around(&game.folder)?.serve(game, browser);
        }
        let workspace = Workspace::around(&paths::here())?;
        let package = workspace.game(self.package.as_deref())?;
        let (binary, options) = (package.binary(self.bin.as_deref())?, self.build_options());
        let (game, built) = WebBuild { package, binary, options, usual_profile: None }.game(browser)?;
        Ok(Game { cargo: cargo_start(&workspace, package, None, &built)?, ..game })
    }

    /// What a suite's own game would inherit under `cargo test`, as far as that is known without a build.
    fn surroundings(&self) -> Result<Game, ProjectError> {
        let mut game = Game { folder: paths::here(), ..Game::default() };
        if let Ok(workspace) = Workspace::around(&game.folder)
            && let Ok(package) = workspace.game(self.package.as_deref())
        {
            game.folder = package.folder().to_owned();
            game.cargo = cargo_start(&workspace, package, None, &Built::default())?;
        }
        Ok(game)
    }
}

/// A game that lies where Cargo built it is started as Cargo would. Any other is started as it is.
fn named(exe: PathBuf) -> Result<Game, ProjectError> {
    let mut game = Game { exe, folder: paths::here(), ..Game::default() }.require()?;
    if paths::is_in_cargo_output(&game.exe) {
        let starts = [game.exe.with_file_name(""), paths::here()];
        let mut workspaces = starts.iter().filter_map(|start| Workspace::around(start).ok());
        let workspace = workspaces.find(|workspace| workspace.owner_of(&game.exe).is_some());
        match workspace.as_ref().and_then(|workspace| Some((workspace, workspace.owner_of(&game.exe)?))) {
            Some((workspace, package)) => {
                game.folder = package.folder().to_owned();
                game.cargo = cargo_start(workspace, package, Some(&game.exe), &Built::default())?;
            }
            None if links_dynamically(&game.exe) => game.cargo = libraries_alone(&game.exe),
            None => {}
        }
    }
    if let Some(folder) = Game::shipped_folder(&game.exe) {
        game.folder = folder.to_owned();
    }
    Ok(game)
}

/// Whether Cargo has built Bevy as a shared library beside `exe`.
fn links_dynamically(exe: &Path) -> bool {
    let mut built = fs::read_dir(exe.with_file_name("deps")).into_iter().flatten().flatten();
    built.any(|file| file.file_name().to_string_lossy().contains("bevy_dylib"))
}
