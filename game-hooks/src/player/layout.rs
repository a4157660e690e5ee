//! `<CheckLayout>`.

use retake_format::model::CheckLayout;
use retake_protocol::Problem;

use super::error::EventError;
use crate::find::{self, HiddenText};
use crate::maps::HashSet;
use crate::stage::{ObjectId, Stage};

pub(super) fn check(stage: &dyn Stage, check: &CheckLayout) -> Result<(), EventError> {
    let root = check.root.as_ref().map(|root| find::one(stage, root, HiddenText::Skip)).transpose()?;
    let mut excluded = HashSet::default();
    for locator in &check.exclude {
        match find::unordered(stage, locator, HiddenText::Find) {
            // No object has a type that the game has yet to use.
            Err(Problem::UnknownType { .. }) => {}
            found => excluded.extend(found?),
        }
    }
    let is_wanted = |object: ObjectId| {
        let lineage = || std::iter::once(object).chain(find::ancestors(stage, object));
        root.is_none_or(|root| lineage().any(|link| link == root))
            && !lineage().any(|link| excluded.contains(&link))
    };
    let survey = stage.survey_layout(&is_wanted);
    if survey.seen == 0 {
        let mut error =
            EventError::mismatch("a text or a button to check".to_owned(), "none is shown".to_owned());
        error.notes.extend((!stage.widgets().is_empty()).then(|| UNCHECKED_WIDGETS.to_owned()));
        return Err(root.into_iter().fold(error, EventError::about));
    }
    if survey.flaws.is_empty() { Ok(()) } else { Err(Problem::Layout { flaws: survey.flaws }.into()) }
}

pub(super) const UNCHECKED_WIDGETS: &str =
    "the layout of widgets that are no entities, such as egui's, is not checked";
