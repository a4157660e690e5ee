//! Naming a pilot: typed, or spelt a letter at a time as on an arcade cabinet.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
};

use super::Gesture;
use crate::{art, screen::Screen, settings::Settings};

const LONGEST_NAME: usize = 10;

#[derive(Resource, Reflect, Default)]
#[reflect(Resource)]
pub(super) struct NameDraft {
    pub(super) seat: usize,
    name: String,
}

/// The text that shows the draft.
#[derive(Component)]
pub(super) struct NameField;

impl NameDraft {
    pub(super) fn for_seat(seat: usize) -> Self {
        Self { seat, ..default() }
    }

    /// A blank draft leaves the old name.
    pub(super) fn keep(&self, settings: &mut Settings) {
        let name = self.name.trim();
        if !name.is_empty() {
            settings.names[self.seat] = name.to_owned();
        }
    }

    fn push(&mut self, letter: char) {
        // Bevy's built-in font has nothing but ASCII.
        if matches!(letter, ' '..='~') && self.name.len() < LONGEST_NAME {
            self.name.push(letter);
        }
    }

    fn erase(&mut self) {
        self.name.pop();
    }

    fn roll_last_letter(&mut self, by: isize) {
        let last = self.name.pop().filter(char::is_ascii_uppercase);
        let place = last.map_or(0, |letter| letter as isize - 'A' as isize + by);
        self.push(char::from(b'A' + place.rem_euclid(26) as u8));
    }
}

/// Runs on every screen, so that what was pressed before this one opened is not typed into it.
pub(super) fn edit(
    mut keys: MessageReader<KeyboardInput>,
    mut gestures: MessageReader<Gesture>,
    screen: Res<State<Screen>>,
    mut draft: ResMut<NameDraft>,
) {
    if *screen.get() != Screen::NameEntry {
        keys.clear();
        gestures.clear();
        return;
    }
    for key in keys.read().filter(|key| key.state.is_pressed()) {
        if key.logical_key == Key::Backspace {
            draft.erase();
        } else if let Some(text) = &key.text {
            text.chars().for_each(|letter| draft.push(letter));
        }
    }
    for gesture in gestures.read() {
        match *gesture {
            Gesture::Step(by) => draft.roll_last_letter(by),
            Gesture::Adjust(1..) => draft.push('A'),
            Gesture::Adjust(_) => draft.erase(),
            _ => {}
        }
    }
}

pub(super) fn show(draft: Res<NameDraft>, mut field: Single<&mut Text, With<NameField>>) {
    art::rewrite(&mut field, &format!("{}_", draft.name));
}
