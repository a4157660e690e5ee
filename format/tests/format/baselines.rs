//! `<Baseline>` and its file.

use retake_format::baseline::{
    Aspect, Cells, Change, Column, Content, Cursor, Field, FrameHistory, Hashes, History, Kind, KindHistory,
    Layer, ReadError, Sample, StoredBaseline, StoredField, Track, Value,
};
use retake_format::model::Action;
use retake_format::{Edit, rewrite, to_xml};

use crate::support::{Folder, messages};

#[test]
fn the_element_is_written_as_it_was_read() {
    for element in [
        "<Baseline/>",
        r#"<Baseline name="fine" every="5" components="A, B&lt;C, D&gt;" exclude="A.b, [E]" strict="true"/>"#,
        r#"<Baseline looks="false" sounds="false"/>"#,
        r#"<Check resource="Score" equals="3" recorded="true"/>"#,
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
    assert_eq!(replay.strips[0][0].action, Action::Baseline(Box::default()));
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
        let edited = rewrite(
            around(old).as_bytes(),
            &[(loaded.replay.strips[0][0].place, Edit::Baseline(Vec::new()))],
        );
        assert_eq!(String::from_utf8(edited.unwrap()).unwrap(), around(new));
    }
}

fn history(frames: Vec<u64>, count: u32, cells: Cells) -> History {
    let field = Field { type_name: "A".into(), path: "b".into(), aspect: Aspect::Value };
    let fields = [(field, Track(vec![(0, cells)]))].into();
    let kind = KindHistory { count: Track(vec![(0, count)]), fields, ..KindHistory::default() };
    History { frames, kinds: [(Kind::Tagged("C".into()), kind)].into(), ..History::default() }
}

/// One object, whose one field changes on each of so many frames.
fn frames(count: u32, outline: History) -> FrameHistory {
    let field = Field { type_name: "A".into(), path: "b".into(), aspect: Aspect::Value };
    let mut samples = Vec::from_iter((0..count).map(|frame| Sample {
        frame: frame.into(),
        layer_hashes: [Some(frame << 8), None, None],
        column_hashes: vec![(0, frame)],
        changes: vec![(
            0,
            Change {
                delay: frame.min(1),
                field: 0,
                writers: 0,
                steps: vec![7],
                content: Content::Int(frame.into()),
            },
        )],
        ..Sample::default()
    }));
    samples[0].columns.push(Column { field: field.clone(), layer: Layer::Gameplay, debut: (0, 0) });
    samples[0].fields.push(StoredField { field, column: 0, salt: 0 });
    (samples[0].writers, samples[0].births) = (vec![Vec::new()], vec![7]);
    FrameHistory::of(&samples, 1, true, outline)
}

fn sound_outline() -> History {
    history(vec![0, 60], 2, Cells::Each(vec![Value::float(1.5), Value::Text("é".into())]))
}

#[test]
fn any_damage_to_a_file_is_noticed() {
    let history = frames(5, sound_outline());
    let bytes = history.to_bytes().unwrap();
    assert_eq!(Hashes::from_bytes(&bytes).as_ref(), Ok(&history.hashes));
    let sound = StoredBaseline::Frames(history.into());
    assert_eq!(StoredBaseline::from_bytes(&bytes).as_ref(), Ok(&sound));
    for at in 0..bytes.len() {
        assert!(StoredBaseline::from_bytes(&bytes[..at]).is_err(), "cut at {at}");
        let changed = [&bytes[..at], &[bytes[at] ^ 0x10], &bytes[at + 1..]].concat();
        assert!(
            StoredBaseline::from_bytes(&changed).ok().is_none_or(|read| read == sound),
            "changed at {at}"
        );
    }
}

#[test]
fn a_file_that_contradicts_itself_or_is_too_large_is_refused() {
    let spoilers: [fn(&mut FrameHistory); 8] = [
        |file| file.outline = history(vec![], 1, Cells::default()),
        |file| file.outline = history(vec![60, 0], 1, Cells::default()),
        |file| file.outline = history(vec![0], 3, Cells::Each(vec![Value::Present; 2])),
        |file| file.hashes.every = 0,
        |file| file.hashes.layers[0] = None,
        |file| file.values.fields[0].column = 1,
        |file| file.values.lives[0].changes[0].writers = 1,
        |file| file.values.lives[0].changes[0].content = Content::Object(1),
    ];
    for spoil in spoilers {
        let mut unsound = frames(5, sound_outline());
        spoil(&mut unsound);
        assert_eq!(StoredBaseline::from_bytes(&unsound.to_bytes().unwrap()), Err(ReadError::Damaged));
    }
    let huge = history(vec![0], 1, Cells::All(Value::Text("x".repeat(33 << 20))));
    assert_eq!(frames(1, huge).to_bytes(), Err(ReadError::TooLarge));
    let bomb = miniz_oxide::deflate::compress_to_vec_zlib(&vec![0; 33 << 20], 1);
    for version in [1, 2] {
        assert_eq!(
            StoredBaseline::from_bytes(&[b"\x89RTB\0", &[version][..], &bomb[..]].concat()),
            Err(ReadError::TooLarge)
        );
    }
    assert_eq!(StoredBaseline::from_bytes(b"\x89RTB\0\x03"), Err(ReadError::Newer(3)));
}

#[test]
fn a_difference_that_the_stored_bytes_miss_is_found_in_the_last_hash() {
    let trail = frames(5, sound_outline()).hashes.layers[0].clone().unwrap();
    let first_mismatch = |hash: fn(u32) -> Option<u32>| {
        let mut cursor = Cursor::default();
        (0..5).find(|&frame| !trail.matches(&mut cursor, frame.into(), hash(frame)))
    };
    assert_eq!(first_mismatch(|frame| Some(frame << 8)), None);
    assert_eq!(first_mismatch(|frame| Some(frame << 8 | u32::from(frame > 1))), Some(2));
    assert_eq!(first_mismatch(|frame| Some(frame << 8).filter(|_| frame != 3)), Some(3));
    assert_eq!(first_mismatch(|frame| Some(frame << 8 | u32::from(frame > 1) << 24)), Some(4));
}
