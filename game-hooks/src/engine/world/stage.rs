//! A Bevy world, as the player sees it.

mod diagnostics;
mod editing;
mod hierarchy;
mod values;
mod view;

use std::any::TypeId;
use std::cell::RefCell;

use bevy::prelude::*;

use super::evidence::Evidence;
use super::send::Outbox;
use super::tags::Tags;
use super::types::Types;
use crate::stage::ObjectId;

/// The indexes of a world's types and names, kept from frame to frame.
pub(crate) struct Lookup {
    types: Types,
    tags: RefCell<Tags>,
}

/// What the player acts through, beside the world itself.
#[derive(Default)]
pub(crate) struct Effects {
    pub(crate) outbox: Outbox,
    #[cfg(feature = "render")]
    pub(crate) renderer: Option<crate::engine::render::Renderer>,
}

impl Lookup {
    pub(crate) fn new(world: &mut World, left_out: Vec<TypeId>) -> Self {
        Self { types: Types::new(left_out), tags: RefCell::new(Tags::new(world)) }
    }

    pub(crate) fn stage<'w>(
        &'w mut self,
        world: &'w mut World,
        effects: &'w mut Effects,
        evidence: &'w Evidence,
    ) -> WorldStage<'w> {
        self.types.refresh(world);
        self.tags.get_mut().outdate();
        WorldStage { world, types: &self.types, tags: &self.tags, effects, evidence }
    }
}

pub(crate) struct WorldStage<'w> {
    pub(super) world: &'w mut World,
    types: &'w Types,
    tags: &'w RefCell<Tags>,
    effects: &'w mut Effects,
    evidence: &'w Evidence,
}

pub(super) fn entity(object: ObjectId) -> Entity {
    Entity::from_bits(object.0)
}

pub(super) fn object(entity: Entity) -> ObjectId {
    ObjectId(entity.to_bits())
}
