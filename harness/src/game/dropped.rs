//! The files that replays drop on their games.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use retake_format::dropped::{self, Refusal};
use retake_format::model::{Action, Replay};
use retake_format::source::{Diagnostic, Invalid, LoadedReplay};

use crate::base::paths;

/// That of the folder beside a recording which holds the files that were dropped from outside the project.
pub(crate) const FOLDER_ENDING: &str = "dropped";

/// Where they may lie: in the project that a command is typed in, and in that of this folder.
pub(crate) fn project_with(folder: &Path) -> Vec<PathBuf> {
    let folders = [paths::here(), folder.to_owned()].map(|folder| paths::real(&folder));
    let projects = folders.iter().map(|folder| paths::project_around(folder));
    projects.filter(|project| !paths::is_common_ground(project)).map(Path::to_owned).collect()
}

/// Whether it holds a recording's files, which are no tests even if they are XML.
pub(crate) fn is_recordings_folder(folder: &Path) -> bool {
    folder.extension().is_some_and(|ending| ending == FOLDER_ENDING)
        && ["xml", retake_format::PACKED_EXTENSION]
            .iter()
            .any(|ending| folder.with_extension(ending).is_file())
}

/// Finds the mistakes that the game would report as it came to them.
pub(crate) fn check(loaded: &LoadedReplay, project: &[PathBuf]) -> Result<(), Invalid> {
    let diagnostics = Vec::from_iter(loaded.replay.dropped_files().filter_map(|(place, file)| {
        let Refusal { reason, remedy } = dropped::check(file.as_ref(), project).err()?;
        Some(Diagnostic {
            message: reason,
            span: loaded.span(place),
            help: remedy,
            included_from: Vec::new(),
        })
    }));
    if diagnostics.is_empty() { Ok(()) } else { Err(Invalid { diagnostics, files: Vec::new() }) }
}

/// The replay as this file must hold it.
pub(crate) fn relative_to<'r>(file: &Path, replay: &'r Replay) -> Cow<'r, Replay> {
    let mut replay = Cow::Borrowed(replay);
    if replay.dropped_files().next().is_some() {
        let folder = paths::real(&file.with_file_name(""));
        for event in replay.to_mut().strips.iter_mut().flatten() {
            if let Action::Drop { path } = &mut event.action {
                // The game is to get the name of a link, and not that of what lies behind it.
                let dropped = Path::new(path);
                let dropped =
                    paths::real(&dropped.with_file_name("")).join(dropped.file_name().unwrap_or_default());
                *path = paths::with_forward_slashes(&paths::relative(&folder, &dropped));
            }
        }
    }
    replay
}
