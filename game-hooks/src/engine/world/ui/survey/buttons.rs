//! The flaws of buttons.

use bevy::prelude::*;
use retake_protocol::FlawKind;

use super::super::clips;
use super::super::hits::Miss;
use super::super::nodes::{node_parts, upright};
use super::super::{EntityTarget, disabled_by, family, hidden_by, is_control, is_within, lineage, role};
use super::{SLACK, Shown, Surveyor, pixels};
use crate::stage::Target;

/// What covers this share of the viewport is a backdrop, which is meant to lie over or under the rest.
const BACKDROP: f32 = 0.9;
/// The places along each side of a button at which a click is tried.
const TRIES_ALONG_A_SIDE: usize = 7;

fn is_backdrop(node: Shown<'_>, area: Rect) -> bool {
    let viewport = node.view.ui_area();
    area.intersect(viewport).size().element_product() >= BACKDROP * viewport.size().element_product()
}

impl Surveyor<'_, '_> {
    /// `nodes` are back to front. It says how many of them are buttons.
    pub(super) fn buttons(&mut self, nodes: &[Shown<'_>]) -> usize {
        let is_button = |node: &&Shown<'_>| {
            !node.area.is_empty() && self.is_button(node.entity) && !is_backdrop(**node, node.area)
        };
        // Neighbours may share a border, or have one that shows only with the focus.
        let in_sight = |node: &Shown<'_>| {
            let face = node_parts(self.world, node.entity)
                .map_or(node.area, |(_, computed, transform)| upright(computed.padding_box(), **transform));
            face.intersect(clips::left_by(&clips::clips(node.view, node.entity)))
        };
        let buttons = Vec::from_iter(nodes.iter().filter(is_button).map(|node| (*node, in_sight(node))));
        let mut overlapped = vec![false; buttons.len()];
        for (height, &(upper, shown)) in
            buttons.iter().enumerate().filter(|(_, (_, shown))| !shown.is_empty())
        {
            for (depth, &(lower, lower_shown)) in buttons[..height].iter().enumerate() {
                let both = shown.intersect(lower_shown);
                if both.size().min_element() > SLACK * upper.unit && self.are_side_by_side(upper, lower, both)
                {
                    let caption =
                        self.caption(lower.entity).map(|text| format!(" \"{text}\"")).unwrap_or_default();
                    let depth_of_overlap = pixels(both.size().min_element() / upper.unit);
                    let detail =
                        format!("overlaps {}{caption}, by {depth_of_overlap}", self.path(lower.entity));
                    self.report(upper, FlawKind::Overlaps, detail, &[upper.area, lower.area]);
                    overlapped[depth] = true;
                }
            }
        }
        for (&(button, _), is_overlapped) in buttons.iter().zip(overlapped) {
            if !self.check_for_cuts(button, button.area) && !is_overlapped {
                self.check_for_reach(button);
            }
        }
        buttons.len()
    }

    /// A panel that listens for the clicks on its buttons is none itself.
    fn is_button(&self, entity: Entity) -> bool {
        self.listeners.is_observed(entity)
            && !family(self.world, entity)[1..].iter().any(|&part| self.is_control(part))
            || role(self.world, entity).is_some_and(|role| is_control(&role))
    }

    fn is_control(&self, entity: Entity) -> bool {
        self.listeners.is_observed(entity) || role(self.world, entity).is_some_and(|role| is_control(&role))
    }

    /// From `one` up, as far as they are no ancestors of `other`.
    fn branch(&self, one: Entity, other: Entity) -> impl Iterator<Item = Entity> {
        lineage(self.world, one).take_while(move |&link| !is_within(self.world, other, link))
    }

    /// Whether neither is a part of the other, and the upper is on no dialogue or popup that covers `both`.
    fn are_side_by_side(&self, upper: Shown<'_>, lower: Shown<'_>, both: Rect) -> bool {
        let world = self.world;
        let covers = |panel: Entity| {
            node_parts(world, panel).is_some_and(|(_, computed, transform)| {
                upright(computed.border_box(), **transform).contains(both.center()) && self.draws(panel)
            })
        };
        let floats = |link: Entity| {
            world.get::<ChildOf>(link).is_none()
                || world.get::<Node>(link).is_some_and(|node| node.position_type == PositionType::Absolute)
        };
        let above = Vec::from_iter(self.branch(upper.entity, lower.entity).skip(1));
        let is_on_dialogue =
            above.iter().any(|&panel| covers(panel)) && above.iter().any(|&link| floats(link));
        let are_nested =
            is_within(world, upper.entity, lower.entity) || is_within(world, lower.entity, upper.entity);
        upper.view.entity == lower.view.entity && !are_nested && !is_on_dialogue
    }

    fn check_for_reach(&mut self, button: Shown<'_>) {
        let target = EntityTarget::new(self.stage, button.entity).ok();
        let target = target.filter(|_| disabled_by(self.world, button.entity).is_none());
        let Some(([least, most], target)) = target.and_then(|target| Some((target.shown()?, target))) else {
            return;
        };
        let mut first_miss = None;
        for index in 0..TRIES_ALONG_A_SIDE.pow(2) {
            let steps = [index % TRIES_ALONG_A_SIDE, index / TRIES_ALONG_A_SIDE];
            let share = |axis: usize| (steps[axis] as f32 + 0.5) / TRIES_ALONG_A_SIDE as f32;
            match target.miss([0, 1].map(|axis| least[axis] + (most[axis] - least[axis]) * share(axis))) {
                Some(Ok(())) => return,
                Some(Err(Miss::Covered(by))) if self.is_meant_to_cover(button, by) => return,
                Some(Err(miss)) => first_miss = first_miss.or(Some(miss)),
                None => {}
            }
        }
        let cause = match first_miss {
            Some(Miss::Covered(by)) => format!("{} takes its clicks", self.path(by)),
            Some(Miss::Ignored) => "Bevy lets clicks through it".to_owned(),
            None => return,
        };
        self.report(
            button,
            FlawKind::Unreachable,
            format!("cannot be reached by a pointer: {cause}"),
            &[button.area],
        );
    }

    /// Whether it belongs to something with controls of its own, such as a dialogue, or veils the whole screen.
    fn is_meant_to_cover(&self, button: Shown<'_>, cover: Entity) -> bool {
        let veils = |link: Entity| {
            node_parts(self.world, link).is_some_and(|(_, computed, transform)| {
                self.draws(link) && is_backdrop(button, upright(computed.border_box(), **transform))
            })
        };
        let is_usable = |part: &Entity| self.is_control(*part) && hidden_by(self.world, *part).is_none();
        self.branch(cover, button.entity).any(veils)
            || self
                .branch(cover, button.entity)
                .last()
                .is_some_and(|top| family(self.world, top).iter().any(is_usable))
    }
}
