//! Numbers for the places that have been met inside types, so that reading a value spells out no name.

use std::sync::Arc;

use retake_format::baseline::{Aspect, Field, Layer, Owner, blend, hash_text};
use retake_protocol::TypeRole;

use super::reader::Form;
use super::record::Record;
use crate::catalog::{Nature, Noticed};
use crate::maps::HashMap;
use crate::stage::Property;

/// A type, or a place inside one that always holds the same type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NodeId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FieldId(u32);

impl FieldId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone)]
pub(crate) struct FieldInfo {
    pub(crate) field: Field,
    pub(crate) column: usize,
    /// The hash of its indexes and keys.
    pub(crate) salt: u64,
    /// The hash of its name.
    pub(crate) key: u64,
    /// Whether it stands for all the items of a long collection.
    pub(crate) is_folded: bool,
}

/// A field in all the items of a collection.
#[derive(Clone)]
pub(crate) struct ColumnInfo {
    pub(crate) field: Field,
    pub(crate) root: Arc<Root>,
}

/// A type that is read.
pub(crate) struct Root {
    pub(crate) name: String,
    pub(crate) role: TypeRole,
    pub(crate) owner: Owner,
    pub(crate) noticed: Noticed,
}

#[derive(Clone)]
pub(super) struct Node {
    pub(super) root: Arc<Root>,
    path: String,
    column_path: String,
    salt: u64,
    is_folded: bool,
    pub(super) is_excluded: bool,
    /// Known once it has been read.
    pub(super) form: Option<Form>,
    /// The same, of a struct.
    pub(super) record: Option<Arc<Record>>,
    /// By aspect.
    fields: [Option<FieldId>; 3],
    numbered: Vec<Option<NodeId>>,
    named: HashMap<String, NodeId>,
}

#[derive(Clone, Default)]
pub(crate) struct Fields {
    nodes: Vec<Node>,
    fields: Vec<FieldInfo>,
    pub(crate) columns: Vec<ColumnInfo>,
    field_ids: HashMap<Field, FieldId>,
    column_ids: HashMap<Field, usize>,
    properties: Vec<(Property, NodeId)>,
    excluded: Vec<String>,
}

/// The hash by which a field is known outside one table.
pub(crate) fn key_of(field: &Field) -> u64 {
    blend(hash_text(&field.to_string()), field.aspect as u64)
}

impl Fields {
    pub(super) fn without(excluded: Vec<String>) -> Self {
        Self { excluded, ..Self::default() }
    }

    pub(crate) fn info(&self, field: FieldId) -> &FieldInfo {
        &self.fields[field.0 as usize]
    }

    /// In the order of their indexes.
    pub(crate) fn all(&self) -> &[FieldInfo] {
        &self.fields
    }

    pub(crate) fn root_of(&self, field: FieldId) -> &Root {
        &self.columns[self.info(field).column].root
    }

    pub(super) fn node(&mut self, node: NodeId) -> &mut Node {
        &mut self.nodes[node.0 as usize]
    }

    pub(super) fn record(&self, node: NodeId) -> Option<&Record> {
        self.nodes[node.0 as usize].record.as_deref()
    }

    pub(super) fn add_root(&mut self, root: Root) -> NodeId {
        self.add(Arc::new(root), [String::new(), String::new()], 0, false)
    }

    pub(super) fn of_property(&mut self, property: Property) -> NodeId {
        if let Some((_, node)) = self.properties.iter().find(|(known, _)| *known == property) {
            return *node;
        }
        let nature = match property {
            Property::TAG => Nature::Marked,
            Property::TEXT => Nature::Text,
            Property::BOUNDS => Nature::Drawn,
            _ => Nature::Plain,
        };
        let noticed = Noticed { layer: property.1, nature, computed: &[] };
        let node = self.add_root(Root {
            name: property.0.to_owned(),
            role: TypeRole::Component,
            owner: Owner::Engine,
            noticed,
        });
        self.properties.push((property, node));
        node
    }

    /// A part of a struct, a list or an enum. `step` is its name, its index in brackets, or empty for a wrapper's content.
    #[inline]
    pub(super) fn numbered(&mut self, outer: NodeId, at: usize, step: impl FnOnce() -> String) -> NodeId {
        if let Some(&Some(known)) = self.node(outer).numbered.get(at) {
            return known;
        }
        let inner = self.add_inside(outer, &step());
        let numbered = &mut self.node(outer).numbered;
        numbered.resize(numbered.len().max(at + 1), None);
        *numbered[at].insert(inner)
    }

    /// Any other part, such as a map's item.
    pub(super) fn named(&mut self, outer: NodeId, step: &str) -> NodeId {
        self.node(outer).named.get(step).copied().unwrap_or_else(|| {
            let inner = self.add_inside(outer, step);
            *self.node(outer).named.entry(step.to_owned()).or_insert(inner)
        })
    }

    #[inline]
    pub(super) fn field(&mut self, node: NodeId, aspect: Aspect) -> FieldId {
        self.node(node).fields[aspect as usize].unwrap_or_else(|| self.add_field(node, aspect))
    }

    fn add_field(&mut self, node: NodeId, aspect: Aspect) -> FieldId {
        let Node { root, path, column_path, salt, is_folded, fields, .. } = &mut self.nodes[node.0 as usize];
        let [field, whole] = [path, column_path].map(|path| Field {
            type_name: root.name.clone(),
            path: path.clone(),
            aspect,
        });
        let column = *self.column_ids.entry(whole).or_insert_with_key(|whole| {
            self.columns.push(ColumnInfo { field: whole.clone(), root: Arc::clone(root) });
            self.columns.len() - 1
        });
        let id = *self.field_ids.entry(field).or_insert_with_key(|field| {
            let (salt, is_folded) = (*salt, *is_folded);
            self.fields.push(FieldInfo { field: field.clone(), column, salt, key: key_of(field), is_folded });
            FieldId(self.fields.len() as u32 - 1)
        });
        *fields[aspect as usize].insert(id)
    }

    fn add_inside(&mut self, outer: NodeId, step: &str) -> NodeId {
        let Node { root, path, column_path, salt, is_folded, is_excluded, .. } = self.node(outer);
        let (is_item, is_fold) = (step.starts_with('['), ["[*]", "[key]"].contains(&step));
        let joined = |path: &str, step: &str| match path.is_empty() || step.is_empty() || is_item {
            true => format!("{path}{step}"),
            false => format!("{path}.{step}"),
        };
        let paths = [joined(path, step), joined(column_path, if is_item && !is_fold { "[*]" } else { step })];
        let salt = if is_item { blend(*salt, hash_text(step)) } else { *salt };
        let is_left_out = *is_excluded || root.noticed.computed.contains(&step);
        let (root, is_folded) = (Arc::clone(root), *is_folded || is_fold);
        let inner = self.add(root, paths, salt, is_folded);
        self.node(inner).is_excluded |= is_left_out;
        inner
    }

    fn add(
        &mut self,
        root: Arc<Root>,
        [path, column_path]: [String; 2],
        salt: u64,
        is_folded: bool,
    ) -> NodeId {
        let is_named = |path: &String| {
            let field = Field { type_name: root.name.clone(), path: path.clone(), aspect: Aspect::Value };
            self.excluded.iter().any(|name| field.is_within(name))
        };
        let is_excluded = is_named(&path) || is_named(&column_path);
        let (form, record, fields, numbered, named) = Default::default();
        self.nodes.push(Node {
            root,
            path,
            column_path,
            salt,
            is_folded,
            is_excluded,
            form,
            record,
            fields,
            numbered,
            named,
        });
        NodeId(self.nodes.len() as u32 - 1)
    }
}

impl ColumnInfo {
    pub(crate) fn layer(&self) -> Layer {
        self.root.noticed.layer
    }

    /// Whether it is a [`Property`], which every game has.
    pub(crate) fn is_property(&self) -> bool {
        self.field.type_name.starts_with('(')
    }
}
