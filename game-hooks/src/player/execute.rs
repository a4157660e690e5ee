//! What each kind of event does on a frame.

use std::time::Duration;

use retake_format::model::{Action, Check, Hold, Region, Replay, SnapshotKind, StateSelection};
use retake_format::protocol::{Capture, ExpectedExit, Problem, Report, Site, TypeRole};

use super::checker::{self, Checker};
use super::devices::Devices;
use super::error::EventError;
use super::game_log::GameLog;
use super::history::History;
use super::input::{self, Fingers, Pressing};
use super::monitor::{Followed, Monitor};
use super::pointer::Pointing;
use super::results::{Results, locator_of};
use super::subject::{Measure, Reader};
use super::timeline::{DueEvent, EventId, Executor, Progress};
use crate::find::{self, HiddenText};
use crate::stage::{ObjectId, Stage};
use crate::state::{checksum, snapshot};
use crate::value::parse::bad_value;

/// What the player keeps from frame to frame, apart from the timeline.
#[derive(Default)]
pub(super) struct PlayerState {
    pub(super) devices: Devices,
    pub(super) fingers: Fingers,
    pub(super) checker: Checker,
    pub(super) game_log: GameLog,
    pub(super) results: Results,
    pub(super) history: History,
    pub(super) monitors: Vec<Monitor>,
    pub(super) followed: Followed,
    /// Checks that have failed, but may yet turn out to have been early.
    pub(super) overdue: Vec<EventId>,
    pub(super) exit: Option<ExpectedExit>,
    pub(super) bless: bool,
    pub(super) keep_going: bool,
    /// Whether anybody will compare goldens.
    pub(super) captures: bool,
}

/// The playing of one frame.
pub(super) struct Execution<'a> {
    pub(super) replay: &'a Replay,
    pub(super) stage: &'a mut dyn Stage,
    pub(super) state: &'a mut PlayerState,
    pub(super) frame: u64,
    /// The code that the game has just quit with.
    pub(super) quit: Option<i32>,
    pub(super) step: Option<Duration>,
    pub(super) seeds: Vec<(u64, Option<String>)>,
    /// Whether something was sent or requested that an Update has yet to see.
    pub(super) needs_update: bool,
    pub(super) checksum: Option<u64>,
}

/// An event that has begun.
#[derive(Default)]
pub(super) struct Active {
    kind: Kind,
    waited: u64,
}

#[derive(Default)]
enum Kind {
    #[default]
    Plain,
    /// It comes after the failure that ends the replay.
    Skipped,
    Pressing(Pressing),
    Pointing(Pointing),
    /// A check that has held since this frame.
    Holding(u64),
    /// A `CheckLog` that has read this many lines.
    Reading(usize),
}

fn lasting(goes_on: bool) -> Progress {
    if goes_on { Progress::Running } else { Progress::Ended }
}

/// Nothing is laid out or visible before the first Update.
fn needs_layout(action: &Action) -> bool {
    match action {
        Action::Check(check) => checker::needs_layout(check),
        Action::Move { .. } | Action::Click { .. } => locator_of(action).is_some(),
        Action::Screenshot(_) | Action::Snapshot { kind: SnapshotKind::Layers, .. } => true,
        Action::Watch { .. } => false,
        _ => locator_of(action).is_some_and(|locator| locator.text.is_some()),
    }
}

impl Executor for Execution<'_> {
    type Active = Active;

    fn begin(&mut self, due: &DueEvent<'_>) -> Active {
        let action = &due.event.action;
        let failed = self.state.results.first_failure.filter(|_| !self.state.keep_going);
        let kind = match action {
            // Waiting for the failed check would have held all of this back.
            _ if failed.is_some_and(|failed| failed < self.frame || input::is_input(action)) => Kind::Skipped,
            _ if self.quit.is_some() && input::is_input(action) => {
                self.fail(Problem::QuitEarly { code: self.quit.unwrap_or(0) }.into(), action, due.site(), 0);
                Kind::Skipped
            }
            _ if input::is_plain_input(action) => {
                Kind::Pressing(Pressing::begin(action, &mut self.state.devices, &mut self.state.fingers))
            }
            Action::Move { .. } | Action::Click { .. } => Kind::Pointing(Pointing::default()),
            Action::CheckLog(_) => Kind::Reading(0),
            _ => Kind::Plain,
        };
        Active { kind, waited: 0 }
    }

    fn play(&mut self, active: &mut Active, due: &DueEvent<'_>) -> Progress {
        let action = &due.event.action;
        match &active.kind {
            // It never ends, so that nothing after it begins.
            Kind::Skipped if self.is_winding_down() => return Progress::Waiting,
            Kind::Skipped => return Progress::Ended,
            Kind::Pressing(_) if self.quit.is_some() => return Progress::Ended,
            Kind::Pointing(pointing) if self.quit.is_some() && !pointing.is_searching() => {
                return Progress::Ended;
            }
            _ if self.is_winding_down() && action.is_check() => return Progress::Waiting,
            _ if self.frame == 0 && needs_layout(action) => return Progress::Waiting,
            _ => {}
        }
        let mut error = match self.attempt(&mut active.kind, due) {
            Ok(progress) => return progress,
            Err(error) => error,
        };
        let is_early = error.is_transient && !matches!(active.kind, Kind::Holding(_));
        if is_early && active.waited < patience(action) && self.quit.is_none() {
            active.waited += 1;
            return Progress::Waiting;
        }
        if let Action::CheckLog(check) = action {
            self.state.game_log.explain(check, &mut error.problem, &mut self.state.checker.patterns);
        }
        if is_early && matches!(action, Action::Check(_) | Action::CheckLog(_)) {
            self.state.overdue.push(due.id);
        }
        self.fail(error, action, due.site(), active.waited);
        Progress::Ended
    }

    fn end(&mut self, active: Active, due: &DueEvent<'_>) {
        match active.kind {
            Kind::Skipped => return,
            Kind::Pressing(pressing) => {
                pressing.end(
                    &due.event.action,
                    self.frame - due.started,
                    &mut self.state.devices,
                    &mut self.state.fingers,
                );
            }
            _ => {}
        }
        self.state.history.add(due, self.frame);
    }
}

/// How many frames an event waits for what it needs.
fn patience(action: &Action) -> u64 {
    match action {
        Action::Check(check) => check.within,
        Action::CheckLog(check) => check.within,
        Action::Move { within, .. } | Action::Click { within, .. } | Action::CheckExit { within, .. } => {
            *within
        }
        _ => 0,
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
        if let Action::Check(check) = action {
            self.state
                .results
                .outbox
                .extend(self.state.followed.curve(&check.subject, &site).map(Report::Followed));
        }
        self.state.results.fail(self.stage, error, action, site, self.frame, waited);
    }

    pub(super) fn checker(&mut self, check: &Check, site: impl Fn() -> Site) -> Result<(), EventError> {
        let outcome = self.state.checker.check(self.stage, check);
        for (role, name) in self.state.checker.assumed_absent.drain(..) {
            self.state.results.assume(&site(), role, name);
        }
        if outcome.is_ok() && checker::allows_none(check) {
            self.state.results.note_absence(site, &check.subject);
        }
        outcome
    }

    pub(super) fn checksum(&mut self) -> u64 {
        *self.checksum.get_or_insert_with(|| checksum::of(self.stage))
    }

    fn attempt(&mut self, kind: &mut Kind, due: &DueEvent<'_>) -> Result<Progress, EventError> {
        let age = self.frame - due.started;
        let state = &mut *self.state;
        match (&due.event.action, &mut *kind) {
            (_, Kind::Pressing(pressing)) => {
                return Ok(pressing.play(due, age, &mut state.devices, &mut state.fingers));
            }
            (Action::Move { target, duration, .. }, Kind::Pointing(pointing)) => {
                return pointing.glide(self.stage, target, *duration, &mut state.devices);
            }
            (Action::Click { target, button, count, .. }, Kind::Pointing(pointing)) => {
                return pointing.click(self.stage, target, (*button, *count), &mut state.devices);
            }
            (Action::Wait { duration }, _) => return Ok(lasting(age < *duration)),
            (Action::Delta { step, duration }, _) if due.event.children.is_some() || age < *duration => {
                self.step = Some(*step);
                return Ok(Progress::Running);
            }
            (Action::Deltas { nanos }, _) if age < nanos.len() as u64 => {
                self.step = Some(Duration::from_nanos(nanos[age as usize]));
                return Ok(Progress::Running);
            }
            (Action::Check(check), _) => {
                self.checker(check, || due.site())?;
                let since = if let Kind::Holding(since) = kind { *since } else { self.frame };
                *kind = Kind::Holding(since);
                match check.hold {
                    Hold::Frames(frames) if self.frame - since < frames => return Ok(Progress::Running),
                    Hold::Frames(_) => {}
                    Hold::Rest => {
                        self.state.monitors.push(Monitor::new(due, self.frame));
                        return Ok(Progress::Ended);
                    }
                }
            }
            (Action::Checksums(_) | Action::Watch { .. }, _) => {
                let mut monitors = Monitor::new(due, self.frame);
                if monitors.play(self) {
                    self.state.monitors.push(monitors);
                }
                return Ok(Progress::Ended);
            }
            (Action::CheckLog(check), Kind::Reading(searched)) => {
                state.game_log.check(check, searched, &mut state.checker.patterns)?;
            }
            (action, _) => self.at_once(action, due)?,
        }
        self.state.results.checks += u64::from(due.event.action.is_check());
        Ok(Progress::Ended)
    }

    /// The events that are done on the frame on which they succeed.
    fn at_once(&mut self, action: &Action, due: &DueEvent<'_>) -> Result<(), EventError> {
        match action {
            Action::CheckExit { code, message, .. } => {
                let running = || {
                    EventError::mismatch(
                        format!("the game quits with {code}"),
                        "it is still running".to_owned(),
                    )
                };
                let seen = Some(self.quit.ok_or_else(running)?);
                self.state.exit =
                    Some(ExpectedExit { site: due.site(), code: *code, seen, message: message.clone() });
            }
            Action::Remember { name, subject } => match Reader::new(subject)?.measure(self.stage)? {
                Measure::Number(number) => drop(self.state.checker.remembered.insert(name.clone(), number)),
                Measure::Other(text) => {
                    return Err(bad_value(&text, "number", "only a number can be remembered").into());
                }
            },
            Action::Set { subject, value } => {
                Reader::new(subject)?.set(self.stage, value)?;
                self.needs_update |= matches!(**subject, retake_format::model::Subject::State(_));
                self.checksum = None;
            }
            Action::Send { type_name, ron } => {
                self.stage.send(type_name, ron)?;
                self.needs_update = true;
            }
            Action::Seed { value, stream } => self.seeds.push((*value, stream.clone())),
            Action::Snapshot { name, kind, selection } => {
                let text = self.snapshot(*kind, selection, due)?;
                self.capture(due, Capture::Text { name: name.clone(), text });
            }
            Action::CheckHash { selection, equals } => {
                let actual = snapshot::hash(&self.snapshot(SnapshotKind::State, selection, due)?);
                self.capture(due, Capture::Hash { expected: equals.clone(), actual });
            }
            Action::Screenshot(shot) if self.state.captures => {
                let object = match &shot.region {
                    Region::Object(locator) => Some(find::one(self.stage, locator, HiddenText::Skip)?),
                    Region::Window | Region::Rectangle(_) => None,
                };
                self.stage.screenshot(due.site(), shot, object)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn capture(&mut self, due: &DueEvent<'_>, capture: Capture) {
        if self.state.captures {
            self.state.results.outbox.push(Report::Capture(due.site(), self.frame, capture));
        }
    }

    fn snapshot(
        &mut self,
        kind: SnapshotKind,
        selection: &StateSelection,
        due: &DueEvent<'_>,
    ) -> Result<String, EventError> {
        let roots: Option<Vec<ObjectId>> = match &selection.root {
            Some(locator) => match find::all(self.stage, locator, HiddenText::Skip)? {
                none if none.is_empty() => return Err(find::not_found(locator).into()),
                roots => Some(roots),
            },
            None => None,
        };
        for name in snapshot::type_names(selection)
            .filter(|name| snapshot::resolve(self.stage.catalog(), name).is_err())
        {
            self.state.results.assume(&due.site(), TypeRole::Component, name.to_owned());
        }
        Ok(match kind {
            SnapshotKind::State => snapshot::text(self.stage, roots.as_deref(), selection)?,
            SnapshotKind::Layers => {
                snapshot::LAYERS_HEADER.to_owned() + &self.stage.layers(roots.as_deref(), selection)?
            }
        })
    }
}
