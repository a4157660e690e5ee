//! A private copy of the game's folders. The game runs in it, so what it writes at a relative path or beside its
//! executable reaches neither the user's files nor another test.
//!
//! A copy works on every system, needs no privilege, and holds for the game's child processes too. To make it cheap,
//! sandboxes are kept and used again: a test takes one that is free, and replaces only what differs.

mod listing;
mod refresh;
#[cfg(test)]
mod tests;

use std::collections::hash_map::{Entry, HashMap};
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use self::listing::Listing;
use super::scratch::Scratch;
use crate::base::parallel::lock;
use crate::base::text::show_path;
use crate::base::{paths, platform};

/// In Cargo's target folder. There a sandbox outlives the run, and can link to the executable instead of copying it.
const KEPT_POOL: &str = "retake-sandboxes";

type Listings = HashMap<[PathBuf; 3], Arc<Listing>>;

/// The real places that a game reads from.
pub(super) struct Originals<'a> {
    pub(super) exe: &'a Path,
    pub(super) working_folder: &'a Path,
    pub(super) asset_root: &'a Path,
}

/// The sandboxes of a game. Those of an executable that Cargo has not built are removed with the last clone of this.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sandboxes {
    temporary: Arc<Mutex<Option<Scratch>>>,
    /// By the places that each is of. `None` where each test lists them anew.
    listings: Option<Arc<Mutex<Listings>>>,
}

/// One test's copy. Each file is at its real, absolute path below [`Self::root`].
pub(super) struct Sandbox {
    root: PathBuf,
    pool: PathBuf,
    is_temporary: bool,
    /// Locked while a test has the sandbox. Its time is that of the last refresh.
    lock: File,
    lock_path: PathBuf,
    /// What it was made to hold.
    listing: Arc<Listing>,
}

impl Sandboxes {
    /// The same sandboxes, for tests that all go by the files that the first of them finds.
    pub(crate) fn for_one_run(&self) -> Self {
        Self { temporary: self.temporary.clone(), listings: Some(Arc::default()) }
    }

    fn listing(&self, originals: &Originals<'_>) -> io::Result<Arc<Listing>> {
        let Some(listings) = &self.listings else { return Listing::of(originals).map(Arc::new) };
        let places = [originals.exe, originals.working_folder, originals.asset_root].map(Path::to_owned);
        Ok(match lock(listings).entry(places) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => new.insert(Arc::new(Listing::of(originals)?)).clone(),
        })
    }

    /// A sandbox that no other test has, with the game's files.
    pub(super) fn take(&self, originals: &Originals<'_>) -> io::Result<Sandbox> {
        let listing = self.listing(originals)?;
        let target = paths::cargo_output_of(originals.exe).and_then(Path::parent);
        let mut sandbox = match target.map(|target| Sandbox::first_free(&target.join(KEPT_POOL), false)) {
            Some(Ok(sandbox)) => sandbox,
            // The target folder may be read-only.
            _ => Sandbox::first_free(&self.temporary_pool()?, true)?,
        };
        refresh::refresh(&sandbox.root, &listing.root, sandbox.last_refresh()?)?;
        sandbox.lock.set_modified(SystemTime::now())?;
        sandbox.listing = listing;
        Ok(sandbox)
    }

    fn temporary_pool(&self) -> io::Result<PathBuf> {
        let mut scratch = lock(&self.temporary);
        Ok(match &*scratch {
            Some(scratch) => scratch.folder(),
            None => scratch.insert(Scratch::new()?).folder(),
        })
    }
}

impl Sandbox {
    fn first_free(pool: &Path, is_temporary: bool) -> io::Result<Self> {
        fs::create_dir_all(pool)?;
        let pool = dunce::canonicalize(pool)?;
        let mut number = 0;
        loop {
            let lock_path = pool.join(format!("{number}.lock"));
            let lock = File::options().create(true).truncate(false).write(true).open(&lock_path)?;
            match lock.try_lock() {
                Ok(()) => {
                    let root = pool.join(format!("sandbox-{number:03}"));
                    fs::create_dir_all(&root)?;
                    return Ok(Self { root, pool, is_temporary, lock, lock_path, listing: Arc::default() });
                }
                Err(TryLockError::WouldBlock) => number += 1,
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    }

    fn last_refresh(&self) -> io::Result<Option<i128>> {
        Ok(platform::change_time(&self.lock_path, &self.lock.metadata()?))
    }

    /// Whether its game has changed nothing in it so far.
    pub(super) fn is_untouched(&self) -> bool {
        self.last_refresh().is_ok_and(|last| refresh::is_untouched(&self.root, &self.listing.root, last))
    }

    pub(super) fn root(&self) -> &Path {
        &self.root
    }

    /// Where the game finds what is really at `original`.
    pub(super) fn path_of(&self, original: &Path) -> PathBuf {
        self.root.join(below_root(&paths::real(original)))
    }

    /// For the graphics drivers. All tests share it, since compiling shaders takes seconds.
    pub(super) fn shader_cache(&self) -> PathBuf {
        self.pool.join("shaders")
    }

    /// The folder to remove if the harness is killed.
    pub(super) fn leftover(&self) -> Option<PathBuf> {
        self.is_temporary.then(|| self.pool.clone())
    }

    /// For a failure, since the game may have missed one of those files.
    pub(super) fn hint(&self) -> Option<String> {
        let names = Vec::from_iter(self.listing.left_out.iter().take(3).map(|path| show_path(path)));
        (!names.is_empty()).then(|| {
            format!(
                "too large to copy for a test, and so missing there: {}; if the game only reads a folder, put an \
                 empty file named {} into it",
                names.join(", "),
                listing::SHARED_MARK
            )
        })
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        // Closing is not enough: a process that another thread is just starting has the file open too.
        let _ = self.lock.unlock();
    }
}

/// An absolute path as a relative one. A drive becomes a folder.
fn below_root(path: &Path) -> PathBuf {
    let name = |part: Component<'_>| match part {
        Component::Prefix(drive) => Some(
            drive
                .as_os_str()
                .to_string_lossy()
                .replace(|character: char| !character.is_alphanumeric(), "")
                .into(),
        ),
        Component::Normal(name) => Some(name.to_owned()),
        Component::RootDir | Component::CurDir | Component::ParentDir => None,
    };
    path.components().filter_map(name).collect()
}
