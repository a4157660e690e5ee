//! Whether a `Check` holds on this frame.

use bevy_reflect::PartialReflect;
use retake_format::model::{Check, Condition, Locator, Subject};
use retake_protocol::{Problem, TypeRole};

use super::error::EventError;
use super::memory::{Difference, Memory};
use super::subject::{Properties, Reader, Reading};
use crate::find::{self, HiddenText};
use crate::maps::HashMap;
use crate::stage::{ObjectId, Stage};
use crate::value::compare::{self, Patterns, describe};
use crate::value::innermost;
use crate::value::leaf::Number;
use crate::value::parse::bad_value;
use crate::value::show::Writer;

#[derive(Clone, Default)]
pub(super) struct Checker {
    pub(super) patterns: Patterns,
    properties: Properties,
    pub(super) remembered: HashMap<String, Memory>,
    /// Types that a check took to be absent since the game has never used them. If that stays so, the
    /// name was probably misspelt, and the check could not have failed.
    pub(super) assumed_absent: Vec<(TypeRole, String)>,
}

/// Whether the check is about what is seen, which nothing is before the first Update.
pub(super) fn needs_layout(check: &Check) -> bool {
    check.subject.locator().is_some_and(Locator::needs_layout)
        || check.conditions.iter().any(Condition::needs_layout)
}

/// Whether finding no object satisfies the check.
pub(super) fn allows_none(check: &Check) -> bool {
    matches!(check.subject, Subject::Object(_))
        && !check.each
        && check.conditions.iter().all(|condition| counts(condition, 0) == Some(true))
}

/// Whether a misspelt name could let it hold: by finding no object, or as few as were remembered.
pub(super) fn may_hold_by_none(check: &Check) -> bool {
    let is_relative = |condition: &Condition| matches!(condition, Condition::SameAs(_));
    allows_none(check)
        || matches!(check.subject, Subject::Object(_)) && check.conditions.iter().any(is_relative)
}

/// The failure of a check that would hold in any game.
pub(super) fn toothless() -> Problem {
    Problem::Unplayable {
        reason: "it could not fail, since any number of matches meets it".to_owned(),
        remedy: Some("give it a count that the game could miss, or remove it".to_owned()),
    }
}

/// Whether a number of objects meets a condition on their number.
pub(super) fn counts(condition: &Condition, count: i128) -> Option<bool> {
    match *condition {
        Condition::Exists(wanted) => Some((count > 0) == wanted),
        Condition::Count(wanted) => Some(count == i128::from(wanted)),
        Condition::CountMin(least) => Some(count >= i128::from(least)),
        Condition::CountMax(most) => Some(count <= i128::from(most)),
        _ => None,
    }
}

impl Checker {
    pub(super) fn check(&mut self, stage: &dyn Stage, check: &Check) -> Result<(), EventError> {
        if !stage.sees() && needs_layout(check) {
            return Err(crate::stage::needs_engine("see text or visibility", "ui").into());
        }
        if check.cannot_fail() {
            return Err(toothless().into());
        }
        let reader = Reader::among(&check.subject, &mut self.properties)?;
        match &check.subject {
            Subject::Object(locator) => self.objects(stage, check, locator),
            Subject::Component { locator, .. } => {
                let objects = targets(stage, locator, HiddenText::Skip, check.each)?;
                objects.into_iter().try_for_each(|object| self.value(stage, check, &reader, Some(object)))
            }
            Subject::Resource { .. } | Subject::State(_) => self.value(stage, check, &reader, None),
        }
    }

    /// As [`Self::check`], but it passes over a subject that is not there, and then says what is missing. Once it
    /// `has_applied`, a count of none is a count like any other.
    pub(super) fn check_if_present(
        &mut self,
        stage: &dyn Stage,
        check: &Check,
        has_applied: bool,
    ) -> Result<Option<Problem>, EventError> {
        let is_absence =
            |error: &EventError| error.is_transient && !matches!(*error.problem, Problem::Mismatch { .. });
        let reader = Reader::among(&check.subject, &mut self.properties)?;
        let holders = match &check.subject {
            Subject::Object(locator) => {
                return match self.check(stage, check) {
                    Err(error) if is_absence(&error) => unmet_by_none(stage, check, locator, has_applied)
                        .map_or(Ok(Some(*error.problem)), Err),
                    outcome => outcome.map(|()| None),
                };
            }
            Subject::Component { locator, .. } => match targets(stage, locator, HiddenText::Skip, check.each)
            {
                Ok(objects) => objects.into_iter().map(Some).collect(),
                Err(missing @ (Problem::NotFound { .. } | Problem::UnknownType { .. })) => {
                    return Ok(Some(missing));
                }
                Err(problem) => return Err(problem.into()),
            },
            Subject::Resource { .. } | Subject::State(_) => vec![None],
        };
        let (mut missing, mut applies) = (None, false);
        for holder in holders {
            let is_dead_end = || reader.read(stage, holder).is_ok_and(|reading| reading.value.is_err());
            match self.value(stage, check, &reader, holder) {
                Ok(()) => applies = true,
                Err(error) if is_absence(&error) || is_dead_end() => missing = Some(*error.problem),
                Err(error) => return Err(error),
            }
        }
        Ok(missing.filter(|_| !applies))
    }

    fn objects(&mut self, stage: &dyn Stage, check: &Check, locator: &Locator) -> Result<(), EventError> {
        let wants_hidden = check
            .conditions
            .iter()
            .any(|condition| matches!(condition, Condition::Visible(false) | Condition::InView(false)));
        // One more match, among the widgets that cannot be seen, would break such a check.
        let is_about_all = check.each
            || check
                .conditions
                .iter()
                .any(|condition| counts(condition, i128::from(u32::MAX)) == Some(false))
            || check.remembered_names().next().is_some();
        if is_about_all {
            find::require_full_view(stage, locator)?;
        }
        let hidden = if wants_hidden { HiddenText::Find } else { HiddenText::Skip };
        let found = match find::count(stage, locator, hidden) {
            Err(Problem::UnknownType { .. }) if may_hold_by_none(check) => {
                self.assumed_absent
                    .extend(locator.with.iter().map(|name| (TypeRole::Component, name.clone())));
                0
            }
            count => count?,
        };
        if found == 0 && check.each {
            return Err(find::not_found(locator).into());
        }
        let count = self.less_remembered(check, Number::Int(found as i128))?.as_f64() as i128;
        let is_counted = check.conditions.iter().any(|condition| {
            matches!(condition, Condition::Count(_) | Condition::CountMin(_) | Condition::CountMax(_))
        });
        for condition in &check.conditions {
            match (condition, counts(condition, count)) {
                (_, Some(true)) => {}
                (Condition::SameAs(_) | Condition::DiffersFrom(_), _) => {
                    self.compare_with_memory(check, condition, &Memory::Number(Number::Int(count)))?;
                }
                (_, Some(false)) if found == 0 && check.minus.is_none() => {
                    return Err(find::not_found(locator).into());
                }
                (_, Some(false)) => {
                    let actual = match condition {
                        Condition::Exists(_) if count == 1 => "it exists".to_owned(),
                        _ => format!("count {count}"),
                    };
                    let error = EventError::mismatch(describe(condition), actual);
                    return Err(match find::all(stage, locator, hidden)?.as_slice() {
                        [first, rest @ ..] if rest.is_empty() || !is_counted => error.about(*first),
                        _ => error,
                    });
                }
                (_, None) if condition.needs_layout() => {
                    for object in targets(stage, locator, hidden, check.each || is_counted)? {
                        let (actual, cause) = looks(stage, object, condition);
                        if actual != *condition {
                            let actual = describe(&actual)
                                + &cause.map_or_else(String::new, |cause| format!(": {cause}"));
                            return Err(EventError::mismatch(describe(condition), actual).about(object));
                        }
                    }
                }
                _ => {
                    return Err(bad_value(
                        &describe(condition),
                        "object",
                        "name a `component` or a `property`",
                    )
                    .into());
                }
            }
        }
        Ok(())
    }

    fn value(
        &mut self,
        stage: &dyn Stage,
        check: &Check,
        reader: &Reader<'_>,
        holder: Option<ObjectId>,
    ) -> Result<(), EventError> {
        let wants_absence = check.conditions == [Condition::Exists(false)];
        let names_whole = matches!(
            check.subject,
            Subject::Component { property: None, .. }
                | Subject::Resource { property: None, .. }
                | Subject::State(_)
        );
        let Reading { key, value } = match reader.read(stage, holder) {
            Err(error) if error.is_transient && wants_absence && names_whole => {
                if let Problem::UnknownType { role, name, .. } = *error.problem {
                    self.assumed_absent.push((role, name));
                }
                return Ok(());
            }
            reading => reading?,
        };
        let outcome = match value {
            Ok(value) => self.conditions(stage, check, value),
            Err(_) if wants_absence => Ok(()),
            Err(instead) => {
                let expected: Vec<String> = check.conditions.iter().map(describe).collect();
                Err(EventError::mismatch(
                    expected.join(" and "),
                    format!("not there: the path ends at {instead}"),
                ))
            }
        };
        outcome.map_err(|error| error.about_value(holder, key))
    }

    fn conditions(
        &mut self,
        stage: &dyn Stage,
        check: &Check,
        value: &dyn PartialReflect,
    ) -> Result<(), EventError> {
        let writer = Writer::exact(stage);
        let stand_in: Option<Box<dyn PartialReflect>> = match &check.minus {
            Some(name) => {
                let not_a_number =
                    || bad_value(name, value.reflect_short_type_path(), "`minus` needs a number");
                Some(self.less_remembered(check, compare::number(value).ok_or_else(not_a_number)?)?.boxed())
            }
            None => writer.referent(value).map(|name| Box::new(name) as Box<dyn PartialReflect>),
        };
        let judged = stand_in.as_deref().unwrap_or(value);
        // All are tried, so that a condition that is wrong in itself shows even behind one that is unmet.
        let mut unmet = None;
        let mut changed = Ok(());
        for condition in &check.conditions {
            if condition.remembered_name().is_some() {
                changed = changed.and(self.compare_with_memory(check, condition, &Memory::of(stage, value)?));
            } else if !compare::meets(stage, judged, condition, check.tolerance, &mut self.patterns)? {
                unmet.get_or_insert(condition);
            }
        }
        changed?;
        let Some(condition) = unmet else { return Ok(()) };
        let (mut expected, mut actual) = (describe(condition), writer.bare(judged));
        if let Some(items) =
            compare::elements(stage, innermost(judged)).filter(|_| counts(condition, 0).is_some())
        {
            actual = format!("count {}", items.len());
        }
        if actual.is_empty() || actual.trim() != actual {
            actual = format!("{actual:?}");
        }
        if check.tolerance > 0.0 && matches!(condition, Condition::Equals(_) | Condition::Not(_)) {
            expected = format!("{expected} (give or take {})", check.tolerance);
        }
        if let Some(name) = &check.minus {
            actual = format!("{actual} ({} minus {name})", writer.bare(value));
        }
        Err(EventError::mismatch(expected, actual))
    }

    fn recall(&self, name: &str) -> Result<&Memory, Problem> {
        let missing = || Problem::Unplayable {
            reason: format!("<Remember name=\"{name}\"> has not been played yet"),
            remedy: None,
        };
        self.remembered.get(name).ok_or_else(missing)
    }

    fn compare_with_memory(
        &self,
        check: &Check,
        condition: &Condition,
        now: &Memory,
    ) -> Result<(), EventError> {
        let before = self.recall(condition.remembered_name().unwrap_or_default())?;
        let (expected, actual) = match (condition, before.difference(now, check.tolerance)) {
            _ if now.has_nan() || before.has_nan() => (before.show(), now.show()),
            (Condition::SameAs(_), Some(Difference { path, before, now })) => {
                let part = if path.is_empty() { path } else { format!("{path} = ") };
                (format!("{part}{before}"), format!("{part}{now}"))
            }
            (Condition::DiffersFrom(_), None) => (before.show(), now.show()),
            _ => return Ok(()),
        };
        Err(EventError::mismatch(format!("{}: {expected}", describe(condition)), actual))
    }

    fn less_remembered(&self, check: &Check, number: Number) -> Result<Number, Problem> {
        let Some(name) = &check.minus else { return Ok(number) };
        match self.recall(name)? {
            Memory::Number(before) => Ok(number.minus(*before)),
            other => {
                Err(bad_value(&other.show(), "number", "`minus` needs one; use `same-as` or `differs-from`"))
            }
        }
    }
}

/// The failure of a check that has found no object, where that is the very thing which it watches for.
fn unmet_by_none(
    stage: &dyn Stage,
    check: &Check,
    locator: &Locator,
    has_applied: bool,
) -> Option<EventError> {
    check.conditions.iter().find_map(|condition| match condition {
        Condition::Visible(true) | Condition::InView(true) => {
            let hidden = *find::all(stage, locator, HiddenText::Find).ok()?.first()?;
            Some(EventError::mismatch(describe(condition), "it is hidden".to_owned()).about(hidden))
        }
        Condition::Count(1..) | Condition::CountMin(1..) if has_applied => {
            Some(EventError::mismatch(describe(condition), "count 0".to_owned()))
        }
        _ => None,
    })
}

/// The condition of the same kind that the object meets, perhaps with the cause.
fn looks(stage: &dyn Stage, object: ObjectId, kind: &Condition) -> (Condition, Option<String>) {
    let is_visible = stage.hidden_by(object).is_none();
    match kind {
        Condition::Enabled(_) => (Condition::Enabled(stage.disabled_by(object).is_none()), None),
        Condition::InView(_) => {
            let cause = if is_visible { stage.out_of_view(object) } else { Some("it is hidden".to_owned()) };
            (Condition::InView(cause.is_none()), cause)
        }
        _ => (Condition::Visible(is_visible), None),
    }
}

/// One object, or with `each` at least one.
fn targets(
    stage: &dyn Stage,
    locator: &Locator,
    hidden: HiddenText,
    each: bool,
) -> Result<Vec<ObjectId>, Problem> {
    if !each {
        return Ok(vec![find::one(stage, locator, hidden)?]);
    }
    find::require_full_view(stage, locator)?;
    Some(find::all(stage, locator, hidden)?)
        .filter(|all| !all.is_empty())
        .ok_or_else(|| find::not_found(locator))
}
