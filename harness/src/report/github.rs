//! Annotations, which GitHub Actions shows on the failing line of a replay.

use super::console::fault_text;
use super::part::Test;
use crate::base::ci::is_on_github;
use crate::base::text::{cut, sanitize};
use crate::judge::outcome::{Fault, FaultKind};

/// On GitHub Actions, the line to print for a fault that belongs to no test.
pub(crate) fn annotation_of(fault: &Fault) -> Option<String> {
    is_on_github().then(|| annotation(fault, "retake", fault.kind != FaultKind::Warning))
}

/// GitHub shows only the first ten errors of a step, so a test takes few of them.
pub(super) fn annotations(test: &Test) -> Vec<String> {
    let name = &test.outcome.name;
    let errors = test.outcome.faults.iter().take(3).map(|fault| annotation(fault, name, true));
    let warnings = test.outcome.warnings.iter().take(3).map(|fault| annotation(fault, name, false));
    let flake = test.earlier.iter().find_map(|attempt| attempt.chief_fault()).filter(|_| test.is_flaky());
    errors
        .chain(warnings)
        .chain(flake.map(|fault| annotation(fault, &format!("{name} is flaky"), false)))
        .collect()
}

fn annotation(fault: &Fault, title: &str, is_error: bool) -> String {
    let mut properties = Vec::new();
    if let Some(excerpt) = &fault.excerpt {
        properties
            .push(format!("file={}", property(excerpt.checkout_path.as_ref().unwrap_or(&excerpt.path))));
        if excerpt.line > 0 {
            properties.push(format!("line={},col={}", excerpt.line, excerpt.column));
        }
    }
    properties.push(format!("title={}", property(title)));
    let level = if is_error { "error" } else { "warning" };
    format!("::{level} {}::{}", properties.join(","), message(&cut(&fault_text(fault, false), 4000)))
}

fn message(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    message(&sanitize(text)).replace(':', "%3A").replace(',', "%2C")
}
