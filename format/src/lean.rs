//! A replay for the harness, which passes most events on and never looks at them. As an [`Event`], a key
//! takes ten times the memory that it takes on the wire.

use std::collections::TryReserveError;
use std::iter;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::model::{Action, Event, Replay, Role, Settings};
use crate::source::LoadedReplay;

/// A valid replay, in little memory.
#[derive(Clone, Debug)]
pub struct LeanReplay {
    /// Its files and settings. **Not for playing:** it lacks input, waits and plain checks. Goldens, exits,
    /// dropped files and any other events are there, with the strips around them.
    pub outline: LoadedReplay,
    /// All of it.
    pub encoded: Arc<EncodedReplay>,
}

/// A [`Replay`] as the protocol sends it.
#[derive(Debug)]
pub struct EncodedReplay {
    bytes: Vec<u8>,
    check_count: u64,
}

impl EncodedReplay {
    /// As [`Replay::check_count`].
    pub fn check_count(&self) -> u64 {
        self.check_count
    }

    /// The [`Replay`], encoded by postcard.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The whole of it, in its ordinary size.
    pub fn decode(&self) -> Replay {
        take(&mut self.bytes.as_slice())
    }

    /// Its settings, and where each of its strips begins.
    pub(crate) fn contents(&self) -> (Settings, Vec<usize>) {
        let mut rest = self.bytes.as_slice();
        let (settings, strips): (Settings, usize) = take(&mut rest);
        let mut starts = Vec::with_capacity(strips);
        for _ in 0..strips {
            starts.push(self.bytes.len() - rest.len());
            for _ in 0..take::<usize>(&mut rest) {
                take::<Event>(&mut rest);
            }
        }
        (settings, starts)
    }

    /// The events of the strip that begins there.
    pub(crate) fn strip_at(&self, start: usize) -> impl ExactSizeIterator<Item = Event> {
        let mut rest = &self.bytes[start..];
        (0..take::<usize>(&mut rest)).map(move |_| take(&mut rest))
    }

    /// As [`Replay::events`]. Each is decoded as it is asked for.
    pub fn events(&self) -> impl Iterator<Item = Event> {
        let mut rest = self.bytes.as_slice();
        let (_, mut strips): (Settings, usize) = take(&mut rest);
        let mut events = 0_usize;
        iter::from_fn(move || {
            while events == 0 {
                strips = strips.checked_sub(1)?;
                events = take(&mut rest);
            }
            events -= 1;
            Some(take(&mut rest))
        })
    }
}

/// Whether the outline holds this action for its own sake. A new kind of check or note is held.
pub(crate) fn is_in_outline(action: &Action) -> bool {
    match action {
        Action::Check(check) => check.remembered_names().next().is_some() || check.is_recorded,
        Action::Wait { .. } | Action::Delta { .. } | Action::Deltas { .. } | Action::Seed { .. } => false,
        Action::Set { .. } | Action::Send { .. } | Action::Clipboard { .. } => false,
        Action::Drop { .. } | Action::On { .. } => true,
        _ => !matches!(action.role(), Role::Input | Role::Container),
    }
}

/// The events of a strip that is still being read.
#[derive(Default)]
pub(crate) struct EncodedStrip {
    bytes: Vec<u8>,
    events: usize,
    checks: u64,
}

/// Encodes a replay as it is read. Running out of memory is an error here, and no abort.
pub(crate) struct Encoder {
    /// The strips after the root, which is finished last.
    strips: Vec<u8>,
    /// Of each strip.
    checks: Vec<u64>,
}

impl Encoder {
    pub(crate) fn new() -> Self {
        Self { strips: Vec::new(), checks: vec![0] }
    }

    /// Gives the number of bytes that the event takes.
    pub(crate) fn add_event(
        &mut self,
        strip: &mut EncodedStrip,
        event: &Event,
    ) -> Result<usize, TryReserveError> {
        let inside = event.children.map_or(0, |children| self.checks[children.0 as usize]);
        let checks =
            inside.saturating_mul(event.action.repeats()).saturating_add(event.action.is_check().into());
        strip.checks = strip.checks.saturating_add(checks);
        strip.events += 1;
        let bytes = encode(event);
        strip.bytes.try_reserve(bytes.len())?;
        strip.bytes.extend_from_slice(&bytes);
        Ok(bytes.len())
    }

    pub(crate) fn add_strip(&mut self, strip: EncodedStrip) -> Result<(), TryReserveError> {
        self.checks.push(strip.checks);
        append(&mut self.strips, encode(&strip.events))?;
        append(&mut self.strips, strip.bytes)
    }

    /// `outline` gives all but the events.
    pub(crate) fn finish(
        self,
        root: EncodedStrip,
        outline: &Replay,
    ) -> Result<EncodedReplay, TryReserveError> {
        let Replay { settings, strips, arguments } = outline;
        let mut bytes = encode(&(settings, strips.len(), root.events));
        for part in [root.bytes, self.strips, encode(arguments)] {
            append(&mut bytes, part)?;
        }
        Ok(EncodedReplay { bytes, check_count: root.checks })
    }
}

/// The larger of the two takes in the other, so that it is never held twice.
fn append(front: &mut Vec<u8>, mut back: Vec<u8>) -> Result<(), TryReserveError> {
    if back.len() > front.len() {
        back.try_reserve_exact(front.len())?;
        back.splice(..0, front.iter().copied());
        *front = back;
    } else {
        front.try_reserve(back.len())?;
        front.extend_from_slice(&back);
    }
    Ok(())
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("postcard encodes every type of the model")
}

fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> T {
    let (value, rest) = postcard::take_from_bytes(bytes).expect("these bytes were encoded here");
    *bytes = rest;
    value
}
