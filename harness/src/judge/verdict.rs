//! The one verdict on a playback. A pass must be earned: whatever is missing is a cause of failure.

#[cfg(test)]
mod tests;

use std::mem::discriminant;

use retake_format::source::Place;
use retake_protocol::{Failure, Flaw, Problem, Site, Summary};

use super::action;
use super::golden::{self, Findings, Policy};
use super::outcome::{Fault, FaultKind, Outcome, TestContext};
use crate::base::platform::chosen_code;
use crate::base::text::count;
use crate::game::{Playback, ProcessFailure};

/// Whether a game has passed, and if not, why and on which frame.
#[derive(Debug, Default)]
pub(crate) struct Verdict {
    /// The first is the one nearest to the root of the trouble.
    causes: Vec<Cause>,
    /// A game that was cancelled has no cause, and yet has not passed.
    was_cancelled: bool,
    /// What comparing the goldens has given, apart from causes.
    goldens: Findings,
    held_later: Vec<(Place, u64)>,
    hints: Vec<String>,
    /// The one whose process has failed.
    failed_peer: Option<String>,
    unapplied_network: Option<String>,
}

/// A reason why a playback is no pass.
#[derive(Clone, Debug)]
pub(crate) enum Cause {
    /// An event has failed, or the replay as a whole.
    Event(Box<Failure>),
    Process(ProcessFailure),
    /// The game has finished with another number of checks than the replay has.
    Unaccounted {
        counted: u64,
        expected: u64,
        frame: u64,
    },
    /// This run, counted from 1, differs from the first, from `frame` on.
    Unrepeatable {
        run: u32,
        frame: Option<u64>,
        difference: &'static str,
        peer: Option<String>,
    },
    /// A golden differs, or cannot be compared or blessed.
    Golden(Box<Fault>),
}

impl Verdict {
    /// On a test, as `retake run` gives it.
    pub(crate) fn of_test(test: TestContext<'_>, playback: &Playback, policy: &Policy<'_>) -> Self {
        Self::without_goldens(playback).with_goldens(test, playback, policy)
    }

    /// On a replay that has no goldens of its own, such as a search's variant or a shell's lines.
    pub(crate) fn without_goldens(playback: &Playback) -> Self {
        let expected = &playback.expected;
        let mut causes =
            Vec::from_iter(playback.failures().map(|failure| Cause::Event(Box::new(failure.clone()))));
        // After a failure a test plays on only to explain it, so nothing that follows counts. But a known failure
        // passes, and must not hide what follows.
        if causes.is_empty() || expected.is_known_failure || expected.plays_past_failures {
            let forbidden = unreported_forbidden_line(playback);
            let has_failed = !causes.is_empty() || forbidden.is_some();
            // A game that has failed no longer announces its exit, so the exit is held against the replay itself.
            let is_orderly = |failure: &ProcessFailure| {
                let code = failure.exit_status().and_then(chosen_code);
                has_failed && code.is_some_and(|code| expected.exit_codes.contains(&code))
            };
            causes.extend(
                playback.process_failure().filter(|failure| !is_orderly(failure)).map(Cause::Process),
            );
            causes.extend(forbidden);
        }
        if let Some((summary, expected)) = playback.final_summary().zip(expected.checks)
            && causes.is_empty()
            && summary.checks != expected
        {
            causes.push(Cause::Unaccounted { counted: summary.checks, expected, frame: summary.frames });
        }
        if let Some(summary) =
            playback.final_summary().filter(|_| causes.is_empty() && expected.checks.is_some())
        {
            causes.extend(lack_of_checks(summary));
        }
        Self {
            causes,
            was_cancelled: playback.was_cancelled(),
            goldens: Findings::default(),
            held_later: playback.held_later.clone(),
            hints: playback.hints.clone(),
            failed_peer: playback.failed_peer.as_ref().map(|(name, _)| name.clone()),
            unapplied_network: playback.unapplied_network.clone(),
        }
    }

    /// Compares the goldens, or blesses them if the policy says so and nothing else is wrong.
    pub(crate) fn with_goldens(
        mut self,
        test: TestContext<'_>,
        playback: &Playback,
        policy: &Policy<'_>,
    ) -> Self {
        // They are of a match over a good link, which the replay does not ask for.
        let captures = if self.unapplied_network.is_some() { &[][..] } else { &playback.captures };
        self.goldens = golden::judge(test, captures, !self.has_passed(), policy);
        let is_of_mark = |cause: &Cause| matches!(cause, Cause::Event(failure) if test.action(failure.site.place).is_some_and(|action| action::is_mark(&action)));
        let blessing_would_do = policy.bless.is_none() && self.causes.iter().all(is_of_mark);
        for mut fault in std::mem::take(&mut self.goldens.faults) {
            fault.help.retain(|help| !(blessing_would_do && help == golden::MEND_FIRST));
            // A baseline that differed before a check failed is nearer to the cause.
            let is_later = |cause: &Cause| matches!(cause, Cause::Event(failure) if fault.frame.is_some_and(|frame| frame < failure.frame));
            let at = self.causes.iter().position(is_later).unwrap_or(self.causes.len());
            self.causes.insert(at, Cause::Golden(Box::new(fault)));
        }
        self
    }

    pub(crate) fn has_passed(&self) -> bool {
        self.causes.is_empty() && !self.was_cancelled
    }

    /// The first.
    pub(crate) fn cause(&self) -> Option<&Cause> {
        self.causes.first()
    }

    pub(crate) fn causes(&self) -> &[Cause] {
        &self.causes
    }

    /// Adds what other runs of the same replay have shown.
    pub(crate) fn add(&mut self, causes: Vec<Cause>) {
        self.causes.extend(causes);
    }

    /// Whether both have passed, or have failed in the same way on the same frame.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        match (self.cause(), other.cause()) {
            (Some(one), Some(other)) => one.frame() == other.frame() && one.is_like(other),
            (one, other) => one.is_none() && other.is_none(),
        }
    }

    /// Its causes in words.
    pub(crate) fn faults(&self, test: TestContext<'_>) -> Vec<Fault> {
        let describe = |cause: &Cause| {
            let mut fault = self.describe(test, cause);
            fault.add_hints(&self.hints);
            fault
        };
        self.causes.iter().map(describe).collect()
    }

    /// Writes it into the outcome of its test.
    pub(crate) fn add_to(self, outcome: &mut Outcome, test: TestContext<'_>) {
        outcome.faults.extend(self.faults(test));
        outcome.skipped = outcome.skipped.take().or(self.unapplied_network);
        self.goldens.add_to(outcome);
    }

    fn describe(&self, test: TestContext<'_>, cause: &Cause) -> Fault {
        match *cause {
            Cause::Event(ref failure) => {
                let held_later = self.held_later.iter().find(|(place, _)| *place == failure.site.place);
                Fault::of_failure(test, failure, held_later.map(|&(_, frame)| frame))
            }
            Cause::Process(ref failure) => {
                Fault::of_process_failure(test, failure.clone()).of_peer(self.failed_peer.as_deref())
            }
            Cause::Unaccounted { counted, expected, frame } => {
                let headline =
                    format!("the game finished without accounting for every check at {}", test.moment(frame));
                let fault = Fault { frame: Some(frame), ..Fault::new(FaultKind::Check, headline) };
                test.locate_at_root(
                    fault.fact("expected", count(expected, "check")).fact("actual", count(counted, "check")),
                )
            }
            Cause::Unrepeatable { run, frame, difference, ref peer } => {
                let from = frame.map_or(String::new(), |frame| format!(" from {} on", test.moment(frame)));
                let fault =
                    Fault::new(FaultKind::Unrepeatable, format!("run {run} differs from the first{from}"))
                        .of_peer(peer.as_deref());
                test.locate_at_root(
                    Fault { frame, ..fault }.fact("difference", difference).step(test.doctor_step()),
                )
            }
            Cause::Golden(ref fault) => Fault::clone(fault),
        }
    }
}

impl Cause {
    /// The frame on which it shows. That is 0 during start-up.
    pub(crate) fn frame(&self) -> u64 {
        match self {
            Self::Event(failure) => failure.frame,
            Self::Process(failure) => failure.frame().unwrap_or(0),
            Self::Unaccounted { frame, .. } => *frame,
            Self::Unrepeatable { frame, .. } => frame.unwrap_or(0),
            Self::Golden(fault) => fault.frame.unwrap_or(0),
        }
    }

    /// The place of the event that has failed.
    pub(crate) fn place(&self) -> Option<Place> {
        if let Self::Event(failure) = self { Some(failure.site.place) } else { None }
    }

    /// What was wrong with the event that has failed.
    pub(crate) fn problem(&self) -> Option<&Problem> {
        if let Self::Event(failure) = self { Some(&failure.problem) } else { None }
    }

    /// Whether the game did not start or could not be understood, so that the replay is not to blame.
    pub(crate) fn is_of_setup(&self) -> bool {
        matches!(self, Self::Process(failure) if failure.is_of_setup())
            || matches!(self, Self::Unaccounted { .. })
    }

    pub(crate) fn is_hang(&self) -> bool {
        matches!(self, Self::Process(failure) if failure.is_hang())
    }

    /// Whether it is the same panic, or the same event failing in the same manner, whatever the frame and the values.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let wording = |problem: &Problem| match problem {
            Problem::LogForbidden { line, .. } => {
                line.message.replace(|letter: char| letter.is_ascii_digit(), "")
            }
            Problem::Mismatch { expected, .. } => expected.clone(),
            Problem::Layout { flaws } => flaws.first().map(Flaw::identity).unwrap_or_default(),
            Problem::Leaks { leaks } => leaks.iter().map(|leak| leak.kind.as_str()).collect(),
            // A peer that lacks an object has not merely got a value wrong.
            Problem::NotSame { fields, .. } => fields.first().map_or(String::new(), |(name, values)| {
                format!("{name} {}", values.iter().any(|(_, value)| value == Problem::ABSENT))
            }),
            Problem::QuitEarly { code } => code.to_string(),
            _ => String::new(),
        };
        match (self, other) {
            (Self::Event(one), Self::Event(other)) => {
                (one.site.place, &one.site.peer) == (other.site.place, &other.site.peer)
                    && discriminant(&one.problem) == discriminant(&other.problem)
                    && wording(&one.problem) == wording(&other.problem)
            }
            (Self::Process(one), Self::Process(other)) => {
                (one.panic_site(), one.exit_status(), one.is_hang())
                    == (other.panic_site(), other.exit_status(), other.is_hang())
            }
            (one, other) => discriminant(one) == discriminant(other),
        }
    }
}

/// That of a run whose every check was passed over, and which so could not have failed.
fn lack_of_checks(summary: &Summary) -> Option<Cause> {
    let site = summary
        .passed_over
        .clone()
        .filter(|_| summary.checks + summary.conditional_checks == summary.restarts)?;
    let problem = Problem::Unplayable {
        reason: "every check of the replay was passed over, so it has tested nothing".to_owned(),
        remedy: Some(
            "add a check outside the <If>, or make it a <Check> if its condition must hold".to_owned(),
        ),
    };
    Some(Cause::Event(Box::new(Failure::new(site, summary.frames, problem))))
}

/// The game judges a log line on its next frame, so it cannot judge one that comes after its last.
fn unreported_forbidden_line(playback: &Playback) -> Option<Cause> {
    let is_reported = playback
        .failures()
        .any(|failure| matches!(failure.problem, Problem::LogForbidden { by_suite: true, .. }));
    let line = playback.forbidden_line.clone().filter(|_| !is_reported)?;
    let site = Site { peer: line.peer.clone(), ..Site::at(playback.expected.root) };
    Some(Cause::Event(Box::new(Failure::new(
        site,
        line.frame,
        Problem::LogForbidden { line, by_suite: true },
    ))))
}
