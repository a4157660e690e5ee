//! What differs on a frame whose hashes do: the objects, their fields, both values and the systems that wrote them.

mod wording;

use std::collections::BTreeSet;

use retake_format::baseline::{Aspect, Content, Field, Layer, Owner, Values};
use retake_protocol::Difference;

use super::Moment;
use super::blame::{Blame, WriteIndex};
use super::compare::Compared;
use super::follow::Suspect;
use super::pairing::{FieldKey, NO_OBJECT, Pairing, Present, Recalled};
use crate::maps::HashMap;
use crate::stage::{ObjectId, Property, Write};
use crate::state::digest::{Digest, Standing};
use crate::state::naming::Namer;
use crate::state::snapshot;
use crate::state::table::{Cell, key_of};

const MOST_DIFFERENCES: usize = 200;
const MOST_SUSPECTS: usize = 2000;

#[derive(Clone)]
pub(super) struct Finding {
    pub(super) difference: Difference,
    pub(super) rank: Rank,
    /// The object that it is in, or those that it may be in where the file has no value for this frame.
    pub(super) suspects: Vec<Suspect>,
    pub(super) is_open: bool,
}

/// The least comes first: by the turn of its system, then what is certain, and then the game's own before what follows it.
pub(super) type Rank = (usize, bool, u8);

/// A cell that may differ: its recorded life and field, if it has those, and its slot.
type Lead<'a> = (Option<(usize, FieldKey)>, usize, &'a Cell);

/// A finding before its object and its values are put into words, which takes long in a crowd.
struct Draft<'a> {
    column: usize,
    object: Subject<'a>,
    /// `None` for the object as a whole.
    field: Option<Field>,
    values: [Content; 2],
    blame: Blame,
    suspects: Vec<Lead<'a>>,
    is_open: bool,
}

#[derive(Clone, Copy)]
enum Subject<'a> {
    Slot(usize),
    Missing(&'a Recalled<'a>),
    Unknown,
}

pub(super) struct Explainer<'a> {
    moment: &'a Moment<'a>,
    digest: &'a Digest,
    values: &'a Values,
    columns: &'a [Compared],
    /// By compared column.
    is_judged: &'a [bool],
    pairing: Pairing<'a>,
    /// By life.
    slots: HashMap<usize, usize>,
    writes: WriteIndex<'a>,
}

impl<'a> Explainer<'a> {
    /// `columns` are the compared ones, and for each of the table's its index among them.
    pub(super) fn new(
        moment: &'a Moment<'a>,
        digest: &'a Digest,
        values: &'a Values,
        (columns, compared_as): (&'a [Compared], &[Option<usize>]),
        is_judged: &'a [bool],
    ) -> Self {
        let pairing = Pairing::of(moment, digest, values, compared_as);
        let slots = pairing.pairs.iter().map(|(old, new)| (old.life, new.slot)).collect();
        Self {
            moment,
            digest,
            values,
            columns,
            is_judged,
            pairing,
            slots,
            writes: WriteIndex::of(moment.writes),
        }
    }

    /// What explains the columns that are `differing`, and how much more there is. After the first frame that differs, new
    /// objects cannot be paired any more, and one finding for each column will do.
    pub(super) fn findings(&self, differing: &[usize], is_first: bool) -> (Vec<Finding>, u64) {
        let mut explained = BTreeSet::new();
        let mut drafts =
            Vec::from_iter(self.pairing.pairs.iter().flat_map(|(old, new)| self.of_pair(old, new)));
        // Objects that cannot be noticed may differ without harm. Only two that have swapped values leave all columns alike.
        let is_shown = |draft: &Draft<'_>| match draft.object {
            _ if differing.contains(&draft.column) => true,
            Subject::Slot(slot)
                if is_first
                    && self.digest.entries[slot].standing.counts(self.columns[draft.column].layer) =>
            {
                differing.is_empty() || draft.values.iter().any(|value| matches!(value, Content::Object(_)))
            }
            _ => false,
        };
        drafts.retain(is_shown);
        explained.extend(drafts.iter().map(|draft| draft.column));
        drop_inner(&mut drafts);
        if is_first {
            drafts.extend(self.of_lone_objects(differing, &mut explained));
        }
        let unexplained = differing.iter().filter(|column| !explained.contains(column));
        let mut vague =
            Vec::from_iter(unexplained.filter_map(|&column| self.of_column(column, drafts.is_empty())));
        // What is no longer referred to, such as an image, stops counting.
        let has_other_reference = drafts.iter().any(|draft| matches!(draft.values[0], Content::Object(_)));
        vague.retain(|draft| !(has_other_reference && draft.suspects.is_empty()));
        drafts.extend(vague);
        drafts.sort_by_key(|draft| self.rank(draft));
        if !is_first {
            let mut seen = BTreeSet::new();
            drafts.retain(|draft| seen.insert(draft.column));
        }
        // Each field gets a place before any gets a second.
        let mut turns = HashMap::<usize, usize>::default();
        let mut numbered = Vec::from_iter(drafts.into_iter().enumerate().map(|(at, draft)| {
            (*turns.entry(draft.column).and_modify(|turn| *turn += 1).or_default(), at, draft)
        }));
        numbered.sort_by_key(|(turn, ..)| *turn);
        let left_out = numbered.drain(numbered.len().min(MOST_DIFFERENCES)..).count() as u64;
        numbered.sort_by_key(|(_, at, _)| *at);
        let mut namer = Namer::new(self.moment.stage, self.moment.table);
        (numbered.into_iter().map(|(.., draft)| self.finish(draft, &mut namer)).collect(), left_out)
    }

    fn of_pair(&'a self, old: &'a Recalled<'a>, new: &Present<'a>) -> Vec<Draft<'a>> {
        let (table, mut drafts) = (self.moment.table, Vec::new());
        let keys = old.cells.keys().chain(new.cells.keys().filter(|key| !old.cells.contains_key(key)));
        for &key in keys.filter(|key| self.is_judged[key.0]) {
            let (recorded, cell) = (old.cells.get(&key), new.cells.get(&key).copied());
            let was = recorded.map_or(&Content::Absent, |(_, change)| &change.content);
            let is = cell.map_or(&Content::Absent, |cell| &cell.content);
            if *was == Content::Unstored && cell.is_some() || self.are_alike(was, is) {
                continue;
            }
            let of_file =
                || recorded.map(|(_, change)| self.values.fields[change.field as usize].field.clone());
            let Some(field) = cell.map(|cell| table.fields.info(cell.field).field.clone()).or_else(of_file)
            else {
                continue;
            };
            let written_now = recorded.filter(|(at, _)| *at == self.moment.frame);
            let (recorded_writers, steps) = written_now.map_or((&[][..], &[][..]), |(_, change)| {
                (&self.values.writers[change.writers as usize], &change.steps)
            });
            let present = match field.type_name == Property::SOUNDS.0 {
                true => self.writes.of_new_sounds(table),
                false => self.writes.of_field(table.rows[new.slot].id, Some(key_of(&field))).to_vec(),
            };
            drafts.push(Draft {
                column: key.0,
                object: Subject::Slot(new.slot),
                field: Some(field),
                values: [was.clone(), is.clone()],
                blame: self.writes.blame_by_steps(&present, recorded_writers, steps),
                suspects: Vec::from_iter(cell.map(|cell| (Some((old.life, key)), new.slot, cell))),
                is_open: false,
            });
        }
        drafts
    }

    fn are_alike(&self, recorded: &Content, present: &Content) -> bool {
        let Content::Object(id) = *present else { return recorded == present };
        let target = self.moment.table.slot_of(ObjectId(id));
        match *recorded {
            // An object that only one run has is a difference by itself.
            Content::Object(life) => self
                .slots
                .get(&(life as usize))
                .is_none_or(|slot| target.is_none_or(|target| target == *slot)),
            Content::Word(ref word) => word == NO_OBJECT && target.is_none(),
            _ => false,
        }
    }

    /// The objects that only one of the runs has.
    fn of_lone_objects(&'a self, differing: &[usize], explained: &mut BTreeSet<usize>) -> Vec<Draft<'a>> {
        let (table, frame, mut drafts) = (self.moment.table, self.moment.frame, Vec::new());
        let mut add = |columns: Vec<usize>, object: Subject<'a>, values: [Content; 2], blame: Blame| {
            let columns = Vec::from_iter(columns.into_iter().filter(|column| differing.contains(column)));
            explained.extend(&columns);
            let column = columns
                .into_iter()
                .min_by_key(|&column| (self.owner_rank(column), self.columns[column].layer));
            drafts.extend(column.map(|column| Draft {
                column,
                object,
                field: None,
                values,
                blame,
                suspects: Vec::new(),
                is_open: false,
            }));
        };
        for (old, gone) in &self.pairing.missing {
            let life = &self.values.lives[old.life];
            let birth = life.changes.first().filter(|_| life.born == frame);
            let spawners = birth.map_or(&[][..], |change| &self.values.writers[change.writers as usize]);
            let removers = match (gone, birth) {
                (Some(slot), _) => self.writes.of_field(table.rows[*slot].id, None),
                (None, Some(change)) => self.writes.of_stillborn(
                    spawners,
                    key_of(&self.values.fields[change.field as usize].field),
                    table,
                ),
                (None, None) => &[],
            };
            let blame = self.writes.blame(removers, Some(if removers.is_empty() { spawners } else { &[] }));
            add(
                old.cells.keys().map(|key| key.0).collect(),
                Subject::Missing(old),
                [Content::Present, Content::Absent],
                blame,
            );
        }
        let is_complete = self.values.thinned_births.binary_search(&frame).is_err();
        for (new, ended) in self
            .pairing
            .unpaired
            .iter()
            .filter(|(new, _)| self.digest.entries[new.slot].standing != Standing::None)
        {
            let blame = match ended.and_then(|life| self.values.lives[life].death) {
                Some((_, removers)) => self.writes.blame(&[], Some(&self.values.writers[removers as usize])),
                None if is_complete && self.digest.entries[new.slot].birth.0 == frame => {
                    let first = new
                        .cells
                        .values()
                        .min_by_key(|cell| !table.fields.info(cell.field).field.is_whole_type());
                    let spawners = self.writes.of_field(
                        table.rows[new.slot].id,
                        first.map(|cell| table.fields.info(cell.field).key),
                    );
                    self.writes.blame(spawners, Some(&[]))
                }
                None => continue,
            };
            let counts =
                |column: &usize| self.digest.entries[new.slot].standing.counts(self.columns[*column].layer);
            add(
                new.cells.keys().map(|key| key.0).filter(counts).collect(),
                Subject::Slot(new.slot),
                [Content::Absent, Content::Present],
                blame,
            );
        }
        drafts
    }

    /// A column that differs although all its stored values hold, so that the difference is in one of the others.
    fn of_column(&'a self, column: usize, is_needed: bool) -> Option<Draft<'a>> {
        let table = self.moment.table;
        let cells = |new: &'a Present<'a>| {
            new.cells.range((column, 0)..=(column, u64::MAX)).map(|(key, cell)| (*key, *cell))
        };
        let mut suspects = Vec::new();
        for (old, new) in &self.pairing.pairs {
            let is_unstored = |key: &FieldKey| {
                old.cells.get(key).is_some_and(|(_, change)| change.content == Content::Unstored)
            };
            suspects.extend(
                cells(new)
                    .filter(|(key, _)| is_unstored(key))
                    .map(|(key, cell)| (Some((old.life, key)), new.slot, cell)),
            );
        }
        for (new, _) in &self.pairing.unpaired {
            suspects.extend(cells(new).map(|(_, cell)| (None, new.slot, cell)));
        }
        suspects
            .retain(|&(_, slot, _)| self.digest.entries[slot].standing.counts(self.columns[column].layer));
        suspects.sort_by_key(|(.., cell)| cell.changed != table.now);
        suspects.truncate(MOST_SUSPECTS);
        let mut present: Vec<&Write> = Vec::new();
        let fields = suspects.iter().map(|&(_, slot, cell)| (slot, Some(table.fields.info(cell.field).key)));
        let is_of_type = self.columns[column].field.is_whole_type();
        let had_it = |slot: &&usize| {
            is_of_type
                && table.rows[**slot]
                    .cells()
                    .any(|cell| Some(table.fields.info(cell.field).column) == self.columns[column].present)
        };
        for (slot, field) in fields.chain(table.gone.iter().filter(had_it).map(|&slot| (slot, None))) {
            let new = self
                .writes
                .of_field(table.rows[slot].id, field)
                .iter()
                .filter(|write| present.iter().all(|known| known.system != write.system));
            present.extend(Vec::from_iter(new.copied()));
        }
        if suspects.is_empty() && !is_needed && !is_of_type {
            return None;
        }
        let usual = present.is_empty().then(|| self.usual_writers(column));
        let blame = self.writes.blame(&present, usual.filter(|systems| !systems.is_empty()));
        let only = if let [(_, slot, cell)] = suspects[..] { Some((slot, cell)) } else { None };
        let present_field = self.columns[column].present.map(|present| &table.fields.columns[present].field);
        let field = only.map(|(_, cell)| &table.fields.info(cell.field).field).or(present_field);
        Some(Draft {
            column,
            object: only.map_or(Subject::Unknown, |(slot, _)| Subject::Slot(slot)),
            field: Some(field.unwrap_or(&self.columns[column].field).clone()),
            values: [
                Content::Unstored,
                only.map_or(Content::Word("another value".to_owned()), |(_, cell)| cell.content.clone()),
            ],
            // That a usual writer has not run on this frame is no evidence against it.
            blame: Blame { turn: blame.turn.filter(|turn| *turn > 0), ..blame },
            suspects,
            is_open: true,
        })
    }

    /// The systems that have most often written a column in the recording.
    fn usual_writers(&self, column: usize) -> &'a [String] {
        let mut counts = vec![0_usize; self.values.writers.len()];
        for change in self.values.lives.iter().flat_map(|life| &life.changes) {
            counts[change.writers as usize] +=
                usize::from(self.values.fields[change.field as usize].column as usize == column);
        }
        let used = self
            .values
            .writers
            .iter()
            .zip(counts)
            .filter(|(systems, count)| !systems.is_empty() && *count > 0);
        used.max_by_key(|(_, count)| *count).map_or(&[], |(systems, _)| systems)
    }

    fn owner_rank(&self, column: usize) -> u8 {
        let Compared { present, layer, field, .. } = &self.columns[column];
        let of_catalog = || {
            snapshot::resolve(self.moment.stage.catalog(), &field.type_name)
                .is_ok_and(|keys| keys.iter().all(|&key| !self.moment.stage.catalog()[key].own))
        };
        match present.map(|present| self.moment.table.fields.columns[present].root.owner) {
            _ if *layer != Layer::Gameplay => 3,
            Some(Owner::Plugin) => 1,
            Some(Owner::Engine) => 2,
            None if of_catalog() || field.type_name.starts_with('(') => 2,
            Some(Owner::Game) | None => 0,
        }
    }

    fn rank(&self, draft: &Draft<'_>) -> Rank {
        (draft.blame.turn.unwrap_or(usize::MAX), draft.is_open, self.owner_rank(draft.column))
    }
}

/// A type, an item or a variant that has come or gone says all that its fields would.
fn drop_inner(drafts: &mut Vec<Draft<'_>>) {
    let mut outers = HashMap::<usize, Vec<Field>>::default();
    for draft in drafts.iter() {
        let is_variant = draft.values.iter().any(|value| matches!(value, Content::Word(_)));
        if let (Subject::Slot(slot), Some(field)) =
            (draft.object, draft.field.as_ref().filter(|field| field.aspect != Aspect::Value || is_variant))
        {
            outers.entry(slot).or_default().push(field.clone());
        }
    }
    drafts.retain(|draft| {
        let (Subject::Slot(slot), Some(field), true) =
            (draft.object, &draft.field, draft.values.contains(&Content::Absent))
        else {
            return true;
        };
        let is_inside =
            |outer: &Field| field > outer && field.is_within(&format!("{}.{}", outer.type_name, outer.path));
        !outers.get(&slot).is_some_and(|outers| outers.iter().any(is_inside))
    });
}
