//! What a person sees, as far as the hooks' features go.
#![cfg_attr(
    not(all(feature = "ui", feature = "render")),
    allow(unused_imports, reason = "the features use them")
)]

use bevy::prelude::*;
use retake_format::protocol::Problem;

use super::{WorldStage, entity, object};
use crate::engine::platform::windows::Windows;
use crate::engine::world;
use crate::stage::{Layout, ObjectId, Rendering};

impl Layout for WorldStage<'_> {
    fn sees(&self) -> bool {
        cfg!(feature = "ui")
    }

    #[cfg(feature = "ui")]
    fn text(&self, id: ObjectId) -> Option<String> {
        world::ui::text(self.world, entity(id))
    }

    #[cfg(feature = "ui")]
    fn text_objects(&self) -> Vec<ObjectId> {
        let kinds = world::ui::text_components(self.world);
        self.objects_with(|archetype| kinds.iter().flatten().any(|&component| archetype.contains(component)))
    }

    #[cfg(feature = "ui")]
    fn hidden_by(&self, id: ObjectId) -> Option<ObjectId> {
        world::ui::hidden_by(self.world, entity(id)).map(object)
    }

    #[cfg(feature = "ui")]
    fn aim(&self, id: ObjectId, at: [f32; 2]) -> Result<[f32; 2], Problem> {
        let point = world::ui::aim(self.world, entity(id), at.into());
        point.map(Into::into).map_err(|reason| Problem::Unreachable { reason })
    }

    #[cfg(feature = "ui")]
    fn cover(&self, id: ObjectId, point: [f32; 2]) -> Option<ObjectId> {
        world::ui::cover(self.world, entity(id), point.into()).map(object)
    }

    fn pointer(&self) -> Option<[f32; 2]> {
        let window = self.world.get::<Window>(self.world.get_resource::<Windows>()?.primary()?)?;
        window.cursor_position().map(Into::into)
    }
}

impl Rendering for WorldStage<'_> {
    #[cfg(feature = "ui")]
    fn layers(
        &self,
        roots: Option<&[ObjectId]>,
        selection: &retake_format::model::StateSelection,
        version: crate::catalog::Version,
    ) -> Result<String, Problem> {
        world::layers::text(self, roots, selection, version)
    }

    #[cfg(feature = "render")]
    fn screenshot(
        &mut self,
        site: retake_format::protocol::Site,
        shot: &retake_format::model::Screenshot,
        id: Option<ObjectId>,
    ) -> Result<(), Problem> {
        world::screenshot::take(self.effects.renderer.as_mut(), self.world, site, shot, id.map(entity))
    }
}
