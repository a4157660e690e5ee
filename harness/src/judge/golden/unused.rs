//! Finds goldens that no replay uses.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use retake_format::baseline::BASELINE_EXTENSION;
use retake_format::cases::CaseChoice;
use retake_format::source::LoadedReplay;
use retake_format::suite::Platform;
use walkdir::WalkDir;

use super::{CASES_FOLDER, folder_of, folder_of_case, history_file, picture_file, text_file};
use crate::judge::action::{self, Golden};

/// Whether a folder of this name holds a replay's goldens.
pub(crate) fn is_golden_folder(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "golden")
}

/// The unused goldens of `tests`, and those under `roots` whose replay is gone, in order.
///
/// A replay that could not be loaded is `None`. Nothing is known of its goldens, so none is listed.
pub(crate) fn unused(
    roots: &[PathBuf],
    tests: &[(&Path, &CaseChoice, Option<&LoadedReplay>)],
) -> Vec<PathBuf> {
    let known: HashSet<_> = tests.iter().map(|(path, ..)| folder_of(path)).collect();
    let folders = roots.iter().flat_map(WalkDir::new).flatten().map(|entry| entry.path().to_owned());
    let mut candidates: BTreeSet<_> =
        folders.filter(|path| is_golden_folder(path) && !known.contains(path) && is_orphan(path)).collect();
    candidates.extend(known);

    let mut used = HashSet::new();
    for (path, choice, loaded) in tests {
        let Some(loaded) = loaded else {
            candidates.remove(&folder_of(path));
            continue;
        };
        let folder = folder_of_case(path, choice);
        used.extend(loaded.replay.events().filter_map(|event| match action::golden(&event.action)? {
            Golden::Text(name) => Some(folder.join(text_file(name))),
            Golden::Picture(name) => Some(folder.join(picture_file(name))),
            Golden::History(name) => Some(folder.join(history_file(name))),
            Golden::Inline => None,
        }));
    }
    let is_golden = |path: &PathBuf| {
        path.extension().is_some_and(|extension| {
            ["txt", "png", BASELINE_EXTENSION].iter().any(|known| extension == *known)
        })
    };
    let mut unused = BTreeSet::new();
    let mut open = Vec::from_iter(candidates);
    while let Some(folder) = &open.pop() {
        open.extend(files_in(&folder.join(CASES_FOLDER)).filter(|case| !case.is_symlink()));
        let of_platforms = Platform::ALL.iter().flat_map(|platform| files_in(&folder.join(platform.name())));
        let is_used = |path: &PathBuf| path.file_name().is_some_and(|name| used.contains(&folder.join(name)));
        unused.extend(files_in(folder).chain(of_platforms).filter(|path| is_golden(path) && !is_used(path)));
    }
    unused.into_iter().collect()
}

/// Whether no replay lies beside the folder, not even one that this call was not told of.
fn is_orphan(folder: &Path) -> bool {
    let is_replay =
        |extension: &OsStr| extension.eq_ignore_ascii_case("xml") || extension.eq_ignore_ascii_case("retake");
    !folder
        .parent()
        .into_iter()
        .flat_map(files_in)
        .any(|file| file.extension().is_some_and(is_replay) && folder_of(&file) == folder)
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}
