//! Making what a device reports fit for a file.

use crate::input::Input;
use crate::model::Channel;

/// The input with its numbers cut to what a person can tell apart, so that they are short to write.
pub fn rounded(input: Input) -> Input {
    // Adding 0 makes 0 of -0.
    let to = |parts: f64| move |value: f32| ((f64::from(value) * parts).round() / parts) as f32 + 0.0;
    let (tenths, hundredths) = (to(10.0), to(100.0));
    match input {
        Input::Pointer(position) => Input::Pointer(position.map(tenths)),
        Input::Touch { id, phase, position } => Input::Touch { id, phase, position: position.map(tenths) },
        Input::Look(delta) => Input::Look(delta.map(hundredths)),
        Input::Scroll(delta, unit) => Input::Scroll(delta.map(hundredths), unit),
        Input::PadButton(pad, button, value) => Input::PadButton(pad, button, hundredths(value)),
        Input::PadAxis(pad, axis, value) => Input::PadAxis(pad, axis, hundredths(value)),
        Input::PadButtonCode(pad, code, value) => Input::PadButtonCode(pad, code, hundredths(value)),
        Input::PadAxisCode(pad, code, value) => Input::PadAxisCode(pad, code, hundredths(value)),
        Input::Key { .. }
        | Input::PointerLeave
        | Input::Mouse(..)
        | Input::PadConnection(..)
        | Input::Focus(_)
        | Input::Resize(..)
        | Input::CloseWindow
        | Input::Drop(_)
        | Input::Compose(_) => input,
    }
}

/// The nearest input that a file can hold, if there is one.
pub(super) fn storable(input: Input) -> Option<Input> {
    // Far beyond any screen, and low enough for sums of them to stay finite.
    let is_sane = |numbers: &[f32]| numbers.iter().all(|number| number.abs() < 1e30);
    let pressed = |button: Channel, value: f32| {
        is_sane(&[value]).then(|| button.input([value.clamp(0.0, 1.0) + 0.0, 0.0]))
    };
    let pushed =
        |axis: Channel, value: f32| is_sane(&[value]).then(|| axis.input([value.clamp(-1.0, 1.0), 0.0]));
    match input {
        Input::Key { key, pressed, repeat, logical, text } => {
            let writable = |text: &String| !text.is_empty() && !text.contains('\0');
            let logical = Some(logical).filter(writable).unwrap_or_else(|| "Unidentified".to_owned());
            Some(Input::Key { key, pressed, repeat, logical, text: text.filter(writable) })
        }
        Input::Pointer(pair)
        | Input::Look(pair)
        | Input::Scroll(pair, _)
        | Input::Touch { position: pair, .. } => is_sane(&pair).then_some(input),
        Input::PadButton(pad, button, value) => pressed(Channel::PadButton(pad, button), value),
        Input::PadButtonCode(pad, code, value) => pressed(Channel::numbered_button(pad, code), value),
        Input::PadAxis(pad, axis, value) => pushed(Channel::PadAxis(pad, axis), value),
        Input::PadAxisCode(pad, code, value) => pushed(Channel::numbered_axis(pad, code), value),
        // A minimised window has no size on some systems.
        Input::Resize(size, scale) => {
            let fits = size.iter().all(|side| *side > 0.0 && *side <= crate::read::LARGEST_SIDE);
            (fits && scale.is_none_or(|scale| crate::read::SCALES.contains(&scale))).then_some(input)
        }
        Input::Compose(ref text) => (!text.is_empty() && !text.contains('\0')).then_some(input),
        Input::PointerLeave
        | Input::Mouse(..)
        | Input::PadConnection(..)
        | Input::Focus(_)
        | Input::Drop(_)
        | Input::CloseWindow => Some(input),
    }
}
