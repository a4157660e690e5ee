//! Which stills of a report there is time for. The most wanted come last, so time is kept back for them.

use std::time::Duration;

use retake_protocol::TracePlan;

/// Half of them may be spent at once, and the rest as the last frame nears.
const MOST_CLICKS: u64 = 40;
/// How many of the planned frames are wanted more than a click.
const RANK_OF_CLICK: usize = 6;

#[derive(Default)]
pub(super) struct Budget {
    /// The first still waits for shaders, so it does not count.
    is_warm: bool,
    spent: Duration,
    /// The least that a still has taken.
    cost: Option<Duration>,
    clicks: u64,
}

impl Budget {
    pub(super) fn allows(&mut self, plan: &TracePlan, frame: u64, is_click: bool) -> bool {
        let focus = plan.frames.first().copied().unwrap_or_default();
        let is_click = is_click
            && plan.is_full
            && frame < focus
            && self.clicks * 2 * focus < MOST_CLICKS * (focus + frame);
        let planned = plan.frames.iter().position(|&wanted| wanted == frame);
        let Some(rank) = planned.into_iter().chain(is_click.then_some(RANK_OF_CLICK)).min() else {
            return false;
        };
        let ahead = plan.frames.iter().take(rank).filter(|&&wanted| wanted > frame).count() as u32;
        let is_allowed = rank == 0
            || plan.last_match == Some(frame)
            || self.spent + self.cost.unwrap_or_default() * (ahead + 1) <= plan.allowance;
        self.clicks += u64::from(is_allowed && is_click);
        is_allowed
    }

    pub(super) fn spend(&mut self, time: Duration) {
        if std::mem::replace(&mut self.is_warm, true) {
            self.spent += time;
            self.cost = Some(self.cost.map_or(time, |least| least.min(time)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn taken(seconds_each: u64, is_click: fn(u64) -> bool) -> Vec<u64> {
        let plan = TracePlan {
            outlines: Vec::new(),
            frames: vec![1000, 999, 500, 990, 10, 20, 900, 800, 700],
            is_full: true,
            allowance: Duration::from_secs(4),
            subject: None,
            kept: Vec::new(),
            last_match: None,
            stops_short: false,
        };
        let mut budget = Budget::default();
        let take = |&frame: &u64| {
            let is_taken = budget.allows(&plan, frame, is_click(frame));
            is_taken.then(|| budget.spend(Duration::from_secs(seconds_each))).is_some()
        };
        (0..=1100).filter(take).collect()
    }

    #[test]
    fn a_slow_game_keeps_its_time_for_the_most_wanted_frames() {
        assert_eq!(taken(0, |frame| frame == 33), [10, 20, 33, 500, 700, 800, 900, 990, 999, 1000]);
        assert_eq!(taken(1, |frame| frame == 33), [10, 20, 500, 999, 1000]);
        assert_eq!(taken(60, |_| false), [10, 20, 1000]);
    }

    #[test]
    fn early_clicks_leave_room_for_late_ones() {
        let frames = taken(0, |frame| frame % 2 == 1);
        assert!(frames.len() <= 9 + MOST_CLICKS as usize, "{frames:?}");
        assert!(frames.iter().any(|frame| (901..990).contains(frame)), "{frames:?}");
    }
}
