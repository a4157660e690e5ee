//! A game that is played to a frame and shown there. It can only go forwards.

use retake_format::model::{Action, Event, PointerTarget, Replay, Settings, Start};
use retake_protocol::{Command, Job, Report, Still};

use crate::judge::golden;
use crate::tools::Error;
use crate::tools::opened::OpenReplay;
use crate::tools::paused::{PausedGame, Stop};

/// How the game looks on one frame.
pub(crate) struct View {
    pub(crate) frame: u64,
    /// One for each peer, with its picture as a PNG file. The pixels are no longer in the still.
    pub(crate) windows: Vec<(Still, Option<Vec<u8>>)>,
}

/// How a game has quit, crashed or hung.
pub(super) struct End {
    /// The last that it had reached.
    pub(super) frame: Option<u64>,
    /// Whether it has done so in good order.
    pub(super) has_quit: bool,
    /// Whether it was only being looked at.
    pub(super) was_shown: bool,
    pub(super) panic: Option<String>,
}

/// Why a game has not done what it was asked.
pub(super) enum Halt {
    Ended(End),
    Error(Error),
}

impl<E: Into<Error>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

pub(super) struct LiveGame {
    game: Box<PausedGame>,
    pub(super) frame: u64,
    settings: Settings,
}

/// A game that starts up while other work is done.
pub(super) struct Starting(PausedGame, Settings);

impl Starting {
    /// It stops on this frame, or at the replay's end.
    pub(super) fn new(opened: &OpenReplay, frame: u64, is_drawn: bool) -> Result<Self, Error> {
        let mut launch = opened.launch(Job::Shell { headed: false });
        launch.request.renderer |= is_drawn;
        (launch.request.probe.hold, launch.backtraces) = (Some(frame), false);
        Ok(Self(PausedGame::start(launch)?, opened.loaded.replay.settings.clone()))
    }

    pub(super) fn wait(self) -> Result<LiveGame, Halt> {
        LiveGame::after(self.0.wait(&mut Vec::new())?, self.1)
    }
}

impl LiveGame {
    fn after(stop: Stop, settings: Settings) -> Result<Self, Halt> {
        match stop {
            Stop::Paused(game, frame) => Ok(Self { game, frame, settings }),
            Stop::Ended(playback, _) if playback.was_cancelled() => Err(Error::INTERRUPTED.into()),
            Stop::Ended(playback, _) => {
                let has_quit =
                    playback.exit_status().is_some_and(|status| status.success()) && playback.panic.is_none();
                let (has_quit, panic) =
                    (has_quit && playback.peers.is_empty(), playback.panic.map(|panic| panic.message));
                Err(Halt::Ended(End { frame: playback.frame, has_quit, was_shown: false, panic }))
            }
        }
    }

    fn order(self, command: &Command) -> Result<(Self, Vec<Report>), Halt> {
        let mut heard = Vec::new();
        Ok((Self::after(self.game.order(command, &mut heard)?, self.settings)?, heard))
    }

    /// Past the replay's end, the game runs with no input.
    pub(super) fn run_to(mut self, frame: u64) -> Result<Self, Halt> {
        if self.game.is_held && self.frame < frame {
            self = self.order(&Command::RunTo(frame))?.0;
        }
        if self.frame < frame {
            let (mut idle, action) =
                (Replay::new(self.settings.clone()), Action::Wait { duration: frame - self.frame });
            idle.strips[0].push(Event {
                place: Default::default(),
                start: Start::After(0),
                action,
                children: None,
            });
            self = self.order(&Command::Play(Box::new(idle)))?.0;
        }
        Ok(self)
    }

    /// Whether it can go on with these events as if they had ended its replay.
    pub(super) fn can_play(&self, more: &Replay) -> bool {
        !self.game.is_held && !more.restarts() && self.game.is_prepared_for(more)
    }

    /// Also says whether they have all held.
    pub(super) fn play(self, more: Replay) -> Result<(Self, bool), Halt> {
        let (game, heard) = self.order(&Command::Play(Box::new(more)))?;
        Ok((game, !heard.iter().any(|report| matches!(report, Report::Failure(_)))))
    }

    pub(super) fn show(self) -> Result<(Self, View), Halt> {
        let (game, heard) = self.order(&Command::Show).map_err(|halt| match halt {
            Halt::Ended(end) => Halt::Ended(End { was_shown: true, ..end }),
            error => error,
        })?;
        let windows = heard.into_iter().filter_map(|report| {
            let Report::Still(mut still) = report else { return None };
            let file =
                still.picture.as_ref().ok().and_then(|picture| golden::encode_picture_quickly(picture).ok());
            if let Ok(picture) = &mut still.picture {
                picture.rgba = Vec::new();
            }
            Some((*still, file))
        });
        let view = View { frame: game.frame, windows: windows.collect() };
        Ok((game, view))
    }

    /// `None` if that peer is not running.
    pub(super) fn point(
        self,
        peer: Option<&str>,
        at: [f32; 2],
    ) -> Result<(Self, Option<PointerTarget>), Halt> {
        let (game, heard) = self.order(&Command::Point(peer.map(str::to_owned), at))?;
        let target = |report| if let Report::Pointed(target) = report { Some(target) } else { None };
        Ok((game, heard.into_iter().find_map(target)))
    }
}
