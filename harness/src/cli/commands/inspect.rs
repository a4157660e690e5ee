//! `retake inspect`.

use crate::cli::console;
use crate::cli::status::Status;
use crate::tools::Error;
use crate::tools::inspect::{self, Options};

pub(super) fn run(options: Options) -> Result<Status, Error> {
    let inspection = inspect::run(options)?;
    if let Some(fault) = &inspection.on_the_way {
        console::warn_on_the_way(fault);
    }
    match &inspection.listing {
        Ok(listing) => console::print_listing(listing),
        Err(reason) => say_aside!("{reason}"),
    }
    Ok(Status::of(inspection.listing.is_ok()))
}
