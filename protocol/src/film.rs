//! Stills of a game: for the report of a test, and for a film.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Picture, WorldState};
use retake_format::model::Locator;

/// On which frames a game sends a [`Still`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Filming {
    /// For a report.
    Trace(Box<TracePlan>),
    /// For a film: pictures alone, at even steps, and one of the last frame.
    Steady {
        /// The first frame.
        from: u64,
        /// The frames from one picture to the next.
        every: u64,
        /// The width and height that each picture is to fit.
        size: [u32; 2],
    },
}

/// The stills that a report wants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TracePlan {
    /// The most wanted first. That one is always taken, and at the window's own size.
    pub frames: Vec<u64>,
    /// Whether to take the state too, and a still at each click.
    pub is_full: bool,
    /// The real time that stills may take. The less wanted are left out to keep within it.
    pub allowance: Duration,
    /// The objects to mark.
    pub subject: Option<Locator>,
    /// Further places to mark on the most wanted frame.
    pub outlines: Vec<Outline>,
    /// The numbers of objects that [`Holdings`] must have, however many there are.
    pub kept: Vec<u64>,
    /// A frame that is always taken too: the last on which a baseline has matched.
    pub last_match: Option<u64>,
    /// End the process after the most wanted frame, since the game would hang.
    pub stops_short: bool,
}

/// The corners of a box in the primary window, in logical pixels, clockwise from the box's own top left.
pub type Outline = [[f32; 2]; 4];

/// A game on one frame, after the replay's events and before the Update.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Still {
    /// The frame.
    pub frame: u64,
    /// The `frame` that an event of the replay's own would need to be played on it, if any would do.
    pub clock: Option<u64>,
    /// The primary window's logical size, or zeros where nothing tells it.
    pub window: [f32; 2],
    /// What that window shows, or why there is no picture.
    pub picture: Result<Picture, String>,
    /// What stands in for a picture, back to front.
    pub sketch: Vec<Shape>,
    /// Where the pointer or a finger is, and whether it presses.
    pub pointer: Option<([f32; 2], bool)>,
    /// Where the objects of [`TracePlan::subject`] are.
    pub marked: Vec<Outline>,
    /// What the game holds.
    pub holdings: Option<Holdings>,
    /// Whose it is, in a replay with peers. The harness fills it in.
    pub peer: Option<String>,
}

/// The state in a [`Still`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Holdings {
    /// Without the engine's caches.
    pub state: WorldState,
    /// For each of its objects: a number that it keeps while it lives, and where it shows.
    pub places: Vec<(u64, Option<Outline>)>,
    /// How many objects there was no room for.
    pub left_out: u64,
}

/// One box of a sketch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    /// Where it is.
    pub outline: Outline,
    /// How it is painted.
    pub paint: Paint,
}

/// The gist of what an object draws. Colours are sRGB with alpha.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Paint {
    /// Its colour, or the mean one of its image.
    pub fill: Option<[u8; 4]>,
    /// The colour of its edge.
    pub border: Option<[u8; 4]>,
    /// Its text, and the colour of that.
    pub text: Option<(String, [u8; 4])>,
}

impl Picture {
    /// An opaque copy in the same proportions, as large as fits `room`. Each pixel is the mean of those that it
    /// covers.
    #[must_use]
    pub fn fitted(&self, room: [u32; 2]) -> Self {
        let (old_width, old_height) = (self.width as usize, self.height as usize);
        let scale = f64::min(f64::from(room[0]) / old_width as f64, f64::from(room[1]) / old_height as f64);
        let [width, height] =
            [old_width, old_height].map(|side| ((side as f64 * scale).round() as usize).max(1));
        let spans = |old: usize, new: usize| {
            Vec::from_iter(
                (0..new).map(|at| (at * old / new, ((at + 1) * old / new).max(at * old / new + 1))),
            )
        };
        let (columns, source) = (spans(old_width, width), self.rgba.as_chunks::<4>().0);
        let mut rgba = Vec::with_capacity(width * height * 4);
        for (top, bottom) in spans(old_height, height) {
            for &(left, right) in &columns {
                let (mut red, mut green, mut blue) = (0, 0, 0);
                for row in top..bottom {
                    for pixel in &source[row * old_width + left..row * old_width + right] {
                        red += pixel[0] as usize;
                        green += pixel[1] as usize;
                        blue += pixel[2] as usize;
                    }
                }
                let count = (bottom - top) * (right - left);
                rgba.extend_from_slice(&[
                    (red / count) as u8,
                    (green / count) as u8,
                    (blue / count) as u8,
                    u8::MAX,
                ]);
            }
        }
        Self { width: width as u32, height: height as u32, rgba }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn greys(width: u32, levels: &[u8], alpha: u8) -> Picture {
        let rgba = levels.iter().flat_map(|&level| [level, level, level, alpha]).collect();
        Picture { width, height: levels.len() as u32 / width, rgba }
    }

    #[test]
    fn a_fitted_picture_keeps_its_proportions_and_its_mean_colours() {
        let picture = greys(4, &[0, 40, 200, 200, 80, 0, 100, 100], 7);
        assert_eq!(picture.fitted([2, 100]), greys(2, &[30, 150], 255));
        assert_eq!(picture.fitted([1, 1]), greys(1, &[90], 255));
        assert_eq!(greys(2, &[1, 2], 0).fitted([100, 2]), greys(4, &[1, 1, 2, 2, 1, 1, 2, 2], 255));
    }
}
