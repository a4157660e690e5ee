//! The assets behind handles. One from a file is known by its path. One that the game has made, and any material, is read.

use std::any::TypeId;
use std::hash::BuildHasher;
use std::sync::Arc;

use bevy::asset::{ReflectAsset, StrongHandle, UntypedAssetId};
use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentId;
use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;
use bevy::reflect::ReflectRef;
use retake_format::baseline::Content;

use crate::engine::compat::names::{self, is_engine};
use crate::maps::HashMap;
use crate::stage::{self, AssetContent, ObjectId};

#[derive(Default)]
pub(super) struct KnownAssets {
    kinds: HashMap<TypeId, Kind>,
    ids: HashMap<ObjectId, UntypedAssetId>,
}

/// One type of asset.
struct Kind {
    type_path: String,
    reflect: Option<ReflectAsset>,
    /// Its `Assets`.
    store: Option<ComponentId>,
}

impl KnownAssets {
    pub(super) fn name(&mut self, world: &World, handle: &dyn PartialReflect) -> Content {
        let ReflectRef::Enum(choice) = handle.reflect_ref() else { return Content::Absent };
        let Some(strong) = choice.field_at(0).and_then(|field| field.try_downcast_ref::<Arc<StrongHandle>>())
        else {
            return match choice
                .field_at(0)
                .and_then(|field| field.try_downcast_ref::<bevy::asset::uuid::Uuid>())
            {
                Some(uuid) if *uuid == AssetId::<()>::DEFAULT_UUID => Content::Word("(default)".to_owned()),
                Some(uuid) => Content::Word(uuid.to_string()),
                None => Content::Opaque(handle.reflect_short_type_path().to_owned()),
            };
        };
        let strong = UntypedHandle::Strong(Arc::clone(strong));
        let kind = self
            .kinds
            .entry(strong.type_id())
            .or_insert_with(|| Kind::of(world, strong.type_id(), handle.reflect_type_path()));
        match strong.path() {
            Some(path) if kind.reflect.is_none() || !kind.type_path.ends_with("Material") => {
                Content::Word(path.to_string().replace('\\', "/"))
            }
            _ => {
                // Every look-up in the process must give an asset the same id. No id is ever stored or hashed.
                let id = ObjectId(FixedHasher.hash_one(strong.id()));
                self.ids.insert(id, strong.id());
                Content::Object(id.0)
            }
        }
    }

    pub(super) fn read<'w>(&self, world: &'w World, asset: ObjectId) -> Option<stage::Asset<'w>> {
        let id = *self.ids.get(&asset)?;
        let Kind { type_path, reflect, .. } = self.kinds.get(&id.type_id())?;
        let content = match (summary(world, id), reflect) {
            (Some(fields), _) => AssetContent::Summary(fields?),
            (None, Some(reflect)) => AssetContent::Reflected(reflect.get(world, id)?.as_partial_reflect()),
            (None, None) => AssetContent::Unreadable,
        };
        Some(stage::Asset { type_path: type_path.clone(), is_engines: is_engine(type_path), content })
    }

    /// When it may last have been written.
    pub(super) fn written_at(&self, world: &World, asset: ObjectId) -> Option<Tick> {
        let id = *self.ids.get(&asset)?;
        let store = self.kinds.get(&id.type_id())?.store?;
        let ticks =
            world.get_entity(world.resource_entities().get(store)?).ok()?.get_change_ticks_by_id(store)?;
        #[cfg(feature = "render")]
        if is_left_alone::<Image>(world, id) || is_left_alone::<Mesh>(world, id) {
            return None;
        }
        Some(ticks.changed)
    }
}

impl Kind {
    /// `handle_path` is that of a handle's type, which names the asset's even if that is not registered.
    fn of(world: &World, asset: TypeId, handle_path: &str) -> Self {
        let shared = world.get_resource::<AppTypeRegistry>().cloned().unwrap_or_default();
        let registry = shared.read();
        let registered = registry.get_type_info(asset).map(|info| info.type_path());
        let type_path = registered.or(names::HANDLE.inside(handle_path)).unwrap_or(handle_path).to_owned();
        let reflect = registry.get_type_data::<ReflectAsset>(asset).cloned();
        let store =
            reflect.as_ref().and_then(|reflect| world.components().get_id(reflect.assets_resource_type_id()));
        Self { type_path, reflect, store }
    }
}

/// Whether it is an asset of this type that no recent event names. These are too large to read whenever one of them changes.
#[cfg(feature = "render")]
fn is_left_alone<A: Asset>(world: &World, id: UntypedAssetId) -> bool {
    let Some((id, events)) = id.try_typed::<A>().ok().zip(world.get_resource::<Messages<AssetEvent<A>>>())
    else {
        return false;
    };
    !events
        .get_cursor()
        .read(events)
        .any(|event| event.is_added(id) || event.is_modified(id) || event.is_removed(id))
}

/// Of an image or a mesh. The inner `None` is for one that is not there.
#[cfg(feature = "render")]
fn summary(world: &World, id: UntypedAssetId) -> Option<Option<Vec<(&'static str, Content)>>> {
    use bevy::asset::RenderAssetUsages;
    use bevy::mesh::VertexAttributeValues;
    use retake_format::baseline::blend;
    use xxhash_rust::xxh64::xxh64;

    /// Sines differ in their last bit from one system to the next.
    const STEPS_IN_A_UNIT: f32 = 1024.0;
    // The renderer takes the data of any other away, but only where it runs.
    let is_kept = |usage: RenderAssetUsages| usage.contains(RenderAssetUsages::MAIN_WORLD);
    if let Ok(id) = id.try_typed::<Image>() {
        return Some(world.get_resource::<Assets<Image>>()?.get(id).map(|image| {
            let pixels = image
                .data
                .as_ref()
                .filter(|_| is_kept(image.asset_usage))
                .map(|data| ("pixels", Content::Hash(xxh64(data, 0) as u32)));
            [("size", Content::of_floats(&image.size_f32().to_array()))].into_iter().chain(pixels).collect()
        }));
    }
    let id = id.try_typed::<Mesh>().ok()?;
    Some(world.get_resource::<Assets<Mesh>>()?.get(id).map(|mesh| {
        let mut fields = Vec::new();
        for (attribute, values) in
            mesh.try_attributes().ok().filter(|_| is_kept(mesh.asset_usage)).into_iter().flatten()
        {
            let floats = match values {
                VertexAttributeValues::Float32x2(floats) => floats.as_flattened(),
                VertexAttributeValues::Float32x3(floats) => floats.as_flattened(),
                VertexAttributeValues::Float32x4(floats) => floats.as_flattened(),
                _ => &[],
            };
            let rounded = floats.iter().map(|float| (float * STEPS_IN_A_UNIT).round() as i64 as u64);
            let hash = if floats.is_empty() { xxh64(values.get_bytes(), 0) } else { rounded.fold(1, blend) };
            fields.push((attribute.name, Content::Hash(hash as u32)));
        }
        let indices = mesh.try_indices().ok().filter(|_| is_kept(mesh.asset_usage));
        fields.extend(indices.map(|indices| {
            ("indices", Content::Hash(indices.iter().map(|index| index as u64).fold(1, blend) as u32))
        }));
        fields
    }))
}

#[cfg(not(feature = "render"))]
fn summary(_: &World, _: UntypedAssetId) -> Option<Option<Vec<(&'static str, Content)>>> {
    None
}
