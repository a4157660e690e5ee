//! The shell's game, between two commands.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use retake_format::model::{Action, Channel, Replay, Signal};
use retake_format::protocol::{Command, Mode, Report};

use crate::commands::SingleReplay;
use crate::launch::{LaunchError, Playback};

pub(super) struct PausedGame {
    /// Dropping it ends the game.
    commands: Option<Sender<Command>>,
    reports: Receiver<Report>,
    thread: Option<JoinHandle<Result<Playback, LaunchError>>>,
    prepared_for: BTreeSet<String>,
}

/// How a game stands after a command.
pub(super) enum Standing {
    Paused(PausedGame, u64),
    Ended(Box<Playback>),
}

impl PausedGame {
    /// Starts the game, and waits until it has played the replay. Its reports are added to `heard`.
    pub(super) fn start(
        single: &Arc<SingleReplay>,
        replay: &Replay,
        headed: bool,
        heard: &mut Vec<Report>,
    ) -> Result<Standing, LaunchError> {
        let ((commands, orders), (reporter, reports)) = (mpsc::channel(), mpsc::channel());
        let (single, request) = (Arc::clone(single), single.request_for(replay, Mode::Shell { headed }));
        let thread = thread::spawn(move || {
            let mut launch = single.launch(request);
            // A person takes as long as they like.
            launch.timeout = None;
            launch.converse(&mut |report| {
                let _ = reporter.send(report.clone());
                matches!(report, Report::Paused(_)).then(|| orders.recv().unwrap_or(Command::End))
            })
        });
        Self { commands: Some(commands), reports, thread: Some(thread), prepared_for: needs(replay) }
            .wait(heard)
    }

    /// Whether the game has started as it would with these events too.
    pub(super) fn is_prepared_for(&self, replay: &Replay) -> bool {
        needs(replay).is_subset(&self.prepared_for)
    }

    pub(super) fn order(self, command: Command, heard: &mut Vec<Report>) -> Result<Standing, LaunchError> {
        // If the game has gone, its end is on the way.
        let _ = self.commands.as_ref().map(|commands| commands.send(command));
        self.wait(heard)
    }

    fn wait(mut self, heard: &mut Vec<Report>) -> Result<Standing, LaunchError> {
        while let Ok(report) = self.reports.recv() {
            match report {
                Report::Paused(frame) => return Ok(Standing::Paused(self, frame)),
                report => heard.push(report),
            }
        }
        let thread = self.thread.take().expect("only a game that has ended gives up its thread");
        let playback = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        Ok(Standing::Ended(Box::new(playback)))
    }
}

/// Waits, so that no process and no folder is left behind.
impl Drop for PausedGame {
    fn drop(&mut self) {
        self.commands = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// What the hooks settle at start-up by looking at the whole replay.
fn needs(replay: &Replay) -> BTreeSet<String> {
    let of_events = replay.events().filter_map(|event| match &event.action {
        Action::CheckSignal(check) => Some(match &check.signal {
            Signal::Message { .. } => check.signal.to_string(),
            Signal::Sound { .. } => "sounds".to_owned(),
        }),
        Action::Screenshot(_) => Some("pictures".to_owned()),
        Action::Baseline(_) => Some("a baseline".to_owned()),
        Action::Checksums(_) => Some("checksums".to_owned()),
        Action::PadConnection { pad, .. } => Some(format!("pad {pad}")),
        action => action.channel().and_then(Channel::pad).map(|pad| format!("pad {pad}")),
    });
    of_events.chain(replay.settings.options.iter().map(|option| format!("{option:?}"))).collect()
}
