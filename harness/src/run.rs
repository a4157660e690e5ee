//! Running a list of tests through libtest-mimic, and reporting them.

mod connections;
mod error;
mod history;
mod large;
mod progress;
mod repeat;
mod second_run;
mod select;
mod slowness;
mod trial;

use std::fs::File;
use std::sync::{Arc, Mutex, OnceLock};

use libtest_mimic::{Arguments, ColorSetting, FormatSetting, Trial};

use self::connections::Connections;
pub(crate) use self::error::RunError;
use self::history::History;
use self::progress::Progress;
pub(crate) use self::select::Selection;
use self::slowness::Slowness;
pub(crate) use self::slowness::UNOPTIMISED_ADVICE;
use crate::discover::{Dependants, Test};
use crate::launch::{BrowserChoice, Game};
use crate::options::RunOptions;
use crate::outcome::{Case, Fault, FaultKind, Outcome};
use crate::project::Folders;
use crate::report::{self, Listed, Reporter};
use crate::status::Status;
use crate::text::path_argument;
use crate::{interrupt, nextest};

/// How the run was started, so that failures can suggest commands that work.
#[derive(Clone, Debug)]
pub(crate) enum Caller {
    /// The Cargo test target with this name.
    TestTarget(String),
    /// `retake run`.
    Command {
        /// The arguments that choose the game.
        game: Vec<String>,
        /// Whether `--suite` was given.
        has_chosen_suite: bool,
    },
}

/// All that a run needs but its tests and its game.
#[derive(Clone, Debug)]
pub(crate) struct RunConfig {
    pub(crate) caller: Caller,
    pub(crate) options: RunOptions,
    pub(crate) folders: Folders,
}

/// What the tests of one run share.
struct Run {
    config: RunConfig,
    game: Game,
    dependants: Dependants,
    reporter: Reporter,
    connections: Connections,
    progress: Progress,
    slowness: Slowness,
    history: Mutex<History>,
    /// The test whose failure has ended a run with `--fail-fast`.
    first_failure: OnceLock<String>,
    /// What has stopped the run: Ctrl-C, or the first error of the harness's own.
    error: OnceLock<RunError>,
}

impl RunConfig {
    /// Prints the names of the selected tests.
    pub(crate) fn list(&self, mut selection: Selection) -> Status {
        self.narrow_to_last_failed(&mut selection, &History::read(&self.folders.reports));
        let ignored = selection.chosen.iter().filter(|_| self.options.ignored).map(|test| {
            let mut outcome = Outcome::begin(&self.case(test));
            outcome.skipped = test.outline().ok().and_then(|loaded| loaded.replay.settings.ignore);
            outcome
        });
        // A file may have changed since it was chosen, and an outcome that is not skipped is a pass.
        let ignored = ignored.filter(|outcome| outcome.skipped.is_some());
        report::record_listing(&self.folders.reports, listed(&selection), ignored.collect());
        // libtest-mimic would panic when the reader stops early, as `head` does.
        selection.chosen.iter().for_each(|test| say!("{}: test", test.name));
        Status::Success
    }

    /// Removes the last run's report, so that it cannot pass for this one's, whatever goes wrong next.
    pub(crate) fn begin(&self) -> Result<Reporter, RunError> {
        Ok(Reporter::begin(&self.folders.reports)?)
    }

    /// Whether the game that the command line names may be played. Blessing proves a replay in its other suites too.
    pub(crate) fn needs_default_game(&self, tests: &[Test]) -> bool {
        let dependants = Dependants::new(self.folders.clone());
        tests.iter().any(|test| {
            test.needs_default_game() || self.options.blesses() && dependants.need_default_game(&test.path)
        })
    }

    /// Gives each test this error for its fault, so that no merge of reports can take the run for a pass.
    pub(crate) fn refuse(&self, reporter: &Reporter, selection: &Selection, error: &impl ToString) {
        for test in &selection.chosen {
            let mut outcome = Outcome::begin(&self.case(test));
            let fault = Fault::new(FaultKind::Setup, "the run had no game to play this test in");
            outcome.faults.push(fault.facts("reason", error.to_string().lines()));
            // The user is about to be told of the first error.
            let _ = reporter.record(&mut outcome);
        }
    }

    /// Plays the selected tests, and writes the reports.
    pub(crate) fn run(
        &self,
        reporter: Reporter,
        mut selection: Selection,
        game: &Game,
    ) -> Result<Status, RunError> {
        interrupt::listen();
        let history = History::read(&self.folders.reports);
        self.narrow_to_last_failed(&mut selection, &history);
        reporter.list(listed(&selection))?;
        history.put_longest_first(&mut selection.chosen);
        if self.options.fail_fast {
            selection.chosen.sort_by_key(|test| !history.has_failed(test));
        }
        let is_pretty = self.options.format() == FormatSetting::Pretty;
        let run = Arc::new(Run {
            config: self.clone(),
            game: game.clone(),
            dependants: Dependants::new(self.folders.clone()),
            reporter,
            connections: Connections::default(),
            progress: Progress::new(is_pretty && !self.options.shows_output()),
            slowness: Slowness::default(),
            history: Mutex::new(history),
            first_failure: OnceLock::new(),
            error: OnceLock::new(),
        });
        let trials = selection.chosen.into_iter().map(|test| {
            let run = run.clone();
            Trial::ignorable_test(test.name.clone(), move || run.trial(&test))
        });
        let has_failed = self.hand_to_libtest(trials.collect(), selection.left_out)?;

        if let Ok(history) = run.history.lock() {
            history.write(&self.folders.reports);
        }
        // A Ctrl-C that cut no test off changes nothing, or the exit status could belie the reports.
        let conclusion = run.reporter.finish(run.error.get().is_some())?;
        let closing = conclusion.text;
        match self.options.format() {
            _ if closing.is_empty() => {}
            FormatSetting::Json => say_aside!("{}", closing.trim_end()),
            FormatSetting::Pretty | FormatSetting::Terse => say!("{}", closing.trim_end()),
        }
        // Under nextest each test is a run, and would say it again.
        if let Some(advice) = run.slowness.advice().filter(|_| !nextest::is_running()) {
            say_aside!("{advice}");
        }
        match Arc::into_inner(run).and_then(|run| run.error.into_inner()) {
            Some(error) => Err(error),
            // Under nextest, a test that is skipped as it runs fails its process.
            None if conclusion.success && !has_failed => Ok(Status::Success),
            None => Ok(Status::Failure),
        }
    }

    /// With no failure to go by all stay in, since a run of nothing would pass.
    fn narrow_to_last_failed(&self, selection: &mut Selection, history: &History) {
        if !self.options.last_failed || nextest::is_running() {
            return;
        }
        // One that has been given `ignore` since would be skipped in every such run.
        let is_wanted = |test: &Test| {
            let is_ignored = || test.outline().is_ok_and(|loaded| loaded.replay.settings.ignore.is_some());
            history.has_failed(test) && (self.options.plays_ignored() || !is_ignored())
        };
        if selection.chosen.iter().any(is_wanted) {
            selection.retain(is_wanted);
        } else if !selection.chosen.is_empty() {
            say_aside!("--last-failed takes all the selected tests, since none is known to have failed");
        }
    }

    /// Tells whether a trial failed.
    ///
    /// libtest-mimic takes one filter and knows no categories, so the choice is already made. To have it
    /// count the tests left out all the same, the chosen ones are flagged, and it is asked for flagged ones.
    fn hand_to_libtest(&self, chosen: Vec<Trial>, left_out: usize) -> Result<bool, RunError> {
        let options = &self.options;
        if let Some(path) = &options.logfile {
            File::create(path).map_err(|source| RunError::Logfile { path: path.into(), source })?;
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
        let owned =
            |arguments: &[&str]| Vec::from_iter(arguments.iter().map(|&argument| argument.to_owned()));
        let suite = test.suite.path.as_deref();
        let (mut rerun, mut game_options) = match &self.caller {
            Caller::TestTarget(target) => {
                (owned(&["cargo", "test", "--test", target, "--", "--exact", &test.name]), Vec::new())
            }
            Caller::Command { game, has_chosen_suite } => {
                let place = match suite {
                    Some(suite) if *has_chosen_suite => {
                        owned(&[&path_argument(&test.path), "--suite", &path_argument(suite)])
                    }
                    Some(suite) => owned(&[&path_argument(suite), "--exact", "--filter", &test.name]),
                    None => owned(&[&path_argument(&test.path)]),
                };
                ([owned(&["retake", "run"]), place, game.clone()].concat(), game.clone())
            }
        };
        rerun.extend(self.options.plays_ignored().then(|| "--include-ignored".into()));
        rerun.extend(self.options.browser().into_iter().flat_map(BrowserChoice::arguments));
        if self.options.browser().is_some() && game_options.first().is_some_and(|option| option == "--game") {
            // The other commands cannot play a web build.
            game_options.drain(..2);
        }
        if let Some(suite) = suite.filter(|_| test.suite.changes_the_game()) {
            game_options.extend(owned(&["--suite", &path_argument(suite)]));
        }
        Case {
            name: test.name.clone(),
            path: test.path.clone(),
            rerun,
            game_options,
            platform: self.options.platform(),
        }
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

fn listed(selection: &Selection) -> Vec<Listed> {
    selection.chosen.iter().map(|test| Listed::new(&test.name, &test.path)).collect()
}
