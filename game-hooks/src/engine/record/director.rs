//! `retake record`: the game in its window, at real speed but under a replay's clock.

use std::time::Duration;

use bevy::prelude::*;
use retake_format::model::Settings;

use super::{describe_game, external};
use crate::ReplayContext;
use crate::engine::plugins::Choices;
use crate::engine::window::pacer::Pacer;
use crate::engine::window::{Director, Set};
use crate::record::{MARK_KEY, Session, is_lasting};
use crate::stage::Stage;

pub(in crate::engine) struct Recordist {
    choices: Choices,
    settings: Settings,
    pacer: Pacer,
    /// `None` during the replay that comes first.
    session: Option<Session>,
    status: String,
}

impl Recordist {
    pub(in crate::engine) fn new(world: &mut World, mut settings: Settings, choices: Choices) -> Self {
        describe_game(&mut settings, &choices, world);
        Self { choices, settings, pacer: Pacer::new(1.0), session: None, status: String::new() }
    }

    /// Plays the replay that comes first for as long as a turn may take, and then perhaps hands over.
    fn fast_forward(&mut self, set: &mut Set<'_>) -> Option<AppExit> {
        while self.pacer.has_time() {
            let frame = set.driver.play(set.world);
            if frame.failed || set.live.wants_to_close {
                return Some(AppExit::Success);
            }
            set.world.get_resource_or_init::<ReplayContext>().bypass_change_detection().fast_forwarding =
                !frame.over;
            if frame.over {
                let (settings, key) = (self.settings.clone(), self.choices.recording.mark_key);
                let stage = set.driver.index.stage(set.world);
                self.session = Some(Session::begin(&set.driver.run, settings, key, &stage));
                break;
            }
            set.live.inputs.retain(is_lasting);
            // The replay sends its own.
            external::take(&self.choices.recording.externals, set.world);
            if let Some(exit) = set.update(&frame.inputs, frame.step) {
                set.driver.game_quit(set.world, &exit);
                return Some(exit);
            }
            self.pacer.played(frame.step);
        }
        self.pacer.restart(Duration::ZERO);
        None
    }

    fn record(&mut self, set: &mut Set<'_>) -> Option<AppExit> {
        let session = self.session.as_mut()?;
        session.hear(set.live.inputs.drain(..));
        // Nothing can be drawn before the first Update.
        while set.driver.frame() == 0 || self.pacer.is_due() {
            let messages = external::take(&self.choices.recording.externals, set.world);
            let mut messages = external::written(&messages, set.world);
            let mut stage = set.driver.index.stage(set.world);
            if set.live.wants_to_close && session.can_end() {
                session.end(&stage, None);
                return Some(AppExit::Success);
            }
            // The game gets what the file will give, and not the original.
            messages.retain(|(name, ron)| {
                let sent = stage.send(name, ron);
                sent.inspect_err(|problem| eprintln!("retake: a {name} cannot be recorded: {problem:?}"))
                    .is_ok()
            });
            let inputs = session.frame(&mut set.driver.run, &stage, messages);
            let step = self.settings.step();
            if let Some(exit) = set.update(&inputs, step) {
                session.end(&set.driver.index.stage(set.world), Some(super::exit_code(&exit)));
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
        let key = self.choices.recording.mark_key.map_or(MARK_KEY, |key| key.short_name());
        format!(
            "recording {}:{:02}, marks: {marks}, checks: {checks} ({key}: mark)",
            seconds / 60,
            seconds % 60
        )
    }
}

impl Director for Recordist {
    fn direct(&mut self, set: &mut Set<'_>) -> Option<AppExit> {
        self.pacer.begin_turn();
        let exit = if self.session.is_none() { self.fast_forward(set) } else { None };
        let exit = exit.or_else(|| self.record(set));
        if exit.is_some() {
            set.driver.finish(set.world);
        }
        let status = self.describe(set.driver.frame());
        if status != self.status {
            set.show_status(&status);
            self.status = status;
        }
        exit
    }
}
