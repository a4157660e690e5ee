//! `<Clipboard>` and `<CheckClipboard>`.

use bevy_reflect::PartialReflect;
use retake_format::model::{CheckClipboard, Condition};
use retake_protocol::{Problem, Report};

use super::error::EventError;
use crate::clipboard;
use crate::stage::Stage;
use crate::test_paths::masked;
use crate::value::compare::{self, Patterns, describe};
use crate::value::show::Writer;

pub(super) fn set(stage: &mut dyn Stage, text: &str) -> Result<(), Problem> {
    stage.share_clipboard()?;
    clipboard::set(text);
    stage.share_clipboard()
}

pub(super) fn check(
    stage: &mut dyn Stage,
    check: &CheckClipboard,
    patterns: &mut Patterns,
) -> Result<(), EventError> {
    stage.share_clipboard()?;
    let text = masked(clipboard::text()).into_owned();
    let number = text.trim().parse::<f64>().ok();
    for condition in &check.conditions {
        let is_of_text = match condition {
            Condition::Equals(_) | Condition::Not(_) => check.tolerance == 0.0,
            other => matches!(other, Condition::Contains(_) | Condition::Matches(_)),
        };
        let value: Option<&dyn PartialReflect> =
            if is_of_text { Some(&text) } else { number.as_ref().map(PartialReflect::as_partial_reflect) };
        let meets = |value| compare::meets(stage, value, condition, check.tolerance, patterns);
        if !value.map_or(Ok(false), meets)? {
            let actual = match value {
                _ if text.is_empty() => "it is empty".to_owned(),
                Some(_) => Writer::exact(stage).line(&text),
                None => format!("{}, which is no number", Writer::exact(stage).line(&text)),
            };
            return Err(EventError::mismatch(format!("the clipboard {}", describe(condition)), actual));
        }
    }
    Ok(())
}

/// Tells the harness what the game's next start is to find, unless it has been `told` so.
pub(super) fn hand_on(stage: &mut dyn Stage, told: &mut String) -> Option<Report> {
    stage.share_clipboard().ok()?;
    *told = Some(clipboard::text()).filter(|text| text != told)?;
    Some(Report::Clipboard(told.clone()))
}
