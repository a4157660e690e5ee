//! JUnit, `results.json` and annotations, as the tools that read them need them.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::Write;

use quick_xml::events::Event;
use retake_format::source::Diagnostic;
use retake_protocol::{Curve, Failure, Problem, Site, Summary};
use serde_json::Value;
use tempfile::tempdir;

use super::{failing, passing, read, report, results};
use crate::base::text::is_unsafe;
use crate::game::{Output, ProcessFailure};
use crate::judge::outcome::examples::{CHECK, Example, HOSTILE, failure, mismatch};
use crate::judge::outcome::{Fault, Outcome};
use crate::report::github::annotations;
use crate::report::part::Test;

#[derive(Debug, Default)]
struct Element {
    name: String,
    attributes: HashMap<String, String>,
    text: String,
}

/// Every element in order. It panics at what an XML parser would refuse.
fn elements(xml: &str) -> Vec<Element> {
    assert!(!xml.replace('\n', "").contains(is_unsafe));
    let (mut reader, mut elements, mut depth) = (quick_xml::Reader::from_str(xml), Vec::<Element>::new(), 0);
    loop {
        match reader.read_event().unwrap() {
            Event::Start(start) => {
                let pair = |attribute: quick_xml::events::attributes::Attribute<'_>| {
                    assert!(!attribute.value.contains('<'));
                    (
                        attribute.key.as_ref().to_owned(),
                        quick_xml::escape::unescape(&attribute.value).unwrap().into_owned(),
                    )
                };
                let attributes = start.attributes().map(Result::unwrap).map(pair).collect();
                elements.push(Element {
                    name: start.name().as_ref().into(),
                    attributes,
                    text: String::new(),
                });
                depth += 1;
            }
            Event::End(_) => depth -= 1,
            Event::CData(data) => elements.last_mut().unwrap().text.push_str(&data),
            Event::Text(text) => assert_eq!(text.trim(), ""),
            Event::Decl(_) => {}
            Event::Eof if depth == 0 => return elements,
            other => panic!("unexpected {other:?}"),
        }
    }
}

fn watching(name: &str, greatest: f64) -> Outcome {
    let (example, mut outcome) = (Example::named(name), passing(name));
    let points = vec![(0, 0.0), (5, f64::NAN), (90, greatest)];
    let watch = Curve {
        place: CHECK,
        name: "drones".into(),
        points,
        changes: Vec::new(),
        least: Some((0, 0.0)),
        greatest: Some((90, greatest)),
    };
    let warnings = vec![(Site::at(CHECK), "no object ever had this tag".into())];
    outcome.take_summary(
        example.context(),
        &Summary { frames: 240, checks: 2, watches: vec![watch], warnings, ..Summary::default() },
    );
    outcome
}

/// One of each verdict.
fn mixed_run() -> Vec<Outcome> {
    let with = |name, fault: &dyn Fn(&Example) -> Fault| {
        let example = Example::named(name);
        example.outcome(vec![fault(&example)])
    };
    let process_failure = |name, process_failure: ProcessFailure| {
        with(name, &|example| Fault::of_process_failure(example.context(), process_failure.clone()))
    };
    let invalid = |example: &Example| {
        let span = example.loaded.span(CHECK);
        Fault::of_diagnostic(&Diagnostic {
            message: "no such element".into(),
            span,
            help: None,
            included_from: Vec::new(),
        })
    };
    let mut known = Example::named("menus::known");
    known.loaded.replay.settings.known_failure = Some("shields leak".into());
    known.loaded.replay.settings.categories = vec!["smoke".into()];
    vec![
        watching("match::waves::first", 4.0),
        Outcome {
            blessed: vec!["replays/a.golden/b.txt: new".into()],
            ..watching("match::waves::second", 7.5)
        },
        failing("match::shield"),
        process_failure(
            "match::panic",
            ProcessFailure::Panicked { message: "boom".into(), location: None, frame: Some(9) },
        ),
        process_failure(
            "menus::hang",
            ProcessFailure::Stalled { limit: std::time::Duration::from_secs(60), frame: Some(9) },
        ),
        with("menus::typo", &invalid),
        Outcome { skipped: Some("not yet".into()), ..passing("menus::later") },
        known.outcome(vec![known.fault(mismatch())]),
    ]
}

#[test]
fn junit_has_what_dashboards_need() {
    let folder = tempdir().unwrap();
    report(folder.path(), mixed_run());
    let all = elements(&read(folder.path(), "junit.xml"));
    let named = |name: &'static str| all.iter().filter(move |element| element.name == name);
    let values = |element: &Element, names: &[&str]| {
        names.iter().map(|name| element.attributes[*name].clone()).collect::<Vec<_>>().join(" ")
    };
    let each = |name, attributes: &[&str]| {
        named(name).map(|element| values(element, attributes)).collect::<Vec<_>>()
    };

    assert_eq!(each("testsuites", &["tests", "failures", "errors", "time"]), ["8 1 3 8.944"]);
    assert_eq!(
        each("testsuite", &["name", "tests", "failures", "errors", "skipped", "time", "timestamp"]),
        ["match 4 1 1 0 4.472 2027-01-15T08:00:00Z", "menus 4 0 2 1 4.472 2027-01-15T08:00:00Z"]
    );
    let cases = each("testcase", &["classname", "name", "time"]);
    assert_eq!(cases[2], "match waves::first 1.118");
    assert_eq!(cases.iter().collect::<HashSet<_>>().len(), 8);
    // The strict schema takes no other attribute, such as `file`.
    assert!(named("testcase").all(|case| case.attributes.len() == 3));
    assert_eq!(
        each("failure", &["message"]),
        ["check failed at frame 212 (3.5 s): expected true, actual false"]
    );
    assert_eq!(each("error", &["type"]), ["crashed", "timed out", "invalid"]);
    assert_eq!(each("skipped", &["message"]), ["not yet"]);
    for problem in named("failure").chain(named("error")) {
        assert!(
            ["4:3", "1:1"]
                .iter()
                .any(|place| problem.text.contains(&format!("replays/match/shield.xml:{place}"))),
            "{problem:?}"
        );
    }
}

/// A later version may add names, but every value of the frozen file must stay where it is.
#[test]
fn results_keep_the_promise_of_version_1() {
    fn assert_holds(actual: &Value, promised: &Value, path: &str) {
        match promised {
            _ if ["/message", "/text", "/retake_version"].iter().any(|name| path.ends_with(name)) => {
                assert!(actual.is_string(), "{path}")
            }
            Value::Object(fields) => {
                for (name, value) in fields {
                    assert_holds(
                        actual.get(name).unwrap_or_else(|| panic!("{path}/{name} is gone")),
                        value,
                        &format!("{path}/{name}"),
                    );
                }
            }
            Value::Array(items) => {
                assert_eq!(actual.as_array().map(Vec::len), Some(items.len()), "{path}");
                for (index, item) in items.iter().enumerate() {
                    assert_holds(&actual[index], item, &format!("{path}/{index}"));
                }
            }
            _ => assert_eq!(actual, promised, "{path}"),
        }
    }
    let folder = tempdir().unwrap();
    report(folder.path(), mixed_run());
    assert_holds(
        &results(folder.path()),
        &serde_json::from_str(include_str!("results-v1.json")).unwrap(),
        "",
    );
}

#[test]
fn the_closing_text_has_each_warning_once_and_what_was_blessed() {
    let folder = tempdir().unwrap();
    let no_adapter = Outcome { skipped: Some("no adapter".into()), frames: Some(3), ..passing("s::picture") };
    let text = report(folder.path(), mixed_run().into_iter().chain([no_adapter]));
    assert_eq!(text.matches("no object ever had this tag").count(), 1, "{text}");
    assert!(
        text.contains("skipped s::picture: no adapter\nblessed replays/a.golden/b.txt: new\nreport: "),
        "{text}"
    );
}

pub(crate) fn hostile_outcome() -> Outcome {
    let mut example = Example::named(&format!("{HOSTILE}::{HOSTILE}"));
    example.case.path = HOSTILE.into();
    example.loaded.files[0].path = HOSTILE.into();
    let problem = Problem::Mismatch { expected: HOSTILE.into(), actual: HOSTILE.repeat(100_000) };
    let failure = Failure { object: Some(HOSTILE.into()), message: Some(HOSTILE.into()), ..failure(problem) };
    example.outcome(vec![Fault::of_failure(example.context(), &failure, None)])
}

#[test]
fn fifty_megabytes_of_hostile_output_give_small_valid_reports() {
    let (folder, mut output) = (tempdir().unwrap(), tempfile::NamedTempFile::new().unwrap());
    let block = [HOSTILE.as_bytes(), b"\xff\xfe\n"].concat().repeat(10_000);
    while output.as_file().metadata().unwrap().len() < 50_000_000 {
        output.write_all(&block).unwrap();
    }
    report(folder.path(), [Outcome { output: Output::of_file(output.path()), ..hostile_outcome() }]);

    for name in ["junit.xml", "results.json", "index.html"] {
        assert!(read(folder.path(), name).len() < 150_000, "{name}");
    }
    let all = elements(&read(folder.path(), "junit.xml"));
    assert_eq!(
        all.iter().map(|element| &element.name).collect::<Vec<_>>(),
        ["testsuites", "testsuite", "testcase", "failure", "system-out"]
    );
    assert!(
        all[3..].iter().all(|element| element.text.contains("</script>") && element.text.contains("]]>&"))
    );
    let attached: Vec<_> = all[4].text.split("[[ATTACHMENT|").skip(1).collect();
    assert!(matches!(attached[..], [only] if only.ends_with("output.log]]\n")), "{attached:?}");
    let log = folder.path().join(results(folder.path())["tests"][0]["attachments"][0].as_str().unwrap());
    assert_eq!(fs::metadata(log).unwrap().len(), output.as_file().metadata().unwrap().len());
}

#[test]
fn thousands_of_noisy_failures_fit_in_what_gitlab_takes() {
    let mut outcome = failing("s::a");
    outcome.output.tail = vec!["x".repeat(999); 16];
    let (test, mut junit) = (Test { outcome, earlier: Vec::new() }, crate::report::junit::Junit::new(2500));
    for _ in 0..2500 {
        junit.add(&test);
    }
    let folder = tempdir().unwrap();
    junit.finish(folder.path(), &crate::report::overview::Overview::new(true)).unwrap();
    assert!(fs::metadata(folder.path().join("junit.xml")).unwrap().len() < 30_000_000);
}

#[test]
fn an_annotation_is_one_line_on_the_failing_line() {
    let annotate = |outcome| annotations(&Test { outcome, earlier: Vec::new() }).concat();
    let line = annotate(failing("match::shield"));
    assert!(
        line.starts_with(
            "::error file=replays/match/shield.xml,line=4,col=3,title=match%3A%3Ashield::check failed"
        ),
        "{line}"
    );
    assert_eq!(annotate(passing("match::shield")), "");

    let line = annotate(hostile_outcome());
    let (properties, message) = line.strip_prefix("::error ").unwrap().split_once("::").unwrap();
    assert_eq!(properties.split(',').count(), 4);
    assert!(
        message.starts_with("check failed") && message.contains("%250A") && !line.contains(is_unsafe),
        "{line}"
    );
}
