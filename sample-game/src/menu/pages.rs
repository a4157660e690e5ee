//! What each menu holds.

use bevy::prelude::*;

use super::{
    Item,
    name_entry::{NameDraft, NameField},
    widgets::{column, heading, page, row_node, side_by_side},
};
use crate::{
    art::{self, Art, Icon, text},
    language::say,
    play::{DroneKind, SEATING, Standings},
    screen::{MatchState, Screen},
    settings::Settings,
};

const HEADING_SIZE: f32 = 28.0;

pub(super) fn title(mut commands: Commands, settings: Res<Settings>, art: Res<Art>) {
    page(&mut commands, Screen::Title, "Title", None, |page| {
        page.spawn(heading("ARENA", 72.0, art::ACCENT));
        page.spawn((Name::new("Cast"), side_by_side(14.0))).with_children(|cast| {
            for seat in &SEATING {
                cast.spawn(art.image_node(Icon::Ship, seat.color));
            }
            for drone in DroneKind::ALL.map(DroneKind::model) {
                cast.spawn(art.image_node(drone.icon, drone.color).with_flip_x());
            }
        });
        let tagline = match settings.best_score {
            0 => say("Eight waves. One winner. Mind your friends.").to_owned(),
            best => say("Best score: {}").replace("{}", &best.to_string()),
        };
        page.spawn((Name::new("Tagline"), text(tagline, 12.0, art::FAINT_INK)));
        column(page, &settings, &[Item::NewGame, Item::Options, Item::Quit])
    });
}

pub(super) fn options(mut commands: Commands, settings: Res<Settings>) {
    use Item::{Announcer, Back, Lives, Shake, Sparks};
    let name = "Options Menu";
    page(&mut commands, Screen::Options, name, Some(Back), |page| {
        page.spawn(heading(say("OPTIONS"), HEADING_SIZE, art::ACCENT));
        column(page, &settings, &[Lives, Shake, Sparks, Announcer, Back])
    });
}

pub(super) fn lobby(mut commands: Commands, settings: Res<Settings>) {
    use Item::{Back, Bots, Duel, EnergyShield, Pilot, Players, RapidFire, Ricochet, StartMatch};
    page(&mut commands, Screen::Lobby, "Lobby", Some(Back), |page| {
        page.spawn(heading(say("NEW GAME"), HEADING_SIZE, art::ACCENT));
        let mut items = column(page, &settings, &[StartMatch]);
        page.spawn(side_by_side(12.0)).with_children(|halves| {
            let pilots = [Players, Bots, Pilot(0), Pilot(1), Pilot(2), Pilot(3)];
            let mutators = [EnergyShield, Ricochet, RapidFire, Duel];
            items.extend(column(halves, &settings, &pilots));
            items.extend(column(halves, &settings, &mutators));
        });
        items.extend(column(page, &settings, &[Back]));
        items
    });
}

pub(super) fn name_entry(mut commands: Commands, settings: Res<Settings>, draft: Res<NameDraft>) {
    let seat = &SEATING[draft.seat];
    let (name, way_out) = ("Name Entry", Some(Item::CancelName));
    page(&mut commands, Screen::NameEntry, name, way_out, |page| {
        let question = say("Who is {}?").replace("{}", say(seat.title));
        page.spawn(heading(question, HEADING_SIZE, seat.color));
        page.spawn((
            Node { height: px(44), ..row_node(JustifyContent::Center) },
            BorderColor::all(seat.color),
            children![(Name::new("Name"), NameField, text("_", 24.0, art::INK))],
        ));
        column(page, &settings, &[Item::KeepName, Item::CancelName])
    });
}

pub(super) fn pause(mut commands: Commands, settings: Res<Settings>) {
    use Item::{MainMenu, Resume, Shake};
    let (name, way_out) = ("Pause Menu", Some(Resume));
    page(&mut commands, MatchState::Paused, name, way_out, |page| {
        page.spawn(heading(say("PAUSED"), HEADING_SIZE, art::ACCENT));
        column(page, &settings, &[Resume, Shake, MainMenu])
    });
}

pub(super) fn results(mut commands: Commands, settings: Res<Settings>, standings: Res<Standings>) {
    let way_out = Some(Item::MainMenu);
    page(&mut commands, Screen::Results, "Results", way_out, |page| {
        let (verdict, color) = match standings.winner {
            Some(seat) => (say("{} wins").replace("{}", &settings.names[seat]), SEATING[seat].color),
            None => (say("A draw").to_owned(), art::INK),
        };
        page.spawn(heading(verdict, 40.0, color));
        for standing in &standings.best_first {
            let (name, color) = (&settings.names[standing.seat], SEATING[standing.seat].color);
            page.spawn((
                Name::new("Standing"),
                row_node(JustifyContent::SpaceBetween),
                children![
                    (Name::new("Name"), text(name.clone(), 18.0, color)),
                    (Name::new("Points"), text(standing.points.to_string(), 18.0, art::INK)),
                ],
            ));
        }
        column(page, &settings, &[Item::Rematch, Item::MainMenu])
    });
}
