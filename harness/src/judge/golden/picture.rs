//! Screenshots: as PNG files, and pixel by pixel.

use std::io::Cursor;

use png::{BitDepth, ColorType, Compression, Decoder, Encoder, Transformations};
use retake_format::model::{Comparison, Mask, Screenshot};
use retake_protocol::{Capture, Picture};

use super::{Findings, histogram};
use crate::base::text::count;
use crate::judge::outcome::{Attachment, Fault, FaultKind, Pictures};

/// In the difference picture: a pixel that differs by more than the tolerance, and one that does by less.
const OUTLIER: [u8; 4] = [255, 0, 64, 255];
const TOLERATED: [u8; 4] = [255, 214, 102, 255];

/// How two pictures differ.
#[derive(Debug)]
pub(super) struct Difference {
    pub(super) summary: String,
    pub(super) facts: Vec<(&'static str, String)>,
    /// Marks the pixels. Pictures of two sizes have none.
    pub(super) picture: Option<Picture>,
}

/// The pictures of a mismatch, before they are attached to an findings.
#[derive(Debug)]
pub(super) struct Evidence {
    pub(super) name: String,
    /// The golden file as it is.
    pub(super) expected: Option<Vec<u8>>,
    pub(super) actual: Picture,
    pub(super) difference: Option<Picture>,
}

impl Evidence {
    pub(super) fn attach(self, findings: &mut Findings) -> Option<Pictures> {
        let mut attach = |role: &str, file| {
            Attachment::add(&mut findings.attachments, &format!("{}.{role}.png", self.name), file)
        };
        let actual = encode(&self.actual).ok()?;
        Some(Pictures {
            expected: self.expected.map(|file| attach("expected", file)),
            actual: attach("actual", actual),
            difference: self
                .difference
                .and_then(|picture| encode(&picture).ok())
                .map(|file| attach("difference", file)),
        })
    }
}

fn is_masked(screenshot: &Screenshot, pixel: &[u8; 4]) -> bool {
    !screenshot.mask.is_empty() && *pixel == Mask::COLOUR
}

/// The fault of a screenshot that would match any picture of its size.
pub(super) fn toothlessness(capture: &Capture) -> Option<Fault> {
    let Capture::Picture(screenshot, Some(picture)) = capture else { return None };
    let pixels =
        picture.rgba.as_chunks::<4>().0.iter().filter(|pixel| !is_masked(screenshot, pixel)).count() as u64;
    if pixels == 0 {
        let headline =
            format!("screenshot `{}` could not fail: its `mask` covers all of it", screenshot.name);
        return Some(Fault::new(FaultKind::Golden, headline));
    }
    matches!(screenshot.compare, Comparison::Pixels { outliers, .. } if outliers >= pixels).then(|| {
        let headline =
            format!("screenshot `{}` could not fail: it has only {pixels} pixels", screenshot.name);
        Fault::new(FaultKind::Golden, headline).help("give it fewer `outliers` than that")
    })
}

/// A picture as a PNG file, which holds nothing but its pixels.
pub(crate) fn encode(picture: &Picture) -> Result<Vec<u8>, png::EncodingError> {
    encode_with(picture, Compression::default())
}

/// For a picture that is shown once, and not kept.
pub(crate) fn encode_quickly(picture: &Picture) -> Result<Vec<u8>, png::EncodingError> {
    encode_with(picture, Compression::Fastest)
}

fn encode_with(picture: &Picture, compression: Compression) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, picture.width, picture.height);
    encoder.set_color(ColorType::Rgba);
    encoder.set_depth(BitDepth::Eight);
    encoder.set_compression(compression);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&picture.rgba)?;
    writer.finish()?;
    Ok(file)
}

/// Reads any kind of PNG file, since an optimiser may have been over a golden.
pub(crate) fn decode(file: &[u8]) -> Result<Picture, png::DecodingError> {
    let mut decoder = Decoder::new(Cursor::new(file));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let (width, height) = reader.info().size();
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let rgba = match reader.next_frame(&mut samples)?.color_type {
        ColorType::Rgba => samples,
        ColorType::Rgb => samples.as_chunks().0.iter().flat_map(|&[r, g, b]| [r, g, b, 255]).collect(),
        ColorType::GrayscaleAlpha => {
            samples.as_chunks().0.iter().flat_map(|&[grey, a]| [grey, grey, grey, a]).collect()
        }
        ColorType::Grayscale | ColorType::Indexed => {
            samples.iter().flat_map(|&grey| [grey, grey, grey, 255]).collect()
        }
    };
    Ok(Picture { width, height, rgba })
}

/// `Ok(None)` if they match, and an error if the golden is no picture.
pub(super) fn compare(
    golden: &[u8],
    actual: &Picture,
    screenshot: &Screenshot,
) -> Result<Option<Difference>, String> {
    let broken = |error: png::DecodingError| format!("it is no sound PNG file ({error})");
    // Before decoding, so that a header cannot ask for any amount of memory.
    let size = Decoder::new(Cursor::new(golden)).read_info().map_err(broken)?.info().size();
    if let Some(difference) = compare_sizes(size, actual) {
        return Ok(Some(difference));
    }
    let mut expected = decode(golden).map_err(broken)?;
    // A masked object, such as a number, may have another size in each.
    for (old, new) in expected.rgba.as_chunks_mut::<4>().0.iter_mut().zip(actual.rgba.as_chunks::<4>().0) {
        if is_masked(screenshot, new) || is_masked(screenshot, old) {
            *old = *new;
        }
    }
    Ok(compare_pictures(&expected, actual, screenshot.compare))
}

fn compare_sizes((width, height): (u32, u32), actual: &Picture) -> Option<Difference> {
    ((width, height) != (actual.width, actual.height)).then(|| Difference {
        summary: "it has another size".into(),
        facts: vec![
            ("expected", format!("{width}x{height}")),
            ("actual", format!("{}x{}", actual.width, actual.height)),
        ],
        picture: None,
    })
}

/// They have one size.
fn compare_pictures(expected: &Picture, actual: &Picture, comparison: Comparison) -> Option<Difference> {
    if expected == actual {
        return None;
    }
    let (old, new) = (expected.rgba.as_chunks::<4>().0, actual.rgba.as_chunks::<4>().0);
    let gaps: Vec<u8> = old.iter().zip(new).map(|(old, new)| gap(*old, *new)).collect();
    let (summary, facts, tolerance) = match comparison {
        Comparison::Pixels { tolerance, outliers } => {
            let found = gaps.iter().filter(|gap| **gap > tolerance).count() as u64;
            if found <= outliers {
                return None;
            }
            let (greatest, share) =
                (gaps.iter().copied().max().unwrap_or(0), 100.0 * found as f64 / gaps.len() as f64);
            let summary = format!("{} by up to {}", count(found, "pixel"), count(greatest.into(), "level"));
            let facts = vec![
                (
                    "differing",
                    format!(
                        "{found} of {} pixels ({share:.2}%), {}",
                        gaps.len(),
                        area(&gaps, actual.width, tolerance)
                    ),
                ),
                ("allowed", format!("tolerance=\"{tolerance}\" outliers=\"{outliers}\"")),
            ];
            (summary, facts, tolerance)
        }
        Comparison::Histogram { tolerance, distance } => {
            let found = histogram::distance(old, new, tolerance);
            if found <= distance {
                return None;
            }
            let facts = vec![("allowed", format!("tolerance=\"{tolerance}\" distance=\"{distance}\""))];
            (format!("its colours are at a distance of {found:.6}"), facts, tolerance)
        }
    };
    let rgba = old.iter().zip(&gaps).flat_map(|(pixel, gap)| mark(*pixel, *gap, tolerance)).collect();
    Some(Difference { summary, facts, picture: Some(Picture { rgba, ..*expected }) })
}

/// The greatest difference of a channel.
fn gap(old: [u8; 4], new: [u8; 4]) -> u8 {
    old[0]
        .abs_diff(new[0])
        .max(old[1].abs_diff(new[1]))
        .max(old[2].abs_diff(new[2]))
        .max(old[3].abs_diff(new[3]))
}

/// The box around the outliers.
fn area(gaps: &[u8], width: u32, tolerance: u8) -> String {
    let (mut left, mut top, mut right, mut bottom) = (u32::MAX, u32::MAX, 0, 0);
    for (index, _) in (0_u32..).zip(gaps).filter(|(_, gap)| **gap > tolerance) {
        let (x, y) = (index % width, index / width);
        (left, top, right, bottom) = (left.min(x), top.min(y), right.max(x), bottom.max(y));
    }
    format!("within {}x{} at {left}, {top}", right - left + 1, bottom - top + 1)
}

/// A pixel of the difference picture. What is the same is a pale grey, to show where the rest is.
fn mark([r, g, b, _]: [u8; 4], gap: u8, tolerance: u8) -> [u8; 4] {
    match gap {
        0 => {
            let grey = 180 + r / 16 + g / 6 + b / 16;
            [grey, grey, grey, 255]
        }
        _ if gap <= tolerance => TOLERATED,
        _ => OUTLIER,
    }
}
