//! One run of one request: the player, joined to the harness, the log and the wall clock.

mod pause;
mod peer;

use std::sync::Arc;
use std::time::Duration;

use retake_format::input::Input;
use retake_format::model::Settings;
use retake_protocol::{Command, Job, PeerReport, Report, Request};

use crate::explore::Explorer;
use crate::film::Filmer;
use crate::fork::Threads;
use crate::link::Link;
use crate::log::Log;
use crate::player::{Frame, LastUpdate, Player, Status};
use crate::profile::Profiler;
use crate::search::Searcher;
use crate::stage::Stage;
use crate::stopwatch::{self, Account};
use crate::{clipboard, dropped, host, seal};

pub(crate) struct Run {
    pub(crate) player: Player,
    pub(crate) job: Job,
    pub(crate) link: Arc<Link>,
    pub(crate) log: Arc<Log>,
    /// The reports of a replay that has ended. They wait, since a window or a recording may go on.
    closing: Option<Vec<Report>>,
    /// When the next frame is due, in a run that keeps to real time.
    pace: Option<Duration>,
    frame_sleep: Option<Duration>,
    ignored_presses: Option<(u64, u64)>,
    is_paused: bool,
    /// The frame to wait on, before the replay's end.
    hold: Option<u64>,
    is_to_be_killed: bool,
    filmer: Option<Filmer>,
    searcher: Option<Searcher>,
    explorer: Option<Explorer>,
    profiler: Option<Profiler>,
    /// How to stop the engine's threads before a fork, and start them again after it.
    pub(crate) threads: Threads,
    /// How long [`Self::play`] may wait for a shell's command. `None` for as long as it takes.
    pub(crate) patience: Option<Duration>,
}

impl Run {
    /// A run on the link and the log of the process.
    pub(crate) fn new(request: Request) -> Self {
        if !request.continuation.clipboard.is_empty() {
            clipboard::set(&request.continuation.clipboard);
        }
        Self::over(Link::of_process(), Log::of_process(), request)
    }

    pub(crate) fn over(link: Arc<Link>, log: Arc<Log>, request: Request) -> Self {
        if let Some(level) = request.fail_on_log {
            log.forbid(level);
        }
        // The harness keeps the pace of peers.
        let pace = (request.real_pace && !request.is_peer).then(host::now);
        let (job, frame_sleep) = (request.job.clone(), request.probe.frame_sleep);
        if request.is_peer && !seal::has_virtual_network() {
            link.send(&Report::Peer(PeerReport::HasRealSockets));
        }
        // The harness holds peers.
        let (ignored_presses, hold) =
            (request.probe.ignored_presses, request.probe.hold.filter(|_| !request.is_peer));
        let filmer =
            request.probe.filming.clone().map(|filming| Filmer::new(filming, &request.replay.settings));
        let searcher = if let Job::Search(searching) = job {
            Some(Searcher::new(searching, request.screen))
        } else {
            None
        };
        let explorer = Explorer::of(&request);
        let profiler = (job == Job::Profile).then(Profiler::start);
        let mut player = Player::new(request);
        player.entropy_pinned = crate::entropy::is_pinned();
        Self {
            player,
            job,
            link,
            log,
            closing: None,
            pace,
            frame_sleep,
            ignored_presses,
            is_paused: false,
            hold,
            is_to_be_killed: false,
            filmer,
            searcher,
            explorer,
            profiler,
            threads: Threads::NONE,
            patience: None,
        }
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.player.replay().settings
    }

    /// Tells the harness, and panics and log lines, which frame the game is on.
    pub(crate) fn enter_frame(&mut self, frame: u64) {
        self.link.set_frame(frame);
        seal::hide_display();
    }

    /// Plays what is due before the next Update. It gives a paused frame only when its patience has run out.
    pub(crate) fn play(&mut self, stage: &mut dyn Stage) -> Frame {
        if let Some(profiler) = &mut self.profiler {
            profiler.begin_frame(self.player.frame(), &self.link);
        }
        if let Some(searcher) = &mut self.searcher {
            searcher.before_frame(&mut self.player, &self.link, self.threads);
        }
        self.enter_frame(self.player.frame());
        if let Some(explorer) = &mut self.explorer {
            explorer.before_frame(stage, &mut self.player, &self.link);
        }
        let mut frame = loop {
            if self.is_paused && !self.obey(stage) {
                return Frame { paused: true, ..Frame::default() };
            }
            let frame = Account::REPLAY.charge(|| self.step(stage, None));
            self.is_paused = frame.paused;
            if !frame.paused {
                break frame;
            } else if self.player.is_peer() {
                self.announce_wait(self.player.frame());
            }
            self.hold = None;
        };
        self.hold_if_due(stage);
        self.hand_over_files(stage, &mut frame.inputs);
        if let Some(due) = &mut self.pace {
            stopwatch::leave_out(|| host::sleep(due.saturating_sub(host::now())));
            // After a stall it goes on from there, and does not rush to catch up.
            *due = (*due + frame.step).max(host::now());
        }
        if let Some(time) = self.frame_sleep {
            host::sleep(time);
        }
        frame
    }

    /// Puts the paths that the game is to get in the place of those of the dropped files.
    pub(crate) fn hand_over_files(&mut self, stage: &dyn Stage, inputs: &mut Vec<Input>) {
        inputs.retain_mut(|input| {
            let Input::Drop(file) = input else { return true };
            let copy = dropped::hand_over(file).map_err(|problem| self.player.fail_whole(stage, problem));
            copy.ok().flatten().map(|copy| *file = copy).is_some()
        });
    }

    /// Waits for a command, and says whether one came.
    fn obey(&mut self, stage: &mut dyn Stage) -> bool {
        if let Some(explorer) = &mut self.explorer {
            explorer.obey(stage, &mut self.player, &self.link, self.threads);
            return true;
        }
        match self.link.command(self.patience) {
            Some(Command::Play(replay)) => self.player.extend(*replay),
            Some(question @ (Command::Look | Command::Show | Command::Point(..))) => {
                self.answer(question, stage)
            }
            Some(Command::Peer(direction)) => self.follow(direction, stage),
            Some(
                Command::End
                | Command::Try { .. }
                | Command::Explore(_)
                | Command::Resume
                | Command::RunTo(_),
            ) => self.player.stop_pausing(),
            None => return false,
        }
        true
    }

    pub(crate) fn game_quit(&mut self, stage: &mut dyn Stage, code: i32) {
        if let Some(profiler) = &mut self.profiler {
            profiler.end_frame();
        }
        self.step(stage, Some(code));
    }

    /// Closes the run of a game that is ending its process, if it is due to quit.
    #[cfg(all(engine, any(unix, patches_imports)))]
    pub(crate) fn game_exits(&mut self, stage: &mut dyn Stage) {
        if let Some(code) = self.player.due_exit_code() {
            self.player.expect_abrupt_exit();
            self.game_quit(stage, code);
            self.close(stage);
        }
    }

    /// Sends the last message.
    pub(crate) fn finish(&mut self, stage: &dyn Stage) {
        self.close(stage);
        self.await_kill();
        crate::fork::end_if_copy(0);
    }

    fn close(&mut self, stage: &dyn Stage) {
        if let Some(profiler) = &mut self.profiler {
            profiler.finish(&self.link);
        }
        let closing = self.closing.take().unwrap_or_else(|| self.player.closing_reports(stage));
        for report in self.player.take_reports().iter().chain(&closing) {
            self.link.send(report);
        }
    }

    fn step(&mut self, stage: &mut dyn Stage, exit: Option<i32>) -> Frame {
        let number = self.player.frame();
        self.player.elapsed = seal::elapsed();
        let mut step = self.player.step(stage, LastUpdate { log: self.log.take(), exit });
        if self.ignored_presses.is_some_and(|(first, last)| (first..=last).contains(&number)) {
            step.frame.inputs.retain(|input| !matches!(input, Input::Mouse(..) | Input::Touch { .. }));
        }
        for report in &step.reports {
            self.link.send(report);
        }
        self.log.await_last_words(step.last_words);
        if let Some(filmer) = self.filmer.as_mut().filter(|_| !step.frame.paused) {
            filmer.see(stage, &self.player, number, &step.frame, &self.link);
        }
        if let Some(searcher) = &self.searcher {
            searcher.see(stage, &self.player, number, &step.frame, &self.link);
        }
        if let Some(explorer) = &self.explorer {
            explorer.see(stage, &mut self.player, &step.frame, &self.link);
        }
        self.closing = match step.status {
            // A new seed may yet change the state that they describe.
            Status::Ended(closing) => step.frame.seeds.is_empty().then_some(closing),
            Status::Running => None,
        };
        step.frame
    }
}
