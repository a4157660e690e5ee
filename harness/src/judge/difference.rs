//! Where two runs of one replay part ways.

use retake_protocol::Capture;

use crate::game::Playback;
use crate::judge::baseline::Comparison;

/// The first thing that is not the same in two runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Difference {
    pub(crate) frame: u64,
    pub(crate) what: &'static str,
}

impl Difference {
    /// Both runs should have been asked for the checksum of every frame.
    pub(crate) fn between(one: &Playback, other: &Playback) -> Option<Self> {
        let runs = [one, other];
        let state = one.checksums.iter().zip(&other.checksums).position(|(one, other)| one != other);
        let failures =
            runs.map(|run| run.failures().map(|failure| (failure.frame, failure.site.place)).collect());
        // Pictures may differ within their tolerance. A baseline's samples are compared below, by their frames.
        let captures = runs.map(|run| {
            let exact = run
                .captures
                .iter()
                .filter(|(.., capture)| !matches!(capture, Capture::Picture(..) | Capture::Samples(_)));
            exact.map(|(_, frame, capture)| (*frame, capture)).collect()
        });
        let panics = runs.map(|run| run.panic.iter().map(|panic| (panic.frame, ())).collect());
        let last_frames = runs.map(|run| run.frame.map(|frame| (frame, ())).into_iter().collect());
        [
            (state.map(|frame| frame as u64), "the game's state is not the same"),
            (first_unlike_sample(one, other), "the baseline is not the same"),
            (first_unlike(failures), "the checks that fail are not the same"),
            (first_unlike(captures), "a snapshot or a hash is not the same"),
            (first_unlike(panics), "the game panics in one run and not in the other"),
            (first_unlike(last_frames), "one run ends and the other goes on"),
        ]
        .into_iter()
        .filter_map(|(frame, what)| Some(Self { frame: frame?, what }))
        .min_by_key(|difference| difference.frame)
    }
}

fn first_unlike_sample(one: &Playback, other: &Playback) -> Option<u64> {
    let (one, other) =
        one.samples().zip(other.samples()).filter(|(one, other)| one.history != other.history)?;
    Some(Comparison::new(one.history.clone(), other.history.clone(), &one.baseline).departure()?.frame)
}

/// The earliest frame at which two lists of happenings disagree.
fn first_unlike<T: PartialEq>([one, other]: [Vec<(u64, T)>; 2]) -> Option<u64> {
    let alike = one.iter().zip(&other).take_while(|(one, other)| one == other).count();
    [one.get(alike), other.get(alike)].into_iter().flatten().map(|(frame, _)| *frame).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_part_at_the_earlier_of_their_first_unlike_items() {
        let shared = (1, 'a');
        assert_eq!(first_unlike([vec![shared], vec![shared]]), None);
        assert_eq!(first_unlike([vec![shared], vec![shared, (9, 'b')]]), Some(9));
        assert_eq!(first_unlike([vec![shared, (7, 'b')], vec![shared, (4, 'b')]]), Some(4));
        assert_eq!(first_unlike([vec![shared, (7, 'b')], vec![shared, (7, 'c')]]), Some(7));
    }
}
