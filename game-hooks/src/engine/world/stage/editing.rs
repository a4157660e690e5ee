//! `<Set>`, `<Send>` and `<Call>`.

use bevy::prelude::*;
use bevy::state::reflect::ReflectFreelyMutableState;
use retake_protocol::{Problem, TypeRole};

use super::WorldStage;
use crate::catalog::TypeKey;
use crate::engine::compat::version;
use crate::engine::determinism::tasks;
use crate::engine::world::send;
use crate::stage::{Edit, Editing, ObjectId, Values};

impl WorldStage<'_> {
    fn request_state(&mut self, key: TypeKey, edit: Edit<'_>) -> Result<(), Problem> {
        let shared = self.world.resource::<AppTypeRegistry>().clone();
        let (registry, binding) = (shared.read(), self.types.binding(key));
        let setter = binding.type_id.and_then(|id| registry.get_type_data::<ReflectFreelyMutableState>(id));
        let current =
            binding.state.as_ref().and_then(|state| state.reflect(self.world)?.reflect_clone().ok());
        let (Some(setter), Some(mut next)) = (setter, current) else {
            let name = &self.catalog()[key].short;
            return Err(Problem::Unplayable {
                reason: format!("the state {name} can be read but not set"),
                remedy: Some(format!(
                    "unless it is a computed state, add app.register_type_mutable_state::<{name}>();"
                )),
            });
        };
        edit(next.as_partial_reflect_mut())?;
        setter.set_next_state(self.world, &*next, &registry);
        Ok(())
    }
}

impl Editing for WorldStage<'_> {
    fn edit(&mut self, holder: Option<ObjectId>, key: TypeKey, edit: Edit<'_>) -> Result<(), Problem> {
        if self.catalog()[key].role == TypeRole::State {
            return self.request_state(key, edit);
        }
        let (slot, types) = (self.slot(holder, key), &*self.types);
        let immutable = || Problem::Unplayable {
            reason: format!("{} is immutable", types.catalog[key].short),
            remedy: None,
        };
        let ((entity, component), from_pointer) =
            slot.zip(types.binding(key).from_pointer.as_ref()).ok_or_else(immutable)?;
        let value = self.world.get_mut_by_id(entity, component).ok_or_else(immutable)?;
        // SAFETY: `Types::bind` took `from_pointer` from the registration of this very component's type.
        let edited = edit(
            unsafe { version::as_reflect_mut(from_pointer, value.into_inner()) }.as_partial_reflect_mut(),
        );
        self.tags.borrow_mut().outdate();
        edited
    }

    fn send(&mut self, type_name: &str, ron: &str) -> Result<(), Problem> {
        let message = send::prepare(self, type_name, ron)?;
        self.effects.outbox.push(message);
        Ok(())
    }

    fn call(&mut self, name: &str, ron: &str) -> Result<(), Problem> {
        let ready = self.effects.calls.prepare(self, name, ron)?;
        let outcome = tasks::while_game_runs(|| self.effects.generator.lend(|| ready(self.world)));
        self.types.refresh(self.world);
        self.tags.borrow_mut().outdate();
        outcome.map_err(|error| Problem::CallFailed { name: name.to_owned(), error })
    }

    fn share_clipboard(&mut self) -> Result<(), Problem> {
        self.effects.clipboard.share(self.world)
    }

    fn ask_to_quit(&mut self) -> bool {
        self.world.write_message(AppExit::Success).is_some()
    }
}
