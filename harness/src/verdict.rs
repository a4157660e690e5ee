//! What a game's reports and its exit amount to. A pass must be earned: whatever is missing is a fault.

#[cfg(test)]
mod tests;

use std::process::ExitStatus;

use retake_format::model::{Action, Replay};
use retake_format::protocol::{Failure, LogLine, Problem, Site, Summary};

use crate::launch::{Ending, Playback};
use crate::outcome::{Fault, ProcessFailure, TestContext};
use crate::platform::chosen_code;

/// What a replay asks of the game that plays it.
pub(crate) struct Demands {
    /// None if the replay is not played to its end.
    checks: Option<u64>,
    is_known_failure: bool,
    /// Those of its `CheckExit`s.
    exit_codes: Vec<i32>,
}

impl Demands {
    pub(crate) fn of(replay: &Replay, is_played_in_full: bool) -> Self {
        let checks = is_played_in_full.then(|| replay.check_count());
        Self::new(replay, checks)
    }

    fn new(replay: &Replay, checks: Option<u64>) -> Self {
        let exit_codes = replay.events().filter_map(|event| {
            let Action::CheckExit { code, .. } = event.action else { return None };
            Some(code)
        });
        Self {
            checks,
            is_known_failure: replay.settings.known_failure.is_some(),
            exit_codes: exit_codes.collect(),
        }
    }

    /// A game that has failed no longer announces its exit, so the exit is held against the replay itself.
    fn is_orderly_exit(&self, failure: &ProcessFailure) -> bool {
        let (ProcessFailure::Died { status, .. } | ProcessFailure::BadExit { status, .. }) = failure else {
            return false;
        };
        chosen_code(*status).is_some_and(|code| self.exit_codes.contains(&code))
    }
}

/// A reason why a playback is no pass, not yet put into words.
pub(crate) enum Objection<'a> {
    Reported(&'a Failure),
    Process(ProcessFailure),
    /// The suite's `fail-on-log` forbids it, and the game has not said so.
    ForbiddenLine(&'a LogLine),
}

/// Everything that keeps a playback from passing, apart from its goldens. An interrupted one may have nothing.
pub(crate) fn objections<'a>(demands: &Demands, playback: &'a Playback) -> Vec<Objection<'a>> {
    let mut objections = Vec::from_iter(failures(playback).map(Objection::Reported));
    // After a failure the game plays on only to explain it, so nothing that follows counts. But a known
    // failure passes, and must not hide what follows.
    if !objections.is_empty() && !demands.is_known_failure {
        return objections;
    }
    let forbidden = unreported_forbidden_line(playback);
    let process_failure = if objections.is_empty() && forbidden.is_none() {
        process_failure(playback).or_else(|| unaccounted(final_summary(playback)?, demands.checks?))
    } else {
        process_failure(playback).filter(|failure| !demands.is_orderly_exit(failure))
    };
    objections.extend(process_failure.map(Objection::Process));
    objections.extend(forbidden.map(Objection::ForbiddenLine));
    objections
}

/// The [`objections`] to a test, in words.
pub(crate) fn faults(context: TestContext<'_>, playback: &Playback) -> Vec<Fault> {
    // An outline has the exits too.
    let demands = Demands::new(&context.loaded.replay, Some(context.check_count()));
    let objections = objections(&demands, playback);
    let mut faults = Vec::from_iter(objections.into_iter().map(|it| fault(context, playback, it)));
    faults.iter_mut().for_each(|fault| fault.add_hints(&playback.hints));
    faults
}

fn fault(context: TestContext<'_>, playback: &Playback, objection: Objection<'_>) -> Fault {
    match objection {
        Objection::Reported(failure) => {
            let held_later = playback.held_later.iter().find(|(place, _)| *place == failure.site.place);
            Fault::of_failure(context, failure, held_later.map(|&(_, frame)| frame))
        }
        Objection::Process(failure) => Fault::of_process_failure(context, failure),
        Objection::ForbiddenLine(line) => {
            let site = Site { place: context.loaded.replay.settings.place, via: Vec::new() };
            let problem = Problem::LogForbidden { line: line.clone(), by_suite: true };
            let failure = Failure::new(site, line.frame, problem);
            Fault { excusable: false, ..Fault::of_failure(context, &failure, None) }
        }
    }
}

/// The game judges a log line on its next frame, so it cannot judge one that comes after its last.
fn unreported_forbidden_line(playback: &Playback) -> Option<&LogLine> {
    let is_reported = failures(playback)
        .any(|failure| matches!(failure.problem, Problem::LogForbidden { by_suite: true, .. }));
    playback.forbidden_line.as_ref().filter(|_| !is_reported)
}

/// The failures that the game reported, as they came or at its end.
pub(crate) fn failures(playback: &Playback) -> impl Iterator<Item = &Failure> {
    let at_end = final_summary(playback).filter(|_| playback.panic.is_none());
    playback.failures.iter().chain(at_end.into_iter().flat_map(|summary| &summary.failures))
}

/// The summary with which the game has closed its run.
pub(crate) fn final_summary(playback: &Playback) -> Option<&Summary> {
    playback.summary.as_ref().filter(|_| playback.finished)
}

/// What went wrong with the game's process, whatever its checks gave.
pub(crate) fn process_failure(playback: &Playback) -> Option<ProcessFailure> {
    if let Some(panic) = playback.panic.clone() {
        return Some(ProcessFailure::Panicked {
            message: panic.message,
            location: panic.location,
            frame: Some(panic.frame).filter(|frame| *frame > 0 || playback.frame.is_some()),
        });
    }
    let (frame, game) = (playback.frame, playback.exe.clone());
    let (summary, error) = (final_summary(playback), playback.printed_error.clone());
    if let (Ending::Exited(_), Some(reason)) = (&playback.ending, playback.crash_in_page.clone()) {
        return Some(ProcessFailure::CrashedInPage { reason, error, frame });
    }
    Some(match (playback.ending.clone(), summary) {
        (Ending::Interrupted | Ending::OutlivedPanic, _) => return None,
        (Ending::CannotStart(error), _) => ProcessFailure::CannotStart { game, error },
        (Ending::NeverConnected(waited), _) => {
            ProcessFailure::NeverConnected { game, status: None, error, waited }
        }
        (Ending::OtherProtocol(version), _) => ProcessFailure::OtherProtocol { version },
        (Ending::HooksTooOld(feature), _) => ProcessFailure::HooksTooOld { feature },
        (Ending::NoDisplay(reason), _) => ProcessFailure::NoDisplay { reason },
        (Ending::Garbled(error), _) => ProcessFailure::Garbled { error },
        (Ending::TimedOut(limit) | Ending::Stalled(limit), Some(summary)) => {
            ProcessFailure::NeverExited { limit, frame: summary.frames }
        }
        (Ending::TimedOut(limit), None) => {
            ProcessFailure::TimedOut { limit, frame, running: playback.running.clone() }
        }
        (Ending::Stalled(limit), None) => ProcessFailure::Stalled { limit, frame },
        (Ending::Exited(status), Some(summary)) => return wrong_exit(summary, status, error),
        (Ending::Exited(status), None) if playback.connected => ProcessFailure::Died { status, error, frame },
        (Ending::Exited(_), None) if !playback.stray_folders.is_empty() => {
            ProcessFailure::StrayFolders(playback.stray_folders.clone())
        }
        (Ending::Exited(status), None) => {
            ProcessFailure::NeverConnected { game, status: Some(status), error, waited: playback.time }
        }
    })
}

fn wrong_exit(summary: &Summary, status: ExitStatus, error: Option<String>) -> Option<ProcessFailure> {
    let frame = summary.frames;
    let unclean = ProcessFailure::BadExit { status, error, frame };
    let (Some(expected), Some(code)) = (&summary.exit, chosen_code(status)) else {
        return (!status.success()).then_some(unclean);
    };
    let actual = expected.seen.unwrap_or(code);
    // `main` may drop the code that the game quit with, and Unix keeps only its low byte. Any other code
    // comes from something that went wrong on the way out.
    if ![0, actual, actual & 0xff].contains(&code) {
        return Some(unclean);
    }
    (actual != expected.code).then(|| ProcessFailure::WrongExitCode {
        expected: expected.clone(),
        actual,
        frame,
    })
}

/// A game that ends well must have made each of the replay's checks.
fn unaccounted(summary: &Summary, expected: u64) -> Option<ProcessFailure> {
    (summary.checks != expected).then_some(ProcessFailure::Unaccounted {
        counted: summary.checks,
        expected,
        frame: summary.frames,
    })
}
