//! Reading an attribute as a value of the type that it meets.

use bevy_reflect::array::DynamicArray;
use bevy_reflect::enums::{DynamicEnum, DynamicVariant, EnumInfo, VariantInfo};
use bevy_reflect::list::DynamicList;
use bevy_reflect::structs::DynamicStruct;
use bevy_reflect::tuple::DynamicTuple;
use bevy_reflect::tuple_struct::DynamicTupleStruct;
use bevy_reflect::{NamedField, PartialReflect, TypeInfo, UnnamedField};
use retake_format::protocol::Problem;
use retake_format::suggest::nearest;

use super::{is_option, leaf};

type Parsed = Result<Box<dyn PartialReflect>, Problem>;
type FieldType = Option<&'static TypeInfo>;

const PICK_A_PROPERTY: &str = "such a value cannot be written in an attribute; name a `property` inside it";

/// Reads `text` as a value like `model`. A variant named without its fields comes back with none.
pub(crate) fn like(text: &str, model: &dyn PartialReflect) -> Parsed {
    as_type(text, model.get_represented_type_info())
}

pub(crate) fn bad_value(text: &str, type_name: &str, reason: impl Into<String>) -> Problem {
    Problem::BadValue {
        value: text.to_owned(),
        type_name: type_name.to_owned(),
        reason: reason.into(),
        near: Vec::new(),
    }
}

pub(crate) fn as_type(text: &str, info: FieldType) -> Parsed {
    let Some(info) = info else { return Err(bad_value(text, "dynamic value", PICK_A_PROPERTY)) };
    let name = info.type_path_table().short_path();
    if let Some(parsed) = leaf::parse(text, info.type_id()) {
        return parsed.map_err(|reason| bad_value(text, name, reason));
    }
    Ok(match info {
        TypeInfo::Enum(info) => Box::new(variant(text, name, info)?),
        TypeInfo::Struct(info) => Box::new(named(text, name, info.iter())?),
        TypeInfo::TupleStruct(info) => Box::new(DynamicTupleStruct::from(unnamed(text, name, info.iter())?)),
        TypeInfo::Tuple(info) => Box::new(unnamed(text, name, info.iter())?),
        TypeInfo::Array(info) => {
            Box::new(DynamicArray::new(fields(text, name, &vec![info.item_info(); info.capacity()])?.into()))
        }
        TypeInfo::List(info) => {
            let items = split(text).into_iter().map(|item| as_type(unquote(item), info.item_info()));
            Box::new(items.collect::<Result<DynamicList, Problem>>()?)
        }
        _ => return Err(bad_value(text, name, PICK_A_PROPERTY)),
    })
}

fn variant(text: &str, type_name: &str, info: &EnumInfo) -> Result<DynamicEnum, Problem> {
    let trimmed = text.trim();
    let (name, arguments) = match trimmed.strip_suffix(')').and_then(|rest| rest.split_once('(')) {
        Some((name, arguments)) => (name.trim(), Some(arguments)),
        None => (trimmed, None),
    };
    let (found, arguments) = match (info.variant(name), info.variant("Some")) {
        (Some(found), _) => (found, arguments),
        (None, Some(some)) if is_option(info.type_path()) => (some, Some(text)),
        _ => {
            return Err(Problem::BadValue {
                value: text.to_owned(),
                type_name: type_name.to_owned(),
                reason: format!("its variants are {}", info.variant_names().join(", ")),
                near: nearest(name, info.variant_names().iter().copied(), 3),
            });
        }
    };
    let data = match (found, arguments) {
        (_, None) => DynamicVariant::Unit,
        (VariantInfo::Tuple(tuple), Some(text)) => {
            DynamicVariant::Tuple(unnamed(text, type_name, tuple.iter())?)
        }
        (VariantInfo::Struct(record), Some(text)) => {
            DynamicVariant::Struct(named(text, type_name, record.iter())?)
        }
        (VariantInfo::Unit(_), Some(_)) => {
            return Err(bad_value(text, type_name, format!("{name} holds nothing")));
        }
    };
    Ok(DynamicEnum::new(found.name(), data))
}

fn named(
    text: &str,
    type_name: &str,
    infos: std::slice::Iter<'_, NamedField>,
) -> Result<DynamicStruct, Problem> {
    let types: Vec<FieldType> = infos.clone().map(NamedField::type_info).collect();
    Ok(infos.map(NamedField::name).zip(fields(text, type_name, &types)?).collect())
}

fn unnamed(
    text: &str,
    type_name: &str,
    infos: std::slice::Iter<'_, UnnamedField>,
) -> Result<DynamicTuple, Problem> {
    let types: Vec<FieldType> = infos.map(UnnamedField::type_info).collect();
    Ok(fields(text, type_name, &types)?.into_iter().collect())
}

fn fields(text: &str, type_name: &str, types: &[FieldType]) -> Result<Vec<Box<dyn PartialReflect>>, Problem> {
    if let [only] = types {
        return Ok(vec![as_type(text, *only)?]);
    }
    let pieces = split(text);
    if pieces.len() != types.len() || types.is_empty() {
        let reason = format!("it needs {} values with commas between them, or a `property`", types.len());
        return Err(bad_value(text, type_name, if types.is_empty() { "it holds nothing" } else { &reason }));
    }
    pieces.into_iter().zip(types).map(|(piece, info)| as_type(unquote(piece), *info)).collect()
}

/// The items of `1, 2`, `(1, 2)` or `[1, 2]`.
fn split(text: &str) -> Vec<&str> {
    let pieces = split_at_commas(text);
    let enclosed = text.trim().strip_prefix(['(', '[']).and_then(|rest| rest.strip_suffix([')', ']']));
    match enclosed {
        Some(inside) if pieces.len() == 1 => split_at_commas(inside),
        _ => pieces,
    }
}

/// Commas inside brackets or quotes do not count.
fn split_at_commas(text: &str) -> Vec<&str> {
    if text.trim().is_empty() {
        return Vec::new();
    }
    let (mut depth, mut quoted) = (0_i32, false);
    let is_separator = |character: char| {
        match character {
            '"' => quoted = !quoted,
            '(' | '[' if !quoted => depth += 1,
            ')' | ']' if !quoted => depth -= 1,
            _ => {}
        }
        character == ',' && !quoted && depth == 0
    };
    text.split(is_separator).map(str::trim).collect()
}

fn unquote(piece: &str) -> &str {
    piece.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(piece)
}
