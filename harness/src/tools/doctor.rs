//! `retake doctor`: whether a replay is deterministic, and if not, why.
//!
//! The replay is first played several times alike. If those runs agree, one thing at a time is varied that
//! Retake holds still and ordinary play does not. If the replay's own baseline or checksums do not hold, what
//! is found must explain that too.

mod clock;
mod fields;
mod finding;
mod player;
mod variation;

use std::iter;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use retake_protocol::Problem;

use self::clock::ClockSuspects;
use self::fields::FieldDifference;
use self::finding::{Cause, Finding, WHY_UNPINNED};
use self::player::Player;
use self::variation::Variation;
use super::Emit;
use crate::base::parallel;
use crate::game::Playback;
use crate::judge::difference::Difference;
use crate::judge::golden;
use crate::judge::outcome::Fault;
use crate::judge::verdict::Verdict;
use crate::tools::opened::{GameOptions, OpenReplay};
use crate::tools::{Error, swaps};

/// How often to look at the state again, for a difference that comes only by chance.
const MOST_LOOKS: u32 = 12;

/// How often a value must move further in a slowed run, before the wall clock is blamed.
const CLOCK_ROUNDS: u32 = 3;

const RUNS_FOR_A_RECORDING: u32 = 3;

const NO_CAUSE: &str =
    "none was found, so the game has probably changed since; if that was meant, bless the replay";
const NO_CAUSE_IN_A_RECORDING: &str = "none was found. The game may read a device, a file or a service by itself: \
    look at what writes the field above";

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// The replay
    file: PathBuf,
    /// How many times to play it with nothing varied
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(2..))]
    runs: u32,
    /// How many games run at once [default: one for each core]
    #[arg(short, long, env = "RETAKE_JOBS", value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    game: GameOptions,
}

pub(crate) enum DoctorEvent {
    /// The replay has been played once.
    Began {
        name: String,
        frames: u64,
    },
    /// With `what` varied, the runs are the same or differ from a frame on.
    Varied {
        what: String,
        differs_from: Option<u64>,
    },
    CannotVary(&'static str),
}

pub(crate) struct Diagnosis {
    /// Warnings too.
    pub(crate) faults: Vec<Fault>,
    pub(crate) health: Health,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Health {
    Sound,
    /// The runs agree in all that can be read, which is not all.
    PartlySeen,
    /// The runs agree, and fail.
    Failing,
    Unsteady,
}

pub(crate) fn run(options: Options, emit: Emit<'_, DoctorEvent>) -> Result<Diagnosis, Error> {
    let opened = OpenReplay::open(&options.file, &options.game)?;
    let doctor = Doctor::new(
        Player { opened: &opened, jobs: parallel::jobs_or_cores(options.jobs), until: None },
        emit,
    )?;
    emit(DoctorEvent::Began { name: opened.case.name.clone(), frames: doctor.frames() });
    let mismatch = doctor.mismatch();
    let is_of_interest = |cause| cause != Cause::Window || mismatch.is_some();
    let mut findings = doctor.examine(options.runs, is_of_interest)?;
    // Every replay of one build has the same ids, so they are no fault until something is amiss.
    let of_ids =
        findings.extract_if(.., |finding| finding.cause == Cause::EntityIds && mismatch.is_none()).next();
    let of_ids = of_ids.map(|finding| {
        Fault::warning("the game depends on entity ids")
            .facts("field", finding.field())
            .help(finding.cause.remedy())
    });

    let health = match () {
        () if !findings.is_empty() || mismatch.is_some() => Health::Unsteady,
        () if doctor.failure().is_some() => Health::Failing,
        () if !doctor.unread().is_empty() || doctor.sees_no_change() => Health::PartlySeen,
        () => Health::Sound,
    };
    let mismatch = mismatch.map(|fault| {
        let cause = cause_by(&findings, fault.frame).unwrap_or(NO_CAUSE);
        Fault { steps: Vec::new(), ..fault }.fact("cause", cause)
    });
    let faults = findings.iter().map(|finding| finding.to_fault(opened.context()));
    let faults = mismatch.into_iter().chain(faults).chain(of_ids).chain(doctor.caveats(&findings)).collect();
    Ok(Diagnosis { faults, health })
}

/// Why a new recording has gone another way by this frame: all that was found, and the likeliest cause.
pub(super) fn explain_recording(
    opened: &OpenReplay,
    frame: u64,
    emit: Emit<'_, DoctorEvent>,
) -> Result<(Vec<Fault>, &'static str), Error> {
    let doctor =
        Doctor::new(Player { opened, jobs: parallel::jobs_or_cores(None), until: Some(frame) }, emit)?;
    let findings = doctor.examine(RUNS_FOR_A_RECORDING, Cause::can_spoil_a_recording)?;
    let faults = findings.iter().map(|finding| finding.to_fault(opened.context())).collect();
    Ok((faults, cause_by(&findings, Some(frame)).unwrap_or(NO_CAUSE_IN_A_RECORDING)))
}

/// The earliest cause that could have made the recording differ by this frame. A window is the vaguest.
fn cause_by(findings: &[Finding], frame: Option<u64>) -> Option<&'static str> {
    let in_time = findings
        .iter()
        .filter(|finding| finding.cause.can_spoil_a_recording() && Some(finding.difference.frame) <= frame);
    in_time
        .min_by_key(|finding| (finding.cause == Cause::Window, finding.difference.frame))
        .map(|finding| finding.cause.name())
}

struct Doctor<'a> {
    player: Player<'a>,
    emit: Emit<'a, DoctorEvent>,
    /// The run that the others are held against.
    first: Playback,
    /// Unknown if the game does not survive its start-up.
    is_entropy_pinned: Option<bool>,
}

impl<'a> Doctor<'a> {
    fn new(player: Player<'a>, emit: Emit<'a, DoctorEvent>) -> Result<Self, Error> {
        let first = player.play(Variation::Nothing)?;
        if first.checksums.is_empty() {
            return Err(player.opened.error(&first));
        }
        Ok(Self { is_entropy_pinned: player.is_entropy_pinned(&first)?, player, emit, first })
    }

    /// The first way in which the replay's own baseline or checksums do not hold.
    fn mismatch(&self) -> Option<Fault> {
        let context = self.player.opened.context();
        let of_checksums = self
            .first
            .failures()
            .filter(|failure| {
                matches!(failure.problem, Problem::Checksum { .. } | Problem::ChecksumCount { .. })
            })
            .map(|failure| Fault::of_failure(context, failure, None));
        golden::baseline_faults(
            context,
            &self.first.captures,
            !Verdict::without_goldens(&self.first).has_passed(),
        )
        .into_iter()
        .chain(of_checksums)
        .min_by_key(|difference| difference.frame)
    }

    fn examine(&self, runs: u32, is_of_interest: impl Fn(Cause) -> bool) -> Result<Vec<Finding>, Error> {
        let earliest =
            self.earliest_difference(iter::repeat_n(Variation::Nothing, runs as usize - 1).collect())?;
        let earliest = earliest.map(|(.., difference)| difference);
        self.tell(&format!("nothing varied, {runs} runs"), earliest);
        if let Some(difference) = earliest {
            return Ok(vec![self.explain_chance(difference)?]);
        }

        let mut findings = Vec::new();
        for (cause, variations) in
            Variation::all(self.frames()).into_iter().filter(|(cause, _)| is_of_interest(*cause))
        {
            if cause == Cause::Window && !self.player.has_window()? {
                (self.emit)(DoctorEvent::CannotVary(cause.varied()));
                continue;
            }
            if cause.needs_pinned_entropy() && self.is_entropy_pinned != Some(true) {
                // Every run so far had its own, and they agreed.
                self.tell(cause.varied(), None);
                continue;
            }
            let earliest = self.earliest_difference(variations)?;
            self.tell(cause.varied(), earliest.as_ref().map(|(.., difference)| *difference));
            let Some((variation, playback, difference)) = earliest else { continue };
            if let Some(by_chance) = self.difference_by_chance(variation, &playback)? {
                self.tell("nothing varied, once more", Some(by_chance));
                return Ok(vec![self.explain_chance(by_chance)?]);
            }
            let fields = self.differing_fields(variation, difference.frame, 1)?;
            let differs = |swaps: &[_]| {
                let found = Difference::between(&self.first, &self.player.play_swapped(swaps)?);
                Ok::<_, Error>(found.is_some_and(|found| found.frame <= difference.frame))
            };
            let swaps = swaps::that_matter(playback.swaps.unwrap_or_default(), differs)?;
            findings.push(Finding { cause, difference, fields, swaps });
        }
        Ok(findings)
    }

    /// Plays each variation, and gives the one that parts from the first run soonest.
    fn earliest_difference(
        &self,
        variations: Vec<Variation>,
    ) -> Result<Option<(Variation, Playback, Difference)>, Error> {
        let playbacks = self.player.play_all(&variations)?;
        let differing = variations.into_iter().zip(playbacks).filter_map(|(variation, playback)| {
            Difference::between(&self.first, &playback).map(|difference| (variation, playback, difference))
        });
        Ok(differing.min_by_key(|(.., difference)| difference.frame))
    }

    /// A variation is to blame only if both sides of it are repeatable. The first runs may have agreed by luck.
    fn difference_by_chance(
        &self,
        variation: Variation,
        varied: &Playback,
    ) -> Result<Option<Difference>, Error> {
        let plain = Difference::between(&self.first, &self.player.play(Variation::Nothing)?);
        if plain.is_some() || matches!(variation, Variation::SlowFrames(_)) {
            return Ok(plain);
        }
        Ok(Difference::between(varied, &self.player.play(variation)?))
    }

    /// Runs that differ with nothing varied read something that Retake does not hold still.
    fn explain_chance(&self, difference: Difference) -> Result<Finding, Error> {
        let fields = self.differing_fields(Variation::Nothing, difference.frame, MOST_LOOKS)?;
        let cause = match (self.follows_the_clock(&fields, difference.frame)?, self.is_entropy_pinned) {
            (true, _) => Cause::WallClock,
            (false, Some(false)) => Cause::Unpinned,
            (false, Some(true) | None) => Cause::OutsideWorld,
        };
        Ok(Finding { cause, difference, fields, swaps: Vec::new() })
    }

    /// Whether one of `fields` always moves much further once the frames are slowed.
    fn follows_the_clock(&self, fields: &[FieldDifference], frame: u64) -> Result<bool, Error> {
        let mut suspects = ClockSuspects::among(fields);
        for _ in 0..CLOCK_ROUNDS {
            if suspects.is_empty() {
                break;
            }
            let variations = [Variation::very_slow_frames(frame), Variation::Nothing, Variation::Nothing];
            let [Some(slowed), Some(plain), Some(again)] = &self.player.states(&variations, frame)?[..]
            else {
                return Ok(false);
            };
            suspects.narrow(&fields::between(plain, again), &fields::between(plain, slowed));
        }
        Ok(!suspects.is_empty())
    }

    /// The fields that `variation` changes at `frame`.
    fn differing_fields(
        &self,
        variation: Variation,
        frame: u64,
        tries: u32,
    ) -> Result<Vec<FieldDifference>, Error> {
        let state =
            |variation| self.player.states(&[variation], frame).map(|mut states| states.pop().flatten());
        let Some(plain) = state(Variation::Nothing)? else { return Ok(Default::default()) };
        for _ in 0..tries {
            let fields = state(variation)?.map(|varied| fields::between(&plain, &varied)).unwrap_or_default();
            if !fields.is_empty() {
                return Ok(fields);
            }
        }
        Ok(Vec::new())
    }

    fn failure(&self) -> Option<Fault> {
        self.player.opened.faults(&self.first).into_iter().next()
    }

    fn unread(&self) -> &[String] {
        self.first.summary.as_ref().map_or(&[], |summary| &summary.unread)
    }

    fn sees_no_change(&self) -> bool {
        self.first.checksums.iter().all(|checksum| *checksum == self.first.checksums[0])
    }

    /// What the user should know beside the findings.
    fn caveats(&self, findings: &[Finding]) -> Vec<Fault> {
        let (first, mut caveats) = (&self.first, Vec::new());
        if self.sees_no_change() {
            let help =
                "only reflected components and resources are compared: derive `Reflect` for the game's own";
            caveats.push(Fault::warning("the state that can be seen never changed").help(help));
        }
        caveats
            .extend(Fault::of_unread("runs were compared without some of the game's state", self.unread()));
        if let Some(fault) = self.failure().filter(|_| self.mismatch().is_none()) {
            let mut caveat = Fault::warning("the replay does not pass").fact("reason", &fault.headline);
            caveat.add_hints(&first.hints);
            caveats.push(caveat);
        }
        if self.is_entropy_pinned == Some(false)
            && findings.iter().all(|finding| finding.cause != Cause::Unpinned)
        {
            caveats.push(Fault::warning("randomness is not pinned in this game").help(WHY_UNPINNED));
        }
        caveats
    }

    fn tell(&self, what: &str, difference: Option<Difference>) {
        (self.emit)(DoctorEvent::Varied {
            what: what.to_owned(),
            differs_from: difference.map(|found| found.frame),
        });
    }

    fn frames(&self) -> u64 {
        self.first.checksums.len() as u64 - 1
    }
}
