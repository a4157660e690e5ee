//! A film as a GIF. Each picture holds only what has changed.

use std::io;
use std::path::Path;

use gif::{Frame, Repeat};
use retake_protocol::Picture;

use super::{Encoder, Pace};
use crate::base::files::Replacement;
use crate::base::paths;

/// The most pictures in a second. A GIF counts in hundredths.
pub(super) const RATE: u32 = 20;
/// Browsers show a picture with a shorter delay for a tenth of a second.
const LEAST_DELAY: u64 = 2;
/// The last picture stays for a second, so that the end can be told from the start.
const LAST_DELAY: u16 = 100;
/// Of a picture with more than 256 colours, every so many pixels choose the palette.
const SAMPLING: i32 = 10;

pub(super) struct Gif {
    pace: Pace,
    /// Until the first picture gives the size.
    file: Option<Replacement>,
    encoder: Option<gif::Encoder<Replacement>>,
    previous: Option<Picture>,
    /// Its delay is known only when another differs from it.
    pending: Option<Frame<'static>>,
    /// The sum of the delays so far.
    elapsed: u64,
}

impl Gif {
    pub(super) fn new(path: &Path, pace: Pace) -> io::Result<Self> {
        Ok(Self {
            pace,
            file: Some(Replacement::of(&paths::real(path))?),
            encoder: None,
            previous: None,
            pending: None,
            elapsed: 0,
        })
    }

    fn write_pending(&mut self, delay: u16) -> io::Result<()> {
        let Some((frame, encoder)) = self.pending.take().zip(self.encoder.as_mut()) else { return Ok(()) };
        self.elapsed += u64::from(delay);
        encoder.write_frame(&Frame { delay, ..frame }).map_err(io::Error::other)
    }
}

impl Encoder for Gif {
    fn add(&mut self, picture: Picture, frame: u64) -> io::Result<()> {
        if let Some(file) = self.file.take() {
            let encoder = gif::Encoder::new(file, picture.width as u16, picture.height as u16, &[]);
            let encoder = self.encoder.insert(encoder.map_err(io::Error::other)?);
            encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        }
        if let Some(change) = change(self.previous.as_ref(), &picture) {
            let delay =
                (frame * 100 / u64::from(self.pace.fps)).saturating_sub(self.elapsed).max(LEAST_DELAY);
            self.write_pending(delay.try_into().unwrap_or(u16::MAX))?;
            (self.pending, self.previous) = (Some(change), Some(picture));
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.write_pending(LAST_DELAY)?;
        self.encoder.map_or(Ok(()), |encoder| encoder.into_inner().map_err(io::Error::other)?.commit())
    }
}

/// The least box around the pixels that differ, with the others transparent.
fn change(old: Option<&Picture>, new: &Picture) -> Option<Frame<'static>> {
    let (width, pixels) = (new.width as usize, new.rgba.as_chunks::<4>().0);
    let before = old.map(|old| old.rgba.as_chunks::<4>().0);
    let differs =
        |x: usize, y: usize| before.is_none_or(|before| before[y * width + x] != pixels[y * width + x]);
    let row_differs =
        |&y: &usize| before.is_none_or(|before| before[y * width..][..width] != pixels[y * width..][..width]);
    let rows = Vec::from_iter((0..new.height as usize).filter(row_differs));
    let (top, bottom) = (*rows.first()?, *rows.last()?);
    let left = (0..width).find(|&x| rows.iter().any(|&y| differs(x, y)))?;
    let right = (0..width).rfind(|&x| rows.iter().any(|&y| differs(x, y)))?;
    let (across, down) = (right - left + 1, bottom - top + 1);
    let mut rgba = vec![0; across * down * 4];
    for (x, y) in
        rows.iter().flat_map(|&y| (left..=right).map(move |x| (x, y))).filter(|&(x, y)| differs(x, y))
    {
        rgba.as_chunks_mut().0[(y - top) * across + x - left] = pixels[y * width + x];
    }
    // A palette that is chosen by sampling could miss a few clear pixels, and take a colour for them.
    if rgba.as_chunks::<4>().0.iter().filter(|pixel| pixel[3] == 0).count() * 8 < across * down {
        rgba = (top..=bottom)
            .flat_map(|y| pixels[y * width + left..][..across].as_flattened())
            .copied()
            .collect();
    }
    let frame = Frame::from_rgba_speed(across as u16, down as u16, &mut rgba, SAMPLING);
    Some(Frame { left: left as u16, top: top as u16, dispose: gif::DisposalMethod::Keep, ..frame })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Grey, with one red pixel.
    fn picture(at: usize) -> Picture {
        let mut rgba = [50, 50, 50, 255].repeat(16 * 8);
        rgba[at * 4] = 255;
        Picture { width: 16, height: 8, rgba }
    }

    #[test]
    fn a_gif_shows_each_picture_for_as_long_as_the_game_did() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("film.gif");
        let mut film = Box::new(Gif::new(&path, Pace { fps: 60, every: 3 }).unwrap());
        for (at, frame) in [(0, 0), (0, 3), (35, 6), (36, 9), (127, 10)] {
            film.add(picture(at), frame).unwrap();
        }
        assert!(!path.exists());
        film.finish().unwrap();

        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let (mut screen, mut seen) = (Picture { rgba: vec![0; 16 * 8 * 4], ..picture(0) }, Vec::new());
        for frame in options.read_info(std::fs::File::open(&path).unwrap()).unwrap() {
            let frame = frame.unwrap();
            let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
            for (at, pixel) in
                frame.buffer.as_chunks::<4>().0.iter().enumerate().filter(|(_, pixel)| pixel[3] > 0)
            {
                screen.rgba.as_chunks_mut().0[(top + at / across) * 16 + left + at % across] = *pixel;
            }
            seen.push((screen.clone(), frame.delay, frame.width));
        }
        assert_eq!(
            seen,
            [(picture(0), 10, 16), (picture(35), 5, 4), (picture(36), 2, 2), (picture(127), 100, 12)]
        );
    }
}
