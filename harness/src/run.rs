//! Running a list of tests through libtest-mimic, and reporting them.

mod first_contact;
mod progress;
mod repeat;
mod select;
mod serial;
mod times;
mod trial;

use std::fs::File;
use std::sync::{Arc, Mutex, OnceLock};

use libtest_mimic::{Arguments, ColorSetting, FormatSetting, Trial};

use self::first_contact::FirstContact;
use self::progress::Progress;
pub(crate) use self::select::Selection;
pub(crate) use self::serial::take_turn;
use self::times::Times;
use crate::discover::Test;
use crate::error::{Error, Status};
use crate::interrupt;
use crate::launch::Game;
use crate::options::RunOptions;
use crate::outcome::words::path_argument;
use crate::outcome::{Case, Outcome};
use crate::project::Folders;
use crate::report::{self, Reporter};

/// How the run was started, so that failures can suggest commands that work.
#[derive(Clone, Debug)]
pub(crate) enum Caller {
    /// The Cargo test target with this name.
    TestTarget(String),
    /// `retake run`, with these words to choose the game.
    Command(Vec<String>),
}

/// All that a run needs but its tests and its game.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub(crate) caller: Caller,
    pub(crate) options: RunOptions,
    pub(crate) folders: Folders,
}

/// What the tests of one run share.
struct Run {
    setting: Setting,
    game: Game,
    reporter: Reporter,
    first_contact: FirstContact,
    progress: Progress,
    times: Mutex<Times>,
    /// The first trouble of the harness's own, which stops the run.
    trouble: OnceLock<Error>,
}

impl Setting {
    /// Prints the names of the selected tests.
    pub(crate) fn list(&self, selection: Selection) -> Status {
        if self.options.ignored {
            let outcomes = selection.chosen.iter().map(|test| {
                let mut outcome = Outcome::begin(&self.case(test));
                outcome.skipped = test.load().ok().and_then(|loaded| loaded.replay.settings.ignore);
                outcome
            });
            report::record_ignored(&self.folders.reports, outcomes.collect());
        }
        // libtest-mimic would panic when the reader stops early, as `head` does.
        selection.chosen.iter().for_each(|test| anstream::println!("{}: test", test.name));
        Status::Success
    }

    /// Removes the last run's report, so that it cannot pass for this one's, whatever goes wrong next.
    pub(crate) fn begin(&self) -> Result<Reporter, Error> {
        Ok(Reporter::begin(&self.folders.reports)?)
    }

    /// Plays the selected tests, and writes the reports.
    pub(crate) fn run(
        &self,
        reporter: Reporter,
        mut selection: Selection,
        game: &Game,
    ) -> Result<Status, Error> {
        interrupt::listen();
        let times = Times::read(&self.folders.reports);
        times.put_longest_first(&mut selection.chosen);
        let is_pretty = self.options.format() == FormatSetting::Pretty;
        let run = Arc::new(Run {
            setting: self.clone(),
            game: game.clone(),
            reporter,
            first_contact: FirstContact::default(),
            progress: Progress::new(is_pretty && !self.options.shows_output()),
            times: Mutex::new(times),
            trouble: OnceLock::new(),
        });
        let trials = selection.chosen.into_iter().map(|test| {
            let run = run.clone();
            Trial::ignorable_test(test.name.clone(), move || run.trial(&test))
        });
        let has_failed = self.hand_to_libtest(trials.collect(), selection.left_out)?;

        if let Ok(times) = run.times.lock() {
            times.write(&self.folders.reports);
        }
        let closing = run.reporter.finish(interrupt::requested())?;
        match self.options.format() {
            _ if closing.is_empty() => {}
            FormatSetting::Json => anstream::eprintln!("{}", closing.trim_end()),
            FormatSetting::Pretty | FormatSetting::Terse => anstream::println!("{}", closing.trim_end()),
        }
        match Arc::into_inner(run).and_then(|run| run.trouble.into_inner()) {
            Some(trouble) => Err(trouble),
            None if interrupt::requested() => Err(Error::Interrupted),
            None if has_failed => Ok(Status::Failure),
            None => Ok(Status::Success),
        }
    }

    /// Tells whether a trial failed.
    ///
    /// libtest-mimic takes one filter and knows no categories, so the choice is already made. To have it
    /// count the tests left out all the same, the chosen ones are flagged, and it is asked for flagged ones.
    fn hand_to_libtest(&self, chosen: Vec<Trial>, left_out: usize) -> Result<bool, Error> {
        let options = &self.options;
        if let Some(path) = &options.logfile {
            File::create(path).map_err(|source| Error::Write { path: path.into(), source })?;
        }
        let arguments = Arguments {
            ignored: true,
            test_threads: Some(options.jobs().min(chosen.len()).max(1)),
            format: Some(options.format()),
            color: options.color,
            logfile: options.logfile.clone(),
            ..Arguments::default()
        };
        let flagged = chosen.into_iter().map(|trial| trial.with_ignored_flag(true));
        let others = (0..left_out).map(|_| Trial::test("", || Ok(())));
        Ok(libtest_mimic::run(&arguments, flagged.chain(others).collect()).has_failed())
    }

    fn case(&self, test: &Test) -> Case {
        let words = |words: &[&str]| Vec::from_iter(words.iter().map(|word| (*word).to_owned()));
        let suite = test.suite.path.as_deref();
        let (mut rerun, mut game_options) = match &self.caller {
            Caller::TestTarget(target) => {
                (words(&["cargo", "test", "--test", target, "--", "--exact", &test.name]), Vec::new())
            }
            Caller::Command(game) => {
                let place = match suite {
                    Some(suite) => words(&[&path_argument(suite), "--exact", "--filter", &test.name]),
                    None => words(&[&path_argument(&test.path)]),
                };
                ([words(&["retake", "run"]), place, game.clone()].concat(), game.clone())
            }
        };
        rerun.extend(self.options.plays_ignored().then(|| "--include-ignored".into()));
        if let Some(suite) = suite.filter(|_| test.suite.changes_the_game()) {
            game_options.extend(words(&["--suite", &path_argument(suite)]));
        }
        Case { name: test.name.clone(), path: test.path.clone(), rerun, game_options }
    }

    fn uses_colour(&self) -> bool {
        match self.options.color {
            _ if self.options.format() == FormatSetting::Json => false,
            Some(ColorSetting::Always) => true,
            Some(ColorSetting::Never) => false,
            Some(ColorSetting::Auto) | None => report::colour_wanted(),
        }
    }
}

/// Whether this process is one of many that cargo-nextest starts, each for one test.
pub(crate) fn is_under_nextest() -> bool {
    // A `retake run` that some other test starts inherits the variable, but not the argument.
    std::env::var_os("NEXTEST_RUN_ID").is_some() && std::env::args_os().any(|word| word == "--exact")
}
