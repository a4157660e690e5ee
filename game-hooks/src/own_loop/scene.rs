//! The objects that a game with its own loop lends to Retake for one frame.

mod stage;

use std::any::TypeId;

use bevy_reflect::{PartialReflect, Reflect};
use retake_format::input::Input;
use retake_protocol::TypeRole;

use super::Calls;
use crate::catalog::{Catalog, TypeEntry, TypeKey};
use crate::maps::HashMap;
use crate::stage::ObjectId;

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

    /// Reseeds the game's own generator, if it has one: at each `<Seed>`, and before the first frame unless
    /// [`Hooks::start`](super::Hooks::start) has built the game.
    fn reseed(&mut self, _seed: u64) {}

    /// Lists the steps and checks that a replay can run with `<Call>`.
    fn register_calls(_calls: &mut Calls<Self>)
    where
        Self: Sized,
    {
    }
}

/// The types that a game has shown in any frame so far.
#[derive(Default)]
pub(crate) struct Types {
    catalog: Catalog,
    keys: HashMap<(TypeRole, TypeId), TypeKey>,
}

impl Types {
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
    disabled: bool,
    role: Option<String>,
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

    /// Greys it and its descendants out, or not. A `<Click>` waits until it is enabled.
    pub fn disabled(self, disabled: bool) -> Self {
        self.change(|entry| entry.disabled = disabled)
    }

    /// What kind of widget it is, by AccessKit's name, such as `Button`. Replays find it with `role`.
    pub fn role(self, role: impl Into<String>) -> Self {
        self.change(|entry| entry.role = Some(role.into()))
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
