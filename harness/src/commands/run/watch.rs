//! `retake run --watch`.
//!
//! An event from the system only wakes the loop. What has changed is told from the files themselves, which
//! copes with every way in which editors save.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::Args;
use crate::discover::Test;
use crate::error::Error;
use crate::launch::Game;
use crate::run::{RunConfig, RunError, Selection};
use crate::status::Status;
use crate::{interrupt, paths, report};

/// Saving is often several steps. It is over when nothing has happened for this long.
const QUIET: Duration = Duration::from_millis(50);
/// The most quiet spells to wait for, where something writes to a watched folder all the time.
const MOST_SPELLS: usize = 1000;

/// A file's time and size, if it exists.
type Stamp = Option<paths::Stamp>;

/// The files that each test was made of when it last ran.
#[derive(Default)]
struct Sources(HashMap<String, Vec<(PathBuf, Stamp)>>);

pub(super) fn run(args: &Args, config: &RunConfig) -> Result<Status, Error> {
    report::discard(&config.folders.reports);
    let search = || args.search(&config.folders);
    let first = search()?;
    let game = args.choice.locate_for(args.options.browser(), config.needs_default_game(&first.tests))?;
    interrupt::listen();

    let (sender, events) = mpsc::channel();
    let mut watcher =
        RecommendedWatcher::new(sender, Config::default().with_event_kinds(EventKindMask::CORE))?;
    let (mut sources, mut roots, mut last_error) = (Sources::default(), first.roots, None);
    loop {
        let found = search().map(|found| {
            roots.clone_from(&found.roots);
            (sources.take_changed(&found.tests, &game), found)
        });
        // Watching starts before the tests do, so that a save during them is not missed.
        watch(&mut watcher, &roots, &sources)?;
        let round = found.map_err(Error::from).and_then(|(changed, found)| {
            let mut selection = Selection::of(found.tests, &args.filters, &args.options)?;
            if selection.chosen.is_empty() {
                return Err(RunError::NothingSelected(selection.left_out).into());
            }
            selection.retain(|test| changed.binary_search(&test.name).is_ok());
            if !selection.chosen.is_empty() {
                config.run(config.begin()?, selection, &game)?;
                say_aside!("watching for changes; Ctrl-C stops");
            }
            Ok(())
        });
        match round {
            Ok(()) => last_error = None,
            Err(error) if error.status() == Status::Interrupted => return Err(error),
            // The next save may mend it.
            Err(error) if last_error != Some(error.to_string()) => {
                error.report();
                last_error = Some(error.to_string());
            }
            Err(_) => {}
        }
        if !wait_for_change(&events) {
            return Ok(Status::Interrupted);
        }
    }
}

impl Sources {
    /// The names of the tests that are new, or whose files have changed, in the order of `tests`.
    fn take_changed(&mut self, tests: &[Test], game: &Game) -> Vec<String> {
        let mut before = std::mem::take(&mut self.0);
        let mut changed = Vec::new();
        for test in tests {
            let is_current = |files: &Vec<(PathBuf, Stamp)>| {
                files.iter().all(|(path, old)| paths::stamp(path).ok() == *old)
            };
            let files = before.remove(&test.name).filter(is_current).unwrap_or_else(|| {
                changed.push(test.name.clone());
                files_of(test, game).map(|path| (path.clone(), paths::stamp(&path).ok())).collect()
            });
            self.0.insert(test.name.clone(), files);
        }
        changed
    }
}

fn files_of(test: &Test, game: &Game) -> impl Iterator<Item = PathBuf> {
    let read = match test.outline() {
        Ok(loaded) => loaded.files.into_iter().map(|file| file.path).collect(),
        Err(invalid) => invalid.files,
    };
    let exe = Some(game.for_suite(&test.suite.settings).exe).filter(|exe| exe.is_absolute());
    read.into_iter().chain(test.suite.path.clone()).chain(exe).map(|path| paths::absolute(&path))
}

/// Watches folders and never files, since a file that an editor replaces is no longer watched. Nor is a
/// folder that version control replaces, so their parents are watched too, and all are asked for anew.
fn watch(watcher: &mut RecommendedWatcher, roots: &[PathBuf], sources: &Sources) -> Result<(), Error> {
    let trees = Vec::from_iter(roots.iter().map(PathBuf::as_path).filter(|root| root.is_dir()));
    let files = roots.iter().chain(sources.0.values().flatten().map(|(path, _)| path));
    let parents = BTreeSet::from_iter(files.filter_map(|path| path.parent()));
    let nearest = parents.into_iter().filter_map(|parent| parent.ancestors().find(|folder| folder.is_dir()));
    let others = nearest.filter(|folder| !trees.iter().any(|tree| folder.starts_with(tree)));
    let wanted = trees.iter().map(|tree| (*tree, RecursiveMode::Recursive));
    for (folder, mode) in wanted.chain(others.map(|folder| (folder, RecursiveMode::NonRecursive))) {
        match watcher.watch(folder, mode) {
            // It has only just gone, and the event that says so is on its way.
            Err(_) if !folder.is_dir() => {}
            watched => watched?,
        }
    }
    Ok(())
}

/// False if the user pressed Ctrl-C instead.
fn wait_for_change<T>(events: &Receiver<T>) -> bool {
    while events.recv_timeout(QUIET).is_err() {
        if interrupt::requested() {
            return false;
        }
    }
    (0..MOST_SPELLS).take_while(|_| events.recv_timeout(QUIET).is_ok()).for_each(drop);
    true
}
