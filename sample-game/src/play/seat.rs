//! What belongs to each of the four seats.

use bevy::prelude::*;

use crate::{art, settings::SEATS};

pub(crate) struct Seat {
    pub(crate) title: &'static str,
    pub(crate) color: Color,
    pub(crate) keys: Keys,
    pub(super) home: Vec2,
}

pub(crate) struct Keys {
    pub(crate) help: &'static str,
    pub(super) up_left_down_right: [KeyCode; 4],
    pub(super) fire: KeyCode,
    pub(super) dash: KeyCode,
}

pub(crate) const SEATING: [Seat; SEATS] = {
    use KeyCode::*;
    [
        Seat {
            title: "Player One",
            color: art::ACCENT,
            home: Vec2::new(-200.0, 0.0),
            keys: Keys {
                help: "WASD to fly, Space to fire, Q to dash",
                up_left_down_right: [KeyW, KeyA, KeyS, KeyD],
                fire: Space,
                dash: KeyQ,
            },
        },
        Seat {
            title: "Player Two",
            color: Color::srgb_u8(255, 215, 70),
            home: Vec2::new(200.0, 0.0),
            keys: Keys {
                help: "Arrows to fly, full stop to fire, comma to dash",
                up_left_down_right: [ArrowUp, ArrowLeft, ArrowDown, ArrowRight],
                fire: Period,
                dash: Comma,
            },
        },
        Seat {
            title: "Player Three",
            color: Color::srgb_u8(130, 255, 110),
            home: Vec2::new(0.0, 120.0),
            keys: Keys {
                help: "IJKL to fly, H to fire, U to dash",
                up_left_down_right: [KeyI, KeyJ, KeyK, KeyL],
                fire: KeyH,
                dash: KeyU,
            },
        },
        Seat {
            title: "Player Four",
            color: art::INK,
            home: Vec2::new(0.0, -120.0),
            keys: Keys {
                help: "Keypad 8456 to fly, 0 to fire, 7 to dash",
                up_left_down_right: [Numpad8, Numpad4, Numpad5, Numpad6],
                fire: Numpad0,
                dash: Numpad7,
            },
        },
    ]
};
