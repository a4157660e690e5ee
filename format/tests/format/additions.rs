//! What files of version 1 can say now, and could not at first.

use retake_format::input::PadButton;
use retake_format::model::Channel;
use retake_format::suite::Platform;
use retake_format::{load_replay, load_suite, pack, to_xml, unpack};

use crate::support::{Folder, additions, frozen, meaning, messages};

#[test]
fn a_suite_may_ask_for_a_display_and_for_the_render_world() {
    let folder = Folder::new();
    let read = |attributes: &str| {
        let path = folder.write("suite.xml", format!("<Suite {attributes}><Replays path='.'/></Suite>"));
        load_suite(&path).map(|suite| (suite.display, suite.render_world))
    };
    assert_eq!(read(""), Ok((false, false)));
    assert_eq!(read("display='false' render-world='auto'"), Ok((false, false)));
    assert_eq!(read("display='true'"), Ok((true, false)));
    assert_eq!(read("render-world='always'"), Ok((false, true)));
    for (name, value) in [("display", "x11"), ("render-world", "true")] {
        let invalid = read(&format!("{name}='{value}'")).unwrap_err();
        assert!(matches!(messages(&invalid)[..], [only] if only.contains(value)), "{invalid}");
    }
}

#[test]
fn a_suite_may_ask_for_a_screen_which_a_replays_own_window_overrides() {
    let folder = Folder::new();
    let suite = "<Suite window='390x844' scale='3' touch='true'><Replays path='.'/></Suite>";
    let screen = load_suite(&folder.write("suite.xml", suite)).unwrap().screen;
    assert!(screen.touch);
    for (attributes, window, scale) in [
        ("", [390.0, 844.0], 3.0),
        ("scale='2'", [390.0, 844.0], 2.0),
        ("window='800x600'", [800.0, 600.0], 1.0),
    ] {
        let path = folder.write("a.xml", format!("<Replay frames='1' {attributes}/>"));
        let mut settings = load_replay(&path).unwrap().replay.settings;
        screen.apply_to(&mut settings);
        assert_eq!((settings.window, settings.scale), (Some(window), scale));
    }
}

#[test]
fn a_skip_names_platforms_and_a_reason() {
    let folder = Folder::new();
    let read = |attributes: &str| {
        load_suite(
            &folder.write("suite.xml", format!("<Suite><Replays path='.'/><Skip {attributes}/></Suite>")),
        )
    };
    let skip = read("on='web, macos' reason='no pads'").unwrap().skips.remove(0);
    assert_eq!((skip.on, skip.path, &*skip.reason), (vec![Platform::Web, Platform::MacOs], None, "no pads"));
    for wrong in
        ["on='web'", "reason='a'", "on='' reason='a'", "on='web' reason=' '", "on='amiga' reason='a'"]
    {
        assert_eq!(messages(&read(wrong).unwrap_err()).len(), 1, "{wrong}");
    }
}

#[test]
fn a_pads_controls_may_have_any_number_of_32_bits() {
    let path = additions("pad-codes.xml");
    let replay = load_replay(&path).unwrap().replay;
    let expected = [
        Channel::PadButton(0, PadButton::Other(255)),
        Channel::PadButtonCode(1, 256),
        Channel::PadAxisCode(0, u32::MAX),
        Channel::PadButtonCode(0, 66_256),
        Channel::PadAxisCode(0, 196_648),
    ];
    assert_eq!(replay.events().filter_map(|event| event.action.channel()).collect::<Vec<_>>(), expected);
    assert_eq!(to_xml(&replay), std::fs::read_to_string(&path).unwrap().replace('\r', ""));
    assert_eq!(meaning(&unpack(&pack(&replay), &path).unwrap().replay), meaning(&replay));
    for event in ["<PadButton button='4294967296'/>", "<PadButtonPath button='256'>-1</PadButtonPath>"] {
        assert!(Folder::new().replay(event).is_err(), "{event}");
    }
}

#[test]
fn a_replay_without_them_is_packed_as_it_was() {
    let stored = std::fs::read(frozen("replay.retake")).unwrap();
    assert_eq!(pack(&load_replay(&frozen("replay.xml")).unwrap().replay), stored);
}

#[test]
fn the_events_for_menus_are_written_and_packed_as_they_were_read() {
    let path = additions("menus.xml");
    let replay = load_replay(&path).unwrap().replay;
    assert_eq!(to_xml(&replay), std::fs::read_to_string(&path).unwrap().replace('\r', ""));
    assert_eq!(
        meaning(&unpack(&std::fs::read(additions("menus.retake")).unwrap(), &path).unwrap().replay),
        meaning(&replay)
    );
}

#[test]
fn a_check_may_hold_always_or_ask_for_finite_numbers() {
    let path = additions("invariants.xml");
    let replay = load_replay(&path).unwrap().replay;
    assert_eq!(to_xml(&replay), std::fs::read_to_string(&path).unwrap().replace('\r', ""));
    assert_eq!(meaning(&unpack(&pack(&replay), &path).unwrap().replay), meaning(&replay));
    for (event, words) in [
        ("<Check tag='A' duration='always'/>", "could not fail"),
        ("<Check tag='A' count-min='1' duration='always'/>", "could not fail"),
        ("<Check tag='A' count='2' within='1s' duration='always'/>", "nothing to wait for"),
        ("<Check tag='A' finite='true'/>", "needs a value"),
    ] {
        let invalid = Folder::new().replay(event).unwrap_err();
        assert!(messages(&invalid)[0].contains(words), "{invalid}");
    }
}

#[test]
fn a_dropped_file_is_relative_to_the_file_that_names_it() {
    let folder = Folder::new();
    folder.write("strips/open.xml", r#"<EventStrip><Drop path="..\levels/one.txt"/></EventStrip>"#);
    let path = folder
        .write("a.xml", r#"<Replay><Drop path="two.txt"/><EventStrip include="strips/open.xml"/></Replay>"#);
    let replay = load_replay(&path).unwrap().replay;
    let files = Vec::from_iter(replay.dropped_files().map(|(_, file)| std::path::Path::new(file)));
    assert_eq!(files, ["two.txt", "levels/one.txt"].map(|name| path.with_file_name("").join(name)));
}
