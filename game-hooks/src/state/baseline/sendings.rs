//! The game's messages, for finding the system whose message has made another go wrong.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use retake_format::baseline::{Channel, Sending, blend, hash_text};
use retake_protocol::OddSending;

use super::blame::WriteIndex;
use crate::stage::Post;

/// A system and a type of message.
type Names = (Arc<str>, Arc<str>);

/// Each with its first value.
fn by_channel(posts: &[Post]) -> BTreeMap<Names, (Sending, Option<&String>)> {
    let mut sums = BTreeMap::<Names, (u32, u64, Option<&String>)>::new();
    for Post { system, message, values } in posts {
        let (count, hash, first) = sums.entry((Arc::clone(system), Arc::clone(message))).or_default();
        *count += values.len() as u32;
        *hash = values.iter().fold(*hash, |hash, value| hash.wrapping_add(blend(hash_text(value), 1)));
        *first = first.or(values.first());
    }
    sums.into_iter()
        .map(|(names, (count, hash, first))| (names, (Sending { count, hash: hash as u8 }, first)))
        .collect()
}

/// Of each channel of a new baseline: its index, and the frame of its last sending.
#[derive(Clone, Default)]
pub(super) struct Channels(BTreeMap<Names, (u32, u64)>);

impl Channels {
    pub(super) fn take(&mut self, posts: &[Post], frame: u64) -> Vec<(u32, Channel)> {
        let store = |(names, (sending, _)): (Names, (Sending, _))| {
            let (system, message, next) = (names.0.to_string(), names.1.to_string(), self.0.len() as u32);
            let (index, last) = self.0.entry(names).or_insert((next, 0));
            let delay = (frame - std::mem::replace(last, frame)) as u32;
            (*index, Channel { system, message, sendings: vec![(delay, sending)] })
        };
        by_channel(posts).into_iter().map(store).collect()
    }
}

/// Holds each sample's messages against the recorded ones.
#[derive(Clone, Default)]
pub(super) struct Listener {
    /// By recorded channel: how many of its sendings are past, and the frame of the last.
    cursors: Vec<(usize, u64)>,
    /// Of the last sample but one, and of the last. A reader that runs before the sender gets a message a frame later.
    odd: [Vec<OddSending>; 2],
    /// The types whose values have differed before that to no effect, as they do once a type has a new field.
    reworded: BTreeSet<String>,
}

impl Listener {
    pub(super) fn hear(&mut self, recorded: &[Channel], posts: &[Post], frame: u64) {
        self.odd.rotate_left(1);
        let harmless = self.odd[1].drain(..).filter(|odd| odd.counts[0] == odd.counts[1]);
        self.reworded.extend(harmless.map(|odd| odd.message));
        self.cursors.resize(recorded.len(), (0, 0));
        let mut present = by_channel(posts);
        let mut note = |(system, message): (&str, &str),
                        was: Option<Sending>,
                        is: Option<(Sending, Option<&String>)>| {
            let counts =
                [was, is.map(|(sending, _)| sending)].map(|sending| sending.map(|sending| sending.count));
            let is_alike = match (was, is) {
                (Some(was), Some((is, _))) if was.count == is.count => {
                    was == is || self.reworded.contains(message)
                }
                _ => counts == [None; 2] || counts.contains(&Some(0)) && !counts.contains(&None),
            };
            if !is_alike {
                let (system, message, value) =
                    (system.to_owned(), message.to_owned(), is.and_then(|(_, value)| value.cloned()));
                self.odd[1].push(OddSending { frame, system, message, counts, value });
            }
        };
        for (Channel { system, message, sendings }, (past, last)) in recorded.iter().zip(&mut self.cursors) {
            let due = sendings.get(*past).filter(|(delay, _)| *last + u64::from(*delay) == frame);
            if due.is_some() {
                (*past, *last) = (*past + 1, frame);
            }
            let is = present.extract_if(.., |names, _| (&*names.0, &*names.1) == (system, message)).next();
            note((system, message), due.map(|(_, sending)| *sending), is.map(|(_, is)| is));
        }
        for ((system, message), is) in present {
            // A type that the recorded game never sent may be new, and then says nothing.
            if recorded.iter().any(|channel| *channel.message == *message) {
                note((&system, &message), None, Some(is));
            }
        }
    }

    /// The first that has gone wrong before this turn of the last frame.
    pub(super) fn first_before(
        &self,
        turn: usize,
        recorded: &[Channel],
        writes: &WriteIndex<'_>,
    ) -> Option<OddSending> {
        // A sender that has been renamed since cannot be told from a new one.
        let has_same_senders = |odd: &&OddSending| {
            recorded
                .iter()
                .all(|channel| channel.message != odd.message || writes.turn(&channel.system).is_some())
        };
        let [earlier, last] = self
            .odd
            .each_ref()
            .map(|odd| odd.iter().filter(has_same_senders).min_by_key(|odd| writes.turn(&odd.system)));
        earlier.or(last.filter(|odd| writes.turn(&odd.system).is_some_and(|own| own < turn))).cloned()
    }
}
