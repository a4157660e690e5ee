//! Holds the hashes that are kept up to date against those of a table that is read afresh.

use bevy_reflect::Reflect;
use fastrand::Rng;
use retake_format::input::Input;

use super::FrameHasher;
use crate::catalog::Dependencies;
use crate::own_loop::{Game, Scene, Types};

#[derive(Reflect, Default)]
struct Gear {
    weight: f32,
    is_worn: bool,
    charges: u8,
    price: u32,
    spare: Option<u64>,
    luck: i32,
    runes: Vec<u8>,
}

#[derive(Default)]
struct Thing {
    tag: String,
    parent: Option<usize>,
    is_hidden: bool,
    gear: Option<Gear>,
}

struct Things(Vec<Thing>);

impl Game for Things {
    fn input(&mut self, _: &Input) {}

    fn describe<'a>(&'a mut self, scene: &mut Scene<'a>) {
        let mut handles = Vec::new();
        for thing in &mut self.0 {
            let mut object = scene.object(&thing.tag).bounds([0.0, 0.0, 1.0, 1.0]).hidden(thing.is_hidden);
            if let Some(parent) = thing.parent {
                object = object.child_of(handles[parent]);
            }
            if let Some(gear) = &mut thing.gear {
                object = object.with(gear);
            }
            handles.push(object.id());
        }
    }
}

fn edit(things: &mut Vec<Thing>, dice: &mut Rng) {
    let at = dice.usize(..things.len());
    match (dice.u8(..14), &mut things[at]) {
        (0, _) => things.push(Thing::default()),
        (1, _) if at > 2 => things.truncate(at),
        (2, thing) => thing.tag = ["", "Orc", "Elf"][dice.usize(..3)].to_owned(),
        (3, thing) => thing.parent = Some(dice.usize(..=at)).filter(|parent| *parent < at),
        (4, thing) => thing.is_hidden ^= true,
        (5, thing) => thing.gear = None,
        (field, thing) => {
            let gear = thing.gear.get_or_insert_default();
            match field {
                6 => gear.weight = dice.f32(),
                7 => gear.is_worn ^= true,
                8 => gear.charges = dice.u8(..),
                9 => gear.price = dice.u32(..),
                10 => gear.spare = dice.bool().then(|| dice.u64(..)),
                11 => gear.luck = dice.i32(..),
                _ => gear.runes = vec![dice.u8(..); [0, 1, 3, 300][dice.usize(..4)]],
            }
        }
    }
}

#[test]
fn a_hash_that_follows_the_changes_is_that_of_the_whole_state() {
    let new_hasher = || FrameHasher::new(&Dependencies::default(), false);
    for seed in 0..8 {
        let (mut dice, mut types, mut kept) = (Rng::with_seed(seed), Types::default(), new_hasher());
        let mut things = Things(Vec::from_iter((0..6).map(|_| Thing::default())));
        let mut hashes = std::collections::BTreeSet::new();
        for frame in 0..300 {
            (0..dice.u8(..4)).for_each(|_| edit(&mut things.0, &mut dice));
            types.with_scene(&mut things, |stage| {
                let hash = kept.hash(stage, frame);
                assert_eq!(hash, new_hasher().hash(stage, frame), "seed {seed}, frame {frame}");
                hashes.insert(hash);
            });
        }
        assert!(hashes.len() > 100, "seed {seed} has only {} hashes", hashes.len());
    }
}
