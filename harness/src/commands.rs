//! The `retake` command line.

mod check;
mod convert;
mod doctor;
mod explore;
mod film;
mod init;
mod inspect;
mod lead_in;
mod play;
mod profile;
mod record;
mod repair;
mod replay_file;
mod report;
mod review;
mod run;
mod shell;
mod shrink;
mod single_replay;
mod upgrade;

use std::process::ExitCode;

use self::single_replay::{GameArgs, Purpose, SingleReplay};
use crate::error::Error;
use crate::options;
use crate::status::Status;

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
    /// Find the mistakes in replays and suites, without starting the game
    Check(check::Args),
    /// Print the game's objects at a frame, with <Check> lines to paste; or print a baseline
    Inspect(Box<inspect::Args>),
    /// Merge the results of several processes or machines into one report
    Report(report::Args),
    /// Play the game in its window, and write that as a replay
    Record(Box<record::Args>),
    /// Show a replay in a window
    Play(play::Args),
    /// Write a replay as a GIF or an MP4 file
    Film(Box<film::Args>),
    /// Keep the game paused, play elements line by line, and save them as a replay
    Shell(Box<shell::Args>),
    /// Find out whether a replay is deterministic, and if not, why
    Doctor(doctor::Args),
    /// Time a replay: each system's share, the slowest frames, and what is slower than in another build
    Profile(Box<profile::Args>),
    /// Make a failing replay as short as it can be while it fails in the same way
    Shrink(Box<shrink::Args>),
    /// Change the timing of replays' input until their checks hold again
    Repair(Box<repair::Args>),
    /// Play the game by itself, and write a short replay of each fault that it finds
    Explore(Box<explore::Args>),
    /// Go through the goldens that differ, and accept or reject each
    Review(review::Args),
    /// Give recordings that still pass a baseline in place of their checksums
    Upgrade(upgrade::Args),
    /// Turn a replay from XML into the packed form, or back
    Convert(convert::Args),
    /// Set a game's package up for replay tests
    Init(init::Args),
}

impl Command {
    fn run(self) -> Result<Status, Error> {
        match self {
            Self::Run(args) => run::run(*args),
            Self::Check(args) => check::run(args),
            Self::Inspect(args) => inspect::run(*args),
            Self::Report(args) => report::run(args),
            Self::Record(args) => record::run(*args),
            Self::Play(args) => play::run(args),
            Self::Film(args) => film::run(*args),
            Self::Shell(args) => shell::run(*args),
            Self::Doctor(args) => doctor::run(args),
            Self::Profile(args) => profile::run(*args),
            Self::Shrink(args) => shrink::run(*args),
            Self::Repair(args) => repair::run(*args),
            Self::Explore(args) => explore::run(*args),
            Self::Review(args) => review::run(args),
            Self::Upgrade(args) => upgrade::run(args),
            Self::Convert(args) => convert::run(args),
            Self::Init(args) => init::run(args),
        }
    }
}

/// The `main` of the `retake` command. It is no part of the library's API.
#[doc(hidden)]
pub fn command_line() -> ExitCode {
    let status = match options::parse(std::env::args_os()) {
        Ok(CommandLine { command }) => command.run().unwrap_or_else(|error| error.report()),
        Err(error) => {
            if options::is_refused_run(&error) && std::env::args_os().nth(1).is_some_and(|name| name == "run")
            {
                run::discard_old_report();
            }
            Status::of_usage(&error)
        }
    };
    status.command_code().into()
}
