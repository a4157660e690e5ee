//! What the recorder writes. That playing it gives the same input is tested beside the player.

use std::time::Duration;

use retake_format::input::{Input, MouseButton, PadAxis, PadButton};
use retake_format::keys::KeyCode;
use retake_format::model::{Action, Locator, Replay, Settings, Start};
use retake_format::recording::{End, Frame, Recorder, Recording, rounded};
use retake_format::{pack, to_xml};

#[path = "../../examples/packed_size/sessions.rs"]
mod sessions;

fn key(name: &str, pressed: bool, logical: &str) -> Input {
    let text = KeyCode::text_of(logical).filter(|_| pressed).map(str::to_owned);
    Input::Key {
        key: KeyCode::parse(name).unwrap(),
        pressed,
        repeat: false,
        logical: logical.to_owned(),
        text,
    }
}

/// Each checksum is the number of its frame. Presses hit a button named after their frame.
fn recorder(frames: u64, script: &[(u64, Input)]) -> Recorder {
    let mut recorder = Recorder::new(Replay::new(Settings::default()), 0, 1);
    for frame in 0..frames {
        recorder.record(Frame {
            checksum: recorder.wants_checksum().then_some(frame),
            inputs: script.iter().filter(|(at, _)| *at == frame).map(|(_, input)| input.clone()).collect(),
            clicked: Some(Locator { text: Some(format!("B{frame}")), ..Locator::default() }),
            ..Frame::default()
        });
    }
    recorder
}

fn lines(replay: &Replay) -> Vec<String> {
    to_xml(replay).lines().map(|line| line.trim().to_owned()).filter(|line| line != "</Replay>").collect()
}

#[test]
fn a_session_reads_like_a_written_replay() {
    let script = [
        (2, key("Shift", true, "Shift")),
        (3, key("A", true, "A")),
        (5, key("Shift", false, "Shift")),
        (9, key("A", false, "a")),
        (10, key("Y", true, "z")),
        (10, key("Y", false, "z")),
        (12, Input::Focus(true)),
        (20, Input::Pointer([1.0, 1.0])),
        (20, rounded(Input::Pointer([10.04, -0.01]))),
        (21, Input::Pointer([12.5, 3.0])),
        (30, Input::PadButton(1, PadButton::South, 1.0)),
        (34, Input::PadButton(1, PadButton::South, 0.0)),
        (35, rounded(Input::PadAxis(1, PadAxis::LeftStickX, 0.33333))),
        (100, Input::Pointer([5.0, 5.0])),
        (110, key("Space", true, "Space")),
    ];
    let end = End::Orderly { checksum: 0xff, checks: Vec::new(), exit: None };
    let expected = [
        r#"<Replay version="1" frames="120">"#,
        r#"<Checksums every="1s">00 3c ff</Checksums>"#,
        r#"<Key frame="2" key="ShiftLeft" duration="3"/>"#,
        r#"<Key frame="3" key="A" duration="6" released-as="a"/>"#,
        r#"<Key frame="10" key="Y" duration="0" logical="z"/>"#,
        r#"<MovePath frame="20">0:10,0 12.5,3</MovePath>"#,
        r#"<PadConnection frame="30" pad="1" connected="true"/>"#,
        r#"<PadButton frame="30" pad="1" button="South" duration="4"/>"#,
        r#"<PadAxisPath frame="35" pad="1" axis="LeftStickX">0:0.33</PadAxisPath>"#,
        r#"<Move frame="100" x="5" y="5"/>"#,
        r#"<Key frame="110" key="Space" duration="10"/>"#,
    ];
    assert_eq!(lines(&recorder(120, &script).finish(&end).unwrap().replay), expected);
}

#[test]
fn a_pads_controls_are_recorded_whatever_their_numbers() {
    let script = [
        (1, Input::PadButtonCode(0, 66_256, 1.0)),
        (2, rounded(Input::PadAxisCode(0, 196_648, -0.333))),
        (3, Input::PadButtonCode(0, 66_256, 0.0)),
        (4, Input::PadButtonCode(0, 7, 1.0)),
        (5, Input::PadButton(0, PadButton::Other(7), 0.0)),
    ];
    let expected = [
        r#"<PadButton frame="1" button="66256" duration="2"/>"#,
        r#"<PadAxisPath frame="2" axis="196648">0:-0.33</PadAxisPath>"#,
        r#"<PadButton frame="4" button="7"/>"#,
    ];
    assert_eq!(lines(&recorder(9, &script).finish(&End::Cut).unwrap().replay)[3..], expected);
}

#[test]
fn a_key_is_released_once_when_focus_is_lost() {
    let (down, up, lost) = (key("W", true, "w"), key("W", false, "w"), Input::Focus(false));
    let mut recorder = Recorder::new(Replay::new(Settings::default()), 0, 1);
    let fed = [vec![down.clone()], vec![lost.clone()], vec![], vec![up.clone()]]
        .map(|inputs| recorder.record(Frame { inputs, ..Frame::default() }));
    assert_eq!(fed, [vec![down], vec![lost], vec![up], vec![]]);
}

#[test]
fn a_move_to_the_last_position_is_recorded_only_after_a_warp() {
    let moved = Input::Pointer([5.0, 5.0]);
    let mut recorder = recorder(1, &[(0, moved.clone())]);
    let mut frame = Frame { inputs: vec![moved.clone()], ..Frame::default() };
    assert_eq!(recorder.record(frame.clone()), []);
    recorder.note_warp([400.0, 300.0], &mut frame.inputs);
    assert_eq!(recorder.record(frame), [moved]);
    assert_eq!(
        lines(&recorder.finish(&End::Cut).unwrap().replay)[2..],
        [r#"<MovePath frame="0">0:5,5 2:5,5</MovePath>"#]
    );
}

#[test]
fn a_cut_recording_stops_short_of_a_checksum_that_it_lacks() {
    let ends =
        [0, 1, 58, 59, 60, 61].map(|frames| recorder(frames, &[]).finish(&End::Cut).map(|cut| cut.frames));
    assert_eq!(ends, [None, Some(1), Some(58), Some(58), Some(58), Some(61)]);
    assert_eq!(recorder(60, &[]).finish(&End::Panic).unwrap().replay.settings.frames, 60);
}

#[test]
fn real_time_steps_are_kept_unless_they_are_the_default() {
    let with_steps = |step| {
        let mut recorder = recorder(2, &[]);
        for _ in 0..2 {
            recorder.record_step(step);
        }
        lines(&recorder.finish(&End::Panic).unwrap().replay).pop().unwrap()
    };
    assert_eq!(with_steps(Duration::from_nanos(7)), r#"<Deltas frame="0">7 7</Deltas>"#);
    assert!(with_steps(Settings::default().step()).starts_with("<Checksums"));
}

/// Clicks that are pressed on frames 100 and 300 for 6 frames, and a drag from frame 500.
fn clicks() -> Recording {
    let press = |frame: u64, drag: f32| {
        [
            (frame - 9, Input::Pointer([frame as f32, 0.0])),
            (frame - 9, Input::Look([1.0, 0.0])),
            (frame, Input::Mouse(MouseButton::Left, true)),
            (frame + 1, Input::Pointer([frame as f32, drag])),
            (frame + 6, Input::Mouse(MouseButton::Left, false)),
        ]
    };
    recorder(550, &[press(100, 1.0), press(300, 1.0), press(500, 50.0)].concat()).finish(&End::Cut).unwrap()
}

fn presses(replay: &Replay) -> Vec<String> {
    lines(replay).into_iter().filter(|line| line.contains("text=") || line.starts_with("<Mouse")).collect()
}

#[test]
fn polishing_keeps_each_change_that_plays_the_same() {
    let polished = clicks().polished(|_| None);
    let drag = r#"<Drag frame="499" text="B500" to-x="500" to-y="50" duration="4"/>"#;
    assert_eq!(
        presses(&polished),
        [r#"<Click frame="104" text="B100"/>"#, r#"<Click frame="304" text="B300"/>"#, drag]
    );
    assert!(!to_xml(&polished).contains("Look") && !to_xml(&polished).contains("500,50"));

    // A game that acts on the first button's press, and times how long the second is held.
    let polished = clicks().polished(|replay| {
        let starts = |frame, is_click: bool| {
            let fits = |action: &Action| matches!(action, Action::Click { .. }) == is_click;
            replay.events().any(|event| event.start == Start::At(frame) && fits(&event.action))
        };
        (!starts(99, true) && !starts(100, false)).then_some(120).or((!starts(300, false)).then_some(360))
    });
    let aimed = [r#"<Move frame="300" text="B300" duration="0"/>"#, r#"<Mouse frame="300" duration="6"/>"#];
    assert_eq!(presses(&polished), [r#"<Click frame="99" text="B100"/>"#, aimed[0], aimed[1], drag]);

    // One that minds the way of a drag.
    let is_drag = |action: &Action| matches!(action, Action::Drag(_));
    let polished =
        clicks().polished(|replay| replay.events().any(|event| is_drag(&event.action)).then_some(510));
    assert_eq!(presses(&polished)[2], r#"<Mouse frame="500" duration="6"/>"#);
    assert!(to_xml(&polished).contains("500,50"));

    assert_eq!(clicks().polished(|_| Some(540)), clicks().replay);
}

#[test]
fn ten_minutes_pack_into_little() {
    for seed in 0..5 {
        assert!(pack(&sessions::busy(seed)).len() <= 8 * 1024);
        assert!(pack(&sessions::idle(seed)).len() <= 650);
    }
}
