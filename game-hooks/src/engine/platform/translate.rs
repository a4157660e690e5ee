//! Bevy's reports of real devices, as a replay's inputs.

use bevy::input::gamepad::{GamepadConnectionEvent, RawGamepadEvent};
use bevy::input::keyboard::Key;
use bevy::input::mouse::MouseScrollUnit;
use bevy::input::touch::TouchPhase;
use bevy::prelude::*;
use bevy::reflect::enums::Enum;
use bevy::window::WindowEvent;
use retake_format::input::{self, Input, ScrollUnit};
use retake_format::keys;

fn named<T: Copy>(names: &[(&str, T)], control: &dyn Enum) -> Option<T> {
    names.iter().find(|(name, _)| *name == control.variant_name()).map(|(_, control)| *control)
}

/// `None` for what is no input, or is for another window than `primary`.
pub(crate) fn from_window(event: &WindowEvent, primary: Entity) -> Option<Input> {
    let (window, input) = match event {
        WindowEvent::KeyboardInput(press) => {
            let logical = match &press.logical_key {
                Key::Character(characters) => characters.to_string(),
                Key::Dead(accent) => format!("Dead{}", String::from_iter(*accent)),
                named => named.variant_name().to_owned(),
            };
            let key =
                keys::KeyCode::named(press.key_code.variant_name()).unwrap_or(keys::KeyCode::UNIDENTIFIED);
            let text = press.text.as_ref().filter(|_| press.state.is_pressed()).map(ToString::to_string);
            (
                primary,
                Input::Key { key, pressed: press.state.is_pressed(), repeat: press.repeat, logical, text },
            )
        }
        WindowEvent::MouseButtonInput(press) => {
            let button = match press.button {
                MouseButton::Other(number) => input::MouseButton::Other(number),
                button => named(input::MouseButton::NAMED, &button)?,
            };
            (press.window, Input::Mouse(button, press.state.is_pressed()))
        }
        WindowEvent::MouseWheel(wheel) => {
            let unit =
                if wheel.unit == MouseScrollUnit::Line { ScrollUnit::Lines } else { ScrollUnit::Pixels };
            (wheel.window, Input::Scroll([wheel.x, wheel.y], unit))
        }
        WindowEvent::TouchInput(touch) => {
            let phase = match touch.phase {
                TouchPhase::Started => input::TouchPhase::Started,
                TouchPhase::Moved => input::TouchPhase::Moved,
                TouchPhase::Ended => input::TouchPhase::Ended,
                TouchPhase::Canceled => input::TouchPhase::Cancelled,
            };
            (touch.window, Input::Touch { id: touch.id, phase, position: touch.position.into() })
        }
        WindowEvent::MouseMotion(motion) => (primary, Input::Look(motion.delta.into())),
        WindowEvent::CursorMoved(moved) => (moved.window, Input::Pointer(moved.position.into())),
        WindowEvent::CursorLeft(left) => (left.window, Input::PointerLeave),
        WindowEvent::WindowFocused(focus) => (focus.window, Input::Focus(focus.focused)),
        WindowEvent::WindowResized(resized) => {
            (resized.window, Input::Resize([resized.width, resized.height], None))
        }
        WindowEvent::WindowCloseRequested(close) => (close.window, Input::CloseWindow),
        WindowEvent::Ime(Ime::Commit { window, value }) => (*window, Input::Compose(value.clone())),
        WindowEvent::FileDragAndDrop(FileDragAndDrop::DroppedFile { window, path_buf }) => {
            (*window, Input::Drop(path_buf.clone()))
        }
        _ => return None,
    };
    (window == primary).then_some(input)
}

/// Numbers pads in the order in which they first connect.
#[derive(Default)]
pub(crate) struct Pads(Vec<Entity>);

impl Pads {
    fn number(&mut self, pad: Entity) -> Option<u8> {
        if !self.0.contains(&pad) {
            self.0.push(pad);
        }
        self.0.iter().position(|known| *known == pad)?.try_into().ok()
    }

    /// Pads that are there from the start are announced only on this queue.
    pub(crate) fn connection(&mut self, event: &GamepadConnectionEvent) -> Option<Input> {
        Some(Input::PadConnection(self.number(event.gamepad)?, event.connected()))
    }

    /// `None` for a connection, which [`Self::connection`] takes.
    #[allow(clippy::useless_conversion, reason = "Bevy 0.20 numbers a pad's controls in more bits")]
    pub(crate) fn translate(&mut self, event: &RawGamepadEvent) -> Option<Input> {
        match event {
            RawGamepadEvent::Connection(_) => None,
            RawGamepadEvent::Button(changed) => {
                let (pad, value) = (self.number(changed.gamepad)?, changed.value);
                // The recorder gives a number up to 255 its shorter form.
                Some(match changed.button {
                    GamepadButton::Other(code) => Input::PadButtonCode(pad, code.into(), value),
                    button => Input::PadButton(pad, named(input::PadButton::NAMED, &button)?, value),
                })
            }
            RawGamepadEvent::Axis(changed) => {
                let (pad, value) = (self.number(changed.gamepad)?, changed.value);
                Some(match changed.axis {
                    GamepadAxis::Other(code) => Input::PadAxisCode(pad, code.into(), value),
                    axis => Input::PadAxis(pad, named(input::PadAxis::NAMED, &axis)?, value),
                })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::input::InputPlugin;

    use super::*;
    use crate::engine::platform::devices::Devices;

    #[test]
    fn a_pad_control_with_no_name_comes_back_with_its_number() {
        let mut app = App::new();
        app.add_plugins(InputPlugin);
        let mut devices = Devices::new(&mut app);
        for code in [200, 0x1_0123] {
            for input in [Input::PadButtonCode(0, code, 1.0), Input::PadAxisCode(0, code, -0.5)] {
                let fits = code < 256 || cfg!(feature = "bevy-0-20");
                assert_eq!(devices.deliver(app.world_mut(), &input).is_ok(), fits);
                let events =
                    Vec::from_iter(app.world_mut().resource_mut::<Messages<RawGamepadEvent>>().drain());
                let heard = events.first().and_then(|event| Pads::default().translate(event));
                assert_eq!(heard, fits.then_some(input));
            }
        }
    }
}
