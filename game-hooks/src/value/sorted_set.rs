//! The items of a `BTreeSet`, which reflection hides.

use std::any::TypeId;
use std::collections::BTreeSet;

use bevy_reflect::{FromReflect, PartialReflect, TypeInfo, Typed};

type Boxed = Box<dyn PartialReflect>;

/// The way into the sets of one type of item.
#[derive(Clone, Copy)]
pub(crate) struct SortedSet {
    pub(crate) item: &'static TypeInfo,
    pub(crate) items: fn(&dyn PartialReflect) -> Vec<&dyn PartialReflect>,
    /// `None` if an item does not fit.
    pub(crate) build: fn(&[Boxed]) -> Option<Boxed>,
}

impl SortedSet {
    /// If `id` is that of a set of `T`.
    pub(crate) fn of<T: FromReflect + Typed + Ord + Clone>(id: TypeId) -> Option<Self> {
        (id == TypeId::of::<BTreeSet<T>>()).then(|| Self {
            item: T::type_info(),
            items: |set| {
                let items = set.try_downcast_ref::<BTreeSet<T>>().into_iter().flatten();
                items.map(|item| item as &dyn PartialReflect).collect()
            },
            build: |items| {
                let set: Option<BTreeSet<T>> = items.iter().map(|item| T::from_reflect(&**item)).collect();
                Some(Box::new(set?))
            },
        })
    }

    /// For a set of numbers or texts. A set of the game's own type cannot be named here.
    pub(crate) fn of_plain_items(id: TypeId) -> Option<Self> {
        macro_rules! first_of {
            ($($item:ty),+) => { None$(.or_else(|| Self::of::<$item>(id)))+ };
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
}
