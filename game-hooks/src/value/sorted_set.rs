//! The items of a `BTreeSet`, which reflection hides.

use std::collections::BTreeSet;

use bevy_reflect::PartialReflect;

/// The items of a set of `T`, if it is one.
pub(crate) fn of<T: PartialReflect>(value: &dyn PartialReflect) -> Option<Vec<&dyn PartialReflect>> {
    let set: &BTreeSet<T> = value.try_as_reflect()?.as_any().downcast_ref()?;
    Some(set.iter().map(|item| item as &dyn PartialReflect).collect())
}

/// The items of a set of numbers or texts. A set of the game's own type cannot be named here.
pub(crate) fn of_plain_items(value: &dyn PartialReflect) -> Option<Vec<&dyn PartialReflect>> {
    macro_rules! first_of {
        ($($item:ty),+) => { None$(.or_else(|| of::<$item>(value)))+ };
    }
    first_of!(
        String,
        &'static str,
        char,
        bool,
        u8,
        u16,
        u32,
        u64,
        u128,
        usize,
        i8,
        i16,
        i32,
        i64,
        i128,
        isize
    )
    .or_else(|| {
        first_of!((i32, i32), (u32, u32), (usize, usize), [i32; 2], [u32; 2], (i32, i32, i32), [i32; 3])
    })
}
