//! Where a game gets Retake's crates from.

use std::fs;
use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, InlineTable};

use super::InitError;
use crate::paths;

pub(super) const HARNESS: &str = "retake";
pub(super) const HOOKS: &str = "retake-hooks";

pub(super) enum Origin {
    Registry,
    Git(String),
    /// As the game's manifest spells them.
    Folders {
        harness: String,
        hooks: String,
    },
}

impl Origin {
    /// A `checkout` that is given as a relative path is written as one, from the game's folder.
    pub(super) fn of(checkout: Option<&Path>, git: Option<String>, game: &Path) -> Result<Self, InitError> {
        let Some(checkout) = checkout else { return Ok(git.map_or(Self::Registry, Self::Git)) };
        let spell = |package| {
            let not_retake = || InitError::NotRetake { path: checkout.to_owned(), package };
            let folder = folder_of(package, &paths::absolute(checkout)).ok_or_else(not_retake)?;
            let folder = if checkout.is_relative() { paths::relative(game, &folder) } else { folder };
            Ok(paths::with_forward_slashes(&folder))
        };
        Ok(Self::Folders { harness: spell(HARNESS)?, hooks: spell(HOOKS)? })
    }

    /// The start of a dependency on [`HARNESS`] or [`HOOKS`].
    pub(super) fn dependency(&self, package: &str) -> InlineTable {
        let version = concat!(env!("CARGO_PKG_VERSION_MAJOR"), ".", env!("CARGO_PKG_VERSION_MINOR"));
        InlineTable::from_iter([match self {
            Self::Registry => ("version", version),
            Self::Git(url) => ("git", url.as_str()),
            Self::Folders { harness, hooks } => {
                ("path", if package == HOOKS { hooks } else { harness }.as_str())
            }
        }])
    }
}

/// The folder in `checkout` that holds `package`. Unpacked `.crate` files side by side will do too.
fn folder_of(package: &str, checkout: &Path) -> Option<PathBuf> {
    let name_in = |folder: &Path| {
        let manifest: DocumentMut = fs::read_to_string(folder.join("Cargo.toml")).ok()?.parse().ok()?;
        Some(manifest.get("package")?.get("name")?.as_str()?.to_owned())
    };
    let folders = fs::read_dir(checkout).ok()?.flatten().map(|entry| entry.path());
    folders.filter(|folder| name_in(folder).as_deref() == Some(package)).max()
}
