//! A film as an MP4 file, which ffmpeg writes.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use retake_protocol::Picture;
use tempfile::TempDir;

use super::{Encoder, Pace};
use crate::base::files::Replacement;
use crate::base::paths;
use crate::base::text::sanitize;

/// The most pictures in a second.
pub(super) const RATE: u32 = 30;
/// ffmpeg reads a protocol or an option into some names, so it never sees the user's.
const DRAFT: &str = "film.mp4";

pub(super) struct Mp4 {
    ffmpeg: PathBuf,
    pace: Pace,
    file: Replacement,
    folder: TempDir,
    complaints: File,
    /// From the first picture on, which gives the size.
    process: Option<Child>,
}

impl Mp4 {
    pub(super) fn new(ffmpeg: PathBuf, path: &Path, pace: Pace) -> io::Result<Self> {
        let (file, folder, complaints) =
            (Replacement::of(&paths::real(path))?, TempDir::new()?, tempfile::tempfile()?);
        Ok(Self { ffmpeg, pace, file, folder, complaints, process: None })
    }

    fn start(&self, picture: &Picture) -> io::Result<Child> {
        Command::new(std::path::absolute(&self.ffmpeg)?)
            .args(["-loglevel", "error", "-f", "rawvideo", "-pixel_format", "rgba"])
            .args(["-video_size", &format!("{}x{}", picture.width, picture.height)])
            .args(["-framerate", &format!("{}/{}", self.pace.fps, self.pace.every), "-i", "-"])
            // What browsers play needs sides of even length.
            .args([
                "-vf",
                "pad=ceil(iw/2)*2:ceil(ih/2)*2",
                "-pix_fmt",
                "yuv420p",
                "-movflags",
                "+faststart",
                DRAFT,
            ])
            .current_dir(self.folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(self.complaints.try_clone()?)
            .spawn()
    }
}

impl Encoder for Mp4 {
    fn add(&mut self, picture: Picture, _frame: u64) -> io::Result<()> {
        if self.process.is_none() {
            self.process = Some(self.start(&picture)?);
        }
        let input = self.process.as_mut().and_then(|process| process.stdin.as_mut());
        match input.map_or(Ok(()), |input| input.write_all(&picture.rgba)) {
            // It has ended, and `finish` tells why.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written,
        }
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        let Some(mut process) = self.process.take() else { return Ok(()) };
        let status = process.wait()?;
        if !status.success() {
            self.complaints.rewind()?;
            let said = io::read_to_string(&self.complaints).unwrap_or_default();
            let last = sanitize(said.lines().last().unwrap_or_default());
            return Err(io::Error::other(format!("ffmpeg failed ({status}): {last}")));
        }
        io::copy(&mut File::open(self.folder.path().join(DRAFT))?, &mut self.file)?;
        self.file.commit()
    }
}
