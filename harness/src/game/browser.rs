//! Playing a game's web build in a browser.
//!
//! A browser takes seconds to start and to compile a game, so one stays for many tests: a [`Tab`]. Its page puts each
//! start of the game, a [`WebGame`], in a frame of its own.

mod bindings;
mod game;
mod installed;
mod mailbox;
mod module;
mod program;
mod routes;
mod server;
mod site;
mod storage;
mod tab;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fmt, io};

pub(super) use self::game::{Plan, WebGame};
pub(crate) use self::program::BrowserChoice;
use self::program::Program;
use self::site::Site;
pub(super) use self::storage::user_data;
pub(crate) use self::tab::PageNotice;
use self::tab::Tab;
pub(super) use self::tab::{Load, Loading};
use super::display::VirtualDisplay;
use crate::base::parallel::lock;
use crate::base::text::show_path;

/// Why a web build cannot be played.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BrowserError {
    #[error(
        "{wanted} is neither on PATH nor where it is usually installed\nInstall it, as on Debian:\n    sudo apt-get install {package}\n\
         Or name its program with --browser=PATH, or open the page yourself with --browser none."
    )]
    NoBrowser { wanted: &'static str, package: &'static str },
    #[error("there is no browser at {}\n--browser takes auto, chromium, firefox, none or a program", show_path(.0))]
    NoProgram(PathBuf),
    #[error("{} is no WebAssembly module, so a browser cannot play it: {reason}", show_path(.path))]
    NoModule { path: PathBuf, reason: String },
    #[error(
        "{} has no hooks that a browser can wake\nThe game needs a `retake-hooks` as new as this harness, without \
         its `inert` feature, on the web too.", show_path(.0)
    )]
    NoHooks(PathBuf),
    #[error(
        "the game imports `{0}` from a script of its own, which Retake's page does not load\n\
         It can play a game that uses wasm-bindgen, or that imports nothing."
    )]
    ForeignImport(String),
    #[error(
        "the game needs wasm-bindgen {wanted}, but {found}\nInstall it:\n    \
         cargo install wasm-bindgen-cli --version {wanted}"
    )]
    NoBindgen { wanted: String, found: String },
    #[error("wasm-bindgen failed:\n{0}")]
    Bindgen(String),
    #[error("{}: {source}", show_path(.path))]
    File { path: PathBuf, source: io::Error },
}

impl BrowserError {
    fn of_file(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::File { path: path.to_owned(), source }
    }
}

/// The browsers of one run. They end with its last clone.
#[derive(Clone)]
pub(crate) struct Browser(Arc<Shared>);

struct Shared {
    /// Empty where a person opens the page.
    programs: Vec<Program>,
    /// Settled once one has started, so that all tests have the same.
    choice: Mutex<Choice>,
    /// The folder of the game's assets, relative to its asset root.
    assets: PathBuf,
    free_tabs: Mutex<Vec<Tab>>,
    sites: Mutex<HashMap<PathBuf, Arc<Site>>>,
    display: VirtualDisplay,
}

#[derive(Default)]
struct Choice {
    /// Why each of the first programs could not start.
    failures: Vec<String>,
    /// Whether the one after those has.
    has_started: bool,
}

impl fmt::Debug for Browser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.programs.fmt(f)
    }
}

impl Browser {
    /// Starts none yet.
    pub(crate) fn find(choice: &BrowserChoice, assets: PathBuf) -> Result<Self, BrowserError> {
        Ok(Self(Arc::new(Shared {
            programs: Program::find(choice)?,
            choice: Mutex::default(),
            assets,
            free_tabs: Mutex::default(),
            sites: Mutex::default(),
            display: VirtualDisplay::default(),
        })))
    }

    /// Makes a module ready to be served, so that what it lacks is told once and not by each test.
    pub(crate) fn prepare(&self, module: &Path) -> Result<(), BrowserError> {
        self.site(module).map(drop)
    }

    pub(super) fn site(&self, module: &Path) -> Result<Arc<Site>, BrowserError> {
        let mut sites = lock(&self.0.sites);
        if let Some(site) = sites.get(module).filter(|site| site.is_current(module)) {
            return Ok(site.clone());
        }
        let site = Arc::new(Site::of(module)?);
        sites.insert(module.to_owned(), site.clone());
        Ok(site)
    }

    pub(super) fn assets(&self) -> &Path {
        &self.0.assets
    }

    /// A tab that no other test uses. A browser may take so long to start.
    pub(super) fn lease(&self, limit: Duration) -> io::Result<Lease> {
        let free = std::iter::from_fn(|| lock(&self.0.free_tabs).pop()).find(Tab::is_usable);
        let tab = free.map_or_else(|| self.open_tab(limit), Ok)?;
        Ok(Lease { tab: Some(tab), browser: self.clone() })
    }

    /// Passes over a browser that ends as it starts, but not one that is only slow: another may draw otherwise.
    fn open_tab(&self, limit: Duration) -> io::Result<Tab> {
        let (Shared { programs, display, .. }, mut choice) = (&*self.0, lock(&self.0.choice));
        if choice.has_started || programs.len() < 2 {
            let program = programs.get(choice.failures.len());
            drop(choice);
            return Tab::open(program, display);
        }
        while let Some(program) = programs.get(choice.failures.len()) {
            match Tab::open(Some(program), display).and_then(|tab| tab.wait_for_page(limit).map(|()| tab)) {
                Ok(tab) => {
                    choice.has_started = true;
                    return Ok(tab);
                }
                Err(error) => choice.failures.push(error.to_string()),
            }
        }
        Err(io::Error::other(format!("no browser could start\n{}", choice.failures.join("\n"))))
    }

    /// For a failure, which may come of being played in another browser than usual.
    pub(super) fn hint(&self) -> Option<String> {
        let choice = lock(&self.0.choice);
        let (first, chosen) =
            (choice.failures.first()?.lines().next()?, self.0.programs.get(choice.failures.len())?);
        Some(format!("it was played in {}, since {first}", show_path(chosen.path())))
    }
}

/// A test's hold on a tab. It lasts over a `<Restart>`, since the game's saves are in that browser.
pub(super) struct Lease {
    tab: Option<Tab>,
    browser: Browser,
}

impl Lease {
    pub(super) fn tab(&self) -> &Tab {
        self.tab.as_ref().expect("only `drop` takes it")
    }

    pub(super) fn browser(&self) -> &Browser {
        &self.browser
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let usable = self.tab.take().filter(Tab::is_usable);
        lock(&self.browser.0.free_tabs).extend(usable);
    }
}
