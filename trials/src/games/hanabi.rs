//! bevy_hanabi: a fountain of sparks for each press.

use bevy::prelude::*;
use bevy_hanabi::prelude::*;

#[derive(Resource, Reflect)]
struct Sparks(Handle<EffectAsset>);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(HanabiPlugin).add_systems(Startup, spawn).add_systems(Update, light);
}

fn spawn(mut commands: Commands, mut effects: ResMut<Assets<EffectAsset>>) {
    let mut module = Module::default();
    let [place, velocity] = [Vec3::ZERO, Vec3::Y].map(|value| module.lit(value));
    let lifetime = module.lit(2.0);
    let effect = EffectAsset::new(64, SpawnerSettings::rate(20.0.into()), module)
        .init(SetAttributeModifier::new(Attribute::POSITION, place))
        .init(SetAttributeModifier::new(Attribute::VELOCITY, velocity))
        .init(SetAttributeModifier::new(Attribute::LIFETIME, lifetime));
    commands.insert_resource(Sparks(effects.add(effect)));
    commands.spawn((Camera3d::default(), Transform::from_xyz(0.0, 0.0, 8.0)));
}

fn light(mut commands: Commands, keys: Res<ButtonInput<KeyCode>>, sparks: Res<Sparks>) {
    if keys.just_pressed(KeyCode::Space) {
        commands.spawn((Name::new("Fountain"), ParticleEffect::new(sparks.0.clone())));
    }
}
