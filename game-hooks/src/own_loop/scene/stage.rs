//! A scene as the player sees it.

use std::ptr::NonNull;

use bevy_reflect::PartialReflect;
use retake_format::baseline::Content;
use retake_protocol::Problem;

use super::{Entry, Game, Scene, Types};
use crate::catalog::{Catalog, TypeKey};
use crate::find;
use crate::own_loop::Calls;
use crate::stage::{
    Changes, Diagnostics, Edit, Editing, Hierarchy, Layout, ObjectId, Property, Rendering, Sight, Signals,
    Spot, Stage, Target, Values, unreachable,
};
use crate::test_paths::masked;

/// A scene, with the way back to the game that has lent it.
struct OpenScene<'a, G> {
    scene: Scene<'a>,
    /// Borrowed for `'a`. Only the scene holds what is derived from it.
    game: NonNull<G>,
}

impl Types {
    pub(crate) fn with_scene<R>(
        &mut self,
        game: &mut impl Game,
        visit: impl FnOnce(&mut dyn Stage) -> R,
    ) -> R {
        let scene = Scene { types: self, objects: Vec::new(), globals: Vec::new() };
        let mut open = OpenScene { scene, game: NonNull::from(game) };
        open.describe_after(|_| {});
        visit(&mut open)
    }
}

impl<'a, G: Game + 'a> OpenScene<'a, G> {
    /// Gives back all that the game has lent, lets `work` have the game, and has it describe itself anew.
    fn describe_after<R>(&mut self, work: impl FnOnce(&mut G) -> R) -> R {
        self.scene.objects.clear();
        self.scene.globals.clear();
        // SAFETY: `with_scene` has the game to itself for as long as this value lives. `Game::describe` must work
        // for any lifetime, so it can have kept its borrow only in the scene, and that has just been emptied.
        let game: &'a mut G = unsafe { self.game.as_mut() };
        let result = work(game);
        game.describe(&mut self.scene);
        result
    }

    /// The object or its nearest ancestor of which this is true.
    fn inherited(&self, object: ObjectId, is_so: fn(&Entry<'_>) -> bool) -> Option<ObjectId> {
        std::iter::once(object)
            .chain(find::ancestors(self, object))
            .find(|&link| is_so(self.scene.entry(link)))
    }
}

impl<'a, G: Game + 'a> Hierarchy for OpenScene<'a, G> {
    fn objects(&self) -> Vec<ObjectId> {
        (0..self.scene.objects.len() as u64).map(ObjectId).collect()
    }

    fn parent(&self, object: ObjectId) -> Option<ObjectId> {
        self.scene.entry(object).parent
    }

    fn children(&self, object: ObjectId) -> Vec<ObjectId> {
        self.scene.entry(object).children.clone()
    }

    fn birth(&self, object: ObjectId) -> u64 {
        object.0
    }

    fn tag(&self, object: ObjectId) -> Option<&str> {
        Some(self.scene.entry(object).tag.as_str()).filter(|tag| !tag.is_empty())
    }
}

impl<'a, G: Game + 'a> Values for OpenScene<'a, G> {
    fn catalog(&self) -> &Catalog {
        &self.scene.types.catalog
    }

    fn components(&self, object: ObjectId) -> Vec<TypeKey> {
        self.scene.entry(object).components.iter().map(|(key, _)| *key).collect()
    }

    fn has(&self, holder: Option<ObjectId>, key: TypeKey) -> bool {
        self.value(holder, key).is_some()
    }

    fn value(&self, holder: Option<ObjectId>, key: TypeKey) -> Option<&dyn PartialReflect> {
        self.scene.values(holder).iter().find(|(lent, _)| *lent == key).map(|(_, value)| &**value)
    }
}

impl<'a, G: Game + 'a> Editing for OpenScene<'a, G> {
    fn edit(&mut self, holder: Option<ObjectId>, key: TypeKey, edit: Edit<'_>) -> Result<(), Problem> {
        let values = holder
            .map_or(&mut self.scene.globals, |object| &mut self.scene.objects[object.0 as usize].components);
        values.iter_mut().find(|(lent, _)| *lent == key).map_or(Ok(()), |(_, value)| edit(*value))
    }

    fn send(&mut self, _type_name: &str, _ron: &str) -> Result<(), Problem> {
        Err(Problem::Unplayable {
            reason: "a game with its own loop has no messages to send".to_owned(),
            remedy: Some("change a resource with <Set>, or run a step with <Call>".to_owned()),
        })
    }

    fn call(&mut self, name: &str, ron: &str) -> Result<(), Problem> {
        let call = Calls::<G>::prepare(self, name, ron)?;
        self.describe_after(call).map_err(|error| Problem::CallFailed { name: name.to_owned(), error })
    }
}

impl<'a, G: Game + 'a> Layout for OpenScene<'a, G> {
    fn text(&self, object: ObjectId) -> Option<String> {
        self.scene.entry(object).text.clone()
    }

    fn hidden_by(&self, object: ObjectId) -> Option<ObjectId> {
        self.inherited(object, |entry| entry.hidden)
    }

    fn disabled_by(&self, object: ObjectId) -> Option<ObjectId> {
        self.inherited(object, |entry| entry.disabled)
    }

    fn role(&self, object: ObjectId) -> Option<String> {
        self.scene.entry(object).role.clone()
    }

    /// What has bounds and values, but neither a text nor a role, is a thing of the world.
    fn clickables(&self) -> Vec<ObjectId> {
        let is_widget =
            |entry: &Entry<'_>| entry.text.is_some() || entry.role.is_some() || entry.components.is_empty();
        let mut objects = self.objects();
        objects.retain(|&object| {
            self.scene.entry(object).bounds.is_some() && is_widget(self.scene.entry(object))
        });
        objects
    }

    fn out_of_view(&self, object: ObjectId) -> Option<String> {
        let reason = match self.scene.entry(object).bounds {
            None => NO_BOUNDS,
            Some([.., width, height]) if !(width > 0.0 && height > 0.0) => "its box is empty",
            Some([x, y, width, height]) if x + width <= 0.0 || y + height <= 0.0 => {
                "it is outside the window"
            }
            Some(_) => return None,
        };
        Some(reason.to_owned())
    }

    fn target(&self, object: ObjectId) -> Result<Box<dyn Target + '_>, Problem> {
        let bounds = self.scene.entry(object).bounds.ok_or_else(|| unreachable(NO_BOUNDS))?;
        let over = self.objects().into_iter().rev().take_while(|&later| later > object).filter_map(|later| {
            let is_in_the_way =
                self.hidden_by(later).is_none() && find::ancestors(self, later).all(|up| up != object);
            Some((later, self.scene.entry(later).bounds.filter(|_| is_in_the_way)?))
        });
        let is_widget = self.text(object).or(self.role(object)).is_some();
        Ok(Box::new(Bounded { stage: self, bounds, is_widget, over: over.collect() }))
    }
}

const NO_BOUNDS: &str = "the game gives it no bounds";

/// An object with bounds.
struct Bounded<'s> {
    stage: &'s dyn Stage,
    bounds: [f32; 4],
    is_widget: bool,
    /// What may lie over it, the topmost first.
    over: Vec<(ObjectId, [f32; 4])>,
}

impl Target for Bounded<'_> {
    fn spot(&self, at: [f32; 2]) -> Result<Spot, Problem> {
        let [x, y, width, height] = self.bounds;
        Ok([x + width * at[0], y + height * at[1]].into())
    }

    fn reach(&self, at: [f32; 2]) -> Result<(), Problem> {
        let [x, y] = self.spot(at)?.point;
        let is_there = |[left, top, width, height]: [f32; 4]| {
            (left..left + width).contains(&x) && (top..top + height).contains(&y)
        };
        let cover = self.over.iter().find(|(_, bounds)| is_there(*bounds));
        cover.map_or(Ok(()), |&(cover, _)| Err(Problem::Covered { by: find::path(self.stage, cover) }))
    }

    /// Nothing tells a button from a thing of the world but a text or a role.
    fn settles(&self) -> bool {
        self.is_widget
    }
}

impl<'a, G: Game + 'a> Changes for OpenScene<'a, G> {
    fn properties(&self, object: ObjectId, visit: &mut dyn FnMut(Property, Content)) {
        let entry = self.scene.entry(object);
        let all = [
            (Property::TAG, self.tag(object).map(|tag| Content::Text(tag.to_owned()))),
            (Property::TEXT, entry.text.as_deref().map(|text| Content::Text(masked(text).into_owned()))),
            (Property::BOUNDS, entry.bounds.map(|bounds| Content::of_floats(&bounds))),
            (Property::HIDDEN, entry.hidden.then_some(Content::Bool(true))),
            (Property::DISABLED, entry.disabled.then_some(Content::Bool(true))),
        ];
        for (property, content) in
            all.into_iter().filter_map(|(property, content)| Some((property, content?)))
        {
            visit(property, content);
        }
    }

    fn sight(&self, object: ObjectId) -> Sight {
        if self.scene.entry(object).hidden { Sight::Hidden } else { Sight::Inherited }
    }
}

impl<'a, G: Game + 'a> Signals for OpenScene<'a, G> {}

impl<'a, G: Game + 'a> Rendering for OpenScene<'a, G> {}

impl<'a, G: Game + 'a> Diagnostics for OpenScene<'a, G> {}
