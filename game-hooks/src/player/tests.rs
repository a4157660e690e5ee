//! The player against a world with no engine, from XML to verdict.
#![expect(clippy::disallowed_types, reason = "the games that these stand for have them")]

mod checks;
mod devices;
mod exits;
mod frozen;
mod gates;
mod journal;
mod logs;
mod memory;
mod paths;
mod vacuity;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::time::Duration;

use bevy_reflect::Reflect;
use retake_format::input::Input;
use retake_protocol::{Capture, Failure, Summary};

use super::*;
use crate::own_loop::{Game, Scene, Types};

#[derive(Reflect, Clone, Debug, PartialEq)]
enum Mood {
    Calm,
    Angry { level: u8 },
    Chasing(f32, f32),
}

#[derive(Reflect)]
struct Item {
    name: String,
}

#[derive(Reflect)]
struct Hero {
    alive: bool,
    speed: f32,
    lost: f32,
    huge: u64,
    place: [f32; 2],
    name: String,
    mood: Mood,
    pet: Option<Item>,
    lives: Option<u8>,
    items: Vec<Item>,
    scores: BTreeMap<String, i32>,
    visited: HashSet<u8>,
    cooldown: Duration,
}

#[derive(Reflect)]
struct Speed {
    speed: f32,
}

#[derive(Reflect)]
struct Clock(u32);

struct World {
    hero: Hero,
    drones: Vec<Speed>,
    clock: Clock,
}

impl Default for World {
    fn default() -> Self {
        let hero = Hero {
            alive: true,
            speed: 0.1,
            lost: f32::NAN,
            huge: u64::MAX,
            place: [1.0, -2.5],
            name: "Ada \"L\"\n".to_owned(),
            mood: Mood::Angry { level: 3 },
            pet: None,
            lives: Some(2),
            items: ["sword", "key"].map(|name| Item { name: name.to_owned() }).into(),
            scores: [("easy".to_owned(), -1)].into(),
            visited: (1..=9).collect(),
            cooldown: Duration::from_millis(250),
        };
        Self { hero, drones: vec![Speed { speed: 1.0 }, Speed { speed: 2.0 }], clock: Clock(0) }
    }
}

impl Game for World {
    fn input(&mut self, _: &Input) {}

    fn describe<'a>(&'a mut self, scene: &mut Scene<'a>) {
        let has_arrived = self.clock.0 >= 5;
        scene.resource(&mut self.clock);
        scene.object("Hero").with(&mut self.hero);
        let swarm = scene.object("Swarm").id();
        for drone in &mut self.drones {
            scene.object("Drone").with(drone).child_of(swarm);
        }
        if has_arrived {
            scene.object("Latecomer").text("Hello");
        }
    }
}

#[derive(Default)]
struct Played {
    failures: Vec<Failure>,
    held_later: Vec<u64>,
    captures: Vec<Capture>,
    inputs: Vec<(u64, Input)>,
    summary: Summary,
}

fn play_with(world: World, events: &str, bless: bool) -> Played {
    play_request(world, events, |request| Request { bless, ..request })
}

fn play_request(mut world: World, events: &str, adjust: impl Fn(Request) -> Request) -> Played {
    let xml = format!("<Replay>{events}</Replay>");
    let replay = retake_format::parse_replay(&xml, Path::new("test.xml"))
        .unwrap_or_else(|error| panic!("{error}"))
        .replay;
    let checks = replay.check_count();
    let (mut player, mut types, mut played) =
        (Player::new(adjust(Request::test(replay))), Types::default(), Played::default());
    let mut reports = Vec::new();
    loop {
        let number = player.frame();
        let step = types.with_scene(&mut world, |scene| player.step(scene, LastUpdate::default()));
        reports.extend(step.reports);
        if let Status::Ended(closing) = step.status {
            reports.extend(closing);
            break;
        }
        played.inputs.extend(step.frame.inputs.into_iter().map(|input| (number, input)));
        world.clock.0 += 1;
    }
    for report in reports {
        match report {
            Report::Failure(failure) => played.failures.push(*failure),
            Report::HeldLater(_, frame) => played.held_later.push(frame),
            Report::Capture(.., capture) => played.captures.push(capture),
            Report::Finished(summary) => played.summary = *summary,
            _ => {}
        }
    }
    played.failures.append(&mut played.summary.failures);
    assert!(
        played.summary.checks == checks || !played.failures.is_empty(),
        "{events} left checks unaccounted for"
    );
    played
}

fn play(events: &str) -> Played {
    play_with(World::default(), events, false)
}

/// The name of the first failure's kind, or `pass`.
fn verdict(events: &str) -> String {
    let first =
        play(events).failures.first().map_or("pass".to_owned(), |failure| format!("{:?}", failure.problem));
    first.split(' ').next().unwrap().to_owned()
}

#[test]
fn each_condition_holds_for_the_right_values_alone() {
    for (property, holds, fails) in [
        ("alive", r#"equals="TRUE""#, r#"equals="false""#),
        ("alive", r#"not="false""#, r#"not="true""#),
        ("speed", r#"equals="0.1""#, r#"equals="0.1000001""#),
        ("speed", r#"equals="0.15" tolerance="0.06""#, r#"not="0.15" tolerance="0.06""#),
        ("speed", r#"min="0.1" max="0.1""#, r#"above="0.1""#),
        ("speed", r#"above="0" below="1""#, r#"above="0" below="0.1""#),
        ("huge", r#"equals="18446744073709551615""#, r#"equals="18446744073709551614""#),
        ("huge", r#"above="18446744073709551614""#, r#"below="18446744073709551615""#),
        ("place", r#"equals="1, -2.5""#, r#"equals="1, 2.5""#),
        ("place", r#"equals="1.1, -2.4" tolerance="0.2""#, r#"equals="1.1, -2" tolerance="0.2""#),
        ("name", r#"contains="da ""#, r#"contains="ada""#),
        ("name", r#"matches="^A.a""#, r#"matches="^da""#),
        ("mood", r#"equals="Angry""#, r#"equals="Calm""#),
        ("mood", r#"equals="Angry(3)""#, r#"equals="Angry(4)""#),
        ("mood.level", r#"equals="3""#, r#"not="3""#),
        ("pet", r#"equals="None""#, r#"equals="Some""#),
        ("pet", r#"not="cat""#, r#"equals="cat""#),
        ("lives", r#"equals="2""#, r#"equals="None""#),
        ("lives", r#"above="1""#, r#"above="2""#),
        ("items[1].name", r#"equals="key""#, r#"equals="sword""#),
        ("items", r#"contains="key""#, r#"contains="ke""#),
        ("items", r#"equals="sword, key""#, r#"equals="sword""#),
        ("scores", r#"contains="easy""#, r#"contains="hard""#),
        ("visited", r#"contains="9""#, r#"contains="10""#),
        ("cooldown", r#"equals="250ms""#, r#"above="0.25""#),
    ] {
        let check = |condition| verdict(&format!(r#"<Check tag="Hero" property="{property}" {condition}/>"#));
        assert_eq!(
            (check(holds).as_str(), check(fails).as_str()),
            ("pass", "Mismatch"),
            "{property} {holds}"
        );
    }
}

#[test]
fn nothing_passes_by_not_being_there_or_not_making_sense() {
    for (attributes, problem) in [
        (r#"tag="Hero" property="lost" not="1""#, "Mismatch"),
        (r#"tag="Hero" property="lost" equals="NaN""#, "Mismatch"),
        (r#"tag="Hero" property="lost" max="1""#, "Mismatch"),
        (r#"tag="Hero" property="items[2].name" not="x""#, "Mismatch"),
        (r#"tag="Hero" property="pet.name" not="x""#, "Mismatch"),
        (r#"tag="Hero" property="mood.0" not="1""#, "Mismatch"),
        (r#"tag="Hero" property="mood.lvl" not="1""#, "NoProperty"),
        (r#"tag="Hero" component="Hero" property="sped" not="1""#, "NoProperty"),
        (r#"tag="Hero" property="speed" not="1,5""#, "BadValue"),
        (r#"tag="Hero" property="lives" not="300""#, "BadValue"),
        (r#"tag="Hero" property="alive" not="yes""#, "BadValue"),
        (r#"tag="Hero" property="mood" not="Clam""#, "BadValue"),
        (r#"tag="Hero" property="place" not="1""#, "BadValue"),
        (r#"tag="Hero" property="name" below="1""#, "BadValue"),
        (r#"tag="Hero" component="Hreo" exists="false""#, "UnknownType"),
        (r#"with="Sped" count="0""#, "UnknownType"),
        (r#"resource="Clok" exists="false""#, "UnknownType"),
        (r#"tag="Nobody" component="Hero" exists="false""#, "NotFound"),
        (r#"tag="Nobody" property="speed" each="true" not="1""#, "NotFound"),
        (r#"tag="Nobody" visible="false""#, "NotFound"),
        (r#"tag="Drone" property="speed" above="0" within="99""#, "Several"),
        (r#"tag="Drone" property="speed" each="true" below="2""#, "Mismatch"),
        (r#"tag="Swarm" component="Speed" property="speed" not="1""#, "Absent"),
        (r#"tag="Drone" index="2""#, "NotFound"),
        (r#"tag="Hero/Drone""#, "NotFound"),
    ] {
        assert_eq!(verdict(&format!("<Check {attributes}/>")), problem, "{attributes}");
    }
}

#[test]
fn a_check_fails_on_exactly_the_frame_that_it_must() {
    for (attributes, failing_frame) in [
        (r#"equals="5" within="5""#, None),
        (r#"equals="5" within="4""#, Some(4)),
        (r#"max="5" duration="5""#, None),
        (r#"max="5" duration="6""#, Some(6)),
        (r#"min="3" max="5" within="9" duration="2""#, None),
        (r#"min="3" max="5" within="9" duration="3""#, Some(6)),
        (r#"max="20" duration="rest""#, None),
        (r#"max="19" duration="rest""#, Some(20)),
        (r#"not="0" duration="rest""#, Some(0)),
    ] {
        let played = play(&format!(
            r#"<Parallel><Check resource="Clock" {attributes}/><Wait duration="20"/></Parallel>"#
        ));
        assert_eq!(played.failures.first().map(|failure| failure.frame), failing_frame, "{attributes}");
    }
}

#[test]
fn a_failure_ends_the_replay_after_the_other_checks_of_its_frame() {
    let played = play(
        r#"<Check frame="2" tag="Latecomer"/><Key key="A" frame="2"/>
           <Check frame="2" resource="Clock" equals="0"/><Check frame="3" resource="Clock" equals="0"/>"#,
    );
    assert_eq!(played.failures.iter().map(|failure| failure.frame).collect::<Vec<_>>(), [2, 2]);
    assert_eq!((played.held_later, played.inputs, played.summary.frames), (vec![5], vec![], 2));
}

#[test]
fn a_check_that_holds_later_only_through_a_set_gets_no_hint() {
    let played = play(
        r#"<Check tag="Hero" property="lives" equals="9"/><Set delay="1" tag="Hero" property="lives" value="9"/>"#,
    );
    assert_eq!((played.failures.len(), played.held_later), (1, vec![]));
}

#[test]
fn after_a_failure_no_check_is_made_before_its_frame() {
    let wrong = r#"<Check resource="Clock" equals="99"/>"#;
    for (input, failures) in [
        (r#"<Key key="A" duration="30"/>"#, 1),
        (r#"<Parallel><Key key="A" duration="30"/></Parallel>"#, 1),
        (r#"<Key key="A"><Click x="1" y="1"/></Key>"#, 1),
        (r#"<Move tag="Latecomer" duration="0"/>"#, 1),
        // These take no time, so the second check is due on the same frame.
        (r#"<Key key="A" duration="0"/>"#, 2),
        ("", 2),
    ] {
        let played = play(&format!(r#"{wrong}{input}<Check resource="Clock" above="0"/>"#));
        assert_eq!((played.failures.len(), played.inputs), (failures, vec![]), "{input}");
    }
}

#[test]
fn a_replay_ends_when_an_update_has_seen_all_its_input() {
    for (events, frames) in [
        (r#"<Check tag="Hero"/>"#, 0),
        (r#"<Wait duration="3"/>"#, 3),
        (r#"<Key key="A" duration="3"/>"#, 4),
        (r#"<Key key="A" duration="0"/>"#, 1),
        (r#"<Click x="1" y="1"/>"#, 3),
        (r#"<Check text="Hello" within="9"/>"#, 5),
    ] {
        assert_eq!(play(events).summary.frames, frames, "{events}");
    }
}

#[test]
fn an_absence_of_a_name_that_never_appears_gets_a_warning() {
    let warnings =
        |tag| play(&format!(r#"<Check tag="{tag}" exists="false"/><Wait duration="9"/>"#)).summary.warnings;
    assert_eq!(warnings("Latecomer"), []);
    assert!(warnings("Latecommer")[0].1.ends_with(r#"did you mean tag="Latecomer"?"#));
}

#[test]
fn set_changes_the_whole_value_or_fails() {
    for (property, value) in [
        ("mood", "Calm"),
        ("mood", "Chasing(1, 2)"),
        ("items", "axe"),
        ("pet", "cat"),
        ("lives", "None"),
        ("place[1]", "4"),
    ] {
        let subject = format!(r#"tag="Hero" property="{property}""#);
        let events = format!(
            r#"<Check {subject} not="{value}"/><Set {subject} value="{value}"/><Check {subject} equals="{value}"/>"#
        );
        assert_eq!(verdict(&events), "pass", "{property} = {value}");
    }
    assert_eq!(verdict(r#"<Set tag="Hero" property="mood" value="Chasing"/>"#), "BadValue");
}

#[test]
fn stored_checksums_must_cover_the_replay_exactly() {
    let blessed = play_with(World::default(), r#"<Checksums every="2"/><Wait duration="5"/>"#, true);
    let [Capture::Checksums(list)] = blessed.captures.as_slice() else { panic!("nothing was blessed") };
    let [first, second, third] =
        <[u64; 3]>::try_from(list.values.clone()).unwrap().map(|value| list.show(value));
    for (values, problem) in [
        (format!("{first} {second} {third}"), "pass"),
        (format!("{first} {second} {second}"), "Checksum"),
        (format!("{first} {second}"), "ChecksumCount"),
        (format!("{first} {second} {third} {third}"), "ChecksumCount"),
        (String::new(), "ChecksumCount"),
    ] {
        assert_eq!(
            verdict(&format!(r#"<Checksums every="2" version="2">{values}</Checksums><Wait duration="5"/>"#)),
            problem
        );
    }
}

#[test]
fn a_pad_is_there_from_the_start_unless_its_earliest_connection_in_time_connects_it() {
    let connection = |connected: bool| format!(r#"<PadConnection delay="2" connected="{connected}"/>"#);
    let strip = |inside: String| format!("<EventStrip>{inside}</EventStrip>");
    for (events, is_there) in [
        (strip(connection(false)) + &connection(true), true),
        (strip(connection(true)) + &connection(false), false),
        (
            r#"<PadConnection frame="9" connected="true"/><PadConnection frame="2" connected="false"/>"#
                .into(),
            true,
        ),
    ] {
        assert_eq!(play(&events).inputs[0].0 == 0, is_there, "{events}");
    }
}

#[test]
fn overlapping_holds_of_an_axis_fall_back_to_the_one_that_remains() {
    let played = play(
        r#"<PadAxis axis="LeftStickX" value="0.5" duration="6"/><PadAxis frame="2" axis="LeftStickX" value="1" duration="2"/>"#,
    );
    let values = played.inputs.iter().filter_map(|(frame, input)| match input {
        Input::PadAxis(.., value) => Some((*frame, *value)),
        _ => None,
    });
    assert_eq!(values.collect::<Vec<_>>(), [(0, 0.5), (2, 1.0), (4, 0.5), (6, 0.0)]);
}
