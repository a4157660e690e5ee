//! Rollouts: runs of moves, each from a mark to which the game comes back.

use std::ops::Range;
use std::sync::Arc;

use super::Episode;
use super::errands::Leg;
use crate::tools::explore::roam::Breakdown;
use crate::tools::explore::roam::archive::Novelty;

/// The frames that an episode spends on rollouts, beside nearly as many as its route has.
const LEAST_FRAMES: u64 = 1000;
/// A rollout ends after so many moves that have shown nothing new.
const PATIENCE: Range<u32> = 4..16;
const PATIENCE_OF_A_SCOUT: Range<u32> = 3..8;
/// The share of the rollouts that only steer, in a game with a hero.
const SCOUTING: f64 = 0.85;
/// How likely each of these three is.
const ERRAND_FIRST: f64 = 0.9;
const ERRAND_AFTER_A_GAIN: f64 = 0.6;
const BACK_AFTER_A_LOSS: f64 = 0.7;
const ROLLOUTS_FROM_A_MARK: u32 = 2;
const NEW_VISITS_TO_A_MARK: u8 = 5;
/// Going to a screen that is known counts as so many, since other episodes set out from there.
const COST_OF_LEAVING: u32 = 8;
/// The patience where coming back takes a new process.
const PATIENCE_WITHOUT_COPIES: u32 = 80;
/// Each is a process.
pub(super) const MOST_MARKS: usize = 32;
const ROLLOUTS_TO_A_PROBE: u8 = 12;
/// In minutes of game time, beyond the start. Without a limit a route could grow for as long as the run lasts.
const LONGEST_ROUTE: u64 = 10;

/// The rollouts from one situation, in the game's frames.
struct Stay {
    /// No rollout starts after this. Each find puts it off.
    limit: u64,
    /// No rollout goes on after this.
    utmost: u64,
    /// How many more rollouts each of the game's marks is to have.
    marks: Vec<u32>,
}

impl Episode<'_, '_> {
    /// Makes rollouts from here, and from where they have found something new, the latest first.
    pub(super) fn roam(&mut self) -> Result<(), Breakdown> {
        let allowance = LEAST_FRAMES + self.game.route.frames() * 4 / 5;
        let mut stay = Stay {
            limit: self.game.frames + allowance,
            utmost: self.game.frames + 4 * allowance,
            marks: vec![u32::MAX],
        };
        let (mut probes, mut probed) = (self.returns_often(), None);
        loop {
            // Another probe at the same place would show the same.
            let spot = Some(self.bearings().spot);
            probes |= self.returns_often()
                && self.unprobed_control().is_some()
                && std::mem::replace(&mut probed, spot) != spot;
            if (std::mem::take(&mut probes) || self.random.u8(..ROLLOUTS_TO_A_PROBE) == 0) && !self.probe()? {
                return Ok(());
            }
            if !self.make_rollout(&mut stay)? || !self.return_to_a_mark(&mut stay)? {
                return Ok(());
            }
        }
    }

    pub(super) fn is_too_far(&self) -> bool {
        self.game.route.frames() >= self.start.tape.frames + LONGEST_ROUTE * 60 * self.fps()
    }

    /// Says whether the game can still go back to its marks.
    fn make_rollout(&mut self, stay: &mut Stay) -> Result<bool, Breakdown> {
        self.game.mark();
        self.shared.log().findings.rollouts += 1;
        let scouts = self.shared.log().archive.facts.has_hero() && self.random.f64() < SCOUTING;
        let patience = match (self.returns_often(), scouts) {
            (true, true) => self.random.u32(PATIENCE_OF_A_SCOUT),
            (true, false) => self.random.u32(PATIENCE),
            (false, _) => PATIENCE_WITHOUT_COPIES,
        };
        let (mut left, mut last, mut has_seen_news) = (patience, None, false);
        let mut errand = (self.random.f64() < ERRAND_FIRST).then(|| self.choose_errand()).flatten();
        while left > 0 && self.game.frames < stay.utmost && !self.is_too_far() && !self.is_over() {
            let Some(taps) = self.try_controls(false)? else { return Ok(false) };
            if stay.marks.len() < MOST_MARKS && !self.find_the_gain(taps, &mut stay.marks)? {
                return Ok(false);
            }
            let (screen, before) = (Arc::clone(&self.game.view.screen), self.bearings().standing);
            let sees_new_button = !self.new_buttons().is_empty();
            errand.take_if(|_| sees_new_button);
            let novelty = match errand.as_mut().map(|errand| self.next_leg(errand)) {
                Some(Leg::Play(trip)) => self.repeat_trip(trip)?,
                Some(Leg::Done) => {
                    errand = None;
                    if has_seen_news {
                        self.keep_mark(stay);
                    }
                    continue;
                }
                Some(Leg::Stray) | None if scouts && !sees_new_button => self.scout(&mut last)?,
                Some(Leg::Stray) | None => self.make_move(&mut last)?,
            };
            let Some(novelty) = novelty else { break };
            let after = self.bearings().standing;
            if self.returns_often() && after.is_worse_than(&before) && self.random.f64() < BACK_AFTER_A_LOSS {
                break;
            }
            let has_left = self.returns_often() && self.game.view.screen != screen;
            let has_gained = novelty >= Novelty::NewContext && after.has_more_than(&before);
            let is_lean = self.shared.log().lore.visits.is_lean(after.context, &self.game.route);
            let is_news = is_lean && novelty >= Novelty::NewVisit;
            has_seen_news = novelty == Novelty::NewValue || is_news || is_lean && has_seen_news;
            let is_worth_a_mark;
            (left, is_worth_a_mark) = match novelty {
                _ if has_gained => (patience, true),
                _ if errand.is_some() => (patience, false),
                Novelty::NewValue => (patience, true),
                _ if has_left => (left.saturating_sub(COST_OF_LEAVING), false),
                // Errands cover a known map sooner than strides do.
                _ if is_news => {
                    (if scouts { left - 1 } else { patience }, self.random.u8(..NEW_VISITS_TO_A_MARK) == 0)
                }
                _ if scouts || novelty <= Novelty::Known => (left - 1, false),
                _ => (left, false),
            };
            if is_worth_a_mark {
                self.keep_mark(stay);
            }
            if has_gained && errand.is_none() && self.random.f64() < ERRAND_AFTER_A_GAIN {
                errand = self.choose_errand();
            }
        }
        Ok(true)
    }

    fn keep_mark(&mut self, stay: &mut Stay) {
        if self.returns_often() && stay.marks.len() < MOST_MARKS {
            self.game.mark();
            stay.marks.push(ROLLOUTS_FROM_A_MARK);
            stay.limit = stay.limit.max(self.game.frames + LEAST_FRAMES / 3).min(stay.utmost);
        }
    }

    /// Says whether there is to be another rollout.
    fn return_to_a_mark(&mut self, stay: &mut Stay) -> Result<bool, Breakdown> {
        loop {
            let is_spent = self.game.frames >= stay.limit || self.is_too_far() && stay.marks.len() == 1;
            if is_spent || !self.returns_often() || self.is_over() || !self.game.back() {
                return Ok(false);
            }
            if let Some(left @ 1..) = stay.marks.pop() {
                stay.marks.push(left - 1);
                return Ok(self.game.resume()?);
            }
        }
    }
}
