//! `retake doctor`.

use crate::cli::console;
use crate::cli::status::Status;
use crate::tools::Error;
use crate::tools::doctor::{self, DoctorEvent, Health, Options};

pub(super) fn run(options: Options) -> Result<Status, Error> {
    let diagnosis = doctor::run(options, &print)?;
    console::print_faults(&diagnosis.faults);
    match diagnosis.health {
        Health::Sound => say!("\nno fault found: the replay is deterministic"),
        Health::PartlySeen => say!("\nthe runs agree in what can be read; of the rest, nothing is known"),
        Health::Failing => say!("\nthe replay fails, and alike in every run; `retake run` says how"),
        Health::Unsteady => {}
    }
    Ok(Status::of(matches!(diagnosis.health, Health::Sound | Health::PartlySeen)))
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
