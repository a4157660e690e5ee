//! What a person sees, as far as the hooks' features go.
#![cfg_attr(
    not(all(feature = "ui", feature = "render")),
    allow(unused_imports, reason = "the features use them")
)]

use bevy::prelude::*;
use retake_protocol::Problem;

use super::{WorldStage, entity, object};
use crate::engine::platform::windows::Windows;
use crate::engine::world;
use crate::stage::{BlindSpot, Layout, LayoutPrint, LayoutSurvey, ObjectId, Rendering, Target};

impl WorldStage<'_> {
    fn primary_window(&self) -> Option<&Window> {
        self.world.get(self.world.get_resource::<Windows>()?.primary()?)
    }
}

impl Layout for WorldStage<'_> {
    fn sees(&self) -> bool {
        cfg!(feature = "ui")
    }

    #[cfg(feature = "ui")]
    fn layout_print(&self) -> Result<LayoutPrint, Problem> {
        Ok(world::ui::survey::print(self))
    }

    #[cfg(feature = "ui")]
    fn survey_layout(&self, wanted: &dyn Fn(ObjectId) -> bool) -> LayoutSurvey {
        world::ui::survey::of(self, wanted)
    }

    #[cfg(feature = "ui")]
    fn text(&self, id: ObjectId) -> Option<String> {
        self.widget(id).map_or_else(|| world::ui::text(self.world, entity(id)), |widget| widget.text.clone())
    }

    #[cfg(feature = "ui")]
    fn text_objects(&self) -> Vec<ObjectId> {
        let kinds = world::ui::text_components(self.world);
        let entities =
            self.objects_with(|archetype| kinds.iter().flatten().any(|&kind| archetype.contains(kind)));
        [entities, self.widgets()].concat()
    }

    #[cfg(feature = "ui")]
    fn role(&self, id: ObjectId) -> Option<String> {
        self.widget(id)
            .map_or_else(|| world::ui::role(self.world, entity(id)), |widget| Some(widget.facts.role.clone()))
    }

    #[cfg(feature = "ui")]
    fn label(&self, id: ObjectId) -> Option<String> {
        let label = self.widget(id).map_or_else(
            || world::ui::label(self.world, entity(id)),
            |widget| Some(widget.facts.label.clone()),
        );
        label.filter(|label| !label.is_empty())
    }

    #[cfg(feature = "ui")]
    fn widgets(&self) -> Vec<ObjectId> {
        self.immediate().ids()
    }

    #[cfg(feature = "ui")]
    fn clickables(&self) -> Vec<ObjectId> {
        let listeners = world::ui::Listeners::of(self.world);
        let mut objects = self.objects_with(|_| true);
        objects.retain(|&id| listeners.takes_clicks(entity(id)));
        let is_control = |id: &ObjectId| self.role(*id).is_some_and(|role| world::ui::is_control(&role));
        objects.extend(self.widgets().into_iter().filter(is_control));
        objects
    }

    #[cfg(feature = "ui")]
    fn possible_clickables(&self) -> Vec<ObjectId> {
        world::ui::Listeners::of(self.world).possible_targets(self).into_iter().map(object).collect()
    }

    #[cfg(feature = "ui")]
    fn blind_spot(&self) -> Option<BlindSpot> {
        let mut with_widgets = self.types.plugins.iter().filter(|plugin| plugin.has_own_widgets);
        let plugin = with_widgets.find(|plugin| !self.immediate().served.contains(&plugin.name))?;
        Some(BlindSpot {
            reason: format!("Retake cannot see the widgets of {}", plugin.name),
            remedy: plugin.remedy(),
            component: world::types::widget_type(plugin.name),
        })
    }

    #[cfg(feature = "ui")]
    fn hidden_by(&self, id: ObjectId) -> Option<ObjectId> {
        world::ui::hidden_by(self.world, entity(id)).map(object)
    }

    #[cfg(feature = "ui")]
    fn disabled_by(&self, id: ObjectId) -> Option<ObjectId> {
        match self.widget(id) {
            Some(widget) => (!widget.is_enabled).then_some(id),
            None => world::ui::disabled_by(self.world, entity(id)).map(object),
        }
    }

    #[cfg(feature = "ui")]
    fn out_of_view(&self, id: ObjectId) -> Option<String> {
        self.widget(id)
            .map_or_else(|| world::ui::out_of_view(self, entity(id)), |widget| widget.out_of_view())
    }

    #[cfg(feature = "ui")]
    fn target(&self, id: ObjectId) -> Result<Box<dyn Target + '_>, Problem> {
        Ok(match self.widget(id) {
            Some(widget) => self.immediate().target(widget),
            None => Box::new(world::ui::EntityTarget::new(self, entity(id))?),
        })
    }

    /// bevy_egui asks winit directly, and the game's `Window` does not show that.
    fn takes_composed_text(&self) -> bool {
        let mut windows =
            self.objects_with(|_| true).into_iter().filter_map(|id| self.world.get::<Window>(entity(id)));
        windows.any(|window| window.ime_enabled)
            || self.types.plugins.iter().any(|plugin| plugin.has_own_widgets)
    }

    fn pointer(&self) -> Option<[f32; 2]> {
        self.primary_window()?.cursor_position().map(Into::into)
    }
}

impl Rendering for WorldStage<'_> {
    #[cfg(feature = "ui")]
    fn layers(
        &self,
        roots: Option<&[ObjectId]>,
        selection: &retake_format::model::StateSelection,
    ) -> Result<String, Problem> {
        world::layers::text(self, roots, selection)
    }

    #[cfg(feature = "render")]
    fn screenshot(
        &mut self,
        site: retake_protocol::Site,
        shot: &retake_format::model::Screenshot,
        id: Option<ObjectId>,
        masked: &[ObjectId],
    ) -> Result<(), Problem> {
        let masked = Vec::from_iter(masked.iter().copied().map(entity));
        world::screenshot::take(
            self.effects.renderer.as_mut(),
            self.world,
            site,
            shot,
            id.map(entity),
            &masked,
        )
    }

    fn window_size(&self) -> Option<[f32; 2]> {
        self.primary_window().map(|window| window.size().into())
    }

    #[cfg(feature = "render")]
    fn picture(&mut self, size: Option<[u32; 2]>) -> Result<retake_protocol::Picture, String> {
        world::screenshot::still(self.effects.renderer.as_mut(), self.world, size)
    }

    #[cfg(feature = "ui")]
    fn paints(&self) -> (Option<[u8; 4]>, Vec<(ObjectId, retake_protocol::Paint)>) {
        world::layers::paints(self)
    }
}
