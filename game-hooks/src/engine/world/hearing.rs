//! Hearing the messages and events that a replay checks.

use std::any::TypeId;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::reflect::{ReflectEvent, ReflectMessage};
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use bevy::reflect::{ReflectFromPtr, TypeInfo, TypeRegistration, TypeRegistry};
use retake_format::model::{Action, Replay, Signal};
use retake_protocol::{Problem, TypeRole};

use crate::catalog::{Catalog, TypeKey};
use crate::engine::compat::{names, version};
use crate::stage::{Sent, Values};

#[derive(Default)]
pub(crate) struct Ears {
    /// Shared with the observers.
    caught: Arc<Mutex<Caught>>,
    /// Each type of event, with its observer.
    observed: Vec<(TypeId, Entity)>,
}

#[derive(Default)]
struct Caught {
    sent: Vec<Sent>,
    /// Each type of message, with how many of it have been read from its queue.
    queues: Vec<(&'static TypeInfo, usize)>,
}

fn lock(caught: &Mutex<Caught>) -> MutexGuard<'_, Caught> {
    caught.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The game's queries do not find it, so a game that despawns all that it finds leaves it.
pub(super) fn spawn_hidden(world: &mut World, observer: Observer) -> Entity {
    let entity = world.spawn((observer, Disabled)).id();
    world.flush();
    entity
}

impl Caught {
    /// Takes what is new in the queue with this index.
    fn read(&mut self, index: usize, queue: &dyn PartialReflect) {
        let ((info, read), Some((count, waiting))) = (&mut self.queues[index], contents(queue)) else {
            return;
        };
        // The game has written an empty queue over the old one.
        if count < *read {
            *read = 0;
        }
        let first_waiting = count.saturating_sub(waiting.len());
        let value = |number: usize| copy(waiting[number.checked_sub(first_waiting)?]);
        let new = std::mem::replace(read, count)..count;
        self.sent.extend(new.map(|number| Sent { info, value: value(number) }));
    }
}

fn copy(value: &dyn PartialReflect) -> Option<Box<dyn PartialReflect>> {
    value.reflect_clone().map(|copy| copy.into_partial_reflect()).ok().or_else(|| version::to_dynamic(value))
}

impl Ears {
    /// Listens for each type that the replay may mean. A wrong name is left for its check to report.
    pub(crate) fn open(world: &mut World, replay: &Replay) -> Option<Self> {
        let names = Vec::from_iter(replay.events().filter_map(|event| {
            let Action::CheckSignal(check) = &event.action else { return None };
            let Signal::Message { type_name, .. } = &check.signal else { return None };
            Some(type_name.as_str())
        }));
        let mut ears = (!names.is_empty()).then(Self::default)?;
        let shared = world.get_resource::<AppTypeRegistry>().cloned().unwrap_or_default();
        let registry = shared.read();
        let is_named = |known: &&TypeRegistration| {
            let table = known.type_info().type_path_table();
            names.contains(&table.short_path()) || names.contains(&table.path())
        };
        let mut named = Vec::from_iter(registry.iter().filter(is_named));
        named.sort_by_key(|known| known.type_info().type_path());
        for known in named {
            let info = known.type_info();
            if known.contains::<ReflectMessage>() {
                ears.watch_queue(world, &registry, info);
            }
            if let Some(event) = known.data::<ReflectEvent>() {
                let caught = Arc::clone(&ears.caught);
                let observer = event.create_observer(Box::new(move |event, _| {
                    lock(&caught).sent.push(Sent { info, value: copy(event.as_partial_reflect()) });
                }));
                ears.observed.push((info.type_id(), spawn_hidden(world, observer)));
            }
        }
        Some(ears)
    }

    /// A queue is read on each frame, and also just before the game replaces it.
    fn watch_queue(
        &self,
        world: &mut World,
        registry: &TypeRegistry,
        info: &'static TypeInfo,
    ) -> Option<Entity> {
        let (caught, index) = (Arc::clone(&self.caught), lock(&self.caught).queues.len());
        lock(&caught).queues.push((info, 0));
        let queue = registry.get_with_type_path(&names::MESSAGE_QUEUE.0.replace('*', info.type_path()))?;
        let (component, reflect) =
            (world.components().get_id(queue.type_id())?, queue.data::<ReflectFromPtr>()?.clone());
        let read_out = move |discard: version::OnDiscard, world: DeferredWorld| {
            let Some(old) =
                world.get_entity(discard.entity).ok().and_then(|holder| holder.get_by_id(component).ok())
            else {
                return;
            };
            let mut caught = lock(&caught);
            // SAFETY: `reflect` and `component` are both those of the queue's type.
            caught.read(index, unsafe { version::as_reflect(&reflect, old) }.as_partial_reflect());
            caught.queues[index].1 = 0;
        };
        Some(spawn_hidden(world, Observer::new(read_out).with_component(component)))
    }

    /// The type of this name, if all of it is heard.
    pub(super) fn hears(
        &self,
        world: &World,
        registry: &TypeRegistry,
        catalog: &Catalog,
        name: &str,
    ) -> Result<&'static TypeInfo, Problem> {
        let known = super::send::resolve(registry, catalog, name)?;
        let info = known.type_info();
        let unplayable =
            |reason: String, remedy: String| Err(Problem::Unplayable { reason, remedy: Some(remedy) });
        let has_queue = lock(&self.caught).queues.iter().any(|(heard, _)| heard.type_id() == info.type_id());
        let observer =
            self.observed.iter().find(|(heard, _)| *heard == info.type_id()).map(|(_, hearing)| *hearing);
        match queue_of(catalog, info).filter(|_| known.contains::<ReflectMessage>()) {
            // Bevy's reflection can write to a queue whose own type is not registered, but not read it.
            Some(key) if !catalog[key].reflected => unplayable(
                format!("the queue of the message {name} is not reflected, so it cannot be read"),
                format!("add this to the game:\n    app.register_type::<Messages<{name}>>();"),
            ),
            Some(_) if has_queue => Ok(info),
            None if observer.is_some_and(|observer| world.get_entity(observer).is_ok()) => Ok(info),
            None if observer.is_some() => unplayable(
                format!("the game has despawned the observer by which Retake hears {name}"),
                "leave entities that have `Disabled` and `Observer` as they are".to_owned(),
            ),
            None if known.contains::<ReflectMessage>() => unplayable(
                format!("the game has not added the message {name}"),
                format!("app.add_message::<{name}>();"),
            ),
            _ => unplayable(
                format!("{name} was registered after the game had started"),
                "register it in a plugin".to_owned(),
            ),
        }
    }

    /// All since the last call.
    pub(super) fn take(&self, stage: &dyn Values) -> Vec<Sent> {
        let mut caught = lock(&self.caught);
        for index in 0..caught.queues.len() {
            let queue =
                queue_of(stage.catalog(), caught.queues[index].0).and_then(|key| stage.value(None, key));
            if let Some(queue) = queue {
                caught.read(index, queue);
            }
        }
        std::mem::take(&mut caught.sent)
    }
}

fn queue_of(catalog: &Catalog, message: &TypeInfo) -> Option<TypeKey> {
    let path = names::MESSAGE_QUEUE.0.replace('*', message.type_path());
    let by_short_name = || catalog.resolve(TypeRole::Resource, &crate::catalog::short_name(&path));
    catalog
        .resolve(TypeRole::Resource, &path)
        .or_else(|_| by_short_name())
        .ok()
        .filter(|&key| catalog[key].is_in_use)
}

/// How many messages a queue has ever had, and the last of them, which it still has.
pub(super) fn contents(queue: &dyn PartialReflect) -> Option<(usize, Vec<&dyn PartialReflect>)> {
    fn field<'v>(value: &'v dyn PartialReflect, name: &str) -> Option<&'v dyn PartialReflect> {
        value.reflect_ref().as_struct().ok()?.field(name)
    }
    let mut waiting = Vec::new();
    for buffer in ["messages_a", "messages_b"] {
        for instance in crate::value::parts(field(field(queue, buffer)?, "messages")?) {
            waiting.push(field(instance, "message")?);
        }
    }
    Some((*field(queue, "message_count")?.try_downcast_ref()?, waiting))
}
