//! `retake play`.

use crate::base::text::sanitize;
use crate::cli::console;
use crate::cli::status::Status;
use crate::report::fault_text;
use crate::tools::Error;
use crate::tools::play::{self, Options, PlayEvent};

pub(super) fn run(options: Options) -> Result<Status, Error> {
    let shown = play::run(options, &|event| match event {
        PlayEvent::Output(text) => console::echo(&text),
        PlayEvent::Failed(fault) => say!("{}\n", fault_text(&fault, true)),
    })?;
    for hint in shown.hints.iter().filter(|_| !shown.has_passed) {
        say!("help: {}", Vec::from_iter(hint.lines().map(sanitize)).join("\n      "));
    }
    Ok(Status::of(shown.has_passed))
}
