//! A set of changes to files, of which all are made or none.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use retake_format::Drafts;
use tempfile::{NamedTempFile, TempPath};

use super::replace::{PREFIX, Replacement};
use crate::base::paths;
use crate::base::text::show_path;

#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {source}", show_path(.path))]
pub(crate) struct WriteError {
    pub(crate) path: PathBuf,
    pub(crate) source: io::Error,
}

impl WriteError {
    pub(crate) fn new(path: &Path, reason: impl ToString) -> Self {
        Self { path: path.to_owned(), source: io::Error::other(reason.to_string()) }
    }

    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self { path: path.to_owned(), source }
    }
}

/// By each file's real path, so a link to one stays a link.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Changes(BTreeMap<PathBuf, Change>);

#[derive(Clone, Debug, PartialEq)]
struct Change {
    content: Arc<[u8]>,
    before: Before,
}

/// What must be in a file's place for it to be written.
#[derive(Clone, Debug, PartialEq)]
enum Before {
    Nothing,
    Anything,
    Content(Vec<u8>),
}

/// How to take back what has been done so far. Dropping it does so.
#[derive(Default)]
struct Undo {
    folders: Vec<PathBuf>,
    /// Each with the old file, if there was one.
    files: Vec<(PathBuf, Option<TempPath>)>,
}

impl Changes {
    /// It fails with [`ErrorKind::AlreadyExists`] if the name is taken by then.
    pub(crate) fn create(&mut self, path: &Path, content: Vec<u8>) {
        self.add(path, content, Before::Nothing);
    }

    pub(crate) fn replace(&mut self, path: &Path, content: Vec<u8>) {
        self.add(path, content, Before::Anything);
    }

    /// It fails if the file no longer holds `old`, as when somebody has saved it meanwhile.
    pub(crate) fn edit(&mut self, path: &Path, old: Vec<u8>, content: Vec<u8>) {
        self.add(path, content, Before::Content(old));
    }

    fn add(&mut self, path: &Path, content: Vec<u8>, before: Before) {
        self.0.insert(paths::real(path), Change { content: content.into(), before });
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// With no link in them.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    /// What the file is to hold, if it is one of these.
    pub(crate) fn draft_of(&self, path: &Path) -> Option<Arc<[u8]>> {
        self.0.get(&paths::real(path)).map(|change| Arc::clone(&change.content))
    }

    /// For reading a replay as it will be.
    pub(crate) fn drafts(&self) -> Drafts {
        self.0
            .iter()
            .filter_map(|(path, change)| Some((path.canonicalize().ok()?, Arc::clone(&change.content))))
            .collect()
    }

    /// Finds what would keep them from being made, as far as that shows without writing.
    pub(crate) fn check(&self) -> Result<(), WriteError> {
        for (path, change) in &self.0 {
            match &change.before {
                Before::Nothing if path.symlink_metadata().is_ok() => {
                    return Err(WriteError::at(path)(ErrorKind::AlreadyExists.into()));
                }
                Before::Content(old) if fs::read(path).map_err(WriteError::at(path))? != *old => {
                    return Err(WriteError::new(path, "it has changed since it was read"));
                }
                _ => check_writable(path)?,
            }
        }
        Ok(())
    }

    pub(crate) fn commit(&self) -> Result<(), WriteError> {
        self.commit_if(|| Ok(()))
    }

    /// For a result that can be judged only in its place. If `is_sound` fails, all is as it was.
    pub(crate) fn commit_if<E: From<WriteError>>(
        &self,
        is_sound: impl FnOnce() -> Result<(), E>,
    ) -> Result<(), E> {
        let mut undo = self.make()?;
        is_sound()?;
        undo.files.clear();
        undo.folders.clear();
        Ok(())
    }

    /// Makes them only for as long as `work` takes. A file that somebody saves meanwhile stays as they have saved it.
    #[cfg(feature = "cli")]
    pub(crate) fn while_made<T>(&self, work: impl FnOnce() -> T) -> Result<T, WriteError> {
        let mut undo = self.make()?;
        let result = work();
        let is_ours = |path: &Path| fs::read(path).is_ok_and(|now| *now == *self.0[path].content);
        match Vec::from_iter(undo.files.extract_if(.., |(path, _)| !is_ours(path))).first() {
            Some((path, _)) => Err(WriteError::new(
                path,
                "it was saved while a change was tried in it, and is left as saved",
            )),
            None => Ok(result),
        }
    }

    fn make(&self) -> Result<Undo, WriteError> {
        self.check()?;
        let mut undo = Undo::default();
        let mut staged = Vec::new();
        for (path, change) in &self.0 {
            staged.push(stage(path, &change.content, &mut undo).map_err(WriteError::at(path))?);
        }
        for ((path, change), (new, old)) in self.0.iter().zip(staged) {
            let placed = if change.before == Before::Nothing {
                new.persist_noclobber(path)
            } else {
                new.persist(path)
            };
            placed.map_err(|error| WriteError::at(path)(error.error))?;
            undo.files.push((path.clone(), old));
        }
        Ok(undo)
    }
}

/// Renaming would get past a file that is read-only, and so past a version control that means "not checked out" by it.
pub(crate) fn check_writable(path: &Path) -> Result<(), WriteError> {
    match path.metadata() {
        Ok(file) if file.is_dir() => Err(WriteError::at(path)(ErrorKind::IsADirectory.into())),
        Ok(file) if file.permissions().readonly() => Err(WriteError::new(path, "it is read-only")),
        _ => Ok(()),
    }
}

/// Puts the new file, and a second name for the old one, beside `path`.
fn stage(path: &Path, content: &[u8], undo: &mut Undo) -> io::Result<(NamedTempFile, Option<TempPath>)> {
    let folder = path.parent().unwrap_or(path);
    let missing = Vec::from_iter(folder.ancestors().take_while(|above| !above.exists()));
    undo.folders.extend(missing.into_iter().rev().map(Path::to_owned));
    fs::create_dir_all(folder)?;

    let mut new = Replacement::of(path)?;
    new.write_all(content)?;
    let keep = |spare: &Path| fs::hard_link(path, spare).or_else(|_| fs::copy(path, spare).map(drop));
    let old =
        path.exists().then(|| tempfile::Builder::new().prefix(PREFIX).make_in(folder, keep)).transpose()?;
    Ok((new.finish()?, old.map(NamedTempFile::into_temp_path)))
}

impl Drop for Undo {
    fn drop(&mut self) {
        for (path, old) in self.files.drain(..) {
            match old.map(|old| old.persist(&path)) {
                None => _ = fs::remove_file(&path),
                Some(Ok(())) => {}
                // The old file then stays under its second name.
                Some(Err(error)) => _ = error.path.keep(),
            }
        }
        for folder in self.folders.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    }
}

#[cfg(test)]
mod tests {
    use walkdir::WalkDir;

    use super::*;

    fn contents(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
        let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
        entries.map(|entry| (entry.path().to_owned(), fs::read(entry.path()).unwrap_or_default())).collect()
    }

    /// An edit of `a`, and a new file in a new folder.
    fn two_changes(folder: &Path) -> Changes {
        fs::write(folder.join("a"), "old").unwrap();
        let mut changes = Changes::default();
        changes.edit(&folder.join("a"), b"old".into(), b"new".into());
        changes.create(&folder.join("b/c/d"), b"born".into());
        changes
    }

    #[test]
    fn all_are_written_and_nothing_else_is_left() {
        let folder = tempfile::tempdir().unwrap();
        two_changes(folder.path()).commit().unwrap();
        let texts = Vec::from_iter(
            contents(folder.path()).into_iter().map(|(_, bytes)| String::from_utf8(bytes).unwrap()),
        );
        assert_eq!(texts, ["", "new", "", "", "born"]);
    }

    #[test]
    fn whatever_stops_one_stops_all() {
        let obstacles: [fn(&Path, &mut Changes); 4] = [
            |folder, _| fs::write(folder.join("a"), "saved meanwhile").unwrap(),
            |folder, changes| {
                fs::write(folder.join("z"), "theirs").unwrap();
                changes.create(&folder.join("z"), Vec::new());
            },
            |folder, changes| {
                fs::write(folder.join("z"), "no folder").unwrap();
                changes.replace(&folder.join("z/inside"), Vec::new());
            },
            |folder, changes| {
                fs::create_dir(folder.join("z")).unwrap();
                changes.replace(&folder.join("z"), Vec::new());
            },
        ];
        for obstacle in obstacles {
            let folder = tempfile::tempdir().unwrap();
            let mut changes = two_changes(folder.path());
            obstacle(folder.path(), &mut changes);
            let before = contents(folder.path());
            assert!(changes.commit().is_err());
            assert_eq!(contents(folder.path()), before);
        }
    }

    #[test]
    fn a_trial_is_taken_back_but_not_over_what_was_saved_meanwhile() {
        let folder = tempfile::tempdir().unwrap();
        let (changes, before) = (two_changes(folder.path()), contents(folder.path()));
        let file = folder.path().join("a");
        assert_eq!(changes.while_made(|| fs::read(&file).unwrap()).unwrap(), b"new");
        assert_eq!(contents(folder.path()), before);
        assert!(changes.while_made(|| fs::write(&file, "saved").unwrap()).is_err());
        assert_eq!(fs::read(&file).unwrap(), b"saved");
    }

    #[test]
    fn a_result_that_is_found_wanting_is_taken_back() {
        let folder = tempfile::tempdir().unwrap();
        let (changes, before) = (two_changes(folder.path()), contents(folder.path()));
        let refused = changes.commit_if(|| {
            assert_eq!(fs::read(folder.path().join("a")).unwrap(), b"new");
            Err(WriteError::new(folder.path(), "it is no good"))
        });
        assert!(refused.is_err());
        assert_eq!(contents(folder.path()), before);
    }
}
