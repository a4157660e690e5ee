//! A game's objects, their tags and their nesting.

use retake_format::model::TagPart;

/// One object, for as long as a frame lasts. It never reaches a golden.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ObjectId(pub(crate) u64);

pub(crate) trait Hierarchy {
    fn objects(&self) -> Vec<ObjectId>;

    fn parent(&self, object: ObjectId) -> Option<ObjectId>;

    /// In their parent's order.
    fn children(&self, object: ObjectId) -> Vec<ObjectId>;

    /// Orders objects that have no parent: the older is the lesser.
    fn birth(&self, object: ObjectId) -> u64;

    fn tag(&self, object: ObjectId) -> Option<&str>;

    fn tagged(&self, part: &TagPart) -> Vec<ObjectId> {
        let mut objects = self.objects();
        objects.retain(|&object| self.tag(object).is_some_and(|tag| part.matches(tag)));
        objects
    }
}
