//! `retake reflect`.

use crate::base::text::count;
use crate::cli::console;
use crate::cli::status::Status;
use crate::tools::Error;
use crate::tools::reflect::{self, Options, ReflectEvent, Summary};

pub(super) fn run(options: &Options) -> Result<Status, Error> {
    reflect::run(options, &print, &agrees).map(|()| Status::Success)
}

/// With no terminal to ask on, the command itself was the answer. Git can take the change back.
pub(super) fn agrees() -> bool {
    !console::is_attended() || console::confirm("Make this change?")
}

pub(super) fn print(event: ReflectEvent) {
    match event {
        ReflectEvent::Trying(types) => {
            say_aside!("building the game with `Reflect` on {}", count(types as u64, "more type"))
        }
        ReflectEvent::Proposed(diff, summary) => {
            say!(
                "{diff}\nThe game builds with this change. It adds `Reflect` to {}.",
                count(summary.types as u64, "type")
            );
            print_rest(&summary);
        }
        ReflectEvent::Written(files) => say!("changed {}", count(files as u64, "file")),
        ReflectEvent::NothingToAdd(summary) => {
            say!("there is nothing to add");
            print_rest(&summary);
        }
        ReflectEvent::Declined => say!("nothing was changed"),
        ReflectEvent::Refused(reason) => say!("{reason}"),
    }
}

fn print_rest(Summary { ignored, left_alone, .. }: &Summary) {
    if !ignored.is_empty() {
        say!("\nThese fields cannot be reflected, and are ignored:");
    }
    for (field, type_text) in ignored {
        say!("  {field}: {type_text}");
    }
    if !left_alone.is_empty() {
        say!("\nThese types are left as they are:");
    }
    for (name, reason) in left_alone {
        say!("  {name}: {reason}");
    }
    if !ignored.is_empty() || !left_alone.is_empty() {
        say!("\nA baseline that meets one of them must name it in `exclude`.");
    }
}
