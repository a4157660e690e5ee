//! A project's tests for a front that stays open: listing them, running some, and noticing what changes.
//!
//! It writes no report. Each outcome holds its files in memory.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::WalkDir;

use super::Emit;
use crate::base::files::WriteError;
use crate::base::text::show_path;
use crate::base::{interrupt, parallel, paths};
use crate::discover::{Discovery, Test};
use crate::game::Game;
use crate::judge::outcome::Outcome;
use crate::project::{Folders, GameChoice};
use crate::tools::Error;
use crate::tools::replay_file::replay_path;
use crate::tools::run::{Caller, RunConfig, RunOptions, Selection};
use crate::tools::watch::Watch;

#[derive(Clone)]
pub(crate) struct Tester {
    pub(crate) choice: GameChoice,
    pub(crate) folders: Folders,
}

pub(crate) enum TestEvent {
    /// The test of this name.
    Began(String),
    Ended(Box<Outcome>),
}

pub(crate) enum WatchEvent {
    Listed(Vec<Test>),
    /// The files of these tests have changed.
    TestsChanged(BTreeSet<String>),
    GameChanged,
    Building,
    /// With the reason, if there is no new game.
    Built(Option<Error>),
}

/// Each file's path, time and size.
type Stamps = Vec<(PathBuf, Option<paths::Stamp>)>;

impl Tester {
    pub(crate) fn new(choice: GameChoice) -> Self {
        Self { folders: choice.folders(), choice }
    }

    fn search(&self) -> Result<Discovery, Error> {
        Ok(Discovery::search(&self.folders, &[])?.with_orphans())
    }

    /// Sorted by name.
    pub(crate) fn tests(&self) -> Result<Vec<Test>, Error> {
        Ok(self.search()?.tests)
    }

    /// Where a replay of this name is to be written: in the folder of replays, unless it is a path into a suite's folder.
    pub(crate) fn new_replay(&self, name: &str) -> Result<PathBuf, Error> {
        let name = name.trim();
        let file = replay_path(name).unwrap_or_else(|_| format!("{name}.xml").into());
        let roots =
            self.search()?.roots.into_iter().filter(|root| root.is_dir() && *root != self.folders.suites);
        let roots =
            Vec::from_iter(roots.chain([self.folders.replays.clone()]).map(|root| paths::real(&root)));
        let is_inside = |path: &PathBuf| roots.iter().any(|root| paths::real(path).starts_with(root));
        let is_hidden =
            |part: &std::ffi::OsStr| part.as_encoded_bytes().starts_with(b".") && part != "." && part != "..";
        let places = [paths::absolute(&file), paths::absolute(&self.folders.replays.join(&file))];
        let place = places.into_iter().find(is_inside).filter(|_| !file.iter().any(is_hidden));
        place.ok_or_else(|| {
            let folder = show_path(&self.folders.replays);
            Error::Unsuitable(format!(
                "a replay needs a name inside {folder} that is not hidden, such as menus/options"
            ))
        })
    }

    fn build(&self, tests: &[Test]) -> Result<Game, Error> {
        let game = self.choice.locate(tests.is_empty() || tests.iter().any(Test::needs_default_game))?;
        Ok(self.choice.add_binaries(game, tests.iter().map(|test| &test.suite.settings))?)
    }

    /// Builds the game if it must, and plays them. A test that is cancelled has no outcome.
    pub(crate) fn run(&self, tests: Vec<Test>, emit: Emit<'_, TestEvent>) -> Result<(), Error> {
        let (game, reports) =
            (self.build(&tests)?, tempfile::tempdir().map_err(WriteError::at(&env::temp_dir()))?);
        let config = RunConfig {
            caller: Caller::Command { game: self.choice.arguments(), has_chosen_suite: false },
            options: RunOptions::plain()?,
            folders: Folders { reports: reports.path().to_owned(), ..self.folders.clone() },
        };
        let mut selection = Selection { chosen: tests, left_out: 0 };
        let run = config.start(config.begin()?, &mut selection, &game)?;
        parallel::map(selection.chosen, config.options.jobs(), |test| {
            if interrupt::requested() {
                return Err(Error::INTERRUPTED);
            }
            emit(TestEvent::Began(test.name.clone()));
            let mut outcome = run.test(&test, &drop).map_err(Error::Unsuitable)?;
            if interrupt::requested() {
                return Err(Error::INTERRUPTED);
            }
            for file in &mut outcome.attachments {
                file.unsaved =
                    outcome.stored_at.as_ref().and_then(|folder| fs::read(folder.join(&file.name)).ok());
            }
            outcome.stored_at = None;
            emit(TestEvent::Ended(Box::new(outcome)));
            Ok(())
        })?;
        run.into_error().map_or(Ok(()), |error| Err(error.into()))
    }

    /// Tells of changes until Ctrl-C. It builds the game at first, and again whenever its sources change.
    pub(crate) fn watch(&self, emit: Emit<'_, WatchEvent>) -> Result<(), Error> {
        let (mut watch, mut game) = (Watch::new(Vec::new())?, self.choice.locate(false)?);
        let [code, manifest, assets] = ["src", "Cargo.toml", "assets"].map(|name| game.folder.join(name));
        let (mut sources, mut products) = (None, None);
        loop {
            let found = self.search()?;
            emit(WatchEvent::Listed(found.tests.clone()));
            watch.extra = vec![code.clone(), manifest.clone(), assets.clone(), game.exe.clone()];
            watch.extra.retain(|path| path.is_absolute());
            // Before the build, so that no save is missed. Given no game, it tells only of the tests' own files.
            let changed = watch.take_changed(Some(&found), &Game::default())?;
            let present = Some(stamps([&*code, &*manifest]));
            let needs_build = std::mem::replace(&mut sources, present) != sources;
            if needs_build {
                emit(WatchEvent::Building);
                emit(WatchEvent::Built(self.build(&found.tests).map(|built| game = built).err()));
            }
            let present = stamps([&*game.exe, &*assets]);
            if let Some(before) = products.replace(present) {
                if Some(before) != products {
                    emit(WatchEvent::GameChanged);
                }
                if !changed.is_empty() {
                    emit(WatchEvent::TestsChanged(changed));
                }
            }
            // After a build, the new executable is yet to be watched.
            if !needs_build && !watch.wait_for_change() {
                return Ok(());
            }
        }
    }
}

fn stamps<'p>(roots: impl IntoIterator<Item = &'p Path>) -> Stamps {
    let files = roots.into_iter().flat_map(|root| WalkDir::new(root).sort_by_file_name()).flatten();
    let files = files.filter(|entry| !entry.file_type().is_dir());
    files.map(|entry| (entry.path().to_owned(), paths::stamp(entry.path()).ok())).collect()
}
