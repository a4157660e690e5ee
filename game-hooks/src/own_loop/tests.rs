//! Whole runs over a link in memory: a request goes in, and reports come out.

use std::path::Path;
use std::sync::Arc;

use bevy_reflect::Reflect;
use retake_format::recording::News;
use retake_protocol::{Problem, Report, Request};

use super::*;
use crate::link::memory;
use crate::log::Log;

#[derive(Default, Reflect)]
struct Counter {
    presses: u32,
    seed: u64,
}

impl Game for Counter {
    fn input(&mut self, input: &Input) {
        self.presses += u32::from(matches!(input, Input::Key { pressed: true, .. }));
    }

    fn describe<'a>(&'a mut self, scene: &mut Scene<'a>) {
        scene.resource(self);
    }

    fn reseed(&mut self, seed: u64) {
        self.seed = seed;
    }
}

fn request(events: &str) -> Request {
    let loaded = retake_format::parse_replay(&format!("<Replay>{events}</Replay>"), Path::new("test.xml"));
    Request::test(loaded.unwrap().replay)
}

/// Gives the reports, and the last frame that the harness could see.
fn run(request: &Request, mut update: impl FnMut(&mut Hooks, &mut Counter)) -> (Vec<Report>, Option<u64>) {
    let (link, request, inbox) = memory::connect(request);
    let mut hooks = Hooks::of(Some(Run::over(Arc::clone(&link), Arc::new(Log::new(link)), request)));
    let mut game = Counter::default();
    while hooks.frame(&mut game) != Step::Stop {
        update(&mut hooks, &mut game);
    }
    let inbox = inbox.lock().unwrap();
    (inbox.reports(), inbox.progress)
}

#[test]
fn a_passing_run_reports_its_log_and_then_its_end() {
    let events = r#"<Key key="A"/><Check resource="Counter" property="presses" equals="1"/><CheckLog contains="1 so far"/>"#;
    let (reports, progress) =
        run(&request(events), |hooks, game| hooks.log(Level::Info, format!("{} so far", game.presses)));
    let [Report::Log(first), Report::Log(second), Report::Finished(summary)] = &reports[..] else {
        panic!("{reports:?}")
    };
    assert_eq!((first.frame, second.frame, summary.checks, summary.frames, progress), (0, 1, 2, 2, Some(2)));
}

#[test]
fn a_forbidden_line_fails_the_run_on_the_next_frame() {
    let request = Request { fail_on_log: Some(Level::Warn), ..request(r#"<Wait duration="9"/>"#) };
    let (reports, _) = run(&request, |hooks, _| hooks.log(Level::Error, "no assets"));
    let [Report::Log(_), Report::Failure(failure), Report::Finished(_)] = &reports[..] else {
        panic!("{reports:?}")
    };
    assert!(matches!(failure.problem, Problem::LogForbidden { by_suite: true, .. }) && failure.frame == 1);
}

#[test]
fn quitting_fails_a_run_unless_the_replay_expects_it() {
    let quit = |hooks: &mut Hooks, game: &mut Counter| hooks.quit(game, 3);
    let (reports, _) = run(&request(r#"<Wait duration="9"/>"#), quit);
    let [Report::Failure(failure), Report::Finished(_)] = &reports[..] else { panic!("{reports:?}") };
    assert_eq!(failure.problem, Problem::QuitEarly { code: 3 });

    let (reports, _) = run(&request(r#"<Key key="Q"/><CheckExit code="3"/>"#), quit);
    let [Report::Epilogue(_), Report::Finished(summary)] = &reports[..] else { panic!("{reports:?}") };
    assert_eq!((summary.checks, summary.exit.as_ref().unwrap().seen), (1, Some(3)));
}

#[test]
fn a_recording_starts_with_the_seed_that_its_lead_in_ends_on() {
    let request = Request { job: Job::Record, ..request(r#"<Seed value="9"/>"#) };
    let (reports, _) = run(&request, |hooks, game| {
        assert_eq!(game.seed, 9);
        hooks.close();
    });
    let reports = Vec::from_iter(reports.into_iter().filter(|report| !matches!(report, Report::Capture(..))));
    let [Report::Recorded(begin), Report::Recorded(frame), Report::Recorded(end), Report::Finished(_)] =
        &reports[..]
    else {
        panic!("{reports:?}")
    };
    assert!(matches!((&**begin, &**frame, &**end), (News::Begin(0, _), News::Frame(_), News::End(_))));
}
