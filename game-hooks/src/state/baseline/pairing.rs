//! Finding the recorded objects among the present ones, on a frame that differs.
//!
//! Until then the two runs were the same, so an object is known by its frame of birth and the values that it had then.

use std::collections::BTreeMap;

use retake_format::baseline::{Change, Content, Values};

use super::Moment;
use crate::maps::HashMap;
use crate::state::digest::Digest;
use crate::state::table::Cell;

/// What a reference to an object that is gone holds.
pub(super) const NO_OBJECT: &str = "-> nothing";
/// How many objects are tried as the partner of one. Most runs spawn in the same order, so the first will do.
const MOST_TRIED: usize = 128;

/// A field: the index of its compared column, and the hash of its indexes and keys.
pub(super) type FieldKey = (usize, u64);

/// A recorded object on this frame.
pub(super) struct Recalled<'a> {
    pub(super) life: usize,
    /// The last change of each field, with its frame.
    pub(super) cells: BTreeMap<FieldKey, (u64, &'a Change)>,
}

/// A present object.
pub(super) struct Present<'a> {
    pub(super) slot: usize,
    pub(super) cells: BTreeMap<FieldKey, &'a Cell>,
}

#[derive(Default)]
pub(super) struct Pairing<'a> {
    pub(super) pairs: Vec<(Recalled<'a>, Present<'a>)>,
    /// With the slot of the object that it was, if that has just gone.
    pub(super) missing: Vec<(Recalled<'a>, Option<usize>)>,
    /// With the life that it was, if that has just ended. The others are new, or were never stored.
    pub(super) unpaired: Vec<(Present<'a>, Option<usize>)>,
}

impl<'a> Recalled<'a> {
    fn of(values: &'a Values, life: usize, frame: u64) -> Self {
        let key = |change: &Change| {
            let field = &values.fields[change.field as usize];
            (field.column as usize, field.salt)
        };
        let past = values.lives[life].timed_changes().take_while(|(at, _)| *at <= frame);
        let mut cells = BTreeMap::new();
        for (at, change) in past {
            cells.insert(key(change), (at, change));
        }
        Self { life, cells }
    }

    /// How many of its known values the other has, and how many it lacks. References say nothing before all are paired.
    fn likeness(&self, other: &Present<'_>) -> (usize, usize) {
        let (mut alike, mut unlike) =
            (0, other.cells.keys().filter(|key| !self.cells.contains_key(key)).count());
        for (key, (_, change)) in &self.cells {
            match (&change.content, other.cells.get(key).map_or(&Content::Absent, |cell| &cell.content)) {
                (Content::Unstored, _) | (Content::Object(_) | Content::Word(_), Content::Object(_)) => {}
                (was, is) if was == is => alike += 1,
                _ => unlike += 1,
            }
        }
        (alike, unlike)
    }

    /// Whether the other has another tag or text, and lacks one of its types too.
    fn is_stranger(&self, other: &Present<'_>) -> bool {
        let lacks = |is_wanted: fn(&Content) -> bool| {
            self.cells.iter().any(|(key, (_, change))| {
                is_wanted(&change.content)
                    && other.cells.get(key).is_none_or(|cell| cell.content != change.content)
            })
        };
        lacks(|content| matches!(content, Content::Text(_))) && lacks(|content| *content == Content::Present)
    }
}

impl<'a> Pairing<'a> {
    /// `compared_as` gives the compared column of each of the table's.
    pub(super) fn of(
        moment: &Moment<'a>,
        digest: &Digest,
        values: &'a Values,
        compared_as: &[Option<usize>],
    ) -> Self {
        let (table, frame) = (moment.table, moment.frame);
        let mut groups = BTreeMap::<(u64, u16), (Vec<Recalled<'a>>, Vec<Present<'a>>)>::new();
        // The resources are one object, whatever they began with.
        let birth = |index: usize, birth: (u64, u16)| if index == 0 { (u64::MAX, 0) } else { birth };
        let mut just_ended = HashMap::<(u64, u16), Vec<usize>>::default();
        for (index, life) in values.lives.iter().enumerate() {
            if life.is_alive_on(frame) {
                groups
                    .entry(birth(index, (life.born, life.key)))
                    .or_default()
                    .0
                    .push(Recalled::of(values, index, frame));
            } else if life.death.is_some_and(|(death, _)| death == frame) {
                just_ended.entry((life.born, life.key)).or_default().push(index);
            }
        }
        let mut rows = Vec::from_iter(table.living());
        rows.sort_by_key(|(_, row)| row.serial);
        for (slot, row) in rows {
            let keyed = |cell: &'a Cell| {
                let info = table.fields.info(cell.field);
                let is_stored = digest.admits(table, cell) && !(info.is_folded && cell.target().is_some());
                Some(((compared_as[info.column].filter(|_| is_stored)?, info.salt), cell))
            };
            let present = Present { slot, cells: row.cells().filter_map(keyed).collect() };
            groups.entry(birth(slot, digest.entries[slot].birth)).or_default().1.push(present);
        }

        let mut just_gone = HashMap::<(u64, u16), Vec<usize>>::default();
        for &slot in &table.gone {
            just_gone.entry(digest.entries[slot].birth).or_default().push(slot);
        }
        let (mut pairing, mut newborn) = (Self::default(), (Vec::new(), Vec::new()));
        for (birth, mut group) in groups {
            pairing.pair(&mut group, |_, unlike, _| unlike == 0);
            if birth.0 == frame {
                newborn.0.append(&mut group.0);
                newborn.1.append(&mut group.1);
            }
            pairing.pair(&mut group, |_, _, _| true);
            pairing
                .missing
                .extend(group.0.into_iter().map(|old| (old, just_gone.get_mut(&birth).and_then(Vec::pop))));
            pairing
                .unpaired
                .extend(group.1.into_iter().map(|new| (new, just_ended.get_mut(&birth).and_then(Vec::pop))));
        }
        newborn.0.sort_by_key(|old| old.life);
        newborn.1.sort_by_key(|new| table.rows[new.slot].serial);
        pairing.pair(&mut newborn, |alike, unlike, is_stranger| {
            alike > 0 && alike * 3 >= unlike && !is_stranger
        });
        pairing.missing.extend(newborn.0.into_iter().map(|old| (old, None)));
        pairing.unpaired.extend(newborn.1.into_iter().map(|new| (new, None)));
        pairing.pairs.sort_by_key(|(old, _)| old.life);
        pairing
    }

    /// Takes out each recorded object with the present one that is most like it, if so many alike and unlike values will do.
    fn pair(
        &mut self,
        (recorded, present): &mut (Vec<Recalled<'a>>, Vec<Present<'a>>),
        will_do: fn(usize, usize, bool) -> bool,
    ) {
        present.reverse();
        for old in std::mem::take(recorded) {
            let mut best: Option<(usize, usize)> = None;
            for (at, new) in present.iter().enumerate().rev().take(MOST_TRIED) {
                let (alike, unlike) = old.likeness(new);
                if will_do(alike, unlike, unlike > 0 && old.is_stranger(new))
                    && best.is_none_or(|(_, least)| unlike < least)
                {
                    best = Some((at, unlike));
                }
                if unlike == 0 && best.is_some() {
                    break;
                }
            }
            match best {
                Some((at, _)) => self.pairs.push((old, present.remove(at))),
                None => recorded.push(old),
            }
        }
        present.reverse();
    }
}
