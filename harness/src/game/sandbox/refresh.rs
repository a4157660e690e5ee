//! Making a sandbox hold just what a listing has, whatever an earlier test has left in it.

use std::collections::BTreeSet;
use std::fs::{self, DirEntry, File, Metadata};
use std::io;
use std::path::Path;

use super::listing::{Entry, Folder};
use crate::base::platform;
use crate::base::text::show_path;

/// `last_refresh` is the [change time](platform::change_time) of a file that was touched when the folder was last refreshed.
pub(super) fn refresh(folder: &Path, wanted: &Folder, last_refresh: Option<i128>) -> io::Result<()> {
    let mut current = BTreeSet::new();
    for found in fs::read_dir(folder)? {
        let found = found?;
        let name = found.file_name();
        if wanted.get(&name).is_some_and(|entry| is_current(&found, entry, last_refresh)) {
            current.insert(name);
        } else {
            remove(&found).map_err(about("remove", &found.path()))?;
        }
    }
    for (name, entry) in wanted {
        match entry {
            Entry::Folder(inner) => {
                let path = folder.join(name);
                if !current.contains(name) {
                    fs::create_dir(&path).map_err(about("make", &path))?;
                }
                refresh(&path, inner, last_refresh)?;
            }
            _ if current.contains(name) => {}
            Entry::File(original, metadata) => copy(original, metadata, &folder.join(name))?,
            Entry::Program(original, metadata) => {
                let path = folder.join(name);
                fs::hard_link(original, &path).or_else(|_| copy(original, metadata, &path))?;
            }
            Entry::Shared(original) => {
                platform::link_folder(original, &folder.join(name)).map_err(about("link to", original))?;
            }
        }
    }
    Ok(())
}

/// Whether the folder is as that refresh has left it.
pub(super) fn is_untouched(folder: &Path, wanted: &Folder, last_refresh: Option<i128>) -> bool {
    // Its time changes with the names in it.
    let is_older = |path: &Path| {
        fs::symlink_metadata(path).is_ok_and(|found| platform::change_time(path, &found) <= last_refresh)
    };
    is_older(folder)
        && fs::read_dir(folder).is_ok_and(|found| found.count() == wanted.len())
        && wanted.iter().all(|(name, entry)| match entry {
            Entry::Folder(inner) => is_untouched(&folder.join(name), inner, last_refresh),
            Entry::File(..) => is_older(&folder.join(name)),
            // Other sandboxes link to the same program, which changes its time.
            Entry::Program(..) | Entry::Shared(_) => true,
        })
}

fn is_current(found: &DirEntry, entry: &Entry, last_refresh: Option<i128>) -> bool {
    let Ok(copy) = found.metadata() else { return false };
    let looks_like = |original: &Metadata| {
        copy.is_file() && copy.len() == original.len() && copy.modified().ok() == original.modified().ok()
    };
    match entry {
        Entry::Folder(_) => copy.is_dir() && !copy.permissions().readonly(),
        Entry::Program(_, original) => looks_like(original),
        // A rename, or a tool that restores times, changes a file and leaves its size and time as they were.
        Entry::File(path, original) => {
            let is_untouched = |copied: i128| {
                platform::change_time(path, original) < Some(copied)
                    && last_refresh.is_some_and(|last| copied <= last)
            };
            looks_like(original) && platform::change_time(&found.path(), &copy).is_none_or(is_untouched)
        }
        Entry::Shared(original) => fs::read_link(found.path()).is_ok_and(|target| target == *original),
    }
}

fn copy(original: &Path, metadata: &Metadata, path: &Path) -> io::Result<()> {
    match fs::copy(original, path) {
        // It has gone since it was listed, or the game could not read it either.
        Err(_) if File::open(original).is_err() => Ok(()),
        Err(error) => Err(about("copy", original)(error)),
        // Linux does not copy the time, and Windows may copy that of the last change too.
        Ok(_) => platform::set_modified(path, metadata.modified()?),
    }
}

fn remove(found: &DirEntry) -> io::Result<()> {
    let path = found.path();
    if !found.file_type()?.is_dir() {
        // On Windows a link to a folder is removed as a folder is.
        return fs::remove_file(&path).or_else(|error| fs::remove_dir(&path).map_err(|_| error));
    }
    // The game may have made it read-only.
    platform::allow_changes_in(&path)?;
    for inner in fs::read_dir(&path)? {
        remove(&inner?)?;
    }
    fs::remove_dir(path)
}

fn about(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("cannot {verb} {}: {error}", show_path(path)))
}
