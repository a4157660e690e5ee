//! Cutting a replay at its restarts.

use retake_format::to_xml;

use crate::support::Folder;

fn parts(events: &str) -> Vec<String> {
    let replay = Folder::new().replay(events).unwrap().replay;
    let parts = replay.parts();
    let checks: u64 =
        parts.iter().map(|part| part.replay.check_count() + u64::from(part.restart.is_some())).sum();
    assert_eq!(checks, replay.check_count());
    let inside =
        |xml: String| String::from_iter(xml.lines().map(str::trim).filter(|line| !line.contains("Replay")));
    parts.iter().map(|part| inside(to_xml(&part.replay))).collect()
}

#[test]
fn each_part_has_its_own_events_and_no_others() {
    assert_eq!(parts(r#"<Key key="A"/>"#), [r#"<Key key="A"/>"#]);
    assert_eq!(parts("<Restart/><CheckExit/><Restart/>"), ["", "<CheckExit/>", ""]);
    let replay = Folder::new().replay("<Parallel><CheckExit/></Parallel><Restart/>").unwrap().replay;
    assert_eq!(replay.parts()[1].replay.events().count(), 0);
}

#[test]
fn a_strip_is_cut_and_unrolled() {
    let [a, b] = ["A", "B"].map(|key| format!(r#"<Key key="{key}"/>"#));
    assert_eq!(
        parts(&format!(r#"<EventStrip delay="2" repeat="2">{a}<Restart/>{b}</EventStrip><CheckExit/>"#)),
        [
            format!(r#"<EventStrip delay="2">{a}</EventStrip>"#),
            format!("<EventStrip>{b}</EventStrip><EventStrip>{a}</EventStrip>"),
            format!("<EventStrip>{b}</EventStrip><CheckExit/>"),
        ]
    );
    assert_eq!(parts("<CheckExit/><EventStrip><Restart/></EventStrip>"), ["<CheckExit/>", ""]);
}
