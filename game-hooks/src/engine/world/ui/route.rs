//! The way of an entity's picture to a window: through its camera, and perhaps through images that others show.

use std::rc::Rc;

use bevy::prelude::*;

use super::canvases::Canvas;
use super::views::{Surface, UNSEEN, View, local_box};
use crate::engine::world::stage::{WorldStage, object};
use crate::stage::Spot;

/// The most images on one way. It also ends a mirror that shows itself.
const MOST_IMAGES: usize = 4;

const UNSHOWN: &str = "its camera draws to an image, and no sprite, node or mesh in a window shows that. A material \
                       that does must derive `Reflect`, and be given to `register_asset_reflect`";

/// An entity as one camera draws it.
#[derive(Clone)]
pub(super) struct Hop<'w> {
    pub(super) view: View<'w>,
    pub(super) entity: Entity,
    /// How it shows the image of the hop before.
    canvas: Option<Rc<Canvas>>,
}

#[derive(Clone)]
pub(super) struct Route<'w> {
    /// The last is in a window.
    pub(super) hops: Vec<Hop<'w>>,
    /// The box of the first hop's entity.
    bounds: (Vec3, Vec2),
}

impl<'w> Route<'w> {
    /// One at least, the most direct first.
    pub(super) fn all(
        stage: &'w WorldStage<'_>,
        views: &[View<'w>],
        entity: Entity,
    ) -> Result<Vec<Self>, &'static str> {
        let bounds = local_box(stage.world, entity)?;
        let hops = |entity: Entity, canvas: Option<Rc<Canvas>>| {
            views.iter().filter(move |view| view.has(entity)).map(move |&view| Hop {
                view,
                entity,
                canvas: canvas.clone(),
            })
        };
        let mut open = Vec::from_iter(hops(entity, None).map(|hop| vec![hop]));
        let (reason, mut routes) = (if open.is_empty() { UNSEEN } else { UNSHOWN }, Vec::new());
        for _ in 0..=MOST_IMAGES {
            for way in std::mem::take(&mut open) {
                let view = way[way.len() - 1].view;
                let Surface::Image(image) = view.surface else {
                    routes.push(Self { hops: way, bounds });
                    continue;
                };
                for (shower, canvas) in Canvas::all(stage, view, image) {
                    let onward = hops(shower, Some(Rc::new(canvas)));
                    let is_new = |next: &Hop<'_>| way.iter().all(|hop| hop.view.surface != next.view.surface);
                    open.extend(onward.filter(is_new).map(|next| [&way[..], &[next]].concat()));
                }
            }
        }
        if routes.is_empty() { Err(reason) } else { Ok(routes) }
    }

    /// Where a place in the box lies on the surface of each hop, as far as it gets.
    pub(super) fn points(&self, at: Vec2) -> impl Iterator<Item = (&Hop<'w>, Vec2)> {
        // The edge of a box is not in it, so `at="1, 0.5"` stops a hair short.
        let first = self.bounds.0 + ((at - 0.5) * 0.9999 * self.bounds.1).extend(0.0);
        let mut in_image = Vec2::ZERO;
        self.hops.iter().map_while(move |hop| {
            let local = hop.canvas.as_ref().map_or(Some(first), |canvas| canvas.place(in_image))?;
            let point = hop.view.project(hop.entity, local)?;
            in_image = point / hop.view.camera.logical_target_size()?;
            Some((hop, point))
        })
    }

    /// The window position of a place in the box, or why it has none.
    pub(super) fn spot(&self, at: Vec2) -> Result<Spot, String> {
        let mut reason = "it lies outside what its camera sees";
        for (hop, point) in self.points(at) {
            let (window, edge) = match hop.view.surface {
                Surface::PrimaryWindow => (Some(None), "the window"),
                Surface::Window(window) => (Some(Some(object(window))), "its window"),
                Surface::Image(_) => (None, "the image that its camera draws"),
            };
            if hop.view.is_clipped(hop.entity, point) {
                return Err("it is scrolled or clipped out of sight".to_owned());
            } else if !hop.view.shows(point) {
                let edge = if hop.view.camera.viewport.is_some() { "its camera's viewport" } else { edge };
                return Err(format!("it is outside {edge}, at {:.0}, {:.0}", point.x, point.y));
            } else if let Some(window) = window {
                return Ok(Spot { window, point: point.into() });
            }
            reason = "it lies in a part of its camera's image that is not shown";
        }
        Err(reason.to_owned())
    }

    /// The least box around the places that no clip and no viewport cuts off.
    pub(super) fn shown(&self) -> Option<Rect> {
        let mut outline = vec![Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
        for (depth, Hop { view, entity, .. }) in self.hops.iter().enumerate() {
            let clips = view.clips(*entity).map(|(area, from_ui)| (area, Some(from_ui)));
            for (area, from_ui) in clips.chain([(view.area(), None)]) {
                let margins = |at: Vec2| {
                    let (_, point) = self.points(at).nth(depth)?;
                    let point = from_ui.map_or(point, |from_ui| from_ui.transform_point2(view.in_ui(point)));
                    Some(Vec4::from((point - area.min, area.max - point)))
                };
                // What has no point is kept, for `spot` to refuse.
                for side in 0..4 {
                    outline = cut(&outline, |at| margins(at).map_or(1.0, |margins| margins[side]));
                }
            }
        }
        Some(outline.into_iter().fold(Rect::EMPTY, |area, at| area.union_point(at)))
            .filter(|area| !area.is_empty())
    }
}

/// The part of a convex outline in which `margin` is above zero.
fn cut(outline: &[Vec2], margin: impl Fn(Vec2) -> f32) -> Vec<Vec2> {
    let mut kept = Vec::new();
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let (here, there) = (margin(from), margin(to));
        kept.extend((here > 0.0).then_some(from));
        kept.extend(((here > 0.0) != (there > 0.0)).then(|| from.lerp(to, here / (here - there))));
    }
    kept
}
