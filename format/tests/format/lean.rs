//! Reading in little memory gives what reading everything does.

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;

use retake_format::model::Action;
use retake_format::{load_lean, load_replay, load_suite, pack, to_xml};

use crate::arbitrary;
use crate::support::{Folder, additions, frozen, meaning, messages};

#[track_caller]
fn assert_same(path: &Path) {
    let (whole, lean) =
        (load_replay(path).unwrap().replay, load_lean(path, &Default::default(), || {}).unwrap());
    assert!(lean.encoded.events().eq(whole.events().cloned()));
    assert_eq!(lean.encoded.check_count(), whole.check_count());
    assert_eq!(lean.encoded.bytes(), postcard::to_allocvec(&whole).unwrap());
}

#[test]
fn a_lean_replay_is_encoded_as_the_same_bytes() {
    for path in &[frozen("replay.xml"), frozen("replay.retake"), additions("pad-codes.xml")] {
        assert_same(path);
    }
    let folder = Folder::new();
    for seed in 0..100 {
        assert_same(&folder.write("a.xml", to_xml(&arbitrary::replay(seed))));
    }
    // The end of the replay and the end of the request each pass the end of a piece.
    for length in 65_470..65_530 {
        let text = "a".repeat(length);
        assert_same(&folder.write("a.xml", format!("<Replay><Type text='{text}'/></Replay>")));
    }
}

/// 1,500 of it, which is enough to be read in two passes.
fn in_long_text(element: &str) -> String {
    format!("<!--{}-->{}", " ".repeat(2 << 20), element.repeat(1_500))
}

#[test]
fn large_strips_are_read_whole_at_any_depth_in_either_form() {
    let folder = Folder::new();
    let keys = in_long_text("<Key key='A'/>\n");
    folder
        .write("strip.xml", format!("<EventStrip>{keys}<Type text='${{p}}'/><Param name='p'/></EventStrip>"));
    let include = "<EventStrip include='strip.xml'><Param name='p' value='x'/></EventStrip>";
    let events = format!("{keys}<Key key='B'><Parallel>{keys}</Parallel>{keys}</Key>{include}");
    let path = folder.write("a.xml", format!("<Replay>{events}<Option name='a' value='b'/></Replay>"));
    let replay = load_replay(&path).unwrap().replay;
    assert_eq!(Vec::from_iter(replay.strips.iter().map(Vec::len)), [1_502, 1_500, 1_501, 1_501]);
    assert_eq!(replay.settings.options, [("a".to_owned(), "b".to_owned())]);
    let last = replay.strips[0][1_501].place;
    assert_eq!((last.line, last.column), (4_501, 7));
    assert_same(&path);

    let packed = folder.write("a.retake", pack(&replay));
    let mut inlined = replay;
    inlined.inline_includes();
    assert_eq!(meaning(&load_replay(&packed).unwrap().replay), meaning(&inlined));
    assert_same(&packed);
}

#[test]
fn a_mistake_at_the_end_of_a_large_element_is_found() {
    let folder = Folder::new();
    let keys = in_long_text("<Key key='A'/>\n");
    let invalid = folder.replay(&format!("<Parallel>{keys}<Kye/></Parallel>")).unwrap_err();
    assert_eq!(
        (messages(&invalid), invalid.diagnostics[0].span.line),
        (vec!["unknown element <Kye>"], 1_502)
    );
    let suite = format!("<Suite>{}<Kye/></Suite>", in_long_text("<Replays path='.'/>"));
    assert_eq!(messages(&load_suite(&folder.write("s.xml", suite)).unwrap_err()), ["unknown element <Kye>"]);
}

#[test]
fn the_outline_keeps_goldens_and_what_leads_to_them() {
    let events = "<Key key='A'/><Parallel><Key key='B'/></Parallel><Key key='C'><Snapshot name='s'/></Key>";
    let folder = Folder::new();
    let lean =
        load_lean(&folder.write("a.xml", format!("<Replay>{events}</Replay>")), &Default::default(), || {})
            .unwrap();
    let kept = Vec::from_iter(lean.outline.replay.events().map(|event| &event.action));
    assert!(matches!(kept[..], [Action::Key(_), Action::Snapshot { .. }]), "{kept:?}");

    let twice = folder.write("a.xml", format!("<Replay>{events}{events}</Replay>"));
    assert_eq!(
        messages(&load_lean(&twice, &Default::default(), || {}).unwrap_err()),
        ["two goldens are named `s`"]
    );
}

#[test]
fn only_a_large_replay_is_announced() {
    let folder = Folder::new();
    let is_announced = |name: &str, content: Vec<u8>| {
        let called = Rc::new(Cell::new(false));
        let flag = called.clone();
        load_lean(&folder.write(name, content), &Default::default(), move || flag.set(true)).unwrap();
        called.get()
    };
    let typing = |times| {
        format!("<Replay>{}</Replay>", format!("<Type text='{}'/>", "a".repeat(100_000)).repeat(times))
    };
    assert!(!is_announced("a.xml", typing(1).into()));
    assert!(is_announced("a.xml", typing(90).into()));
    assert!(is_announced("a.retake", pack(&load_replay(&folder.path("a.xml")).unwrap().replay)));
}
