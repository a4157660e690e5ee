//! `retake run`.

mod watch;

use std::path::PathBuf;

use crate::discover::{Discovery, Test};
use crate::error::Error;
use crate::options::RunOptions;
use crate::paths;
use crate::project::{Folders, GameChoice};
use crate::run::{Caller, RunConfig, RunError, Selection};
use crate::status::Status;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Replays, folders of replays or suite files [default: the project's suites, or else its replays]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run only tests whose names contain this
    #[arg(long = "filter", value_name = "TEXT")]
    filters: Vec<String>,
    /// Keep running: play a test again whenever one of its files is saved
    #[arg(long, conflicts_with = "list")]
    watch: bool,
    #[command(flatten)]
    options: RunOptions,
    #[command(flatten)]
    choice: GameChoice,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let mut folders = Folders::around_here(&args.choice);
    folders.reports = args.options.reports.as_deref().map_or(folders.reports, paths::absolute);
    let config = RunConfig {
        caller: Caller::Command(args.choice.arguments()),
        options: args.options.clone(),
        folders,
    };
    if args.watch {
        return watch::run(&args, &config);
    }
    let reporter = (!args.options.list).then(|| config.begin()).transpose()?;
    let found = Discovery::search(&config.folders, &args.paths)?.require_tests()?;
    let selection = Selection::of(found.tests, &args.filters, &args.options)?;
    let Some(reporter) = reporter else { return Ok(config.list(selection)) };
    found.warnings.iter().for_each(|warning| anstream::eprintln!("warning: {warning}"));
    if selection.chosen.is_empty() {
        return Err(RunError::NothingSelected(selection.left_out).into());
    }
    let game = args.choice.locate(selection.chosen.iter().any(Test::needs_default_game))?;
    Ok(config.run(reporter, selection, &game)?)
}
