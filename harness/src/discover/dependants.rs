//! The tests of a project that a change to a file bears on.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::walk::Entry;
use super::{Discovery, SuiteFile, Test, suites};
use crate::base::paths;
use crate::project::Folders;

/// Each part is looked up once, when it is first needed.
#[derive(Debug)]
pub(crate) struct Dependants {
    folders: Folders,
    suites: OnceLock<Vec<Arc<SuiteFile>>>,
    readers: OnceLock<Readers>,
}

#[derive(Debug, Default)]
struct Readers {
    tests: Vec<Test>,
    /// For the real path of each replay and strip, the tests that play it.
    by_file: HashMap<PathBuf, Vec<usize>>,
}

impl Dependants {
    pub(crate) fn new(folders: Folders) -> Self {
        Self { folders, suites: OnceLock::new(), readers: OnceLock::new() }
    }

    /// Its tests in each of the project's suites that has it.
    pub(crate) fn tests_of(&self, replay: &Path) -> Vec<Test> {
        self.files_of(replay).flat_map(Test::in_cases).collect()
    }

    /// The same, before they are split into cases.
    fn files_of(&self, replay: &Path) -> impl Iterator<Item = Test> {
        let test_in = move |suite: &Arc<SuiteFile>| {
            let (root, path) = suite.find(replay)?;
            Some(Test::of(suite, root, &Entry { path, unreadable: None }))
        };
        self.suites.get_or_init(|| suites::in_folder(&self.folders.suites)).iter().filter_map(test_in)
    }

    /// Whether some suite that has this replay names no game of its own.
    pub(crate) fn need_default_game(&self, replay: &Path) -> bool {
        self.files_of(replay).any(|test| test.needs_default_game())
    }

    /// The tests that play any of these files, whose paths have no link in them.
    pub(crate) fn readers_of(&self, files: &[&Path]) -> Vec<&Test> {
        if files.is_empty() {
            return Vec::new();
        }
        let Readers { tests, by_file } = self.readers.get_or_init(|| Readers::of(&self.folders));
        let indexes = BTreeSet::from_iter(files.iter().filter_map(|file| by_file.get(*file)).flatten());
        indexes.into_iter().map(|index| &tests[*index]).collect()
    }
}

impl Readers {
    fn of(folders: &Folders) -> Self {
        let mut readers = Self::default();
        let tests = Discovery::search(folders, &[]).map(|found| found.tests).unwrap_or_default();
        for (test, outline) in tests.iter().zip(Test::outlines(&tests)) {
            let Some(loaded) = outline.ok().filter(|loaded| loaded.replay.settings.ignore.is_none()) else {
                continue;
            };
            for file in &loaded.files {
                readers.by_file.entry(paths::real(&file.path)).or_default().push(readers.tests.len());
            }
            readers.tests.push(test.clone());
        }
        readers
    }
}
