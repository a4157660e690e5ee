//! The part of the state on which peers should agree: the game's own types, and where their objects are.

use retake_format::baseline::{Aspect, Layer, Owner};
use retake_format::model::StateSelection;
use retake_protocol::Problem;

use super::{Writer, table_of};
use crate::catalog::Dependencies;
use crate::stage::{ObjectId, Stage};
use crate::state::naming::Namer;
use crate::state::snapshot::{known_types, type_names};
use crate::state::table::Row;
use crate::state::{Numbering, PathBudget, roots, with_descendants};

/// The name and the exact text of each.
type Fields = Vec<(String, String)>;

/// Of these objects and their descendants, or of every object, resource and state. With them come the game's own types and
/// fields that cannot be read.
pub(crate) fn gameplay(
    stage: &dyn Stage,
    chosen: Option<&[ObjectId]>,
    selection: &StateSelection,
    dependencies: &Dependencies,
) -> Result<(Fields, Vec<String>), Problem> {
    // A misspelt type would be the same everywhere.
    for name in type_names(&selection.components, &[]) {
        if known_types(stage.catalog(), std::iter::once(name))?.is_empty() {
            crate::state::snapshot::resolve(stage.catalog(), name)?;
        }
    }
    let table = table_of(stage, selection, dependencies)?;
    let (namer, (defaults, assets, unread)) = (Namer::new(stage, &table), Default::default());
    let mut writer = Writer { stage, table: &table, namer, decimals: None, defaults, assets, unread };
    let (mut objects, mut budget) = (Vec::new(), PathBudget::default());
    for object in with_descendants(stage, &chosen.map_or_else(|| roots(stage), <[ObjectId]>::to_vec)) {
        let Some(row) = table.slot_of(object).map(|slot| &table.rows[slot]) else { continue };
        let fields = writer.gameplay_fields(row, chosen.is_some_and(|chosen| chosen.contains(&object)));
        if !fields.is_empty() {
            let path = writer.path(row);
            budget.spend(&path)?;
            objects.push((path, fields));
        }
    }
    // Peers spawn objects alike in any order, so those are numbered by their values.
    objects.sort();
    let mut all = if chosen.is_none() { writer.gameplay_fields(&table.rows[0], false) } else { Vec::new() };
    let mut numbering = Numbering::default();
    for (path, fields) in objects {
        let path = numbering.unique(path);
        all.extend(fields.into_iter().map(|(field, value)| (format!("{field} of {path}"), value)));
    }
    Ok((all, Vec::from_iter(writer.unread)))
}

impl Writer<'_> {
    /// Of an object that is not named and has none of the game's types, such as a camera, there are none.
    fn gameplay_fields(&mut self, row: &Row, is_named: bool) -> Fields {
        let (table, catalog) = (self.table, self.stage.catalog());
        let is_narrow = table.selection.is_narrow();
        let is_games = |key| table.selection.dependencies.owner(&catalog[key]) == Owner::Game;
        let is_place = |key| {
            catalog[key].short == "Transform"
                && catalog[key].noticed.is_some_and(|noticed| noticed.layer == Layer::Gameplay)
        };
        let has_place = is_named || row.parts.iter().any(|part| part.key.is_some_and(is_games));
        let is_wanted = |key| is_narrow || is_games(key) || has_place && is_place(key);
        let (mut fields, mut present): (Fields, Vec<String>) = Default::default();
        for cell in
            row.parts.iter().filter(|part| part.key.is_some_and(is_wanted)).flat_map(|part| &part.cells)
        {
            self.unread.extend(table.unread(cell));
            let field = &table.fields.info(cell.field).field;
            match field.aspect {
                Aspect::Presence => present.push(field.to_string()),
                _ => fields.push((field.to_string(), self.show(&cell.content))),
            }
        }
        // A value under the type's own name, as an enum has, already says that it is there.
        present.retain(|name| fields.iter().all(|(field, _)| field != name));
        fields.extend(present.into_iter().map(|name| (name, "there".to_owned())));
        fields.sort();
        fields
    }
}
