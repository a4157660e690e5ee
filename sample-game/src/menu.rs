//! The menus. Every device is turned into [`Gesture`]s, which act on the item that has the focus.

mod gesture;
mod item;
mod name_entry;
mod pages;
mod widgets;

use bevy::prelude::*;

use self::{gesture::Gesture, item::Item, name_entry::NameDraft};
use crate::{
    Step,
    screen::{MatchState, Screen},
    settings::Settings,
};

/// The item that keys and pads act on.
#[derive(Resource, Reflect, Default, PartialEq)]
#[reflect(Resource)]
struct Focus(Item);

/// The root of a menu.
#[derive(Component)]
struct Page {
    /// Its items, in the order that the focus goes through them.
    items: Vec<Item>,
    /// What Escape does.
    way_out: Option<Item>,
}

/// An item was clicked, or confirmed while it had the focus.
#[derive(Message)]
struct Chosen(Item);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Focus>()
        .init_resource::<NameDraft>()
        .add_message::<Gesture>()
        .add_message::<Chosen>()
        .add_observer(gesture::click)
        .add_systems(OnEnter(Screen::Title), pages::title)
        .add_systems(OnEnter(Screen::Options), pages::options)
        .add_systems(OnEnter(Screen::Lobby), pages::lobby)
        .add_systems(OnEnter(Screen::NameEntry), pages::name_entry)
        .add_systems(OnEnter(Screen::Results), pages::results)
        .add_systems(OnEnter(MatchState::Paused), pages::pause)
        .add_systems(
            Update,
            (
                gesture::read_keys,
                gesture::read_pads,
                gesture::read_mouse,
                gesture::drag_slider,
                name_entry::edit,
                follow_gestures,
                carry_out_choices,
                widgets::show_focus,
                widgets::show_values,
                name_entry::show,
            )
                .chain()
                .in_set(Step::Menus),
        );
}

fn follow_gestures(
    mut gestures: MessageReader<Gesture>,
    page: Option<Single<&Page>>,
    screen: Res<State<Screen>>,
    mut focus: ResMut<Focus>,
    mut settings: ResMut<Settings>,
    mut chosen: MessageWriter<Chosen>,
) {
    for gesture in gestures.read() {
        let Some(page) = &page else {
            if *gesture == Gesture::Pause {
                chosen.write(Chosen(Item::Pause));
            }
            continue;
        };
        match *gesture {
            Gesture::Confirm => {
                chosen.write(Chosen(focus.0));
            }
            Gesture::Back | Gesture::Pause => {
                chosen.write_batch(page.way_out.map(Chosen));
            }
            // There the directions spell the name.
            _ if *screen.get() == Screen::NameEntry => {}
            Gesture::Step(by) => focus.0 = page.neighbour(focus.0, by, &settings),
            Gesture::Adjust(by) => focus.0.adjust(by, &mut settings),
        }
    }
}

impl Page {
    fn neighbour(&self, item: Item, by: isize, settings: &Settings) -> Item {
        let mut offered = self.items.clone();
        offered.retain(|item| item.is_offered(settings));
        let place = offered.iter().position(|other| *other == item).unwrap_or(0);
        offered[(place as isize + by).rem_euclid(offered.len() as isize) as usize]
    }
}

fn carry_out_choices(
    mut choices: MessageReader<Chosen>,
    mut settings: ResMut<Settings>,
    mut draft: ResMut<NameDraft>,
    mut screen: ResMut<NextState<Screen>>,
    mut match_state: ResMut<NextState<MatchState>>,
    mut exit: MessageWriter<AppExit>,
) {
    for Chosen(item) in choices.read() {
        match *item {
            Item::NewGame | Item::CancelName => screen.set(Screen::Lobby),
            Item::Options => screen.set(Screen::Options),
            Item::Back | Item::MainMenu => screen.set(Screen::Title),
            Item::StartMatch | Item::Rematch => screen.set(Screen::Match),
            Item::Pause => match_state.set(MatchState::Paused),
            Item::Resume => match_state.set(MatchState::Running),
            Item::Quit => {
                exit.write(AppExit::Success);
            }
            Item::Pilot(seat) => {
                *draft = NameDraft::for_seat(seat);
                screen.set(Screen::NameEntry);
            }
            Item::KeepName => {
                draft.keep(&mut settings);
                screen.set(Screen::Lobby);
            }
            setting => setting.cycle(&mut settings),
        }
    }
}
