//! The checks of a whole layout, and of leaks.

use super::fields::Fields;
use super::subjects::{locator, tag_or_type};
use super::values;
use crate::defaults;
use crate::model::{Action, CheckLayout, CheckLeaks};

pub(super) fn check_layout(fields: &mut Fields) -> Action {
    let objects = |text: &str| values::list(text)?.iter().map(|item| tag_or_type(item)).collect();
    Action::CheckLayout(Box::new(CheckLayout {
        root: locator(fields),
        exclude: fields.get("exclude", objects).unwrap_or_default(),
        within: fields.time("within").unwrap_or(0),
        message: fields.string("message"),
    }))
}

pub(super) fn check_leaks(fields: &mut Fields) -> Action {
    if fields.element.children.is_empty() {
        fields.lacks("events inside it", Some("put in those that leave a screen and come back to it"));
    }
    let exclude = fields.get("exclude", values::list).unwrap_or_default();
    if ["entities", "observers", "assets"].iter().all(|word| exclude.iter().any(|name| name == word)) {
        fields.forbid("exclude", "leaves out everything, so this check could not fail", None);
    }
    Action::CheckLeaks(Box::new(CheckLeaks {
        exclude,
        within: fields.time("within").unwrap_or(defaults::tidying(fields.fps)),
        message: fields.string("message"),
    }))
}
