//! Telling the log what has happened in a game.

use std::sync::Arc;

use retake_protocol::{Failure, Problem};

use super::Episode;
use crate::tools::explore::roam::Breakdown;
use crate::tools::explore::roam::archive::Novelty;
use crate::tools::explore::roam::clip::Clip;
use crate::tools::explore::roam::findings::Witness;
use crate::tools::explore::roam::game::Stretch;
use crate::tools::explore::roam::lore::Bearings;
use crate::tools::explore::roam::route::Route;
use crate::tools::explore::roam::symptom::Symptom;
use crate::tools::explore::roam::view::View;

impl Episode<'_, '_> {
    /// Gives how new the end is, unless the rollout cannot go on. `screen` is where a move began,
    /// and `None` for the way here.
    pub(super) fn take(
        &mut self,
        mut stretch: Stretch,
        screen: Option<&str>,
    ) -> Result<Option<Novelty>, Breakdown> {
        if let Some(playback) = stretch.unplayable.take() {
            return Err(Breakdown::Unplayable(self.start.game.unwrap_or(0), playback));
        }
        for failure in std::mem::take(&mut stretch.broken) {
            stretch.symptoms.push((Some(failure.frame), self.symptom_of(failure)?));
        }
        stretch.symptoms.sort_by_key(|(frame, _)| frame.unwrap_or(u64::MAX));
        let (route, plan, mut log) = (&self.game.route, self.shared.plan, self.shared.log());
        log.effort.frames += self.game.frames - std::mem::replace(&mut self.counted_frames, self.game.frames);
        log.applied.extend(stretch.applied);
        log.has_checked_layout |= stretch.has_checked_layout;
        log.slowest_move = log.slowest_move.max(screen.map_or_else(Default::default, |_| stretch.time));

        let (witness, seeks) =
            (|frames: u64| Witness { route: route.clone(), frames }, !plan.brief.until.is_empty());
        let mut turns_back_at = None;
        for (frame, symptom) in stretch.symptoms {
            // Any later one may only follow from it. An error in the log leaves the game as it was.
            let (is_harmless, is_fatal) =
                (matches!(symptom, Symptom::Error(_)) && !seeks, symptom.is_fatal());
            let frame = frame.unwrap_or(route.frames());
            let fault = log.add_fault(symptom, witness(frame), plan);
            if is_fatal
                || screen.is_some() && !is_harmless && fault.is_some_and(|at| log.findings.turns_back(at))
            {
                turns_back_at = Some(frame);
                break;
            }
        }
        if let Some(frame) = stretch.arrival.filter(|frame| turns_back_at.is_none_or(|end| *frame < end)) {
            log.arrival.get_or_insert(witness(frame));
        }
        for (state, variant) in stretch.entered {
            log.archive.coverage.enter(state, variant);
        }
        let is_kept = |frame: u64| self.leaves_routes && turns_back_at.is_none_or(|end| frame < end);
        let (mut view, mut screen) = (View::default(), screen.map(Arc::from));
        for (glance, now) in stretch.glances {
            let route = Route::along(&self.start, glance.frame);
            view.take(&glance);
            view.screen = Arc::clone(&now);
            log.see(
                is_kept(glance.frame).then_some(&route),
                &view,
                &glance,
                screen.replace(now).as_deref(),
                self.random,
            );
        }
        let novelty = stretch.observation.map(|last| {
            log.see(
                is_kept(last.frame).then_some(route),
                &self.game.view,
                &last,
                screen.as_deref(),
                self.random,
            )
        });
        Ok(novelty.filter(|_| turns_back_at.is_none()))
    }

    /// Takes a move that has led from `before` to where the game is.
    pub(super) fn learn_from(&mut self, before: &Bearings, clip: &Clip) {
        let (after, pressed) = (self.bearings(), self.shared.controls.pressed_in(clip));
        let log = &mut *self.shared.log();
        log.lore.learn([before, &after], clip, &pressed, &log.archive, &self.game.view);
        let Some(shift) = after.shift_from(before) else { return };
        for (_, action) in clip.events.iter().filter(|_| pressed.len() <= 2) {
            let obstacle = |control| log.lore.steering.obstacle(control, action.least_length(), shift);
            if let Some(side) = self.shared.controls.used_by(action).find_map(obstacle) {
                log.lore.visits.note_bump(after.spot, side);
            }
        }
    }

    /// Anything but a wrong value is a mistake in the check.
    fn symptom_of(&self, failure: Failure) -> Result<Symptom, Breakdown> {
        let check = self.shared.plan.brief.always.iter().find(|(place, _)| *place == failure.site.place);
        match (check, &failure.problem) {
            (Some((_, check)), Problem::Mismatch { .. }) => Ok(Symptom::Broken(Box::new(check.clone()))),
            _ => Err(Breakdown::Misfit(Box::new(failure))),
        }
    }
}
