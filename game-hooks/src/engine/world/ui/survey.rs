//! Looking over the texts and buttons on screen for what a player would call broken.

mod buttons;
mod texts;

use std::hash::{DefaultHasher, Hash, Hasher};

use bevy::prelude::*;
use bevy::ui::UiStack;
use retake_format::model::Locator;
use retake_protocol::{Flaw, FlawKind};

use super::clips;
use super::nodes::{node_parts, upright};
use super::views::{Surface, View};
use super::{Listeners, family, hidden_by, role, text};
use crate::engine::world::layers;
use crate::engine::world::stage::{WorldStage, entity, object};
use crate::find;
use crate::stage::{Layout, LayoutPrint, LayoutSurvey, ObjectId};

/// In the UI's logical pixels. Layout is rounded, and letters overhang their boxes by about as much.
const SLACK: f32 = 2.0;
const LONGEST_QUOTE: usize = 40;

/// A node that is not hidden, as its camera draws it.
#[derive(Clone, Copy)]
struct Shown<'w> {
    entity: Entity,
    view: View<'w>,
    /// In the UI's space, like all boxes here.
    area: Rect,
    /// The physical pixels in one of the UI's logical ones.
    unit: f32,
}

struct Surveyor<'s, 'w> {
    stage: &'s WorldStage<'w>,
    world: &'s World,
    listeners: Listeners<'s>,
    flaws: Vec<(ObjectId, Flaw)>,
}

/// Back to front.
fn shown_nodes(world: &World) -> Vec<Shown<'_>> {
    let views = View::all(world);
    let stack = world.get_resource::<UiStack>().map_or(&[][..], |stack| &stack.uinodes);
    let shown = stack.iter().filter(|&&node| hidden_by(world, node).is_none()).filter_map(|&entity| {
        let (_, computed, transform) =
            node_parts(world, entity).filter(|(.., transform)| transform.try_inverse().is_some())?;
        let view = *views.iter().find(|view| view.has(entity))?;
        let area = upright(computed.border_box(), **transform);
        Some(Shown { entity, view, area, unit: computed.inverse_scale_factor.recip() })
    });
    shown.collect()
}

pub(in crate::engine::world) fn print(stage: &WorldStage<'_>) -> LayoutPrint {
    let (mut content, mut places, mut is_waiting) = (DefaultHasher::new(), DefaultHasher::new(), false);
    for Shown { entity, view, area, .. } in shown_nodes(stage.world) {
        let text =
            text(stage.world, entity).map(|text| text.replace(|letter: char| letter.is_ascii_digit(), "0"));
        (text, view.camera.physical_viewport_size()).hash(&mut content);
        (entity, [area.min, area.max].map(|corner| corner.to_array().map(f32::to_bits))).hash(&mut places);
        is_waiting |= texts::is_unset(stage.world, entity);
    }
    content.finish().hash(&mut places);
    LayoutPrint { content: content.finish(), places: (!is_waiting).then(|| places.finish()) }
}

pub(in crate::engine::world) fn of(
    stage: &WorldStage<'_>,
    wanted: &dyn Fn(ObjectId) -> bool,
) -> LayoutSurvey {
    let world = &*stage.world;
    let mut surveyor = Surveyor { stage, world, listeners: Listeners::of(world), flaws: Vec::new() };
    let mut nodes = shown_nodes(world);
    nodes.retain(|node| wanted(object(node.entity)));
    let mut seen = surveyor.buttons(&nodes);
    seen += nodes.iter().filter(|node| surveyor.text(**node)).count();
    for text in stage.text_objects().into_iter().filter(|&id| world.get::<Text2d>(entity(id)).is_some()) {
        seen += usize::from(
            hidden_by(world, entity(text)).is_none() && wanted(text) && surveyor.text_in_world(entity(text)),
        );
    }
    let mut order = Vec::from_iter(surveyor.flaws.iter().map(|(object, _)| *object));
    find::sort(stage, &mut order);
    surveyor.flaws.sort_by_cached_key(|(object, _)| order.iter().position(|other| other == object));
    LayoutSurvey { seen, flaws: surveyor.flaws.into_iter().map(|(_, flaw)| flaw).collect() }
}

impl Surveyor<'_, '_> {
    fn path(&self, entity: Entity) -> String {
        find::path(self.stage, object(entity))
    }

    /// The first text that it or a descendant shows.
    fn caption(&self, entity: Entity) -> Option<String> {
        let parts =
            family(self.world, entity).into_iter().filter(|&part| hidden_by(self.world, part).is_none());
        let mut texts =
            parts.filter_map(|part| text(self.world, part)).map(|text| Locator::normalise_text(&text));
        let whole = texts.find(|text| !text.is_empty())?;
        Some(
            whole
                .char_indices()
                .nth(LONGEST_QUOTE)
                .map_or_else(|| whole.clone(), |(end, _)| format!("{}…", &whole[..end])),
        )
    }

    fn draws(&self, entity: Entity) -> bool {
        layers::draws(self.stage, entity) == Some(true)
    }

    /// `areas` are in logical pixels of the primary window.
    fn report_at(
        &mut self,
        entity: Entity,
        kind: FlawKind,
        detail: String,
        areas: impl IntoIterator<Item = Rect>,
    ) {
        let outline =
            |Rect { min, max }: Rect| [[min.x, min.y], [max.x, min.y], [max.x, max.y], [min.x, max.y]];
        let outlines = areas.into_iter().map(outline).collect();
        let (mut name, text) = (self.path(entity), self.caption(entity));
        // With neither a tag nor a text, a path says little.
        if let Some(role) = role(self.world, entity).filter(|_| text.is_none() && name.ends_with(']')) {
            name += &format!(" ({role})");
        }
        let flaw = Flaw { kind, object: name, text, detail, outlines };
        self.flaws.push((object(entity), flaw));
    }

    fn report(&mut self, node: Shown<'_>, kind: FlawKind, detail: String, areas: &[Rect]) {
        let areas = areas.iter().filter(|_| node.view.surface == Surface::PrimaryWindow);
        self.report_at(node.entity, kind, detail, areas.map(|area| node.view.box_of_ui(*area)));
    }

    /// Reports it if some of `area` can never be seen, and says whether that is so.
    fn check_for_cuts(&mut self, node: Shown<'_>, area: Rect) -> bool {
        let clips = clips::clips(node.view, node.entity);
        let hidden = [area.min, area.max]
            .into_iter()
            .filter_map(|corner| clips::hider(&clips, corner, SLACK * node.unit));
        let Some((clip, excess)) = hidden.max_by(|(_, one), (_, other)| one.total_cmp(other)) else {
            return false;
        };
        let edge = clip.by.map_or_else(|| "the window".to_owned(), |by| self.path(by));
        let how = if area.intersect(clip.area).is_empty() { "lies outside" } else { "is cut off by" };
        let detail = format!("{how} {edge}, by {}", pixels(excess / node.unit));
        self.report(node, FlawKind::CutOff, detail, &[area]);
        true
    }
}

fn pixels(length: f32) -> String {
    format!("{} px", length.ceil())
}
