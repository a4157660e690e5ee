//! A table's hashes: one for each column, and one for each layer. Users store them, so they must never change: see
//! docs/stored-formats.md.
//!
//! All are sums over objects, so that no id and no order of spawning counts. A layer's sum ties each object's values to each
//! other and to those of the objects that it refers to.

mod frames;

use std::collections::BTreeSet;
use std::sync::Arc;

use retake_format::baseline::{Content, Layer, blend, unnumbered};

pub(crate) use self::frames::FrameHasher;
use super::table::{Cell, Origin, Row, Table, key_of};
use crate::catalog::Nature;
use crate::maps::HashMap;
use crate::stage::{ObjectId, Property, Sight};

const GAMEPLAY: usize = Layer::Gameplay as usize;
const LOOKS: usize = Layer::Looks as usize;
const SOUNDS: usize = Layer::Sounds as usize;

/// How an object counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Standing {
    /// It is gone, or excluded.
    #[default]
    None,
    /// Nothing of it could be noticed, but for a sound.
    Unseen,
    /// It is shown, or something that counts refers to it.
    Scenery,
    /// It has a tag or a type of the game's, or shows a text.
    Actor,
}

#[derive(Clone)]
pub(crate) struct Digest {
    /// Which layers count.
    pub(crate) layers: [bool; 3],
    /// By column: the hash of the name under which it counts, if it does.
    pub(crate) salts: Vec<Option<u64>>,
    /// The tags that count, as [`family`] gives them. `None` for all.
    tags: Option<Arc<BTreeSet<String>>>,
    /// Whether a tag counts, by the hash of its cell.
    known_tags: HashMap<u64, bool>,
    /// By slot.
    pub(crate) entries: Vec<Entry>,
    pub(crate) column_sums: Vec<u64>,
    pub(crate) layer_sums: [u64; 3],
}

/// What one row comes to.
#[derive(Clone, Default)]
pub(crate) struct Entry {
    serial: u64,
    /// The frame of the first sample that has it, and a hash of its gameplay there.
    pub(crate) birth: (u64, u16),
    pub(crate) standing: Standing,
    ties: Ties,
    /// The slot of each reference's target.
    targets: Vec<Option<usize>>,
    /// With each one's column.
    hashes: Vec<(usize, Layer, u64)>,
    sums: [u64; 3],
}

/// All that decides the standings.
#[derive(Clone, Default, PartialEq)]
struct Ties {
    /// A bit for each.
    natures: u8,
    parent: Option<ObjectId>,
    sight: Sight,
    is_excluded: bool,
    references: Vec<(Layer, u64, ObjectId)>,
}

/// What an object has from its ancestors.
#[derive(Clone, Copy, Default)]
struct Inherited {
    is_hidden: bool,
    is_collapsed: bool,
    is_excluded: bool,
}

/// A tag with `#` for its numbers.
pub(crate) fn family(tag: &str) -> String {
    unnumbered(tag).unwrap_or_else(|| tag.to_owned())
}

impl Standing {
    pub(crate) fn counts(self, layer: Layer) -> bool {
        self != Self::None && (self != Self::Unseen || layer == Layer::Sounds)
    }
}

impl Digest {
    pub(crate) fn new(layers: [bool; 3], tags: Option<Arc<BTreeSet<String>>>) -> Self {
        let (salts, known_tags, entries, column_sums, layer_sums) = Default::default();
        Self { layers, salts, tags, known_tags, entries, column_sums, layer_sums }
    }

    /// Has each new column count under its own name.
    pub(crate) fn admit_all(&mut self, table: &Table) {
        let new = &table.fields.columns[self.salts.len()..];
        self.salts.extend(
            new.iter().map(|column| self.layers[column.layer() as usize].then(|| key_of(&column.field))),
        );
    }

    /// Whether a cell is under a name that counts.
    pub(crate) fn admits(&self, table: &Table, cell: &Cell) -> bool {
        self.salts[table.fields.info(cell.field).column].is_some()
            && self
                .known_tags
                .get(&cell.hash)
                .is_none_or(|is_known| *is_known || !table.is_property(cell, Property::TAG))
    }

    /// Takes what the table's last refresh has changed. Each of its columns needs a salt by now. Gives the tags that it has
    /// met for the first time and that do not count.
    pub(crate) fn update(&mut self, table: &Table, frame: u64) -> Vec<String> {
        self.entries.resize_with(table.rows.len(), Entry::default);
        self.column_sums.resize(self.salts.len(), 0);
        let (mut is_rearranged, mut new_tags) = (!table.gone.is_empty(), Vec::new());
        for &slot in &table.gone {
            // The columns that count objects tell of its end. If all its others did, they would be most of the file.
            let counts_objects = |&(column, ..): &(usize, Layer, u64)| {
                let info = &table.fields.columns[column];
                info.field.is_whole_type() || info.field.type_name == Property::TAG.0
            };
            self.entries[slot].hashes.retain(counts_objects);
            self.set_standing(slot, Standing::None);
        }
        for &slot in &table.changed {
            let standing = self.entries[slot].standing;
            self.set_standing(slot, Standing::None);
            is_rearranged |= self.sum_up(table, slot, frame, &mut new_tags);
            self.set_standing(slot, standing);
        }
        if is_rearranged {
            for (slot, standing) in self.standings(table).into_iter().enumerate() {
                self.set_standing(slot, standing);
            }
        }
        if is_rearranged || !table.changed.is_empty() {
            self.layer_sums = self.sum_layers();
        }
        new_tags
    }

    fn set_standing(&mut self, slot: usize, standing: Standing) {
        let entry = &mut self.entries[slot];
        let before = std::mem::replace(&mut entry.standing, standing);
        for &(column, layer, hash) in entry.hashes.iter().filter(|_| before != standing) {
            let sum = &mut self.column_sums[column];
            match (before.counts(layer), standing.counts(layer)) {
                (false, true) => *sum = sum.wrapping_add(hash),
                (true, false) => *sum = sum.wrapping_sub(hash),
                _ => {}
            }
        }
    }

    /// Says whether any standing may have changed.
    fn sum_up(&mut self, table: &Table, slot: usize, frame: u64, new_tags: &mut Vec<String>) -> bool {
        let (row, entry) = (&table.rows[slot], &mut self.entries[slot]);
        let Row { parent, sight, is_excluded, .. } = *row;
        let mut ties = Ties {
            natures: u8::from(row.has_withheld_type) << Nature::Owned as u8,
            parent,
            sight,
            is_excluded,
            references: Vec::with_capacity(entry.targets.len()),
        };
        entry.hashes.clear();
        entry.sums = [0; 3];
        for part in &row.parts {
            for cell in &part.cells {
                let column = table.fields.info(cell.field).column;
                let noticed = table.fields.columns[column].root.noticed;
                let mut salt = self.salts[column];
                if let (None, Nature::Marked, Content::Text(tag), Some(known)) =
                    (part.key, noticed.nature, &cell.content, &self.tags)
                {
                    let is_known = *self.known_tags.entry(cell.hash).or_insert_with(|| {
                        let is_known = known.contains(&family(tag));
                        new_tags.extend((!is_known).then(|| family(tag)));
                        is_known
                    });
                    salt = salt.filter(|_| is_known);
                }
                // A new type of the game's makes nothing of an object, until the baseline is blessed again.
                if salt.is_some() || !matches!(noticed.nature, Nature::Marked | Nature::Owned) {
                    ties.natures |= 1 << noticed.nature as u8;
                }
                let Some(salt) = salt else { continue };
                let (hash, sum) = (blend(cell.hash, salt), &mut entry.sums[noticed.layer as usize]);
                *sum = sum.wrapping_add(hash);
                entry.hashes.push((column, noticed.layer, cell.hash));
                ties.references.extend(cell.target().map(|target| (noticed.layer, hash, target)));
            }
        }
        let is_new = std::mem::replace(&mut entry.serial, row.serial) != row.serial;
        if is_new {
            entry.birth = (frame, entry.sums[GAMEPLAY] as u16);
        }
        std::mem::replace(&mut entry.ties, ties) != entry.ties || is_new
    }

    fn standings(&mut self, table: &Table) -> Vec<Standing> {
        let inherited = inherit(table);
        let mut standings = vec![Standing::None; table.rows.len()];
        for (slot, row) in table.living().filter(|(slot, _)| !inherited[*slot].is_excluded) {
            let entry = &mut self.entries[slot];
            entry.targets.clear();
            let target = |id: ObjectId| table.slot_of(id).filter(|&target| !inherited[target].is_excluded);
            entry.targets.extend(entry.ties.references.iter().map(|&(.., id)| target(id)));
            let has = |nature: Nature| entry.ties.natures & 1 << nature as u8 != 0;
            let is_shown = !inherited[slot].is_hidden && !inherited[slot].is_collapsed;
            let is_drawn = has(Nature::Drawn) || has(Nature::Sprite) || has(Nature::Mesh);
            let is_only_a_sound = has(Nature::Sound) && !is_drawn;
            standings[slot] = match () {
                () if row.origin == Origin::Globals || has(Nature::Owned) => Standing::Actor,
                () if has(Nature::Marked) && !is_only_a_sound => Standing::Actor,
                () if has(Nature::Text) && is_shown => Standing::Actor,
                () if is_drawn && is_shown && self.layers[LOOKS] => Standing::Scenery,
                () => Standing::Unseen,
            };
        }
        let mut pending =
            Vec::from_iter((0..standings.len()).filter(|&slot| standings[slot].counts(Layer::Gameplay)));
        while let Some(slot) = pending.pop() {
            for &target in self.entries[slot].targets.iter().flatten() {
                if standings[target] == Standing::Unseen {
                    standings[target] = Standing::Scenery;
                    pending.push(target);
                }
            }
        }
        standings
    }

    /// That of the looks takes in the gameplay too, which says where each look is.
    fn sum_layers(&self) -> [u64; 3] {
        let seen = |entry: &Entry| entry.sums[GAMEPLAY].wrapping_add(entry.sums[LOOKS]);
        let mut sums = [0_u64; 3];
        let mut add = |layer: usize, hash: u64| sums[layer] = sums[layer].wrapping_add(hash);
        for entry in self.entries.iter().filter(|entry| entry.standing != Standing::None) {
            if entry.sums[SOUNDS] != 0 {
                add(SOUNDS, blend(entry.sums[SOUNDS], 1));
            }
            if entry.standing == Standing::Unseen {
                continue;
            }
            let is_actor = entry.standing == Standing::Actor;
            add(LOOKS, blend(seen(entry), 1));
            add(GAMEPLAY, if is_actor { blend(entry.sums[GAMEPLAY], 1) } else { 0 });
            for (&(layer, hash, _), target) in entry.ties.references.iter().zip(&entry.targets) {
                let target = target.map(|target| &self.entries[target]);
                if layer != Layer::Sounds {
                    add(LOOKS, blend(blend(seen(entry), hash), target.map_or(1, seen)));
                }
                if is_actor && layer == Layer::Gameplay {
                    let of_target = target.map_or(1, |target| target.sums[GAMEPLAY]);
                    add(GAMEPLAY, blend(blend(entry.sums[GAMEPLAY], hash), of_target));
                }
            }
        }
        sums
    }
}

/// By slot. It takes no recursion, since a hierarchy may be thousands deep.
fn inherit(table: &Table) -> Vec<Inherited> {
    let mut known: Vec<Option<Inherited>> = vec![None; table.rows.len()];
    let mut chain = Vec::new();
    for (start, _) in table.living() {
        let mut next = Some(start);
        while let Some(slot) = next.filter(|&slot| known[slot].is_none()) {
            // At once, so that a cycle ends.
            known[slot] = Some(Inherited::default());
            chain.push(slot);
            next = table.rows[slot].parent.and_then(|parent| table.slot_of(parent));
        }
        let mut above = next.and_then(|slot| known[slot]).unwrap_or_default();
        while let Some(slot) = chain.pop() {
            let row = &table.rows[slot];
            above = Inherited {
                is_hidden: row.sight == Sight::Hidden || above.is_hidden && row.sight != Sight::Visible,
                is_collapsed: above.is_collapsed || row.sight == Sight::Collapsed,
                is_excluded: above.is_excluded || row.is_excluded,
            };
            known[slot] = Some(above);
        }
    }
    known.into_iter().map(Option::unwrap_or_default).collect()
}

/// Makes each hash of a sum depend on all before it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Chain {
    sum: Option<u64>,
    hash: u64,
}

impl Chain {
    /// That of a column, which has no hash until an object has it.
    pub(crate) const OF_COLUMN: Self = Self { sum: Some(0), hash: 0 };

    /// The new hash, if the sum has changed.
    #[inline]
    pub(crate) fn advance(&mut self, frame: u64, sum: u64) -> Option<u32> {
        (self.sum.replace(sum) != Some(sum)).then(|| {
            self.hash = blend(blend(self.hash, frame), sum);
            self.hash as u32
        })
    }
}
