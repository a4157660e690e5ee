//! `retake doctor`.

use crate::cli::console::Audience;
use crate::cli::status::Status;
use crate::tools::Error;
use crate::tools::doctor::{self, DoctorEvent, Health, Options};

pub(super) fn run(options: Options, audience: &dyn Audience) -> Result<Status, Error> {
    let diagnosis = doctor::run(options, &|event| tell(event, audience))?;
    for fault in &diagnosis.faults {
        audience.show(fault);
    }
    match diagnosis.health {
        Health::Sound => audience.say("\nno fault found: the replay is deterministic"),
        Health::PartlySeen => {
            audience.say("\nthe runs agree in what can be read; of the rest, nothing is known")
        }
        Health::Failing => audience.say("\nthe replay fails, and alike in every run; `retake run` says how"),
        Health::Unsteady => {}
    }
    Ok(Status::of(matches!(diagnosis.health, Health::Sound | Health::PartlySeen)))
}

pub(super) fn tell(event: DoctorEvent, audience: &dyn Audience) {
    audience.say(&match event {
        DoctorEvent::Began { name, frames } => format!("{name}: {frames} frames\n"),
        DoctorEvent::Varied { what, differs_from: Some(frame) } => {
            format!("  {what:<28}differs from frame {frame}")
        }
        DoctorEvent::Varied { what, differs_from: None } => format!("  {what:<28}the same"),
        DoctorEvent::CannotVary(what) => format!("  {what:<28}cannot be opened here"),
    });
}
