//! A sweep: going to every spot that can be reached, depth first, and pressing all that there is to press. Each gain begins it
//! anew. What leads nowhere is taken back, so its routes are short.

mod attempts;
mod steps;
mod territory;

use self::attempts::Tried;
use self::territory::Territory;
use super::Episode;
use super::rollouts::MOST_MARKS;
use crate::tools::explore::roam::Breakdown;
use crate::tools::explore::roam::atlas::Spot;
use crate::tools::explore::roam::clip::Clip;

/// Of all frames.
const SHARE: f64 = 0.5;
const MOST_FRAMES: u64 = 20_000;
/// A sweep counts as at least so many, or a game in which each ends at once would get nothing else.
const LEAST_FRAMES: u64 = 2000;
/// A score that rises with every step would else keep it near its start.
const MOST_GAINS: u32 = 32;
const SWEEPS_TO_A_RECKLESS_ONE: u8 = 4;

/// A move that is known to lead to a spot that has yet to be swept.
struct Lead {
    clip: Clip,
    to: Spot,
}

#[derive(Default)]
struct Sweep {
    /// Since the last gain.
    territory: Territory,
    /// For each mark that it has made, the leads that are left there.
    marks: Vec<Vec<Lead>>,
    gains: u32,
    /// It takes a loss as it does a gain, since some faults need the last life.
    is_reckless: bool,
}

impl Episode<'_, '_> {
    pub(super) fn is_sweep_due(&self) -> bool {
        let is_afoot = self.bearings().spot.square.is_some();
        let log = self.shared.log();
        let can_go_on =
            if is_afoot { log.lore.steering.sides().len() >= 2 } else { self.game.view.setting().1 };
        can_go_on
            && self.can_look_aside()
            && (log.lore.swept_frames as f64) < SHARE * log.effort.frames as f64
    }

    pub(super) fn sweep(&mut self) -> Result<(), Breakdown> {
        let is_reckless = self.random.u8(..SWEEPS_TO_A_RECKLESS_ONE) == 0;
        let (mut sweep, limit) = (Sweep { is_reckless, ..Sweep::default() }, self.game.frames + MOST_FRAMES);
        self.shared.log().findings.rollouts += 1;
        let mut goes_on = true;
        while goes_on
            && self.game.frames < limit
            && self.can_look_aside()
            && !self.is_too_far()
            && !self.is_over()
        {
            goes_on = match self.try_spot(&mut sweep)? {
                Tried::Back(leads) => self.follow_lead(&mut sweep, leads)?,
                Tried::OnNewSpot => true,
                Tried::WithGain => self.begin_anew(&mut sweep)?,
                Tried::Lost => false,
            };
        }
        self.shared.log().lore.swept_frames += self.game.frames.max(LEAST_FRAMES);
        Ok(())
    }

    /// Takes one of these, or else of those that were left on the way. Says whether the sweep can go on.
    fn follow_lead(&mut self, sweep: &mut Sweep, mut leads: Vec<Lead>) -> Result<bool, Breakdown> {
        while leads.is_empty() {
            match sweep.marks.pop().filter(|_| self.game.back()) {
                Some(earlier) => leads = earlier,
                None => {
                    return sweep
                        .territory
                        .last_resort()
                        .map_or(Ok(false), |route| Ok(self.game.start_over(route)?));
                }
            }
        }
        let lead = leads.swap_remove(self.least_known(&leads));
        if !self.game.resume()? {
            return Ok(false);
        }
        if sweep.marks.len() >= MOST_MARKS {
            // Another spot may lead there.
            leads.iter().for_each(|lead| sweep.territory.give_up(lead.to));
        } else if !leads.is_empty() {
            self.game.mark();
            sweep.marks.push(leads);
        }
        Ok(self.play(lead.clip)?.0.is_some())
    }

    fn least_known(&mut self, leads: &[Lead]) -> usize {
        let visits = &self.shared.log().lore.visits;
        let promises = leads.iter().map(|lead| visits.freshness(lead.to) * (0.5 + self.random.f64()));
        promises.enumerate().max_by(|one, other| one.1.total_cmp(&other.1)).map_or(0, |(at, _)| at)
    }

    /// Says whether the sweep can go on.
    fn begin_anew(&mut self, sweep: &mut Sweep) -> Result<bool, Breakdown> {
        (sweep.gains, sweep.territory) = (sweep.gains + 1, Territory::default());
        sweep.marks.iter_mut().for_each(Vec::clear);
        if sweep.marks.len() < MOST_MARKS * 3 / 4 {
            return Ok(true);
        }
        // Only a new process ends those that wait at the marks.
        sweep.marks.clear();
        Ok(self.game.start_over(self.game.route.clone())?)
    }
}
