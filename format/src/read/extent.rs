//! How much a strip amounts to, worked out without playing or unrolling it.

#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::collections::HashMap;

use super::files::Files;
use super::values;
use crate::limits;
use crate::model::{Action, Event, MAX_FRAMES, Role, Start};
use crate::place::Place;
use crate::vocabulary::REPLAY_HEAD;
use crate::xml::Element;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    /// With includes and repeats.
    events: u64,
    /// The least length: no wait lasts.
    frames: u64,
    /// The end of the event that was added last.
    last_end: u64,
    depth: usize,
    /// Whether it holds anything but empty strips.
    pub(super) acts: bool,
    /// Whether it takes a snapshot or a screenshot.
    pub(super) has_goldens: bool,
    /// With includes and repeats.
    restarts: u64,
    /// The name of a `<Restart>` or a `<Kill>` in it that is in no `<On>`.
    pub(super) process_end: Option<&'static str>,
    /// The first event that cannot stand inside an `<On>`.
    pub(super) above_peers: Option<Place>,
    /// The first event that a game must play, and that is in no `<On>`.
    pub(super) unassigned: Option<Place>,
    /// The same, of a `<Kill>`.
    pub(super) unassigned_kill: Option<Place>,
}

impl Extent {
    /// Takes in the next event of a strip, with the extent of its children.
    pub(super) fn add(&mut self, event: &Event, inside: Option<Self>, parallel: bool) {
        let repeats = event.action.repeats();
        let start = match event.start {
            Start::After(delay) if !parallel => self.last_end.saturating_add(delay),
            Start::After(frame) | Start::At(frame) => frame,
        };
        let length = inside
            .map_or_else(|| event.action.least_length(), |inside| inside.frames.saturating_mul(repeats));
        self.last_end = start.saturating_add(length);
        self.frames = self.frames.max(self.last_end);

        let most_rounds = |inside: Self| {
            if let Action::Until(check) = &event.action {
                check.within / inside.frames.max(1) + 1
            } else {
                repeats.max(1)
            }
        };
        // Repeating an empty strip is work too.
        let events = inside.map_or(0, |inside| inside.events.max(1).saturating_mul(most_rounds(inside)));
        self.events = self.events.saturating_add(events).saturating_add(1);
        let inside = inside.unwrap_or_default();
        self.depth = self.depth.max(inside.depth + 1);
        let restarts =
            inside.restarts.saturating_mul(repeats).saturating_add(event.action.ends_process().into());
        self.restarts = self.restarts.saturating_add(restarts);
        self.acts |= inside.acts || event.action.role() != Role::Container || event.action.is_above_peers();
        self.has_goldens |= inside.has_goldens || event.action.golden().is_some();
        self.add_for_peers(event, inside);
    }

    fn add_for_peers(&mut self, Event { action, place, .. }: &Event, inside: Self) {
        let here = |is_so: bool| is_so.then_some(*place);
        self.above_peers = self.above_peers.or(here(action.is_above_peers())).or(inside.above_peers);
        if action.is_above_peers() {
            return;
        }
        let (is_kill, is_wait) = (*action == Action::Kill, matches!(action, Action::Wait { .. }));
        let process_end = action.ends_process().then_some(if is_kill { "Kill" } else { "Restart" });
        self.process_end = self.process_end.or(process_end).or(inside.process_end);
        self.unassigned =
            self.unassigned.or(here(action.role() != Role::Container && !is_wait)).or(inside.unassigned);
        self.unassigned_kill = self.unassigned_kill.or(here(is_kill)).or(inside.unassigned_kill);
    }

    /// The limit that it is past, if any.
    pub(super) fn excess(&self) -> Option<String> {
        (self.events > limits::EVENTS)
            .then(limits::too_many_events)
            .or_else(|| (self.frames > MAX_FRAMES).then(limits::too_long))
            .or_else(|| (self.depth > limits::DEPTH).then(limits::too_deep))
            .or_else(|| (self.restarts > limits::RESTARTS).then(limits::too_many_restarts))
    }
}

/// The least number of events in each file, whatever its parameters are.
///
/// A file is built once for each set of parameters, so a few small files can ask for billions of
/// strips. This count looks at each file once, and refuses them before any is built.
#[derive(Default)]
pub(super) struct EventCounts(HashMap<u32, u64>);

impl EventCounts {
    pub(super) fn least_events(&mut self, files: &mut Files, file: u32, depth: usize) -> u64 {
        if let Some(known) = self.0.get(&file) {
            return *known;
        }
        // A cycle counts as nothing here, and is reported when it is built.
        self.0.insert(file, 0);
        let count = files.tree(file).map_or(0, |root| self.inside(files, file, &root, depth));
        self.0.insert(file, count);
        count
    }

    fn inside(&mut self, files: &mut Files, file: u32, parent: &Element, depth: usize) -> u64 {
        if depth > limits::DEPTH {
            return 0;
        }
        let mut sum = 0_u64;
        parent.for_each_child(|event| {
            if REPLAY_HEAD.iter().any(|name| event.is(name)) {
                return;
            }
            let literal =
                |name| event.attribute(name).map(|given| &*given.value).filter(|text| !text.contains("${"));
            let path = literal("include")
                .filter(|_| event.is("EventStrip"))
                .and_then(|text| values::path(text).ok());
            let inside = match path.and_then(|path| files.include(file, &path).ok()) {
                Some(included) => self.least_events(files, included, depth + 1),
                None => self.inside(files, file, event, depth + 1),
            };
            let repeats = literal("repeat").and_then(|text| values::any_u64(text).ok()).unwrap_or(1);
            sum = sum.saturating_add(inside.saturating_mul(repeats.max(1))).saturating_add(1);
        });
        sum
    }
}
