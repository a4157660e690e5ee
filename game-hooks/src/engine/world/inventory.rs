//! The entities, observers and assets of a world.

use std::any::TypeId;
use std::hash::BuildHasher;

use bevy::asset::{ReflectAsset, UntypedAssetId};
use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;

use super::stage::{WorldStage, object};
use crate::engine::compat::names::{self, PLACEHOLDERS};
use crate::engine::compat::pattern::Pattern;
use crate::engine::compat::version;
use crate::maps::HashSet;
use crate::stage::{Hierarchy, Inventory, Stock};

const STORE: Pattern = Pattern("bevy_asset::assets::Assets<*>");

pub(super) fn of(stage: &WorldStage<'_>) -> Inventory {
    let (world, mut inventory) = (&*stage.world, Inventory::default());
    let objects = stage
        .all_entities()
        .filter(|&entity| stage.tag(object(entity)).is_none_or(|tag| !PLACEHOLDERS.contains(&tag)));
    inventory.stock.extend(objects.map(|entity| (entity.to_bits(), Stock::Object(object(entity)))));
    // Retake's own are disabled, and so no query finds them.
    if let Some(mut observers) = world.try_query::<(Entity, &Observer)>() {
        let named = |observer: &Observer| Stock::Observer { system: observer.system_name().to_string() };
        inventory
            .stock
            .extend(observers.iter(world).map(|(entity, observer)| (entity.to_bits(), named(observer))));
    }
    add_assets(world, &mut inventory);
    inventory
}

fn add_assets(world: &World, inventory: &mut Inventory) {
    let (server, caches) = (world.get_resource::<AssetServer>(), engines_caches(world));
    let mut add = |type_name: &str, ids: &mut dyn Iterator<Item = UntypedAssetId>| {
        inventory.stock.extend(ids.filter(|id| !caches.contains(id)).map(|id| {
            let path =
                server.and_then(|server| server.get_path(id)).map(|path| path.to_string().replace('\\', "/"));
            (FixedHasher.hash_one(id), Stock::Asset { type_name: type_name.to_owned(), path })
        }));
    };
    let shared = world.get_resource::<AppTypeRegistry>().cloned().unwrap_or_default();
    let (registry, mut listed) = (shared.read(), HashSet::<TypeId>::default());
    for (registration, assets) in registry.iter_with_data::<ReflectAsset>() {
        let store = assets.assets_resource_type_id();
        if world.components().get_id(store).is_some_and(|id| world.contains_resource_by_id(id)) {
            listed.insert(store);
            add(registration.type_info().type_path(), &mut assets.ids(world));
        }
    }
    #[cfg(feature = "ui")]
    add("Font", &mut ids_of::<Font>(world));
    #[cfg(feature = "audio")]
    add("AudioSource", &mut ids_of::<AudioSource>(world));

    let unlisted =
        version::components(world).filter(|(_, info)| info.type_id().is_none_or(|id| !listed.contains(&id)));
    inventory.unlisted.extend(unlisted.filter_map(|(id, info)| {
        let name = STORE.inside(&info.name()).filter(|name| !names::is_engine(name))?.to_owned();
        let ticks = world.get_entity(world.resource_entities().get(id)?).ok()?.get_change_ticks_by_id(id)?;
        Some((name, ticks.changed.get()))
    }));
}

/// For those of the engine's that are not reflected.
#[cfg(any(feature = "ui", feature = "audio"))]
fn ids_of<A: Asset>(world: &World) -> impl Iterator<Item = UntypedAssetId> {
    world.get_resource::<Assets<A>>().into_iter().flat_map(Assets::ids).map(AssetId::untyped)
}

/// Bevy draws each size of a font into an image when it is first used, and keeps that.
#[cfg_attr(not(feature = "ui"), expect(unused_variables, reason = "there is no text"))]
fn engines_caches(world: &World) -> HashSet<UntypedAssetId> {
    cfg_select! {
        feature = "ui" => {
            let atlases = world.get_resource::<bevy::text::FontAtlasSet>().into_iter().flat_map(|set| set.values()).flatten();
            atlases.map(|atlas| atlas.texture.id().untyped()).collect()
        }
        _ => HashSet::default(),
    }
}
