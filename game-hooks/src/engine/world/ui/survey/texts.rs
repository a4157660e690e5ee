//! The flaws of a text. It is measured by its ink, since its node may be much larger or smaller.

use std::collections::BTreeSet;

use bevy::math::Affine2;
use bevy::prelude::*;
use bevy::text::{ComputedTextBlock, TextLayoutInfo};
use retake_protocol::FlawKind;

use super::super::clips;
use super::super::nodes::{node_parts, upright};
use super::super::views::window_box;
use super::super::{is_within, lineage, text};
use super::{SLACK, Shown, Surveyor, pixels};
use crate::engine::compat::version;
use crate::engine::world::stage::entity;

/// Of those that a font lacks.
const MOST_LETTERS: usize = 10;
/// A letter may hang over its own place by this share of its size.
const OVERHANG: f32 = 0.15;

fn is_ink(letter: char) -> bool {
    !letter.is_whitespace() && !letter.is_control()
}

/// Whether it is a text of the UI that has letters, and that Bevy has not laid out.
pub(super) fn is_unset(world: &World, entity: Entity) -> bool {
    world.get::<Text>(entity).is_some()
        && world
            .get::<ComputedTextBlock>(entity)
            .is_some_and(|block| block.buffer().lines().all(|line| line.runs().next().is_none()))
        && text(world, entity).is_some_and(|text| text.chars().any(is_ink))
}

/// From the corner of its content, and without what its letters may overhang.
fn ink(world: &World, entity: Entity) -> Option<Rect> {
    let glyphs = world.get::<TextLayoutInfo>(entity)?.glyphs.iter();
    let boxes = glyphs.map(|glyph| Rect::from_center_size(glyph.position, glyph.atlas_info.rect.size()));
    let core = |area: Rect| area.inflate(-(OVERHANG * area.height()).min(area.width() / 3.0));
    boxes.filter(|area| !area.is_empty()).map(core).reduce(|all, area| all.union(area))
}

/// The letters for which the font has given its first glyph, which is the one for those that it lacks.
fn lacking(world: &World, entity: Entity) -> Option<String> {
    let (text, mut letters) = (text(world, entity)?, BTreeSet::new());
    for run in world.get::<ComputedTextBlock>(entity)?.buffer().lines().flat_map(|line| line.runs()) {
        let blanks = run.clusters().filter(|cluster| cluster.glyphs().any(|glyph| glyph.id == 0));
        letters.extend(blanks.filter_map(|cluster| text.get(cluster.text_range())).flat_map(str::chars));
    }
    letters.retain(|letter| !letter.is_control());
    let named =
        letters.iter().take(MOST_LETTERS).map(|&letter| format!("{letter} (U+{:04X})", u32::from(letter)));
    let more = letters
        .len()
        .checked_sub(MOST_LETTERS)
        .filter(|more| *more > 0)
        .map(|more| format!("and {more} more"));
    (!letters.is_empty())
        .then(|| format!("has letters that its font lacks: {}", Vec::from_iter(named.chain(more)).join(", ")))
}

impl Surveyor<'_, '_> {
    /// Says whether it is a text that shows.
    pub(super) fn text(&mut self, node: Shown<'_>) -> bool {
        let world = self.world;
        let Some((_, computed, transform)) =
            node_parts(world, node.entity).filter(|_| world.get::<Text>(node.entity).is_some())
        else {
            return false;
        };
        if is_unset(world, node.entity) {
            let detail = "is not drawn, since its font is missing or has not loaded".to_owned();
            self.report(node, FlawKind::LacksLetters, detail, &[node.area]);
            return true;
        }
        let to_ui = **transform * Affine2::from_translation(computed.content_box().min);
        let ink = ink(world, node.entity).filter(|_| self.draws(node.entity));
        if let Some(detail) = lacking(world, node.entity).filter(|_| ink.is_some() || self.draws(node.entity))
        {
            self.report(
                node,
                FlawKind::LacksLetters,
                detail,
                &[ink.map_or(node.area, |ink| upright(ink, to_ui))],
            );
        }
        let Some(ink) = ink else { return false };
        if !self.is_excused_from_cuts(node, upright(ink, to_ui))
            && self.check_for_cuts(node, upright(ink, to_ui))
        {
            return true;
        }
        if let Some((frame, excess, area)) = self.spill(node, ink, to_ui) {
            let of = if frame == node.entity { "its own box".to_owned() } else { self.path(frame) };
            let detail = format!("spills out of {of}, by {}", pixels(excess / node.unit));
            self.report(node, FlawKind::Spills, detail, &[upright(ink, to_ui), area]);
        }
        true
    }

    pub(super) fn text_in_world(&mut self, text: Entity) -> bool {
        if let Some(detail) = lacking(self.world, text).filter(|_| self.draws(text)) {
            self.report_at(text, FlawKind::LacksLetters, detail, window_box(self.world, text).ok());
        }
        ink(self.world, text).is_some()
    }

    /// Its button has been reported already, or the game has parked it out of sight, as it does a name tag or a toast.
    fn is_excused_from_cuts(&self, node: Shown<'_>, area: Rect) -> bool {
        let mut cut = self.flaws.iter().filter(|(_, flaw)| flaw.kind == FlawKind::CutOff);
        let is_unseen = area.intersect(clips::left_by(&clips::clips(node.view, node.entity))).is_empty();
        cut.any(|(button, _)| is_within(self.world, node.entity, entity(*button)))
            || is_unseen && lineage(self.world, node.entity).any(|link| self.is_placed_by_hand(link))
    }

    fn is_placed_by_hand(&self, entity: Entity) -> bool {
        let is_set = |side: &Val| *side != Val::Auto;
        self.world
            .get::<Node>(entity)
            .is_some_and(|node| [node.left, node.top, node.right, node.bottom].iter().any(is_set))
            || self
                .world
                .get::<UiTransform>(entity)
                .is_some_and(|transform| *transform != UiTransform::IDENTITY)
    }

    /// The box that the ink leaves, by how much, and where that box is. On each axis, a text's box is the nearest that is
    /// drawn, takes clicks or has a size of its own.
    fn spill(&self, node: Shown<'_>, ink: Rect, to_ui: Affine2) -> Option<(Entity, f32, Rect)> {
        let world = self.world;
        let (mut open, mut placed) = ([true; 2], None::<Entity>);
        for link in lineage(world, node.entity) {
            let (style, computed, transform) = node_parts(world, link)?;
            let (frame, from_ui) = (computed.border_box(), transform.try_inverse()?);
            // What the game has put at the edge of a box or beyond it, such as a badge, is not meant to be inside.
            let corner =
                placed.and_then(|placed| node_parts(world, placed)).map(|(_, computed, transform)| {
                    (from_ui * **transform).transform_point2(computed.border_box().min)
                });
            let has_overhang = placed.and_then(|placed| world.get::<Node>(placed)).is_some_and(|style| {
                [style.right, style.bottom]
                    .iter()
                    .any(|side| matches!(side, Val::Px(inset) | Val::Percent(inset) if *inset < 0.0))
            });
            let is_inside =
                |corner: Vec2| frame.inflate(1.0).contains(corner) && corner.cmplt(frame.max - 1.0).all();
            if has_overhang || corner.is_some_and(|corner| !is_inside(corner)) {
                return None;
            }
            let is_panel = self.listeners.takes_clicks(link)
                || if link == node.entity { has_backdrop(world, link) } else { self.draws(link) };
            let inside = upright(ink, from_ui * to_ui);
            let excess = (frame.min - inside.min).max(inside.max - frame.max);
            let sizes = [[style.width, style.max_width], [style.height, style.max_height]];
            for (axis, overflow) in [style.overflow.x, style.overflow.y].into_iter().enumerate() {
                let is_sized = sizes[axis].iter().any(|size| matches!(size, Val::Px(_)));
                // Beyond a clip it is cut off, or else can be scrolled to.
                open[axis] &= overflow == OverflowAxis::Visible || link == node.entity;
                if open[axis] && (is_panel || is_sized) && !frame.is_empty() {
                    if excess[axis] > SLACK * node.unit {
                        return Some((link, excess[axis], upright(frame, **transform)));
                    }
                    open[axis] = !is_panel;
                }
            }
            if version::is_fixed(world, link) || open == [false; 2] {
                return None;
            }
            placed = Some(link).filter(|&link| self.is_placed_by_hand(link)).or(placed);
        }
        None
    }
}

/// Whether a text's own node draws a box behind it.
fn has_backdrop(world: &World, entity: Entity) -> bool {
    world.get::<BackgroundColor>(entity).is_some_and(|fill| !fill.0.is_fully_transparent())
}
