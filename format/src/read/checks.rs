//! Checks of values, objects, the clipboard, the log and the exit, and the events that set state.

use super::fields::Fields;
use super::subjects::subject;
use super::values::{self, Read};
use super::{input, time};
use crate::defaults;
use crate::model::{Action, Call, Check, CheckClipboard, CheckLog, Condition, Hold, LogPattern, Subject};

pub(super) const OF_VALUES: &[&str] =
    &["equals", "not", "above", "below", "min", "max", "contains", "matches", "finite"];
const OF_COUNTS: &[&str] = &["count", "count-min", "count-max"];
const OF_MEMORY: &[&str] = &["same-as", "differs-from"];
const OF_LOOKS: &[&str] = &["visible", "enabled", "in-view"];

/// The check of an `<Until>` or an `<If>`.
pub(super) fn gate(fields: &mut Fields, within: u64) -> Option<Box<Check>> {
    if fields.element.children.is_empty() {
        fields.lacks("events inside it", Some("to wait for something, use a <Check> with `within`"));
    }
    let check = check(fields, within)?;
    if check.hold.lasts_to_the_end() {
        fields.forbid(
            "duration",
            "must be a time here, since the events inside have to wait for the answer",
            None,
        );
    }
    Some(check)
}

/// `within` is for one that gives none.
pub(super) fn check(fields: &mut Fields, within: u64) -> Option<Box<Check>> {
    let subject = subject(fields);
    if let Some(subject) = &subject {
        refuse_misfits(fields, subject);
    }
    let mut conditions = conditions(fields);
    refuse_contradictions(fields, &conditions);
    if conditions.is_empty() {
        conditions.push(Condition::Exists(true));
    }
    let fps = fields.fps;
    let hold = |text: &str| match text.trim().to_ascii_lowercase().as_str() {
        "rest" => Ok(Hold::Rest),
        "always" => Ok(Hold::Always),
        _ => time::frames(text, fps).map(Hold::Frames),
    };
    let check = Check {
        conditions,
        tolerance: tolerance(fields),
        within: fields.time("within").unwrap_or(within),
        hold: fields.get("duration", hold).unwrap_or(Hold::Frames(0)),
        each: fields.get("each", values::flag).unwrap_or(false),
        minus: fields.get("minus", values::name),
        message: fields.string("message"),
        is_recorded: fields.get("recorded", values::flag).unwrap_or(false),
        subject: subject?,
    };
    if check.hold == Hold::Always {
        let help = "to wait for the subject and then require it, use duration=\"rest\"";
        fields.forbid("within", "has nothing to wait for under duration=\"always\"", Some(help));
        if check.asks_only_for_existence() {
            let help = "add a condition, or use duration=\"rest\"";
            fields.forbid(
                "duration",
                "passes over a missing subject, so this check could not fail",
                Some(help),
            );
        }
    }
    Some(Box::new(check))
}

pub(super) fn tolerance(fields: &mut Fields) -> f64 {
    if fields.any_of(&["equals", "not"]).or(fields.any_of(OF_MEMORY)).is_none() {
        fields.forbid("tolerance", "applies to `equals`, `not`, `same-as` and `differs-from`", None);
    }
    tolerance_of(fields)
}

pub(super) fn tolerance_of(fields: &mut Fields) -> f64 {
    let tolerance = |text: &str| match values::number::<f64>(text)? {
        negative if negative < 0.0 => Err(values::ValueError::new("is negative")),
        tolerance => Ok(tolerance),
    };
    fields.get("tolerance", tolerance).unwrap_or(0.0)
}

pub(super) fn conditions(fields: &mut Fields) -> Vec<Condition> {
    let bound = |text: &str| -> Read<String> { values::number::<f64>(text).map(|_| text.trim().to_owned()) };
    let conditions = [
        fields.string("equals").map(Condition::Equals),
        fields.string("not").map(Condition::Not),
        fields.get("above", bound).map(Condition::Above),
        fields.get("below", bound).map(Condition::Below),
        fields.get("min", bound).map(Condition::Min),
        fields.get("max", bound).map(Condition::Max),
        fields.get("contains", values::filled).map(Condition::Contains),
        fields.get("matches", values::pattern).map(Condition::Matches),
        fields.get("exists", values::flag).map(Condition::Exists),
        fields.get("count", values::any_u64).map(Condition::Count),
        fields.get("count-min", values::any_u64).map(Condition::CountMin),
        fields.get("count-max", values::any_u64).map(Condition::CountMax),
        fields.get("visible", values::flag).map(Condition::Visible),
        fields.get("enabled", values::flag).map(Condition::Enabled),
        fields.get("in-view", values::flag).map(Condition::InView),
        fields.get("finite", values::flag).map(Condition::Finite),
        fields.get("same-as", values::name).map(Condition::SameAs),
        fields.get("differs-from", values::name).map(Condition::DiffersFrom),
    ];
    conditions.into_iter().flatten().collect()
}

/// Refuses the attributes that say nothing about this kind of subject.
fn refuse_misfits(fields: &mut Fields, subject: &Subject) {
    if let Subject::Object(_) = subject {
        for name in OF_VALUES {
            let help = "add `property` or `component`; to check what the object shows, use `text`";
            fields.forbid(name, "needs a value, but the subject is an object", Some(help));
        }
    } else {
        let help = subject.locator().and(Some("to find objects by a component, use `with`"));
        for name in OF_LOOKS.iter() {
            fields.forbid(name, "applies to objects, but the subject is a value", help);
        }
        if fields.any_of(&["property", "resource"]).is_none() {
            let help = help.map(|help| format!("{help}; to count a collection, name it with `property`"));
            for name in OF_COUNTS {
                fields.forbid(
                    name,
                    "applies to objects and collections, but the subject is neither",
                    help.as_deref(),
                );
            }
        }
        if fields.has("property") {
            fields.forbid(
                "exists",
                "applies to an object, a component, a resource or a state as a whole",
                None,
            );
        }
        if [OF_VALUES, OF_COUNTS, OF_LOOKS, OF_MEMORY, &["exists"]]
            .iter()
            .all(|names| fields.any_of(names).is_none())
        {
            fields.lacks("a condition", Some(&format!("add one of {}, exists", OF_VALUES.join(", "))));
        }
    }
    if subject.locator().is_none() {
        fields.forbid("each", "applies to objects", None);
    } else if let Some(single) =
        fields.any_of(OF_COUNTS).filter(|_| !fields.has("property")).or(fields.any_of(&["index"]))
    {
        fields.forbid("each", &format!("cannot be combined with `{single}`"), None);
    }
    if let Some(other) = fields.any_of(OF_MEMORY) {
        fields.forbid("minus", &format!("cannot be combined with `{other}`"), Some("use a check for each"));
    } else if fields.any_of(&OF_VALUES[..6]).or(fields.any_of(OF_COUNTS)).is_none() {
        fields.forbid("minus", "needs a condition on a number or a count", None);
    }
}

/// Refuses conditions that nothing could meet together.
pub(super) fn refuse_contradictions(fields: &mut Fields, conditions: &[Condition]) {
    if conditions.len() > 1 && conditions.contains(&Condition::Exists(false)) {
        fields.forbid("exists", "is false, which leaves nothing for the other conditions to check", None);
    }
    let bounds = conditions.iter().filter_map(|condition| match condition {
        Condition::Above(bound) => Some(("above", true, bound.parse::<f64>().ok()?)),
        Condition::Min(bound) => Some(("min", true, bound.parse().ok()?)),
        Condition::CountMin(bound) => Some(("count-min", true, *bound as f64)),
        Condition::Below(bound) => Some(("below", false, bound.parse().ok()?)),
        Condition::Max(bound) => Some(("max", false, bound.parse().ok()?)),
        Condition::CountMax(bound) => Some(("count-max", false, *bound as f64)),
        _ => None,
    });
    for (lower, _, least) in bounds.clone().filter(|(_, is_lower, _)| *is_lower) {
        if let Some((upper, ..)) = bounds.clone().find(|(_, is_lower, most)| !is_lower && *most < least) {
            fields.forbid(upper, &format!("is less than `{lower}`, so nothing can meet both"), None);
        }
    }
}

pub(super) fn check_clipboard(fields: &mut Fields) -> Action {
    if fields.any_of(OF_VALUES).is_none() {
        fields.lacks("a condition", Some(&format!("add one of {}", OF_VALUES.join(", "))));
    }
    let conditions = conditions(fields);
    refuse_contradictions(fields, &conditions);
    Action::CheckClipboard(Box::new(CheckClipboard {
        conditions,
        tolerance: tolerance(fields),
        within: fields.time("within").unwrap_or(0),
        message: fields.string("message"),
    }))
}

pub(super) fn check_log(fields: &mut Fields) -> Action {
    if fields.any_of(&["contains", "matches", "level"]).is_none() {
        fields.lacks("`contains`, `matches` or `level`", None);
    }
    if fields.has("contains") {
        fields.forbid("matches", "cannot be combined with `contains`", None);
    }
    let exists = fields.get("exists", values::flag).unwrap_or(true);
    if !exists {
        let help = "put a <Wait> above the check";
        fields.forbid("within", "cannot wait for a line that must not be there", Some(help));
    }
    let pattern = match fields.get("matches", values::pattern) {
        Some(pattern) => LogPattern::Matches(pattern),
        None => LogPattern::Contains(fields.get("contains", values::filled).unwrap_or_default()),
    };
    Action::CheckLog(Box::new(CheckLog {
        pattern,
        level: fields.get("level", values::level),
        within: fields.time("within").unwrap_or(0),
        exists,
        message: fields.string("message"),
    }))
}

pub(super) fn check_exit(fields: &mut Fields) -> Action {
    Action::CheckExit {
        code: fields.get("code", |text| values::whole(text, i32::MIN..=i32::MAX)).unwrap_or(0),
        within: fields.patience(),
        message: fields.string("message"),
    }
}

pub(super) fn remember(fields: &mut Fields) -> Option<Action> {
    let name = fields.get("name", values::name).unwrap_or_default();
    Some(Action::Remember { name, subject: Box::new(subject(fields)?) })
}

pub(super) fn watch(fields: &mut Fields) -> Option<Action> {
    Some(Action::Watch { name: fields.get("name", values::name), subject: Box::new(subject(fields)?) })
}

pub(super) fn set(fields: &mut Fields) -> Option<Action> {
    let value = fields.string("value").unwrap_or_default();
    let subject = subject(fields)?;
    if let Subject::Object(_) = subject {
        fields.lacks("the `property` or `component` to set", None);
    }
    Some(Action::Set { subject: Box::new(subject), value })
}

pub(super) fn seed(fields: &mut Fields) -> Action {
    Action::Seed {
        value: fields.get("value", values::any_u64).unwrap_or(0),
        stream: fields.get("stream", values::name),
    }
}

pub(super) fn delta(fields: &mut Fields) -> Action {
    Action::Delta {
        step: fields.get("seconds", time::step).unwrap_or_default(),
        duration: input::duration(fields),
    }
}

pub(super) fn send(fields: &mut Fields) -> Action {
    Action::Send { type_name: fields.get("type", values::name).unwrap_or_default(), ron: ron(fields) }
}

pub(super) fn call(fields: &mut Fields) -> Action {
    Action::Call(Box::new(Call {
        name: fields.get("name", values::name).unwrap_or_default(),
        ron: ron(fields),
        within: fields.time("within").unwrap_or(0),
        message: fields.string("message"),
    }))
}

fn ron(fields: &mut Fields) -> String {
    fields.text().filter(|text| !text.is_empty()).as_deref().unwrap_or(defaults::UNIT_RON).to_owned()
}
