//! When events start and end. It knows strips and clocks, and nothing of what an event does.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use retake_format::model::{Action, Event, Replay, Role, Start, StripId};
use retake_format::source::Place;
use retake_protocol::Site;

/// What an event says of itself on a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    Running,
    /// It stops the clock of its strip.
    Waiting,
    Ended,
}

/// Finds an event again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EventId(StripId, usize);

impl EventId {
    pub(crate) fn of(self, replay: &Replay) -> &Event {
        &replay.strip(self.0)[self.1]
    }
}

/// An event whose turn it is.
pub(crate) struct DueEvent<'a> {
    pub(crate) id: EventId,
    pub(crate) event: &'a Event,
    /// The places of the events around it, outermost first.
    pub(crate) around: &'a [Place],
    /// The frame on which it started.
    pub(crate) started: u64,
    /// Whether it is inside an `If` or an `Until`.
    pub(crate) is_conditional: bool,
    /// Of a gate: how often the events inside it have begun, and whether they have since ended.
    pub(crate) rounds: u64,
    pub(crate) is_round_over: bool,
    /// The gate around it has ended, and it has not.
    pub(crate) is_cut_short: bool,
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

    pub(crate) fn site(&self) -> Site {
        site(self.event.place, self.around)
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

/// An enclosing element in another file than the next one in is an include.
fn site(place: Place, around: &[Place]) -> Site {
    let mut via: Vec<Place> = Vec::new();
    for outer in around.iter().rev() {
        if outer.file != via.last().unwrap_or(&place).file {
            via.push(*outer);
        }
    }
    Site { place, via }
}

/// Does what events say.
pub(crate) trait Executor {
    /// What it keeps of an event while that runs.
    type Active;

    fn begin(&mut self, due: &DueEvent<'_>) -> Self::Active;

    /// Called on each frame from the first until the event ends. An event with children ends with them,
    /// whatever this says, and is not called on that frame.
    ///
    /// A [gate](Action::is_gate) is called before its children, which are played only if it is `Running`, and are cut
    /// short if it has `Ended`. Unless it is an `Until`, it is called again as soon as they have ended.
    fn play(&mut self, active: &mut Self::Active, due: &DueEvent<'_>) -> Progress;

    fn end(&mut self, active: Self::Active, due: &DueEvent<'_>);
}

#[derive(Clone)]
pub(crate) struct Timeline<Active> {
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
}

/// What every strip needs to play a frame.
struct Pass<'a, P> {
    schedule: &'a Schedule,
    frame: u64,
    around: Around,
    executor: &'a mut P,
}

impl<Active> Timeline<Active> {
    pub(crate) fn new(replay: Arc<Replay>) -> Self {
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
    pub(crate) fn play(&mut self, frame: u64, executor: &mut impl Executor<Active = Active>) {
        self.root.play(&mut Pass { schedule: &self.schedule, frame, around: Around::default(), executor });
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.root.unended == 0
    }

    /// That of the root strip, unless it stands still.
    pub(crate) fn clock(&self) -> Option<u64> {
        self.root.waiting.is_none().then_some(self.root.clock)
    }

    /// Visits every event that has started and not ended, each before those inside it.
    pub(crate) fn visit_running(&self, visit: &mut dyn FnMut(&DueEvent<'_>)) {
        self.root.visit_running(&self.schedule.replay, &mut Around::default(), visit);
    }

    /// Visits what is kept of every event that has started and not ended.
    pub(crate) fn visit_active(&mut self, visit: &mut dyn FnMut(&mut Active)) {
        let mut open = vec![&mut self.root];
        while let Some(strip) = open.pop() {
            for running in &mut strip.running {
                visit(&mut running.active);
                open.extend(running.children.as_deref_mut());
            }
        }
    }

    /// The `CheckExit` that is waiting, or that comes next after input which has all begun.
    pub(crate) fn due_exit(&self) -> Option<EventId> {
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
                let id = EventId(self.id, index);
                let event = id.of(&pass.schedule.replay);
                let active =
                    pass.executor.begin(&DueEvent::new(id, &pass.schedule.replay, &pass.around, pass.frame));
                let parallel = event.action == Action::Parallel;
                let children =
                    event.children.map(|strip| Box::new(Self::new(pass.schedule, strip, parallel)));
                let repeats_left = event.action.repeats().saturating_sub(1);
                let at = self.running.partition_point(|running| running.index < index);
                self.running.insert(
                    at,
                    Running { index, started: pass.frame, active, children, repeats_left, rounds: 0 },
                );
                turn += usize::from(self.play_event(at, pass));
            } else if next_running.is_some() {
                turn += usize::from(self.play_event(turn, pass));
            } else {
                return;
            }
        }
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
            visit(&running.due(id, replay, around));
            if let Some(children) = &running.children {
                around.enter(id.of(replay));
                children.visit_running(replay, around, visit);
                around.leave(id.of(replay));
            }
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
