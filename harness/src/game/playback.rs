//! All that a game has given, from its launch to its end.

mod exit;

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::Duration;

use retake_format::baseline::Cells;
use retake_format::lean::EncodedReplay;
use retake_format::model::{Action, Event, Level, Replay};
use retake_format::source::Place;
use retake_protocol::{
    Capture, Curve, ExploreReport, Failure, Job, LogLine, Problem, Report, Request, Samples, SearchReport,
    Site, Summary, Swap, WorldState,
};

use super::ending::{Ending, ProcessFailure};
use super::output::Output;
use super::party::LinkTraffic;
use super::scratch::Scratch;
use super::watchdog::GameStatus;
use crate::base::platform::chosen_code;

/// Reports show only the end of a log. The whole of it is in the game's output.
const KEPT_LOG_LINES: usize = 1000;
const KEPT_LINE_BYTES: usize = 8 * 1024;

const KEPT_HINTS: usize = 20;

/// Of all a run's baselines. Their files could not hold more.
const MOST_SAMPLED_VALUES: usize = 4_000_000;

/// What the request asks of the game, against which its playback is judged.
#[derive(Clone, Debug, Default)]
pub(crate) struct Expectations {
    /// How many checks a pass has made. `None` if the replay is not played to its end.
    pub(crate) checks: Option<u64>,
    /// Those of the replay's `<CheckExit>`s.
    pub(crate) exit_codes: Vec<i32>,
    pub(crate) is_known_failure: bool,
    pub(crate) plays_past_failures: bool,
    pub(crate) fail_on_log: Option<Level>,
    /// The replay's root element.
    pub(crate) root: Place,
}

impl Expectations {
    /// With `encoded`, the request has only the outline of the replay. That has its exits too.
    pub(crate) fn of(
        Request { replay, job, probe, fail_on_log, .. }: &Request,
        encoded: Option<&EncodedReplay>,
    ) -> Self {
        let is_played_in_full = job.plays_as_test() && !matches!(job, Job::Explore { .. });
        let checks = is_played_in_full
            .then(|| encoded.map_or_else(|| replay.check_count(), EncodedReplay::check_count));
        let plays_past_failures = probe.keep_going || !job.plays_as_test();
        Self { plays_past_failures, fail_on_log: *fail_on_log, ..Self::default() }.for_replay(replay, checks)
    }

    /// The same, for another replay in the same game.
    pub(crate) fn for_replay(&self, replay: &Replay, checks: Option<u64>) -> Self {
        let exit_code =
            |event: &Event| if let Action::CheckExit { code, .. } = event.action { Some(code) } else { None };
        Self {
            checks,
            exit_codes: replay.events().filter_map(exit_code).collect(),
            is_known_failure: replay.settings.known_failure.is_some(),
            root: replay.settings.place,
            ..*self
        }
    }
}

/// A panic in the game.
#[derive(Clone, Debug)]
pub(crate) struct Panic {
    pub(crate) message: String,
    pub(crate) location: Option<String>,
    pub(crate) frame: u64,
}

/// What one peer has given, where that cannot be folded with the others'.
#[derive(Clone, Debug, Default)]
pub(crate) struct PeerCourse {
    pub(crate) name: String,
    /// Of each frame from 0, if they were asked for.
    pub(crate) checksums: Vec<u64>,
    pub(crate) state: Option<WorldState>,
}

/// A game's reports, folded, and how it ended.
pub(crate) struct Playback {
    exe: PathBuf,
    pub(crate) connected: bool,
    pub(crate) expected: Expectations,
    /// Whether it has said that its engine was built with no optimisation.
    pub(crate) is_unoptimised: bool,
    /// `None` if it has no systems to put in order.
    pub(crate) swaps: Option<Vec<Swap>>,
    /// Those that came before any panic.
    pub(crate) failures: Vec<Failure>,
    pub(crate) held_later: Vec<(Place, u64)>,
    pub(crate) log: VecDeque<LogLine>,
    /// The first line that the suite's `fail-on-log` forbids, whenever it came.
    pub(crate) forbidden_line: Option<LogLine>,
    /// What the hooks say might mend a fault, each once.
    pub(crate) hints: Vec<String>,
    pub(crate) captures: Vec<(Site, u64, Capture)>,
    sampled_values: usize,
    /// The first.
    pub(crate) panic: Option<Panic>,
    /// Why the game died, by its output, where it reported no panic.
    printed_error: Option<String>,
    /// What the browser says of a game that has crashed in it.
    pub(super) crash_in_page: Option<String>,
    /// Of each frame from 0, if they were asked for.
    pub(crate) checksums: Vec<u64>,
    pub(crate) state: Option<WorldState>,
    pub(crate) followed: Option<Curve>,
    /// The long event that it was last playing.
    running: Option<Site>,
    /// The folder below which the game has found the copies of its files.
    pub(super) sandbox: Option<PathBuf>,
    /// What closes the run if the game ends its own process now.
    epilogue: Vec<Report>,
    epilogue_failures: Vec<Failure>,
    /// Of `Finished`, or else of the last `Played`.
    pub(crate) summary: Option<Summary>,
    /// Whether `Finished` came.
    pub(crate) finished: bool,
    pub(super) ending: Ending,
    /// The last frame reached; none during start-up.
    pub(crate) frame: Option<u64>,
    pub(crate) time: Duration,
    pub(super) scratch: Scratch,
    /// Those that have started, in that order.
    pub(crate) peers: Vec<PeerCourse>,
    /// The peer whose process has failed first, and how.
    pub(crate) failed_peer: Option<(String, ProcessFailure)>,
    pub(crate) traffic: Vec<LinkTraffic>,
    /// Why a `<Network>` could not be applied. Checks that have held without it make no pass.
    pub(crate) unapplied_network: Option<String>,
}

impl Playback {
    pub(super) fn new(exe: PathBuf, expected: Expectations, scratch: Scratch) -> Self {
        Self {
            exe,
            connected: false,
            expected,
            is_unoptimised: false,
            swaps: None,
            failures: Vec::new(),
            held_later: Vec::new(),
            log: VecDeque::new(),
            forbidden_line: None,
            hints: Vec::new(),
            captures: Vec::new(),
            sampled_values: 0,
            panic: None,
            printed_error: None,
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
            ending: Ending::Cancelled,
            frame: None,
            time: Duration::ZERO,
            scratch,
            peers: Vec::new(),
            failed_peer: None,
            traffic: Vec::new(),
            unapplied_network: None,
        }
    }

    /// For the next start: keeps what the game has reported, and forgets how its process fared.
    pub(super) fn forget_process(&mut self) {
        (self.connected, self.running, self.finished, self.frame) = Default::default();
    }

    /// Of a forked copy of a game, which has sent these reports and has no folder or output of its own.
    pub(crate) fn of_copy(
        reports: &[Report],
        expected: Expectations,
        status: ExitStatus,
        frame: Option<u64>,
    ) -> io::Result<Self> {
        let blank = Self::new(PathBuf::new(), expected, Scratch::new()?);
        let mut playback = Self { connected: true, ending: Ending::Exited(status), frame, ..blank };
        for report in reports {
            playback.take(report);
        }
        for report in playback.take_epilogue() {
            playback.take(&report);
        }
        playback.check_exit_code();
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
        Self {
            connected: true,
            ending,
            ..Self::new("game".into(), Expectations::default(), Scratch::new().unwrap())
        }
    }

    /// With the exit checked as it is for a real one.
    #[cfg(test)]
    pub(crate) fn concluded(mut self) -> Self {
        self.check_exit_code();
        self
    }

    /// The file that holds the game's standard output and error. It lives as long as this value.
    fn output(&self) -> PathBuf {
        self.scratch.output_file()
    }

    /// The end of its output, with the paths that the user knows in place of those of their copies.
    pub(crate) fn read_output(&self) -> Output {
        let mut output = Output::of_file(&self.output());
        if let Some(sandbox) = self.sandbox.as_deref().and_then(Path::to_str) {
            for line in &mut output.tail {
                *line = line.replace(sandbox, "");
            }
        }
        output
    }

    /// The failures that the game has reported, as they came or at its end.
    pub(crate) fn failures(&self) -> impl Iterator<Item = &Failure> {
        let at_end = self.final_summary().filter(|_| self.panic.is_none());
        self.failures.iter().chain(at_end.into_iter().flat_map(|summary| &summary.failures))
    }

    /// The summary with which the game has closed its run.
    pub(crate) fn final_summary(&self) -> Option<&Summary> {
        self.summary.as_ref().filter(|_| self.finished)
    }

    /// The history that the first baseline took, or that of a person's play.
    pub(crate) fn samples(&self) -> Option<&Samples> {
        self.captures.iter().find_map(|(.., capture)| match capture {
            Capture::Samples(samples) => Some(&**samples),
            _ => None,
        })
    }

    pub(super) fn take(&mut self, report: &Report) {
        match report {
            Report::Failure(failure) => {
                self.failures.extend(self.panic.is_none().then(|| Failure::clone(failure)))
            }
            Report::HeldLater(place, frame) => self.held_later.push((*place, *frame)),
            Report::Log(line) if line.is_hint() => self.take_hint(&line.message),
            Report::Log(line) => self.take_log_line(line.clone()),
            Report::Capture(site, frame, Capture::Samples(samples)) => {
                self.take_samples(site.clone(), *frame, samples.clone())
            }
            Report::Capture(site, frame, capture) => {
                self.captures.push((site.clone(), *frame, capture.clone()))
            }
            Report::Panic { message, location, frame } => {
                self.panic.get_or_insert(Panic {
                    message: message.clone(),
                    location: location.clone(),
                    frame: *frame,
                });
            }
            Report::FrameChecksums(checksums) => self.checksums.extend(checksums),
            Report::State(state) => self.state = Some(state.clone()),
            Report::Followed(curve) => self.followed = Some(curve.clone()),
            Report::Search(SearchReport::Resting { .. }) | Report::Explore(ExploreReport::Returned(_)) => {
                self.rest()
            }
            Report::Recorded(_)
            | Report::Search(_)
            | Report::Explore(_)
            | Report::Remembered(..)
            | Report::Clipboard(_)
            | Report::PartEnded
            | Report::Paused(_)
            | Report::Held(_)
            | Report::Pointed(_)
            | Report::Still(_)
            | Report::Peer(_)
            | Report::StandsBy
            | Report::Timings(_) => {}
            Report::Swaps(swaps) => {
                // A schedule is built again after a restart, or once it has a new system.
                let known = self.swaps.get_or_insert_default();
                known.retain(|old| swaps.first().is_none_or(|new| new.schedule != old.schedule));
                known.extend_from_slice(swaps);
            }
            Report::Unoptimised => self.is_unoptimised = true,
            Report::Played(summary) => self.summary = Some(Summary::clone(summary)),
            Report::Epilogue(reports) => {
                (self.epilogue, self.epilogue_failures) = (reports.clone(), Vec::new())
            }
            Report::EpilogueFailures(failures) => self.epilogue_failures.clone_from(failures),
            Report::Running(site) => self.running.clone_from(site),
            Report::Finished(summary) => {
                (self.summary, self.finished) = (Some(Summary::clone(summary)), true)
            }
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

    pub(super) fn take_hint(&mut self, hint: &str) {
        if self.hints.len() < KEPT_HINTS && self.hints.iter().all(|known| known != hint) {
            self.hints.push(hint.to_owned());
        }
    }

    fn take_log_line(&mut self, mut line: LogLine) {
        if self.expected.fail_on_log.is_some_and(|least| line.is_fault(least)) {
            self.forbidden_line.get_or_insert_with(|| line.clone());
        }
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
