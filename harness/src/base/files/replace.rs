//! Writes a file so that a reader, or a crash, finds all of the old one or all of the new.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Hidden, so that nothing takes such a file for a test.
pub(super) const PREFIX: &str = ".retake-";

/// A file's new content, which takes its place on [`Self::commit`].
#[derive(Debug)]
pub(crate) struct Replacement {
    target: PathBuf,
    file: BufWriter<NamedTempFile>,
}

impl Replacement {
    /// The file keeps its permissions. A link is replaced, since it could lead anywhere.
    pub(crate) fn of(path: &Path) -> io::Result<Self> {
        let target = path.to_owned();
        let folder =
            target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Opened as any new file is, since a temporary one would be for its owner alone.
        let file =
            tempfile::Builder::new().prefix(PREFIX).make_in(folder, |path| fs::File::create_new(path))?;
        if let Some(old) = target.symlink_metadata().ok().filter(fs::Metadata::is_file) {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { target, file: BufWriter::new(file) })
    }

    pub(crate) fn commit(self) -> io::Result<()> {
        self.file.into_inner()?.persist(&self.target)?;
        Ok(())
    }

    /// Has all of it on the disk, so that only a rename is left to do.
    pub(super) fn finish(self) -> io::Result<NamedTempFile> {
        let file = self.file.into_inner()?;
        file.as_file().sync_all()?;
        Ok(file)
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Makes `content` the file's content, atomically.
pub(crate) fn replace_file(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut replacement = Replacement::of(path)?;
    replacement.write_all(content)?;
    replacement.commit()
}
