//! `<Case>` and `<Cases>`.

use std::path::Path;

use retake_format::cases::CaseChoice;
use retake_format::model::Replay;
use retake_format::{head, load, load_drafted, load_replay, load_suite};

use crate::support::{Folder, additions, utf16};

fn in_each_case(
    path: &Path,
    suite: &[std::sync::Arc<retake_format::cases::TestCase>],
) -> Vec<(String, Replay)> {
    let choices = CaseChoice::all(&head(path).unwrap().cases, suite).unwrap();
    let load = |choice: &CaseChoice| load_drafted(path, choice, Default::default()).unwrap().replay;
    choices.iter().map(|choice| (choice.name().unwrap(), load(choice))).collect()
}

#[test]
fn a_case_sets_its_parameters_its_options_and_the_frame_rate_of_times() {
    let [(first, one), (second, other)] = &in_each_case(&additions("cases.xml"), &[])[..] else {
        panic!("it has two")
    };
    assert_eq!([first, second], ["first", "adaptive"]);
    let pair = |name: &str, value: &str| (name.to_owned(), value.to_owned());
    assert_eq!(one.settings.options, [pair("level", "moon"), pair("mode", "hard")]);
    assert_eq!(other.settings.options, [pair("level", "adaptive")]);
    assert_eq!((one.strips[0][0].action.least_length(), one.settings.locale.as_deref()), (30, Some("nl-NL")));
    assert!(load_replay(&additions("cases.xml")).unwrap_err().to_string().contains("--case"));
}

#[test]
fn a_replays_own_case_comes_before_its_suites_and_that_before_the_root() {
    let folder = Folder::new();
    let suite = r#"<Suite><Replays path="."/><Case name="small" seed="2" fps="20"/></Suite>"#;
    let suite = load_suite(&folder.write("suite.xml", suite)).unwrap();
    let text = r#"<Replay seed="1" fps="10" scale="3" frames="1"><case name="a" seed="3"/></Replay>"#;
    let path = folder.write("a.xml", utf16(&format!("\u{feff}{text}"), u16::to_le_bytes));
    let [(name, Replay { settings, .. })] = &in_each_case(&path, &suite.cases)[..] else {
        panic!("it has one")
    };
    assert_eq!((&**name, settings.seed, settings.fps, settings.scale), ("a::small", 3, 20, 3.0));
}

#[test]
fn files_are_named_from_the_first_wildcard_on() {
    let folder = Folder::new();
    for file in ["b.level.ron", "a.level.ron", ".a.level.ron", "notes.txt", "cave/map.ron", "cave/other.ron"]
    {
        folder.write(&format!("levels/{file}"), "");
    }
    for (pattern, wanted) in [
        ("*.level.ron", &[("a", "a"), ("b", "b")][..]),
        ("a*.ron", &[("a.level", "a.level")]),
        ("n*", &[("notes.txt", "notes.txt")]),
        ("*/map.ron", &[("cave-map", "cave/map")]),
    ] {
        let text = format!(
            r#"<Replay frames="1"><Param name="p"/><Cases files="levels/{pattern}" param="p"/></Replay>"#
        );
        let cases = head(&folder.write("a.xml", text)).unwrap().cases;
        assert_eq!(Vec::from_iter(cases.iter().map(|case| (&*case.name, &*case.params[0].1))), wanted);
    }
}

#[test]
fn each_mistake_is_named() {
    let folder = Folder::new();
    for (inside, said) in [
        (r#"<Case name="a"><Param name="levl" value="1"/></Case>"#, "did you mean `level`?"),
        (
            r#"<Case name="a"><Param name="level" value="1"/></Case><Case name="b"/>"#,
            "the case `b` gives no value",
        ),
        (r#"<Case name="a"><Param name="level" value="x"/></Case>"#, "is not a time"),
        (r#"<Case name="a"/><Case name="A"/>"#, "two cases are named `A`"),
        (r#"<Case name="../a"/>"#, "not a plain file name"),
        (r#"<Case name="a" windw="1x1"/>"#, "did you mean `window`?"),
        (r#"<Case name="a"><Key key="A"/></Case>"#, "does not belong here"),
        (r#"<Cases files="*.ron" param="level"/>"#, "no file matches *.ron"),
        (r#"<Cases files="levels/*.ron" param="level"/>"#, "cannot list"),
        ("", "nothing gives a value"),
    ] {
        let text = format!(r#"<Replay><Param name="level"/>{inside}<Wait duration="${{level}}"/></Replay>"#);
        let invalid = load(&folder.write("a.xml", text)).expect_err(inside);
        assert!(invalid.to_string().contains(said), "{inside}: {invalid}");
    }
}

#[test]
fn more_than_the_limit_are_refused() {
    let cases = String::from_iter((0..=100_000).map(|number| format!("<Case name='{number}'/>")));
    let folder = Folder::new();
    let invalid = head(&folder.write("a.xml", format!("<Replay frames='1'>{cases}</Replay>"))).unwrap_err();
    assert!(invalid.diagnostics[0].message.contains("100,000 cases"));
    assert!(CaseChoice::all(&vec![Default::default(); 1001], &vec![Default::default(); 100]).is_err());
}

#[test]
fn an_included_replay_takes_its_values_from_the_include() {
    let folder = Folder::new();
    folder.write("inner.xml", r#"<Replay><Param name="n"/><Case name="a"><Param name="n" value="1"/></Case><Wait duration="${n}"/></Replay>"#);
    let replay = folder
        .replay(r#"<EventStrip include="inner.xml"><Param name="n" value="7"/></EventStrip>"#)
        .unwrap()
        .replay;
    assert_eq!(replay.strips[1][0].action.least_length(), 7);
}
