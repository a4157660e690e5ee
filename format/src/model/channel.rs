//! The values that devices report: positions, motion, and the buttons and axes of pads.

#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use serde::{Deserialize, Serialize};

use crate::input::{Input, PadAxis, PadButton, ScrollUnit, TouchPhase};

/// Something that has a value, which a recorded path can drive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Channel {
    /// The pointer's position.
    Pointer,
    /// Raw mouse motion on that frame.
    Look,
    /// Wheel motion on that frame.
    Scroll(ScrollUnit),
    /// The position of the finger with this id, which a `Touch` holds down.
    Touch(u64),
    /// A pad's axis; only the first number of a sample counts.
    PadAxis(u8, PadAxis),
    /// A pad's analogue button; only the first number of a sample counts.
    PadButton(u8, PadButton),
    /// As [`Self::PadAxis`], for a number above 255.
    PadAxisCode(u8, u32),
    /// As [`Self::PadButton`], for a number above 255.
    PadButtonCode(u8, u32),
}

impl Channel {
    /// The button with this number. Each number has one channel, whatever its size.
    pub fn numbered_button(pad: u8, number: u32) -> Self {
        u8::try_from(number)
            .map_or(Self::PadButtonCode(pad, number), |number| Self::PadButton(pad, PadButton::Other(number)))
    }

    /// The axis with this number. Each number has one channel, whatever its size.
    pub fn numbered_axis(pad: u8, number: u32) -> Self {
        u8::try_from(number)
            .map_or(Self::PadAxisCode(pad, number), |number| Self::PadAxis(pad, PadAxis::Other(number)))
    }

    /// The pad that it belongs to.
    pub fn pad(self) -> Option<u8> {
        match self {
            Self::PadAxis(pad, _)
            | Self::PadButton(pad, _)
            | Self::PadAxisCode(pad, _)
            | Self::PadButtonCode(pad, _) => Some(pad),
            Self::Pointer | Self::Look | Self::Scroll(_) | Self::Touch(_) => None,
        }
    }

    /// What the device reports when the channel has this value.
    pub fn input(self, value: [f32; 2]) -> Input {
        match self {
            Self::Pointer => Input::Pointer(value),
            Self::Look => Input::Look(value),
            Self::Scroll(unit) => Input::Scroll(value, unit),
            Self::Touch(id) => Input::Touch { id, phase: TouchPhase::Moved, position: value },
            Self::PadAxis(pad, axis) => Input::PadAxis(pad, axis, value[0]),
            Self::PadButton(pad, button) => Input::PadButton(pad, button, value[0]),
            Self::PadAxisCode(pad, code) => Input::PadAxisCode(pad, code, value[0]),
            Self::PadButtonCode(pad, code) => Input::PadButtonCode(pad, code, value[0]),
        }
    }
}
