//! `retake shrink`: the smallest replay that fails in the same way.

use std::path::PathBuf;

use retake_format::model::{Action, Replay};
use retake_format::source::LoadedReplay;

use super::replay_file::{ReplayFile, replay_path};
use super::{GameArgs, SingleReplay};
use crate::error::Error;
use crate::outcome::{Case, Fault, TestContext};
use crate::search::{self, Attempt, Cause, Limits, Searcher};
use crate::shrink::{self, Shrunk};
use crate::status::Status;
use crate::text::show_path;
use crate::{action, golden, report, verdict};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The replay that fails, in either form
    file: PathBuf,
    /// The file to write
    #[arg(long, value_name = "OUT", value_parser = replay_path)]
    out: PathBuf,
    /// Replace OUT if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    game: GameArgs,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let mut out = ReplayFile::claim(&args.out, args.force)?;
    let mut single = SingleReplay::open(&args.file, &args.game)?;
    search::number_events(&mut single.loaded.replay);
    let launch = |replay: &Replay| single.test_of(replay);
    let mut searcher = Searcher::new(&launch, &args.limits);

    let (replay, first) = starting_point(&single, &searcher)?;
    let Some(miss) = &first.miss else { return Err(why_not_failing(&single, &searcher)?) };
    let faults = verdict::faults(single.context(), &first.playback);
    say_aside!("shrinking {} ({})", single.case.name, shrink::describe(&single.loaded.replay, miss.frame));
    faults.iter().take(1).for_each(|fault| say_aside!("the failure to keep: {}", fault.brief()));

    let Some(Shrunk { smallest, proof, effort }) = shrink::shrink_and_prove(&mut searcher, &replay, &first)?
    else {
        return Err(flaky(&single, "a variant of it has failed once, and not in that way again"));
    };
    let written = smallest.tidy();
    out.write(&written)?;
    say!(
        "wrote {} ({}), after {effort}",
        show_path(&out.path),
        shrink::describe(&written, smallest.miss.frame)
    );
    if effort.stop.is_some() {
        say!("the search was cut short; shrink that file again to go on");
    }
    show_failure(&single, out.path, &proof);
    Ok(Status::Success)
}

/// The replay in one piece and without its goldens, which no other input would match, and how it plays.
fn starting_point(single: &SingleReplay, searcher: &Searcher<'_>) -> Result<(Replay, Attempt), Error> {
    let without = |keeps_baseline: bool| {
        let mut replay = single.loaded.replay.clone();
        replay.inline_includes();
        shrink::remove_where(&mut replay, |event| {
            action::golden(&event.action).is_some()
                && !(keeps_baseline && matches!(event.action, Action::Baseline(_)))
        });
        replay
    };
    let (bare, with_baseline) = (without(false), without(true));
    let [one, other] = searcher.play_all_fresh([&bare, &with_baseline])?;
    match other.miss.as_ref().map(|miss| &miss.cause) {
        Some(Cause::NotPlayed) => Err(single.error(&other.playback)),
        Some(Cause::Hang) => {
            Err(refusal(single, "it hangs or times out, and only a crash or a failed event can be kept"))
        }
        _ if one.ends_like(&other) => Ok((bare, one)),
        // A baseline gives entities other ids.
        _ if bare != with_baseline && searcher.play_fresh(&with_baseline)?.ends_like(&other) => {
            Ok((with_baseline, other))
        }
        _ => Err(flaky(
            single,
            &format!("one run {}, and another {}", ending(single, &one), ending(single, &other)),
        )),
    }
}

fn why_not_failing(single: &SingleReplay, searcher: &Searcher<'_>) -> Result<Error, Error> {
    let playback = searcher.play_fresh(&single.loaded.replay)?.playback;
    Ok(match golden::all_faults(single.context(), &playback).first() {
        None => refusal(single, "it passes, so there is no failure to keep"),
        Some(fault) => refusal(
            single,
            &format!("only its goldens differ, as they would for any other input: {}", fault.brief()),
        ),
    })
}

fn ending(single: &SingleReplay, attempt: &Attempt) -> String {
    let faults = verdict::faults(single.context(), &attempt.playback);
    faults.first().map_or("has passed".to_owned(), |fault| format!("has ended with \"{}\"", fault.brief()))
}

fn refusal(single: &SingleReplay, reason: &str) -> Error {
    Error::Game(format!("cannot shrink {}: {reason}", single.case.name))
}

fn flaky(single: &SingleReplay, evidence: &str) -> Error {
    let step = single.context().doctor_step();
    refusal(single, &format!("it is flaky: {evidence}\n\n{}: {}", step.purpose, step.command))
}

/// Prints how the new file fails.
fn show_failure(single: &SingleReplay, path: PathBuf, proof: &Attempt) {
    let Ok(loaded): Result<LoadedReplay, _> = retake_format::load_replay(&path) else { return };
    let case = Case { path, ..single.case.clone() };
    let faults =
        verdict::faults(TestContext { case: &case, loaded: &loaded, encoded: None }, &proof.playback);
    let text = |fault: &Fault| report::fault_text(fault, report::colour_wanted());
    faults.iter().take(1).for_each(|fault| say!("\n{}", text(fault)));
}
