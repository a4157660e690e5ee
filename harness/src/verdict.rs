//! What a game's reports and its exit amount to. A pass must be earned: whatever is missing is a fault.

use std::process::ExitStatus;

use retake_format::protocol::{Failure, Summary};

use crate::launch::{Ending, Played};
use crate::outcome::{Fault, Mishap, Scene};

/// Everything that keeps a test from passing, apart from its goldens. An interrupted one may have none.
pub(crate) fn faults(scene: Scene<'_>, played: &Played) -> Vec<Fault> {
    let failures: Vec<Fault> = failures(played)
        .map(|failure| {
            let held_later = played.held_later.iter().find(|(place, _)| *place == failure.site.place);
            Fault::of_failure(scene, failure, held_later.map(|&(_, frame)| frame))
        })
        .collect();
    // After a failure the game plays on only to explain it, so nothing that follows counts.
    if !failures.is_empty() {
        return failures;
    }
    let mishap =
        mishap(played).or_else(|| unaccounted(standing_summary(played)?, scene.loaded.replay.check_count()));
    Vec::from_iter(mishap.map(|mishap| Fault::of_mishap(scene, mishap)))
}

/// The failures that the game reported, as they came or at its end.
pub(crate) fn failures(played: &Played) -> impl Iterator<Item = &Failure> {
    let at_end = standing_summary(played).filter(|_| played.panic.is_none());
    played.failures.iter().chain(at_end.into_iter().flat_map(|summary| &summary.failures))
}

/// The game's last word. One that was sent in case the game exits counts only if it then did.
pub(crate) fn standing_summary(played: &Played) -> Option<&Summary> {
    let exited = matches!(played.ending, Ending::Exited(status) if status.code().is_some());
    played.summary.as_ref().filter(|summary| played.finished || (exited && summary.exit.is_some()))
}

/// What went wrong with the game's process, whatever its checks gave.
pub(crate) fn mishap(played: &Played) -> Option<Mishap> {
    if let Some(panic) = played.panic.clone() {
        return Some(Mishap::Panicked {
            message: panic.message,
            location: panic.location,
            frame: panic.frame,
        });
    }
    let (frame, game) = (played.frame, played.exe.clone());
    let summary = standing_summary(played);
    Some(match (played.ending.clone(), summary) {
        (Ending::Interrupted | Ending::OutlivedPanic, _) => return None,
        (Ending::CannotStart(error), _) => Mishap::CannotStart { game, error },
        (Ending::NeverConnected(waited), _) => Mishap::NeverConnected { game, status: None, waited },
        (Ending::OtherProtocol(version), _) => Mishap::OtherProtocol { version },
        (Ending::Garbled(error), _) => Mishap::Garbled { error },
        (Ending::TimedOut(limit) | Ending::Stalled(limit), Some(summary)) => {
            Mishap::NeverExited { limit, frame: summary.frames }
        }
        (Ending::TimedOut(limit), None) => Mishap::TimedOut { limit, frame },
        (Ending::Stalled(limit), None) => Mishap::Stalled { limit, frame },
        (Ending::Exited(status), Some(summary)) => return wrong_exit(summary, status),
        (Ending::Exited(status), None) if played.connected => Mishap::Died { status, frame },
        (Ending::Exited(status), None) => {
            Mishap::NeverConnected { game, status: Some(status), waited: played.time }
        }
    })
}

fn wrong_exit(summary: &Summary, status: ExitStatus) -> Option<Mishap> {
    let frame = summary.frames;
    let unclean = Mishap::BadExit { status, frame };
    let (Some(expected), Some(code)) = (&summary.exit, status.code()) else {
        return (!status.success()).then_some(unclean);
    };
    let actual = expected.seen.unwrap_or(code);
    // `main` may drop the code that the game quit with, and Unix keeps only its low byte. Any other code
    // comes from something that went wrong on the way out.
    if ![0, actual, actual & 0xff].contains(&code) {
        return Some(unclean);
    }
    (actual != expected.code).then(|| Mishap::WrongExitCode { expected: expected.clone(), actual, frame })
}

fn unaccounted(summary: &Summary, expected: u64) -> Option<Mishap> {
    (summary.checks != expected).then_some(Mishap::Unaccounted {
        counted: summary.checks,
        expected,
        frame: summary.frames,
    })
}
