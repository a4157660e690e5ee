//! Playing many replays from memory, side by side, and saying how each ended. It writes no file and no report.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::{panic, thread};

use retake_format::protocol::Mode;

use crate::interrupt;
use crate::launch::{Ending, Launch, LaunchError, Playback};
use crate::outcome::ProcessFailure;
use crate::verdict::{self, Demands, Objection};

/// How one replay ended. Goldens are not compared. A `frame` is 0 during start-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Conclusion {
    Passed,
    /// A check or another event failed, or a forbidden line was logged, first on this frame.
    Failed {
        frame: u64,
    },
    Panicked {
        frame: u64,
    },
    /// The process died, or ended badly.
    Crashed {
        frame: u64,
    },
    TimedOut {
        frame: u64,
    },
    /// The game did not start, or could not be talked to.
    NotPlayed,
}

pub(crate) struct Finished {
    pub(crate) conclusion: Conclusion,
    pub(crate) playback: Playback,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum BatchError {
    #[error(transparent)]
    Launch(#[from] LaunchError),
    #[error("interrupted")]
    Interrupted,
    #[error("the time of --for was up before the replay had been played to its end")]
    OutOfTime,
}

/// Plays each launch, at most `jobs` at once, and gives the results in the same order.
pub(crate) fn play_all(launches: Vec<Launch<'_>>, jobs: NonZeroUsize) -> Result<Vec<Finished>, BatchError> {
    let workers = if launches.iter().any(Launch::must_run_alone) { 1 } else { jobs.get() };
    map_in_parallel(launches, workers, play)
}

/// Plays a batch of one.
pub(crate) fn play(launch: Launch<'_>) -> Result<Finished, BatchError> {
    if interrupt::requested() {
        return Err(BatchError::Interrupted);
    }
    let request = launch.request();
    let demands = Demands::of(&request.replay, request.mode == Mode::Test);
    let playback = launch.play()?;
    if playback.ending == Ending::Interrupted {
        return Err(BatchError::Interrupted);
    }
    Ok(Finished { conclusion: conclude(&demands, &playback), playback })
}

/// Sums the verdict up by its first objection.
fn conclude(demands: &Demands, playback: &Playback) -> Conclusion {
    let failure = match verdict::objections(demands, playback).into_iter().next() {
        None => return Conclusion::Passed,
        Some(Objection::Reported(first)) => {
            let frames = verdict::failures(playback).map(|failure| failure.frame);
            return Conclusion::Failed { frame: frames.fold(first.frame, u64::min) };
        }
        Some(Objection::ForbiddenLine(line)) => return Conclusion::Failed { frame: line.frame },
        Some(Objection::Process(failure)) => failure,
    };
    let frame = playback.frame.unwrap_or(0);
    match failure {
        ProcessFailure::Panicked { frame, .. } => Conclusion::Panicked { frame: frame.unwrap_or(0) },
        ProcessFailure::Died { .. }
        | ProcessFailure::CrashedInPage { .. }
        | ProcessFailure::BadExit { .. } => Conclusion::Crashed { frame },
        ProcessFailure::TimedOut { .. }
        | ProcessFailure::Stalled { .. }
        | ProcessFailure::NeverExited { .. } => Conclusion::TimedOut { frame },
        ProcessFailure::Unaccounted { .. }
        | ProcessFailure::WrongExitCode { .. }
        | ProcessFailure::Unrepeatable { .. } => Conclusion::Failed { frame },
        ProcessFailure::CannotStart { .. }
        | ProcessFailure::NoDisplay { .. }
        | ProcessFailure::NeverConnected { .. }
        | ProcessFailure::StrayFolders(_)
        | ProcessFailure::OtherProtocol { .. }
        | ProcessFailure::HooksTooOld { .. }
        | ProcessFailure::Garbled { .. } => Conclusion::NotPlayed,
    }
}

/// After an error, no further item is begun.
pub(crate) fn map_in_parallel<T: Send, U: Send, E: Send>(
    items: Vec<T>,
    workers: usize,
    work: impl Fn(T) -> Result<U, E> + Sync,
) -> Result<Vec<U>, E> {
    let workers = workers.min(items.len());
    let (queue, has_failed) = (Mutex::new(items.into_iter().enumerate()), AtomicBool::new(false));
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || {
        let mut results = Vec::new();
        while let Some((index, item)) = next().filter(|_| !has_failed.load(Ordering::Relaxed)) {
            let result = work(item);
            has_failed.fetch_or(result.is_err(), Ordering::Relaxed);
            results.push((index, result));
        }
        results
    };
    let mut results: Vec<_> = thread::scope(|scope| {
        let threads = Vec::from_iter((0..workers).map(|_| scope.spawn(drain)));
        threads
            .into_iter()
            .flat_map(|thread| thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
            .collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn items_are_worked_on_side_by_side_and_come_back_in_order() {
        let all_three = Barrier::new(3);
        let doubled = map_in_parallel(Vec::from_iter(0..9), 3, |number| {
            all_three.wait();
            Ok::<_, ()>(number * 2)
        });
        assert_eq!(doubled, Ok(Vec::from_iter((0..18).step_by(2))));
    }

    #[test]
    fn an_error_stops_the_rest() {
        let begun = Mutex::new(Vec::new());
        let result = map_in_parallel(Vec::from_iter(0..9), 1, |number| {
            begun.lock().unwrap().push(number);
            if number == 2 { Err("no room") } else { Ok(()) }
        });
        assert_eq!((result, begun.into_inner().unwrap()), (Err("no room"), vec![0, 1, 2]));
    }
}
