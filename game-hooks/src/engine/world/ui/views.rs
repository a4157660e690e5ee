//! The cameras, and where each draws an entity.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::RenderLayers;
use bevy::camera::{NormalizedRenderTarget, RenderTarget};
use bevy::math::Affine2;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy::ui::{ComputedUiTargetCamera, UiGlobalTransform};
use bevy::window::PrimaryWindow;

use super::nodes::clipping_ancestors;
use super::sprite_size;

pub(super) const UNSEEN: &str = "no active camera draws it to a window";
const NOWHERE: &str = "it is neither a UI node nor has a place in the world";

/// What a camera draws on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Surface {
    PrimaryWindow,
    Window(Entity),
    Image(AssetId<Image>),
}

/// An active camera. Its points are logical pixels from the top left of its surface.
#[derive(Clone, Copy)]
pub(super) struct View<'w> {
    pub(super) world: &'w World,
    pub(super) entity: Entity,
    pub(super) camera: &'w Camera,
    pub(super) transform: &'w GlobalTransform,
    pub(super) surface: Surface,
}

impl<'w> View<'w> {
    /// Those of the primary window first, and among them the topmost first.
    pub(super) fn all(world: &'w World) -> Vec<Self> {
        let primary = world
            .try_query_filtered::<Entity, With<PrimaryWindow>>()
            .and_then(|mut query| query.iter(world).next());
        let Some(mut cameras) = world.try_query::<(Entity, &Camera, &GlobalTransform, &RenderTarget)>()
        else {
            return Vec::new();
        };
        let active = cameras.iter(world).filter(|(_, camera, ..)| camera.is_active);
        let mut views = Vec::from_iter(active.filter_map(|(entity, camera, transform, target)| {
            let surface = match target.normalize(primary)? {
                NormalizedRenderTarget::Window(window) if Some(window.entity()) == primary => {
                    Surface::PrimaryWindow
                }
                NormalizedRenderTarget::Window(window) => {
                    Surface::Window(world.get_entity(window.entity()).ok()?.id())
                }
                NormalizedRenderTarget::Image(image) => Surface::Image(image.handle.id()),
                _ => return None,
            };
            Some(Self { world, entity, camera, transform, surface })
        }));
        views.sort_by_key(|view| {
            (view.surface != Surface::PrimaryWindow, std::cmp::Reverse(view.camera.order))
        });
        views
    }

    /// Whether the entity is this camera's to draw.
    pub(super) fn has(self, entity: Entity) -> bool {
        let layers = |entity: Entity| self.world.get::<RenderLayers>(entity).unwrap_or_default();
        match self.world.get::<ComputedUiTargetCamera>(entity) {
            Some(camera) => camera.get() == Some(self.entity),
            None => layers(entity).intersects(layers(self.entity)),
        }
    }

    /// UI is laid out in physical pixels from the corner of its camera's viewport.
    fn origin(self) -> Vec2 {
        self.camera.physical_viewport_rect().map_or(Vec2::ZERO, |viewport| viewport.min.as_vec2())
    }

    fn scale(self) -> f32 {
        self.camera.target_scaling_factor().unwrap_or(1.0)
    }

    pub(super) fn in_ui(self, point: Vec2) -> Vec2 {
        point * self.scale() - self.origin()
    }

    pub(super) fn of_ui(self, in_ui: Vec2) -> Vec2 {
        (in_ui + self.origin()) / self.scale()
    }

    pub(super) fn area(self) -> Rect {
        self.camera.logical_viewport_rect().unwrap_or_default()
    }

    pub(super) fn shows(self, point: Vec2) -> bool {
        self.area().contains(point) && point.cmplt(self.area().max).all()
    }

    /// The point of a place in the entity's own space. A node's begins in its middle.
    pub(super) fn project(self, entity: Entity, local: Vec3) -> Option<Vec2> {
        if let Some(transform) = self.world.get::<UiGlobalTransform>(entity) {
            return Some(self.of_ui(transform.transform_point2(local.xy())));
        }
        let place = self.world.get::<GlobalTransform>(entity)?.transform_point(local);
        self.camera.world_to_viewport(self.transform, place).ok()
    }

    /// The areas to which a node's ancestors cut it, each with the way there from the UI's space.
    pub(super) fn clips(self, entity: Entity) -> impl Iterator<Item = (Rect, Affine2)> {
        clipping_ancestors(self.world, entity).map(|(_, (node, computed, transform))| {
            let area = computed.resolve_clip_rect(node.overflow, node.overflow_clip_margin);
            let nothing = (Rect { min: Vec2::ONE, max: Vec2::ZERO }, Affine2::IDENTITY);
            transform.try_inverse().map_or(nothing, |inverse| (area, inverse))
        })
    }

    /// A box of the UI, on the surface.
    pub(super) fn box_of_ui(self, area: Rect) -> Rect {
        Rect { min: self.of_ui(area.min), max: self.of_ui(area.max) }
    }

    /// The viewport, in the UI's space.
    pub(super) fn ui_area(self) -> Rect {
        Rect { min: self.in_ui(self.area().min), max: self.in_ui(self.area().max) }
    }

    pub(super) fn is_clipped(self, entity: Entity, point: Vec2) -> bool {
        self.clips(entity).any(|(area, from_ui)| !area.contains(from_ui.transform_point2(self.in_ui(point))))
    }
}

/// An entity's box in its own space: the middle, and the way from the top left to the bottom right. One with no
/// box is a point.
pub(super) fn local_box(world: &World, entity: Entity) -> Result<(Vec3, Vec2), &'static str> {
    if let Some(node) = world.get::<ComputedNode>(entity) {
        let is_flat =
            world.get::<UiGlobalTransform>(entity).is_none_or(|transform| transform.try_inverse().is_none());
        return if node.size().min_element() > 0.0 && !is_flat {
            Ok((Vec3::ZERO, node.size()))
        } else {
            Err("its box is empty")
        };
    }
    world.get::<GlobalTransform>(entity).ok_or(NOWHERE)?;
    let (centre, size) = match world.get::<Sprite>(entity) {
        Some(sprite) => {
            let size = sprite_size(world, sprite).ok_or("its image has not loaded")?;
            let anchor = world.get::<Anchor>(entity).map_or(Vec2::ZERO, |anchor| anchor.as_vec());
            ((-anchor * size).extend(0.0), size)
        }
        None => world
            .get::<Aabb>(entity)
            .map_or(default(), |aabb| (aabb.center.into(), aabb.half_extents.truncate() * 2.0)),
    };
    Ok((centre, size * Vec2::new(1.0, -1.0)))
}

/// The least box of the primary window that holds an entity's own box, or why it has none.
pub(in crate::engine::world) fn window_box(world: &World, entity: Entity) -> Result<Rect, &'static str> {
    let corners = (0..8).map(|bits| {
        Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), Vec3::ONE, -Vec3::ONE) / 2.0
    });
    let (centre, size) = local_box(world, entity)?;
    let size = size.extend(world.get::<Aabb>(entity).map_or(0.0, |aabb| aabb.half_extents.z * 2.0));
    let seen_by = |view: View<'_>| {
        let area = corners.clone().try_fold(Rect::EMPTY, |area, corner| {
            Some(area.union_point(view.project(entity, centre + corner * size)?))
        })?;
        Some(if world.get::<Node>(entity).is_some() { area } else { area.intersect(view.area()) })
    };
    let views = View::all(world)
        .into_iter()
        .filter(|view| view.surface == Surface::PrimaryWindow && view.has(entity));
    let areas: Vec<Rect> = views.filter_map(seen_by).collect();
    let area = areas.iter().find(|area| !area.is_empty()).or(areas.first());
    area.copied().ok_or("no active camera draws it to the primary window")
}
