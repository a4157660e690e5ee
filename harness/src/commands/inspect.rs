//! `retake inspect`: what a game holds at one frame, and the checks that would pin it.

pub(super) mod checks;
pub(super) mod filter;
mod history;
#[cfg(test)]
mod tests;
pub(super) mod tree;

use std::path::PathBuf;

use retake_format::baseline::BASELINE_EXTENSION;
use retake_format::model::MAX_FRAMES;
use retake_format::protocol::Mode;

use self::filter::Filter;
use self::history::HistoryError;
use super::single_replay::warn_on_the_way;
use super::{GameArgs, SingleReplay};
use crate::error::Error;
use crate::outcome::Fault;
use crate::status::Status;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The replay, or a baseline's file
    file: PathBuf,
    /// The frame to look at; it may lie past a failed check, or past the replay's end. Only a baseline needs none
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=MAX_FRAMES))]
    frame: Option<u64>,
    #[command(flatten)]
    filter: Filter,
    /// Print only the <Check> lines
    #[arg(long)]
    checks: bool,
    #[command(flatten)]
    game: GameArgs,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    if args.file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(BASELINE_EXTENSION)) {
        let text = match args.checks || args.filter.text.is_some() {
            true => Err(HistoryError::NeedsReplay),
            false => history::text(&args.file, args.frame, &args.filter),
        };
        return Ok(print(&text.map_err(|error| Error::Command(error.into()))?));
    }
    let frame = args
        .frame
        .ok_or_else(|| Error::Command("a replay needs --frame <N>, the frame to look at".into()))?;
    let single = SingleReplay::open(&args.file, &args.game)?;
    let mut playback = single.launch(single.request(Mode::Inspect { frame, gameplay_only: false })).play()?;
    let Some(state) = playback.state.take() else { return Err(single.error(&playback)) };

    if let Some(failure) = playback.failures.first().filter(|failure| failure.frame < state.frame) {
        warn_on_the_way(&Fault::of_failure(single.context(), failure, None));
    }
    let frame = state.frame;
    let selection = match args.filter.select(&state) {
        Ok(selection) => selection,
        Err(miss) => {
            say_aside!("at frame {frame}, {miss}");
            return Ok(Status::Failure);
        }
    };
    let mut text =
        if args.checks { String::new() } else { tree::tree(&selection, &single.context().moment(frame)) };
    text += &checks::checks(&selection, frame, &single.loaded.replay);
    Ok(print(&text))
}

fn print(text: &str) -> Status {
    crate::ci::print_listing(text);
    Status::Success
}
