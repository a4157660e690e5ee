//! `retake repair`: other timing for replays whose checks no longer hold.

mod changes;
mod proof;

use std::collections::BTreeSet;
use std::path::PathBuf;

use retake_format::baseline::History;
use retake_format::model::{Action, Baseline, Replay};
use retake_format::protocol::Problem;

use self::proof::Proved;
use super::{GameArgs, SingleReplay};
use crate::error::Error;
use crate::outcome::{Fault, FaultKind};
use crate::repair::{Finding, Patient};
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

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let is_named =
        |single: &SingleReplay| args.paths.iter().any(|path| paths::absolute(path) == single.case.path);
    let (mut passing, mut repaired, mut left) = (0, 0, 0);
    // A replay may be in several suites.
    let mut seen = BTreeSet::new();
    for mut single in args.game.open_all(&args.paths, |_| true)? {
        let settings = &single.loaded.replay.settings;
        let is_set_aside = settings.ignore.is_some() || settings.known_failure.is_some();
        if !seen.insert(single.case.path.clone()) || is_set_aside && !is_named(&single) {
            continue;
        }
        search::number_events(&mut single.loaded.replay);
        let mut was_interrupted = false;
        match repair(&single, &args.limits, is_named(&single), &mut was_interrupted)? {
            Fate::Passes => passing += 1,
            Fate::Repaired => repaired += 1,
            Fate::Left(reason, faults) => {
                say!("left {} as it was: {reason}\n", single.case.name);
                faults
                    .iter()
                    .for_each(|fault| say!("{}\n", report::fault_text(fault, report::colour_wanted())));
                left += 1;
            }
        }
        if was_interrupted {
            return Err(Error::Interrupted);
        }
    }
    say!("{} repaired, {left} left failing, {passing} passing already", count(repaired, "replay"));
    Ok(if left == 0 { Status::Success } else { Status::Failure })
}

fn repair(
    single: &SingleReplay,
    limits: &Limits,
    is_named: bool,
    was_interrupted: &mut bool,
) -> Result<Fate, Error> {
    let (original, context) = (&single.loaded.replay, single.context());
    let launch = |replay: &Replay| single.test_of(replay);
    let mut searcher = Searcher::new(&launch, limits);
    let first = searcher.play_fresh(original)?;
    if first.miss.as_ref().is_some_and(|miss| miss.cause == Cause::NotPlayed) {
        return Err(single.error(&first.playback));
    }
    let faults = golden::all_faults(context, &first.playback);
    match obstacle(original, &first) {
        Some(reason) if is_named && !has_check(original) => return Ok(Fate::Left(reason.to_owned(), faults)),
        _ if faults.is_empty() => return Ok(Fate::Passes),
        Some(reason) => return Ok(Fate::Left(reason.to_owned(), faults)),
        None => {}
    }
    let patient = Patient::new(original, recorded_baseline(single));
    if first.miss.is_some() && !patient.has_timing() {
        return Ok(Fate::Left("it has no timing to change".to_owned(), faults));
    }
    say_aside!("repairing {}: {}", single.case.name, faults[0].brief());
    loop {
        let (finding, effort) = match first.miss {
            Some(_) => find(&searcher, &patient, original, &first, limits.seed)?,
            None => (Some(Finding::Repaired(original.clone())), None),
        };
        *was_interrupted |= effort.is_some_and(|effort| effort.stop == Some(Stop::Interrupted));
        match finding {
            Some(Finding::Furthest(replay)) => return give_up(single, &searcher, &replay, &first, effort),
            Some(Finding::Repaired(replay)) => match proof::prove(single, &searcher, &replay)? {
                Proved::Holds(proof) => {
                    let in_game = changes::in_game(single, &first);
                    proof.write(single)?;
                    changes::tell(single, &in_game, &replay, effort);
                    return Ok(Fate::Repaired);
                }
                Proved::GoldensDiffer(faults) => {
                    let reason = "its other checks can hold, but a golden differs, and only baselines are blessed here";
                    return Ok(Fate::Left(reason.to_owned(), faults));
                }
                Proved::Not => {}
            },
            None => {}
        }
        if *was_interrupted || effort.is_none() || !searcher.stop_forking() {
            let fault = Fault::new(FaultKind::Check, "two runs of the same input have differed")
                .step(context.doctor_step());
            return Ok(Fate::Left("it is flaky".to_owned(), vec![fault]));
        }
    }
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

fn recorded_baseline(single: &SingleReplay) -> Option<(&Baseline, History)> {
    single.loaded.replay.events().find_map(|event| {
        let Action::Baseline(baseline) = &event.action else { return None };
        Some((&**baseline, golden::read_baseline(&single.case.path, &baseline.name)?))
    })
}

/// Finds nothing if the search's games play the original otherwise than a new one has.
fn find(
    searcher: &Searcher<'_>,
    patient: &Patient<'_>,
    original: &Replay,
    first: &Attempt,
    seed: u64,
) -> Result<(Option<Finding>, Option<Effort>), Error> {
    let base = patient.for_search(original.clone());
    let (finding, effort) = searcher.search(&base, |search| match search.play(base.clone())? {
        Some(again) if again.ends_like(first) => patient.repair(search, original, again, seed).map(Some),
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
