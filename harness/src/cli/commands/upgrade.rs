//! `retake upgrade`.

use crate::base::text::{count, show_path};
use crate::cli::status::Status;
use crate::report::fault_text;
use crate::tools::Error;
use crate::tools::upgrade::{self, Options, UpgradeEvent};

pub(super) fn run(options: Options) -> Result<Status, Error> {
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
