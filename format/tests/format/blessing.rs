//! Rewriting hashes and checksums in place.

use std::path::Path;

use retake_format::model::{Action, Checksums};
use retake_format::source::Place;
use retake_format::{Edit, load_replay, pack, rewrite, to_xml, unpack};

use crate::support::{Folder, parse, utf16};

fn hash() -> Edit {
    Edit::Hash("beef".to_owned())
}

fn checksums(count: u64) -> Edit {
    Edit::Checksums(Checksums { every: 60, bytes: 8, values: (1..=count).collect() })
}

/// Gives every hash, and every list of checksums, a new value.
fn bless(bytes: &[u8], count: u64) -> Vec<u8> {
    let replay = load_replay(&Folder::new().write("a.xml", bytes)).unwrap().replay;
    let edits = replay.events().filter_map(|event| match event.action {
        Action::CheckHash { .. } => Some((event.place, hash())),
        Action::Checksums(_) => Some((event.place, checksums(count))),
        _ => None,
    });
    rewrite(bytes, &edits.collect::<Vec<_>>()).unwrap()
}

#[test]
fn only_the_values_change() {
    for (before, count, after) in [
        ("<CheckHash EQUALS = '00' tag='a'/>", 0, "<CheckHash EQUALS = 'beef' tag='a'/>"),
        ("<CheckHash equals=\"\"/>", 0, "<CheckHash equals=\"beef\"/>"),
        ("<CheckHash tag='a>' />", 0, "<CheckHash tag='a>' equals=\"beef\" />"),
        ("<CheckHash></CheckHash>", 0, "<CheckHash equals=\"beef\"></CheckHash>"),
        ("<checksums bytes='1' />", 1, "<checksums bytes='8' version=\"2\">#1</checksums>"),
        ("<Checksums version='1'/>", 1, "<Checksums version='2'>#1</Checksums>"),
        ("<Checksums><!--a--></Checksums>", 2, "<Checksums version=\"2\">#1 #2<!--a--></Checksums>"),
        ("<Checksums> 0a <!--a-->\r\n0b </Checksums>", 2, "<Checksums> #1 <!--a-->\r\n#2 </Checksums>"),
        (
            "<Checksums>0a<!--a--> <![CDATA[0b]]></Checksums>",
            1,
            "<Checksums>#1<!--a--> <![CDATA[]]></Checksums>",
        ),
        ("<Checksums/>", 6, "<Checksums version=\"2\">\r\n\t  #1 #2 #3 #4 #5\r\n\t  #6\r\n\t</Checksums>"),
        ("<Checksums>\r\n 0a\r\n</Checksums>", 6, "<Checksums>\r\n #1 #2 #3 #4 #5\r\n #6\r\n</Checksums>"),
    ] {
        let file = |event: &str| format!("<Replay>\r\n\t{event}\r\n</Replay>").replace('#', &"0".repeat(15));
        assert_eq!(String::from_utf8(bless(file(before).as_bytes(), count)).unwrap(), file(after));
    }
}

#[test]
fn the_encoding_is_kept() {
    type Encode = fn(&str) -> Vec<u8>;
    let encoders: [(&str, Encode); 4] = [
        ("UTF-8", |text| format!("\u{feff}{text}").into_bytes()),
        ("UTF-16", |text| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes)),
        ("UTF-16", |text| utf16(text, u16::to_be_bytes)),
        ("Shift_JIS", |text| encoding_rs::SHIFT_JIS.encode(text).0.into_owned()),
    ];
    for (name, encode) in encoders {
        let file = |hash| {
            let event = format!("<CheckHash tag='日本' equals='{hash}'/><!-- 語 -->");
            encode(&format!("<?xml version='1.0' encoding='{name}'?><Replay>{event}{event}</Replay>"))
        };
        assert_eq!(bless(&file("0"), 0), file("beef"), "{name}");
    }
}

#[test]
fn a_packed_file_stays_packed() {
    let text = "<Replay seed='3'><CheckHash tag='a'/><Key key='A'><Checksums bytes='1'/></Key></Replay>";
    let packed = bless(&pack(&parse(text).unwrap().replay), 9);
    let expected = parse(str::from_utf8(&bless(text.as_bytes(), 9)).unwrap()).unwrap().replay;
    assert_eq!(to_xml(&unpack(&packed, Path::new("a.retake")).unwrap().replay), to_xml(&expected));
}

#[test]
fn what_cannot_be_rewritten_safely_is_refused() {
    let strip =
        b"<EventStrip>\n<CheckHash equals='${h}'/>\n<Checksums>${c}</Checksums>\n<CheckHash/>\n</EventStrip>";
    let line = |line| Place { file: 1, line, column: 1 };
    for (edits, words) in [
        (vec![(line(2), hash())], "comes from a parameter"),
        (vec![(line(3), checksums(1))], "comes from a parameter"),
        (vec![(line(3), hash())], "the file has changed"),
        (vec![(line(9), hash())], "the file has changed"),
        (vec![(line(4), hash()), (line(4), Edit::Hash("00".to_owned()))], "different results"),
    ] {
        assert!(rewrite(strip, &edits).unwrap_err().contains(words), "{words}");
    }
    assert!(rewrite(strip, &[(line(4), hash()), (line(4), hash())]).is_ok());
}
