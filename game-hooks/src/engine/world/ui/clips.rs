//! What clips a node, and how far it can be scrolled. Boxes are upright, and in the UI's physical pixels.

use bevy::prelude::*;

use super::nodes::{NodeParts, clipping_ancestors, upright};
use super::views::View;
use crate::stage::{Scrolling, Spot};

/// Stands for the side of an axis that does not clip. Infinity would not survive a transform.
const FAR: f32 = 1e7;
/// How far inside a list's edge the pointer is held, where its middle does not take the wheel.
const EDGE: f32 = 2.0;

pub(super) struct Clip {
    /// `None` for the camera's viewport.
    pub(super) by: Option<Entity>,
    pub(super) area: Rect,
    /// Its own box, which is narrower on an axis that does not clip.
    frame: Rect,
    /// How far scrolling can move its content: `min` to the left and up, `max` to the right and down.
    travel: Rect,
}

/// From the nearest ancestor out to the viewport.
pub(super) fn clips(view: View<'_>, entity: Entity) -> Vec<Clip> {
    let of_node = |(by, (node, computed, transform)): (Entity, NodeParts<'_>)| {
        let Rect { min, max } = computed.resolve_clip_rect(node.overflow, node.overflow_clip_margin);
        let area =
            upright(Rect { min: min.max(Vec2::splat(-FAR)), max: max.min(Vec2::splat(FAR)) }, **transform);
        let scrolls =
            BVec2::from([node.overflow.x, node.overflow.y].map(|axis| axis == OverflowAxis::Scroll));
        let most = (computed.content_size - computed.size + computed.scrollbar_size).max(Vec2::ZERO);
        let ends = [computed.scroll_position - most, computed.scroll_position];
        let [one, other] =
            ends.map(|end| transform.transform_vector2(Vec2::select(scrolls, end, Vec2::ZERO)));
        Clip {
            by: Some(by),
            area,
            frame: upright(computed.border_box(), **transform),
            travel: Rect::from_corners(one, other),
        }
    };
    let viewport = Clip { by: None, area: view.ui_area(), frame: view.ui_area(), travel: Rect::default() };
    clipping_ancestors(view.world, entity).map(of_node).chain([viewport]).collect()
}

/// The first clip that hides a point however the lists are scrolled, and by how much.
pub(super) fn hider(clips: &[Clip], point: Vec2, slack: f32) -> Option<(&Clip, f32)> {
    let mut places = Rect { min: point, max: point };
    clips.iter().find_map(|clip| {
        places = Rect { min: places.min + clip.travel.min, max: places.max + clip.travel.max };
        let excess = (clip.area.min - places.max).max(places.min - clip.area.max).max_element();
        let inside = |point: Vec2| point.max(clip.area.min).min(clip.area.max);
        places = Rect { min: inside(places.min), max: inside(places.max) };
        (excess > slack).then_some((clip, excess))
    })
}

/// The part of the UI that all these leave.
pub(super) fn left_by(clips: &[Clip]) -> Rect {
    clips.iter().map(|clip| clip.area).reduce(|left, area| left.intersect(area)).unwrap_or_default()
}

/// The innermost list on screen that can bring a point of a node nearer. `spot` puts a point of the view into its window.
pub(super) fn scrolling(
    view: View<'_>,
    entity: Entity,
    mut point: Vec2,
    spot: impl Fn(Vec2) -> Spot,
) -> Option<Scrolling> {
    let clips = clips(view, entity);
    clips.iter().enumerate().find_map(|(depth, clip)| {
        let (shown, wanted) = (left_by(&clips[depth..]).intersect(clip.frame), point);
        point = point.max(clip.area.min).min(clip.area.max);
        let can_come = |&axis: &usize| {
            wanted[axis] >= shown.max[axis] && clip.travel.min[axis] <= -1.0
                || wanted[axis] < shown.min[axis] && clip.travel.max[axis] >= 1.0
        };
        let axis = [1, 0].into_iter().find(can_come).filter(|_| !shown.is_empty())?;
        let end = if wanted[axis] < shown.min[axis] { clip.travel.max } else { clip.travel.min };
        let room = (view.of_ui(end) - view.of_ui(Vec2::ZERO))[axis].abs();
        let (shown, wanted) = (view.box_of_ui(shown), view.of_ui(wanted));
        Some(Scrolling {
            list: clip.by?.to_bits(),
            spots: [shown.center(), shown.max - EDGE].map(&spot),
            axis,
            distance: (wanted - shown.center())[axis],
            leeway: shown.half_size()[axis],
            room,
        })
    })
}
