//! Putting a draft's object and values into words.

use retake_format::baseline::{Content, Field};
use retake_protocol::Difference;

use super::{Draft, Explainer, Finding, Lead, Subject};
use crate::stage::Property;
use crate::state::baseline::blame::Blame;
use crate::state::baseline::follow::Suspect;
use crate::state::baseline::pairing::{NO_OBJECT, Recalled};
use crate::state::naming::Namer;

impl<'a> Explainer<'a> {
    pub(super) fn finish(&self, draft: Draft<'a>, namer: &mut Namer<'_>) -> Finding {
        let (rank, table) = (self.rank(&draft), self.moment.table);
        let [was, is] = &draft.values;
        let expected = match *was {
            Content::Object(life) => self
                .slots
                .get(&(life as usize))
                .map_or(NO_OBJECT.to_owned(), |&slot| namer.show(&Content::Object(table.rows[slot].id.0))),
            _ => was.to_string(),
        };
        let (object, id) = match draft.object {
            Subject::Slot(slot) => (namer.name(slot), namer.shown_id(slot)),
            Subject::Missing(old) => (Some(self.name_of_missing(old)), None),
            Subject::Unknown => (None, None),
        };
        let suspect = |&(recorded, slot, cell): &Lead<'_>| {
            let (life, key) = recorded.filter(|_| cell.target().is_none())?;
            let blame = self.writes.blame(
                self.writes.of_field(table.rows[slot].id, Some(table.fields.info(cell.field).key)),
                None,
            );
            Some(Suspect::new(self.values, (life, key), (slot, &table.rows[slot], cell), blame))
        };
        let Blame { writers, recorded_writers, is_write_missing, .. } = draft.blame;
        let difference = Difference {
            frame: self.moment.frame,
            layer: self.columns[draft.column].layer,
            object,
            id,
            field: draft.field.as_ref().map(Field::to_string),
            expected,
            actual: namer.show(is),
            values_at: None,
            writers,
            recorded_writers,
            is_write_missing,
            curve: Vec::new(),
        };
        Finding {
            difference,
            rank,
            suspects: draft.suspects.iter().filter_map(suspect).collect(),
            is_open: draft.is_open,
        }
    }

    /// Its tag, or else the shortest name among its most telling types.
    fn name_of_missing(&self, old: &Recalled<'_>) -> String {
        let cells =
            old.cells.iter().map(|(key, (_, change))| (key.0, &self.columns[key.0].field, &change.content));
        let tag = cells.clone().find_map(|(_, field, content)| match content {
            Content::Text(tag) if field.type_name == Property::TAG.0 => Some(tag.clone()),
            _ => None,
        });
        let types =
            cells.filter(|(_, field, content)| field.is_whole_type() && **content == Content::Present);
        let is_telling = |name: &str| crate::find::TELLING.contains(&name) || name.starts_with("Audio");
        let best = types.min_by_key(|(column, field, _)| {
            (self.owner_rank(*column).min(2), !is_telling(&field.type_name), field.type_name.len())
        });
        tag.unwrap_or_else(|| format!("[{}]", best.map_or("object", |(_, field, _)| &field.type_name)))
    }
}
