//! The home and the temporary folder of a game that stands by, as they were when it began to.

use std::fs::{self, Metadata};
use std::io;
use std::path::PathBuf;

use walkdir::WalkDir;

use crate::base::platform;
use crate::game::scratch::Scratch;

/// More would take as long to put back as a start does.
const MOST_BYTES: u64 = 32 << 20;

/// Each folder comes before what it holds.
pub(super) struct Home(Vec<(PathBuf, Metadata, Content)>);

enum Content {
    Folder,
    File(Vec<u8>),
    Link(PathBuf),
}

impl Home {
    pub(super) fn keep(scratch: &Scratch) -> io::Result<Self> {
        let (mut entries, mut bytes) = (Vec::new(), 0);
        for entry in scratch.games_folders().into_iter().flat_map(WalkDir::new) {
            let path = entry?.into_path();
            let metadata = fs::symlink_metadata(&path)?;
            bytes += metadata.len();
            let content = match metadata.file_type() {
                _ if bytes > MOST_BYTES => return Err(io::ErrorKind::FileTooLarge.into()),
                kind if kind.is_dir() => Content::Folder,
                kind if kind.is_file() => Content::File(fs::read(&path)?),
                _ => Content::Link(fs::read_link(&path)?),
            };
            entries.push((path, metadata, content));
        }
        Ok(Self(entries))
    }

    pub(super) fn restore(&self, scratch: &Scratch) -> io::Result<()> {
        scratch.games_folders().into_iter().try_for_each(fs::remove_dir_all)?;
        for (path, _, content) in &self.0 {
            match content {
                Content::Folder => fs::create_dir(path)?,
                Content::File(bytes) => fs::write(path, bytes)?,
                Content::Link(target) => platform::link_folder(target, path)?,
            }
        }
        for (path, metadata, _) in self.0.iter().rev().filter(|(_, metadata, _)| !metadata.is_symlink()) {
            platform::set_modified(path, metadata.modified()?)?;
            fs::set_permissions(path, metadata.permissions())?;
        }
        Ok(())
    }
}
