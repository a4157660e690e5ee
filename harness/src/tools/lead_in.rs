//! What a recording or a shell starts from: its settings, and perhaps another replay.

use std::path::{Path, PathBuf};

use retake_format::model::{Action, Event, Replay, Settings, Start};
use retake_format::source::{LoadedReplay, Place};
use retake_format::{load_replay, parse_replay, to_xml};

use crate::base::paths;
use crate::discover::DiscoverError;
use crate::tools::Error;

#[derive(Debug, clap::Args)]
#[group(id = "start")]
pub(crate) struct Options {
    /// Fast-forward through this replay first, and include it. Its settings are kept
    #[arg(long, value_name = "REPLAY", conflicts_with_all = ["seed", "fps", "window", "scale", "options"])]
    pub(super) after: Option<PathBuf>,
    /// The seed of the game's random streams
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Updates in a second
    #[arg(long, value_name = "N", default_value_t = 60)]
    fps: u32,
    /// The window's logical size, such as 1280x720 [default: the game's]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    window: Option<[f32; 2]>,
    /// The window's scale factor
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0)]
    scale: f32,
    /// An <Option> for the game; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = parse_option)]
    options: Vec<(String, String)>,
}

impl Options {
    /// The replay that is played before a person takes over, as `file` would hold it. Without `--after` it is over
    /// at once.
    pub(super) fn lead_in(&self, file: &Path) -> Result<LoadedReplay, Error> {
        let replay = match &self.after {
            Some(earlier) => including(&paths::absolute(earlier), file.parent().unwrap_or(file))?,
            None => {
                let Self { seed, fps, window, scale, .. } = *self;
                Replay::new(Settings {
                    seed,
                    fps,
                    window,
                    scale,
                    options: self.options.clone(),
                    ..Settings::default()
                })
            }
        };
        // Reading it back checks the settings and resolves the include. A file needs some length.
        let replay = Replay { settings: Settings { frames: 1, ..replay.settings }, ..replay };
        let mut loaded = parse_replay(&to_xml(&replay), file).map_err(Error::Invalid)?;
        loaded.replay.settings.frames = 0;
        Ok(loaded)
    }
}

fn including(earlier: &Path, folder: &Path) -> Result<Replay, Error> {
    let include = include_of(earlier, folder)?;
    if retake_format::head(earlier).is_ok_and(|head| !head.cases.is_empty()) {
        return Err(Error::Other(
            "--after takes no replay with cases; name one that includes it with their values".into(),
        ));
    }
    let mut replay =
        Replay::new(load_replay(earlier).map_err(Error::Invalid)?.replay.settings.for_same_game());
    replay.strips[0].push(include);
    Ok(replay)
}

/// The event with which a file in `folder` includes `file`.
pub(super) fn include_of(file: &Path, folder: &Path) -> Result<Event, Error> {
    let found = file.canonicalize().map_err(|_| DiscoverError::NoSuchPath(paths::absolute(file)))?;
    let action = Action::Strip { repeat: 1, include: Some(include_path(folder, &found)?) };
    Ok(Event { place: Place::default(), start: Start::After(0), action, children: None })
}

/// How a file in `folder` includes `file`, which has no link in its path.
pub(super) fn include_path(folder: &Path, file: &Path) -> Result<String, Error> {
    let folder = folder.canonicalize().map_err(|_| DiscoverError::NoSuchPath(folder.to_owned()))?;
    Ok(paths::with_forward_slashes(&paths::relative(&folder, file)))
}

fn parse_size(text: &str) -> Result<[f32; 2], &'static str> {
    let sides = text
        .split_once(['x', 'X'])
        .and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]));
    sides.ok_or("expected a size such as 1280x720")
}

fn parse_option(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("expected NAME=VALUE")
}
