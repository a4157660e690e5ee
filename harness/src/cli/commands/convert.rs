//! `retake convert`.

use crate::base::text::{count, show_path};
use crate::cli::status::Status;
use crate::tools::Error;
use crate::tools::convert::{self, Options};

pub(super) fn run(options: Options) -> Result<Status, Error> {
    let converted = convert::run(options)?;
    say!("wrote {} ({})", show_path(&converted.path), count(converted.bytes, "byte"));
    for golden in &converted.goldens {
        say!("wrote {}", show_path(golden));
    }
    Ok(Status::Success)
}
