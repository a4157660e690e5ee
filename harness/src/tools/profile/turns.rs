//! Having games play in turns. A machine's speed drifts, and so it drifts for all of them alike.

use retake_protocol::{Command, Report};

use super::times::Round;
use crate::game::{GameEvent, Launch, LaunchError, Playback, RunningGame};

/// Plays each to its end, with never two at work at once.
///
/// A frame that follows another game's turn finds the caches cold. So a turn goes past every other pause, and the
/// `round` decides which: each frame is then warm in some round.
pub(super) fn play(launches: Vec<Launch>, round: usize) -> Result<Vec<(Round, Playback)>, LaunchError> {
    let run_alone = launches.iter().any(Launch::must_run_alone);
    let mut builds = Vec::from_iter(launches.into_iter().map(|launch| Timed {
        launch,
        game: None,
        round: Round::default(),
    }));
    let mut playing = Vec::from_iter(0..builds.len());
    let mut pauses = if run_alone { usize::MAX } else { 1 + round % 2 };
    while !playing.is_empty() {
        for index in std::mem::take(&mut playing) {
            if builds[index].take_turn(pauses)? {
                playing.push(index);
            }
        }
        pauses = 2;
    }
    builds
        .into_iter()
        .filter_map(|build| Some(build.game?.finish().map(|playback| (build.round, playback))))
        .collect()
}

struct Timed {
    launch: Launch,
    /// From its first turn on. Start-up is timed too, so it needs the machine to itself.
    game: Option<RunningGame>,
    round: Round,
}

impl Timed {
    /// Plays up to so many pauses on, and says whether there is more to play.
    fn take_turn(&mut self, pauses: usize) -> Result<bool, LaunchError> {
        let mut take = |event: GameEvent| {
            if let GameEvent::Report(Report::Timings(timings)) = event {
                self.round.take(&timings);
            }
        };
        for _ in 0..pauses {
            let pause = match &mut self.game {
                Some(game) => game.step(&Command::Resume, &mut take)?,
                None => self.game.insert(self.launch.clone().start()?).next_pause(&mut take)?,
            };
            let Some(report) = pause else { return Ok(false) };
            take(GameEvent::Report(report));
        }
        Ok(true)
    }
}
