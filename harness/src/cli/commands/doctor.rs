//! `retake doctor`.

use crate::cli::console;
use crate::cli::status::Status;
use crate::tools::Error;
use crate::tools::doctor::{self, DoctorEvent, Options};

pub(super) fn run(options: Options) -> Result<Status, Error> {
    let diagnosis = doctor::run(options, &print)?;
    console::print_faults(&diagnosis.faults);
    if diagnosis.is_deterministic {
        say!("\nno fault found: the replay is deterministic");
    }
    Ok(Status::of(diagnosis.is_deterministic))
}

pub(super) fn print(event: DoctorEvent) {
    match event {
        DoctorEvent::Began { name, frames } => say!("{name}: {frames} frames\n"),
        DoctorEvent::Varied { what, differs_from: Some(frame) } => {
            say!("  {what:<28}differs from frame {frame}")
        }
        DoctorEvent::Varied { what, differs_from: None } => say!("  {what:<28}the same"),
        DoctorEvent::CannotVary(what) => say!("  {what:<28}cannot be opened here"),
    }
}
