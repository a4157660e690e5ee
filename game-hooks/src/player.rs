//! The player: plays a replay against any [`Stage`], one frame at a time. It knows no engine, and it
//! touches no file, clock, socket or global. [`Player::step`] never blocks, so anything can drive it.

mod absences;
mod aim;
mod checker;
mod clipboard;
mod conditions;
mod cues;
mod curve;
mod devices;
mod drag;
mod error;
mod execute;
mod exit;
mod game_log;
mod hand;
mod history;
mod input;
mod journal;
mod last_words;
mod layout;
mod leaks;
mod memory;
mod pads;
mod pointer;
mod refresh;
mod rest;
mod results;
mod signals;
mod step;
mod subject;
mod summary;
#[cfg(test)]
mod tests;
mod wheel;

use std::sync::Arc;
use std::time::Duration;

use retake_format::model::{Action, Level, MAX_FRAMES, Replay};
use retake_format::timeline::{EventId, Timeline};
use retake_protocol::{Job, LogLine, Problem, Report, Request, Site};

pub(crate) use self::conditions::Conditions;
use self::cues::{Cues, Turn};
use self::devices::Devices;
use self::error::EventError;
use self::execute::{Active, Asked, Execution, Followed, Overdue, PlayerState};
use self::exit::Departure;
use self::journal::Journal;
pub(crate) use self::last_words::LastWords;
use self::pads::pads_from_the_start;
pub(crate) use self::refresh::rounded;
pub(crate) use self::rest::Rest;
use self::results::Results;
pub(crate) use self::step::{Frame, LastUpdate, Status, Stepped};
use crate::catalog::{Dependencies, Version};
use crate::stage::Stage;
use crate::state::digest::FrameHasher;

/// How long a game plays on after a failed check, to see whether the check was merely early.
const GRACE_FRAMES: u64 = 30;
/// The harness is told of an event that lasts this long, so that a timeout can name it.
const LONG_EVENT: u64 = 30;
const CHECKSUMS_IN_A_REPORT: usize = 1024;

#[derive(Clone)]
pub(crate) struct Player {
    replay: Arc<Replay>,
    job: Job,
    fail_on_log: Option<Level>,
    timeline: Timeline<Active>,
    state: PlayerState,
    /// The frame to play next.
    frame: u64,
    /// That before the first Update. After a `<Restart>` it is not 0.
    first_frame: u64,
    /// Whether the game has been asked to quit, for the next start to follow.
    is_leaving: bool,
    /// Whether it waits for more events when it has played all, as in a shell.
    pauses: bool,
    /// What has been played of the frame on which it waits.
    paused: Option<Asked>,
    /// Only in a peer.
    cues: Option<Cues>,
    keeps_log: bool,
    expects_exit: bool,
    /// With those that the harness lacks.
    frame_hashes: Option<(FrameHasher, Vec<u64>)>,
    /// That of the replay's own checksums, whose types those hashes and `doctor` must cover too.
    checksum_version: Option<Version>,
    /// Whether the harness holds one.
    has_epilogue: bool,
    /// The one that the harness was last told of.
    long_event: Option<EventId>,
    /// Only in a search.
    journal: Option<Journal>,
    /// The last frame that a search cares for.
    until: Option<u64>,
    /// Passed on in the summary.
    pub(crate) entropy_pinned: bool,
    /// The same.
    pub(crate) elapsed: Duration,
}

impl Player {
    pub(crate) fn new(request: Request) -> Self {
        let Request {
            mut replay,
            job,
            probe,
            fail_on_log,
            bless,
            takes_baselines,
            goldens,
            dependencies,
            continuation,
            screen,
            is_peer,
            ..
        } = request;
        let (pauses, roams) = (matches!(job, Job::Shell { .. }), matches!(job, Job::Explore { .. }));
        replay.renew_empty_checksums();
        let replay = Arc::new(replay);
        let has = |is_wanted: fn(&Action) -> bool| replay.events().any(|event| is_wanted(&event.action));
        let mut state = PlayerState {
            results: Results::new(&replay),
            followed: probe.follow.map(|place| Followed::at(place, &replay)).unwrap_or_default(),
            devices: Devices::with_pads(pads_from_the_start(&replay)),
            bless,
            keep_going: probe.keep_going || !job.plays_as_test(),
            captures: job.plays_as_test() || pauses,
            presses_at_once: replay.presses_at_once(),
            refreshes_measures: request.refreshes_measures,
            takes_baselines,
            goldens: Arc::new(goldens),
            fps: replay.settings.fps,
            taps: screen.touch,
            is_followed: continuation.is_followed,
            hands_on_memories: continuation.is_followed || is_peer,
            clipboard_handed_on: continuation.clipboard,
            project: request.project,
            dependencies: Dependencies::new(dependencies),
            recent_inputs: has(|action| matches!(action, Action::Baseline(_))).then(Vec::new),
            edits: (job == Job::Tape).then(Vec::new),
            ..PlayerState::default()
        };
        state
            .checker
            .remembered
            .extend(continuation.remembered.into_iter().map(|(name, kept)| (name, kept.into())));
        Self {
            keeps_log: pauses || has(|action| matches!(action, Action::CheckLog(_))),
            expects_exit: has(|action| matches!(action, Action::CheckExit { .. })),
            checksum_version: match () {
                () if has(|action| matches!(action, Action::Checksums(_))) => Some(Version::One),
                () => has(|action| matches!(action, Action::Checksums2(_))).then_some(Version::Two),
            },
            frame_hashes: probe
                .frame_checksums
                .then(|| (FrameHasher::new(&state.dependencies, probe.hashes_only_gameplay), Vec::new())),
            timeline: if is_peer { Timeline::awaiting_cues } else { Timeline::new }(Arc::clone(&replay)),
            replay,
            // An exploration judges the log itself, and plays on.
            fail_on_log: fail_on_log.filter(|_| !roams),
            state,
            frame: continuation.first_frame,
            first_frame: continuation.first_frame,
            is_leaving: false,
            pauses: pauses && !continuation.is_followed || roams || is_peer,
            cues: is_peer.then(Cues::default),
            paused: None,
            has_epilogue: false,
            long_event: None,
            journal: matches!(job, Job::Search(_)).then(Journal::default),
            job,
            until: None,
            entropy_pinned: false,
            elapsed: Duration::ZERO,
        }
    }

    pub(crate) fn replay(&self) -> &Replay {
        &self.replay
    }

    pub(crate) fn dependencies(&self) -> &Dependencies {
        &self.state.dependencies
    }

    /// The frame that [`Self::step`] plays next; once the replay is over, its last.
    pub(crate) fn frame(&self) -> u64 {
        self.frame
    }

    /// Whether nothing has been played yet.
    pub(crate) fn is_fresh(&self) -> bool {
        self.frame == self.first_frame && self.paused.is_none()
    }

    /// Whether the game has had no Update by this frame.
    pub(crate) fn is_before_first_update(&self, frame: u64) -> bool {
        frame == self.first_frame
    }

    /// The `frame` with which an event at the end of the replay would have been played on the last frame, if any would.
    pub(crate) fn clock(&self) -> Option<u64> {
        self.timeline.clock().filter(|_| self.first_frame == 0 && !self.is_peer())
    }

    /// Where the pointer is in the primary window.
    pub(crate) fn pointer(&self) -> Option<[f32; 2]> {
        let devices = &self.state.devices;
        devices.pointer().filter(|_| devices.window().is_none())
    }

    /// After a pause, goes on with these events as if they stood below the others.
    pub(crate) fn extend(&mut self, replay: Replay) {
        let replay = Arc::new(replay);
        self.replace_replay(Arc::clone(&replay), Timeline::new(replay));
        self.state.results.first_failure = None;
    }

    fn replace_replay(&mut self, replay: Arc<Replay>, timeline: Timeline<Active>) {
        self.expects_exit = replay.events().any(|event| matches!(event.action, Action::CheckExit { .. }));
        (self.replay, self.timeline) = (replay, timeline);
        // Its entries point into the replay before.
        self.state.history = Default::default();
    }

    /// The events that have changed the game directly since this was last asked, in a replay that is being taped.
    pub(crate) fn take_edits(&mut self) -> Vec<Action> {
        self.state.edits.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.state.results.first_failure.is_some()
    }

    /// After a pause, lets the replay end.
    pub(crate) fn stop_pausing(&mut self) {
        self.pauses = false;
    }

    /// Plays what is due before the next Update, and says whether there is to be one.
    pub(crate) fn step(&mut self, stage: &mut dyn Stage, last: LastUpdate) -> Stepped {
        for line in last.log {
            self.log(stage, line);
        }
        let frame = match last.exit {
            Some(code) => {
                self.game_quit(stage, code);
                Frame { over: true, failed: self.state.results.first_failure.is_some(), ..Frame::default() }
            }
            None => self.play(stage),
        };
        if frame.over && (self.state.keep_going || self.state.results.first_failure.is_none()) {
            let mut monitors = std::mem::take(&mut self.state.monitors);
            for monitor in monitors.iter_mut() {
                monitor.end(stage, &mut self.state, self.frame);
            }
            self.state.monitors = monitors;
        }
        let has_come_through = self.timeline.has_ended()
            && (self.state.keep_going || self.state.results.first_failure.is_none());
        // On every frame, since the game may end its process without a word.
        if self.state.is_followed {
            self.state.results.outbox.extend(clipboard::hand_on(stage, &mut self.state.clipboard_handed_on));
        }
        if frame.over && self.state.is_followed && has_come_through {
            self.state.results.outbox.push(Report::PartEnded);
        }
        let status = if frame.over { Status::Ended(self.closing_reports(stage)) } else { Status::Running };
        let last_words =
            if frame.over || frame.paused { LastWords::default() } else { self.foresee_exit(stage) };
        Stepped { status, frame, reports: self.take_reports(), last_words }
    }

    /// What no step has given out yet.
    pub(crate) fn take_reports(&mut self) -> Vec<Report> {
        std::mem::take(&mut self.state.results.outbox)
    }

    /// Takes a line that the game has logged since the last frame.
    fn log(&mut self, stage: &dyn Stage, line: LogLine) {
        if self.fail_on_log.is_some_and(|least| line.is_fault(least))
            && self.state.results.first_failure.is_none()
        {
            self.fail_whole(stage, Problem::LogForbidden { line: line.clone(), by_suite: true });
        }
        if self.keeps_log {
            self.state.game_log.add(line);
        }
    }

    /// Reports a failure that is no one event's.
    pub(crate) fn fail_whole(&mut self, stage: &dyn Stage, problem: Problem) {
        let site = Site::at(self.replay.settings.place);
        self.state
            .results
            .report_failure(EventError::from(problem).into_failure(stage, None, site, self.frame));
    }

    fn play(&mut self, stage: &mut dyn Stage) -> Frame {
        let (mut frame, needs_update) = self.execute(stage, None);
        if frame.paused {
            // A peer says so together with what its sockets have done.
            self.state.results.outbox.extend(self.cues.is_none().then_some(Report::Paused(self.frame)));
            return frame;
        }
        let mut has_ended = self.timeline.has_ended()
            && !self.pauses
            && !needs_update
            && self.frame >= self.replay.settings.frames;
        if has_ended && self.state.is_followed && !std::mem::replace(&mut self.is_leaving, true) {
            has_ended = !stage.ask_to_quit();
        }
        if self.frame >= MAX_FRAMES && !has_ended {
            let reason = format!("the replay has not ended after {MAX_FRAMES} frames");
            self.fail_whole(stage, Problem::Unplayable { reason, remedy: None });
        }
        frame.failed = self.state.results.last_failure == Some(self.frame);
        frame.over = match (&self.job, self.state.results.first_failure) {
            _ if self.frame >= self.until.unwrap_or(MAX_FRAMES) => true,
            (&Job::Inspect { frame, .. }, _) => self.frame == frame || has_ended && self.state.is_followed,
            (_, Some(failed)) if !self.state.keep_going => {
                self.state.overdue.is_empty() || self.frame >= failed + GRACE_FRAMES
            }
            _ => has_ended,
        };
        if !frame.over {
            self.tell_of_long_event();
            self.frame += 1;
        }
        frame
    }

    fn tell_of_long_event(&mut self) {
        if self.journal.is_some() || self.pauses && !self.is_peer() || self.has_failed() {
            return;
        }
        let mut long = None;
        self.timeline.visit_running(&mut |due| {
            let (age, is_told) = (self.frame - due.started, self.long_event == Some(due.id));
            let is_long =
                is_told || age >= LONG_EVENT || age == 0 && due.event.action.least_length() >= LONG_EVENT;
            if is_long && due.event.children.is_none() {
                long = Some((due.id, (!is_told).then(|| due.site())));
            }
        });
        let (event, site) = long.unzip();
        if std::mem::replace(&mut self.long_event, event) != event {
            self.state.results.outbox.push(Report::Running(site.flatten()));
        }
    }

    /// The game has quit during the last Update. What it left can still be checked.
    fn game_quit(&mut self, stage: &mut dyn Stage, code: i32) {
        if self.state.results.first_failure.is_some() && !self.state.keep_going {
            return;
        }
        if self.timeline.due_exit().is_some() {
            self.execute(stage, Some(code));
        }
        let is_expected =
            (self.state.exit.is_some() || self.is_leaving && code == 0) && self.timeline.has_ended();
        if !is_expected && self.state.results.last_failure != Some(self.frame) {
            let mut site = Site::at(self.replay.settings.place);
            self.timeline.visit_running(&mut |due| site = due.site());
            let failure = EventError::from(Problem::QuitEarly { code }).into_failure(
                stage,
                None,
                site,
                self.frame.saturating_sub(1),
            );
            self.state.results.report_failure(failure);
        }
    }

    /// Gives the frame, and whether an Update has yet to see something of it.
    fn execute(&mut self, stage: &mut dyn Stage, quit: Option<i32>) -> (Frame, bool) {
        let (replay, frame) = (&*self.replay, self.frame);
        let is_resumed = self.paused.is_some();
        let asked = self.paused.take().unwrap_or_else(|| {
            self.state.results.absences.look_for_unseen(stage);
            self.state.followed.sample(stage, frame);
            self.state.devices.see_pointer(stage.pointer());
            if self.state.departure != Departure::Foreseen {
                self.state.heard.listen(stage, frame);
            }
            Asked::default()
        });
        let is_first = frame == self.first_frame;
        let mut execution =
            Execution { replay, stage, state: &mut self.state, frame, is_first, quit, asked, checksum: None };
        if execution.is_winding_down() {
            recheck_overdue(&mut execution);
        }
        let turn =
            self.cues.as_mut().filter(|_| is_resumed).map_or(Turn::Frame, |cues| Turn::Cue(cues.due.take()));
        match &mut self.journal {
            Some(journal) => journal.play(&mut self.timeline, turn, &mut execution),
            None => turn.play(&mut self.timeline, frame, &mut execution),
        }
        let has_nothing_to_do = self
            .cues
            .as_mut()
            .map_or(self.timeline.has_ended(), |cues| !std::mem::take(&mut cues.is_released));
        if self.pauses && quit.is_none() && has_nothing_to_do {
            self.paused = Some(execution.asked);
            return (Frame { paused: true, ..Frame::default() }, false);
        }
        if !execution.is_winding_down() {
            let mut monitors = std::mem::take(&mut execution.state.monitors);
            monitors.retain_mut(|monitor| monitor.started() == frame || monitor.play(&mut execution));
            execution.state.monitors = monitors;
            if let Some((hasher, checksums)) = &mut self.frame_hashes {
                let of_replay = self.checksum_version.map_or(0, |version| execution.checksum(version));
                checksums.push(hasher.hash(execution.stage, frame) ^ of_replay);
                if checksums.len() == CHECKSUMS_IN_A_REPORT {
                    execution.state.results.outbox.push(Report::FrameChecksums(std::mem::take(checksums)));
                }
            }
        }
        let Asked { step, seeds, needs_update, .. } = execution.asked;
        let inputs = self.state.devices.take_frame();
        let needs_update = needs_update || !inputs.is_empty();
        let step = step.unwrap_or_else(|| replay.settings.step());
        (
            Frame { inputs, step, seeds, windows: self.state.devices.take_windows(), ..Frame::default() },
            needs_update,
        )
    }
}

/// Tells the harness of each failed check that holds now.
fn recheck_overdue(execution: &mut Execution<'_>) {
    let Execution { stage, state, frame, .. } = execution;
    let PlayerState { overdue, checker, game_log, heard, results, .. } = state;
    overdue.retain_mut(|(place, check)| {
        let holds = match check {
            Overdue::Check(check) => checker.check(&**stage, check).is_ok(),
            Overdue::CheckLog(check) => game_log.check(check, &mut 0, &mut checker.patterns).is_ok(),
            Overdue::CheckClipboard(check) => {
                clipboard::check(&mut **stage, check, &mut checker.patterns).is_ok()
            }
            Overdue::CheckSignal(check, search) => {
                heard.check(&**stage, check, search, &mut checker.patterns).is_ok()
            }
        };
        results.outbox.extend(holds.then_some(Report::HeldLater(*place, *frame)));
        !holds
    });
}
