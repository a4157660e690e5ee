//! `Until`, `If`, `CheckLeaks`, and drags between points.

use super::*;

/// The frames on which a key or a button goes down and up.
fn presses(played: &Played) -> Vec<(u64, bool)> {
    let press = |(frame, input): &(u64, Input)| match input {
        Input::Key { pressed, .. } | Input::Mouse(_, pressed) => Some((*frame, *pressed)),
        _ => None,
    };
    played.inputs.iter().filter_map(press).collect()
}

fn labels(played: &Played) -> Vec<&str> {
    played.summary.bars.iter().map(|bar| &*bar.label).collect()
}

#[test]
fn until_repeats_and_lets_go_as_soon_as_its_check_holds() {
    let played =
        play(r#"<Until tag="Latecomer"><Key key="A" duration="2"/></Until><Key key="B" frame="1"/>"#);
    let of_a = [(0, true), (2, false), (2, true), (4, false), (4, true), (5, false)];
    assert_eq!(presses(&played), [&of_a[..], &[(6, true), (7, false)]].concat());
    assert!(played.failures.is_empty() && labels(&played).contains(&"Until tag=\"Latecomer\" (3 rounds)"));
}

#[test]
fn until_plays_nothing_if_its_check_holds_and_one_round_a_frame_at_most() {
    assert_eq!(presses(&play(r#"<Until tag="Hero"><Key key="A"/></Until>"#)), []);
    let played = play(r#"<Until tag="Latecomer"><Check tag="Hero"/></Until>"#);
    assert_eq!((played.summary.checks, played.summary.conditional_checks, played.summary.frames), (1, 5, 5));
}

#[test]
fn until_stops_waiting_for_what_is_inside_it_and_fails_in_the_end() {
    let played = play(r#"<Until tag="Latecomer"><Check tag="Nobody" within="1s"/></Until>"#);
    assert!(played.failures.is_empty() && labels(&played).len() == 1, "{:?}", labels(&played));
    let played = play(r#"<Until tag="Nobody" within="9"><Check tag="Ghost" within="1s"/></Until>"#);
    let [failure] = &played.failures[..] else { panic!("{:?}", played.failures) };
    assert!(
        failure.frame == 9 && failure.notes[0].ends_with("still waiting: Check tag=\"Ghost\""),
        "{failure:?}"
    );
    assert_eq!(verdict(r#"<Until tag="Latecomer"><Check tag="Nobody"/></Until>"#), "NotFound");
    assert_eq!(play(r#"<Until tag="Latecomer" duration="3"><Key key="A"/></Until>"#).summary.frames, 9);
}

#[test]
fn if_looks_once_or_for_as_long_as_it_may_wait() {
    let with = |attributes: &str| {
        play(&format!(r#"<If {attributes}><Key key="A" duration="9"/><Check tag="Hero"/></If>"#))
    };
    assert_eq!(presses(&with(r#"resource="Clock" equals="0""#)), [(0, true), (9, false)]);
    assert_eq!(presses(&with(r#"tag="Latecomer" within="5""#)), [(5, true), (14, false)]);
    let played = with(r#"tag="Latecomer" within="4""#);
    assert!(played.inputs.is_empty() && played.failures.is_empty() && played.summary.passed_over.is_some());
    assert_eq!(labels(&played), ["If tag=\"Latecomer\" (passed over)"]);
}

#[test]
fn a_mistake_in_an_if_is_not_taken_for_a_no() {
    for (attributes, expected) in [
        (r#"tag="hero""#, "Unplayable"),
        (r#"with="Hreo""#, "UnknownType"),
        (r#"tag="Hero" property="alvie" equals="true""#, "NoProperty"),
        (r#"tag="Drone" property="speed" equals="1""#, "Several"),
        (r#"tag="Hero" property="alive" equals="false""#, "pass"),
    ] {
        assert_eq!(verdict(&format!(r#"<If {attributes}><Key key="A"/></If>"#)), expected, "{attributes}");
    }
}

#[test]
fn a_game_with_only_objects_leaks_those() {
    let trip = |attributes: &str| {
        play(&format!(r#"<CheckLeaks within="3" {attributes}><Wait duration="9"/></CheckLeaks>"#))
    };
    let failures = trip("").failures;
    assert!(
        matches!(&failures[0].problem, Problem::Leaks { leaks } if leaks.len() == 1 && leaks[0].kind == "Latecomer")
    );
    assert_eq!(trip(r#"exclude="Late*""#).failures, []);
}

#[test]
fn a_drag_presses_at_rest_and_lets_go_at_rest() {
    let played = play(r#"<Drag x="0" y="0" to-x="4" to-y="0" duration="2"/>"#);
    let (at, left) = (|x: f32| Input::Pointer([x, 0.0]), retake_format::input::MouseButton::Left);
    let wanted = [
        (0, at(0.0)),
        (1, Input::Mouse(left, true)),
        (2, at(2.0)),
        (3, at(4.0)),
        (5, Input::Mouse(left, false)),
    ];
    assert_eq!((&played.inputs[..], played.summary.frames), (&wanted[..], 6));

    let inside = play(r#"<Mouse x="0" y="0"><Move x="4" y="0"/></Mouse>"#).inputs;
    assert_eq!(inside[2..], [(1, at(4.0)), (2, Input::Mouse(left, false))]);
    // As a recording has it.
    let beside = play(r#"<Mouse x="0" y="0" duration="2"/><Move frame="0" x="4" y="0"/>"#).inputs;
    assert_eq!(beside[2], (0, at(4.0)));
}
