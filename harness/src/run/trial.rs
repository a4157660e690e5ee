//! One test's way from its file to its outcome.

use std::time::Instant;

use libtest_mimic::{Completion, Failed};
use retake_format::protocol::{Mode, Request};

use super::{Run, is_under_nextest, repeat, take_turn};
use crate::discover::Test;
use crate::error::Error;
use crate::launch::{self, Launch, Played};
use crate::outcome::{Fault, Outcome, Output, Scene, Verdict};
use crate::{golden, interrupt, report, verdict};

const INTERRUPTED: &str = "the run was interrupted";

impl Run {
    /// Runs a test, and gives what libtest is to print.
    pub(super) fn trial(&self, test: &Test) -> Result<Completion, Failed> {
        let outcome = self.recorded_outcome(test);
        self.progress.make_way(&test.name);
        let outcome = outcome.map_err(|trouble| {
            let failed = Failed::from(&trouble);
            let _ = self.trouble.set(trouble);
            failed
        })?;
        let reason = outcome.skipped.as_deref().map(crate::outcome::harmless).unwrap_or_default();
        match outcome.verdict() {
            Verdict::Passed => Ok(Completion::Completed),
            Verdict::Skipped if is_under_nextest() => {
                Err(format!("skipped: {reason}\nnextest would show that as a pass, so the test fails.")
                    .into())
            }
            Verdict::Skipped => Ok(Completion::ignored_with(reason)),
            _ => Err(report::failure_text(&outcome, self.setting.uses_colour()).into()),
        }
    }

    fn recorded_outcome(&self, test: &Test) -> Result<Outcome, Error> {
        let case = self.setting.case(test);
        self.reporter.starting(&case)?;
        let _turn = take_turn(&self.game, &test.suite.settings)?;
        let started = Instant::now();
        let mut outcome = Outcome::begin(&case);
        // The game's output is a file that lives as long as this does.
        let mut _played = None;
        if interrupt::requested() {
            outcome.skipped = Some(INTERRUPTED.into());
        } else if self.trouble.get().is_some() {
            outcome.skipped = Some("the run was stopped by an error".into());
        } else {
            match test.load() {
                Ok(loaded) => {
                    _played = self.judge(test, Scene { case: &case, loaded: &loaded }, &mut outcome)?
                }
                Err(invalid) => outcome.faults.extend(Fault::of_invalid(&invalid)),
            }
        }
        self.reporter.record(&mut outcome)?;
        if outcome.verdict() != Verdict::Skipped
            && let Ok(mut times) = self.times.lock()
        {
            times.note(&test.name, started.elapsed());
        }
        Ok(outcome)
    }

    fn judge(&self, test: &Test, scene: Scene<'_>, outcome: &mut Outcome) -> Result<Option<Played>, Error> {
        let (options, suite) = (&self.setting.options, &test.suite.settings);
        let ignored = scene.loaded.replay.settings.ignore.clone().filter(|_| !options.plays_ignored());
        outcome.skipped = ignored.or_else(|| self.first_contact.reason_not_to_try(suite));
        if outcome.skipped.is_some() {
            return Ok(None);
        }
        let order =
            || Request { bless: options.bless, ..launch::order(&scene.loaded.replay, suite, Mode::Test) };
        let play = || {
            let mut order = order();
            order.probe.frame_checksums = options.repeat.get() > 1;
            self.play(test, order, options.shows_output())
        };

        let mut played = play()?;
        outcome.skipped = self.first_contact.note(suite, &test.name, &played);
        if outcome.skipped.is_some() {
            return Ok(None);
        }
        let Some(differences) = repeat::differences(scene, &played, options.repeat.get(), play)? else {
            outcome.skipped = Some(INTERRUPTED.into());
            return Ok(None);
        };
        outcome.faults = verdict::faults(scene, &played);
        outcome.faults.extend(differences);
        if let Some(summary) = verdict::standing_summary(&played) {
            outcome.take_summary(scene, summary);
        }
        outcome.take_log(std::mem::take(&mut played.log));
        outcome.output = Output::of_file(&played.output());
        let policy = golden::Policy {
            bless: options.bless.then(|| self.reporter.shared_folder()),
            require_gpu: options.require_gpu,
        };
        golden::judge(scene, std::mem::take(&mut played.captures), &policy, outcome);
        outcome.conclude(scene);

        // A game that talks to the world is not run twice.
        if !suite.real_pace && !suite.serial {
            self.trace(test, order(), &played, outcome)?;
        }
        Ok(Some(played))
    }

    /// Plays a test that went wrong once more, for the report. Gathering this in every run would slow those
    /// that pass.
    fn trace(
        &self,
        test: &Test,
        mut order: Request,
        played: &Played,
        outcome: &mut Outcome,
    ) -> Result<(), Error> {
        if let Some(place) = outcome.place_to_follow() {
            order.probe.follow = Some(place);
            if let Some(curve) = self.play(test, order, false)?.followed {
                outcome.take_followed(curve);
            }
        } else if let Some(frame) = played.fatal_frame() {
            // This run stops short of the Update that the game did not survive.
            order.mode = Mode::Inspect { frame, gameplay_only: true };
            order.renderer = order.renders_every_frame;
            if let Some(summary) = self.play(test, order, false)?.summary {
                outcome.trace.take_summary(&summary);
            }
        }
        Ok(())
    }

    fn play(&self, test: &Test, order: Request, echo: bool) -> Result<Played, Error> {
        let (options, suite) = (&self.setting.options, &test.suite.settings);
        let game = self.game.for_suite(suite);
        let started = Instant::now();
        let on_frame = |frame| self.progress.show(&test.name, frame, started.elapsed());
        let mut launch = Launch::new(&game, suite, order);
        launch.timeout = options.timeout.or(launch.timeout);
        launch.connect_timeout = options.connect_timeout.unwrap_or(launch.connect_timeout);
        launch.echo = echo;
        launch.on_frame = Some(&on_frame);
        launch.play()
    }
}
