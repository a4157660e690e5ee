//! Telling which tests have changed, for `retake run --watch`.
//!
//! An event from the system only wakes the loop. What has changed is told from the files themselves, which
//! copes with every way in which editors save.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use retake_format::cases::CaseFiles;

use crate::base::{interrupt, paths};
use crate::discover::{Discovery, Test};
use crate::game::Game;
use crate::tools::Error;

/// Saving is often several steps. It is over when nothing has happened for this long.
const QUIET: Duration = Duration::from_millis(50);
/// The most quiet spells to wait for, where something writes to a watched folder all the time.
const MOST_SPELLS: usize = 1000;

/// A file's time and size, if it exists.
type Stamp = Option<paths::Stamp>;

pub(crate) struct Watch {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<notify::Event>>,
    /// Where the last search that worked has looked for tests.
    roots: Vec<PathBuf>,
    /// Where a `<Cases>` has looked for files.
    case_folders: Vec<PathBuf>,
    /// Further files and folders, whose changes only wake it.
    pub(crate) extra: Vec<PathBuf>,
    /// The files that each test was made of when it last ran.
    sources: HashMap<String, Vec<(PathBuf, Stamp)>>,
}

fn cannot_watch(error: notify::Error) -> Error {
    Error::Other(format!("cannot watch for changes: {error}").into())
}

impl Watch {
    pub(crate) fn new(roots: Vec<PathBuf>) -> Result<Self, Error> {
        interrupt::listen();
        let ((sender, events), config) =
            (mpsc::channel(), Config::default().with_event_kinds(EventKindMask::CORE));
        let watcher = RecommendedWatcher::new(sender, config).map_err(cannot_watch)?;
        Ok(Self {
            watcher,
            events,
            roots,
            case_folders: Vec::new(),
            extra: Vec::new(),
            sources: HashMap::new(),
        })
    }

    /// The names of the tests that are new or whose files have changed. It watches all their files from now on.
    pub(crate) fn take_changed(
        &mut self,
        found: Option<&Discovery>,
        game: &Game,
    ) -> Result<BTreeSet<String>, Error> {
        let mut changed = BTreeSet::new();
        if let Some(found) = found {
            self.roots.clone_from(&found.roots);
            let of_cases = case_files_of(&found.tests);
            self.case_folders = of_cases
                .values()
                .flat_map(|files| &files.folders)
                .map(|folder| paths::absolute(folder))
                .collect();
            let mut before = std::mem::take(&mut self.sources);
            for test in &found.tests {
                let is_current = |files: &Vec<(PathBuf, Stamp)>| {
                    files.iter().all(|(path, old)| paths::stamp(path).ok() == *old)
                };
                let files = before.remove(&test.name).filter(is_current).unwrap_or_else(|| {
                    changed.insert(test.name.clone());
                    files_of(test, &of_cases, game)
                        .map(|path| (path.clone(), paths::stamp(&path).ok()))
                        .collect()
                });
                self.sources.insert(test.name.clone(), files);
            }
        }
        self.watch()?;
        Ok(changed)
    }

    /// False if the user pressed Ctrl-C instead.
    pub(crate) fn wait_for_change(&self) -> bool {
        while self.events.recv_timeout(QUIET).is_err() {
            if interrupt::requested() {
                return false;
            }
        }
        for _ in (0..MOST_SPELLS).take_while(|_| self.events.recv_timeout(QUIET).is_ok()) {}
        true
    }

    /// Watches folders and never files, since a file that an editor replaces is no longer watched. Nor is a
    /// folder that version control replaces, so their parents are watched too, and all are asked for anew.
    fn watch(&mut self) -> Result<(), Error> {
        let Self { watcher, roots, case_folders, extra, sources, .. } = self;
        let roots = [&roots[..], extra].concat();
        let trees = Vec::from_iter(roots.iter().map(PathBuf::as_path).filter(|root| root.is_dir()));
        let files =
            roots.iter().chain(&*case_folders).chain(sources.values().flatten().map(|(path, _)| path));
        let parents = files.filter_map(|path| path.parent());
        let folders = BTreeSet::from_iter(parents.chain(case_folders.iter().map(PathBuf::as_path)));
        let nearest =
            folders.into_iter().filter_map(|wanted| wanted.ancestors().find(|folder| folder.is_dir()));
        let others = nearest.filter(|folder| !trees.iter().any(|tree| folder.starts_with(tree)));
        let wanted = trees.iter().map(|tree| (*tree, RecursiveMode::Recursive));
        for (folder, mode) in wanted.chain(others.map(|folder| (folder, RecursiveMode::NonRecursive))) {
            match watcher.watch(folder, mode) {
                // It has only just gone, and the event that says so is on its way.
                Err(_) if !folder.is_dir() => {}
                watched => watched.map_err(cannot_watch)?,
            }
        }
        Ok(())
    }
}

/// By the path of each replay and each suite.
fn case_files_of(tests: &[Test]) -> HashMap<&Path, CaseFiles> {
    let documents = tests.iter().flat_map(|test| [Some(&*test.path), test.suite.path.as_deref()]).flatten();
    BTreeSet::from_iter(documents).into_iter().map(|path| (path, retake_format::case_files(path))).collect()
}

fn files_of(test: &Test, of_cases: &HashMap<&Path, CaseFiles>, game: &Game) -> impl Iterator<Item = PathBuf> {
    let read = match test.outline() {
        Ok(loaded) => {
            let dropped = loaded.replay.dropped_files().map(|(_, file)| file.into());
            loaded.files.into_iter().map(|file| file.path).chain(dropped).collect()
        }
        Err(invalid) => invalid.files,
    };
    let exe = Some(game.for_suite(&test.suite.settings).exe).filter(|exe| exe.is_absolute());
    let cases = [(Some(&test.path), &test.choice.own), (test.suite.path.as_ref(), &test.choice.of_suite)];
    let made_for = cases.map(|(document, case)| {
        of_cases.get(document?.as_path())?.by_case.get(&case.as_ref()?.name).cloned()
    });
    read.into_iter()
        .chain(made_for.into_iter().flatten())
        .chain(test.suite.path.clone())
        .chain(exe)
        .map(|path| paths::absolute(&path))
}
