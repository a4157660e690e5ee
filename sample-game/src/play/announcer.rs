//! The announcer, who shows and logs one line at a time.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::count_down;
use crate::{art, settings::Settings};

const LINE_SECONDS: f32 = 1.5;
/// A line gives way this much sooner when another is waiting.
const HURRY_SECONDS: f32 = 0.7;
const POP_SECONDS: f32 = 0.15;

#[derive(Resource, Reflect, Default)]
#[reflect(Resource)]
pub(super) struct Announcer {
    line: String,
    shown_for: f32,
    waiting: VecDeque<String>,
}

impl Announcer {
    pub(super) fn say(&mut self, line: impl Into<String>) {
        self.waiting.push_back(line.into());
    }
}

/// The text that shows the line.
#[derive(Component)]
pub(super) struct Banner;

pub(super) fn speak(
    time: Res<Time>,
    settings: Res<Settings>,
    mut announcer: ResMut<Announcer>,
    banner: Single<(&mut Text, &mut UiTransform), With<Banner>>,
) {
    if !settings.announcer {
        announcer.waiting.clear();
    }
    if count_down(&mut announcer.shown_for, &time) {
        announcer.line.clear();
    }
    if announcer.shown_for <= HURRY_SECONDS
        && let Some(line) = announcer.waiting.pop_front()
    {
        info!("announcer: {line}");
        announcer.line = line;
        announcer.shown_for = LINE_SECONDS;
    }

    let (mut text, mut transform) = banner.into_inner();
    art::rewrite(&mut text, &announcer.line);
    let pop = (1.0 - (LINE_SECONDS - announcer.shown_for) / POP_SECONDS).max(0.0);
    transform.set_if_neq(UiTransform::from_scale(Vec2::splat(1.0 + 0.6 * pop)));
}
