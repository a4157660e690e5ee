use std::path::Path;

use bevy_reflect::Reflect;
use fastrand::Rng;
use retake_format::input::{MouseButton, PadAxis, PadButton, ScrollUnit};
use retake_format::model::{Action, Start};
use retake_format::{event_to_xml, pack, parse_replay, to_xml, unpack};
use retake_protocol::Request;

use super::*;
use crate::catalog::Version;
use crate::own_loop::{Game, Scene, Types};
use crate::player::{LastUpdate, Player, Status};
use crate::state::checksum;

#[derive(Default, Reflect)]
struct Score {
    points: u32,
    seconds: f32,
}

#[derive(Default, Reflect)]
struct Ship {
    seat: u8,
    lives: u8,
}

#[derive(Default)]
struct Toy {
    score: Score,
    banner: &'static str,
    ships: Vec<(&'static str, Ship)>,
}

impl Game for Toy {
    fn input(&mut self, _: &Input) {}

    fn describe<'a>(&'a mut self, scene: &mut Scene<'a>) {
        scene.resource(&mut self.score);
        let fleet = scene.object("Fleet").id();
        for (tag, ship) in &mut self.ships {
            scene.object(*tag).with(ship).child_of(fleet);
        }
        scene.object("Red");
        scene.object("").text(" New  Game ").bounds([0.0, 0.0, 100.0, 20.0]);
        scene.object("Sound").text("On").bounds([0.0, 30.0, 100.0, 20.0]);
        scene.object("").text("On").bounds([0.0, 60.0, 100.0, 20.0]);
        scene.object("").text(self.banner);
    }
}

/// Any report of any device, sensible or not. Few controls, so that they collide.
fn any_input(rng: &mut Rng) -> Input {
    let mut number = || match rng.u8(..8) {
        0 => f32::from_bits(rng.u32(..)),
        1..4 => rng.f32() * 2.0 - 1.0,
        _ => f32::from(rng.u8(..2)),
    };
    let (pair, value, pad) = ([number(), number()], number(), rng.u8(..2));
    match rng.u8(..27) {
        0..8 => {
            let key = KeyCode::named(
                rng.choice(["KeyA", "Digit1", "ShiftLeft", "ShiftRight", "Unidentified"]).unwrap(),
            );
            let (key, pressed) = (key.unwrap(), rng.u8(..5) < 3);
            let logical =
                rng.choice([key.meaning(false), key.meaning(true), "é".into(), "Dead^".into()]).unwrap();
            let text =
                rng.choice([KeyCode::text_of(&logical), None, Some("\u{1}\r")]).unwrap().map(str::to_owned);
            Input::Key {
                key,
                pressed,
                repeat: pressed && rng.bool(),
                logical,
                text: text.filter(|_| pressed),
            }
        }
        8..11 => Input::Pointer(pair),
        11..13 => Input::Mouse(rng.choice([MouseButton::Left, MouseButton::Other(9)]).unwrap(), rng.bool()),
        13 => Input::Scroll(pair, rng.choice([ScrollUnit::Lines, ScrollUnit::Pixels]).unwrap()),
        14 => Input::Look(pair),
        15..18 => {
            use TouchPhase::{Cancelled, Ended, Moved, Started};
            let phase = rng.choice([Started, Started, Moved, Moved, Moved, Ended, Cancelled]).unwrap();
            Input::Touch { id: rng.u64(..2), phase, position: pair }
        }
        18..21 => {
            Input::PadButton(pad, rng.choice([PadButton::South, PadButton::RightTrigger2]).unwrap(), value)
        }
        21 => Input::PadAxis(pad, PadAxis::LeftStickX, value),
        22 => rng.choice([Input::PadConnection(pad, value > 0.0), Input::PointerLeave]).unwrap(),
        23 | 24 => Input::PadButtonCode(pad, rng.u32(255..257), value),
        25 => Input::PadAxisCode(pad, rng.u32(255..257), value),
        _ => rng.choice([Input::Focus(value > 0.0), Input::Resize(pair, Some(value))]).unwrap(),
    }
}

#[test]
fn playing_a_recording_gives_exactly_what_the_game_was_fed() {
    let (mut types, mut game) = (Types::default(), Toy::default());
    let checksum = types.with_scene(&mut game, |stage| checksum::of(stage, Version::One));
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let mut recorder = Recorder::new(Replay::new(Settings { fps: 7, ..Settings::default() }), 0, 2);
        let busiest = rng.usize(2..30);
        let fed: Vec<Vec<Input>> = (0..rng.usize(3..60))
            .map(|_| {
                let inputs = (0..rng.usize(..busiest)).map(|_| any_input(&mut rng)).collect();
                recorder.record(Frame { inputs, checksum: Some(checksum), ..Frame::default() })
            })
            .collect();
        let orderly = End::Orderly { checksum, checks: Vec::new(), exit: None };
        let recording =
            recorder.finish(if recorder.can_end() && rng.bool() { &orderly } else { &End::Cut }).unwrap();

        let (xml, path) = (to_xml(&recording.replay), Path::new("recording"));
        let read =
            if seed % 2 == 0 { parse_replay(&xml, path) } else { unpack(&pack(&recording.replay), path) };
        let mut player =
            Player::new(Request::test(read.unwrap_or_else(|invalid| panic!("{invalid}")).replay));
        let mut reports = Vec::new();
        let mut step = || {
            let step = types.with_scene(&mut game, |stage| player.step(stage, LastUpdate::default()));
            reports.extend(step.reports);
            if let Status::Ended(closing) = step.status {
                reports.extend(closing);
            }
            step.frame
        };
        for (frame, fed) in fed.iter().enumerate().take(recording.frames as usize) {
            // `Debug` tells -0 from 0.
            assert_eq!(format!("{:?}", step().inputs), format!("{fed:?}"), "seed {seed}, frame {frame}");
        }
        assert!(step().over || step().over, "seed {seed}");
        reports.retain(|report| !matches!(report, Report::Running(_)));
        match &*reports {
            [Report::Finished(summary)] => {
                assert_eq!((summary.checks, &*summary.failures), (1, &[][..]), "seed {seed}")
            }
            others => panic!("seed {seed}: {others:?}"),
        }
    }
}

#[test]
fn ordinary_input_is_fed_as_it_came() {
    let a = |pressed, repeat| {
        let (key, text) = (KeyCode::named("KeyQ").unwrap(), Some("a".to_owned()).filter(|_| pressed));
        Input::Key { key, pressed, repeat, logical: "a".to_owned(), text }
    };
    let touch = |phase, x| Input::Touch { id: 4, phase, position: [x, 0.5] };
    let left = |pressed| Input::Mouse(MouseButton::Left, pressed);
    let trigger = |value| Input::PadButton(0, PadButton::LeftTrigger2, value);
    let frames = [
        vec![Input::PadConnection(0, true), a(true, false), touch(TouchPhase::Started, 1.0), trigger(1.0)],
        vec![a(true, true), trigger(0.3), touch(TouchPhase::Moved, 2.0), Input::Pointer([1.0, 1.0])],
        vec![a(false, false), touch(TouchPhase::Ended, 2.0), trigger(0.0), a(true, false), a(false, false)],
        vec![Input::Pointer([2.0, 1.0]), left(true), Input::Pointer([3.0, 1.0]), Input::Look([1.0, 0.0])],
        vec![
            left(false),
            Input::Scroll([0.0, 1.0], ScrollUnit::Lines),
            Input::Focus(false),
            Input::PointerLeave,
        ],
        vec![Input::PadAxis(0, PadAxis::LeftZ, -0.1), Input::Resize([9.0, 9.0], Some(2.0))],
    ];
    let mut recorder = Recorder::new(Replay::new(Settings::default()), 0, 1);
    for inputs in frames {
        assert_eq!(recorder.record(Frame { inputs: inputs.clone(), ..Frame::default() }), inputs);
    }
}

#[test]
fn a_release_after_a_move_waits_for_the_next_frame() {
    let (down, up) = (Input::Mouse(MouseButton::Left, true), Input::Mouse(MouseButton::Left, false));
    let moved = Input::Pointer([1.0, 2.0]);
    assert_eq!(fitting_one_frame(&[down.clone(), up.clone(), moved.clone()]), 3);
    assert_eq!(fitting_one_frame(&[down, moved.clone(), up, moved]), 2);
}

#[test]
fn a_button_is_named_by_its_text_or_else_its_tag() {
    let named = Types::default().with_scene(&mut Toy::default(), |stage| {
        [10.0, 25.0, 40.0, 70.0].map(|y| buttons::under(stage, [90.0, y]).map(|locator| locator.to_string()))
    });
    assert_eq!(named, [Some("text=\"New Game\"".into()), None, Some("tag=\"Sound\"".into()), None]);
}

#[test]
fn a_mark_checks_what_has_changed() {
    let (mut types, mut game) = (Types::default(), Toy::default());
    let mut marks = types.with_scene(&mut game, |stage| Marks::new(stage, Default::default()));
    game.ships = ["Red", "Blue"].map(|tag| (tag, Ship { seat: 1, lives: 3 })).into();
    types.with_scene(&mut game, |stage| marks.notice_newcomers(stage));
    let mut mark = |game: &mut Toy| -> Vec<String> {
        let checks = types.with_scene(game, |stage| marks.mark(stage)).into_iter();
        checks.map(|check| event_to_xml(Start::After(0), &Action::Check(Box::new(check)), 60)).collect()
    };

    game.score = Score { points: 10, seconds: 1.5 };
    for (_, ship) in &mut game.ships {
        ship.lives = 2;
    }
    game.ships.extend(["Drone"; 2].map(|tag| (tag, Ship::default())));
    let expected = [
        r#"<Check resource="Score" property="points" equals="10" recorded="true"/>"#,
        r#"<Check tag="Blue" component="Ship" property="lives" equals="2" recorded="true"/>"#,
        r#"<Check tag="Fleet/Red" component="Ship" property="lives" equals="2" recorded="true"/>"#,
        r#"<Check tag="Drone" count="2" recorded="true"/>"#,
    ];
    assert_eq!(mark(&mut game), expected);
    assert_eq!(mark(&mut game), [""; 0]);
    game.ships.push(("Drone", Ship::default()));
    assert_eq!(mark(&mut game), [r#"<Check tag="Drone" count="3" recorded="true"/>"#]);
    game.score.seconds = 2.5;
    let measure =
        r#"<Check resource="Score" property="seconds" equals="2.5" tolerance="0.0001" recorded="true"/>"#;
    assert_eq!(mark(&mut game), [measure]);
    (game.banner, game.score.points) = ("Score: 100", 100);
    assert_eq!(mark(&mut game)[0], r#"<Check text="Score: 100" recorded="true"/>"#);
}
