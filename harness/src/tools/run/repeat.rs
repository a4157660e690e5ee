//! `--repeat`: holding later runs of a replay against the first.

use crate::game::{LaunchError, PeerCourse, Playback};
use crate::judge::difference::Difference;
use crate::judge::verdict::{Cause, Verdict};

/// Plays until there have been `runs` runs or one differs from the first. Gives nothing if one was interrupted.
pub(super) fn differences(
    first: &Playback,
    runs: u32,
    play: impl Fn() -> Result<Playback, LaunchError>,
) -> Result<Option<Vec<Cause>>, LaunchError> {
    // A crash or a hang has failed the test already, and would only be waited for again.
    let runs = if first.failures.is_empty() && first.process_failure().is_some() { 1 } else { runs };
    for run in (2..=runs).filter(|_| !first.was_cancelled()) {
        let again = play()?;
        if again.was_cancelled() {
            return Ok(None);
        }
        let verdict = Verdict::without_goldens(&again);
        let is_as_sound = verdict.has_passed() == Verdict::without_goldens(first).has_passed();
        let difference = Difference::between(first, &again);
        if difference.is_some() || !is_as_sound {
            let (frame, difference) =
                difference.map_or((None, "it ends otherwise"), |found| (Some(found.frame), found.what));
            let differs = |(one, other): &(&PeerCourse, &PeerCourse)| {
                frame.is_some_and(|frame| {
                    one.checksums.get(frame as usize) != other.checksums.get(frame as usize)
                })
            };
            let peer = first.peers.iter().zip(&again.peers).find(differs).map(|(peer, _)| peer.name.clone());
            let own_causes = verdict.causes().iter().filter(|_| !is_as_sound).cloned();
            return Ok(Some(
                [Cause::Unrepeatable { run, frame, difference, peer }]
                    .into_iter()
                    .chain(own_causes)
                    .collect(),
            ));
        }
    }
    Ok((!first.was_cancelled()).then(Vec::new))
}
