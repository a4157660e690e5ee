//! `retake run`.

mod watch;

use std::path::PathBuf;

use crate::discover::{DiscoverError, Discovery};
use crate::error::Error;
use crate::options::{self, RunOptions};
use crate::project::{Folders, GameChoice};
use crate::run::{Caller, RunConfig, RunError, Selection};
use crate::status::Status;
use crate::{paths, report};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Replays, folders of replays or suite files [default: the project's suites, or else its replays]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run only tests whose names contain this
    #[arg(long = "filter", value_name = "TEXT")]
    filters: Vec<String>,
    /// Play the replays at PATH with this suite's settings, whether or not it takes them
    #[arg(long, value_name = "FILE", requires = "paths")]
    suite: Option<PathBuf>,
    /// Keep running: play a test again whenever one of its files is saved
    #[arg(long, conflicts_with = "list")]
    watch: bool,
    #[command(flatten)]
    options: RunOptions,
    #[command(flatten)]
    choice: GameChoice,
}

impl Args {
    fn search(&self, folders: &Folders) -> Result<Discovery, DiscoverError> {
        match &self.suite {
            Some(suite) => Discovery::under_suite(folders, &self.paths, suite)?.require_tests(),
            None => Discovery::search(folders, &self.paths)?.for_run(),
        }
    }
}

/// For a command line that was refused: the last run's report must not pass for this one's.
pub(super) fn discard_old_report() {
    let usual = || {
        let package = ["--package", "-p"].into_iter().find_map(options::value_in_refused);
        Folders::around_here_for(package.as_deref().and_then(|name| name.to_str())).reports
    };
    report::discard(&options::reports_in_refused().unwrap_or_else(usual));
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let mut folders = Folders::around_here(&args.choice);
    folders.reports = args.options.reports.as_deref().map_or(folders.reports, paths::absolute);
    let config = RunConfig {
        caller: Caller::Command { game: args.choice.arguments(), has_chosen_suite: args.suite.is_some() },
        options: args.options.clone(),
        folders,
    };
    if args.watch {
        return watch::run(&args, &config);
    }
    let reporter = (!args.options.list).then(|| config.begin()).transpose()?;
    let found = args.search(&config.folders)?;
    let selection = Selection::of(found.tests, &args.filters, &args.options)?;
    let Some(reporter) = reporter else { return Ok(config.list(selection)) };
    if selection.chosen.is_empty() {
        return Err(RunError::NothingSelected(selection.left_out).into());
    }
    let game = args.choice.locate_for(args.options.browser(), config.needs_default_game(&selection.chosen));
    let game = game.inspect_err(|error| config.refuse(&reporter, &selection, error))?;
    Ok(config.run(reporter, selection, &game)?)
}
