//! Proving a repair in new processes, from the very bytes that are then written.

use retake_format::Edit;
use retake_format::baseline::{History, StoredBaseline};
use retake_format::model::{Action, Baseline, Replay};
use retake_format::source::Place;
use retake_protocol::{Capture, Site};

use crate::base::files::{Changes, WriteError};
use crate::base::text::sanitize;
use crate::judge::action;
use crate::judge::baseline::{Comparison, history_of};
use crate::judge::golden::{self, Objection};
use crate::judge::outcome::Fault;
use crate::tools::Error;
use crate::tools::opened::OpenReplay;
use crate::tools::proof::Prover;
use crate::tools::search::Searcher;

pub(super) enum Proved {
    /// With a line for each check of a mark that is to change, and for each field of its baselines.
    Holds {
        files: Changes,
        marks: Vec<String>,
        accepted: Vec<String>,
    },
    /// Its baseline would have to be written anew, and cannot read all of the game.
    Blind(Box<Fault>),
    Fails(Objection),
    /// It does not even pass by itself.
    Not,
}

/// `bytes` are those that the original was read from, and `recorded` its baselines.
pub(super) fn prove(
    opened: &OpenReplay,
    bytes: &[u8],
    recorded: &[(Baseline, History)],
    searcher: &Searcher<'_>,
    repaired: &Replay,
) -> Result<Proved, Error> {
    let (path, original) = (&opened.case.path, &opened.loaded.replay);
    let (mut changes, mut accepted) = (Changes::default(), Vec::new());
    if repaired != original {
        let content =
            retake_format::retime(bytes, original, repaired).map_err(|error| WriteError::new(path, error))?;
        changes.edit(path, bytes.to_vec(), content);
    }
    let loaded =
        retake_format::load_drafted(path, &Default::default(), changes.drafts()).map_err(Error::Invalid)?;
    let mut launch = opened.test_of(&loaded.replay);
    (launch.request.takes_baselines, launch.request.refreshes_measures) = (true, true);
    let attempt = searcher.play_launch(launch)?;
    if attempt.cause().is_some() {
        return Ok(Proved::Not);
    }
    let (edits, marks) = refreshed_marks(&loaded.replay, &attempt.playback.captures);
    if !edits.is_empty() {
        let retimed = changes.draft_of(path).map_or(bytes.to_vec(), |draft| draft.to_vec());
        let content =
            retake_format::rewrite(&retimed, &edits).map_err(|error| WriteError::new(path, error))?;
        changes.edit(path, bytes.to_vec(), content);
    }
    for (.., capture) in &attempt.playback.captures {
        let Capture::Samples(samples) = capture else { continue };
        let Some((settings, old)) =
            recorded.iter().find(|(baseline, _)| baseline.name == samples.baseline.name)
        else {
            continue;
        };
        let new = history_of(samples);
        let is_as_stored = match golden::read_baseline(path, &settings.name) {
            Some(StoredBaseline::Frames(stored)) => stored.hashes.is_like(&new.hashes),
            _ => *old == samples.history,
        };
        if is_as_stored {
            continue;
        } else if let Some(fault) = golden::unread("the baseline", &samples.unread) {
            return Ok(Proved::Blind(Box::new(fault)));
        }
        golden::add_baseline(&mut changes, path, samples)?;
        let comparison = Comparison::new(old.clone(), samples.history.clone(), settings);
        accepted.extend((!comparison.has_recorded_frames(false)).then(|| comparison.frames_text()));
        accepted.extend(comparison.changes(usize::MAX));
        // An outline lacks many fields, which are not new for all that.
        match &samples.comparison {
            Some(of_frames) => accepted.extend(of_frames.notes.iter().map(|note| sanitize(note))),
            None => accepted.extend(comparison.notes().iter().cloned()),
        }
        // The samples after the end of the shorter run are compared with nothing above.
        accepted.extend(Comparison::of_ends(old, &samples.history, settings));
    }
    changes.check()?;
    let prover = Prover { require_gpu: true, ..opened.prover(searcher.deadline()) };
    Ok(prover.objection(&changes)?.map_or(Proved::Holds { files: changes, marks, accepted }, Proved::Fails))
}

/// The edits for the checks in the replay's own file that have got new values, and a line for each.
fn refreshed_marks(replay: &Replay, captures: &[(Site, u64, Capture)]) -> (Vec<(Place, Edit)>, Vec<String>) {
    let refreshed = captures.iter().filter_map(|(Site { place, .. }, _, capture)| {
        let Capture::Mark(value) = capture else { return None };
        let event = replay.events().find(|event| {
            event.place == *place && place.file == replay.settings.place.file && place.line > 0
        })?;
        let Action::Check(check) = &event.action else { return None };
        let line =
            format!("line {}, {}: {} -> {value}", place.line, check.subject, check.recorded_value()?.1);
        Some(((*place, action::mark_edit(&event.action, value)?), sanitize(&line)))
    });
    refreshed.unzip()
}
