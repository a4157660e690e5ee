//! Keys and pads, turned into what each pilot wants to do.

use bevy::{input::gamepad::GamepadConnectionEvent, prelude::*};
use retake_hooks::ReplayContext;

use super::{SEATING, bot::Bot, player::Player, seat::Keys};
use crate::settings::Settings;

const AIM_DEAD_ZONE: f32 = 0.4;

#[derive(Component, Reflect, Default)]
#[reflect(Component)]
pub(super) struct Intent {
    /// At most one long.
    pub(super) movement: Vec2,
    /// Only a second stick or a bot aims apart from moving.
    pub(super) aim: Option<Vec2>,
    pub(super) fire: bool,
    pub(super) dash: bool,
}

/// The pads, in the order that they were plugged in.
#[derive(Resource, Default)]
pub(super) struct Pads(Vec<Entity>);

impl Pads {
    /// With too few pads to go round, the first seats keep to the keyboard.
    fn of_seat(&self, seat: usize, humans: usize) -> Option<Entity> {
        let without_pad = humans.saturating_sub(self.0.len());
        self.0.get(seat.checked_sub(without_pad)?).copied()
    }
}

pub(super) fn track_pads(mut changes: MessageReader<GamepadConnectionEvent>, mut pads: ResMut<Pads>) {
    for change in changes.read() {
        pads.0.retain(|pad| *pad != change.gamepad);
        if change.connected() {
            pads.0.push(change.gamepad);
        }
    }
}

pub(super) fn read(
    keyboard: Res<ButtonInput<KeyCode>>,
    pads: Res<Pads>,
    gamepads: Query<&Gamepad>,
    settings: Res<Settings>,
    context: Res<ReplayContext>,
    mut players: Query<(&Player, &mut Intent), Without<Bot>>,
) {
    let is_southpaw = context.option("controls") == Some("southpaw");
    for (player, mut intent) in &mut players {
        // Southpaw swaps the two sides of the keyboard between the first two seats.
        let keys = match player.seat {
            0 | 1 if is_southpaw => &SEATING[1 - player.seat].keys,
            seat => &SEATING[seat].keys,
        };
        *intent = Intent::from_keys(&keyboard, keys);
        let pad = pads.of_seat(player.seat, settings.humans());
        if let Some(pad) = pad.and_then(|pad| gamepads.get(pad).ok()) {
            intent.add_pad(pad);
        }
        intent.movement = intent.movement.clamp_length_max(1.0);
    }
}

impl Intent {
    fn from_keys(keyboard: &ButtonInput<KeyCode>, keys: &Keys) -> Self {
        // A tap can be over within the frame that it began in.
        let is_down = |key| keyboard.pressed(key) || keyboard.just_pressed(key);
        let [up, left, down, right] = keys.up_left_down_right.map(|key| f32::from(is_down(key)));
        Self {
            movement: Vec2::new(right - left, up - down),
            aim: None,
            fire: is_down(keys.fire),
            dash: keyboard.just_pressed(keys.dash),
        }
    }

    fn add_pad(&mut self, pad: &Gamepad) {
        use GamepadButton::{East, LeftTrigger, South};
        self.movement += pad.left_stick() + pad.dpad();
        self.aim = Some(pad.right_stick()).filter(|stick| stick.length() > AIM_DEAD_ZONE);
        self.fire |= pad.pressed(South) || self.aim.is_some();
        self.dash |= pad.any_just_pressed([East, LeftTrigger]);
    }
}
