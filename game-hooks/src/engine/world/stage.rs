//! A Bevy world, as the player sees it.

mod changes;
mod diagnostics;
mod editing;
mod hierarchy;
mod signals;
mod values;
mod view;

use std::cell::RefCell;

use bevy::prelude::*;

use self::hierarchy::ObjectArchetypes;
use super::assets::KnownAssets;
use super::calls::Calls;
use super::hearing::Ears;
use super::send::Outbox;
use super::tags::Tags;
use super::types::{LeftOut, Types};
#[cfg(feature = "ui")]
use super::ui::widgets::{Widget, Widgets};
use crate::engine::determinism::assets::FailedLoads;
use crate::engine::determinism::audible::Audible;
use crate::engine::platform::clipboard::SharedClipboard;
use crate::entropy::ThreadGenerator;
use crate::stage::ObjectId;

/// The indexes of a world's types and names, kept from frame to frame.
pub(crate) struct Lookup {
    types: Types,
    archetypes: ObjectArchetypes,
    tags: RefCell<Tags>,
    assets: RefCell<KnownAssets>,
}

/// What the player acts through, beside the world itself.
#[derive(Default)]
pub(crate) struct Effects {
    pub(crate) outbox: Outbox,
    pub(crate) calls: Calls,
    pub(crate) clipboard: SharedClipboard,
    pub(crate) failed_loads: FailedLoads,
    /// Only for a replay that checks messages.
    pub(crate) ears: Option<Ears>,
    pub(crate) generator: ThreadGenerator,
    pub(crate) audible: Audible,
    /// Listed once, if a check of a sound needs them.
    pub(crate) asset_files: std::cell::OnceCell<Option<Vec<String>>>,
    #[cfg(feature = "render")]
    pub(crate) renderer: Option<crate::engine::render::Renderer>,
}

impl Lookup {
    pub(crate) fn new(world: &mut World, left_out: Vec<LeftOut>) -> Self {
        Self {
            types: Types::new(left_out),
            archetypes: default(),
            tags: RefCell::new(Tags::new(world)),
            assets: default(),
        }
    }

    pub(crate) fn stage<'w>(&'w mut self, world: &'w mut World, effects: &'w mut Effects) -> WorldStage<'w> {
        self.types.refresh(world);
        self.archetypes.refresh(world);
        self.tags.get_mut().outdate();
        WorldStage {
            world,
            types: &mut self.types,
            archetypes: &self.archetypes,
            tags: &self.tags,
            assets: &self.assets,
            effects,
            #[cfg(feature = "ui")]
            widgets: default(),
        }
    }
}

pub(crate) struct WorldStage<'w> {
    pub(super) world: &'w mut World,
    types: &'w mut Types,
    archetypes: &'w ObjectArchetypes,
    tags: &'w RefCell<Tags>,
    assets: &'w RefCell<KnownAssets>,
    effects: &'w mut Effects,
    #[cfg(feature = "ui")]
    widgets: std::cell::OnceCell<Widgets>,
}

impl WorldStage<'_> {
    #[cfg(feature = "ui")]
    pub(super) fn immediate(&self) -> &Widgets {
        self.widgets.get_or_init(|| Widgets::of(self.world))
    }

    #[cfg(feature = "ui")]
    fn widget(&self, id: ObjectId) -> Option<&Widget> {
        Widgets::place(id).and_then(|place| self.immediate().get(place))
    }
}

pub(super) fn entity(object: ObjectId) -> Entity {
    Entity::from_bits(object.0)
}

pub(super) fn object(entity: Entity) -> ObjectId {
    ObjectId(entity.to_bits())
}
