//! The differences of one run, to be accepted one by one.

use std::collections::HashMap;
use std::path::Path;

use retake_protocol::{Capture, Site};

use super::compare::compare;
use super::{Findings, Policy, Prove, Taken, bless, sort_out};
use crate::judge::outcome::{Fault, TestContext};

/// A golden that differs, or lacks something.
pub(crate) struct Pending<'a> {
    pub(crate) fault: Fault,
    /// What accepting it would change, by field.
    pub(crate) changes: Vec<String>,
    /// All the captures for this golden. A repeated strip takes several.
    captures: Vec<Taken<'a>>,
}

/// Faults that no blessing can mend, and pictures, are added to `findings`.
pub(crate) fn pending<'a>(
    context: TestContext<'_>,
    captures: &'a [(Site, u64, Capture)],
    findings: &mut Findings,
) -> Vec<Pending<'a>> {
    let (mut groups, mut indexes) = (Vec::<Vec<Taken>>::new(), HashMap::new());
    for taken in sort_out(context, captures, false, &Policy::default(), findings) {
        let index = *indexes.entry((taken.file_name(), taken.site.place)).or_insert(groups.len());
        groups.resize_with(groups.len().max(index + 1), Vec::new);
        groups[index].push(taken);
    }
    let differing = groups.into_iter().filter_map(|captures| {
        let (taken, mut mismatch) =
            captures.iter().find_map(|taken| Some((taken, compare(context, taken)?)))?;
        mismatch.fault.pictures = mismatch.pictures.and_then(|pictures| pictures.attach(findings));
        let fault = taken.locate(context, mismatch.fault);
        Some(Pending { fault, changes: mismatch.changes, captures })
    });
    differing.collect()
}

/// Blesses all of these, or adds the fault that says why not. `ledger` is a folder that one review keeps for this.
pub(crate) fn accept(
    context: TestContext<'_>,
    accepted: Vec<Pending>,
    ledger: &Path,
    prover: Prove<'_>,
    findings: &mut Findings,
) {
    let captures = Vec::from_iter(accepted.into_iter().flat_map(|pending| pending.captures));
    bless::bless(context, &captures, ledger, &Policy { prover: Some(prover), ..Policy::default() }, findings);
}
