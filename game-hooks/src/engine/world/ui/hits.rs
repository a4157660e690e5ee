//! What a click on a surface would hit, by the rules of Bevy's picking and of `Interaction`.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy::ui::{FocusPolicy, UiGlobalTransform, UiStack};
use retake_protocol::TypeRole;

use super::listeners::Hearing;
use super::views::View;
use super::{hidden_by, is_within};
use crate::engine::compat::version;
use crate::engine::world::stage::WorldStage;
use crate::stage::Values;

/// Why a click does not get to its target.
pub(super) enum Miss {
    Covered(Entity),
    /// Nothing is in the way, but picking lets it through there.
    Ignored,
}

/// All that could be hit on one surface, with a target among it.
pub(super) struct Pile<'w> {
    pub(super) hearing: Hearing<'w>,
    /// The topmost first, in the order of `Interaction`, which knows nothing of the cameras' order.
    nodes: Vec<(Entity, View<'w>)>,
    /// The topmost first, in the order of picking.
    pickable: Vec<(Entity, View<'w>)>,
    /// The alpha up to which picking lets a click through a sprite.
    clear: f32,
}

/// By reflection, since the game may lack the backend.
fn setting<'s>(stage: &'s WorldStage<'_>, resource: &str, field: &str) -> Option<&'s dyn PartialReflect> {
    let key = stage.catalog().resolve(TypeRole::Resource, resource).ok()?;
    stage.value(None, key)?.reflect_ref().as_struct().ok()?.field(field)
}

impl<'w> Pile<'w> {
    /// `own` is the camera through which the target is aimed at.
    pub(super) fn new(
        stage: &'w WorldStage<'_>,
        views: &[View<'w>],
        own: View<'w>,
        hearing: Hearing<'w>,
    ) -> Self {
        let (world, target) = (own.world, hearing.target);
        let drawn = |entity: Entity| {
            let views = views.iter().filter(move |view| view.surface == own.surface && view.has(entity));
            views.filter(move |_| hidden_by(world, entity).is_none()).map(move |&view| (entity, view))
        };
        let stack = world.get_resource::<UiStack>().map_or(&[][..], |stack| &stack.uinodes);
        let nodes = Vec::from_iter(stack.iter().rev().copied().flat_map(drawn));

        let mut pickable = Vec::new();
        if hearing.by_picking {
            let needs_marker = setting(stage, "UiPickingSettings", "require_markers")
                .and_then(|value| value.try_downcast_ref())
                == Some(&true);
            pickable.extend(
                nodes.iter().filter(|(node, _)| !needs_marker || world.get::<Pickable>(*node).is_some()),
            );
            if let Some(mut sprites) = world.try_query_filtered::<Entity, (With<Sprite>, With<Pickable>)>() {
                pickable.extend(sprites.iter(world).flat_map(drawn));
            }
            pickable.extend((!is_flat(world, target)).then_some((target, own)));
        }
        let height = |(entity, view): &(Entity, View<'_>)| {
            let depth =
                world.get::<GlobalTransform>(*entity).map_or(0.0, |transform| transform.translation().z);
            let is_node = world.get::<Node>(*entity).is_some();
            (
                view.camera.order,
                is_node,
                bevy::math::FloatOrd(if is_node { 0.0 } else { depth }),
                !is_node && *entity == target,
            )
        };
        pickable.sort_by_key(|piece| std::cmp::Reverse(height(piece)));

        let mode = setting(stage, "SpritePickingSettings", "picking_mode")
            .and_then(|value| value.reflect_ref().as_enum().ok());
        let clear = mode.map_or(0.1, |mode| {
            mode.field_at(0).and_then(|value| value.try_downcast_ref()).copied().unwrap_or(-1.0)
        });
        Self { hearing, nodes, pickable, clear }
    }

    pub(super) fn click(&self, point: Vec2) -> Result<(), Miss> {
        if self.hearing.button.is_some() || !self.hearing.by_picking {
            self.focus(point)?;
        }
        if self.hearing.by_picking { self.pick(point) } else { Ok(()) }
    }

    /// As `Interaction` is set. A game that does its own sums is taken to stop only at a node that blocks.
    pub(super) fn focus(&self, point: Vec2) -> Result<(), Miss> {
        let Hearing { target, button, .. } = self.hearing;
        for &(node, view) in self.nodes.iter().filter(|(node, view)| node_contains(*view, *node, point)) {
            let takes_it = button.is_none() || version::has_interaction(view.world, node);
            if takes_it && self.hearing.accepts(node) {
                return Ok(());
            } else if view.world.get::<FocusPolicy>(node).is_none_or(|policy| *policy == FocusPolicy::Block)
                || self.hearing.is_rival(node)
            {
                return if is_within(view.world, target, node) && button.is_none() {
                    Ok(())
                } else {
                    Err(Miss::Covered(node))
                };
            }
        }
        // The target reaches beyond its button here.
        if button.is_some() { Err(Miss::Ignored) } else { Ok(()) }
    }

    fn pick(&self, point: Vec2) -> Result<(), Miss> {
        let (target, mut is_below_target) = (self.hearing.target, false);
        for &(entity, view) in &self.pickable {
            let world = view.world;
            is_below_target |= entity == target;
            let is_hit = view.shows(point)
                && match world.get::<Node>(entity) {
                    Some(_) => node_contains(view, entity, point),
                    None if is_flat(world, entity) => self.sprite_contains(view, entity, point) == Some(true),
                    None => true,
                };
            let Pickable { should_block_lower, is_hoverable } =
                world.get::<Pickable>(entity).cloned().unwrap_or_default();
            match is_hit {
                true if is_hoverable && self.hearing.accepts(entity) => return Ok(()),
                true if should_block_lower && is_below_target => break,
                true if should_block_lower || !is_below_target && self.hearing.is_rival(entity) => {
                    return Err(Miss::Covered(entity));
                }
                _ => {}
            }
        }
        if self.hearing.must_be_hit() { Err(Miss::Ignored) } else { Ok(()) }
    }

    fn sprite_contains(&self, view: View<'_>, entity: Entity, point: Vec2) -> Option<bool> {
        let world = view.world;
        let (sprite, anchor, transform) =
            world.entity(entity).get_components::<(&Sprite, &Anchor, &GlobalTransform)>().ok()?;
        let Projection::Orthographic(_) = world.get::<Projection>(view.entity)? else { return None };
        let place =
            view.camera.viewport_to_world_2d(view.transform, point).ok()?.extend(transform.translation().z);
        let local = transform.affine().inverse().transform_point3(place).truncate();
        let images = world.get_resource::<Assets<Image>>()?;
        let pixel =
            sprite.compute_pixel_space_point(local, *anchor, images, world.get_resource()?).ok()?.as_uvec2();
        let colour = images.get(&sprite.image).and_then(|image| image.get_color_at(pixel.x, pixel.y).ok());
        Some(colour.is_none_or(|colour| colour.alpha() > self.clear))
    }
}

/// Whether its shape is known here. Any other target is taken to be where it is aimed at.
fn is_flat(world: &World, entity: Entity) -> bool {
    world.get::<Node>(entity).is_some() || world.get::<Sprite>(entity).is_some()
}

fn node_contains(view: View<'_>, entity: Entity, point: Vec2) -> bool {
    let parts = view.world.get::<ComputedNode>(entity).zip(view.world.get::<UiGlobalTransform>(entity));
    parts.is_some_and(|(node, transform)| node.contains_point(*transform, view.in_ui(point)))
        && !view.is_clipped(entity, point)
}
