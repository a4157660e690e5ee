//! Whatever `inspect` prints can be checked and set by the path that it prints.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use retake_format::model::{Check, Condition, Event, Start, Subject};

use super::*;
use crate::state::dump::{self, Detail};

#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Good {
    Wood,
    Ore(u8),
}

#[derive(Reflect, Clone, Debug, PartialEq)]
enum Order {
    Rest,
    Say(String),
    Go { to: (i8, i8), by: Vec<Label> },
    Fetch(Vec<Vec<u8>>, Option<String>),
}

#[derive(Reflect, Clone, Debug, PartialEq)]
struct Label {
    text: String,
}

#[derive(Reflect, Clone, Debug, PartialEq)]
struct Nothing;

#[derive(Reflect, Clone, Debug, PartialEq)]
struct Stock(BTreeMap<Good, u32>);

#[derive(Reflect, Clone, Debug, PartialEq)]
struct Town {
    stock: Stock,
    flags: HashMap<String, bool>,
    tiles: BTreeMap<(i8, i8), Vec<Order>>,
    by_number: BTreeMap<u8, Label>,
    seen: HashSet<String>,
    goods: HashSet<Good>,
    keys: BTreeSet<String>,
    spots: BTreeSet<(i32, i32)>,
    order: Option<Order>,
    motto: &'static str,
    pair: (f32, [Nothing; 1]),
}

fn text(rng: &mut Rng) -> String {
    let pieces = ["a", " ", ",", ": ", "\"", "\\", "\n", "]", "[", "(", "}", ".", "é", "\\n", "\u{7}"];
    (0..rng.usize(..4)).filter_map(|_| rng.choice(pieces)).collect()
}

fn some<T, C: FromIterator<T>>(rng: &mut Rng, mut make: impl FnMut(&mut Rng) -> T) -> C {
    (0..rng.usize(..3)).map(|_| make(rng)).collect()
}

fn order(rng: &mut Rng) -> Order {
    match rng.u8(..4) {
        0 => Order::Rest,
        1 => Order::Say(text(rng)),
        2 => Order::Go { to: (rng.i8(..), 1), by: some(rng, |rng| Label { text: text(rng) }) },
        _ => Order::Fetch(
            some(rng, |rng| some(rng, |rng| rng.u8(..))),
            rng.choice([None, Some("None".into())]).unwrap(),
        ),
    }
}

fn town(rng: &mut Rng) -> Town {
    let good = |rng: &mut Rng| if rng.bool() { Good::Wood } else { Good::Ore(rng.u8(..2)) };
    Town {
        stock: Stock(some(rng, |rng| (good(rng), rng.u32(..)))),
        flags: some(rng, |rng| (text(rng), rng.bool())),
        tiles: some(rng, |rng| ((rng.i8(-1..1), 2), some(rng, order))),
        by_number: some(rng, |rng| (rng.u8(..2), Label { text: text(rng) })),
        seen: some(rng, text),
        // A game with its own loop cannot tell what an empty set of its own type would hold.
        goods: [good(rng), good(rng)].into(),
        keys: some(rng, text),
        spots: some(rng, |rng| (rng.i32(..), 0)),
        order: rng.bool().then(|| order(rng)),
        motto: rng.choice(["up", "on, and on"]).unwrap(),
        pair: (rng.f32(), [Nothing]),
    }
}

impl Game for Town {
    fn input(&mut self, _: &Input) {}

    fn describe<'a>(&'a mut self, scene: &mut Scene<'a>) {
        scene.resource(self);
    }
}

fn printed(town: &mut Town) -> BTreeMap<String, String> {
    let state = Types::default().with_scene(town, |stage| dump::world(stage, 0, Detail::Everything));
    let fields = state.resources.into_iter().flat_map(|resource| resource.fields);
    fields
        .inspect(|field| assert!(field.checkable, "{field:?}"))
        .map(|field| (field.path, field.value))
        .collect()
}

fn subject(path: &str) -> Subject {
    Subject::Resource { name: "Town".to_owned(), property: Some(path.to_owned()) }
}

fn problem(town: &mut Town, action: Action) -> Option<Problem> {
    let mut replay = Replay::new(Default::default());
    replay.strips[0].push(Event {
        place: Default::default(),
        start: Start::After(0),
        action,
        children: None,
    });
    let mut player = Player::new(Request::test(replay));
    let step = Types::default().with_scene(town, |stage| player.step(stage, LastUpdate::default()));
    step.reports
        .into_iter()
        .find_map(|report| if let Report::Failure(it) = report { Some(it.problem) } else { None })
}

fn check(town: &mut Town, path: &str, condition: Condition) -> Option<Problem> {
    problem(town, Action::Check(Box::new(Check::new(subject(path), condition))))
}

#[test]
fn what_is_printed_can_be_checked_and_set() {
    let mut changed = 0;
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let (mut one, mut other) = (town(&mut rng), town(&mut rng));
        let others = printed(&mut other);
        for (path, value) in printed(&mut one) {
            let about = format!("seed {seed}: {path} = {value}");
            assert_eq!(check(&mut one, &path, Condition::Equals(value.clone())), None, "{about}");
            let denied = check(&mut one, &path, Condition::Not(value.clone()));
            assert!(matches!(denied, Some(Problem::Mismatch { .. })), "{about}: {denied:?}");
            if others.get(&path).is_some_and(|theirs| *theirs != value) {
                let wrong = check(&mut other, &path, Condition::Equals(value.clone()));
                assert!(matches!(wrong, Some(Problem::Mismatch { .. })), "{about}: {wrong:?}");
                let set = Action::Set { subject: Box::new(subject(&path)), value: value.clone() };
                assert_eq!(
                    (problem(&mut other, set), printed(&mut other).get(&path)),
                    (None, Some(&value)),
                    "{about}"
                );
                changed += 1;
            }
        }
    }
    assert!(changed > 1000, "{changed}");
}

#[test]
fn collections_are_counted_searched_and_added_to() {
    for (events, expected) in [
        (r#"<Check tag="Hero" property="items" count="2"/>"#, "pass"),
        (r#"<Check tag="Hero" property="visited" count-min="9" count-max="9"/>"#, "pass"),
        (r#"<Check tag="Hero" property="scores" count="2"/>"#, "Mismatch"),
        (r#"<Check tag="Hero" property="speed" count="1"/>"#, "BadValue"),
        (r#"<Check tag="Hero" property="scores[easy]" equals="-1"/>"#, "pass"),
        (r#"<Check tag="Hero" property="scores[hard]" not="1"/>"#, "Mismatch"),
        (r#"<Check tag="Hero" property="items[first]" not="1"/>"#, "NoProperty"),
        (r#"<Check tag="Hero" property="scores[easy" not="1"/>"#, "BadValue"),
        (r#"<Check tag="Hero" property="scores" equals="{easy: -1}"/>"#, "pass"),
        (
            r#"<Set tag="Hero" property="scores[hard]" value="4"/><Check tag="Hero" property="scores" equals="hard: 4, easy: -1"/>"#,
            "pass",
        ),
        (
            r#"<Set tag="Hero" property="visited" value="3, 1"/><Check tag="Hero" property="visited" equals="{1, 3}"/>"#,
            "pass",
        ),
        (r#"<Set tag="Hero" property="items[2]" value="axe"/>"#, "Mismatch"),
    ] {
        assert_eq!(verdict(events), expected, "{events}");
    }
    let mut town = Town { keys: ["red".to_owned()].into(), ..town(&mut Rng::with_seed(0)) };
    assert_eq!(check(&mut town, "keys", Condition::Contains("red".into())), None);
    assert!(matches!(
        check(&mut town, "keys", Condition::Contains("re".into())),
        Some(Problem::Mismatch { .. })
    ));
}
