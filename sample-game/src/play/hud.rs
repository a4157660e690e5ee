//! The bar above the arena: a card for each pilot, and the wave.

use bevy::prelude::*;

use super::{
    SEATING,
    announcer::Banner,
    player::Player,
    score::Score,
    wave::{LAST_WAVE, Waves},
};
use crate::{
    art::{self, Art, Icon, text},
    screen::{Screen, canvas_node},
    settings::Settings,
};

#[derive(Component, Clone, Copy)]
pub(super) enum Readout {
    Lives(usize),
    Points(usize),
    Combo(usize),
    Wave,
}

pub(super) fn spawn(mut commands: Commands, settings: Res<Settings>, art: Res<Art>) {
    let bar = Node {
        width: percent(100),
        height: px(34),
        padding: UiRect::horizontal(px(8)),
        align_items: AlignItems::Center,
        justify_content: JustifyContent::SpaceBetween,
        ..default()
    };
    let banner = (
        Name::new("Announcer"),
        Banner,
        text("", 22.0, art::INK),
        TextShadow { offset: Vec2::splat(1.5), color: art::NIGHT },
        Node { top: px(52), ..default() },
    );
    commands.spawn((Name::new("HUD"), DespawnOnExit(Screen::Match), canvas_node())).with_children(|hud| {
        hud.spawn(bar).with_children(|bar| {
            for seat in 0..settings.players {
                if seat == settings.players / 2 {
                    let words = text("", 12.0, art::FAINT_INK);
                    bar.spawn((Name::new("Progress"), Readout::Wave, words));
                }
                bar.spawn(card(seat, &settings.names[seat], &art));
            }
        });
        hud.spawn(banner);
    });
}

fn card(seat: usize, name: &str, art: &Art) -> impl Bundle + use<> {
    let color = SEATING[seat].color;
    let at = |left: i32, top: i32| Node {
        position_type: PositionType::Absolute,
        left: px(left),
        top: px(top),
        ..default()
    };
    let readout = |name, readout, size, color| (Name::new(name), readout, text("", size, color));
    (
        Name::new(SEATING[seat].title),
        Node { width: px(132), height: px(27), border_radius: BorderRadius::all(px(4)), ..default() },
        BackgroundColor(art::PANEL),
        children![
            (art.image_node(Icon::Ship, color), at(5, 5)),
            (readout("Lives", Readout::Lives(seat), 14.0, color), at(24, 5)),
            (Name::new("Name"), text(name.to_owned(), 9.0, color), at(44, 1)),
            (readout("Points", Readout::Points(seat), 13.0, art::INK), at(44, 11)),
            (readout("Combo", Readout::Combo(seat), 16.0, color), at(107, 4)),
        ],
    )
}

pub(super) fn update(
    settings: Res<Settings>,
    waves: Res<Waves>,
    players: Query<(&Player, &Score)>,
    mut readouts: Query<(&Readout, &mut Text)>,
) {
    let pilot = |seat| players.iter().find(|(player, _)| player.seat == seat);
    for (readout, mut text) in &mut readouts {
        let words = match *readout {
            Readout::Lives(seat) => pilot(seat).map(|(player, _)| player.lives.to_string()),
            Readout::Points(seat) => pilot(seat).map(|(_, score)| score.points.to_string()),
            Readout::Combo(seat) => {
                pilot(seat).filter(|(_, score)| score.combo > 1).map(|(_, score)| format!("x{}", score.combo))
            }
            Readout::Wave if settings.mutators.duel => Some("DUEL".to_owned()),
            Readout::Wave => Some(format!("WAVE {}/{LAST_WAVE}", waves.number.max(1))),
        };
        art::rewrite(&mut text, &words.unwrap_or_default());
    }
}
