use retake_format::model::Level;
use retake_format::source::{Diagnostic, Span};
use retake_protocol::{Failure, LogLine, Problem, Site, TypeRole};

use crate::base::text::is_unsafe;
use crate::game::Output;
use crate::judge::outcome::Fault;
use crate::judge::outcome::examples::{CHECK_IN_STRIP, Example, HOSTILE, INCLUDE, failure, mismatch};
use crate::report::{failure_text, fault_text};

fn strings(strings: &[&str]) -> Vec<String> {
    strings.iter().map(|word| (*word).to_owned()).collect()
}

fn all_text(faults: impl IntoIterator<Item = Fault>) -> String {
    faults.into_iter().map(|fault| fault_text(&fault, false)).collect::<Vec<_>>().join("\n\n----\n")
}

#[test]
fn a_failed_check_gives_the_place_the_evidence_and_the_next_command() {
    let example = Example::new();
    let failure = Failure { object: Some("Arena/Players/Player Two".into()), ..failure(mismatch()) };
    let outcome = example.outcome(vec![Fault::of_failure(example.context(), &failure, None)]);
    insta::assert_snapshot!(failure_text(&outcome, false), @r#"
    check failed at frame 212 (3.5 s)
      --> replays/match/shield.xml:4:3
       |
     4 |   <Check tag="Players/Player Two" component="Shield" property="active" equals="true"/>
       |
       expected  true
       actual    false
       object    Arena/Players/Player Two

    watch it: retake play replays/match/shield.xml --skip-to 180
    "#);
}

#[test]
fn a_late_check_in_a_strip_with_the_games_output() {
    let mut example = Example::new();
    example.case.game_options = strings(&["--game", "my games/arena"]);
    let site = Site { place: CHECK_IN_STRIP, via: vec![INCLUDE], peer: None };
    let (message, notes) = (Some("the title comes first".into()), strings(&["title.png failed to load"]));
    let waited = Failure { site, waited: 60, message, notes, ..failure(mismatch()) };
    let faults = [(&waited, 215), (&failure(mismatch()), 213)];
    let mut outcome = example.outcome(
        faults.map(|(failure, held)| Fault::of_failure(example.context(), failure, Some(held))).into(),
    );
    let output = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&output, b"\x1b[32m INFO\x1b[0m ready\r\nbad \xff byte\n").unwrap();
    outcome.output = Output::of_file(output.path());
    let quoted = if cfg!(windows) { r#""my games/arena""# } else { "'my games/arena'" };
    let text = failure_text(&outcome, false);
    assert!(text.contains(quoted), "{text}");
    insta::assert_snapshot!(text.replace(quoted, "'my games/arena'"));
}

#[test]
fn every_problem_has_its_message() {
    let line = |frame, message: &str| LogLine {
        is_allowed: false,
        peer: None,
        frame,
        level: Level::Warn,
        target: "arena".into(),
        message: message.into(),
    };
    let role = TypeRole::Component;
    let problems = [
        Problem::Mismatch { expected: "Ann".into(), actual: "Ann ".into() },
        Problem::NotFound {
            wanted: "tag=\"Plyer\"".into(),
            near: strings(&["Player", "Players", "Layer"]),
            existed: false,
        },
        Problem::NotFound { wanted: "tag=\"Drone\"".into(), near: Vec::new(), existed: true },
        Problem::Several {
            wanted: "with=\"Drone\"".into(),
            count: 9,
            objects: strings(&["Wave/Drone 1", "Wave/Drone 2"]),
        },
        Problem::Hidden { by: Some("Pause Menu".into()) },
        Problem::Covered { by: "Dialog/Backdrop".into() },
        Problem::Unreachable { reason: "it lies outside the window".into() },
        Problem::Absent { role, name: "Shield".into(), has: strings(&["Player", "Transform"]) },
        Problem::UnknownType { role, name: "Sheild".into(), near: strings(&["Shield"]) },
        Problem::UnknownType { role: TypeRole::State, name: "Screen".into(), near: Vec::new() },
        Problem::AmbiguousType {
            name: "Timer".into(),
            paths: strings(&["arena::Timer", "bevy_time::Timer"]),
        },
        Problem::NotReflected {
            role,
            name: "Shield".into(),
            remedy: "#[derive(Reflect)]\n#[reflect(Component)]".into(),
        },
        Problem::NoProperty {
            owner: "Shield".into(),
            property: "activ".into(),
            near: strings(&["active"]),
            valid: strings(&["active", "hits"]),
        },
        Problem::AmbiguousProperty { property: "active".into(), components: strings(&["Laser", "Shield"]) },
        Problem::BadValue {
            value: "Titel".into(),
            type_name: "Screen".into(),
            reason: "it has no such variant".into(),
            near: strings(&["Title"]),
        },
        Problem::LogMissing {
            wanted: "contains=\"Go\"".into(),
            recent: vec![line(90, "Two"), line(150, "One")],
            earlier: Some(Box::new(line(3, "Go"))),
        },
        Problem::LogForbidden { line: line(212, "no spawn point"), by_suite: true },
        Problem::Checksum { expected: "00c0ffee".into(), actual: "0badf00d".into(), last_good: Some(180) },
        Problem::ChecksumCount { stored: 0, needed: 4 },
        Problem::ChecksumCount { stored: 3, needed: 4 },
        Problem::QuitEarly { code: 3 },
        Problem::Disabled { by: Some("Shop/Buy".into()) },
        Problem::CallFailed { name: "give-sword".into(), error: "the bag is full".into() },
        Problem::Unplayable {
            reason: "this build has no UI".into(),
            remedy: Some("turn the feature `ui` on".into()),
        },
        Problem::NotSame {
            fields: vec![
                ("Score.0".into(), vec![("host".into(), "3".into()), ("guest".into(), "4".into())]),
                (
                    "Shield of Ship".into(),
                    vec![("host".into(), "there".into()), ("guest".into(), Problem::ABSENT.into())],
                ),
            ],
            count: 3,
        },
    ];
    let example = Example::new();
    insta::assert_snapshot!(all_text(problems.map(|problem| example.fault(problem))));
}

#[cfg(unix)]
#[test]
fn every_process_failure_has_its_message() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::ExitStatus;
    use std::time::Duration;

    use crate::game::ProcessFailure;

    let (limit, game) = (Duration::from_millis(2500), || "target/debug/arena".into());
    let code = |code: i32| ExitStatus::from_raw(code << 8);
    let process_failures = [
        ProcessFailure::Panicked {
            message: "assertion failed\n  left: 1".into(),
            location: Some("src/laser.rs:12:5".into()),
            frame: Some(90),
        },
        ProcessFailure::Died { status: ExitStatus::from_raw(libc::SIGABRT), error: None, frame: Some(90) },
        ProcessFailure::Died { status: code(0), error: None, frame: None },
        ProcessFailure::BadExit { status: code(3), error: None, frame: 90 },
        ProcessFailure::CannotStart { game: game(), error: "Permission denied".into() },
        ProcessFailure::NeverConnected { game: game(), status: None, error: None, waited: limit },
        ProcessFailure::NeverConnected { game: game(), status: Some(code(101)), error: None, waited: limit },
        ProcessFailure::OtherProtocol { version: 99 },
        ProcessFailure::Garbled { error: "unexpected end".into() },
        ProcessFailure::TimedOut { limit, frame: Some(90), running: None },
        ProcessFailure::Stalled { limit, frame: None },
        ProcessFailure::NeverExited { limit, frame: 90 },
        ProcessFailure::Blocked { limit, frame: Some(90) },
    ];
    let example = Example::new();
    let text = all_text(
        process_failures.map(|process_failure| Fault::of_process_failure(example.context(), process_failure)),
    );
    let versions = format!("protocol {} (retake {})", retake_protocol::VERSION, env!("CARGO_PKG_VERSION"));
    insta::assert_snapshot!(text.replace(&versions, "[versions]"));
}

#[test]
fn a_mistake_in_a_file_is_underlined_even_in_a_wide_or_long_line() {
    let diagnostic = |before: &str| Diagnostic {
        message: "<Click> has no attribute `witin`".into(),
        span: Span {
            path: "replays/a.xml".into(),
            line: 12,
            column: before.chars().count() as u32 + 1,
            length: 5,
            line_text: format!("{before}witin=\"2s\"/>"),
        },
        help: Some("did you mean `within`?".into()),
        included_from: vec![Example::new().loaded.span(INCLUDE)],
    };
    let lines = ["\t<Click text=\"開始\" ", &("<Wait duration=\"1\"/>".repeat(500) + "<Click ")];
    insta::assert_snapshot!(all_text(lines.map(|before| Fault::of_diagnostic(&diagnostic(before)))));
}

#[test]
fn only_retakes_own_colour_reaches_the_terminal() {
    let example = Example::named(HOSTILE);
    let failure =
        Failure { object: Some(HOSTILE.into()), message: Some(HOSTILE.into()), ..failure(mismatch()) };
    let unplayable = Problem::Unplayable { reason: HOSTILE.into(), remedy: Some(HOSTILE.into()) };
    let outcome = example
        .outcome(vec![Fault::of_failure(example.context(), &failure, None), example.fault(unplayable)]);
    let (plain, coloured) = (failure_text(&outcome, false), failure_text(&outcome, true));
    assert!(plain.contains(r"\u{1b}[31m\u{0}") && !plain.replace('\n', "").contains(is_unsafe), "{plain:?}");
    assert_ne!(coloured, plain);
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), plain);
}

#[test]
fn a_start_up_error_or_a_systems_error_is_in_the_headline() {
    let example = Example::new();
    let fault = |message: &str, frame| {
        let location = Some("handler.rs:1:1".into());
        let panic = crate::game::ProcessFailure::Panicked { message: message.into(), location, frame };
        Fault::of_process_failure(example.context(), panic)
    };
    for (message, frame, headline) in [
        ("no level\nat all", None, "the game panicked during start-up: no level"),
        (
            "Encountered an error in system `game::set_icon`: no window\n   3: game::set_icon\n",
            None,
            "the system `game::set_icon` failed during start-up: no window",
        ),
        (
            "Encountered an error in observer `<Enable the debug feature to see the name>`: gone\n",
            Some(90),
            "one of the game's observers failed at frame 90 (1.5 s): gone",
        ),
    ] {
        let fault = fault(message, frame);
        assert_eq!((fault.headline.as_str(), fault.brief().as_str()), (headline, headline));
        assert_eq!(fault.help.is_empty(), !message.contains("debug feature"));
    }
}
