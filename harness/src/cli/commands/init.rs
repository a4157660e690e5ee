//! `retake init`.

use std::path::Path;

use crate::base::text::{count, show_path};
use crate::cli::console;
use crate::cli::status::Status;
use crate::tools::init::{self, InitEvent, Options};
use crate::tools::{Error, reflect};

const PITCH: &str = "Replays run several times faster with a build profile that optimises the crates which a \
    frame spends its time in.\nCargo then builds Bevy again, once.";

pub(super) fn run(options: Options) -> Result<Status, Error> {
    let print = |event| match event {
        InitEvent::Created(path) => say!("created {}", show_path(&path)),
        InitEvent::Changed(path) => say!("changed {}", show_path(&path)),
        InitEvent::SetUpAlready(package) => say!("{package} is set up already"),
    };
    let package = options.package.clone();
    let next_steps = init::run(options, &print, &agrees)?;
    // The package is set up whatever comes of this.
    if let Err(error) = offer_reflection(package) {
        say_aside!("\n{error}");
    }
    for paragraph in next_steps {
        say!("\n{paragraph}");
    }
    Ok(Status::Success)
}

/// With no terminal to ask on, the answer is no.
fn agrees(manifest: &Path) -> bool {
    console::is_attended() && console::confirm(&format!("{PITCH}\nAdd it to {}?", show_path(manifest)))
}

/// A baseline needs to read the game's types, so it is offered as soon as the package is set up.
fn offer_reflection(package: Option<String>) -> Result<(), Error> {
    let options = reflect::Options::beside_other_changes(package);
    let unreflected = count(
        match reflect::count(&options)? {
            0 => return Ok(()),
            types => types as u64,
        },
        "type",
    );
    let lack =
        format!("\nThe game has {unreflected} without `Reflect`, which no check or recording can read.");
    if !console::is_attended() {
        say!("{lack} `retake reflect` adds it.");
    } else if console::confirm(&format!("{lack} See what `retake reflect` would change?")) {
        reflect::run(&options, &super::reflect::print, &super::reflect::agrees)?;
    }
    Ok(())
}
