//! Where a game gets Retake's crates from.

use std::fs;
use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, InlineTable};

use super::InitError;
use super::installed::{self, Repository};
use crate::base::paths;

pub(super) const HARNESS: &str = "retake";
pub(super) const HOOKS: &str = "retake-hooks";

pub(super) enum Origin {
    /// It is an error only if a dependency must be added.
    Unknown,
    /// The workspace says where they are, in `[patch.crates-io]`.
    Patched,
    Git(Repository),
    /// As the game's manifest spells them.
    Folders {
        harness: String,
        hooks: String,
    },
}

impl Origin {
    /// A `checkout` that is given as a relative path is written as one, from the game's folder.
    pub(super) fn of(
        checkout: Option<&Path>,
        git: Option<String>,
        game: &Path,
        workspace: &Path,
    ) -> Result<Self, InitError> {
        Ok(match (checkout, git) {
            (Some(checkout), _) => Self::folders(checkout, checkout.is_relative().then_some(game))?,
            (None, Some(url)) => Self::Git(Repository { url, rev: None }),
            (None, None) if is_patched(workspace) => Self::Patched,
            (None, None) => (installed::repository().map(Self::Git))
                .or_else(|| Self::folders(&installed::checkout()?, Some(game)).ok())
                .unwrap_or(Self::Unknown),
        })
    }

    fn folders(checkout: &Path, relative_to: Option<&Path>) -> Result<Self, InitError> {
        let spell = |package| {
            let not_retake = || InitError::NotRetake { path: checkout.to_owned(), package };
            let folder = folder_of(package, &paths::absolute(checkout)).ok_or_else(not_retake)?;
            let relative = relative_to.map(|game| paths::relative(game, &folder));
            Ok(paths::with_forward_slashes(&relative.unwrap_or(folder)))
        };
        Ok(Self::Folders { harness: spell(HARNESS)?, hooks: spell(HOOKS)? })
    }

    /// The start of a dependency on [`HARNESS`] or [`HOOKS`].
    pub(super) fn dependency(&self, package: &str) -> Result<InlineTable, InitError> {
        let version = concat!(env!("CARGO_PKG_VERSION_MAJOR"), ".", env!("CARGO_PKG_VERSION_MINOR"));
        Ok(match self {
            Self::Unknown => return Err(InitError::NoOrigin),
            Self::Patched => InlineTable::from_iter([("version", version)]),
            Self::Git(Repository { url, rev }) => {
                [("git", url)].into_iter().chain(rev.iter().map(|rev| ("rev", rev))).collect()
            }
            Self::Folders { harness, hooks } => {
                InlineTable::from_iter([("path", if package == HOOKS { hooks } else { harness })])
            }
        })
    }
}

fn manifest_in(folder: &Path) -> Option<DocumentMut> {
    fs::read_to_string(folder.join("Cargo.toml")).ok()?.parse().ok()
}

fn is_patched(workspace: &Path) -> bool {
    let manifest = manifest_in(workspace).unwrap_or_default();
    let patches = manifest.get("patch").and_then(|patch| patch.get("crates-io"));
    patches.is_some_and(|patches| [HARNESS, HOOKS].iter().all(|package| patches.get(package).is_some()))
}

/// The folder in `checkout` that holds `package`. Unpacked `.crate` files side by side will do too.
fn folder_of(package: &str, checkout: &Path) -> Option<PathBuf> {
    let name_in =
        |folder: &Path| Some(manifest_in(folder)?.get("package")?.get("name")?.as_str()?.to_owned());
    let folders = fs::read_dir(checkout).ok()?.flatten().map(|entry| entry.path());
    folders.filter(|folder| name_in(folder).as_deref() == Some(package)).max()
}
