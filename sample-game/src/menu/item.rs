//! Everything that a menu can offer, and the setting behind it.

use bevy::prelude::*;

use crate::{
    language::say,
    play::SEATING,
    settings::{self, Settings},
};

const SHAKE_STEP: isize = 10;

#[derive(Component, Reflect, Default, Clone, Copy, PartialEq)]
#[reflect(Component)]
pub(super) enum Item {
    #[default]
    NewGame,
    Options,
    Quit,
    Back,
    StartMatch,
    Pause,
    Resume,
    Rematch,
    MainMenu,
    KeepName,
    CancelName,
    Pilot(usize),
    Players,
    Bots,
    Lives,
    Shake,
    Sparks,
    Announcer,
    EnergyShield,
    Ricochet,
    RapidFire,
    Duel,
}

impl Item {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::NewGame => "New Game",
            Self::Options => "Options",
            Self::Quit => "Quit",
            Self::Back => "Back",
            Self::StartMatch => "Start",
            Self::Pause => "Pause",
            Self::Resume => "Resume",
            Self::Rematch => "Rematch",
            Self::MainMenu => "Main Menu",
            Self::KeepName => "Done",
            Self::CancelName => "Cancel",
            Self::Pilot(seat) => SEATING[seat].title,
            Self::Players => "Pilots",
            Self::Bots => "Bots",
            Self::Lives => "Lives",
            Self::Shake => "Screen shake",
            Self::Sparks => "Sparks",
            Self::Announcer => "Announcer",
            Self::EnergyShield => "Energy shield",
            Self::Ricochet => "Ricochet",
            Self::RapidFire => "Rapid fire",
            Self::Duel => "Duel",
        }
    }

    /// What stands to the right of the label. A plain button has nothing there.
    pub(super) fn value(self, settings: &Settings) -> Option<String> {
        let on_or_off = |is_on| say(if is_on { "On" } else { "Off" }).to_owned();
        Some(match self {
            Self::Pilot(seat) if seat < settings.humans() => settings.names[seat].clone(),
            Self::Pilot(seat) => format!("{} (bot)", settings.names[seat]),
            Self::Players => format!("< {} >", settings.players),
            Self::Bots => format!("< {} >", settings.bots),
            Self::Lives => format!("< {} >", settings.lives),
            Self::Shake => format!("{}%", settings.shake_percent),
            Self::Sparks => on_or_off(settings.sparks),
            Self::Announcer => on_or_off(settings.announcer),
            Self::EnergyShield => on_or_off(settings.mutators.energy_shield),
            Self::Ricochet => on_or_off(settings.mutators.ricochet),
            Self::RapidFire => on_or_off(settings.mutators.rapid_fire),
            Self::Duel => on_or_off(settings.mutators.duel),
            _ => return None,
        })
    }

    /// A line of help for the item in focus.
    pub(super) fn hint(self) -> &'static str {
        match self {
            Self::Pilot(seat) => SEATING[seat].keys.help,
            Self::Bots => "The computer takes the last seats",
            Self::EnergyShield => "Every ship starts with a shield that takes one hit",
            Self::Ricochet => "Lasers bounce twice, and then hit their owner too",
            Self::RapidFire => "Twice the lasers",
            Self::Duel => "No drones: the last pilot flying wins",
            Self::StartMatch => "Hold fire to strafe. Dash through drones to ram them",
            Self::KeepName | Self::CancelName => "Type a name, or spell it with the d-pad",
            _ => "",
        }
    }

    pub(super) fn is_offered(self, settings: &Settings) -> bool {
        !matches!(self, Self::Pilot(seat) if seat >= settings.players)
    }

    /// Left, right and the wheel: numbers stop at their ends, and switches go off or on.
    pub(super) fn adjust(self, by: isize, settings: &mut Settings) {
        let add = |number: &mut usize, by| *number = number.saturating_add_signed(by);
        match self {
            Self::Players => add(&mut settings.players, by),
            Self::Bots => add(&mut settings.bots, by),
            Self::Lives => add(&mut settings.lives, by),
            Self::Shake => add(&mut settings.shake_percent, by * SHAKE_STEP),
            _ => self.switch(settings, |_| by > 0),
        }
        settings.keep_in_range();
    }

    /// A click or a confirmation: numbers go round, and switches flip.
    pub(super) fn cycle(self, settings: &mut Settings) {
        let next = |number: usize, range: std::ops::RangeInclusive<usize>| {
            if number < *range.end() { number + 1 } else { *range.start() }
        };
        match self {
            Self::Players => settings.players = next(settings.players, settings::PLAYERS),
            Self::Bots => settings.bots = next(settings.bots, 0..=settings.players - 1),
            Self::Lives => settings.lives = next(settings.lives, settings::LIVES),
            _ => self.switch(settings, |is_on| !is_on),
        }
        settings.keep_in_range();
    }

    fn switch(self, settings: &mut Settings, change: impl Fn(bool) -> bool) {
        let is_on = match self {
            Self::Sparks => &mut settings.sparks,
            Self::Announcer => &mut settings.announcer,
            Self::EnergyShield => &mut settings.mutators.energy_shield,
            Self::Ricochet => &mut settings.mutators.ricochet,
            Self::RapidFire => &mut settings.mutators.rapid_fire,
            Self::Duel => &mut settings.mutators.duel,
            _ => return,
        };
        *is_on = change(*is_on);
    }
}
