//! `retake upgrade`: a baseline that sees every frame, in place of a recording's checksums or of its baseline of version 1.

use std::collections::BTreeSet;
use std::path::PathBuf;

use retake_format::model::{Action, Baseline, Event, Start};
use retake_format::source::LoadedReplay;
use retake_format::{Edit, is_packed_path, rewrite};
use retake_protocol::{Capture, Job, Recorded};

use super::Emit;
use crate::base::files::{Changes, WriteError};
use crate::base::paths;
use crate::game::Playback;
use crate::judge::golden::{self, Policy};
use crate::judge::outcome::{Fault, FaultKind};
use crate::judge::verdict::{Cause, Verdict};
use crate::tools::Error;
use crate::tools::opened::{GameOptions, OpenReplay, Purpose};
use crate::tools::replay_file::ReplayFile;

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// Replays, folders of replays or suite files [default: the project's suites, or else its replays]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    game: GameOptions,
}

/// What has become of one replay. With any faults, it was left as it was.
pub(crate) struct UpgradeEvent {
    pub(crate) path: PathBuf,
    pub(crate) faults: Vec<Fault>,
}

/// Gives how many were upgraded, and how many were left.
pub(crate) fn run(options: Options, emit: Emit<'_, UpgradeEvent>) -> Result<(u64, u64), Error> {
    let (mut upgraded, mut left) = (0, 0);
    let replays =
        options.game.open_all(&options.paths, Purpose::Change, |replay| replay.events().any(is_history))?;
    // A replay may be in several suites.
    let mut seen = BTreeSet::new();
    for mut opened in replays.into_iter().filter(|opened| seen.insert(paths::real(&opened.case.path))) {
        let bytes = opened.reload()?;
        let has_checksums = opened.loaded.replay.events().any(|event| event.action.checksums().is_some());
        let goldens = golden::for_game(&opened.case, &opened.loaded.replay, None);
        let outdated = goldens.baselines.into_iter().filter(|(_, recorded)| *recorded == Recorded::Outline);
        let outdated = Vec::from_iter(outdated.map(|(name, _)| name));
        if !has_checksums && outdated.is_empty() {
            continue;
        }
        let faults = match if opened.case.choice.name().is_some() {
            let fault = Fault::new(FaultKind::Golden, "a replay with cases is not upgraded");
            Ok(vec![fault.help("give it a <Baseline> in place of any <Checksums>, and bless it")])
        } else if has_checksums {
            replace_checksums(&opened, bytes)
        } else {
            renew_baselines(&opened, &outdated)
        } {
            Err(Error::Write(error)) => vec![Fault::new(FaultKind::Golden, error.to_string())],
            faults => faults?,
        };
        *(if faults.is_empty() { &mut upgraded } else { &mut left }) += 1;
        emit(UpgradeEvent { path: opened.case.path, faults });
    }
    Ok((upgraded, left))
}

fn is_history(event: &Event) -> bool {
    event.action.checksums().is_some() || matches!(event.action, Action::Baseline(_))
}

/// Gives the faults that keep it from being done. The baselines with these `names` must still hold.
fn renew_baselines(opened: &OpenReplay, names: &[String]) -> Result<Vec<Fault>, Error> {
    let mut launch = opened.launch(Job::Test);
    launch.request.takes_baselines = true;
    let playback = launch.play()?;
    let mut faults =
        Verdict::of_test(opened.context(), &playback, &Policy::default()).faults(opened.context());
    let mut changes = Changes::default();
    for (site, _, capture) in playback.captures.iter().filter(|_| faults.is_empty()).collect::<Vec<_>>() {
        if let Capture::Samples(samples) = capture
            && names.contains(&samples.baseline.name)
        {
            faults.extend(
                golden::unread("the baseline", &samples.unread)
                    .map(|fault| opened.context().locate(fault, site)),
            );
            golden::add_baseline(&mut changes, &opened.case.path, samples)?;
        }
    }
    if faults.is_empty() {
        match opened.prover(None).objection(&changes)? {
            Some(objection) => faults = objection.faults,
            None => changes.commit()?,
        }
    }
    Ok(faults)
}

/// The same. `bytes` are those of its file.
fn replace_checksums(opened: &OpenReplay, bytes: Vec<u8>) -> Result<Vec<Fault>, Error> {
    let (context, path) = (opened.context(), &opened.case.path);
    let refuse = |reason: &str| {
        let fault = Fault::new(FaultKind::Golden, reason)
            .help("write <Baseline/> in its place, and bless the replay");
        Ok(vec![context.locate_at_root(fault)])
    };
    let Some(position) = own_checksums(&opened.loaded) else {
        return refuse(
            "only one <Checksums>, in the replay's own file and with no <Baseline> yet, can be upgraded",
        );
    };
    let faults = opened.faults(&opened.launch(Job::Test).play()?);
    if !faults.is_empty() {
        return Ok(faults);
    }

    let (mut replay, (strip, index)) = (opened.loaded.replay.clone(), position);
    let old = replay.strips[strip][index].clone();
    replay.strips[strip][index].action = Action::Baseline(Box::default());
    // A baseline gives entities other ids, so the checksums must hold beside it too.
    let mut both = replay.clone();
    let start = if let Start::At(_) = old.start { old.start } else { Start::After(0) };
    both.strips[strip].insert(index + 1, Event { start, ..old.clone() });
    let mut launch = opened.test_of(&both);
    launch.request.takes_baselines = true;
    let playback = launch.play()?;
    match Verdict::without_goldens(&playback).cause() {
        Some(Cause::Event(_)) => {
            return refuse("the checksums depend on entity ids, which a <Baseline> changes");
        }
        Some(_) => return Err(opened.error(&playback)),
        None => {}
    }
    let Some(samples) = playback.samples().filter(|samples| !samples.is_blank()) else {
        return refuse("the game has nothing that a baseline could compare");
    };
    // The checksums were blind to these too, so the new element only says so.
    let mut exclude = samples.unread.clone();
    exclude.sort();
    replay.strips[strip][index].action =
        Action::Baseline(Box::new(Baseline { exclude: exclude.clone(), ..Baseline::default() }));
    let mut launch = opened.test_of(&replay);
    launch.request.takes_baselines = true;
    let retaken = (!exclude.is_empty()).then(|| launch.play()).transpose()?;
    let samples = retaken.as_ref().and_then(Playback::samples).unwrap_or(samples);

    let content = if is_packed_path(path) {
        Ok(ReplayFile::content_at(path, &replay))
    } else {
        rewrite(&bytes, &[(old.place, Edit::Baseline(exclude))])
    };
    let mut changes = Changes::default();
    changes.edit(path, bytes, content.map_err(|reason| WriteError::new(path, reason))?);
    golden::add_baseline(&mut changes, path, samples)?;
    changes.check()?;
    if let Some(objection) = opened.prover(None).objection(&changes)? {
        let mut fault =
            Fault::new(FaultKind::Golden, format!("with a <Baseline>, {} would fail", objection.test));
        if opened.loaded.replay.presses_at_once() && replay.events().any(|event| event.action.within() > 0) {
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
    let events = strips.flat_map(|(strip, events)| {
        events.iter().enumerate().map(move |(index, event)| (strip, index, event))
    });
    match Vec::from_iter(events.filter(|(.., event)| is_history(event)))[..] {
        [(strip, index, event)] if event.place.file == loaded.replay.settings.place.file => {
            Some((strip, index))
        }
        _ => None,
    }
}
