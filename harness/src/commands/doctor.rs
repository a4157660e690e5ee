//! `retake doctor`: whether a replay is deterministic, and if not, why.
//!
//! The replay is first played several times alike. If those runs agree, one thing at a time is varied that
//! Retake holds still and ordinary play does not.

mod fields;
mod finding;
mod variation;

use std::path::PathBuf;

use retake_format::protocol::{Mode, WorldState};

use self::fields::FieldDifference;
use self::finding::{Cause, Finding};
use self::variation::Variation;
use super::{GameArgs, SingleReplay};
use crate::difference::Difference;
use crate::error::Error;
use crate::launch::{Ending, Playback};
use crate::outcome::Fault;
use crate::status::Status;
use crate::{report, verdict};

/// How often to look at the state again, for a difference that comes only by chance.
const MOST_LOOKS: u32 = 12;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The replay
    file: PathBuf,
    /// How many times to play it with nothing varied
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(2..))]
    runs: u32,
    #[command(flatten)]
    game: GameArgs,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let single = SingleReplay::open(&args.file, &args.game)?;
    let first = play(&single, Variation::Nothing, Mode::Test)?;
    if first.checksums.is_empty() {
        return Err(single.error(&first));
    }
    let doctor = Doctor { single: &single, first };
    anstream::println!("{}: {} frames\n", single.case.name, doctor.frames());
    let findings = doctor.examine(args.runs)?;

    let faults = findings.iter().map(|finding| finding.to_fault(single.context()));
    for fault in faults.chain(doctor.caveats()) {
        anstream::println!("\n{}", report::fault_text(&fault, report::colour_wanted()));
    }
    if findings.is_empty() {
        anstream::println!("\nno fault found: the replay is deterministic");
    }
    Ok(if findings.is_empty() { Status::Success } else { Status::Failure })
}

struct Doctor<'a> {
    single: &'a SingleReplay,
    /// The run that the others are held against.
    first: Playback,
}

impl Doctor<'_> {
    fn examine(&self, runs: u32) -> Result<Vec<Finding>, Error> {
        let mut differences = Vec::new();
        for _ in 1..runs {
            differences.extend(self.compare(Variation::Nothing)?.1);
        }
        let earliest = differences.into_iter().min_by_key(|difference| difference.frame);
        tell(&format!("nothing varied, {runs} runs"), earliest);
        if let Some(difference) = earliest {
            return Ok(vec![self.explain_chance(difference)?]);
        }

        let mut findings = Vec::new();
        for (cause, variations) in Variation::all(self.frames()) {
            if cause.needs_pinned_entropy() && !self.is_entropy_pinned() {
                // Every run so far had its own, and they agreed.
                tell(cause.varied(), None);
                continue;
            }
            let mut earliest: Option<(Variation, Playback, Difference)> = None;
            for variation in variations {
                if let (playback, Some(difference)) = self.compare(variation)?
                    && earliest.as_ref().is_none_or(|(.., earlier)| difference.frame < earlier.frame)
                {
                    earliest = Some((variation, playback, difference));
                }
            }
            tell(cause.varied(), earliest.as_ref().map(|(.., difference)| *difference));
            let Some((variation, playback, difference)) = earliest else { continue };
            if let Some(by_chance) = self.difference_by_chance(variation, &playback)? {
                tell("nothing varied, once more", Some(by_chance));
                return Ok(vec![self.explain_chance(by_chance)?]);
            }
            let (fields, state) = self.look(variation, difference.frame, 1)?;
            findings.push(Finding { cause, difference, fields, state });
        }
        Ok(findings)
    }

    /// A variation is to blame only if both sides of it are repeatable. The first runs may have agreed by luck.
    fn difference_by_chance(
        &self,
        variation: Variation,
        varied: &Playback,
    ) -> Result<Option<Difference>, Error> {
        let plain = self.compare(Variation::Nothing)?.1;
        if plain.is_some() || matches!(variation, Variation::SlowFrames(_)) {
            return Ok(plain);
        }
        Ok(Difference::between(varied, &play(self.single, variation, Mode::Test)?))
    }

    /// Runs that differ with nothing varied read something that Retake does not hold still. It is the wall
    /// clock if a value moves much further once the frames are slowed.
    fn explain_chance(&self, difference: Difference) -> Result<Finding, Error> {
        let (fields, state) = self.look(Variation::Nothing, difference.frame, MOST_LOOKS)?;
        let (slowed, _) = self.look(Variation::slow_frames(difference.frame), difference.frame, 1)?;
        let follows_the_clock = fields.iter().any(|plain| slowed.iter().any(|slowed| slowed.dwarfs(plain)));
        let cause = match (follows_the_clock, self.is_entropy_pinned()) {
            (true, _) => Cause::WallClock,
            (false, true) => Cause::OutsideWorld,
            (false, false) => Cause::Unpinned,
        };
        Ok(Finding { cause, difference, fields, state })
    }

    fn compare(&self, variation: Variation) -> Result<(Playback, Option<Difference>), Error> {
        let playback = play(self.single, variation, Mode::Test)?;
        let difference = Difference::between(&self.first, &playback);
        Ok((playback, difference))
    }

    /// The fields that `variation` changes at `frame`, and the state without it.
    fn look(
        &self,
        variation: Variation,
        frame: u64,
        tries: u32,
    ) -> Result<(Vec<FieldDifference>, WorldState), Error> {
        let state = |variation| {
            play(self.single, variation, Mode::Inspect { frame, gameplay_only: true }).map(|p| p.state)
        };
        let Some(plain) = state(Variation::Nothing)? else { return Ok(Default::default()) };
        for _ in 0..tries {
            let fields = state(variation)?.map(|varied| fields::between(&plain, &varied)).unwrap_or_default();
            if !fields.is_empty() {
                return Ok((fields, plain));
            }
        }
        Ok((Vec::new(), plain))
    }

    /// What the user should know beside the findings.
    fn caveats(&self) -> Vec<Fault> {
        let (first, mut caveats) = (&self.first, Vec::new());
        if first.checksums.iter().all(|checksum| *checksum == first.checksums[0]) {
            let help =
                "only reflected components and resources are compared: derive `Reflect` for the game's own";
            caveats.push(Fault::warning("the state that can be seen never changed").help(help));
        }
        if let Some(fault) = verdict::faults(self.single.context(), first).first() {
            caveats.push(Fault::warning("the replay does not pass").fact("reason", &fault.headline));
        }
        caveats
    }

    fn frames(&self) -> u64 {
        self.first.checksums.len() as u64 - 1
    }

    fn is_entropy_pinned(&self) -> bool {
        self.first.summary.as_ref().is_some_and(|summary| summary.entropy_pinned)
    }
}

/// A game that crashes may do so deterministically, and is examined like any other. One that hangs is not.
fn play(single: &SingleReplay, variation: Variation, mode: Mode) -> Result<Playback, Error> {
    let mut request = single.request(mode);
    request.probe = variation.probe(mode == Mode::Test);
    // Pictures change no state, and would take most of each run's time.
    request.renderer = request.renders_every_frame;
    let mut launch = single.launch(request);
    launch.entropy = variation.entropy(launch.entropy);
    if variation != Variation::Nothing {
        // Some variations take longer on purpose.
        launch.timeout = None;
    }
    let playback = launch.play()?;
    match playback.ending {
        Ending::Exited(_) | Ending::OutlivedPanic if playback.connected => Ok(playback),
        _ => Err(single.error(&playback)),
    }
}

fn tell(varied: &str, difference: Option<Difference>) {
    match difference {
        Some(difference) => anstream::println!("  {varied:<28}differs from frame {}", difference.frame),
        None => anstream::println!("  {varied:<28}the same"),
    }
}
