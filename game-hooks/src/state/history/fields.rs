//! Numbers for the fields that a baseline has met, so that a sample need not spell out their paths.

use std::collections::BTreeMap;

use retake_format::baseline::{Aspect, Field};
use retake_format::model::Baseline;

/// A type, or a place inside one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct NodeId(u32);

pub(super) type FieldId = (NodeId, Aspect);

#[derive(Clone)]
pub(super) struct Fields {
    nodes: Vec<Node>,
    types: BTreeMap<Box<str>, NodeId>,
    excluded: Vec<String>,
}

#[derive(Clone)]
struct Node {
    field: Field,
    is_excluded: bool,
    children: BTreeMap<Box<str>, NodeId>,
}

impl Fields {
    pub(super) fn new(baseline: &Baseline) -> Self {
        let excluded = baseline.excluded_fields().map(str::to_owned).collect();
        Self { nodes: Vec::new(), types: BTreeMap::new(), excluded }
    }

    pub(super) fn of_type(&mut self, name: &str) -> NodeId {
        self.types.get(name).copied().unwrap_or_else(|| {
            let id = self.add(name.to_owned(), String::new());
            *self.types.entry(name.into()).or_insert(id)
        })
    }

    /// `step` is a field's name, or an index or a key in brackets.
    pub(super) fn inside(&mut self, outer: NodeId, step: &str) -> NodeId {
        let Node { field: Field { type_name, path, .. }, children, .. } = self.node(outer);
        if let Some(&known) = children.get(step) {
            return known;
        }
        let dot = if path.is_empty() || step.starts_with('[') { "" } else { "." };
        let id = self.add(type_name.clone(), format!("{path}{dot}{step}"));
        self.nodes[outer.0 as usize].children.insert(step.into(), id);
        id
    }

    pub(super) fn is_excluded(&self, id: NodeId) -> bool {
        self.node(id).is_excluded
    }

    pub(super) fn name(&self, (id, aspect): FieldId) -> Field {
        Field { aspect, ..self.node(id).field.clone() }
    }

    fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }

    fn add(&mut self, type_name: String, path: String) -> NodeId {
        let field = Field { type_name, path, aspect: Aspect::Value };
        let is_excluded = self.excluded.iter().any(|name| field.is_within(name));
        self.nodes.push(Node { field, is_excluded, children: BTreeMap::new() });
        NodeId(self.nodes.len() as u32 - 1)
    }
}
