//! The arena's walls and pillars, and the bodies that move between them.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{
    art::{Art, Depth},
    screen::Screen,
};

/// From the centre to the walls.
pub(super) const HALF_ARENA: Vec2 = Vec2::new(310.0, 158.0);

const HALF_PILLAR: f32 = 16.0;
const PILLARS: [Vec2; 4] =
    [Vec2::new(-117.0, 65.0), Vec2::new(117.0, 65.0), Vec2::new(-117.0, -65.0), Vec2::new(117.0, -65.0)];

#[derive(Component, Reflect)]
#[reflect(Component)]
pub(super) struct Body {
    pub(super) velocity: Vec2,
    pub(super) radius: f32,
}

impl Body {
    pub(super) fn at_rest(radius: f32) -> Self {
        let velocity = Vec2::ZERO;
        Self { velocity, radius }
    }

    /// `grip` is the share of the difference that is made up in a second.
    pub(super) fn steer_towards(&mut self, velocity: Vec2, grip: f32, time: &Time) {
        let share = (grip * time.delta_secs()).min(1.0);
        self.velocity = self.velocity.lerp(velocity, share);
    }
}

pub(super) fn touch(a: (&Transform, &Body), b: (&Transform, &Body)) -> bool {
    a.0.translation.xy().distance(b.0.translation.xy()) < a.1.radius + b.1.radius
}

/// The shortest move that takes a body out of the walls and pillars; zero if it is clear.
pub(super) fn way_out(position: Vec2, radius: f32) -> Vec2 {
    for pillar in PILLARS {
        let offset = position - pillar;
        let overlap = HALF_PILLAR + radius - offset.abs();
        if overlap.min_element() > 0.0 {
            let axis = Vec2::AXES[overlap.min_position()];
            return axis * overlap * offset.signum();
        }
    }
    position.clamp(radius - HALF_ARENA, HALF_ARENA - radius) - position
}

/// The parent of all the objects of one sort.
#[derive(Component, Debug, Clone, Copy, PartialEq)]
pub(super) enum Group {
    Players,
    Drones,
    Lasers,
    Pickups,
    Effects,
}

#[derive(SystemParam)]
pub(super) struct Groups<'w, 's> {
    groups: Query<'w, 's, (Entity, &'static Group, Option<&'static Children>)>,
}

impl Groups<'_, '_> {
    pub(super) fn join(&self, group: Group) -> ChildOf {
        ChildOf(self.find(group).0)
    }

    /// Oldest first. A query's own order follows the components that the engine adds, which
    /// differ between a window and a headless run, so it must never decide who is hit.
    pub(super) fn members(&self, group: Group) -> &[Entity] {
        self.find(group).1.map_or(&[], |children| children)
    }

    fn find(&self, wanted: Group) -> (Entity, Option<&Children>) {
        let found = self.groups.iter().find(|(_, group, _)| **group == wanted);
        let (entity, _, children) = found.expect("a match begins by spawning every group");
        (entity, children)
    }
}

pub(super) fn spawn_scenery(mut commands: Commands, art: Res<Art>) {
    let mut floor = commands.spawn((
        Name::new("Floor"),
        Sprite::from_image(art.floor.clone()),
        Depth::Floor.at(Vec2::ZERO),
        DespawnOnExit(Screen::Match),
    ));
    for pillar in PILLARS {
        floor.with_child((
            Name::new("Pillar"),
            Sprite::from_image(art.pillar.clone()),
            Depth::Pillar.at(pillar),
        ));
    }
}

pub(super) fn spawn_groups(mut commands: Commands) {
    use Group::{Drones, Effects, Lasers, Pickups, Players};
    for group in [Players, Drones, Lasers, Pickups, Effects] {
        commands.spawn((
            Name::new(format!("{group:?}")),
            group,
            Transform::default(),
            Visibility::default(),
            DespawnOnExit(Screen::Match),
        ));
    }
}

pub(super) fn move_bodies(time: Res<Time>, mut bodies: Query<(&mut Transform, &Body)>) {
    for (mut transform, body) in &mut bodies {
        transform.translation += (body.velocity * time.delta_secs()).extend(0.0);
    }
}
