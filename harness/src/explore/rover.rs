//! One game that is explored: it goes where it is told, and comes back to where it has been.

use std::collections::BTreeSet;
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{Scope, ScopedJoinHandle};
use std::time::{Duration, Instant};

use retake_format::model::{Level, Replay};
use retake_format::protocol::{Command, ExploreNews, Failure, Instruction, Problem, Report, Sighting};
use retake_format::source::Place;

use super::clip::Clip;
use super::route::Route;
use super::symptom::Symptom;
use super::view::View;
use crate::launch::{Ending, Launch, LaunchError, Playback};
use crate::outcome::ProcessFailure;
use crate::{platform, verdict};

/// What has happened while a game played.
#[derive(Default)]
pub(super) struct Stretch {
    /// Those on the way, each with its screen.
    pub(super) glances: Vec<(Sighting, Arc<str>)>,
    /// That of the end, if the game has come through.
    pub(super) sighting: Option<Sighting>,
    /// The states that it has been in, each with its variant.
    pub(super) entered: BTreeSet<(String, String)>,
    /// Each with the first frame on which it shows, if that is known. Those of `--always` are in `broken`.
    pub(super) symptoms: Vec<(Option<u64>, Symptom)>,
    pub(super) broken: Vec<Failure>,
    pub(super) applied: Vec<Place>,
    pub(super) arrival: Option<u64>,
    /// Of a game that could not be started or talked to.
    pub(super) unplayable: Option<Box<Playback>>,
    has_quit: bool,
    pub(super) time: Duration,
}

/// A chain of processes, and the thread that follows it.
struct Process<'scope> {
    /// Dropping it has each process leave.
    instructions: Sender<Instruction>,
    reports: Receiver<Report>,
    thread: ScopedJoinHandle<'scope, Result<Playback, LaunchError>>,
}

/// Gives the launch of a game that plays a replay and then roams.
pub(super) type Launcher<'env> = &'env (dyn Fn(&Replay) -> Launch<'env> + Sync);

pub(super) struct Rover<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    launch: Launcher<'env>,
    /// The time that the user allows a frame.
    hang_after: Duration,
    /// A line in the log of this level or a worse one is a fault.
    least_level: Level,
    process: Option<Process<'scope>>,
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
    /// Whether it still tries to leave a process at each mark.
    pub(super) forks: bool,
    /// What has kept the game from forking.
    pub(super) obstacle: Option<String>,
    /// How many frames have been played, not counting those that only lead back to a mark.
    pub(super) frames: u64,
}

impl<'scope, 'env> Rover<'scope, 'env> {
    pub(super) fn new(
        scope: &'scope Scope<'scope, 'env>,
        launch: Launcher<'env>,
        route: Route,
        forks: bool,
        hang_after: Duration,
    ) -> Self {
        let (view, marks) = Default::default();
        Self {
            scope,
            launch,
            hang_after,
            least_level: Level::Error,
            process: None,
            route,
            view,
            marks,
            has_returned: false,
            are_marks_stale: false,
            needs_process: false,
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
        self.end_process();
        let ((instructions, inbox), (outbox, reports)) = (mpsc::channel(), mpsc::channel());
        let replay = Replay::new(self.route.start().settings.clone());
        let mut launch = (self.launch)(&Replay { strips: vec![self.route.to_clip().to_events()], ..replay });
        self.least_level = launch.request().fail_on_log.unwrap_or(Level::Error);
        let thread = self.scope.spawn(move || {
            launch.start(None, &mut |report| {
                let _ = outbox.send(report.clone());
                waits(report).then(|| Command::Explore(inbox.recv().unwrap_or(Instruction::Leave)))
            })
        });
        (self.process, self.view) = (Some(Process { instructions, reports, thread }), View::default());
        self.follow()
    }

    /// Waits for it, so that its sandbox is free for the next.
    fn end_process(&mut self) {
        if let Some(Process { instructions, thread, .. }) = self.process.take() {
            drop(instructions);
            let _ = thread.join();
        }
        self.forget_processes();
    }

    fn forget_processes(&mut self) {
        (self.has_returned, self.are_marks_stale) = (false, false);
        for (.., is_process) in &mut self.marks {
            *is_process = false;
        }
    }

    /// Gives it a process where it stands, if it has none. Says whether the game has got there.
    pub(super) fn resume(&mut self) -> Result<bool, LaunchError> {
        Ok(!std::mem::take(&mut self.needs_process) || self.start_process()?.sighting.is_some())
    }

    pub(super) fn play(&mut self, clip: Clip) -> Result<Stretch, LaunchError> {
        self.instruct(Instruction::Play(clip.to_events()));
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
        let mut whole = Self::new(self.scope, self.launch, self.route.clone(), false, self.hang_after);
        for (frame, symptom) in whole.travel()?.symptoms {
            if symptom.is_fatal() {
                stretch.add_fatal(symptom);
            } else if frame > Some(began)
                && stretch.symptoms.iter().all(|it| it.1.identity() != symptom.identity())
            {
                stretch.symptoms.push((frame, symptom));
            }
        }
        Ok(())
    }

    /// Where to click for this place in a button's box.
    pub(super) fn aim(&mut self, button: usize, at: [f32; 2]) -> Option<[f32; 2]> {
        if let ExploreNews::Aimed(point) = self.ask(Instruction::Aim(button as u32, at))? {
            point
        } else {
            None
        }
    }

    /// Makes this a place to come [back](Self::back) to.
    pub(super) fn mark(&mut self) {
        let answer = if self.forks { self.ask(Instruction::Branch) } else { None };
        if let Some(ExploreNews::Branched(Err(obstacle))) = &answer {
            (self.forks, self.obstacle) = (false, Some(obstacle.clone()));
        }
        self.marks.push((
            self.route.clone(),
            self.view.clone(),
            answer == Some(ExploreNews::Branched(Ok(()))),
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
        true
    }

    fn instruct(&self, instruction: Instruction) {
        let _ = self.process.as_ref().map(|process| process.instructions.send(instruction));
    }

    fn ask(&mut self, instruction: Instruction) -> Option<ExploreNews> {
        self.instruct(instruction);
        let mut reports = self.process.as_ref()?.reports.iter().inspect(|report| {
            self.are_marks_stale |= matches!(report, Report::Explore(ExploreNews::FilesChanged));
        });
        match reports.find(waits)? {
            Report::Explore(news) => Some(news),
            _ => None,
        }
    }

    /// Listens until the game waits again, or has gone.
    fn follow(&mut self) -> Result<Stretch, LaunchError> {
        let (mut stretch, began) = (Stretch::default(), Instant::now());
        while let Some(report) = self.process.as_ref().and_then(|process| process.reports.recv().ok()) {
            match report {
                Report::Explore(ExploreNews::Sighting(sighting)) => {
                    self.view.take(&sighting);
                    return Ok(Stretch { sighting: Some(*sighting), time: began.elapsed(), ..stretch });
                }
                Report::Explore(ExploreNews::Returned(status)) => {
                    self.has_returned = true;
                    self.note_exit(&mut stretch, platform::exit_status(status));
                    return Ok(stretch);
                }
                report => self.note(&mut stretch, report),
            }
        }
        self.forget_processes();
        let Some(Process { thread, .. }) = self.process.take() else { return Ok(stretch) };
        let playback = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        match (verdict::process_failure(&playback), &playback.ending) {
            (None, _) => {}
            (Some(ProcessFailure::Panicked { message, location, .. }), _) => {
                stretch.add_fatal(Symptom::Panic { message, location })
            }
            (_, &Ending::Exited(status)) if playback.connected => self.note_exit(&mut stretch, status),
            (_, &Ending::Stalled(limit)) => {
                let (screen, is_certain) = (self.view.screen.to_string(), limit >= self.hang_after);
                stretch.add_fatal(Symptom::Hang { screen, is_certain });
            }
            _ => stretch.unplayable = Some(Box::new(playback)),
        }
        Ok(stretch)
    }

    fn note(&mut self, stretch: &mut Stretch, report: Report) {
        match report {
            Report::Explore(ExploreNews::Glance(sighting)) => {
                self.view.take(&sighting);
                stretch.glances.push((*sighting, Arc::clone(&self.view.screen)));
            }
            Report::Explore(ExploreNews::Entered(states)) => {
                self.view.enter(&states);
                stretch.entered.extend(states);
            }
            Report::Explore(ExploreNews::NotFinite(frame, check)) => {
                stretch.symptoms.push((Some(frame), Symptom::NotFinite(check)))
            }
            Report::Explore(ExploreNews::FilesChanged) => self.are_marks_stale = true,
            Report::Explore(ExploreNews::Broken(failure)) => stretch.broken.push(*failure),
            Report::Explore(ExploreNews::Applied(place)) => stretch.applied.push(place),
            Report::Explore(ExploreNews::Arrived(frame)) => _ = stretch.arrival.get_or_insert(frame),
            Report::Log(line) if line.level >= self.least_level && stretch.symptoms.len() < MOST_SYMPTOMS => {
                let is_repeated =
                    |(_, it): &(_, Symptom)| matches!(it, Symptom::Error(old) if old.message == line.message);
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

/// Whether the game waits for an instruction after this.
fn waits(report: &Report) -> bool {
    use ExploreNews::{Aimed, Branched, Returned, Sighting};
    matches!(report, Report::Explore(Sighting(_) | Aimed(_) | Branched(_) | Returned(_)))
}
