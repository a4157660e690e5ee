//! The box of a UI node, and the nodes that clip it.

use bevy::math::Affine2;
use bevy::prelude::*;
use bevy::ui::UiGlobalTransform;

use super::lineage;
use crate::engine::compat::version;

pub(super) type NodeParts<'w> = (&'w Node, &'w ComputedNode, &'w UiGlobalTransform);

pub(super) fn node_parts(world: &World, entity: Entity) -> Option<NodeParts<'_>> {
    world.get_entity(entity).ok()?.get_components::<(&Node, &ComputedNode, &UiGlobalTransform)>().ok()
}

/// The nearest first.
pub(super) fn clipping_ancestors(
    world: &World,
    entity: Entity,
) -> impl Iterator<Item = (Entity, NodeParts<'_>)> {
    let clipped = lineage(world, entity).take_while(|&link| version::inherits_clip(world, link));
    clipped.filter_map(|link| {
        let parent = world.get::<ChildOf>(link)?.parent();
        Some((parent, node_parts(world, parent).filter(|(node, ..)| !node.overflow.is_visible())?))
    })
}

/// The least upright box around one that is transformed.
pub(super) fn upright(area: Rect, transform: Affine2) -> Rect {
    let corners = [area.min, vec2(area.max.x, area.min.y), area.max, vec2(area.min.x, area.max.y)];
    corners
        .into_iter()
        .fold(Rect::EMPTY, |around, corner| around.union_point(transform.transform_point2(corner)))
}
