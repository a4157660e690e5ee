//! Whether the player is typing into a text field.

use bevy::prelude::*;
use retake_protocol::TypeRole;

use super::WorldStage;
use super::stage::object;
use crate::engine::integration;
use crate::stage::{Layout, Values};

/// What Bevy and its plugins call the components of a text field.
const FIELD_NAMES: [&str; 5] = ["EditableText", "TextInput", "TextField", "TextEdit", "TextBox"];

pub(in crate::engine) fn is_typing(stage: &WorldStage<'_>) -> bool {
    let is_field = |entity: Entity| {
        let names = stage.components(object(entity)).into_iter().map(|key| &stage.catalog()[key].short);
        names.into_iter().any(|name| FIELD_NAMES.iter().any(|field| name.contains(field)))
            || stage.role(object(entity)).is_some_and(|role| role.ends_with("Input"))
    };
    integration::all().iter().any(|integration| integration.is_typing(stage.world))
        || focused(stage).is_some_and(is_field)
        || has::<Window>(stage, |window| window.ime_enabled)
}

fn has<C: Component>(stage: &WorldStage<'_>, holds: impl Fn(&C) -> bool) -> bool {
    stage.world.try_query::<&C>().is_some_and(|mut all| all.iter(stage.world).any(holds))
}

/// By reflection, since the hooks do not turn `bevy_input_focus` on for a game that lacks it.
fn focused(stage: &WorldStage<'_>) -> Option<Entity> {
    let focus = stage.value(None, stage.catalog().resolve(TypeRole::Resource, "InputFocus").ok()?)?;
    *crate::value::parts(focus).into_iter().find_map(|field| field.try_downcast_ref::<Option<Entity>>())?
}
