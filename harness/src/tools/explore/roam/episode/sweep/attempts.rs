//! Trying all that may lead on from one spot of a sweep.

use super::territory::Territory;
use super::{Lead, MOST_GAINS, MOST_MARKS, Sweep};
use crate::tools::explore::roam::Breakdown;
use crate::tools::explore::roam::clip::Clip;
use crate::tools::explore::roam::episode::Episode;
use crate::tools::explore::roam::gaits::Step;
use crate::tools::explore::roam::lore::Bearings;

/// The share of the gains by a button that it takes. Taking all would spend everything in the first shop.
const GAINS_TAKEN_IN_MENUS: f64 = 0.6;

pub(super) enum Attempt {
    /// It is made if its chance is above the lot, which is from 0 to 1.
    Walk {
        step: Step,
        clip: Clip,
        lot: f64,
    },
    Tap(Clip),
    /// A button, by its name.
    Click(String),
}

/// Where the game is once a spot has been tried.
pub(super) enum Tried {
    /// Where it was, with these leads. If there are none, it may be anywhere.
    Back(Vec<Lead>),
    OnNewSpot,
    WithGain,
    Lost,
}

enum Outcome {
    Gain,
    NewSpot(Lead),
    Nothing,
}

impl Episode<'_, '_> {
    pub(super) fn try_spot(&mut self, sweep: &mut Sweep) -> Result<Tried, Breakdown> {
        if self.unprobed_control().is_some() && !self.probe()? {
            return Ok(Tried::Lost);
        }
        let here = self.bearings();
        let Some(mut attempts) = self.attempts_at(&here, &mut sweep.territory)? else {
            return Ok(Tried::Lost);
        };
        let mut leads = Vec::new();
        while let Some(attempt) = attempts.pop() {
            let is_marked = !attempts.is_empty() || !leads.is_empty();
            if is_marked {
                self.game.mark();
            }
            let outcome = self.attempt(attempt, &here, sweep)?;
            self.drop_hopeless(&mut attempts, &sweep.territory);
            let can_stay = attempts.is_empty() && (!is_marked || sweep.marks.len() < MOST_MARKS);
            let tried = match outcome {
                Outcome::Gain => Tried::WithGain,
                Outcome::NewSpot(_) if can_stay => Tried::OnNewSpot,
                _ if is_marked && !self.go_back()? => return Ok(Tried::Lost),
                Outcome::NewSpot(lead) => {
                    leads.push(lead);
                    continue;
                }
                Outcome::Nothing => continue,
            };
            sweep.marks.extend(is_marked.then_some(leads));
            return Ok(tried);
        }
        Ok(Tried::Back(leads))
    }

    /// The last is to be made first. `None` if the sweep cannot go on.
    fn attempts_at(
        &mut self,
        here: &Bearings,
        territory: &mut Territory,
    ) -> Result<Option<Vec<Attempt>>, Breakdown> {
        let came_by = territory.enter(here, [0.0; 3]);
        let Some(taps) = self.try_controls(true)? else { return Ok(None) };
        let mut presses = Vec::from_iter(taps.into_iter().map(Attempt::Tap));
        if presses.is_empty() && here.spot.square.is_some() {
            let atlas = &self.shared.log().lore.atlas;
            let deeds = here.standing.traits.iter().flat_map(|one| atlas.deeds(*one));
            presses.extend(
                deeds.filter(|deed| deed.from == here.spot).map(|deed| Attempt::Tap(deed.clip.clone())),
            );
        }
        if territory.enter_screen(here.spot) {
            let buttons = self.game.view.usable_buttons();
            presses.extend(buttons.map(|button| Attempt::Click(button.name.clone())));
            presses.extend(self.taps_of_exits().into_iter().map(Attempt::Tap));
        }
        self.random.shuffle(&mut presses);
        let mut attempts =
            if here.spot.square.is_some() { self.walks_from(here.spot, came_by) } else { Vec::new() };
        attempts.extend(presses);
        self.drop_hopeless(&mut attempts, territory);
        Ok(Some(attempts))
    }

    fn drop_hopeless(&self, attempts: &mut Vec<Attempt>, territory: &Territory) {
        let gaits = &self.shared.log().lore.gaits;
        attempts.retain(|attempt| match *attempt {
            Attempt::Walk { step, lot, .. } => lot < gaits.chance(step, |spot| territory.has(spot)),
            Attempt::Tap(_) | Attempt::Click(_) => true,
        });
    }

    fn attempt(
        &mut self,
        attempt: Attempt,
        here: &Bearings,
        sweep: &mut Sweep,
    ) -> Result<Outcome, Breakdown> {
        let (step, clip, is_wanted) = match attempt {
            Attempt::Walk { step, clip, .. } => (Some(step), Some(clip), true),
            Attempt::Tap(clip) => (None, Some(clip), true),
            Attempt::Click(name) => (None, self.click(&name), self.random.f64() < GAINS_TAKEN_IN_MENUS),
        };
        let (Some(clip), began) = (clip, self.game.route.frames()) else { return Ok(Outcome::Nothing) };
        let has_ended_well = self.make_trip_and_wait(clip.clone(), true)?.is_some();
        let (there, side) = (self.bearings(), self.scale().map_or(0.0, |[side, _]| side));
        let is_whole = has_ended_well && !there.standing.is_worse_than(&here.standing);
        // A press may well pay for what it gains.
        let is_progress = there.has_gained_since(here) && (is_whole || step.is_none())
            || sweep.is_reckless && there.has_lost_since(here);
        let has_gained = is_progress && has_ended_well && is_wanted && sweep.gains < MOST_GAINS;
        let to = if is_whole { sweep.territory.spot_of(&there, side) } else { here.spot };
        let (is_new, shift) =
            (!sweep.territory.has(to), there.shift_from(here).filter(|_| is_whole).unwrap_or_default());
        if let Some(step) = step {
            self.shared.log().lore.gaits.note(step, to, is_new || has_gained, shift.map(|axis| axis / side));
        }
        if has_ended_well && !is_whole {
            sweep.territory.add_last_resort(there.spot, self.game.route.clone());
        }
        Ok(if has_gained {
            Outcome::Gain
        } else if is_new {
            sweep.territory.enter(&there, shift);
            Outcome::NewSpot(Lead { clip: Clip { frames: self.game.route.frames() - began, ..clip }, to })
        } else {
            Outcome::Nothing
        })
    }
}
