//! What a game's reports and its exit amount to. A pass must be earned: whatever is missing is a fault.

use std::process::ExitStatus;

use retake_format::model::Action;
use retake_format::protocol::{Failure, Problem, Site, Summary};

use crate::launch::{Ending, Playback};
use crate::outcome::{Fault, ProcessFailure, TestContext};

/// Everything that keeps a test from passing, apart from its goldens. An interrupted one may have none.
pub(crate) fn faults(context: TestContext<'_>, playback: &Playback) -> Vec<Fault> {
    let mut faults = faults_without_hints(context, playback);
    faults.iter_mut().for_each(|fault| fault.add_hints(&playback.hints));
    faults
}

fn faults_without_hints(context: TestContext<'_>, playback: &Playback) -> Vec<Fault> {
    let mut faults: Vec<Fault> = failures(playback)
        .map(|failure| {
            let held_later = playback.held_later.iter().find(|(place, _)| *place == failure.site.place);
            Fault::of_failure(context, failure, held_later.map(|&(_, frame)| frame))
        })
        .collect();
    // After a failure the game plays on only to explain it, so nothing that follows counts. But a known
    // failure passes, and must not hide what follows.
    if !faults.is_empty() && context.loaded.replay.settings.known_failure.is_none() {
        return faults;
    }
    let forbidden = unreported_forbidden_line(context, playback);
    let process_failure = if faults.is_empty() && forbidden.is_none() {
        process_failure(playback).or_else(|| unaccounted(final_summary(playback)?, context.check_count()))
    } else {
        process_failure(playback).filter(|failure| !is_orderly_exit(context, failure))
    };
    faults.extend(process_failure.map(|process_failure| Fault::of_process_failure(context, process_failure)));
    faults.extend(forbidden);
    faults
}

/// The game judges a log line on its next frame, so it cannot judge one that comes after its last.
fn unreported_forbidden_line(context: TestContext<'_>, playback: &Playback) -> Option<Fault> {
    let is_reported = failures(playback)
        .any(|failure| matches!(failure.problem, Problem::LogForbidden { by_suite: true, .. }));
    let line = playback.forbidden_line.clone().filter(|_| !is_reported)?;
    let site = Site { place: context.loaded.replay.settings.place, via: Vec::new() };
    let failure = Failure::new(site, line.frame, Problem::LogForbidden { line, by_suite: true });
    Some(Fault { excusable: false, ..Fault::of_failure(context, &failure, None) })
}

/// A game that has failed no longer announces its exit, so the exit is held against the replay itself.
fn is_orderly_exit(context: TestContext<'_>, failure: &ProcessFailure) -> bool {
    let (ProcessFailure::Died { status, .. } | ProcessFailure::BadExit { status, .. }) = failure else {
        return false;
    };
    let is_expected =
        |action: &Action| matches!(action, Action::CheckExit { code, .. } if status.code() == Some(*code));
    context.loaded.replay.events().any(|event| is_expected(&event.action))
}

/// The failures that the game reported, as they came or at its end.
pub(crate) fn failures(playback: &Playback) -> impl Iterator<Item = &Failure> {
    let at_end = final_summary(playback).filter(|_| playback.panic.is_none());
    playback.failures.iter().chain(at_end.into_iter().flat_map(|summary| &summary.failures))
}

/// The game's last summary. One that was sent in case the game exits counts only if it then did.
pub(crate) fn final_summary(playback: &Playback) -> Option<&Summary> {
    let exited = matches!(playback.ending, Ending::Exited(status) if status.code().is_some());
    playback.summary.as_ref().filter(|summary| playback.finished || (exited && summary.exit.is_some()))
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
        (Ending::TimedOut(limit), None) => ProcessFailure::TimedOut { limit, frame },
        (Ending::Stalled(limit), None) => ProcessFailure::Stalled { limit, frame },
        (Ending::Exited(status), Some(summary)) => return wrong_exit(summary, status, error),
        (Ending::Exited(status), None) if playback.connected => ProcessFailure::Died { status, error, frame },
        (Ending::Exited(status), None) => {
            ProcessFailure::NeverConnected { game, status: Some(status), error, waited: playback.time }
        }
    })
}

fn wrong_exit(summary: &Summary, status: ExitStatus, error: Option<String>) -> Option<ProcessFailure> {
    let frame = summary.frames;
    let unclean = ProcessFailure::BadExit { status, error, frame };
    let (Some(expected), Some(code)) = (&summary.exit, status.code()) else {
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
pub(crate) fn unaccounted(summary: &Summary, expected: u64) -> Option<ProcessFailure> {
    (summary.checks != expected).then_some(ProcessFailure::Unaccounted {
        counted: summary.checks,
        expected,
        frame: summary.frames,
    })
}
