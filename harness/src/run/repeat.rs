//! `--repeat`: holding later runs of a replay against the first.

use crate::difference::Difference;
use crate::launch::{Ending, LaunchError, Playback};
use crate::outcome::{Fault, ProcessFailure, TestContext};
use crate::verdict;

/// Plays until there have been `runs` runs or one differs from the first. Gives nothing if one was interrupted.
pub(super) fn differences(
    context: TestContext<'_>,
    first: &Playback,
    runs: u32,
    play: impl Fn() -> Result<Playback, LaunchError>,
) -> Result<Option<Vec<Fault>>, LaunchError> {
    if first.ending == Ending::Interrupted {
        return Ok(None);
    }
    // A crash or a hang has failed the test already, and would only be waited for again.
    let runs = if first.failures.is_empty() && verdict::process_failure(first).is_some() { 1 } else { runs };
    for run in 2..=runs {
        let again = play()?;
        if again.ending == Ending::Interrupted {
            return Ok(None);
        }
        let faults = verdict::faults(context, &again);
        let is_as_sound = faults.is_empty() == verdict::faults(context, first).is_empty();
        let difference = Difference::between(first, &again);
        if difference.is_some() || !is_as_sound {
            let (frame, what) =
                difference.map_or((None, "it ends otherwise"), |found| (Some(found.frame), found.what));
            let process_failure = ProcessFailure::Unrepeatable { run, frame, difference: what.into() };
            let own_faults = faults.into_iter().filter(|_| !is_as_sound);
            return Ok(Some(
                [Fault::of_process_failure(context, process_failure)].into_iter().chain(own_faults).collect(),
            ));
        }
    }
    Ok(Some(Vec::new()))
}
