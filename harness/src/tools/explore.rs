//! `retake explore`: short replays of faults that nobody has thought to test.

mod checks;
mod faults;
mod folder;
mod page;
mod playthrough;
mod roam;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use retake_format::model::{Action, Replay, Settings};
use retake_format::source::{LoadedReplay, SourceFile};
use retake_protocol::Brief;

use self::checks::Checks;
use self::faults::Examined;
pub(crate) use self::faults::Written;
use self::folder::Folder;
pub(crate) use self::roam::{ARCHIVE_FILE, Effort, RoamEvent};
use self::roam::{Archive, Breakdown, DEFAULT_SHRINK_TIME, Log, Plan, Start};
use super::Emit;
use crate::base::parallel;
use crate::base::text::{count, sanitize};
use crate::game::{Launch, Playback};
use crate::judge::action;
use crate::judge::outcome::Fault;
use crate::tools::opened::{GameOptions, OpenReplay, Purpose};
use crate::tools::search::{GRACE, Limits, SearchEvent};
use crate::tools::{Error, reduce};

const DEFAULT_TIME: Duration = Duration::from_secs(600);
/// What exploring and shrinking each get however long the steps before have taken, unless `--for` is less.
const LEAST_TIME: Duration = Duration::from_secs(3);

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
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
    /// Check the layout of each screen that is reached, as <CheckLayout/> does
    #[arg(long, conflicts_with = "until")]
    layout: bool,
    /// Look for a way to make this strip's checks hold, and write that as a playthrough
    #[arg(long, value_name = "STRIP", conflicts_with = "always")]
    until: Option<PathBuf>,
    /// Also go on from this archive, or from all in this folder; may be repeated
    #[arg(long, value_name = "PATH")]
    archive: Vec<PathBuf>,
    /// Shrink each replay for this long [default: 30s, and on until it has no idle step, within its share of --for]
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
    game: GameOptions,
}

pub(crate) enum ExploreEvent {
    /// A path of `--archive` has none in it, as on the first night of a CI job.
    NoArchiveIn(PathBuf),
    /// So many replays are played, to start from.
    PlayingStarts(usize),
    /// A start has gone wrong, and is explored all the same.
    OnTheWay(Box<Fault>),
    /// With the situations that are known after this archive has been read.
    Merged(PathBuf, usize),
    Roam(RoamEvent),
    /// Roaming is over, with what has been reached. What it has met is proved next.
    Explored(Effort, String),
    /// The events up to the next of these are about the fault with this headline.
    Proving(String),
    Search(SearchEvent),
    Proved(Written, Option<Box<Fault>>),
    /// It has not come again. `ending` is what has happened instead.
    Flaky {
        headline: String,
        written: Written,
        ending: String,
    },
    OnlySlow,
    Playthrough(Written),
    /// The last replay may still have steps that do nothing. This command goes on with it.
    PartlyShrunk(String),
}

pub(crate) struct Conclusion {
    /// What has come of it, in a few words.
    pub(crate) outcome: String,
    /// No fault was found, or under `--until`, a playthrough was.
    pub(crate) is_well: bool,
    pub(crate) page: PathBuf,
    pub(crate) warnings: Vec<String>,
    /// Of the checks of `--always` that have never met their subjects.
    pub(crate) errors: Vec<String>,
}

/// What the steps of the tool share.
struct Session<'a> {
    emit: Emit<'a, ExploreEvent>,
    on_search: Emit<'a, SearchEvent>,
    options: Options,
    /// The given replays. Each stands for its game, as its suite starts that.
    replays: Vec<OpenReplay>,
    checks: Checks,
    folder: Folder,
    /// When the game had been built.
    began: Instant,
}

pub(crate) fn run(options: Options, emit: Emit<'_, ExploreEvent>) -> Result<Conclusion, Error> {
    let checks = Checks::load(&options.always, options.until.as_deref())?;
    let archives = folder::find_archives(&options.archive, emit)?;
    let replays = open(&options)?;
    let on_search = &|event| emit(ExploreEvent::Search(event));
    let session = Session {
        emit,
        on_search,
        folder: Folder::claim(&options.out)?,
        options,
        replays,
        checks,
        began: Instant::now(),
    };

    let mut archive = Archive::default();
    let game_of = |suite: &str| session.replays.iter().position(|opened| suite_name(opened) == suite);
    let (starts, kept) = (session.tape_starts(&mut archive)?, session.folder.archive());
    for path in Some(&kept).filter(|path| path.exists()).into_iter().chain(&archives) {
        archive.merge_file(path, &game_of).map_err(|error| Error::Other(Box::new(error)))?;
        emit(ExploreEvent::Merged(path.clone(), archive.len()));
    }
    let (log, breakdown) = session.explore(archive, &starts);
    log.save(&kept)?;
    match breakdown {
        None if !log.has_looked() && log.findings.all.is_empty() && log.effort.frames > 0 => {
            Err(Error::Other(
                "nothing was explored: the game has quit at once, or the time was up before it had started"
                    .into(),
            ))
        }
        None => session.conclude(&log),
        Some(Breakdown::Launch(error)) => Err(error.into()),
        Some(Breakdown::Unplayable(game, playback)) => Err(session.replays[game].error(&playback)),
        Some(Breakdown::Misfit(failure)) => Err(session.checks.misfit(&session.replays[0].case, *failure)),
    }
}

fn open(options: &Options) -> Result<Vec<OpenReplay>, Error> {
    if options.paths.is_empty() {
        let (replay, path) =
            (Replay::new(Settings { frames: 1, ..Settings::default() }), options.out.join("nothing.xml"));
        let files = vec![SourceFile { path: path.clone(), text: retake_format::to_xml(&replay).into() }];
        return Ok(vec![OpenReplay::of(
            LoadedReplay { replay, files },
            &path,
            &options.game,
            Purpose::Play,
        )?]);
    }
    let is_start = |replay: &Replay| replay.settings.ignore.is_none() && !replay.has_peers();
    let replays = options.game.open_all(&options.paths, Purpose::Play, is_start)?;
    if replays.is_empty() {
        Err(Error::Other("all these replays have `ignore` or peers, so there is none to start from".into()))
    } else {
        Ok(replays)
    }
}

/// What an archive knows a start's suite by.
fn suite_name(opened: &OpenReplay) -> String {
    opened.suite_file().and_then(|path| path.file_name()).unwrap_or_default().to_string_lossy().into_owned()
}

impl Session<'_> {
    fn launch(&self, game: usize, replay: &Replay) -> Launch {
        let mut launch = self.replays[game].test_of(replay);
        (launch.timeout, launch.stall) = (None, self.options.hang_after);
        launch
    }

    fn must_run_alone(&self) -> bool {
        self.replays.iter().any(|opened| opened.test_of(&Replay::new(Settings::default())).must_run_alone())
    }

    fn jobs(&self) -> usize {
        if self.must_run_alone() { 1 } else { parallel::jobs_or_cores(self.options.jobs) }
    }

    /// That of the whole command, if it has a limit.
    fn time(&self) -> Option<Duration> {
        self.options.time.or(self.options.frames.is_none().then_some(DEFAULT_TIME))
    }

    fn time_left(&self) -> Option<Duration> {
        self.time().map(|time| time.saturating_sub(self.began.elapsed()).max(time.min(LEAST_TIME)))
    }

    /// For each of so many replays.
    fn shrink_limits(&self, replays: usize) -> Limits {
        let time = self.options.shrink_for.unwrap_or(self.share(replays).min(DEFAULT_SHRINK_TIME));
        Limits::new(time, self.options.seed, self.options.jobs, self.options.no_fork)
    }

    /// How much longer the first of so many replays may take to lose its idle steps.
    fn shrink_overtime(&self, replays: usize) -> Duration {
        match self.options.shrink_for {
            Some(_) => Duration::ZERO,
            None => self.share(replays).saturating_sub(DEFAULT_SHRINK_TIME),
        }
    }

    fn share(&self, replays: usize) -> Duration {
        self.time_left().map_or(DEFAULT_TIME, |left| left / replays.max(1) as u32)
    }

    /// Of a replay with `<Restart>`, only the first part is a start.
    fn tape_starts(&self, archive: &mut Archive) -> Result<Vec<Arc<Start>>, Error> {
        if !self.options.paths.is_empty() {
            (self.emit)(ExploreEvent::PlayingStarts(self.replays.len()));
        }
        let tape = |(index, opened): (usize, &OpenReplay)| {
            let mut replay = opened.loaded.replay.parts().swap_remove(0).replay;
            // Checksums of version 1 decide what a click waits for.
            reduce::remove_where(&mut replay, |event| {
                action::golden(&event.action).is_some() && !matches!(event.action, Action::Checksums(_))
            });
            let game = self
                .replays
                .iter()
                .position(|other| other.suite_file() == opened.suite_file())
                .unwrap_or(index);
            let mut launch = self.launch(game, &replay);
            launch.end_by(self.time().and_then(|time| self.began.checked_add(time + GRACE)));
            let (start, playback) = Start::tape(suite_name(opened), game, launch)?;
            if playback.was_cancelled() {
                return Err(Error::INTERRUPTED);
            }
            if playback.has_timed_out() { Err(Error::OutOfTime) } else { Ok((start, playback)) }
        };
        let taped = parallel::map(self.replays.iter().enumerate().collect(), self.jobs(), tape)?;
        let add = |((start, playback), opened): ((_, Playback), &OpenReplay)| {
            let (start, failure) = (archive.add_start(start), playback.process_failure());
            match failure {
                None => {}
                Some(failure) if failure.is_of_setup() => return Err(opened.error(&playback)),
                Some(failure) => {
                    (self.emit)(ExploreEvent::OnTheWay(Box::new(Fault::of_process_failure(
                        opened.context(),
                        failure,
                    ))));
                    archive.suspect(&start);
                }
            }
            Ok(start)
        };
        taped.into_iter().zip(&self.replays).map(add).collect()
    }

    fn explore(&self, archive: Archive, starts: &[Arc<Start>]) -> (Log, Option<Breakdown>) {
        let Options { frames, seed, random, hang_after, no_fork, .. } = self.options;
        let guides = self
            .options
            .guide
            .iter()
            .map(|guide| guide.trim().to_owned())
            .chain(self.checks.guides())
            .collect();
        let plan = Plan {
            games: &|game, replay| self.launch(game, replay),
            emit: &|event| (self.emit)(ExploreEvent::Roam(event)),
            brief: Brief { guides, checks_layout: self.options.layout, ..self.checks.brief() },
            archive_file: &self.folder.archive(),
            time: self.time_left(),
            shrink_for: self.options.shrink_for,
            frames,
            seed,
            jobs: self.jobs(),
            forks: !no_fork && cfg!(target_os = "linux") && !self.must_run_alone(),
            is_random: random,
            hang_after,
        };
        roam::explore(&plan, archive, starts)
    }

    /// Writes the replays and the page, and says what has come of it all.
    fn conclude(&self, log: &Log) -> Result<Conclusion, Error> {
        (self.emit)(ExploreEvent::Explored(log.effort, log.summary()));
        let no_layout = (self.options.layout && !log.has_checked_layout)
            .then(|| "--layout met no text or button of Bevy's, so it has checked nothing".to_owned());
        let unapplied = Vec::from_iter(
            self.checks.unapplied(&log.applied).chain(no_layout).filter(|_| log.effort.frames > 0),
        );
        let warnings = self.warnings(log);
        let (examined, playthrough) = match self.options.until {
            Some(_) => (
                log.findings.all.iter().map(Examined::unproved).collect(),
                Some(playthrough::write(self, log)?),
            ),
            None => (faults::prove_all(self, log)?, None),
        };
        let page = page::Page {
            log,
            examined: &examined,
            playthrough: playthrough.as_ref(),
            warnings: &[unapplied.as_slice(), &warnings].concat(),
        };
        let path = self.folder.write_page(&page.to_html())?;
        Ok(Conclusion {
            outcome: page.outcome(),
            is_well: page.is_well(),
            page: path,
            warnings,
            errors: unapplied,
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
            self.options.guide.iter().enumerate().filter(|(index, _)| !log.archive.has_met_guide(*index));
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
