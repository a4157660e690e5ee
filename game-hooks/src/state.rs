//! The whole state of a game, in the forms that leave it: baselines, checksums, snapshots and dumps.

pub(crate) mod baseline;
pub(crate) mod checksum;
pub(crate) mod digest;
pub(crate) mod dump;
pub(crate) mod history;
pub(crate) mod locators;
pub(crate) mod naming;
pub(crate) mod screen;
pub(crate) mod snapshot;
pub(crate) mod table;

use retake_protocol::Problem;

use crate::maps::HashMap;
use crate::stage::{ObjectId, Stage};

/// Each path repeats those above it, so those of a long chain of objects grow with the square of its length.
const MOST_PATH_BYTES: usize = 32 << 20;
/// Of the objects that are shown to a person, for the same reason.
const MOST_LEVELS: usize = 500;

/// What the paths of one frame's objects have taken so far.
#[derive(Default)]
pub(crate) struct PathBudget(usize);

impl PathBudget {
    pub(crate) fn spend(&mut self, path: &str) -> Result<(), Problem> {
        self.0 += path.len();
        if self.0 <= MOST_PATH_BYTES {
            return Ok(());
        }
        Err(Problem::Unplayable {
            reason: format!(
                "the objects are nested so deeply that their paths take more than {} MiB",
                MOST_PATH_BYTES >> 20
            ),
            remedy: Some(
                "leave the chain out: name an object in a snapshot, or give a baseline exclude=\"[Type]\""
                    .to_owned(),
            ),
        })
    }
}

/// Makes paths unique: the second of two alike gets ` #2`.
#[derive(Default)]
pub(crate) struct Numbering(HashMap<String, u32>);

impl Numbering {
    pub(crate) fn unique(&mut self, path: String) -> String {
        let seen = self.0.entry(path.clone()).or_default();
        *seen += 1;
        if *seen == 1 { path } else { format!("{path} #{seen}") }
    }
}

/// The objects that have no parent, the oldest first.
pub(crate) fn roots(stage: &dyn Stage) -> Vec<ObjectId> {
    let mut roots = stage.objects();
    roots.retain(|&object| stage.parent(object).is_none());
    roots.sort_by_cached_key(|&object| stage.birth(object));
    roots
}

/// These objects, each followed by its descendants, and none twice.
pub(crate) fn with_descendants(stage: &dyn Stage, roots: &[ObjectId]) -> Vec<ObjectId> {
    with_descendants_to(stage, roots, usize::MAX)
}

/// All objects in hierarchy order, but for those that lie too deep to show.
pub(crate) fn upper_objects(stage: &dyn Stage) -> Vec<ObjectId> {
    with_descendants_to(stage, &roots(stage), MOST_LEVELS)
}

fn with_descendants_to(stage: &dyn Stage, roots: &[ObjectId], levels: usize) -> Vec<ObjectId> {
    let mut seen = crate::maps::HashSet::default();
    let mut ordered = Vec::new();
    let mut pending = Vec::from_iter(roots.iter().rev().map(|&root| (root, 0)));
    while let Some((object, level)) = pending.pop() {
        if seen.insert(object) {
            ordered.push(object);
            let children = if level < levels { stage.children(object) } else { Vec::new() };
            pending.extend(children.into_iter().rev().map(|child| (child, level + 1)));
        }
    }
    ordered
}
