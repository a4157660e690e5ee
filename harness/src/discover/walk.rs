//! Listing the files that may be replays or suites.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::game::dropped::is_recordings_folder;
use crate::judge::golden::is_golden_folder;
use crate::project::Folders;
use crate::report::is_report_file;

const REPLAY_ENDINGS: &[&str] = &["xml", "retake"];

/// A file, or a place that could not be looked at.
pub(super) struct Entry {
    pub(super) path: PathBuf,
    pub(super) unreadable: Option<String>,
}

/// `root` if it is a file, or else the replays and strips below it, in order.
pub(super) fn files(root: &Path, folders: &Folders) -> Vec<Entry> {
    walk(root, REPLAY_ENDINGS, |path| is_report_file(&folders.reports, path))
}

pub(super) fn suite_files(folder: &Path) -> Vec<Entry> {
    walk(folder, &["xml"], |_| false)
}

/// The files that could have the name `folder::file` below `root`.
pub(super) fn probe(root: &Path, name: &str) -> impl Iterator<Item = Entry> {
    let mut candidates = vec![root.to_owned()];
    if !name.split("::").any(|part| part.starts_with('.')) {
        let stem = name.replace("::", "/");
        candidates.extend(REPLAY_ENDINGS.iter().map(|ending| root.join(format!("{stem}.{ending}"))));
    }
    candidates.into_iter().filter(|path| path.is_file()).map(|path| Entry { path, unreadable: None })
}

/// Hidden files are left out, since editors and file managers leave such copies about.
fn walk(root: &Path, endings: &[&str], is_left_out: impl Fn(&Path) -> bool) -> Vec<Entry> {
    if !root.exists() {
        return Vec::new();
    }
    let has_ending = |path: &Path| {
        path.extension().is_some_and(|found| endings.iter().any(|ending| found.eq_ignore_ascii_case(ending)))
    };
    let is_entered = |entry: &DirEntry| {
        entry.depth() == 0
            || !(entry.is_hidden()
                || is_left_out(entry.path())
                || (entry.file_type().is_dir()
                    && (is_golden_folder(entry.path()) || is_recordings_folder(entry.path()))))
    };
    let walker =
        WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_entered);
    walker
        .filter_map(|entry| match entry {
            Ok(entry) if entry.file_type().is_dir() || !(entry.depth() == 0 || has_ending(entry.path())) => {
                None
            }
            Ok(entry) => {
                // Opening a pipe or a device could block for ever.
                let unreadable =
                    (!entry.file_type().is_file()).then(|| "this is not a regular file".to_owned());
                Some(Entry { path: entry.into_path(), unreadable })
            }
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                let is_hidden =
                    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
                let is_stray_link =
                    path.is_symlink() && !path.exists() && path.extension().is_some() && !has_ending(&path);
                let why =
                    error.io_error().map_or("it leads back to a folder above it".into(), ToString::to_string);
                (!is_hidden && !is_stray_link)
                    .then(|| Entry { path, unreadable: Some(format!("cannot read this: {why}")) })
            }
        })
        .collect()
}
