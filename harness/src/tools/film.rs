//! `retake film`.

mod canvas;
mod gif;
mod mp4;
mod tiles;

use std::io;
use std::path::{Path, PathBuf};

use retake_format::parse_frames;
use retake_protocol::{Filming, Job, Picture, Report, Still};

use self::gif::Gif;
use self::mp4::Mp4;
use self::tiles::Tiles;
use crate::base::files::WriteError;
use crate::base::paths;
use crate::base::text::{sanitize, show_path};
use crate::game::GameEvent;
use crate::judge::golden;
use crate::judge::outcome::Fault;
use crate::tools::Error;
use crate::tools::opened::{GameOptions, OpenReplay};

const DEFAULT_ROOM: [u32; 2] = [640, 640];
const SIDES: std::ops::RangeInclusive<u32> = 16..=4096;

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// The replay
    file: PathBuf,
    /// The film to write: a .gif, or an .mp4 if ffmpeg is installed
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Where it begins: a frame, or a time such as 1.5s
    #[arg(long, value_name = "WHEN", default_value = "0")]
    from: String,
    /// Where it ends, which may be past the replay's end [default: the replay's end]
    #[arg(long, value_name = "WHEN")]
    to: Option<String>,
    /// Its size in pixels, such as 480x270, or its width alone [default: 640 on the longer side of each window]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    size: Option<Size>,
    #[command(flatten)]
    game: GameOptions,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Size {
    width: u32,
    height: Option<u32>,
}

#[derive(Debug, thiserror::Error)]
enum FilmError {
    #[error("cannot tell the kind of film from {}\nhelp: give --out a name that ends in .gif or .mp4", show_path(.0))]
    UnknownKind(PathBuf),
    #[error("an MP4 file needs ffmpeg, and that is not on PATH\nhelp: install it, or write a .gif")]
    NoFfmpeg,
    #[error("--{0}: {1}")]
    BadTime(&'static str, String),
    #[error("--to is frame {to}, and the film would begin on frame {from}")]
    Backwards { from: u64, to: u64 },
    #[error(
        "there is nothing to film: the replay ends on frame {end}, and the film would begin on frame {from}"
    )]
    TooLate { from: u64, end: u64 },
    #[error("there is nothing to film: {}{}", sanitize(.0), help_for(.0))]
    NoPictures(String),
}

fn help_for(reason: &str) -> String {
    if reason.contains("no graphics adapter") {
        format!("\nhelp: {}", golden::INSTALL_ADAPTER)
    } else {
        String::new()
    }
}

impl From<FilmError> for Error {
    fn from(error: FilmError) -> Self {
        Self::Other(error.into())
    }
}

/// A film's file in the making. Until it is finished, an older file of its name stays as it is.
trait Encoder {
    /// All pictures have one size. `frame` counts from the first.
    fn add(&mut self, picture: Picture, frame: u64) -> io::Result<()>;

    fn finish(self: Box<Self>) -> io::Result<()>;
}

/// How the film's pictures relate to the game's frames.
#[derive(Clone, Copy)]
struct Pace {
    fps: u32,
    /// The frames from one picture to the next.
    every: u64,
}

pub(crate) struct Film {
    pub(crate) path: PathBuf,
    /// The first and the last.
    pub(crate) frames: [u64; 2],
    pub(crate) pictures: u64,
    /// A film of a failure is what a bug report wants, so these are no error.
    pub(crate) faults: Vec<Fault>,
}

pub(crate) fn run(options: Options) -> Result<Film, Error> {
    let ffmpeg = ffmpeg_for(&options.out)?;
    let opened = OpenReplay::open(&options.file, &options.game)?;
    let fps = opened.context().fps();
    let time =
        |name: &'static str, text: &str| parse_frames(text, fps).map_err(|why| FilmError::BadTime(name, why));
    // Nothing is drawn before frame 1.
    let from = time("from", &options.from)?.max(1);
    let to = options.to.as_deref().map(|text| time("to", text)).transpose()?;
    if let Some(to) = to.filter(|&to| to < from) {
        return Err(FilmError::Backwards { from, to }.into());
    }
    let pace = Pace { fps, every: fps.div_ceil(if ffmpeg.is_some() { mp4::RATE } else { gif::RATE }).into() };
    let cannot_write = |source: io::Error| Error::from(WriteError::at(&options.out)(source));
    let encoder: Box<dyn Encoder> = match ffmpeg {
        Some(ffmpeg) => Box::new(Mp4::new(ffmpeg, &options.out, pace).map_err(cannot_write)?),
        None => Box::new(Gif::new(&options.out, pace).map_err(cannot_write)?),
    };

    let job = to.map_or(Job::Test, |frame| Job::Inspect { frame, gameplay_only: true });
    let (tiles, mut launch) = (Tiles::new(peers_to_show(&opened, &job)?), opened.launch(job));
    let room = options
        .size
        .map_or(DEFAULT_ROOM, |size| tiles.room_in([size.width, size.height.unwrap_or(*SIDES.end())]));
    (launch.request.renderer, launch.request.probe.keep_going, launch.timeout) = (true, true, None);
    launch.request.probe.filming = Some(Filming::Steady { from, every: pace.every, size: room });
    let size = options.size.and_then(|size| Some([size.width, size.height?]));
    let mut stills =
        Stills { encoder, tiles, open_frame: None, size, span: None, no_picture: None, written: Ok(()) };
    let playback = launch.start()?.finish_with(|event| {
        if let GameEvent::Report(Report::Still(still)) = event {
            stills.add(*still);
        }
    })?;
    stills.close_frame();
    let process_failure = playback.process_failure();
    let (Some((frames, pictures)), false) = (stills.span, playback.was_cancelled()) else {
        return Err(match (stills.no_picture, playback.frame) {
            _ if process_failure.is_some() || playback.was_cancelled() => opened.error(&playback),
            (Some(reason), _) => FilmError::NoPictures(reason).into(),
            (None, end) => FilmError::TooLate { from, end: end.unwrap_or(0) }.into(),
        });
    };
    stills.written.and_then(|()| stills.encoder.finish()).map_err(cannot_write)?;
    // Later failures of events mostly follow from the first.
    let mut faults = opened.faults(&playback);
    faults.dedup_by_key(|fault| fault.kind);
    Ok(Film { path: options.out, frames, pictures, faults })
}

/// `None` for a GIF.
fn ffmpeg_for(out: &Path) -> Result<Option<PathBuf>, FilmError> {
    match out.extension().map(|ending| ending.to_ascii_lowercase()) {
        Some(ending) if ending == "gif" => Ok(None),
        Some(ending) if ending == "mp4" => paths::find_program("ffmpeg").map(Some).ok_or(FilmError::NoFfmpeg),
        _ => Err(FilmError::UnknownKind(out.to_owned())),
    }
}

/// Takes the stills as they come.
struct Stills {
    encoder: Box<dyn Encoder>,
    tiles: Tiles,
    /// The frame that further peers may yet send a picture of.
    open_frame: Option<u64>,
    /// That of the first picture, unless the user has chosen one.
    size: Option<[u32; 2]>,
    /// The first and the last frame, and the number of pictures.
    span: Option<([u64; 2], u64)>,
    no_picture: Option<String>,
    written: io::Result<()>,
}

impl Stills {
    fn add(&mut self, still: Still) {
        match &still.picture {
            Ok(picture) => {
                self.size.get_or_insert(self.tiles.size_for(picture));
                if self.open_frame.is_some_and(|frame| frame < still.frame) {
                    self.close_frame();
                }
                // A peer that has been blocked is late with its own.
                let is_new = self.span.is_none_or(|([_, last], _)| last < still.frame);
                self.open_frame = self.open_frame.or(is_new.then_some(still.frame));
                self.tiles.put(still);
            }
            Err(reason) => self.no_picture = Some(reason.clone()),
        }
    }

    fn close_frame(&mut self) {
        if let Some((frame, size)) = self.open_frame.take().zip(self.size).filter(|_| self.written.is_ok()) {
            let ([first, last], pictures) = self.span.get_or_insert(([frame; 2], 0));
            (*last, *pictures) = (frame, *pictures + 1);
            self.written = self.encoder.add(self.tiles.compose(size), frame - *first);
        }
    }
}

/// The peers that have a window, which only playing them tells. A game by itself is one with no name.
fn peers_to_show(opened: &OpenReplay, job: &Job) -> Result<Vec<Option<String>>, Error> {
    if !opened.loaded.replay.has_peers() {
        return Ok(vec![None]);
    }
    let (mut launch, mut shown) = (opened.launch(job.clone()), Vec::new());
    (launch.request.probe.keep_going, launch.timeout) = (true, None);
    launch.request.probe.filming =
        Some(Filming::Steady { from: 1, every: opened.context().fps().into(), size: [1; 2] });
    launch.start()?.finish_with(|event| {
        if let GameEvent::Report(Report::Still(still)) = event {
            shown.extend((still.window[0] > 0.0 && !shown.contains(&still.peer)).then_some(still.peer));
        }
    })?;
    Ok(shown)
}

fn parse_size(text: &str) -> Result<Size, String> {
    let side = |text: &str| text.trim().parse::<u32>().ok().filter(|side| SIDES.contains(side));
    let size = match text.split_once(['x', 'X']) {
        Some((width, height)) => side(width).zip(side(height).map(Some)),
        None => side(text).zip(Some(None)),
    };
    let (least, most) = SIDES.into_inner();
    let (width, height) =
        size.ok_or(format!("expected a size such as 480x270 or 480, with sides from {least} to {most}"))?;
    Ok(Size { width, height })
}
