//! `retake repair`: other timing for replays whose checks no longer hold.

mod changes;
mod proof;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use retake_format::baseline::History;
use retake_format::model::{Action, Baseline, Replay};
use retake_format::protocol::{Problem, Site};

use self::proof::Proved;
use super::{GameArgs, Purpose, SingleReplay};
use crate::batch::BatchError;
use crate::error::Error;
use crate::outcome::{Fault, FaultKind, TestContext};
use crate::repair::{Examiner, Finding, Flaw, Patient};
use crate::search::{self, Attempt, Cause, Effort, Limits, Searcher, Stop};
use crate::status::Status;
use crate::text::count;
use crate::{action, golden, paths, report, verdict};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Replays, folders of replays or suite files. Each replay that fails gets a search of its own
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    game: GameArgs,
}

/// What has become of one replay.
enum Fate {
    Passes,
    Repaired,
    /// With the reason, and the faults that show it.
    Left(String, Vec<Fault>),
}

/// One replay's turn.
struct Turn<'a> {
    single: &'a SingleReplay,
    /// Those of its file.
    bytes: Vec<u8>,
    limits: &'a Limits,
    /// Whether the command line names this very file.
    is_named: bool,
    /// Whether it plays a file that this command has retimed, which explains a baseline that differs.
    follows_retiming: bool,
    was_interrupted: bool,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let mut singles = args.game.open_all(&args.paths, Purpose::Change, |_| true)?;
    // One that is included comes before those that include it.
    singles.sort_by_key(|single| single.loaded.files.len());
    // A replay may be in several suites, and is done with once it fails in one.
    let (mut fates, mut retimed) = (BTreeMap::new(), BTreeSet::new());
    for mut single in singles {
        let is_named = args.paths.iter().any(|path| paths::absolute(path) == single.case.path);
        let settings = &single.loaded.replay.settings;
        let is_set_aside = settings.ignore.is_some() || settings.known_failure.is_some();
        if is_set_aside && !is_named || !matches!(fates.get(&single.case.path), None | Some(Fate::Passes)) {
            continue;
        }
        let bytes = single.reload()?;
        search::number_events(&mut single.loaded.replay);
        let follows_retiming =
            single.loaded.files.iter().any(|file| retimed.contains(&paths::real(&file.path)));
        let mut turn = Turn {
            single: &single,
            bytes,
            limits: &args.limits,
            is_named,
            follows_retiming,
            was_interrupted: false,
        };
        let fate = match turn.repair() {
            Err(error @ (Error::Write(_) | Error::Batch(BatchError::OutOfTime))) => {
                Fate::Left(error.to_string(), Vec::new())
            }
            fate => fate?,
        };
        match &fate {
            Fate::Passes if follows_retiming => {
                say!("{} passes now, with the file that it includes\n", single.case.name)
            }
            Fate::Passes => {}
            Fate::Repaired => _ = retimed.insert(paths::real(&single.case.path)),
            Fate::Left(reason, faults) => {
                say!("left {} as it was: {reason}\n", single.case.name);
                faults
                    .iter()
                    .for_each(|fault| say!("{}\n", report::fault_text(fault, report::colour_wanted())));
            }
        }
        if turn.was_interrupted {
            return Err(Error::Interrupted);
        }
        let is_mended = matches!(fate, Fate::Passes) && follows_retiming;
        fates.insert(single.case.path.clone(), if is_mended { Fate::Repaired } else { fate });
    }
    let number = |is_wanted: fn(&&Fate) -> bool| fates.values().filter(is_wanted).count() as u64;
    let (left, passing) =
        (number(|it| matches!(it, Fate::Left(..))), number(|it| matches!(it, Fate::Passes)));
    let repaired = count(number(|it| matches!(it, Fate::Repaired)), "replay");
    say!("{repaired} repaired, {left} left failing, {passing} passing already");
    Ok(if left == 0 { Status::Success } else { Status::Failure })
}

impl Turn<'_> {
    fn repair(&mut self) -> Result<Fate, Error> {
        let single = self.single;
        let (original, context) = (&single.loaded.replay, single.context());
        let launch = |replay: &Replay| single.test_of(replay);
        let mut searcher = Searcher::new(&launch, self.limits);
        let first = searcher.play_fresh(original)?;
        if first.miss.as_ref().is_some_and(|miss| miss.cause == Cause::NotPlayed) {
            return Err(single.error(&first.playback));
        }
        let faults = golden::all_faults(context, &first.playback);
        match obstacle(original, &first) {
            Some(reason) if self.is_named && !has_check(original) => {
                return Ok(Fate::Left(reason.to_owned(), faults));
            }
            _ if faults.is_empty() => return Ok(Fate::Passes),
            _ if first.miss.is_none() && !self.follows_retiming => {
                return Ok(needs_no_retiming(context, faults));
            }
            Some(reason) if first.miss.is_some() => return Ok(Fate::Left(reason.to_owned(), faults)),
            _ => {}
        }
        let Some(recorded) = recorded_baselines(single) else {
            let reason = "it has a <Baseline> with no golden to hold a repair against; take that out until the checks hold";
            return Ok(Fate::Left(reason.to_owned(), faults));
        };
        let patient =
            Patient::new(original, recorded.first().map(|(baseline, history)| (baseline, history.clone())));
        if first.miss.is_some() && !patient.has_timing() {
            return Ok(Fate::Left("it has no timing to change".to_owned(), faults));
        }
        say_aside!("repairing {}: {}", single.case.name, faults[0].brief());
        loop {
            if let Some(fate) = self.search(&searcher, &patient, &recorded, &first)? {
                return Ok(fate);
            }
            if self.was_interrupted || first.miss.is_none() || !searcher.stop_forking() {
                let fault = Fault::new(FaultKind::Check, "two runs of the same input have differed")
                    .step(context.doctor_step());
                return Ok(Fate::Left("it is flaky".to_owned(), vec![fault]));
            }
        }
    }

    /// `None` if a new process has played otherwise than the search's games.
    fn search(
        &mut self,
        searcher: &Searcher<'_>,
        patient: &Patient<'_>,
        recorded: &[(Baseline, History)],
        first: &Attempt,
    ) -> Result<Option<Fate>, Error> {
        let (single, original) = (self.single, &self.single.loaded.replay);
        let examiner = Examiner::new(searcher, original, recorded)?;
        let (finding, effort) = match first.miss {
            Some(_) => find(searcher, patient, &examiner, original, first)?,
            None => (Some(Finding::Passing(original.clone())), None),
        };
        self.was_interrupted |= effort.is_some_and(|effort| effort.stop == Some(Stop::Interrupted));
        let replay = match finding {
            None => return Ok(None),
            Some(Finding::Furthest(replay)) => {
                return give_up(single, searcher, &replay, first, effort).map(Some);
            }
            Some(Finding::Passing(replay)) => replay,
        };
        if let Some(flaw) = examiner.flaw_of(&replay)? {
            return Ok(refuse(single.context(), flaw, first));
        }
        Ok(match proof::prove(single, &self.bytes, recorded, searcher, &replay)? {
            Proved::Holds(files, accepted) => {
                let in_game = changes::in_game(single, first);
                files.commit()?;
                changes::tell(single, &in_game, &replay, &accepted, effort);
                Some(Fate::Repaired)
            }
            Proved::Fails(objection) => {
                let reason =
                    format!("other times make its checks hold, but with them {} fails", objection.test);
                Some(Fate::Left(reason, objection.faults))
            }
            Proved::Not => None,
        })
    }
}

fn needs_no_retiming(context: TestContext<'_>, mut faults: Vec<Fault>) -> Fate {
    faults
        .iter_mut()
        .for_each(|fault| fault.steps.push(context.step("go through what differs", "review", &[])));
    Fate::Left(
        "it needs no retiming, since only a golden differs; that is for `review` or `--bless`".to_owned(),
        faults,
    )
}

/// `None` for a variant that is only flaky.
fn refuse(context: TestContext<'_>, flaw: Flaw, first: &Attempt) -> Option<Fate> {
    let at = |place, headline: String| {
        context.locate(Fault::new(FaultKind::Check, headline), &Site { place, via: Vec::new() })
    };
    let fault = match flaw {
        Flaw::Flaky => return None,
        Flaw::NeedsNoInput(check) => at(check, "this check would hold with no input at all".to_owned())
            .help("other times could meet it by doing less, or by waiting until the harm is over"),
        Flaw::Lapses { check, frame } => at(
            check,
            format!("this check is broken at {}, and holds only once that is over", context.moment(frame)),
        ),
        Flaw::Detour(detour) => Fault::new(
            FaultKind::Golden,
            format!("{} goes another way at {}", detour.subject, context.moment(detour.frame)),
        )
        .fact("recorded", detour.recorded)
        .fact("now", detour.present)
        .help("if the game is meant to go so now, record it again"),
    };
    let reason = "other times make its checks hold, but the run then no longer does what the recording did";
    let as_written = verdict::faults(context, &first.playback).into_iter().take(1);
    let faults = [fault].into_iter().chain(as_written.map(|fault| Fault { steps: Vec::new(), ..fault }));
    Some(Fate::Left(reason.to_owned(), faults.collect()))
}

fn has_check(replay: &Replay) -> bool {
    let says_what_for = |action: &Action| {
        action.is_check()
            && !matches!(action, Action::Restart | Action::Baseline(_))
            && action.checksums().is_none()
    };
    replay.events().any(|event| says_what_for(&event.action))
}

/// Why no search should be made.
fn obstacle(replay: &Replay, first: &Attempt) -> Option<&'static str> {
    Some(match first.miss.as_ref().map(|miss| &miss.cause) {
        _ if !has_check(replay) => "it has no check, so nothing says what it is for",
        _ if replay.settings.known_failure.is_some() => "it is a known failure",
        _ if replay.events().any(|event| event.action.checksums().is_some()) => {
            "its <Checksums> hold for one timing only; write <Baseline/> in their place"
        }
        Some(Cause::Panic(_) | Cause::Exit(_) | Cause::Hang | Cause::NotPlayed) => {
            "the game crashes or hangs, and other input would only hide that"
        }
        Some(Cause::Event(_, Problem::LogForbidden { .. })) => {
            "the game logs a forbidden line, and other input would only hide that"
        }
        Some(Cause::Event(_, problem)) if !action::may_be_timing(problem) => {
            "it fails for a reason that no timing can mend"
        }
        _ => return None,
    })
}

/// `None` if one cannot be read.
fn recorded_baselines(single: &SingleReplay) -> Option<Vec<(Baseline, History)>> {
    let baselines = single.loaded.replay.events().filter_map(|event| match &event.action {
        Action::Baseline(baseline) => Some(Baseline::clone(baseline)),
        _ => None,
    });
    baselines
        .map(|baseline| golden::read_baseline(&single.case.path, &baseline.name).map(|it| (baseline, it)))
        .collect()
}

/// Finds nothing if the search's games play the original otherwise than a new one has.
fn find(
    searcher: &Searcher<'_>,
    patient: &Patient<'_>,
    examiner: &Examiner<'_, '_>,
    original: &Replay,
    first: &Attempt,
) -> Result<(Option<Finding>, Option<Effort>), Error> {
    let base = patient.for_search(original.clone());
    let (finding, effort) = searcher.search(&base, |search| match search.play(base.clone())? {
        Some(again) if again.ends_like(first) => {
            patient.repair(search, original, again, searcher.seed(), examiner).map(Some)
        }
        Some(_) => Ok(None),
        None => Ok(Some(Finding::Furthest(original.clone()))),
    })?;
    Ok((finding, Some(effort)))
}

fn give_up(
    single: &SingleReplay,
    searcher: &Searcher<'_>,
    furthest: &Replay,
    first: &Attempt,
    effort: Option<Effort>,
) -> Result<Fate, Error> {
    let (best, replay) = (searcher.play_fresh(furthest)?, &single.loaded.replay);
    let made = |attempt: &Attempt| changes::checks_passed(replay, attempt);
    let (after, all) =
        (effort.map(|it| format!(", after {it}")).unwrap_or_default(), changes::checks_to_pass(replay));
    let reason = format!(
        "no timing was found that makes its checks hold{after}\nAs written it gets past {} of its {}",
        made(first),
        count(all, "check"),
    );
    let first_fault =
        |attempt: &Attempt| verdict::faults(single.context(), &attempt.playback).into_iter().next();
    let (reason, fault) = if made(&best) > made(first) {
        // Its help would be about the file, which is not that variant.
        let fault = first_fault(&best).map(|fault| Fault { help: Vec::new(), ..fault });
        (format!("{reason}. The best variant gets past {}, and then:", made(&best)), fault)
    } else {
        (format!("{reason}, and no variant gets further:"), first_fault(first))
    };
    Ok(Fate::Left(reason, Vec::from_iter(fault.map(|fault| Fault { steps: Vec::new(), ..fault }))))
}
