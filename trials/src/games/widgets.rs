//! bevy_ui_widgets and Bevy's own sound: a button that rings once a box is ticked, a slider and a field.

use bevy::input_focus::tab_navigation::{TabGroup, TabIndex, TabNavigationPlugin};
use bevy::prelude::*;
use bevy::ui::InteractionDisabled;
use bevy::ui_widgets::{
    Activate, Button, Checkbox, Slider, SliderRange, SliderValue, TrackClick, ValueChange,
    checkbox_self_update, slider_self_update,
};
use retake_hooks::ReplayContext;

#[derive(Resource, Reflect, Default)]
#[reflect(Resource)]
struct Chimes(u32);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(TabNavigationPlugin).init_resource::<Chimes>().add_systems(Startup, spawn);
    if app.world().resource::<ReplayContext>().option("icon").is_some() {
        app.add_systems(Startup, spawn_icon);
    }
}

fn spawn(mut commands: Commands) {
    commands.spawn(Camera2d);
    let row = || (Node { width: px(320), height: px(48), ..default() }, BackgroundColor(Color::BLACK));
    let ring =
        commands.spawn((row(), Button, InteractionDisabled, children![Text::new("Ring")])).observe(ring).id();
    let unlock = move |change: On<ValueChange<bool>>, mut commands: Commands| match change.value {
        true => _ = commands.entity(ring).remove::<InteractionDisabled>(),
        false => _ = commands.entity(ring).insert(InteractionDisabled),
    };
    let slider = Slider { track_click: TrackClick::Snap, ..default() };
    let rows = [
        commands
            .spawn((row(), slider, SliderValue(0.0), SliderRange::new(0.0, 100.0)))
            .observe(slider_self_update)
            .id(),
        ring,
        commands
            .spawn((row(), Checkbox, children![Text::new("Sound")]))
            .observe(checkbox_self_update)
            .observe(unlock)
            .id(),
        commands.spawn((row(), crate::text_field(), TabIndex(0))).id(),
    ];
    commands
        .spawn((Node { flex_direction: FlexDirection::Column, ..default() }, TabGroup::default()))
        .add_children(&rows);
}

/// Bevy makes it an `Image` for screen readers.
fn spawn_icon(mut commands: Commands) {
    let corner = Node { top: px(200), width: px(40), height: px(40), ..default() };
    let look = (ImageNode::solid_color(Color::WHITE), AccessibleLabel("Bell".to_owned()));
    commands.spawn((corner, Button, look)).observe(ring);
}

fn ring(_: On<Activate>, mut commands: Commands, assets: Res<AssetServer>, mut chimes: ResMut<Chimes>) {
    commands.spawn((AudioPlayer::new(assets.load("ring.wav")), PlaybackSettings::DESPAWN));
    chimes.0 += 1;
}
