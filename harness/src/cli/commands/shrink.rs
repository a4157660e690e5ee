//! `retake shrink`.

use crate::base::text::show_path;
use crate::cli::console::Audience;
use crate::cli::status::Status;
use crate::tools::Error;
use crate::tools::shrink::{self, Options, ShrinkEvent, Written};

pub(super) fn run(options: Options, audience: &dyn Audience) -> Result<Status, Error> {
    let Written { path, size, effort, fault } = shrink::run(options, &|event| match event {
        ShrinkEvent::Began { name, size, fault } => {
            audience.progress(&format!("shrinking {name} ({size})"));
            if let Some(fault) = fault {
                audience.progress(&format!("the failure to keep: {}", fault.brief()));
            }
        }
        ShrinkEvent::Search(event) => super::search::tell(event, audience),
    })?;
    audience.say(&format!("wrote {} ({size}), after {effort}", show_path(&path)));
    if effort.stop.is_some() {
        audience.say("the search was cut short; shrink that file again to go on");
    }
    if let Some(fault) = &fault {
        audience.show(fault);
    }
    Ok(Status::Success)
}
