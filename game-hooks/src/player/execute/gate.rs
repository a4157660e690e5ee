//! The events that decide when those inside them are played: `Until`, `If` and `CheckLeaks`.
//!
//! Each gives `Running` to have them played on this frame.

use retake_format::model::{Check, CheckLeaks, Hold, Replay, StripId};
use retake_format::timeline::{DueEvent, Progress};
use retake_protocol::Problem;

use super::{Active, Execution};
use crate::find;
use crate::player::error::EventError;
use crate::player::history;
use crate::player::leaks::Census;

/// How long a `CheckLeaks` waits for things to stop coming and going, before it counts them all the same.
const LONGEST_SETTLING: u64 = 10;

/// How a condition stands on a frame.
enum Standing {
    Met,
    /// It holds, but not yet for its `duration`.
    Holding,
    Unmet(EventError),
}

impl Execution<'_> {
    /// An error is a mistake in the check, which no waiting mends.
    fn standing(
        &mut self,
        active: &mut Active,
        check: &Check,
        due: &DueEvent<'_>,
    ) -> Result<Standing, EventError> {
        match self.check(check, || due.site()) {
            Ok(()) => {
                let held_for = self.frame - *active.held_since.get_or_insert(self.frame);
                let is_short = matches!(check.hold, Hold::Frames(frames) if held_for < frames);
                Ok(if is_short && self.quit.is_none() { Standing::Holding } else { Standing::Met })
            }
            Err(error) if error.is_transient => {
                active.held_since = None;
                Ok(Standing::Unmet(error))
            }
            Err(error) => Err(error),
        }
    }

    /// Counts a frame of waiting, and says whether there was one left.
    fn may_wait(&self, active: &mut Active, within: u64) -> bool {
        let may_wait = active.waited < within && self.quit.is_none();
        active.waited += u64::from(may_wait);
        may_wait
    }

    pub(super) fn until(
        &mut self,
        active: &mut Active,
        check: &Check,
        due: &DueEvent<'_>,
    ) -> Result<Progress, EventError> {
        let standing = self.standing(active, check, due)?;
        let may_wait = !matches!(standing, Standing::Met) && self.may_wait(active, check.within);
        match standing {
            Standing::Met => Ok(Progress::Ended),
            Standing::Unmet(mut error) if !may_wait => {
                let waiting =
                    self.state.last_waiting.filter(|(frame, _)| frame + 1 == self.frame && due.rounds > 0);
                let waiting = waiting.and_then(|(_, id)| history::describe(&id.of(self.replay).action, 0));
                error.notes.push(match waiting {
                    Some((_, event)) => {
                        format!("in round {} of its events, this was still waiting: {event}", due.rounds)
                    }
                    None => format!("its events were played for {}", history::rounds(due.rounds)),
                });
                Err(error)
            }
            Standing::Holding | Standing::Unmet(_) => Ok(Progress::Running),
        }
    }

    pub(super) fn branch(
        &mut self,
        active: &mut Active,
        check: &Check,
        due: &DueEvent<'_>,
    ) -> Result<Progress, EventError> {
        if due.rounds > 0 {
            return Ok(if due.is_round_over { Progress::Ended } else { Progress::Running });
        }
        let error = match self.standing(active, check, due)? {
            Standing::Met => return Ok(Progress::Running),
            Standing::Holding => return Ok(Progress::Waiting),
            Standing::Unmet(_) if self.may_wait(active, check.within) => return Ok(Progress::Waiting),
            Standing::Unmet(error) => error,
        };
        // Nothing else would show that a name is misspelt, or that its object is where locators do not reach.
        let results = &mut self.state.results;
        match (*error.problem, check.subject.locator()) {
            (Problem::UnknownType { role, name, .. }, _) => results.assume(&due.site(), Some(role), name),
            (problem @ Problem::NoProperty { .. }, _) => return Err(problem.into()),
            (Problem::NotFound { .. }, Some(locator)) => {
                find::require_full_view(self.stage, locator)?;
                results.absences.note(self.stage, locator, self.frame, || due.site());
            }
            _ => {}
        }
        if results.passed_over.is_none()
            && due.event.children.is_some_and(|inside| has_check(self.replay, inside))
        {
            results.passed_over = Some(due.site());
        }
        Ok(Progress::Ended)
    }

    pub(super) fn check_leaks(
        &mut self,
        active: &mut Active,
        check: &CheckLeaks,
        due: &DueEvent<'_>,
    ) -> Result<Progress, EventError> {
        if active.census.is_some() && !due.is_round_over {
            return Ok(Progress::Running);
        }
        let now = Census::take(self.stage, &check.exclude);
        // What the last input has asked for may not be there yet, and what it has let go of may still be.
        if !active.rest.has_come(Some(now.hash()), LONGEST_SETTLING) && self.quit.is_none() {
            return Ok(Progress::Waiting);
        }
        match &active.census {
            Some(before) => before.compare(&now).map(|()| Progress::Ended),
            None => {
                (active.census, active.rest) = (Some(Box::new(now)), Default::default());
                Ok(Progress::Running)
            }
        }
    }
}

fn has_check(replay: &Replay, strip: StripId) -> bool {
    let mut events = replay.strip(strip).iter();
    events.any(|event| {
        event.action.is_check() || event.children.is_some_and(|inside| has_check(replay, inside))
    })
}
