//! Telling which tests have changed, for `retake run --watch`.
//!
//! An event from the system only wakes the loop. What has changed is told from the files themselves, which
//! copes with every way in which editors save.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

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
        Ok(Self { watcher, events, roots, sources: HashMap::new() })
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
            let mut before = std::mem::take(&mut self.sources);
            for test in &found.tests {
                let is_current = |files: &Vec<(PathBuf, Stamp)>| {
                    files.iter().all(|(path, old)| paths::stamp(path).ok() == *old)
                };
                let files = before.remove(&test.name).filter(is_current).unwrap_or_else(|| {
                    changed.insert(test.name.clone());
                    files_of(test, game).map(|path| (path.clone(), paths::stamp(&path).ok())).collect()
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
        let Self { watcher, roots, sources, .. } = self;
        let trees = Vec::from_iter(roots.iter().map(PathBuf::as_path).filter(|root| root.is_dir()));
        let files = roots.iter().chain(sources.values().flatten().map(|(path, _)| path));
        let parents = BTreeSet::from_iter(files.filter_map(|path| path.parent()));
        let nearest =
            parents.into_iter().filter_map(|parent| parent.ancestors().find(|folder| folder.is_dir()));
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

fn files_of(test: &Test, game: &Game) -> impl Iterator<Item = PathBuf> {
    let read = match test.outline() {
        Ok(loaded) => {
            let dropped = loaded.replay.dropped_files().map(|(_, file)| file.into());
            loaded.files.into_iter().map(|file| file.path).chain(dropped).collect()
        }
        Err(invalid) => invalid.files,
    };
    let exe = Some(game.for_suite(&test.suite.settings).exe).filter(|exe| exe.is_absolute());
    read.into_iter().chain(test.suite.path.clone()).chain(exe).map(|path| paths::absolute(&path))
}
