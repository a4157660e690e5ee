//! Makes up messages from their types alone, until every variant and field has occurred. Nobody has to
//! remember to add a sample for something new.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use retake_format::keys::KeyCode;
use retake_protocol::{Command, Report, Request, pieces};
use serde::Serialize;
use serde::de::value::{Error, U32Deserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Visitor};

/// The names of the keys, which are sent by their places in that list, and then the bytes and meaning of each sample.
pub(crate) fn text() -> String {
    let keys = String::from_iter(KeyCode::all().map(KeyCode::name));
    keys + &lines::<Request>() + &lines::<Report>() + &lines::<Command>()
}

fn lines<T: Serialize + DeserializeOwned + Debug>() -> String {
    let (mut maker, mut text) = (Maker::default(), String::new());
    while text.is_empty() || maker.turns.values().any(|(taken, variants)| taken < variants) {
        let known = maker.seen.len();
        maker.count = 0;
        let message = T::deserialize(&mut maker).unwrap();
        if maker.seen.len() > known {
            text += &format!("{:?} {message:?}\n", pieces(&message).unwrap());
        }
    }
    text
}

#[derive(Default)]
struct Maker {
    /// For each enum, how often it has been made and how many variants it has. They take turns.
    turns: BTreeMap<&'static str, (usize, usize)>,
    seen: BTreeSet<(&'static str, usize)>,
    /// Makes neighbouring values differ, so that a swap shows.
    count: u8,
}

impl Maker {
    fn next(&mut self) -> u8 {
        self.count = (self.count + 1) % 50;
        self.count
    }
}

/// Each number is too large for the next narrower type, so that a change of type shows.
macro_rules! numbers {
    ($($method:ident $visit:ident $kind:ident $base:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            visitor.$visit($base + $kind::from(self.next()))
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Maker {
    type Error = Error;

    numbers! {
        deserialize_u8 visit_u8 u8 130;
        deserialize_u16 visit_u16 u16 1000;
        deserialize_u32 visit_u32 u32 100_000;
        deserialize_u64 visit_u64 u64 5_000_000_000;
        deserialize_i32 visit_i32 i32 -100_000;
        deserialize_i64 visit_i64 i64 -5_000_000_000;
        deserialize_f32 visit_f32 f32 0.5;
        deserialize_f64 visit_f64 f64 0.25;
    }

    serde::forward_to_deserialize_any! { i8 i16 char str bytes unit_struct identifier ignored_any }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(de::Error::custom("no message had such a value before; add it to the samples"))
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(self.next().is_multiple_of(2))
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_string(format!("s{}", self.next()))
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_byte_buf(vec![self.next()])
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(Items(self, 1))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(Items(self, 1))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(Items(self, length))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_seq(Items(self, length))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_seq(Items(self, fields.len()))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let (taken, _) = self.turns.entry(name).or_insert((0, variants.len()));
        let variant = *taken % variants.len();
        *taken += 1;
        self.seen.insert((name, variant));
        visitor.visit_enum(Variant(self, variant as u32))
    }
}

/// So many values more.
struct Items<'a>(&'a mut Maker, usize);

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        let Some(left) = self.1.checked_sub(1) else { return Ok(None) };
        self.1 = left;
        seed.deserialize(&mut *self.0).map(Some)
    }
}

impl<'de> de::MapAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(&mut *self.0)
    }
}

/// The variant with this number.
struct Variant<'a>(&'a mut Maker, u32);

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        Ok((seed.deserialize(U32Deserializer::<Error>::new(self.1))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self.0)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(Items(self.0, length))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &[&str], visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(Items(self.0, fields.len()))
    }
}
