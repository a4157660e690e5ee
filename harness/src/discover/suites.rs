//! Suite files, with the paths that they name resolved and checked.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use retake_format::source::Invalid;
use retake_format::suite::{Platform, Screen, Suite};

use super::{invalid_at, walk, whole_file};
use crate::base::paths;
use crate::base::text::show_path;

/// A suite, and where it came from.
#[derive(Debug)]
pub(crate) struct SuiteFile {
    /// None for the suite that a bare replay or folder implies.
    pub(crate) path: Option<PathBuf>,
    pub(crate) settings: Suite,
    /// Why none of its replays can be run.
    pub(super) invalid: Option<Invalid>,
    /// The replay or folder that implies it.
    implied_root: Option<PathBuf>,
}

impl SuiteFile {
    pub(super) fn load(path: &Path) -> Arc<Self> {
        Self::new(path, retake_format::load_suite(path))
    }

    fn new(path: &Path, loaded: Result<Suite, Invalid>) -> Arc<Self> {
        let (mut settings, mut invalid) = match loaded {
            Ok(settings) => (settings, None),
            Err(error) => (named(path.file_stem()), Some(error)),
        };
        let skipped = settings.skips.iter_mut().filter_map(|skip| skip.path.as_mut());
        let of_peers = settings.peers.iter_mut().flat_map(|peer| &mut peer.user_data);
        for (named_path, span) in
            settings.replays.iter_mut().chain(&mut settings.user_data).chain(of_peers).chain(skipped)
        {
            *named_path = paths::absolute(named_path);
            if !named_path.exists() {
                let message = format!("{} does not exist", show_path(named_path));
                let missing =
                    invalid_at(span.clone(), message, Some("a path here is relative to the suite file"));
                let invalid =
                    invalid.get_or_insert(Invalid { diagnostics: Vec::new(), files: missing.files });
                invalid.diagnostics.extend(missing.diagnostics);
                invalid.files.push(named_path.clone());
            }
        }
        Arc::new(Self { path: Some(path.to_owned()), settings, invalid, implied_root: None })
    }

    /// The suite of a replay or folder that has no suite file. It is named for the folder.
    pub(super) fn implied_by(root: &Path) -> Arc<Self> {
        let folder = if root.is_dir() { root } else { root.parent().unwrap_or(root) };
        let settings = named(folder.file_name());
        Arc::new(Self { path: None, settings, invalid: None, implied_root: Some(root.to_owned()) })
    }

    /// Whether a replay may play otherwise with it than without.
    pub(crate) fn changes_the_game(&self) -> bool {
        let Suite {
            game, gpu, display, render_world, threads, real_pace, args, env, user_data, screen, ..
        } = &self.settings;
        game.is_some()
            || *gpu
            || *display
            || *render_world
            || *threads
            || *real_pace
            || *screen != Screen::default()
            || !self.settings.cases.is_empty()
            || !self.settings.peers.is_empty()
            || !(args.is_empty() && env.is_empty() && user_data.is_empty())
    }

    /// What its `<Skip>` says, if it has one for `replay` on this platform.
    pub(crate) fn reason_to_skip(&self, replay: &Path, platform: Platform) -> Option<String> {
        let mut skips = self.settings.skips.iter().filter(|skip| skip.on.contains(&platform));
        let skip = skips.find(|skip| skip.path.as_ref().is_none_or(|(path, _)| replay.starts_with(path)))?;
        Some(format!("not on {}: {}", platform.name(), skip.reason))
    }

    /// The replays and folders that it takes.
    pub(super) fn roots(&self) -> impl Iterator<Item = &Path> {
        self.settings.replays.iter().map(|(root, _)| root).chain(&self.implied_root).map(PathBuf::as_path)
    }

    /// The one of its roots through which it takes `replay`.
    pub(super) fn root_of(&self, replay: &Path) -> Option<&Path> {
        self.roots().find(|root| replay.starts_with(root))
    }

    /// Like [`Self::root_of`], also where `replay` is spelt through a link. Gives the suite's spelling of it too.
    pub(super) fn find(&self, replay: &Path) -> Option<(&Path, PathBuf)> {
        if let Some(root) = self.root_of(replay) {
            return Some((root, replay.to_owned()));
        }
        self.roots().find_map(|root| {
            let real_root = root.canonicalize().ok()?;
            replay.ancestors().find_map(|above| {
                let real = above.canonicalize().ok()?;
                let (upper, lower) = (real.strip_prefix(&real_root).ok()?, replay.strip_prefix(above).ok()?);
                Some((root, root.iter().chain(upper).chain(lower).collect()))
            })
        })
    }

    /// Whether it runs the file, skips it by name, has it as user data, or is that file.
    pub(super) fn accounts_for(&self, file: &Path) -> bool {
        let mut skipped = self.settings.skips.iter().filter_map(|skip| skip.path.as_ref());
        self.holds(file)
            || self.path.as_deref() == Some(file)
            || skipped.any(|(path, _)| file.starts_with(path))
            || self.find(file).is_some()
    }

    /// Whether it is too broken to tell which replays it takes.
    pub(super) fn may_take_any(&self) -> bool {
        self.invalid.is_some() && self.settings.replays.is_empty()
    }

    fn holds(&self, path: &Path) -> bool {
        let of_peers = self.settings.peers.iter().flat_map(|peer| &peer.user_data);
        self.root_of(path).is_some()
            || self.settings.user_data.iter().chain(of_peers).any(|(data, _)| path.starts_with(data))
    }
}

fn named(name: Option<&std::ffi::OsStr>) -> Suite {
    Suite { name: name.map_or("replays".into(), |name| name.to_string_lossy().into()), ..Suite::default() }
}

/// Every XML file below `folder` as a suite, but for the replays and user data that suites keep there.
pub(super) fn in_folder(folder: &Path) -> Vec<Arc<SuiteFile>> {
    let all: Vec<_> = walk::suite_files(folder)
        .into_iter()
        .map(|entry| match entry.unreadable {
            Some(why) => SuiteFile::new(&entry.path, Err(invalid_at(whole_file(&entry.path), why, None))),
            None => SuiteFile::load(&entry.path),
        })
        .collect();
    let is_held = |file: &Arc<SuiteFile>| {
        let held_by = |path: &PathBuf| all.iter().any(|suite| !Arc::ptr_eq(suite, file) && suite.holds(path));
        file.invalid.is_some() && file.path.as_ref().is_some_and(held_by)
    };
    all.iter().filter(|file| !is_held(file)).cloned().collect()
}
