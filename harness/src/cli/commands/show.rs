//! The commands that show one play of a replay: `inspect`, `play`, `film` and `profile`.

use crate::base::text::{count, sanitize, show_path};
use crate::cli::console::{self, UNOPTIMISED_ADVICE};
use crate::cli::status::Status;
use crate::report::fault_text;
use crate::tools::film::{self, Film};
use crate::tools::play::{self, PlayEvent};
use crate::tools::profile::{self, ProfileEvent};
use crate::tools::{Error, inspect};

pub(super) fn inspect(options: inspect::Options) -> Result<Status, Error> {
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

pub(super) fn play(options: play::Options) -> Result<Status, Error> {
    let shown = play::run(options, &|event| match event {
        PlayEvent::Output(text) => console::echo(&text),
        PlayEvent::Failed(fault) => say!("{}\n", fault_text(&fault, true)),
    })?;
    for hint in shown.hints.iter().filter(|_| !shown.has_passed) {
        say!("help: {}", Vec::from_iter(hint.lines().map(sanitize)).join("\n      "));
    }
    Ok(Status::of(shown.has_passed))
}

pub(super) fn film(options: film::Options) -> Result<Status, Error> {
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

pub(super) fn profile(options: profile::Options) -> Result<Status, Error> {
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
