//! What a game wrote to its standard output and error.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::text::output_line;

/// How much of the end is kept in the outcome.
const TAIL_BYTES: u64 = 16 * 1024;

/// The end of a game's output, and the way to all of it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Output {
    /// The last lines, as plain text.
    pub(crate) tail: Vec<String>,
    /// The size of the whole.
    pub(crate) bytes: u64,
    /// The file with the whole, until it is stored.
    #[serde(skip)]
    pub(crate) unsaved: Option<PathBuf>,
}

impl Output {
    /// The name of the attachment with the whole output.
    pub(crate) const FILE: &str = "output.log";

    /// The file must be there until the outcome is recorded.
    pub(crate) fn of_file(path: &Path) -> Self {
        Self::read(path).unwrap_or_else(|error| Self {
            tail: vec![format!("(the game's output could not be read: {error})")],
            ..Self::default()
        })
    }

    fn read(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let bytes = file.metadata()?.len();
        let start = file.seek(SeekFrom::Start(bytes.saturating_sub(TAIL_BYTES)))?;
        let mut end = Vec::new();
        file.take(bytes - start).read_to_end(&mut end)?;
        let mut tail: Vec<_> = String::from_utf8_lossy(&end).trim_end().lines().map(output_line).collect();
        if start > 0 && tail.len() > 1 {
            // It begins in the middle of a line, perhaps of a colour code.
            tail.remove(0);
        }
        Ok(Self { tail, bytes, unsaved: (bytes > 0).then(|| path.to_owned()) })
    }

    /// Whether `tail` lacks the beginning.
    pub(crate) fn is_cut(&self) -> bool {
        self.bytes > TAIL_BYTES
    }
}
