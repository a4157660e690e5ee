//! Version 3 of a state snapshot, which shows what a baseline reads.

mod gameplay;

use std::collections::BTreeSet;
use std::fmt::Write;

use retake_format::baseline::{Aspect, Content};
use retake_format::model::{Baseline, StateSelection, TagPart};
use retake_protocol::{Problem, TypeRole};

pub(crate) use self::gameplay::gameplay;
use super::{DEFAULT_DECIMALS, crowd, known_types, split_field};
use crate::catalog::{Dependencies, TypeKey};
use crate::find;
use crate::maps::HashMap;
use crate::stage::{ObjectId, Property, Stage};
use crate::state::naming::Namer;
use crate::state::table::{Cell, Depth, Origin, Row, Table};
use crate::state::{Numbering, PathBudget, roots, with_descendants};
use crate::value::leaf::Number;
use crate::value::path::{self, DeadEnd};
use crate::value::show::escape;

/// The body of the snapshot of these objects and their descendants, or of every object, resource and state. With it come the
/// game's own types and fields that it cannot hold.
pub(crate) fn text(
    stage: &dyn Stage,
    chosen: Option<&[ObjectId]>,
    selection: &StateSelection,
    dependencies: &Dependencies,
) -> Result<(String, Vec<String>), Problem> {
    let mut table = table_of(stage, selection, dependencies)?;
    let defaults = defaults(stage, &mut table);
    let mut writer = Writer {
        stage,
        table: &table,
        namer: Namer::new(stage, &table),
        decimals: Some(selection.precision.unwrap_or(DEFAULT_DECIMALS)),
        defaults,
        assets: Vec::new(),
        unread: BTreeSet::new(),
    };
    let mut text = String::new();
    for (heading, role) in [("(states)", TypeRole::State), ("(resources)", TypeRole::Resource)]
        .into_iter()
        .filter(|_| chosen.is_none())
    {
        let body =
            writer.body(&table.rows[0], |key| key.is_some_and(|key| stage.catalog()[key].role == role));
        if !body.is_empty() {
            let _ = write!(text, "{heading}\n{body}");
        }
    }
    let objects = with_descendants(stage, &chosen.map_or_else(|| roots(stage), <[ObjectId]>::to_vec));
    let (mut sections, mut budget) = (Vec::new(), PathBudget::default());
    for row in objects.into_iter().filter_map(|object| Some(&table.rows[table.slot_of(object)?])) {
        let body = writer.body(row, |_| true);
        if !body.is_empty()
            || !table.selection.is_narrow() && row.cells().any(|cell| table.is_property(cell, Property::TAG))
        {
            let path = writer.path(row);
            budget.spend(&path)?;
            sections.push((path, body));
        }
    }
    // A stable sort, so that objects alike keep their hierarchy order and their numbers.
    sections.sort_by(|(left, _), (right, _)| left.split('/').cmp(right.split('/')));
    let mut numbering = Numbering::default();
    for (path, body) in crowd::fold(sections) {
        let _ = write!(text, "{}\n{body}", numbering.unique(path));
    }
    // An asset may refer to more.
    for number in 0.. {
        let Some(&slot) = writer.assets.get(number) else { break };
        let _ = write!(text, "(asset {})\n{}", number + 1, writer.body(&table.rows[slot], |_| true));
    }
    Ok((text, Vec::from_iter(writer.unread)))
}

fn table_of(
    stage: &dyn Stage,
    selection: &StateSelection,
    dependencies: &Dependencies,
) -> Result<Table, Problem> {
    let settings = Baseline {
        components: selection.components.clone(),
        exclude: selection.exclude.clone(),
        ..Baseline::default()
    };
    let mut table = Table::new(&settings, dependencies.clone());
    table.refresh(stage, Depth::Everything)?;
    check_excluded_fields(stage, &table, selection, dependencies)?;
    Ok(table)
}

/// The cells that the engine's types have by default, which a snapshot does not show.
fn defaults(stage: &dyn Stage, table: &mut Table) -> HashMap<TypeKey, Vec<Cell>> {
    let keys = Vec::from_iter(
        stage
            .catalog()
            .all()
            .filter(|(_, entry)| entry.noticed.is_some() && !table.selection.is_narrow())
            .map(|(key, _)| key),
    );
    keys.into_iter()
        .filter_map(|key| Some((key, table.cells_of(stage, key, &*stage.default_value(key)?))))
        .collect()
}

/// A misspelt field would leave nothing out.
fn check_excluded_fields(
    stage: &dyn Stage,
    table: &Table,
    selection: &StateSelection,
    dependencies: &Dependencies,
) -> Result<(), Problem> {
    for (name, field) in
        selection.exclude.iter().map(|name| split_field(name)).filter(|(_, field)| !field.is_empty())
    {
        let [key] = known_types(stage.catalog(), std::iter::once(name))?[..] else { continue };
        let holder = table.living().find(|(_, row)| row.parts.iter().any(|part| part.key == Some(key)));
        let Some(value) =
            holder.and_then(|(_, row)| stage.value((row.origin == Origin::Object).then_some(row.id), key))
        else {
            continue;
        };
        let property = path::Property::parse(Some(field))?;
        if let Err(DeadEnd::Never(at, step)) = property.follow(stage, value)
            && !Table::has_ignored_field(at, dependencies)
        {
            return Err(property.lacking(name, &[at], step));
        }
    }
    Ok(())
}

struct Writer<'a> {
    stage: &'a dyn Stage,
    table: &'a Table,
    namer: Namer<'a>,
    /// `None` for all.
    decimals: Option<u8>,
    defaults: HashMap<TypeKey, Vec<Cell>>,
    /// The slots of those that have been referred to, in that order.
    assets: Vec<usize>,
    unread: BTreeSet<String>,
}

impl<'a> Writer<'a> {
    fn path(&mut self, row: &'a Row) -> String {
        let tags = find::ancestors(self.stage, row.id).filter_map(|ancestor| self.stage.tag(ancestor));
        let mut parts = Vec::from_iter(tags.map(|tag| TagPart::literal(tag).to_string()));
        parts.reverse();
        parts.push(self.namer.label(row));
        escape(&parts.join("/"))
    }

    fn body(&mut self, row: &Row, is_wanted: impl Fn(Option<TypeKey>) -> bool) -> String {
        let (table, mut body) = (self.table, String::new());
        let mut parts = Vec::from_iter(row.parts.iter().filter(|part| is_wanted(part.key)));
        parts.sort_by_key(|part| part.key.map_or("~", |key| &self.stage.catalog()[key].short));
        // A tagged parent is in the path, and the order of a menu is for a snapshot of layers.
        let has_plain_parent =
            row.parent.is_some_and(|parent| self.stage.tag(parent).is_none()) && !table.selection.is_narrow();
        let is_told_otherwise = |cell: &Cell| {
            [Property::TAG, Property::ORDER].iter().any(|&property| table.is_property(cell, property))
                || !has_plain_parent && table.is_property(cell, Property::PARENT)
        };
        for part in parts {
            let usual = part.key.and_then(|key| self.defaults.get(&key)).cloned().unwrap_or_default();
            let mut lines = Vec::new();
            for (at, cell) in part.cells.iter().enumerate().filter(|(_, cell)| !is_told_otherwise(cell)) {
                self.unread.extend(table.unread(cell));
                let info = table.fields.info(cell.field);
                // What has fields of its own needs no line to say that it is there, or how long it is.
                let has_more = part.cells.get(at + 1).is_some_and(|next| {
                    table
                        .fields
                        .info(next.field)
                        .field
                        .is_within(&format!("{}.{}", info.field.type_name, info.field.path))
                });
                let is_usual =
                    usual.iter().any(|usual| (usual.field, &usual.content) == (cell.field, &cell.content));
                match info.field.aspect {
                    Aspect::Presence | Aspect::Length
                        if has_more && !table.fields.info(part.cells[at + 1].field).is_folded => {}
                    Aspect::Presence => {
                        lines.push((false, format!("  {}\n", escape(&info.field.to_string()))))
                    }
                    _ if is_usual => {}
                    _ => lines.push((
                        info.is_folded,
                        format!("  {} = {}\n", escape(&info.field.to_string()), self.show(&cell.content)),
                    )),
                }
            }
            // The references in a long map come in no order of their own.
            let mut folded = Vec::from_iter(lines.extract_if(.., |(is_folded, _)| *is_folded));
            folded.sort();
            body.extend(lines.into_iter().chain(folded).map(|(_, line)| line));
        }
        body
    }

    fn show(&mut self, content: &Content) -> String {
        let asset = if let Content::Object(id) = *content { self.table.slot_of(ObjectId(id)) } else { None };
        match (content, asset.filter(|&slot| self.table.rows[slot].origin == Origin::Asset)) {
            (_, Some(slot)) => {
                let known = self.assets.iter().position(|&other| other == slot);
                self.assets.extend(known.is_none().then_some(slot));
                format!("-> (asset {})", known.map_or(self.assets.len(), |at| at + 1))
            }
            (Content::Text(text), _) => format!("\"{}\"", escape(text).replace('"', "\\\"")),
            (&Content::Double(double), _) => Number::F64(double).show(self.decimals),
            _ => match content.floats() {
                Some(floats) => {
                    Vec::from_iter(floats.iter().map(|&float| Number::F32(float).show(self.decimals)))
                        .join(", ")
                }
                None => escape(&self.namer.show(content)),
            },
        }
    }
}
