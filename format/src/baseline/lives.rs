//! The order in which a file has the parts of its [`Life`]s. Like things stand together, since they then pack better.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Change, Content, Life};

#[derive(Serialize, Deserialize)]
struct Parts {
    lives: Vec<Head>,
    /// Of all changes, life by life.
    delays: Vec<u32>,
    /// The same: the field and the writers.
    sources: Vec<(u32, u32)>,
    /// The rest of each, field by field.
    rests: Vec<(Vec<u8>, Content)>,
}

#[derive(Serialize, Deserialize)]
struct Head {
    born: u64,
    key: u16,
    death: Option<(u64, u32)>,
    changes: usize,
}

pub(super) fn serialize<S: Serializer>(lives: &[Life], serializer: S) -> Result<S::Ok, S::Error> {
    let mut changes = Vec::from_iter(lives.iter().flat_map(|life| &life.changes));
    let head =
        |&Life { born, key, death, ref changes }: &Life| Head { born, key, death, changes: changes.len() };
    let (delays, sources) =
        changes.iter().map(|change| (change.delay, (change.field, change.writers))).unzip();
    changes.sort_by_key(|change| change.field);
    let rests = changes.iter().map(|change| (change.steps.clone(), change.content.clone())).collect();
    Parts { lives: lives.iter().map(head).collect(), delays, sources, rests }.serialize(serializer)
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Life>, D::Error> {
    let Parts { lives, delays, sources, rests } = Parts::deserialize(deserializer)?;
    let count = lives.iter().fold(0, |count: usize, life| count.saturating_add(life.changes));
    if [delays.len(), sources.len(), rests.len()] != [count; 3] {
        return Err(D::Error::custom("the lives have other changes than are listed"));
    }
    let change = |(delay, (field, writers))| Change {
        delay,
        field,
        writers,
        steps: Vec::new(),
        content: Content::Absent,
    };
    let mut changes = Vec::from_iter(delays.into_iter().zip(sources).map(change));
    let mut by_field = Vec::from_iter(&mut changes);
    by_field.sort_by_key(|change| change.field);
    for (change, rest) in by_field.into_iter().zip(rests) {
        (change.steps, change.content) = rest;
    }
    let mut rest = changes.into_iter();
    let life = |Head { born, key, death, changes }| Life {
        born,
        key,
        death,
        changes: rest.by_ref().take(changes).collect(),
    };
    Ok(lives.into_iter().map(life).collect())
}
