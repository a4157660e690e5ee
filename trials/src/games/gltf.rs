//! A lit 3D scene from a glTF file, with a sail that turns and can be clicked.

use bevy::prelude::*;
use retake_hooks::ReplayContext;

#[derive(Resource, Reflect, Default)]
#[reflect(Resource)]
struct Clicks(u32);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(MeshPickingPlugin)
        .init_resource::<Clicks>()
        .add_systems(Startup, spawn)
        .add_systems(Update, turn);
    if let Some(light) = app.world().resource::<ReplayContext>().option("shadows").map(str::to_owned) {
        app.add_systems(Startup, move |mut commands: Commands| {
            let mut lamp = commands.spawn(Transform::from_xyz(1.0, 1.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y));
            match light.as_str() {
                "point" => lamp.insert(PointLight { shadow_maps_enabled: true, ..default() }),
                "spot" => lamp.insert(SpotLight { shadow_maps_enabled: true, ..default() }),
                _ => lamp.insert(DirectionalLight { shadow_maps_enabled: true, ..default() }),
            };
        });
    }
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Camera3d::default(), Transform::from_xyz(0.0, 0.0, 4.0)));
    commands.spawn(DirectionalLight::default());
    commands
        .spawn((
            Name::new("Mill"),
            WorldAssetRoot(assets.load(GltfAssetLabel::Scene(0).from_asset("mill.gltf"))),
        ))
        .observe(|_: On<PointerClick>, mut clicks: ResMut<Clicks>| clicks.0 += 1);
}

fn turn(keys: Res<ButtonInput<KeyCode>>, mut nodes: Query<(&Name, &mut Transform)>) {
    for (_, mut sail) in
        nodes.iter_mut().filter(|(name, _)| name.as_str() == "Sail" && keys.pressed(KeyCode::KeyD))
    {
        sail.rotate_z(0.05);
    }
}
