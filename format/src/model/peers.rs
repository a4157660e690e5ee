//! Replays with several peers: their events, and what each peer is to play.

use std::collections::HashMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Action, Event, Locator, Replay, Restart, Start, StateSelection, StripId, Subject};
use crate::place::Place;

/// `<Network>`. What is `None` stays as it was. Times are in frames, and the rest are chances from 0 to 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are the attributes of the format reference")]
pub struct Network {
    pub between: Option<[String; 2]>,
    pub latency: Option<u64>,
    pub jitter: Option<u64>,
    pub loss: Option<f64>,
    pub duplicate: Option<f64>,
    pub reorder: Option<f64>,
}

/// `<CheckSame>`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckSame {
    /// Two at least, or none for all that are running.
    pub peers: Vec<String>,
    /// What they must agree on.
    pub compared: Compared,
    /// How far their numbers may be apart.
    pub tolerance: f64,
    /// How long it waits for them to agree.
    pub within: u64,
    /// How long they must then go on agreeing.
    pub duration: u64,
    /// The author's words for a failure.
    pub message: Option<String>,
}

/// What a `<CheckSame>` reads in each peer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Compared {
    /// A component, a resource or a state, or a part of one.
    Value(Subject),
    /// The gameplay state of some objects, or of the whole game.
    State(StateSelection),
}

impl Compared {
    /// What finds the objects that it is about.
    pub fn locator(&self) -> Option<&Locator> {
        match self {
            Self::Value(subject) => subject.locator(),
            Self::State(selection) => selection.root.as_ref(),
        }
    }
}

impl fmt::Display for Compared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(subject) => subject.fmt(f),
            Self::State(StateSelection { root: Some(locator), .. }) => locator.fmt(f),
            Self::State(_) => f.write_str("the gameplay state"),
        }
    }
}

/// All that one peer has to play.
#[derive(Clone, Debug, PartialEq)]
pub struct Casting {
    /// Its root has an `<On>` for each [`Cue::Play`].
    pub replay: Replay,
    /// The steps of each of the peer's `<On>`s, by its children.
    pub cues: HashMap<StripId, Vec<Cue>>,
}

/// One step of an `<On>`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    /// The root's event with this index.
    Play(usize),
    /// A `<Restart>`.
    Restart(Restart),
    /// A `<Kill>`.
    Kill(Place),
}

impl Replay {
    /// Whether it has an `<On>`.
    pub fn has_peers(&self) -> bool {
        self.events().any(|event| matches!(event.action, Action::On { .. }))
    }

    /// Each peer, with the first `<On>` that names it, in the order in which they are written.
    pub fn peers(&self) -> Vec<(&str, Place)> {
        let mut peers: Vec<(&str, Place)> = Vec::new();
        let mut visited = vec![false; self.strips.len()];
        let mut open = vec![self.strip(StripId::ROOT).iter()];
        while let Some(events) = open.last_mut() {
            match events.next() {
                None => _ = open.pop(),
                Some(Event { action: Action::On { peer }, place, .. }) => {
                    let is_new =
                        peers.len() <= crate::limits::PEERS && peers.iter().all(|(known, _)| known != peer);
                    peers.extend(is_new.then_some((peer.as_str(), *place)));
                }
                Some(event) => {
                    let unseen = event
                        .children
                        .filter(|inside| !std::mem::replace(&mut visited[inside.0 as usize], true));
                    open.extend(unseen.map(|inside| self.strip(inside).iter()));
                }
            }
        }
        peers
    }

    /// The events that no peer plays. Each `<On>` has lost its children, and is known by its place in its strip.
    #[must_use]
    pub fn outer_events(&self) -> Self {
        let mut outer = self.clone();
        for event in
            outer.strips.iter_mut().flatten().filter(|event| matches!(event.action, Action::On { .. }))
        {
            event.children = None;
        }
        outer
    }

    /// What `peer` has to play. Each `<On>` is cut where its process ends.
    pub fn casting(&self, peer: &str) -> Casting {
        let (mut whole, mut played, mut cues) = (self.clone(), Vec::new(), HashMap::new());
        for on in
            self.events().filter(|event| matches!(&event.action, Action::On { peer: named } if named == peer))
        {
            let Some(inside) = on.children else { continue };
            let mut steps = Vec::new();
            for (events, end) in whole.cut(inside) {
                if !events.is_empty() {
                    steps.push(Cue::Play(played.len()));
                    played.push(Event {
                        start: Start::After(0),
                        children: Some(whole.add_strip(events)),
                        ..on.clone()
                    });
                }
                steps.extend(end.map(|end| Restart::of(&end).map_or(Cue::Kill(end.place), Cue::Restart)));
            }
            cues.insert(inside, steps);
        }
        Casting { replay: whole.excerpt(&played), cues }
    }
}
