//! One game that is explored: it goes where it is told, and comes back to where it has been.

use std::collections::BTreeSet;
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use retake_format::model::{Level, Replay};
use retake_format::source::Place;
use retake_protocol::{Command, ExploreReport, Failure, Instruction, Observation, Problem, Report};

use super::clip::Clip;
use super::route::Route;
use super::symptom::Symptom;
use super::view::View;
use crate::base::platform;
use crate::game::{GameEvent, Launch, LaunchError, Playback, ProcessFailure, RunningGame};

/// What has happened while a game played.
#[derive(Default)]
pub(super) struct Stretch {
    /// Those on the way, each with its screen.
    pub(super) glances: Vec<(Observation, Arc<str>)>,
    /// That of the end, if the game has come through.
    pub(super) observation: Option<Observation>,
    /// The states that it has been in, each with its variant.
    pub(super) entered: BTreeSet<(String, String)>,
    /// Each with the first frame on which it shows, if that is known. Those of `--always` are in `broken`.
    pub(super) symptoms: Vec<(Option<u64>, Symptom)>,
    pub(super) broken: Vec<Failure>,
    pub(super) applied: Vec<Place>,
    pub(super) has_checked_layout: bool,
    pub(super) arrival: Option<u64>,
    /// Of a game that could not be started or talked to.
    pub(super) unplayable: Option<Box<Playback>>,
    has_quit: bool,
    pub(super) time: Duration,
}

/// Gives the launch of a game that plays a replay and then roams.
pub(super) type Launcher<'a> = &'a dyn Fn(&Replay) -> Launch;

pub(super) struct ExploredGame<'a> {
    launch: Launcher<'a>,
    /// Whether the exploration's time is up.
    is_over: &'a AtomicBool,
    /// The time that the user allows a frame.
    hang_after: Duration,
    /// A line in the log of this level or a worse one is a fault.
    least_level: Level,
    /// A chain of processes, of which the last one plays.
    game: Option<RunningGame>,
    pub(super) route: Route,
    pub(super) view: View,
    /// The places to come back to, each with whether a process waits there.
    marks: Vec<(Route, View, bool)>,
    /// Whether the process at the last mark has woken, since its copy has died.
    has_returned: bool,
    /// Whether a copy has changed the test's files, so that no process that waits can go on.
    are_marks_stale: bool,
    /// Whether it has come back to a mark at which no process has waited.
    needs_process: bool,
    /// Whether that has ever been so.
    pub(super) has_restarted: bool,
    /// Whether it still tries to leave a process at each mark.
    pub(super) forks: bool,
    /// What has kept the game from forking.
    pub(super) obstacle: Option<String>,
    /// How many frames have been played, not counting those that only lead back to a mark.
    pub(super) frames: u64,
}

impl<'a> ExploredGame<'a> {
    pub(super) fn new(
        launch: Launcher<'a>,
        is_over: &'a AtomicBool,
        route: Route,
        forks: bool,
        hang_after: Duration,
    ) -> Self {
        let (view, marks) = Default::default();
        Self {
            is_over,
            launch,
            hang_after,
            least_level: Level::Error,
            game: None,
            route,
            view,
            marks,
            has_returned: false,
            are_marks_stale: false,
            needs_process: false,
            has_restarted: false,
            forks,
            obstacle: None,
            frames: 0,
        }
    }

    /// Plays its route in a new process.
    pub(super) fn travel(&mut self) -> Result<Stretch, LaunchError> {
        self.frames += self.route.frames();
        self.start_process()
    }

    fn start_process(&mut self) -> Result<Stretch, LaunchError> {
        // First, so that its sandbox is free for the next.
        self.game = None;
        self.forget_processes();
        let replay = Replay::new(self.route.start().settings.clone());
        let launch = (self.launch)(&Replay { strips: vec![self.route.to_clip().to_events()], ..replay });
        self.least_level = launch.request.fail_on_log.unwrap_or(Level::Error);
        (self.game, self.view) = (Some(launch.start()?), View::default());
        self.follow()
    }

    fn forget_processes(&mut self) {
        (self.has_returned, self.are_marks_stale) = (false, false);
        for (.., is_process) in &mut self.marks {
            *is_process = false;
        }
    }

    /// Gives it a process where it stands, if it has none. Says whether the game has got there.
    pub(super) fn resume(&mut self) -> Result<bool, LaunchError> {
        Ok(!std::mem::take(&mut self.needs_process) || self.start_process()?.observation.is_some())
    }

    pub(super) fn play(&mut self, clip: Clip) -> Result<Stretch, LaunchError> {
        if let Some(game) = &mut self.game {
            game.send(&Command::Explore(Instruction::Play(clip.to_events())))?;
        }
        self.frames += clip.frames;
        let began = self.route.frames();
        self.route = self.route.then(clip);
        let mut stretch = self.follow()?;
        if stretch.has_quit && self.has_returned {
            self.add_shutdown(&mut stretch, began)?;
        }
        Ok(stretch)
    }

    /// A copy lacks the threads to shut down with, so a new process shows what happens after the game has quit.
    fn add_shutdown(&self, stretch: &mut Stretch, began: u64) -> Result<(), LaunchError> {
        let mut whole = Self::new(self.launch, self.is_over, self.route.clone(), false, self.hang_after);
        for (frame, symptom) in whole.travel()?.symptoms {
            if symptom.is_fatal() {
                stretch.add_fatal(symptom);
            } else if frame > Some(began)
                && stretch.symptoms.iter().all(|known| known.1.identity() != symptom.identity())
            {
                stretch.symptoms.push((frame, symptom));
            }
        }
        Ok(())
    }

    /// Where to click for this place in a button's box.
    pub(super) fn aim(&mut self, button: usize, at: [f32; 2]) -> Option<[f32; 2]> {
        if let ExploreReport::Aimed(point) = self.ask(Instruction::Aim(button as u32, at))? {
            point
        } else {
            None
        }
    }

    /// Makes this a place to come [back](Self::back) to.
    pub(super) fn mark(&mut self) {
        let answer = if self.forks { self.ask(Instruction::Branch) } else { None };
        if let Some(ExploreReport::Branched(Err(obstacle))) = &answer {
            (self.forks, self.obstacle) = (false, Some(obstacle.clone()));
        }
        self.marks.push((
            self.route.clone(),
            self.view.clone(),
            answer == Some(ExploreReport::Branched(Ok(()))),
        ));
    }

    /// Goes back to the last mark, which is then none any more, and says whether there was one. Call [`Self::resume`]
    /// before playing on.
    pub(super) fn back(&mut self) -> bool {
        let Some((route, view, is_process)) = self.marks.pop() else { return false };
        (self.route, self.view) = (route, view);
        let has_woken = is_process
            && !self.are_marks_stale
            && (std::mem::take(&mut self.has_returned) || self.ask(Instruction::Leave).is_some());
        self.needs_process = !has_woken || self.are_marks_stale;
        self.has_restarted |= self.needs_process;
        true
    }

    /// Gives up all marks, and plays this route in a new process. Says whether the game has got there.
    pub(super) fn start_over(&mut self, route: Route) -> Result<bool, LaunchError> {
        (self.route, self.needs_process) = (route, false);
        self.marks.clear();
        Ok(self.travel()?.observation.is_some())
    }

    /// Gives the game's answer, unless it has gone. The next [`Self::follow`] then tells how.
    fn ask(&mut self, instruction: Instruction) -> Option<ExploreReport> {
        let pause = self.game.as_mut()?.step(&Command::Explore(instruction), |event| {
            self.are_marks_stale |=
                matches!(event, GameEvent::Report(Report::Explore(ExploreReport::FilesChanged)));
        });
        if let Ok(Some(Report::Explore(report))) = pause { Some(report) } else { None }
    }

    /// Listens until the game waits again, or has gone.
    fn follow(&mut self) -> Result<Stretch, LaunchError> {
        let (mut stretch, began, mut late_frame) = (Stretch::default(), Instant::now(), None);
        while let Some(game) = &mut self.game
            && let Some(event) = game.next_event()?
        {
            match event {
                GameEvent::Report(Report::Explore(ExploreReport::Observation(observation))) => {
                    self.view.take(&observation);
                    return Ok(Stretch { observation: Some(*observation), time: began.elapsed(), ..stretch });
                }
                GameEvent::Report(Report::Explore(ExploreReport::Returned(status))) => {
                    self.has_returned = true;
                    self.note_exit(&mut stretch, platform::exit_status(status));
                    return Ok(stretch);
                }
                GameEvent::Report(report) => self.note(&mut stretch, report),
                // When the time is up, a game that stands still is waited for, since it may hang.
                GameEvent::Tick(Some(frame))
                    if self.is_over.load(Ordering::Relaxed) && *late_frame.get_or_insert(frame) < frame =>
                {
                    game.cancel()
                }
                _ => {}
            }
        }
        self.forget_processes();
        let Some(playback) = self.game.take().map(RunningGame::finish).transpose()? else {
            return Ok(stretch);
        };
        match playback.process_failure() {
            None => {}
            Some(ProcessFailure::Panicked { message, location, .. }) => {
                stretch.add_fatal(Symptom::Panic { message, location })
            }
            Some(ProcessFailure::Died { status, .. } | ProcessFailure::BadExit { status, .. }) => {
                self.note_exit(&mut stretch, status)
            }
            Some(ProcessFailure::Stalled { limit, .. } | ProcessFailure::NeverExited { limit, .. }) => {
                let (screen, is_certain) = (self.view.screen.to_string(), limit >= self.hang_after);
                stretch.add_fatal(Symptom::Hang { screen, is_certain });
            }
            Some(_) => stretch.unplayable = Some(Box::new(playback)),
        }
        Ok(stretch)
    }

    fn note(&mut self, stretch: &mut Stretch, report: Report) {
        match report {
            Report::Explore(ExploreReport::Glance(observation)) => {
                self.view.take(&observation);
                stretch.glances.push((*observation, Arc::clone(&self.view.screen)));
            }
            Report::Explore(ExploreReport::Entered(states)) => {
                self.view.enter(&states);
                stretch.entered.extend(states);
            }
            Report::Explore(ExploreReport::NotFinite(frame, check)) => {
                stretch.symptoms.push((Some(frame), Symptom::NotFinite(check)))
            }
            Report::Explore(ExploreReport::Layout(frame, flaw)) => {
                stretch.has_checked_layout = true;
                stretch.symptoms.extend(flaw.map(|flaw| (Some(frame), Symptom::BadLayout(flaw))))
            }
            Report::Explore(ExploreReport::FilesChanged) => self.are_marks_stale = true,
            Report::Explore(ExploreReport::Broken(failure)) => stretch.broken.push(*failure),
            Report::Explore(ExploreReport::Applied(place)) => stretch.applied.push(place),
            Report::Explore(ExploreReport::Arrived(frame)) => _ = stretch.arrival.get_or_insert(frame),
            Report::Log(line)
                if line.is_fault(self.least_level) && stretch.symptoms.len() < MOST_SYMPTOMS =>
            {
                let is_repeated = |(_, known): &(_, Symptom)| matches!(known, Symptom::Error(old) if old.message == line.message);
                if !stretch.symptoms.iter().any(is_repeated) {
                    stretch.symptoms.push((Some(line.frame + 1), Symptom::Error(line)));
                }
            }
            Report::Panic { message, location, .. } => {
                stretch.add_fatal(Symptom::Panic { message, location })
            }
            Report::Failure(failure) => {
                let Problem::QuitEarly { code } = failure.problem else { return };
                stretch.has_quit = true;
                if code != 0 {
                    self.note_crash(stretch, format!("it quits with {code}"));
                }
            }
            _ => {}
        }
    }

    fn note_exit(&self, stretch: &mut Stretch, status: ExitStatus) {
        if !status.success() {
            self.note_crash(stretch, status.to_string());
        }
    }

    fn note_crash(&self, stretch: &mut Stretch, how: String) {
        stretch.add_fatal(Symptom::Crash { how, screen: self.view.screen.to_string() });
    }
}

/// Of one stretch. A game may log an error on every frame.
const MOST_SYMPTOMS: usize = 32;

impl Stretch {
    /// What follows the first is only its consequence.
    fn add_fatal(&mut self, symptom: Symptom) {
        if !self.symptoms.iter().any(|(_, earlier)| earlier.is_fatal()) {
            self.symptoms.push((None, symptom));
        }
    }
}
