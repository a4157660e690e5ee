use retake_protocol::{ComponentState, Field, Holdings, ObjectState, Picture, WorldState};

use serde_json::{Value, json};

use super::*;
use crate::judge::golden::decode_picture;

/// Noise, which no file format can make smaller, and objects whose values all change.
fn still(frame: u64, [width, height]: [u32; 2], objects: u64) -> Still {
    let (mut rgba, rng) = (vec![0; (width * height * 4) as usize], &mut fastrand::Rng::with_seed(frame));
    rng.fill(&mut rgba);
    let object = |_| {
        let fields =
            vec![Field { path: "x".into(), value: rng.u128(..).to_string().repeat(6), checkable: true }];
        ObjectState {
            components: vec![ComponentState { fields, ..Default::default() }],
            ..Default::default()
        }
    };
    let state = WorldState { objects: (0..objects).map(object).collect(), ..WorldState::default() };
    Still {
        peer: None,
        clock: None,
        frame,
        window: [1280.0, 720.0],
        picture: Ok(Picture { width, height, rgba }),
        sketch: Vec::new(),
        pointer: None,
        marked: Vec::new(),
        holdings: Some(Holdings { state, places: (0..objects).map(|id| (id, None)).collect(), left_out: 0 }),
    }
}

fn attached(wanted: &[u64], stills: impl IntoIterator<Item = Still>) -> (Outcome, Value) {
    let (mut strip, mut outcome) = (Filmstrip::new(wanted), Outcome::default());
    for still in stills {
        strip.add(&still);
    }
    strip.attach(&mut outcome);
    let script = outcome.attachments.last().unwrap().unsaved.clone().unwrap();
    assert!(Film::is_plain_data(&script));
    let data =
        serde_json::from_slice(&script[Film::CALL[0].len()..script.len() - Film::CALL[1].len()]).unwrap();
    (outcome, data)
}

fn bytes(outcome: &Outcome) -> usize {
    outcome.attachments.iter().map(|file| file.unsaved.as_ref().unwrap().len()).sum()
}

#[test]
fn stills_are_dense_near_the_failure_and_sparse_before_it() {
    let wanted = frames(16_000, 0, 16_000);
    assert_eq!(wanted[..5], [16_000, 15_999, 8000, 15_970, 1]);
    assert_eq!(wanted.iter().filter(|&&frame| frame >= 15_940).count(), 13);
    assert_eq!(frames(0, 0, 0), [0]);
    assert_eq!(frames(2, 0, 3), [2, 1, 3]);
    assert_eq!(frames(700, 600, 700)[..5], [700, 699, 102, 108, 120]);
}

#[test]
fn a_trace_of_noise_keeps_to_2_mb_and_keeps_the_failure() {
    let wanted = frames(1000, 0, 1000);
    let size = |frame: u64| if frame == 1000 { [640, 360] } else { [320, 180] };
    let (outcome, data) = attached(&wanted, wanted.iter().rev().map(|&frame| still(frame, size(frame), 150)));
    assert!((1_500_000..=MOST_BYTES).contains(&bytes(&outcome)), "{}", bytes(&outcome));
    assert_eq!(Vec::from_iter(outcome.listed_attachments()), ["frame-1000.png"]);
    assert_eq!(decode_picture(outcome.attachments[0].unsaved.as_ref().unwrap()).unwrap().width, 320);
    let stills = data["film"]["stills"].as_array().unwrap();
    assert!(stills.len() > 10 && stills[stills.len() - 2]["frame"] == 999);
    for still in stills {
        assert!(outcome.attachments.iter().any(|file| still["picture"] == file.name));
        assert!(
            still["objects"]
                .as_array()
                .unwrap()
                .iter()
                .all(|number| data["objects"][number.to_string()].is_object())
        );
    }
}

#[test]
fn one_still_that_is_too_large_loses_objects_and_says_so() {
    let (outcome, data) = attached(&[5], [still(5, [8, 8], 8000)]);
    assert!(bytes(&outcome) <= MOST_BYTES);
    assert_eq!(data["film"]["stills"][0]["left_out"], 7000);
}

#[test]
fn stills_that_look_alike_share_a_file_and_the_last_before_a_crash_stands_for_it() {
    let (outcome, data) = attached(&[9, 8, 1], [1, 8].map(|frame| Still { frame, ..still(0, [8, 8], 1) }));
    assert_eq!(outcome.trace.film.unwrap().picture.as_deref(), Some("frame-8.png"));
    assert_eq!(
        (outcome.attachments.len(), &data["film"]["stills"][0]["picture"]),
        (2, &json!("frame-8.png"))
    );
}

#[test]
fn a_script_that_does_more_than_hold_data_is_told_apart() {
    assert!(Film::is_plain_data(b"retakeFilm({\"a\":\");\"});\n"));
    assert!(!Film::is_plain_data(b"retakeFilm({});alert({});\n"));
}
