//! A table's hashes: one for each column, and one for each layer. Users store them, so they must never change: see
//! docs/stored-formats.md.
//!
//! All are sums over objects, so that no id and no order of spawning counts. A layer's sum ties each object's values to each
//! other and to those of the objects that it refers to.

mod chain;
mod frames;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::Arc;

use retake_format::baseline::{Content, Layer, blend, unnumbered};

pub(crate) use self::chain::Chain;
pub(crate) use self::frames::FrameHasher;
use super::table::{Cell, Edit, Origin, Row, Table, key_of};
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
    /// By field.
    uses: Vec<Use>,
    /// By slot.
    pub(crate) entries: Vec<Entry>,
    pub(crate) column_sums: Vec<u64>,
    pub(crate) layer_sums: [u64; 3],
}

/// What a field's cells count for. It is asked for each that changes, and so is kept in one place.
#[derive(Clone, Copy)]
struct Use {
    column: u32,
    salt: Option<u64>,
    layer: Layer,
    nature: Nature,
    is_tag: bool,
    /// Whether its column is the number of the objects that have a type or a tag.
    counts_objects: bool,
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
    /// Whether it is among the targets of any.
    is_target: bool,
    /// By layer, of its own cells.
    sums: [u64; 3],
    /// What it adds to the sum of each layer.
    shares: [u64; 3],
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
        let (salts, known_tags, uses, entries, column_sums, layer_sums) = Default::default();
        Self { layers, salts, tags, known_tags, uses, entries, column_sums, layer_sums }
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
        self.learn_new_fields(table);
        let (mut is_rearranged, mut new_tags) = (!table.gone.is_empty(), Vec::new());
        for &slot in &table.reshaped {
            is_rearranged |= self.tie(table, slot, &mut new_tags);
        }
        for edit in &table.edits {
            self.apply(edit);
        }
        for &slot in &table.reshaped {
            let entry = &mut self.entries[slot];
            if std::mem::replace(&mut entry.serial, table.rows[slot].serial) != entry.serial {
                (entry.birth, is_rearranged) = ((frame, entry.sums[GAMEPLAY] as u16), true);
            }
        }
        for &slot in &table.gone {
            self.set_standing(table, slot, Standing::None);
            self.entries[slot].sums = [0; 3];
        }
        if is_rearranged {
            for (slot, standing) in self.standings(table).into_iter().enumerate() {
                self.set_standing(table, slot, standing);
            }
            (0..self.entries.len()).for_each(|slot| self.share(slot));
        } else {
            table.changed.iter().for_each(|&slot| self.share(slot));
            if table.changed.iter().any(|&slot| self.entries[slot].is_target) {
                for slot in 0..self.entries.len() {
                    if self.entries[slot].targets.iter().flatten().any(|&target| table.has_changed(target)) {
                        self.share(slot);
                    }
                }
            }
        }
        new_tags
    }

    fn learn_new_fields(&mut self, table: &Table) {
        self.uses.extend(table.fields.all()[self.uses.len()..].iter().map(|info| {
            let column = &table.fields.columns[info.column];
            let is_tag = column.field.type_name == Property::TAG.0;
            Use {
                column: info.column as u32,
                salt: self.salts[info.column],
                layer: column.layer(),
                nature: column.root.noticed.nature,
                is_tag,
                counts_objects: is_tag || column.field.is_whole_type(),
            }
        }));
    }

    /// `None` for a cell that does not count.
    #[inline]
    fn salt(&self, used: Use, hash: u64) -> Option<u64> {
        used.salt.filter(|_| !used.is_tag || self.known_tags.get(&hash) != Some(&false))
    }

    fn apply(&mut self, edit: &Edit) {
        let used = self.uses[edit.field.index()];
        let [old, new] = edit.hashes.map(|hash| {
            hash.and_then(|hash| Some((hash, blend(hash, self.salt(used, hash)?)))).unwrap_or_default()
        });
        let entry = &mut self.entries[edit.slot as usize];
        shift(&mut entry.sums[used.layer as usize], old.1, new.1);
        if entry.standing.counts(used.layer) {
            shift(&mut self.column_sums[used.column as usize], old.0, new.0);
        }
    }

    fn set_standing(&mut self, table: &Table, slot: usize, standing: Standing) {
        let (before, row) =
            (std::mem::replace(&mut self.entries[slot].standing, standing), &table.rows[slot]);
        if before == standing {
            return;
        }
        for cell in row.cells() {
            let used = self.uses[cell.field.index()];
            // The columns that count objects tell of its end. If all its others did, they would be most of the file.
            if (row.is_alive || used.counts_objects) && self.salt(used, cell.hash).is_some() {
                let [old, new] =
                    [before, standing].map(|one| if one.counts(used.layer) { cell.hash } else { 0 });
                shift(&mut self.column_sums[used.column as usize], old, new);
            }
        }
    }

    /// Says whether any standing may have changed.
    fn tie(&mut self, table: &Table, slot: usize, new_tags: &mut Vec<String>) -> bool {
        let row @ &Row { parent, sight, is_excluded, .. } = &table.rows[slot];
        let natures = u8::from(row.has_withheld_type) << Nature::Owned as u8;
        let mut ties = Ties { natures, parent, sight, is_excluded, references: Vec::new() };
        for cell in row.cells() {
            let used = self.uses[cell.field.index()];
            if let (true, Content::Text(tag), Some(known)) = (used.is_tag, &cell.content, &self.tags) {
                self.known_tags.entry(cell.hash).or_insert_with(|| {
                    let is_known = known.contains(&family(tag));
                    new_tags.extend((!is_known).then(|| family(tag)));
                    is_known
                });
            }
            let salt = self.salt(used, cell.hash);
            // A new type of the game's makes nothing of an object, until the baseline is blessed again.
            if salt.is_some() || !matches!(used.nature, Nature::Marked | Nature::Owned) {
                ties.natures |= 1 << used.nature as u8;
            }
            let reference = |(salt, target)| (used.layer, blend(cell.hash, salt), target);
            ties.references.extend(salt.zip(cell.target()).map(reference));
        }
        std::mem::replace(&mut self.entries[slot].ties, ties) != self.entries[slot].ties
    }

    fn standings(&mut self, table: &Table) -> Vec<Standing> {
        let inherited = inherit(table);
        let mut standings = vec![Standing::None; table.rows.len()];
        for entry in &mut self.entries {
            entry.is_target = false;
            entry.targets.clear();
        }
        for (slot, row) in table.living().filter(|(slot, _)| !inherited[*slot].is_excluded) {
            let entry = &mut self.entries[slot];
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
            for at in 0..self.entries[slot].targets.len() {
                let Some(target) = self.entries[slot].targets[at] else { continue };
                self.entries[target].is_target = true;
                if standings[target] == Standing::Unseen {
                    standings[target] = Standing::Scenery;
                    pending.push(target);
                }
            }
        }
        standings
    }

    /// Renews what one entry adds to the layers. That of the looks takes in the gameplay too, which says where each look is.
    fn share(&mut self, slot: usize) {
        let seen = |entry: &Entry| entry.sums[GAMEPLAY].wrapping_add(entry.sums[LOOKS]);
        let (entry, mut shares) = (&self.entries[slot], [0_u64; 3]);
        let mut add = |layer: usize, hash: u64| shares[layer] = shares[layer].wrapping_add(hash);
        if entry.standing.counts(Layer::Sounds) && entry.sums[SOUNDS] != 0 {
            add(SOUNDS, blend(entry.sums[SOUNDS], 1));
        }
        if entry.standing.counts(Layer::Looks) {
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
        let before = std::mem::replace(&mut self.entries[slot].shares, shares);
        for ((sum, old), new) in self.layer_sums.iter_mut().zip(before).zip(shares) {
            shift(sum, old, new);
        }
    }
}

/// Takes one term out of a sum, and puts another in.
#[inline]
fn shift(sum: &mut u64, old: u64, new: u64) {
    *sum = sum.wrapping_sub(old).wrapping_add(new);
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
            let is_visible = matches!(row.sight, Sight::Visible | Sight::Apart { is_visible: true });
            above = Inherited {
                is_hidden: row.sight == Sight::Hidden || above.is_hidden && !is_visible,
                is_collapsed: above.is_collapsed && !matches!(row.sight, Sight::Apart { .. })
                    || row.sight == Sight::Collapsed,
                is_excluded: above.is_excluded || row.is_excluded,
            };
            known[slot] = Some(above);
        }
    }
    known.into_iter().map(Option::unwrap_or_default).collect()
}
