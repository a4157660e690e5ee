//! The binaries that a suite's peers name, such as a server.

use std::collections::BTreeSet;
use std::path::Path;

use retake_format::suite::Suite;

use super::{ProjectError, Workspace, cargo, compile};
use crate::base::paths;
use crate::game::Game;

/// The profile that Cargo has built `exe` with, unless that is the default.
pub(super) fn profile_of(exe: &Path) -> Option<String> {
    let folder = exe.parent().and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
    folder.filter(|name| name != "debug" && paths::is_in_cargo_output(exe))
}

/// Has Cargo build those that it has not built along with the game, so that none is stale. `options` are those of that build.
pub(crate) fn with_binaries<'s>(
    mut game: Game,
    suites: impl Iterator<Item = &'s Suite>,
    options: &[String],
) -> Result<Game, ProjectError> {
    let names =
        BTreeSet::from_iter(suites.flat_map(|suite| &suite.peers).filter_map(|peer| peer.bin.as_deref()));
    let is_buildable = !names.is_empty() && game.browser.is_none() && paths::is_in_cargo_output(&game.exe);
    let Some(workspace) = is_buildable.then(|| Workspace::around(&game.folder).ok()).flatten() else {
        return Ok(game);
    };
    for name in names {
        let own = workspace
            .package_in(&game.folder)
            .filter(|package| package.binaries().any(|binary| binary.name == name));
        let Some(package) = own.or_else(|| workspace.package_with(name)) else { continue };
        // To build a test, Cargo builds all the binaries of its package.
        if own.is_some_and(|package| package.tests().next().is_some()) {
            continue;
        }
        let mut command = cargo::command();
        command.args(["build", "--bin", name, "--manifest-path"]).arg(&package.manifest_path);
        match own {
            Some(_) => command.args(options),
            None => command.args(profile_of(&game.exe).map(|profile| format!("--profile={profile}"))),
        };
        let (exe, _) = compile::build(&mut command, package, package.binary(Some(name))?)?;
        let binary = Game { exe, folder: package.folder().to_owned(), ..game.clone() };
        game.binaries.insert(name.to_owned(), binary);
    }
    Ok(game)
}
