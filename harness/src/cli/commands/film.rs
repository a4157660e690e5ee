//! `retake film`.

use crate::base::text::{count, show_path};
use crate::cli::console;
use crate::cli::status::Status;
use crate::tools::Error;
use crate::tools::film::{self, Film, Options};

pub(super) fn run(options: Options) -> Result<Status, Error> {
    let Film { path, frames: [first, last], pictures, faults } = film::run(options)?;
    for fault in &faults {
        console::warn_on_the_way(fault);
    }
    let kilobytes = path.metadata().map_or(0, |file| file.len().div_ceil(1000));
    say!(
        "wrote {}: frames {first} to {last}, {}, {kilobytes} KB",
        show_path(&path),
        count(pictures, "picture")
    );
    Ok(Status::Success)
}
