//! `retake check`: every mistake in every file, with no game started.

use std::collections::HashSet;
use std::path::PathBuf;

use retake_format::source::{Invalid, LoadedReplay};

use crate::discover::Discovery;
use crate::error::Error;
use crate::outcome::Fault;
use crate::project::{Folders, GameChoice};
use crate::status::Status;
use crate::text::{count, show_path};
use crate::{golden, report};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Replays, strips, folders of them or suite files [default: the project's suites and replays]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    // Accepted so that one set of options serves every command. Only the package matters, for its folders.
    #[command(flatten)]
    choice: GameChoice,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let mut found = Discovery::search(&Folders::around_here(&args.choice), &args.paths)?;
    if found.strips.is_empty() || args.paths.iter().all(|path| path.is_dir()) {
        found = found.for_run()?;
    }
    let tests = found.tests.iter().map(|test| (test.path.clone(), test.outline()));
    // Only their goldens matter from here on, and their text may be long.
    let slim = |loaded| LoadedReplay { files: Vec::new(), ..loaded };
    let replays = Vec::from_iter(tests.map(|(path, loaded)| (path, loaded.map(slim))));
    let broken_strips =
        Vec::from_iter(found.strips.iter().filter_map(|path| retake_format::load(path).err()));

    let broken = replays.iter().filter_map(|(_, loaded)| loaded.as_ref().err()).chain(&broken_strips);
    let errors = distinct_faults(broken);
    let users = Vec::from_iter(replays.iter().map(|(path, loaded)| (path.clone(), loaded.as_ref().ok())));
    let unused = golden::unused(&found.roots, &users);
    let unused = unused.iter().map(|path| format!("no replay uses the golden {}", show_path(path)));
    let warnings = Vec::from_iter(unused.map(Fault::warning));

    for fault in errors.iter().chain(&warnings) {
        say!("{}\n", report::fault_text(fault, report::colour_wanted()));
        report::annotate(fault);
    }
    let suites = found.tests.iter().filter_map(|test| test.suite.path.as_ref());
    let files: HashSet<_> = replays.iter().map(|(path, _)| path).chain(&found.strips).chain(suites).collect();
    let [files, errors_found, warnings] =
        [(files.len(), "file"), (errors.len(), "error"), (warnings.len(), "warning")]
            .map(|(number, noun)| count(number as u64, noun));
    say!("checked {files}: {errors_found}, {warnings}");
    Ok(if errors.is_empty() { Status::Success } else { Status::Failure })
}

/// A mistake in a strip is told once, however many replays include it.
fn distinct_faults<'a>(broken: impl Iterator<Item = &'a Invalid>) -> Vec<Fault> {
    let mut seen = HashSet::new();
    broken
        .flat_map(|invalid| &invalid.diagnostics)
        .filter(|diagnostic| {
            let span = &diagnostic.span;
            seen.insert((crate::paths::absolute(&span.path), span.line, span.column, &diagnostic.message))
        })
        .map(Fault::of_diagnostic)
        .collect()
}
