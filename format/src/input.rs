//! What a device reports within one frame: the player's output, and the recorder's input.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::keys::KeyCode;

/// One report of a device. Positions are logical pixels from the window's top left.
///
/// ```
/// # use retake_format::{input::Input, keys::KeyCode};
/// fn jumps(input: &Input) -> bool {
///     matches!(input, Input::Key { key, pressed: true, repeat: false, .. } if key.name() == "Space")
/// }
///
/// let space = KeyCode::named("Space").unwrap();
/// assert!(jumps(&Input::key(space, true)));
/// assert!(!jumps(&Input::Pointer([10.0, 20.0])));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Input {
    /// A key goes down, repeats or goes up.
    Key {
        /// The physical key.
        key: KeyCode,
        /// Down, or up.
        pressed: bool,
        /// Whether the system repeats a key that is already down.
        repeat: bool,
        /// What it means under the layout: see [`KeyCode::meaning`].
        logical: String,
        /// What it types.
        text: Option<String>,
    },
    /// The pointer is here now.
    Pointer([f32; 2]),
    /// The pointer has left the window.
    PointerLeave,
    /// A mouse button goes down (true) or up.
    Mouse(MouseButton, bool),
    /// The wheel turns.
    Scroll([f32; 2], ScrollUnit),
    /// Raw mouse motion.
    Look([f32; 2]),
    /// A finger lands, moves or lifts.
    Touch {
        /// Which finger.
        id: u64,
        /// What it does.
        phase: TouchPhase,
        /// Where.
        position: [f32; 2],
    },
    /// The pad with this number comes (true) or goes.
    PadConnection(u8, bool),
    /// A button of the pad with this number has a new value, from 0 to 1.
    PadButton(u8, PadButton, f32),
    /// An axis of the pad with this number has a new value, from -1 to 1.
    PadAxis(u8, PadAxis, f32),
    /// The window gains (true) or loses focus.
    Focus(bool),
    /// The window has a new logical size, and perhaps a new scale factor.
    Resize([f32; 2], Option<f32>),
    /// As [`Self::PadButton`], for a button whose number is above 255. A replay gives a lesser number
    /// as [`PadButton::Other`].
    PadButtonCode(u8, u32, f32),
    /// As [`Self::PadAxis`], for an axis whose number is above 255. A replay gives a lesser number as
    /// [`PadAxis::Other`].
    PadAxisCode(u8, u32, f32),
    /// The window's close button is pressed.
    CloseWindow,
    /// An input method gives this finished text.
    Compose(String),
    /// This file is dropped on the window.
    Drop(PathBuf),
}

impl Input {
    /// A press or a release of a key, with the meaning and text that it has on a US layout without Shift.
    pub fn key(key: KeyCode, pressed: bool) -> Self {
        let logical = key.meaning(false);
        let text = KeyCode::text_of(&logical).filter(|_| pressed).map(str::to_owned);
        Self::Key { key, pressed, repeat: false, logical, text }
    }
}

/// What a finger does.
///
/// ```
/// # use retake_format::input::{Input, TouchPhase};
/// let input = Input::Touch { id: 0, phase: TouchPhase::Ended, position: [40.0, 80.0] };
/// let lifts = matches!(input, Input::Touch { phase: TouchPhase::Ended | TouchPhase::Cancelled, .. });
/// assert!(lifts);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TouchPhase {
    /// It lands.
    Started,
    /// It moves.
    Moved,
    /// It lifts.
    Ended,
    /// The system takes it away.
    Cancelled,
}

/// What wheel motion is counted in.
///
/// ```
/// # use retake_format::input::{Input, ScrollUnit};
/// let pixels = match Input::Scroll([0.0, 2.0], ScrollUnit::Lines) {
///     Input::Scroll([_, lines], ScrollUnit::Lines) => lines * 16.0,
///     Input::Scroll([_, pixels], ScrollUnit::Pixels) => pixels,
///     _ => 0.0,
/// };
/// assert_eq!(pixels, 32.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ScrollUnit {
    /// Notches of a wheel.
    Lines,
    /// Pixels, as from a touchpad.
    Pixels,
}

/// Declares a kind of control whose members have Bevy's names, or else a number.
macro_rules! controls {
    ($(#[$doc:meta])* $kind:ident($number:ty): $($name:ident)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum $kind {
            $(#[doc = concat!("`", stringify!($name), "`.")] $name,)*
            /// One without a name; a file gives its number.
            Other($number),
        }

        impl $kind {
            /// Every one that has a name, with that name.
            pub const NAMED: &[(&str, Self)] = &[$((stringify!($name), Self::$name)),*];
        }

        impl std::fmt::Display for $kind {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self {
                    $(Self::$name => f.write_str(stringify!($name)),)*
                    Self::Other(number) => number.fmt(f),
                }
            }
        }
    };
}

controls! {
    /// A button of a mouse.
    ///
    /// ```
    /// # use retake_format::input::{Input, MouseButton};
    /// let fires = |input: &Input| *input == Input::Mouse(MouseButton::Left, true);
    /// assert!(!fires(&Input::Mouse(MouseButton::Other(9), true)));
    /// ```
    MouseButton(u16): Left Right Middle Back Forward
}

controls! {
    /// A button of a pad.
    ///
    /// ```
    /// # use retake_format::input::{Input, PadButton};
    /// let jumps = |input| matches!(input, Input::PadButton(_, PadButton::South, value) if value > 0.5);
    /// assert!(jumps(Input::PadButton(0, PadButton::South, 1.0)));
    /// ```
    PadButton(u8): South East North West C Z LeftTrigger LeftTrigger2 RightTrigger RightTrigger2
        Select Start Mode LeftThumb RightThumb DPadUp DPadDown DPadLeft DPadRight
}

controls! {
    /// An axis of a pad.
    ///
    /// ```
    /// # use retake_format::input::{Input, PadAxis};
    /// let mut steering = 0.0;
    /// if let Input::PadAxis(0, PadAxis::LeftStickX, value) = Input::PadAxis(0, PadAxis::LeftStickX, -0.5) {
    ///     steering = value;
    /// }
    /// assert_eq!(steering, -0.5);
    /// ```
    PadAxis(u8): LeftStickX LeftStickY LeftZ RightStickX RightStickY RightZ
}
