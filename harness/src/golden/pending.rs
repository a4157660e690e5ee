//! The differences of one run, to be accepted one by one.

use std::path::Path;

use retake_format::protocol::{Capture, Site};

use super::compare::compare;
use super::{Taken, bless, sort_out};
use crate::outcome::{Fault, Outcome, TestContext};

/// A golden that differs, or lacks something.
pub(crate) struct Pending {
    pub(crate) fault: Fault,
    /// What accepting it would change, by field.
    pub(crate) changes: Vec<String>,
    /// All the captures for this golden. A repeated strip takes several.
    captures: Vec<Taken>,
}

/// Faults that no blessing can mend, and pictures, are added to `outcome`.
pub(crate) fn pending(
    context: TestContext<'_>,
    captures: Vec<(Site, u64, Capture)>,
    outcome: &mut Outcome,
) -> Vec<Pending> {
    let mut groups: Vec<Vec<Taken>> = Vec::new();
    for taken in sort_out(context, captures, false, outcome) {
        let is_same =
            |other: &Taken| (other.file_name(), other.site.place) == (taken.file_name(), taken.site.place);
        match groups.iter_mut().find(|group| is_same(&group[0])) {
            Some(group) => group.push(taken),
            None => groups.push(vec![taken]),
        }
    }
    let differing = groups.into_iter().filter_map(|captures| {
        let (taken, mut mismatch) =
            captures.iter().find_map(|taken| Some((taken, compare(context, taken)?)))?;
        mismatch.fault.pictures = mismatch.pictures.and_then(|pictures| pictures.attach(outcome));
        let fault = taken.locate(context, mismatch.fault);
        Some(Pending { fault, changes: mismatch.changes, captures })
    });
    differing.collect()
}

impl Pending {
    /// Blesses it, or adds the fault that says why not. `ledger` is a folder that one review keeps for this.
    pub(crate) fn accept(&self, context: TestContext<'_>, ledger: &Path, outcome: &mut Outcome) {
        bless::bless(context, &self.captures, ledger, false, outcome);
    }
}
