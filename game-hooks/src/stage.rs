//! What the player needs from an engine.

use bevy_reflect::PartialReflect;
use retake_format::model::{Screenshot, StateSelection, TagPart};
use retake_format::protocol::{Ambiguity, Problem, Site};

use crate::catalog::{Catalog, TypeKey};

/// One object, for as long as a frame lasts. It never reaches a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ObjectId(pub(crate) u64);

/// A value that stands for something else, and whose own fields differ from run to run.
#[cfg_attr(not(engine), expect(dead_code, reason = "only an engine has such values"))]
pub(crate) enum Reference {
    Object(ObjectId),
    /// An asset's path, or a word for what has no stable name.
    Named(String),
}

/// Changes a value in place.
pub(crate) type Edit<'a> = &'a dyn Fn(&mut dyn PartialReflect) -> Result<(), Problem>;

/// A component's type and value.
pub(crate) type Part<'a> = (TypeKey, &'a dyn PartialReflect);

/// A game between two Updates. Lists come in any order unless they say otherwise.
///
/// A `holder` is the object that has a component, or `None` for a resource or a state.
pub(crate) trait Stage {
    fn catalog(&self) -> &Catalog;

    fn objects(&self) -> Vec<ObjectId>;

    fn parent(&self, object: ObjectId) -> Option<ObjectId>;

    /// In their parent's order.
    fn children(&self, object: ObjectId) -> Vec<ObjectId>;

    /// Orders objects that have no parent: the older is the lesser.
    fn birth(&self, object: ObjectId) -> u64;

    fn tag(&self, object: ObjectId) -> Option<&str>;

    /// The text that the object itself shows, with its spans joined.
    fn text(&self, _object: ObjectId) -> Option<String> {
        None
    }

    /// The object or the ancestor that keeps it from being seen.
    fn hidden_by(&self, _object: ObjectId) -> Option<ObjectId> {
        None
    }

    fn components(&self, object: ObjectId) -> Vec<TypeKey>;

    fn has(&self, holder: Option<ObjectId>, key: TypeKey) -> bool;

    /// `None` when it is absent or not reflected.
    fn value(&self, holder: Option<ObjectId>, key: TypeKey) -> Option<&dyn PartialReflect>;

    /// Changes a value that is there. For a state, it asks for the transition.
    fn edit(&mut self, holder: Option<ObjectId>, key: TypeKey, edit: Edit<'_>) -> Result<(), Problem>;

    /// Checks a message now, and sends it before the next Update.
    fn send(&mut self, type_name: &str, ron: &str) -> Result<(), Problem>;

    /// Whether it can tell what is shown and what is hidden.
    fn sees(&self) -> bool {
        true
    }

    /// The window position of a place in the object's box.
    fn aim(&self, _object: ObjectId, _at: [f32; 2]) -> Result<[f32; 2], Problem> {
        Err(needs_engine("aim at an object", "ui"))
    }

    /// What would take a click at `point` instead of the object.
    fn cover(&self, _object: ObjectId, _point: [f32; 2]) -> Option<ObjectId> {
        None
    }

    fn tagged(&self, part: &TagPart) -> Vec<ObjectId> {
        let mut objects = self.objects();
        objects.retain(|&object| self.tag(object).is_some_and(|tag| part.matches(tag)));
        objects
    }

    fn having(&self, key: TypeKey) -> Vec<ObjectId> {
        let mut objects = self.objects();
        objects.retain(|&object| self.has(Some(object), key));
        objects
    }

    /// At least every object that has a [text](Self::text).
    fn text_objects(&self) -> Vec<ObjectId> {
        self.objects()
    }

    /// Visits each object's tag and the components that checksums cover.
    fn visit_gameplay(&self, visit: &mut dyn FnMut(Option<&str>, &[Part<'_>])) {
        for object in self.objects() {
            let covered = self.components(object).into_iter().filter(|&key| self.catalog()[key].gameplay);
            let parts: Vec<Part<'_>> =
                covered.filter_map(|key| Some((key, self.value(Some(object), key)?))).collect();
            visit(self.tag(object), &parts);
        }
    }

    /// For a common struct of nothing but `f32`s, gives them all in the order of its fields, and says true.
    /// It is much faster than reflection.
    fn visit_floats(&self, _value: &dyn PartialReflect, _visit: &mut dyn FnMut(&[f32])) -> bool {
        false
    }

    fn reference(&self, _value: &dyn PartialReflect) -> Option<Reference> {
        None
    }

    /// The default value of one of the engine's own types.
    fn default_value(&self, _key: TypeKey) -> Option<Box<dyn PartialReflect>> {
        None
    }

    /// The source line that last wrote a value.
    fn changed_by(&self, _holder: Option<ObjectId>, _key: TypeKey) -> Option<String> {
        None
    }

    fn ambiguities(&self) -> Vec<Ambiguity> {
        Vec::new()
    }

    /// What the engine knows that may explain any failure.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// What each camera draws of these objects, or of all, as the body of a snapshot.
    fn layers(&self, _roots: Option<&[ObjectId]>, _selection: &StateSelection) -> Result<String, Problem> {
        Err(needs_engine("list layers", "ui"))
    }

    /// Asks for a picture of this frame, which the engine reports before the next Update.
    fn screenshot(
        &mut self,
        _site: Site,
        _shot: &Screenshot,
        _object: Option<ObjectId>,
    ) -> Result<(), Problem> {
        Err(needs_engine("take a screenshot", "render"))
    }
}

/// The failure of an event that this build of the hooks cannot play.
pub(crate) fn needs_engine(what: &str, feature: &str) -> Problem {
    Problem::Unplayable {
        reason: format!("this game's hooks cannot {what}"),
        remedy: Some(format!("it needs Bevy, and the `{feature}` feature of retake-hooks")),
    }
}
