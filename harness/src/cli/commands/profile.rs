//! `retake profile`.

use crate::base::text::{count, show_path};
use crate::cli::console::{self, UNOPTIMISED_ADVICE};
use crate::cli::status::Status;
use crate::tools::Error;
use crate::tools::profile::{self, Options, ProfileEvent};

pub(super) fn run(options: Options) -> Result<Status, Error> {
    let measured = profile::run(options, &|event| match event {
        ProfileEvent::Failed(exe) => say_aside!("with {}:", show_path(&exe)),
        ProfileEvent::Strayed(exe, rounds) => say_aside!(
            "warning: {} of {} played other frames than the first, and did not count; `retake doctor` looks for the cause",
            count(rounds as u64, "round"),
            show_path(&exe)
        ),
    })?;
    console::print_listing(&measured.tables);
    for exe in &measured.unoptimised {
        say_aside!("\nnote: {} is not optimised. {UNOPTIMISED_ADVICE}", show_path(exe));
    }
    Ok(Status::Success)
}
