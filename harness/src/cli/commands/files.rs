//! The commands that check or rewrite files: `check`, `convert` and `upgrade`.

use crate::base::text::{count, show_path};
use crate::cli::console;
use crate::cli::status::Status;
use crate::report::{annotation_of, fault_text};
use crate::tools::check::{self, Checked};
use crate::tools::upgrade::{self, UpgradeEvent};
use crate::tools::{Error, convert};

pub(super) fn check(options: check::Options) -> Result<Status, Error> {
    let Checked { files, errors, warnings } = check::run(options)?;
    for fault in errors.iter().chain(&warnings) {
        say!("{}\n", fault_text(fault, true));
        console::annotate(annotation_of(fault));
    }
    let (found, doubts) = (count(errors.len() as u64, "error"), count(warnings.len() as u64, "warning"));
    say!("checked {}: {found}, {doubts}", count(files as u64, "file"));
    Ok(Status::of(errors.is_empty()))
}

pub(super) fn convert(options: convert::Options) -> Result<Status, Error> {
    let converted = convert::run(options)?;
    say!("wrote {} ({})", show_path(&converted.path), count(converted.bytes, "byte"));
    for golden in &converted.goldens {
        say!("wrote {}", show_path(golden));
    }
    Ok(Status::Success)
}

pub(super) fn upgrade(options: upgrade::Options) -> Result<Status, Error> {
    let (upgraded, left) = upgrade::run(options, &|UpgradeEvent { path, faults }| {
        for fault in &faults {
            say!("{}\n", fault_text(fault, true));
        }
        if faults.is_empty() {
            say!("upgraded {}", show_path(&path))
        } else {
            say!("left {} as it was\n", show_path(&path))
        }
    })?;
    say!("{} upgraded", count(upgraded, "replay"));
    Ok(Status::of(left == 0))
}
