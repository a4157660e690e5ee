//! From a subject's attributes to the value that they name.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_reflect::PartialReflect;
use retake_format::model::Subject;
use retake_protocol::{Problem, TypeRole};

use super::error::EventError;
use crate::catalog::TypeKey;
use crate::find::{self, HiddenText};
use crate::stage::{ObjectId, Part, Stage};
use crate::value::compare;
use crate::value::leaf::Number;
use crate::value::parse::bad_value;
use crate::value::path::{DeadEnd, Property};
use crate::value::show::Writer;

/// A subject whose property has been parsed.
pub(super) struct Reader<'a> {
    pub(super) subject: &'a Subject,
    property: Arc<Property>,
}

/// The paths that have been parsed, since most are read on many frames.
#[derive(Clone, Default)]
pub(super) struct Properties(BTreeMap<String, Arc<Property>>);

/// A value and where it was found.
pub(super) struct Reading<'s> {
    pub(super) key: TypeKey,
    /// The value, or what stands in its place for now: a shorter list or another variant.
    pub(super) value: Result<&'s dyn PartialReflect, String>,
}

/// One reading of a subject, for a curve.
pub(super) enum Measure {
    Number(Number),
    Other(String),
}

fn path_of(subject: &Subject) -> Option<&str> {
    match subject {
        Subject::Component { property, .. } | Subject::Resource { property, .. } => property.as_deref(),
        Subject::Object(_) | Subject::State(_) => None,
    }
}

impl<'a> Reader<'a> {
    pub(super) fn new(subject: &'a Subject) -> Result<Self, EventError> {
        Ok(Self { subject, property: Arc::new(Property::parse(path_of(subject))?) })
    }

    pub(super) fn among(
        subject: &'a Subject,
        Properties(known): &mut Properties,
    ) -> Result<Self, EventError> {
        if let Some(property) = known.get(path_of(subject).unwrap_or_default()) {
            return Ok(Self { subject, property: Arc::clone(property) });
        }
        let reader = Self::new(subject)?;
        known.insert(reader.property.written().to_owned(), Arc::clone(&reader.property));
        Ok(reader)
    }

    /// The type that the subject names, if it names one.
    pub(super) fn named_type(&self) -> Option<(TypeRole, &'a str)> {
        match self.subject {
            Subject::Component { component, .. } => Some((TypeRole::Component, component.as_deref()?)),
            Subject::Resource { name, .. } => Some((TypeRole::Resource, name)),
            Subject::State(name) => Some((TypeRole::State, name)),
            Subject::Object(_) => None,
        }
    }

    /// The one object that the subject is about, if it is about objects.
    pub(super) fn holder(&self, stage: &dyn Stage) -> Result<Option<ObjectId>, EventError> {
        Ok(self.subject.locator().map(|locator| find::one(stage, locator, HiddenText::Skip)).transpose()?)
    }

    /// The component, resource or state that the subject is in.
    fn whole<'s>(&self, stage: &'s dyn Stage, holder: Option<ObjectId>) -> Result<Part<'s>, EventError> {
        let catalog = stage.catalog();
        let key = match (self.named_type(), holder) {
            (Some((role, name)), _) => {
                let keys = catalog.resolve_all(role, name)?;
                keys.iter().copied().find(|&key| stage.has(holder, key)).unwrap_or(keys[0])
            }
            (None, Some(object)) => {
                self.infer_component(stage, object).map_err(|error| error.about(object))?
            }
            (None, None) => return Err(bad_value("", "subject", "it names no value").into()),
        };
        let about_it = |problem: Problem| EventError::from(problem).about_value(holder, key);
        let entry = &catalog[key];
        if !entry.reflected {
            return Err(about_it(entry.not_reflected()));
        }
        let absent = || Problem::Absent { role: entry.role, name: entry.short.clone(), has: Vec::new() };
        Ok((key, stage.value(holder, key).ok_or_else(|| about_it(absent()))?))
    }

    pub(super) fn read<'s>(
        &self,
        stage: &'s dyn Stage,
        holder: Option<ObjectId>,
    ) -> Result<Reading<'s>, EventError> {
        let (key, whole) = self.whole(stage, holder)?;
        let about_it = |problem: Problem| EventError::from(problem).about_value(holder, key);
        match self.property.follow(stage, whole) {
            Ok(value) => Ok(Reading { key, value: Ok(value) }),
            Err(DeadEnd::ForNow(instead)) => Ok(Reading { key, value: Err(instead) }),
            Err(DeadEnd::Never(at, step)) => {
                Err(about_it(self.property.lacking(at.reflect_short_type_path(), &[at], step)))
            }
        }
    }

    /// The one component of the object that has the property.
    fn infer_component(&self, stage: &dyn Stage, object: ObjectId) -> Result<TypeKey, EventError> {
        let catalog = stage.catalog();
        let values: Vec<(TypeKey, &dyn PartialReflect)> = stage
            .components(object)
            .into_iter()
            .filter_map(|key| Some((key, stage.value(Some(object), key)?)))
            .collect();
        let owners = |direct: bool| -> Vec<TypeKey> {
            let has_it = |value| !matches!(self.property.follow(stage, value), Err(DeadEnd::Never(..)));
            let found = values
                .iter()
                .filter(|(_, value)| (!direct || self.property.starts_at(stage, *value)) && has_it(*value));
            found.map(|(key, _)| *key).collect()
        };
        // Looking inside wrappers comes second, or `translation` would also mean `GlobalTransform`'s.
        let found = Some(owners(true)).filter(|found| !found.is_empty()).unwrap_or_else(|| owners(false));
        match found.as_slice() {
            [only] => Ok(*only),
            [] => {
                let stops =
                    values.iter().filter_map(|(key, value)| match self.property.follow(stage, *value) {
                        Err(DeadEnd::Never(at, step)) if catalog[*key].notable || step > 0 => {
                            Some((step, at))
                        }
                        _ => None,
                    });
                let furthest = stops.clone().map(|(step, _)| step).max().unwrap_or(0);
                let there: Vec<_> = stops.filter(|(step, _)| *step == furthest).map(|(_, at)| at).collect();
                let mut error =
                    EventError::from(self.property.lacking(&find::path(stage, object), &there, furthest));
                // The object may yet get a component that has it.
                error.is_transient = true;
                Err(error)
            }
            several => {
                let mut components: Vec<String> =
                    several.iter().map(|&key| catalog.name(key).to_owned()).collect();
                components.sort();
                Err(Problem::AmbiguousProperty { property: self.property.written().to_owned(), components }
                    .into())
            }
        }
    }

    /// An object alone is measured by its count.
    pub(super) fn measure(&self, stage: &dyn Stage) -> Result<Measure, EventError> {
        if let Subject::Object(locator) = self.subject {
            return Ok(Measure::Number(Number::Int(find::count(stage, locator, HiddenText::Skip)? as i128)));
        }
        Ok(match self.read(stage, self.holder(stage)?)?.value {
            Ok(value) => compare::number(value)
                .map_or_else(|| Measure::Other(Writer::exact(stage).line(value)), Measure::Number),
            Err(instead) => Measure::Other(instead),
        })
    }

    pub(super) fn set(&self, stage: &mut dyn Stage, text: &str) -> Result<(), EventError> {
        let holder = self.holder(stage)?;
        let (key, whole) = self.whole(stage, holder)?;
        let about_it = |problem: Problem| EventError::from(problem).about_value(holder, key);
        let (route, new) = self.property.prepare(stage, whole, text).map_err(about_it)?;
        let type_name = stage.catalog()[key].short.clone();
        let edit = |whole: &mut dyn PartialReflect| {
            route.assign(whole, new).map_err(|reason| bad_value(text, &type_name, reason))
        };
        stage.edit(holder, key, Box::new(edit)).map_err(about_it)
    }
}
