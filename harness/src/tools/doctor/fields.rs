//! The fields in which two states of one frame differ.

use std::collections::HashMap;

use retake_protocol::{ComponentState, WorldState};

/// Where a value is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Address {
    /// None for a resource or a state.
    pub(super) object: Option<String>,
    /// Empty for the object itself.
    pub(super) type_name: String,
    pub(super) property: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct FieldDifference {
    pub(super) address: Address,
    /// In the first run and in the other; none where it is absent.
    pub(super) values: [Option<String>; 2],
    /// The source line of the last write.
    pub(super) changed_by: Option<String>,
}

struct Value<'a> {
    address: Address,
    text: &'a str,
    component: Option<&'a ComponentState>,
}

/// The game's own types come first, since the engine's mostly follow from them, and resources before objects.
pub(super) fn between(one: &WorldState, other: &WorldState) -> Vec<FieldDifference> {
    let (one, other) = (values(one), values(other));
    let [in_one, in_other]: [HashMap<_, _>; 2] =
        [&one, &other].map(|values| values.iter().map(|value| (&value.address, value.text)).collect());
    let only_in_other = other.iter().filter(|value| !in_one.contains_key(&value.address));
    let mut unlike =
        Vec::from_iter(one.iter().filter(|v| in_other.get(&v.address) != Some(&v.text)).chain(only_in_other));
    unlike.sort_by_key(|value| {
        (value.component.is_some_and(|component| !component.own), value.address.object.is_some())
    });
    let describe = |value: &Value| FieldDifference {
        address: value.address.clone(),
        values: [&in_one, &in_other].map(|values| values.get(&value.address).map(|text| (*text).to_owned())),
        changed_by: value.component.and_then(|component| component.changed_by.clone()),
    };
    unlike.into_iter().map(describe).collect()
}

fn values(state: &WorldState) -> Vec<Value<'_>> {
    let mut values = Vec::new();
    for (name, text) in &state.states {
        values.push(Value {
            address: Address { type_name: name.clone(), ..Address::default() },
            text,
            component: None,
        });
    }
    values.extend(state.resources.iter().flat_map(|resource| values_of(None, resource)));
    for object in &state.objects {
        let address = |property: &str| Address {
            object: Some(object.path.clone()),
            property: property.to_owned(),
            ..Address::default()
        };
        values.push(Value { address: address(""), text: "present", component: None });
        values
            .extend(object.components.iter().flat_map(|component| values_of(Some(&object.path), component)));
        values.extend(object.text.iter().map(|text| Value {
            address: address("text"),
            text,
            component: None,
        }));
    }
    values
}

fn values_of<'a>(
    object: Option<&'a String>,
    component: &'a ComponentState,
) -> impl Iterator<Item = Value<'a>> {
    let fields = component.fields.iter().map(|field| (field.path.as_str(), field.value.as_str()));
    let marker = component.fields.is_empty().then_some(("", "present"));
    fields.chain(marker).map(move |(property, text)| {
        let address = Address {
            object: object.cloned(),
            type_name: component.name.clone(),
            property: property.to_owned(),
        };
        Value { address, text, component: Some(component) }
    })
}

impl Address {
    /// As in `Transform.translation`.
    pub(super) fn field(&self) -> String {
        let joint = if self.type_name.is_empty() || self.property.is_empty() || self.property.starts_with('[')
        {
            ""
        } else {
            "."
        };
        format!("{}{joint}{}", self.type_name, self.property)
    }
}

impl FieldDifference {
    /// How far apart two numbers or vectors are.
    pub(super) fn gap(&self) -> Option<f64> {
        let numbers = |text: &Option<String>| -> Option<Vec<f64>> {
            text.as_ref()?.split(',').map(|number| number.trim().parse().ok()).collect()
        };
        let (one, other) = (numbers(&self.values[0])?, numbers(&self.values[1])?);
        Some(one.iter().zip(other).map(|(one, other)| (one - other).abs()).sum())
    }
}

#[cfg(test)]
mod tests {
    use retake_protocol::{Field, ObjectState};

    use super::*;

    fn world(objects: &[(&str, &str, &str)]) -> WorldState {
        let component = |name: &str, own, value: &str| ComponentState {
            name: name.into(),
            own,
            fields: vec![Field { path: "x".into(), value: value.into(), checkable: true }],
            ..ComponentState::default()
        };
        let object = |&(path, place, speed): &(&str, &str, &str)| ObjectState {
            path: path.into(),
            components: vec![component("Place", false, place), component("Speed", true, speed)],
            ..ObjectState::default()
        };
        WorldState { objects: objects.iter().map(object).collect(), ..WorldState::default() }
    }

    #[test]
    fn the_games_own_fields_come_first() {
        let found =
            between(&world(&[("A", "1", "1"), ("B", "1", "2")]), &world(&[("A", "5", "1"), ("B", "1", "3")]));
        let named = Vec::from_iter(
            found.iter().map(|found| (found.address.object.as_deref(), found.address.field())),
        );
        assert_eq!(named, [(Some("B"), "Speed.x".into()), (Some("A"), "Place.x".into())]);
        assert_eq!(found[0].values, [Some("2".into()), Some("3".into())]);
    }

    #[test]
    fn an_object_that_only_one_run_has_is_found() {
        let (fewer, more) = (world(&[("A", "1", "1")]), world(&[("A", "1", "1"), ("B", "1", "1")]));
        assert_eq!(between(&fewer, &more)[0].values, [None, Some("present".into())]);
        assert_eq!(between(&more, &fewer)[0].values, [Some("present".into()), None]);
        assert_eq!(between(&more, &more), []);
    }
}
