//! The folder of `--out`, and the archives of `--archive`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use retake_format::model::Replay;
use walkdir::WalkDir;

use super::ExploreEvent;
use crate::base::files::{WriteError, replace_file};
use crate::base::paths;
use crate::base::text::show_path;
use crate::discover::DiscoverError;
use crate::tools::explore::roam::ARCHIVE_FILE;
use crate::tools::replay_file::ReplayFile;
use crate::tools::{Emit, Error};

const PAGE: &str = "index.html";
/// Is in every page that this command writes.
pub(super) const PAGE_MARK: &str = r#"<meta name="generator" content="retake explore">"#;
const LONGEST_NAME: usize = 56;

pub(super) struct Folder(PathBuf);

impl Folder {
    /// Finds out now whether it can be written, before minutes are spent.
    pub(super) fn claim(path: &Path) -> Result<Self, Error> {
        let folder = Self(paths::absolute(path));
        let probe = fs::create_dir_all(&folder.0).and_then(|()| tempfile::tempfile_in(&folder.0));
        probe.map_err(WriteError::at(&folder.0))?;
        let page = folder.0.join(PAGE);
        match fs::read_to_string(&page) {
            Ok(text) if text.contains(PAGE_MARK) => Ok(folder),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(folder),
            _ => Err(Error::Other(
                format!("{} is no page of `retake explore`; give --out another folder", show_path(&page))
                    .into(),
            )),
        }
    }

    pub(super) fn archive(&self) -> PathBuf {
        self.0.join(ARCHIVE_FILE)
    }

    pub(super) fn write_page(&self, html: &str) -> Result<PathBuf, Error> {
        let path = self.0.join(PAGE);
        replace_file(&path, html.as_bytes()).map_err(WriteError::at(&path))?;
        Ok(path)
    }

    /// The paths that a replay with these words can have: the first, and then those with a number.
    pub(super) fn names(&self, words: &str) -> impl Iterator<Item = PathBuf> {
        let words =
            words.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let mut stem = String::new();
        for word in words {
            if stem.len() + word.len() > LONGEST_NAME {
                break;
            }
            stem += &format!("{}{}", if stem.is_empty() { "" } else { "-" }, word.to_ascii_lowercase());
        }
        (1..).map(move |number| {
            self.0.join(if number == 1 { format!("{stem}.xml") } else { format!("{stem}-{number}.xml") })
        })
    }

    /// Writes it under the first such name that is free, unless one of them holds just this already.
    pub(super) fn add(&self, words: &str, replay: &Replay) -> Result<PathBuf, Error> {
        for path in self.names(words) {
            let is_same = |old: Vec<u8>| old == ReplayFile::content_at(&path, replay);
            match ReplayFile::claim(&path, false).and_then(|mut file| file.write(replay)) {
                Err(Error::Exists(_)) if fs::read(&path).is_ok_and(is_same) => {
                    return Ok(path);
                }
                Err(Error::Exists(_)) => {}
                written => return written.map(|()| path),
            }
        }
        unreachable!("the names never run out")
    }
}

/// A folder stands for all the archives in it, at any depth.
pub(super) fn find_archives(given: &[PathBuf], emit: Emit<'_, ExploreEvent>) -> Result<Vec<PathBuf>, Error> {
    let mut archives = Vec::new();
    for path in given.iter().map(|path| paths::absolute(path)) {
        if !path.exists() {
            return Err(DiscoverError::NoSuchPath(path).into());
        }
        let files = WalkDir::new(&path).sort_by_file_name().into_iter().flatten();
        let found = Vec::from_iter(files.filter(|entry| {
            entry.file_name() == ARCHIVE_FILE || entry.depth() == 0 && !entry.path().is_dir()
        }));
        if found.is_empty() {
            emit(ExploreEvent::NoArchiveIn(path));
        }
        archives.extend(found.into_iter().map(walkdir::DirEntry::into_path));
    }
    Ok(archives)
}
