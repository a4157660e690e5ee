//! The handle to a running game.

use retake_protocol::{Command, Report};

use super::browser::PageNotice;
use super::error::LaunchError;
use super::instance::Instance;
use super::launch::Launch;
use super::party::Party;
use super::playback::Playback;
use crate::base::interrupt;

/// Something that a running game has done.
#[derive(Debug)]
pub(crate) enum GameEvent {
    Report(Report),
    /// This comes every 50 ms, so that a caller can cancel it. It has the frame, once start-up is over.
    Tick(Option<u64>),
    /// What it has printed, under [`Launch::streams_output`].
    Output(Vec<u8>),
    /// A person has to open its page.
    Page(PageNotice),
}

/// A game from its launch to its end, over every `<Restart>`. To its holder, all the peers of a replay are one game.
///
/// Its limits and Ctrl-C are looked at while one of these methods waits for it. Dropping the handle stops the game.
pub(crate) struct RunningGame(Cast);

enum Cast {
    One(Box<Instance>),
    Peers(Party),
}

impl Launch {
    /// What the game does wrong is in its playback. An error is the machine's fault.
    pub(crate) fn start(self) -> Result<RunningGame, LaunchError> {
        interrupt::listen();
        if self.request.replay.has_peers() {
            return Ok(RunningGame(Cast::Peers(Party::start(self)?)));
        }
        let mut game = Box::new(Instance::new(self)?);
        game.start_part()?;
        Ok(RunningGame(Cast::One(game)))
    }

    /// Starts it and finishes it, for a caller to whom a playback that Ctrl-C has cut short is of no use.
    pub(crate) fn play(self) -> Result<Playback, LaunchError> {
        if interrupt::requested() {
            return Err(LaunchError::Interrupted);
        }
        Some(self.start()?.finish()?)
            .filter(|playback| !playback.was_cancelled())
            .ok_or(LaunchError::Interrupted)
    }
}

impl RunningGame {
    /// Waits for the game's next event. Gives `None` once the game is gone and all that it sent has been taken.
    pub(crate) fn next_event(&mut self) -> Result<Option<GameEvent>, LaunchError> {
        Ok(match &mut self.0 {
            Cast::One(game) => game.next_event()?,
            Cast::Peers(party) => party.next_event(),
        })
    }

    /// Waits until the game [awaits a command](Report::awaits_command), and gives the report that says so. `on_event`
    /// is shown all that comes before. Gives `None` if the game ends instead.
    pub(crate) fn next_pause(
        &mut self,
        mut on_event: impl FnMut(GameEvent),
    ) -> Result<Option<Report>, LaunchError> {
        loop {
            match self.next_event()? {
                Some(GameEvent::Report(report)) if report.awaits_command() => return Ok(Some(report)),
                Some(event) => on_event(event),
                None => return Ok(None),
            }
        }
    }

    /// Gives a command to a game that awaits one. If the game has gone, its next event tells.
    pub(crate) fn send(&mut self, command: &Command) -> Result<(), LaunchError> {
        match &mut self.0 {
            Cast::One(game) => game.send(command)?,
            Cast::Peers(party) => party.send(command),
        }
        Ok(())
    }

    /// Sends a command, and waits for the [next pause](Self::next_pause).
    pub(crate) fn step(
        &mut self,
        command: &Command,
        on_event: impl FnMut(GameEvent),
    ) -> Result<Option<Report>, LaunchError> {
        self.send(command)?;
        self.next_pause(on_event)
    }

    /// The frame that it is on now. It has none during start-up.
    pub(crate) fn frame(&self) -> Option<u64> {
        match &self.0 {
            Cast::One(game) => game.frame(),
            Cast::Peers(party) => party.frame(),
        }
    }

    /// Stops the game as Ctrl-C does. What it has sent so far can still be taken.
    pub(crate) fn cancel(&mut self) {
        match &mut self.0 {
            Cast::One(game) => game.is_cancelled = true,
            Cast::Peers(party) => party.cancel(),
        }
    }

    /// Waits for the game's end.
    pub(crate) fn finish(self) -> Result<Playback, LaunchError> {
        self.finish_with(drop)
    }

    /// The same, and shows each event until then to `on_event`.
    pub(crate) fn finish_with(
        mut self,
        mut on_event: impl FnMut(GameEvent),
    ) -> Result<Playback, LaunchError> {
        while let Some(event) = self.next_event()? {
            on_event(event);
        }
        Ok(match self.0 {
            Cast::One(game) => game.playback,
            Cast::Peers(party) => party.finish()?,
        })
    }
}
