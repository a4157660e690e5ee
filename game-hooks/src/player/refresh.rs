//! New values for the checks that marks have written, when a replay is blessed.

use std::collections::BTreeSet;

use retake_format::baseline::unnumbered;
use retake_format::model::{Check, Locator, Subject};

use super::checker::Checker;
use super::subject::Reader;
use crate::find::{self, HiddenText};
use crate::stage::Stage;
use crate::value::leaf::Number;
use crate::value::show::Writer;

/// The [value](Check::recorded_value) with which a check that has failed would hold. `None` if a person has written it, or if
/// its subject is not there.
pub(super) fn value(stage: &dyn Stage, checker: &mut Checker, check: &Check) -> Option<String> {
    let (_, old) = check.recorded_value()?;
    let new = match &check.subject {
        Subject::Object(locator) if locator.text.is_some() => text(stage, locator, &old)?,
        Subject::Object(locator) => find::count(stage, locator, HiddenText::Skip).ok()?.to_string(),
        subject => {
            let holder = subject
                .locator()
                .map(|locator| find::one(stage, locator, HiddenText::Skip))
                .transpose()
                .ok()?;
            let value = Reader::new(subject).ok()?.read(stage, holder).ok()?.value.ok()?;
            rounded(&Writer::exact(stage).bare(value), check.tolerance)
        }
    };
    checker.check(stage, &check.with_recorded_value(&new)).is_ok().then_some(new)
}

/// What its object shows now. With no other attribute to find that by, it is the one text that differs only in its numbers.
fn text(stage: &dyn Stage, locator: &Locator, old: &str) -> Option<String> {
    let others = Locator { text: None, ..locator.clone() };
    let shown = find::unordered(stage, &others, HiddenText::Skip)
        .ok()?
        .into_iter()
        .filter(|&object| stage.hidden_by(object).is_none());
    let mut texts = BTreeSet::from_iter(
        shown.filter_map(|object| stage.text(object)).map(|text| Locator::normalise_text(&text)),
    );
    texts.retain(|text| {
        !text.is_empty()
            && (others != Locator::default()
                || unnumbered(text).is_some_and(|shape| Some(shape) == unnumbered(old)))
    });
    texts.pop_first().filter(|_| texts.is_empty())
}

/// With no more decimals than the tolerance needs.
pub(crate) fn rounded(numbers: &str, tolerance: f64) -> String {
    let parsed: Option<Vec<f64>> = numbers.split(", ").map(|number| number.parse().ok()).collect();
    let decimals = (-tolerance.log10()).ceil().clamp(0.0, 17.0) as u8;
    match parsed.filter(|_| tolerance > 0.0) {
        Some(numbers) => {
            Vec::from_iter(numbers.into_iter().map(|number| Number::F64(number).show(Some(decimals))))
                .join(", ")
        }
        None => numbers.to_owned(),
    }
}
