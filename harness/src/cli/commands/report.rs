//! `retake report`: one report of the results of several processes or machines.

use std::path::PathBuf;

use crate::cli::console;
use crate::cli::status::Status;
use crate::report;
use crate::tools::Error;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The report folders of the runs to merge
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Where the merged report goes; it may be one of the folders
    #[arg(long, env = "RETAKE_REPORTS", value_name = "DIR", default_value = "reports")]
    reports: PathBuf,
    /// Leave out the tests that have no result, as after a nextest run with a filter
    #[arg(long)]
    partial: bool,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let merged = report::merge(&args.folders, &args.reports, args.partial)?;
    console::annotate(merged.annotations);
    say!("{}", merged.text);
    Ok(Status::of(merged.success))
}
