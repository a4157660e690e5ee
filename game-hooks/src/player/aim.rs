//! Choosing where to point, and when an object is ready for a press.

use retake_format::model::{Locator, PointerTarget};
use retake_protocol::Problem;

use super::error::EventError;
use crate::find::{self, HiddenText};
use crate::stage::{ObjectId, Spot, Stage, Target, unreachable};

/// The places along each side of a box that are tried when its middle is out of reach.
const TRIES_ALONG_A_SIDE: usize = 15;
/// In logical pixels on a frame. Less than this is rounding.
const STILL: f32 = 0.01;
/// The same in fractions of a box.
const STILL_IN_BOX: f32 = 0.0001;

/// A place in an object's box, and where that shows.
#[derive(Clone, Copy)]
struct Mark {
    at: [f32; 2],
    spot: Spot,
}

impl Mark {
    /// An object that slides behind what clips it shows another place in the same spot.
    fn has_moved_from(self, before: Self) -> bool {
        let differ = |one: [f32; 2], other: [f32; 2], least: f32| {
            (0..2).any(|axis| (one[axis] - other[axis]).abs() > least)
        };
        before.spot.window != self.spot.window
            || differ(before.spot.point, self.spot.point, STILL)
            || differ(before.at, self.at, STILL_IN_BOX)
    }
}

/// What an event is aimed at, and how patient it may be.
#[derive(Clone, Copy)]
pub(super) struct Aim<'a> {
    pub(super) locator: &'a Locator,
    pub(super) at: [f32; 2],
    /// It waits only for the place to show and be uncovered.
    pub(super) at_once: bool,
    /// It cannot wait any longer, so it takes an object that still moves.
    pub(super) is_last_chance: bool,
}

/// The object, if there is one and it is not hidden.
fn shown_object(stage: &dyn Stage, locator: &Locator) -> Result<ObjectId, EventError> {
    let object = match find::one(stage, locator, HiddenText::Skip) {
        Err(missing @ Problem::NotFound { .. }) => {
            *find::all(stage, locator, HiddenText::Find)?.first().ok_or(missing)?
        }
        found => found?,
    };
    // Beside a tag, the hidden text may be on a child of an object that is itself in plain sight.
    if stage.hidden_by(object).is_some() || find::count(stage, locator, HiddenText::Skip)? == 0 {
        let by = stage.hidden_by(object).filter(|by| *by != object).map(|by| find::path(stage, by));
        return Err(EventError::from(Problem::Hidden { by }).about(object));
    }
    Ok(object)
}

impl Aim<'_> {
    /// Where to move the pointer to, which may be covered.
    pub(super) fn spot(self, stage: &dyn Stage) -> Result<Spot, EventError> {
        let object = shown_object(stage, self.locator)?;
        let mark = stage.target(object).and_then(|target| self.choose(&*target, 0, |_| Ok(())));
        mark.map(|mark| mark.spot).map_err(|problem| EventError::from(problem).about(object))
    }

    /// The place that was asked for. If that is the middle, any other will do: the nearer to the middle of what
    /// shows, the better. `skipped` passes over so many that `allows` has let through.
    fn choose(
        self,
        target: &dyn Target,
        skipped: usize,
        allows: impl Fn([f32; 2]) -> Result<(), Problem>,
    ) -> Result<Mark, Problem> {
        let attempt = |at: [f32; 2]| target.spot(at).and_then(|spot| allows(at).map(|()| Mark { at, spot }));
        let asked = attempt(self.at);
        let is_free = self.at == PointerTarget::CENTRE && !self.at_once;
        let Some([least, most]) =
            (is_free && (asked.is_err() || skipped > 0)).then(|| target.shown()).flatten()
        else {
            return asked;
        };
        let at = |part: [f32; 2]| [0, 1].map(|axis| least[axis] + (most[axis] - least[axis]) * part[axis]);
        let marks = Vec::from_iter(grid().filter_map(|part| attempt(at(part)).ok()).take(skipped + 1));
        match marks.get(skipped).or(marks.first()) {
            Some(mark) => Ok(*mark),
            // The part that shows has the reason that matters.
            None => asked.or_else(|_| attempt(at(PointerTarget::CENTRE))),
        }
    }
}

/// Places all over a box, from the middle outwards.
fn grid() -> impl Iterator<Item = [f32; 2]> {
    let along = |step: usize| (step as f32 + 0.5) / TRIES_ALONG_A_SIDE as f32;
    let all = (0..TRIES_ALONG_A_SIDE.pow(2))
        .map(|index| [index % TRIES_ALONG_A_SIDE, index / TRIES_ALONG_A_SIDE].map(along));
    let mut places = Vec::from_iter(all);
    let distance = |[x, y]: &[f32; 2]| (x - 0.5).powi(2) + (y - 0.5).powi(2);
    places.sort_by(|one, other| distance(one).total_cmp(&distance(other)));
    places.into_iter()
}

/// A pointer or a finger on its way to pressing an object.
#[derive(Clone, Default)]
pub(super) struct Approach {
    /// Where it was aimed on the last frame, if the object was within reach then.
    aimed: Option<(ObjectId, Mark)>,
    /// How often the game has said that the pointer was not over the object.
    misses: usize,
    has_waited_for_rest: bool,
}

/// How far an approach has come on a frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Readiness {
    /// The object has just come within reach, so nothing is known of its motion.
    Sighted,
    Moving,
    Ready,
    /// It has never come to rest, and is pressed all the same.
    Restless,
}

impl Approach {
    /// Call it on each frame until the press. `hovers` says that the pointer is sent to each spot.
    pub(super) fn advance(
        &mut self,
        stage: &dyn Stage,
        aim: Aim<'_>,
        hovers: bool,
    ) -> Result<(Spot, Readiness), EventError> {
        let (last_object, before) = self.aimed.take().unzip();
        let object = shown_object(stage, aim.locator).or_else(|error| {
            // A button may change its caption as the pointer comes over it.
            let may_have_changed = hovers
                && !aim.at_once
                && aim.locator.has_text()
                && matches!(*error.problem, Problem::NotFound { .. });
            // A widget's id is only its place in the list, which the next one takes when it goes.
            let is_there = |&object: &ObjectId| {
                stage.hidden_by(object).is_none()
                    && stage.target(object).is_ok()
                    && !stage.widgets().contains(&object)
            };
            last_object.filter(|_| may_have_changed).filter(is_there).ok_or(error)
        })?;
        let about_it = |problem: Problem| EventError::from(problem).about(object);
        if let Some(by) = stage.disabled_by(object).filter(|_| !aim.at_once) {
            return Err(about_it(Problem::Disabled { by: (by != object).then(|| find::path(stage, by)) }));
        }
        let target = stage.target(object).map_err(about_it)?;
        // Each miss leads to quite another place.
        let skipped = self.misses * 7 % TRIES_ALONG_A_SIDE.pow(2);
        let allows = |at: [f32; 2]| match target.reach(at) {
            Err(Problem::Unreachable { .. }) if aim.at_once => Ok(()),
            Err(_) if aim.at_once && target.partly_reach(at) => Ok(()),
            reach => reach,
        };
        let mark = aim.choose(&*target, skipped, allows).map_err(about_it)?;
        let waits_for_rest =
            !aim.at_once && target.settles() && before.is_some_and(|before| mark.has_moved_from(before));
        let readiness = match before {
            None => Readiness::Sighted,
            Some(_) if waits_for_rest && !aim.is_last_chance => Readiness::Moving,
            Some(_) => {
                let confirmed = if hovers && !aim.at_once { target.confirm_hover() } else { Ok(()) };
                confirmed.inspect_err(|_| self.misses += 1).map_err(about_it)?;
                if waits_for_rest && self.has_waited_for_rest {
                    Readiness::Restless
                } else {
                    Readiness::Ready
                }
            }
        };
        self.has_waited_for_rest |= readiness == Readiness::Moving;
        self.aimed = Some((object, mark));
        Ok((mark.spot, readiness))
    }
}

/// What keeps an event waiting until its object is at rest.
pub(super) fn still_moving() -> EventError {
    unreachable("it is still moving").into()
}
