//! The numbers of the engine's commonest values, without reflecting each one.

use bevy::prelude::*;

/// See [`Values::visit_floats`](crate::stage::Values::visit_floats).
pub(super) fn visit(value: &dyn PartialReflect, visit: &mut dyn FnMut(&[f32])) -> bool {
    let Some(value) = value.try_as_reflect().map(Reflect::as_any) else { return false };
    if let Some(Transform { translation: at, rotation: turn, scale }) = value.downcast_ref() {
        visit(&[at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w, scale.x, scale.y, scale.z]);
    } else if let Some(vector) = value.downcast_ref::<Vec2>() {
        visit(&vector.to_array());
    } else if let Some(vector) = value.downcast_ref::<Vec3>() {
        visit(&vector.to_array());
    } else {
        return false;
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reflected(value: &dyn PartialReflect) -> Vec<f32> {
        match value.try_downcast_ref::<f32>() {
            Some(number) => vec![*number],
            None => crate::value::parts(value).into_iter().flat_map(reflected).collect(),
        }
    }

    #[test]
    fn the_short_cut_gives_what_reflection_gives() {
        let (translation, scale) = (Vec3::new(1.0, 2.0, 3.0), Vec3::new(8.0, 9.0, 10.0));
        let transform = Transform { translation, rotation: Quat::from_xyzw(4.0, 5.0, 6.0, 7.0), scale };
        for value in [&transform as &dyn PartialReflect, &scale, &Vec2::new(1.0, 2.0)] {
            let mut numbers = Vec::new();
            assert!(visit(value, &mut |floats| numbers.extend_from_slice(floats)));
            assert_eq!(numbers, reflected(value));
        }
        assert!(!visit(&IVec2::ONE, &mut |_| panic!("these are no floats")));
    }
}
