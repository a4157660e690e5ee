//! What is on screen: text, visibility, and where a pointer must go to hit an object.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::RenderLayers;
use bevy::camera::{NormalizedRenderTarget, RenderTarget};
use bevy::ecs::component::ComponentId;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy::text::EditableText;
use bevy::ui::{ComputedUiTargetCamera, FocusPolicy, OverrideClip, UiGlobalTransform, UiStack};
use bevy::window::PrimaryWindow;

const UNSEEN: &str = "no active camera draws it to the window";
const NOWHERE: &str = "it is neither a UI node nor has a place in the world";

pub(super) fn text_components(world: &World) -> [Option<ComponentId>; 3] {
    [world.component_id::<Text>(), world.component_id::<Text2d>(), world.component_id::<EditableText>()]
}

pub(super) fn text(world: &World, entity: Entity) -> Option<String> {
    fn add_spans(world: &World, parent: Entity, text: &mut String) {
        for &child in world.get::<Children>(parent).into_iter().flatten() {
            if let Some(span) = world.get::<TextSpan>(child) {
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
    let mut is_forced_visible = false;
    lineage(world, entity).find(|&link| {
        let visibility = world.get::<Visibility>(link).copied().unwrap_or_default();
        is_forced_visible |= visibility == Visibility::Visible;
        visibility == Visibility::Hidden && !is_forced_visible
            || world.get::<Node>(link).is_some_and(|node| node.display == Display::None)
    })
}

/// An active camera that draws to the primary window.
struct View<'w> {
    camera: &'w Camera,
    transform: &'w GlobalTransform,
    layers: RenderLayers,
    window: &'w Window,
}

impl<'w> View<'w> {
    fn of(world: &'w World, entity: Entity) -> Option<Self> {
        let mut windows = world.try_query_filtered::<(Entity, &Window), With<PrimaryWindow>>()?;
        let (primary, window) = windows.iter(world).next()?;
        let NormalizedRenderTarget::Window(target) =
            world.get::<RenderTarget>(entity)?.normalize(Some(primary))?
        else {
            return None;
        };
        let camera =
            world.get::<Camera>(entity).filter(|camera| camera.is_active && target.entity() == primary)?;
        let layers = world.get::<RenderLayers>(entity).cloned().unwrap_or_default();
        Some(Self { camera, transform: world.get(entity)?, layers, window })
    }

    fn of_node(world: &'w World, node: Entity) -> Option<Self> {
        Self::of(world, world.get::<ComputedUiTargetCamera>(node)?.get()?)
    }

    /// The cameras that could see an object of the world, the topmost first.
    fn of_object(world: &'w World, object: Entity) -> Vec<Self> {
        let Some(mut cameras) = world.try_query_filtered::<Entity, With<Camera>>() else { return Vec::new() };
        let layers = world.get::<RenderLayers>(object).cloned().unwrap_or_default();
        let mut views: Vec<Self> = cameras.iter(world).filter_map(|camera| Self::of(world, camera)).collect();
        views.retain(|view| view.layers.intersects(&layers));
        views.sort_by_key(|view| std::cmp::Reverse(view.camera.order));
        views
    }

    /// UI is laid out in physical pixels from the corner of its camera's viewport.
    fn origin(&self) -> Vec2 {
        self.camera.physical_viewport_rect().map_or(Vec2::ZERO, |viewport| viewport.min.as_vec2())
    }

    fn shows(&self, point: Vec2) -> bool {
        self.camera
            .logical_viewport_rect()
            .is_some_and(|area| area.contains(point) && point.cmplt(area.max).all())
    }
}

/// The edge of a box is not in it, so `at="1, 0.5"` stops a hair short.
fn from_centre(at: Vec2) -> Vec2 {
    (at - 0.5) * 0.9999
}

/// The window position of a place in an entity's box, or why it has none.
pub(super) fn aim(world: &World, entity: Entity, at: Vec2) -> Result<Vec2, String> {
    let outside = |point: Vec2| format!("it is outside the window, at {:.0}, {:.0}", point.x, point.y);
    if let Some((node, transform)) =
        world.get::<ComputedNode>(entity).zip(world.get::<UiGlobalTransform>(entity))
    {
        let view = View::of_node(world, entity).ok_or(UNSEEN)?;
        if node.size().min_element() <= 0.0 {
            return Err("its box is empty".to_owned());
        }
        let in_ui = transform.transform_point2(from_centre(at) * node.size());
        let point = (in_ui + view.origin()) / view.window.scale_factor();
        return match clipped_by(world, entity, in_ui) {
            Some(_) => Err("it is scrolled or clipped out of sight".to_owned()),
            None if view.shows(point) => Ok(point),
            None => Err(outside(point)),
        };
    }
    let transform = world.get::<GlobalTransform>(entity).ok_or(NOWHERE)?;
    let (centre, size) = local_box(world, entity)?;
    let place =
        transform.transform_point(centre + (from_centre(at) * size * Vec2::new(1.0, -1.0)).extend(0.0));
    let views = View::of_object(world, entity);
    let points = views
        .iter()
        .filter_map(|view| Some((view, view.camera.world_to_viewport(view.transform, place).ok()?)));
    let (_, first) = points.clone().next().ok_or(UNSEEN)?;
    points
        .filter(|(view, point)| view.shows(*point))
        .map(|(_, point)| point)
        .next()
        .ok_or_else(|| outside(first))
}

/// The least box of the window that holds an entity's own box, or why it has none.
#[cfg(feature = "render")]
pub(super) fn window_box(world: &World, entity: Entity) -> Result<Rect, String> {
    let corners = (0..8).map(|bits| {
        Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), Vec3::ONE, -Vec3::ONE) / 2.0
    });
    if let Ok((node, transform)) =
        world.entity(entity).get_components::<(&ComputedNode, &UiGlobalTransform)>()
    {
        let view = View::of_node(world, entity).ok_or(UNSEEN)?;
        let in_ui = corners.map(|corner| transform.transform_point2(corner.xy() * node.size()));
        let points = in_ui.map(|point| (point + view.origin()) / view.window.scale_factor());
        return Ok(points.fold(Rect::EMPTY, |area, point| area.union_point(point)));
    }
    let transform = world.get::<GlobalTransform>(entity).ok_or(NOWHERE)?;
    let (centre, size) = local_box(world, entity)?;
    let size = size.extend(world.get::<Aabb>(entity).map_or(0.0, |aabb| aabb.half_extents.z * 2.0));
    let seen_by = |view: &View<'_>| {
        let area = corners.clone().try_fold(Rect::EMPTY, |area, corner| {
            let place = transform.transform_point(centre + corner * size);
            Some(area.union_point(view.camera.world_to_viewport(view.transform, place).ok()?))
        })?;
        Some(area.intersect(view.camera.logical_viewport_rect()?))
    };
    let areas: Vec<Rect> = View::of_object(world, entity).iter().filter_map(seen_by).collect();
    Ok(*areas.iter().find(|area| !area.is_empty()).or(areas.first()).ok_or(UNSEEN)?)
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

/// The centre and size of an object of the world, in its own space. One with no box is a point.
fn local_box(world: &World, entity: Entity) -> Result<(Vec3, Vec2), String> {
    if let Some(sprite) = world.get::<Sprite>(entity) {
        let size = sprite_size(world, sprite).ok_or("its image has not loaded")?;
        let anchor = world.get::<Anchor>(entity).map_or(Vec2::ZERO, |anchor| anchor.as_vec());
        return Ok(((-anchor * size).extend(0.0), size));
    }
    Ok(world
        .get::<Aabb>(entity)
        .map_or(default(), |aabb| (aabb.center.into(), aabb.half_extents.truncate() * 2.0)))
}

/// The ancestor that cuts a node off at a point of the UI.
fn clipped_by(world: &World, entity: Entity, point: Vec2) -> Option<Entity> {
    let clipped = lineage(world, entity).take_while(|&link| world.get::<OverrideClip>(link).is_none());
    clipped.filter_map(|link| world.get::<ChildOf>(link).map(ChildOf::parent)).find(|&parent| {
        let parts = world.entity(parent).get_components::<(&Node, &ComputedNode, &UiGlobalTransform)>();
        parts.is_ok_and(|(node, computed, transform)| {
            let area = computed.resolve_clip_rect(node.overflow, node.overflow_clip_margin);
            !node.overflow.is_visible()
                && transform
                    .try_inverse()
                    .is_none_or(|inverse| !area.contains(inverse.transform_point2(point)))
        })
    })
}

/// What would take a click at `point` instead of `target`.
///
/// Bevy has two ways to hit things, with their own ideas of what blocks. This follows the one that the
/// target listens by: `Interaction` if it or an ancestor has that, and otherwise picking. An object of
/// the world without `Pickable` can only be hit by the game's own sums, so only a solid node covers it.
pub(super) fn cover(world: &World, target: Entity, point: Vec2) -> Option<Entity> {
    let is_node = world.get::<Node>(target).is_some();
    let button =
        lineage(world, target).find(|&link| crate::engine::compat::version::has_interaction(world, link));
    let by_picking = button.is_none() && (is_node || world.get::<Pickable>(target).is_some());
    let blocks = |entity: Entity| match by_picking {
        true => world.get::<Pickable>(entity).is_none_or(|pickable| pickable.should_block_lower),
        false => world.get::<FocusPolicy>(entity).is_none_or(|policy| *policy == FocusPolicy::Block),
    };
    let owner = button.unwrap_or(target);
    let in_the_way = |entity: Entity| {
        blocks(entity)
            && hidden_by(world, entity).is_none()
            && lineage(world, entity).all(|link| link != owner)
    };
    let nodes = world.get_resource::<UiStack>().map_or(&[][..], |stack| &stack.uinodes);
    let mut above = nodes.iter().rev().copied().take_while(|&node| node != target);
    above.find(|&node| node_contains(world, node, point) && in_the_way(node)).or_else(|| {
        let depth = world.get::<GlobalTransform>(target).filter(|_| by_picking && !is_node)?.translation().z;
        let mut sprites =
            world.try_query_filtered::<(Entity, &GlobalTransform), (With<Sprite>, With<Pickable>)>()?;
        let nearer =
            sprites.iter(world).map(|(sprite, at)| (sprite, at.translation().z)).filter(|(_, z)| *z > depth);
        let hit = nearer
            .filter(|&(sprite, _)| in_the_way(sprite) && sprite_contains(world, sprite, point) == Some(true));
        hit.max_by(|(_, left), (_, right)| left.total_cmp(right)).map(|(sprite, _)| sprite)
    })
}

fn node_contains(world: &World, entity: Entity, point: Vec2) -> bool {
    let parts = world.get::<ComputedNode>(entity).zip(world.get::<UiGlobalTransform>(entity));
    parts.zip(View::of_node(world, entity)).is_some_and(|((node, transform), view)| {
        let in_ui = point * view.window.scale_factor() - view.origin();
        node.contains_point(*transform, in_ui) && clipped_by(world, entity, in_ui).is_none()
    })
}

/// Picking lets a click through the clear parts of a sprite.
fn sprite_contains(world: &World, entity: Entity, point: Vec2) -> Option<bool> {
    const CLEAR: f32 = 0.1;
    let (sprite, anchor, transform) =
        world.entity(entity).get_components::<(&Sprite, &Anchor, &GlobalTransform)>().ok()?;
    let view = View::of_object(world, entity).into_iter().find(|view| view.shows(point))?;
    let place =
        view.camera.viewport_to_world_2d(view.transform, point).ok()?.extend(transform.translation().z);
    let local = transform.affine().inverse().transform_point3(place).truncate();
    let images = world.get_resource::<Assets<Image>>()?;
    let pixel =
        sprite.compute_pixel_space_point(local, *anchor, images, world.get_resource()?).ok()?.as_uvec2();
    let colour = images.get(&sprite.image).and_then(|image| image.get_color_at(pixel.x, pixel.y).ok());
    Some(colour.is_none_or(|colour| colour.alpha() > CLEAR))
}
