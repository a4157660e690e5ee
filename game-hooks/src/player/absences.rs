//! Checks that hold by finding nothing. A misspelt one would do so in any game.

use std::collections::VecDeque;

use retake_format::model::{Action, Locator, Replay};
use retake_protocol::{Failure, Problem, Site};

use super::checker;
use crate::find::{self, HiddenText};
use crate::maps::{HashMap, HashSet};
use crate::stage::Stage;

/// So many names are looked for on each frame. More take turns.
const SOUGHT_AT_ONCE: usize = 64;

#[derive(Clone, Default)]
pub(super) struct Absences {
    /// Names that matter if they never match, and have not so far.
    unseen: VecDeque<Locator>,
    seen: HashSet<Locator>,
    /// The first check of each name that has held without it.
    held: Vec<Absence>,
    by_name: HashMap<Locator, usize>,
}

#[derive(Clone)]
struct Absence {
    site: Site,
    name: Locator,
    /// What was there instead, and on which frame.
    lookalike: Option<(Locator, u64)>,
}

/// The part of a locator that can be misspelt without anybody noticing.
fn name_in(locator: &Locator) -> Option<Locator> {
    let name = Locator { with: Vec::new(), index: None, ..locator.clone() };
    (name != Locator::default()).then_some(name)
}

fn is_there(stage: &dyn Stage, name: &Locator) -> bool {
    find::count(stage, name, HiddenText::Find).is_ok_and(|count| count > 0)
}

pub(super) fn misspelt(name: &Locator, lookalike: &Locator) -> Problem {
    let unless = if name.text.is_some() { ". If you mean both spellings, use `text-matches`" } else { "" };
    Problem::Unplayable {
        reason: format!("{lookalike} is there, and {name} never matched anything"),
        remedy: Some(format!(
            "they differ only in case, spacing or punctuation: spell it as the game does{unless}"
        )),
    }
}

impl Absences {
    pub(super) fn of(replay: &Replay) -> Self {
        let (excused, mut known) = (replay.settings.known_failure.is_some(), HashSet::default());
        let names = replay.events().filter_map(|event| {
            let check = event.action.condition()?;
            let matters =
                excused || checker::may_hold_by_none(check) || matches!(event.action, Action::If(_));
            name_in(check.subject.locator().filter(|_| matters)?)
        });
        Self { unseen: names.filter(|name| known.insert(name.clone())).collect(), ..Self::default() }
    }

    pub(super) fn look_for_unseen(&mut self, stage: &dyn Stage) {
        for _ in 0..self.unseen.len().min(SOUGHT_AT_ONCE) {
            match self.unseen.pop_front() {
                Some(name) if is_there(stage, &name) => _ = self.seen.insert(name),
                name => self.unseen.extend(name),
            }
        }
    }

    pub(super) fn has_seen(&self, locator: &Locator) -> bool {
        name_in(locator).is_some_and(|name| self.seen.contains(&name))
    }

    /// Notes that a check has held which needs no object, or that an `If` has done without one.
    pub(super) fn note(&mut self, stage: &dyn Stage, locator: &Locator, frame: u64, site: impl Fn() -> Site) {
        let Some(name) = name_in(locator).filter(|name| !self.seen.contains(name)) else { return };
        if is_there(stage, &name) {
            self.seen.insert(name);
            return;
        }
        let index = *self.by_name.entry(name).or_insert_with_key(|name| {
            self.held.push(Absence { site: site(), name: name.clone(), lookalike: None });
            self.held.len() - 1
        });
        let absence = &mut self.held[index];
        if absence.lookalike.is_none()
            && let Some(lookalike) = find::lookalike(stage, locator)
        {
            (absence.site, absence.lookalike) = (site(), Some((lookalike, frame)));
        }
    }

    fn never_seen(&self) -> impl Iterator<Item = &Absence> {
        self.held.iter().filter(|absence| !self.seen.contains(&absence.name))
    }

    /// Only the end shows that the game does not have both spellings.
    pub(super) fn failures(&self) -> impl Iterator<Item = Failure> {
        self.never_seen().filter_map(|Absence { site, name, lookalike }| {
            let (lookalike, frame) = lookalike.as_ref()?;
            Some(Failure::new(site.clone(), *frame, misspelt(name, lookalike)))
        })
    }

    pub(super) fn warnings(&self, stage: &dyn Stage) -> impl Iterator<Item = (Site, String)> {
        self.never_seen().filter(|absence| absence.lookalike.is_none()).map(
            |Absence { site, name, .. }| {
                let near = find::near_misses(stage, name);
                let hint = near.first().map(|near| format!("; did you mean {near}?")).unwrap_or_default();
                (
                    site.clone(),
                    format!("nothing matched {name} in the whole run, so it may be misspelt{hint}"),
                )
            },
        )
    }
}
