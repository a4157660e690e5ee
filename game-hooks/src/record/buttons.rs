//! Naming the button that a click lands on.

use retake_format::model::Locator;
use retake_protocol::TypeRole;

use crate::find::{self, HiddenText};
use crate::stage::{ObjectId, Stage};
use crate::state::locators::Locators;
use crate::state::with_descendants;

/// The components of what takes clicks. Where none is hit, any text will do. Bevy 0.20 has renamed
/// `Interaction` behind an alias.
pub(crate) const CLICKABLE: [&str; 6] =
    ["Button", "Checkbox", "RadioButton", "Interaction", "DeprecatedInteraction", "Pickable"];

/// What finds the button at `point` and nothing else: its text if that will do, or else its tag.
pub(crate) fn under(stage: &dyn Stage, point: [f32; 2]) -> Option<Locator> {
    let types = stage.catalog().in_role(TypeRole::Component);
    let kinds = types.filter(|(_, entry)| CLICKABLE.contains(&entry.short.as_str()));
    let clickable = kinds.flat_map(|(key, _)| stage.having(key)).collect();
    let button =
        smallest_hit(stage, clickable, point).or_else(|| smallest_hit(stage, stage.text_objects(), point))?;

    let shown =
        with_descendants(stage, &[button]).into_iter().filter(|&part| stage.hidden_by(part).is_none());
    let text = shown
        .filter_map(|part| Some(Locator::normalise_text(&stage.text(part)?)))
        .find(|text| !text.is_empty());
    let by_text = text.map(|text| Locator { text: Some(text), ..Locator::default() });
    by_text
        .filter(|locator| find::count(stage, locator, HiddenText::Skip) == Ok(1))
        .or_else(|| Locators::new(stage).of(button).filter(|locator| locator.index.is_none()))
}

fn smallest_hit(stage: &dyn Stage, candidates: Vec<ObjectId>, point: [f32; 2]) -> Option<ObjectId> {
    let hit = |object: ObjectId| {
        let target = stage.target(object).ok()?;
        let corner = |at: [f32; 2]| target.spot(at).ok().filter(|spot| spot.window.is_none());
        let (near, far) = (corner([0.0; 2])?.point, corner([1.0; 2])?.point);
        let at = [0, 1].map(|axis| (point[axis] - near[axis]) / (far[axis] - near[axis]));
        let takes_it =
            || stage.hidden_by(object).or(stage.disabled_by(object)).is_none() && target.reach(at).is_ok();
        (at.iter().all(|part| (0.0..=1.0).contains(part)) && takes_it())
            .then(|| (object, ((far[0] - near[0]) * (far[1] - near[1])).abs()))
    };
    let hits = candidates.into_iter().filter_map(hit);
    hits.min_by(|(_, one), (_, other)| one.total_cmp(other)).map(|(object, _)| object)
}
