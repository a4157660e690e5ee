//! A replay that takes over from another plays as it would have from the start.

use fastrand::Rng;
use retake_protocol::Searching;

use super::*;

/// One line of XML, with `#` for each of its numbers.
fn shape(random: &mut Rng) -> &'static str {
    let shapes = [
        r##"<Key key="A" duration="#"/>"##,
        r##"<Key key="B" frame="#" duration="#"/>"##,
        r##"<Wait duration="#"/>"##,
        r##"<PadAxis axis="LeftStickX" value="1" delay="#" duration="#"/>"##,
        r##"<Key key="C"><Wait duration="#"/><Key key="D" delay="#"/></Key>"##,
        r##"<EventStrip repeat="2"><Mouse x="1" y="2" duration="#"/><Wait duration="#"/></EventStrip>"##,
        r##"<Parallel><Look dx="1" duration="#"/><Type text="ab" delay="#"/></Parallel>"##,
        r##"<MovePath>0:1,1 #:2,2 20:3,#</MovePath>"##,
        r##"<Move x="#" y="9" duration="#"/>"##,
        r##"<Touch x="0" y="0" to-x="50" to-y="0" duration="#"/>"##,
        r##"<Check resource="Clock" property="0" min="#0" within="200"/>"##,
        r##"<Check tag="Hero" exists="true" duration="#"/>"##,
    ];
    random.choice(shapes).unwrap()
}

/// Two replays that differ in one number, or in one missing line.
fn pair(random: &mut Rng) -> [Replay; 2] {
    let shapes = Vec::from_iter((0..6).map(|_| shape(random)));
    let (numbers, changed) = (Vec::from_iter((0..12).map(|_| random.u8(1..=9))), random.usize(..6));
    let (drops_line, other_number) = (random.u8(..4) == 0, random.u8(1..=9));
    [false, true].map(|is_changed| {
        let line = |(index, shape): (usize, &&str)| match is_changed && index == changed {
            true if drops_line => "\n".to_owned(),
            is_it => {
                let last = if is_it { other_number } else { numbers[2 * index + 1] };
                let (before, after) = shape.rsplit_once('#').unwrap();
                format!("{}{last}{after}\n", before.replace('#', &numbers[2 * index].to_string()))
            }
        };
        let xml = format!("<Replay>\n{}</Replay>", String::from_iter(shapes.iter().enumerate().map(line)));
        retake_format::parse_replay(&xml, Path::new("test.xml"))
            .unwrap_or_else(|error| panic!("{error}"))
            .replay
    })
}

/// The input of each frame. `None` if `second` does not take over on its frame.
fn inputs(first: &Replay, second: Option<(u64, &Replay)>) -> Option<Vec<Vec<Input>>> {
    let mut player =
        Player::new(Request { job: Job::Search(Searching::AtOnce), ..Request::test(first.clone()) });
    let (mut world, mut types, mut frames) = (World::default(), Types::default(), Vec::new());
    loop {
        if let Some((_, second)) = second.filter(|(frame, _)| *frame == player.frame()) {
            let successor = player.rehearse(second.clone(), None)?;
            player.hand_over(successor);
        }
        let step = types.with_scene(&mut world, |scene| player.step(scene, LastUpdate::default()));
        assert!(!step.frame.failed);
        frames.push(step.frame.inputs);
        if step.frame.over {
            return Some(frames);
        }
        world.clock.0 += 1;
    }
}

#[test]
fn a_replay_takes_over_only_where_that_changes_nothing() {
    let (mut random, mut late_handovers) = (Rng::with_seed(1), 0);
    for _ in 0..400 {
        let [first, second] = pair(&mut random);
        let [old, new] = [&first, &second].map(|replay| inputs(replay, None).unwrap());
        // The last frame may only be there for an Update to see the last input.
        let frame = random.u64(..old.len() as u64 - 1);
        assert_eq!(inputs(&first, Some((frame, &first))).as_ref(), Some(&old));
        assert_eq!(inputs(&first, Some((0, &second))).as_ref(), Some(&new));
        if let Some(played) = inputs(&first, Some((frame, &second))) {
            assert_eq!(played, new, "on frame {frame} of\n{}", retake_format::to_xml(&second));
            late_handovers += usize::from(frame > 10 && old != new);
        }
    }
    assert!(late_handovers > 40, "{late_handovers}");
}
