//! One object's cells, and reading them.

use bevy_reflect::PartialReflect;
use retake_format::baseline::{Aspect, Content};

use super::Depth;
use super::fields::{FieldId, NodeId};
use super::reader::{Context, Reader};
use super::selection::Selection;
use crate::catalog::{Nature, TypeKey};
use crate::stage::{AssetContent, Interest, ObjectId, Property, Sight, Stamp};

#[derive(Clone)]
pub(crate) struct Row {
    pub(crate) id: ObjectId,
    pub(crate) origin: Origin,
    /// Rises with each birth.
    pub(crate) serial: u64,
    pub(crate) is_alive: bool,
    pub(crate) parent: Option<ObjectId>,
    pub(crate) sight: Sight,
    /// By `exclude="[Type]"`. That goes for its descendants too.
    pub(crate) is_excluded: bool,
    /// Whether `exclude` names a type of the game's that it has. The rest of it still counts.
    pub(crate) has_withheld_type: bool,
    pub(crate) parts: Vec<Part>,
    /// As the last census gave it.
    pub(super) shape: Option<u32>,
    /// The last refresh that has changed it.
    pub(super) changed: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Globals,
    Object,
    Asset,
}

/// The cells of one type, or with no key those of the row's properties or of its asset.
#[derive(Clone)]
pub(crate) struct Part {
    pub(crate) key: Option<TypeKey>,
    pub(crate) cells: Vec<Cell>,
}

#[derive(Clone)]
pub(crate) struct Cell {
    pub(crate) field: FieldId,
    pub(crate) content: Content,
    /// Of the content, and of the indexes and keys that lead to it.
    pub(crate) hash: u64,
    /// The last refresh that has changed it.
    pub(crate) changed: u64,
}

/// One cell that has come, gone or changed.
#[derive(Clone, Copy)]
pub(crate) struct Edit {
    pub(crate) slot: u32,
    pub(crate) field: FieldId,
    /// Its hash before and after.
    pub(crate) hashes: [Option<u64>; 2],
    /// Whether it was there and still is, and neither names its object nor refers to one.
    pub(crate) is_plain: bool,
}

impl Cell {
    pub(crate) fn target(&self) -> Option<ObjectId> {
        if let Content::Object(id) = self.content { Some(ObjectId(id)) } else { None }
    }
}

impl Row {
    pub(super) fn new(id: ObjectId, origin: Origin, serial: u64) -> Self {
        let (parent, sight, is_excluded, has_withheld_type, parts, shape, changed) = Default::default();
        Self {
            id,
            origin,
            serial,
            is_alive: true,
            parent,
            sight,
            is_excluded,
            has_withheld_type,
            parts,
            shape,
            changed,
        }
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.parts.iter().flat_map(|part| &part.cells)
    }

    pub(crate) fn cell(&self, field: FieldId) -> Option<&Cell> {
        self.cells().find(|cell| cell.field == field)
    }

    fn cells_of(&mut self, key: Option<TypeKey>) -> &mut Vec<Cell> {
        let at = self.parts.iter().position(|part| part.key == key).unwrap_or_else(|| {
            self.parts.push(Part { key, cells: Vec::new() });
            self.parts.len() - 1
        });
        &mut self.parts[at].cells
    }
}

pub(super) struct RowReader<'a> {
    pub(super) context: Context<'a>,
    pub(super) selection: &'a mut Selection,
}

impl RowReader<'_> {
    pub(super) fn read_globals(
        &mut self,
        row: &mut Row,
        since: Option<Stamp>,
        depth: Depth,
        sounds: &mut Option<usize>,
    ) {
        let stage = self.context.stage;
        let present =
            Vec::from_iter(self.selection.globals.iter().copied().filter(|&key| stage.has(None, key)));
        self.keep_only(row, &present);
        for key in present {
            let is_due = match self.selection.interest[key.0] {
                Interest::None => since.is_none(),
                Interest::All if depth != Depth::Written => true,
                Interest::All | Interest::Written => since.is_none_or(|since| stage.is_written(key, since)),
            };
            if is_due || row.cells_of(Some(key)).is_empty() {
                self.read_type(row, None, key);
            }
        }
        let Some(mut started) = stage.sounds(sounds.unwrap_or(0)).filter(|_| !self.selection.is_narrow())
        else {
            return;
        };
        // Those from before the first sample are no part of it.
        if sounds.replace(sounds.unwrap_or(0) + started.len()).is_none() {
            started.clear();
        }
        started.sort();
        self.context.update(row.cells_of(None), |reader| {
            if !started.is_empty() {
                put_property(reader, Property::SOUNDS, Content::Word(started.join(", ")));
            }
        });
    }

    pub(super) fn read_object(&mut self, row: &mut Row) {
        let treated = |key: TypeKey| Some((key, self.selection.of(key)?));
        let mut types = Vec::from_iter(self.context.stage.components(row.id).into_iter().filter_map(treated));
        row.is_excluded = types.iter().any(|(_, treatment)| treatment.excludes_object);
        row.has_withheld_type = types.iter().any(|(_, treatment)| treatment.is_withheld);
        let is_sprite = types.iter().any(|(_, treatment)| treatment.nature == Nature::Sprite);
        types.retain(|(_, treatment)| {
            treatment.root.is_some() && !row.is_excluded && !(is_sprite && treatment.nature == Nature::Mesh)
        });
        let keys = Vec::from_iter(types.into_iter().map(|(key, _)| key));
        self.keep_only(row, &keys);
        for key in keys {
            self.read_type(row, Some(row.id), key);
        }
        self.read_properties(row);
    }

    pub(super) fn read_part(&mut self, row: &mut Row, key: Option<TypeKey>) {
        match key {
            Some(key) if row.parts.iter().any(|part| part.key == Some(key)) => {
                self.read_type(row, Some(row.id), key)
            }
            Some(_) => {}
            None => self.read_properties(row),
        }
    }

    /// As [`Self::read_part`] does, for a struct of plain numbers that the row has already. Gives `None`, and changes
    /// nothing, for any other value.
    #[inline]
    pub(super) fn revise(&mut self, row: &mut Row, key: TypeKey, value: &dyn PartialReflect) -> Option<()> {
        let root = self.selection.of(key)?.root?;
        let part = row.parts.iter_mut().find(|part| part.key == Some(key))?;
        // The first says that the type is there.
        self.context.revise(root, part.cells.get_mut(1..)?, value)
    }

    pub(super) fn read_asset(&mut self, row: &mut Row) {
        let asset = self.context.stage.asset(row.id);
        let root = asset.as_ref().map(|asset| self.selection.of_asset(asset, self.context.fields));
        self.context.update(row.cells_of(None), |reader| {
            let Some((asset, root)) =
                asset.zip(root).filter(|(_, root)| !reader.fields().node(*root).is_excluded)
            else {
                return;
            };
            reader.put(root, Aspect::Presence, Content::Present);
            match asset.content {
                AssetContent::Reflected(value) => _ = reader.read(root, value),
                AssetContent::Unreadable => put_unreflected(reader, root),
                AssetContent::Summary(fields) => {
                    for (name, content) in fields {
                        let node = reader.fields().named(root, name);
                        reader.put(node, Aspect::Value, content);
                    }
                }
            }
        });
    }

    fn read_type(&mut self, row: &mut Row, holder: Option<ObjectId>, key: TypeKey) {
        let Some(root) = self.selection.of(key).and_then(|treatment| treatment.root) else { return };
        let (stage, cells) = (self.context.stage, row.cells_of(Some(key)));
        let before = cells.len();
        self.context.update(cells, |reader| {
            reader.put(root, Aspect::Presence, Content::Present);
            match stage.value(holder, key) {
                Some(value) => _ = reader.read(root, value),
                None if stage.catalog()[key].has_data => put_unreflected(reader, root),
                None => {}
            }
        });
        self.selection.count(key, [before, cells.len()]);
    }

    fn read_properties(&mut self, row: &mut Row) {
        let (stage, id) = (self.context.stage, row.id);
        (row.parent, row.sight) = (stage.parent(id), stage.sight(id));
        let (parent, is_narrow) = (row.parent, self.selection.is_narrow());
        let is_wanted = !row.is_excluded && (!is_narrow || row.parts.iter().any(|part| part.key.is_some()));
        let known = self.context.edits.len();
        self.context.update(row.cells_of(None), |reader| {
            if !is_wanted {
                return;
            }
            stage.properties(id, &mut |property, content| {
                if !is_narrow || property == Property::TAG {
                    put_property(reader, property, content);
                }
            });
            if let Some(parent) = parent {
                put_property(reader, Property::PARENT, Content::Object(parent.0));
            }
        });
        for edit in &mut self.context.edits[known..] {
            edit.is_plain = false;
        }
    }

    fn keep_only(&mut self, row: &mut Row, keys: &[TypeKey]) {
        for Part { key, cells } in
            row.parts.extract_if(.., |part| part.key.is_some_and(|key| !keys.contains(&key)))
        {
            key.inspect(|&key| self.selection.count(key, [cells.len(), 0]));
            self.context.note_gone(cells);
        }
    }
}

fn put_property(reader: &mut Reader<'_, '_>, property: Property, content: Content) {
    let node = reader.fields().of_property(property);
    reader.put(node, Aspect::Value, content);
}

fn put_unreflected(reader: &mut Reader<'_, '_>, root: NodeId) {
    reader.put(root, Aspect::Value, Content::Opaque("not reflected".to_owned()));
}
