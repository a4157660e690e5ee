//! `retake inspect`: what a game holds at one frame, and the checks that would pin it.

pub(super) mod checks;
pub(crate) mod filter;
mod frames;
mod history;
mod overview;
#[cfg(test)]
pub(super) mod tests;
pub(super) mod tree;

use std::path::PathBuf;

use retake_format::baseline::BASELINE_EXTENSION;
use retake_format::model::MAX_FRAMES;
use retake_protocol::Job;

use self::filter::{Filter, Selection};
use self::history::HistoryError;
use crate::judge::outcome::Fault;
use crate::tools::Error;
use crate::tools::opened::{GameOptions, OpenReplay};

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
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
    game: GameOptions,
}

pub(crate) struct Inspection {
    /// With colour codes. The error says why the filters match nothing.
    pub(crate) listing: Result<String, String>,
    /// The first thing that went wrong before the frame.
    pub(crate) on_the_way: Option<Fault>,
}

pub(crate) fn run(options: Options) -> Result<Inspection, Error> {
    if options.file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(BASELINE_EXTENSION)) {
        let text = match options.checks || options.filter.text.is_some() || options.filter.peer.is_some() {
            true => Err(HistoryError::NeedsReplay),
            false => history::text(&options.file, options.frame, &options.filter),
        };
        return Ok(Inspection {
            listing: Ok(text.map_err(|error| Error::Other(error.into()))?),
            on_the_way: None,
        });
    }
    let frame = options
        .frame
        .ok_or_else(|| Error::Other("a replay needs --frame <N>, the frame to look at".into()))?;
    let opened = OpenReplay::open(&options.file, &options.game)?;
    let playback = opened.launch(Job::Inspect { frame, gameplay_only: false }).play()?;
    let Some(state) = &playback.state else { return Err(opened.error(&playback)) };
    let frame = state.frame;
    let on_the_way = opened.faults(&playback).into_iter().next().filter(|fault| fault.frame < Some(frame));
    let of_peers = playback.peers.iter().filter_map(|peer| peer.state.as_ref());
    let states = of_peers.chain(playback.peers.is_empty().then_some(state));
    let section = |(peer, selection): &(Option<&str>, Selection<'_>)| {
        let overview = selection.overview().filter(|_| !options.checks);
        let selection = overview.as_ref().unwrap_or(selection);
        let tree =
            (!options.checks).then(|| tree::tree(selection, &heading(*peer, opened.context().moment(frame))));
        tree.unwrap_or_default() + &checks::checks(selection, frame, &opened.loaded.replay, *peer)
    };
    let listing =
        options.filter.select_each(states).map(|all| Vec::from_iter(all.iter().map(section)).join("\n"));
    Ok(Inspection { listing: listing.map_err(|miss| format!("at frame {frame}, {miss}")), on_the_way })
}

/// What a listing is of.
pub(super) fn heading(peer: Option<&str>, moment: String) -> String {
    peer.map_or(moment.clone(), |peer| format!("{moment}, on {peer}"))
}
