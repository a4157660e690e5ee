//! Reading a struct's numbers where they lie. Asking reflection for each takes several times as long.

use std::any::TypeId;

use bevy_reflect::PartialReflect;
use bevy_reflect::structs::Struct;
use retake_format::baseline::Content;

use super::Cell;
use super::fields::FieldId;
use super::reader::of_number;
use crate::value::leaf::Number;

/// Where the fields of one type of struct are.
pub(super) struct Record {
    type_id: Option<TypeId>,
    /// By field, for those that are plain.
    places: Vec<Option<Place>>,
}

#[derive(Clone, Copy)]
struct Place {
    offset: usize,
    plain: Plain,
    field: FieldId,
}

/// One field of a struct.
pub(super) enum Member {
    Plain(FieldId, Content),
    /// By its index.
    Other(usize),
}

macro_rules! plain_types {
    ($($(#[$attribute:meta])* $name:ident: $kind:ty => $convert:expr,)+) => {
        #[derive(Clone, Copy)]
        enum Plain { $($(#[$attribute])* $name,)+ }

        impl Plain {
            fn of(value: &dyn PartialReflect) -> Option<(Self, std::ops::Range<usize>)> {
                $($(#[$attribute])* if let Some(found) = value.try_downcast_ref::<$kind>() {
                    return Some((Self::$name, addresses(found)));
                })+
                None
            }

            /// # Safety
            ///
            /// It must point to a value of this type.
            #[inline(always)]
            unsafe fn read(self, pointer: *const u8) -> Content {
                // SAFETY: the caller's.
                match self { $($(#[$attribute])* Self::$name => $convert(unsafe { pointer.cast::<$kind>().read() }),)+ }
            }
        }
    };
}

// Each must give what `Reader::read` does.
plain_types! {
    Float: f32 => |float| Content::of_floats(&[float]),
    Bool: bool => Content::Bool,
    U8: u8 => |int: u8| Content::Int(int.into()),
    U32: u32 => |int: u32| Content::Int(int.into()),
    I32: i32 => |int: i32| Content::Int(int.into()),
    Usize: usize => |int: usize| of_number(Number::Int(int as i128)),
    U64: u64 => |int: u64| of_number(Number::Int(int.into())),
    #[cfg(engine)]
    Vec2: bevy::math::Vec2 => |vector: bevy::math::Vec2| Content::of_floats(&vector.to_array()),
    #[cfg(engine)]
    Vec3: bevy::math::Vec3 => |vector: bevy::math::Vec3| Content::of_floats(&vector.to_array()),
    #[cfg(engine)]
    Quat: bevy::math::Quat => |turn: bevy::math::Quat| Content::of_floats(&turn.to_array()),
}

impl Plain {
    /// Makes `content` what [`Self::read`] gives, and gives its hash if that has changed it.
    ///
    /// # Safety
    ///
    /// It must point to a value of this type.
    #[inline(always)]
    unsafe fn revise(self, pointer: *const u8, content: &mut Content) -> Option<u64> {
        // SAFETY: the caller's.
        let new = unsafe {
            // Vectors are most of what changes, and are written in place: a whole new `Content` takes twice as long.
            match (self, &mut *content) {
                #[cfg(engine)]
                (Self::Vec3, Content::Vec3(old))
                    if let new = pointer.cast::<bevy::math::Vec3>().read()
                        && !new.is_nan() =>
                {
                    return overwrite(old, new.to_array());
                }
                #[cfg(engine)]
                (Self::Quat, Content::Vec4(old))
                    if let new = pointer.cast::<bevy::math::Quat>().read()
                        && !new.is_nan() =>
                {
                    return overwrite(old, new.to_array());
                }
                _ => self.read(pointer),
            }
        };
        (new != *content).then(|| {
            *content = new;
            content.hash()
        })
    }
}

#[cfg(engine)]
#[inline(always)]
fn overwrite<const N: usize>(old: &mut [f32; N], new: [f32; N]) -> Option<u64> {
    (*old != new).then(|| {
        // As in `Content::of_floats`, -0 becomes 0.
        *old = new.map(|float| float + 0.0);
        retake_format::baseline::hash_floats(old)
    })
}

fn addresses<T: ?Sized>(value: &T) -> std::ops::Range<usize> {
    let start = std::ptr::from_ref(value).addr();
    start..start + size_of_val(value)
}

impl Record {
    /// `field_of` gives the cell for a plain field, or none if that is left out.
    pub(super) fn of(
        value: &dyn PartialReflect,
        record: &dyn Struct,
        field_of: &mut dyn FnMut(usize) -> Option<FieldId>,
    ) -> Self {
        let whole = value.try_as_reflect().map(|whole| whole.as_any());
        let place = |at: usize| {
            let ((plain, own), all) = (Plain::of(record.field_at(at)?)?, addresses(whole?));
            let offset = own.start.checked_sub(all.start).filter(|_| own.end <= all.end)?;
            Some(Place { offset, plain, field: field_of(at)? })
        };
        Self {
            type_id: whole.map(|whole| whole.type_id()),
            places: (0..record.field_len()).map(place).collect(),
        }
    }

    /// Writes the fields over their cells, and gives each that has changed to `on_change`, with its content's hash. `None`
    /// unless all fields are plain, and these are their cells.
    #[inline(always)]
    pub(super) fn revise(
        &self,
        value: &dyn PartialReflect,
        cells: &mut [Cell],
        mut on_change: impl FnMut(&mut Cell, u64),
    ) -> Option<()> {
        let is_of =
            |(place, cell): (&Option<Place>, &Cell)| place.is_some_and(|place| place.field == cell.field);
        (self.places.len() == cells.len() && self.places.iter().zip(&*cells).all(is_of)).then_some(())?;
        let start = self.start_of(value)?;
        for (place, cell) in self.places.iter().zip(cells) {
            let Place { offset, plain, .. } = (*place)?;
            // SAFETY: as in `members`.
            if let Some(hash) = unsafe { plain.revise(start.add(offset), &mut cell.content) } {
                on_change(cell, hash);
            }
        }
        Some(())
    }

    #[inline(always)]
    fn start_of(&self, value: &dyn PartialReflect) -> Option<*const u8> {
        let whole = value.try_as_reflect()?.as_any();
        (self.type_id == Some(whole.type_id())).then(|| std::ptr::from_ref(whole).cast())
    }

    /// `None` for a value of another type.
    #[inline(always)]
    pub(super) fn members<'a>(
        &'a self,
        value: &'a dyn PartialReflect,
    ) -> Option<impl Iterator<Item = Member> + 'a> {
        let start = self.start_of(value)?;
        let member = move |(at, place): (usize, &Option<Place>)| match *place {
            Some(Place { offset, plain, field }) => {
                // SAFETY: the value is borrowed, and of the type in which reflection has lent a field of this type at this
                // offset. The fields of a struct stay where they are.
                Member::Plain(field, unsafe { plain.read(start.add(offset)) })
            }
            None => Member::Other(at),
        };
        Some(self.places.iter().enumerate().map(member))
    }
}
