//! Refusing to change what git could not bring back.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Options, ReflectError};
use crate::base::paths;

fn git(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let output = Command::new("git").current_dir(folder).args(arguments).output();
    let output = output.map_err(|error| format!("cannot run git: {error}"))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()),
    }
}

/// `to_change` are the files that would be written.
pub(super) fn refuse_uncommitted<'p>(
    folder: &Path,
    to_change: impl Iterator<Item = &'p Path>,
    options: &Options,
) -> Result<(), ReflectError> {
    if options.allow_no_vcs {
        return Ok(());
    }
    let root = git(folder, &["rev-parse", "--show-toplevel"]).map_err(ReflectError::NoRepository)?;
    let root = PathBuf::from(root.trim_end_matches(['\r', '\n']));
    let status =
        ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignored=matching"];
    let status = git(folder, &status).map_err(ReflectError::NoRepository)?;
    let to_change = Vec::from_iter(to_change.map(paths::real));
    let dirty = status.split('\0').filter_map(|entry| {
        let (state, path) = (entry.get(..2)?, paths::real(&root.join(entry.get(3..)?)));
        let is_ours = to_change.iter().any(|file| file.starts_with(&path));
        let is_allowed = options.allow_dirty || options.allow_staged && state.ends_with(' ');
        (!is_allowed && (is_ours || state != "!!" && !options.minds_only_its_files)).then_some(path)
    });
    Some(Vec::from_iter(dirty))
        .filter(|dirty| !dirty.is_empty())
        .map_or(Ok(()), |dirty| Err(ReflectError::Dirty(dirty)))
}
