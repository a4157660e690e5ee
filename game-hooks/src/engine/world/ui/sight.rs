//! Whether a player could see an entity.

use bevy::camera::visibility::VisibilityClass;
use bevy::prelude::*;

use super::route::Route;
use super::views::View;
use super::{boxed, family, hidden_by};
use crate::engine::world::layers;
use crate::engine::world::stage::WorldStage;

const BLANK: &str = "it is transparent, has no size or draws nothing";

/// Why nothing can be seen of it or of its descendants, if that is so.
pub(in crate::engine::world) fn out_of_view(stage: &WorldStage<'_>, entity: Entity) -> Option<String> {
    let (views, mut reason) = (View::all(stage.world), None);
    for part in family(stage.world, boxed(stage.world, entity)) {
        if draws(stage, part) && hidden_by(stage.world, part).is_none() {
            match sight(stage, &views, part) {
                Ok(()) => return None,
                Err(cause) => _ = reason.get_or_insert(cause),
            }
        }
    }
    Some(reason.unwrap_or_else(|| BLANK.to_owned()))
}

fn draws(stage: &WorldStage<'_>, entity: Entity) -> bool {
    let world = &*stage.world;
    let scale = world.get::<GlobalTransform>(entity).map_or(Vec3::ONE, |transform| {
        Vec3::from(
            [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| transform.affine().transform_vector3(axis).length()),
        )
    });
    match layers::draws(stage, entity) {
        Some(draws) => draws && scale.xy().min_element() > 0.0,
        None => {
            world.get::<VisibilityClass>(entity).is_some_and(|class| !class.is_empty()) && scale != Vec3::ZERO
        }
    }
}

fn sight<'w>(stage: &'w WorldStage<'_>, views: &[View<'w>], entity: Entity) -> Result<(), String> {
    let mut reason = None;
    for route in Route::all(stage, views, entity)? {
        let middle = route.shown().map_or(Vec2::splat(0.5), |area| area.center());
        let seen = match route.spot(middle) {
            _ if route.hops[1..].iter().any(|hop| !draws(stage, hop.entity)) => {
                Err("what shows its image is transparent".to_owned())
            }
            // A body can reach into view where its flat box does not, and Bevy knows that.
            Err(_)
                if layers::draws(stage, entity).is_none()
                    && stage
                        .world
                        .get::<ViewVisibility>(entity)
                        .is_some_and(|visibility| visibility.get()) =>
            {
                Ok(())
            }
            spot => spot.map(drop),
        };
        let Err(cause) = seen else { return Ok(()) };
        reason.get_or_insert(cause);
    }
    Err(reason.unwrap_or_default())
}
