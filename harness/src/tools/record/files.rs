//! Keeping the files that a person drops on the game.

use std::fs;
use std::path::{Path, PathBuf};

use retake_format::input::Input;
use retake_format::recording::News;
use retake_protocol::Report;

use crate::base::files::{Changes, WriteError};
use crate::game::dropped::FOLDER_ENDING;

pub(super) fn dropped_in(report: &mut Report) -> Vec<&mut PathBuf> {
    let Report::Recorded(news) = report else { return Vec::new() };
    let News::Frame(frame) = &mut **news else { return Vec::new() };
    frame
        .inputs
        .iter_mut()
        .filter_map(|input| if let Input::Drop(file) = input { Some(file) } else { None })
        .collect()
}

/// Gives the file that the recording is to name: this one if it is in the project, and else a copy beside the recording.
pub(super) fn keep(file: &Path, recording: &Path, project: &[PathBuf]) -> Result<PathBuf, WriteError> {
    if retake_format::dropped::check(file, project).is_ok() {
        return Ok(file.to_owned());
    }
    let (content, folder) =
        (fs::read(file).map_err(WriteError::at(file))?, recording.with_extension(FOLDER_ENDING));
    // The game may look at the name, so a namesake gets a folder.
    let folders =
        [folder.clone()].into_iter().chain((2..).map(|number: u32| folder.join(number.to_string())));
    let mut places = folders.map(|folder| folder.join(file.file_name().unwrap_or_default()));
    let is_usable =
        |copy: &PathBuf| copy.symlink_metadata().is_err() || fs::read(copy).is_ok_and(|old| old == content);
    let copy = places.find(is_usable).unwrap_or_default();
    if !copy.exists() {
        let mut changes = Changes::default();
        changes.create(&copy, content);
        changes.commit()?;
    }
    Ok(copy)
}
