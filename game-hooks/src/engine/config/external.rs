//! The game's own messages that come from outside it, and so must be recorded like input.

use bevy::ecs as bevy_ecs;
use bevy::ecs::reflect::ReflectMessage;
use bevy::prelude::*;
use bevy::reflect::serde::TypedReflectSerializer;
use bevy::reflect::{GetTypeRegistration, Typed};

use crate::engine::world::send::Outbox;

/// A message `M` from outside the game, such as from a server or a store.
///
/// After [`record_message::<M>()`](crate::ReplayablePlugins::record_message), write this where you would
/// write `M`. The game gets the `M` at the start of the next Update, and a recording gets a `<Send>`.
/// While a replay plays, these are dropped, and the game gets only what the replay sends.
///
/// ```no_run
/// # #[cfg(feature = "bevy-0-19")] extern crate bevy_0_19 as bevy;
/// # #[cfg(feature = "bevy-0-20")] extern crate bevy_0_20 as bevy;
/// # use bevy::{ecs as bevy_ecs, reflect as bevy_reflect};
/// use bevy::prelude::*;
/// use retake_hooks::{External, Replayable};
///
/// #[derive(Message, Reflect)]
/// struct Gift(u32);
///
/// fn poll_server(mut gifts: MessageWriter<External<Gift>>) {
///     gifts.write(External(Gift(50)));
/// }
///
/// # fn main() {
/// App::new().add_plugins(DefaultPlugins.replayable().record_message::<Gift>()).add_systems(Update, poll_server);
/// # }
/// ```
#[derive(Message, Clone, Debug)]
pub struct External<M: Message>(pub M);

/// One type that the game has opted in.
#[derive(Clone, Copy)]
pub(crate) struct Kind {
    register: fn(&mut App),
    drain: fn(&mut World, &mut Outbox),
}

impl Kind {
    pub(crate) fn of<M: Message + FromReflect + Typed + GetTypeRegistration>() -> Self {
        Self {
            register: |app| {
                app.add_message::<M>().add_message::<External<M>>();
                app.register_type::<M>().register_type_data::<M, ReflectMessage>();
            },
            drain: |world, outbox| {
                let mut queue = world.resource_mut::<Messages<External<M>>>();
                outbox.extend(queue.drain().map(|External(message)| Box::new(message) as Box<dyn Reflect>));
            },
        }
    }
}

/// Adds the queues of these types, in ordinary play too.
pub(crate) struct Queues(pub(crate) Vec<Kind>);

impl Plugin for Queues {
    fn build(&self, app: &mut App) {
        for kind in &self.0 {
            (kind.register)(app);
        }
    }
}

/// What has come since the last call.
pub(crate) fn take(kinds: &[Kind], world: &mut World) -> Outbox {
    let mut messages = Outbox::new();
    for kind in kinds.iter() {
        (kind.drain)(world, &mut messages);
    }
    messages
}

/// The type and the RON of each, as `<Send>` takes them.
pub(crate) fn written(messages: &Outbox, world: &World) -> Vec<(String, String)> {
    let write = |message: &dyn Reflect| {
        let registry = world.resource::<AppTypeRegistry>().read();
        let short = Some(message.reflect_short_type_path()).filter(|short| !registry.is_ambiguous(short));
        let name = short.unwrap_or(message.reflect_type_path());
        let ron = ron::to_string(&TypedReflectSerializer::new(message.as_partial_reflect(), &registry));
        let ron = ron.inspect_err(|error| eprintln!("retake: a {name} cannot be recorded: {error}")).ok()?;
        Some((name.to_owned(), ron))
    };
    messages.iter().filter_map(|message| write(&**message)).collect()
}
