//! Holds the chosen locators against a search for each, and counts the work.

use std::cell::Cell;

use bevy_reflect::{PartialReflect, Reflect};
use retake_format::input::Input;
use retake_protocol::Problem;

use super::*;
use crate::catalog::{Catalog, TypeKey};
use crate::own_loop::{Game, Scene, Types};
use crate::stage::{Diagnostics, Edit, Editing, Hierarchy, Layout, Rendering, Values};
use crate::state::dump::{self, Detail};

#[derive(Reflect)]
struct Armed(bool);

struct Thing {
    tag: String,
    text: String,
    parent: Option<usize>,
    hidden: bool,
    armed: Option<Armed>,
}

struct Things(Vec<Thing>);

impl Game for Things {
    fn input(&mut self, _: &Input) {}

    fn describe<'a>(&'a mut self, scene: &mut Scene<'a>) {
        let mut handles = Vec::new();
        for thing in &mut self.0 {
            let mut object = scene.object(&thing.tag).text(&thing.text).hidden(thing.hidden);
            if let Some(parent) = thing.parent {
                object = object.child_of(handles[parent]);
            }
            if let Some(armed) = &mut thing.armed {
                object = object.with(armed);
            }
            handles.push(object.id());
        }
    }
}

/// The same choice, made with the search that a replay would use.
fn by_searching(stage: &dyn Stage, id: ObjectId) -> Option<Locator> {
    let mut candidates: Vec<Locator> =
        stage.tag(id).into_iter().flat_map(|tag| by_tag(stage, id, tag)).collect();
    candidates.extend(by_text(stage, id));
    candidates.extend(stage.components(id).into_iter().map(|key| by_component(stage.catalog().name(key))));
    let all = |locator: &Locator| find::all(stage, locator, HiddenText::Skip).unwrap();
    candidates.iter().find(|locator| all(locator) == [id]).cloned().or_else(|| {
        candidates.into_iter().find_map(|locator| {
            let index = all(&locator).iter().position(|&found| found == id)?;
            Some(Locator { index: Some(index as u32), ..locator })
        })
    })
}

#[test]
fn each_locator_is_the_one_that_searching_gives() {
    let (mut indexed, mut alone) = (0, 0);
    for seed in 0..100 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let thing = |number: usize| Thing {
            tag: rng.choice(["", "A", "B", "C", "*"]).unwrap().to_owned(),
            text: rng.choice(["", " ", "Go on", " Go  on", "Stop"]).unwrap().to_owned(),
            parent: rng.usize(..=number).checked_sub(1),
            hidden: rng.u8(..8) == 0,
            armed: rng.bool().then_some(Armed(true)),
        };
        Types::default().with_scene(&mut Things((0..20).map(thing).collect()), |stage| {
            let mut locators = Locators::new(stage);
            for id in stage.objects() {
                let locator = locators.of(id);
                assert_eq!(locator, by_searching(stage, id), "seed {seed}");
                match locator.map(|locator| locator.index) {
                    Some(Some(_)) => indexed += 1,
                    Some(None) => alone += 1,
                    None => {}
                }
            }
        });
    }
    assert!(indexed > 200 && alone > 200, "{indexed} with an index, {alone} without");
}

/// Counts each object that a stage lists or is asked about.
struct Counting<'a>(&'a dyn Stage, Cell<usize>);

impl Counting<'_> {
    fn one(&self) -> &dyn Stage {
        self.1.set(self.1.get() + 1);
        self.0
    }

    fn each(&self, objects: Vec<ObjectId>) -> Vec<ObjectId> {
        self.1.set(self.1.get() + objects.len());
        objects
    }
}

impl Hierarchy for Counting<'_> {
    fn objects(&self) -> Vec<ObjectId> {
        self.each(self.0.objects())
    }

    fn parent(&self, object: ObjectId) -> Option<ObjectId> {
        self.one().parent(object)
    }

    fn children(&self, object: ObjectId) -> Vec<ObjectId> {
        self.each(self.0.children(object))
    }

    fn birth(&self, object: ObjectId) -> u64 {
        self.one().birth(object)
    }

    fn tag(&self, object: ObjectId) -> Option<&str> {
        self.one().tag(object)
    }
}

impl Values for Counting<'_> {
    fn catalog(&self) -> &Catalog {
        self.0.catalog()
    }

    fn components(&self, object: ObjectId) -> Vec<TypeKey> {
        self.one().components(object)
    }

    fn has(&self, holder: Option<ObjectId>, key: TypeKey) -> bool {
        self.one().has(holder, key)
    }

    fn value(&self, holder: Option<ObjectId>, key: TypeKey) -> Option<&dyn PartialReflect> {
        self.one().value(holder, key)
    }
}

impl Layout for Counting<'_> {
    fn text(&self, object: ObjectId) -> Option<String> {
        self.one().text(object)
    }
}

impl Editing for Counting<'_> {
    fn edit(&mut self, _: Option<ObjectId>, _: TypeKey, _: Edit<'_>) -> Result<(), Problem> {
        unreachable!("a dump changes nothing")
    }

    fn send(&mut self, _: &str, _: &str) -> Result<(), Problem> {
        unreachable!("a dump sends nothing")
    }
    fn call(&mut self, _: &str, _: &str) -> Result<(), Problem> {
        unreachable!("a dump sends nothing")
    }
}

impl Rendering for Counting<'_> {}

impl crate::stage::Signals for Counting<'_> {}

impl Diagnostics for Counting<'_> {}
impl crate::stage::Changes for Counting<'_> {}

#[test]
fn twice_the_objects_are_twice_the_work_for_a_dump() {
    type Shape = fn(usize) -> (String, Option<usize>);
    let shapes: [(&str, Shape); 3] = [
        ("one name", |_| ("Coin".to_owned(), None)),
        ("pairs under one parent", |number| (format!("Coin {}", number / 2), (number > 0).then_some(0))),
        ("one name under many parents", |number| match number % 2 {
            0 => (format!("Chest {number}"), None),
            _ => ("Coin".to_owned(), Some(number - 1)),
        }),
    ];
    for (name, shape) in shapes {
        let work = |count: usize| {
            let thing = |(tag, parent): (String, _)| Thing {
                text: tag.clone(),
                tag,
                parent,
                hidden: false,
                armed: Some(Armed(true)),
            };
            Types::default().with_scene(&mut Things((0..count).map(shape).map(thing).collect()), |stage| {
                let counting = Counting(stage, Cell::new(0));
                assert_eq!(dump::world(&counting, 0, Detail::Everything).objects.len(), count);
                counting.1.get()
            })
        };
        let (small, large) = (work(500), work(1000));
        assert!(large * 10 <= small * 21, "{name}: {small}, then {large}");
    }
}
