//! Suggestions for a locator that finds nothing.

use std::collections::BTreeSet;

use retake_format::model::{Locator, TagPart};
use retake_format::suggest::nearest;

use super::{HiddenText, all, ancestors, count, descends_from, path, sort};
use crate::stage::Stage;

/// What the author of a locator that finds nothing may have meant, as attributes.
pub(crate) fn near_misses(stage: &dyn Stage, locator: &Locator) -> Vec<String> {
    if let Some(index) = locator.index {
        let unindexed = Locator { index: None, ..locator.clone() };
        let count = count(stage, &unindexed, HiddenText::Skip).unwrap_or(0);
        if (1..=index as usize).contains(&count) {
            return vec![format!("index=\"{}\"", count - 1)];
        }
    }
    let mut near = Vec::new();
    if let Some(pattern) = &locator.tag {
        near.extend(
            near_tags(stage, &pattern.0)
                .into_iter()
                .map(|tag| format!("tag=\"{}\"", retake_format::attribute_value(&tag))),
        );
    }
    if let Some(role) = &locator.role {
        let objects = [stage.objects(), stage.widgets()].concat().into_iter();
        let roles = BTreeSet::from_iter(objects.filter_map(|object| stage.role(object)));
        if !roles.contains(role) {
            near.extend(
                nearest(role, roles.iter().map(String::as_str), 3)
                    .iter()
                    .map(|role| format!("role=\"{role}\"")),
            );
        }
    }
    if let Some(text) = locator.text.as_ref().or(locator.text_matches.as_ref()) {
        // Beside a tag or a component, whatever those objects do show is the best clue.
        let rest = Locator { text: None, text_matches: None, index: None, ..locator.clone() };
        let scoped = rest != Locator::default();
        let owners =
            if scoped { all(stage, &rest, HiddenText::Skip).unwrap_or_default() } else { Vec::new() };
        let mut shown = stage.text_objects();
        shown.retain(|&object| {
            let owned =
                || std::iter::once(object).chain(ancestors(stage, object)).any(|up| owners.contains(&up));
            stage.hidden_by(object).is_none() && (!scoped || owned())
        });
        sort(stage, &mut shown);
        let texts: Vec<String> =
            shown.iter().filter_map(|&object| Some(Locator::normalise_text(&stage.text(object)?))).collect();
        let labels = owners.iter().filter(|_| locator.role.is_some()).filter_map(|&owner| stage.label(owner));
        let texts = Vec::from_iter(labels.chain(texts));
        let mut alike = nearest(text, texts.iter().map(String::as_str), 3);
        if alike.is_empty() && scoped {
            alike = texts.into_iter().take(3).collect();
        }
        near.extend(
            alike.into_iter().map(|text| format!("text=\"{}\"", retake_format::attribute_value(&text))),
        );
    }
    near
}

fn near_tags(stage: &dyn Stage, parts: &[TagPart]) -> Vec<String> {
    let objects = stage.objects();
    let tags = || objects.iter().filter_map(|&object| stage.tag(object));
    let written: Vec<String> = parts.iter().map(TagPart::to_string).collect();
    match parts.iter().position(|part| !tags().any(|tag| part.matches(tag))) {
        Some(wrong) => {
            let mend = |tag: String| {
                let mut mended = written.clone();
                mended[wrong] = TagPart::literal(&tag).to_string();
                mended.join("/")
            };
            nearest(&written[wrong].replace('*', ""), tags(), 3).into_iter().map(mend).collect()
        }
        // Every tag exists, so they may be nested in another way.
        None => parts.split_last().map_or_else(Vec::new, |(last, above)| {
            let mut found = stage.tagged(last);
            found.retain(|&object| !descends_from(stage, object, above));
            sort(stage, &mut found);
            found.into_iter().take(3).map(|object| path(stage, object)).collect()
        }),
    }
}
