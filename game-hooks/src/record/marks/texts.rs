//! The texts on screen that have changed since the last mark, which is what a person would check first.

use retake_format::model::{Check, Condition, Locator, Subject};

use super::holders::{self, Holder, Source};
use crate::catalog::Dependencies;
use crate::find::{self, HiddenText};
use crate::maps::{HashMap, HashSet};
use crate::stage::{ObjectId, Stage};

const MOST_TEXTS: usize = 4;
const LONGEST_TEXT: usize = 80;

pub(super) struct Texts {
    /// Those that were shown at the last mark.
    marked: HashSet<String>,
    /// What each object showed then, or when it was first seen since.
    first_seen: HashMap<ObjectId, String>,
}

/// In hierarchy order.
fn shown(stage: &dyn Stage) -> Vec<(ObjectId, String)> {
    let mut objects = stage.text_objects();
    objects.retain(|&object| stage.hidden_by(object).is_none());
    find::sort(stage, &mut objects);
    let texts = objects
        .into_iter()
        .filter_map(|object| Some((object, Locator::normalise_text(&stage.text(object)?))));
    texts
        .filter(|(_, text)| (1..=LONGEST_TEXT).contains(&text.chars().count()) && !text.contains('\0'))
        .collect()
}

impl Texts {
    pub(super) fn of(stage: &dyn Stage) -> Self {
        let first_seen = HashMap::from_iter(shown(stage));
        Self { marked: first_seen.values().cloned().collect(), first_seen }
    }

    pub(super) fn notice_newcomers(&mut self, stage: &dyn Stage) {
        for (object, text) in shown(stage) {
            self.first_seen.entry(object).or_insert(text);
        }
    }

    /// Checks that hold now. A text that has taken another's place, such as a score, comes before one that has appeared.
    pub(super) fn mark(&mut self, stage: &dyn Stage, dependencies: &Dependencies) -> Vec<Check> {
        let mut before = std::mem::replace(self, Self::of(stage));
        // A game with its own loop may give an object's id to another, whose text has not changed at all.
        let is_rewritten = |object: &ObjectId, text: &String| {
            before.first_seen.get(object).is_some_and(|old| old != text && !self.marked.contains(old))
        };
        let mut changed = shown(stage);
        changed.sort_by_key(|(object, text)| !is_rewritten(object, text));
        changed.retain(|(object, text)| before.marked.insert(text.clone()) || is_rewritten(object, text));
        let names = holders::all(stage, dependencies).into_iter().filter_map(|entry| match entry {
            (Holder::Object(name), Source::Object(object)) => Some((object, name)),
            _ => None,
        });
        let (names, mut written) = (HashMap::<ObjectId, holders::Name>::from_iter(names), HashSet::default());
        let locators = changed.into_iter().map(|(object, text)| Locator {
            text: Some(text),
            ..names.get(&object).map(holders::Name::locator).unwrap_or_default()
        });
        let is_found =
            |locator: &Locator| find::count(stage, locator, HiddenText::Skip).is_ok_and(|count| count > 0);
        let check = |locator: Locator| Check {
            is_recorded: true,
            ..Check::new(Subject::Object(locator), Condition::Exists(true))
        };
        locators
            .filter(|locator| is_found(locator) && written.insert(locator.clone()))
            .take(MOST_TEXTS)
            .map(check)
            .collect()
    }
}
