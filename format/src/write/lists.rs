//! The text of paths, time steps and checksums: words, in lines of an even width.

use crate::model::Sample;

const WIDTH: usize = 96;

/// `word` is told whether it begins a line.
fn wrap<T: Copy>(items: impl IntoIterator<Item = T>, mut word: impl FnMut(T, bool) -> String) -> String {
    let (mut text, mut line_start) = (String::new(), 0);
    for item in items {
        let mut next = word(item, text.is_empty());
        if text.len() > line_start && text.len() - line_start + 1 + next.len() > WIDTH {
            text.push('\n');
            line_start = text.len();
            next = word(item, true);
        } else if !text.is_empty() {
            text.push(' ');
        }
        text.push_str(&next);
    }
    text
}

/// A sample shows its frame after a gap, and at the start of a line so that a reader can find one.
pub(crate) fn samples(samples: &[Sample], pairs: bool) -> String {
    wrap(0..samples.len(), |index, begins_line| {
        let Sample { offset, value: [x, y] } = samples[index];
        let value = if pairs { format!("{x},{y}") } else { x.to_string() };
        let follows = !begins_line && samples[index - 1].offset.checked_add(1) == Some(offset);
        if follows { value } else { format!("{offset}:{value}") }
    })
}

pub(crate) fn steps(nanos: &[u64]) -> String {
    wrap(nanos, |step, _| step.to_string())
}

pub(crate) fn checksums(values: &[u64], bytes: u8) -> String {
    let list = crate::model::Checksums { every: 1, bytes, values: Vec::new() };
    wrap(values, |value, _| list.show(*value))
}
