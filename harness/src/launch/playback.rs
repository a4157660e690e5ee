//! All that one start of a game gave.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::Duration;

use retake_format::baseline::Cells;
use retake_format::model::Level;
use retake_format::protocol::known_folders::StrayFolder;
use retake_format::protocol::{
    Capture, Curve, ExploreNews, Failure, LogLine, Problem, Report, Samples, SearchNews, Site, Summary,
    WorldState,
};
use retake_format::source::Place;

use super::scratch::Scratch;
use super::watchdog::GameStatus;
use crate::outcome::{Output, PrintedError};
use crate::platform::chosen_code;

/// Reports show only the end of a log. The whole of it is in the game's output.
const KEPT_LOG_LINES: usize = 1000;
const KEPT_LINE_BYTES: usize = 8 * 1024;

/// The target of a log line that is advice from the hooks, and no part of the game's log.
const HINT_TARGET: &str = "retake::hint";
const KEPT_HINTS: usize = 20;

/// Of all a run's baselines. Their files could not hold more.
const MOST_SAMPLED_VALUES: usize = 4_000_000;

/// How a game's process came to its end.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ending {
    /// By itself.
    Exited(ExitStatus),
    /// It never began, for this reason.
    CannotStart(String),
    /// It was not started, since it needs a display and, for this reason, there is none.
    NoDisplay(String),
    /// It had not connected after this long.
    NeverConnected(Duration),
    /// It speaks this version of the protocol.
    OtherProtocol(u32),
    /// Its hooks are too old for this part of the request.
    HooksTooOld(&'static str),
    /// It sent something that cannot be decoded.
    Garbled(String),
    /// It ran past this limit.
    TimedOut(Duration),
    /// It finished no frame for this long.
    Stalled(Duration),
    /// It went on running after a panic.
    OutlivedPanic,
    /// The user pressed Ctrl-C.
    Interrupted,
}

/// A panic in the game.
#[derive(Clone, Debug)]
pub(crate) struct Panic {
    pub(crate) message: String,
    pub(crate) location: Option<String>,
    pub(crate) frame: u64,
}

/// A game's reports, folded, and how it ended.
pub(crate) struct Playback {
    pub(crate) exe: PathBuf,
    pub(crate) connected: bool,
    /// Of the protocol, once it has connected.
    pub(crate) version: u32,
    /// Whether it has said that its engine was built with no optimisation.
    pub(crate) is_unoptimised: bool,
    /// Those that came before any panic.
    pub(crate) failures: Vec<Failure>,
    pub(crate) held_later: Vec<(Place, u64)>,
    pub(crate) log: VecDeque<LogLine>,
    /// The first line that the suite's `fail-on-log` forbids, whenever it came.
    pub(crate) forbidden_line: Option<LogLine>,
    /// What the hooks say might mend a fault, each once.
    pub(crate) hints: Vec<String>,
    pub(crate) captures: Vec<(Site, u64, Capture)>,
    pub(super) sampled_values: usize,
    /// The first.
    pub(crate) panic: Option<Panic>,
    /// Why the game died, by its output, where it reported no panic.
    pub(crate) printed_error: Option<String>,
    /// The known folders for which the hooks kept the game from starting.
    pub(crate) stray_folders: Vec<StrayFolder>,
    /// What the browser says of a game that has crashed in it.
    pub(crate) crash_in_page: Option<String>,
    /// Of each frame from 0, if they were asked for.
    pub(crate) checksums: Vec<u64>,
    pub(crate) state: Option<WorldState>,
    pub(crate) followed: Option<Curve>,
    /// The long event that it was last playing.
    pub(crate) running: Option<Site>,
    /// The folder below which the game has found the copies of its files.
    pub(super) sandbox: Option<PathBuf>,
    /// What closes the run if the game ends its own process now.
    pub(super) epilogue: Vec<Report>,
    pub(super) epilogue_failures: Vec<Failure>,
    /// Of `Finished`, or else of the last `Played`.
    pub(crate) summary: Option<Summary>,
    /// Whether `Finished` came.
    pub(crate) finished: bool,
    pub(crate) ending: Ending,
    /// The last frame reached; none during start-up.
    pub(crate) frame: Option<u64>,
    pub(crate) time: Duration,
    pub(super) scratch: Scratch,
}

impl Playback {
    pub(super) fn new(exe: PathBuf, scratch: Scratch) -> Self {
        Self {
            exe,
            connected: false,
            version: 0,
            is_unoptimised: false,
            failures: Vec::new(),
            held_later: Vec::new(),
            log: VecDeque::new(),
            forbidden_line: None,
            hints: Vec::new(),
            captures: Vec::new(),
            sampled_values: 0,
            panic: None,
            printed_error: None,
            stray_folders: Vec::new(),
            crash_in_page: None,
            checksums: Vec::new(),
            state: None,
            followed: None,
            running: None,
            sandbox: None,
            epilogue: Vec::new(),
            epilogue_failures: Vec::new(),
            summary: None,
            finished: false,
            ending: Ending::Interrupted,
            frame: None,
            time: Duration::ZERO,
            scratch,
        }
    }

    /// Keeps what the game has reported, and forgets how its process fared.
    pub(super) fn for_next_start(self) -> Self {
        Self {
            connected: false,
            running: None,
            summary: None,
            finished: false,
            ending: Ending::Interrupted,
            frame: None,
            ..self
        }
    }

    /// Of a copy of a game, which has sent these reports and has no folder or output of its own.
    pub(crate) fn of_copy(
        reports: impl Iterator<Item = Report>,
        fail_on_log: Option<Level>,
        status: ExitStatus,
        frame: Option<u64>,
    ) -> io::Result<Self> {
        let blank = Self::new(PathBuf::new(), Scratch::new()?);
        let mut playback = Self { connected: true, ending: Ending::Exited(status), frame, ..blank };
        reports.for_each(|report| playback.take(report, fail_on_log));
        playback.take_epilogue().into_iter().for_each(|report| playback.take(report, fail_on_log));
        Ok(playback)
    }

    /// Forgets what the copies of a game have reported.
    fn rest(&mut self) {
        (self.panic, self.forbidden_line, self.summary, self.finished) = (None, None, None, false);
        (self.failures, self.held_later, self.captures, self.sampled_values) = Default::default();
        (self.epilogue, self.epilogue_failures) = Default::default();
    }

    /// The reports that are still to be taken, if the game has ended its own process with no last word.
    pub(super) fn take_epilogue(&mut self) -> Vec<Report> {
        let failures = self.epilogue_failures.drain(..).map(|failure| Report::Failure(Box::new(failure)));
        let reports = failures.chain(self.epilogue.drain(..)).collect();
        let has_chosen = matches!(self.ending, Ending::Exited(status) if chosen_code(status).is_some());
        if has_chosen && !self.finished && self.panic.is_none() { reports } else { Vec::new() }
    }

    /// Of a game that has connected, and sent nothing.
    #[cfg(test)]
    pub(crate) fn example(ending: Ending) -> Self {
        Self { connected: true, ending, ..Self::new("game".into(), Scratch::new().unwrap()) }
    }

    /// The file that holds the game's standard output and error. It lives as long as this value.
    pub(crate) fn output(&self) -> PathBuf {
        self.scratch.output_file()
    }

    /// The end of its output, with the paths that the user knows in place of those of their copies.
    pub(crate) fn read_output(&self) -> Output {
        let mut output = Output::of_file(&self.output());
        if let Some(sandbox) = self.sandbox.as_deref().and_then(Path::to_str) {
            output.tail.iter_mut().for_each(|line| *line = line.replace(sandbox, ""));
        }
        output
    }

    /// Whether the game has started and been understood, so that any bad end is its own fault.
    pub(crate) fn has_played(&self) -> bool {
        self.connected
            && matches!(self.ending, Ending::Exited(_) | Ending::Stalled(_) | Ending::OutlivedPanic)
    }

    /// The frame on which the game died or hung, if it never told what it had played.
    pub(crate) fn fatal_frame(&self) -> Option<u64> {
        let has_broken =
            matches!(self.ending, Ending::Exited(_) | Ending::Stalled(_) | Ending::OutlivedPanic);
        self.frame.filter(|_| has_broken && self.summary.is_none())
    }

    /// The history that the first baseline took, or that of a person's play.
    pub(crate) fn samples(&self) -> Option<&Samples> {
        self.captures.iter().find_map(|(.., capture)| match capture {
            Capture::Samples(samples) => Some(&**samples),
            _ => None,
        })
    }

    pub(super) fn take(&mut self, report: Report, fail_on_log: Option<Level>) {
        match report {
            Report::Failure(failure) => self.failures.extend(self.panic.is_none().then_some(*failure)),
            Report::HeldLater(place, frame) => self.held_later.push((place, frame)),
            Report::Log(line) if line.target == HINT_TARGET && line.level == Level::Info => {
                self.take_hint(line.message)
            }
            Report::Log(line) => {
                if fail_on_log.is_some_and(|least| line.level >= least) {
                    self.forbidden_line.get_or_insert_with(|| line.clone());
                }
                self.take_log_line(line)
            }
            // Before version 9, a game that may end its own process sends its checksums again as they grow.
            Report::Capture(site, frame, capture @ Capture::Checksums(_)) => {
                self.captures.retain(|(_, at, old)| *at == frame || !matches!(old, Capture::Checksums(_)));
                self.captures.push((site, frame, capture));
            }
            Report::Capture(site, frame, Capture::Samples(samples)) => {
                self.take_samples(site, frame, samples)
            }
            Report::Capture(site, frame, capture) => self.captures.push((site, frame, capture)),
            Report::Panic { message, location, frame } => {
                self.panic.get_or_insert(Panic { message, location, frame });
            }
            Report::FrameChecksums(checksums) => self.checksums.extend(checksums),
            Report::State(state) => self.state = Some(state),
            Report::Followed(curve) => self.followed = Some(curve),
            Report::Search(SearchNews::Resting { .. }) | Report::Explore(ExploreNews::Returned(_)) => {
                self.rest()
            }
            Report::Recorded(_)
            | Report::Search(_)
            | Report::Explore(_)
            | Report::Remembered(..)
            | Report::PartEnded
            | Report::Paused(_)
            | Report::Still(_)
            | Report::Timings(_) => {}
            Report::Unoptimised => self.is_unoptimised = true,
            Report::Played(summary) => self.summary = Some(*summary),
            Report::IfExits(summary) => {
                self.epilogue = Vec::from_iter(summary.filter(|it| it.exit.is_some()).map(Report::Finished));
            }
            Report::Epilogue(reports) => (self.epilogue, self.epilogue_failures) = (reports, Vec::new()),
            Report::EpilogueFailures(failures) => self.epilogue_failures = failures,
            Report::Running(site) => self.running = site,
            Report::Finished(summary) => (self.summary, self.finished) = (Some(*summary), true),
        }
    }

    /// A panic is not reported if it came before the hooks started, or if a later panic hook keeps it from
    /// theirs, as Bevy's does with a system's error when backtraces are on. An `Err` from `main` never is.
    pub(super) fn look_for_printed_error(&mut self) {
        let Ending::Exited(status) = self.ending else { return };
        if self.panic.is_some() || status.success() {
            return;
        }
        match PrintedError::find(&self.output(), status.code()) {
            Some(PrintedError::Panic { message, location }) if self.connected => {
                self.panic = Some(Panic { message, location, frame: self.frame.unwrap_or(0) });
            }
            Some(PrintedError::Panic { message, .. } | PrintedError::Other(message)) => {
                self.printed_error = Some(message)
            }
            Some(PrintedError::StrayFolders(folders)) => self.stray_folders = folders,
            None => {}
        }
    }

    /// Joins the stretches of one baseline.
    fn take_samples(&mut self, site: Site, frame: u64, samples: Box<Samples>) {
        let tracks = samples.history.kinds.values().flat_map(|kind| kind.fields.values());
        let size = |(_, cells): &(u64, Cells)| if let Cells::Each(values) = cells { values.len() } else { 1 };
        let before = self.sampled_values;
        self.sampled_values += tracks.flat_map(|track| &track.0).map(size).sum::<usize>();
        if self.sampled_values > MOST_SAMPLED_VALUES {
            let problem = Problem::Unplayable {
                reason: format!(
                    "the baseline has more than {} million values",
                    MOST_SAMPLED_VALUES / 1_000_000
                ),
                remedy: Some(
                    "give it a longer `every`, or choose types with `components` or `exclude`".into(),
                ),
            };
            self.failures.extend((before <= MOST_SAMPLED_VALUES).then(|| Failure::new(site, frame, problem)));
            return;
        }
        for (_, last_frame, capture) in &mut self.captures {
            if let Capture::Samples(earlier) = capture
                && earlier.baseline.name == samples.baseline.name
            {
                *last_frame = frame;
                return earlier.append(*samples);
            }
        }
        self.captures.push((site, frame, Capture::Samples(samples)));
    }

    pub(super) fn take_hint(&mut self, hint: String) {
        if self.hints.len() < KEPT_HINTS && !self.hints.contains(&hint) {
            self.hints.push(hint);
        }
    }

    fn take_log_line(&mut self, mut line: LogLine) {
        if line.message.len() > KEPT_LINE_BYTES {
            line.message = format!("{}…", &line.message[..line.message.floor_char_boundary(KEPT_LINE_BYTES)]);
        }
        if self.log.len() == KEPT_LOG_LINES {
            self.log.pop_front();
        }
        self.log.push_back(line);
    }

    pub(super) fn status(&self) -> GameStatus {
        GameStatus { connected: self.connected, frame: self.frame, panicked: self.panic.is_some() }
    }
}
