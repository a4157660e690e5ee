//! The messages on the wire.

mod samples;

use retake_format::{load_lean, load_replay};
use retake_protocol::{Assembler, Request, VERSION, pieces, request_pieces};
use xxhash_rust::xxh64::xxh64;

/// Or else a harness would take the messages of older hooks for its own, and misread them.
#[test]
fn any_change_to_a_message_raises_the_version() {
    let fingerprint = format!("{:016x}", xxh64(samples::text().as_bytes(), 0));
    assert_eq!(
        (VERSION, &*fingerprint),
        (17, "03ce7ed49e29266f"),
        "raise VERSION, and write both new values here"
    );
}

#[test]
fn a_large_message_arrives_whole() {
    let message = "é".repeat(64 * 1024);
    let mut assembler = Assembler::default();
    let received: Vec<Option<String>> =
        pieces(&message).unwrap().iter().map(|piece| assembler.push(piece).unwrap()).collect();
    assert_eq!(received, [None, None, Some(message)]);
}

#[test]
fn a_lean_replay_is_sent_as_the_same_bytes_as_a_whole_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.xml");
    for keys in [1, 4_000, 20_000] {
        std::fs::write(&path, format!("<Replay>{}</Replay>", r#"<Key key="A"/>"#.repeat(keys))).unwrap();
        let (whole, lean) =
            (load_replay(&path).unwrap().replay, load_lean(&path, &Default::default(), || {}).unwrap());
        let request = |replay| Request { bless: true, ..Request::test(replay) };
        let sent = request_pieces(&request(lean.outline.replay), lean.encoded).unwrap();
        assert!(sent.eq(pieces(&request(whole)).unwrap()));
    }
}
