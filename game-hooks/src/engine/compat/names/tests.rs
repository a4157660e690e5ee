//! Holds the table against Bevy. It needs the workspace's features of Bevy, which `--workspace` gives.

use bevy::render::RenderApp;
use bevy::render::render_resource::AsBindGroup;
use bevy::state::app::AppExtStates;
use bevy::{asset as bevy_asset, ecs as bevy_ecs, prelude::*, render as bevy_render, state as bevy_state};

use super::*;
use crate::catalog::short_name;
use crate::engine::compat::{optional, version};
use crate::find::TELLING;
use crate::record::buttons::CLICKABLE;

#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
enum Screen {
    #[default]
    Menu,
}

fn engine() -> App {
    let group = DefaultPlugins.build().disable::<bevy::log::LogPlugin>();
    let group = optional::without_render_thread(optional::without_display(group));
    let mut app = App::new();
    app.add_plugins(group.set(crate::engine::render::adapter::noop_plugin())).init_state::<Screen>();
    app.finish();
    app.cleanup();
    app
}

#[test]
fn every_patch_finds_a_system() {
    let app = engine();
    let schedules = [app.world(), app.sub_app(RenderApp).world()].map(World::resource::<Schedules>);
    let systems = schedules
        .iter()
        .flat_map(|schedules| schedules.iter())
        .flat_map(|(_, schedule)| schedule.graph().systems.iter());
    let names: Vec<String> = systems.map(|(_, system, _)| system.name().to_string()).collect();
    let lost: Vec<_> = PATCHES.iter().filter(|patch| !names.iter().any(|name| patch.matches(name))).collect();
    assert!(lost.is_empty(), "Bevy has no system for {lost:#?}");
    let strangers: Vec<_> =
        names.iter().filter(|name| name.starts_with("bevy_") && !is_engine(name)).collect();
    assert!(strangers.is_empty(), "ENGINE_CRATES lacks the crates of {strangers:#?}");
}

#[test]
fn every_type_name_is_one_of_bevys() {
    let mut app = engine();
    app.remove_sub_app(RenderApp);
    app.update();
    let registry = app.world().resource::<AppTypeRegistry>().read();
    let reflected = registry.iter().map(|registration| registration.type_info().type_path().to_owned());
    let names: Vec<String> =
        version::components(app.world()).map(|(_, info)| info.name().to_string()).chain(reflected).collect();
    let lost: Vec<_> = TYPES.iter().filter(|known| !names.iter().any(|name| known.matches(name))).collect();
    assert!(lost.is_empty(), "Bevy has no type for {lost:#?}");

    let engines = names.iter().filter(|name| is_engine(name));
    let shorts: Vec<String> =
        engines.map(|name| short_name(name)).chain([short::<MaterialNode<Plain>>()]).collect();
    // Bevy 0.20 has renamed its old button. Stored snapshots show such an object by its next component.
    let telling = TELLING.into_iter().filter(|name| *name != "Button" || cfg!(feature = "bevy-0-19"));
    let listed = GAMEPLAY.into_iter().chain(LOOKS).chain(telling).map(Pattern);
    // The workspace builds Bevy without the crates of these.
    let elsewhere = [
        "MeshMaterial3d<*>",
        "PointLight",
        "SpotLight",
        "DirectionalLight",
        "GlobalAmbientLight",
        "SliderValue",
        "AudioPlayer*",
        "PlaybackSettings",
    ];
    let noticed = NOTICED
        .iter()
        .flat_map(|(_, names)| *names)
        .filter(|name| !elsewhere.contains(name))
        .map(|name| Pattern(name));
    for pattern in listed.chain(SHORT_TYPES.iter().copied()).chain(noticed) {
        assert!(shorts.iter().any(|name| pattern.matches(name)), "Bevy has no type for {pattern:?}");
    }
}

#[derive(Asset, AsBindGroup, Clone, TypePath)]
struct Plain {}

impl UiMaterial for Plain {}

fn short<T>() -> String {
    short_name(std::any::type_name::<T>())
}

#[test]
#[allow(deprecated, reason = "games still use them")]
fn the_recorder_knows_what_takes_clicks() {
    for name in [short::<Interaction>(), short::<Pickable>()] {
        assert!(CLICKABLE.contains(&name.as_str()), "{name}");
    }
}

#[test]
fn a_closure_in_a_plugin_belongs_to_the_plugins_crate() {
    assert!(is_engine("<bevy_pbr::PbrPlugin as bevy_app::plugin::Plugin>::build::{{closure}}"));
    assert_eq!(crate_of("<game::Level as bevy_app::plugin::Plugin>::build::{{closure}}"), "game");
}

#[test]
fn a_star_stands_for_any_text() {
    let pattern = Pattern("a::*::b*c");
    assert!(pattern.matches("a::x::y::bc") && pattern.matches("a::::b c"));
    assert!(!pattern.matches("a::bc") && !pattern.matches("xa::x::bc") && !pattern.matches("a::x::bcd"));
    assert!(Pattern("a").matches("a") && !Pattern("a").matches("ab") && !Pattern("ab*b").matches("ab"));
    assert_eq!(Pattern("S<*>").inside("S<T<U>>"), Some("T<U>"));
}
