//! Recording a game with its own loop.

use std::time::Duration;

use retake_format::input::Input;

use super::{Session, is_lasting};
use crate::host;
use crate::player::Frame;
use crate::run::Run;
use crate::stage::Stage;

/// After a longer stall the game goes on from there, and does not rush to catch up.
const LONGEST_LAG: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(crate) struct LoopRecorder {
    /// With the time at which its next frame is due. `None` during the replay that comes first.
    session: Option<(Session, Duration)>,
    pub(crate) live: Vec<Input>,
    pub(crate) is_closing: bool,
}

impl LoopRecorder {
    pub(crate) fn has_begun(&self) -> bool {
        self.session.is_some()
    }

    /// The next frame of the replay that comes first, and after that of the person.
    pub(crate) fn play(&mut self, run: &mut Run, stage: &mut dyn Stage) -> Frame {
        let mut seeds = Vec::new();
        if !self.has_begun() {
            let frame = run.play(stage);
            if frame.failed || !frame.over {
                return Frame { over: frame.failed, ..frame };
            }
            // The recording will play these on its first frame.
            seeds = frame.seeds;
        }
        let inputs = self.record(run, stage);
        Frame {
            over: inputs.is_none(),
            inputs: inputs.unwrap_or_default(),
            step: run.settings().step(),
            seeds,
            ..Frame::default()
        }
    }

    /// Waits for the next frame and gives its input, or `None` when the recording is over.
    fn record(&mut self, run: &mut Run, stage: &dyn Stage) -> Option<Vec<Input>> {
        let (session, due) = self.session.get_or_insert_with(|| {
            self.live.retain(|input| run.player.frame() == 0 || is_lasting(input));
            (Session::begin(run, run.settings().clone(), None, stage), host::now())
        });
        if self.is_closing && session.can_end() {
            session.end(stage, None);
            return None;
        }
        host::sleep(due.saturating_sub(host::now()));
        *due = if host::now() > *due + LONGEST_LAG { host::now() } else { *due } + run.settings().step();
        session.hear(self.live.drain(..));
        Some(session.frame(run, stage, Vec::new()))
    }

    /// The game has quit. Gives whether a recording had begun.
    pub(crate) fn quit(&mut self, stage: &dyn Stage, code: i32) -> bool {
        self.session.as_mut().map(|(session, _)| session.end(stage, Some(code))).is_some()
    }
}
