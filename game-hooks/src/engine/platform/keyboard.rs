//! Keys that are down when the window loses focus. bevy_winit releases them at the end of that frame.

use bevy::ecs as bevy_ecs;
use bevy::input::ButtonState;
use bevy::input::keyboard::{KeyboardFocusLost, KeyboardInput};
use bevy::prelude::*;

use super::messages::from_window;

#[derive(Resource, Default)]
pub(super) struct Keyboard {
    /// The press of each, in order.
    down: Vec<KeyboardInput>,
    /// Keys that were released for the player, who may still hold them.
    released: Vec<KeyCode>,
    has_lost_focus: bool,
    has_gained_focus: bool,
}

pub(super) fn send(world: &mut World, input: KeyboardInput) {
    let mut keyboard = world.resource_mut::<Keyboard>();
    let was_released = keyboard.released.contains(&input.key_code);
    if was_released && input.repeat {
        return;
    }
    keyboard.released.retain(|key| *key != input.key_code);
    keyboard.down.retain(|press| press.key_code != input.key_code);
    if input.state.is_pressed() {
        keyboard.down.push(input.clone());
    } else if was_released {
        return;
    }
    from_window(world, input);
}

pub(super) fn note_focus(world: &mut World, focused: bool) {
    let mut keyboard = world.resource_mut::<Keyboard>();
    keyboard.has_lost_focus |= !focused;
    keyboard.has_gained_focus |= focused;
}

pub(super) fn release_if_focus_was_lost(world: &mut World) {
    let Some(keyboard) = world.get_resource_mut::<Keyboard>().map(Mut::into_inner) else { return };
    if std::mem::take(&mut keyboard.has_gained_focus) | !std::mem::take(&mut keyboard.has_lost_focus) {
        return;
    }
    let down = std::mem::take(&mut keyboard.down);
    keyboard.released.extend(down.iter().map(|press| press.key_code));
    from_window(world, KeyboardFocusLost);
    for press in down {
        from_window(
            world,
            KeyboardInput { state: ButtonState::Released, repeat: false, text: None, ..press },
        );
    }
}
