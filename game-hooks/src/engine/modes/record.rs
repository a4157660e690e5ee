//! `retake record`: the game in its window, at real speed but under a replay's clock.

use std::time::Duration;

use bevy::prelude::*;
use retake_format::model::Settings;

use super::pacer::Pacer;
use super::turn::{Controller, Turn};
use crate::engine::config::{Config, external};
use crate::engine::driver::exit_code;
use crate::record::{MARK_KEY, Session, is_lasting};
use crate::stage::Editing;

pub(super) struct Recording {
    config: Config,
    settings: Settings,
    pacer: Pacer,
    /// `None` during the replay that comes first.
    session: Option<Session>,
    status: String,
}

impl Recording {
    pub(super) fn new(world: &mut World, mut settings: Settings, config: Config) -> Self {
        config.describe_game(&mut settings, world);
        Self { config, settings, pacer: Pacer::new(1.0), session: None, status: String::new() }
    }

    /// Plays the replay that comes first for as long as a turn may take, and then perhaps hands over.
    fn fast_forward(&mut self, turn: &mut Turn<'_>) -> Option<AppExit> {
        while self.pacer.has_time() {
            let frame = turn.driver.play(turn.world);
            if frame.failed || turn.real.wants_to_close {
                return Some(AppExit::Success);
            }
            turn.set_fast_forwarding(!frame.over);
            if frame.over {
                let (settings, key) = (self.settings.clone(), self.config.mark_key);
                let (run, stage) = turn.driver.stage(turn.world);
                self.session = Some(Session::begin(run, settings, key, &stage));
                break;
            }
            turn.real.inputs.retain(is_lasting);
            // The replay sends its own.
            external::take(&self.config.externals, turn.world);
            if let Some(exit) = turn.update(&frame.inputs, frame.step) {
                turn.driver.game_quit(turn.world, &exit);
                return Some(exit);
            }
            self.pacer.played(frame.step);
        }
        self.pacer.restart(Duration::ZERO);
        None
    }

    fn record(&mut self, turn: &mut Turn<'_>) -> Option<AppExit> {
        let session = self.session.as_mut()?;
        session.hear(turn.real.inputs.drain(..));
        // Nothing can be drawn before the first Update.
        while turn.driver.frame() == 0 || self.pacer.is_due() {
            let messages = external::take(&self.config.externals, turn.world);
            let mut messages = external::written(&messages, turn.world);
            let (run, mut stage) = turn.driver.stage(turn.world);
            if turn.real.wants_to_close && session.can_end() {
                session.end(&stage, None);
                return Some(AppExit::Success);
            }
            // The game gets what the file will give, and not the original.
            messages.retain(|(name, ron)| {
                let sent = stage.send(name, ron);
                sent.inspect_err(|problem| eprintln!("retake: a {name} cannot be recorded: {problem:?}"))
                    .is_ok()
            });
            let inputs = session.frame(run, &stage, messages);
            let step = self.settings.step();
            if let Some(exit) = turn.update(&inputs, step) {
                session.end(&turn.driver.stage(turn.world).1, Some(exit_code(&exit)));
                return Some(exit);
            }
            self.pacer.played(step);
        }
        None
    }

    fn describe(&self, frame: u64) -> String {
        let Some(Session { marked: (marks, checks), .. }) = self.session else {
            return format!("fast-forwarding, frame {frame}");
        };
        let seconds = frame / u64::from(self.settings.fps);
        let key = self.config.mark_key.map_or(MARK_KEY, |key| key.short_name());
        format!(
            "recording {}:{:02}, marks: {marks}, checks: {checks} ({key}: mark)",
            seconds / 60,
            seconds % 60
        )
    }
}

impl Controller for Recording {
    fn take_turn(&mut self, turn: &mut Turn<'_>) -> Option<AppExit> {
        self.pacer.begin_turn();
        let exit = if self.session.is_none() { self.fast_forward(turn) } else { None };
        let exit = exit.or_else(|| self.record(turn));
        if exit.is_some() {
            turn.driver.finish(turn.world);
        }
        let status = self.describe(turn.driver.frame());
        if status != self.status {
            turn.show_status(&status);
            self.status = status;
        }
        exit
    }
}
