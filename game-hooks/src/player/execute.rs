//! What each kind of event does on a frame.

#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::collections::VecDeque;
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use retake_format::input::Input;
use retake_format::model::{
    Action, Check, CheckLog, CheckSignal, Hold, Locator, Region, Role, SnapshotKind, StateSelection, Subject,
};
use retake_format::protocol::{Capture, ExpectedExit, Problem, Report, Site, TypeRole};
use retake_format::source::Place;

use super::checker::{self, Checker};
use super::devices::Devices;
use super::error::EventError;
use super::game_log::GameLog;
use super::history::{self, History};
use super::input::{Fingers, Pressing, device_input};
use super::monitor::{Followed, Monitor, Task};
use super::pointer::{Hand, Pointing};
use super::results::Results;
use super::signals::{self, Heard, Search};
use super::subject::{Measure, Reader};
use super::timeline::{DueEvent, Executor, Progress};
use crate::catalog::{Dependencies, Version};
use crate::find::{self, HiddenText};
use crate::stage::{ObjectId, Rules, Stage};
use crate::state::history::Sampler;
use crate::state::{checksum, snapshot};
use crate::value::parse::bad_value;

/// How many inputs a baseline's failure lists.
const RECENT_INPUTS: usize = 6;

/// What the player keeps from frame to frame, apart from the timeline.
#[derive(Default)]
pub(super) struct PlayerState {
    pub(super) devices: Devices,
    pub(super) fingers: Fingers,
    pub(super) checker: Checker,
    pub(super) game_log: GameLog,
    /// Its copies are only read. The public `Hooks` has promised to be safe across a panic.
    pub(super) heard: AssertUnwindSafe<Heard>,
    pub(super) rules: Rules,
    /// Whether another start of the game follows this one.
    pub(super) is_followed: bool,
    pub(super) results: Results,
    pub(super) history: History,
    pub(super) monitors: Vec<Monitor>,
    pub(super) followed: Followed,
    /// Checks that have failed, but may yet turn out to have been early.
    pub(super) overdue: Vec<(Place, Overdue)>,
    pub(super) exit: Option<ExpectedExit>,
    pub(super) bless: bool,
    pub(super) keep_going: bool,
    /// Whether anybody will compare goldens.
    pub(super) captures: bool,
    pub(super) dependencies: Dependencies,
    /// The last few that have begun since a baseline's last sample. `None` in a replay with no baseline.
    pub(super) recent_inputs: Option<VecDeque<(u64, String)>>,
}

pub(super) enum Overdue {
    Check(Box<Check>),
    CheckLog(Box<CheckLog>),
    CheckSignal(Box<CheckSignal>, Search),
}

/// The playing of one frame.
pub(super) struct Execution<'a> {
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
#[derive(Default)]
pub(super) struct Asked {
    pub(super) step: Option<Duration>,
    pub(super) seeds: Vec<(u64, Option<String>)>,
    /// Whether something was sent or requested that an Update has yet to see.
    pub(super) needs_update: bool,
    has_set_state: bool,
}

/// An event that has begun. Each kind uses the fields that it needs.
#[derive(Default)]
pub(super) struct Active {
    /// It comes after the failure that ends the replay.
    is_skipped: bool,
    waited: u64,
    /// Of an input that needs nothing from the game.
    pressing: Option<Pressing>,
    /// Of a `Move`, a `Click` or a `Touch` of an object.
    pointing: Pointing,
    /// The frame since which a `Check` has held.
    held_since: Option<u64>,
    /// How many lines a `CheckLog` has read.
    lines_read: usize,
    search: Search,
    has_composed: bool,
}

impl Active {
    /// Whether it is input that still waits for the game.
    pub(super) fn is_undelivered(&self, action: &Action) -> bool {
        matches!(action, Action::Move { .. } | Action::Click { .. } | Action::TouchObject(_))
            && self.pointing.is_searching()
            || matches!(action, Action::Compose { .. }) && !self.has_composed
    }
}

fn lasting(goes_on: bool) -> Progress {
    if goes_on { Progress::Running } else { Progress::Ended }
}

/// Nothing is laid out or visible before the first Update.
fn needs_layout(action: &Action) -> bool {
    match action {
        Action::Check(check) => checker::needs_layout(check),
        Action::Move { .. } | Action::Click { .. } | Action::TouchObject(_) => action.locator().is_some(),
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
        | Action::CheckSignal(_)
        | Action::Call(_)
        | Action::Restart => false,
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
        let acts = is_input
            || matches!(
                action,
                Action::Set { .. } | Action::Send { .. } | Action::Seed { .. } | Action::Call(_)
            );
        if let Some(recent) = self.state.recent_inputs.as_mut().filter(|_| acts) {
            recent.drain(..recent.len().saturating_sub(RECENT_INPUTS - 1));
            recent.extend(history::describe(action, 0).map(|(_, label)| (self.frame, label)));
        }
        Active {
            pressing: Pressing::begin(action, &mut self.state.devices, &mut self.state.fingers),
            ..Active::default()
        }
    }

    fn play(&mut self, active: &mut Active, due: &DueEvent<'_>) -> Progress {
        let action = &due.event.action;
        if active.is_skipped {
            // What would have taken time never ends, or the checks after it would be made too early.
            let takes_time = action.least_length() > 0 || action.within() > 0;
            return if self.is_winding_down() { Progress::Waiting } else { lasting(takes_time) };
        }
        if self.quit.is_some()
            && (active.pressing.is_some() || active.has_composed || !active.pointing.is_searching())
        {
            return Progress::Ended;
        }
        if self.is_winding_down() && action.is_check() || self.is_first && needs_layout(action) {
            return Progress::Waiting;
        }
        let mut error = match self.attempt(active, due) {
            Ok(progress) => return progress,
            Err(error) => error,
        };
        let is_early = error.is_transient && active.held_since.is_none();
        if is_early && active.waited < action.within() && self.quit.is_none() {
            active.waited += 1;
            return Progress::Waiting;
        }
        if let Action::CheckLog(check) = action {
            self.state.game_log.explain(check, &mut error.problem, &mut self.state.checker.patterns);
            self.state.overdue.extend(is_early.then(|| (due.event.place, Overdue::CheckLog(check.clone()))));
        } else if let Action::Check(check) = action {
            self.state.overdue.extend(is_early.then(|| (due.event.place, Overdue::Check(check.clone()))));
        } else if let Action::CheckSignal(check) = action {
            let overdue = || Overdue::CheckSignal(check.clone(), std::mem::take(&mut active.search));
            self.state.overdue.extend(is_early.then(overdue).map(|overdue| (due.event.place, overdue)));
        }
        self.fail(error, action, due.site(), active.waited);
        Progress::Ended
    }

    fn end(&mut self, active: Active, due: &DueEvent<'_>) {
        let PlayerState { devices, fingers, history, .. } = &mut *self.state;
        if let Some(pressing) = active.pressing {
            pressing.end(&due.event.action, self.frame - due.started, devices, fingers);
        }
        if !active.is_skipped {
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
        if let Action::Check(check) = action {
            self.state
                .results
                .outbox
                .extend(self.state.followed.curve(&check.subject, &site).map(Report::Followed));
        }
        self.state.results.fail(self.stage, error, action, site, self.frame, waited);
    }

    pub(super) fn check(&mut self, check: &Check, site: impl Fn() -> Site) -> Result<(), EventError> {
        let outcome = self.state.checker.check(self.stage, check);
        for (role, name) in self.state.checker.assumed_absent.drain(..) {
            self.state.results.assume(&site(), role, name);
        }
        if outcome.is_ok() && checker::allows_none(check) {
            self.state.results.note_absence(site, &check.subject);
        }
        outcome
    }

    pub(super) fn checksum(&mut self, version: Version) -> u64 {
        self.checksum.take_if(|(of, _)| *of != version);
        self.checksum.get_or_insert_with(|| (version, checksum::of(self.stage, version))).1
    }

    /// An event that leaves the match has ended, and if it is a check, it has held.
    fn attempt(&mut self, active: &mut Active, due: &DueEvent<'_>) -> Result<Progress, EventError> {
        let age = self.frame - due.started;
        let state = &mut *self.state;
        match &due.event.action {
            device_input!() => {
                let pressing =
                    active.pressing.as_mut().expect("`Pressing::begin` takes every device's input");
                let holds_events = due.event.children.is_some();
                return Ok(pressing.play(
                    &due.event.action,
                    holds_events,
                    age,
                    &mut state.devices,
                    &mut state.fingers,
                ));
            }
            Action::Move { target, duration, .. } => {
                return self.point(active, due, |pointing, hand| pointing.glide(hand, target, *duration));
            }
            Action::Click { target, button, count, .. } => {
                return self
                    .point(active, due, |pointing, hand| pointing.click(hand, target, (*button, *count)));
            }
            Action::TouchObject(touch) => {
                return self.point(active, due, |pointing, hand| pointing.touch(hand, touch));
            }
            Action::Compose { .. } if active.has_composed => {}
            Action::Compose { text, .. } => {
                if !self.stage.takes_composed_text() {
                    let actual = "the game has not set `ime_enabled` on its window; click the field first, or use <Type>";
                    return Err(EventError::mismatch(
                        "a field that takes an input method's text".to_owned(),
                        actual.to_owned(),
                    ));
                }
                state.devices.report(Input::Compose(text.clone()));
                active.has_composed = true;
                return Ok(Progress::Running);
            }
            Action::CheckSignal(check) => {
                state.heard.check(self.stage, check, &mut active.search, &mut state.checker.patterns)?;
                let doubt = signals::unknown_sound(self.stage, check, &active.search);
                doubt.into_iter().for_each(|doubt| state.results.doubt(due.site(), doubt));
            }
            Action::Call(call) => {
                let outcome = self.stage.call(&call.name, &call.ron);
                state.heard.listen(self.stage, self.frame);
                self.checksum = None;
                outcome?;
            }
            Action::Restart => {
                let reason = "only the harness can start the game again".to_owned();
                return Err(Problem::Unplayable { reason, remedy: None }.into());
            }
            // The timeline plays what they hold.
            Action::Strip { .. } | Action::Parallel => {}
            Action::Wait { duration } => return Ok(lasting(age < *duration)),
            Action::Delta { step, duration } => {
                if due.event.children.is_some() || age < *duration {
                    self.asked.step = Some(*step);
                    return Ok(Progress::Running);
                }
            }
            Action::Deltas { nanos } => {
                if let Some(&nanos) = nanos.get(age as usize) {
                    self.asked.step = Some(Duration::from_nanos(nanos));
                    return Ok(Progress::Running);
                }
            }
            Action::Check(check) => {
                self.check(check, || due.site())?;
                let since = *active.held_since.get_or_insert(self.frame);
                match check.hold {
                    Hold::Frames(frames) if self.frame - since < frames => return Ok(Progress::Running),
                    Hold::Frames(_) => {}
                    Hold::Rest => {
                        self.state.monitors.push(Monitor::new(due, self.frame, Task::Check(check.clone())));
                        return Ok(Progress::Ended);
                    }
                }
            }
            Action::Checksums(list) => {
                return Ok(self.start_monitor(due, Task::checksums(list, Version::One)));
            }
            Action::Checksums2(list) => {
                return Ok(self.start_monitor(due, Task::checksums(list, Version::Two)));
            }
            Action::Baseline(baseline) => {
                let sampler = Sampler::new((**baseline).clone(), state.dependencies.clone());
                let names = snapshot::type_names(&baseline.components, &baseline.exclude);
                self.assume_known(
                    due,
                    names.filter(|name| !name.starts_with('[')).chain(baseline.excluded_objects()),
                );
                return Ok(self.start_monitor(due, Task::Baseline(Box::new(sampler))));
            }
            Action::Watch { name, subject } => {
                return Ok(self.start_monitor(due, Task::watch(name.as_deref(), subject)));
            }
            Action::CheckLog(check) => {
                state.game_log.check(check, &mut active.lines_read, &mut state.checker.patterns)?;
            }
            Action::CheckExit { code, message, .. } => {
                let running = || {
                    EventError::mismatch(
                        format!("the game quits with {code}"),
                        "it is still running".to_owned(),
                    )
                };
                let seen = Some(self.quit.ok_or_else(running)?);
                // The harness compares only one, so a wrong one must not give way to a right one.
                if self.state.exit.as_ref().is_none_or(|earlier| Some(earlier.code) == seen) {
                    self.state.exit =
                        Some(ExpectedExit { site: due.site(), code: *code, seen, message: message.clone() });
                }
            }
            Action::Remember { name, subject } => match Reader::new(subject)?.measure(self.stage)? {
                Measure::Number(number) => {
                    state.checker.remembered.insert(name.clone(), number);
                    state
                        .results
                        .outbox
                        .extend(state.is_followed.then(|| Report::Remembered(name.clone(), number.into())));
                }
                Measure::Other(text) => {
                    return Err(bad_value(&text, "number", "only a number can be remembered").into());
                }
            },
            Action::Set { subject, value } => {
                match Reader::new(subject)?.set(self.stage, value) {
                    // A sub-state exists only once the state above it, set just before, has been entered.
                    Err(error)
                        if self.asked.has_set_state
                            && matches!(*error.problem, Problem::Absent { role: TypeRole::State, .. }) =>
                    {
                        return Ok(Progress::Waiting);
                    }
                    set => set?,
                }
                self.asked.has_set_state |= matches!(**subject, Subject::State(_));
                self.asked.needs_update |= self.asked.has_set_state;
                self.checksum = None;
            }
            Action::Send { type_name, ron } => {
                self.stage.send(type_name, ron)?;
                self.asked.needs_update = true;
            }
            Action::Seed { value, stream } => self.asked.seeds.push((*value, stream.clone())),
            Action::Snapshot { name, kind, selection } => {
                let versions =
                    [Version::One, Version::Two].map(|it| self.snapshot(*kind, selection, it, due));
                let versions = versions.into_iter().collect::<Result<_, _>>()?;
                self.capture(due, Capture::Texts { name: name.clone(), versions });
            }
            Action::CheckHash { selection, equals } => {
                let actual =
                    snapshot::hash(&self.snapshot(SnapshotKind::State, selection, Version::One, due)?);
                self.capture(due, Capture::Hash { expected: equals.clone(), actual });
            }
            Action::Screenshot(shot) if self.state.captures => {
                let object = match &shot.region {
                    Region::Object(locator) => Some(find::one(self.stage, locator, HiddenText::Skip)?),
                    Region::Window | Region::Rectangle(_) => None,
                };
                self.stage.screenshot(due.site(), shot, object)?;
            }
            // Nobody would look at the picture.
            Action::Screenshot(_) => {}
        }
        self.state.results.checks += u64::from(due.event.action.is_check());
        Ok(Progress::Ended)
    }

    fn point(
        &mut self,
        active: &mut Active,
        due: &DueEvent<'_>,
        play: impl FnOnce(&mut Pointing, Hand<'_>) -> Result<Progress, EventError>,
    ) -> Result<Progress, EventError> {
        let PlayerState { devices, fingers, rules, results, .. } = &mut *self.state;
        let is_last_chance = active.waited >= due.event.action.within();
        let progress = play(
            &mut active.pointing,
            Hand { stage: self.stage, devices, fingers, rules: *rules, is_last_chance },
        );
        if std::mem::take(&mut active.pointing.was_restless) {
            let doubt = "the object never came to rest, so it was pressed as it moved; a shorter `within` does that sooner";
            results.doubt(due.site(), doubt.to_owned());
        }
        progress
    }

    /// Plays its first frame at once. The event itself is over, so that it delays nothing.
    fn start_monitor(&mut self, due: &DueEvent<'_>, task: Task) -> Progress {
        let mut monitor = Monitor::new(due, self.frame, task);
        if monitor.play(self) {
            self.state.monitors.push(monitor);
        }
        Progress::Ended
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
        version: Version,
        due: &DueEvent<'_>,
    ) -> Result<String, EventError> {
        let roots: Option<Vec<ObjectId>> = match &selection.root {
            Some(locator) => match find::all(self.stage, locator, HiddenText::Skip)? {
                none if none.is_empty() => return Err(find::not_found(locator).into()),
                roots => Some(roots),
            },
            None => None,
        };
        self.assume_known(due, snapshot::type_names(&selection.components, &selection.exclude));
        let body = match kind {
            SnapshotKind::State => snapshot::text(self.stage, roots.as_deref(), selection, version)?,
            SnapshotKind::Layers => self.stage.layers(roots.as_deref(), selection, version)?,
        };
        Ok(snapshot::header(kind, version) + &body)
    }

    /// Each of these types must be known by the replay's end.
    fn assume_known<'n>(&mut self, due: &DueEvent<'_>, names: impl Iterator<Item = &'n str>) {
        for name in names.filter(|name| snapshot::resolve(self.stage.catalog(), name).is_err()) {
            self.state.results.assume(&due.site(), TypeRole::Component, name.to_owned());
        }
    }
}
