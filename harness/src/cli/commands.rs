//! The `retake` command line.

mod doctor;
mod explore;
mod files;
mod init;
#[cfg(feature = "mcp")]
mod mcp;
mod record;
mod reflect;
mod repair;
mod report;
mod review;
mod run;
mod search;
mod shell;
mod show;
mod shrink;
mod ui;

use std::process::ExitCode;

use super::arguments;
use super::console::Terminal;
use super::status::Status;
use crate::tools::{self, Error};

/// Record-and-replay tests for games: every replay file is a test of the real game
#[derive(Debug, clap::Parser)]
#[command(name = "retake", bin_name = "retake", version)]
#[command(after_help = "Exit status: 0 when all is well, 1 when a replay failed or is invalid or a fault \
                        was found, 2 for a wrong call or set-up.")]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Run replays as tests
    Run(Box<run::Args>),
    /// Serve a page on which to run, write and debug tests by pointing at the game
    Ui(ui::Args),
    /// Let a program run tests and play the game, by the Model Context Protocol on standard input and output
    #[cfg(feature = "mcp")]
    Mcp(mcp::Args),
    /// Find the mistakes in replays and suites, without starting the game
    Check(tools::check::Options),
    /// Print the game's objects at a frame, with <Check> lines to paste; or print a baseline
    Inspect(Box<tools::inspect::Options>),
    /// Merge the results of several processes or machines into one report
    Report(report::Args),
    /// Play the game in its window, and write that as a replay
    Record(Box<tools::record::Options>),
    /// Show a replay in a window
    Play(tools::play::Options),
    /// Write a replay as a GIF or an MP4 file
    Film(Box<tools::film::Options>),
    /// Keep the game paused, play elements line by line, and save them as a replay
    Shell(Box<shell::Args>),
    /// Find out whether a replay is deterministic, and if not, why
    Doctor(tools::doctor::Options),
    /// Time a replay: each system's share, the slowest frames, and what is slower than in another build
    Profile(Box<tools::profile::Options>),
    /// Make a failing replay as short as it can be while it fails in the same way
    Shrink(Box<tools::shrink::Options>),
    /// Change the timing of replays' input until their checks hold again
    Repair(Box<tools::repair::Options>),
    /// Play the game by itself, and write a short replay of each fault that it finds
    Explore(Box<tools::explore::Options>),
    /// Go through the goldens that differ, and accept or reject each
    Review(tools::review::Options),
    /// Give replays that still pass a baseline of every frame, in place of their checksums or their older baseline
    Upgrade(tools::upgrade::Options),
    /// Turn a replay from XML into the packed form, or back
    Convert(tools::convert::Options),
    /// Set a game's package up for replay tests
    Init(tools::init::Options),
    /// Add `Reflect` to the game's own types, so that checks and recordings can read them
    Reflect(tools::reflect::Options),
}

impl Command {
    fn run(self) -> Result<Status, Error> {
        match self {
            Self::Run(args) => run::run(*args),
            Self::Ui(args) => ui::run(args),
            #[cfg(feature = "mcp")]
            Self::Mcp(args) => mcp::run(args),
            Self::Check(args) => files::check(args),
            Self::Inspect(args) => show::inspect(*args),
            Self::Report(args) => report::run(args),
            Self::Record(args) => record::run(*args),
            Self::Play(args) => show::play(args),
            Self::Film(args) => show::film(*args),
            Self::Shell(args) => shell::run(*args),
            Self::Doctor(args) => doctor::run(args, &Terminal),
            Self::Profile(args) => show::profile(*args),
            Self::Shrink(args) => shrink::run(*args, &Terminal),
            Self::Repair(args) => repair::run(*args, &Terminal),
            Self::Explore(args) => explore::run(*args),
            Self::Review(args) => review::run(args),
            Self::Upgrade(args) => files::upgrade(args),
            Self::Convert(args) => files::convert(args),
            Self::Init(args) => init::run(args),
            Self::Reflect(args) => reflect::run(&args),
        }
    }
}

/// The `main` of the `retake` command.
pub fn command_line() -> ExitCode {
    let status = match arguments::parse(std::env::args_os()) {
        Ok(CommandLine { command }) => command.run().unwrap_or_else(|error| Status::of_error(&error)),
        Err(error) => {
            if arguments::is_refused_run(&error)
                && std::env::args_os().nth(1).is_some_and(|name| name == "run")
            {
                run::discard_old_report();
            }
            Status::of_usage(&error)
        }
    };
    status.command_code().into()
}
