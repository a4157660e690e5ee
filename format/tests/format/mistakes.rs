//! What is refused, and in which words.

use retake_format::model::{Action, Comparison, Condition};
use retake_format::{load, load_suite};

use crate::support::{Folder, action, messages, parse};

/// An event, and a part of the one message or help that it must get.
#[rustfmt::skip]
const EVENTS: &[(&str, &str)] = &[
    (r#"<Chek tag="a"/>"#, "did you mean `Check`?"),
    (r#"<Key kye="A"/>"#, "did you mean `key`?"),
    (r#"<Key key="Ctrl+Spcae"/>"#, "did you mean `Space`?"),
    (r#"<Key key="A" KEY="B"/>"#, "`key` is given twice"),
    (r#"<Key key="Ctrl++"/>"#, "Shift+Equal"),
    (r#"<Key key="A+a"/>"#, "twice"),
    (r#"<Key/>"#, "<Key> needs `key`"),
    (r#"<Key key="A" frame="1" delay="2"/>"#, "cannot be combined with `frame`"),
    (r#"<Key key="A" duration="3"><Wait duration="1"/></Key>"#, "lasts until they end"),
    (r#"<Key key="A" duration="3" repeats="2 4"/>"#, "after the key's release"),
    (r#"<Key key="A">hold</Key>"#, "takes no text"),
    (r#"<Wait duration="1,5s"/>"#, "write decimals with a point"),
    (r#"<Wait duration="1.5"/>"#, "write 1.5s"),
    (r#"<Wait duration="1"><Key key="A"/></Wait>"#, "cannot hold other elements"),
    (r#"<Click x="1"/>"#, "both `x` and `y`"),
    (r#"<Click x="1" y="NaN"/>"#, "not a finite number"),
    (r#"<Click x="1" y="2" within="3"/>"#, "applies to an object"),
    (r#"<Click tag="a" x="2"/>"#, "cannot be combined with an object"),
    (r#"<Click tag="a//b"/>"#, "empty part"),
    (r#"<Click tag="a" at="0,5, 0,5"/>"#, "is not 2 numbers"),
    (r#"<Move/>"#, "needs an object"),
    (r#"<Scroll/>"#, "`dx` or `dy`"),
    (r#"<Click role="Buton"/>"#, "did you mean `Button`?"),
    (r#"<Click text-matches="("/>"#, "regular expression"),
    (r#"<Click text="a" text-matches="a"/>"#, "cannot be combined with `text`"),
    (r#"<Check tag="A" inview="true"/>"#, "did you mean `in-view`?"),
    (r#"<Check resource="A" enabled="true"/>"#, "applies to objects"),
    (r#"<Touch tag="A" to-x="2"/>"#, "both `to-x` and `to-y`"),
    (r#"<Touch tag="A"><Wait duration="1"/></Touch>"#, "put it in a <Parallel>"),
    (r#"<CheckMesage type="A"/>"#, "did you mean `CheckMessage`?"),
    (r#"<CheckMessage type="A" property="b"/>"#, "needs a condition"),
    (r#"<CheckSound exists="false" within="5"/>"#, "cannot wait for something not to happen"),
    (r#"<Parallel><EventStrip><Restart/></EventStrip></Parallel>"#, "<Parallel> cannot hold a <Restart>"),
    (r#"<EventStrip repeat="101"><Restart/></EventStrip>"#, "more than 100 times"),
    (r#"<Touch x="1" y="1" to-x="2"><Wait duration="1"/></Touch>"#, "a swipe needs"),
    (r#"<PadButton button="Sout"/>"#, "did you mean `South`?"),
    (r#"<PadAxis axis="LeftStickX" value="2"/>"#, "between -1 and 1"),
    (r#"<PadAxisPath axis="0">0,5</PadAxisPath>"#, "write decimals with a point"),
    (r#"<MovePath>3:1,1 3:2,2</MovePath>"#, "not later than"),
    (r#"<MovePath/>"#, "needs samples"),
    (r#"<Check/>"#, "needs an object"),
    (r#"<Check component="Ball" exists="true"/>"#, "with=\"Ball\""),
    (r#"<Check tag="a" equals="1"/>"#, "the subject is an object"),
    (r#"<Check tag="a" property="x"/>"#, "needs a condition"),
    (r#"<Check tag="a" component="X" count="1"/>"#, "applies to objects"),
    (r#"<Check tag="a" property="x" exists="true"/>"#, "as a whole"),
    (r#"<Check tag="a" exists="false" count="0"/>"#, "leaves nothing"),
    (r#"<Check tag="a" exists="yes"/>"#, "not true or false"),
    (r#"<Check tag="a" each="true" count="2"/>"#, "cannot be combined with `count`"),
    (r#"<Check tag="a" resource="R" equals="1"/>"#, "cannot be combined with `resource`"),
    (r#"<Check state="S" property="x" equals="1"/>"#, "taken as a whole"),
    (r#"<Check resource="R" min="5" max="4"/>"#, "nothing can meet both"),
    (r#"<Check resource="R" above="ten"/>"#, "not a number"),
    (r#"<Check resource="R" above="1" tolerance="1"/>"#, "applies to `equals`, `not`"),
    (r#"<Check resource="R" matches="("/>"#, "not a regular expression: unclosed group"),
    (r#"<Check resource="R" contains=""/>"#, "is empty"),
    (r#"<Remember name="before" resource="R"/><Check resource="R" minus="befor" min="1"/>"#, "`before`?"),
    (r#"<Clipboard/>"#, "`text`"),
    (r#"<CheckClipboard within="1"/>"#, "a condition"),
    (r#"<CheckClipboard min="5" max="4"/>"#, "nothing can meet both"),
    (r#"<Drop path=""/>"#, "is empty"),
    (r#"<CheckLog/>"#, "`contains`, `matches` or `level`"),
    (r#"<CheckLog contains="a" exists="false" within="1"/>"#, "cannot wait"),
    (r#"<Set tag="a" value="1"/>"#, "`property` or `component`"),
    (r#"<Snapshot name="../a"/>"#, "not a plain file name"),
    (r#"<Snapshot name="a\b"/>"#, "not a plain file name"),
    (r#"<Snapshot name="nul.1"/>"#, "for a device"),
    (r#"<Snapshot name="a"/><Snapshot name="A"/>"#, "the other is at test.xml:1:9"),
    (r#"<EventStrip repeat="2"><Screenshot name="a"/></EventStrip>"#, "`repeat`"),
    (r#"<Screenshot name="a" distance="0.1"/>"#, "compare=\"histogram\""),
    (r#"<Checksums every="0"/>"#, "one frame at least"),
    (r#"<Checksums>00ff 1a</Checksums>"#, "should have 4 digits"),
    (r#"<EventStrip repeat="0"/>"#, "not between 1 and"),
    (r#"<EventStrip version="1"/>"#, "no meaning here"),
    (r#"<Parallel><Option name="a" value="b"/></Parallel>"#, "directly inside <Replay>"),
    (r#"<Type text="${who}"/>"#, "unknown parameter `who`"),
    (r#"<Type text="&nbsp;"/>"#, "unknown entity &nbsp;"),
    (r#"<Type text="a & b"/>"#, "&amp;"),
    (r#"<Key key=A/>"#, "straight quotes"),
    (r#"<Key key="A">"#, "<Key> is never closed"),
    (r#"<Key key="A" <Key key="B"/>"#, "end the tag with"),
    ("<Parallel/>", "neither events nor `frames`"),
    ("", "neither events nor `frames`"),
];

#[rustfmt::skip]
const FILES: &[(&str, &str)] = &[
    ("", "holds no element"),
    ("<Replay frames='1'>", "was it cut short?"),
    ("<Replay frames='1'/><Replay/>", "after the end of <Replay>"),
    ("<Replay frames='1'/>x", "outside the root"),
    ("<Replya/>", "did you mean `Replay`?"),
    ("<EventStrip/>", "a strip for including, not a replay"),
    ("<Replay version='2'><Teleport/></Replay>", "update Retake"),
    ("<Replay frames='1' fps='0'/>", "not between 1 and"),
    ("<Replay frames='1' timeout='30'/>", "has no unit"),
    ("<Replay frames='1' window='1280'/>", "1280x720"),
    ("<Replay frames='1' ignore=''/>", "give the reason"),
    ("<Replay frames='1' ignore='false'/>", "does not switch it off"),
    ("<Replay frames='1' ignore=' No '/>", "does not switch it off"),
    ("<Replay frames='1' known-failure='FALSE'/>", "remove the attribute"),
    ("<Replay frames='1' known-failure='0'/>", "does not switch it off"),
    ("<Replay frames='1' known-failure=' '/>", "give the reason"),
    ("<Replay frames='1'><Option name='a' value=''/><Option name='a' value=''/></Replay>", "set twice"),
    ("<!DOCTYPE a [<!ENTITY b SYSTEM 'c'>]><Replay frames='1'/>", "no entity is expanded"),
];

#[test]
fn each_mistake_gets_one_message_that_names_it() {
    let events = EVENTS.iter().map(|(event, words)| (format!("<Replay>{event}</Replay>"), words));
    for (text, words) in events.chain(FILES.iter().map(|(text, words)| (text.to_string(), words))) {
        let invalid = parse(&text).expect_err(&text);
        let [diagnostic] = &*invalid.diagnostics else { panic!("{invalid}") };
        let said = format!("{} {}", diagnostic.message, diagnostic.help.as_deref().unwrap_or_default());
        assert!(said.contains(words), "{text}\n{said}");
    }
}

#[test]
fn all_mistakes_are_shown_with_their_place_and_line() {
    let text = "<Replay>\r\n  <Type text=\"é\"/><Kee/>\r\n  <MovePath>\r\n    1,1\r\n    2,2 3\r\n  </MovePath>\r\n</Replay>";
    let expected = "\
test.xml:2:19: unknown element <Kee>
    <Type text=\"é\"/><Kee/>
  help: did you mean `Key`?
test.xml:5:9: `3` is not 2 numbers
    2,2 3
  help: write it like 640,360 or 12:640,360";
    assert_eq!(parse(text).unwrap_err().to_string(), expected);
}

#[test]
fn a_flood_of_mistakes_is_cut_off() {
    let invalid = parse(&format!("<Replay>{}</Replay>", "<Nope/>\n".repeat(5_000))).unwrap_err();
    assert_eq!(invalid.diagnostics.len(), 101);
    assert!(messages(&invalid)[100].starts_with("the rest was not looked at"));
}

#[test]
fn a_place_spans_its_start_tag() {
    let loaded = parse("<Replay>\r\t<Type text='é>'/> <!-- x -->\r</Replay>").unwrap();
    let span = loaded.span(loaded.replay.strips[0][0].place);
    assert_eq!((span.line, span.column, span.length), (2, 2, 17));
    assert_eq!(span.line_text, "\t<Type text='é>'/> <!-- x -->");
}

#[test]
fn defaults_are_filled_in() {
    let Action::Check(check) = action("<Check tag='a'/>") else { panic!() };
    assert_eq!(check.conditions, [Condition::Exists(true)]);
    let Action::Screenshot(screenshot) = action("<Screenshot name='a'/>") else { panic!() };
    assert_eq!(screenshot.compare, Comparison::Pixels { tolerance: 2, outliers: 0 });
    let replay =
        parse("<Replay fps='30'><Click tag='a'/><Move tag='a'/><CheckExit/></Replay>").unwrap().replay;
    for event in replay.events() {
        use Action::{CheckExit, Click, Move};
        assert!(matches!(
            event.action,
            Click { within: 300, .. } | Move { within: 300, .. } | CheckExit { within: 300, .. }
        ));
    }
}

#[test]
fn a_suite_reports_all_its_mistakes() {
    let folder = Folder::new();
    let text = "<Suite pace='slow'><Replay path='a'/><Env name='A=1' value=''/><Args value=''/></Suite>";
    let expected = [
        "pace=\"slow\" is not a pace",
        "<Replay> does not belong here",
        "name=\"A=1\" may not hold =",
        "unknown element <Args>",
    ];
    assert_eq!(messages(&load(&folder.write("a.xml", text)).unwrap_err()), expected);
    assert_eq!(
        messages(&load(&folder.write("a.xml", "<Suite/>")).unwrap_err()),
        ["the suite names no replays"]
    );
    let named = load_suite(&folder.write("Smoke.XML", "<Suite><Replays path='..\\a'/></Suite>")).unwrap();
    assert_eq!((&*named.name, &*named.replays[0].0), ("Smoke", &*folder.path("").with_file_name("a")));
}
