//! Bevy's types that a baseline takes as single values.

use bevy::ecs::change_detection::Tick;
use bevy::prelude::*;
use bevy::reflect::ReflectRef;
use retake_format::baseline::Content;

use crate::engine::compat::names;
use crate::stage::Whole;
use crate::test_paths::masked;

pub(super) fn of(value: &dyn PartialReflect) -> Option<Whole> {
    macro_rules! plain {
        ($($(#[$attribute:meta])* $kind:ty => $convert:expr,)+) => {$(
            $(#[$attribute])*
            if value.try_downcast_ref::<$kind>().is_some() {
                return Some(Whole::Plain(|value| value.try_downcast_ref::<$kind>().map($convert)));
            }
        )+};
    }
    plain! {
        Vec2 => |vector| Content::of_floats(&vector.to_array()),
        Vec3 => |vector| Content::of_floats(&vector.to_array()),
        Quat => |turn| Content::of_floats(&turn.to_array()),
        Entity => |entity| Content::Object(entity.to_bits()),
        Name => |name| Content::Text(masked(name.as_str()).into_owned()),
        #[cfg(any(feature = "ui", feature = "render"))]
        Color => |colour| of_colour(*colour),
    }
    // It counts the systems that have run, of which a window has more.
    if value.try_downcast_ref::<Tick>().is_some() {
        return Some(Whole::Plain(|_| None));
    }
    let is_handle = matches!(value.reflect_ref(), ReflectRef::Enum(choice) if ["Strong", "Uuid", "Index"].contains(&choice.variant_name()));
    (is_handle && names::ASSET_HANDLES.matches(value.reflect_type_path())).then_some(Whole::Handle)
}

/// As a screen would show it. The same colour in another space, or with another last bit on another system, is the same.
#[cfg(any(feature = "ui", feature = "render"))]
fn of_colour(colour: Color) -> Content {
    let Srgba { red, green, blue, alpha } = match colour {
        Color::Srgba(plain) => plain,
        other => other.to_srgba(),
    };
    Content::Colour([red, green, blue, alpha].map(|channel| (channel * 255.0).round() as i32))
}
