//! Playing a test once more, for its report. Gathering all that in every run would slow those that pass.

use std::fs::{self, File};
use std::time::Duration;

use retake_format::suite::Suite;
use retake_protocol::{Filming, Report, TracePlan};

use super::{Run, RunEvent};
use crate::game::{Launch, LaunchError, Playback};
use crate::judge::golden;
use crate::judge::outcome::{Fault, FaultKind, Outcome, TestContext};
use crate::judge::verdict::Verdict;
use crate::tools::Emit;
use crate::tools::run::filmstrip::{self, Filmstrip};
use crate::tools::run::options::Traced;

/// The later failures of a run keep only their last picture.
const MOST_FULL_TRACES: usize = 20;
/// The real time that a game may spend on stills.
const ALLOWANCE: Duration = Duration::from_secs(2);
/// What the run may take beyond twice the first, for a slow renderer to start and compile its shaders.
const PATIENCE: Duration = Duration::from_secs(30);
/// The same beyond the test's own timeout.
const GRACE: Duration = Duration::from_secs(5);
pub(super) struct SecondRun<'a> {
    pub(super) run: &'a Run,
    pub(super) suite: &'a Suite,
    pub(super) context: TestContext<'a>,
    pub(super) first: &'a Playback,
    pub(super) emit: Emit<'a, RunEvent>,
}

impl SecondRun<'_> {
    /// Plays the test if that is wanted, and adds what it gives. `launch` is that of the first run.
    pub(super) fn add_to(&self, outcome: &mut Outcome, mut launch: Launch) -> Result<(), LaunchError> {
        let (traced, suite) = (self.run.config.options.trace, self.suite);
        let is_wanted = outcome.status().is_bad() || traced == Traced::All;
        let Some(last) = self.first.frame.filter(|_| is_wanted) else { return Ok(()) };
        launch.request.takes_baselines = false;
        let plain = launch.clone();
        launch.request.probe.follow = outcome.explained_fault().and_then(|fault| fault.follow);
        let divergent = outcome.shown_faults().iter().find(|fault| fault.divergence.is_some());
        launch.request.probe.writers = divergent
            .and_then(|fault| Some((fault.since.map_or(fault.frame?, |since| since + 1), fault.frame?)));
        let obstacle = if traced == Traced::Off {
            "the run had `--trace off`"
        } else if suite.real_pace || suite.serial {
            "a game that talks to the world is not played twice, and the suite is `serial` or has `pace=\"real\"`"
        } else if !self.first.peers.is_empty() && launch.obstacle_to_virtual_network().is_some() {
            "peers that run in real time are not played twice"
        } else {
            return self.film(outcome, [&launch, &plain], last);
        };
        outcome.trace.no_film = Some(obstacle.to_owned());
        Ok(())
    }

    /// `plain` is like the first run's launch.
    fn film(
        &self,
        outcome: &mut Outcome,
        [launch, plain]: [&Launch; 2],
        last: u64,
    ) -> Result<(), LaunchError> {
        let fault = outcome.explained_fault();
        let end = outcome.frames.unwrap_or(last);
        let focus = fault.and_then(|fault| fault.frame).unwrap_or(end).min(last);
        let is_full = !outcome.status().is_bad() || self.takes_full_trace();
        let last_match = fault.and_then(|fault| fault.since).filter(|since| *since < focus);
        let mut frames = if is_full {
            filmstrip::frames(focus, fault.map_or(0, |fault| fault.waited), end)
        } else {
            vec![focus]
        };
        frames.retain(|frame| Some(*frame) != last_match);
        frames.splice(1..1, last_match);
        let plan = TracePlan {
            frames,
            is_full,
            allowance: ALLOWANCE,
            subject: fault.and_then(|fault| fault.subject.as_deref().cloned()),
            outlines: fault.map(|fault| fault.outlines.clone()).unwrap_or_default(),
            kept: fault
                .and_then(|fault| fault.divergence.as_ref())
                .map(|found| found.ids.clone())
                .unwrap_or_default(),
            last_match,
            stops_short: self.first.exit_status().is_none(),
        };
        let (timeout, request) = (launch.timeout, &launch.request);
        let patience = self.first.time * 2 + PATIENCE;
        let is_hurried = timeout.is_some_and(|timeout| timeout + GRACE < patience);
        let limit = timeout.map_or(patience, |timeout| patience.min(timeout + GRACE));
        let play = |renderer: bool| {
            let mut strip = Filmstrip::new(&plan.frames);
            strip.chief_peer = fault.and_then(|fault| fault.peer.clone());
            let mut launch = launch.clone();
            (launch.request.renderer, launch.timeout) = (renderer, Some(limit));
            launch.request.probe.filming = Some(Filming::Trace(Box::new(plan.clone())));
            let playback = super::play(launch, self.emit, |report| {
                if let Report::Still(still) = report {
                    strip.add(&still);
                }
            })?;
            Ok::<_, LaunchError>((playback, strip))
        };
        // A test that has used up its time would only do so again if it were drawn.
        let has_time = !self.first.has_timed_out() || request.renderer;
        let (mut second, mut strip) = play(has_time)?;
        if !has_time {
            strip.explain_sketches("the test had timed out");
        }
        // A game that must be drawn on every frame can be far too slow for a software adapter.
        if second.has_timed_out() && strip.has_pictures() && !request.renderer {
            (second, strip) = play(false)?;
            strip.explain_sketches("drawing the game took too long");
        }
        let judge = |second: &Playback| {
            let again = self.faults_of(second);
            let is_cut_off =
                second.was_cancelled() || (plan.stops_short || is_hurried) && second.has_timed_out();
            let has_stopped = plan.stops_short && second.frame == Some(focus);
            (self.other_ending(outcome, &again, has_stopped).filter(|_| !is_cut_off), again)
        };
        let (mut ending, mut again) = judge(&second);
        // A graphics adapter brings entities of its own, and so gives the game's other ids. The report must show the run that
        // has failed, even if only in sketches.
        if ending.is_some() && strip.has_pictures() && !request.renderer {
            let (undrawn, sketches) = play(false)?;
            (ending, again) = judge(&undrawn);
            (second, strip) = (undrawn, sketches);
            strip.explain_sketches("with a graphics adapter the game goes another way");
        }
        outcome.take_explanations(&again);
        if let Some(ending) = ending {
            // Being watched and drawn may have changed the game. Only a run like the first can show it to be flaky.
            let third = self.play_once(plain.clone())?;
            let unlike =
                self.other_ending(outcome, &self.faults_of(&third), false).filter(|_| !third.was_cancelled());
            outcome.note_other_ending(self.context, &ending, unlike.as_deref());
        } else if let Some(fault) =
            outcome.faults.first_mut().filter(|_| is_full && !self.run.config.options.blesses())
        {
            self.experiment(fault, plain)?;
        }
        self.take_course(outcome, second);
        strip.attach(outcome);
        Ok(())
    }

    pub(super) fn play_once(&self, mut launch: Launch) -> Result<Playback, LaunchError> {
        launch.timeout = launch.timeout.or(Some(self.first.time * 2 + PATIENCE));
        super::play(launch, self.emit, drop)
    }

    pub(super) fn faults_of(&self, playback: &Playback) -> Vec<Fault> {
        let policy = golden::Policy {
            require_gpu: self.run.config.options.requires_gpu(),
            ..golden::Policy::default()
        };
        Verdict::of_test(self.context, playback, &policy).faults(self.context)
    }

    /// Counted in files, since under nextest each test has a process.
    fn takes_full_trace(&self) -> bool {
        let folder = self.run.reporter.shared_folder().join("traces");
        let is_free = |number: usize| File::create_new(folder.join(number.to_string())).is_ok();
        fs::create_dir_all(&folder).is_ok() && (0..MOST_FULL_TRACES).any(is_free)
    }

    /// How the second run ended, if the first did not end so. `has_stopped`: it stopped short as it was asked to.
    fn other_ending(&self, outcome: &Outcome, again: &[Fault], has_stopped: bool) -> Option<String> {
        let options = &self.run.config.options;
        let is_comparable = |fault: &&Fault| match fault.kind {
            FaultKind::Check => true,
            // Blessing has changed the goldens since.
            FaultKind::Golden => !has_stopped && !options.blesses(),
            FaultKind::Crash | FaultKind::Setup | FaultKind::Timeout => !has_stopped,
            _ => false,
        };
        let [before, now] =
            [outcome.shown_faults(), again].map(|all| Vec::from_iter(all.iter().filter(is_comparable)));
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

    /// Keeps the curve of the failed check, and the events that a game which died could not tell of.
    fn take_course(&self, outcome: &mut Outcome, second: Playback) {
        if let Some(curve) = second.followed {
            outcome.take_followed(curve);
        }
        if let Some(summary) = second.summary.filter(|_| self.first.final_summary().is_none()) {
            outcome.trace.take_summary(&summary);
        }
    }
}
