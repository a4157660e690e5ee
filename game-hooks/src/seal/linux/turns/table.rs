//! What each of the game's threads waits for, and whose turn is next.

use std::time::Duration;

use super::{Gate, Wait, Woken};
use crate::host;
use crate::seal::linux::{clock, lan};
use crate::seal::{Chores, Mode};
use crate::thread_state::Activity;

/// So often between two rests, a load's sleep is cut short. One that goes on beyond that waits for the game.
const MOST_HURRIES: u32 = 10_000;

pub(crate) struct Table {
    /// The first is the main thread's.
    pub(crate) seats: Vec<Seat>,
    pub(crate) holder: Option<&'static Gate>,
    /// Rises whenever a thread gets the turn.
    pub(crate) turns: u64,
    pub(crate) chores: Option<Chores>,
    new_server: NewServer,
    /// Rises whenever something may have happened that a task or a poll waits for.
    news: u64,
    /// What that was when the last round began.
    news_of_round: u64,
    /// The number of the round that must end before the main thread goes on.
    due_round: Option<u64>,
    rounds: u64,
    tickets: u64,
    hurries: u32,
    main_has_run: bool,
}

/// A further thread for the chores, which the referee starts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum NewServer {
    Needless,
    Wanted,
    Starting,
}

pub(crate) struct Seat {
    pub(crate) gate: &'static Gate,
    pub(crate) state: State,
    pub(crate) name: String,
    /// Whether it is away because it seems to wait for another thread without a pause.
    pub(crate) spins: bool,
    pub(super) role: Role,
    handle: libc::pthread_t,
    /// Its place in the queue for what it waits for.
    ticket: u64,
    alarm: Option<Alarm>,
    /// The news when it began to wait.
    news: u64,
    /// Of a server: the last that it has begun.
    round: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Game,
    /// It does the chores.
    Server,
    /// A chore has started it.
    Helper,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Running,
    Ready(Woken),
    Waiting(Wait, Mode),
    /// The main thread between two frames, with the time that the clock is to reach.
    Resting(u64),
    /// A server between two rounds.
    Idle,
    /// It has lost its turn while it slept in the kernel, and runs by itself until it next waits.
    Away,
}

/// The end of a wait.
#[derive(Clone, Copy)]
struct Alarm {
    time: u64,
    /// When that would be, if the wait took real time.
    really: Duration,
}

impl Table {
    pub(super) const EMPTY: Self = Self {
        seats: Vec::new(),
        holder: None,
        turns: 0,
        chores: None,
        new_server: NewServer::Needless,
        news: 0,
        news_of_round: 0,
        due_round: None,
        rounds: 0,
        tickets: 0,
        hurries: 0,
        main_has_run: false,
    };

    fn index_of(&self, gate: &Gate) -> Option<usize> {
        self.seats.iter().position(|seat| std::ptr::eq(seat.gate, gate))
    }

    pub(crate) fn seat_of(&mut self, gate: &Gate) -> Option<&mut Seat> {
        self.index_of(gate).map(|at| &mut self.seats[at])
    }

    /// Puts a thread at the end of the queue for this state, and takes the turn from it.
    pub(crate) fn set(&mut self, gate: &Gate, state: State) {
        self.tickets += 1;
        let (ticket, news) = (self.tickets, self.news);
        if let Some(seat) = self.seat_of(gate) {
            (seat.state, seat.ticket, seat.alarm, seat.news, seat.spins) = (state, ticket, None, news, false);
        }
        self.holder.take_if(|holder| std::ptr::eq(*holder, gate));
    }

    pub(super) fn add(&mut self, gate: &'static Gate, handle: libc::pthread_t, role: Role) {
        let (state, name) = (State::Idle, String::new());
        self.seats.push(Seat {
            gate,
            state,
            name,
            spins: false,
            role,
            handle,
            ticket: 0,
            alarm: None,
            news: 0,
            round: 0,
        });
        self.set(gate, if role == Role::Server { state } else { State::Ready(Woken::ByAnother) });
    }

    pub(super) fn add_server(&mut self, gate: &'static Gate, name: &str) {
        self.add(gate, 0, Role::Server);
        self.seat_of(gate).into_iter().for_each(|seat| name.clone_into(&mut seat.name));
        self.new_server = NewServer::Needless;
    }

    pub(super) fn remove(&mut self, gate: &Gate) {
        self.set(gate, State::Away);
        let Some(Seat { handle, .. }) = self.index_of(gate).map(|at| self.seats.remove(at)) else { return };
        self.note_news();
        self.wake_waiting(Wait::Join(handle), u32::MAX);
    }

    pub(super) fn forget_others(&mut self) {
        self.seats.truncate(1);
        (self.seats[0].state, self.holder, self.new_server) =
            (State::Running, Some(self.seats[0].gate), NewServer::Needless);
    }

    /// The chores, if the caller is to start a thread for them.
    pub(crate) fn take_wish_for_server(&mut self) -> Option<Chores> {
        let chores = self.chores.filter(|_| self.new_server == NewServer::Wanted)?;
        self.new_server = NewServer::Starting;
        Some(chores)
    }

    /// Whether a frame waits, and no thread or load could end that.
    pub(crate) fn is_stalled(&self) -> bool {
        let is_loading = |seat: &Seat| seat.role != Role::Game && seat.state == State::Away;
        let waits = |main: &Seat| match main.state {
            State::Waiting(_, mode) => mode == Mode::Game,
            state => state == State::Away && main.gate.activity() == Activity::Asleep(libc::SYS_epoll_pwait),
        };
        self.holder.is_none()
            && self.due_round.is_none()
            && self.seats.first().is_some_and(waits)
            && !self.seats.iter().any(|seat| is_loading(seat) || seat.runs_by_itself())
    }

    /// Gives the turn back to the main thread, if that has lost it and no other has it. A frame that was once slow to get an
    /// answer then goes on as any other, and what it wakes waits for its end.
    pub(super) fn return_free_turn(&mut self) {
        if let Some(main) = self
            .seats
            .first_mut()
            .filter(|main| main.state == State::Away && !main.spins && self.holder.is_none())
        {
            (main.state, self.holder, self.turns) = (State::Running, Some(main.gate), self.turns + 1);
        }
    }

    /// Since this was last asked.
    pub(crate) fn take_main_has_run(&mut self) -> bool {
        std::mem::take(&mut self.main_has_run)
    }

    pub(crate) fn note_news(&mut self) {
        self.news += 1;
    }

    pub(crate) fn ask_for_round(&mut self) {
        self.due_round = self.chores.map(|_| self.rounds + 1);
    }

    /// Says whether there is anything to wait for.
    pub(super) fn begin_wait(&mut self, gate: &Gate, wait: Wait, end: Option<u64>, mode: Mode) -> bool {
        match wait {
            Wait::Join(handle) if self.seats.iter().all(|seat| seat.handle != handle) => return false,
            Wait::Poll { is_retry: true } => {}
            _ => self.note_news(),
        }
        let was = self.seat_of(gate).and_then(|seat| seat.alarm);
        self.set(
            gate,
            if wait == Wait::Turn { State::Ready(Woken::ByAnother) } else { State::Waiting(wait, mode) },
        );
        let new = |time: u64| Alarm {
            time,
            really: host::now().saturating_add(Duration::from_nanos(time.saturating_sub(clock::now()))),
        };
        // One that is centuries off stands for none.
        let alarm = end
            .filter(|time| *time < u64::MAX)
            .map(|time| was.filter(|was| was.time == time).unwrap_or_else(|| new(time)));
        self.seat_of(gate).into_iter().for_each(|seat| seat.alarm = alarm);
        true
    }

    pub(super) fn begin_rest(&mut self, until: u64, with_chores: bool) {
        self.note_news();
        self.set(self.seats[0].gate, State::Resting(until));
        self.hurries = 0;
        if with_chores {
            self.ask_for_round();
        }
    }

    pub(super) fn end_round(&mut self, gate: &Gate) {
        let round = self.seat_of(gate).map_or(0, |seat| seat.round);
        self.due_round.take_if(|due| round >= *due);
        self.set(gate, State::Idle);
        // A task may have written to what a poll looks at. That is no reason for another round.
        self.news_of_round += u64::from(self.news_of_round == self.news);
        self.note_news();
    }

    pub(super) fn wake(&mut self, address: usize, most: u32) -> u32 {
        self.wake_waiting(Wait::Futex(address), most)
    }

    fn wake_waiting(&mut self, wait: Wait, most: u32) -> u32 {
        let waits = |seat: &Seat| matches!(seat.state, State::Waiting(own, _) if own == wait);
        let mut woken = 0;
        while let Some(at) = self.first(waits).filter(|_| woken < most) {
            self.set(self.seats[at].gate, State::Ready(Woken::ByAnother));
            woken += 1;
        }
        woken
    }

    /// Wakes the thread whose sleep would have ended first by the real clock, if it would have. Only its own time moves on.
    pub(crate) fn wake_overdue(&mut self) {
        let alarms = self.seats.iter().filter_map(|seat| Some((seat.alarm?.really, seat.gate)));
        if let Some((_, gate)) =
            alarms.min_by_key(|(really, _)| *really).filter(|(really, _)| *really <= host::now())
        {
            self.set(gate, State::Ready(Woken::ByTime));
        }
    }

    fn first(&self, is_wanted: impl Fn(&Seat) -> bool) -> Option<usize> {
        (0..self.seats.len()).filter(|&at| is_wanted(&self.seats[at])).min_by_key(|&at| self.seats[at].ticket)
    }

    fn first_alarm(&self, is_wanted: impl Fn(&Seat) -> bool) -> Option<(usize, Alarm)> {
        let wanted = self.seats.iter().enumerate().filter(|(_, seat)| is_wanted(seat));
        let alarms = wanted.filter_map(|(at, seat)| Some((at, seat.alarm?)));
        alarms.min_by_key(|&(at, alarm)| (alarm.time, self.seats[at].ticket))
    }

    /// Gives the turn to the next thread, if it is free and one can use it.
    pub(super) fn give_turn(&mut self) -> Option<(&'static Gate, Woken)> {
        let (at, woken) = self.holder.is_none().then(|| self.next())??;
        self.main_has_run |= at == 0;
        let seat = &mut self.seats[at];
        // A poll that looks again keeps its alarm.
        seat.alarm.take_if(|_| woken == Woken::ByTime);
        (seat.state, self.holder, self.turns) = (State::Running, Some(seat.gate), self.turns + 1);
        Some((seat.gate, woken))
    }

    fn next(&mut self) -> Option<(usize, Woken)> {
        if let Some(at) = self.first(|seat| matches!(seat.state, State::Ready(_))) {
            return Some((
                at,
                if let State::Ready(woken) = self.seats[at].state { woken } else { Woken::ByAnother },
            ));
        }
        let polls = |seat: &Seat| matches!(seat.state, State::Waiting(Wait::Poll { .. }, _));
        if let Some(at) = self.first(|seat| polls(seat) && seat.news != self.news) {
            return Some((at, Woken::ByAnother));
        }
        let is_in_round = |seat: &Seat| seat.role == Role::Server && seat.state != State::Idle;
        if self.seats.iter().any(is_in_round) && self.chores.is_some_and(|chores| (chores.is_loading)()) {
            if self.seats.iter().any(|seat| seat.role != Role::Game && seat.state == State::Away) {
                return None;
            }
            if let Some((at, _)) =
                self.first_alarm(|seat| seat.role != Role::Game).filter(|_| self.hurries < MOST_HURRIES)
            {
                self.hurries += 1;
                return Some((at, Woken::ByTime));
            }
        }
        let main = self.seats.first()?.state;
        if matches!(main, State::Waiting(..)) && self.news_of_round != self.news {
            self.ask_for_round();
        }
        if self.due_round.is_some() {
            return self.begin_round();
        }
        let alarm = self.first_alarm(|_| true);
        let (at, time, woken) = match (main, alarm) {
            (State::Resting(until), Some((at, alarm))) if alarm.time <= until => {
                (at, alarm.time, Woken::ByTime)
            }
            (State::Resting(until), _) if !self.seats.iter().any(Seat::runs_by_itself) => {
                (0, until, Woken::ByAnother)
            }
            (State::Waiting(_, Mode::Game), Some((at, alarm))) if lan::is_in_use() => {
                clock::is_near_for_peer(alarm.time).then_some((at, alarm.time, Woken::ByTime))?
            }
            (State::Waiting(wait, Mode::Game), Some((at, alarm))) => {
                // The answer may come from outside, which keeps real time.
                let may_be_answered = wait != Wait::Sleep
                    && self.seats.iter().any(|seat| polls(seat) || seat.state == State::Away);
                (!may_be_answered && clock::is_near(alarm.time) || alarm.really <= host::now())
                    .then_some((at, alarm.time, Woken::ByTime))?
            }
            _ => return None,
        };
        clock::advance(time);
        Some((at, woken))
    }

    fn begin_round(&mut self) -> Option<(usize, Woken)> {
        let Some(at) = self.seats.iter().position(|seat| seat.state == State::Idle) else {
            if self.new_server == NewServer::Needless {
                self.new_server = NewServer::Wanted;
            }
            return None;
        };
        self.rounds += 1;
        (self.seats[at].round, self.news_of_round) = (self.rounds, self.news);
        Some((at, Woken::ByAnother))
    }
}

impl Seat {
    pub(crate) fn runs_by_itself(&self) -> bool {
        self.state == State::Away && self.gate.activity() == Activity::Busy
    }
}
