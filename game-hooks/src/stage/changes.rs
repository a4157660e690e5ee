//! What it takes to follow a game's whole state from frame to frame, without reading all of it on each.

use std::sync::Arc;

use bevy_reflect::PartialReflect;
use retake_format::baseline::{Content, Layer};

use super::hierarchy::{Hierarchy, ObjectId};
use crate::catalog::TypeKey;

/// A moment, by the engine's count of writes.
pub(crate) type Stamp = u32;

/// Which values of a type are to be read again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Interest {
    None,
    Written,
    All,
}

/// A part of an object that may have changed.
pub(crate) struct Written<'s> {
    pub(crate) object: ObjectId,
    /// `None` stands for its properties and its sight.
    pub(crate) key: Option<TypeKey>,
    /// Where it is at hand without a look-up.
    pub(crate) value: Option<&'s dyn PartialReflect>,
}

/// What an object says of whether it is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(all(engine, feature = "ui")), allow(dead_code, reason = "only Bevy's UI has all of them"))]
pub(crate) enum Sight {
    /// As its parent is.
    #[default]
    Inherited,
    /// Even if its parent is hidden.
    Visible,
    Hidden,
    /// Hidden, and no descendant that is laid out within it can overrule that.
    Collapsed,
    /// It is laid out apart from its parent, and so does not collapse with it. Otherwise it is `Visible` or `Inherited`.
    Apart {
        is_visible: bool,
    },
}

/// Something that an object has beside its components. The name stands in for a type's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Property(pub(crate) &'static str, pub(crate) Layer);

impl Property {
    pub(crate) const TAG: Self = Self("(tag)", Layer::Gameplay);
    pub(crate) const PARENT: Self = Self("(parent)", Layer::Gameplay);
    /// Where no reflected component holds it.
    pub(crate) const TEXT: Self = Self("(text)", Layer::Gameplay);
    /// Among the children of a node of a menu.
    pub(crate) const ORDER: Self = Self("(order)", Layer::Looks);
    pub(crate) const BOUNDS: Self = Self("(bounds)", Layer::Looks);
    pub(crate) const HIDDEN: Self = Self("(hidden)", Layer::Gameplay);
    pub(crate) const DISABLED: Self = Self("(disabled)", Layer::Looks);
    /// Of the game as a whole: those that have started since the last sample.
    pub(crate) const SOUNDS: Self = Self("(sounds)", Layer::Sounds);
}

/// How to read one of the engine's types that counts as a single value.
#[derive(Clone, Copy)]
#[cfg_attr(not(engine), expect(dead_code, reason = "only an engine has such types"))]
pub(crate) enum Whole {
    /// It gives `None` for what is no part of the state.
    Plain(fn(&dyn PartialReflect) -> Option<Content>),
    /// By [`Changes::handle`].
    Handle,
}

/// An asset that the game has made or may change, which counts as an object of its own.
pub(crate) struct Asset<'s> {
    pub(crate) type_path: String,
    pub(crate) is_engines: bool,
    pub(crate) content: AssetContent<'s>,
}

#[cfg_attr(not(all(engine, feature = "render")), allow(dead_code, reason = "only an engine has assets"))]
pub(crate) enum AssetContent<'s> {
    Reflected(&'s dyn PartialReflect),
    /// A few fields in place of its pixels or vertices.
    Summary(Vec<(&'static str, Content)>),
    Unreadable,
}

/// By their names.
type Systems = Vec<Arc<str>>;

/// Which system has changed what, in the Updates since the last frame.
#[derive(Clone, Default)]
pub(crate) struct Writes {
    /// In order.
    pub(crate) writes: Vec<Write>,
    /// The systems in the order in which they ran, and all that the game has. Only where the engine's were watched too.
    pub(crate) schedule: Option<(Systems, Systems)>,
    /// Of the game's own systems and messages. `None` if nobody has listened.
    pub(crate) posts: Option<Vec<Post>>,
}

/// What one system has sent of one type of message in one turn.
#[derive(Clone)]
pub(crate) struct Post {
    pub(crate) system: Arc<str>,
    pub(crate) message: Arc<str>,
    /// None if they cannot be read.
    pub(crate) values: Vec<String>,
}

impl Writes {
    pub(crate) fn append(&mut self, later: Self) {
        self.writes.extend(later.writes);
        self.schedule = later.schedule;
        if let Some(posts) = later.posts {
            self.posts.get_or_insert_default().extend(posts);
        }
    }
}

#[derive(Clone)]
pub(crate) struct Write {
    pub(crate) object: ObjectId,
    /// The hash of the field's name. `None` if the object was removed.
    pub(crate) field: Option<u64>,
    /// A byte of the hash of what it has left there.
    pub(crate) step: u8,
    pub(crate) system: Arc<str>,
    /// Whether the system is not the engine's or a plugin's.
    pub(crate) is_games: bool,
}

pub(crate) trait Changes: Hierarchy {
    /// Lists the objects, each with a number that changes when it gains or loses a type. Gives the present moment, or
    /// `None` if the engine does not know what is written, so that all must be read on each frame.
    fn census(&self, objects: &mut Vec<(ObjectId, u32)>) -> Option<Stamp> {
        objects.extend(self.objects().into_iter().map(|object| (object, 0)));
        None
    }

    /// Visits the components that `interest` asks for.
    fn written(&self, _since: Stamp, _interest: &[Interest], _visit: &mut dyn FnMut(Written<'_>)) {}

    /// Of a resource or a state.
    fn is_written(&self, _key: TypeKey, _since: Stamp) -> bool {
        true
    }

    /// Those beside its parent.
    fn properties(&self, _object: ObjectId, _visit: &mut dyn FnMut(Property, Content)) {}

    fn sight(&self, _object: ObjectId) -> Sight {
        Sight::Inherited
    }

    /// The same for all values of a type.
    fn whole(&self, _value: &dyn PartialReflect) -> Option<Whole> {
        None
    }

    /// An asset's path, or the [object](Self::asset) that stands for it. That is none of the stage's own.
    fn handle(&self, _handle: &dyn PartialReflect) -> Content {
        Content::Absent
    }

    /// `None` while it is not loaded.
    fn asset(&self, _asset: ObjectId) -> Option<Asset<'_>> {
        None
    }

    fn is_asset_written(&self, _asset: ObjectId, _since: Stamp) -> bool {
        false
    }

    /// The short names of the game's and its plugins' types that are known, whatever they are for.
    fn registered_types(&self) -> Vec<String> {
        Vec::new()
    }

    fn writes(&self) -> Writes {
        Writes::default()
    }
}
