//! The parts that pages are made of, and the systems that keep them up to date.

use bevy::{prelude::*, ui::RelativeCursorPosition};

use super::{Focus, Item, Page};
use crate::compat;
use crate::{
    art::{self, text},
    language::say,
    play::SEATING,
    screen::canvas_node,
    settings::Settings,
};

const ROW_WIDTH: f32 = 250.0;

#[derive(Component)]
pub(super) struct SliderTrack;

#[derive(Component)]
pub(super) struct SliderFill;

/// A text that follows the settings or the focus.
#[derive(Component)]
pub(super) enum Caption {
    ValueOf(Item),
    Hint,
}

/// Spawns a page that lasts as long as `state`, with the focus on the first of the items that
/// `fill` returns.
pub(super) fn page(
    commands: &mut Commands,
    state: impl States,
    name: &'static str,
    way_out: Option<Item>,
    fill: impl FnOnce(&mut ChildSpawnerCommands) -> Vec<Item>,
) {
    let mut items = Vec::new();
    let mut root = commands.spawn((
        Name::new(name),
        DespawnOnExit(state),
        Node { justify_content: JustifyContent::Center, row_gap: px(10), ..canvas_node() },
        BackgroundGradient::from(RadialGradient::new(
            UiPosition::CENTER,
            RadialGradientShape::FarthestSide,
            vec![art::PANEL.with_alpha(0.95).into(), art::NIGHT.with_alpha(0.7).into()],
        )),
        GlobalZIndex(1),
    ));
    root.with_children(|page| {
        items = fill(page);
        page.spawn((
            Name::new("Hint"),
            Caption::Hint,
            text("", 11.0, art::FAINT_INK),
            Node { height: px(14), ..default() },
        ));
    });
    let first = items[0];
    root.insert(Page { items, way_out });
    commands.insert_resource(Focus(first));
}

pub(super) fn heading(words: impl Into<String>, size: f32, color: Color) -> impl Bundle {
    (
        Name::new("Heading"),
        text(words, size, color),
        TextShadow { offset: Vec2::splat(size / 16.0), color: color.with_alpha(0.2) },
    )
}

pub(super) fn side_by_side(gap: f32) -> Node {
    Node { column_gap: px(gap), ..default() }
}

/// Spawns the items one below the other, and hands them back for [`page`].
pub(super) fn column(parent: &mut ChildSpawnerCommands, settings: &Settings, items: &[Item]) -> Vec<Item> {
    let node = Node { flex_direction: FlexDirection::Column, row_gap: px(4), ..default() };
    parent.spawn(node).with_children(|column| {
        for item in items {
            row(column, *item, item.value(settings));
        }
    });
    items.to_vec()
}

pub(super) fn row_node(justify_content: JustifyContent) -> Node {
    Node {
        width: px(ROW_WIDTH),
        height: px(24),
        padding: UiRect::horizontal(px(10)),
        border: UiRect::all(px(1)),
        border_radius: BorderRadius::all(px(4)),
        align_items: AlignItems::Center,
        justify_content,
        ..default()
    }
}

fn row(column: &mut ChildSpawnerCommands, item: Item, value: Option<String>) {
    let color = match item {
        Item::Pilot(seat) => SEATING[seat].color,
        _ => art::ACCENT,
    };
    let mut row = column.spawn((
        Name::new(item.label()),
        item,
        compat::button(),
        row_node(match value {
            Some(_) => JustifyContent::SpaceBetween,
            None => JustifyContent::Center,
        }),
        children![(Name::new("Label"), text(say(item.label()), 13.0, art::INK))],
    ));
    if item == Item::Shake {
        row.with_child(slider());
    }
    if let Some(value) = value {
        row.with_child((
            Name::new("Value"),
            Caption::ValueOf(item),
            text(value, 13.0, color),
            TextLayout::no_wrap(),
        ));
    }
}

fn slider() -> impl Bundle {
    let bar = |width| Node { width, height: px(10), border_radius: BorderRadius::all(px(3)), ..default() };
    (
        Name::new("Slider"),
        SliderTrack,
        Interaction::None,
        RelativeCursorPosition::default(),
        // Out of the row's flow, or a wider number would move it under the pointer that drags it.
        Node { position_type: PositionType::Absolute, right: px(48), ..bar(px(84)) },
        BackgroundColor(art::NIGHT),
        children![(Name::new("Fill"), SliderFill, bar(percent(0)), BackgroundColor(art::ACCENT),)],
    )
}

pub(super) fn show_focus(
    focus: Res<Focus>,
    settings: Res<Settings>,
    mut rows: Query<(&Item, &mut Visibility, &mut BackgroundColor, &mut BorderColor)>,
) {
    for (item, mut visibility, mut background, mut border) in &mut rows {
        let (fill, edge) =
            if *item == focus.0 { (art::PANEL_LIT, art::ACCENT) } else { (art::PANEL, art::PANEL_LIT) };
        visibility.set_if_neq(art::shown_if(item.is_offered(&settings)));
        background.set_if_neq(BackgroundColor(fill));
        border.set_if_neq(BorderColor::all(edge));
    }
}

pub(super) fn show_values(
    focus: Res<Focus>,
    settings: Res<Settings>,
    mut captions: Query<(&Caption, &mut Text)>,
    mut fills: Query<&mut Node, With<SliderFill>>,
) {
    for (caption, mut text) in &mut captions {
        let words = match caption {
            Caption::ValueOf(item) => item.value(&settings).unwrap_or_default(),
            Caption::Hint => say(focus.0.hint()).to_owned(),
        };
        art::rewrite(&mut text, &words);
    }
    for fill in &mut fills {
        fill.map_unchanged(|node| &mut node.width).set_if_neq(percent(settings.shake_percent as f32));
    }
}
