//! `retake run`.

mod watch;

use std::path::PathBuf;

use crate::discover::{Found, Test};
use crate::error::{Error, Status};
use crate::options::RunOptions;
use crate::paths;
use crate::project::{Folders, GameChoice};
use crate::run::{Caller, Selection, Setting};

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
    let setting =
        Setting { caller: Caller::Command(args.choice.words()), options: args.options.clone(), folders };
    if args.watch {
        return watch::run(&args, &setting);
    }
    let reporter = (!args.options.list).then(|| setting.begin()).transpose()?;
    let found = Found::search(&setting.folders, &args.paths)?.require_tests()?;
    let selection = Selection::of(found.tests, &args.filters, &args.options)?;
    let Some(reporter) = reporter else { return Ok(setting.list(selection)) };
    found.warnings.iter().for_each(|warning| anstream::eprintln!("warning: {warning}"));
    if selection.chosen.is_empty() {
        return Err(Error::NothingSelected(selection.left_out));
    }
    let game = args.choice.locate(selection.chosen.iter().any(Test::needs_default_game))?;
    setting.run(reporter, selection, &game)
}
