//! Hearing the messages and events that a replay checks.

use std::any::TypeId;
use std::sync::{Arc, Mutex, PoisonError};

use bevy::ecs::reflect::{ReflectEvent, ReflectMessage};
use bevy::prelude::*;
use bevy::reflect::{TypeInfo, TypeRegistration, TypeRegistry};
use retake_format::model::{Action, Replay, Signal};
use retake_format::protocol::{Problem, TypeRole};

use crate::catalog::{Catalog, TypeKey};
use crate::engine::compat::{names, version};
use crate::stage::{Sent, Values};

#[derive(Default)]
pub(crate) struct Ears {
    /// What the observers have caught.
    events: Arc<Mutex<Vec<Sent>>>,
    observed: Vec<TypeId>,
    /// Each type of message, with how many of it have been read.
    queues: Vec<(&'static TypeInfo, usize)>,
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
            let (info, events) = (known.type_info(), Arc::clone(&ears.events));
            ears.queues.extend(known.contains::<ReflectMessage>().then_some((info, 0)));
            if let Some(event) = known.data::<ReflectEvent>() {
                ears.observed.push(info.type_id());
                world.spawn(event.create_observer(Box::new(move |event, _| {
                    let sent = Sent { info, value: copy(event.as_partial_reflect()) };
                    events.lock().unwrap_or_else(PoisonError::into_inner).push(sent);
                })));
            }
        }
        Some(ears)
    }

    /// The type of this name, if all of it is heard.
    pub(super) fn hears(
        &self,
        registry: &TypeRegistry,
        catalog: &Catalog,
        name: &str,
    ) -> Result<&'static TypeInfo, Problem> {
        let known = super::send::resolve(registry, catalog, name)?;
        let info = known.type_info();
        let unplayable =
            |reason: String, remedy: String| Err(Problem::Unplayable { reason, remedy: Some(remedy) });
        match queue_of(catalog, info).filter(|_| known.contains::<ReflectMessage>()) {
            // Bevy's reflection can write to a queue whose own type is not registered, but not read it.
            Some(key) if !catalog[key].reflected => unplayable(
                format!("the queue of the message {name} is not reflected, so it cannot be read"),
                format!("add this to the game:\n    app.register_type::<Messages<{name}>>();"),
            ),
            Some(_) if self.queues.iter().any(|(heard, _)| heard.type_id() == info.type_id()) => Ok(info),
            None if self.observed.contains(&info.type_id()) => Ok(info),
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
    pub(super) fn take(&mut self, stage: &dyn Values) -> Vec<Sent> {
        let mut sent = std::mem::take(&mut *self.events.lock().unwrap_or_else(PoisonError::into_inner));
        for (info, read) in &mut self.queues {
            let queue = queue_of(stage.catalog(), info).and_then(|key| stage.value(None, key));
            let Some((count, waiting)) = queue.and_then(contents) else { continue };
            let first_waiting = count.saturating_sub(waiting.len());
            let value = |number: usize| copy(waiting[number.checked_sub(first_waiting)?]);
            sent.extend(
                (std::mem::replace(read, count)..count).map(|number| Sent { info, value: value(number) }),
            );
        }
        sent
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
fn contents(queue: &dyn PartialReflect) -> Option<(usize, Vec<&dyn PartialReflect>)> {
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
