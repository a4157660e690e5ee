//! From trees of elements to the strips of a replay.

#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::collections::HashMap;

use super::actions;
use super::extent::{EventCounts, Extent};
use super::fields::Fields;
use super::files::Files;
use super::params::Params;
use super::values::{brief, hint};
use crate::lean::{EncodedStrip, Encoder};
use crate::limits;
use crate::model::{Action, Baseline, Event, Replay, Role, Settings, StripId};
use crate::source::Place;
use crate::vocabulary::{self, Content, Spec};
use crate::xml::{Element, XmlError};

pub(super) struct Builder<'f> {
    pub(super) files: &'f mut Files,
    pub(super) replay: Replay,
    /// With one, `replay` becomes only the outline of a lean replay.
    pub(super) encoder: Option<Encoder>,
    /// One for each of the replay's strips.
    pub(super) extents: Vec<Extent>,
    /// The includes that lead to what is being built, outermost first.
    pub(super) chain: Vec<Place>,
    /// Each file is built once for each set of values that it is given.
    pub(super) included: HashMap<(u32, Params), Option<StripId>>,
    pub(super) event_counts: EventCounts,
    pub(super) computed_includes: u32,
    /// Some events could not be read, so what seems to be missing may be among them.
    pub(super) incomplete: bool,
    /// That of the `<On>` which is being read.
    peer: Option<String>,
    filled_bytes: usize,
    depth: usize,
}

/// A list of events that is being read.
#[derive(Default)]
pub(super) struct Strip {
    pub(super) events: Vec<Event>,
    pub(super) extent: Extent,
    pub(super) encoded: EncodedStrip,
}

/// One use of a file.
pub(super) struct Scope {
    pub(super) file: u32,
    pub(super) params: Params,
    pub(super) drops_checksums: bool,
}

impl Scope {
    pub(super) fn plain(file: u32) -> Self {
        Self { file, params: Params::default(), drops_checksums: false }
    }

    pub(super) fn place(&self, element: &Element) -> Place {
        Place { file: self.file, line: element.line, column: element.column }
    }
}

impl<'f> Builder<'f> {
    pub(super) fn new(files: &'f mut Files) -> Self {
        Self {
            files,
            replay: Replay::new(Settings::default()),
            encoder: None,
            extents: vec![Extent::default()],
            chain: Vec::new(),
            included: HashMap::new(),
            event_counts: EventCounts::default(),
            computed_includes: 0,
            incomplete: false,
            peer: None,
            filled_bytes: 0,
            depth: 0,
        }
    }

    pub(super) fn report(&mut self, file: u32, error: XmlError) {
        self.files.report(file, error, &self.chain);
    }

    /// Reports a limit, past which nothing more is worth reading.
    pub(super) fn stop(&mut self, place: Place, limit: String) {
        self.files.report_at(place, limit, None, &self.chain);
        self.files.stopped = true;
    }

    /// Lets `read` take an element's attributes, and reports what was wrong with them.
    pub(super) fn read<T>(
        &mut self,
        element: &Element,
        spec: &'static Spec,
        scope: &Scope,
        read: impl FnOnce(&mut Fields) -> T,
    ) -> T {
        let mut fields = Fields::new(element, spec, Some(&scope.params), self.replay.settings.fps);
        let value = read(&mut fields);
        self.filled_bytes += fields.filled_bytes;
        for error in fields.finish() {
            self.report(scope.file, error);
        }
        if self.filled_bytes > limits::FILE_BYTES {
            self.stop(
                scope.place(element),
                format!("with its parameters filled in, {}", limits::too_large()),
            );
        }
        value
    }

    /// The events among the children of `parent`. Those named in `others` are the caller's to read.
    pub(super) fn events(&mut self, parent: &Element, scope: &Scope, others: &[&str]) -> Strip {
        let mut strip = Strip::default();
        parent.for_each_child(|child| self.add_child(&mut strip, parent, child, scope, others));
        strip
    }

    fn add_child(
        &mut self,
        strip: &mut Strip,
        parent: &Element,
        child: &Element,
        scope: &Scope,
        others: &[&str],
    ) {
        if self.files.stopped || others.iter().any(|other| child.is(other)) {
            return;
        }
        if self.depth >= limits::DEPTH {
            return self.stop(scope.place(child), limits::too_deep());
        }
        self.depth += 1;
        let event = self.event(child, scope, others);
        self.depth -= 1;
        let Some(mut event) = event else {
            self.incomplete = true;
            return;
        };
        strip.extent.add(&event, self.extent_inside(&event), parent.is("Parallel"));
        if let Some(limit) = strip.extent.excess() {
            self.stop(event.place, limit);
        }
        // Not removed, because the element below may count from this one's start.
        if scope.drops_checksums
            && matches!(event.action, Action::Checksums(_) | Action::Checksums2(_) | Action::Baseline(_))
        {
            event.action = Action::Wait { duration: 0 };
        }
        self.add_event(strip, event);
    }

    pub(super) fn extent_inside(&self, event: &Event) -> Option<Extent> {
        event.children.map(|children| self.extents[children.0 as usize])
    }

    fn event(&mut self, element: &Element, scope: &Scope, others: &[&str]) -> Option<Event> {
        let Some(spec) = vocabulary::events().find(|spec| element.is(spec.name)) else {
            self.report(
                scope.file,
                misplaced(element, vocabulary::events().map(|spec| spec.name).chain(others.iter().copied())),
            );
            // A misspelt strip may hold more mistakes.
            if vocabulary::element(&element.name).is_none() {
                self.events(element, scope, &["Param"]);
            }
            return None;
        };
        let (start, action) =
            self.read(element, spec, scope, |fields| (actions::start(fields), actions::action(fields)));
        let mut action = action?;
        if let Action::Drop { path } = &mut action {
            *path = self.files.absolute(scope.file, path).to_string_lossy().into_owned();
        }
        if let (Action::Baseline(baseline), Some(peer)) = (&mut action, &self.peer)
            && baseline.name == Baseline::DEFAULT_NAME
        {
            baseline.name.clone_from(peer);
        }
        let peer = if let Action::On { peer } = &action { Some(peer.clone()) } else { None };
        let holds_events = matches!(spec.content, Content::Events(_)) && !element.children.is_empty();
        let children = if let Action::Strip { include, .. } = &action
            && element.attribute("include").is_some()
        {
            Some(self.include(element, include.as_deref(), scope)?)
        } else if holds_events || action.role() == Role::Container {
            let outer = self.peer.clone();
            self.peer = peer.clone().or(outer.clone());
            let events = self.events(element, scope, &[]);
            self.peer = outer;
            Some(self.add_strip(events))
        } else {
            None
        };
        let inside = children.map(|children| self.extents[children.0 as usize]).unwrap_or_default();
        if let Some(name) =
            inside.process_end.filter(|_| !matches!(action, Action::Strip { .. } | Action::On { .. }))
        {
            let help = "nothing goes on across a restart; move it out".to_owned();
            let message = format!("<{}> cannot hold a <{name}>", spec.name);
            self.report(scope.file, XmlError::new(element.head(), message).help(help));
        }
        if let (Some(place), Some(_)) = (inside.above_peers, peer) {
            let help = "move it out; to have it happen meanwhile, put both in a <Parallel>".to_owned();
            let message = "this is for the replay as a whole, and cannot stand inside an <On>".to_owned();
            self.files.report_at(place, message, Some(help), &self.chain);
        }
        Some(Event { place: scope.place(element), start, action, children })
    }
}

/// The mistake of an element that is none of the `valid` ones.
pub(super) fn misplaced<'a>(element: &Element, valid: impl IntoIterator<Item = &'a str>) -> XmlError {
    let Some(spec) = vocabulary::element(&element.name) else {
        return XmlError::new(element.head(), format!("unknown element <{}>", brief(&element.name)))
            .help(hint(&element.name, valid));
    };
    let home = match spec.name {
        "Replay" | "Suite" => "it is the root of a file",
        "Option" => "it goes directly inside <Replay> or a <Case>",
        "Case" | "Cases" => "it goes directly inside <Replay> or <Suite>",
        "Param" => "it goes directly inside a file's root, a <Case>, or an <EventStrip> with `include`",
        "Replays" | "Peer" => "it goes directly inside <Suite>",
        "Arg" | "Env" | "UserData" => "it goes directly inside <Suite> or a <Peer>",
        _ => "events go inside a <Replay> or an <EventStrip>",
    };
    XmlError::new(element.head(), format!("<{}> does not belong here", spec.name)).help(home.to_owned())
}
