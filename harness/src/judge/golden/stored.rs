//! A replay's golden files, for the commands that read or write them without running its test.

use std::fs;
use std::path::{Path, PathBuf};

use retake_format::baseline::StoredBaseline;
use retake_format::model::{Action, Replay};
use retake_format::suite::Platform;
use retake_protocol::{Goldens, Recorded, Samples};
use walkdir::WalkDir;

use super::{
    IS_A_LINK, MOST_FOLDERS, folder_of, folder_of_test, history_file, is_golden_folder, link_on_the_way,
    text, text_file,
};
use crate::base::files::{Changes, WriteError, check_writable};
use crate::base::paths;
use crate::judge::baseline::history_of;
use crate::judge::outcome::Case;

/// The platform's own file if it has one, or else the one that all share.
pub(super) fn path_of(folder: &Path, platform: Platform, file_name: &str) -> PathBuf {
    let own = folder.join(platform.name()).join(file_name);
    if own.symlink_metadata().is_ok() { own } else { folder.join(file_name) }
}

pub(crate) fn is_in_golden_folder(path: &Path) -> bool {
    path.ancestors().skip(1).take(MOST_FOLDERS).any(is_golden_folder)
}

fn writable(path: PathBuf) -> Result<PathBuf, WriteError> {
    match link_on_the_way(&path) {
        Some(link) => Err(WriteError::new(link, IS_A_LINK)),
        None => check_writable(&path).map(|()| path),
    }
}

/// The file that a test reads on this system, if that may be written.
pub(crate) fn baseline_path(replay: &Path, name: &str) -> Result<PathBuf, WriteError> {
    writable(path_of(&folder_of(replay), Platform::default(), &history_file(name)))
}

/// The baseline that a test reads on this system, if there is one that can be read.
pub(crate) fn read_baseline(replay: &Path, name: &str) -> Option<StoredBaseline> {
    StoredBaseline::from_bytes(
        &fs::read(path_of(&folder_of(replay), Platform::default(), &history_file(name))).ok()?,
    )
    .ok()
}

/// What the game must know of a replay's goldens, as they are or are about to be.
pub(crate) fn for_game(case: &Case, replay: &Replay, drafts: Option<&Changes>) -> Goldens {
    let folder = folder_of_test(case);
    let content = |file_name: &str| {
        let path = path_of(&folder, case.platform, file_name);
        let own = folder.join(case.platform.name()).join(file_name);
        let draft = drafts.and_then(|drafts| drafts.draft_of(&own).or_else(|| drafts.draft_of(&path)));
        draft.map(|draft| draft.to_vec()).or_else(|| fs::read(&path).ok())
    };
    let mut goldens = Goldens::default();
    for event in replay.events() {
        if let Action::Snapshot { name, .. } = &event.action {
            let version =
                content(&text_file(name)).and_then(|file| text::version(&String::from_utf8_lossy(&file)));
            goldens.snapshots.extend(version.map(|version| (name.clone(), version)));
        } else if let Action::Baseline(baseline) = &event.action
            && let Some(file) = content(&history_file(&baseline.name))
        {
            let recorded = if StoredBaseline::is_of_first_version(&file) {
                Recorded::Outline
            } else {
                Recorded::Frames(file)
            };
            goldens.baselines.push((baseline.name.clone(), recorded));
        }
    }
    goldens
}

pub(crate) fn add_baseline(
    changes: &mut Changes,
    replay: &Path,
    samples: &Samples,
) -> Result<(), WriteError> {
    let path = baseline_path(replay, &samples.baseline.name)?;
    changes.replace(&path, history_of(samples).to_bytes().map_err(|error| WriteError::new(&path, error))?);
    Ok(())
}

/// Gives `copy` the goldens of `replay`, for all platforms and cases.
pub(crate) fn add_copies(
    changes: &mut Changes,
    replay: &Path,
    copy: &Path,
    force: bool,
) -> Result<(), WriteError> {
    let (from, to) = (folder_of(replay), folder_of(copy));
    if paths::real(&from) == paths::real(&to) {
        return Ok(());
    }
    for file in WalkDir::new(&from)
        .max_depth(MOST_FOLDERS)
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().is_file())
    {
        let path = to.join(file.path().strip_prefix(&from).unwrap_or(file.path()));
        let content = fs::read(file.path()).map_err(WriteError::at(&path))?;
        match fs::read(&path) {
            Ok(old) if old == content => {}
            _ if force => changes.replace(&writable(path)?, content),
            _ => changes.create(&writable(path)?, content),
        }
    }
    Ok(())
}
