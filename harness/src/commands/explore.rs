//! `retake explore`: short replays of faults that nobody has thought to test.

mod checks;
mod faults;
mod folder;
mod page;
mod playthrough;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use retake_format::model::{Action, Replay, Settings};
use retake_format::protocol::Brief;
use retake_format::source::{LoadedReplay, SourceFile};

use self::checks::Checks;
use self::faults::Verdict;
use self::folder::Folder;
use super::single_replay::warn_on_the_way;
use super::{GameArgs, Purpose, SingleReplay};
use crate::batch::{self, BatchError};
use crate::error::Error;
use crate::explore::{self, Archive, Breakdown, Log, Plan, Start};
use crate::launch::{Ending, Launch, Playback};
use crate::outcome::{Fault, ProcessFailure};
use crate::search::{GRACE, Limits};
use crate::status::Status;
use crate::text::{count, sanitize, show_path};
use crate::{action, options, shrink, verdict};

const DEFAULT_TIME: Duration = Duration::from_secs(600);
/// What exploring and shrinking each get however long the steps before have taken, unless `--for` is less.
const LEAST_TIME: Duration = Duration::from_secs(3);
const DEFAULT_SHRINK_TIME: Duration = Duration::from_secs(30);

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Replays, folders or suites to start from and to learn the controls from [default: start from nothing]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Take this long in all [default: 10min, or no limit with --frames]
    #[arg(long = "for", value_name = "TIME", value_parser = retake_format::parse_wall_time)]
    time: Option<Duration>,
    /// Stop after about this many frames. 0 only merges archives
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// Seeds the random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The folder for the replays, the page and the archive
    #[arg(long, value_name = "DIR", default_value = "explored")]
    out: PathBuf,
    /// Favour new and extreme values of this: Type, Type.field, a field or a tag; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    guide: Vec<String>,
    /// A strip of checks that must hold on every frame on which their subjects exist; may be repeated
    #[arg(long, value_name = "STRIP")]
    always: Vec<PathBuf>,
    /// Look for a way to make this strip's checks hold, and write that as a playthrough
    #[arg(long, value_name = "STRIP", conflicts_with = "always")]
    until: Option<PathBuf>,
    /// Also go on from this archive, or from all in this folder; may be repeated
    #[arg(long, value_name = "PATH")]
    archive: Vec<PathBuf>,
    /// Shrink each replay for this long [default: 30s, or its share of what is left of --for]
    #[arg(long, value_name = "TIME", value_parser = retake_format::parse_wall_time)]
    shrink_for: Option<Duration>,
    /// A frame that takes this long is a hang
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = retake_format::parse_wall_time)]
    hang_after: Duration,
    /// Only play at random from the starts, and never return to a situation
    #[arg(long, conflicts_with = "guide")]
    random: bool,
    /// How many games to run at once [default: the number of cores]
    #[arg(long, short, env = "RETAKE_JOBS", value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Play from frame 0 in a new process each time, and never in a copy of the paused game
    #[arg(long)]
    no_fork: bool,
    #[command(flatten)]
    game: GameArgs,
}

/// What the steps of the command share.
struct Session {
    args: Args,
    /// The given replays. Each stands for its game, as its suite starts that.
    singles: Vec<SingleReplay>,
    checks: Checks,
    folder: Folder,
    /// When the game had been built.
    began: Instant,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let checks = Checks::load(&args.always, args.until.as_deref())?;
    let archives = folder::find_archives(&args.archive)?;
    let singles = open(&args)?;
    let session = Session { folder: Folder::claim(&args.out)?, args, singles, checks, began: Instant::now() };

    let mut archive = Archive::default();
    let game_of = |suite: &str| session.singles.iter().position(|single| suite_name(single) == suite);
    let (starts, kept) = (session.tape_starts(&mut archive)?, session.folder.archive());
    for path in Some(&kept).filter(|it| it.exists()).into_iter().chain(&archives) {
        archive.merge_file(path, &game_of).map_err(|error| Error::Command(Box::new(error)))?;
        say_aside!("going on from {}, with {}", show_path(path), count(archive.len() as u64, "situation"));
    }
    let (log, breakdown) = session.explore(archive, &starts);
    log.save(&kept)?;
    match breakdown {
        None if !log.has_looked() && log.findings.all.is_empty() && log.effort.frames > 0 => {
            Err(Error::Command(
                "nothing was explored: the game has quit at once, or the time was up before it had started"
                    .into(),
            ))
        }
        None => session.conclude(&log),
        Some(Breakdown::Launch(error)) => Err(error.into()),
        Some(Breakdown::Unplayable(game, playback)) => Err(session.singles[game].error(&playback)),
        Some(Breakdown::Misfit(failure)) => Err(session.checks.misfit(&session.singles[0].case, *failure)),
    }
}

fn open(args: &Args) -> Result<Vec<SingleReplay>, Error> {
    if args.paths.is_empty() {
        let (replay, path) =
            (Replay::new(Settings { frames: 1, ..Settings::default() }), args.out.join("nothing.xml"));
        let files = vec![SourceFile { path: path.clone(), text: retake_format::to_xml(&replay).into() }];
        return Ok(vec![SingleReplay::of(LoadedReplay { replay, files }, &path, &args.game, Purpose::Play)?]);
    }
    let singles =
        args.game.open_all(&args.paths, Purpose::Play, |replay| replay.settings.ignore.is_none())?;
    if singles.is_empty() {
        Err(Error::Command("all these replays have `ignore`, so there is none to start from".into()))
    } else {
        Ok(singles)
    }
}

/// What an archive knows a start's suite by.
fn suite_name(single: &SingleReplay) -> String {
    single.suite_file().and_then(|path| path.file_name()).unwrap_or_default().to_string_lossy().into_owned()
}

impl Session {
    fn launch(&self, game: usize, replay: &Replay) -> Launch<'_> {
        let mut launch = self.singles[game].test_of(replay);
        (launch.timeout, launch.stall) = (None, self.args.hang_after);
        launch
    }

    fn must_run_alone(&self) -> bool {
        self.singles.iter().any(|single| single.test_of(&Replay::new(Settings::default())).must_run_alone())
    }

    fn jobs(&self) -> usize {
        if self.must_run_alone() { 1 } else { options::jobs_or_cores(self.args.jobs).get() }
    }

    /// That of the whole command, if it has a limit.
    fn time(&self) -> Option<Duration> {
        self.args.time.or(self.args.frames.is_none().then_some(DEFAULT_TIME))
    }

    fn time_left(&self) -> Option<Duration> {
        self.time().map(|time| time.saturating_sub(self.began.elapsed()).max(time.min(LEAST_TIME)))
    }

    /// For each of so many replays.
    fn shrink_limits(&self, replays: usize) -> Limits {
        let share = self.time_left().map_or(DEFAULT_SHRINK_TIME, |left| left / replays.max(1) as u32);
        let time = self.args.shrink_for.unwrap_or(share.min(DEFAULT_SHRINK_TIME));
        Limits::new(time, self.args.seed, self.args.jobs, self.args.no_fork)
    }

    /// Of a replay with `<Restart>`, only the first part is a start.
    fn tape_starts(&self, archive: &mut Archive) -> Result<Vec<Arc<Start>>, Error> {
        if !self.args.paths.is_empty() {
            say_aside!("playing {} to start from", count(self.singles.len() as u64, "replay"));
        }
        let tape = |(index, single): (usize, &SingleReplay)| {
            let mut replay = single.loaded.replay.parts().swap_remove(0).replay;
            // Checksums decide what a click waits for.
            shrink::remove_where(&mut replay, |it| {
                action::golden(&it.action).is_some() && !matches!(it.action, Action::Checksums(_))
            });
            let game =
                self.singles.iter().position(|it| it.suite_file() == single.suite_file()).unwrap_or(index);
            let mut launch = self.launch(game, &replay);
            launch.end_by(self.time().and_then(|time| self.began.checked_add(time + GRACE)));
            let (start, playback) = Start::tape(suite_name(single), game, launch)?;
            match playback.ending {
                Ending::Interrupted => Err(BatchError::Interrupted),
                Ending::TimedOut(_) => Err(BatchError::OutOfTime),
                _ => Ok((start, playback)),
            }
        };
        let taped = batch::map_in_parallel(self.singles.iter().enumerate().collect(), self.jobs(), tape)?;
        let add = |((start, playback), single): ((_, Playback), &SingleReplay)| {
            let (start, failure) = (archive.add_start(start), verdict::process_failure(&playback));
            match failure {
                Some(_) if !playback.has_played() => return Err(single.error(&playback)),
                Some(ProcessFailure::Unaccounted { .. } | ProcessFailure::WrongExitCode { .. }) | None => {}
                Some(failure) => {
                    warn_on_the_way(&Fault::of_process_failure(single.context(), failure));
                    archive.suspect(&start);
                }
            }
            Ok(start)
        };
        taped.into_iter().zip(&self.singles).map(add).collect()
    }

    fn explore(&self, archive: Archive, starts: &[Arc<Start>]) -> (Log, Option<Breakdown>) {
        let Args { frames, seed, random, hang_after, no_fork, .. } = self.args;
        let guides =
            self.args.guide.iter().map(|guide| guide.trim().to_owned()).chain(self.checks.guides()).collect();
        let plan = Plan {
            games: &|game, replay| self.launch(game, replay),
            brief: Brief { guides, ..self.checks.brief() },
            archive_file: &self.folder.archive(),
            time: self.time_left(),
            time_for_a_fault: self.args.shrink_for.unwrap_or(DEFAULT_SHRINK_TIME),
            frames,
            seed,
            jobs: self.jobs(),
            forks: !no_fork && cfg!(target_os = "linux") && !self.must_run_alone(),
            is_random: random,
            hang_after,
        };
        explore::explore(&plan, archive, starts)
    }

    /// Writes the replays and the page, and says what has come of it all.
    fn conclude(&self, log: &Log) -> Result<Status, Error> {
        let effort =
            format!("{} in {:.1} s", count(log.effort.frames, "frame"), log.effort.time.as_secs_f64());
        say!("explored {effort}: {}", log.summary());
        let unapplied = Vec::from_iter(self.checks.unapplied(&log.applied).filter(|_| log.effort.frames > 0));
        let warnings = self.warnings(log);
        let (verdicts, playthrough) = match self.args.until {
            Some(_) => (
                log.findings.all.iter().map(Verdict::unproved).collect(),
                Some(playthrough::write(self, log)?),
            ),
            None => (faults::prove_all(self, log)?, None),
        };
        let page = page::Page {
            log,
            effort: &effort,
            verdicts: &verdicts,
            playthrough: playthrough.as_ref(),
            warnings: &[unapplied.as_slice(), &warnings].concat(),
        };
        let path = self.folder.write_page(&page.to_html())?;
        warnings.iter().for_each(|warning| say_aside!("warning: {warning}"));
        let is_well = playthrough.as_ref().map_or(verdicts.is_empty(), Result::is_ok);
        say!("\n{}; the page is {}", page.outcome(), show_path(&path));
        unapplied.iter().for_each(|error| say_aside!("error: {error}"));
        Ok(match is_well {
            true if unapplied.is_empty() => Status::Success,
            true => Status::Unusable,
            false => Status::Failure,
        })
    }

    fn warnings(&self, log: &Log) -> Vec<String> {
        let idle = log.archive.idle_suites().into_iter().map(|suite| {
            let which = if suite.is_empty() { "replays with no suite".to_owned() } else { format!("the suite {}", sanitize(suite)) };
            format!("the archive's part for {which} is kept, but was not explored, and its faults were not looked for")
        });
        if log.effort.frames == 0 {
            return idle.collect();
        }
        let unsurveyed = Some(log.unsurveyed() as u64).filter(|left| *left > 0 && log.arrival.is_none());
        let unsurveyed =
            unsurveyed.map(|left| format!("there was no time to look at {}", count(left, "start")));
        let unmet =
            self.args.guide.iter().enumerate().filter(|(index, _)| !log.archive.has_met_guide(*index));
        let guides = unmet.map(|(_, guide)| {
            format!("--guide `{}` has named no value; `retake inspect` shows the names", sanitize(guide))
        });
        let overflow = log
            .findings
            .has_overflowed
            .then(|| "there are more faults than these; mend them, and explore again".to_owned());
        guides.chain(idle).chain(unsurveyed).chain(overflow).collect()
    }
}
