//! When events start and end. It knows strips and clocks, and nothing of what an event does.

mod cues;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use crate::model::{Action, Event, Replay, Role, Start, StripId};
use crate::place::{Place, Site};

/// What an event says of itself on a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It goes on.
    Running,
    /// It stops the clock of its strip.
    Waiting,
    /// The next event may start on the same frame.
    Ended,
}

/// Finds an event again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EventId(StripId, usize);

impl EventId {
    /// Its position in its strip.
    pub fn index(self) -> usize {
        self.1
    }

    /// The event.
    pub fn of(self, replay: &Replay) -> &Event {
        &replay.strip(self.0)[self.1]
    }
}

/// An event whose turn it is.
pub struct DueEvent<'a> {
    /// Finds it again.
    pub id: EventId,
    /// The event itself.
    pub event: &'a Event,
    /// The places of the events around it, outermost first.
    pub around: &'a [Place],
    /// The frame on which it started.
    pub started: u64,
    /// Whether it is inside an `If` or an `Until`.
    pub is_conditional: bool,
    /// Of a gate: how often the events inside it have begun.
    pub rounds: u64,
    /// Whether they have since ended.
    pub is_round_over: bool,
    /// The gate around it has ended, and it has not.
    pub is_cut_short: bool,
}

impl<'a> DueEvent<'a> {
    fn new(id: EventId, replay: &'a Replay, around: &'a Around, started: u64) -> Self {
        Self {
            id,
            event: id.of(replay),
            around: &around.places,
            started,
            is_conditional: around.conditions > 0,
            rounds: 0,
            is_round_over: false,
            is_cut_short: false,
        }
    }

    /// Where it is written.
    pub fn site(&self) -> Site {
        Site::inside(self.event.place, self.around)
    }
}

/// The events around one.
#[derive(Default)]
struct Around {
    places: Vec<Place>,
    /// How many of them are conditional.
    conditions: usize,
}

impl Around {
    fn enter(&mut self, event: &Event) {
        self.places.push(event.place);
        self.conditions += usize::from(event.action.is_conditional());
    }

    fn leave(&mut self, event: &Event) {
        self.places.pop();
        self.conditions -= usize::from(event.action.is_conditional());
    }
}

/// Does what events say.
pub trait Executor {
    /// What it keeps of an event while that runs.
    type Active;

    /// Called once, before its first [`Self::play`].
    fn begin(&mut self, due: &DueEvent<'_>) -> Self::Active;

    /// Called on each frame from the first until the event ends. An event with children ends with them,
    /// whatever this says, and is not called on that frame.
    ///
    /// A [gate](Action::is_gate) is called before its children, which are played only if it is `Running`, and are cut
    /// short if it has `Ended`. Unless it is an `Until`, it is called again as soon as they have ended.
    fn play(&mut self, active: &mut Self::Active, due: &DueEvent<'_>) -> Progress;

    /// Called once, after those inside it have ended.
    fn end(&mut self, active: Self::Active, due: &DueEvent<'_>);
}

/// One playing of a replay.
#[derive(Clone)]
pub struct Timeline<Active> {
    schedule: Schedule,
    root: StripRun<Active>,
}

/// The replay, and for each strip its events with a fixed start, by time and then by index.
#[derive(Clone)]
struct Schedule {
    replay: Arc<Replay>,
    fixed: Arc<[Vec<(u64, usize)>]>,
}

/// One playing of one strip.
#[derive(Clone)]
struct StripRun<Active> {
    id: StripId,
    parallel: bool,
    clock: u64,
    /// Counts into the strip's fixed starts.
    next_fixed: usize,
    /// Events whose start became known while playing, by time and then by index.
    due: BinaryHeap<Reverse<(u64, usize)>>,
    /// In document order.
    running: Vec<Running<Active>>,
    unended: usize,
    /// The index of the event that has stopped the clock.
    waiting: Option<usize>,
    fresh: bool,
}

#[derive(Clone)]
struct Running<Active> {
    index: usize,
    started: u64,
    active: Active,
    children: Option<Box<StripRun<Active>>>,
    repeats_left: u64,
    /// As in [`DueEvent`].
    rounds: u64,
    /// Of a cue: the places of the events around it in the whole replay.
    outer: Vec<Place>,
}

/// What every strip needs to play a frame.
struct Pass<'a, P> {
    schedule: &'a Schedule,
    frame: u64,
    around: Around,
    executor: &'a mut P,
}

impl<Active> Timeline<Active> {
    /// Before its first frame.
    pub fn new(replay: Arc<Replay>) -> Self {
        let fixed_starts = |events: &Vec<Event>| {
            let fixed = |(index, event): (usize, &Event)| match event.start {
                Start::At(time) => Some((time, index)),
                Start::After(_) => None,
            };
            let mut starts: Vec<_> = events.iter().enumerate().filter_map(fixed).collect();
            starts.sort_unstable();
            starts
        };
        let schedule = Schedule { fixed: replay.strips.iter().map(fixed_starts).collect(), replay };
        Self { root: StripRun::new(&schedule, StripId::ROOT, false), schedule }
    }

    /// Plays one frame. Frames must follow each other without a gap.
    pub fn play(&mut self, frame: u64, executor: &mut impl Executor<Active = Active>) {
        self.root.play(&mut Pass { schedule: &self.schedule, frame, around: Around::default(), executor });
    }

    /// Whether no event runs or is yet to start.
    pub fn has_ended(&self) -> bool {
        self.root.unended == 0
    }

    /// That of the root strip, unless it stands still.
    pub fn clock(&self) -> Option<u64> {
        self.root.waiting.is_none().then_some(self.root.clock)
    }

    /// Visits every event that has started and not ended, each before those inside it.
    pub fn visit_running(&self, visit: &mut dyn FnMut(&DueEvent<'_>)) {
        self.root.visit_running(&self.schedule.replay, &mut Around::default(), visit);
    }

    /// Visits what is kept of every event that has started and not ended.
    pub fn visit_active(&mut self, visit: &mut dyn FnMut(&mut Active)) {
        let mut open = vec![&mut self.root];
        while let Some(strip) = open.pop() {
            for running in &mut strip.running {
                visit(&mut running.active);
                open.extend(running.children.as_deref_mut());
            }
        }
    }

    /// The `CheckExit` that is waiting, or that comes next after input which has all begun.
    pub fn due_exit(&self) -> Option<EventId> {
        self.root.due_exit(&self.schedule.replay)
    }
}

impl<Active> StripRun<Active> {
    fn new(schedule: &Schedule, id: StripId, parallel: bool) -> Self {
        let events = schedule.replay.strip(id);
        let starters = events.iter().enumerate().take(if parallel { usize::MAX } else { 1 });
        let due = starters.filter_map(|(index, event)| match event.start {
            Start::After(delay) => Some(Reverse((delay, index))),
            Start::At(_) => None,
        });
        Self {
            id,
            parallel,
            clock: 0,
            next_fixed: 0,
            due: due.collect(),
            running: Vec::new(),
            unended: events.len(),
            waiting: None,
            fresh: true,
        }
    }

    /// Goes through what runs and what is due, in document order.
    fn play(&mut self, pass: &mut Pass<'_, impl Executor<Active = Active>>) {
        if !std::mem::take(&mut self.fresh) && self.waiting.is_none() {
            self.clock += 1;
        }
        // Those before this position have had their turn.
        let mut turn = 0;
        loop {
            let next_running = self.running.get(turn).map(|running| running.index);
            if let Some(index) = self.take_due(pass.schedule, next_running) {
                let at = self.begin(index, Vec::new(), pass);
                turn += usize::from(self.play_event(at, pass));
            } else if next_running.is_some() {
                turn += usize::from(self.play_event(turn, pass));
            } else {
                return;
            }
        }
    }

    /// Puts an event among those that run, and gives its position.
    fn begin(
        &mut self,
        index: usize,
        outer: Vec<Place>,
        pass: &mut Pass<'_, impl Executor<Active = Active>>,
    ) -> usize {
        let id = EventId(self.id, index);
        let event = id.of(&pass.schedule.replay);
        let active = pass.executor.begin(&DueEvent::new(id, &pass.schedule.replay, &pass.around, pass.frame));
        let parallel = event.action == Action::Parallel;
        let children = event.children.map(|strip| Box::new(Self::new(pass.schedule, strip, parallel)));
        let repeats_left = event.action.repeats().saturating_sub(1);
        let at = self.running.partition_point(|running| running.index <= index);
        let started = pass.frame;
        self.running.insert(at, Running { index, started, active, children, repeats_left, rounds: 0, outer });
        at
    }

    /// The next event to start now, if it is above the event with index `before`.
    fn take_due(&mut self, schedule: &Schedule, before: Option<usize>) -> Option<usize> {
        let fixed = schedule.fixed[self.id.0 as usize].get(self.next_fixed).copied();
        let first = fixed.into_iter().chain(self.due.peek().map(|due| due.0)).min();
        let (_, index) = first.filter(|&(time, index)| {
            self.waiting.is_none() && time <= self.clock && before.is_none_or(|before| index < before)
        })?;
        if first == fixed {
            self.next_fixed += 1;
        } else {
            self.due.pop();
        }
        Some(index)
    }

    /// Plays the running event at this position, and says whether it is still running.
    fn play_event(&mut self, at: usize, pass: &mut Pass<'_, impl Executor<Active = Active>>) -> bool {
        let depth = pass.around.places.len();
        pass.around.places.extend(&self.running[at].outer);
        let is_running = self.play_in_place(at, pass);
        pass.around.places.truncate(depth);
        is_running
    }

    fn play_in_place(&mut self, at: usize, pass: &mut Pass<'_, impl Executor<Active = Active>>) -> bool {
        let running = &mut self.running[at];
        let (index, schedule) = (running.index, pass.schedule);
        let id = EventId(self.id, index);
        let progress = if id.of(&schedule.replay).action.is_gate() {
            running.play_gate(id, pass)
        } else {
            running.play(id, pass)
        };
        if progress == Progress::Waiting && !self.parallel {
            self.waiting = Some(index);
        } else if self.waiting == Some(index) {
            self.waiting = None;
        }
        if progress != Progress::Ended {
            return true;
        }
        self.running.remove(at).end(id, false, pass);
        self.unended -= 1;
        if !self.parallel
            && let Some(Event { start: Start::After(delay), .. }) =
                pass.schedule.replay.strip(self.id).get(index + 1)
        {
            self.due.push(Reverse((self.clock.saturating_add(*delay), index + 1)));
        }
        false
    }

    fn visit_running(&self, replay: &Replay, around: &mut Around, visit: &mut dyn FnMut(&DueEvent<'_>)) {
        for running in &self.running {
            let id = EventId(self.id, running.index);
            let depth = around.places.len();
            around.places.extend(&running.outer);
            visit(&running.due(id, replay, around));
            if let Some(children) = &running.children {
                around.enter(id.of(replay));
                children.visit_running(replay, around, visit);
                around.leave(id.of(replay));
            }
            around.places.truncate(depth);
        }
    }

    fn due_exit(&self, replay: &Replay) -> Option<EventId> {
        let events = replay.strip(self.id);
        let exit_at = |index: usize| {
            matches!(events.get(index)?.action, Action::CheckExit { .. }).then_some(EventId(self.id, index))
        };
        self.running.iter().find_map(|running| {
            let follows = events.get(running.index + 1).is_some_and(|next| next.start == Start::After(0));
            let next =
                || exit_at(running.index + 1).filter(|_| follows && running.is_last_input(self.id, replay));
            exit_at(running.index).or_else(next).or_else(|| running.children.as_ref()?.due_exit(replay))
        })
    }
}

impl<Active> Running<Active> {
    fn due<'a>(&self, id: EventId, replay: &'a Replay, around: &'a Around) -> DueEvent<'a> {
        let is_round_over = self.children.as_ref().is_some_and(|children| children.unended == 0);
        DueEvent { rounds: self.rounds, is_round_over, ..DueEvent::new(id, replay, around, self.started) }
    }

    fn execute(&mut self, id: EventId, pass: &mut Pass<'_, impl Executor<Active = Active>>) -> Progress {
        let due = self.due(id, &pass.schedule.replay, &pass.around);
        pass.executor.play(&mut self.active, &due)
    }

    fn play(&mut self, id: EventId, pass: &mut Pass<'_, impl Executor<Active = Active>>) -> Progress {
        match self.play_children(id.of(&pass.schedule.replay), pass) {
            Some(true) => Progress::Ended,
            Some(false) => {
                self.execute(id, pass);
                Progress::Running
            }
            None => self.execute(id, pass),
        }
    }

    fn play_gate(&mut self, id: EventId, pass: &mut Pass<'_, impl Executor<Active = Active>>) -> Progress {
        let event = id.of(&pass.schedule.replay);
        let mut progress = self.execute(id, pass);
        if progress == Progress::Running {
            let is_new = self.children.as_ref().is_some_and(|children| children.fresh);
            self.rounds += u64::from(is_new);
            let has_ended = self.play_children(event, pass) != Some(false);
            if !matches!(event.action, Action::Until(_)) {
                progress = if has_ended { self.execute(id, pass) } else { progress };
            } else if has_ended {
                self.renew_children(pass.schedule);
                // At most one round begins on a frame, so that one which takes no time lets the game run.
                if !is_new {
                    self.rounds += 1;
                    if self.play_children(event, pass) == Some(true) {
                        self.renew_children(pass.schedule);
                    }
                }
            }
        }
        if progress == Progress::Running && event.action.is_conditional() {
            Progress::Waiting
        } else {
            progress
        }
    }

    fn renew_children(&mut self, schedule: &Schedule) {
        if let Some(children) = self.children.as_deref_mut() {
            *children = StripRun::new(schedule, children.id, children.parallel);
        }
    }

    /// Ends it, and before that whatever still runs inside it.
    fn end(mut self, id: EventId, is_cut_short: bool, pass: &mut Pass<'_, impl Executor<Active = Active>>) {
        let event = id.of(&pass.schedule.replay);
        if let Some(children) = self.children.as_deref_mut() {
            pass.around.enter(event);
            for running in children.running.drain(..).rev() {
                let inner = EventId(children.id, running.index);
                running.end(inner, true, pass);
            }
            pass.around.leave(event);
        }
        let due = DueEvent { is_cut_short, ..self.due(id, &pass.schedule.replay, &pass.around) };
        pass.executor.end(self.active, &due);
    }

    /// Whether its children have ended, if it has any.
    fn play_children(
        &mut self,
        event: &Event,
        pass: &mut Pass<'_, impl Executor<Active = Active>>,
    ) -> Option<bool> {
        let children = self.children.as_deref_mut()?;
        pass.around.enter(event);
        children.play(pass);
        while children.unended == 0
            && self.repeats_left > 0
            && !pass.schedule.replay.strip(children.id).is_empty()
        {
            self.repeats_left -= 1;
            *children = StripRun::new(pass.schedule, children.id, children.parallel);
            children.play(pass);
        }
        pass.around.leave(event);
        Some(children.unended == 0)
    }

    /// Whether nothing is left of it but input that has begun.
    fn is_last_input(&self, strip: StripId, replay: &Replay) -> bool {
        match &self.children {
            Some(children) => {
                self.repeats_left == 0
                    && children.unended == children.running.len()
                    && children.waiting.is_none()
                    && children.running.iter().all(|running| running.is_last_input(children.id, replay))
            }
            None => replay.strip(strip)[self.index].action.role() == Role::Input,
        }
    }
}

#[cfg(test)]
mod tests;
