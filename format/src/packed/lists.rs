//! The long lists of a recording as numbers: paths, time steps and checksums.

use super::budget::Budget;
use super::columns::{Column, Columns, Inputs};
use super::{UnpackError, content};
use crate::model::Sample;
use crate::write::lists as text;
use crate::xml::Element;

/// The grids that devices and the recorder put values on, coarsest first.
const DIVISORS: [u32; 14] = [1, 2, 4, 8, 10, 16, 32, 64, 100, 128, 255, 256, 1_000, 32_767];
/// Stands for a path on none of them, whose numbers are the bits of its floats.
const NO_GRID: u32 = 0;

pub(super) enum List {
    Samples { samples: Vec<Sample>, pairs: bool },
    Steps(Vec<u64>),
    Checksums { values: Vec<u64>, bytes: u8 },
}

impl List {
    /// The list that an element's text is, if writing it again gives that very text.
    pub(super) fn of(element: &Element) -> Option<Self> {
        let words = || element.text.split_whitespace();
        let first = words().next()?;
        let list = match &*element.name {
            "Deltas" => Self::Steps(words().map(|word| word.parse().ok()).collect::<Option<_>>()?),
            "Checksums" => Self::Checksums {
                values: words().map(|word| u64::from_str_radix(word, 16).ok()).collect::<Option<_>>()?,
                bytes: (first.len() / 2).clamp(1, 8) as u8,
            },
            name if name.ends_with("Path") => {
                Self::Samples { samples: samples(words())?, pairs: first.contains(',') }
            }
            _ => return None,
        };
        (list.text() == element.text).then_some(list)
    }

    pub(super) fn content(&self) -> u8 {
        match self {
            Self::Samples { pairs: false, .. } => content::SINGLES,
            Self::Samples { pairs: true, .. } => content::PAIRS,
            Self::Steps(_) => content::STEPS,
            Self::Checksums { .. } => content::CHECKSUMS,
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Samples { samples, pairs } => text::samples(samples, *pairs),
            Self::Steps(nanos) => text::steps(nanos),
            Self::Checksums { values, bytes } => text::checksums(values, *bytes),
        }
    }

    pub(super) fn encode(&self, columns: &mut Columns) {
        match self {
            Self::Samples { samples, pairs } => {
                let fits = |divisor: &u32| {
                    let exact = |value: f32| {
                        off_grid(on_grid(value, *divisor), *divisor).to_bits() == value.to_bits()
                    };
                    samples.iter().flat_map(|sample| sample.value).all(exact)
                };
                let divisor = DIVISORS.into_iter().find(fits).unwrap_or(NO_GRID);
                columns.put(Column::Outline, samples.len() as u64);
                columns.put(Column::Outline, divisor);
                let (mut next, mut last) = (0, [0_u64; 2]);
                for sample in samples {
                    let numbers = sample.value.map(|value| on_grid(value, divisor));
                    // A sign alone would cost half a bit too much in a Huffman code, so it joins the gap.
                    let change = numbers[0].wrapping_sub(last[0]).cast_signed();
                    let gap = u128::from(sample.offset.wrapping_sub(next));
                    columns.put(Column::Gaps, gap << 1 | u128::from(change < 0));
                    columns.put(Column::Values, change.unsigned_abs());
                    if *pairs {
                        columns.put_change(Column::Values, last[1], numbers[1]);
                    }
                    (next, last) = (sample.offset.wrapping_add(1), numbers);
                }
            }
            Self::Steps(nanos) => {
                columns.put(Column::Outline, nanos.len() as u64);
                let mut last = 0;
                for run in nanos.chunk_by(|one, other| one == other) {
                    columns.put_change(Column::Steps, std::mem::replace(&mut last, run[0]), run[0]);
                    columns.put(Column::Gaps, run.len() as u64 - 1);
                }
            }
            Self::Checksums { values, bytes } => {
                columns.put(Column::Outline, (values.len() as u64) << 3 | u64::from(bytes - 1));
                for value in values {
                    columns.put_bytes(Column::Checksums, &value.to_le_bytes()[..usize::from(*bytes)]);
                }
            }
        }
    }

    /// The element's text. While measuring it is empty.
    pub(super) fn decode(
        content: u8,
        inputs: &mut Inputs,
        budget: &mut Budget,
    ) -> Result<String, UnpackError> {
        let lead: usize = inputs.of(Column::Outline).number()?;
        let (count, each) = match content {
            content::CHECKSUMS => (lead >> 3, size_of::<u64>()),
            content::STEPS => (lead, size_of::<u64>()),
            _ => (lead, size_of::<Sample>()),
        };
        // The numbers take their memory before the text does.
        budget.spend(count.saturating_mul(each))?;
        let list = match content {
            content::SINGLES | content::PAIRS => decode_samples(count, content == content::PAIRS, inputs)?,
            content::STEPS => decode_steps(count, inputs, budget.measuring)?,
            content::CHECKSUMS => {
                let bytes = (lead & 7) + 1;
                let values = inputs.of(Column::Checksums).bytes(count * bytes)?.chunks(bytes);
                let little_endian =
                    |chunk: &[u8]| chunk.iter().rfold(0, |value, byte| value << 8 | u64::from(*byte));
                Self::Checksums { values: values.map(little_endian).collect(), bytes: bytes as u8 }
            }
            _ => return Err(UnpackError::Malformed),
        };
        let text = if budget.measuring { String::new() } else { list.text() };
        budget.spend(text.len().saturating_sub(count * each))?;
        Ok(text)
    }
}

fn samples<'a>(words: impl Iterator<Item = &'a str>) -> Option<Vec<Sample>> {
    let mut next = 0_u64;
    let sample = |word: &str| {
        let (offset, value) = match word.split_once(':') {
            Some((offset, value)) => (offset.parse().ok()?, value),
            None => (next, word),
        };
        next = offset.checked_add(1)?;
        let (x, y) = value.split_once(',').unwrap_or((value, "0"));
        Some(Sample { offset, value: [x.parse().ok()?, y.parse().ok()?] })
    };
    words.map(sample).collect()
}

fn decode_samples(count: usize, pairs: bool, inputs: &mut Inputs) -> Result<List, UnpackError> {
    let divisor = inputs.of(Column::Outline).number()?;
    let (mut samples, mut next, mut last) = (Vec::new(), 0_u64, [0_u64; 2]);
    for _ in 0..count {
        let gap: u64 = inputs.of(Column::Gaps).number()?;
        let offset = next.wrapping_add(gap >> 1);
        next = offset.wrapping_add(1);
        let size: u64 = inputs.of(Column::Values).number()?;
        last[0] = if gap & 1 == 1 { last[0].wrapping_sub(size) } else { last[0].wrapping_add(size) };
        if pairs {
            last[1] = inputs.of(Column::Values).changed(last[1])?;
        }
        samples.push(Sample { offset, value: last.map(|number| off_grid(number, divisor)) });
    }
    Ok(List::Samples { samples, pairs })
}

fn decode_steps(count: usize, inputs: &mut Inputs, measuring: bool) -> Result<List, UnpackError> {
    let (mut nanos, mut left, mut step) = (Vec::new(), count, 0);
    while left > 0 {
        step = inputs.of(Column::Steps).changed(step)?;
        let more: usize = inputs.of(Column::Gaps).number()?;
        left = (left - 1).checked_sub(more).ok_or(UnpackError::Malformed)?;
        nanos.extend(std::iter::repeat_n(step, if measuring { 0 } else { more + 1 }));
    }
    Ok(List::Steps(nanos))
}

fn on_grid(value: f32, divisor: u32) -> u64 {
    match divisor {
        NO_GRID => u64::from(value.to_bits()),
        _ => ((f64::from(value) * f64::from(divisor)).round() as i64).cast_unsigned(),
    }
}

fn off_grid(number: u64, divisor: u32) -> f32 {
    match divisor {
        NO_GRID => f32::from_bits(number as u32),
        _ => (number.cast_signed() as f64 / f64::from(divisor)) as f32,
    }
}
