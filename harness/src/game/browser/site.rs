//! A web build, ready to be served.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use walkdir::WalkDir;

use super::module::{self, Outline};
use super::{BrowserError, bindings};
use crate::base::paths::{self, Stamp, stamp};
use crate::base::platform;

/// The files are in memory, so a build that replaces them cannot mix with this one.
pub(crate) struct Site {
    /// Tells it from the run's other builds, since a page keeps the one that it has compiled.
    pub(super) number: u64,
    stamp: Stamp,
    /// By their paths: `game.wasm`, and with bindings `game.js` and its `snippets/`.
    files: HashMap<String, Vec<u8>>,
}

impl Site {
    /// `path` is a module as Cargo has built it, or a bound `NAME_bg.wasm` with its `NAME.js` beside it.
    pub(super) fn of(path: &Path) -> Result<Self, BrowserError> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let stamp = stamp(path).map_err(BrowserError::of_file(path))?;
        let no_module =
            |reason: &str| BrowserError::NoModule { path: path.to_owned(), reason: reason.into() };
        let mut bytes = read(path)?;
        if !bytes.starts_with(b"\0asm") {
            return Err(no_module("it is built for another platform"));
        }
        let outline = Outline::of(&bytes).map_err(|error| no_module(error.message()))?;
        if !outline.has_hooks {
            return Err(BrowserError::NoHooks(path.to_owned()));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let script = name.strip_suffix("_bg.wasm").map(|stem| path.with_file_name(format!("{stem}.js")));
        let mut files = match (outline.unbound, script, outline.imports.into_iter().next()) {
            (Some(version), ..) => {
                // Only Cargo's own folder is a place to keep things.
                let temporary = platform::temporary_folder().map_err(BrowserError::of_file(path))?;
                let folder = match paths::is_in_cargo_output(path) {
                    true => path.with_file_name("retake-web").join(&*name),
                    false => temporary.path().to_owned(),
                };
                let _turn = bindings::bind(path, &version, &format!("{stamp:?}"), &folder)?;
                bytes = read(&folder.join(bindings::MODULE))?;
                scripts(&folder.join(bindings::SCRIPT))?
            }
            (None, Some(script), _) => scripts(&script)?,
            (None, None, Some(import)) => return Err(BrowserError::ForeignImport(import)),
            (None, None, None) => HashMap::new(),
        };
        files.insert("game.wasm".into(), module::opened(&bytes).map_err(|error| no_module(error.message()))?);
        Ok(Self { number: MADE.fetch_add(1, Ordering::Relaxed), stamp, files })
    }

    pub(super) fn is_current(&self, path: &Path) -> bool {
        stamp(path).is_ok_and(|stamp| stamp == self.stamp)
    }

    pub(super) fn file(&self, path: &str) -> Option<&[u8]> {
        self.files.get(path).map(Vec::as_slice)
    }

    pub(super) fn is_bound(&self) -> bool {
        self.files.contains_key(bindings::SCRIPT)
    }
}

fn read(path: &Path) -> Result<Vec<u8>, BrowserError> {
    fs::read(path).map_err(BrowserError::of_file(path))
}

/// The bindings, and the snippets of JavaScript that the game's crates bring.
fn scripts(script: &Path) -> Result<HashMap<String, Vec<u8>>, BrowserError> {
    let folder = script.with_file_name("");
    let mut files = HashMap::from([(bindings::SCRIPT.to_owned(), read(script)?)]);
    let snippets = WalkDir::new(folder.join("snippets")).into_iter().flatten();
    for snippet in snippets.filter(|entry| entry.file_type().is_file()) {
        files.insert(
            paths::with_forward_slashes(&paths::relative(&folder, snippet.path())),
            read(snippet.path())?,
        );
    }
    Ok(files)
}
