//! Hearing the messages and events that a replay checks.

use std::any::TypeId;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::ecs::component::ComponentId;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::reflect::{ReflectEvent, ReflectMessage};
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use bevy::ptr::Ptr;
use bevy::reflect::{ReflectFromPtr, TypeRegistration, TypeRegistry};
use retake_format::model::{Action, Replay, Signal};
use retake_format::suggest::nearest;
use retake_protocol::{Problem, TypeRole};

use crate::catalog::{Catalog, short_name};
use crate::engine::compat::queue::QueueReader;
use crate::engine::compat::{names, version};
use crate::stage::{MessageType, Sent};

#[derive(Default)]
pub(crate) struct Ears {
    /// Shared with the observers.
    caught: Arc<Mutex<Caught>>,
    /// Each type by its path. An event has its observer too.
    heard: Vec<(String, MessageType, Option<Entity>)>,
}

#[derive(Default)]
struct Caught {
    sent: Vec<Sent>,
    queues: Vec<Queue>,
}

struct Queue {
    kind: TypeId,
    component: ComponentId,
    reader: QueueReader,
    /// How many messages it had had when it was last read.
    read: usize,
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

impl Queue {
    /// What is new in it.
    ///
    /// # Safety
    ///
    /// `value` must be that of its component.
    unsafe fn read(&mut self, value: Ptr<'_>) -> Vec<Sent> {
        // SAFETY: the reader was made for that component.
        let Some((count, waiting)) = (unsafe { self.reader.contents(value) }) else { return Vec::new() };
        // The game has written an empty queue over the old one.
        if count < self.read {
            self.read = 0;
        }
        let first_waiting = count.saturating_sub(waiting.len());
        let value = |number: usize| copy(waiting[number.checked_sub(first_waiting)?]?);
        let new = std::mem::replace(&mut self.read, count)..count;
        new.map(|number| Sent { kind: self.kind, value: value(number) }).collect()
    }

    /// Call it when all that the queue holds has been read.
    fn prepare(&mut self, world: &mut World) {
        if let Some(mut value) = world.get_resource_mut_by_id(self.component).filter(|_| self.read == 0) {
            // SAFETY: the reader was made for that component.
            self.read = unsafe { self.reader.prepare(value.bypass_change_detection().reborrow()) };
        }
    }
}

fn copy(value: &dyn PartialReflect) -> Option<Box<dyn PartialReflect>> {
    value.reflect_clone().map(|copy| copy.into_partial_reflect()).ok().or_else(|| version::to_dynamic(value))
}

fn is_called(path: &str, name: &str) -> bool {
    let fits = |path: &str| path == name || short_name(path) == name;
    fits(path) || names::alias(path).is_some_and(|alias| fits(&alias))
}

/// The path of each type of message that the game has added, with the component that is its queue.
fn queues(world: &World) -> Vec<(String, ComponentId)> {
    let queues = version::components(world).filter(|(id, _)| world.contains_resource_by_id(*id));
    queues
        .filter_map(|(id, info)| Some((names::MESSAGE_QUEUE.inside(&info.name())?.to_owned(), id)))
        .collect()
}

/// That of the message in a queue. A registered queue tells it. For any other only the name can, and so no second type may
/// have that.
fn registration<'r>(
    registry: &'r TypeRegistry,
    queue: TypeId,
    path: Option<&str>,
) -> Option<&'r TypeRegistration> {
    if let Some(queue) = registry.get(queue) {
        return registry.get(queue.type_info().generics().first()?.type_id());
    }
    let mut namesakes = registry.iter().filter(|known| Some(known.type_info().type_path()) == path);
    namesakes.next().filter(|_| namesakes.next().is_none())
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
        let is_named = |path: &str| names.iter().any(|name| is_called(path, name));
        let all_queues = queues(world);
        for (path, component) in all_queues.iter().filter(|(path, _)| is_named(path)) {
            let is_alone = all_queues.iter().filter(|(other, _)| other == path).count() == 1;
            ears.watch_queue(world, &registry, (path, *component), is_alone);
        }
        let events =
            registry.iter_with_data::<ReflectEvent>().map(|(known, event)| (known.type_info(), event));
        let mut events = Vec::from_iter(events.filter(|(info, _)| is_named(info.type_path())));
        events.sort_by_key(|(info, _)| info.type_path());
        for (info, event) in events {
            let (caught, kind) = (Arc::clone(&ears.caught), info.type_id());
            let observer = event.create_observer(Box::new(move |event, _| {
                lock(&caught).sent.push(Sent { kind, value: copy(event.as_partial_reflect()) });
            }));
            let observer = spawn_hidden(world, observer);
            // A type that is both counts as one.
            if ears.heard.iter().all(|(_, heard, _)| heard.id != kind) {
                ears.heard.push((
                    info.type_path().to_owned(),
                    MessageType { id: kind, info: Some(info) },
                    Some(observer),
                ));
            }
        }
        Some(ears)
    }

    /// A queue is read on each frame, and also just before the game replaces it.
    fn watch_queue(
        &mut self,
        world: &mut World,
        registry: &TypeRegistry,
        (path, component): (&str, ComponentId),
        is_alone: bool,
    ) -> Option<Entity> {
        let of_queue = world.components().get_info(component)?;
        let known = registration(registry, of_queue.type_id()?, is_alone.then_some(path));
        let reflect = |known: &TypeRegistration| known.data::<ReflectFromPtr>().cloned();
        let reader = match registry.get(of_queue.type_id()?).and_then(reflect) {
            Some(of_queue) => QueueReader::Reflected(of_queue),
            None => QueueReader::by_layout(of_queue.layout(), known.and_then(reflect))?,
        };
        let kind = known.map(TypeRegistration::type_id).or(of_queue.type_id())?;
        self.heard.push((
            path.to_owned(),
            MessageType { id: kind, info: known.map(TypeRegistration::type_info) },
            None,
        ));

        let mut queue = Queue { kind, component, reader, read: 0 };
        queue.prepare(world);
        let (caught, index) = (Arc::clone(&self.caught), lock(&self.caught).queues.len());
        lock(&caught).queues.push(queue);
        let read_out = move |discard: version::OnDiscard, world: DeferredWorld| {
            let holder = world.get_entity(discard.entity);
            let Some(old) = holder.ok().and_then(|holder| holder.get_by_id(component).ok()) else { return };
            let Caught { sent, queues } = &mut *lock(&caught);
            // SAFETY: it is the value of that queue's component.
            sent.extend(unsafe { queues[index].read(old) });
            queues[index].read = 0;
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
    ) -> Result<MessageType, Problem> {
        let unplayable =
            |reason: String, remedy: String| Problem::Unplayable { reason, remedy: Some(remedy) };
        let mut namesakes = Vec::from_iter(self.heard.iter().filter(|(path, ..)| is_called(path, name)));
        // A game's own type comes before one of Bevy's, as it does in the game's code.
        if namesakes.iter().any(|(path, ..)| !names::is_engine(path)) {
            namesakes.retain(|(path, ..)| !names::is_engine(path));
        }
        match namesakes[..] {
            [(_, _, Some(observer))] if world.get_entity(*observer).is_err() => Err(unplayable(
                format!("the game has despawned the observer by which Retake hears {name}"),
                "leave entities that have `Disabled` and `Observer` as they are".to_owned(),
            )),
            [(_, heard, _)] => Ok(*heard),
            [_, _, ..] => {
                let mut paths = Vec::from_iter(namesakes.iter().map(|(path, ..)| path.clone()));
                paths.sort();
                Err(Problem::AmbiguousType { name: name.to_owned(), paths })
            }
            [] => {
                let added = Vec::from_iter(queues(world).into_iter().map(|(path, _)| path));
                let is_added = added.iter().any(|path| is_called(path, name));
                Err(match super::send::resolve(registry, catalog, name) {
                    Ok(known) if known.contains::<ReflectMessage>() && !is_added => unplayable(
                        format!("the game has not added the message {name}"),
                        format!("app.add_message::<{name}>();"),
                    ),
                    Err(Problem::UnknownType { near, .. }) if !is_added => {
                        let known = Vec::from_iter(added.iter().map(|path| short_name(path)).chain(near));
                        let near = nearest(name, known.iter().map(String::as_str), 3);
                        Problem::UnknownType { role: TypeRole::Message, name: name.to_owned(), near }
                    }
                    Err(problem) if !is_added => problem,
                    _ => unplayable(
                        format!("{name} was registered after the game had started"),
                        "register it in a plugin".to_owned(),
                    ),
                })
            }
        }
    }

    /// All since the last call.
    pub(super) fn take(&self, world: &mut World) -> Vec<Sent> {
        let Caught { sent, queues } = &mut *lock(&self.caught);
        for queue in queues {
            if let Some(value) = world.get_resource_by_id(queue.component) {
                // SAFETY: it is the value of that queue's component.
                sent.extend(unsafe { queue.read(value) });
                queue.prepare(world);
            }
        }
        std::mem::take(sent)
    }
}
