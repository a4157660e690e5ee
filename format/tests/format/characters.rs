//! Characters that XML 1.0 forbids.

use std::path::Path;

use retake_format::model::Action;
use retake_format::{pack, to_xml, unpack};

use crate::support::{action, meaning, parse};

fn typing(text: &str) -> Action {
    Action::Type { text: text.to_owned() }
}

#[test]
fn a_forbidden_character_is_written_as_its_code_and_read_back() {
    let mut replay = parse("<Replay><Type text='a'/></Replay>").unwrap().replay;
    let forbidden =
        ('\0'..' ').filter(|character| !"\t\n\r".contains(*character)).chain(['\u{fffe}', '\u{ffff}']);
    for character in forbidden {
        let code = format!("${{U+{:04X}}}", u32::from(character));
        for (text, written) in
            [("a#b", "a#b"), ("$$#{", "${U+0024}${U+0024}#{"), ("${U+0041}#", "$${U+0041}#")]
        {
            replay.strips[0][0].action = typing(&text.replace('#', &character.to_string()));
            let xml = to_xml(&replay);
            assert!(xml.contains(&format!("<Type text=\"{}\"/>", written.replace('#', &code))), "{xml}");
            assert_eq!(meaning(&parse(&xml).unwrap().replay), meaning(&replay));
            let unpacked = unpack(&pack(&replay), Path::new("a.retake")).unwrap();
            assert_eq!(meaning(&unpacked.replay), meaning(&replay));
        }
    }
}

#[test]
fn a_forbidden_character_is_still_read_as_a_number() {
    assert_eq!(action("<Type text='&#27;&#8;'/>"), typing("\u{1b}\u{8}"));
}

#[test]
fn what_is_no_character_is_refused() {
    for code in ["U+D800", "U+110000", "U+1B", "U++01B"] {
        let invalid = parse(&format!("<Replay><Type text='${{{code}}}'/></Replay>")).unwrap_err();
        assert!(invalid.to_string().contains("unknown parameter"), "{invalid}");
    }
}
