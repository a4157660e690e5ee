//! What the hero does, and what befalls him.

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
pub(super) struct Hero {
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

impl Hero {
    fn give_up(&mut self, item: Item) -> bool {
        self.bag.iter().position(|held| *held == item).map(|slot| self.bag.remove(slot)).is_some()
    }
}

pub(super) fn spawn(mut commands: Commands) {
    let hero = Hero {
        place: ENTRANCE,
        last_foothold: ENTRANCE,
        step_cooldown: 0.0,
        health: FULL_HEALTH,
        bombs: 2,
        potions: 1,
        bag: Vec::new(),
    };
    commands.spawn((level::piece("Hero", css::BLUE, ENTRANCE), hero));
}

pub(super) fn walk(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    mut level: Level,
    bars: Query<&Bars>,
    hero: Single<(Entity, &mut Hero, &mut Transform, Has<Floating>)>,
) {
    let (entity, mut hero, mut transform, is_floating) = hero.into_inner();
    hero.step_cooldown = (hero.step_cooldown - time.delta_secs()).max(0.0);
    if hero.step_cooldown == 0.0
        && let Some((_, way)) = WAYS.iter().find(|(key, _)| keys.pressed(*key))
    {
        let goal = hero.place + *way;
        if level.ground(goal) == Ground::Door && hero.give_up(Item::Key) {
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
            (hero.place, hero.step_cooldown) = (goal, SECONDS_PER_STEP);
            if ground != Ground::Chasm {
                hero.last_foothold = goal;
            }
            if ground == Ground::Venom && !is_floating {
                commands.entity(entity).insert(Poisoned(Timer::from_seconds(2.5, TimerMode::Once)));
            }
        }
    }
    transform.translation = level::centre_of(hero.place);
}

pub(super) fn pick_up(
    mut commands: Commands,
    hero: Single<(Entity, &mut Hero)>,
    loot: Query<(Entity, &Loot)>,
) {
    let (bearer, mut hero) = hero.into_inner();
    for (entity, loot) in &loot {
        if loot.place == hero.place {
            hero.bag.push(loot.item);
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
    hero: Single<(Entity, &mut Hero, Has<Poisoned>)>,
) {
    let (entity, mut hero, is_poisoned) = hero.into_inner();
    if !keys.just_pressed(KeyCode::KeyE) {
        return;
    }
    match level.ground(hero.place) {
        Ground::Lever => match bars.single() {
            Ok((_, Bars { is_bent: true })) => {}
            Ok((bars, _)) => commands.entity(bars).despawn(),
            Err(_) => _ = commands.spawn(level::bars()),
        },
        Ground::Shrine => {
            // The bug gives back a heart that the poison has yet to take.
            hero.health = FULL_HEALTH + u32::from(is_poisoned && bug::is_on("crypt-1"));
            commands.entity(entity).remove::<Poisoned>();
        }
        _ => {}
    }
}

pub(super) fn drink(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    hero: Single<(Entity, &mut Hero)>,
) {
    let (entity, mut hero) = hero.into_inner();
    if keys.just_pressed(KeyCode::KeyQ) && hero.potions > 0 {
        hero.potions -= 1;
        commands.entity(entity).insert(Floating(Timer::from_seconds(2.0, TimerMode::Once)));
    }
}

pub(super) fn wear_off(
    mut commands: Commands,
    time: Res<Time>,
    mut poisoned: Query<(Entity, &mut Hero, &mut Poisoned)>,
    mut floating: Query<(Entity, &mut Floating)>,
) {
    for (entity, mut hero, mut poison) in &mut poisoned {
        if poison.0.tick(time.delta()).is_finished() {
            hero.health = hero.health.saturating_sub(1);
            commands.entity(entity).remove::<Poisoned>();
        }
    }
    for (entity, mut spell) in &mut floating {
        if spell.0.tick(time.delta()).is_finished() {
            commands.entity(entity).remove::<Floating>();
        }
    }
}

pub(super) fn fall(mut commands: Commands, level: Level, mut hero: Single<&mut Hero, Without<Floating>>) {
    if level.ground(hero.place) != Ground::Chasm {
        return;
    }
    if hero.give_up(Item::Idol) {
        let place = if bug::is_on("crypt-2") { hero.place } else { hero.last_foothold };
        assert!(level.ground(place) != Ground::Chasm, "loot must lie on solid ground");
        commands.spawn(level::loot(Item::Idol, place));
    }
    (hero.place, hero.health) = (ENTRANCE, hero.health.saturating_sub(1));
}

pub(super) fn shine(
    level: Level,
    hero: Single<(&Hero, Has<Poisoned>)>,
    mut light: Single<&mut Transform, With<Torchlight>>,
) {
    let (hero, is_poisoned) = *hero;
    let sight = 2.0 - f32::from(is_poisoned) - f32::from(level.ground(hero.place) == Ground::Mist);
    let sight = if bug::is_on("crypt-3") { sight } else { sight.max(0.5) };
    let blur = 2.0 / sight;
    light.scale = vec3(blur, blur, 1.0);
}

pub(super) fn end_quest(level: Level, hero: Single<&Hero>, mut quest: ResMut<NextState<Quest>>) {
    if hero.health == 0 {
        quest.set(Quest::Dead);
    } else if level.ground(hero.place) == Ground::Stairs && hero.bag.contains(&Item::Idol) {
        quest.set(Quest::Escaped);
    }
}

pub(super) fn status(quest: Res<State<Quest>>, heroes: Query<&Hero>) -> String {
    match (quest.get(), heroes.single()) {
        (Quest::Delving, Ok(Hero { health, bombs, potions, bag, .. })) => {
            if *health > FULL_HEALTH {
                error!("the hero has more hearts than the bar holds");
            }
            format!("Hearts {health}  Bombs {bombs}  Potions {potions}\nBag {bag:?}")
        }
        (Quest::Escaped, _) => "The idol is yours. Press Enter".to_owned(),
        _ => "You have died. Press Enter".to_owned(),
    }
}
