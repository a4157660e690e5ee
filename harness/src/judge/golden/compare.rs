//! Compares one capture with its golden.

use std::io;

use retake_format::model::{Action, Checksums, Locator, Subject};
use retake_protocol::Capture;

use super::mismatch::{Mismatch, corrupt, read};
use super::picture::{self, Evidence};
use super::{Taken, history, text};
use crate::base::text::{sanitize, show_path};
use crate::judge::outcome::{Fault, FaultKind, TestContext};

/// `None` if they match.
pub(super) fn compare(context: TestContext<'_>, taken: &Taken) -> Option<Mismatch> {
    let moment = context.moment(taken.frame);
    let path = taken.path(context).unwrap_or_default();
    let golden = |fault: Fault| fault.fact("golden", show_path(&path));
    match &*taken.capture {
        Capture::Text { name, text, .. } => {
            compare_text(&format!("snapshot `{name}`"), &moment, taken.stored(context), text)
                .map(|found| found.with(golden))
        }
        Capture::Picture(screenshot, picture) => {
            let (what, actual) = (format!("screenshot `{}`", screenshot.name), picture.as_ref()?);
            let (mismatch, expected, difference) = match read(&what, taken.stored(context), "new") {
                Err(mismatch) => (*mismatch, None, None),
                Ok(file) => match picture::compare(&file, actual, screenshot) {
                    Ok(None) => return None,
                    Ok(Some(found)) => {
                        let headline = format!("{what} differs at {moment}: {}", found.summary);
                        let explain = |fault| {
                            found
                                .facts
                                .iter()
                                .fold(fault, |fault: Fault, (label, value)| fault.fact(label, value))
                        };
                        (Mismatch::differs(headline, &found.summary).with(explain), Some(file), found.picture)
                    }
                    Err(reason) => (corrupt(&what, &reason, &file), None, None),
                },
            };
            let evidence =
                Evidence { name: screenshot.name.clone(), expected, actual: actual.clone(), difference };
            Some(Mismatch { pictures: Some(evidence), ..mismatch.with(golden) })
        }
        Capture::Samples(samples) => {
            history::compare(context, taken.stored(context), samples, taken.went_wrong)
                .map(|found| if found.fault.kind == FaultKind::Warning { found } else { found.with(golden) })
        }
        Capture::Hash { expected, actual } => compare_hash(&moment, expected, actual),
        Capture::Mark(actual) => {
            let mut here = context.loaded.replay.events().filter(|event| event.place == taken.site.place);
            here.find_map(|event| compare_mark(&moment, &event.action, actual))
        }
        Capture::Checksums(actual) => {
            let here = context.loaded.replay.events().filter(|event| event.place == taken.site.place);
            let stored = here.filter_map(|event| Some(compare_checksums(event.action.checksums()?, actual)));
            stored.collect::<Option<Vec<_>>>()?.into_iter().next()
        }
    }
}

fn compare_text(what: &str, moment: &str, stored: io::Result<Vec<u8>>, actual: &str) -> Option<Mismatch> {
    let file = match read(what, stored, "new") {
        Ok(file) => file,
        Err(mismatch) => return Some(*mismatch),
    };
    let expected = match text::decode(&file, actual) {
        Ok(expected) => expected,
        Err(reason) => return Some(corrupt(what, &reason, &file)),
    };
    let difference = text::compare(expected, actual)?;
    let headline = format!("{what} differs at {moment}: {}", difference.summary);
    let mut mismatch = Mismatch::differs(headline, difference.summary);
    mismatch.changes.extend(difference.changes);
    Some(mismatch.with(|fault| Fault { diff: difference.lines, ..fault }))
}

pub(super) fn compare_hash(moment: &str, expected: &str, actual: &str) -> Option<Mismatch> {
    match expected.trim() {
        "" => Some(Mismatch::unusable("<CheckHash> has no hash yet".into(), &format!("new hash {actual}"))),
        expected if expected.eq_ignore_ascii_case(actual) => None,
        expected => {
            let mismatch = Mismatch::differs(
                format!("the state's hash differs at {moment}"),
                format!("hash {expected} is now {actual}"),
            );
            Some(mismatch.with(|fault| {
                fault
                    .fact("expected", expected)
                    .fact("actual", actual)
                    .help("a <Snapshot> in its place would show what changed")
            }))
        }
    }
}

/// `actual` is the value with which a check that a mark has written would hold.
pub(super) fn compare_mark(moment: &str, action: &Action, actual: &str) -> Option<Mismatch> {
    let Action::Check(check) = action else { return None };
    let (attribute, expected) = check.recorded_value().filter(|(_, expected)| expected != actual)?;
    let subject = match &check.subject {
        Subject::Object(locator) => Locator { text: None, ..locator.clone() }.to_string(),
        subject => subject.to_string(),
    };
    let change = sanitize(format!("{subject} {attribute}=\"{expected}\" is now \"{actual}\"").trim_start());
    let mismatch = Mismatch::differs(format!("a mark's check differs at {moment}"), change);
    Some(mismatch.with(|fault| fault.fact("expected", expected).fact("actual", actual)))
}

pub(super) fn compare_checksums(stored: &Checksums, actual: &Checksums) -> Option<Mismatch> {
    let count = actual.values.len();
    if stored.values == actual.values {
        None
    } else if stored.values.is_empty() {
        Some(Mismatch::unusable("<Checksums> has no values yet".into(), &format!("{count} new checksums")))
    } else {
        let same = stored.values.iter().zip(&actual.values).take_while(|(old, new)| old == new).count();
        let change = format!("checksums from number {} of {count} on", same + 1);
        Some(Mismatch::differs(format!("the {change} differ"), change))
    }
}
