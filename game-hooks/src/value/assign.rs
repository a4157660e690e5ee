//! Writing a value into a place that a `property` names.

use bevy_reflect::{Access, ParsedPath, PartialReflect, ReflectMut, ReflectOwned, ReflectPath};

use super::parts;

/// One step into a value, with nothing left to look up.
pub(crate) enum Resolved {
    Access(Access<'static>),
    Key(Box<dyn PartialReflect>),
}

/// The way to a place, and the key of a map's entry to add there, if that is what is set.
#[derive(Default)]
pub(crate) struct Route {
    pub(crate) turns: Vec<Resolved>,
    pub(crate) new_key: Option<Box<dyn PartialReflect>>,
}

impl Route {
    /// `new` is as [`Purpose::Assign`](super::parse::Purpose::Assign) gives it.
    pub(crate) fn assign(
        self,
        whole: &mut dyn PartialReflect,
        new: Box<dyn PartialReflect>,
    ) -> Result<(), String> {
        let target = self.turns.into_iter().try_fold(whole, |value, turn| match turn {
            Resolved::Access(access) => ParsedPath::from([access]).reflect_element_mut(value).ok(),
            Resolved::Key(key) => value.reflect_mut().as_map().ok()?.get_mut(&*key),
        });
        let target = target.ok_or("it cannot be reached")?;
        match (self.new_key, target.reflect_mut()) {
            (Some(key), ReflectMut::Map(map)) => _ = map.insert_boxed(key, new),
            (_, ReflectMut::Map(map)) => {
                map.drain();
                let pairs = owned_parts(new).into_iter().map(owned_parts);
                for [key, value] in pairs.filter_map(|pair| <[_; 2]>::try_from(pair).ok()) {
                    map.insert_boxed(key, value);
                }
            }
            (_, ReflectMut::Set(set)) => {
                set.drain();
                for item in owned_parts(new) {
                    set.insert_boxed(item);
                }
            }
            _ => {
                shorten_lists(target, &*new);
                target.try_apply(&*new).map_err(|error| error.to_string())?;
            }
        }
        Ok(())
    }
}

fn owned_parts(value: Box<dyn PartialReflect>) -> Vec<Box<dyn PartialReflect>> {
    match value.reflect_owned() {
        ReflectOwned::List(mut list) => list.drain(),
        ReflectOwned::Tuple(tuple) => tuple.drain(),
        _ => Vec::new(),
    }
}

/// Applying a shorter list would keep the old one's tail.
fn shorten_lists(old: &mut dyn PartialReflect, new: &dyn PartialReflect) {
    let new = parts(new);
    if let ReflectMut::List(list) = old.reflect_mut() {
        while list.len() > new.len() {
            list.pop();
        }
    }
    for (at, new) in new.into_iter().enumerate() {
        let part = match old.reflect_mut() {
            ReflectMut::List(list) => list.get_mut(at),
            ReflectMut::Struct(record) => record.field_at_mut(at),
            ReflectMut::TupleStruct(tuple) => tuple.field_mut(at),
            ReflectMut::Tuple(tuple) => tuple.field_mut(at),
            ReflectMut::Array(array) => array.get_mut(at),
            ReflectMut::Enum(choice) => choice.field_at_mut(at),
            _ => None,
        };
        if let Some(old) = part {
            shorten_lists(old, new);
        }
    }
}
