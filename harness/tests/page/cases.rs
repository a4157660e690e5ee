//! What the page must show and do.

use retake_format::model::Level;
use retake_format::source::Place;
use retake_protocol::{Bar, ComponentState, Curve, Failure, Field, Lane, LogLine, ObjectState, Summary};
use serde_json::json;
use tempfile::tempdir;

use crate::base::text::sanitize;
use crate::browser::probe;
use crate::judge::outcome::examples::{CHECK, CHECK_IN_STRIP, Example, HOSTILE, INCLUDE, failure, mismatch};
use crate::judge::outcome::{DiffLine, DiffSide, Fault, Outcome, Pictures};
use crate::report::tests::formats::hostile_outcome;
use crate::report::tests::{failing, passing, read, report};

/// A failure with all that the page can show. `text` is in every place that takes the game's words.
fn traced(text: &str) -> Outcome {
    let example = Example::new();
    let fields = vec![Field { path: "active".into(), value: text.into(), checkable: true }];
    let components =
        vec![ComponentState { name: "Shield".into(), own: true, fields, ..ComponentState::default() }];
    let failure =
        Failure { state: Some(ObjectState { components, ..ObjectState::default() }), ..failure(mismatch()) };
    let mut outcome = example.outcome(vec![Fault::of_failure(example.context(), &failure, None)]);

    let bar = |place, lane, start, end| Bar { place, lane, label: text.into(), start, end, peer: None };
    let bars = vec![
        bar(INCLUDE, Lane::Strip(0), 0, 182),
        bar(CHECK_IN_STRIP, Lane::Checks, 100, 100),
        bar(Place { line: 3, ..INCLUDE }, Lane::Keyboard, 182, 212),
        bar(CHECK, Lane::Checks, 212, 212),
    ];
    let points = vec![(0, 1.0), (200, 0.0), (212, 0.0)];
    let curve = Curve {
        place: CHECK,
        name: text.into(),
        points,
        changes: Vec::new(),
        least: Some((200, 0.0)),
        greatest: Some((0, 1.0)),
    };
    outcome.take_summary(
        example.context(),
        &Summary { frames: 212, bars, watches: vec![curve.clone()], ..Summary::default() },
    );
    outcome.take_followed(curve);
    outcome.take_log([50, 200].map(|frame| LogLine {
        is_allowed: false,
        peer: None,
        frame,
        level: Level::Info,
        target: text.into(),
        message: text.into(),
    }));
    outcome.output.tail = vec![text.into()];

    let picture = include_bytes!("../../src/judge/golden/tests/frozen.golden/screenshot.png");
    let [expected, actual, difference] =
        [(); 3].map(|()| outcome.attach(&format!("{text}.png"), picture.to_vec()));
    outcome.faults[0].pictures =
        Some(Pictures { expected: Some(expected), actual, difference: Some(difference) });
    let line = |side, value| DiffLine { side, text: format!("  {text} = {value}") };
    outcome.faults[0].diff = vec![line(DiffSide::Expected, 1), line(DiffSide::Actual, 2)];
    outcome
}

pub(crate) fn a_red_run_opens_on_its_failure_and_works_by_keyboard() {
    let folder = tempdir().unwrap();
    report(folder.path(), [passing("match::a"), traced("hit"), passing("menus::b")]);
    let script = r#"
        const here = () => [one(".timeline").ariaValueNow, one(".card select").value, texts(".line.now .gutter").join(),
                            texts(".label .wrong b").join(), texts(".command code").at(-1)].join(" | ");
        await until(() => all("img").every((image) => image.complete));
        const seen = {
            title: texts("h1"), marked: texts(".fault .marked .gutter"), lanes: all(".label").map((label) => label.title),
            state: texts(".pane.state td"), changed: texts(".diff mark"), widths: all("img").map((image) => image.naturalWidth),
            failed: all(".moment.wrong").length, atFailure: here(),
        };
        press("t", ",", ",", "ArrowRight", "ArrowLeft");
        seen.inStrip = here();
        press("+", "+");
        seen.zoomed = texts(".tick")[0];
        button("Slider").click();
        enter(one(".wipe input"), 30);
        seen.wipe = one(".wipe img + img").style.clipPath;
        const background = () => getComputedStyle(document.body).backgroundColor;
        const first = background();
        button("◐").click();
        seen.themes = [first, background()].sort();
        press("/");
        enter(document.activeElement, "MENUS");
        press("Enter");
        await until(() => one("h1").textContent === "menus::b");
        seen.found = texts("[role=option] .name");
        press("o");
        await until(() => one("h1").textContent === "1 of 3 tests");
        seen.peak = texts("td").find((text) => text.startsWith("1 at"));
        return seen;
    "#;
    let seen = probe(folder.path(), script);
    let expected = json!({
        "title": ["match::shield"],
        "marked": ["4"],
        "lanes": ["Frame", "Strips", "Keyboard", "Checks", "hit", "hit", "Log"],
        "state": ["Shield.active", "hit"],
        "changed": ["1", "2"],
        "widths": [96, 96, 96],
        "failed": 1,
        "atFailure": "212 | replays/match/shield.xml | 4,200 | 0 | retake play replays/match/shield.xml --skip-to 212",
        "inStrip": "100 | replays/strips/start.xml | 2,50 | 1 | retake play replays/match/shield.xml --skip-to 100",
        "zoomed": "75",
        "wipe": "inset(0px 0px 0px 30%)",
        "themes": ["rgb(17, 19, 24)", "rgb(244, 245, 247)"],
        "found": ["b"],
        "peak": "1 at frame 0 of match::shield",
    });
    assert_eq!(seen, expected);
}

pub(crate) fn hostile_text_stays_text() {
    let folder = tempdir().unwrap();
    report(folder.path(), [hostile_outcome(), traced(HOSTILE)]);
    let page = read(folder.path(), "index.html");
    assert!(!page.contains("<img") && !page.contains("<script>document") && !page.contains("<!--<"));
    let script = r#"
        const seen = [];
        for (const key of ["j", "o", null]) {
            const title = one("h1").textContent;
            seen.push([title, one("main").textContent.includes("<\/script><script>"), all("main script, img[onerror]").length]);
            if (key) press(key), await until(() => one("h1").textContent !== title);
        }
        return [seen, document.title];
    "#;
    let seen = probe(folder.path(), script);
    let name = sanitize(&format!("{HOSTILE}::{HOSTILE}"));
    assert_eq!(
        seen,
        json!([[[name, true, 0], ["match::shield", true, 0], ["2 of 2 tests", true, 0]], "✕ Retake report"])
    );
}

pub(crate) fn a_page_of_5000_tests_loads_and_draws_only_what_is_in_view() {
    let folder = tempdir().unwrap();
    let tests = (0..5000).map(|number| passing(&format!("suite{}::test{number:04}", number / 100 + 10)));
    report(folder.path(), tests.chain([failing("z::last")]));
    let page = read(folder.path(), "index.html");
    assert!(page.len() < 2_000_000, "{}", page.len());
    assert!(
        page.contains("<h1>5001 tests: 5000 passed, 1 failed</h1>")
            && page.contains("<h2>z::last</h2><pre>check failed")
    );
    let script = r#"
        const seen = [texts("h1")[0], retakeDetails.size, all(".row").length < 100];
        one(".list").focus();
        press("End");
        await until(() => one("h1").textContent === "suite59::test4999");
        seen.push(retakeDetails.size > 0, texts("[aria-selected=true] .name")[0], all(".pane .line").length);
        button("1 failed").click();
        return [...seen, texts("[role=status]")[0]];
    "#;
    let seen = probe(folder.path(), script);
    assert_eq!(seen, json!(["z::last", 0, true, true, "test4999", 5, "1 of 5,001 tests"]));
}
