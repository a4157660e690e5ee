//! `retake check`.

use crate::base::text::count;
use crate::cli::console;
use crate::cli::status::Status;
use crate::report::{annotation_of, fault_text};
use crate::tools::Error;
use crate::tools::check::{self, Checked, Options};

pub(super) fn run(options: Options) -> Result<Status, Error> {
    let Checked { files, errors, warnings } = check::run(options)?;
    for fault in errors.iter().chain(&warnings) {
        say!("{}\n", fault_text(fault, true));
        console::annotate(annotation_of(fault));
    }
    let (found, doubts) = (count(errors.len() as u64, "error"), count(warnings.len() as u64, "warning"));
    say!("checked {}: {found}, {doubts}", count(files as u64, "file"));
    Ok(Status::of(errors.is_empty()))
}
