//! The sprites, nodes and meshes that show a camera's image, and where on them each place of it is.

use bevy::asset::{ReflectAsset, ReflectHandle};
use bevy::mesh::{PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use bevy::sprite::{SpriteImageMode, SpriteScalingMode};
use bevy::ui::VisualBox;
use bevy::ui::widget::{NodeImageMode, ViewportNode};

use super::hidden_by;
use super::views::{View, local_box};
use crate::engine::world::stage::{WorldStage, entity, object};
use crate::stage::{Hierarchy, Values};
use crate::{find, value};

/// Places in the image are fractions of it from the top left, and those on the entity are in its own space.
pub(super) enum Canvas {
    Flat {
        /// What is drawn of the image.
        part: Rect,
        /// Where its middle goes, and the way from its top left to its bottom right.
        drawn: (Vec3, Vec2),
        /// The size beyond which it is cut off.
        frame: Vec2,
    },
    /// Triangles, with both places of each corner.
    Mesh(Vec<[(Vec2, Vec3); 3]>),
}

impl Canvas {
    /// All that is not hidden and shows the image that `source` draws, in hierarchy order.
    pub(super) fn all(
        stage: &WorldStage<'_>,
        source: View<'_>,
        image: AssetId<Image>,
    ) -> Vec<(Entity, Self)> {
        let (world, size) =
            (&*stage.world, source.camera.physical_target_size().unwrap_or_default().as_vec2());
        let of = |shower: Entity| {
            let has_material = || has_material_with(stage, shower, image);
            if let Some(sprite) = world.get::<Sprite>(shower) {
                (sprite.image.id() == image).then(|| Self::of_sprite(world, shower, sprite, size))?
            } else if let Some(node) = world.get::<ComputedNode>(shower) {
                let is_viewport =
                    world.get::<ViewportNode>(shower).is_some_and(|node| node.camera == Some(source.entity));
                match world.get::<ImageNode>(shower).filter(|picture| picture.image.id() == image) {
                    Some(picture) => Self::of_node(node, picture, size),
                    None => (is_viewport || has_material())
                        .then(|| Self::flat(None, size, (Vec3::ZERO, node.size()), node.size())),
                }
            } else {
                let mesh = world
                    .get::<Mesh2d>(shower)
                    .map(|mesh| &mesh.0)
                    .or(world.get::<Mesh3d>(shower).map(|mesh| &mesh.0))?;
                has_material().then(|| Self::of_mesh(world.get_resource::<Assets<Mesh>>()?.get(mesh)?))?
            }
        };
        let mut showers = stage.objects();
        showers.retain(|&shower| of(entity(shower)).is_some() && hidden_by(world, entity(shower)).is_none());
        find::sort(stage, &mut showers);
        showers.into_iter().filter_map(|shower| Some((entity(shower), of(entity(shower))?))).collect()
    }

    /// `part` and `size` are in the image's pixels.
    fn flat(part: Option<Rect>, size: Vec2, drawn: (Vec3, Vec2), frame: Vec2) -> Self {
        let part = part.map_or(Rect::new(0.0, 0.0, 1.0, 1.0), |part| {
            Rect::from_corners(part.min / size, part.max / size)
        });
        Self::Flat { part, drawn, frame: frame.abs() }
    }

    fn of_sprite(world: &World, entity: Entity, sprite: &Sprite, size: Vec2) -> Option<Self> {
        let ((centre, frame), source) =
            (local_box(world, entity).ok()?, sprite.rect.map_or(size, |rect| rect.size()));
        let ratios = frame.abs() / source;
        let drawn = match sprite.image_mode {
            _ if sprite.texture_atlas.is_some() => return None,
            SpriteImageMode::Auto => frame.abs(),
            SpriteImageMode::Scale(SpriteScalingMode::FitCenter) => source * ratios.min_element(),
            SpriteImageMode::Scale(SpriteScalingMode::FillCenter) => source * ratios.max_element(),
            _ => return None,
        };
        let drawn = drawn * frame.signum() * mirror(sprite.flip_x, sprite.flip_y);
        Some(Self::flat(sprite.rect, size, (centre, drawn), frame))
    }

    fn of_node(node: &ComputedNode, picture: &ImageNode, size: Vec2) -> Option<Self> {
        let area = match picture.visual_box {
            VisualBox::ContentBox => node.content_box(),
            VisualBox::PaddingBox => node.padding_box(),
            VisualBox::BorderBox => node.border_box(),
        };
        let source = picture.rect.map_or(size, |rect| rect.size());
        let drawn = match picture.image_mode {
            _ if picture.texture_atlas.is_some() => return None,
            NodeImageMode::Auto => source * (area.size() / source).min_element(),
            NodeImageMode::Stretch => area.size(),
            _ => return None,
        };
        let drawn = (area.center().extend(0.0), drawn * mirror(picture.flip_x, picture.flip_y));
        Some(Self::flat(picture.rect, size, drawn, area.size()))
    }

    fn of_mesh(mesh: &Mesh) -> Option<Self> {
        let places = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok()?.as_float3()?;
        let VertexAttributeValues::Float32x2(in_image) = mesh.try_attribute(Mesh::ATTRIBUTE_UV_0).ok()?
        else {
            return None;
        };
        let order: Vec<usize> = mesh
            .try_indices()
            .map_or_else(|_| (0..places.len()).collect(), |indices| indices.iter().collect());
        let corner =
            |index: usize| Some((Vec2::from(*in_image.get(index)?), Vec3::from(*places.get(index)?)));
        let triangles = order
            .chunks_exact(3)
            .filter_map(|triangle| Some([corner(triangle[0])?, corner(triangle[1])?, corner(triangle[2])?]));
        (mesh.primitive_topology() == PrimitiveTopology::TriangleList)
            .then(|| Self::Mesh(triangles.collect()))
    }

    /// Where a place of the image shows, if it does.
    pub(super) fn place(&self, in_image: Vec2) -> Option<Vec3> {
        /// What an earlier cut has put on an edge may lie this far beyond it.
        const ROUNDING: f32 = 1e-4;
        match self {
            Self::Flat { part, drawn: (centre, across), frame } => {
                let from_middle = (in_image - part.center()) / part.size();
                let offset = from_middle * *across;
                let reach = from_middle.abs().max(offset.abs() / *frame).max_element();
                (reach <= 0.5 + ROUNDING).then(|| *centre + offset.extend(0.0))
            }
            Self::Mesh(triangles) => triangles.iter().find_map(|[first, second, third]| {
                let weights =
                    Mat2::from_cols(second.0 - first.0, third.0 - first.0).inverse() * (in_image - first.0);
                (weights.min_element() >= -ROUNDING && weights.element_sum() <= 1.0 + ROUNDING)
                    .then(|| first.1 + (second.1 - first.1) * weights.x + (third.1 - first.1) * weights.y)
            }),
        }
    }
}

fn mirror(x: bool, y: bool) -> Vec2 {
    Vec2::select(BVec2::new(x, y), Vec2::NEG_ONE, Vec2::ONE)
}

fn has_material_with(stage: &WorldStage<'_>, entity: Entity, image: AssetId<Image>) -> bool {
    fn holds(value: &dyn PartialReflect, image: AssetId<Image>) -> bool {
        match value.try_downcast_ref::<Handle<Image>>() {
            Some(handle) => handle.id() == image,
            None => value::parts(value).into_iter().any(|part| holds(part, image)),
        }
    }
    let keys = stage
        .components(object(entity))
        .into_iter()
        .filter(|&key| stage.catalog()[key].short.contains("Material"));
    let mut materials = keys.filter_map(|key| material(stage.world, stage.value(Some(object(entity)), key)?));
    materials.any(|material| holds(material.as_partial_reflect(), image))
}

/// By reflection, since materials belong to a crate that the game may not have.
pub(in crate::engine::world) fn material<'w>(
    world: &'w World,
    holder: &dyn PartialReflect,
) -> Option<&'w dyn Reflect> {
    let handle = holder.reflect_ref().as_tuple_struct().ok()?.field(0)?.try_as_reflect()?.as_any();
    let registry = world.get_resource::<AppTypeRegistry>()?.read();
    let handle =
        registry.get_type_data::<ReflectHandle>(handle.type_id())?.downcast_handle_untyped(handle)?;
    registry.get_type_data::<ReflectAsset>(handle.type_id())?.get(world, handle.id())
}
