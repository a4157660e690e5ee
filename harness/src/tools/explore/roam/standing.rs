//! What a game has gained and lost for good, as one *context*, and what that is worth.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use retake_protocol::Reading;

use super::archive::Archive;
use super::facts::{Sort, Trait};
use super::thrift::Thrift;
use super::view::View;

/// With fewer, a fact is taken to last.
const LEAST_CHANGES: u32 = 5;
/// A fact lasts if it keeps its values for so many looks. One that has been found fleeting needs twice as many.
const LEAST_DWELL: u32 = 5;
/// A switch that can be reached in so many frames is taken for an option.
const AT_HAND: u64 = 300;
/// The worth of having gained nothing. A gain adds the root of the frames that it takes.
const BASE_WORTH: f64 = 20.0;
/// A route that is longer than this has mostly wandered.
const MOST_DEPTH: u64 = 900;
/// How much a gain counts that can be undone.
const WEIGHT_OF_A_SWITCH: f64 = 0.4;
/// What is left of a standing's worth when one of its counts has run out.
const WORTH_OF_NONE: f64 = 0.7;

/// The hash of the values of all lasting facts.
pub(super) type Context = u64;

#[derive(Clone, Default)]
pub(super) struct Standing {
    pub(super) context: Context,
    /// The values of the lasting facts that have ever changed.
    pub(super) traits: Vec<Trait>,
    /// It grows with each value by how long that takes to reach.
    gains: f64,
    /// 1, less a share for each count that is below its first value.
    pub(super) left: f64,
}

impl Standing {
    pub(super) fn worth(&self) -> f64 {
        self.gains * self.left
    }

    /// Whether something has been gained since then, whatever has been spent on it.
    pub(super) fn has_more_than(&self, before: &Self) -> bool {
        self.traits != before.traits && self.gains > before.gains
    }

    /// Whether something has been lost since then.
    pub(super) fn is_worse_than(&self, before: &Self) -> bool {
        self.context != before.context && self.worth() < before.worth()
    }
}

struct Account {
    /// The value that counts as no change. For the number of some objects it is 0, which is the same as not having met one.
    blank: i64,
    /// The first value of a field that is a count.
    full: Option<i64>,
    /// How many looks have seen another value than the blank one.
    looks: u32,
    changes: u32,
    is_fleeting: bool,
    /// How many changes have led back toward the blank value.
    reversals: u32,
    /// The frames of the shortest route to another value than that.
    nearest: u64,
}

impl Account {
    fn can_be_undone(&self) -> bool {
        self.reversals >= 1 && self.reversals * 6 >= self.changes
    }

    /// Whether it is a switch that is at hand from the start, such as an option.
    fn is_at_hand(&self) -> bool {
        self.can_be_undone() && self.nearest < AT_HAND
    }
}

/// Learns which facts last: a key does, and being in the air does not.
#[derive(Default)]
pub(super) struct Ledger(BTreeMap<u64, Account>);

impl Ledger {
    pub(super) fn see(&mut self, archive: &Archive, view: &View, frames: u64) {
        for (id, reading) in &view.readings {
            let Some(stats) = archive.facts.known.get(id).filter(|stats| stats.sort == Sort::Value) else {
                continue;
            };
            let Some(value) = stats.value(reading) else { continue };
            let account = self.0.entry(*id).or_insert_with(|| {
                let (blank, full) = match *reading {
                    _ if stats.is_number_of_objects() => (0, None),
                    Reading::Whole(count) => (value, Some(count).filter(|count| *count > 0)),
                    _ => (value, None),
                };
                Account {
                    blank,
                    full,
                    looks: 0,
                    changes: 0,
                    is_fleeting: false,
                    reversals: 0,
                    nearest: u64::MAX,
                }
            });
            if value != account.blank {
                (account.looks, account.nearest) =
                    (account.looks.saturating_add(1), account.nearest.min(frames));
            }
        }
        for (id, _) in &view.revised {
            if let Some(account) = self.0.get_mut(id) {
                account.changes = account.changes.saturating_add(1);
            }
        }
        for account in self.0.values_mut().filter(|account| account.changes >= LEAST_CHANGES) {
            let least = LEAST_DWELL * (1 + u32::from(account.is_fleeting));
            account.is_fleeting = account.looks / account.changes < least;
        }
    }

    /// Takes the view after a move that has stayed on its screen, and so has hardly begun a new game.
    pub(super) fn note_reversals(&mut self, archive: &Archive, view: &View) {
        for (id, before) in &view.revised {
            let (Some(account), Some((_, now))) = (self.0.get_mut(id), archive.facts.trait_of(*id, view))
            else {
                continue;
            };
            let is_nearer = match *before {
                Reading::Whole(before) => now.abs_diff(account.blank) < before.abs_diff(account.blank),
                _ => now == account.blank,
            };
            let is_field = !archive.facts.known[id].is_number_of_objects();
            account.reversals = account.reversals.saturating_add((is_nearer && is_field).into());
        }
    }

    pub(super) fn standing(&self, archive: &Archive, thrift: &Thrift, view: &View) -> Standing {
        let (mut standing, mut hasher) =
            (Standing { gains: BASE_WORTH, left: 1.0, ..Standing::default() }, DefaultHasher::new());
        for (id, account) in &self.0 {
            let is_scarce = thrift.scarce.contains(id);
            // Or each mix of options would have the whole map walked again.
            let is_option = account.is_at_hand() && archive.facts.has_hero();
            if !is_scarce && (account.is_fleeting || is_option || thrift.echoes.contains(id)) {
                continue;
            }
            let Some((reading, one)) = view.readings.get(id).zip(archive.facts.trait_of(*id, view)) else {
                continue;
            };
            let share = match (reading, account.full) {
                (&Reading::Whole(count), Some(full)) if count < full => count.max(0) as f64 / full as f64,
                _ => 1.0,
            };
            standing.left *= WORTH_OF_NONE + (1.0 - WORTH_OF_NONE) * share;
            if is_scarce {
                // Or each shot would make the whole game new.
                if (one.1 == 0) != (account.blank == 0) {
                    id.hash(&mut hasher);
                }
                continue;
            }
            if one.1 != account.blank {
                one.hash(&mut hasher);
            }
            if archive.facts.telling.contains(id) {
                standing.traits.push(one);
                let weight = match () {
                    () if share < 1.0 || one.1 == account.blank && account.blank != 0 => 0.0,
                    () if account.can_be_undone() => WEIGHT_OF_A_SWITCH,
                    () => 1.0,
                };
                standing.gains += weight * (archive.depth(one).min(MOST_DEPTH) as f64).sqrt();
            }
        }
        Standing { context: hasher.finish(), ..standing }
    }
}
