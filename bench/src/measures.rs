//! The comparisons, each run side by side for some rounds.

use std::io;
use std::process::ExitCode;

#[cfg(unix)]
use crate::earlier::{Checkout, FirstGame};
use crate::game::WARM_UP;
use crate::lab::{Lab, Suite};
use crate::outside::{Build, FULL_GAME, FULL_GAME_AT_LEVEL_3};
use crate::project::Project;
use crate::runner::FRAMES_IN_A_TURN;
use crate::small_game::{self, SHORT_TEST, SmallGame};
use crate::turns::{self, Contestant};
use crate::{exploring, peers, searches};

type Measure = fn(&Bench) -> io::Result<()>;
/// A name, and how to get its seconds.
type Subject<'a> = (&'a str, &'a dyn Fn() -> io::Result<f64>);

const MEASURES: &[(&str, Measure)] = &[
    #[cfg(unix)]
    ("suite", Bench::suite),
    #[cfg(unix)]
    ("build", Bench::build),
    ("arena", |bench| bench.frames("arena", 50)),
    ("crowd", |bench| bench.frames("crowd", 20)),
    ("start", |bench| bench.start("arena")),
    ("full", Bench::full),
    ("short", Bench::short),
    ("long", Bench::long),
    ("screenshot", Bench::screenshot),
    ("cores", Bench::cores),
    ("peers", Bench::peers),
    ("scale", Bench::scale),
    ("memory", Bench::memory),
    ("recording", |bench| crate::recording::measure(bench.rounds)),
    #[cfg(unix)]
    ("page", |bench| crate::page::measure(bench.rounds)),
    ("shell", Bench::shell),
    ("shrink", |_| searches::shrink()),
    ("candidate", |bench| searches::candidate(bench.rounds)),
    ("repair", |_| searches::repair()),
    ("impossible", |_| searches::impossible()),
    ("explore", |_| exploring::planted()),
    ("clean", |_| exploring::clean()),
    ("cold", |_| crate::cold::measure()),
    ("profiles", Bench::profiles),
];

pub(crate) fn run(rounds: usize, chosen: &[&str]) -> ExitCode {
    let names = Vec::from_iter(MEASURES.iter().map(|(name, _)| *name));
    if rounds == 0 || chosen.iter().any(|name| !names.contains(name)) {
        eprintln!("usage: retake-bench [--rounds N] [{}]…", names.join("|"));
        return 2.into();
    }
    let outcome = std::env::current_exe().and_then(|exe| Lab::new(exe, "arena")).and_then(|lab| {
        let bench = Bench { lab, rounds };
        let mut measures = MEASURES.iter().filter(|(name, _)| chosen.is_empty() || chosen.contains(name));
        measures.try_for_each(|(_, measure)| measure(&bench))
    });
    outcome.map_or_else(
        |error| {
            eprintln!("the benchmark failed: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

struct Bench {
    lab: Lab,
    rounds: usize,
}

const FULL_SCENE: &str = "the full game";

fn full_game(build: Build) -> io::Result<Lab> {
    Lab::new(build.binary("full-game")?, FULL_SCENE)
}

/// The last turn ends as the next frame begins.
fn frames_of(turns: u32) -> u32 {
    WARM_UP + turns * FRAMES_IN_A_TURN + 1
}

/// A key and a tagged check on each of so many frames.
fn busy(frames: u32) -> String {
    format!(
        r#"<EventStrip repeat="{frames}"><Key key="F9"/>
           <Check tag="Beacon" component="Transform" property="translation.x" equals="0"/></EventStrip>"#
    )
}

impl Bench {
    /// Runs the subjects one after the other in each round, so that a slow minute hits them alike.
    fn compare(&self, title: &str, subjects: &[Subject<'_>]) -> io::Result<()> {
        let names: Vec<&str> = subjects.iter().map(|(name, _)| *name).collect();
        self.tabulate(title, &names, || subjects.iter().map(|(_, measure)| measure()).collect())
    }

    /// Prints the median and spread of each subject's seconds, and of its ratio to the first in a round.
    fn tabulate(
        &self,
        title: &str,
        names: &[&str],
        round: impl Fn() -> io::Result<Vec<f64>>,
    ) -> io::Result<()> {
        let rounds: Vec<Vec<f64>> = (0..self.rounds).map(|_| round()).collect::<io::Result<_>>()?;
        println!("\n{title}: median (least to most) of {} rounds", self.rounds);
        for (index, name) in names.iter().enumerate() {
            let [least, time, most] = spread(rounds.iter().map(|round| round[index] * 1e3));
            let [low, ratio, high] = spread(rounds.iter().map(|round| round[index] / round[0]));
            println!(
                "  {name:<36} {time:>9.3} ms ({least:.3} to {most:.3})   x {ratio:.2} ({low:.2} to {high:.2})"
            );
        }
        Ok(())
    }

    #[cfg(unix)]
    fn suite(&self) -> io::Result<()> {
        let Some([earlier, this]) = Checkout::both()? else { return Ok(()) };
        let subjects: [Subject<'_>; 2] =
            [("earlier", &|| earlier.play_replays_of(&earlier)), ("now", &|| this.play_replays_of(&earlier))];
        // A first run learns which tests to begin first.
        subjects.iter().try_for_each(|(_, play)| play().map(drop))?;
        self.compare("The earlier checkout's replays of the sample game, with two jobs", &subjects)
    }

    #[cfg(unix)]
    fn build(&self) -> io::Result<()> {
        let Some([earlier, this]) = Checkout::both()? else { return Ok(()) };
        let game = FirstGame::build()?;
        self.compare(
            "The processor time to build a game's first test, once the game is built",
            &[("earlier", &|| earlier.build_first_test(&game)), ("now", &|| this.build_first_test(&game))],
        )
    }

    /// A line's time in a short session and in a long one, which should be the same.
    fn shell(&self) -> io::Result<()> {
        let project = Project::new("menus", "<Replay frames=\"1\"/>")?;
        let session = |rounds: usize| {
            let round = |number: usize| {
                format!(
                    "<Key key=\"F9\"/>\n<Remember name=\"x{number}\" tag=\"Beacon\" property=\"scale.x\"/>\n<Check tag=\"Beacon\" exists=\"false\"/>\n<Snapshot name=\"s{number}\" tag=\"Beacon\"/>\n"
                )
            };
            let lines = project.path().join("lines");
            std::fs::write(&lines, String::from_iter((0..rounds).map(round)))?;
            let (mut shell, began) =
                (project.command("shell --suite suites/bench.xml")?, std::time::Instant::now());
            let printed = shell.stdin(std::fs::File::open(lines)?).output()?.stdout;
            match String::from_utf8_lossy(&printed).matches("not kept").count() == rounds {
                true => Ok(began.elapsed().as_secs_f64() / (4 * rounds) as f64),
                false => Err(io::Error::other("the shell has not played its lines")),
            }
        };
        self.compare(
            "A line in the shell",
            &[("of 2,000", &|| session(500)), ("of 20,000", &|| session(5000))],
        )
    }

    fn peers(&self) -> io::Result<()> {
        let names = ["one game", "one peer", "two peers", "16 peers"];
        self.tabulate("A frame", &names, || peers::COUNTS.into_iter().map(peers::frame).collect())?;
        self.tabulate("Start and exit", &names, || peers::COUNTS.into_iter().map(peers::start).collect())?;
        println!("\nMemory");
        for (name, count) in names.iter().zip(peers::COUNTS) {
            println!("  {name:<36} {:>9.0} MB", peers::megabytes(count)?);
        }
        Ok(())
    }

    fn frames(&self, scene: &str, turns: u32) -> io::Result<()> {
        let frames = frames_of(turns);
        let without =
            |the_loop, race| self.lab.racing(race).without_retake(the_loop, scene, frames).map(drop);
        let with =
            |events: &str, race| self.lab.racing(race).replay(&Suite::of(scene, frames, events)).map(drop);
        let unreflected = r#"exclude="Art, Caption, Group, Pads, Page, Readout, Saved""#;
        let baseline = format!("<Baseline {}/>", if scene == "arena" { unreflected } else { "" });
        let subjects: [(&str, Contestant<'_>); 7] = [
            ("bare single-threaded loop", &|race| without("bare", race)),
            ("stock headless loop", &|race| without("stock", race)),
            ("replay", &|race| with("", race)),
            ("with a key and a check a frame", &|race| with(&busy(frames), race)),
            ("with a baseline", &|race| with(&baseline, race)),
            ("with a checksum a second", &|race| with(r#"<Checksums every="60"/>"#, race)),
            ("with a checksum a frame", &|race| with(r#"<Checksums every="1"/>"#, race)),
        ];
        self.race(&format!("A frame of {scene}"), &subjects, turns)
    }

    fn race(&self, title: &str, subjects: &[(&str, Contestant<'_>)], turns: u32) -> io::Result<()> {
        let (names, contestants): (Vec<&str>, Vec<Contestant<'_>>) = subjects.iter().copied().unzip();
        self.tabulate(title, &names, || {
            let seconds = turns::race(&contestants, turns)?;
            Ok(seconds.into_iter().map(|seconds| seconds / f64::from(turns * FRAMES_IN_A_TURN)).collect())
        })
    }

    fn full(&self) -> io::Result<()> {
        let bench = Self { lab: full_game(FULL_GAME)?, rounds: self.rounds };
        bench.frames(FULL_SCENE, 10)?;
        bench.start(FULL_SCENE)
    }

    fn profiles(&self) -> io::Result<()> {
        const TURNS: u32 = 10;
        let [level_3, ours] = [full_game(FULL_GAME_AT_LEVEL_3)?, full_game(FULL_GAME)?];
        let replay =
            |lab: &Lab, race| lab.racing(race).replay(&Suite::of(FULL_SCENE, frames_of(TURNS), "")).map(drop);
        let subjects: [(&str, Contestant<'_>); 2] = [
            ("all dependencies at level 3", &|race| replay(&level_3, race)),
            ("with `retake init --fast`", &|race| replay(&ours, race)),
        ];
        self.race("A replayed frame of the full game", &subjects, TURNS)
    }

    fn short(&self) -> io::Result<()> {
        const FURTHER: u32 = 100;
        let game = SmallGame::build()?;
        let each =
            |run: &dyn Fn(u32) -> io::Result<f64>| Ok((run(1 + FURTHER)? - run(1)?) / f64::from(FURTHER));
        self.compare(
            "Each further short test of the small game",
            &[
                ("bevy_playtest, in one process", &|| each(&|count| game.playtests(count))),
                ("Retake, with 1 job", &|| each(&|count| game.replays(SHORT_TEST, count, 1))),
                ("Retake, with 2 jobs", &|| each(&|count| game.replays(SHORT_TEST, count, 2))),
            ],
        )
    }

    fn long(&self) -> io::Result<()> {
        const FRAMES: u32 = 10_000;
        let (game, idle) = (SmallGame::build()?, format!(r#"<Replay frames="{FRAMES}"/>"#));
        self.compare(
            "A whole run of 10,000 frames of the small game",
            &[
                ("with no event", &|| game.replays(&idle, 1, 1)),
                ("with a key and a check a frame", &|| game.replays(&small_game::busy_replay(FRAMES), 1, 1)),
            ],
        )
    }

    fn seconds(&self, suite: &Suite<'_>) -> io::Result<f64> {
        Ok(self.lab.replay(suite)?.seconds)
    }

    fn start(&self, scene: &str) -> io::Result<()> {
        self.compare(
            &format!("One frame of {scene}, from start to exit"),
            &[
                ("bare game", &|| Ok(self.lab.without_retake("bare", scene, 1)?.seconds)),
                ("a whole `retake run`, with reports", &|| self.seconds(&Suite::of(scene, 1, ""))),
            ],
        )
    }

    fn screenshot(&self) -> io::Result<()> {
        let run = |frames: u32, is_pictured: bool| {
            let shot = format!(r#"<Screenshot frame="{frames}" name="end"/>"#);
            self.seconds(&Suite::of("arena", frames, if is_pictured { shot } else { String::new() }))
        };
        let beyond_start = |is_pictured| Ok(run(WARM_UP + 10_000, is_pictured)? - run(WARM_UP, is_pictured)?);
        self.compare(
            "10,000 more frames of arena",
            &[
                ("with no screenshot", &|| beyond_start(false)),
                ("before a screenshot", &|| beyond_start(true)),
            ],
        )
    }

    fn cores(&self) -> io::Result<()> {
        let suite = |jobs| self.seconds(&Suite { files: 8, jobs, ..Suite::of("arena", 1000, "") });
        self.compare("A suite of 8 replays", &[("2 jobs", &|| suite(2)), ("1 job", &|| suite(1))])
    }

    fn scale(&self) -> io::Result<()> {
        let events =
            |count: usize| r#"<Check tag="Beacon" property="translation.x" equals="0"/>"#.repeat(count);
        let small = Suite { files: 2, ..Suite::of("arena", 1, "") };
        for (what, one, ten) in [
            ("frames", Suite::of("arena", 2000, ""), Suite::of("arena", 20_000, "")),
            ("events", Suite::of("arena", 1, events(5000)), Suite::of("arena", 1, events(50_000))),
            ("files", small.clone(), Suite { files: 20, ..small }),
        ] {
            let subjects: [Subject<'_>; 2] =
                [("once", &|| self.seconds(&one)), ("ten times", &|| self.seconds(&ten))];
            self.compare(&format!("Ten times the {what}"), &subjects)?;
        }
        Ok(())
    }

    fn memory(&self) -> io::Result<()> {
        const FRAMES: u32 = 1_000_000;
        let [early, late] = self.lab.replay(&Suite::of("arena", FRAMES, busy(FRAMES)))?.kilobytes;
        println!(
            "\nThe game's memory, in one run: {early} kB at frame {}, {late} kB at frame {FRAMES}",
            FRAMES / 10
        );
        Ok(())
    }
}

/// The least, the median and the greatest.
fn spread(values: impl Iterator<Item = f64>) -> [f64; 3] {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    [values[0], values[values.len() / 2], values[values.len() - 1]]
}
