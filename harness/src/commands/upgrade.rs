//! `retake upgrade`: a baseline in place of a recording's checksums.

use std::collections::BTreeSet;
use std::path::PathBuf;

use retake_format::model::{Action, Baseline, Event, Replay, Start};
use retake_format::protocol::{Mode, Request};
use retake_format::source::LoadedReplay;
use retake_format::{Edit, is_packed_path, pack, rewrite};

use super::{GameArgs, Purpose, SingleReplay};
use crate::error::Error;
use crate::files::{Changes, WriteError};
use crate::outcome::{Fault, FaultKind};
use crate::status::Status;
use crate::text::{count, show_path};
use crate::{batch, golden, paths, report, verdict};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Replays, folders of replays or suite files [default: the project's suites, or else its replays]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    game: GameArgs,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let (mut upgraded, mut status) = (0, Status::Success);
    let singles = args.game.open_all(&args.paths, Purpose::Change, |replay| {
        replay.events().any(|it| it.action.checksums().is_some())
    })?;
    // A replay may be in several suites.
    let mut seen = BTreeSet::new();
    for mut single in singles.into_iter().filter(|single| seen.insert(paths::real(&single.case.path))) {
        let bytes = single.reload()?;
        let faults = match upgrade(&single, bytes) {
            Err(Error::Write(error)) => vec![Fault::new(FaultKind::Golden, error.to_string())],
            faults => faults?,
        };
        let path = &single.case.path;
        if faults.is_empty() {
            say!("upgraded {}", show_path(path));
            upgraded += 1;
        } else {
            faults.iter().for_each(|fault| say!("{}\n", report::fault_text(fault, report::colour_wanted())));
            say!("left {} as it was\n", show_path(path));
            status = Status::Failure;
        }
    }
    say!("{} upgraded", count(upgraded, "replay"));
    Ok(status)
}

/// Gives the faults that keep it from being done. `bytes` are those of its file.
fn upgrade(single: &SingleReplay, bytes: Vec<u8>) -> Result<Vec<Fault>, Error> {
    let (context, path) = (single.context(), &single.case.path);
    let refuse = |reason: &str| {
        let fault = Fault::new(FaultKind::Golden, reason)
            .help("write <Baseline/> in its place, and bless the replay");
        Ok(vec![context.locate_at_root(fault)])
    };
    let Some(position) = own_checksums(&single.loaded) else {
        return refuse(
            "only one <Checksums>, in the replay's own file and with no <Baseline> yet, can be upgraded",
        );
    };
    let play = |replay: Replay| batch::play(single.launch(Request { replay, ..single.request(Mode::Test) }));
    let faults = verdict::faults(context, &play(single.loaded.replay.clone())?.playback);
    if !faults.is_empty() {
        return Ok(faults);
    }

    let (mut replay, (strip, index)) = (single.loaded.replay.clone(), position);
    let old = replay.strips[strip][index].clone();
    let every = old.action.checksums().map_or(1, |list| list.every);
    replay.strips[strip][index].action = Action::Baseline(Box::new(Baseline::every(every)));
    // A baseline gives entities other ids, so the checksums must hold beside it too.
    let mut both = replay.clone();
    let start = if let Start::At(_) = old.start { old.start } else { Start::After(0) };
    both.strips[strip].insert(index + 1, Event { start, ..old.clone() });
    let playback = play(both)?.playback;
    if verdict::failures(&playback).next().is_some() {
        return refuse("the checksums depend on entity ids, which a <Baseline> changes");
    }
    let samples = playback.samples().filter(|samples| !samples.history.kinds.is_empty());
    let Some(samples) = samples.filter(|_| verdict::process_failure(&playback).is_none()) else {
        return match verdict::process_failure(&playback) {
            Some(_) => Err(single.error(&playback)),
            None => refuse("the game has nothing that a baseline could compare"),
        };
    };
    let content = if is_packed_path(path) {
        Ok(pack(&replay))
    } else {
        rewrite(&bytes, &[(old.place, Edit::Baseline)])
    };
    let mut changes = Changes::default();
    changes.edit(path, bytes, content.map_err(|reason| WriteError::new(path, reason))?);
    golden::add_baseline(&mut changes, path, samples)?;
    changes.check()?;
    if let Some(objection) = single.prover(None).objection(&changes)? {
        let mut fault =
            Fault::new(FaultKind::Golden, format!("with a <Baseline>, {} would fail", objection.test));
        if matches!(old.action, Action::Checksums(_)) && replay.events().any(|it| it.action.within() > 0) {
            fault = fault
                .fact("note", "beside checksums of version 1, a click does not wait for its object to rest");
        }
        let fault = fault
            .help("if the difference is harmless, write <Baseline/> in their place, and bless the replay");
        return Ok([context.locate_at_root(fault)].into_iter().chain(objection.faults).collect());
    }
    changes.commit()?;
    Ok(Vec::new())
}

/// The strip and the index of its one `Checksums`.
fn own_checksums(loaded: &LoadedReplay) -> Option<(usize, usize)> {
    let strips = loaded.replay.strips.iter().enumerate();
    let events = strips
        .flat_map(|(strip, events)| events.iter().enumerate().map(move |(index, it)| (strip, index, it)));
    let is_history =
        |event: &Event| event.action.checksums().is_some() || matches!(event.action, Action::Baseline(_));
    match Vec::from_iter(events.filter(|(.., event)| is_history(event)))[..] {
        [(strip, index, event)] if event.place.file == loaded.replay.settings.place.file => {
            Some((strip, index))
        }
        _ => None,
    }
}
