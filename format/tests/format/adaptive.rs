//! `Until`, `If`, `Drag`, the surveys, and masks.

use retake_format::{load_replay, pack, to_xml, unpack};

use crate::support::{additions, meaning, messages, parse};

#[test]
fn they_mean_the_same_once_written_or_packed() {
    let replay = load_replay(&additions("adaptive.xml")).unwrap().replay;
    assert_eq!(meaning(&parse(&to_xml(&replay)).unwrap().replay), meaning(&replay));
    assert_eq!(meaning(&unpack(&pack(&replay), "a.retake".as_ref()).unwrap().replay), meaning(&replay));
}

#[test]
fn a_pass_must_account_for_an_until_but_not_for_what_may_be_passed_over() {
    let check = r#"<Check tag="a"/>"#;
    let count = |name: &str| {
        parse(&format!("<Replay><{name}>{check}{check}</{}></Replay>", &name[..name.find(' ').unwrap()]))
            .unwrap()
            .replay
            .check_count()
    };
    assert_eq!([r#"Until tag="a""#, r#"If tag="a""#, "CheckLeaks "].map(count), [1, 0, 3]);
}

#[test]
fn each_mistake_is_named() {
    for (event, said) in [
        (r#"<Until tag="a"/>"#, "needs events inside it"),
        (r#"<Untill tag="a"><Key key="A"/></Untill>"#, "did you mean `Until`?"),
        (r#"<If tag="a" duration="rest"><Key key="A"/></If>"#, "must be a time here"),
        (r#"<If tag="a"><Restart/></If>"#, "cannot hold a <Restart>"),
        (r#"<Until tag="a"><Snapshot name="s"/></Until>"#, "or an <Until>"),
        (r#"<Until tag="a" within="50000000"><Key key="A"/></Until>"#, "more than 10 million events"),
        (
            r#"<Remember name="gold" tag="a"/><If tag="a" same-as="gol"><Key key="A"/></If>"#,
            "did you mean `gold`?",
        ),
        (
            r#"<Remember name="a" tag="a"/><Check tag="a" same-as="a" minus="a" count="1"/>"#,
            "cannot be combined",
        ),
        (r#"<Drag tag="a"/>"#, "an object to end on"),
        (r#"<Drag tag="a" to-tga="b"/>"#, "did you mean `to-tag`?"),
        (r#"<Drag tag="a" to-tag="b" to-x="1"/>"#, "cannot be combined"),
        (r#"<Drag tag="a" to-tag="b" duration="0"/>"#, "one frame at least"),
        ("<CheckLeaks/>", "needs events inside it"),
        (
            r#"<CheckLeaks exclude="assets, entities, observers"><Key key="A"/></CheckLeaks>"#,
            "could not fail",
        ),
        (r#"<Screenshot name="a" mask="1, 2, 3"/>"#, "is not 4 numbers"),
    ] {
        let invalid = parse(&format!("<Replay>{event}</Replay>")).expect_err(event);
        assert!(messages(&invalid).len() == 1 && invalid.to_string().contains(said), "{event}: {invalid}");
    }
}
