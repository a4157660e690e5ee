//! One test's way from its file to its outcome.

use std::time::Instant;

use libtest_mimic::{Completion, Failed};
use retake_format::protocol::{Mode, Report, Request};

use super::large::Turn;
use super::second_run::SecondRun;
use super::{Run, RunError, repeat};
use crate::discover::Test;
use crate::files::Changes;
use crate::launch::{self, Launch, LaunchError, Playback, lock_if_serial};
use crate::outcome::{Case, Fault, FaultKind, Outcome, TestContext, Verdict};
use crate::proof::Prover;
use crate::text::sanitize;
use crate::{ci, golden, interrupt, nextest, report, verdict};

impl Run {
    /// Runs a test, and gives what libtest is to print.
    pub(super) fn trial(&self, test: &Test) -> Result<Completion, Failed> {
        let outcome = self.recorded_outcome(test);
        self.progress.make_way(&test.name);
        let outcome = outcome.map_err(|error| {
            let failed = Failed::from(ci::without_commands(&error.to_string()));
            let _ = self.error.set(error);
            failed
        })?;
        let reason = ci::without_commands(&sanitize(outcome.skipped.as_deref().unwrap_or_default()));
        match outcome.verdict() {
            Verdict::Passed => Ok(Completion::Completed),
            Verdict::Skipped if nextest::is_running() => {
                Err(format!("skipped: {reason}\nnextest would show that as a pass, so the test fails.")
                    .into())
            }
            Verdict::Skipped => Ok(Completion::ignored_with(reason)),
            _ => Err(report::failure_text(&outcome, self.config.uses_colour()).into()),
        }
    }

    /// An error of the harness's own is this test's fault too, so that no report shows a pass.
    fn recorded_outcome(&self, test: &Test) -> Result<Outcome, RunError> {
        let case = self.config.case(test);
        self.reporter.starting(&case)?;
        self.record(test, &case).or_else(|error| {
            let mut outcome = Outcome::begin(&case);
            let fault = Fault::new(FaultKind::Setup, "the harness could not run this test");
            outcome.faults.push(fault.facts("reason", error.to_string().lines()));
            let _ = self.error.set(error);
            self.reporter.record(&mut outcome)?;
            Ok(outcome)
        })
    }

    fn record(&self, test: &Test, case: &Case) -> Result<Outcome, RunError> {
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
            let turn = Turn::default();
            match test.load_lean(turn.waiter()) {
                Ok(lean) => {
                    let context = TestContext { case, loaded: &lean.outline, encoded: Some(&lean.encoded) };
                    _playback = self.judge(test, context, &mut outcome)?
                }
                Err(invalid) => outcome.faults.extend(Fault::of_invalid(&invalid)),
            }
        }
        self.reporter.record(&mut outcome)?;
        if self.config.options.fail_fast && outcome.verdict().is_bad() {
            let _ = self.first_failure.set(test.name.clone());
        }
        if !interrupt::requested()
            && let Ok(mut history) = self.history.lock()
        {
            history.note(&test.name, outcome.verdict(), started.elapsed());
        }
        Ok(outcome)
    }

    /// A test that Ctrl-C has cut off is not skipped, which CI servers show as green.
    fn interrupt(&self, outcome: &mut Outcome) {
        outcome.faults.push(Fault::new(FaultKind::Setup, "the run was interrupted before this test ended"));
        let _ = self.error.set(RunError::Interrupted);
    }

    fn judge(
        &self,
        test: &Test,
        context: TestContext<'_>,
        outcome: &mut Outcome,
    ) -> Result<Option<Playback>, RunError> {
        let (options, suite) = (&self.config.options, &test.suite.settings);
        let ignored = context.loaded.replay.settings.ignore.clone().filter(|_| !options.plays_ignored());
        let elsewhere = || test.suite.reason_to_skip(&test.path, options.platform());
        outcome.skipped = ignored.or_else(elsewhere).or_else(|| self.connections.reason_not_to_try(suite));
        if outcome.skipped.is_some() {
            return Ok(None);
        }
        let request = || Request {
            bless: options.blesses(),
            ..launch::request(&context.loaded.replay, suite, Mode::Test)
        };
        let play = || {
            let mut request = request();
            request.probe.frame_checksums = options.repeat.get() > 1;
            self.play(test, context, request, |launch| launch.echo = options.shows_output(), |_| {})
        };

        let mut playback = play()?;
        self.slowness.note(suite, &playback);
        outcome.skipped = self.connections.note(suite, &test.name, &playback);
        if outcome.skipped.is_some() {
            return Ok(None);
        }
        let Some(differences) = repeat::differences(context, &playback, options.repeat.get(), play)? else {
            self.interrupt(outcome);
            return Ok(None);
        };
        outcome.faults = verdict::faults(context, &playback);
        outcome.faults.extend(differences);
        if let Some(summary) = verdict::final_summary(&playback) {
            outcome.take_summary(context, summary);
        }
        outcome.take_log(std::mem::take(&mut playback.log));
        outcome.output = playback.read_output();
        let prove = |changes: &Changes| self.prover(test, context.case).objection(changes);
        let policy = golden::Policy {
            bless: options.blesses().then(|| self.reporter.shared_folder()),
            for_platform: options.bless_platform,
            require_gpu: options.requires_gpu(),
            drafts: None,
            prover: Some(&prove),
        };
        golden::judge(context, std::mem::take(&mut playback.captures), &policy, outcome);
        outcome.faults.iter_mut().for_each(|fault| fault.add_hints(&playback.hints));
        outcome.conclude(context);

        SecondRun { run: self, test, context, first: &playback }.add_to(outcome, request())?;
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

    /// Plays the request, with the launch as `adjust` leaves it.
    pub(super) fn play(
        &self,
        test: &Test,
        context: TestContext<'_>,
        request: Request,
        adjust: impl FnOnce(&mut Launch<'_>),
        on_report: impl FnMut(&Report),
    ) -> Result<Playback, LaunchError> {
        let (options, suite) = (&self.config.options, &test.suite.settings);
        let game = self.game.for_suite(suite);
        let started = Instant::now();
        let on_frame = |frame| self.progress.show(&test.name, frame, started.elapsed());
        let mut launch = Launch::new(&game, suite, request);
        launch.timeout = options.timeout.or(launch.timeout);
        launch.connect_timeout = options.connect_timeout.unwrap_or(launch.connect_timeout);
        launch.encoded = context.encoded.cloned();
        launch.on_frame = Some(&on_frame);
        adjust(&mut launch);
        launch.play_with(on_report)
    }
}
