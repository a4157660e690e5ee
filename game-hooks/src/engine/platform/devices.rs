//! Delivers input where winit and gilrs do, so that polling, message readers, picking and the cursor agree.

use bevy::input::gamepad::{
    GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent, RawGamepadButtonChangedEvent,
};
use bevy::input::keyboard::{Key, KeyboardInput, NativeKey, NativeKeyCode};
use bevy::input::mouse::{MouseButtonInput, MouseMotion, MouseScrollUnit, MouseWheel};
use bevy::input::touch::TouchPhase;
use bevy::input::{ButtonState, InputPlugin};
use bevy::prelude::*;
use bevy::reflect::enums::{DynamicEnum, DynamicVariant, VariantInfo};
use bevy::reflect::{TypeInfo, Typed};
use bevy::window::{PrimaryWindow, WindowCloseRequested};
use retake_format::input::{self, Input, ScrollUnit};
use retake_format::keys;
use retake_protocol::Problem;

use super::messages::{from_pad, from_window};
use super::windows::Windows;
use crate::engine::compat::version;
use crate::maps::HashMap;

/// The devices that a replay pretends to have.
pub(crate) struct Devices {
    windows: QueryState<Entity, With<PrimaryWindow>>,
    /// By the pad's number. A pad keeps its entity while it is away, as a real one does.
    pads: Vec<(u8, Entity)>,
    has_input_plugin: bool,
    /// The windows that this frame's moves and new touches are for, unless that is the primary one.
    aimed: [Option<Entity>; 2],
    /// The window that the pointer is in, unless that is the primary one.
    hovered: Option<Entity>,
    /// Likewise, the one that was last clicked, which gets the keys.
    clicked: Option<Entity>,
    /// The window of each finger that is down.
    fingers: HashMap<u64, Entity>,
    /// Bevy's names for the keys that have been pressed, each with its meaning. Reflection is slow to find them.
    keys: Vec<(keys::KeyCode, String, (KeyCode, Key))>,
}

/// The variant of this name that has no fields.
fn unit_variant<T: FromReflect + Typed>(name: &str) -> Option<T> {
    let TypeInfo::Enum(info) = T::type_info() else { return None };
    matches!(info.variant(name)?, VariantInfo::Unit(_))
        .then(|| T::from_reflect(&DynamicEnum::new(name, DynamicVariant::Unit)))?
}

fn logical_key(meaning: &str) -> Key {
    match meaning.strip_prefix("Dead") {
        Some(accent) => Key::Dead(accent.chars().next()),
        None if keys::KeyCode::is_name(meaning) => {
            unit_variant(meaning).unwrap_or(Key::Unidentified(NativeKey::Unidentified))
        }
        None => Key::Character(meaning.into()),
    }
}

fn state(pressed: bool) -> ButtonState {
    if pressed { ButtonState::Pressed } else { ButtonState::Released }
}

impl Devices {
    pub(crate) fn new(app: &mut App) -> Self {
        let has_input_plugin = app.is_plugin_added::<InputPlugin>();
        Self {
            windows: app.world_mut().query_filtered(),
            pads: Vec::new(),
            has_input_plugin,
            aimed: [None; 2],
            hovered: None,
            clicked: None,
            fingers: default(),
            keys: Vec::new(),
        }
    }

    pub(crate) fn window(&mut self, world: &World) -> Option<Entity> {
        self.windows.iter(world).next()
    }

    /// Says which windows the next input is for. `None` is the primary one.
    pub(crate) fn aim(&mut self, pointer: Option<Entity>, touch: Option<Entity>) {
        self.aimed = [pointer, touch];
    }

    /// The window that gets this input. The pointer leaves the one that it was in.
    fn route(&mut self, world: &mut World, input: &Input) -> Entity {
        let primary = self.window(world).unwrap_or(Entity::PLACEHOLDER);
        let open = |world: &World, window: Option<Entity>| {
            window.filter(|&entity| world.get::<Window>(entity).is_some()).unwrap_or(primary)
        };
        let window = match *input {
            Input::Pointer(_) => {
                let left = open(world, std::mem::replace(&mut self.hovered, self.aimed[0]));
                if left != open(world, self.hovered)
                    && world.get::<Window>(left).and_then(Window::cursor_position).is_some()
                {
                    let _ = Windows::with(world, |windows, world| windows.point(world, left, None));
                }
                self.hovered
            }
            Input::Mouse(..) => {
                self.clicked = self.hovered;
                self.hovered
            }
            Input::Scroll(..) | Input::PointerLeave | Input::Drop(_) => self.hovered,
            Input::Key { .. } | Input::Compose(_) => self.clicked,
            Input::Touch { id, phase: input::TouchPhase::Started, .. } => {
                self.fingers.insert(id, open(world, self.aimed[1]));
                self.aimed[1]
            }
            Input::Touch { id, phase: input::TouchPhase::Moved, .. } => self.fingers.get(&id).copied(),
            Input::Touch { id, .. } => self.fingers.remove(&id),
            _ => None,
        };
        open(world, window)
    }

    fn key(&mut self, key: keys::KeyCode, meaning: &str) -> (KeyCode, Key) {
        if let Some((.., names)) = self.keys.iter().find(|known| known.0 == key && known.1 == meaning) {
            return names.clone();
        }
        let code = unit_variant(key.name()).unwrap_or(KeyCode::Unidentified(NativeKeyCode::Unidentified));
        let names = (code, logical_key(meaning));
        self.keys.push((key, meaning.to_owned(), names.clone()));
        names
    }

    fn pad(&mut self, world: &mut World, number: u8) -> Entity {
        let known = self.pads.iter().find(|(known, _)| *known == number).map(|(_, entity)| *entity);
        known.unwrap_or_else(|| {
            self.pads.push((number, world.spawn_empty().id()));
            self.pads[self.pads.len() - 1].1
        })
    }

    #[allow(clippy::useless_conversion, reason = "Bevy 0.20 numbers a pad's controls in more bits")]
    pub(crate) fn deliver(&mut self, world: &mut World, input: &Input) -> Result<(), Problem> {
        if !self.has_input_plugin {
            let remedy = Some("app.add_plugins(bevy::input::InputPlugin);".to_owned());
            return Err(Problem::Unplayable {
                reason: "the game has no `InputPlugin`, so it takes no input".to_owned(),
                remedy,
            });
        }
        let window = self.route(world, input);
        match *input {
            Input::Key { key, pressed, repeat, ref logical, ref text } => {
                let ((key_code, logical_key), text) =
                    (self.key(key, logical), text.as_deref().map(Into::into));
                from_window(
                    world,
                    KeyboardInput { key_code, logical_key, state: state(pressed), text, repeat, window },
                );
            }
            Input::Mouse(button, pressed) => {
                let button = match button {
                    input::MouseButton::Other(number) => MouseButton::Other(number),
                    named => unit_variant(&named.to_string()).unwrap_or(MouseButton::Left),
                };
                from_window(world, MouseButtonInput { button, state: state(pressed), window });
            }
            Input::Scroll([x, y], unit) => {
                let unit =
                    if unit == ScrollUnit::Lines { MouseScrollUnit::Line } else { MouseScrollUnit::Pixel };
                from_window(world, MouseWheel { unit, x, y, window, phase: TouchPhase::Moved });
            }
            Input::Look(delta) => from_window(world, MouseMotion { delta: delta.into() }),
            Input::Touch { id, phase, position } => {
                let phase = match phase {
                    input::TouchPhase::Started => TouchPhase::Started,
                    input::TouchPhase::Moved => TouchPhase::Moved,
                    input::TouchPhase::Ended => TouchPhase::Ended,
                    input::TouchPhase::Cancelled => TouchPhase::Canceled,
                };
                from_window(world, TouchInput { phase, position: position.into(), window, force: None, id });
            }
            Input::PadConnection(number, connected) => {
                let connection = match connected {
                    true => GamepadConnection::Connected {
                        name: format!("Pad {number}"),
                        vendor_id: None,
                        product_id: None,
                    },
                    false => GamepadConnection::Disconnected,
                };
                let pad = self.pad(world, number);
                from_pad(world, GamepadConnectionEvent::new(pad, connection));
            }
            Input::PadButton(number, button, value) => {
                let button = match button {
                    input::PadButton::Other(number) => GamepadButton::Other(number.into()),
                    named => unit_variant(&named.to_string()).unwrap_or(GamepadButton::South),
                };
                let pad = self.pad(world, number);
                from_pad(world, RawGamepadButtonChangedEvent::new(pad, button, value));
            }
            Input::PadAxis(number, axis, value) => {
                let axis = match axis {
                    input::PadAxis::Other(number) => GamepadAxis::Other(number.into()),
                    named => unit_variant(&named.to_string()).unwrap_or(GamepadAxis::LeftStickX),
                };
                let pad = self.pad(world, number);
                from_pad(world, RawGamepadAxisChangedEvent::new(pad, axis, value));
            }
            Input::PadButtonCode(number, code, value) => {
                let (pad, button) =
                    (self.pad(world, number), GamepadButton::Other(version::pad_control(code)?));
                from_pad(world, RawGamepadButtonChangedEvent::new(pad, button, value));
            }
            Input::PadAxisCode(number, code, value) => {
                let (pad, axis) = (self.pad(world, number), GamepadAxis::Other(version::pad_control(code)?));
                from_pad(world, RawGamepadAxisChangedEvent::new(pad, axis, value));
            }
            Input::Pointer(at) => {
                Windows::with(world, |windows, world| windows.point(world, window, Some(at.into())))?
            }
            Input::PointerLeave => Windows::with(world, |windows, world| windows.point(world, window, None))?,
            Input::Focus(focused) => {
                Windows::with(world, |windows, world| windows.focus(world, window, focused))?
            }
            Input::Resize(size, scale) => {
                Windows::with(world, |windows, world| windows.resize(world, window, size.into(), scale))?
            }
            Input::CloseWindow if window == Entity::PLACEHOLDER => {
                return Err(Problem::Unplayable {
                    reason: "the game has no window to close".to_owned(),
                    remedy: None,
                });
            }
            Input::CloseWindow => from_window(world, WindowCloseRequested { window }),
            Input::Drop(_) if window == Entity::PLACEHOLDER => {
                let reason = "the game has no window to drop a file on".to_owned();
                return Err(Problem::Unplayable { reason, remedy: None });
            }
            Input::Drop(ref file) => {
                from_window(world, FileDragAndDrop::HoveredFile { window, path_buf: file.clone() });
                from_window(world, FileDragAndDrop::DroppedFile { window, path_buf: file.clone() });
            }
            Input::Compose(ref text) => {
                from_window(
                    world,
                    Ime::Preedit { window, value: text.clone(), cursor: Some((text.len(), text.len())) },
                );
                from_window(world, Ime::Preedit { window, value: String::new(), cursor: None });
                from_window(world, Ime::Commit { window, value: text.clone() });
            }
            // `Input` is open to additions, so the compiler cannot ask for their arms.
            _ => {
                return Err(Problem::Unplayable {
                    reason: format!("Bevy cannot be sent {input:?}"),
                    remedy: None,
                });
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_in_a_file_is_one_of_bevys() {
        for key in keys::KeyCode::all().skip(1) {
            assert_eq!(
                unit_variant::<KeyCode>(key.name()).map(|code| format!("{code:?}")).as_deref(),
                Some(key.name())
            );
        }
        assert!(
            input::MouseButton::NAMED.iter().all(|(name, _)| unit_variant::<MouseButton>(name).is_some())
        );
        assert!(
            input::PadButton::NAMED.iter().all(|(name, _)| unit_variant::<GamepadButton>(name).is_some())
        );
        assert!(input::PadAxis::NAMED.iter().all(|(name, _)| unit_variant::<GamepadAxis>(name).is_some()));
    }
}
