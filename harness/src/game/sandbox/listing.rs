//! Which files go into a sandbox.
//!
//! The working folder, the assets and the executable's folder go in whole. What lies around the working folder in its
//! workspace or repository goes in as far as it is small. Links are followed, so that a game cannot write through one.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{Originals, below_root};
use crate::base::text::show_path;
use crate::base::{paths, platform};

/// The user's word that the game only reads the folder which holds this file.
pub(super) const SHARED_MARK: &str = ".retake-shared";

const ASSETS: &str = "assets";
const NEVER_READ: [&str; 7] = [".git", ".hg", ".jj", ".svn", "node_modules", "retake-data", super::KEPT_POOL];
/// A folder with one of these holds a build or a cache.
const BUILD_MARKS: [&str; 2] = ["CACHEDIR.TAG", ".rustc_info.json"];
const CARGOS_OWN: [&str; 5] = [".fingerprint", "build", "deps", "examples", "incremental"];
const LIBRARY_EXTENSIONS: [&str; 9] = ["a", "dll", "dylib", "exe", "lib", "pdb", "rlib", "rmeta", "so"];

const WHOLE: Size = Size { files: 200_000, bytes: 32 << 30 };
const ONE_NEIGHBOUR: Size = Size { files: 2_000, bytes: 64 << 20 };
/// Each test looks at these again, so they bound its start in a large repository.
const NEIGHBOURS_LOOKED_AT: u64 = 10_000;

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub(super) files: u64,
    pub(super) bytes: u64,
}

pub(super) type Folder = BTreeMap<OsString, Entry>;

#[derive(Debug)]
pub(super) enum Entry {
    Folder(Folder),
    File(PathBuf, Metadata),
    /// An executable or a library beside the game. It is large, and never written in place.
    Program(PathBuf, Metadata),
    /// A folder with [`SHARED_MARK`].
    Shared(PathBuf),
}

#[derive(Debug, Default)]
pub(super) struct Listing {
    /// The root of the file system.
    pub(super) root: Folder,
    pub(super) left_out: Vec<PathBuf>,
    /// The folders that have been listed with all that is in them.
    whole: Vec<PathBuf>,
    neighbours_looked_at: u64,
}

/// One walk through a folder, until it has met more than it may take.
pub(super) struct Walk {
    left: Size,
    skips_source: bool,
    /// The real paths of the folders that it has entered, from the start or through a link.
    entered: Vec<PathBuf>,
}

pub(super) struct TooLarge;

impl Listing {
    pub(super) fn of(originals: &Originals<'_>) -> io::Result<Self> {
        let [exe, folder, asset_root] =
            [originals.exe, originals.working_folder, originals.asset_root].map(paths::real);
        let mut listing = Self::default();
        listing.add_folder(&folder)?;
        listing.add_exe(&exe)?;
        listing.add_whole(&asset_root.join(ASSETS))?;
        listing.add_folder(&asset_root)?;

        let (above, project) =
            (Vec::from_iter(paths::private_ancestors(&folder)), paths::project_around(&folder));
        let in_project = above.iter().take_while(|above| above.starts_with(project)).count();
        for (level, above) in above.iter().enumerate() {
            // Bevy's `AssetPlugin` is often pointed at `../assets` or `../../assets`.
            if level < in_project.max(2) {
                listing.add_whole(&above.join(ASSETS))?;
            }
            if level < in_project {
                let left_out = listing.add_neighbours(above);
                listing.left_out.extend(left_out);
            }
        }
        Ok(listing)
    }

    fn add_exe(&mut self, exe: &Path) -> io::Result<()> {
        let (Some(folder), Some(name)) = (exe.parent(), exe.file_name()) else { return Ok(()) };
        if let Some(bundle) =
            folder.ancestors().nth(2).filter(|folder| folder.extension() == Some("app".as_ref()))
        {
            self.add_whole(bundle)?;
        } else if paths::cargo_output_of(exe) == Some(folder) {
            for path in children(folder).filter(|path| !CARGOS_OWN.iter().any(|name| path.ends_with(name))) {
                self.add_whole(&path)?;
            }
        } else if folder.ends_with("deps") {
            self.add_neighbours(folder);
        } else {
            self.add_folder(folder)?;
        }
        let Some(beside) = self.folder_at(folder) else { return Ok(()) };
        // A missing game is reported when it cannot be started.
        if let Ok(metadata) = exe.metadata() {
            beside.insert(name.to_owned(), Entry::File(exe.to_owned(), metadata));
        }
        for entry in beside.values_mut() {
            if let Entry::File(path, metadata) = entry
                && is_program(path, metadata)
            {
                *entry = Entry::Program(path.clone(), metadata.clone());
            }
        }
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path) -> io::Result<()> {
        if paths::is_common_ground(folder) {
            self.add_whole(&folder.join(ASSETS))?;
            self.add_neighbours(folder);
        } else {
            self.add_whole(folder)?;
        }
        self.folder_at(folder);
        Ok(())
    }

    fn add_whole(&mut self, path: &Path) -> io::Result<()> {
        if self.has(path) && self.whole.iter().any(|whole| path.starts_with(whole)) {
            return Ok(());
        }
        let entry = Walk::new(path, WHOLE).entry(path).map_err(|TooLarge| {
            io::Error::other(format!(
                "each test gets a copy of {}, which has more than {} files or {} GiB; put an empty file named \
                 {SHARED_MARK} into each large folder that the game only reads",
                show_path(path),
                WHOLE.files,
                WHOLE.bytes >> 30
            ))
        })?;
        self.insert(path, entry);
        self.whole.push(path.to_owned());
        Ok(())
    }

    /// Adds what is small in this folder, and gives the rest.
    fn add_neighbours(&mut self, folder: &Path) -> Vec<PathBuf> {
        let is_private = paths::is_common_ground(folder);
        let is_hidden =
            |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let mut paths = Vec::from_iter(children(folder).filter(|path| !(is_private && is_hidden(path))));
        // The folders of a home or of the system's temporary folder are other people's business.
        paths.retain(|path| !(self.has(path) || is_private && path.is_dir()));
        // Files first, so that no large folder uses up their share.
        paths.sort_by_cached_key(|path| (path.is_dir(), path.clone()));
        paths.retain(|path| {
            let files =
                ONE_NEIGHBOUR.files.min(NEIGHBOURS_LOOKED_AT.saturating_sub(self.neighbours_looked_at));
            let mut walk = Walk { skips_source: true, ..Walk::new(path, Size { files, ..ONE_NEIGHBOUR }) };
            let entry = walk.entry(path);
            self.neighbours_looked_at += files - walk.left.files;
            entry.map(|entry| self.insert(path, entry)).is_err()
        });
        paths
    }

    /// Whether it is listed, or is on the way to something that is.
    fn has(&self, path: &Path) -> bool {
        let mut folder = &self.root;
        for name in &below_root(path) {
            match folder.get(name) {
                Some(Entry::Folder(inner)) => folder = inner,
                other => return other.is_some(),
            }
        }
        true
    }

    /// Makes the folders on the way. `None` inside a shared one.
    fn folder_at(&mut self, path: &Path) -> Option<&mut Folder> {
        below_root(path).iter().try_fold(&mut self.root, |folder, name| {
            match folder.entry(name.to_owned()).or_insert_with(|| Entry::Folder(Folder::new())) {
                Entry::Folder(inner) => Some(inner),
                _ => None,
            }
        })
    }

    fn insert(&mut self, path: &Path, entry: Option<Entry>) {
        if let (Some(entry), Some(above), Some(name)) = (entry, path.parent(), path.file_name())
            && let Some(folder) = self.folder_at(above)
        {
            merge(folder, name.to_owned(), entry);
        }
    }
}

/// What is listed already stays, since it may lie in a folder that a walk passes over.
fn merge(folder: &mut Folder, name: OsString, entry: Entry) {
    match (folder.get_mut(&name), entry) {
        (Some(Entry::Folder(listed)), Entry::Folder(more)) => {
            for (name, entry) in more {
                merge(listed, name, entry);
            }
        }
        (Some(_), _) => {}
        (None, entry) => _ = folder.insert(name, entry),
    }
}

impl Walk {
    pub(super) fn new(start: &Path, most: Size) -> Self {
        Self { left: most, skips_source: false, entered: Vec::from_iter(start.parent().map(paths::real)) }
    }

    /// `None` for what the game has no use for, or could not read either.
    pub(super) fn entry(&mut self, path: &Path) -> Result<Option<Entry>, TooLarge> {
        let (name, extension) = (path.file_name().unwrap_or_default(), path.extension().unwrap_or_default());
        if NEVER_READ.map(OsStr::new).contains(&name)
            || extension == "golden"
            || self.skips_source && extension == "rs"
        {
            return Ok(None);
        }
        self.left.files = self.left.files.checked_sub(1).ok_or(TooLarge)?;
        let Ok(metadata) = path.metadata() else { return Ok(None) };
        if metadata.is_file() {
            self.left.bytes = self.left.bytes.checked_sub(metadata.len()).ok_or(TooLarge)?;
            return Ok(Some(Entry::File(path.to_owned(), metadata)));
        }
        if !metadata.is_dir() {
            return Ok(None);
        }
        let above = self.entered.last().cloned().unwrap_or_default();
        let real = if path.is_symlink() { paths::real(path) } else { above.join(name) };
        // A link that leads back up would be walked for ever.
        if self.entered.iter().any(|entered| entered.starts_with(&real)) {
            return Ok(None);
        }
        self.entered.push(real);
        let entry = self.folder(path);
        self.entered.pop();
        entry
    }

    fn folder(&mut self, path: &Path) -> Result<Option<Entry>, TooLarge> {
        let paths = Vec::from_iter(children(path));
        let names = Vec::from_iter(paths.iter().filter_map(|path| path.file_name()));
        if names.contains(&SHARED_MARK.as_ref()) {
            return Ok(Some(Entry::Shared(path.to_owned())));
        } else if BUILD_MARKS.iter().any(|mark| names.contains(&mark.as_ref())) {
            return Ok(None);
        }
        let mut folder = Folder::new();
        for (path, name) in paths.iter().zip(names) {
            folder.extend(self.entry(path)?.map(|entry| (name.to_owned(), entry)));
        }
        Ok(Some(Entry::Folder(folder)))
    }
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn is_program(path: &Path, metadata: &Metadata) -> bool {
    /// Those of ELF, of Mach-O, and of a universal Mach-O file.
    const SIGNATURES: [[u8; 4]; 3] = [*b"\x7fELF", [0xcf, 0xfa, 0xed, 0xfe], [0xca, 0xfe, 0xba, 0xbe]];
    let has_signature = || {
        let mut start = [0; 4];
        File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && SIGNATURES.contains(&start)
    };
    path.extension().is_some_and(|extension| LIBRARY_EXTENSIONS.map(OsStr::new).contains(&extension))
        || platform::may_execute(metadata) && has_signature()
}
