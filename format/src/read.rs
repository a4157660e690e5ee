//! Reading replays, strips and suites, with all their mistakes at once.

mod actions;
mod builder;
mod checks;
mod extent;
mod fields;
mod files;
mod goldens;
mod include;
mod input;
mod meter;
mod names;
mod params;
mod recorded;
mod settings;
mod signals;
mod strip;
mod subjects;
mod suite;
mod time;
mod values;
mod world;

use std::path::Path;
use std::time::Duration;

use self::builder::{Builder, Scope};
pub use self::files::Drafts;
use self::files::Files;
pub(crate) use self::files::similar_file;
use self::meter::Meter;
use self::params::Params;
pub(crate) use self::time::LONGEST_STEP;
pub(crate) use self::values::{LARGEST_SIDE, SCALES};
use crate::lean::{EncodedStrip, Encoder, LeanReplay};
use crate::limits;
use crate::source::{Invalid, LoadedReplay};
use crate::suite::Suite;
use crate::vocabulary::{self, Spec};
use crate::xml::{self, Element, XmlError};

/// A valid file of any kind.
#[derive(Clone, Debug, PartialEq)]
pub enum Document {
    /// A test.
    Replay(Box<LoadedReplay>),
    /// A file for including. What depends on a parameter without a default has not been checked.
    Strip,
    /// A set of tests.
    Suite(Box<Suite>),
}

/// Reads a replay, a strip or a suite, with all that it includes.
pub fn load(path: &Path) -> Result<Document, Invalid> {
    let mut files = Files::open(path);
    let Some((kind, root)) = root(&mut files, None) else { return Err(files.into_invalid()) };
    match kind {
        Root::Replay => replay(files, &root).map(|replay| Document::Replay(Box::new(replay))),
        Root::Suite => suite(files, &root).map(|suite| Document::Suite(Box::new(suite))),
        Root::Strip => {
            let mut builder = Builder::new(&mut files);
            builder.encoder = Some(Encoder::new());
            let strip = builder.strip_file(&root, 0, &Params::default());
            builder.set_root(strip);
            builder.check_goldens();
            if files.has_mistakes() { Err(files.into_invalid()) } else { Ok(Document::Strip) }
        }
    }
}

/// Reads a replay, in XML or packed. Any other kind of file is invalid.
pub fn load_replay(path: &Path) -> Result<LoadedReplay, Invalid> {
    only_replay(Files::open(path))
}

/// As [`load_replay`] would once these files had been written over.
pub fn load_drafted(path: &Path, drafts: Drafts) -> Result<LoadedReplay, Invalid> {
    only_replay(Files::open_with(path, Meter::default(), drafts))
}

/// As [`load_replay`], in a fraction of the memory. `on_large` is called once if the replay turns out to need
/// many megabytes, before it takes them.
pub fn load_lean(path: &Path, on_large: impl FnOnce() + 'static) -> Result<LeanReplay, Invalid> {
    let mut files = Files::open_with(path, Meter::new(on_large), Drafts::new());
    let Some((_, root)) = root(&mut files, Some(Root::Replay)) else { return Err(files.into_invalid()) };
    let mut builder = Builder::new(&mut files);
    builder.encoder = Some(Encoder::new());
    let strip = build(&mut builder, &root);
    let Builder { replay, encoder, .. } = builder;
    match encoder.and_then(|encoder| encoder.finish(strip, &replay).ok()) {
        _ if files.has_mistakes() => Err(files.into_invalid()),
        Some(encoded) => {
            Ok(LeanReplay { outline: LoadedReplay { replay, files: files.sources }, encoded: encoded.into() })
        }
        None => {
            files.report(0, XmlError::of_file(limits::no_memory()), &[]);
            Err(files.into_invalid())
        }
    }
}

/// Reads a replay from its XML. `path` names it in messages, and is what includes are relative to.
pub fn parse_replay(text: &str, path: &Path) -> Result<LoadedReplay, Invalid> {
    only_replay(Files::of_text(text, path))
}

/// Reads a packed replay from its bytes. `path` names it in messages.
pub fn unpack(bytes: &[u8], path: &Path) -> Result<LoadedReplay, Invalid> {
    only_replay(Files::of_packed(bytes, path))
}

/// Reads a suite. Any other kind of file is invalid. Whether its paths exist is not looked at.
pub fn load_suite(path: &Path) -> Result<Suite, Invalid> {
    let mut files = Files::open(path);
    match root(&mut files, Some(Root::Suite)) {
        Some((_, root)) => suite(files, &root),
        None => Err(files.into_invalid()),
    }
}

/// Whether the file's root is `<EventStrip>`. It reads only as far as it must, and validates nothing.
pub fn is_strip(path: &Path) -> bool {
    has_root(path, "EventStrip")
}

/// As [`is_strip`], for `<Suite>`.
pub fn is_suite(path: &Path) -> bool {
    has_root(path, "Suite")
}

fn has_root(path: &Path, wanted: &str) -> bool {
    // The second try is for a root below a very long comment.
    for most in [4096, limits::FILE_BYTES] {
        let bytes =
            files::read_start(path, most, false).ok().filter(|bytes| !crate::packed::is_packed(bytes));
        let Some(bytes) = bytes else { break };
        match xml::root_name(&xml::decode(&bytes).text) {
            Some(name) => return name.eq_ignore_ascii_case(wanted),
            None if bytes.len() < most => break,
            None => {}
        }
    }
    false
}

/// Reads a span of real time, which must have a unit: `250ms`, `30s`, `1.5min`, `1h`.
pub fn parse_wall_time(text: &str) -> Result<Duration, String> {
    time::wall_time(text).map_err(|error| complaint(text, error))
}

/// Reads a span of game time as a replay does: whole frames, such as `90`, or a time, such as `1.5s`.
pub fn parse_frames(text: &str, fps: u32) -> Result<u64, String> {
    time::frames(text, fps).map_err(|error| complaint(text, error))
}

fn complaint(text: &str, error: values::ValueError) -> String {
    let help = error.help.map(|help| format!("; {help}")).unwrap_or_default();
    format!("\"{}\" {}{help}", values::brief(text), error.problem)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Root {
    Replay,
    Strip,
    Suite,
}

const ROOTS: [(&str, Root); 3] =
    [("Replay", Root::Replay), ("EventStrip", Root::Strip), ("Suite", Root::Suite)];

/// What a file is. A newer version is refused here, before all that it adds is called a mistake.
fn root_kind(root: &Element) -> Result<Root, XmlError> {
    let (_, kind) = ROOTS.iter().find(|(name, _)| root.is(name)).ok_or_else(|| {
        let message =
            format!("the root is <{}>, not <Replay>, <EventStrip> or <Suite>", values::brief(&root.name));
        let near = crate::suggest::nearest(&root.name, ROOTS.map(|(name, _)| name), 1);
        XmlError::new(root.head(), message).help(near.first().map(|near| format!("did you mean `{near}`?")))
    })?;
    if let Some(version) = root.attribute("version")
        && let Err(error) = values::version(&version.value)
    {
        let message = format!("version=\"{}\" {}", values::brief(&version.value), error.problem);
        return Err(XmlError::new(version.at.clone(), message).help(error.help));
    }
    Ok(*kind)
}

/// The root of the document itself. If it is `None`, the reason has been reported.
fn root(files: &mut Files, wanted: Option<Root>) -> Option<(Root, std::rc::Rc<Element>)> {
    let name = |kind| match kind {
        Root::Replay => "a replay",
        Root::Strip => "a strip for including",
        Root::Suite => "a suite",
    };
    let found = files.tree(0).and_then(|root| match (root_kind(&root)?, wanted) {
        (kind, Some(wanted)) if kind != wanted => {
            Err(XmlError::new(root.head(), format!("this file is {}, not {}", name(kind), name(wanted))))
        }
        (kind, _) => Ok((kind, root)),
    });
    found.map_err(|error| files.report(0, error, &[])).ok()
}

fn spec(name: &str) -> &'static Spec {
    vocabulary::element(name).expect("the reader names only elements of the vocabulary")
}

fn only_replay(mut files: Files) -> Result<LoadedReplay, Invalid> {
    match root(&mut files, Some(Root::Replay)) {
        Some((_, root)) => replay(files, &root),
        None => Err(files.into_invalid()),
    }
}

fn replay(mut files: Files, root: &Element) -> Result<LoadedReplay, Invalid> {
    let mut builder = Builder::new(&mut files);
    build(&mut builder, root);
    let replay = builder.replay;
    if files.has_mistakes() {
        Err(files.into_invalid())
    } else {
        Ok(LoadedReplay { replay, files: files.sources })
    }
}

fn build(builder: &mut Builder<'_>, root: &Element) -> EncodedStrip {
    builder.replay.settings = builder.settings(root, 0);
    let strip = builder.events(root, &Scope::plain(0), Some("Option"));
    let encoded = builder.set_root(strip);
    builder.check_goldens();
    if !builder.incomplete {
        builder.check_remembered_names();
    }
    if !builder.extents[0].acts && builder.replay.settings.frames == 0 && !builder.files.has_mistakes() {
        let help = "add an event, or let the game run with frames=\"60\"".to_owned();
        builder
            .report(0, XmlError::new(root.head(), "the replay has neither events nor `frames`").help(help));
    }
    encoded
}

fn suite(mut files: Files, root: &Element) -> Result<Suite, Invalid> {
    let suite = suite::suite(&mut files, root);
    if files.has_mistakes() { Err(files.into_invalid()) } else { Ok(suite) }
}
