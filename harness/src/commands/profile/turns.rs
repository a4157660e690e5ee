//! Having games play in turns. A machine's speed drifts, and so it drifts for all of them alike.

use std::sync::mpsc::{self, Receiver, Sender};
use std::{panic, thread};

use retake_format::protocol::{Command, Report};

use super::times::Round;
use crate::launch::{Launch, LaunchError, Playback};

type Played = Result<(Round, Playback), LaunchError>;

/// Plays each to its end, with never two at work at once.
///
/// A frame that follows another game's turn finds the caches cold. So a turn goes past every other pause, and the
/// `round` decides which: each frame is then warm in some round.
pub(super) fn play(launches: Vec<Launch<'_>>, round: usize) -> Result<Vec<(Round, Playback)>, LaunchError> {
    if launches.iter().any(Launch::must_run_alone) {
        return launches.into_iter().map(|launch| play_one(launch, || {})).collect();
    }
    thread::scope(|scope| {
        let (mut players, mut threads) = (Vec::new(), Vec::new());
        for launch in launches {
            let ((go, turns), (done, pauses)) = (mpsc::channel(), mpsc::channel());
            players.push((go, pauses));
            threads.push(scope.spawn(move || take_turns(launch, &turns, &done)));
        }
        let mut stretches = 1 + round % 2;
        while !players.is_empty() {
            let stretches = std::mem::replace(&mut stretches, 2);
            players
                .retain(|(go, pauses)| (0..stretches).all(|_| go.send(()).is_ok() && pauses.recv().is_ok()));
        }
        threads.into_iter().map(|it| it.join().unwrap_or_else(|panic| panic::resume_unwind(panic))).collect()
    })
}

fn take_turns(launch: Launch<'_>, turns: &Receiver<()>, done: &Sender<()>) -> Played {
    let _ = turns.recv();
    play_one(launch, || {
        let _ = done.send(());
        let _ = turns.recv();
    })
}

fn play_one(launch: Launch<'_>, wait_for_turn: impl Fn()) -> Played {
    let mut round = Round::default();
    let playback = launch.converse(&mut |report| {
        let Report::Timings(timings) = report else { return None };
        round.take(timings);
        timings.waits.then(|| {
            wait_for_turn();
            Command::Resume
        })
    })?;
    Ok((round, playback))
}
