//! A replay played as its test, which gives the verdict and the frame of each line.

use std::sync::Arc;

use retake_format::model::{Action, Event, Replay, Role, Start, StripId};
use retake_format::source::Place;
use retake_protocol::{Job, Problem, Report, SearchReport, Searching};
use serde::Serialize;

use crate::game::GameEvent;
use crate::judge::golden::Policy;
use crate::judge::outcome::Outcome;
use crate::judge::verdict::{Cause, Verdict};
use crate::tools::Error;
use crate::tools::opened::OpenReplay;

/// That of an event which is put after the last, to learn when another there would begin.
const END: Place = Place { file: 0, line: u32::MAX, column: 0 };

/// Input may take this many frames to show, by way of a message and a change of state.
const REST: u64 = 2;

pub(crate) struct Course {
    /// That of the replay's own file.
    pub(crate) text: Arc<str>,
    pub(crate) outcome: Outcome,
    /// In the order of play. The last is the failure, or else the end.
    pub(crate) stops: Vec<Stop>,
    /// The frame on which an event after the last would begin, if the replay gets there.
    pub(super) end: Option<u64>,
    /// Whether it has failed by quitting in good order.
    pub(super) has_quit: bool,
}

/// Where a line of the replay's own file begins. With no line, it is a frame between two of those, or the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Stop {
    pub(crate) frame: u64,
    pub(crate) line: Option<u32>,
}

impl Course {
    pub(super) fn of(opened: &OpenReplay) -> Result<Self, Error> {
        let (context, mut outcome) = (opened.context(), Outcome::begin(&opened.case));
        let job = Job::Search(Searching::AtOnce);
        let launch = opened.launch_in(opened.game(), &with_end_mark(&opened.loaded.replay), job);
        let (mut stops, mut end) = (Vec::new(), None);
        let mut playback = launch.start()?.finish_with(|event| {
            let GameEvent::Report(Report::Search(SearchReport::Began(frame, places))) = event else { return };
            for place in places.into_iter().filter(|place| place.file == 0) {
                match place == END {
                    true => end = Some(frame),
                    false => stops.push(Stop { frame, line: Some(place.line) }),
                }
            }
        })?;
        if playback.was_cancelled() {
            return Err(Error::INTERRUPTED);
        }
        let verdict = Verdict::of_test(context, &playback, &Policy::default());
        // A golden that differs stops nothing.
        let failure = verdict.causes().iter().find(|cause| !matches!(cause, Cause::Golden(_))).map(|cause| {
            let site = if let Cause::Event(failure) = cause { Some(&failure.site) } else { None };
            let place = site.map(|site| *site.via.last().unwrap_or(&site.place));
            (cause.frame(), place.filter(|place| *place != opened.loaded.replay.settings.place))
        });
        let has_quit = match verdict.cause() {
            Some(Cause::Process(failure)) => failure.exit_status().is_some_and(|status| status.success()),
            cause => cause.and_then(Cause::problem) == Some(&Problem::QuitEarly { code: 0 }),
        };
        outcome.take_course(context, &mut playback);
        verdict.add_to(&mut outcome, context);
        outcome.conclude(context);

        let frames = outcome.frames.unwrap_or(0);
        let last = match failure {
            Some((frame, place)) => {
                let line = place.map(|place| place.line);
                stops.retain(|stop| {
                    stop.frame < frame
                        || stop.frame == frame && line.is_none_or(|line| stop.line <= Some(line))
                });
                end = None;
                Stop { frame, line: line.or_else(|| stops.last()?.line) }
            }
            None => {
                // A test plays one frame more, for the game to see the last release.
                let end = end.filter(|end| end + 1 >= frames);
                Stop { frame: end.map_or(frames, |end| end + rest_after(&opened.loaded.replay)), line: None }
            }
        };
        stops.push(last);
        stops.dedup();
        Ok(Self { text: Arc::clone(&opened.loaded.files[0].text), outcome, stops, end, has_quit })
    }

    /// Where to look first: at the fault, or else at the end.
    pub(super) fn focus(&self) -> Stop {
        let last = self.stops[self.stops.len() - 1];
        let frame =
            self.outcome.explained_fault().and_then(|fault| fault.frame).filter(|frame| *frame < last.frame);
        frame.map_or(last, |frame| Stop { frame, line: None })
    }
}

/// How long the game is run on after the replay's end, so that the picture shows what the last event has done.
pub(super) fn rest_after(replay: &Replay) -> u64 {
    let mut last = replay.strip(StripId::ROOT).last();
    while let Some(inside) = last.and_then(|event| event.children) {
        last = replay.strip(inside).last();
    }
    if last.is_some_and(|event| event.action.role() == Role::Input) { REST } else { 0 }
}

/// Nothing can follow an exit.
fn with_end_mark(replay: &Replay) -> Replay {
    let mut marked = replay.clone();
    let has_restart = replay.restarts();
    let last_root = replay.strip(StripId::ROOT).last().map(|event| &event.action);
    let exits = |event: &Event| matches!(event.action, Action::CheckExit { .. });
    let ends_in_exit = match has_restart || replay.has_peers() {
        true => matches!(last_root, Some(Action::CheckExit { .. })),
        false => replay.events().any(exits),
    };
    let mark =
        Event { place: END, start: Start::After(0), action: Action::Wait { duration: 0 }, children: None };
    marked.strips[0].extend((!ends_in_exit).then_some(mark));
    marked
}
