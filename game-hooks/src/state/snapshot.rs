//! State as sorted text. Users store it and its hash, so no version of its form may change.

mod crowd;
pub(crate) mod third;

use std::fmt::Write;

use retake_format::baseline::Field;
use retake_format::model::{SnapshotKind, StateSelection};
use retake_protocol::{Problem, TypeRole};
use xxhash_rust::xxh64::xxh64;

use super::{Numbering, PathBudget, roots, with_descendants};
use crate::catalog::{Catalog, TypeKey, Version};
use crate::find;
use crate::stage::{ObjectId, Stage};
use crate::value::path::{DeadEnd, Property};
use crate::value::show::{Writer, escape};

/// The version of a new snapshot of this kind.
pub(crate) fn newest_version(kind: SnapshotKind) -> u8 {
    if kind == SnapshotKind::Layers { 2 } else { 3 }
}

pub(crate) fn header(kind: SnapshotKind, version: u8) -> String {
    let kind = if kind == SnapshotKind::Layers { "layers" } else { "state" };
    format!("# Retake {kind} snapshot, version {version}\n")
}

/// Fine enough for any position that a player could see, and coarse enough to read.
pub(crate) const DEFAULT_DECIMALS: u8 = 3;

/// What `CheckHash` compares.
pub(crate) fn hash(text: &str) -> String {
    format!("{:016x}", xxh64(text.as_bytes(), 0))
}

/// In version 1 or 2: the body of the snapshot of these objects and their descendants, or of every object, resource and state.
pub(crate) fn text(
    stage: &dyn Stage,
    chosen: Option<&[ObjectId]>,
    selection: &StateSelection,
    version: Version,
) -> Result<String, Problem> {
    let snapshot = Snapshot::new(stage, selection, version)?;
    let catalog = stage.catalog();
    let mut text = String::new();
    if chosen.is_none() {
        for (heading, role) in [("(states)", TypeRole::State), ("(resources)", TypeRole::Resource)] {
            let present = catalog.in_role(role).map(|(key, _)| key).filter(|&key| stage.has(None, key));
            let body = snapshot.body(None, present.collect())?;
            if !body.is_empty() {
                let _ = write!(text, "{heading}\n{body}");
            }
        }
    }
    let objects = with_descendants(stage, &chosen.map_or_else(|| roots(stage), <[ObjectId]>::to_vec));
    let (mut sections, mut budget) = (Vec::new(), PathBudget::default());
    for object in objects {
        let mut body = snapshot.body(Some(object), stage.components(object))?;
        if !body.is_empty() || snapshot.only.is_empty() && stage.tag(object).is_some() {
            // A tagged parent is in the path.
            let parent = stage.parent(object).filter(|&parent| stage.tag(parent).is_none());
            if let Some(parent) = parent.filter(|_| version == Version::Two && snapshot.only.is_empty()) {
                let _ = writeln!(body, "  {} = -> {}", Field::PARENT, escape(&find::label(stage, parent)));
            }
            let path = escape(&find::path(stage, object));
            budget.spend(&path)?;
            sections.push((path, body));
        }
    }
    // A stable sort, so that objects alike keep their hierarchy order and their numbers.
    sections.sort_by(|(left, _), (right, _)| left.split('/').cmp(right.split('/')));
    if version == Version::Two {
        sections = crowd::fold(sections);
    }
    let mut numbering = Numbering::default();
    for (path, body) in sections {
        let _ = write!(text, "{}\n{body}", numbering.unique(path));
    }
    Ok(text)
}

struct Snapshot<'s> {
    writer: Writer<'s>,
    version: Version,
    only: Vec<TypeKey>,
    /// A type, and a field of it or the empty path for all.
    excluded: Vec<(TypeKey, String)>,
}

/// The names of the types that a selection mentions.
pub(crate) fn type_names<'n>(
    components: &'n [String],
    exclude: &'n [String],
) -> impl Iterator<Item = &'n str> {
    let excluded = exclude.iter().map(|name| split_field(name).0);
    components.iter().map(String::as_str).chain(excluded)
}

fn split_field(name: &str) -> (&str, &str) {
    name.split_once('.').unwrap_or((name, ""))
}

/// A snapshot's lists may name a component, a resource or a state.
pub(crate) fn resolve(catalog: &Catalog, name: &str) -> Result<Vec<TypeKey>, Problem> {
    let [first, others @ ..] = [TypeRole::Component, TypeRole::Resource, TypeRole::State]
        .map(|role| catalog.resolve_all(role, name));
    let rank = |found: &Result<Vec<TypeKey>, Problem>| {
        (found.is_err(), matches!(found, Err(Problem::UnknownType { .. })))
    };
    others.into_iter().fold(first, |best, other| if rank(&other) < rank(&best) { other } else { best })
}

/// A type that is not known yet is on no object. The player reports one that never becomes known.
fn known(catalog: &Catalog, name: &str) -> Result<Vec<TypeKey>, Problem> {
    match resolve(catalog, name) {
        Err(Problem::UnknownType { .. }) => Ok(Vec::new()),
        resolved => resolved,
    }
}

/// Those of these types that are known so far.
pub(crate) fn known_types<'n>(
    catalog: &Catalog,
    names: impl Iterator<Item = &'n str>,
) -> Result<Vec<TypeKey>, Problem> {
    Ok(names.map(|name| known(catalog, name)).collect::<Result<Vec<_>, _>>()?.concat())
}

impl<'s> Snapshot<'s> {
    fn new(stage: &'s dyn Stage, selection: &StateSelection, version: Version) -> Result<Self, Problem> {
        let catalog = stage.catalog();
        let mut only = Vec::new();
        for name in &selection.components {
            let keys = known(catalog, name)?;
            if let Some(&key) = keys.iter().find(|&&key| !catalog[key].reflected) {
                return Err(catalog[key].not_reflected());
            }
            only.extend(if keys.is_empty() { vec![TypeKey(usize::MAX)] } else { keys });
        }
        let mut excluded = Vec::new();
        for (name, field) in selection.exclude.iter().map(|name| split_field(name)) {
            excluded.extend(known(catalog, name)?.into_iter().map(|key| (key, field.to_owned())));
        }
        let snapshot = Some((version, selection.precision.unwrap_or(DEFAULT_DECIMALS)));
        Ok(Self { writer: Writer { stage, snapshot }, version, only, excluded })
    }

    fn excluded_fields(&self, key: TypeKey) -> impl Iterator<Item = &str> {
        self.excluded.iter().filter(move |(excluded, _)| *excluded == key).map(|(_, field)| field.as_str())
    }

    fn body(&self, holder: Option<ObjectId>, mut keys: Vec<TypeKey>) -> Result<String, Problem> {
        let (stage, catalog) = (self.writer.stage, self.writer.stage.catalog());
        keys.retain(|&key| {
            let chosen = if self.only.is_empty() {
                catalog[key].is_in_snapshot(self.version)
            } else {
                self.only.contains(&key)
            };
            chosen && !self.excluded_fields(key).any(str::is_empty)
        });
        keys.sort_by_key(|&key| (&catalog[key].short, &catalog[key].path));
        let mut body = String::new();
        for key in keys {
            let Some(value) = stage.value(holder, key) else { continue };
            // Short names only: whether one is ambiguous depends on what else the game has used so far.
            let name = &catalog[key].short;
            for field in self.excluded_fields(key) {
                let property = Property::parse(Some(field))?;
                if let Err(DeadEnd::Never(at, step)) = property.follow(stage, value) {
                    return Err(property.lacking(name, &[at], step));
                }
            }
            let lines = self.lines(value);
            if lines.is_empty() {
                let _ = writeln!(body, "  {name}");
            }
            let default = stage.default_value(key).filter(|_| self.only.is_empty());
            let usual = default.map(|default| self.lines(&*default)).unwrap_or_default();
            for line @ (path, shown) in &lines {
                let is_inside = |field: &str| {
                    path.strip_prefix(field)
                        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
                };
                if !usual.contains(line) && !self.excluded_fields(key).any(is_inside) {
                    let dot = if path.is_empty() || path.starts_with('[') { "" } else { "." };
                    let _ = writeln!(body, "  {name}{dot}{path} = {shown}");
                }
            }
        }
        Ok(body)
    }

    fn lines(&self, value: &dyn bevy_reflect::PartialReflect) -> Vec<(String, String)> {
        self.writer.flatten(value).into_iter().map(|line| (line.path, self.writer.line(line.value))).collect()
    }
}
