//! Keyboard, pads and mouse, as the menus understand them.

use bevy::{
    input::mouse::{AccumulatedMouseScroll, MouseScrollUnit},
    prelude::*,
    ui::RelativeCursorPosition,
};

use super::{Chosen, Focus, Item, widgets::SliderTrack};
use crate::compat::PointerClick;
use crate::settings::Settings;

const PIXELS_PER_LINE: f32 = 100.0;

#[derive(Message, Clone, Copy, PartialEq)]
pub(super) enum Gesture {
    /// Down the page, or up if negative.
    Step(isize),
    /// More, or less if negative.
    Adjust(isize),
    Confirm,
    Back,
    /// Pauses a match. In a menu it goes back.
    Pause,
}

pub(super) fn read_keys(keys: Res<ButtonInput<KeyCode>>, mut gestures: MessageWriter<Gesture>) {
    for (key, gesture) in [
        (KeyCode::ArrowUp, Gesture::Step(-1)),
        (KeyCode::ArrowDown, Gesture::Step(1)),
        (KeyCode::ArrowLeft, Gesture::Adjust(-1)),
        (KeyCode::ArrowRight, Gesture::Adjust(1)),
        (KeyCode::Enter, Gesture::Confirm),
        (KeyCode::Escape, Gesture::Pause),
    ] {
        if keys.just_pressed(key) {
            gestures.write(gesture);
        }
    }
}

pub(super) fn read_pads(
    pads: Query<&Gamepad>,
    mut last_tilt: Local<IVec2>,
    mut gestures: MessageWriter<Gesture>,
) {
    for (button, gesture) in [
        (GamepadButton::DPadUp, Gesture::Step(-1)),
        (GamepadButton::DPadDown, Gesture::Step(1)),
        (GamepadButton::DPadLeft, Gesture::Adjust(-1)),
        (GamepadButton::DPadRight, Gesture::Adjust(1)),
        (GamepadButton::South, Gesture::Confirm),
        (GamepadButton::East, Gesture::Back),
        (GamepadButton::Start, Gesture::Pause),
    ] {
        if pads.iter().any(|pad| pad.just_pressed(button)) {
            gestures.write(gesture);
        }
    }

    // A stick counts once each time that it is pushed past halfway.
    let tilts = pads.iter().map(|pad| pad.left_stick().round().as_ivec2());
    let tilt = tilts.sum::<IVec2>().signum();
    if tilt.y != 0 && tilt.y != last_tilt.y {
        gestures.write(Gesture::Step(-tilt.y as isize));
    } else if tilt.x != 0 && tilt.x != last_tilt.x {
        gestures.write(Gesture::Adjust(tilt.x as isize));
    }
    *last_tilt = tilt;
}

pub(super) fn read_mouse(
    mut moves: MessageReader<CursorMoved>,
    wheel: Res<AccumulatedMouseScroll>,
    mut lines_scrolled: Local<f32>,
    items: Query<(&Item, &Interaction)>,
    mut focus: ResMut<Focus>,
    mut gestures: MessageWriter<Gesture>,
) {
    // A pointer at rest must not take the focus from the keys when a page opens under it.
    let has_moved = moves.read().count() > 0;
    let hovered = items.iter().find(|(_, it)| **it != Interaction::None);
    if let Some((item, _)) = hovered
        && (has_moved || wheel.delta.y != 0.0)
    {
        focus.set_if_neq(Focus(*item));
    }

    *lines_scrolled += match wheel.unit {
        MouseScrollUnit::Line => wheel.delta.y,
        MouseScrollUnit::Pixel => wheel.delta.y / PIXELS_PER_LINE,
    };
    if lines_scrolled.abs() >= 1.0 {
        gestures.write(Gesture::Adjust(*lines_scrolled as isize));
        *lines_scrolled = lines_scrolled.fract();
    }
}

pub(super) fn click(click: On<PointerClick>, items: Query<&Item>, mut chosen: MessageWriter<Chosen>) {
    if let Ok(item) = items.get(click.entity)
        && click.button == PointerButton::Primary
    {
        chosen.write(Chosen(*item));
    }
}

pub(super) fn drag_slider(
    track: Single<(&Interaction, &RelativeCursorPosition), With<SliderTrack>>,
    mut settings: ResMut<Settings>,
) {
    if let (Interaction::Pressed, cursor) = *track
        && let Some(from_centre) = cursor.normalized
    {
        let share = (from_centre.x + 0.5).clamp(0.0, 1.0);
        settings.shake_percent = (share * 20.0).round() as usize * 5;
    }
}
