use std::fs;

use retake_format::model::Action;

use super::{Gives, Project, STATE, headline, shot, text};
use crate::judge::outcome::{Fault, FaultKind, TestStatus};

const OLD: &str = "0000000000000000";
const ONE: &str = "1111111111111111";
const TWO: &str = "2222222222222222";

const SHARED: [(&str, &str); 3] = [
    ("a.xml", r#"<Replay><EventStrip include="strip.xml"/></Replay>"#),
    ("b.xml", r#"<Replay><Wait duration="1"/><EventStrip include="strip.xml"/></Replay>"#),
    ("strip.xml", r#"<EventStrip><Checksums every="1"/><CheckHash/></EventStrip>"#),
];

#[test]
fn blessing_writes_what_differs_lists_it_and_keeps_every_other_byte() {
    let replay = format!(
        "\u{feff}<Replay>\r\n\t<!-- é -->\r\n\t<CheckHash  equals='{OLD}' />\r\n\t<Snapshot name=\"same\"/><Snapshot name=\"new\"/>\r\n</Replay>"
    );
    let same = STATE.replace("\r\n", "\n").replace('\n', "\r\n");
    let project = Project::with(&[("a.xml", &replay), ("a.golden/same.txt", &same)]);
    let gives = [Gives::Hash(ONE), text(STATE), text(STATE)];

    let outcome = project.bless(&gives);
    assert_eq!(outcome.status(), TestStatus::Passed);
    let [golden, hash] = &outcome.blessed[..] else { panic!("{:?}", outcome.blessed) };
    assert!(
        golden.ends_with("new.txt: new") && hash.ends_with(&format!("a.xml:3:2: hash {OLD} is now {ONE}")),
        "{golden} {hash}"
    );
    assert_eq!(project.read("a.xml"), replay.replace(OLD, ONE));
    assert_eq!((project.read("a.golden/same.txt"), project.read("a.golden/new.txt")), (same, STATE.into()));
    assert_eq!(project.path("a.golden").read_dir().unwrap().count(), 2);
    assert_eq!(project.bless(&gives).blessed, [""; 0]);
}

#[test]
fn a_run_that_went_wrong_is_never_blessed() {
    let events = "<Snapshot name=\"state\"/><CheckHash/>";
    let known = format!("<Replay known-failure=\"why\">{events}</Replay>");
    for (project, kind) in [
        (Project::of(events), Some(FaultKind::Check)),
        (Project::of(events), Some(FaultKind::Crash)),
        (Project::with(&[("a.xml", &known)]), None),
    ] {
        let before = project.read("a.xml");
        let faults = kind.map(|kind| Fault::new(kind, "wrong")).into_iter().collect();
        let outcome =
            project.load("a.xml").judge(&[text(STATE), Gives::Hash(ONE)], &project.blessing("run"), faults);
        assert!(
            outcome.status().is_bad()
                && outcome.blessed.is_empty()
                && project.text(&outcome).contains("never blessed")
        );
        assert!(project.read("a.xml") == before && !project.path("a.golden").exists());
    }
}

#[test]
fn one_element_that_gives_two_values_is_refused_and_nothing_is_written() {
    for element in ["<CheckHash/>", &format!("<CheckHash equals=\"{ONE}\"/>")] {
        let project = Project::of(&format!("<EventStrip repeat=\"2\"><CheckHash/>{element}</EventStrip>"));
        let before = project.read("a.xml");
        let outcome = project.bless(&[OLD, ONE, OLD, TWO].map(Gives::Hash));
        assert!(headline(&outcome).starts_with("one golden is given two values"), "{element}");
        assert_eq!(project.read("a.xml"), before);
        assert_eq!(project.bless(&[OLD, ONE, OLD, ONE].map(Gives::Hash)).status(), TestStatus::Passed);
    }
}

#[test]
fn a_replay_in_two_suites_must_give_one_picture() {
    let project = Project::of("<Screenshot name=\"title\"/>");
    let bless = |sprite| project.load("a.xml").judge(&[shot(sprite)], &project.blessing("run"), Vec::new());
    assert_eq!([bless(None).blessed.len(), bless(None).blessed.len()], [1, 0]);
    assert!(headline(&bless(Some((0, 0)))).starts_with("one golden is given two values"));
    assert_eq!(project.compare(&[shot(None)]).status(), TestStatus::Passed);
}

#[test]
fn tests_that_share_a_strip_bless_it_once_between_them() {
    let project = Project::with(&SHARED);
    let values: Vec<u64> = (1..100).collect();
    let gives = [Gives::Checksums(values.clone()), Gives::Hash(ONE)];
    // All have read the strip before the first moves its second element to another line.
    let tests = ["a.xml", "b.xml", "a.xml", "b.xml"].map(|name| project.load(name));
    let outcomes = std::thread::scope(|scope| {
        let threads = tests
            .each_ref()
            .map(|test| scope.spawn(|| test.judge(&gives, &project.blessing("run"), Vec::new())));
        threads.map(|thread| thread.join().unwrap())
    });
    assert!(outcomes.iter().all(|outcome| outcome.status() == TestStatus::Passed), "{outcomes:?}");
    assert_eq!(outcomes.iter().flat_map(|outcome| &outcome.blessed).count(), 2);
    let replay = project.load("b.xml").loaded.replay;
    assert!(
        replay
            .events()
            .any(|event| matches!(&event.action, Action::Checksums2(stored) if stored.values == values))
    );
    assert!(
        replay
            .events()
            .any(|event| matches!(&event.action, Action::CheckHash { equals, .. } if equals == ONE))
    );
}

#[test]
fn a_test_cannot_undo_what_another_of_its_run_has_settled() {
    let project = Project::with(&SHARED);
    let gives = |hash| [Gives::Checksums((1..100).collect()), Gives::Hash(hash)];
    let early = project.load("b.xml");
    project.load("a.xml").judge(&gives(ONE), &project.blessing("run"), Vec::new());
    let blessed = project.read("strip.xml");
    for test in [&early, &project.load("b.xml")] {
        let outcome = test.judge(&gives(TWO), &project.blessing("run"), Vec::new());
        assert_eq!(outcome.faults[0].fact_of("other test"), Some("a.xml"));
        assert_eq!(project.read("strip.xml"), blessed);
    }
    early.judge(&gives(TWO), &project.blessing("next run"), Vec::new());
    assert_eq!(project.read("strip.xml"), blessed.replace(ONE, TWO));
}

#[test]
fn a_replay_that_was_edited_meanwhile_is_left_alone() {
    let project = Project::of("<CheckHash/>");
    let test = project.load("a.xml");
    let edited = "<Replay>\n<CheckHash delay=\"5\"/>\n</Replay>\n";
    project.write("a.xml", edited);
    let outcome = test.judge(&[Gives::Hash(ONE)], &project.blessing("run"), Vec::new());
    assert!(headline(&outcome).starts_with("the replay was edited while it ran"));
    assert_eq!(project.read("a.xml"), edited);
}

#[test]
fn a_read_only_file_stops_all_of_a_blessing() {
    let project = Project::of("<Snapshot name=\"state\"/><CheckHash/>");
    let mut permissions = project.path("a.xml").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(project.path("a.xml"), permissions).unwrap();
    let outcome = project.bless(&[text(STATE), Gives::Hash(ONE)]);
    assert_eq!(outcome.faults[0].fact_of("reason"), Some("it is read-only"));
    assert!(!project.path("a.golden").exists());
}

#[cfg(unix)]
#[test]
fn a_golden_that_is_a_link_is_not_written_through() {
    let project = Project::of("<Snapshot name=\"state\"/>");
    project.write("elsewhere.txt", "mine");
    fs::create_dir(project.path("a.golden")).unwrap();
    std::os::unix::fs::symlink(project.path("elsewhere.txt"), project.path("a.golden/state.txt")).unwrap();
    assert_eq!(project.bless(&[text(STATE)]).status(), TestStatus::Failed);
    assert_eq!(project.read("elsewhere.txt"), "mine");
}
