//! Sorting a frame's objects into kinds, and naming them without their ids.

use std::cell::OnceCell;
use std::rc::Rc;

use retake_format::baseline::{Kind, Target, unnumbered};
use retake_format::model::TagPart;
use retake_protocol::Problem;

use super::choice::Choice;
use crate::maps::HashMap;
use crate::stage::{ObjectId, Stage};
use crate::state::{PathBudget, roots};

/// The most objects whose tags differ only in their numbers, before they count as one kind.
const FEW_NUMBERED: usize = 32;

#[derive(Default)]
pub(super) struct Census {
    groups: Vec<Group>,
    /// Each object's group, and its index in that.
    members: HashMap<ObjectId, (usize, usize)>,
    /// Why it has stopped before the last object.
    pub(super) excess: Option<Problem>,
}

/// The objects of one kind.
pub(super) struct Group {
    pub(super) kind: Kind,
    /// In hierarchy order.
    pub(super) objects: Vec<ObjectId>,
    /// Whether they have neither a tag nor a component that is not the engine's.
    pub(super) is_anonymous: bool,
    /// Whether their tags have numbers, which the kind leaves out.
    pub(super) is_numbered: bool,
    /// For each object, how many before it are in the same place.
    numbers: OnceCell<Vec<u32>>,
}

impl Census {
    pub(super) fn take(stage: &dyn Stage, choice: &Choice) -> Self {
        let (mut census, families) = (Self::default(), families(stage));
        let mut by_kind: HashMap<(Rc<str>, Option<Vec<&str>>), usize> = HashMap::default();
        let mut budget = PathBudget::default();
        let mut pending =
            Vec::from_iter(roots(stage).into_iter().rev().map(|root| (root, Rc::<str>::from(""))));
        while let Some((object, within)) = pending.pop().filter(|_| census.excess.is_none()) {
            let keys = stage.components(object);
            if keys.iter().any(|&key| choice.excludes_object(key)) || census.members.contains_key(&object) {
                continue;
            }
            let tag = stage.tag(object).filter(|tag| !tag.is_empty());
            let family = tag.and_then(unnumbered).filter(|family| families.get(family) > Some(&FEW_NUMBERED));
            let (path, types) = match family.as_deref().or(tag) {
                Some(tag) if within.is_empty() => (TagPart::literal(tag).to_string().into(), None),
                Some(tag) => (format!("{within}/{}", TagPart::literal(tag)).into(), None),
                None => {
                    let mut types = Vec::from_iter(keys.iter().filter_map(|&key| choice.telling_name(key)));
                    types.sort_unstable();
                    (within, Some(types))
                }
            };
            pending.extend(stage.children(object).into_iter().rev().map(|child| (child, Rc::clone(&path))));
            let group = *by_kind.entry((path, types)).or_insert_with_key(|(path, types)| {
                let is_own = |&key| stage.catalog()[key].own && choice.telling_name(key).is_some();
                census.groups.push(Group {
                    kind: kind(path, types.as_deref()),
                    objects: Vec::new(),
                    is_anonymous: types.is_some() && !keys.iter().any(is_own),
                    is_numbered: family.is_some(),
                    numbers: OnceCell::new(),
                });
                census.groups.len() - 1
            });
            if census.groups[group].objects.is_empty() {
                census.excess = budget.spend(census.groups[group].kind.tags()).err();
            }
            census.members.insert(object, (group, census.groups[group].objects.len()));
            census.groups[group].objects.push(object);
        }
        census
    }

    pub(super) fn groups(&self) -> impl Iterator<Item = &Group> {
        self.groups.iter()
    }

    pub(super) fn group_of(&self, object: ObjectId) -> Option<&Group> {
        self.members.get(&object).map(|&(group, _)| &self.groups[group])
    }

    /// `None` for an object that is disabled or left out.
    pub(super) fn target(&self, stage: &dyn Stage, object: ObjectId) -> Option<Target> {
        let &(group, index) = self.members.get(&object)?;
        let group = &self.groups[group];
        if group.is_named() {
            return Some(Target { kind: group.kind.clone(), place: None, number: 0 });
        }
        let numbers = group.numbers.get_or_init(|| {
            let mut before: HashMap<Option<[u32; 3]>, u32> = HashMap::default();
            let number = |object: &ObjectId| {
                let count = before.entry(place(stage, *object).map(|at| at.map(f32::to_bits))).or_default();
                std::mem::replace(count, *count + 1)
            };
            group.objects.iter().map(number).collect()
        });
        Some(Target { kind: group.kind.clone(), place: place(stage, object), number: numbers[index] })
    }
}

impl Group {
    /// Whether it is one object, which its tags tell from all others.
    pub(super) fn is_named(&self) -> bool {
        matches!(self.kind, Kind::Tagged(_)) && self.objects.len() == 1
    }
}

/// How many objects have each [`unnumbered`] tag.
fn families(stage: &dyn Stage) -> HashMap<String, usize> {
    let mut families = HashMap::default();
    for family in stage.objects().into_iter().filter_map(|object| unnumbered(stage.tag(object)?)) {
        *families.entry(family).or_default() += 1;
    }
    families
}

fn kind(path: &str, types: Option<&[&str]>) -> Kind {
    match types {
        None => Kind::Tagged(path.to_owned()),
        Some(types) => Kind::Untagged {
            within: path.to_owned(),
            types: types.iter().map(|&name| name.to_owned()).collect(),
        },
    }
}

/// In a form that equals itself.
fn place(stage: &dyn Stage, object: ObjectId) -> Option<[f32; 3]> {
    stage.place(object).filter(|at| !at.iter().any(|axis| axis.is_nan())).map(|at| at.map(|axis| axis + 0.0))
}
