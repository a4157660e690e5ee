//! A game of menus on Bevy's UI: buy, smelt, forge and sell. It is played with the mouse alone.

mod smith;

use bevy::prelude::*;
use bevy::ui::InteractionDisabled;
use bevy::ui_widgets::{Activate, Button};

use self::smith::{Deed, Item, Smith};
use crate::{clipboard, hud};

#[derive(States, Reflect, Default, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Room {
    #[default]
    Home,
    Market,
    Forge,
}

const ROOMS: [Room; 3] = [Room::Home, Room::Market, Room::Forge];

impl Room {
    fn deeds(self) -> &'static [(&'static str, Deed)] {
        match self {
            Self::Home => &[("Sleep", Deed::Sleep), ("Wield or sheathe", Deed::Wield), ("Hunt", Deed::Hunt)],
            Self::Market => &[
                ("Buy ore", Deed::Buy(Item::Ore)),
                ("Buy wood", Deed::Buy(Item::Wood)),
                ("Sell wood", Deed::Sell(Item::Wood)),
                ("Sell ore", Deed::Sell(Item::Ore)),
                ("Sell ingot", Deed::Sell(Item::Ingot)),
                ("Sell sword", Deed::Sell(Item::Sword)),
                ("Buy back", Deed::BuyBack),
                ("Show voucher", Deed::ShowVoucher),
            ],
            Self::Forge => &[("Smelt ore", Deed::Smelt), ("Forge sword", Deed::Forge)],
        }
    }
}

pub(super) fn plugin(app: &mut App) {
    clipboard::close(app);
    let refresh = (disable_buttons, status.pipe(hud::show));
    app.init_state::<Room>()
        .register_type_mutable_state::<Room>()
        .init_resource::<Smith>()
        .add_systems(Startup, (hud::spawn, spawn_doors))
        .add_systems(Update, refresh);
    for room in ROOMS {
        app.add_systems(OnEnter(room), spawn_deeds);
    }
}

fn shelf(top: f32) -> Node {
    let (gap, flex_wrap) = (px(4), FlexWrap::Wrap);
    let position_type = PositionType::Absolute;
    Node {
        position_type,
        top: px(top),
        width: px(320),
        flex_wrap,
        row_gap: gap,
        column_gap: gap,
        ..default()
    }
}

fn button(caption: String, shelf: Entity) -> impl Bundle {
    (
        Button,
        Node { width: px(102), height: px(36), ..default() },
        BackgroundColor(Color::BLACK),
        ChildOf(shelf),
        children![(Text(caption), TextFont::from_font_size(12.0))],
    )
}

fn spawn_doors(mut commands: Commands) {
    commands.spawn(Camera2d);
    let doors = commands.spawn((Name::new("Doors"), shelf(200.0))).id();
    for room in ROOMS {
        commands.spawn(button(format!("{room:?}"), doors)).observe(
            move |_: On<Activate>, mut next: ResMut<NextState<Room>>| {
                NextState::set_if_different(&mut next, room)
            },
        );
    }
}

fn spawn_deeds(mut commands: Commands, room: Res<State<Room>>) {
    let deeds = commands.spawn((Name::new("Deeds"), shelf(60.0), DespawnOnExit(*room.get()))).id();
    for &(caption, deed) in room.deeds() {
        commands
            .spawn((button(caption.to_owned(), deeds), deed))
            .observe(move |_: On<Activate>, mut smith: ResMut<Smith>| smith.attempt(deed));
    }
}

fn disable_buttons(
    mut commands: Commands,
    smith: Res<Smith>,
    buttons: Query<(Entity, &Deed, Has<InteractionDisabled>)>,
) {
    for (button, deed, is_disabled) in &buttons {
        match (smith.can(*deed), is_disabled) {
            (true, true) => _ = commands.entity(button).remove::<InteractionDisabled>(),
            (false, false) => _ = commands.entity(button).insert(InteractionDisabled),
            _ => {}
        }
    }
}

fn status(smith: Res<Smith>) -> String {
    smith.to_string()
}
