//! Naming the button that a click lands on, and the ends of a drag.

use retake_format::model::{Locator, PointerTarget, TagPart};
use retake_protocol::TypeRole;

use crate::find::{self, HiddenText};
use crate::stage::{ObjectId, Stage, Target};
use crate::state::locators::Locators;
use crate::state::screen;

/// The components of what takes clicks. Where none is hit, any text will do. Bevy 0.20 has renamed
/// `Interaction` behind an alias.
pub(crate) const CLICKABLE: [&str; 6] =
    ["Button", "Checkbox", "RadioButton", "Interaction", "DeprecatedInteraction", "Pickable"];

/// What finds the button at `point` and nothing else: its text if that will do, or else its tag.
pub(crate) fn under(stage: &dyn Stage, point: [f32; 2]) -> Option<Locator> {
    name(stage, pressed(stage, point)?)
}

/// How a written `<Click>` best gets to `point`: by a button, else by a tagged object, else by the place itself.
pub(crate) fn target_at(stage: &dyn Stage, point: [f32; 2]) -> PointerTarget {
    let target = |object: ObjectId, is_button: bool| {
        let locator = screen::lasting_name(stage, &mut Locators::new(stage), object)?;
        let reads_place = |key| stage.catalog()[key].short == "RelativeCursorPosition";
        let place_matters = !is_button
            || stage.role(object).is_some_and(|role| role == "Slider")
            || stage.components(object).into_iter().any(reads_place);
        let (at, _) = place_in(&*stage.target(object).ok()?, point)?;
        let at = if place_matters {
            at.map(|share| (share * 1000.0).round() / 1000.0)
        } else {
            PointerTarget::CENTRE
        };
        // An index changes with every object that comes or goes, and a place does not.
        (is_button || locator.index.is_none())
            .then(|| PointerTarget::Object { locator: Box::new(locator), at })
    };
    let tagged = || {
        let is_reached = |_, target: &dyn Target, at| target.reach(at).is_ok();
        target(smallest_hit(stage, stage.tagged(&TagPart::any()), point, is_reached)?, false)
    };
    let button = pressed(stage, point).and_then(|button| target(button, true));
    button.or_else(tagged).unwrap_or(PointerTarget::Point(point.map(f32::round)))
}

/// The object that a press at `point` is meant for.
pub(super) fn pressed(stage: &dyn Stage, point: [f32; 2]) -> Option<ObjectId> {
    let types = stage.catalog().in_role(TypeRole::Component);
    let kinds = types.filter(|(_, entry)| CLICKABLE.contains(&entry.short.as_str()));
    let clickable = kinds.flat_map(|(key, _)| stage.having(key)).collect();
    let takes_it = |object: ObjectId, target: &dyn Target, at: [f32; 2]| {
        stage.disabled_by(object).is_none() && target.reach(at).is_ok()
    };
    let hit = |candidates: Vec<ObjectId>| smallest_hit(stage, candidates, point, takes_it);
    // What is there to be dragged may have only an observer.
    hit(clickable).or_else(|| hit(stage.text_objects())).or_else(|| hit(stage.clickables()))
}

/// What finds the tagged object that lies at `point`, beneath whatever has been `carried` there.
pub(super) fn beneath(stage: &dyn Stage, point: [f32; 2], carried: ObjectId) -> Option<Locator> {
    let mut candidates = stage.tagged(&TagPart::any());
    candidates
        .retain(|&object| object != carried && find::ancestors(stage, object).all(|above| above != carried));
    by_tag(stage, smallest_hit(stage, candidates, point, |_, _, _| true)?)
}

fn by_tag(stage: &dyn Stage, object: ObjectId) -> Option<Locator> {
    Locators::new(stage).of(object).filter(|locator| locator.index.is_none())
}

pub(super) fn name(stage: &dyn Stage, button: ObjectId) -> Option<Locator> {
    let by_text =
        screen::caption(stage, button).map(|(_, text)| Locator { text: Some(text), ..Locator::default() });
    by_text
        .filter(|locator| find::count(stage, locator, HiddenText::Skip) == Ok(1))
        .or_else(|| by_tag(stage, button))
}

fn smallest_hit(
    stage: &dyn Stage,
    candidates: Vec<ObjectId>,
    point: [f32; 2],
    allows: impl Fn(ObjectId, &dyn Target, [f32; 2]) -> bool,
) -> Option<ObjectId> {
    let hit = |object: ObjectId| {
        let target = stage.target(object).ok()?;
        let (at, area) = place_in(&*target, point)?;
        let takes_it = || stage.hidden_by(object).is_none() && allows(object, &*target, at);
        (at.iter().all(|part| (0.0..=1.0).contains(part)) && takes_it()).then_some((object, area))
    };
    let hits = candidates.into_iter().filter_map(hit);
    hits.min_by(|(_, one), (_, other)| one.total_cmp(other)).map(|(object, _)| object)
}

/// Where `point` lies, in fractions of the object's box, and the area of that box.
fn place_in(target: &dyn Target, point: [f32; 2]) -> Option<([f32; 2], f32)> {
    let corner = |at: [f32; 2]| target.spot(at).ok().filter(|spot| spot.window.is_none());
    let (near, far) = (corner([0.0; 2])?.point, corner([1.0; 2])?.point);
    let at = [0, 1].map(|axis| (point[axis] - near[axis]) / (far[axis] - near[axis]));
    Some((at, ((far[0] - near[0]) * (far[1] - near[1])).abs()))
}
