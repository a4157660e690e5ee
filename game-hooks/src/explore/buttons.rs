//! What an exploration can click.

use retake_format::input::{Input, TouchPhase};
use retake_format::model::Locator;
use retake_protocol::Button;

use crate::find;
use crate::stage::{ObjectId, Stage};
use crate::state::{Numbering, with_descendants};

const MOST: usize = 512;
const LONGEST_NAME: usize = 60;

/// Those of the last observation.
#[derive(Default)]
pub(super) struct Buttons {
    objects: Vec<ObjectId>,
    listed: Vec<Button>,
}

impl Buttons {
    /// `None` if they are as they were.
    pub(super) fn list(&mut self, stage: &dyn Stage) -> Option<Vec<Button>> {
        self.objects = stage.clickables();
        self.objects.retain(|&object| !is_link(stage, object));
        find::sort(stage, &mut self.objects);
        let known = self.objects.len();
        let mut possible = stage.possible_clickables();
        // Or the page would list each hidden label as a button that was never pressed.
        possible.retain(|&object| stage.hidden_by(object).is_none() && stage.disabled_by(object).is_none());
        find::sort(stage, &mut possible);
        self.objects.append(&mut possible);
        self.objects.truncate(MOST);
        let mut numbering = Numbering::default();
        let now = Vec::from_iter(self.objects.iter().enumerate().map(|(index, &object)| Button {
            name: numbering.unique(name(stage, object, index >= known)),
            is_hidden: stage.hidden_by(object).is_some(),
            is_disabled: stage.disabled_by(object).is_some(),
        }));
        (now != self.listed).then(|| {
            self.listed.clone_from(&now);
            now
        })
    }

    /// Where a click gets to this place in a button's box.
    pub(super) fn aim(&self, stage: &dyn Stage, index: usize, at: [f32; 2]) -> Option<[f32; 2]> {
        let target = stage.target(*self.objects.get(index)?).ok()?;
        let spot = target.spot(at).ok().filter(|spot| spot.window.is_none())?;
        target.reach(at).is_ok().then_some(spot.point)
    }
}

/// A link leads out of the game, to the developer's browser.
fn is_link(stage: &dyn Stage, object: ObjectId) -> bool {
    stage.role(object).is_some_and(|role| role == "Link")
}

/// Whether a mouse button or a finger goes down on a link. `pointer` is where that is after these inputs.
pub(super) fn presses_link(stage: &dyn Stage, inputs: &[Input], pointer: Option<[f32; 2]>) -> bool {
    let points = Vec::from_iter(inputs.iter().filter_map(|input| match *input {
        Input::Mouse(_, true) => pointer,
        Input::Touch { phase: TouchPhase::Started, position, .. } => Some(position),
        _ => None,
    }));
    !points.is_empty() && has_link_at(stage, &points)
}

/// Whether a link shows at one of these points of the primary window.
fn has_link_at(stage: &dyn Stage, points: &[[f32; 2]]) -> bool {
    /// Within what shows, since its very edge may count as clipped.
    const INSET: f32 = 0.001;
    let covers_one = |link: ObjectId| {
        let target = stage.target(link).ok()?;
        let [least, most] = target.shown().unwrap_or([[0.0; 2], [1.0; 2]]);
        let [from, to] =
            [least.map(|at| at + INSET), most.map(|at| at - INSET)].map(|at| target.spot(at).ok());
        let (from, to) = (from?.point, to?.point);
        let is_inside =
            |point: &[f32; 2]| (0..2).all(|axis| (from[axis] - 1.0..=to[axis] + 1.0).contains(&point[axis]));
        Some(points.iter().any(is_inside))
    };
    let links = stage
        .clickables()
        .into_iter()
        .filter(|&object| is_link(stage, object) && stage.hidden_by(object).is_none());
    links.filter_map(covers_one).any(|is_covered| is_covered)
}

/// A text tells a person most. But that of a field, or one with a number in it, would make a new button of each
/// value.
fn name(stage: &dyn Stage, object: ObjectId, may_be_label: bool) -> String {
    let holds_value =
        |role: &String| ["Input", "SpinButton", "Slider"].iter().any(|kind| role.ends_with(kind));
    let (field, is_tagged) =
        (stage.role(object).filter(holds_value), stage.tag(object).is_some_and(|tag| !tag.is_empty()));
    let parts = if field.is_some() { Vec::new() } else { with_descendants(stage, &[object]) };
    let texts = parts.into_iter().filter_map(|part| stage.text(part)).chain(stage.label(object));
    let text = texts.map(|text| Locator::normalise_text(&text)).find(|text| !text.is_empty());
    let has_number = |text: &String| text.contains(|character: char| character.is_ascii_digit());
    match text.filter(|text| !(has_number(text) && (is_tagged || may_be_label))) {
        Some(text) => text.chars().take(LONGEST_NAME).collect(),
        None => field.filter(|_| !is_tagged).unwrap_or_else(|| find::path(stage, object)),
    }
}
