//! What kind of widget an entity is, and what it is called.

use std::sync::{Mutex, MutexGuard, PoisonError};

use bevy::a11y::AccessibilityNode;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::text::EditableText;

use super::family;
use crate::engine::compat::version;

/// The role and the label that each node came with. Bevy writes over both where the entity has an `ImageNode`.
///
/// It is no resource, since that would be an entity, and so change the ids of the game's.
static DECLARED: Mutex<EntityHashMap<(String, Option<String>)>> = Mutex::new(EntityHashMap::new());

fn declared() -> MutexGuard<'static, EntityHashMap<(String, Option<String>)>> {
    DECLARED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn role_of(node: &AccessibilityNode) -> String {
    format!("{:?}", node.role())
}

/// Whether Bevy gives this role by itself, whatever the entity was.
fn is_fallback(role: &str) -> bool {
    ["Image", "Label", "Unknown"].contains(&role)
}

pub(in crate::engine) fn note_declared_roles(world: &mut World) {
    let node = world.register_component::<AccessibilityNode>();
    // Bevy takes no hook for a component that is in use.
    if world.archetypes().iter().any(|archetype| archetype.contains(node)) {
        return;
    }
    let hooks = world.register_component_hooks::<AccessibilityNode>();
    hooks.try_on_insert(|world, inserted| {
        let node = world.get::<AccessibilityNode>(inserted.entity);
        declared()
            .extend(node.map(|node| (inserted.entity, (role_of(node), node.label().map(str::to_owned)))));
    });
    hooks.try_on_remove(|_, removed| _ = declared().remove(&removed.entity));
}

/// By AccessKit's name.
pub(in crate::engine::world) fn role(world: &World, entity: Entity) -> Option<String> {
    let present = world.get::<AccessibilityNode>(entity).map(role_of);
    if present.as_deref().is_some_and(|role| !is_fallback(role)) {
        return present;
    }
    let first = present.as_ref().and_then(|_| Some(declared().get(&entity)?.0.clone()));
    match first.filter(|role| !is_fallback(role)) {
        Some(role) => Some(role),
        // Bevy gives no role to its text fields, nor to a node that is made a button by `Interaction` alone.
        None if world.get::<EditableText>(entity).is_some() => Some("TextInput".to_owned()),
        None if version::has_interaction(world, entity) => Some("Button".to_owned()),
        None => present.filter(|role| role != "Unknown"),
    }
}

/// Whether a widget with this role is there to be clicked.
pub(in crate::engine::world) fn is_control(role: &str) -> bool {
    let kinds =
        ["Button", "CheckBox", "ComboBox", "Input", "Link", "MenuItem", "Option", "Slider", "Switch", "Tab"];
    kinds.iter().any(|kind| role.ends_with(kind)) || role.starts_with("MenuItem")
}

pub(in crate::engine::world) fn label(world: &World, entity: Entity) -> Option<String> {
    if let Some(AccessibleLabel(label)) = world.get(entity) {
        return Some(label.clone());
    }
    let present = world.get::<AccessibilityNode>(entity)?.label().map(str::to_owned);
    let label = present.or_else(|| declared().get(&entity)?.1.clone())?;
    // Bevy copies a button's text to its label only once, so the label counts only where no such text is.
    let has_text = |part: Entity| world.get::<Text>(part).is_some();
    (!family(world, entity).into_iter().any(has_text)).then_some(label)
}
