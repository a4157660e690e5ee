//! Shrinking a failure, and proving the result in new processes.

use retake_format::model::Replay;

use super::Smallest;
use crate::tools::Error;
use crate::tools::search::{Attempt, Effort, Searcher};

pub(crate) struct Shrunk {
    pub(crate) smallest: Smallest,
    /// How its text has played.
    pub(crate) proof: Attempt,
    pub(crate) effort: Effort,
}

/// Shrinks `replay`, which has played as `first` tells. `None` if the result does not fail in that way again.
pub(crate) fn shrink_and_prove(
    searcher: &mut Searcher<'_>,
    replay: &Replay,
    first: &Attempt,
) -> Result<Option<Shrunk>, Error> {
    loop {
        let shrunk = attempt(searcher, replay, first)?;
        if shrunk.is_some() || !searcher.stop_forking() {
            return Ok(shrunk);
        }
    }
}

/// `None` if the search's games have played otherwise than new ones do.
fn attempt(searcher: &Searcher<'_>, replay: &Replay, first: &Attempt) -> Result<Option<Shrunk>, Error> {
    let (smallest, effort) = searcher.search(replay, |search| match search.play(replay.clone())? {
        Some(again) if !again.verdict.is_like(&first.verdict) => Ok(None),
        _ => super::shrink(search, replay.clone(), first, searcher.seed()),
    })?;
    let Some(smallest) = smallest else { return Ok(None) };
    // What is proved is the text itself, so the failure's place is another.
    let as_read =
        retake_format::parse_replay(&retake_format::to_xml(&smallest.tidy()), "shrunk.xml".as_ref());
    let [kept, proof] =
        searcher.play_all_fresh([&smallest.tidy(), &as_read.map_err(Error::Invalid)?.replay])?;
    let holds = kept.cause().is_some_and(|cause| cause.is_like(&smallest.cause))
        && [&kept, &proof]
            .iter()
            .all(|attempt| attempt.cause().is_some_and(|cause| cause.frame() == smallest.cause.frame()));
    Ok(holds.then_some(Shrunk { smallest, proof, effort }))
}
