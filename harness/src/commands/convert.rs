//! `retake convert`.

use std::path::{Path, PathBuf};

use retake_format::model::Replay;
use retake_format::{is_packed_path, load_replay, pack, to_xml};

use crate::discover::DiscoverError;
use crate::error::Error;
use crate::status::Status;
use crate::text::{count, show_path};
use crate::{paths, report};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The replay, in either form
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write: packed if it ends in .retake, XML if in .xml
    #[arg(value_name = "OUT", value_parser = replay_path)]
    output: PathBuf,
    /// Replace OUT if it exists
    #[arg(long)]
    force: bool,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let input = paths::absolute(&args.input);
    if !input.exists() {
        return Err(DiscoverError::NoSuchPath(input).into());
    }
    let mut replay = load_replay(&input).map_err(Error::Invalid)?.replay;
    replay.inline_includes();
    let output = ReplayFile::claim(&args.output, args.force)?;
    let size = output.write(&replay)?;
    anstream::println!("wrote {} ({})", show_path(&output.path), count(size as u64, "byte"));
    Ok(Status::Success)
}

/// A name that discovery will take for a replay.
pub(super) fn replay_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_xml = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("xml"));
    if is_xml || is_packed_path(&path) { Ok(path) } else { Err("the name must end in .xml or .retake") }
}

/// A file that a command may write a replay to.
pub(super) struct ReplayFile {
    pub(super) path: PathBuf,
}

impl ReplayFile {
    /// Makes its folder, and finds out now whether it can be written, before anybody has played for it.
    pub(super) fn claim(path: &Path, force: bool) -> Result<Self, Error> {
        let file = Self { path: paths::absolute(path) };
        if file.path.is_dir() {
            return Err(file.error(std::io::ErrorKind::IsADirectory.into()));
        }
        if !force && file.path.symlink_metadata().is_ok() {
            return Err(Error::Exists(file.path));
        }
        let probe =
            std::fs::create_dir_all(file.folder()).and_then(|()| tempfile::tempfile_in(file.folder()));
        probe.map_err(|source| file.error(source))?;
        Ok(file)
    }

    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Writes it in the form that its name asks for, and gives its size.
    pub(super) fn write(&self, replay: &Replay) -> Result<usize, Error> {
        let bytes = if is_packed_path(&self.path) { pack(replay) } else { to_xml(replay).into_bytes() };
        report::replace_file(&self.path, &bytes).map_err(|source| self.error(source))?;
        Ok(bytes.len())
    }

    fn error(&self, source: std::io::Error) -> Error {
        Error::Write { path: self.path.clone(), source }
    }
}
