//! Games that quit, with a word to the hooks or without one.

use super::*;

/// Plays this many Updates, and then one more step if the game tells its `exit` code.
fn reports(events: &str, updates: u32, exit: Option<i32>, bless: bool) -> Vec<Report> {
    let loaded = retake_format::parse_replay(&format!("<Replay>{events}</Replay>"), Path::new("test.xml"));
    let mut player = Player::new(Request { bless, ..Request::test(loaded.unwrap().replay) });
    let (mut world, mut types, mut reports) = (World::default(), Types::default(), Vec::new());
    for exit in (0..updates).map(|_| None).chain(exit.map(Some)) {
        let step =
            types.with_scene(&mut world, |scene| player.step(scene, LastUpdate { exit, log: Vec::new() }));
        reports.extend(step.reports);
        if let Status::Ended(closing) = step.status {
            reports.extend(closing);
        }
        world.clock.0 += 1;
    }
    reports
}

/// The reports that close the run, if the process ends now.
fn closing(reports: &[Report]) -> &[Report] {
    match reports.last() {
        Some(Report::Epilogue(epilogue)) => epilogue,
        _ => reports,
    }
}

/// The summary that the harness is left with, and in it every failure.
fn standing(reports: &[Report]) -> Summary {
    let [others @ .., Report::Finished(summary)] = closing(reports) else { panic!("{reports:?}") };
    let failures = others
        .iter()
        .filter_map(|report| if let Report::Failure(report) = report { Some(*report.clone()) } else { None });
    Summary { failures: failures.chain(summary.failures.clone()).collect(), ..Summary::clone(summary) }
}

#[test]
fn a_right_exit_code_does_not_hide_a_wrong_one() {
    for (first, second, compared) in [(3, 0, 3), (0, 3, 3), (0, 0, 0)] {
        let events = format!(r#"<CheckExit code="{first}"/><CheckExit code="{second}"/>"#);
        let reports = reports(&events, 2, Some(0), false);
        let exit = standing(&reports).exit.unwrap();
        assert_eq!((exit.code, exit.seen), (compared, Some(0)), "{events}");
    }
}

#[test]
fn an_ended_process_has_the_verdict_of_a_game_that_says_that_it_quits() {
    for (before, rest, failures) in [
        ("<CheckExit/>", r#"<Key key="A"/>"#, 1),
        ("<CheckExit/>", r#"<Key frame="50" key="A"/>"#, 1),
        ("<CheckExit/>", r#"<Check tag="Hero"/>"#, 0),
        ("<CheckExit/>", r#"<Check tag="Nobody"/>"#, 1),
        (r#"<Key key="Q" duration="9"/><CheckExit/>"#, r#"<Key key="A"/>"#, 1),
        ("<EventStrip><CheckExit/></EventStrip>", r#"<Key key="A"/>"#, 1),
        ("<Parallel><CheckExit/>", r#"<Key delay="9" key="A"/></Parallel>"#, 1),
        ("<Parallel><CheckExit/>", r#"<EventStrip repeat="9"><Key key="A"/></EventStrip></Parallel>"#, 1),
        ("<Parallel><CheckExit/>", r#"<Check tag="Hero" duration="50"/></Parallel>"#, 1),
        (r#"<Check tag="Hreo" property="alive" equals="true" duration="always"/>"#, "<CheckExit/>", 1),
        ("", r#"<Click text="Nowhere"/><CheckExit/>"#, 1),
    ] {
        let [abrupt, orderly] = [None, Some(0)].map(|exit| {
            let summary = standing(&reports(&format!("{before}\n{rest}"), 3, exit, false));
            Vec::from_iter(summary.failures.into_iter().map(|failure| (failure.site.place, failure.problem)))
        });
        assert_eq!((&abrupt, abrupt.len()), (&orderly, failures), "{before}{rest}");
    }
}

#[test]
fn an_ended_process_passes_once_all_else_has_been_played() {
    for events in [
        "<CheckExit/>",
        r#"<Key key="Q" duration="9"/><CheckExit/>"#,
        r#"<Click x="1" y="1"/><CheckExit/>"#,
        r#"<Parallel><CheckExit/><Key delay="2" key="A"/></Parallel>"#,
        r#"<Key frame="0" key="A" duration="3"/><Key frame="2" key="Q"/><CheckExit frame="2"/>"#,
    ] {
        let reports = reports(events, 3, None, false);
        let summary = standing(&reports);
        assert_eq!((summary.checks, &summary.failures[..]), (1, &[][..]), "{events}");
    }
}

#[test]
fn checksums_cover_the_wait_for_an_ended_process() {
    let blessed = play_with(World::default(), r#"<Checksums every="2"/><Wait duration="5"/>"#, true);
    let [Capture::Checksums(list)] = blessed.captures.as_slice() else { panic!("nothing was blessed") };
    for (stored, bless, failures) in [(3, false, 0), (1, false, 1), (3, true, 0), (0, true, 0)] {
        let values: Vec<String> = list.values[..stored].iter().map(|value| list.show(*value)).collect();
        let events =
            format!(r#"<Checksums every="2" version="2">{}</Checksums><CheckExit/>"#, values.join(" "));
        assert_eq!(standing(&reports(&events, 6, None, bless)).failures.len(), failures, "{events} {bless}");
    }
    let reports = reports(r#"<Checksums every="2"/><CheckExit/>"#, 6, None, true);
    let [.., Report::Capture(.., Capture::Checksums(last)), Report::Finished(_)] = closing(&reports) else {
        panic!("{reports:?}")
    };
    assert_eq!(last, list);
}

#[test]
fn what_stands_if_the_process_ends_follows_each_check() {
    let events = |wanted: u32| {
        let check = format!(r#"<Check delay="2" resource="Clock" equals="{wanted}"/>"#);
        format!(r#"<Parallel><CheckExit/>{check}</Parallel>"#)
    };
    assert_eq!(standing(&reports(&events(2), 4, None, false)).checks, 2);
    let after_failure = reports(&events(9), 4, None, false);
    assert!(closing(&after_failure).is_empty(), "{after_failure:?}");
}
