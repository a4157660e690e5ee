//! Playing the events of one frame: their beginning, waiting, failing and end.

#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod attempt;
mod gate;
mod monitor;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use retake_format::model::{
    Action, Check, CheckClipboard, CheckLog, CheckSignal, Locator, Replay, Role, SnapshotKind,
};
use retake_format::source::Place;
use retake_format::timeline::{DueEvent, EventId, Executor, Progress};
use retake_protocol::{ExpectedExit, Goldens, PeerReport, Problem, Report, Site};

pub(super) use self::monitor::Followed;
use self::monitor::Monitor;
use super::checker::{self, Checker};
use super::devices::Devices;
use super::drag::Dragging;
use super::error::EventError;
use super::exit::Departure;
use super::game_log::GameLog;
use super::history::{self, History};
use super::input::{Fingers, Pressing, device_input};
use super::last_words::LastWords;
use super::leaks::Census;
use super::pointer::Pointing;
use super::rest::Rest;
use super::results::Results;
use super::signals::Heard;
use crate::catalog::{Dependencies, Version};
use crate::stage::Stage;
use crate::state::checksum;

/// How many inputs a baseline's failure lists.
const RECENT_INPUTS: usize = 6;

/// What the player keeps from frame to frame, apart from the timeline.
#[derive(Clone, Default)]
pub(super) struct PlayerState {
    pub(super) devices: Devices,
    pub(super) fingers: Fingers,
    pub(super) checker: Checker,
    pub(super) game_log: GameLog,
    pub(super) heard: Heard,
    /// See [`Replay::presses_at_once`](retake_format::model::Replay::presses_at_once).
    pub(super) presses_at_once: bool,
    pub(super) goldens: Arc<Goldens>,
    pub(super) refreshes_measures: bool,
    pub(super) takes_baselines: bool,
    pub(super) fps: u32,
    /// Whether a `Click` is a finger's tap.
    pub(super) taps: bool,
    /// Whether another start of the game follows this one.
    pub(super) is_followed: bool,
    /// Whether a later start or another peer may need what it remembers.
    pub(super) hands_on_memories: bool,
    pub(super) clipboard_handed_on: String,
    /// As in the request.
    pub(super) project: Option<Vec<PathBuf>>,
    pub(super) results: Results,
    pub(super) history: History,
    pub(super) monitors: Vec<Monitor>,
    pub(super) followed: Followed,
    /// Checks that have failed, but may yet turn out to have been early.
    pub(super) overdue: Vec<(Place, Overdue)>,
    /// The last event inside an `Until` that has had to wait, with the frame.
    pub(super) last_waiting: Option<(u64, EventId)>,
    pub(super) exit: Option<ExpectedExit>,
    pub(super) departure: Departure,
    /// Only in an epilogue.
    pub(super) last_words: LastWords,
    pub(super) bless: bool,
    pub(super) keep_going: bool,
    /// Whether anybody will compare goldens.
    pub(super) captures: bool,
    pub(super) dependencies: Dependencies,
    /// The last few that have begun. `None` in a replay with no baseline.
    pub(super) recent_inputs: Option<Vec<(u64, String)>>,
    /// The events that have changed the game directly on this frame. `None` unless the replay is being taped.
    pub(super) edits: Option<Vec<Action>>,
}

#[derive(Clone)]
pub(super) enum Overdue {
    Check(Box<Check>),
    CheckLog(Box<CheckLog>),
    CheckClipboard(Box<CheckClipboard>),
    /// With how many signals it has read.
    CheckSignal(Box<CheckSignal>, usize),
}

/// The playing of one frame.
pub(super) struct Execution<'a> {
    pub(super) replay: &'a Replay,
    pub(super) stage: &'a mut dyn Stage,
    pub(super) state: &'a mut PlayerState,
    pub(super) frame: u64,
    /// No Update has run yet.
    pub(super) is_first: bool,
    /// The code that the game has just quit with.
    pub(super) quit: Option<i32>,
    pub(super) asked: Asked,
    pub(super) checksum: Option<(Version, u64)>,
}

/// What the events of one frame have asked of its Update, apart from input.
#[derive(Clone, Default)]
pub(super) struct Asked {
    pub(super) step: Option<Duration>,
    pub(super) seeds: Vec<(u64, Option<String>)>,
    /// Whether something was sent or requested that an Update has yet to see.
    pub(super) needs_update: bool,
    has_set_state: bool,
}

/// Ties a running event to its entries in a search's journal.
#[derive(Clone, Default)]
pub(super) struct Bookmark {
    /// `None` for an event that the game cannot notice.
    pub(super) serial: Option<usize>,
    pub(super) progress: Option<Progress>,
}

/// An event that has begun. Each kind uses the fields that it needs.
#[derive(Clone, Default)]
pub(super) struct Active {
    /// It comes after the failure that ends the replay.
    is_skipped: bool,
    waited: u64,
    /// Of an input that needs nothing from the game.
    pressing: Option<Pressing>,
    /// Of a `Move`, a `Click` or a `Touch` of an object.
    pointing: Pointing,
    dragging: Option<Box<Dragging>>,
    /// Of a `CheckLayout` or a `CheckLeaks`.
    rest: Rest,
    /// What there was as the events inside a `CheckLeaks` began.
    census: Option<Box<Census>>,
    /// The frame since which a `Check` has held.
    held_since: Option<u64>,
    /// How many lines or signals a check of those has read.
    searched: usize,
    /// Of a `Compose` or a `Drop`.
    is_delivered: bool,
    pub(super) bookmark: Bookmark,
}

impl Active {
    fn has_given_input(&self) -> bool {
        self.pressing.is_some()
            || self.is_delivered
            || !self.pointing.is_searching()
            || self.dragging.as_ref().is_some_and(|dragging| dragging.has_pressed())
    }
}

fn is_edit(action: &Action) -> bool {
    matches!(
        action,
        Action::Set { .. }
            | Action::Send { .. }
            | Action::Seed { .. }
            | Action::Call(_)
            | Action::Clipboard { .. }
    )
}

fn lasting(goes_on: bool) -> Progress {
    if goes_on { Progress::Running } else { Progress::Ended }
}

/// Nothing is laid out or visible before the first Update.
fn needs_layout(action: &Action) -> bool {
    match action {
        Action::Check(check) | Action::Until(check) | Action::If(check) => checker::needs_layout(check),
        Action::Move { .. } | Action::Click { .. } | Action::TouchObject(_) | Action::Drag(_) => {
            action.locator().is_some()
        }
        Action::CheckLayout(_) | Action::CheckLeaks(_) => true,
        Action::Screenshot(_) | Action::Snapshot { kind: SnapshotKind::Layers, .. } => true,
        Action::Snapshot { .. } | Action::CheckHash { .. } | Action::Set { .. } | Action::Remember { .. } => {
            action.locator().is_some_and(Locator::needs_layout)
        }
        device_input!()
        | Action::Strip { .. }
        | Action::Parallel
        | Action::Wait { .. }
        | Action::CheckLog(_)
        | Action::CheckExit { .. }
        | Action::Checksums(_)
        | Action::Checksums2(_)
        | Action::Baseline(_)
        | Action::Watch { .. }
        | Action::Seed { .. }
        | Action::Delta { .. }
        | Action::Deltas { .. }
        | Action::Send { .. }
        | Action::Compose { .. }
        | Action::Drop { .. }
        | Action::Clipboard { .. }
        | Action::CheckClipboard(_)
        | Action::CheckSignal(_)
        | Action::Call(_)
        | Action::Restart { .. }
        | Action::On { .. }
        | Action::Network(_)
        | Action::CheckSame(_)
        | Action::Kill => false,
    }
}

impl Executor for Execution<'_> {
    type Active = Active;

    fn begin(&mut self, due: &DueEvent<'_>) -> Active {
        let action = &due.event.action;
        let is_input = action.role() == Role::Input;
        let failed = self.state.results.first_failure.filter(|_| !self.state.keep_going);
        // Waiting for the failed check would have held all of this back.
        if failed.is_some_and(|failed| failed < self.frame || is_input) {
            return Active { is_skipped: true, ..Active::default() };
        }
        if let Some(code) = self.quit.filter(|_| is_input) {
            self.fail(Problem::QuitEarly { code }.into(), action, due.site(), 0);
            return Active { is_skipped: true, ..Active::default() };
        }
        let acts = is_input || is_edit(action);
        if let Some(recent) = self.state.recent_inputs.as_mut().filter(|_| acts) {
            recent.drain(..recent.len().saturating_sub(RECENT_INPUTS - 1));
            recent.extend(history::describe(action, 0).map(|(_, label)| (self.frame, label)));
        }
        self.state.devices.is_beginning_hold |=
            matches!(action, Action::Mouse { .. }) && due.event.children.is_some();
        Active {
            pressing: Pressing::begin(action, &mut self.state.devices, &mut self.state.fingers),
            ..Active::default()
        }
    }

    fn play(&mut self, active: &mut Active, due: &DueEvent<'_>) -> Progress {
        let action = &due.event.action;
        if active.is_skipped && action.is_gate() {
            return Progress::Waiting;
        } else if active.is_skipped {
            // What would have taken time never ends, or the checks after it would be made too early.
            let takes_time = action.least_length() > 0 || action.within() > 0;
            return if self.is_winding_down() { Progress::Waiting } else { lasting(takes_time) };
        }
        if self.quit.is_some() && active.has_given_input() {
            return Progress::Ended;
        }
        if self.is_winding_down() && action.is_check() || self.is_first && needs_layout(action) {
            return Progress::Waiting;
        }
        let mut error = match self.attempt(active, due) {
            Ok(progress) => {
                if progress == Progress::Ended && is_edit(action) {
                    if let Some(edits) = &mut self.state.edits {
                        edits.push(action.clone());
                    }
                    // A failed check that holds from now on may do so only because of this.
                    if !self.state.keep_going {
                        self.state.overdue.clear();
                    }
                }
                return progress;
            }
            Err(error) => error,
        };
        // A condition has done its own waiting.
        let is_early = error.is_transient && active.held_since.is_none() && !action.is_conditional();
        if is_early && active.waited < action.within() && self.quit.is_none() {
            active.waited += 1;
            if due.is_conditional {
                self.state.last_waiting = Some((self.frame, due.id));
            }
            return Progress::Waiting;
        }
        if let Action::CheckLog(check) = action {
            self.state.game_log.explain(check, &mut error.problem, &mut self.state.checker.patterns);
            self.state.overdue.extend(is_early.then(|| (due.event.place, Overdue::CheckLog(check.clone()))));
        } else if let Action::Check(check) = action {
            self.state.overdue.extend(is_early.then(|| (due.event.place, Overdue::Check(check.clone()))));
        } else if let Action::CheckClipboard(check) = action {
            self.state
                .overdue
                .extend(is_early.then(|| (due.event.place, Overdue::CheckClipboard(check.clone()))));
        } else if let Action::CheckSignal(check) = action {
            self.state.heard.explain(self.stage, check, &mut error, &mut self.state.checker.patterns);
            let overdue = || Overdue::CheckSignal(check.clone(), active.searched);
            self.state.overdue.extend(is_early.then(overdue).map(|overdue| (due.event.place, overdue)));
        }
        self.fail(error, action, due.site(), active.waited);
        Progress::Ended
    }

    fn end(&mut self, active: Active, due: &DueEvent<'_>) {
        let PlayerState { devices, fingers, history, results, .. } = &mut *self.state;
        if let Action::On { .. } = due.event.action {
            results.outbox.push(Report::Peer(PeerReport::CueEnded(due.id.index())));
        }
        // A bar would say that a check had held, or that a click had been made.
        let was_played = !due.is_cut_short || active.has_given_input() || due.event.children.is_some();
        if let Some(pressing) = active.pressing {
            pressing.end(&due.event.action, self.frame - due.started, devices, fingers);
        }
        active.pointing.let_go(devices, fingers);
        if let Some(mut dragging) = active.dragging {
            dragging.let_go(devices, fingers);
        }
        if !active.is_skipped && was_played {
            history.add(due, self.frame);
        }
    }
}

impl Execution<'_> {
    /// Whether this frame is played only to see if a failed check would have held.
    pub(super) fn is_winding_down(&self) -> bool {
        !self.state.keep_going && self.state.results.first_failure.is_some_and(|failed| failed < self.frame)
    }

    pub(super) fn fail(&mut self, error: EventError, action: &Action, site: Site, waited: u64) {
        if self.is_winding_down() {
            return;
        }
        if let Some(check) = action.condition() {
            self.state
                .results
                .outbox
                .extend(self.state.followed.curve(&check.subject, &site).map(Report::Followed));
        }
        self.state.results.fail(self.stage, error, action, site, self.frame, waited);
    }

    pub(super) fn check(&mut self, check: &Check, site: impl Fn() -> Site) -> Result<(), EventError> {
        let outcome = self.state.checker.check(self.stage, check);
        self.note_assumptions(check, outcome.is_ok(), site);
        outcome
    }

    /// Gives what is missing, if the subject is not there.
    pub(super) fn check_if_present(
        &mut self,
        check: &Check,
        has_applied: bool,
        site: impl Fn() -> Site,
    ) -> Result<Option<Problem>, EventError> {
        let outcome = self.state.checker.check_if_present(self.stage, check, has_applied);
        self.note_assumptions(check, matches!(outcome, Ok(None)), site);
        outcome
    }

    fn note_assumptions(&mut self, check: &Check, has_held: bool, site: impl Fn() -> Site) {
        for (role, name) in self.state.checker.assumed_absent.drain(..) {
            self.state.results.assume(&site(), Some(role), name);
        }
        if let Some(locator) =
            check.subject.locator().filter(|_| has_held && checker::may_hold_by_none(check))
        {
            self.state.results.absences.note(self.stage, locator, self.frame, site);
        }
    }

    pub(super) fn checksum(&mut self, version: Version) -> u64 {
        self.checksum.take_if(|(of, _)| *of != version);
        self.checksum.get_or_insert_with(|| (version, checksum::of(self.stage, version))).1
    }
}
