use retake_protocol::{FrameTime, Timings, Work};

use super::comparison::{Change, Comparison};
use super::tables;
use super::times::{Profile, Round};

fn system(name: &str) -> Work {
    Work::System { schedule: "Update".into(), name: name.into() }
}

/// A start, and then turns of one frame, in which the systems take these microseconds.
fn play(round: &mut Round, names: &[&str], turns: &[&[u64]]) {
    let timings = |frame: u64, micros: &[u64]| {
        let totals = Vec::from_iter(micros.iter().map(|time| time * 1000));
        let longest = Vec::from_iter((0..).zip(totals.clone()).max_by_key(|(_, time)| *time));
        Timings {
            frames: vec![FrameTime { frame, time: totals.iter().sum(), longest }],
            totals,
            ..Timings::default()
        }
    };
    let new_work = names.iter().map(|name| system(name)).collect();
    round.take(&Timings { is_start: true, new_work, ..timings(0, &[9000]) });
    for (frame, micros) in (1..).zip(turns) {
        round.take(&timings(frame, micros));
    }
}

fn profile(names: &[&str], rounds: &[&[&[u64]]]) -> Profile {
    let round = |turns: &&[&[u64]]| {
        let mut round = Round::default();
        play(&mut round, names, turns);
        round
    };
    Profile::of(&Vec::from_iter(rounds.iter().map(round))).unwrap()
}

#[test]
fn what_disturbs_one_round_does_not_count_and_neither_does_the_start() {
    let profile = profile(&["a", "b"], &[&[&[500, 1], &[2, 30]], &[&[4, 1], &[700, 31]]]);
    assert_eq!(Vec::from_iter(profile.shares), [(system("a"), 3000.0), (system("b"), 15_500.0)]);
    assert_eq!(profile.frame_times, [5000, 32_000]);
    assert_eq!(
        (profile.slowest[0].number, &profile.slowest[0].longest[..]),
        (2, &[(system("b"), 30_000)][..])
    );
    assert_eq!(profile.starts[0].time, 9_000_000);
}

#[test]
fn systems_go_by_their_names_when_a_restart_numbers_them_anew() {
    let mut round = Round::default();
    play(&mut round, &["a", "b", "a"], &[&[1, 10, 2]]);
    play(&mut round, &["b", "a"], &[&[20, 5]]);
    let profile = Profile::of(&[round]).unwrap();
    assert_eq!(Vec::from_iter(profile.shares), [(system("a"), 4000.0), (system("b"), 15_000.0)]);
    assert_eq!(profile.starts.len(), 2);
}

#[test]
fn a_round_with_other_frames_is_left_out() {
    let profile = profile(&["a"], &[&[&[8], &[8]], &[&[1]]]);
    assert_eq!((profile.rounds.len(), profile.average_frame()), (1, 8000.0));
}

#[test]
fn a_system_is_slower_only_by_much_and_in_every_round() {
    let names = ["doubled", "slightly", "tiny", "unsteady", "halved", "added"];
    let before = profile(&names, &[&[&[100, 500, 2, 100, 200, 0]], &[&[100, 500, 2, 300, 200, 0]]]);
    let now = profile(&names, &[&[&[200, 600, 8, 200, 100, 50]], &[&[210, 600, 8, 200, 100, 50]]]);
    let Comparison { slower, faster, .. } = Comparison::of(&now, &before);
    let change =
        |name, before: f64, now: f64| (system(name), Change { before: before * 1e3, now: now * 1e3 });
    assert_eq!(slower, [change("doubled", 100.0, 200.0), change("added", 0.0, 50.0)]);
    assert_eq!(faster, [change("halved", 200.0, 100.0)]);

    let same = tables::comparison(&Comparison::of(&now, &now), "old");
    assert!(same.contains("x 1.00") && same.ends_with("No system got slower.\n"), "{same}");
}

#[test]
fn a_system_keeps_its_own_path_and_belongs_to_its_first_crate() {
    for (name, title, owner) in [
        ("game::ai::think", "game::ai::think (Update)", "game"),
        (
            "a_b::Assets<c::d::Image, (e::F, &g::H)>::track",
            "a_b::Assets<Image, (F, &H)>::track (Update)",
            "a_b",
        ),
        ("Pipe(game::load, game::warn)", "Pipe(load, warn) (Update)", "game"),
        ("odd\x1b[2J", r"odd\u{1b}[2J (Update)", "2J"),
    ] {
        assert_eq!(
            (tables::title(&system(name)), tables::owner(&system(name))),
            (title.into(), owner.into())
        );
    }
}
