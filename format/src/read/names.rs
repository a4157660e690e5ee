//! The rules about names that only a whole replay shows.

#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::collections::{BTreeSet, HashMap};

use super::builder::Builder;
use super::values::hint;
use crate::model::{Action, Check, Event, StripId};
use crate::source::Place;

impl Builder<'_> {
    /// Refuses a `minus`, a `same-as` or a `differs-from` that no `Remember` answers.
    pub(super) fn check_remembered_names(&mut self) {
        let replay = &self.replay;
        let kept = replay.events().filter_map(|event| {
            let Action::Remember { name, .. } = &event.action else { return None };
            Some(name.as_str())
        });
        let kept: BTreeSet<&str> = kept.collect();
        let mut visited = vec![false; replay.strips.len()];
        let first_visit = |strip: StripId| !std::mem::replace(&mut visited[strip.0 as usize], true);
        walk(&replay.strips, first_visit, |event, chain, _| {
            let needed = event.action.condition().into_iter().flat_map(Check::remembered_names);
            for name in needed.filter(|name| !kept.contains(name)) {
                let help = hint(name, kept.iter().copied())
                    .unwrap_or_else(|| format!("put <Remember name=\"{name}\" …/> above it"));
                self.files.report_at(
                    event.place,
                    format!("nothing is remembered as `{name}`"),
                    Some(help),
                    chain,
                );
            }
        });
    }

    /// Refuses goldens that would be the same file, also where letter case does not count.
    pub(super) fn check_goldens(&mut self) {
        let mut taken: HashMap<(String, &str), Place> = HashMap::new();
        // The second visit to a strip finds all that further ones could.
        let mut visits = vec![0_u8; self.replay.strips.len()];
        let worth_a_visit = |strip: StripId| {
            let visits = &mut visits[strip.0 as usize];
            *visits = visits.saturating_add(1);
            *visits <= 2 && self.extents[strip.0 as usize].has_goldens
        };
        walk(&self.replay.strips, worth_a_visit, |event, chain, repeated| {
            let Some((name, ending)) = event.action.golden() else { return };
            let help = match taken.insert((name.to_lowercase(), ending), event.place) {
                // The name was wrong, or is a parameter without a value.
                _ if name.is_empty() => return,
                _ if repeated => "it is inside a strip with `repeat`, or an <Until>; move it out".to_owned(),
                Some(first) if first == event.place => {
                    "its strip is included more than once; make the name a parameter".to_owned()
                }
                Some(first) => format!("the other is at {}", self.files.span(first)),
                None => return,
            };
            self.files.report_at(event.place, format!("two goldens are named `{name}`"), Some(help), chain);
        });
    }
}

/// Visits events in document order, with the includes that lead there and whether a `repeat` does.
pub(super) fn walk(
    strips: &[Vec<Event>],
    mut enter: impl FnMut(StripId) -> bool,
    mut visit: impl FnMut(&Event, &[Place], bool),
) {
    let mut chain = Vec::new();
    let mut open = vec![(strips[0].iter(), 0, false)];
    while let Some((events, includes, repeated)) = open.last_mut() {
        let Some(event) = events.next() else {
            open.pop();
            continue;
        };
        chain.truncate(*includes);
        visit(event, &chain, *repeated);
        if let Some(children) = event.children.filter(|children| enter(*children)) {
            let repeated =
                *repeated || event.action.repeats() > 1 || matches!(event.action, Action::Until(_));
            chain.extend(
                matches!(event.action, Action::Strip { include: Some(_), .. }).then_some(event.place),
            );
            open.push((strips[children.0 as usize].iter(), chain.len(), repeated));
        }
    }
}
