//! Files of version 1, which every later Retake must read as this one does. Never edit them.

use std::time::Duration;

use retake_format::model::Level;
use retake_format::{Document, is_strip, load, load_replay, load_suite, to_xml};

use crate::support::{frozen, meaning};

#[test]
fn the_replay_keeps_its_meaning_and_is_written_as_it_was() {
    let replay = load_replay(&frozen("replay.xml")).unwrap().replay;
    assert_eq!(to_xml(&replay), std::fs::read_to_string(frozen("replay.xml")).unwrap().replace('\r', ""));
    let expected = std::fs::read_to_string(frozen("meaning.txt")).unwrap();
    assert_eq!(meaning(&replay).lines().collect::<Vec<_>>(), expected.lines().collect::<Vec<_>>());
}

#[test]
fn the_packed_replay_is_the_same_with_its_include_inside() {
    let mut replay = load_replay(&frozen("replay.xml")).unwrap().replay;
    replay.inline_includes();
    let packed = load_replay(&frozen("replay.retake")).unwrap();
    assert_eq!(meaning(&packed.replay), meaning(&replay));
    let mut places: Vec<_> =
        packed.replay.events().map(|event| (event.place.line, event.place.column)).collect();
    places.sort_unstable();
    assert_eq!(places, (3..).map(|column| (0, column)).take(places.len()).collect::<Vec<_>>());
}

#[test]
fn only_the_strip_is_a_strip() {
    assert_eq!(load(&frozen("strip.xml")), Ok(Document::Strip));
    let names = ["strip.xml", "replay.xml", "replay.retake", "suite.xml", "missing.xml", "."];
    assert_eq!(names.map(|name| is_strip(&frozen(name))), [true, false, false, false, false, false]);
}

#[test]
fn the_suite_keeps_its_meaning() {
    let suite = load_suite(&frozen("suite.xml")).unwrap();
    assert_eq!((&*suite.name, suite.timeout), ("menus", Some(Duration::from_secs(30))));
    assert_eq!((suite.game, suite.fail_on_log), (Some(frozen("bin/game")), Some(Level::Warn)));
    assert!(suite.gpu && suite.threads && suite.real_pace && suite.serial);
    assert_eq!((&suite.replays[0].0, suite.replays[0].1.line), (&frozen("replay.xml"), 2));
    assert_eq!(suite.args, ["--name=${x} y"]);
    assert_eq!(suite.env, [("GAME_LANG".to_owned(), "en".to_owned())]);
    assert_eq!(suite.user_data[0].0, frozen("saves/chapter-3"));
}
