//! One run of one order: the player, joined to the harness, the log and the wall clock.

use std::fs::File;
use std::time::{Duration, Instant};

use memmap2::MmapMut;
use retake_format::model::Settings;
use retake_format::protocol::{Mode, Request};

use crate::player::{Frame, Player};
use crate::stage::Stage;
use crate::{link, log};

pub(crate) struct Run {
    pub(crate) player: Player,
    pub(crate) mode: Mode,
    progress: Option<MmapMut>,
    /// When the next frame is due, in a run that keeps to real time.
    pace: Option<Instant>,
    frame_sleep: Option<Duration>,
}

impl Run {
    pub(crate) fn new(request: Request) -> Self {
        request.fail_on_log.into_iter().for_each(log::forbid);
        let progress = request.progress_file.as_ref().and_then(|path| {
            let file = File::options().read(true).write(true).open(path).ok()?;
            // SAFETY: the harness made this file for this process alone. It only reads it, and keeps its size.
            unsafe { MmapMut::map_mut(&file) }.ok().filter(|map| map.len() >= 8)
        });
        let (mode, pace, frame_sleep) =
            (request.mode, request.real_pace.then(Instant::now), request.probe.frame_sleep);
        Self { player: Player::new(request), mode, progress, pace, frame_sleep }
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.player.replay().settings
    }

    /// Tells the harness, and panics and log lines, which frame the game is on.
    pub(crate) fn enter_frame(&mut self, frame: u64) {
        link::set_frame(frame);
        if let Some(progress) = &mut self.progress {
            progress[..8].copy_from_slice(&(frame + 1).to_le_bytes());
        }
    }

    /// Plays what is due before the next Update.
    pub(crate) fn play(&mut self, stage: &mut dyn Stage) -> Frame {
        self.enter_frame(self.player.frame());
        self.read_log(stage);
        let frame = self.player.play(stage);
        self.send_reports();
        if let Some(due) = &mut self.pace {
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            // After a stall it goes on from there, and does not rush to catch up.
            *due = (*due + frame.step).max(Instant::now());
        }
        self.frame_sleep.into_iter().for_each(std::thread::sleep);
        frame
    }

    pub(crate) fn game_quit(&mut self, stage: &mut dyn Stage, code: i32) {
        self.read_log(stage);
        self.player.game_quit(stage, code);
        self.send_reports();
    }

    /// Sends the last message.
    pub(crate) fn finish(&mut self, stage: &dyn Stage) {
        self.player.finish(stage);
        self.send_reports();
    }

    fn read_log(&mut self, stage: &dyn Stage) {
        log::take().into_iter().for_each(|line| self.player.log(stage, line));
    }

    fn send_reports(&mut self) {
        self.player.take_reports().iter().for_each(link::send);
    }
}
