//! What each kind of event does on a frame.

use std::time::Duration;

use retake_format::input::Input;
use retake_format::model::{Action, Hold, Mask, Region, Screenshot, SnapshotKind, StateSelection, Subject};
use retake_format::timeline::{DueEvent, Progress};
use retake_protocol::{Capture, ExpectedExit, Problem, Report, TypeRole};

use super::monitor::{Monitor, Task};
use super::{Active, Execution, PlayerState, lasting};
use crate::catalog::Version;
use crate::dropped;
use crate::find::{self, HiddenText};
use crate::player::error::EventError;
use crate::player::exit::Departure;
use crate::player::hand::Hand;
use crate::player::input::device_input;
use crate::player::memory::Memory;
use crate::player::pointer::Pointing;
use crate::player::subject::Reader;
use crate::player::{clipboard, layout, refresh};
use crate::stage::{ObjectId, Stage};
use crate::state::baseline::BaselineMonitor;
use crate::state::{snapshot, with_descendants};
use crate::value::leaf::Number;

impl Execution<'_> {
    /// An event that leaves the match has ended, and if it is a check, it has held.
    pub(super) fn attempt(
        &mut self,
        active: &mut Active,
        due: &DueEvent<'_>,
    ) -> Result<Progress, EventError> {
        let age = self.frame - due.started;
        let state = &mut *self.state;
        let is_foreseen = state.departure == Departure::Foreseen;
        match &due.event.action {
            Action::Set { .. }
            | Action::Send { .. }
            | Action::Call(_)
            | Action::Screenshot(_)
            | Action::Clipboard { .. }
                if is_foreseen =>
            {
                return Err(Problem::Unplayable {
                    reason: "the game ended its process before this event was played".to_owned(),
                    remedy: Some("put it above the input that makes the game quit".to_owned()),
                }
                .into());
            }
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
            Action::Drag(drag) => {
                let hand = self.hand(active, due);
                return active.dragging.get_or_insert_default().play(hand, drag);
            }
            Action::If(check) => return self.branch(active, check, due),
            Action::Until(check) => match self.until(active, check, due)? {
                Progress::Ended => {}
                progress @ (Progress::Running | Progress::Waiting) => return Ok(progress),
            },
            Action::CheckLeaks(check) => match self.check_leaks(active, check, due)? {
                Progress::Ended => {}
                progress @ (Progress::Running | Progress::Waiting) => return Ok(progress),
            },
            Action::CheckLayout(check) => {
                let places = self.stage.layout_print()?.places;
                if !active.rest.has_come(places, state.fps.into()) && self.quit.is_none() {
                    return Ok(Progress::Waiting);
                }
                layout::check(self.stage, check)?;
                if check.root.is_none() && !self.stage.widgets().is_empty() {
                    state.results.doubt(due.site(), layout::UNCHECKED_WIDGETS.to_owned());
                }
            }
            Action::Compose { .. } | Action::Drop { .. } if active.is_delivered => {}
            Action::Drop { path } => {
                dropped::check(path.as_ref(), state.project.as_deref())?;
                state.devices.report(Input::Drop(path.into()));
                active.is_delivered = true;
                return Ok(Progress::Running);
            }
            Action::Clipboard { text } => clipboard::set(self.stage, text)?,
            Action::CheckClipboard(check) => {
                clipboard::check(self.stage, check, &mut state.checker.patterns)?
            }
            Action::Compose { text, .. } => {
                if !self.stage.takes_composed_text() {
                    let actual = "the game has not set `ime_enabled` on its window; click the field first, or use <Type>";
                    return Err(EventError::mismatch(
                        "a field that takes an input method's text".to_owned(),
                        actual.to_owned(),
                    ));
                }
                state.devices.report(Input::Compose(text.clone()));
                active.is_delivered = true;
                return Ok(Progress::Running);
            }
            Action::CheckSignal(check) => {
                state.heard.check(self.stage, check, &mut active.searched, &mut state.checker.patterns)?;
                state.heard.note_held(check, || due.site());
            }
            Action::Call(call) => {
                let outcome = self.stage.call(&call.name, &call.ron);
                state.heard.listen(self.stage, self.frame);
                self.checksum = None;
                outcome?;
            }
            Action::Restart { .. } | Action::Kill | Action::Network(_) | Action::CheckSame(_) => {
                let reason = "only the harness can start games, and join them to each other".to_owned();
                return Err(Problem::Unplayable { reason, remedy: None }.into());
            }
            // The timeline plays what they hold.
            Action::Strip { .. } | Action::Parallel | Action::On { .. } => {}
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
            Action::Check(check) if check.hold == Hold::Always => {
                return Ok(self.start_monitor(due, Task::always(check)));
            }
            Action::Check(check) => {
                if let Err(error) = self.check(check, || due.site()) {
                    let is_refreshed =
                        self.state.bless || self.state.refreshes_measures && check.is_recorded_measure();
                    let checker = &mut self.state.checker;
                    let value = is_refreshed.then(|| refresh::value(self.stage, checker, check)).flatten();
                    self.capture(due, Capture::Mark(value.ok_or(error)?));
                }
                let since = *active.held_since.get_or_insert(self.frame);
                match check.hold {
                    Hold::Frames(frames) if self.frame - since < frames => return Ok(Progress::Running),
                    Hold::Frames(_) => {}
                    Hold::Rest | Hold::Always => {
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
                let recorded = state
                    .goldens
                    .baselines
                    .iter()
                    .find(|(name, _)| *name == baseline.name)
                    .map(|(_, recorded)| recorded);
                let monitor = BaselineMonitor::new(
                    (**baseline).clone(),
                    recorded,
                    state.takes_baselines,
                    &state.dependencies,
                    state.fps,
                );
                let names = snapshot::type_names(&baseline.components, &baseline.exclude);
                self.assume_known(
                    due,
                    names.filter(|name| !name.starts_with('[')).chain(baseline.excluded_objects()),
                );
                return Ok(self.start_monitor(due, Task::Baseline(Box::new(monitor))));
            }
            Action::Watch { name, subject } => {
                return Ok(self.start_monitor(due, Task::watch(name.as_deref(), subject)));
            }
            Action::CheckLog(check) if is_foreseen && check.exists && state.last_words.awaits_a_line() => {
                state.last_words.add(due.site(), check, self.frame);
            }
            Action::CheckLog(check) => {
                let outcome = state.game_log.check(check, &mut active.searched, &mut state.checker.patterns);
                // The Update that ends the process may yet log the line.
                if is_foreseen && outcome.is_ok() != check.exists {
                    state.last_words.add(due.site(), check, self.frame);
                } else {
                    outcome?;
                }
            }
            Action::CheckExit { code, message, .. } => {
                let running = || {
                    EventError::mismatch(
                        format!("the game quits with {code}"),
                        "it is still running".to_owned(),
                    )
                };
                let quit = self.quit.ok_or_else(running)?;
                // The harness compares only one, so a wrong one must not give way to a right one.
                if state.exit.as_ref().is_none_or(|earlier| earlier.code == quit) {
                    let seen = (state.departure == Departure::Orderly || *code != quit).then_some(quit);
                    state.exit =
                        Some(ExpectedExit { site: due.site(), code: *code, seen, message: message.clone() });
                }
            }
            Action::Remember { name, subject } => {
                let memory = self.memory_of(subject, due)?;
                let handed_on = self
                    .state
                    .hands_on_memories
                    .then(|| Report::Remembered(name.clone(), memory.clone().into()));
                self.state.checker.remembered.insert(name.clone(), memory);
                self.state.results.outbox.extend(handed_on);
            }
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
                let stored = state
                    .goldens
                    .snapshots
                    .iter()
                    .find(|(stored, _)| stored == name)
                    .map(|(_, version)| *version);
                let version = stored.unwrap_or(u8::MAX).clamp(1, snapshot::newest_version(*kind));
                let (text, unread) = self.snapshot(*kind, selection, version, due)?;
                self.capture(due, Capture::Text { name: name.clone(), text, unread });
            }
            Action::CheckHash { selection, equals } => {
                let actual = snapshot::hash(&self.snapshot(SnapshotKind::State, selection, 1, due)?.0);
                self.capture(due, Capture::Hash { expected: equals.clone(), actual });
            }
            Action::Screenshot(shot) if self.state.captures => {
                let object = match &shot.region {
                    Region::Object(locator) => Some(find::one(self.stage, locator, HiddenText::Skip)?),
                    Region::Window | Region::Rectangle(_) => None,
                };
                let masked = masked_objects(self.stage, shot)?;
                self.stage.screenshot(due.site(), shot, object, &masked)?;
            }
            // Nobody would look at the picture.
            Action::Screenshot(_) => {}
        }
        let results = &mut self.state.results;
        let count = if due.is_conditional { &mut results.conditional_checks } else { &mut results.checks };
        *count += u64::from(due.event.action.is_check());
        Ok(Progress::Ended)
    }

    fn memory_of(&mut self, subject: &Subject, due: &DueEvent<'_>) -> Result<Memory, EventError> {
        let Subject::Object(locator) = subject else { return Memory::of_subject(self.stage, subject) };
        find::require_full_view(self.stage, locator)?;
        let count = match find::count(self.stage, locator, HiddenText::Skip) {
            // No object has a type that the game has yet to use.
            Err(Problem::UnknownType { .. }) => {
                for name in &locator.with {
                    self.state.results.assume(&due.site(), Some(TypeRole::Component), name.clone());
                }
                0
            }
            count => count?,
        };
        Ok(Memory::Number(Number::Int(count as i128)))
    }

    fn hand(&mut self, active: &Active, due: &DueEvent<'_>) -> Hand<'_> {
        let PlayerState { devices, fingers, presses_at_once, taps, .. } = &mut *self.state;
        let is_last_chance = active.waited >= due.event.action.within();
        Hand { stage: self.stage, devices, fingers, at_once: *presses_at_once, taps: *taps, is_last_chance }
    }

    fn point(
        &mut self,
        active: &mut Active,
        due: &DueEvent<'_>,
        play: impl FnOnce(&mut Pointing, Hand<'_>) -> Result<Progress, EventError>,
    ) -> Result<Progress, EventError> {
        let hand = self.hand(active, due);
        let progress = play(&mut active.pointing, hand);
        if std::mem::take(&mut active.pointing.was_restless) {
            let doubt = "the object never came to rest, so it was pressed as it moved; a shorter `within` does that sooner";
            self.state.results.doubt(due.site(), doubt.to_owned());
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

    /// Gives its text, and what it cannot hold of the game's.
    fn snapshot(
        &mut self,
        kind: SnapshotKind,
        selection: &StateSelection,
        version: u8,
        due: &DueEvent<'_>,
    ) -> Result<(String, Vec<String>), EventError> {
        let roots: Option<Vec<ObjectId>> = match &selection.root {
            Some(locator) => match find::all(self.stage, locator, HiddenText::Skip)? {
                none if none.is_empty() => return Err(find::not_found(locator).into()),
                roots => Some(roots),
            },
            None => None,
        };
        self.assume_known(due, snapshot::type_names(&selection.components, &selection.exclude));
        let (stage, roots) = (&*self.stage, roots.as_deref());
        let (body, unread) = match (kind, version) {
            (SnapshotKind::Layers, _) => (stage.layers(roots, selection)?, Vec::new()),
            (SnapshotKind::State, 1) => (snapshot::text(stage, roots, selection, Version::One)?, Vec::new()),
            (SnapshotKind::State, 2) => (snapshot::text(stage, roots, selection, Version::Two)?, Vec::new()),
            (SnapshotKind::State, _) => {
                snapshot::third::text(stage, roots, selection, &self.state.dependencies)?
            }
        };
        Ok((snapshot::header(kind, version) + &body, unread))
    }

    /// Each of these types must be known by the replay's end.
    fn assume_known<'n>(&mut self, due: &DueEvent<'_>, names: impl Iterator<Item = &'n str>) {
        let is_unknown = |name: &str| snapshot::resolve(self.stage.catalog(), name).is_err();
        for name in
            Vec::from_iter(names.filter(|name| is_unknown(name) && is_unknown(&format!("Assets<{name}>"))))
        {
            self.state.results.assume(&due.site(), None, name.to_owned());
        }
    }
}

/// Those that are shown, with their descendants.
fn masked_objects(stage: &dyn Stage, shot: &Screenshot) -> Result<Vec<ObjectId>, EventError> {
    let mut roots = Vec::new();
    for mask in &shot.mask {
        let Mask::Objects(locator) = mask else { continue };
        match find::unordered(stage, locator, HiddenText::Find)? {
            none if none.is_empty() => {
                return Err(EventError::from(find::not_found(locator)).seeking(locator));
            }
            found => roots.extend(found),
        }
    }
    let mut objects = with_descendants(stage, &roots);
    objects.retain(|&object| stage.hidden_by(object).is_none());
    Ok(objects)
}
