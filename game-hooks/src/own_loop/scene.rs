//! The objects that a game with its own loop lends to Retake for one frame.

use std::any::TypeId;
use std::collections::HashMap;

use bevy_reflect::{PartialReflect, Reflect};
use retake_format::input::Input;
use retake_format::protocol::{Problem, TypeRole};

use crate::catalog::{Catalog, TypeEntry, TypeKey};
use crate::find;
use crate::stage::{Diagnostics, Edit, Editing, Hierarchy, Layout, ObjectId, Rendering, Stage, Values};

/// What a game with its own loop lets Retake do.
///
/// ```
/// # #[cfg(feature = "reflect-0-19")] use bevy_reflect_0_19 as bevy_reflect;
/// # #[cfg(feature = "reflect-0-20")] use bevy_reflect_0_20 as bevy_reflect;
/// use bevy_reflect::Reflect;
/// use retake_hooks::Input;
/// use retake_hooks::own_loop::{Game, Scene};
///
/// #[derive(Reflect)]
/// struct Paddle {
///     x: f32,
/// }
///
/// struct Pong {
///     paddle: Paddle,
/// }
///
/// impl Game for Pong {
///     fn input(&mut self, input: &Input) {
///         if let Input::Pointer([x, _]) = *input {
///             self.paddle.x = x;
///         }
///     }
///
///     fn describe<'a>(&'a mut self, scene: &mut Scene<'a>) {
///         scene.object("Paddle").with(&mut self.paddle);
///     }
/// }
/// ```
pub trait Game {
    /// Takes one input of a replay, just as it would take that of a real device.
    fn input(&mut self, input: &Input);

    /// Lists what replays can find, check and set, in an order that is the same on every run.
    fn describe<'a>(&'a mut self, scene: &mut Scene<'a>);

    /// Reseeds the game's own generator, if it has one: before the first frame, and at each `<Seed>`.
    fn reseed(&mut self, _seed: u64) {}
}

/// The types that a game has shown in any frame so far.
#[derive(Default)]
pub(crate) struct Types {
    catalog: Catalog,
    keys: HashMap<(TypeRole, TypeId), TypeKey>,
}

impl Types {
    pub(crate) fn with_scene<R>(
        &mut self,
        game: &mut impl Game,
        visit: impl FnOnce(&mut dyn Stage) -> R,
    ) -> R {
        let mut scene = Scene { types: self, objects: Vec::new(), globals: Vec::new() };
        game.describe(&mut scene);
        visit(&mut scene)
    }

    fn lend<'a, T: Reflect>(&mut self, role: TypeRole, value: &'a mut T) -> Lent<'a> {
        let add = || self.catalog.add(TypeEntry::own(role, value.reflect_type_path(), true));
        (*self.keys.entry((role, TypeId::of::<T>())).or_insert_with(add), value)
    }
}

type Lent<'a> = (TypeKey, &'a mut dyn PartialReflect);

/// What a game consists of on one frame.
///
/// ```
/// # #[cfg(feature = "reflect-0-19")] use bevy_reflect_0_19 as bevy_reflect;
/// # #[cfg(feature = "reflect-0-20")] use bevy_reflect_0_20 as bevy_reflect;
/// use bevy_reflect::Reflect;
/// use retake_hooks::own_loop::Scene;
///
/// #[derive(Reflect)]
/// struct Score(u32);
///
/// // A replay can now say <Check resource="Score" equals="3"/> and <Check tag="Ball"/>.
/// fn describe<'a>(score: &'a mut Score, scene: &mut Scene<'a>) {
///     scene.resource(score);
///     scene.object("Ball");
/// }
/// ```
pub struct Scene<'a> {
    types: &'a mut Types,
    objects: Vec<Entry<'a>>,
    globals: Vec<Lent<'a>>,
}

#[derive(Default)]
struct Entry<'a> {
    tag: String,
    parent: Option<ObjectId>,
    children: Vec<ObjectId>,
    components: Vec<Lent<'a>>,
    text: Option<String>,
    bounds: Option<[f32; 4]>,
    hidden: bool,
}

/// An object being added to a [`Scene`].
///
/// ```
/// use retake_hooks::own_loop::Scene;
///
/// // A replay can now say <Click text="Resume"/>, which waits until the game is paused.
/// fn describe_button(is_paused: bool, scene: &mut Scene<'_>) {
///     scene.object("Resume").text("Resume").bounds([20.0, 20.0, 120.0, 30.0]).hidden(!is_paused);
/// }
/// ```
pub struct Object<'s, 'a> {
    scene: &'s mut Scene<'a>,
    id: ObjectId,
}

/// An object of this frame's [`Scene`], as the parent of another.
///
/// ```
/// use retake_hooks::own_loop::{ObjectHandle, Scene};
///
/// // A replay can now say tag="Menu/Quit".
/// fn describe_menu(scene: &mut Scene<'_>) {
///     let menu: ObjectHandle = scene.object("Menu").id();
///     scene.object("Quit").child_of(menu);
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ObjectHandle(ObjectId);

impl<'a> Scene<'a> {
    /// Adds a value that replays name with `resource`, by its type.
    pub fn resource(&mut self, value: &'a mut impl Reflect) {
        self.globals.push(self.types.lend(TypeRole::Resource, value));
    }

    /// Adds a value that replays name with `state`, by its type. `<Set>` changes it at once.
    pub fn state(&mut self, value: &'a mut impl Reflect) {
        self.globals.push(self.types.lend(TypeRole::State, value));
    }

    /// Adds an object with this tag, or with none if it is empty.
    pub fn object(&mut self, tag: impl Into<String>) -> Object<'_, 'a> {
        self.objects.push(Entry { tag: tag.into(), ..Entry::default() });
        Object { id: ObjectId(self.objects.len() as u64 - 1), scene: self }
    }

    fn entry(&self, object: ObjectId) -> &Entry<'a> {
        &self.objects[object.0 as usize]
    }

    fn values(&self, holder: Option<ObjectId>) -> &[Lent<'a>] {
        holder.map_or(&self.globals, |object| &self.entry(object).components)
    }
}

impl<'a> Object<'_, 'a> {
    fn change(self, change: impl FnOnce(&mut Entry<'a>)) -> Self {
        change(&mut self.scene.objects[self.id.0 as usize]);
        self
    }

    /// Gives it a value that replays name with `component` or `with`, by its type.
    pub fn with(self, component: &'a mut impl Reflect) -> Self {
        let lent = self.scene.types.lend(TypeRole::Component, component);
        self.change(|entry| entry.components.push(lent))
    }

    /// The text that it shows.
    pub fn text(self, text: impl Into<String>) -> Self {
        self.change(|entry| entry.text = Some(text.into()))
    }

    /// Where to click it: `x, y, width, height` in logical pixels from the top left. Objects that are
    /// added later lie over it.
    pub fn bounds(self, bounds: [f32; 4]) -> Self {
        self.change(|entry| entry.bounds = Some(bounds))
    }

    /// Hides it and its descendants, or not.
    pub fn hidden(self, hidden: bool) -> Self {
        self.change(|entry| entry.hidden = hidden)
    }

    /// Makes it the last child of an object that was added before it in this frame.
    ///
    /// # Panics
    ///
    /// If `parent` is no such object.
    pub fn child_of(self, parent: ObjectHandle) -> Self {
        assert!(parent.0 < self.id, "a parent must be added before its child, in the same frame");
        self.scene.objects[parent.0.0 as usize].children.push(self.id);
        self.change(|entry| entry.parent = Some(parent.0))
    }

    /// Ends its description, and gives a handle for its children.
    pub fn id(self) -> ObjectHandle {
        ObjectHandle(self.id)
    }
}

impl Hierarchy for Scene<'_> {
    fn objects(&self) -> Vec<ObjectId> {
        (0..self.objects.len() as u64).map(ObjectId).collect()
    }

    fn parent(&self, object: ObjectId) -> Option<ObjectId> {
        self.entry(object).parent
    }

    fn children(&self, object: ObjectId) -> Vec<ObjectId> {
        self.entry(object).children.clone()
    }

    fn birth(&self, object: ObjectId) -> u64 {
        object.0
    }

    fn tag(&self, object: ObjectId) -> Option<&str> {
        Some(self.entry(object).tag.as_str()).filter(|tag| !tag.is_empty())
    }
}

impl Values for Scene<'_> {
    fn catalog(&self) -> &Catalog {
        &self.types.catalog
    }

    fn components(&self, object: ObjectId) -> Vec<TypeKey> {
        self.entry(object).components.iter().map(|(key, _)| *key).collect()
    }

    fn has(&self, holder: Option<ObjectId>, key: TypeKey) -> bool {
        self.value(holder, key).is_some()
    }

    fn value(&self, holder: Option<ObjectId>, key: TypeKey) -> Option<&dyn PartialReflect> {
        self.values(holder).iter().find(|(lent, _)| *lent == key).map(|(_, value)| &**value)
    }
}

impl Editing for Scene<'_> {
    fn edit(&mut self, holder: Option<ObjectId>, key: TypeKey, edit: Edit<'_>) -> Result<(), Problem> {
        let values =
            holder.map_or(&mut self.globals, |object| &mut self.objects[object.0 as usize].components);
        values.iter_mut().find(|(lent, _)| *lent == key).map_or(Ok(()), |(_, value)| edit(*value))
    }

    fn send(&mut self, _type_name: &str, _ron: &str) -> Result<(), Problem> {
        Err(Problem::Unplayable {
            reason: "a game with its own loop has no messages to send".to_owned(),
            remedy: Some("change a resource with <Set>".to_owned()),
        })
    }
}

impl Layout for Scene<'_> {
    fn text(&self, object: ObjectId) -> Option<String> {
        self.entry(object).text.clone()
    }

    fn hidden_by(&self, object: ObjectId) -> Option<ObjectId> {
        std::iter::once(object).chain(find::ancestors(self, object)).find(|&object| self.entry(object).hidden)
    }

    fn aim(&self, object: ObjectId, at: [f32; 2]) -> Result<[f32; 2], Problem> {
        let unreachable = || Problem::Unreachable { reason: "the game gives it no bounds".to_owned() };
        let [x, y, width, height] = self.entry(object).bounds.ok_or_else(unreachable)?;
        Ok([x + width * at[0], y + height * at[1]])
    }

    fn cover(&self, object: ObjectId, [x, y]: [f32; 2]) -> Option<ObjectId> {
        let is_there = |[left, top, width, height]: [f32; 4]| {
            (left..left + width).contains(&x) && (top..top + height).contains(&y)
        };
        self.objects().into_iter().rev().take_while(|&later| later > object).find(|&later| {
            self.entry(later).bounds.is_some_and(is_there)
                && self.hidden_by(later).is_none()
                && find::ancestors(self, later).all(|ancestor| ancestor != object)
        })
    }
}

impl Rendering for Scene<'_> {}

impl Diagnostics for Scene<'_> {}
