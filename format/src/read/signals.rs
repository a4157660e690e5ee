//! Checks of messages and sounds.

use super::checks::{self, OF_VALUES};
use super::fields::Fields;
use super::values;
use crate::model::{Action, CheckSignal, Condition, Signal};

pub(super) fn check_message(fields: &mut Fields) -> Action {
    if fields.any_of(OF_VALUES).is_none() {
        let help = format!("add one of {}", OF_VALUES.join(", "));
        fields.forbid("property", "needs a condition", Some(&help));
    }
    check(fields, |fields, conditions| Signal::Message {
        type_name: fields.get("type", values::name).unwrap_or_default(),
        property: fields.get("property", values::name),
        conditions,
        tolerance: checks::tolerance(fields),
    })
}

pub(super) fn check_sound(fields: &mut Fields) -> Action {
    check(fields, |fields, _| Signal::Sound { path: fields.get("path", values::path) })
}

/// `signal` gets the conditions on a value.
fn check(fields: &mut Fields, signal: impl FnOnce(&mut Fields, Vec<Condition>) -> Signal) -> Action {
    use Condition::{Count, CountMax, CountMin, Exists};
    let (mut counts, of_value): (Vec<_>, Vec<_>) = checks::conditions(fields)
        .into_iter()
        .partition(|condition| matches!(condition, Exists(_) | Count(_) | CountMin(_) | CountMax(_)));
    checks::refuse_contradictions(fields, &counts);
    checks::refuse_contradictions(fields, &of_value);
    counts.retain(|condition| *condition != Exists(true));
    if !counts.is_empty()
        && counts.iter().all(|condition| matches!(condition, Exists(false) | Count(0) | CountMax(_)))
    {
        let help = "put a <Wait> above the check";
        fields.forbid("within", "cannot wait for something not to happen", Some(help));
    }
    Action::CheckSignal(Box::new(CheckSignal {
        signal: signal(fields, of_value),
        counts,
        within: fields.time("within").unwrap_or(0),
        message: fields.string("message"),
    }))
}
