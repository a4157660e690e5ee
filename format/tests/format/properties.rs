//! Seeded properties: both forms lose nothing, and no input makes a reader panic.

use std::path::Path;

use fastrand::Rng;
use retake_format::{Edit, load, pack, rewrite, to_xml, unpack};

use crate::arbitrary;
use crate::support::{Folder, frozen, meaning, messages, parse};

#[test]
fn xml_and_the_packed_form_lose_nothing() {
    for seed in 0..300 {
        let replay = arbitrary::replay(seed);
        let xml = to_xml(&replay);
        let read = parse(&xml).unwrap_or_else(|invalid| panic!("seed {seed}: {invalid}")).replay;
        assert_eq!(meaning(&read), meaning(&replay), "seed {seed}");
        let unpacked = unpack(&pack(&read), Path::new("a.retake")).unwrap().replay;
        assert_eq!(meaning(&unpacked), meaning(&replay), "seed {seed}");
        assert_eq!(to_xml(&unpacked), xml, "seed {seed}");
    }
}

#[test]
fn a_packed_file_that_is_cut_or_changed_anywhere_is_refused() {
    let bytes = std::fs::read(frozen("replay.retake")).unwrap();
    let refusal = |bytes: &[u8]| messages(&unpack(bytes, Path::new("a.retake")).unwrap_err()).concat();
    for at in 0..bytes.len() {
        assert_eq!(refusal(&bytes[..at]), "the packed file is cut short", "at {at}");
        let mut changed = bytes.clone();
        changed[at] ^= 1 << (at % 7 + 1);
        let expected: &[&str] = match at {
            0..4 => &["not a packed replay"],
            4 => &["update Retake"],
            _ => &["damaged", "cut short"],
        };
        assert!(expected.iter().any(|words| refusal(&changed).contains(words)), "at {at}");
    }
}

fn mangle(bytes: &mut Vec<u8>, rng: &mut Rng) {
    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "<", ">", "/>", "</", "\"", "'", "=", "&", "&#0;", "&#xD800;", "&x;", "<!--", "-->", "<![CDATA[", "]]>", "<?",
        "<!DOCTYPE a [", "${", "$${", "}", ",", ":", "+", "-", ".", "\r", "\u{feff}", "é", "🎮", "\u{a0}", "NaN", "1e99",
        "18446744073709551615", "99999999999999999999999999999999999999999", "0", " repeat=\"9999999999999\" ",
        "<Parallel>", "<Param name=\"who\"/>", " include=\"replay.xml\" ", " include=\".\" ",
    ];
    let at = rng.usize(..=bytes.len());
    let end = (at + rng.usize(..12)).min(bytes.len());
    let value = bytes[at..].windows(2).position(|pair| pair == b"=\"").map_or(at, |found| at + found + 2);
    let value_end =
        bytes[value..].iter().position(|byte| *byte == b'"').map_or(value, |length| value + length);
    match rng.u8(..12) {
        0 => bytes.truncate(at),
        1 => bytes.insert(at, rng.u8(..)),
        2 | 3 => drop(bytes.drain(at..end)),
        4..7 => drop(bytes.splice(at..at, rng.choice(PIECES).unwrap().bytes())),
        _ => drop(bytes.splice(value..value_end, rng.choice(PIECES).unwrap().bytes())),
    }
}

#[test]
fn no_damage_to_a_file_makes_a_reader_panic_or_point_outside_it() {
    let folder = Folder::new();
    let originals = ["replay.xml", "strip.xml", "suite.xml"].map(|name| std::fs::read(frozen(name)).unwrap());
    folder.write("strip.xml", &originals[1]);
    let mut refused = 0;
    for seed in 0..2_000 {
        let mut rng = Rng::with_seed(seed);
        let mut bytes = rng.choice(&originals).unwrap().clone();
        for _ in 0..rng.u8(1..4) {
            mangle(&mut bytes, &mut rng);
        }
        let place = retake_format::source::Place { file: 0, line: 64, column: 3 };
        if let Ok(new) = rewrite(&bytes, &[(place, Edit::Hash("0f".to_owned()))]) {
            assert!(String::from_utf8_lossy(&new).contains("equals=\"0f\""), "seed {seed}");
        }
        let Err(invalid) = load(&folder.write("replay.xml", &bytes)) else { continue };
        refused += 1;
        assert!(!invalid.to_string().is_empty(), "seed {seed}");
        for span in invalid.diagnostics.iter().map(|diagnostic| &diagnostic.span) {
            assert!(
                span.column + span.length <= span.line_text.chars().count() as u32 + 2,
                "seed {seed}: {span:?}"
            );
        }
    }
    assert!((1_000..2_000).contains(&refused), "{refused} were refused");
}
