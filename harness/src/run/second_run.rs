//! Playing a test once more, for its report. Gathering all that in every run would slow those that pass.

use std::fs::{self, File};
use std::time::Duration;

use retake_format::protocol::{Filming, Mode, Report, Request, TracePlan};

use super::Run;
use crate::discover::Test;
use crate::filmstrip::{self, Filmstrip};
use crate::launch::{Ending, LaunchError, Playback};
use crate::options::Traced;
use crate::outcome::{Fault, FaultKind, Outcome, TestContext};
use crate::{golden, verdict};

/// The later failures of a run keep only their last picture.
const MOST_FULL_TRACES: usize = 20;
/// The real time that a game may spend on stills.
const ALLOWANCE: Duration = Duration::from_secs(2);
/// What the run may take beyond twice the first, for a slow renderer to start and compile its shaders.
const PATIENCE: Duration = Duration::from_secs(30);
/// The same beyond the test's own timeout.
const GRACE: Duration = Duration::from_secs(5);
/// The first version of the protocol that has stills.
const FILMING_VERSION: u32 = 4;

pub(super) struct SecondRun<'a> {
    pub(super) run: &'a Run,
    pub(super) test: &'a Test,
    pub(super) context: TestContext<'a>,
    pub(super) first: &'a Playback,
}

impl SecondRun<'_> {
    /// Plays the test if that is wanted, and adds what it gives. `request` is that of the first run.
    pub(super) fn add_to(&self, outcome: &mut Outcome, mut request: Request) -> Result<(), LaunchError> {
        let (traced, suite) = (self.run.config.options.trace, &self.test.suite.settings);
        let is_wanted = outcome.verdict().is_bad() || traced == Traced::All;
        let Some(last) = self.first.frame.filter(|_| is_wanted) else { return Ok(()) };
        request.probe.follow = outcome.explained_fault().and_then(|fault| fault.follow);
        let obstacle = if traced == Traced::Off {
            "the run had `--trace off`"
        } else if suite.real_pace || suite.serial {
            "a game that talks to the world is not played twice, and the suite is `serial` or has `pace=\"real\"`"
        } else if self.first.version < FILMING_VERSION {
            self.follow_with_old_hooks(outcome, request)?;
            "the game's `retake-hooks` is too old to take them"
        } else {
            return self.film(outcome, request, last);
        };
        outcome.trace.no_film = Some(obstacle.to_owned());
        Ok(())
    }

    fn film(&self, outcome: &mut Outcome, request: Request, last: u64) -> Result<(), LaunchError> {
        let fault = outcome.explained_fault();
        let end = outcome.frames.unwrap_or(last);
        let focus = fault.and_then(|fault| fault.frame).unwrap_or(end).min(last);
        let is_full = !outcome.verdict().is_bad() || self.takes_full_trace();
        let plan = TracePlan {
            frames: if is_full {
                filmstrip::frames(focus, fault.map_or(0, |it| it.waited), end)
            } else {
                vec![focus]
            },
            is_full,
            allowance: ALLOWANCE,
            subject: fault.and_then(|fault| fault.subject.as_deref().cloned()),
            stops_short: !matches!(self.first.ending, Ending::Exited(_)),
        };
        let settings = &self.context.loaded.replay.settings;
        let timeout =
            self.run.config.options.timeout.or(settings.timeout).or(self.test.suite.settings.timeout);
        let patience = self.first.time * 2 + PATIENCE;
        let is_hurried = timeout.is_some_and(|timeout| timeout + GRACE < patience);
        let limit = timeout.map_or(patience, |timeout| patience.min(timeout + GRACE));
        let play = |renderer: bool| {
            let mut strip = Filmstrip::new(&plan.frames);
            let request =
                Request { renderer, filming: Some(Filming::Trace(plan.clone())), ..request.clone() };
            let take = |report: &Report| {
                if let Report::Still(still) = report {
                    strip.add(still);
                }
            };
            let playback =
                self.run.play(self.test, self.context, request, |it| it.timeout = Some(limit), take)?;
            Ok::<_, LaunchError>((playback, strip))
        };
        // A test that has used up its time would only do so again if it were drawn.
        let has_time = !matches!(self.first.ending, Ending::TimedOut(_)) || request.renderer;
        let (mut second, mut strip) = play(has_time)?;
        if !has_time {
            strip.explain_sketches("the test had timed out");
        }
        // A game that must be drawn on every frame can be far too slow for a software adapter.
        if matches!(second.ending, Ending::TimedOut(_)) && strip.has_pictures() && !request.renderer {
            (second, strip) = play(false)?;
            strip.explain_sketches("drawing the game took too long");
        }
        let has_stopped = plan.stops_short && second.frame == Some(focus);
        let is_cut_off = second.ending == Ending::Interrupted
            || (plan.stops_short || is_hurried) && matches!(second.ending, Ending::TimedOut(_));
        if !is_cut_off && let Some(ending) = self.other_ending(outcome, &mut second, has_stopped) {
            outcome.note_other_ending(self.context, &ending, strip.has_pictures() && !request.renderer);
        }
        self.take_course(outcome, second);
        strip.attach(self.context, outcome);
        Ok(())
    }

    /// Counted in files, since under nextest each test has a process.
    fn takes_full_trace(&self) -> bool {
        let folder = self.run.reporter.shared_folder().join("traces");
        let is_free = |number: usize| File::create_new(folder.join(number.to_string())).is_ok();
        fs::create_dir_all(&folder).is_ok() && (0..MOST_FULL_TRACES).any(is_free)
    }

    /// How the second run ended, if the first did not end so. `has_stopped`: it stopped short as it was asked to.
    fn other_ending(&self, outcome: &Outcome, second: &mut Playback, has_stopped: bool) -> Option<String> {
        let options = &self.run.config.options;
        let mut again = Outcome { faults: verdict::faults(self.context, second), ..Outcome::default() };
        let policy = golden::Policy { require_gpu: options.requires_gpu(), ..golden::Policy::default() };
        golden::judge(self.context, std::mem::take(&mut second.captures), &policy, &mut again);
        let is_comparable = |fault: &&Fault| match fault.kind {
            FaultKind::Check => true,
            // Blessing has changed the goldens since.
            FaultKind::Golden => !has_stopped && !options.blesses(),
            FaultKind::Crash | FaultKind::Setup | FaultKind::Timeout => !has_stopped,
            _ => false,
        };
        let [before, now] = [outcome.shown_faults(), &again.faults]
            .map(|all| Vec::from_iter(all.iter().filter(is_comparable)));
        let lone = |these: &[&Fault], those: &[&Fault]| {
            these
                .iter()
                .find(|fault| !those.iter().any(|other| fault.is_like(other)))
                .map(|fault| fault.brief())
        };
        match (lone(&now, &before), lone(&before, &now)) {
            (Some(new), _) => Some(new),
            (None, Some(_)) if now.is_empty() && !has_stopped => Some("it passed".to_owned()),
            (None, gone) => gone.map(|fault| format!("this did not happen: {fault}")),
        }
    }

    fn follow_with_old_hooks(&self, outcome: &mut Outcome, mut request: Request) -> Result<(), LaunchError> {
        if request.probe.follow.is_none() {
            let Some(frame) = self.first.fatal_frame() else { return Ok(()) };
            // This run stops short of the Update that the game did not survive.
            request.mode = Mode::Inspect { frame, gameplay_only: true };
            request.renderer = request.renders_every_frame;
        }
        self.take_course(outcome, self.run.play(self.test, self.context, request, |_| {}, |_| {})?);
        Ok(())
    }

    /// Keeps the curve of the failed check, and the events that a game which died could not tell of.
    fn take_course(&self, outcome: &mut Outcome, second: Playback) {
        second.followed.into_iter().for_each(|curve| outcome.take_followed(curve));
        if let Some(summary) = second.summary.filter(|_| verdict::final_summary(self.first).is_none()) {
            outcome.trace.take_summary(&summary);
        }
    }
}
