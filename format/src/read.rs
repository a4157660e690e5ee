//! Reading replays, strips and suites, with all their mistakes at once.

mod actions;
mod builder;
mod cases;
mod checks;
mod extent;
mod fields;
mod files;
mod glance;
mod goldens;
mod include;
mod input;
mod meter;
mod names;
mod params;
mod peer_rules;
mod peers;
mod recorded;
mod settings;
mod signals;
mod strip;
mod subjects;
mod suite;
mod surveys;
mod template;
mod time;
mod values;
mod wildcards;
mod world;

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use self::builder::Builder;
pub use self::files::Drafts;
use self::files::Files;
pub(crate) use self::files::similar_file;
pub use self::glance::{is_strip, is_suite};
use self::meter::Meter;
use self::params::Params;
pub use self::template::convert_template;
pub(crate) use self::time::LONGEST_STEP;
pub(crate) use self::values::{LARGEST_SIDE, SCALES};
use crate::cases::{CaseChoice, CaseFiles, TestCase};
use crate::lean::{EncodedStrip, Encoder, LeanReplay};
use crate::limits;
use crate::source::{Invalid, LoadedReplay};
use crate::suite::Suite;
use crate::vocabulary::{self, REPLAY_HEAD, Spec};
use crate::xml::{Element, XmlError};

/// A valid file of any kind.
#[derive(Clone, Debug, PartialEq)]
pub enum Document {
    /// A test. Of a replay with cases, all have been checked, and this is the first.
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
        Root::Replay => {
            let choices = CaseChoice::all(&head(path)?.cases, &[]).unwrap_or_default();
            outlines(path, &choices[1..]).try_for_each(|outline| outline.map(drop))?;
            replay(files, &root, &choices[0]).map(|replay| Document::Replay(Box::new(replay)))
        }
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

/// Reads a replay, in XML or packed. Any other kind of file is invalid, and so is one with cases.
pub fn load_replay(path: &Path) -> Result<LoadedReplay, Invalid> {
    only_replay(Files::open(path), &CaseChoice::default())
}

/// As [`load_replay`] would once these files had been written over, but in this case.
pub fn load_drafted(path: &Path, choice: &CaseChoice, drafts: Drafts) -> Result<LoadedReplay, Invalid> {
    only_replay(Files::open_with(path, Meter::default(), drafts), choice)
}

/// What makes several tests of a replay.
#[derive(Clone, Debug, Default)]
pub struct Head {
    /// Its cases.
    pub cases: Vec<Arc<TestCase>>,
    /// The names of its parameters.
    pub params: Vec<String>,
}

/// Only mistakes that leave its cases unknown are reported. A file with none is mostly not even parsed.
pub fn head(path: &Path) -> Result<Head, Invalid> {
    if !glance::may_have_cases(path) {
        return Ok(Head::default());
    }
    let mut files = Files::open(path);
    let Some((_, root)) = root(&mut files, Some(Root::Replay)) else { return Err(files.into_invalid()) };
    let cases = Builder::new(&mut files).cases(&root);
    let params = include::named_params(&root).map(|(name, _)| name.to_owned()).collect();
    if files.has_mistakes() { Err(files.into_invalid()) } else { Ok(Head { cases, params }) }
}

/// Of a replay or a suite, even one with mistakes: a `<Cases>` that finds no file is mended by adding one.
pub fn case_files(path: &Path) -> CaseFiles {
    if !glance::may_have_cases(path) {
        return CaseFiles::default();
    }
    let mut files = Files::open(path);
    if let Some((_, root)) = root(&mut files, None) {
        Builder::new(&mut files).cases(&root);
    }
    files.of_cases
}

/// The replay's [outline](LeanReplay::outline) in each of these cases. Its file is parsed once.
pub fn outlines<'c, Choices: IntoIterator<Item = &'c CaseChoice>>(
    path: &Path,
    choices: Choices,
) -> impl Iterator<Item = Result<LoadedReplay, Invalid>> + use<'c, Choices> {
    let mut files = Files::open(path);
    let opened = match root(&mut files, Some(Root::Replay)) {
        Some((_, root)) => {
            let children = root.children.iter().filter(|child| !cases::is_case(child)).cloned().collect();
            Ok((files, Rc::new(Element { children, ..Element::clone(&root) }), root))
        }
        None => Err(files.into_invalid()),
    };
    choices.into_iter().map(move |choice| {
        let (files, bare, whole) = opened.as_ref().map_err(Invalid::clone)?;
        let root = if choice.own.is_some() { bare } else { whole };
        lean(files.afresh(root), root, choice).map(|lean| lean.outline)
    })
}

/// As [`load_drafted`] with no drafts, in a fraction of the memory. `on_large` is called once if the replay turns out to
/// need many megabytes, before it takes them.
pub fn load_lean(
    path: &Path,
    choice: &CaseChoice,
    on_large: impl FnOnce() + 'static,
) -> Result<LeanReplay, Invalid> {
    let mut files = Files::open_with(path, Meter::new(on_large), Drafts::new());
    let Some((_, root)) = root(&mut files, Some(Root::Replay)) else { return Err(files.into_invalid()) };
    lean(files, &root, choice)
}

fn lean(mut files: Files, root: &Element, choice: &CaseChoice) -> Result<LeanReplay, Invalid> {
    let mut builder = Builder::new(&mut files);
    builder.encoder = Some(Encoder::new());
    let strip = build(&mut builder, root, choice);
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
    only_replay(Files::of_text(text, path), &CaseChoice::default())
}

/// The same for an edited text, in the case that has the name of `choice` there, or else in its first. It gives that too.
pub fn parse_in_case(
    text: &str,
    path: &Path,
    choice: &CaseChoice,
) -> Result<(LoadedReplay, CaseChoice), Invalid> {
    let mut files = Files::of_text(text, path);
    let Some((_, root)) = root(&mut files, Some(Root::Replay)) else { return Err(files.into_invalid()) };
    let cases = Builder::new(&mut files).cases(&root);
    let namesake = cases.iter().find(|case| choice.own.as_ref().is_some_and(|own| own.name == case.name));
    let choice = CaseChoice { own: namesake.or(cases.first()).cloned(), ..choice.clone() };
    Ok((replay(files, &root, &choice)?, choice))
}

/// Reads a packed replay from its bytes. `path` names it in messages.
pub fn unpack(bytes: &[u8], path: &Path) -> Result<LoadedReplay, Invalid> {
    only_replay(Files::of_packed(bytes, path), &CaseChoice::default())
}

/// Reads a suite. Any other kind of file is invalid. Whether its paths exist is not looked at.
pub fn load_suite(path: &Path) -> Result<Suite, Invalid> {
    let mut files = Files::open(path);
    match root(&mut files, Some(Root::Suite)) {
        Some((_, root)) => suite(files, &root),
        None => Err(files.into_invalid()),
    }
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
fn root(files: &mut Files, wanted: Option<Root>) -> Option<(Root, Rc<Element>)> {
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

fn only_replay(mut files: Files, choice: &CaseChoice) -> Result<LoadedReplay, Invalid> {
    match root(&mut files, Some(Root::Replay)) {
        Some((_, root)) => replay(files, &root, choice),
        None => Err(files.into_invalid()),
    }
}

fn replay(mut files: Files, root: &Element, choice: &CaseChoice) -> Result<LoadedReplay, Invalid> {
    let mut builder = Builder::new(&mut files);
    build(&mut builder, root, choice);
    let replay = builder.replay;
    if files.has_mistakes() {
        Err(files.into_invalid())
    } else {
        Ok(LoadedReplay { replay, files: files.sources })
    }
}

fn build(builder: &mut Builder<'_>, root: &Element, choice: &CaseChoice) -> EncodedStrip {
    if choice.own.is_none()
        && let Some(case) = root.children.iter().find(|child| cases::is_case(child))
    {
        builder.cases(root);
        if !builder.files.has_mistakes() {
            let error = XmlError::new(case.head(), "this replay has cases, and none of them was chosen");
            builder.report(0, error.help("the commands of `retake` take one with --case".to_owned()));
        }
        return EncodedStrip::default();
    }
    let case = choice.merged();
    let scope = builder.case_scope(root, choice, &case);
    builder.replay.settings = builder.settings(root, &scope, &case);
    let strip = builder.events(root, &scope, REPLAY_HEAD);
    let encoded = builder.set_root(strip);
    builder.check_goldens();
    if !builder.incomplete {
        builder.check_remembered_names();
        builder.check_peers();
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
