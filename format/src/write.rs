//! Writing a replay as XML.

mod actions;
mod checks;
pub(crate) mod lists;
mod streamed;
mod tag;

pub(crate) use self::streamed::folded_tree;
pub use self::streamed::write_encoded;
use self::tag::{Tag, joined, seconds};
use crate::model::{Action, Event, Replay, Settings, Start, StripId, VERSION};
use crate::xml::{self, Element};

/// The replay as a person would write it: an event to a line, with defaults left out.
///
/// An `include` stays one, with its path as it was written. To get a file that stands alone, call
/// [`Replay::inline_includes`] first.
pub fn to_xml(replay: &Replay) -> String {
    xml::print(&with_version(tree(replay, true)))
}

pub(crate) fn with_version(mut root: Element) -> Element {
    root.attributes.insert(0, xml::Attribute::new("version", VERSION.to_string()));
    root
}

/// One event as a line of XML, without the events inside it.
pub fn event_to_xml(start: Start, action: &Action, fps: u32) -> String {
    xml::print(&timed(actions::action(action, false, fps), start).0).trim_end().to_owned()
}

/// The root element, without `version`.
pub(crate) fn tree(replay: &Replay, keep_includes: bool) -> Element {
    let mut root = root(&replay.settings);
    root.children = named_values("Option", &replay.settings.options);
    root.children.extend(strip(replay, StripId::ROOT, keep_includes));
    root
}

pub(crate) fn root(settings: &Settings) -> Element {
    let default = Settings::default();
    Tag::new("Replay")
        .unless("seed", settings.seed, default.seed)
        .unless("fps", settings.fps, default.fps)
        .unless("frames", settings.frames, default.frames)
        .maybe("window", settings.window.map(|size| joined(size, "x")))
        .unless("scale", settings.scale, default.scale)
        .maybe("date", settings.date)
        .maybe("locale", settings.locale.as_ref())
        .maybe("rules", settings.rules)
        .maybe("timeout", settings.timeout.map(|timeout| format!("{}s", seconds(timeout))))
        .list("category", &settings.categories)
        .maybe("ignore", settings.ignore.as_ref())
        .maybe("known-failure", settings.known_failure.as_ref())
        .maybe("build", settings.build.as_ref())
        .0
}

fn named_values(element: &str, pairs: &[(String, String)]) -> Vec<Element> {
    pairs.iter().map(|(name, value)| Tag::new(element).with("name", name).with("value", value).0).collect()
}

pub(crate) fn strip(replay: &Replay, id: StripId, keep_includes: bool) -> Vec<Element> {
    replay.strip(id).iter().map(|each| event(replay, each, keep_includes)).collect()
}

fn event(replay: &Replay, event: &Event, keep_includes: bool) -> Element {
    let tag = actions::action(&event.action, event.children.is_some(), replay.settings.fps);
    let (tag, children) = match (&event.action, event.children) {
        (Action::Strip { include: Some(path), .. }, children) if keep_includes => {
            let given = children.and_then(|children| replay.arguments.get(&children));
            (tag.led_by(Tag::new("").with("include", path)), given.map(|given| named_values("Param", given)))
        }
        (_, children) => (tag, children.map(|children| strip(replay, children, keep_includes))),
    };
    Element { children: children.unwrap_or_default(), ..timed(tag, event.start).0 }
}

/// An event without what it holds or includes.
pub(crate) fn element(event: &Event, fps: u32) -> Element {
    timed(actions::action(&event.action, event.children.is_some(), fps), event.start).0
}

fn timed(tag: Tag, start: Start) -> Tag {
    tag.led_by(match start {
        Start::At(frame) => Tag::new("").with("frame", frame),
        Start::After(delay) => Tag::new("").unless("delay", delay, 0),
    })
}
