//! A game that waits between two commands, for the shell and the debugger.

use std::collections::BTreeSet;

use retake_format::model::{Action, Channel, Replay, Signal};
use retake_protocol::{Command, Report};

use crate::game::{GameEvent, Launch, LaunchError, Playback, RunningGame};

pub(super) struct PausedGame {
    game: RunningGame,
    prepared_for: BTreeSet<String>,
    /// How many failures it has reported before its last pause.
    failures: usize,
    /// Whether it has events left to play.
    pub(super) is_held: bool,
}

/// How a game stands after a command.
pub(super) enum Stop {
    Paused(Box<PausedGame>, u64),
    /// With how many of its failures belong to earlier commands.
    Ended(Box<Playback>, usize),
}

impl PausedGame {
    /// Starts the game of a shell's launch. It has not paused until [`Self::wait`] says so.
    pub(super) fn start(mut launch: Launch) -> Result<Self, LaunchError> {
        // A person takes as long as they like.
        launch.timeout = None;
        let prepared_for = needs(&launch.request.replay);
        Ok(Self { game: launch.start()?, prepared_for, failures: 0, is_held: false })
    }

    /// Whether the game has started as it would with these events too.
    pub(super) fn is_prepared_for(&self, replay: &Replay) -> bool {
        needs(replay).is_subset(&self.prepared_for)
    }

    pub(super) fn order(mut self, command: &Command, heard: &mut Vec<Report>) -> Result<Stop, LaunchError> {
        self.game.send(command)?;
        self.wait(heard)
    }

    /// Its reports are added to `heard`.
    pub(super) fn wait(mut self, heard: &mut Vec<Report>) -> Result<Stop, LaunchError> {
        let pause = self.game.next_pause(|event| {
            if let GameEvent::Report(report) = event {
                heard.push(report);
            }
        })?;
        self.is_held = matches!(pause, Some(Report::Held(_)));
        let Some(Report::Paused(frame) | Report::Held(frame)) = pause else {
            return Ok(Stop::Ended(Box::new(self.game.finish()?), self.failures));
        };
        self.failures += heard.iter().filter(|report| matches!(report, Report::Failure(_))).count();
        Ok(Stop::Paused(Box::new(self), frame))
    }
}

/// What the hooks settle at start-up by looking at the whole replay.
fn needs(replay: &Replay) -> BTreeSet<String> {
    let of_peer = |(peer, _): (&str, _)| {
        let own = needs_of_game(&replay.casting(peer).replay);
        Vec::from_iter(own.into_iter().map(|need| format!("{peer}: {need}")).chain(["peers".to_owned()]))
    };
    replay.peers().into_iter().flat_map(of_peer).chain(needs_of_game(replay)).collect()
}

fn needs_of_game(replay: &Replay) -> BTreeSet<String> {
    let of_events = replay.events().filter_map(|event| match &event.action {
        Action::CheckSignal(check) => Some(match &check.signal {
            Signal::Message { .. } => check.signal.to_string(),
            Signal::Sound { .. } => "sounds".to_owned(),
        }),
        Action::Screenshot(_) => Some("pictures".to_owned()),
        Action::Baseline(_) => Some("a baseline".to_owned()),
        Action::CheckSame(_) => Some("comparisons".to_owned()),
        Action::Checksums(_) => Some("checksums".to_owned()),
        Action::PadConnection { pad, .. } => Some(format!("pad {pad}")),
        action => action.channel().and_then(Channel::pad).map(|pad| format!("pad {pad}")),
    });
    of_events.chain(replay.settings.options.iter().map(|option| format!("{option:?}"))).collect()
}
