//! Running tests, and reporting them. The caller takes each test to [`Run::test`], on as many threads as it likes.

mod connections;
mod error;
mod experiments;
pub(crate) mod filmstrip;
mod history;
mod large;
mod options;
mod repeat;
mod second_run;
mod select;
mod slowness;
mod trial;

use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use retake_protocol::Report;

use self::connections::Connections;
pub(crate) use self::error::RunError;
use self::history::History;
pub(crate) use self::options::RunOptions;
pub(crate) use self::select::Selection;
use self::slowness::Slowness;
use super::Emit;
use crate::base::text::path_argument;
use crate::base::{interrupt, nextest};
use crate::discover::{Dependants, Test};
use crate::game::{BrowserChoice, Game, GameEvent, Launch, LaunchError, PageNotice, Playback, Standbys};
use crate::judge::outcome::{Case, Fault, FaultKind, Outcome, choice_options};
use crate::project::Folders;
use crate::report::{self, Conclusion, Listed, Reporter};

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

/// What happens while a test is played.
pub(crate) enum RunEvent {
    /// Its game has come this far.
    Frame(u64),
    /// What its game has printed, under `--no-capture`.
    Output(Vec<u8>),
    Page(PageNotice),
}

/// What the tests of one run share.
pub(crate) struct Run {
    config: RunConfig,
    game: Game,
    dependants: Dependants,
    reporter: Reporter,
    connections: Connections,
    slowness: Slowness,
    /// `None` where each test is to start its own game.
    standbys: Option<Standbys>,
    history: Mutex<History>,
    /// The test whose failure has ended a run with `--fail-fast`.
    first_failure: OnceLock<String>,
    /// What has stopped the run: Ctrl-C, or the first error of the harness's own.
    error: OnceLock<RunError>,
}

impl RunConfig {
    /// Leaves for a merge what only a listing of the tests knows.
    pub(crate) fn note_listing(&self, selection: &Selection) {
        let tests = if self.options.ignored { &selection.chosen[..] } else { &[] };
        let ignored = tests.iter().zip(Test::outlines(tests)).map(|(test, outline)| {
            let mut outcome = Outcome::begin(&self.case(test));
            outcome.skipped = outline.ok().and_then(|loaded| loaded.replay.settings.ignore);
            outcome
        });
        // A file may have changed since it was chosen, and an outcome that is not skipped is a pass.
        let ignored = ignored.filter(|outcome| outcome.skipped.is_some());
        report::record_listing(&self.folders.reports, listed(selection), ignored.collect());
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

    /// Also puts the tests into the order in which they should be begun.
    pub(crate) fn start(
        &self,
        reporter: Reporter,
        selection: &mut Selection,
        game: &Game,
    ) -> Result<Run, RunError> {
        interrupt::listen();
        let history = History::read(&self.folders.reports);
        reporter.list(listed(selection))?;
        history.put_longest_first(&mut selection.chosen);
        if self.options.fail_fast {
            selection.chosen.sort_by_key(|test| !history.has_failed(test));
        }
        Ok(Run {
            config: self.clone(),
            game: Game { sandboxes: game.sandboxes.for_one_run(), ..game.clone() },
            dependants: Dependants::new(self.folders.clone()),
            reporter,
            connections: Connections::default(),
            slowness: Slowness::default(),
            // Repeats look for what differs from one process to the next.
            standbys: (selection.chosen.len() > 1 && self.options.repeat.get() == 1).then(Standbys::default),
            history: Mutex::new(history),
            first_failure: OnceLock::new(),
            error: OnceLock::new(),
        })
    }

    /// Applies `--last-failed`. With no failure to go by, all stay in, since a run of nothing would pass. It then
    /// gives false.
    pub(crate) fn narrow_to_last_failed(&self, selection: &mut Selection) -> bool {
        if !self.options.last_failed || nextest::is_running() || selection.chosen.is_empty() {
            return true;
        }
        let history = History::read(&self.folders.reports);
        // One that has been given `ignore` since would be skipped in every such run.
        let is_wanted = |test: &Test| {
            let is_ignored = || test.outline().is_ok_and(|loaded| loaded.replay.settings.ignore.is_some());
            history.has_failed(test) && (self.options.plays_ignored() || !is_ignored())
        };
        let has_any = selection.chosen.iter().any(is_wanted);
        if has_any {
            selection.retain(is_wanted);
        }
        has_any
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
                let in_case = |mut place: Vec<String>| {
                    place.extend(choice_options(&test.choice));
                    place
                };
                let place = match suite {
                    Some(suite) if *has_chosen_suite => {
                        in_case(owned(&[&path_argument(&test.path), "--suite", &path_argument(suite)]))
                    }
                    Some(suite) => owned(&[&path_argument(suite), "--exact", "--filter", &test.name]),
                    None => in_case(owned(&[&path_argument(&test.path)])),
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
            choice: test.choice.clone(),
            rerun,
            game_options,
            platform: self.options.platform(),
        }
    }
}

impl Run {
    /// Writes the reports.
    pub(crate) fn finish(&self) -> Result<Conclusion, RunError> {
        if let Ok(history) = self.history.lock() {
            history.write(&self.config.folders.reports);
        }
        // A Ctrl-C that cut no test off changes nothing, or the exit status could belie the reports.
        Ok(self.reporter.finish(self.error.get().is_some())?)
    }

    /// How long the tests have taken in a game that is not optimised, if a faster build would be worth it.
    pub(crate) fn unoptimised_time(&self) -> Option<Duration> {
        self.slowness.time()
    }

    /// What has stopped it early, if anything has.
    pub(crate) fn into_error(self) -> Option<RunError> {
        self.error.into_inner()
    }
}

/// Plays a launch to its end, and tells of it as it goes.
fn play(
    launch: Launch,
    emit: Emit<'_, RunEvent>,
    mut on_report: impl FnMut(Report),
) -> Result<Playback, LaunchError> {
    launch.start()?.finish_with(|event| match event {
        GameEvent::Report(report) => on_report(report),
        GameEvent::Tick(None) => {}
        GameEvent::Tick(Some(frame)) => emit(RunEvent::Frame(frame)),
        GameEvent::Output(text) => emit(RunEvent::Output(text)),
        GameEvent::Page(notice) => emit(RunEvent::Page(notice)),
    })
}

fn listed(selection: &Selection) -> Vec<Listed> {
    selection.chosen.iter().map(|test| Listed::new(&test.name, &test.path)).collect()
}
