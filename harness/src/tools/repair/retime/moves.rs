//! The changes of timing that a repair tries.

use fastrand::Rng;

use super::gaps::{Gap, Timing};

/// What a balance change asks of all the times, the likeliest first.
pub(super) const PACES: [f64; 14] =
    [0.91, 1.11, 0.83, 1.25, 0.87, 1.18, 0.8, 1.33, 0.95, 1.05, 0.76, 1.42, 0.7, 1.55];

/// Multiplies those of these gaps that are in the replay's own file. Rounding does not add up over them.
pub(super) fn pace(gaps: &[Gap], timing: &mut Timing, chosen: impl Iterator<Item = usize>, factor: f64) {
    let mut owed = 0.0;
    let is_paced = |gap: &Gap| gap.is_free() && gap.original > 0 && gap.shared_file.is_none();
    for index in chosen.filter(|index| is_paced(&gaps[*index])) {
        let wanted = timing[index] as f64 * factor + owed;
        timing[index] = gaps[index].limit(wanted.round() as i64);
        owed = (wanted - timing[index] as f64).clamp(-1.0, 1.0);
    }
}

pub(super) fn nudge(gaps: &[Gap], timing: &mut Timing, index: usize, frames: i64) -> i64 {
    let old = timing[index] as i64;
    timing[index] = gaps[index].limit(old + frames);
    timing[index] as i64 - old
}

/// Changes at random near a frontier.
pub(super) struct Mutator<'a> {
    pub(super) gaps: &'a [Gap],
    /// The free gaps before the frontier, the latest first.
    pub(super) near: Vec<usize>,
    /// From 0, when the search has just gained, to 1. It reaches further back and changes more.
    pub(super) boldness: f64,
    pub(super) random: Rng,
}

impl Mutator<'_> {
    pub(super) fn mutate(&mut self, mut timing: Timing) -> Timing {
        loop {
            let (index, gaps) = (self.pick(), self.gaps);
            let frames = self.amount(&gaps[index]);
            match self.random.u32(..10) {
                0..4 => _ = nudge(gaps, &mut timing, index, frames),
                // One edge moves, and those after it stay.
                4..9 => {
                    let moved = nudge(gaps, &mut timing, index, frames);
                    let mut later =
                        (index + 1..gaps.len()).take_while(|next| gaps[*next].strip == gaps[index].strip);
                    let next = later.find(|next| gaps[*next].is_free() && timing[*next] > 0);
                    if let Some(next) = next {
                        nudge(gaps, &mut timing, next, -moved);
                    }
                }
                _ => {
                    let factor = (self.random.f64() * 0.6 - 0.3).exp();
                    pace(gaps, &mut timing, index..=self.near[0], factor);
                }
            }
            if self.random.f64() > 0.2 + 0.4 * self.boldness {
                return timing;
            }
        }
    }

    fn pick(&mut self) -> usize {
        let goes_back = 0.6 + 0.28 * self.boldness;
        loop {
            let back = (self.random.f64().ln() / goes_back.ln()) as usize;
            let index = self.near[back % self.near.len()];
            // Edges on one frame mostly belong together.
            if self.gaps[index].original > 0 || self.gaps[index].is_before_check || self.random.u32(..4) == 0
            {
                return index;
            }
        }
    }

    /// As likely between 1 and 3 as between 10 and 30.
    fn amount(&mut self, gap: &Gap) -> i64 {
        let most = (*gap.range.end() as f64 * (0.15 + 0.35 * self.boldness)).max(2.0);
        let frames = most.powf(self.random.f64()).round() as i64;
        if self.random.bool() { -frames } else { frames }
    }
}
