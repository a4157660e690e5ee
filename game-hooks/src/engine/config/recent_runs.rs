//! The settings of always-on recording.

use std::path::PathBuf;

use bevy::prelude::*;

/// How [`keep_recent_runs`](crate::ReplayablePlugins::keep_recent_runs) records ordinary play.
///
/// A run is written as `run-TIME.retake` when the game exits, or as `run-TIME-panic.retake` when it panics. On the
/// web, which has no folders, use [`Self::handed_to`]. [`CurrentRun`](crate::CurrentRun) has the run so far.
///
/// ```no_run
/// # #[cfg(feature = "bevy-0-19")] use bevy_0_19 as bevy;
/// # #[cfg(feature = "bevy-0-20")] use bevy_0_20 as bevy;
/// use bevy::prelude::*;
/// use retake_hooks::{RecentRuns, Replayable};
///
/// let runs = RecentRuns::in_folder("runs").keep(3).option("difficulty", "hard");
/// App::new().add_plugins(DefaultPlugins.replayable().keep_recent_runs(runs)).run();
/// ```
#[derive(Clone, Debug)]
pub struct RecentRuns {
    pub(in crate::engine) keeper: Keeper,
    pub(in crate::engine) keep: usize,
    pub(in crate::engine) most_bytes: usize,
    pub(in crate::engine) options: Vec<(String, String)>,
    pub(in crate::engine) is_typing: Option<fn(&World) -> bool>,
    pub(in crate::engine) keeps_typing: bool,
}

/// What becomes of a run that has ended.
#[derive(Clone, Debug)]
pub(in crate::engine) enum Keeper {
    Folder(PathBuf),
    Game(fn(&RecordedRun)),
}

/// A recording of ordinary play, as the content of a `.retake` file.
#[derive(Clone, Debug)]
pub struct RecordedRun {
    pub(in crate::engine) bytes: Vec<u8>,
    pub(in crate::engine) has_panicked: bool,
}

impl RecordedRun {
    /// What to save, under a name that ends in `.retake`.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether it ends in a panic.
    pub fn has_panicked(&self) -> bool {
        self.has_panicked
    }
}

impl RecentRuns {
    /// Keeps 5 runs of up to 4 MiB each in `folder`, which is made when it is first needed. On the web it
    /// records nothing.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self::kept_by(Keeper::Folder(folder.into()))
    }

    /// Writes no file. `receive` gets the run, of up to 4 MiB, when the game exits or panics.
    ///
    /// After a panic it is called from the panic hook, where it must not panic itself.
    pub fn handed_to(receive: fn(&RecordedRun)) -> Self {
        Self::kept_by(Keeper::Game(receive))
    }

    fn kept_by(keeper: Keeper) -> Self {
        Self {
            keeper,
            keep: 5,
            most_bytes: 4 << 20,
            options: Vec::new(),
            is_typing: None,
            keeps_typing: false,
        }
    }

    /// How many runs stay in the folder; one at least.
    #[must_use]
    pub fn keep(self, runs: usize) -> Self {
        Self { keep: runs, ..self }
    }

    /// Recording stops when the file could grow past about this size. The start of the run is kept, since
    /// nothing can be played without it.
    #[must_use]
    pub fn most_bytes(self, bytes: usize) -> Self {
        Self { most_bytes: bytes, ..self }
    }

    /// Stores an `<Option>`, for what the game starts from and a replay would lack, such as saved settings.
    #[must_use]
    pub fn option(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        let name = name.into();
        self.options.retain(|(other, _)| *other != name);
        self.options.push((name, value.into()));
        self
    }

    /// Hides typing also while `is_typing` holds, for a text field of the game's own making.
    ///
    /// Typing is always hidden while a field of Bevy's or of egui's has the focus. Each key that stands for a character
    /// is then recorded as a tap of X. Such a run has no checksums, which would not match and could give the text away.
    #[must_use]
    pub fn hide_typing(self, is_typing: fn(&World) -> bool) -> Self {
        Self { is_typing: Some(is_typing), ..self }
    }

    /// Records what is typed into text fields, passwords too, except while [`Self::hide_typing`] says otherwise.
    #[must_use]
    pub fn keep_typing(self) -> Self {
        Self { keeps_typing: true, ..self }
    }
}
