//! `retake shrink`.

use crate::base::text::show_path;
use crate::cli::console;
use crate::cli::status::Status;
use crate::tools::Error;
use crate::tools::shrink::{self, Options, ShrinkEvent, Written};

pub(super) fn run(options: Options) -> Result<Status, Error> {
    let Written { path, size, effort, fault } = shrink::run(options, &|event| match event {
        ShrinkEvent::Began { name, size, fault } => {
            say_aside!("shrinking {name} ({size})");
            if let Some(fault) = fault {
                say_aside!("the failure to keep: {}", fault.brief());
            }
        }
        ShrinkEvent::Search(event) => super::search::print(event),
    })?;
    say!("wrote {} ({size}), after {effort}", show_path(&path));
    if effort.stop.is_some() {
        say!("the search was cut short; shrink that file again to go on");
    }
    console::print_faults(&fault);
    Ok(Status::Success)
}
