//! The verdict, on made-up playbacks. The plain fixture's table has real ones.

use retake_format::model::Level;
use retake_protocol::{ExpectedExit, LogLine, Summary};

use super::*;
use crate::game::{Ending, Expectations};
use crate::judge::outcome::examples::{CHECK, Example, INCLUDE, failure, mismatch};
use crate::report::fault_text;

fn exited(code: i32) -> Playback {
    Playback::example(Ending::Exited(crate::base::platform::exited_with(code)))
}

/// Having made two checks.
fn finished(code: i32) -> Playback {
    let mut playback = exited(code);
    (playback.summary, playback.finished) = (Some(Summary { checks: 2, ..Summary::default() }), true);
    playback
}

fn changed(mut playback: Playback, change: impl FnOnce(&mut Playback)) -> Playback {
    change(&mut playback);
    playback
}

fn expect_exit(playback: &mut Playback, code: i32, seen: Option<i32>) {
    playback.summary.as_mut().unwrap().exit =
        Some(ExpectedExit { site: Site::default(), code, seen, message: None });
}

fn line() -> LogLine {
    LogLine {
        frame: 4,
        level: Level::Error,
        target: String::new(),
        message: "amiss".into(),
        is_allowed: false,
        peer: None,
    }
}

/// The kind of each cause, for a replay with two checks that may exit with 3.
fn kinds(is_known_failure: bool, mut playback: Playback) -> String {
    let kind = |cause: &Cause| match cause {
        Cause::Event(failure) => format!("{:?}", failure.problem),
        Cause::Process(failure) => format!("{failure:?}"),
        other => format!("{other:?}"),
    };
    playback.expected =
        Expectations { checks: Some(2), is_known_failure, exit_codes: vec![3], ..Expectations::default() };
    let verdict = Verdict::without_goldens(&playback.concluded());
    Vec::from_iter(verdict.causes.iter().map(|cause| kind(cause).split(' ').next().unwrap().to_owned()))
        .join(" ")
}

#[test]
fn a_pass_needs_the_last_report_every_check_and_a_clean_exit() {
    for (playback, expected) in [
        (finished(0), ""),
        (finished(1), "BadExit"),
        (finished(3), "BadExit"),
        (exited(0), "Died"),
        (changed(exited(0), |playback| playback.connected = false), "NeverConnected"),
        (changed(finished(0), |playback| playback.finished = false), "Died"),
        (changed(finished(0), |playback| playback.summary = Some(Summary::default())), "Unaccounted"),
        (changed(finished(0), |playback| playback.forbidden_line = Some(line())), "LogForbidden"),
        (
            changed(finished(0), |playback| {
                playback.summary.as_mut().unwrap().failures.push(failure(mismatch()))
            }),
            "Mismatch",
        ),
    ] {
        assert_eq!(kinds(false, playback), expected);
    }
}

#[test]
fn the_exit_code_is_the_one_that_the_game_quit_with() {
    for (expected, seen, code, objection) in [
        (3, None, 3, ""),
        (3, None, 4, "Mismatch"),
        (3, Some(3), 0, ""),
        (3, Some(4), 4, "Mismatch"),
        (3, Some(3), 4, "BadExit"),
        (259, Some(259), 3, ""),
    ] {
        let playback = changed(finished(code), |playback| expect_exit(playback, expected, seen));
        assert_eq!(kinds(false, playback), objection, "{expected} {seen:?} {code}");
    }
}

#[test]
fn what_follows_a_failure_counts_only_if_that_is_known() {
    for (code, forbids, known) in
        [(3, false, "Mismatch"), (4, false, "Mismatch Died"), (3, true, "Mismatch LogForbidden")]
    {
        let failed = || {
            let mut playback = changed(exited(code), |playback| playback.failures.push(failure(mismatch())));
            playback.forbidden_line = forbids.then(line);
            playback
        };
        assert_eq!([kinds(false, failed()), kinds(true, failed())], ["Mismatch", known]);
    }
    let mut playback = changed(finished(0), |playback| playback.forbidden_line = Some(line()));
    playback.failures.push(failure(Problem::LogForbidden { line: line(), by_suite: true }));
    assert_eq!(kinds(true, playback), "LogForbidden");
}

#[test]
fn a_failed_check_is_told_when_it_and_no_other_would_have_held() {
    let mut playback = changed(finished(0), |playback| playback.failures.push(failure(mismatch())));
    playback.held_later = vec![(INCLUDE, 213), (CHECK, 215)];
    let text = fault_text(&Verdict::without_goldens(&playback).faults(Example::new().context())[0], false);
    assert!(text.contains("would have held 3 frames later"), "{text}");
}

#[test]
fn a_game_that_was_cancelled_has_no_cause_and_has_not_passed() {
    let verdict = Verdict::without_goldens(&Playback::example(Ending::Cancelled));
    assert!(verdict.cause().is_none() && !verdict.has_passed());
}
