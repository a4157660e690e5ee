//! `CheckLog`, against a game that logs a line in each Update.

use super::*;

const LINES: [(Level, &str); 4] =
    [(Level::Info, "one"), (Level::Warn, "two"), (Level::Info, "three"), (Level::Info, "two")];

/// The first failure, or else the last frame.
fn outcome(events: &str) -> Result<u64, Problem> {
    let loaded = retake_format::parse_replay(&format!("<Replay>{events}</Replay>"), Path::new("test.xml"));
    let mut player = Player::new(Request::test(loaded.unwrap().replay));
    let (mut world, mut types, mut lines) = (World::default(), Types::default(), LINES.into_iter());
    let mut log = Vec::new();
    loop {
        let frame = player.frame();
        let last = LastUpdate { log: std::mem::take(&mut log), exit: None };
        let step = types.with_scene(&mut world, |scene| player.step(scene, last));
        for report in step.reports {
            let Report::Failure(failure) = report else { continue };
            return Err(failure.problem);
        }
        if step.frame.over {
            return Ok(frame);
        }
        let line = |(level, text): (Level, &str)| LogLine {
            is_allowed: false,
            peer: None,
            frame,
            level,
            target: String::new(),
            message: text.into(),
        };
        log.extend(lines.next().map(line));
    }
}

#[test]
fn each_check_takes_a_line_of_its_own_in_order() {
    let two = r#"<CheckLog contains="two" within="9"/>"#;
    for (events, frame) in [
        (two.to_owned(), Some(2)),
        (two.repeat(2), Some(4)),
        (two.repeat(3), None),
        (format!(r#"{two}<CheckLog matches="^thr" within="9"/>"#), Some(3)),
        (format!(r#"{two}<CheckLog contains="one" within="9"/>"#), None),
        (r#"<CheckLog contains="t" level="warn" within="9"/>"#.to_owned(), Some(2)),
        (r#"<CheckLog contains="t" level="error" within="9"/>"#.to_owned(), None),
        (r#"<CheckLog contains="three" level="info" within="9"/>"#.to_owned(), Some(3)),
    ] {
        assert_eq!(outcome(&events).ok(), frame, "{events}");
    }
}

#[test]
fn a_line_that_must_not_be_there_is_looked_for_in_the_whole_log() {
    let without = |text| {
        outcome(&format!(
            r#"<CheckLog contains="three" within="9"/><CheckLog contains="{text}" exists="false"/>"#
        ))
    };
    assert_eq!(without("four"), Ok(3));
    assert!(
        matches!(without("one"), Err(Problem::LogForbidden { line, by_suite: false }) if line.frame == 0)
    );
}

#[test]
fn a_missing_line_is_told_with_what_came_instead() {
    let events = r#"<CheckLog contains="two" within="9"/><CheckLog contains="one" level="info" within="9"/>"#;
    let Err(Problem::LogMissing { wanted, recent, earlier }) = outcome(events) else {
        panic!("it was found")
    };
    assert_eq!(wanted, r#"contains="one" level="info""#);
    assert_eq!(Vec::from_iter(recent.iter().map(|line| line.frame)), [2, 3]);
    assert_eq!(earlier.map(|line| line.frame), Some(0));
}

#[test]
fn a_line_that_must_be_absent_counts_in_any_spelling() {
    let absent =
        |words: &str| outcome(&format!(r#"<CheckLog frame="4" contains="{words}" exists="false"/>"#));
    assert!(matches!(absent("Three!"), Err(Problem::LogForbidden { .. })));
    assert_eq!(absent("Thre"), Ok(4));
}
