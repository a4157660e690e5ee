//! The UI nodes that a camera draws.

use bevy::image::TRANSPARENT_IMAGE_HANDLE;
use bevy::math::Affine2;
use bevy::prelude::*;
use bevy::ui::widget::ViewportNode;
use bevy::ui::{ComputedUiTargetCamera, UiGlobalTransform, UiStack};

use super::super::stage::object;
use super::Scene;
use super::line::{Line, Placement, around, asset_name, corners, hex, hexes, shows};
use crate::engine::compat::names;
use crate::stage::Values;

/// Back to front, in the engine's own order.
pub(super) fn lines(scene: &Scene<'_>, viewer: Entity, camera: &Camera) -> Vec<Line> {
    let world = scene.world;
    let Some((stack, viewport)) = world.get_resource::<UiStack>().zip(camera.physical_viewport_size()) else {
        return Vec::new();
    };
    let describe = |&entity: &Entity| {
        world.get::<ComputedUiTargetCamera>(entity)?.get().filter(|&target| target == viewer)?;
        let (node, transform) =
            world.get::<ComputedNode>(entity).zip(world.get::<UiGlobalTransform>(entity))?;
        let physical =
            Placement { transform: **transform, area: Rect::from_center_size(Vec2::ZERO, node.size()) };
        if !scene.lists(entity) || !is_in_view(world, entity, &physical, viewport.as_vec2()) {
            return None;
        }
        let mut line = scene.line(entity);
        paint(scene, entity, node, &mut line);
        if line.is_empty() {
            return None;
        }
        // Not the node's own scale factor, which includes `UiScale`.
        let to_logical = Affine2::from_scale(Vec2::splat(camera.target_scaling_factor()?.recip()));
        line.place(&Placement { transform: to_logical * physical.transform, ..physical });
        Some(line)
    };
    stack.uinodes.iter().filter_map(describe).collect()
}

/// Whether some of the node is left by the viewport, and by each ancestor that clips.
fn is_in_view(world: &World, entity: Entity, placement: &Placement, viewport: Vec2) -> bool {
    let overlaps = |area: Rect, from_ui: Affine2| {
        let points =
            corners(placement.area).map(|corner| (from_ui * placement.transform).transform_point2(corner));
        !around(points).intersect(area).is_empty()
    };
    let clipping_parent = |&child: &Entity| {
        world
            .get::<ChildOf>(child)
            .filter(|_| crate::engine::compat::version::inherits_clip(world, child))
            .map(ChildOf::parent)
    };
    let mut ancestors = std::iter::successors(clipping_parent(&entity), clipping_parent);
    overlaps(Rect::from_corners(Vec2::ZERO, viewport), Affine2::IDENTITY)
        && ancestors.all(|parent| {
            match world.entity(parent).get_components::<(&Node, &ComputedNode, &UiGlobalTransform)>() {
                Ok((node, computed, transform)) if !node.overflow.is_visible() => {
                    let area = computed.resolve_clip_rect(node.overflow, node.overflow_clip_margin);
                    transform.try_inverse().is_some_and(|inverse| overlaps(area, inverse))
                }
                _ => true,
            }
        })
}

/// Whether a node itself draws something that shows. `None` for what is no node.
pub(super) fn draws(scene: &Scene<'_>, entity: Entity) -> Option<bool> {
    let (node, mut line) = (scene.world.get(entity)?, scene.line(entity));
    paint(scene, entity, node, &mut line);
    Some(!line.is_empty())
}

/// Adds a part for each thing that the node draws.
fn paint(scene: &Scene<'_>, entity: Entity, node: &ComputedNode, line: &mut Line) {
    let world = scene.world;
    let shadows = world.get::<BoxShadow>(entity).into_iter().flat_map(|shadows| &shadows.0);
    for shadow in shadows.filter(|shadow| shows(shadow.color)) {
        line.add(format!("shadow {}", hex(shadow.color)));
    }
    if let Some(fill) = world.get::<BackgroundColor>(entity).filter(|fill| shows(fill.0)) {
        line.add(format!("fill {}", hex(fill.0)));
        line.look.fill = Some(fill.0);
    }
    if world.get::<BackgroundGradient>(entity).is_some_and(|gradients| !gradients.0.is_empty()) {
        line.add("gradient");
    }
    if let Some(colours) = world.get::<BorderColor>(entity) {
        let (near, far) = (node.border().min_inset, node.border().max_inset);
        let sides =
            [(near.y, colours.top), (far.x, colours.right), (far.y, colours.bottom), (near.x, colours.left)];
        let drawn = sides.into_iter().filter(|&(width, colour)| width > 0.0 && shows(colour));
        line.look.border = drawn.clone().map(|(_, colour)| colour).next();
        match hexes(drawn.map(|(_, colour)| colour)).as_str() {
            "" => {}
            colours => line.add(format!("border {colours}")),
        }
    }
    if world.get::<BorderGradient>(entity).is_some_and(|gradients| !gradients.0.is_empty()) {
        line.add("border gradient");
    }
    if let Some(outline) =
        world.get::<Outline>(entity).filter(|outline| shows(outline.color) && node.outline_width > 0.0)
    {
        line.add(format!("outline {}", hex(outline.color)));
        line.look.border = Some(outline.color);
    }
    if let Some(image) = world.get::<ImageNode>(entity)
        && shows(image.color)
        && image.image.id() != TRANSPARENT_IMAGE_HANDLE.id()
        && world.get_resource::<Assets<Image>>().is_some_and(|images| images.contains(&image.image))
    {
        line.add(format!("image {}", asset_name(image.image.path())));
        line.cut(image.texture_atlas.as_ref(), image.rect, [image.flip_x, image.flip_y]);
        line.tint(image.color);
        line.look.image = Some(image.image.id());
    }
    if world.get::<ViewportNode>(entity).is_some() {
        line.add("viewport");
    }
    let catalog = scene.stage.catalog();
    let material = |key| names::NODE_MATERIAL.inside(&catalog[key].short);
    if let Some(kind) = scene.stage.components(object(entity)).into_iter().filter_map(material).min() {
        line.add(format!("material {kind}"));
    }
    line.text(world, entity);
}
