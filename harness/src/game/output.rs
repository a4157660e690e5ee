//! What a game wrote to its standard output and error.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::noise::is_noise;
use crate::base::text::output_line;

/// How much of the end is kept in the outcome.
const TAIL_BYTES: u64 = 16 * 1024;
/// More is read, so that noise cannot crowd out what matters.
const READ_BYTES: u64 = 8 * TAIL_BYTES;

/// The end of a game's output, and the way to all of it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Output {
    /// The last lines, as plain text and without the drivers' noise.
    pub(crate) tail: Vec<String>,
    /// The size of the whole.
    pub(crate) bytes: u64,
    /// How many lines of noise were left out.
    pub(crate) noise_lines: u64,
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
        let bytes = fs::metadata(path)?.len();
        let (noise, mut tail): (Vec<_>, Vec<_>) =
            last_lines(path, READ_BYTES)?.into_iter().partition(|line| is_noise(unlabelled(line)));
        let mut room = TAIL_BYTES as usize;
        let fits = |line: &&String| room.checked_sub(line.len() + 1).inspect(|left| room = *left).is_some();
        tail.drain(..tail.len() - tail.iter().rev().take_while(fits).count());
        Ok(Self {
            tail,
            bytes,
            noise_lines: noise.len() as u64,
            unsaved: (bytes > 0).then(|| path.to_owned()),
        })
    }

    /// Whether `tail` lacks the beginning.
    pub(crate) fn is_cut(&self) -> bool {
        self.bytes > TAIL_BYTES
    }
}

/// What leads each line of a peer's output.
pub(super) fn label_of(peer: &str) -> String {
    format!("[{peer}] ")
}

fn unlabelled(line: &str) -> &str {
    line.strip_prefix('[').and_then(|rest| rest.split_once("] ")).map_or(line, |(_, rest)| rest)
}

/// The lines in the last `most_bytes` of a file, as plain text.
pub(crate) fn last_lines(path: &Path, most_bytes: u64) -> io::Result<Vec<String>> {
    let mut file = File::open(path)?;
    let start = file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(most_bytes)))?;
    let mut end = Vec::new();
    file.take(most_bytes).read_to_end(&mut end)?;
    let mut lines: Vec<_> = String::from_utf8_lossy(&end).trim_end().lines().map(output_line).collect();
    if start > 0 && lines.len() > 1 {
        // It begins in the middle of a line, perhaps of a colour code.
        lines.remove(0);
    }
    Ok(lines)
}
