//! What the delver does, and what befalls him.

use bevy::color::palettes::css;
use bevy::prelude::*;

use super::Quest;
use super::level::{self, Bars, ENTRANCE, Ground, Item, Level, Loot};
use crate::bug;

const FULL_HEALTH: u32 = 4;
const SECONDS_PER_STEP: f32 = 0.16;
const WAYS: [(KeyCode, IVec2); 4] = [
    (KeyCode::KeyW, IVec2::Y),
    (KeyCode::KeyA, IVec2::NEG_X),
    (KeyCode::KeyS, IVec2::NEG_Y),
    (KeyCode::KeyD, IVec2::X),
];

#[derive(Component, Reflect)]
#[reflect(Component)]
pub(super) struct Delver {
    pub(super) place: IVec2,
    last_foothold: IVec2,
    step_cooldown: f32,
    pub(super) health: u32,
    pub(super) bombs: u32,
    potions: u32,
    bag: Vec<Item>,
}

#[derive(Component, Reflect)]
#[reflect(Component)]
pub(super) struct Poisoned(Timer);

#[derive(Component, Reflect)]
#[reflect(Component)]
pub(super) struct Floating(Timer);

#[derive(Component, Reflect)]
#[reflect(Component)]
pub(super) struct Torchlight;

impl Delver {
    fn give_up(&mut self, item: Item) -> bool {
        self.bag.iter().position(|held| *held == item).map(|slot| self.bag.remove(slot)).is_some()
    }
}

pub(super) fn spawn(mut commands: Commands) {
    let delver = Delver {
        place: ENTRANCE,
        last_foothold: ENTRANCE,
        step_cooldown: 0.0,
        health: FULL_HEALTH,
        bombs: 2,
        potions: 1,
        bag: Vec::new(),
    };
    commands.spawn((level::piece("Delver", css::BLUE, ENTRANCE), delver));
}

pub(super) fn walk(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    mut level: Level,
    bars: Query<&Bars>,
    delver: Single<(Entity, &mut Delver, &mut Transform, Has<Floating>)>,
) {
    let (entity, mut delver, mut transform, is_floating) = delver.into_inner();
    delver.step_cooldown = (delver.step_cooldown - time.delta_secs()).max(0.0);
    if delver.step_cooldown == 0.0
        && let Some((_, way)) = WAYS.iter().find(|(key, _)| keys.pressed(*key))
    {
        let goal = delver.place + *way;
        if level.ground(goal) == Ground::Door && delver.give_up(Item::Key) {
            level.clear(goal);
        }
        let ground = level.ground(goal);
        let is_open = match ground {
            Ground::Wall | Ground::CrackedWall | Ground::Door => false,
            Ground::Gate => bars.is_empty(),
            Ground::Chasm => is_floating,
            _ => true,
        };
        if is_open {
            (delver.place, delver.step_cooldown) = (goal, SECONDS_PER_STEP);
            if ground != Ground::Chasm {
                delver.last_foothold = goal;
            }
            if ground == Ground::Venom && !is_floating {
                commands.entity(entity).insert(Poisoned(Timer::from_seconds(2.5, TimerMode::Once)));
            }
        }
    }
    transform.translation = level::centre_of(delver.place);
}

pub(super) fn pick_up(
    mut commands: Commands,
    delver: Single<(Entity, &mut Delver)>,
    loot: Query<(Entity, &Loot)>,
) {
    let (bearer, mut delver) = delver.into_inner();
    for (entity, loot) in &loot {
        if loot.place == delver.place {
            delver.bag.push(loot.item);
            commands.entity(entity).despawn();
            if loot.item == Item::Torch {
                let glow = Sprite::from_color(css::YELLOW.with_alpha(0.2), Vec2::splat(64.0));
                commands.spawn((Name::new("Torchlight"), Torchlight, glow, ChildOf(bearer)));
            }
        }
    }
}

pub(super) fn use_fixture(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    level: Level,
    bars: Query<(Entity, &Bars)>,
    delver: Single<(Entity, &mut Delver, Has<Poisoned>)>,
) {
    let (entity, mut delver, is_poisoned) = delver.into_inner();
    if !keys.just_pressed(KeyCode::KeyE) {
        return;
    }
    match level.ground(delver.place) {
        Ground::Lever => match bars.single() {
            Ok((_, Bars { is_bent: true })) => {}
            Ok((bars, _)) => commands.entity(bars).despawn(),
            Err(_) => _ = commands.spawn(level::bars()),
        },
        Ground::Shrine => {
            // The bug gives back a heart that the poison has yet to take.
            delver.health = FULL_HEALTH + u32::from(is_poisoned && bug::is_on("crypt-1"));
            commands.entity(entity).remove::<Poisoned>();
        }
        _ => {}
    }
}

pub(super) fn drink(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    delver: Single<(Entity, &mut Delver)>,
) {
    let (entity, mut delver) = delver.into_inner();
    if keys.just_pressed(KeyCode::KeyQ) && delver.potions > 0 {
        delver.potions -= 1;
        commands.entity(entity).insert(Floating(Timer::from_seconds(2.0, TimerMode::Once)));
    }
}

pub(super) fn wear_off(
    mut commands: Commands,
    time: Res<Time>,
    mut poisoned: Query<(Entity, &mut Delver, &mut Poisoned)>,
    mut floating: Query<(Entity, &mut Floating)>,
) {
    for (entity, mut delver, mut poison) in &mut poisoned {
        if poison.0.tick(time.delta()).is_finished() {
            delver.health = delver.health.saturating_sub(1);
            commands.entity(entity).remove::<Poisoned>();
        }
    }
    for (entity, mut spell) in &mut floating {
        if spell.0.tick(time.delta()).is_finished() {
            commands.entity(entity).remove::<Floating>();
        }
    }
}

pub(super) fn fall(mut commands: Commands, level: Level, mut delver: Single<&mut Delver, Without<Floating>>) {
    if level.ground(delver.place) != Ground::Chasm {
        return;
    }
    if delver.give_up(Item::Idol) {
        let place = if bug::is_on("crypt-2") { delver.place } else { delver.last_foothold };
        assert!(level.ground(place) != Ground::Chasm, "loot must lie on solid ground");
        commands.spawn(level::loot(Item::Idol, place));
    }
    (delver.place, delver.health) = (ENTRANCE, delver.health.saturating_sub(1));
}

pub(super) fn shine(
    level: Level,
    delver: Single<(&Delver, Has<Poisoned>)>,
    mut light: Single<&mut Transform, With<Torchlight>>,
) {
    let (delver, is_poisoned) = *delver;
    let sight = 2.0 - f32::from(is_poisoned) - f32::from(level.ground(delver.place) == Ground::Mist);
    let sight = if bug::is_on("crypt-3") { sight } else { sight.max(0.5) };
    let blur = 2.0 / sight;
    light.scale = vec3(blur, blur, 1.0);
}

pub(super) fn end_quest(level: Level, delver: Single<&Delver>, mut quest: ResMut<NextState<Quest>>) {
    if delver.health == 0 {
        quest.set(Quest::Dead);
    } else if level.ground(delver.place) == Ground::Stairs && delver.bag.contains(&Item::Idol) {
        quest.set(Quest::Escaped);
    }
}

pub(super) fn status(quest: Res<State<Quest>>, delvers: Query<&Delver>) -> String {
    match (quest.get(), delvers.single()) {
        (Quest::Delving, Ok(Delver { health, bombs, potions, bag, .. })) => {
            if *health > FULL_HEALTH {
                error!("the delver has more hearts than the bar holds");
            }
            format!("Hearts {health}  Bombs {bombs}  Potions {potions}\nBag {bag:?}")
        }
        (Quest::Escaped, _) => "The idol is yours. Press Enter".to_owned(),
        _ => "You have died. Press Enter".to_owned(),
    }
}
