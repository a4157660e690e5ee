//! What the timeline has done so far, so that another replay which would have done the same can take over.

use std::iter::Peekable;
use std::slice;
use std::sync::Arc;

use retake_format::model::{Action, Event, Replay, Role};
use retake_format::source::Place;
use retake_format::timeline::{DueEvent, Executor, Progress, Timeline};
use retake_protocol::{Report, SearchReport};

use super::cues::Turn;
use super::execute::{Active, Bookmark, Execution};
use super::pads::pads_from_the_start;
use super::{Devices, Player};
use crate::maps::HashMap;

/// Every step of the events that the game could notice, in order.
#[derive(Clone, Default)]
pub(super) struct Journal(Vec<Entry>);

#[derive(Clone)]
struct Entry {
    frame: u64,
    /// The index of the entry with which its event began.
    serial: usize,
    step: Change,
}

#[derive(Clone)]
enum Change {
    Began(Box<Event>),
    /// Only of events whose length the game decides.
    Became(Progress),
    Ended,
}

fn is_unnoticed(action: &Action) -> bool {
    action.role() == Role::Container || matches!(action, Action::Wait { .. })
}

/// Whether it lasts its least length, and does nothing on a frame that depends on how long that is.
fn is_open_ended(action: &Action) -> bool {
    matches!(
        action,
        Action::Key(_)
            | Action::Mouse { .. }
            | Action::Scroll { .. }
            | Action::Look { .. }
            | Action::Touch { to: None, .. }
            | Action::Deltas { .. }
    ) || action.channel().is_some()
}

/// What an event does in its first `age` frames, apart from ending.
fn beginning(action: &Action, age: u64) -> Action {
    let mut action = action.clone();
    match &mut action {
        Action::Path { samples, .. } => samples.retain(|sample| sample.offset < age),
        Action::Deltas { nanos } => nanos.truncate(age as usize),
        Action::Key(press) => press.repeats.retain(|repeat| *repeat < age),
        _ => {}
    }
    if is_open_ended(&action)
        && let Some(duration) = action.duration_mut()
    {
        *duration = 0;
    }
    action
}

/// Plays a frame, and writes it down.
struct Writer<'a, 'e> {
    execution: &'a mut Execution<'e>,
    journal: &'a mut Journal,
    began: Vec<Place>,
}

impl Journal {
    pub(super) fn play(
        &mut self,
        timeline: &mut Timeline<Active>,
        turn: Turn,
        execution: &mut Execution<'_>,
    ) {
        let frame = execution.frame;
        let mut writer = Writer { execution, journal: self, began: Vec::new() };
        turn.play(timeline, frame, &mut writer);
        if !writer.began.is_empty() {
            writer
                .execution
                .state
                .results
                .outbox
                .push(Report::Search(SearchReport::Began(frame, writer.began)));
        }
    }
}

impl Writer<'_, '_> {
    fn note(&mut self, serial: Option<usize>, step: Change) {
        self.journal.0.extend(serial.map(|serial| Entry { frame: self.execution.frame, serial, step }));
    }
}

impl Executor for Writer<'_, '_> {
    type Active = Active;

    fn begin(&mut self, due: &DueEvent<'_>) -> Active {
        let mut active = self.execution.begin(due);
        self.began.push(due.event.place);
        active.bookmark.serial = (!is_unnoticed(&due.event.action)).then_some(self.journal.0.len());
        self.note(active.bookmark.serial, Change::Began(Box::new(due.event.clone())));
        active
    }

    fn play(&mut self, active: &mut Active, due: &DueEvent<'_>) -> Progress {
        let progress = self.execution.play(active, due);
        if active.bookmark.progress.replace(progress) != Some(progress) && !is_open_ended(&due.event.action) {
            self.note(active.bookmark.serial, Change::Became(progress));
        }
        progress
    }

    fn end(&mut self, active: Active, due: &DueEvent<'_>) {
        self.note(active.bookmark.serial, Change::Ended);
        self.execution.end(active, due);
    }
}

/// Goes through another replay with no game, and holds each step against the journal.
struct Rehearsal<'a> {
    entries: Peekable<slice::Iter<'a, Entry>>,
    frame: u64,
    /// The frame on which the other replay is to take over.
    last_frame: u64,
    is_alike: bool,
    began: Vec<(Place, u64)>,
}

impl<'a> Rehearsal<'a> {
    /// The next entry, if it is of this frame and fits.
    fn take(&mut self, fits: impl FnOnce(&Entry) -> bool) -> Option<&'a Entry> {
        self.entries.next_if(|entry| entry.frame == self.frame && fits(entry))
    }
}

impl Executor for Rehearsal<'_> {
    type Active = Active;

    fn begin(&mut self, due: &DueEvent<'_>) -> Active {
        let (new, age, mut active) = (due.event, self.last_frame - self.frame, Active::default());
        self.began.push((new.place, self.frame));
        // Its steps do not tell how far the events inside it have come.
        self.is_alike &= !new.action.is_gate();
        if !is_unnoticed(&new.action) {
            let is_same = |old: &Event| {
                old.place == new.place
                    && (old.action == new.action
                        || beginning(&old.action, age) == beginning(&new.action, age))
            };
            let entry = self.take(|entry| matches!(&entry.step, Change::Began(old) if is_same(old)));
            active.bookmark.serial = entry.map(|entry| entry.serial);
            self.is_alike &= entry.is_some();
        }
        active
    }

    fn play(&mut self, active: &mut Active, due: &DueEvent<'_>) -> Progress {
        let (action, Bookmark { serial, progress }) = (&due.event.action, &mut active.bookmark);
        if serial.is_none() || is_open_ended(action) {
            let goes_on = self.frame - due.started < action.least_length();
            return if goes_on { Progress::Running } else { Progress::Ended };
        }
        let entry =
            self.take(|entry| Some(entry.serial) == *serial && matches!(entry.step, Change::Became(_)));
        if let Some(Entry { step: Change::Became(now), .. }) = entry {
            *progress = Some(*now);
        }
        progress.unwrap_or(Progress::Running)
    }

    fn end(&mut self, active: Active, _: &DueEvent<'_>) {
        if let Some(serial) = active.bookmark.serial {
            self.is_alike &=
                self.take(|entry| entry.serial == serial && matches!(entry.step, Change::Ended)).is_some();
        }
    }
}

/// Another replay, brought to the present frame.
pub(crate) struct Successor {
    replay: Arc<Replay>,
    until: Option<u64>,
    timeline: Timeline<Active>,
    began: Vec<(Place, u64)>,
}

impl Player {
    /// `None` if the game would not be as it is now, had it played `replay`. A fresh player takes any.
    pub(crate) fn rehearse(&self, replay: Replay, until: Option<u64>) -> Option<Successor> {
        let has_same_pads = pads_from_the_start(&replay).eq(pads_from_the_start(&self.replay));
        let replay = Arc::new(replay);
        let mut timeline = Timeline::new(Arc::clone(&replay));
        let mut rehearsal = Rehearsal {
            entries: self.journal.as_ref()?.0.iter().peekable(),
            frame: 0,
            last_frame: self.frame,
            is_alike: self.is_fresh() || has_same_pads && until.is_none_or(|until| until >= self.frame),
            began: Vec::new(),
        };
        while rehearsal.is_alike && rehearsal.frame < self.frame {
            let frame = rehearsal.frame;
            timeline.play(frame, &mut rehearsal);
            let is_over = timeline.has_ended() && frame >= replay.settings.frames;
            rehearsal.is_alike &= !is_over && rehearsal.take(|_| true).is_none();
            rehearsal.frame += 1;
        }
        rehearsal.is_alike.then_some(Successor { replay, until, timeline, began: rehearsal.began })
    }

    /// Goes on with the other replay.
    pub(crate) fn hand_over(&mut self, successor: Successor) {
        let Successor { replay, until, mut timeline, began } = successor;
        let mut running = HashMap::default();
        self.timeline.visit_active(&mut |active| {
            running.extend(active.bookmark.serial.map(|serial| (serial, std::mem::take(active))));
        });
        timeline.visit_active(&mut |active| {
            *active = active.bookmark.serial.and_then(|serial| running.remove(&serial)).unwrap_or_default();
        });
        if self.is_fresh() {
            self.state.devices = Devices::with_pads(pads_from_the_start(&replay));
        }
        self.replace_replay(replay, timeline);
        self.until = until;
        self.state.results.outbox.push(Report::Search(SearchReport::Resumed(began)));
    }
}
