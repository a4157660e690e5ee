//! `retake report`: one report of the results of several processes or machines.

use std::path::PathBuf;

use crate::error::Error;
use crate::report;
use crate::status::Status;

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
    say!("{}", merged.text);
    Ok(if merged.success { Status::Success } else { Status::Failure })
}
