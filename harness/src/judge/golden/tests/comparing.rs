use retake_protocol::{Capture, Site};

use super::{Gives, Project, STATE, headline, picture, shot, text};
use crate::judge::golden::{Policy, judge, picture as png_file, unused};
use crate::judge::outcome::examples::{Example, mismatch};
use crate::judge::outcome::{Outcome, TestStatus};

const LAYERS: &str = include_str!("frozen.golden/layers.txt");
/// Written by another encoder, with a palette, as an optimiser would leave it.
const SCREENSHOT: &[u8] = include_bytes!("frozen.golden/screenshot.png");
const SPRITE: Option<(u32, u32)> = Some((40, 8));

fn with_snapshot(golden: impl AsRef<[u8]>) -> Project {
    let project = Project::of(r#"<Snapshot name="state"/>"#);
    project.write("a.golden/state.txt", golden);
    project
}

fn with_screenshot(attributes: &str, golden: &[u8]) -> Project {
    let project = Project::of(&format!(r#"<Screenshot name="title" {attributes}/>"#));
    project.write("a.golden/title.png", golden);
    project
}

#[test]
fn a_snapshot_matches_however_git_or_an_editor_saved_it() {
    let clean = STATE.replace("\r\n", "\n");
    for golden in
        [clean.clone(), clean.replace('\n', "\r\n"), format!("\u{feff}{clean}"), clean.trim_end().into()]
    {
        assert_eq!(with_snapshot(golden).compare(&[text(&clean)]).status(), TestStatus::Passed);
    }
}

#[test]
fn a_diff_names_the_object_and_the_field() {
    let project = with_snapshot(STATE);
    let (head, tail) = STATE.split_at(STATE.rfind("Shield.active = true").unwrap());
    let changed =
        format!("{head}{}Players/Player Three\n  Shield.active = true\n", tail.replacen("true", "false", 1));
    insta::assert_snapshot!(project.text(&project.compare(&[text(&changed)])));
}

#[test]
fn swapping_two_layers_or_moving_the_camera_gives_a_diff_of_a_few_lines() {
    let mut swapped: Vec<_> = LAYERS.lines().collect();
    swapped.swap(5, 6);
    for (actual, named) in
        [(swapped.join("\n"), ", as Camera draws it"), (LAYERS.replace("(0, 14)", "(0, 15)"), "s): Camera")]
    {
        let outcome = with_snapshot(LAYERS).compare(&[text(&actual)]);
        assert!(headline(&outcome).contains(named), "{}", headline(&outcome));
        let diff = &outcome.faults[0].diff;
        assert!(diff.len() <= 6 && diff.iter().any(|line| line.text.starts_with("Camera:")), "{diff:?}");
    }
}

#[test]
fn a_golden_that_differs_or_could_not_be_taken_is_no_check_that_held() {
    let project = Project::of(
        "<Snapshot name=\"new\"/><Screenshot name=\"title\"/><CheckHash equals=\"00ff00ff00ff00ff\"/>",
    );
    assert_eq!(
        project.compare(&[text(STATE), Gives::Picture(None), Gives::Hash("00ff00ff00ff00ff")]).checks,
        1
    );
}

#[test]
fn a_golden_that_is_of_no_use_fails_with_the_command_that_mends_it() {
    let other_size =
        png_file::encode(&retake_protocol::Picture { width: 64, height: 96, ..picture(None) }).unwrap();
    let state = || text(STATE);
    for (project, gives, expected) in [
        (Project::of(r#"<Snapshot name="state"/>"#), state(), "has no golden yet"),
        (with_snapshot(""), state(), "it is empty"),
        (with_snapshot(b"\xff\xfe#\0"), state(), "not UTF-8"),
        (
            with_snapshot(STATE.replace("version 1", "version 2")),
            state(),
            "version 2`, and this snapshot with",
        ),
        (Project::of(r#"<Screenshot name="title"/>"#), shot(SPRITE), "has no golden yet"),
        (with_screenshot("", &SCREENSHOT[..SCREENSHOT.len() - 40]), shot(SPRITE), "no sound PNG"),
        (with_screenshot("", b"version https://git-lfs.github.com/spec/v1\n"), shot(SPRITE), "git lfs pull"),
        (with_screenshot(r#"compare="histogram""#, &other_size), shot(None), "expected  64x96"),
        (Project::of("<CheckHash/>"), Gives::Hash("00ff00ff00ff00ff"), "has no hash yet"),
    ] {
        let said = project.text(&project.compare(std::slice::from_ref(&gives)));
        assert!(said.contains(expected) && said.ends_with("accept it: retake run a.xml --bless"), "{said}");
        assert_eq!(project.bless(std::slice::from_ref(&gives)).blessed.len(), 1, "{expected}");
        assert_eq!(project.compare(&[gives]).status(), TestStatus::Passed, "{expected}");
    }
}

#[test]
fn noise_of_one_level_passes_and_a_missing_sprite_fails() {
    let mut noisy = picture(SPRITE);
    let mut random = fastrand::Rng::with_seed(1);
    for level in &mut noisy.rgba {
        *level = level.saturating_add_signed(random.i8(-1..=1));
    }
    let noisy = || Gives::Picture(Some(noisy.clone()));
    for (attributes, gives, passes) in [
        (r#"tolerance="0" outliers="0""#, shot(SPRITE), true),
        (r#"tolerance="0""#, noisy(), false),
        ("", noisy(), true),
        ("", shot(None), false),
        (r#"outliers="256""#, shot(None), true),
        (r#"outliers="255""#, shot(None), false),
        (r#"compare="histogram""#, noisy(), true),
        (r#"compare="histogram""#, shot(Some((2, 8))), true),
        (r#"compare="histogram""#, shot(None), false),
    ] {
        let outcome = with_screenshot(attributes, SCREENSHOT).compare(&[gives]);
        assert_eq!(outcome.status() == TestStatus::Passed, passes, "{attributes}: {}", headline(&outcome));
    }
}

#[test]
fn a_differing_screenshot_says_where_and_leaves_three_pictures() {
    let project = with_screenshot(r#"tolerance="2" outliers="3""#, SCREENSHOT);
    let outcome = project.compare(&[shot(None)]);
    insta::assert_snapshot!(project.text(&outcome));
    let files: Vec<_> = outcome
        .attachments
        .iter()
        .map(|file| (file.name.as_str(), file.unsaved.as_deref().unwrap()))
        .collect();
    assert_eq!(
        files[..2],
        [
            ("1-title.expected.png", SCREENSHOT),
            ("2-title.actual.png", &png_file::encode(&picture(None)).unwrap())
        ]
    );

    let mut difference = vec![0; 96 * 64 * 4];
    png::Decoder::new(std::io::Cursor::new(files[2].1))
        .read_info()
        .unwrap()
        .next_frame(&mut difference)
        .unwrap();
    let coloured = difference.chunks(4).enumerate().filter(|(_, pixel)| pixel[0] != pixel[1]);
    assert_eq!((coloured.clone().count(), coloured.map(|(index, _)| index).min()), (256, Some(8 * 96 + 40)));
}

#[test]
fn with_no_adapter_a_test_never_passes() {
    let project = Project::of("<Screenshot name=\"title\"/>\n<CheckHash equals=\"00FF00FF00FF00FF\"/>");
    let gives = |hash| [Gives::Picture(None), Gives::Hash(hash)];
    let skipped = project.compare(&gives("00ff00ff00ff00ff"));
    assert_eq!(skipped.status(), TestStatus::Skipped);
    assert!(skipped.skipped.unwrap().contains("mesa-vulkan-drivers"));
    assert_eq!(project.compare(&gives("1111111111111111")).status(), TestStatus::Failed);
    let required = project.load("a.xml").judge(
        &gives("00ff00ff00ff00ff"),
        &Policy { require_gpu: true, ..Policy::default() },
        Vec::new(),
    );
    assert!(
        project.text(&required).contains("mesa-vulkan-drivers") && required.status() == TestStatus::Failed
    );
}

#[test]
fn a_name_cannot_reach_outside_its_folder() {
    let project = Project::of("<Wait duration=\"1\"/>");
    let test = project.load("a.xml");
    for name in ["../out", "..\\out", "C:out", project.path("out").to_str().unwrap()] {
        let capture = Capture::Text { name: name.into(), text: STATE.into(), unread: vec![] };
        let (context, mut outcome) = (
            crate::judge::outcome::TestContext { case: &test.case, loaded: &test.loaded, encoded: None },
            Outcome::default(),
        );
        judge(context, &[(Site::default(), 0, capture)], false, &project.blessing("run"))
            .add_to(&mut outcome);
        assert!(headline(&outcome).starts_with("a golden cannot be named"), "{name}");
        assert_eq!(project.0.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn after_another_fault_a_mismatch_is_shown_without_the_offer_to_bless() {
    let project = with_snapshot(STATE);
    let faults = vec![Example::new().fault(mismatch())];
    let outcome =
        project.load("a.xml").judge(&[text(&format!("{STATE}Ghost\n"))], &Policy::default(), faults);
    let said = project.text(&outcome);
    assert!(said.contains("Ghost is new") && !said.contains("--bless"), "{said}");
}

#[test]
fn unused_goldens_are_listed() {
    let goldens = [
        "a.golden/used.txt",
        "a.golden/used.png",
        "a.golden/.gitattributes",
        "broken.golden/x.txt",
        "deep/gone.golden/x.png",
        "other.golden/x.txt",
    ];
    let project = Project::with(&[
        ("a.xml", r#"<Replay><Snapshot name="used"/></Replay>"#),
        ("broken.xml", "<"),
        ("other.XML", ""),
    ]);
    for name in goldens.iter() {
        project.write(name, "");
    }
    let loaded = project.load("a.xml").loaded;
    let found = unused(
        &[project.path("")],
        &[
            (&project.path("a.xml"), &Default::default(), Some(&loaded)),
            (&project.path("broken.xml"), &Default::default(), None),
        ],
    );
    assert_eq!(found, [project.path("a.golden/used.png"), project.path("deep/gone.golden/x.png")]);
}

#[test]
fn checksums_are_held_against_those_of_their_own_element() {
    let project = Project::of(r#"<Checksums every="2">00000001 00000002</Checksums><Wait duration="3"/>"#);
    assert_eq!(project.compare(&[Gives::Checksums(vec![1, 2])]).status(), TestStatus::Passed);
    let differing = project.compare(&[Gives::Checksums(vec![1, 3])]);
    assert_eq!(headline(&differing), "the checksums from number 2 of 2 on differ");
}
