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
    let mut output = ReplayFile::claim(&args.output, args.force)?;
    let size = output.write(&replay)?;
    say!("wrote {} ({})", show_path(&output.path), count(size as u64, "byte"));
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
    /// Whether a file that is there may be replaced.
    may_replace: bool,
}

impl ReplayFile {
    /// Makes its folder, and finds out now whether it can be written, before anybody has played for it.
    pub(super) fn claim(path: &Path, force: bool) -> Result<Self, Error> {
        let file = Self { path: paths::absolute(path), may_replace: force };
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
    pub(super) fn write(&mut self, replay: &Replay) -> Result<usize, Error> {
        // Another file may have taken the name since it was claimed.
        if !self.may_replace {
            std::fs::File::create_new(&self.path).map_err(|source| match source.kind() {
                std::io::ErrorKind::AlreadyExists => Error::Exists(self.path.clone()),
                _ => self.error(source),
            })?;
            self.may_replace = true;
        }
        let bytes = if is_packed_path(&self.path) { pack(replay) } else { to_xml(replay).into_bytes() };
        report::replace_file(&self.path, &bytes).map_err(|source| self.error(source))?;
        Ok(bytes.len())
    }

    /// Writes it beside the file, under the first name that is free, and gives that.
    pub(super) fn write_beside(&self, replay: &Replay) -> Result<PathBuf, Error> {
        let mut number = 2;
        loop {
            let mut name = self.path.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{number}."));
            name.push(self.path.extension().unwrap_or_default());
            let mut other = Self { path: self.path.with_file_name(name), may_replace: false };
            match other.write(replay) {
                Err(Error::Exists(_)) => number += 1,
                written => return written.map(|_| other.path),
            }
        }
    }

    fn error(&self, source: std::io::Error) -> Error {
        Error::Write { path: self.path.clone(), source }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use retake_format::model::Settings;

    use super::*;

    #[test]
    fn a_file_that_appears_after_the_claim_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let [path, second, third] = ["a.xml", "a-2.xml", "a-3.xml"].map(|name| folder.path().join(name));
        let (mut file, replay) = (ReplayFile::claim(&path, false).unwrap(), Replay::new(Settings::default()));
        [&path, &second].iter().for_each(|path| fs::write(path, "theirs").unwrap());
        assert!(matches!(file.write(&replay), Err(Error::Exists(_))));
        assert_eq!(file.write_beside(&replay).unwrap(), third);
        let texts = [path, second, third].map(|path| fs::read_to_string(path).unwrap());
        assert_eq!(texts, ["theirs", "theirs", &to_xml(&replay)]);
    }
}
