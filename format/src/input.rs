//! What a device reports within one frame: the player's output, and the recorder's input.

use serde::{Deserialize, Serialize};

use crate::keys::KeyCode;

/// One report of a device. Positions are logical pixels from the window's top left.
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
    MouseButton(u16): Left Right Middle Back Forward
}

controls! {
    /// A button of a pad.
    PadButton(u8): South East North West C Z LeftTrigger LeftTrigger2 RightTrigger RightTrigger2
        Select Start Mode LeftThumb RightThumb DPadUp DPadDown DPadLeft DPadRight
}

controls! {
    /// An axis of a pad.
    PadAxis(u8): LeftStickX LeftStickY LeftZ RightStickX RightStickY RightZ
}
