//! `<Baseline>` and its file.

use retake_format::baseline::{Aspect, Cells, Field, History, Kind, KindHistory, ReadError, Track, Value};
use retake_format::model::{Action, Baseline};
use retake_format::{Edit, rewrite, to_xml};

use crate::support::{Folder, messages};

#[test]
fn the_element_is_written_as_it_was_read() {
    for element in [
        "<Baseline/>",
        r#"<Baseline name="fine" every="5" components="A, B&lt;C, D&gt;" exclude="A.b, [E]" strict="true"/>"#,
        r#"<Checksums every="1s" version="2">ab cd</Checksums>"#,
    ] {
        let replay = Folder::new().replay(element).unwrap().replay;
        assert!(
            to_xml(&replay).replace('>', "&gt;").contains(&element.replace('>', "&gt;")),
            "{}",
            to_xml(&replay)
        );
    }
    let replay = Folder::new().replay("<Baseline/>").unwrap().replay;
    assert_eq!(replay.strips[0][0].action, Action::Baseline(Box::new(Baseline::every(60))));
}

#[test]
fn a_mistake_in_the_element_is_named() {
    for (events, words) in [
        ("<Baseline every='0'/>", "one frame at least"),
        ("<Baseline strict='very'/>", "very"),
        ("<Baseline name='../x'/>", "plain file name"),
        ("<Baseline/><Baseline every='2'/>", "two goldens are named `state`"),
        ("<EventStrip repeat='2'><Baseline/></EventStrip>", "two goldens"),
        ("<Checksums version='3'/>", "version of checksums"),
    ] {
        let invalid = Folder::new().replay(events).unwrap_err();
        assert!(matches!(messages(&invalid)[..], [only] if only.contains(words)), "{invalid}");
    }
}

#[test]
fn an_included_replay_leaves_its_baseline_behind() {
    let folder = Folder::new();
    folder.write("first.xml", "<Replay frames='9'><Baseline/></Replay>");
    assert_eq!(
        folder.replay("<EventStrip include='first.xml'/><Baseline/>").unwrap().replay.check_count(),
        1
    );
}

#[test]
fn checksums_become_a_baseline_with_all_else_kept() {
    for (old, new) in [
        ("<Checksums/>", "<Baseline/>"),
        ("<checksums bytes='1' frame='2' version='2' >ab</checksums >", "<Baseline frame='2' />"),
        ("<Checksums>\r\n ab <!-- <ü> -->\r\n<![CDATA[cd]]></Checksums>", "<Baseline/> <!-- <ü> -->"),
    ] {
        let around =
            |element: &str| format!("<Replay frames='9'><!-- é -->{element}<Wait duration='1'/></Replay>");
        let loaded = retake_format::parse_replay(&around(old), "a.xml".as_ref()).unwrap();
        let edited = rewrite(around(old).as_bytes(), &[(loaded.replay.strips[0][0].place, Edit::Baseline)]);
        assert_eq!(String::from_utf8(edited.unwrap()).unwrap(), around(new));
    }
}

fn history(frames: Vec<u64>, count: u32, cells: Cells) -> History {
    let field = Field { type_name: "A".into(), path: "b".into(), aspect: Aspect::Value };
    let fields = [(field, Track(vec![(0, cells)]))].into();
    let kind = KindHistory { count: Track(vec![(0, count)]), fields, ..KindHistory::default() };
    History { frames, kinds: [(Kind::Tagged("C".into()), kind)].into(), ..History::default() }
}

#[test]
fn any_damage_to_a_file_is_noticed() {
    let sound = history(vec![0, 60], 2, Cells::Each(vec![Value::float(1.5), Value::Text("é".into())]));
    let bytes = sound.to_bytes().unwrap();
    assert_eq!(History::from_bytes(&bytes).as_ref(), Ok(&sound));
    for at in 0..bytes.len() {
        assert!(History::from_bytes(&bytes[..at]).is_err(), "cut at {at}");
        let changed = [&bytes[..at], &[bytes[at] ^ 0x10], &bytes[at + 1..]].concat();
        assert!(History::from_bytes(&changed).ok().is_none_or(|read| read == sound), "changed at {at}");
    }
}

#[test]
fn a_file_that_contradicts_itself_or_is_too_large_is_refused() {
    for unsound in [
        history(vec![], 1, Cells::default()),
        history(vec![60, 0], 1, Cells::default()),
        history(vec![0], 3, Cells::Each(vec![Value::Present; 2])),
    ] {
        assert_eq!(History::from_bytes(&unsound.to_bytes().unwrap()), Err(ReadError::Damaged));
    }
    let huge = history(vec![0], 1, Cells::All(Value::Text("x".repeat(33 << 20))));
    assert_eq!(huge.to_bytes(), Err(ReadError::TooLarge));
    let bomb = miniz_oxide::deflate::compress_to_vec_zlib(&vec![0; 33 << 20], 1);
    assert_eq!(History::from_bytes(&[b"\x89RTB\0\x01", &bomb[..]].concat()), Err(ReadError::TooLarge));
}
