//! Where a game's objects show on one frame, and the parts of a still that follow from that.

use retake_format::model::Locator;
use retake_protocol::{Holdings, Outline, Paint, Shape};

use crate::find::{self, HiddenText};
use crate::maps::{HashMap, HashSet};
use crate::stage::{ObjectId, Stage};
use crate::state::dump::{self, Detail};
use crate::state::{screen, upper_objects};

const MOST_MARKED: usize = 20;
const MOST_OBJECTS: usize = 500;
/// Of the objects with one path, such as tiles.
const MOST_ALIKE: usize = 40;
/// The topmost are kept.
const MOST_SHAPES: usize = 1500;

/// For what has no colour that can be told.
const PENCIL: [u8; 4] = [150, 160, 175, 255];

pub(super) struct Places<'s> {
    stage: &'s dyn Stage,
    /// In hierarchy order, and then the widgets.
    objects: Vec<ObjectId>,
    outlines: HashMap<ObjectId, Option<Outline>>,
}

impl<'s> Places<'s> {
    pub(super) fn new(stage: &'s dyn Stage) -> Self {
        let objects = [upper_objects(stage), stage.widgets()].concat();
        Self { stage, objects, outlines: HashMap::default() }
    }

    pub(super) fn find(&self, locator: Option<&Locator>) -> Vec<ObjectId> {
        let found = locator.and_then(|locator| find::all(self.stage, locator, HiddenText::Find).ok());
        found.into_iter().flatten().take(MOST_MARKED).collect()
    }

    /// That of the part that shows, by the way that a click would take there.
    pub(super) fn outline(&mut self, object: ObjectId) -> Option<Outline> {
        let stage = self.stage;
        *self.outlines.entry(object).or_insert_with(|| {
            let target = stage.hidden_by(object).is_none().then(|| stage.target(object).ok())??;
            let [least, most] = target.shown()?;
            // The very edge of what shows may round to the outside.
            let corner = |shares: [f32; 2]| {
                let at = [0, 1].map(|axis| least[axis] + (most[axis] - least[axis]) * shares[axis]);
                target.spot(at).ok().filter(|spot| spot.window.is_none()).map(|spot| spot.point)
            };
            let (near, far) = (0.001, 0.999);
            Some([corner([near, near])?, corner([far, near])?, corner([far, far])?, corner([near, far])?])
        })
    }

    pub(super) fn sketch(&mut self, [width, height]: [f32; 2]) -> Vec<Shape> {
        let (stage, (backdrop, mut painted)) = (self.stage, self.stage.paints());
        let known = HashSet::<ObjectId>::from_iter(painted.iter().map(|(object, _)| *object));
        // Where the engine tells its paints, a parent is in view for its children's sake, and a span for its text's.
        let is_by_itself = |object: ObjectId| {
            stage.children(object).is_empty() && stage.parent(object).and_then(|up| stage.text(up)).is_none()
        };
        let shows_itself = |&&object: &&ObjectId| {
            !known.contains(&object)
                && (known.is_empty() || is_by_itself(object))
                && stage.out_of_view(object).is_none()
        };
        let pencilled = |&object: &ObjectId| {
            let text = stage.text(object).map(|text| (text, PENCIL));
            (object, Paint { fill: None, border: Some(PENCIL), text })
        };
        painted.splice(..0, self.objects.iter().filter(shows_itself).map(pencilled));
        let placed = painted
            .into_iter()
            .rev()
            .filter_map(|(object, paint)| Some(Shape { outline: self.outline(object)?, paint }));
        let mut shapes = Vec::from_iter(placed.take(MOST_SHAPES));
        let outline = [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]];
        shapes.extend(
            backdrop.map(|colour| Shape { outline, paint: Paint { fill: Some(colour), ..Paint::default() } }),
        );
        shapes.reverse();
        shapes
    }

    /// `subjects` are among its objects, however many there are.
    pub(super) fn holdings(&mut self, frame: u64, subjects: &[ObjectId]) -> Holdings {
        let (stage, subjects) = (self.stage, HashSet::<ObjectId>::from_iter(subjects.iter().copied()));
        let is_telling = |object: ObjectId| {
            let mut types = stage.components(object).into_iter().map(|key| &stage.catalog()[key]);
            stage.tag(object).or(stage.role(object).as_deref()).is_some()
                || stage.text(object).is_some()
                || types.any(dump::is_telling)
                || subjects.contains(&object)
        };
        let telling = Vec::from_iter(self.objects.iter().copied().filter(|&object| is_telling(object)));
        let mut alike = HashMap::<String, usize>::default();
        let turn = |&object: &ObjectId| {
            let seen = alike.entry(find::path(stage, object)).or_default();
            *seen += 1;
            (if subjects.contains(&object) { 0 } else { *seen }, object)
        };
        // The first of each path before the second of any.
        let mut turns = Vec::from_iter(telling.iter().map(turn).filter(|(turn, _)| *turn <= MOST_ALIKE));
        turns.sort_by_key(|(turn, _)| *turn);
        let kept =
            HashSet::<ObjectId>::from_iter(turns.into_iter().take(MOST_OBJECTS).map(|(_, object)| object));
        let objects = Vec::from_iter(telling.iter().copied().filter(|object| kept.contains(object)));
        let mut state = dump::part(stage, frame, Detail::Telling, &objects);
        screen::note(stage, &objects, &mut state);
        Holdings {
            state,
            places: objects.iter().map(|&object| (object.0, self.outline(object))).collect(),
            left_out: (telling.len() - objects.len()) as u64,
        }
    }
}
