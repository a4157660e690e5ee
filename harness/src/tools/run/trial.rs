//! One test's way from its file to its outcome.

use std::time::Instant;

use retake_protocol::Job;

use super::large::LargeReplayLock;
use super::second_run::SecondRun;
use super::{Run, RunError, RunEvent, repeat};
use crate::base::files::Changes;
use crate::base::interrupt;
use crate::discover::Test;
use crate::game::{Launch, LaunchError, Playback, lock_if_serial};
use crate::judge::golden;
use crate::judge::outcome::{Case, Fault, FaultKind, Outcome, TestContext};
use crate::judge::verdict::Verdict;
use crate::tools::Emit;
use crate::tools::proof::Prover;

impl Run {
    /// Plays a test, and records its outcome. An error of the harness's own is this test's fault too, so that no
    /// report shows a pass. Only one that cannot even be recorded is given here, in words.
    pub(crate) fn test(&self, test: &Test, emit: Emit<'_, RunEvent>) -> Result<Outcome, String> {
        self.recorded_outcome(test, emit).map_err(|error| {
            let reason = error.to_string();
            let _ = self.error.set(error);
            reason
        })
    }

    fn recorded_outcome(&self, test: &Test, emit: Emit<'_, RunEvent>) -> Result<Outcome, RunError> {
        let case = self.config.case(test);
        self.reporter.starting(&case)?;
        self.record(test, &case, emit).or_else(|error| {
            let mut outcome = Outcome::begin(&case);
            let fault = Fault::new(FaultKind::Setup, "the harness could not run this test");
            outcome.faults.push(fault.facts("reason", error.to_string().lines()));
            let _ = self.error.set(error);
            self.reporter.record(&mut outcome)?;
            Ok(outcome)
        })
    }

    fn record(&self, test: &Test, case: &Case, emit: Emit<'_, RunEvent>) -> Result<Outcome, RunError> {
        let _serial_lock = lock_if_serial(&self.game, &test.suite.settings)?;
        let started = Instant::now();
        let mut outcome = Outcome::begin(case);
        // The game's output is a file that lives as long as this does.
        let mut _playback = None;
        if interrupt::requested() {
            self.interrupt(&mut outcome);
        } else if self.error.get().is_some() {
            outcome.skipped = Some("the run was stopped by an error".into());
        } else if let Some(name) = self.first_failure.get() {
            outcome.skipped = Some(format!("--fail-fast, after {name}"));
        } else {
            let lock = LargeReplayLock::default();
            match test.load_lean(lock.waiter()) {
                Ok(lean) => {
                    let context = TestContext { case, loaded: &lean.outline, encoded: Some(&lean.encoded) };
                    _playback = self.judge(test, context, &mut outcome, emit)?
                }
                Err(invalid) => outcome.faults.extend(Fault::of_invalid(&invalid)),
            }
        }
        self.reporter.record(&mut outcome)?;
        if self.config.options.fail_fast && outcome.status().is_bad() {
            let _ = self.first_failure.set(test.name.clone());
        }
        if !interrupt::requested()
            && let Ok(mut history) = self.history.lock()
        {
            history.note(&test.name, outcome.status(), started.elapsed());
        }
        Ok(outcome)
    }

    /// A test that Ctrl-C has cut off is not skipped, which CI servers show as green.
    fn interrupt(&self, outcome: &mut Outcome) {
        outcome.faults.push(Fault::new(FaultKind::Setup, "the run was interrupted before this test ended"));
        let _ = self.error.set(LaunchError::Interrupted.into());
    }

    fn judge(
        &self,
        test: &Test,
        context: TestContext<'_>,
        outcome: &mut Outcome,
        emit: Emit<'_, RunEvent>,
    ) -> Result<Option<Playback>, RunError> {
        let (options, suite) = (&self.config.options, &test.suite.settings);
        let ignored = context.loaded.replay.settings.ignore.clone().filter(|_| !options.plays_ignored());
        let elsewhere = || test.suite.reason_to_skip(&test.path, options.platform());
        outcome.skipped = ignored.or_else(elsewhere).or_else(|| self.connections.reason_not_to_try(suite));
        if outcome.skipped.is_some() {
            return Ok(None);
        }
        let launch = self.launch(test, context);
        let play = || {
            let mut launch = launch.clone();
            (launch.streams_output, launch.standbys) = (options.shows_output(), self.standbys.clone());
            if options.repeat.get() > 1 {
                launch.hash_frames();
            }
            super::play(launch, emit, drop)
        };
        let mut playback = play()?;
        self.slowness.note(suite, &playback);
        outcome.skipped = self.connections.note(suite, &test.name, &playback);
        if outcome.skipped.is_some() {
            return Ok(None);
        }
        let Some(differences) = repeat::differences(&playback, options.repeat.get(), play)? else {
            self.interrupt(outcome);
            return Ok(None);
        };
        outcome.take_course(context, &mut playback);
        let prove = |changes: &Changes| self.prover(test, context.case).objection(changes);
        let policy = golden::Policy {
            bless: options.blesses().then(|| self.reporter.shared_folder()),
            for_platform: options.bless_platform,
            require_gpu: options.requires_gpu(),
            drafts: None,
            prover: Some(&prove),
        };
        let mut verdict = Verdict::without_goldens(&playback);
        verdict.add(differences);
        verdict.with_goldens(context, &playback, &policy).add_to(outcome, context);
        playback.captures.clear();
        outcome.conclude(context);
        SecondRun { run: self, suite, context, first: &playback, emit }.add_to(outcome, launch)?;
        Ok(Some(playback))
    }

    fn prover<'a>(&'a self, test: &'a Test, case: &'a Case) -> Prover<'a> {
        let options = &self.config.options;
        Prover {
            case,
            suite: &test.suite,
            dependants: &self.dependants,
            game: &self.game,
            timeout: options.timeout,
            connect_timeout: options.connect_timeout,
            deadline: None,
            require_gpu: options.requires_gpu(),
            holds_serial_lock: test.suite.settings.serial,
            tolerated: &[],
        }
    }

    fn launch(&self, test: &Test, context: TestContext<'_>) -> Launch {
        let (options, suite, replay) = (&self.config.options, &test.suite.settings, &context.loaded.replay);
        let mut launch = Launch::new(self.game.for_suite(suite), suite, replay, Job::Test);
        if options.blesses() {
            launch.bless();
        }
        launch.request.goldens = golden::for_game(context.case, replay, None);
        launch.timeout = options.timeout.or(launch.timeout);
        launch.connect_timeout = options.connect_timeout.unwrap_or(launch.connect_timeout);
        launch.encoded = context.encoded.cloned();
        launch
    }
}
