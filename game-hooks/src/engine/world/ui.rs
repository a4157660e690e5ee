//! What is on screen: text, visibility, and where a pointer must go to hit an object.

mod canvases;
mod clips;
mod hits;
mod listeners;
mod nodes;
pub(in crate::engine) mod roles;
mod route;
mod sight;
pub(super) mod survey;
mod target;
mod views;
pub(in crate::engine) mod widgets;

use bevy::ecs::component::ComponentId;
use bevy::prelude::*;
use bevy::text::EditableText;

pub(super) use self::canvases::material;
pub(super) use self::listeners::{Listeners, disabled_by};
pub(super) use self::roles::{is_control, label, role};
pub(super) use self::sight::out_of_view;
pub(super) use self::target::EntityTarget;
#[cfg(feature = "render")]
pub(super) use self::views::window_box;
use crate::engine::compat::version;

pub(super) fn text_components(world: &World) -> [Option<ComponentId>; 3] {
    [world.component_id::<Text>(), world.component_id::<Text2d>(), world.component_id::<EditableText>()]
}

pub(super) fn text(world: &World, entity: Entity) -> Option<String> {
    fn add_spans(world: &World, parent: Entity, text: &mut String) {
        for &child in world.get::<Children>(parent).into_iter().flatten() {
            if let Some(span) = world.get::<TextSpan>(child).filter(|_| !version::is_inline_box(world, child))
            {
                text.push_str(span);
                add_spans(world, child, text);
            }
        }
    }
    let holder = world.get_entity(entity).ok()?;
    let mut text = (holder.get::<Text>().map(|text| text.0.clone()))
        .or_else(|| holder.get::<Text2d>().map(|text| text.0.clone()))
        .or_else(|| holder.get::<EditableText>().map(|field| field.value().to_string()))?;
    add_spans(world, entity, &mut text);
    Some(text)
}

/// The entity and then its ancestors.
fn lineage(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |&child| world.get::<ChildOf>(child).map(ChildOf::parent))
}

/// Read from what the game has set, not from what the engine has computed, so that a `Set` shows at once.
pub(super) fn hidden_by(world: &World, entity: Entity) -> Option<Entity> {
    let (mut is_forced_visible, mut is_laid_out_apart) = (false, false);
    lineage(world, entity).find(|&link| {
        let visibility = world.get::<Visibility>(link).copied().unwrap_or_default();
        is_forced_visible |= visibility == Visibility::Visible;
        let is_collapsed =
            !is_laid_out_apart && world.get::<Node>(link).is_some_and(|node| node.display == Display::None);
        is_laid_out_apart |= version::is_fixed(world, link);
        visibility == Visibility::Hidden && !is_forced_visible || is_collapsed
    })
}

/// The size of a sprite as it is drawn, once its image has loaded.
pub(super) fn sprite_size(world: &World, sprite: &Sprite) -> Option<Vec2> {
    sprite.custom_size.or_else(|| sprite.rect.map(|rect| rect.size())).or_else(|| {
        match &sprite.texture_atlas {
            Some(atlas) => Some(atlas.texture_rect(world.get_resource()?)?.size().as_vec2()),
            None => Some(world.get_resource::<Assets<Image>>()?.get(&sprite.image)?.size_f32()),
        }
    })
}

/// The entity and all its descendants.
fn family(world: &World, entity: Entity) -> Vec<Entity> {
    let (mut family, mut pending) = (Vec::new(), vec![entity]);
    while let Some(member) = pending.pop() {
        family.push(member);
        pending.extend(world.get::<Children>(member).into_iter().flatten().rev());
    }
    family
}

fn is_within(world: &World, entity: Entity, ancestor: Entity) -> bool {
    lineage(world, entity).any(|link| link == ancestor)
}

/// The entity that has the box of this one. A span or an inline image has that of its text.
fn boxed(world: &World, entity: Entity) -> Entity {
    lineage(world, entity)
        .find(|&link| world.get::<TextSpan>(link).is_none() && !version::is_inline_box(world, link))
        .unwrap_or(entity)
}
