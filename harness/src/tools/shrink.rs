//! `retake shrink`: the smallest replay that fails in the same way.

use std::path::PathBuf;

use retake_format::model::{Action, Replay};

use super::Emit;
use crate::judge::action;
use crate::judge::outcome::{Case, Fault, TestContext};
use crate::tools::Error;
use crate::tools::opened::{GameOptions, OpenReplay};
use crate::tools::reduce::{self, Shrunk};
use crate::tools::replay_file::{ReplayFile, replay_path};
use crate::tools::search::{self, Attempt, Effort, Limits, SearchEvent, Searcher};

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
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
    game: GameOptions,
}

pub(crate) enum ShrinkEvent {
    /// `size` is as in `4 events, 3.2 s`, and `fault` the failure to keep.
    Began {
        name: String,
        size: String,
        fault: Option<Box<Fault>>,
    },
    Search(SearchEvent),
}

pub(crate) struct Written {
    pub(crate) path: PathBuf,
    pub(crate) size: String,
    pub(crate) effort: Effort,
    /// How the new file fails.
    pub(crate) fault: Option<Fault>,
}

pub(crate) fn run(options: Options, emit: Emit<'_, ShrinkEvent>) -> Result<Written, Error> {
    let mut out = ReplayFile::claim(&options.out, options.force)?;
    let mut opened = OpenReplay::open(&options.file, &options.game)?;
    search::number_events(&mut opened.loaded.replay);
    let launch = |replay: &Replay| opened.test_of(replay);
    let on_search = |event| emit(ShrinkEvent::Search(event));
    let mut searcher = Searcher::new(&launch, &options.limits, &on_search);

    let (replay, first) = starting_point(&opened, &searcher)?;
    let Some(cause) = first.cause() else { return Err(why_not_failing(&opened, &searcher)?) };
    emit(ShrinkEvent::Began {
        name: opened.case.name.clone(),
        size: reduce::describe(&opened.loaded.replay, cause.frame()),
        fault: first.verdict.faults(opened.context()).into_iter().next().map(Box::new),
    });
    let Some(Shrunk { smallest, proof, effort }) = reduce::shrink_and_prove(&mut searcher, &replay, &first)?
    else {
        return Err(flaky(&opened, "a variant of it has failed once, and not in that way again"));
    };
    let written = smallest.tidy();
    out.write(&written)?;
    let fault = retake_format::load_replay(&out.path).ok().and_then(|loaded| {
        let case = Case { path: out.path.clone(), choice: Default::default(), ..opened.case.clone() };
        proof.verdict.faults(TestContext { case: &case, loaded: &loaded, encoded: None }).into_iter().next()
    });
    Ok(Written { path: out.path, size: reduce::describe(&written, smallest.cause.frame()), effort, fault })
}

/// The replay in one piece and without its goldens, which no other input would match, and how it plays.
fn starting_point(opened: &OpenReplay, searcher: &Searcher<'_>) -> Result<(Replay, Attempt), Error> {
    let without = |keeps_baseline: bool| {
        let mut replay = opened.loaded.replay.clone();
        replay.inline_includes();
        reduce::remove_where(&mut replay, |event| {
            action::golden(&event.action).is_some()
                && !matches!(event.action, Action::Check(_))
                && !(keeps_baseline && matches!(event.action, Action::Baseline(_)))
        });
        replay
    };
    let (bare, with_baseline) = (without(false), without(true));
    let [one, other] = searcher.play_all_fresh([&bare, &with_baseline])?;
    match other.cause() {
        Some(cause) if cause.is_of_setup() => Err(opened.error(&other.playback)),
        Some(cause) if cause.is_hang() => {
            Err(refusal(opened, "it hangs or times out, and only a crash or a failed event can be kept"))
        }
        _ if one.verdict.is_like(&other.verdict) => Ok((bare, one)),
        // A baseline gives entities other ids.
        _ if bare != with_baseline
            && searcher.play_fresh(&with_baseline)?.verdict.is_like(&other.verdict) =>
        {
            Ok((with_baseline, other))
        }
        _ => Err(flaky(
            opened,
            &format!("one run {}, and another {}", ending(opened, &one), ending(opened, &other)),
        )),
    }
}

fn why_not_failing(opened: &OpenReplay, searcher: &Searcher<'_>) -> Result<Error, Error> {
    let playback = searcher.play_fresh(&opened.loaded.replay)?.playback;
    Ok(match opened.verdict(&playback).faults(opened.context()).first() {
        None => refusal(opened, "it passes, so there is no failure to keep"),
        Some(fault) => refusal(
            opened,
            &format!("only its goldens differ, as they would for any other input: {}", fault.brief()),
        ),
    })
}

fn ending(opened: &OpenReplay, attempt: &Attempt) -> String {
    let faults = attempt.verdict.faults(opened.context());
    faults.first().map_or("has passed".to_owned(), |fault| format!("has ended with \"{}\"", fault.brief()))
}

fn refusal(opened: &OpenReplay, reason: &str) -> Error {
    Error::Unsuitable(format!("cannot shrink {}: {reason}", opened.case.name))
}

fn flaky(opened: &OpenReplay, evidence: &str) -> Error {
    let step = opened.context().doctor_step();
    refusal(opened, &format!("it is flaky: {evidence}\n\n{}: {}", step.purpose, step.command))
}
