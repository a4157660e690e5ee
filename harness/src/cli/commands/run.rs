//! `retake run`.

use std::path::PathBuf;

use crate::base::paths;
use crate::cli::arguments;
use crate::cli::libtest::{self, Printing};
use crate::cli::status::Status;
use crate::discover::{DiscoverError, Discovery};
use crate::project::{Folders, GameChoice};
use crate::report;
use crate::tools::Error;
use crate::tools::run::{Caller, RunConfig, RunError, RunOptions, Selection};
use crate::tools::watch::Watch;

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
    printing: Printing,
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
        let package = ["--package", "-p"].into_iter().find_map(arguments::value_in_refused);
        Folders::around_here(package.as_deref().and_then(|name| name.to_str())).reports
    };
    report::discard(&arguments::reports_in_refused().unwrap_or_else(usual));
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let mut folders = args.choice.folders();
    folders.reports = args.options.reports.as_deref().map_or(folders.reports, paths::absolute);
    let config = RunConfig {
        caller: Caller::Command { game: args.choice.arguments(), has_chosen_suite: args.suite.is_some() },
        options: args.options.clone(),
        folders,
    };
    if args.watch {
        return watch(&args, &config);
    }
    let reporter = (!args.options.list).then(|| config.begin()).transpose()?;
    let found = args.search(&config.folders)?;
    let selection = Selection::of(found.tests, &args.filters, &args.options)?;
    let Some(reporter) = reporter else { return Ok(libtest::list(&config, selection)) };
    if selection.chosen.is_empty() {
        return Err(RunError::NothingSelected(selection.left_out).into());
    }
    let game = args.choice.locate_for(args.options.browser(), config.needs_default_game(&selection.chosen));
    let game = game.and_then(|game| {
        args.choice.add_binaries(game, selection.chosen.iter().map(|test| &test.suite.settings))
    });
    let game = game.inspect_err(|error| config.refuse(&reporter, &selection, error))?;
    Ok(args.printing.run(&config, reporter, selection, &game)?)
}

fn watch(args: &Args, config: &RunConfig) -> Result<Status, Error> {
    report::discard(&config.folders.reports);
    let first = args.search(&config.folders)?;
    let game = args.choice.locate_for(args.options.browser(), config.needs_default_game(&first.tests))?;
    let game = args.choice.add_binaries(game, first.tests.iter().map(|test| &test.suite.settings))?;
    let (mut watch, mut last_error) = (Watch::new(first.roots)?, None);
    loop {
        let found = args.search(&config.folders);
        // Watching starts before the tests do, so that a save during them is not missed.
        let changed = watch.take_changed(found.as_ref().ok(), &game)?;
        let round = found.map_err(Error::from).and_then(|found| {
            let mut selection = Selection::of(found.tests, &args.filters, &args.options)?;
            if selection.chosen.is_empty() {
                return Err(RunError::NothingSelected(selection.left_out).into());
            }
            selection.retain(|test| changed.contains(&test.name));
            if !selection.chosen.is_empty() {
                args.printing.run(config, config.begin()?, selection, &game)?;
                say_aside!("watching for changes; Ctrl-C stops");
            }
            Ok(())
        });
        match round {
            Ok(()) => last_error = None,
            Err(error) if error.is_interruption() => return Err(error),
            // The next save may mend it, so it is told only once.
            Err(error) if last_error.replace(error.to_string()) != Some(error.to_string()) => {
                _ = Status::of_error(&error)
            }
            Err(_) => {}
        }
        if !watch.wait_for_change() {
            return Ok(Status::Interrupted);
        }
    }
}
