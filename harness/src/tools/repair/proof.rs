//! Proving a repair in new processes, from the very bytes that are then written.

use retake_format::baseline::History;
use retake_format::model::{Baseline, Replay};
use retake_protocol::Capture;

use crate::base::files::{Changes, WriteError};
use crate::judge::baseline::Comparison;
use crate::judge::golden::{self, Objection};
use crate::tools::Error;
use crate::tools::opened::OpenReplay;
use crate::tools::proof::Prover;
use crate::tools::search::Searcher;

pub(super) enum Proved {
    /// With a line for each field of its baselines that is to change.
    Holds(Changes, Vec<String>),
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
    let loaded = retake_format::load_drafted(path, changes.drafts()).map_err(Error::Invalid)?;
    let attempt = searcher.play_fresh(&loaded.replay)?;
    if attempt.cause().is_some() {
        return Ok(Proved::Not);
    }
    for (.., capture) in &attempt.playback.captures {
        let Capture::Samples(samples) = capture else { continue };
        let old = recorded.iter().find(|(baseline, _)| baseline.name == samples.baseline.name);
        let Some((settings, old)) = old.filter(|(_, old)| *old != samples.history) else { continue };
        golden::add_baseline(&mut changes, path, samples)?;
        let comparison = Comparison::new(old.clone(), samples.history.clone(), settings);
        accepted.extend((!comparison.has_recorded_frames(false)).then(|| comparison.frames_text()));
        accepted.extend(comparison.changes(usize::MAX).into_iter().chain(comparison.notes().iter().cloned()));
        // The samples after the end of the shorter run are compared with nothing above.
        accepted.extend(Comparison::of_ends(old, &samples.history, settings));
    }
    changes.check()?;
    let prover = Prover { require_gpu: true, ..opened.prover(searcher.deadline()) };
    Ok(prover.objection(&changes)?.map_or(Proved::Holds(changes, accepted), Proved::Fails))
}
