//! How a candidate has played.

use std::mem::discriminant;
use std::process::ExitStatus;

use retake_format::model::{Locator, Replay};
use retake_format::protocol::{Failure, Problem};
use retake_format::source::Place;

use crate::launch::Playback;
use crate::outcome::ProcessFailure;
use crate::verdict::{self, Demands, Objection};

pub(crate) struct Attempt {
    pub(crate) playback: Playback,
    /// The first thing that went wrong. Goldens are not compared.
    pub(crate) miss: Option<Miss>,
    /// Whether it was stopped at the candidate's last frame that matters.
    pub(crate) is_cut_short: bool,
    /// The events in the order in which they began, with their frames, up to that of the miss.
    pub(crate) began: Vec<(Place, u64)>,
    /// The frames on which a mouse button went down over something with a name.
    pub(crate) pressed: Vec<(u64, Locator)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Miss {
    pub(crate) cause: Cause,
    pub(crate) frame: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cause {
    /// An event has failed, or the replay as a whole.
    Event(Place, Problem),
    /// Its place in the game's source, or else its message.
    Panic(String),
    /// The process ended when or how it should not have.
    Exit(ExitStatus),
    Hang,
    /// The game did not start, or could not be talked to.
    NotPlayed,
}

impl Attempt {
    pub(super) fn new(
        replay: &Replay,
        until: Option<u64>,
        playback: Playback,
        mut began: Vec<(Place, u64)>,
        pressed: Vec<(u64, Locator)>,
    ) -> Self {
        let is_cut_short = until.is_some() && playback.summary.as_ref().map(|it| it.frames) >= until;
        let objection =
            verdict::objections(&Demands::of(replay, !is_cut_short), &playback).into_iter().next();
        let miss = objection.map(|objection| Miss::of(objection, replay, playback.frame.unwrap_or(0)));
        began.retain(|(_, frame)| miss.as_ref().is_none_or(|miss| *frame <= miss.frame));
        Self { is_cut_short: is_cut_short && miss.is_none(), playback, miss, began, pressed }
    }

    /// Whether both have ended in the same way on the same frame.
    pub(crate) fn ends_like(&self, other: &Self) -> bool {
        match (&self.miss, &other.miss) {
            (Some(one), Some(another)) => one.frame == another.frame && one.cause.is_like(&another.cause),
            (one, another) => one == another,
        }
    }
}

impl Miss {
    fn of(objection: Objection<'_>, replay: &Replay, last_frame: u64) -> Self {
        let (cause, frame) = match objection {
            Objection::Reported(Failure { site, frame, problem, .. }) => {
                (Cause::Event(site.place, problem.clone()), *frame)
            }
            Objection::ForbiddenLine(line) => {
                let problem = Problem::LogForbidden { line: line.clone(), by_suite: true };
                (Cause::Event(replay.settings.place, problem), line.frame)
            }
            Objection::Process(ProcessFailure::Panicked { message, location, frame }) => {
                (Cause::Panic(location.unwrap_or(message)), frame.unwrap_or(0))
            }
            Objection::Process(failure) => (Cause::of_process(failure), last_frame),
        };
        Self { cause, frame }
    }
}

impl Cause {
    fn of_process(failure: ProcessFailure) -> Self {
        match failure {
            ProcessFailure::Died { status, .. } | ProcessFailure::BadExit { status, .. } => {
                Self::Exit(status)
            }
            ProcessFailure::WrongExitCode { expected, actual, .. } => Self::Event(
                expected.site.place,
                Problem::Mismatch { expected: expected.code.to_string(), actual: actual.to_string() },
            ),
            ProcessFailure::TimedOut { .. }
            | ProcessFailure::Stalled { .. }
            | ProcessFailure::NeverExited { .. } => Self::Hang,
            _ => Self::NotPlayed,
        }
    }

    /// Whether it is the same panic, or the same event failing in the same manner, whatever the values.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let (Self::Event(place, problem), Self::Event(other_place, other_problem)) = (self, other) else {
            return self == other;
        };
        let wording = |problem: &Problem| match problem {
            Problem::LogForbidden { line, .. } => line.message.replace(|it: char| it.is_ascii_digit(), ""),
            Problem::Mismatch { expected, .. } => expected.clone(),
            Problem::QuitEarly { code } => code.to_string(),
            _ => String::new(),
        };
        place == other_place
            && discriminant(problem) == discriminant(other_problem)
            && wording(problem) == wording(other_problem)
    }
}
