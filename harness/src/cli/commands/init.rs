//! `retake init`.

use std::io::{self, IsTerminal};
use std::path::Path;

use crate::base::text::show_path;
use crate::cli::status::Status;
use crate::tools::Error;
use crate::tools::init::{self, InitEvent, Options};

const PITCH: &str = "Replays run several times faster with a build profile that optimises the crates which a \
    frame spends its time in.\nCargo then builds Bevy again, once.";

pub(super) fn run(options: Options) -> Result<Status, Error> {
    let print = |event| match event {
        InitEvent::Created(path) => say!("created {}", show_path(&path)),
        InitEvent::Changed(path) => say!("changed {}", show_path(&path)),
        InitEvent::SetUpAlready(package) => say!("{package} is set up already"),
    };
    for paragraph in init::run(options, &print, &agrees)? {
        say!("\n{paragraph}");
    }
    Ok(Status::Success)
}

/// With no terminal to ask on, the answer is no.
fn agrees(manifest: &Path) -> bool {
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return false;
    }
    say!("{PITCH}\nAdd it to {}? [y/N]", show_path(manifest));
    let answer = io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    ["y", "yes"].contains(&answer.trim().to_lowercase().as_str())
}
