//! Users store snapshots, hashes and checksums. What these tests expect must never change.

use super::*;

fn checksum(mut world: World) -> u64 {
    Types::default().with_scene(&mut world, |scene| crate::state::checksum::of(scene, Version::One))
}

#[test]
fn version_1_of_the_state_snapshot() {
    let stored = |request| Request {
        goldens: retake_protocol::Goldens { snapshots: vec![("all".to_owned(), 1)], baselines: vec![] },
        ..request
    };
    let played = play_request(World::default(), r#"<Snapshot name="all"/><CheckHash/>"#, stored);
    let [Capture::Text { text, .. }, Capture::Hash { actual, .. }] = played.captures.as_slice() else {
        panic!()
    };
    assert_eq!(*text, include_str!("state-1.txt").replace("\r\n", "\n"));
    assert_eq!(actual, "8fe99a417df9b03a");
}

#[test]
fn version_1_of_the_checksum() {
    assert_eq!(checksum(World::default()), 360_245_751_028_301_331);
}

#[test]
fn a_checksum_sees_every_value_and_no_order() {
    let changed = |change: fn(&mut World)| {
        let mut world = World::default();
        change(&mut world);
        checksum(world) != checksum(World::default())
    };
    assert!(!changed(|world| world.drones.reverse()));
    assert!(!changed(|world| world.hero.lost = -f32::NAN));
    assert!(changed(|world| world.hero.items.reverse()));
    assert!(changed(|world| world.hero.speed = 0.1_f32.next_up()));
    assert!(changed(|world| world.hero.mood = Mood::Angry { level: 4 }));
    assert!(changed(|world| world.hero.visited = (2..=10).collect()));
    assert!(changed(|world| world.drones[0].speed = 2.0));
    assert!(changed(|world| world.clock.0 = 1));
}

#[test]
fn a_snapshot_shows_only_what_is_selected() {
    let played = play(
        r#"<Snapshot name="a" tag="Hero" components="Hero" precision="0"
        exclude="Hero.alive, Hero.lost, Hero.huge, Hero.name, Hero.mood, Hero.pet, Hero.lives, Hero.items, Hero.scores, Hero.visited, Hero.cooldown"/>"#,
    );
    let [Capture::Text { text, .. }] = played.captures.as_slice() else { panic!() };
    assert!(
        text.ends_with("\nHero\n  Hero.speed = 0\n  Hero.place[0] = 1\n  Hero.place[1] = -2\n"),
        "{text}"
    );
    assert_eq!(verdict(r#"<Snapshot name="a" exclude="Hero.sped"/>"#), "NoProperty");
    assert_eq!(verdict(r#"<Snapshot name="a" components="Hreo"/>"#), "UnknownType");
}
