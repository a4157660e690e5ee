//! Which work takes another time in one build than in another, by more than chance gives.

use std::collections::BTreeSet;

use retake_protocol::Work;

use super::times::{Profile, Shares};

/// Two processes of one build differ by less than this, unless the work is tiny.
const LEAST_RATIO: f64 = 1.25;
/// A change below this part of a frame matters to nobody.
const LEAST_PART_OF_A_FRAME: f64 = 0.01;
/// In nanoseconds. The stopwatch itself varies by a good part of it.
const LEAST_DIFFERENCE: f64 = 1000.0;

/// Nanoseconds of the average frame.
#[derive(Debug, PartialEq)]
pub(super) struct Change {
    pub(super) before: f64,
    pub(super) now: f64,
}

#[derive(Debug)]
pub(super) struct Comparison {
    pub(super) frame: Change,
    /// How many frames were timed before and now.
    pub(super) frames: [usize; 2],
    /// The greatest change first.
    pub(super) slower: Vec<(Work, Change)>,
    pub(super) faster: Vec<(Work, Change)>,
}

impl Comparison {
    pub(super) fn of(now: &Profile, before: &Profile) -> Self {
        let frame = Change { before: before.average_frame(), now: now.average_frame() };
        let least = LEAST_DIFFERENCE.max(frame.before.min(frame.now) * LEAST_PART_OF_A_FRAME);
        let all = BTreeSet::from_iter(now.shares.keys().chain(before.shares.keys()));
        let changes = |slow: &Profile, fast: &Profile| {
            let change =
                |work: &Work| Change { before: share(&before.shares, work), now: share(&now.shares, work) };
            let differing = all.iter().filter(|work| is_slower(work, slow, fast, least));
            let mut changes = Vec::from_iter(differing.map(|&work| (work.clone(), change(work))));
            changes.sort_by(|(_, a), (_, b)| (b.now - b.before).abs().total_cmp(&(a.now - a.before).abs()));
            changes
        };
        Self {
            frame,
            frames: [before.frame_times.len(), now.frame_times.len()],
            slower: changes(now, before),
            faster: changes(before, now),
        }
    }
}

fn share(shares: &Shares, work: &Work) -> f64 {
    shares.get(work).copied().unwrap_or(0.0)
}

fn is_slower(work: &Work, slow: &Profile, fast: &Profile, least_difference: f64) -> bool {
    let (more, less) = (share(&slow.shares, work), share(&fast.shares, work));
    let mut rounds = slow.rounds.iter().zip(&fast.rounds);
    more >= less * LEAST_RATIO
        && more - less >= least_difference
        && rounds.all(|(slow, fast)| share(slow, work) > share(fast, work))
}
