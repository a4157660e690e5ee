//! Holding each frame's hashes against the recorded ones.
//!
//! The game is hashed as the recorded one would have been: under the recorded names, and without the types, fields and tags
//! that it did not have. That is why adding something changes no hash.

use std::collections::BTreeSet;
use std::sync::Arc;

use retake_format::baseline::{Cursor, Field, Hashes, Layer, StoredBaseline, Trail, Values};
use retake_format::model::Baseline;
use retake_protocol::{Comparison, Departure, TypeRole};

use super::Moment;
use super::blame::WriteIndex;
use super::explain::{Explainer, Finding};
use super::follow::Follower;
use super::renames::{self, Debut, RenamedTypes};
use super::sendings::Listener;
use crate::maps::HashMap;
use crate::state::digest::{Chain, Digest};
use crate::state::table::{ColumnInfo, key_of};

/// On so many frames after the first that differs, the fields that begin to differ are explained too.
const MOST_LATER_FRAMES: usize = 60;

#[derive(Clone)]
pub(super) struct Comparer {
    file: Arc<[u8]>,
    hashes: Arc<Hashes>,
    /// Read only once something differs.
    values: Option<Arc<Values>>,
    settings: Baseline,
    digest: Digest,
    layers: [(Chain, Cursor); 3],
    /// The recorded ones, and then those of the types that the recorded game had and did not use.
    columns: Vec<Compared>,
    /// By the table's column: its index among those.
    compared_as: Vec<Option<usize>>,
    renamed_types: RenamedTypes,
    /// That of the catalogue when it last looked for what is left out now.
    revision: Option<u64>,
    notes: BTreeSet<String>,
    result: Comparison,
    listener: Listener,
    follower: Follower,
    later_frames: usize,
    has_news: bool,
}

#[derive(Clone)]
pub(super) struct Compared {
    /// As it was recorded.
    pub(super) field: Field,
    pub(super) layer: Layer,
    /// The table's column.
    pub(super) present: Option<usize>,
    chain: Chain,
    cursor: Cursor,
    has_differed: bool,
    /// The replay or the game leaves it out now.
    is_dropped: bool,
}

impl Compared {
    fn new(field: Field, layer: Layer) -> Self {
        let (present, cursor, has_differed, is_dropped) = Default::default();
        Self { field, layer, present, chain: Chain::OF_COLUMN, cursor, has_differed, is_dropped }
    }
}

impl Comparer {
    pub(super) fn new(file: &[u8], settings: &Baseline) -> Option<Self> {
        let hashes = Hashes::from_bytes(file).ok()?;
        let columns =
            hashes.columns.iter().map(|(column, _)| Compared::new(column.field.clone(), column.layer));
        Some(Self {
            file: file.into(),
            values: None,
            settings: settings.clone(),
            digest: Digest::new(
                hashes.layers.each_ref().map(Option::is_some),
                Some(Arc::new(hashes.tags.clone())),
            ),
            layers: Default::default(),
            columns: columns.collect(),
            hashes: Arc::new(hashes),
            compared_as: Vec::new(),
            renamed_types: RenamedTypes::new(),
            revision: None,
            notes: BTreeSet::new(),
            result: Comparison::default(),
            listener: Listener::default(),
            follower: Follower::default(),
            later_frames: 0,
            has_news: true,
        })
    }

    /// All that was found, if the harness lacks any of it.
    pub(super) fn news(&mut self, is_last: bool) -> Option<Comparison> {
        (std::mem::take(&mut self.has_news) || is_last).then(|| {
            let mut result = Comparison {
                has_ended: is_last,
                notes: Vec::from_iter(self.notes.clone()),
                ..self.result.clone()
            };
            if let Some(departure) = &mut result.departure {
                departure.differences = self.follower.differences();
            }
            result
        })
    }

    pub(super) fn compare(&mut self, moment: &Moment<'_>) {
        let (frame, is_first) = (moment.frame, self.revision.is_none());
        let last_match = (!is_first).then_some(self.result.span.1);
        self.result.span = (if is_first { frame } else { self.result.span.0 }, frame);
        self.drop_what_is_left_out(moment);
        self.admit_new_columns(moment);
        for tag in self.digest.update(moment.table, frame) {
            self.notes.insert(format!("the tag {tag} is new"));
        }
        let is_aligned =
            (self.result.span.0, self.settings.interval()) == (self.hashes.first, self.hashes.every);
        if !is_aligned || !self.hashes.has_frame(frame) {
            return;
        }
        if let Some(posts) = moment.writes.posts.as_ref().filter(|_| self.result.departure.is_none()) {
            let values = self.values();
            self.listener.hear(&values.channels, posts, frame);
        }
        self.has_news |= self.follower.see(moment);
        let columns = self.differing_columns(frame);
        let layers = self.differing_layers(frame, &columns);
        for &layer in &layers {
            self.result.layers[layer as usize] = Some(frame);
        }
        self.has_news |= !layers.is_empty();
        if self.result.departure.is_none() && !layers.is_empty() {
            let (findings, left_out) = self.explain(moment, &columns, true);
            let (turn, values) = (findings.first().map_or(usize::MAX, |first| first.rank.0), self.values());
            let odd_sending =
                self.listener.first_before(turn, &values.channels, &WriteIndex::of(moment.writes));
            self.follower = Follower::new(findings, moment);
            self.result.departure = Some(Departure {
                frame,
                last_match,
                state_hash: self.digest.layer_sums.iter().fold(0, |hash, sum| hash ^ *sum as u32),
                differences: Vec::new(),
                left_out,
                odd_sending,
                is_traced: moment.writes.schedule.is_some(),
                inputs: moment.inputs.to_vec(),
            });
        } else if self.result.departure.is_some()
            && !columns.is_empty()
            && self.later_frames < MOST_LATER_FRAMES
        {
            self.later_frames += 1;
            let (findings, _) = self.explain(moment, &columns, false);
            self.result.later.extend(findings.into_iter().map(|finding| finding.difference));
            self.has_news = true;
        }
    }

    fn is_judged(&self, layer: Layer) -> bool {
        match layer {
            Layer::Gameplay => true,
            Layer::Looks => self.settings.looks,
            Layer::Sounds => self.settings.sounds,
        }
    }

    /// Those that differ for the first time.
    fn differing_columns(&mut self, frame: u64) -> Vec<usize> {
        let (unused, mut differing) = (Trail::<1>::default(), Vec::new());
        for (index, column) in self
            .columns
            .iter_mut()
            .enumerate()
            .filter(|(_, column)| !column.has_differed && !column.is_dropped)
        {
            let change = column
                .present
                .and_then(|present| column.chain.advance_column(frame, self.digest.column_sums[present]));
            let trail = self.hashes.columns.get(index).map_or(&unused, |(_, trail)| trail);
            self.result.has_compared |= !trail.is_empty();
            column.has_differed = !trail.matches(&mut column.cursor, frame, change);
            differing.extend(column.has_differed.then_some(index));
        }
        differing.retain(|&index| self.is_judged(self.columns[index].layer));
        differing
    }

    /// The same. A layer's hash cannot be had without one of its columns, so then the others are judged one by one.
    fn differing_layers(&mut self, frame: u64, columns: &[usize]) -> Vec<Layer> {
        let mut differing = Vec::new();
        for layer in Layer::ALL.into_iter().filter(|&layer| self.result.layers[layer as usize].is_none()) {
            let Some(trail) = self.hashes.layers[layer as usize].as_ref().filter(|_| self.is_judged(layer))
            else {
                continue;
            };
            let (chain, cursor) = &mut self.layers[layer as usize];
            let is_alike =
                trail.matches(cursor, frame, chain.advance(frame, self.digest.layer_sums[layer as usize]));
            let is_spoilt = |column: &Compared| {
                column.is_dropped
                    && (column.layer == layer || (column.layer, layer) == (Layer::Gameplay, Layer::Looks))
            };
            if !is_alike
                && (!self.columns.iter().any(is_spoilt)
                    || columns.iter().any(|&index| self.columns[index].layer == layer))
            {
                differing.push(layer);
            }
        }
        differing
    }

    fn values(&mut self) -> Arc<Values> {
        Arc::clone(self.values.get_or_insert_with(|| match StoredBaseline::from_bytes(&self.file) {
            Ok(StoredBaseline::Frames(history)) => Arc::new(history.values),
            _ => Arc::default(),
        }))
    }

    fn explain(&mut self, moment: &Moment<'_>, differing: &[usize], is_first: bool) -> (Vec<Finding>, u64) {
        let values = self.values();
        let is_judged = Vec::from_iter(
            self.columns.iter().map(|column| !column.is_dropped && self.is_judged(column.layer)),
        );
        Explainer::new(moment, &self.digest, &values, (&self.columns, &self.compared_as), &is_judged)
            .findings(differing, is_first)
    }

    /// What the replay or the game now leaves out is not gone.
    fn drop_what_is_left_out(&mut self, moment: &Moment<'_>) {
        let selection = &moment.table.selection;
        if std::mem::replace(&mut self.revision, selection.revision()) == self.revision {
            return;
        }
        let recorded = self.hashes.columns.len();
        for column in &mut self.columns[..recorded] {
            let (field, is_property) = (&column.field, column.field.type_name.starts_with('('));
            let by_name = self.settings.excluded_fields().find(|name| field.is_within(name));
            let is_unnamed = selection.is_narrow()
                && !selection.covered.contains(&field.type_name)
                && !self.settings.components.contains(&field.type_name);
            let is_narrowed =
                is_unnamed && (!is_property || self.hashes.layers[Layer::Looks as usize].is_some());
            if let Some(name) = by_name
                .or((is_narrowed || selection.left_out.contains(&field.type_name))
                    .then_some(&field.type_name))
            {
                column.is_dropped = true;
                self.notes.extend((!is_property).then(|| format!("{name} is left out now")));
            }
        }
        for name in self.settings.clone().excluded_objects() {
            let is_its = |column: &Compared| {
                !column.is_dropped && column.field.is_whole_type() && column.field.type_name == name
            };
            let Some(marker) = self.columns[..recorded].iter().position(is_its) else { continue };
            let values = self.values();
            for life in &values.lives {
                let columns =
                    life.changes.iter().map(|change| values.fields[change.field as usize].column as usize);
                if columns.clone().any(|column| column == marker) {
                    for column in columns {
                        self.columns[column].is_dropped = true;
                    }
                }
            }
            self.notes.insert(format!("[{name}] is left out now"));
        }
    }

    /// Decides under which recorded name each of the table's new columns counts, if under any.
    fn admit_new_columns(&mut self, moment: &Moment<'_>) {
        let (table, first) = (moment.table, self.compared_as.len());
        if first == table.fields.columns.len() {
            return;
        }
        self.compared_as.resize(table.fields.columns.len(), None);
        self.digest.salts.resize(table.fields.columns.len(), None);
        let by_name = HashMap::<Field, usize>::from_iter(
            self.columns.iter().map(|column| column.field.clone()).zip(0..),
        );
        let mut new = Vec::new();
        for (index, hash) in (first..).zip(renames::debuts(table, first)) {
            let field = &table.fields.columns[index].field;
            match by_name.get(&self.under_recorded_type(field)) {
                Some(&recorded) => self.join(recorded, index),
                None => new.push(Debut { index, field, hash }),
            }
        }
        self.admit_renamed(moment, &new);
        for Debut { index, .. } in
            new.into_iter().filter(|debut| self.compared_as[debut.index].is_none()).collect::<Vec<_>>()
        {
            let column = &table.fields.columns[index];
            let was_unused = column.is_property()
                || column.field.is_whole_type() && self.hashes.types.contains(&column.field.type_name);
            if was_unused && self.digest.layers[column.layer() as usize] {
                self.columns.push(Compared::new(column.field.clone(), column.layer()));
                self.join(self.columns.len() - 1, index);
            } else if self.is_judged(column.layer()) {
                self.notes.insert(self.novelty(column));
            }
        }
    }

    fn admit_renamed(&mut self, moment: &Moment<'_>, new: &[Debut<'_>]) {
        let hashes = Arc::clone(&self.hashes);
        let missing = hashes.columns.iter().enumerate().filter_map(|(index, (column, _))| {
            let is_missing = column.debut.0 == moment.frame
                && self.columns[index].present.is_none()
                && !self.columns[index].is_dropped;
            is_missing.then_some(Debut { index, field: &column.field, hash: column.debut.1 })
        });
        let missing = Vec::from_iter(missing);
        for (present, old) in
            renames::of_types(&missing, new, |name| !moment.table.selection.covered.contains(name))
        {
            self.notes.insert(format!("the type {old} is now {present}"));
            self.renamed_types.insert(present, old);
        }
        let are_one_type = |was: &str, is: &str| was == self.renamed_types.get(is).map_or(is, String::as_str);
        for (old, heir) in renames::of_fields(&missing, new, are_one_type) {
            self.join(old.index, heir.index);
            self.notes.extend(
                (old.field.path != heir.field.path)
                    .then(|| format!("the field {} is now {}", old.field, heir.field)),
            );
        }
    }

    fn under_recorded_type(&self, field: &Field) -> Field {
        Field {
            type_name: self.renamed_types.get(&field.type_name).unwrap_or(&field.type_name).clone(),
            ..field.clone()
        }
    }

    fn join(&mut self, compared: usize, present: usize) {
        let column = &mut self.columns[compared];
        (column.present, self.compared_as[present]) = (Some(present), Some(compared));
        self.digest.salts[present] = Some(key_of(&column.field));
    }

    fn novelty(&self, column: &ColumnInfo) -> String {
        let name = &column.field.type_name;
        match (column.layer(), column.root.role) {
            (Layer::Looks, _) if !self.digest.layers[Layer::Looks as usize] => "the looks are new".to_owned(),
            (Layer::Sounds, _) if !self.digest.layers[Layer::Sounds as usize] => {
                "the sounds are new".to_owned()
            }
            _ if self.hashes.types.contains(name) || self.renamed_types.contains_key(name) => {
                format!("the field {} is new", column.field)
            }
            (_, TypeRole::State) => format!("the state {name} is new"),
            (_, TypeRole::Resource) => format!("the resource {name} is new"),
            _ => format!("the component {name} is new"),
        }
    }
}
