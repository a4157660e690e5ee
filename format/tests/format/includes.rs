//! Includes and their parameters.

use retake_format::model::{Action, Start};
use retake_format::{Document, load, pack};

use crate::support::{Folder, meaning, messages, parse};

const GREET: &str = r#"<EventStrip>
  <Param name="who"/>
  <Param name="line" default="Hi ${who}"/>
  <Type text="${line} $${who}"/>
</EventStrip>"#;

fn greet(who: &str) -> String {
    format!(r#"<EventStrip include="strips/greet.xml"><Param name="who" value="{who}"/></EventStrip>"#)
}

#[test]
fn a_value_stays_text_and_equal_uses_share_one_strip() {
    let folder = Folder::new();
    folder.write("strips/greet.xml", GREET);
    let loaded = folder.replay(&[greet("Ann"), greet("&lt;$${line}"), greet("Ann")].concat()).unwrap();
    let typed = loaded.replay.strips[1..].iter().map(|strip| strip[0].action.clone());
    let expected = ["Hi Ann ${who}", "Hi <${line} ${who}"].map(|text| Action::Type { text: text.to_owned() });
    assert_eq!(typed.collect::<Vec<_>>(), expected);
    let span = loaded.span(loaded.replay.strips[1][0].place);
    assert_eq!((span.path, span.line), (folder.path("strips/greet.xml"), 4));
}

#[test]
fn wrong_parameters_are_reported_where_they_are_given() {
    let folder = Folder::new();
    folder.write("strips/greet.xml", GREET);
    for (inside, expected) in [
        ("", "the included file needs the parameter `who`"),
        ("<Param name='whom' value=''/>", "the included file has no parameter `whom`"),
        ("<Param name='who' value=''/><Param name='who' value=''/>", "the parameter `who` is here twice"),
        ("<Param name='who' default=''/>", "`default` belongs in the included file"),
    ] {
        let invalid =
            folder.replay(&format!("<EventStrip include='strips\\greet.xml'>{inside}</EventStrip>"));
        let invalid = invalid.unwrap_err();
        assert_eq!(messages(&invalid), [expected]);
        assert_eq!(invalid.diagnostics[0].span.path, folder.path("test.xml"));
    }
}

#[test]
fn a_mistake_is_shown_once_with_the_chain_of_includes() {
    let folder = Folder::new();
    folder.write("a/outer.xml", "<EventStrip>\n\n<EventStrip include='../b/inner.xml'/></EventStrip>");
    folder.write("b/inner.xml", "<EventStrip><Nope/><EventStrip include='gone.xml'/></EventStrip>");
    let invalid =
        folder.replay("<EventStrip include='a/outer.xml'/><EventStrip include='b/inner.xml'/>").unwrap_err();
    assert_eq!(invalid.diagnostics.len(), 2);
    let chain = invalid.diagnostics[0].included_from.iter().map(|span| (span.path.clone(), span.line));
    assert_eq!(chain.collect::<Vec<_>>(), [(folder.path("a/outer.xml"), 3), (folder.path("test.xml"), 2)]);
    assert_eq!(
        invalid.files,
        ["test.xml", "a/outer.xml", "b/inner.xml", "b/gone.xml"].map(|name| folder.path(name))
    );
}

#[test]
fn a_cycle_is_named() {
    let folder = Folder::new();
    let a = folder.write("a.xml", "<EventStrip><EventStrip include='b.xml'/></EventStrip>");
    let b = folder.write("b.xml", "<EventStrip><EventStrip include='./a.xml'/></EventStrip>");
    let expected = format!("the includes form a cycle: {0} -> {1} -> {0}", a.display(), b.display());
    assert_eq!(messages(&folder.replay("<EventStrip include='a.xml'/>").unwrap_err()), [expected]);
}

#[test]
fn only_an_ordinary_file_can_be_included() {
    let folder = Folder::new();
    let refusal =
        |path| messages(&folder.replay(&format!("<EventStrip include='{path}'/>")).unwrap_err()).concat();
    assert!(refusal(".").ends_with("it is a folder, not a file"));
    #[cfg(unix)]
    {
        assert!(std::process::Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
        assert!(refusal("pipe").ends_with("it is a device or a pipe, not a file"));
        assert!(refusal("/dev/zero").ends_with("it is a device or a pipe, not a file"));
    }
}

#[test]
fn an_included_replay_lasts_for_its_frames_and_loses_its_checksums() {
    let folder = Folder::new();
    let text = "<Replay frames='90' seed='4'><Option name='a' value='b'/><Checksums>00</Checksums><Key key='A'/></Replay>";
    folder.write("first.xml", text);
    folder.write("first.RETAKE", pack(&parse(text).unwrap().replay));
    for name in ["first.xml", "first.RETAKE"] {
        let mut replay = folder.replay(&format!("<EventStrip include='{name}'/>")).unwrap().replay;
        let least = &replay.strip(replay.strips[0][0].children.unwrap())[1];
        assert_eq!((least.start, &least.action), (Start::At(0), &Action::Wait { duration: 90 }));
        assert_eq!((replay.check_count(), replay.settings.seed), (0, 0));
        replay.inline_includes();
        assert_eq!(meaning(&parse(&retake_format::to_xml(&replay)).unwrap().replay), meaning(&replay));
    }
}

#[test]
fn a_golden_in_a_strip_needs_a_name_for_each_use() {
    let folder = Folder::new();
    folder.write("strips/greet.xml", "<EventStrip><Param name='who'/><Snapshot name='${who}'/></EventStrip>");
    assert!(folder.replay(&[greet("a"), greet("b")].concat()).is_ok());
    assert_eq!(messages(&folder.replay(&greet("a").repeat(3)).unwrap_err()), ["two goldens are named `a`"]);
}

#[test]
fn a_lone_strip_is_checked_as_far_as_its_parameters_allow() {
    let folder = Folder::new();
    let strip = |events: &str| {
        load(&folder.write("s.xml", format!("<EventStrip><Param name='p'/>{events}</EventStrip>")))
    };
    let open = "<Key key='${p}' duration='${p}' repeats='9'/><EventStrip include='${p}'/><Click x='${p}' y='1'/>\
                <Check tag='${p}' property='${p}' min='${p}' minus='outside'/><Checksums>${p}</Checksums>\
                <Snapshot name='${p}'/><Snapshot name='${p}2'/><Screenshot name='a' compare='${p}' distance='0'/>";
    assert_eq!(strip(open), Ok(Document::Strip));
    let invalid = strip("<Key key='${q}' duration='x'/>").unwrap_err();
    assert_eq!(
        messages(&invalid),
        ["key=\"${q}\" uses the unknown parameter `q`", "duration=\"x\" is not a time"]
    );
}
