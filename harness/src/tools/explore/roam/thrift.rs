//! Which counts are scarce, and which controls spend them.

use std::collections::{BTreeMap, BTreeSet};

use retake_protocol::Reading;

use super::view::View;

/// A control that lowers a count on this share of its presses spends it. A cooldown makes many presses do nothing.
const LEAST_SHARE: f64 = 0.3;
const LEAST_FALLS: u32 = 2;
/// It must do so this many times as often as all other moves.
const LEAST_LEAD: f64 = 5.0;
const MOST_COUNTS: usize = 2048;
const MOST_COMPANIONS: usize = 128;

/// What one control has done to one count.
#[derive(Clone, Copy, Default)]
struct Tally {
    presses: u32,
    /// Those at which there was some left.
    chances: u32,
    falls: u32,
    /// Only those by one, since a new game gives all back.
    rises: u32,
}

#[derive(Default)]
struct Count {
    /// By control. `None` stands for moves that press none.
    tallies: BTreeMap<Option<usize>, Tally>,
    falls: u32,
    /// How often each other fact has changed as it fell.
    companions: BTreeMap<u64, u32>,
}

impl Count {
    /// None if a control gives it back, as for the row of a menu.
    fn spenders(&self) -> Vec<usize> {
        let share = |part: u32, all: u32| f64::from(part) / f64::from(all.max(1));
        let is_free =
            |tally: &Tally| tally.rises >= LEAST_FALLS && share(tally.rises, tally.presses) >= LEAST_SHARE;
        if self.falls < LEAST_FALLS || self.tallies.values().any(is_free) {
            return Vec::new();
        }
        let chances: u32 = self.tallies.values().map(|tally| tally.chances).sum();
        let spends = |tally: &Tally| {
            let otherwise = share(self.falls - tally.falls, chances - tally.chances);
            tally.falls >= LEAST_FALLS
                && share(tally.falls, tally.chances) >= LEAST_SHARE.max(otherwise * LEAST_LEAD)
        };
        self.tallies.iter().filter(|(_, tally)| spends(tally)).filter_map(|(control, _)| *control).collect()
    }
}

#[derive(Default)]
pub(super) struct Thrift {
    counts: BTreeMap<u64, Count>,
    pub(super) spenders: BTreeSet<usize>,
    pub(super) scarce: BTreeSet<u64>,
    /// The facts that only show a scarce count again, such as its text on the screen.
    pub(super) echoes: BTreeSet<u64>,
}

impl Thrift {
    /// Takes the view after a move that has pressed no other control than this, and has stayed on its screen.
    pub(super) fn learn(&mut self, control: Option<usize>, view: &View) {
        let mut has_changed = false;
        for (id, reading) in &view.readings {
            let &Reading::Whole(now) = reading else { continue };
            if self.counts.len() >= MOST_COUNTS && !self.counts.contains_key(id) {
                continue;
            }
            let before = match view.revised.iter().find(|(revised, _)| revised == id) {
                Some(&(_, Reading::Whole(before))) => before,
                _ => now,
            };
            let count = self.counts.entry(*id).or_default();
            let (tally, has_fallen) = (count.tallies.entry(control).or_default(), before > 0 && now < before);
            tally.presses += 1;
            tally.chances += u32::from(before > 0);
            tally.falls += u32::from(has_fallen);
            tally.rises += u32::from(before.checked_add(1) == Some(now));
            if has_fallen {
                count.falls += 1;
                for (other, _) in &view.revised {
                    if count.companions.len() < MOST_COMPANIONS || count.companions.contains_key(other) {
                        *count.companions.entry(*other).or_default() += 1;
                    }
                }
            }
            has_changed |= now != before;
        }
        if has_changed {
            self.review();
        }
    }

    fn review(&mut self) {
        (self.spenders, self.scarce, self.echoes) = Default::default();
        for (id, count) in &self.counts {
            let spenders = count.spenders();
            if !spenders.is_empty() {
                self.spenders.extend(spenders);
                self.scarce.insert(*id);
                let echoes = count.companions.iter().filter(|(_, times)| **times * 4 > count.falls * 3);
                self.echoes.extend(echoes.map(|(other, _)| *other));
            }
        }
    }
}
