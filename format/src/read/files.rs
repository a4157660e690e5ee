//! The files of one document, each read once, and the mistakes found in them.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::meter::Meter;
use crate::cases::CaseFiles;
use crate::source::{Diagnostic, Invalid, Place, SourceFile, Span};
use crate::suggest::nearest;
use crate::xml::{self, Element, XmlError};
use crate::{limits, packed};

/// After this many, more would only bury the first.
const MOST_DIAGNOSTICS: usize = 100;
/// Each diagnostic copies its line, and a file may be all one line.
const MOST_QUOTED_BYTES: usize = 16 << 20;

/// A file's root element, or why it has none.
pub(super) type Tree = Result<Rc<Element>, XmlError>;

/// A file's text and its root element.
type Content = (Arc<str>, Result<Element, XmlError>);

/// What files are about to hold, by their paths with no link in them.
pub type Drafts = HashMap<PathBuf, Arc<[u8]>>;

#[derive(Default)]
pub(super) struct Files {
    pub(super) sources: Vec<SourceFile>,
    pub(super) of_cases: CaseFiles,
    trees: Vec<Tree>,
    pub(super) meter: Meter,
    drafts: Drafts,
    by_identity: HashMap<PathBuf, u32>,
    /// What a path, as written in a file, led to.
    resolved: HashMap<(u32, String), Result<u32, XmlError>>,
    missing: Vec<PathBuf>,
    diagnostics: Vec<Diagnostic>,
    reported: HashSet<(u32, Option<usize>, String)>,
    quoted_bytes: usize,
    /// Nothing more is read or reported.
    pub(super) stopped: bool,
}

impl Files {
    /// Begins with the document itself, as file 0.
    pub(super) fn open(path: &Path) -> Self {
        Self::open_with(path, Meter::default(), Drafts::new())
    }

    pub(super) fn open_with(path: &Path, mut meter: Meter, drafts: Drafts) -> Self {
        let content =
            read(path, &mut meter, &drafts).map(|bytes| interpret(bytes, path)).unwrap_or_else(|error| {
                let error = XmlError::of_file(format!("cannot read the file: {}", reason(&error)));
                (Arc::default(), Err(error.help(similar_file(path))))
            });
        Self { meter, drafts, ..Self::of(path, content) }
    }

    pub(super) fn of_text(text: &str, path: &Path) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        match text.len() > limits::FILE_BYTES {
            true => Self::of(path, (Arc::default(), Err(XmlError::of_file(limits::too_large())))),
            false => Self::of(path, of_xml(text.into())),
        }
    }

    pub(super) fn of_packed(bytes: &[u8], path: &Path) -> Self {
        Self::of(path, of_packed(bytes))
    }

    fn of(path: &Path, content: Content) -> Self {
        let mut files = Self::default();
        files.add(path.to_owned(), content);
        files
    }

    fn add(&mut self, path: PathBuf, (text, tree): Content) -> u32 {
        let file = self.sources.len() as u32;
        self.by_identity.insert(identity(&path), file);
        self.sources.push(SourceFile { path, text });
        self.trees.push(tree.map(Rc::new));
        file
    }

    /// The same document with this root, and with nothing else read or reported yet.
    pub(super) fn afresh(&self, root: &Rc<Element>) -> Self {
        let by_identity = self.by_identity.iter().filter(|(_, file)| **file == 0);
        Self {
            sources: self.sources[..1].to_vec(),
            trees: vec![Ok(Rc::clone(root))],
            by_identity: by_identity.map(|(path, file)| (path.clone(), *file)).collect(),
            ..Self::default()
        }
    }

    pub(super) fn tree(&self, file: u32) -> Tree {
        self.trees[file as usize].clone()
    }

    pub(super) fn path(&self, file: u32) -> &Path {
        &self.sources[file as usize].path
    }

    /// Where a path that is written in a file leads.
    pub(super) fn beside(&self, file: u32, written: &str) -> PathBuf {
        tidy(self.path(file).parent().unwrap_or(Path::new("")).join(written))
    }

    /// The same, for a path that must lead there from any working folder.
    pub(super) fn absolute(&self, file: u32, written: &str) -> PathBuf {
        let path = self.beside(file, written);
        std::path::absolute(&path).map_or(path, tidy)
    }

    /// Finds the file that `from` includes. The mistake has no range yet.
    pub(super) fn include(&mut self, from: u32, written: &str) -> Result<u32, XmlError> {
        let key = (from, written.to_owned());
        if let Some(known) = self.resolved.get(&key) {
            return known.clone();
        }
        let path = self.beside(from, written);
        let found = match self.by_identity.get(&identity(&path)) {
            Some(file) => Ok(*file),
            None => match read(&path, &mut self.meter, &self.drafts) {
                Ok(bytes) => Ok(self.add(path.clone(), interpret(bytes, &path))),
                Err(error) => {
                    let message = format!("cannot include {}: {}", path.display(), reason(&error));
                    let help = (error.kind() == io::ErrorKind::NotFound).then(|| {
                        similar_file(&path)
                            .unwrap_or_else(|| "the path is relative to the including file".to_owned())
                    });
                    self.missing.push(path);
                    Err(XmlError::of_file(message).help(help))
                }
            },
        };
        self.resolved.insert(key, found.clone());
        found
    }

    /// Notes a mistake once, however often its file is included. `chain` is outermost first.
    pub(super) fn report(&mut self, file: u32, error: XmlError, chain: &[Place]) {
        let key = (file, error.at.as_ref().map(|at| at.start), error.message.clone());
        if !self.stopped && self.reported.insert(key) {
            let source = &self.sources[file as usize];
            let span = error.at.map_or_else(|| source.whole(), |at| source.span(at));
            self.push(span, error.message, error.help, chain);
        }
    }

    /// Notes a mistake of a whole element.
    pub(super) fn report_at(&mut self, place: Place, message: String, help: Option<String>, chain: &[Place]) {
        if !self.stopped {
            self.push(self.span(place), message, help, chain);
        }
    }

    pub(super) fn span(&self, place: Place) -> Span {
        self.sources[place.file as usize].tag_span(place)
    }

    fn push(&mut self, span: Span, message: String, help: Option<String>, chain: &[Place]) {
        let included_from: Vec<Span> = chain.iter().rev().map(|place| self.span(*place)).collect();
        self.quoted_bytes +=
            included_from.iter().chain([&span]).map(|span| span.line_text.len()).sum::<usize>();
        self.diagnostics.push(Diagnostic { message, span, help, included_from });
        if self.diagnostics.len() >= MOST_DIAGNOSTICS || self.quoted_bytes > MOST_QUOTED_BYTES {
            let message = "the rest was not looked at; mend the mistakes above first".to_owned();
            let span = self.sources[0].whole();
            self.diagnostics.push(Diagnostic { message, span, help: None, included_from: Vec::new() });
            self.stopped = true;
        }
    }

    pub(super) fn has_mistakes(&self) -> bool {
        !self.diagnostics.is_empty()
    }

    pub(super) fn into_invalid(self) -> Invalid {
        let read = self.sources.into_iter().map(|source| source.path);
        Invalid { diagnostics: self.diagnostics, files: read.chain(self.missing).collect() }
    }
}

fn interpret(bytes: Vec<u8>, path: &Path) -> Content {
    if is_packed(&bytes, path) {
        return of_packed(&bytes);
    }
    // Decoding copies them.
    if !limits::is_memory_left(bytes.len()) {
        return (Arc::default(), Err(XmlError::of_file(limits::no_memory())));
    }
    let xml::Decoded { text, error, .. } = xml::decode(&bytes);
    drop(bytes);
    match error {
        Some(error) => (text.into(), Err(error)),
        None => of_xml(text.into()),
    }
}

fn of_xml(text: Arc<str>) -> Content {
    let tree = xml::parse_folded(&text);
    (text, tree)
}

fn of_packed(bytes: &[u8]) -> Content {
    (Arc::default(), packed::unpack_folded(bytes).map_err(|error| XmlError::of_file(error.to_string())))
}

fn is_packed(bytes: &[u8], path: &Path) -> bool {
    packed::is_packed(bytes) || packed::is_packed_path(path)
}

fn read(path: &Path, meter: &mut Meter, drafts: &Drafts) -> io::Result<Vec<u8>> {
    if let Some(draft) = fs::canonicalize(path).ok().and_then(|real| drafts.get(&real)) {
        return Ok(draft.to_vec());
    }
    meter.add(fs::metadata(path)?.len().try_into().unwrap_or(usize::MAX));
    let bytes = read_start(path, limits::FILE_BYTES + 1, true)?;
    if bytes.len() > limits::FILE_BYTES { Err(io::Error::other(limits::too_large())) } else { Ok(bytes) }
}

/// Up to `most` bytes of an ordinary file. With `whole`, one that is known to be longer is not read.
pub(super) fn read_start(path: &Path, most: usize, whole: bool) -> io::Result<Vec<u8>> {
    // Asked before opening, since opening a pipe waits for a writer.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "a device or a pipe" };
        return Err(io::Error::other(format!("it is {kind}, not a file")));
    }
    if whole && metadata.len() >= most as u64 {
        return Err(io::Error::other(limits::too_large()));
    }
    let mut bytes = Vec::new();
    bytes
        .try_reserve_exact(most.min(metadata.len() as usize))
        .map_err(|_| io::Error::other(limits::no_memory()))?;
    File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn reason(error: &io::Error) -> String {
    if error.kind() == io::ErrorKind::NotFound {
        "there is no such file".to_owned()
    } else {
        error.to_string()
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(crate) fn similar_file(path: &Path) -> Option<String> {
    let wanted = path.file_name()?.to_str()?;
    let entries = fs::read_dir(folder(path)).ok()?.flatten();
    let names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    let others = names.iter().map(String::as_str).filter(|name| *name != wanted);
    nearest(wanted, others, 1).first().map(|near| format!("did you mean `{near}`?"))
}

/// The same for every path to a file. A link to a file is a file of its own, because what it includes
/// is relative to the link.
fn identity(path: &Path) -> PathBuf {
    match (fs::canonicalize(folder(path)), path.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => path.to_owned(),
    }
}

/// Drops each `folder/..`, unless the folder is a link, behind which `..` leads elsewhere.
fn tidy(path: PathBuf) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        let plain_folder =
            || tidied.file_name().is_some() && fs::symlink_metadata(&tidied).is_ok_and(|m| m.is_dir());
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain_folder() => drop(tidied.pop()),
            other => tidied.push(other),
        }
    }
    if tidied.as_os_str().is_empty() { PathBuf::from(".") } else { tidied }
}
