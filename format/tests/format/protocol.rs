//! The bytes of the protocol, frozen for each version. Never edit a file in `protocol/`.

mod samples;

use std::fmt::Debug;
use std::path::PathBuf;

use retake_format::protocol::{self, Assembler, Report, Request, Screen, Sequel, VERSION};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::support::repository;

fn file(version: u32) -> PathBuf {
    repository().join(format!("format/tests/format/protocol/version-{version}.txt"))
}

fn stored(version: u32) -> String {
    std::fs::read_to_string(file(version)).unwrap().replace('\r', "")
}

/// The bytes and the meaning of each stored message of one kind.
fn messages(version: u32, kind: &str) -> Vec<(Vec<u8>, String)> {
    let message = |line: &str| {
        let (hex, meaning) = line.strip_prefix(kind)?.trim_start().split_once(' ')?;
        let byte = |at: usize| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
        Some(((0..hex.len()).step_by(2).map(byte).collect(), meaning.to_owned()))
    };
    let messages: Vec<_> = stored(version).lines().filter_map(message).collect();
    assert!(messages.len() > 30, "version {version} has too few of {kind}");
    messages
}

/// Reads a message, and checks that it is written as it was read.
fn decode<T: Serialize + DeserializeOwned + Debug>(bytes: &[u8]) -> T {
    let message: T = Assembler::default().push(bytes).unwrap().unwrap();
    assert_eq!(protocol::pieces(&message).unwrap(), [bytes], "{message:?}");
    message
}

#[test]
fn any_change_to_a_message_raises_the_version() {
    let now = samples::text::<Request>();
    // Only a new version's file is ever written.
    if !file(VERSION).exists() && std::env::var_os("RETAKE_BLESS").is_some_and(|bless| bless == "1") {
        std::fs::write(file(VERSION), &now).unwrap();
    }
    assert!(
        file(VERSION).exists() && stored(VERSION) == now,
        "the protocol has changed: raise protocol::VERSION, and run RETAKE_BLESS=1 cargo test -p retake-format protocol"
    );
}

#[test]
fn the_reports_of_every_version_keep_their_meaning() {
    for (bytes, meaning) in (1..=VERSION).flat_map(|version| messages(version, "report")) {
        assert_eq!(format!("{:?}", decode::<Report>(&bytes)), meaning);
    }
}

#[test]
fn keys_keep_their_numbers() {
    for version in 1..=VERSION {
        assert!(samples::keys().starts_with(stored(version).lines().next().unwrap()), "version {version}");
    }
}

#[test]
fn a_request_without_new_features_starts_with_the_bytes_of_version_1() {
    for (bytes, meaning) in messages(1, "request") {
        let request: Request = decode(&[&bytes[..], &[0; 14]].concat());
        let fields = meaning.strip_prefix("Order").and_then(|rest| rest.strip_suffix(" }")).unwrap();
        assert_eq!(
            format!("{request:?}"),
            format!(
                "Request{fields}, display: false, render_world: false, dependencies: [], id_shift: 0, sequel: {:?}, filming: None, searching: None, exploring: None, screen: {:?}, profiling: false }}",
                Sequel::default(),
                Screen::default()
            )
        );
        assert_eq!(request.least_version(), 1);
    }
}
