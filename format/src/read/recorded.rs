//! The events that mostly the recorder writes: paths, time steps and changes to the window.

use super::fields::Fields;
use super::time::LONGEST_STEP;
use super::values::{self, Read, ValueError, brief};
use crate::model::{Action, Channel, MAX_FRAMES, Sample};
use crate::xml::XmlError;

/// Reads each word of the element's text, up to the first mistake. White space separates words, except
/// beside a comma or a colon.
pub(super) fn words<T>(fields: &mut Fields, mut read: impl FnMut(&str) -> Read<T>) -> Option<Vec<T>> {
    let text = fields.text()?;
    let (mut all, mut rest) = (Vec::new(), text.trim());
    while !rest.is_empty() {
        let word = first_word(rest);
        match read(word) {
            Ok(value) => all.push(value),
            Err(error) => {
                let at = fields.in_text(text.len() - rest.len(), word.len());
                fields.report(
                    XmlError::new(at, format!("`{}` {}", brief(word), error.problem)).help(error.help),
                );
                return None;
            }
        }
        rest = rest[word.len()..].trim_start();
    }
    Some(all)
}

fn first_word(text: &str) -> &str {
    let mut end = 0;
    loop {
        end += text[end..].find(char::is_whitespace).unwrap_or(text.len() - end);
        let after = text[end..].trim_start();
        if after.is_empty() || !(text[..end].ends_with([',', ':']) || after.starts_with([',', ':'])) {
            return &text[..end];
        }
        end = text.len() - after.len();
    }
}

pub(super) fn path(fields: &mut Fields, channel: Channel) -> Action {
    let mut next = 0;
    let samples = words(fields, |word| {
        let (offset, value) = match word.split_once(':') {
            Some((offset, value)) => {
                let offset = values::whole(offset, 0..=MAX_FRAMES);
                (offset.map_err(|_| ValueError::new("has no frame of the path before its colon"))?, value)
            }
            None => (next, word),
        };
        if offset < next {
            return Err(ValueError::new(format!(
                "is not later than the sample before it, on frame {}",
                next - 1
            )));
        }
        next = offset + 1;
        let value = match channel {
            Channel::PadAxis(..) | Channel::PadAxisCode(..) => [values::number_in(value, -1.0..=1.0)?, 0.0],
            Channel::PadButton(..) | Channel::PadButtonCode(..) => {
                [values::number_in(value, 0.0..=1.0)?, 0.0]
            }
            Channel::Pointer | Channel::Look | Channel::Scroll(_) | Channel::Touch(_) => {
                values::numbers(value, "640,360 or 12:640,360")?
            }
        };
        Ok(Sample { offset, value })
    });
    Action::Path { channel, samples: some(fields, samples, "samples as its text") }
}

pub(super) fn deltas(fields: &mut Fields) -> Action {
    let nanos = words(fields, |word| values::whole(word, 0..=LONGEST_STEP.as_nanos() as u64));
    Action::Deltas { nanos: some(fields, nanos, "time steps as its text") }
}

fn some<T>(fields: &mut Fields, list: Option<Vec<T>>, what: &str) -> Vec<T> {
    if list.as_ref().is_some_and(Vec::is_empty) {
        fields.lacks(what, None);
    }
    list.unwrap_or_default()
}

pub(super) fn resize(fields: &mut Fields) -> Action {
    Action::Resize {
        size: fields.get("window", values::size).unwrap_or_default(),
        scale: fields.get("scale", values::scale),
    }
}
