//! `<Send>`: one of the game's own messages or events, from RON.

use bevy::ecs::reflect::{ReflectEvent, ReflectMessage};
use bevy::prelude::*;
use bevy::reflect::{ReflectFromReflect, TypeRegistration, TypeRegistry};
use retake_format::suggest::nearest;
use retake_protocol::{Problem, TypeRole};

use super::WorldStage;
use crate::catalog::Catalog;
use crate::engine::compat::names;
use crate::stage::Values;
use crate::value::ron;

const ROLE: TypeRole = TypeRole::Message;

/// Messages that are known to fit their types, waiting for the checks of their frame to be over.
pub(crate) type Outbox = Vec<Box<dyn Reflect>>;

fn is_sendable(registration: &TypeRegistration) -> bool {
    registration.contains::<ReflectMessage>() || registration.contains::<ReflectEvent>()
}

pub(super) fn has_queue(catalog: &Catalog, name: &str) -> bool {
    let queue = catalog
        .resolve(TypeRole::Resource, &names::MESSAGES.0.replace('*', &crate::catalog::short_name(name)));
    !matches!(queue, Err(Problem::UnknownType { .. }))
}

/// The reflected message or event of this name.
pub(super) fn resolve<'r>(
    registry: &'r TypeRegistry,
    catalog: &Catalog,
    name: &str,
) -> Result<&'r TypeRegistration, Problem> {
    let names = |registration: &TypeRegistration| {
        let table = registration.type_info().type_path_table();
        [table.short_path(), table.path()]
    };
    let namesakes = || registry.iter().filter(|registration| names(registration).contains(&name));
    match namesakes().filter(|registration| is_sendable(registration)).collect::<Vec<_>>().as_slice() {
        [only] => Ok(only),
        [] if has_queue(catalog, name) || namesakes().next().is_some() => {
            let kind = if has_queue(catalog, name) { "Message" } else { "Event" };
            let remedy = format!("#[derive(Reflect)] #[reflect({kind})] // on {name}");
            Err(Problem::NotReflected { role: ROLE, name: name.to_owned(), remedy })
        }
        [] => {
            let sendable = registry.iter().filter(|registration| is_sendable(registration));
            let near = nearest(name, sendable.map(|registration| names(registration)[0]), 3);
            Err(Problem::UnknownType { role: ROLE, name: name.to_owned(), near })
        }
        several => {
            let mut paths: Vec<String> =
                several.iter().map(|registration| names(registration)[1].to_owned()).collect();
            paths.sort();
            Err(Problem::AmbiguousType { name: name.to_owned(), paths })
        }
    }
}

/// Builds the real value, since the engine panics on one that does not fit.
pub(super) fn prepare(stage: &WorldStage<'_>, name: &str, text: &str) -> Result<Box<dyn Reflect>, Problem> {
    let (shared, catalog) =
        (stage.world.get_resource::<AppTypeRegistry>().cloned().unwrap_or_default(), stage.catalog());
    let registry = shared.read();
    let registration = resolve(&registry, catalog, name)?;
    if registration.contains::<ReflectMessage>() && !has_queue(catalog, name) {
        let remedy = Some(format!("app.add_message::<{name}>();"));
        return Err(Problem::Unplayable {
            reason: format!("the game has not added the message {name}"),
            remedy,
        });
    }
    ron::read(stage, text, (registration, &registry), |value| {
        registration.data::<ReflectFromReflect>()?.from_reflect(value)
    })
}

pub(crate) fn deliver(world: &mut World, outbox: &mut Outbox) {
    for message in outbox.drain(..) {
        let shared = world.resource::<AppTypeRegistry>().clone();
        let registry = shared.read();
        let (type_id, message) = (message.as_any().type_id(), message.as_partial_reflect());
        if let Some(queue) = registry.get_type_data::<ReflectMessage>(type_id) {
            queue.write_message(world, message, &registry);
        } else if let Some(event) = registry.get_type_data::<ReflectEvent>(type_id) {
            event.trigger(world, message, &registry);
        }
    }
}
