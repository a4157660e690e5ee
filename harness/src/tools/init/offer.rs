//! Offering the fast build profile, which the user must want, since Cargo then builds the engine again.

use std::path::{Path, PathBuf};

use toml_edit::DocumentMut;

use super::engine::Engine;
use super::profile::FastProfile;
use super::{Changes, InitError, change_manifest, manifest};
use crate::project::{CrateGraph, Workspace};
use crate::tools::Error;

/// What came of the offer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Offer {
    Taken,
    Declined,
    NothingToAdd,
    UnknownEngine,
}

impl Offer {
    /// Adds the profile to `changes` if it `is_wanted` in the manifest that it would go into.
    pub(super) fn make(
        changes: &mut Changes,
        graph: &CrateGraph,
        engine: &Engine,
        workspace: &Workspace,
        is_wanted: impl FnOnce(&Path) -> bool,
    ) -> Result<Self, InitError> {
        let Some(profile) = FastProfile::of(graph, engine) else { return Ok(Self::UnknownEngine) };
        let with_profile = adding(&profile, changes.clone(), workspace)?;
        if with_profile == *changes {
            return Ok(Self::NothingToAdd);
        }
        if !is_wanted(&root_manifest(workspace)) {
            return Ok(Self::Declined);
        }
        *changes = with_profile;
        Ok(Self::Taken)
    }

    pub(super) fn advice(self, was_wanted: bool) -> Option<&'static str> {
        match self {
            Self::Taken => Some(
                "The build profile now optimises the crates that a frame spends its time in. Cargo will build Bevy again, once.",
            ),
            Self::Declined => Some(
                "For faster replays, `retake init --fast` adds a build profile. Cargo then builds Bevy again, once.",
            ),
            Self::NothingToAdd => {
                was_wanted.then_some("The build profile optimises the engine already, and was left as it is.")
            }
            Self::UnknownEngine => was_wanted
                .then_some("--fast knows only the crates of Bevy, so no profile was written for this game."),
        }
    }
}

/// Writes what the profile on disk lacks for this graph.
pub(super) fn complete(graph: &CrateGraph, engine: &Engine, workspace: &Workspace) -> Result<(), Error> {
    let Some(profile) = FastProfile::of(graph, engine) else { return Ok(()) };
    super::write(&adding(&profile, Changes::new(), workspace)?, workspace)
}

fn adding(profile: &FastProfile, mut changes: Changes, workspace: &Workspace) -> Result<Changes, InitError> {
    change_profile(&mut changes, workspace, |manifest| {
        profile.add_to(manifest, |name| workspace.has_member(name))
    })?;
    Ok(changes)
}

/// `change` gives `None` if it has met something that is no table.
pub(super) fn change_profile(
    changes: &mut Changes,
    workspace: &Workspace,
    change: impl FnOnce(&mut DocumentMut) -> Option<()>,
) -> Result<(), InitError> {
    let root = root_manifest(workspace);
    change_manifest(changes, &root, |manifest| {
        change(manifest)
            .ok_or_else(|| manifest::unfit(&root, "`profile.dev.package` is not made of tables".into()))
    })
}

fn root_manifest(workspace: &Workspace) -> PathBuf {
    workspace.root().join("Cargo.toml")
}
