//! `retake check`: every mistake in every file, with no game started.

use std::collections::HashSet;
use std::path::PathBuf;

use retake_format::source::{Invalid, LoadedReplay};

use crate::base::text::show_path;
use crate::discover::{Discovery, Test};
use crate::game::{check_peers, dropped};
use crate::judge::golden;
use crate::judge::outcome::Fault;
use crate::project::GameChoice;
use crate::tools::Error;

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// Replays, strips, folders of them or suite files [default: the project's suites and replays]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    // Accepted so that one set of options serves every command. Only the package matters, for its folders.
    #[command(flatten)]
    choice: GameChoice,
}

pub(crate) struct Checked {
    pub(crate) files: usize,
    pub(crate) errors: Vec<Fault>,
    pub(crate) warnings: Vec<Fault>,
}

pub(crate) fn run(options: Options) -> Result<Checked, Error> {
    let folders = options.choice.folders();
    let mut found = Discovery::search(&folders, &options.paths)?;
    if found.strips.is_empty() || options.paths.iter().all(|path| path.is_dir()) {
        found = found.for_run()?;
    }
    let project = dropped::project_with(&folders.replays);
    let tests = found.tests.iter().zip(Test::outlines(&found.tests)).map(|(test, outline)| {
        let with_what_it_names = |loaded: LoadedReplay| {
            dropped::check(&loaded, &project)?;
            check_peers(&loaded, &test.suite.settings)?;
            Ok(loaded)
        };
        (test, outline.and_then(with_what_it_names))
    });
    // Only their goldens matter from here on, and their text may be long.
    let slim = |loaded| LoadedReplay { files: Vec::new(), ..loaded };
    let replays = Vec::from_iter(tests.map(|(test, loaded)| (test, loaded.map(slim))));
    let broken_strips =
        Vec::from_iter(found.strips.iter().filter_map(|path| retake_format::load(path).err()));

    let broken = replays.iter().filter_map(|(_, loaded)| loaded.as_ref().err()).chain(&broken_strips);
    let errors = distinct_faults(broken);
    let users = Vec::from_iter(
        replays.iter().map(|(test, loaded)| (&*test.path, &test.choice, loaded.as_ref().ok())),
    );
    let unused = golden::unused(&found.roots, &users);
    let unused = unused.iter().map(|path| format!("no replay uses the golden {}", show_path(path)));
    let warnings = Vec::from_iter(unused.map(Fault::warning));

    let suites = found.tests.iter().filter_map(|test| test.suite.path.as_ref());
    let files: HashSet<_> =
        replays.iter().map(|(test, _)| &test.path).chain(&found.strips).chain(suites).collect();
    Ok(Checked { files: files.len(), errors, warnings })
}

/// A mistake in a strip is told once, however many replays include it.
fn distinct_faults<'a>(broken: impl Iterator<Item = &'a Invalid>) -> Vec<Fault> {
    let mut seen = HashSet::new();
    broken
        .flat_map(|invalid| &invalid.diagnostics)
        .filter(|diagnostic| {
            let span = &diagnostic.span;
            seen.insert((
                crate::base::paths::absolute(&span.path),
                span.line,
                span.column,
                &diagnostic.message,
            ))
        })
        .map(Fault::of_diagnostic)
        .collect()
}
