//! A baseline of version 2: hashes of every frame, and enough values to explain a difference.
//!
//! [`FrameHistory`] and its parts are stored as they are, so none may change: see docs/stored-formats.md.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Content, Field, History, Trail};

/// What a game has done during one replay.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FrameHistory {
    /// All that a passing run needs. It is the first field, so that it can be read alone.
    pub hashes: Hashes,
    /// For explaining a difference.
    pub values: Values,
    /// The run's states, counts and places about once a second, for `retake repair`.
    pub outline: History,
}

/// A part of the state that a baseline judges by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Layer {
    /// The game's own values, places, visibility and texts.
    Gameplay,
    /// What else a player sees.
    Looks,
    /// What a player hears.
    Sounds,
}

impl Layer {
    /// In the order of the arrays that have one item for each.
    pub const ALL: [Self; 3] = [Self::Gameplay, Self::Looks, Self::Sounds];
}

/// The hashes of each sampled frame, and the names that went into them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hashes {
    /// The first frame.
    pub first: u64,
    /// The frames from one sample to the next. The last may come sooner.
    pub every: u64,
    /// The last frame.
    pub last: u64,
    /// Whether that is the replay's end.
    pub has_ended: bool,
    /// The covered types that the game had, whether or not it used them.
    pub types: BTreeSet<String>,
    /// The tags that it used, each with `#` for its numbers.
    pub tags: BTreeSet<String>,
    /// The verdict rests on these. `None` for a layer that was left out.
    pub layers: [Option<Trail<2>>; 3],
    /// These say where a difference is.
    pub columns: Vec<(Column, Trail<1>)>,
}

/// One field in all objects, and in all the items of a collection.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// With `[*]` for each index and key.
    pub field: Field,
    /// What it belongs to.
    pub layer: Layer,
    /// The frame on which it was first read, and a hash of its values there. That finds it again after a rename.
    pub debut: (u64, u32),
}

/// The values of some objects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Values {
    /// Those that changes name.
    pub fields: Vec<StoredField>,
    /// The systems that changes name, each list in the order in which they wrote.
    pub writers: Vec<Vec<String>>,
    /// In the order of their births. The first holds the resources and states.
    #[serde(with = "super::lives")]
    pub lives: Vec<Life>,
    /// The frames on which objects were born that have no life here.
    pub thinned_births: Vec<u64>,
    /// What the game's systems have sent of its own messages. The verdict does not rest on it.
    pub channels: Vec<Channel>,
}

/// All that one system has sent of one type of message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Channel {
    /// The system.
    pub system: String,
    /// The type.
    pub message: String,
    /// Each with the frames since the one before it, or since frame 0.
    pub sendings: Vec<(u32, Sending)>,
}

/// What has gone through a [`Channel`] since the sample before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sending {
    /// How many messages. It is 0 if they cannot be read.
    pub count: u32,
    /// Of their values.
    pub hash: u8,
}

/// One field of a [`Column`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredField {
    /// With its indexes and keys.
    pub field: Field,
    /// The index of its column.
    pub column: u32,
    /// The hash of its indexes and keys.
    pub salt: u64,
}

/// One object, from the first sample that has it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Life {
    /// That sample's frame.
    pub born: u64,
    /// A hash of its gameplay values there, which finds it in another run.
    pub key: u16,
    /// The first frame without it, and the index of the writers that removed it.
    pub death: Option<(u64, u32)>,
    /// In the order of their frames.
    pub changes: Vec<Change>,
}

/// A new value of one field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// The frames since the change before it, or since the birth.
    pub delay: u32,
    /// An index into [`Values::fields`].
    pub field: u32,
    /// An index into [`Values::writers`].
    pub writers: u32,
    /// A byte of the value's hash after each of those but the last.
    pub steps: Vec<u8>,
    /// The value.
    pub content: Content,
}

/// What one frame adds to a [`FrameHistory`]. It is sent, and never stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each list is added to its namesake")]
pub struct Sample {
    pub frame: u64,
    pub types: Vec<String>,
    pub tags: Vec<String>,
    pub columns: Vec<Column>,
    pub fields: Vec<StoredField>,
    pub writers: Vec<Vec<String>>,
    /// The hashes that have changed. On the first frame, that of each covered layer has.
    pub layer_hashes: [Option<u32>; 3],
    /// The same, by the index of the column.
    pub column_hashes: Vec<(u32, u32)>,
    /// The key of each new life.
    pub births: Vec<u16>,
    /// Whether more objects were born.
    pub has_thinned_births: bool,
    /// By the index of the life, with that of the writers.
    pub deaths: Vec<(u32, u32)>,
    /// By the index of the life.
    pub changes: Vec<(u32, Change)>,
    /// By their indexes, each with its sending of this frame.
    pub channels: Vec<(u32, Channel)>,
}

impl FrameHistory {
    /// That of these samples, which must be all of one run up to some frame.
    pub fn of(samples: &[Sample], every: u64, has_ended: bool, outline: History) -> Self {
        let first = samples.first().map_or(0, |sample| sample.frame);
        let hashes = Hashes { first, every, has_ended, ..Hashes::default() };
        let mut history = Self { hashes, values: Values::default(), outline };
        for sample in samples {
            history.hashes.push(sample);
            history.values.push(sample);
        }
        history
    }

    pub(super) fn is_sound(&self) -> bool {
        let Values { fields, writers, lives, .. } = &self.values;
        let is_sound = |change: &Change| {
            (change.field as usize) < fields.len()
                && (change.writers as usize) < writers.len()
                && !matches!(change.content, Content::Object(life) if life >= lives.len() as u64)
        };
        self.hashes.is_sound()
            && fields.iter().all(|field| (field.column as usize) < self.hashes.columns.len())
            && lives.iter().all(|life| {
                life.born <= self.hashes.last
                    && life.death.is_none_or(|(_, by)| (by as usize) < writers.len())
                    && life.changes.iter().all(is_sound)
            })
    }
}

impl Hashes {
    fn push(&mut self, sample: &Sample) {
        self.last = sample.frame;
        self.types.extend(sample.types.iter().cloned());
        self.tags.extend(sample.tags.iter().cloned());
        self.columns.extend(sample.columns.iter().map(|column| (column.clone(), Trail::default())));
        for (trail, hash) in self.layers.iter_mut().zip(sample.layer_hashes) {
            if let Some(hash) = hash {
                trail.get_or_insert_default().push(sample.frame, hash);
            }
        }
        for &(column, hash) in &sample.column_hashes {
            self.columns[column as usize].1.push(sample.frame, hash);
        }
    }

    /// Whether it has a sample of this frame.
    pub fn has_frame(&self, frame: u64) -> bool {
        (self.first..=self.last).contains(&frame)
            && ((frame - self.first).is_multiple_of(self.every) || frame == self.last)
    }

    /// Whether two runs of one build have done the same. The order in which they have met their fields does not count.
    pub fn is_like(&self, other: &Self) -> bool {
        let span = |hashes: &Self| (hashes.first, hashes.every, hashes.last, hashes.has_ended);
        let fields = |hashes: &Self| {
            BTreeSet::from_iter(hashes.columns.iter().map(|(column, _)| column.field.clone()))
        };
        span(self) == span(other) && self.layers == other.layers && fields(self) == fields(other)
    }

    pub(super) fn is_sound(&self) -> bool {
        self.every > 0
            && self.first <= self.last
            && self.last <= crate::model::MAX_FRAMES
            && self.layers[Layer::Gameplay as usize].is_some()
            && self.layers.iter().flatten().all(Trail::is_sound)
            && self.columns.iter().all(|(_, trail)| trail.is_sound())
    }
}

impl Values {
    fn push(&mut self, sample: &Sample) {
        self.fields.extend(sample.fields.iter().cloned());
        self.writers.extend(sample.writers.iter().cloned());
        self.lives.extend(sample.births.iter().map(|&key| Life {
            born: sample.frame,
            key,
            ..Life::default()
        }));
        self.thinned_births.extend(sample.has_thinned_births.then_some(sample.frame));
        for &(life, writers) in &sample.deaths {
            self.lives[life as usize].death = Some((sample.frame, writers));
        }
        for (life, change) in &sample.changes {
            self.lives[*life as usize].changes.push(change.clone());
        }
        for (index, channel) in &sample.channels {
            match self.channels.get_mut(*index as usize) {
                Some(known) => known.sendings.extend(&channel.sendings),
                None => self.channels.push(channel.clone()),
            }
        }
    }
}

impl Life {
    /// Each change with its frame.
    pub fn timed_changes(&self) -> impl Iterator<Item = (u64, &Change)> {
        self.changes.iter().scan(self.born, |frame, change| {
            *frame += u64::from(change.delay);
            Some((*frame, change))
        })
    }

    /// Whether the sample of this frame has it.
    pub fn is_alive_on(&self, frame: u64) -> bool {
        self.born <= frame && self.death.is_none_or(|(death, _)| frame < death)
    }
}
