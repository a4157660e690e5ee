//! What a replay says, with includes, parameters and times resolved. All times are whole frames.

mod action;
mod channel;
mod check;
mod date;
mod drag;
mod golden;
mod layout;
mod locator;
mod migration;
mod parts;
mod peers;
mod properties;
mod signal;
mod survey;

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::action::{Action, Call, KeyPress, ObjectTouch, PointerTarget, Sample};
pub use self::channel::Channel;
pub use self::check::{Check, CheckClipboard, CheckLog, Condition, Hold, Level, LogPattern, Subject};
pub use self::date::Date;
pub use self::drag::{Drag, Gripper};
pub use self::golden::{
    Baseline, Checksums, Comparison, Mask, Region, Screenshot, SnapshotKind, StateSelection,
};
pub use self::layout::Layout;
pub use self::locator::{Locator, TagPart, TagPattern};
pub use self::parts::{Part, Restart};
pub use self::peers::{Casting, CheckSame, Compared, Cue, Network};
pub use self::properties::Role;
pub use self::signal::{CheckSignal, Signal};
pub use self::survey::{CheckLayout, CheckLeaks};
use crate::place::Place;

/// The newest version of the replay and suite files.
pub const VERSION: u32 = 1;
/// The most frames that a replay may last.
pub const MAX_FRAMES: u64 = 100_000_000;

/// A test: settings, and a tree of events.
///
/// The tree is stored as a list of strips, so that a file included many times is held once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    /// The root's attributes and options.
    pub settings: Settings,
    /// Every list of events. [`StripId::ROOT`] is the replay's own. They form no cycle.
    pub strips: Vec<Vec<Event>>,
    /// The `<Param>` values that included strips were given. They are already filled in, and are kept
    /// only to write the includes again.
    pub arguments: BTreeMap<StripId, Vec<(String, String)>>,
}

/// An index into [`Replay::strips`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct StripId(pub u32);

impl StripId {
    /// The children of `<Replay>`.
    pub const ROOT: Self = Self(0);
}

/// The attributes of `<Replay>`, and its `<Option>` children.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// Where the root element is.
    pub place: Place,
    /// Seeds the random streams.
    pub seed: u64,
    /// Updates in a second of game time; at least 1.
    pub fps: u32,
    /// The least length.
    pub frames: u64,
    /// The window's logical size.
    pub window: Option<[f32; 2]>,
    /// The window's scale factor.
    pub scale: f32,
    /// When the game starts.
    pub date: Option<Date>,
    /// The player's language and region, in place of the suite's.
    pub locale: Option<String>,
    /// Lets the game switch old behaviour back on.
    pub rules: Option<u32>,
    /// The wall-clock limit.
    pub timeout: Option<Duration>,
    /// Names to select by.
    pub categories: Vec<String>,
    /// Why the test is skipped.
    pub ignore: Option<String>,
    /// Why a check is expected to fail.
    pub known_failure: Option<String>,
    /// The build of the game that a recording was made with.
    pub build: Option<String>,
    /// Names and values that the game may read.
    pub options: Vec<(String, String)>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            place: Place::default(),
            seed: 0,
            fps: 60,
            frames: 0,
            window: None,
            scale: 1.0,
            date: None,
            locale: None,
            rules: None,
            timeout: None,
            categories: Vec::new(),
            ignore: None,
            known_failure: None,
            build: None,
            options: Vec::new(),
        }
    }
}

impl Settings {
    /// Only those that the game can notice.
    #[must_use]
    pub fn for_same_game(&self) -> Self {
        let Self { seed, fps, window, scale, date, locale, rules, options, .. } = self.clone();
        Self { seed, fps, window, scale, date, locale, rules, options, ..Self::default() }
    }

    /// How many frames a `Click` waits if it gives no `within`.
    pub fn patience(&self) -> u64 {
        crate::defaults::patience(self.fps)
    }

    /// The time step of an Update: 1/fps, rounded up to a nanosecond.
    pub fn step(&self) -> Duration {
        Duration::from_nanos(1_000_000_000_u64.div_ceil(u64::from(self.fps.max(1))))
    }
}

/// One element of a strip.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// Where it is written.
    pub place: Place,
    /// When it starts.
    pub start: Start,
    /// What it does.
    pub action: Action,
    /// The events inside a strip, a `Parallel`, a [gate](Action::is_gate), or an input that lasts until they end.
    pub children: Option<StripId>,
}

/// When an event starts, on the clock of its strip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Start {
    /// This many frames after the element above has ended (in a `Parallel`, after its start).
    After(u64),
    /// At this frame.
    At(u64),
}

impl Replay {
    /// A replay with no events yet.
    pub fn new(settings: Settings) -> Self {
        Self { settings, strips: vec![Vec::new()], arguments: BTreeMap::new() }
    }

    /// The events of a strip.
    pub fn strip(&self, id: StripId) -> &[Event] {
        &self.strips[id.0 as usize]
    }

    /// Adds a list of events, to be the children of some event.
    pub fn add_strip(&mut self, events: Vec<Event>) -> StripId {
        self.strips.push(events);
        StripId(self.strips.len() as u32 - 1)
    }

    /// Makes each include an ordinary strip, so that the replay is written as one file.
    pub fn inline_includes(&mut self) {
        self.arguments.clear();
        for event in self.strips.iter_mut().flatten() {
            if let Action::Strip { include, .. } = &mut event.action {
                *include = None;
            }
        }
    }

    /// Every event as written, once each, in no particular order.
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.strips.iter().flatten()
    }

    /// The file of each `<Drop>`, with the place of that.
    pub fn dropped_files(&self) -> impl Iterator<Item = (Place, &str)> {
        self.events().filter_map(|event| match &event.action {
            Action::Drop { path } => Some((event.place, path.as_str())),
            _ => None,
        })
    }

    /// How many checks a whole run makes for certain, counting repeats. A pass must account for each.
    pub fn check_count(&self) -> u64 {
        self.checks_in(StripId::ROOT, &mut vec![None; self.strips.len()])
    }

    fn checks_in(&self, id: StripId, known: &mut [Option<u64>]) -> u64 {
        if let Some(count) = known[id.0 as usize] {
            return count;
        }
        let count = self.strip(id).iter().fold(0_u64, |sum, event| {
            let inside = event.children.map_or(0, |children| self.checks_in(children, known));
            sum.saturating_add(inside.saturating_mul(event.action.repeats()))
                .saturating_add(u64::from(event.action.is_check()))
        });
        known[id.0 as usize] = Some(count);
        count
    }
}
