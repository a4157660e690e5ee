//! The verdict, on made-up playbacks. The plain fixture's table has real ones.

use retake_format::model::Level;
use retake_format::protocol::ExpectedExit;

use super::*;
use crate::outcome::examples::{CHECK, Example, INCLUDE, failure, mismatch};
use crate::report::fault_text;

fn exited(code: i32) -> Playback {
    Playback::example(Ending::Exited(crate::platform::exited_with(code)))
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
    LogLine { frame: 4, level: Level::Error, target: String::new(), message: "amiss".into() }
}

/// The kind of each objection, for a replay with two checks that may exit with 3.
fn kinds(is_known_failure: bool, playback: &Playback) -> String {
    let kind = |objection| match objection {
        Objection::Reported(_) => "Reported".to_owned(),
        Objection::ForbiddenLine(_) => "ForbiddenLine".to_owned(),
        Objection::Process(failure) => format!("{failure:?}").split(' ').next().unwrap().to_owned(),
    };
    let demands = Demands { checks: Some(2), is_known_failure, exit_codes: vec![3] };
    Vec::from_iter(objections(&demands, playback).into_iter().map(kind)).join(" ")
}

#[test]
fn a_pass_needs_the_last_report_every_check_and_a_clean_exit() {
    for (playback, expected) in [
        (finished(0), ""),
        (finished(1), "BadExit"),
        (finished(3), "BadExit"),
        (exited(0), "Died"),
        (changed(exited(0), |it| it.connected = false), "NeverConnected"),
        (changed(finished(0), |it| it.finished = false), "Died"),
        (changed(finished(0), |it| it.summary = Some(Summary::default())), "Unaccounted"),
        (changed(finished(0), |it| it.forbidden_line = Some(line())), "ForbiddenLine"),
        (
            changed(finished(0), |it| it.summary.as_mut().unwrap().failures.push(failure(mismatch()))),
            "Reported",
        ),
    ] {
        assert_eq!(kinds(false, &playback), expected);
    }
}

#[test]
fn the_exit_code_is_the_one_that_the_game_quit_with() {
    for (expected, seen, code, objection) in [
        (3, None, 3, ""),
        (3, None, 4, "WrongExitCode"),
        (3, Some(3), 0, ""),
        (3, Some(4), 4, "WrongExitCode"),
        (3, Some(3), 4, "BadExit"),
        (259, Some(259), 3, ""),
    ] {
        let playback = changed(finished(code), |it| expect_exit(it, expected, seen));
        assert_eq!(kinds(false, &playback), objection, "{expected} {seen:?} {code}");
    }
}

#[test]
fn what_follows_a_failure_counts_only_if_that_is_known() {
    for (code, forbids, known) in
        [(3, false, "Reported"), (4, false, "Reported Died"), (3, true, "Reported ForbiddenLine")]
    {
        let mut playback = changed(exited(code), |it| it.failures.push(failure(mismatch())));
        playback.forbidden_line = forbids.then(line);
        assert_eq!([kinds(false, &playback), kinds(true, &playback)], ["Reported", known]);
    }
    let mut playback = changed(finished(0), |it| it.forbidden_line = Some(line()));
    playback.failures.push(failure(Problem::LogForbidden { line: line(), by_suite: true }));
    assert_eq!(kinds(true, &playback), "Reported");
}

#[test]
fn a_failed_check_is_told_when_it_and_no_other_would_have_held() {
    let mut playback = changed(finished(0), |it| it.failures.push(failure(mismatch())));
    playback.held_later = vec![(INCLUDE, 213), (CHECK, 215)];
    let text = fault_text(&faults(Example::new().context(), &playback)[0], false);
    assert!(text.contains("would have held 3 frames later"), "{text}");
}
