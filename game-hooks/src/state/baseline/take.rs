//! Taking a new baseline: the hashes of each frame, and as many values as a small file has room for.

use std::collections::BTreeSet;

use retake_format::baseline::{Change, Column, Content, Layer, Sample, StoredField, blend, hash_text};

use super::Moment;
use super::blame::WriteIndex;
use super::pairing::NO_OBJECT;
use super::renames::debuts;
use super::sendings::Channels;
use crate::maps::{HashMap, HashSet};
use crate::stage::{ObjectId, Property, Write};
use crate::state::digest::{Chain, Digest, family};
use crate::state::table::{Cell, FieldId, Row};

/// A value that changes again within so many frames is *running*, as a place or a clock is.
const RESTING_FRAMES: u64 = 4;
/// So many of a run's first changes are stored. Most changes to a game show as soon as their code runs.
const ONSET: u32 = 2;
/// So are the first of each field in each kind of object, however it runs.
const FIRST_CHANGES: u32 = 40;
/// Running values are stored once a second for so long, and then every third second.
const CLOSE_SECONDS: f64 = 30.0;
/// A kind of object may have so many of those stored, and so many more in each second.
const VALUE_ALLOWANCE: [f64; 2] = [30_000.0, 60.0];
/// The same for its objects that have come and gone. Beyond that, as with sparks, new ones are only in the hashes.
const DEATH_ALLOWANCE: [f64; 2] = [60.0, 0.25];
/// Of the whole file.
const MOST_VALUES: usize = 1_500_000;

#[derive(Clone, Default)]
pub(super) struct Taker {
    digest: Option<Digest>,
    layer_chains: [Chain; 3],
    /// By the table's column: its index in the file, if it is there.
    columns: Vec<Option<(u32, Chain)>>,
    stored_columns: u32,
    /// That of the catalogue when its types were last listed.
    revision: Option<u64>,
    types: BTreeSet<String>,
    tags: HashSet<String>,
    unread: HashSet<String>,
    fields: HashMap<FieldId, u32>,
    writers: HashMap<Vec<String>, u32>,
    /// By slot: the serial of the last row that was met there, and its life if that is stored.
    slots: Vec<(u64, Option<Followed>)>,
    kinds: HashMap<u64, Allowance>,
    channels: Channels,
    lives: u32,
    values: usize,
    seconds: f64,
}

/// An object whose values are stored.
#[derive(Clone)]
struct Followed {
    life: u32,
    kind: u64,
    last_change: u64,
    tracks: HashMap<FieldId, Track>,
    has_unstored: bool,
}

#[derive(Clone, Default)]
struct Track {
    content: Content,
    changed: u64,
    /// How many changes its present run has had.
    run: u32,
    is_unstored: bool,
    /// The last frame on which one system has undone what another had written.
    restored: u64,
}

/// What one kind of object has used up.
#[derive(Clone, Default)]
struct Allowance {
    values: f64,
    deaths: f64,
    /// By column.
    changes: HashMap<usize, u32>,
}

impl Taker {
    /// Adds to `unread` what it has met of the game's and cannot hold.
    pub(super) fn take(
        &mut self,
        moment: &Moment<'_>,
        layers: [bool; 3],
        unread: &mut Vec<String>,
    ) -> Sample {
        let (table, frame) = (moment.table, moment.frame);
        let mut digest = self.digest.take().unwrap_or_else(|| Digest::new(layers, None));
        let mut sample = Sample { frame, ..Sample::default() };
        digest.admit_all(table);
        digest.update(table, frame);
        self.list_names(moment, &digest, &mut sample, unread);
        for layer in Layer::ALL.map(|layer| layer as usize).into_iter().filter(|&layer| digest.layers[layer])
        {
            sample.layer_hashes[layer] = self.layer_chains[layer].advance(frame, digest.layer_sums[layer]);
        }
        for (stored, sum) in self.columns.iter_mut().zip(&digest.column_sums) {
            sample.column_hashes.extend(
                stored.as_mut().and_then(|(index, chain)| Some((*index, chain.advance_column(frame, *sum)?))),
            );
        }
        self.store_values(moment, &digest, &mut sample);
        sample.channels = self.channels.take(moment.writes.posts.as_deref().unwrap_or_default(), frame);
        self.digest = Some(digest);
        sample
    }

    fn list_names(
        &mut self,
        moment: &Moment<'_>,
        digest: &Digest,
        sample: &mut Sample,
        unread: &mut Vec<String>,
    ) {
        let table = moment.table;
        for (column, debut) in (self.columns.len()..).zip(debuts(table, self.columns.len())) {
            let info = &table.fields.columns[column];
            let is_stored = digest.salts[column].is_some();
            self.columns.push(is_stored.then_some((self.stored_columns, Chain::OF_COLUMN)));
            self.stored_columns += u32::from(is_stored);
            sample.columns.extend(is_stored.then(|| Column {
                field: info.field.clone(),
                layer: info.layer(),
                debut: (moment.frame, debut),
            }));
        }
        if std::mem::replace(&mut self.revision, table.selection.revision()) != self.revision {
            let is_whole = self.types.is_empty() && !table.selection.is_narrow();
            let registered = if is_whole { moment.stage.registered_types() } else { Vec::new() };
            let unused = registered.into_iter().filter(|name| !table.selection.left_out.contains(name));
            let names = table.selection.covered.iter().cloned().chain(unused);
            sample.types.extend(names.filter(|name| self.types.insert(name.clone())));
        }
        for &slot in &table.changed {
            for cell in table.rows[slot].cells().filter(|cell| cell.changed == table.now) {
                if let (Content::Text(tag), true) = (&cell.content, table.is_property(cell, Property::TAG)) {
                    sample.tags.extend(Some(family(tag)).filter(|family| self.tags.insert(family.clone())));
                }
                let counts =
                    digest.entries[slot].standing.counts(Layer::Gameplay) && digest.admits(table, cell);
                unread.extend(table.unread(cell).filter(|name| counts && self.unread.insert(name.clone())));
            }
        }
    }

    fn store_values(&mut self, moment: &Moment<'_>, digest: &Digest, sample: &mut Sample) {
        let (table, writes) = (moment.table, WriteIndex::of(moment.writes));
        self.seconds += f64::from(u8::from(moment.is_key_frame));
        self.slots.resize(table.rows.len(), (0, None));
        for &slot in &table.gone {
            let Some(followed) = self.slots[slot].1.take() else { continue };
            self.kinds.entry(followed.kind).or_default().deaths += 1.0;
            let writers = self.writers_index(writes.of_game(table.rows[slot].id, None), sample);
            sample.deaths.push((followed.life, writers));
        }
        // All before any value, since one may refer to another.
        for &slot in &table.changed {
            let row = &table.rows[slot];
            if std::mem::replace(&mut self.slots[slot].0, row.serial) == row.serial {
                continue;
            }
            let kind = kind_of(moment, row);
            if self.kinds.entry(kind).or_default().deaths >= allowed(DEATH_ALLOWANCE, self.seconds)
                || self.values > MOST_VALUES
            {
                sample.has_thinned_births = true;
                continue;
            }
            let (life, tracks) = (self.lives, HashMap::default());
            self.slots[slot].1 =
                Some(Followed { life, kind, last_change: moment.frame, tracks, has_unstored: false });
            self.lives += 1;
            self.values += row.cells().count();
            sample.births.push(digest.entries[slot].birth.1);
        }
        let has_unstored =
            |slot: &usize| self.slots[*slot].1.as_ref().is_some_and(|followed| followed.has_unstored);
        let mut due = BTreeSet::from_iter(
            table.changed.iter().copied().chain((0..self.slots.len()).filter(has_unstored)),
        );
        due.extend(writes.rewritten().filter_map(|object| table.slot_of(object)));
        for slot in due {
            let Some(mut followed) = self.slots[slot].1.take() else { continue };
            let row = &table.rows[slot];
            for (field, content) in self.follow(moment, digest, &writes, row, &mut followed) {
                let info = table.fields.info(field);
                let content = match content {
                    Content::Object(id) if id == row.id.0 => Content::Object(followed.life.into()),
                    Content::Object(id) => self.reference(moment, id),
                    other => other,
                };
                let writers = self.writers_index(writes.of_game(row.id, Some(info.key)), sample);
                let mut steps =
                    Vec::from_iter(writes.of_game(row.id, Some(info.key)).map(|write| write.step));
                steps.pop();
                let next = self.fields.len() as u32;
                let field = *self.fields.entry(field).or_insert_with(|| {
                    let column = self.columns[info.column].map_or(0, |(index, _)| index);
                    sample.fields.push(StoredField { field: info.field.clone(), column, salt: info.salt });
                    next
                });
                let delay =
                    (moment.frame - std::mem::replace(&mut followed.last_change, moment.frame)) as u32;
                sample.changes.push((followed.life, Change { delay, field, writers, steps, content }));
            }
            self.slots[slot].1 = Some(followed);
        }
    }

    /// Gives the values of one object that are to be stored now.
    fn follow(
        &mut self,
        moment: &Moment<'_>,
        digest: &Digest,
        writes: &WriteIndex<'_>,
        row: &Row,
        followed: &mut Followed,
    ) -> Vec<(FieldId, Content)> {
        let (table, frame, mut stored) = (moment.table, moment.frame, Vec::new());
        let allowance = self.kinds.entry(followed.kind).or_default();
        let is_storable = |cell: &&Cell| {
            digest.admits(table, cell)
                && !(cell.target().is_some() && table.fields.info(cell.field).is_folded)
        };
        let (mut cells, is_newborn) = (0, followed.tracks.is_empty());
        let is_storing_all =
            moment.is_key_frame && (self.seconds <= CLOSE_SECONDS || self.seconds % 3.0 == 1.0);
        followed.has_unstored = false;
        for cell in row.cells().filter(is_storable) {
            cells += 1;
            let track = followed.tracks.entry(cell.field).or_default();
            let (is_resting, has_changed) =
                (frame - track.changed >= RESTING_FRAMES, track.content != cell.content);
            let is_affordable =
                allowance.values < allowed(VALUE_ALLOWANCE, self.seconds) && self.values <= MOST_VALUES;
            let mut is_wanted = is_storing_all || is_resting;
            if has_changed {
                (track.content, track.changed) = (cell.content.clone(), frame);
                track.run = if is_resting { 1 } else { track.run + 1 };
                let changes = allowance.changes.entry(table.fields.info(cell.field).column).or_default();
                *changes += u32::from(track.run > ONSET && *changes <= FIRST_CHANGES);
                is_wanted |= track.run <= ONSET || *changes <= FIRST_CHANGES;
            }
            // Or else, if one of them fails, the others would seem never to have written it.
            let is_restored = !has_changed
                && writes.of_game(row.id, Some(table.fields.info(cell.field).key)).count() > 1
                && frame - std::mem::replace(&mut track.restored, frame) >= RESTING_FRAMES;
            if is_newborn || (has_changed || is_restored || track.is_unstored) && is_wanted && is_affordable {
                allowance.values += f64::from(u8::from(!is_newborn));
                self.values += usize::from(!is_newborn);
                stored.push((cell.field, cell.content.clone()));
                track.is_unstored = false;
            } else if has_changed && !std::mem::replace(&mut track.is_unstored, true) {
                stored.push((cell.field, Content::Unstored));
            }
            followed.has_unstored |= track.is_unstored && is_affordable;
        }
        if cells < followed.tracks.len() {
            let present =
                HashSet::<FieldId>::from_iter(row.cells().filter(is_storable).map(|cell| cell.field));
            let gone = BTreeSet::from_iter(
                followed.tracks.extract_if(|field, _| !present.contains(field)).map(|(field, _)| field),
            );
            stored.extend(gone.into_iter().map(|field| (field, Content::Absent)));
        }
        stored
    }

    fn reference(&self, moment: &Moment<'_>, id: u64) -> Content {
        let target = moment.table.slot_of(ObjectId(id));
        match target.map(|slot| &self.slots[slot].1) {
            Some(Some(followed)) => Content::Object(followed.life.into()),
            Some(None) => Content::Unstored,
            None => Content::Word(NO_OBJECT.to_owned()),
        }
    }

    fn writers_index<'w>(&mut self, writes: impl Iterator<Item = &'w Write>, sample: &mut Sample) -> u32 {
        let (next, writers) =
            (self.writers.len() as u32, writes.map(|write| write.system.to_string()).collect());
        *self.writers.entry(writers).or_insert_with_key(|writers| {
            sample.writers.push(writers.clone());
            next
        })
    }
}

fn allowed([at_first, each_second]: [f64; 2], seconds: f64) -> f64 {
    at_first + each_second * seconds
}

/// A hash of its types and of its tag without numbers.
fn kind_of(moment: &Moment<'_>, row: &Row) -> u64 {
    let of_cell = |cell: &Cell| match (&cell.content, moment.table.fields.info(cell.field)) {
        (Content::Text(tag), _) if moment.table.is_property(cell, Property::TAG) => hash_text(&family(tag)),
        (_, info) if info.field.is_whole_type() => blend(info.key, 1),
        _ => 0,
    };
    row.cells().map(of_cell).fold(0, u64::wrapping_add)
}
