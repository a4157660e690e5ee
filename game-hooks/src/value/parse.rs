//! Reading an attribute as a value of the type that it meets. It reads whatever [`super::show`] writes.

use bevy_reflect::array::DynamicArray;
use bevy_reflect::enums::{DynamicEnum, DynamicVariant, EnumInfo, VariantInfo};
use bevy_reflect::list::DynamicList;
use bevy_reflect::structs::DynamicStruct;
use bevy_reflect::tuple::DynamicTuple;
use bevy_reflect::tuple_struct::DynamicTupleStruct;
use bevy_reflect::{NamedField, PartialReflect, TypeInfo, UnnamedField};
use retake_format::suggest::nearest;
use retake_protocol::Problem;

use super::leaf::{self, Leaf};
use super::{is_option, split};
use crate::stage::Stage;

type Parsed = Result<Box<dyn PartialReflect>, Problem>;
type FieldType = Option<&'static TypeInfo>;

const PICK_A_PROPERTY: &str = "such a value cannot be written in an attribute; name a `property` inside it";

pub(crate) fn bad_value(text: &str, type_name: &str, reason: impl Into<String>) -> Problem {
    Problem::BadValue {
        value: text.to_owned(),
        type_name: type_name.to_owned(),
        reason: reason.into(),
        near: Vec::new(),
    }
}

/// Reads values. A set comes back as a list of its items, and a map as a list of pairs.
#[derive(Clone, Copy)]
pub(crate) struct Parser<'s> {
    pub(crate) stage: &'s dyn Stage,
    pub(crate) purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A variant may be named without its fields, and a reference comes back as its text.
    Compare,
    /// The value must be whole, since reflection panics on inserting one that is not.
    Assign,
}

impl Parser<'_> {
    /// Reads `text` as a value like `model`.
    pub(crate) fn like(self, text: &str, model: &dyn PartialReflect) -> Parsed {
        match model.reflect_ref().as_set().ok() {
            Some(set) => self.list(text, self.item_type(model, set.iter().next())),
            None => match model.get_represented_type_info() {
                Some(info @ TypeInfo::Map(_)) => self.map(text, info),
                info => self.as_type(text, info),
            },
        }
    }

    /// That of a collection's items, or of a map's keys. A set does not know it, so its `first` item helps.
    pub(crate) fn item_type(
        self,
        collection: &dyn PartialReflect,
        first: Option<&dyn PartialReflect>,
    ) -> FieldType {
        let declared = collection.get_represented_type_info().and_then(|info| self.declared_item(info));
        declared.or_else(|| first?.get_represented_type_info())
    }

    fn declared_item(self, info: &'static TypeInfo) -> FieldType {
        match info {
            TypeInfo::List(info) => info.item_info(),
            TypeInfo::Array(info) => info.item_info(),
            TypeInfo::Map(info) => info.key_info(),
            TypeInfo::Set(info) => {
                self.stage.type_info(info.value_ty().id()).or(leaf::info(info.value_ty().id()))
            }
            _ => Some(self.stage.sorted_set_of(info.type_id())?.item),
        }
    }

    /// Reads one of the pieces that commas separate, which may be in quotes.
    pub(crate) fn piece(self, piece: &str, info: FieldType) -> Parsed {
        match split::unquoted(piece) {
            Some(text) => self.as_text(&text, info),
            None => self.as_type(piece, info),
        }
    }

    /// Quotes tell the text `None` from no text.
    fn as_text(self, text: &str, info: FieldType) -> Parsed {
        match info {
            Some(TypeInfo::Enum(option)) if is_option(option.type_path()) => {
                let inside = option
                    .variant("Some")
                    .and_then(|some| some.as_tuple_variant().ok()?.field_at(0)?.type_info());
                Ok(Box::new(DynamicEnum::new("Some", DynamicTuple::from_iter([self.as_text(text, inside)?]))))
            }
            _ => self.as_type(text, info),
        }
    }

    pub(crate) fn as_type(self, text: &str, info: FieldType) -> Parsed {
        let Some(info) = info else { return Err(bad_value(text, "dynamic value", PICK_A_PROPERTY)) };
        let name = info.type_path_table().short_path();
        if self.purpose == Purpose::Assign && info.is::<&'static str>() {
            return Ok(Box::new(&*text.to_owned().leak()));
        }
        if let Some(parsed) = leaf::parse(text, info.type_id()) {
            return parsed.map_err(|reason| bad_value(text, name, reason));
        }
        if self.stage.is_reference(info) {
            let referent = text.strip_prefix("-> ").unwrap_or(text);
            return match self.purpose {
                Purpose::Compare => Ok(Box::new(referent.to_owned())),
                Purpose::Assign => self.stage.reference_to(referent, info),
            };
        }
        Ok(match info {
            TypeInfo::Enum(info) => Box::new(self.variant(text, name, info)?),
            TypeInfo::Struct(info) => Box::new(self.named(text, name, info.iter())?),
            TypeInfo::TupleStruct(info) if info.field_len() == 1 => {
                let inside = info.field_at(0).and_then(UnnamedField::type_info);
                Box::new(DynamicTupleStruct::from_iter([self.as_type(text, inside)?]))
            }
            TypeInfo::TupleStruct(info) => {
                Box::new(DynamicTupleStruct::from(self.unnamed(text, name, info.iter())?))
            }
            TypeInfo::Tuple(info) => Box::new(self.unnamed(text, name, info.iter())?),
            TypeInfo::Array(info) => {
                let text = split::enclosed(text).filter(|_| info.capacity() == 1).unwrap_or(text);
                Box::new(DynamicArray::new(
                    self.fields(text, name, &vec![info.item_info(); info.capacity()])?.into(),
                ))
            }
            TypeInfo::List(_) => self.list(text, self.declared_item(info))?,
            TypeInfo::Set(_) if self.purpose == Purpose::Compare => {
                self.list(text, self.declared_item(info))?
            }
            TypeInfo::Map(_) if self.purpose == Purpose::Compare => self.map(text, info)?,
            _ => {
                let set = self
                    .stage
                    .sorted_set_of(info.type_id())
                    .ok_or_else(|| bad_value(text, name, PICK_A_PROPERTY))?;
                match self.purpose {
                    Purpose::Compare => self.list(text, Some(set.item))?,
                    Purpose::Assign => (set.build)(&self.pieces(text, Some(set.item))?)
                        .ok_or_else(|| bad_value(text, name, "its items cannot be made"))?,
                }
            }
        })
    }

    fn pieces(self, text: &str, item: FieldType) -> Result<Vec<Box<dyn PartialReflect>>, Problem> {
        split::items(text).into_iter().map(|piece| self.piece(piece, item)).collect()
    }

    fn list(self, text: &str, item: FieldType) -> Parsed {
        Ok(Box::new(DynamicList::from_iter(self.pieces(text, item)?)))
    }

    fn map(self, text: &str, info: &'static TypeInfo) -> Parsed {
        let needs =
            || bad_value(text, info.type_path_table().short_path(), "it needs entries such as {key: value}");
        let map = info.as_map().map_err(|_| needs())?;
        let pair = |entry: &str| -> Parsed {
            let (key, value) = split::entry(entry).ok_or_else(needs)?;
            Ok(Box::new(DynamicTuple::from_iter([
                self.piece(key, map.key_info())?,
                self.piece(value, map.value_info())?,
            ])))
        };
        Ok(Box::new(split::items(text).into_iter().map(pair).collect::<Result<DynamicList, Problem>>()?))
    }

    fn variant(self, text: &str, type_name: &str, info: &EnumInfo) -> Result<DynamicEnum, Problem> {
        let trimmed = text.trim();
        let (name, arguments) = match trimmed.strip_suffix(')').and_then(|rest| rest.split_once('(')) {
            Some((name, arguments)) => (name.trim(), Some(arguments)),
            None => (trimmed, None),
        };
        let Some(found) = info.variant(name) else {
            let inside = info.variant("Some").filter(|_| is_option(info.type_path()));
            return match inside.and_then(|some| some.as_tuple_variant().ok()?.field_at(0)) {
                Some(field) => Ok(DynamicEnum::new(
                    "Some",
                    DynamicTuple::from_iter([self.as_type(text, field.type_info())?]),
                )),
                None => Err(Problem::BadValue {
                    value: text.to_owned(),
                    type_name: type_name.to_owned(),
                    reason: format!("its variants are {}", info.variant_names().join(", ")),
                    near: nearest(name, info.variant_names().iter().copied(), 3),
                }),
            };
        };
        let data = match (found, arguments) {
            (VariantInfo::Unit(_), Some(_)) => {
                return Err(bad_value(text, type_name, format!("{name} holds nothing")));
            }
            (VariantInfo::Unit(_), None) => DynamicVariant::Unit,
            (_, None) if self.purpose == Purpose::Compare => DynamicVariant::Unit,
            (_, None) => {
                return Err(bad_value(text, type_name, format!("{name} needs its fields, as in {name}(…)")));
            }
            (VariantInfo::Tuple(tuple), Some(text)) => {
                DynamicVariant::Tuple(self.unnamed(text, type_name, tuple.iter())?)
            }
            (VariantInfo::Struct(record), Some(text)) => {
                DynamicVariant::Struct(self.named(text, type_name, record.iter())?)
            }
        };
        Ok(DynamicEnum::new(found.name(), data))
    }

    fn named(
        self,
        text: &str,
        type_name: &str,
        infos: std::slice::Iter<'_, NamedField>,
    ) -> Result<DynamicStruct, Problem> {
        let types: Vec<FieldType> = infos.clone().map(NamedField::type_info).collect();
        Ok(infos.map(NamedField::name).zip(self.fields(text, type_name, &types)?).collect())
    }

    fn unnamed(
        self,
        text: &str,
        type_name: &str,
        infos: std::slice::Iter<'_, UnnamedField>,
    ) -> Result<DynamicTuple, Problem> {
        let types: Vec<FieldType> = infos.map(UnnamedField::type_info).collect();
        Ok(self.fields(text, type_name, &types)?.into_iter().collect())
    }

    fn fields(
        self,
        text: &str,
        type_name: &str,
        types: &[FieldType],
    ) -> Result<Vec<Box<dyn PartialReflect>>, Problem> {
        match types {
            [] if ["", "()", type_name].contains(&text.trim()) => Ok(Vec::new()),
            [] => Err(bad_value(text, type_name, "it holds nothing")),
            [only] => {
                // Inside another value, a struct is in parentheses even if it has one field. A text has quotes then.
                let plain = self.piece(text, *only);
                let is_text = matches!(plain.as_deref().map(Leaf::of), Ok(Some(Leaf::Text(_))));
                let inside = split::enclosed(text)
                    .filter(|inside| text.starts_with('(') && (!is_text || inside.starts_with('"')));
                Ok(vec![inside.and_then(|inside| self.piece(inside, *only).ok()).map_or(plain, Ok)?])
            }
            _ => {
                let pieces = split::items(text);
                if pieces.len() != types.len() {
                    let reason =
                        format!("it needs {} values with commas between them, or a `property`", types.len());
                    return Err(bad_value(text, type_name, reason));
                }
                pieces.into_iter().zip(types).map(|(piece, info)| self.piece(piece, *info)).collect()
            }
        }
    }
}
