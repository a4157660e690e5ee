//! Where a project keeps its tests, and which game they are for.

mod binaries;
mod cargo;
mod compile;
#[cfg(feature = "cli")]
mod crate_graph;
#[cfg(feature = "cli")]
mod diagnostics;
#[cfg(feature = "cli")]
mod environment;
mod error;
#[cfg(feature = "cli")]
mod locate;
mod metadata;
mod package;
mod web;
mod workspace;

use std::path::{Path, PathBuf};

pub(crate) use self::binaries::with_binaries;
#[cfg(feature = "cli")]
pub(crate) use self::crate_graph::{Crate, CrateGraph};
#[cfg(feature = "cli")]
pub(crate) use self::diagnostics::{Diagnostic, diagnose};
pub(crate) use self::error::ProjectError;
#[cfg(feature = "cli")]
pub(crate) use self::locate::GameChoice;
pub(crate) use self::metadata::{Dependency, DependencyKind, Package, Target};
pub(crate) use self::web::web_build_of;
pub(crate) use self::workspace::Workspace;
use crate::base::paths;

/// The usual name of the test target.
pub(crate) const TEST_TARGET: &str = "replays";

/// A project's folders, as absolute paths. They need not exist.
#[derive(Clone, Debug)]
pub(crate) struct Folders {
    pub(crate) replays: PathBuf,
    pub(crate) suites: PathBuf,
    pub(crate) reports: PathBuf,
}

impl Folders {
    /// The usual folders in `home`.
    pub(crate) fn below(home: &Path) -> Self {
        Self { replays: home.join("replays"), suites: home.join("suites"), reports: home.join("reports") }
    }

    /// The folders that a command means: those here, else the game's package's, else those further up the
    /// Cargo workspace.
    pub(crate) fn around_here(package: Option<&str>) -> Self {
        let here = paths::here();
        let has_tests = |home: &Path| home.join("replays").is_dir() || home.join("suites").is_dir();
        if has_tests(&here) && package.is_none() {
            return Self::below(&here);
        }
        let Ok(workspace) = Workspace::around(&here) else { return Self::below(&here) };
        let package = workspace.game(package).ok().map(Package::folder);
        let above = here.ancestors().take_while(|folder| folder.starts_with(workspace.root()));
        Self::below(package.into_iter().chain(above).find(|home| has_tests(home)).unwrap_or(&here))
    }
}
