//! The file that a command is to write a replay to.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use retake_format::model::Replay;
use retake_format::{is_packed_path, pack, to_xml};

use crate::base::files::{Changes, WriteError, check_writable};
use crate::base::paths;
use crate::game::dropped;
use crate::tools::Error;

/// A name that discovery will take for a replay.
pub(crate) fn replay_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_xml = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("xml"));
    if is_xml || is_packed_path(&path) { Ok(path) } else { Err("the name must end in .xml or .retake") }
}

/// A file that a command may write a replay to.
pub(super) struct ReplayFile {
    pub(super) path: PathBuf,
    /// Whether a file that is there may be replaced.
    may_replace: bool,
}

impl ReplayFile {
    /// Makes its folder, and finds out now whether it can be written, before anybody has played for it.
    pub(super) fn claim(path: &Path, force: bool) -> Result<Self, Error> {
        let file = Self { path: paths::absolute(path), may_replace: force };
        if !force && !file.path.is_dir() && file.path.symlink_metadata().is_ok() {
            return Err(Error::Exists(file.path));
        }
        check_writable(&file.path)?;
        let probe =
            std::fs::create_dir_all(file.folder()).and_then(|()| tempfile::tempfile_in(file.folder()));
        probe.map_err(WriteError::at(&file.path))?;
        Ok(file)
    }

    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The replay in the form that the file's name asks for.
    pub(super) fn content_of(&self, replay: &Replay) -> Vec<u8> {
        Self::content_at(&self.path, replay)
    }

    /// What a file at `path` holds when it holds `replay`.
    pub(super) fn content_at(path: &Path, replay: &Replay) -> Vec<u8> {
        let replay = dropped::relative_to(path, replay);
        if is_packed_path(path) { pack(&replay) } else { to_xml(&replay).into_bytes() }
    }

    pub(super) fn write(&mut self, replay: &Replay) -> Result<(), Error> {
        self.write_with(self.content_of(replay), Changes::default())
    }

    /// Writes it and the files that go with it, or none of them.
    pub(super) fn write_with(&mut self, content: Vec<u8>, mut changes: Changes) -> Result<(), Error> {
        // Another file may have taken the name since it was claimed.
        if self.may_replace {
            changes.replace(&self.path, content)
        } else {
            changes.create(&self.path, content)
        }
        changes.commit().map_err(|error| match error.source.kind() {
            ErrorKind::AlreadyExists if error.path.is_file() => Error::Exists(error.path),
            _ => error.into(),
        })?;
        self.may_replace = true;
        Ok(())
    }

    /// One beside it, with the first name that is free.
    pub(super) fn neighbour(&self) -> Self {
        Self { path: numbered(&self.path).find(is_free).unwrap_or_default(), may_replace: false }
    }
}

/// `path`, or else the first name with a number that is free.
pub(crate) fn free_name(path: &Path) -> PathBuf {
    [path.to_owned()].into_iter().chain(numbered(path)).find(is_free).unwrap_or_default()
}

fn numbered(path: &Path) -> impl Iterator<Item = PathBuf> {
    (2u32..).map(|number| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}."));
        name.push(path.extension().unwrap_or_default());
        path.with_file_name(name)
    })
}

fn is_free(path: &impl AsRef<Path>) -> bool {
    path.as_ref().symlink_metadata().is_err() && !path.as_ref().with_extension("golden").exists()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use retake_format::model::Settings;

    use super::*;

    #[test]
    fn a_file_that_appears_after_the_claim_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let [path, second, third] = ["a.xml", "a-2.xml", "a-3.xml"].map(|name| folder.path().join(name));
        let (mut file, replay) = (ReplayFile::claim(&path, false).unwrap(), Replay::new(Settings::default()));
        for path in &[&path, &second] {
            fs::write(path, "theirs").unwrap();
        }
        assert!(matches!(file.write(&replay), Err(Error::Exists(_))));
        file.neighbour().write(&replay).unwrap();
        let texts = [path, second, third].map(|path| fs::read_to_string(path).unwrap());
        assert_eq!(texts, ["theirs", "theirs", &to_xml(&replay)]);
    }
}
