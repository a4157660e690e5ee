//! The `main` of a game's `replays` test target.

use std::env;
use std::panic::Location;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::arguments;
use super::libtest::{self, Printing};
use super::status::Status;
use crate::base::{nextest, paths};
use crate::discover::Discovery;
use crate::game::Game;
use crate::project::{Folders, web_build_of, with_binaries};
use crate::report;
use crate::tools::Error;
use crate::tools::run::{Caller, RunConfig, RunError, RunOptions, Selection};

/// Runs a game's replays as the tests of a Cargo test target that has `harness = false`.
///
/// It runs the suites in the package's `suites/`, or, where there are none, every replay under
/// `replays/`. It writes to `reports/`.
///
/// ```no_run
/// # macro_rules! env { ($name:literal) => { "" } }
/// // tests/replays.rs
/// fn main() -> std::process::ExitCode {
///     retake::Harness::new(env!("CARGO_BIN_EXE_my-game")).run()
/// }
/// ```
///
/// The folders can be moved:
///
/// ```no_run
/// # macro_rules! env { ($name:literal) => { "" } }
/// fn main() -> std::process::ExitCode {
///     retake::Harness::new(env!("CARGO_BIN_EXE_my-game"))
///         .replays("tests/replays")
///         .suites("tests/suites")
///         .reports("target/reports")
///         .run()
/// }
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `run` is called"]
pub struct Harness {
    game: PathBuf,
    replays: PathBuf,
    suites: PathBuf,
    reports: PathBuf,
    /// The test target's source file.
    source: &'static Path,
}

/// Plays each replay in the game, as a test
#[derive(Debug, clap::Parser)]
#[command(name = "replays")]
struct CommandLine {
    /// Run only tests whose names contain one of these
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    #[command(flatten)]
    options: RunOptions,
    #[command(flatten)]
    printing: Printing,

    // What Cargo and editors pass to any test binary.
    #[arg(long, hide = true)]
    test: bool,
    #[arg(long, hide = true)]
    bench: bool,
    #[arg(short = 'Z', hide = true)]
    unstable: Option<String>,
}

impl Harness {
    /// A harness for the game with this executable.
    #[track_caller]
    pub fn new(game: impl Into<PathBuf>) -> Self {
        let Folders { replays, suites, reports } = Folders::below(Path::new(""));
        Self { game: game.into(), replays, suites, reports, source: Path::new(Location::caller().file()) }
    }

    /// Looks for replays in this folder, relative to the package, instead of in `replays`.
    pub fn replays(self, folder: impl Into<PathBuf>) -> Self {
        Self { replays: folder.into(), ..self }
    }

    /// Looks for suites in this folder, relative to the package, instead of in `suites`.
    pub fn suites(self, folder: impl Into<PathBuf>) -> Self {
        Self { suites: folder.into(), ..self }
    }

    /// Writes reports to this folder, relative to the package, instead of to `reports`.
    pub fn reports(self, folder: impl Into<PathBuf>) -> Self {
        Self { reports: folder.into(), ..self }
    }

    /// Reads the command line as libtest does, runs the tests that it selects and writes the reports.
    ///
    /// Return the result from `main`. It is 101 if a test failed, or if no replay was found.
    #[must_use = "return this from `main`, or failed tests pass"]
    pub fn run(self) -> ExitCode {
        let status = match arguments::parse(env::args_os()) {
            Ok(command_line) => self.try_run(command_line).unwrap_or_else(|error| Status::of_error(&error)),
            Err(error) => {
                if arguments::is_refused_run(&error) {
                    report::discard(
                        &self.folders(&self.package(), arguments::reports_in_refused().as_deref()).reports,
                    );
                }
                Status::of_usage(&error)
            }
        };
        status.test_code().into()
    }

    fn try_run(
        &self,
        CommandLine { filters, options, printing, bench, test, .. }: CommandLine,
    ) -> Result<Status, Error> {
        if bench && !test {
            return Ok(Status::Success);
        }
        let package = self.package();
        let folders = self.folders(&package, options.reports.as_deref());
        let config = RunConfig { caller: Caller::TestTarget(self.target_name()), options, folders };
        let RunConfig { options, folders, .. } = &config;
        let reporter = (!options.list).then(|| config.begin()).transpose()?;

        // nextest starts a process for each test, so a search here would make a run quadratic.
        let looked_up = match &filters[..] {
            [name] if options.exact => Discovery::look_up(folders, name),
            _ => None,
        };
        let found = looked_up.map_or_else(|| Discovery::search(folders, &[])?.for_run(), Ok)?;
        let selection = Selection::of(found.tests, &filters, options)?;
        let Some(reporter) = reporter else { return Ok(libtest::list(&config, selection)) };
        // nextest would take an empty run for a pass of the test that it asked for.
        if selection.chosen.is_empty() && nextest::is_running() {
            return Err(RunError::NothingSelected(selection.left_out).into());
        }
        let game = Game { exe: self.executable(&package), folder: package, ..Game::default() };
        let is_needed = config.needs_default_game(&selection.chosen);
        let game = match options.browser() {
            Some(browser) => web_build_of(game, browser, is_needed).map_err(Error::from),
            None if is_needed => game.require().map_err(Error::from),
            None => Ok(game),
        };
        let suites = selection.chosen.iter().map(|test| &test.suite.settings);
        let game = game.and_then(|game| Ok(with_binaries(game, suites, &[])?));
        let game = game.inspect_err(|error| config.refuse(&reporter, &selection, error))?;
        Ok(printing.run(&config, reporter, selection, &game)?)
    }

    fn folders(&self, package: &Path, chosen_reports: Option<&Path>) -> Folders {
        let resolve = |path: &Path| paths::absolute(&package.join(path));
        let chosen_reports = chosen_reports.map(|folder| paths::typed_in().join(folder));
        Folders {
            replays: resolve(&self.replays),
            suites: resolve(&self.suites),
            reports: resolve(chosen_reports.as_ref().unwrap_or(&self.reports)),
        }
    }

    /// The package's folder. Cargo and nextest tell it; a test binary that is started by hand looks for its source.
    fn package(&self) -> PathBuf {
        if let Some(folder) = env::var_os("CARGO_MANIFEST_DIR") {
            let package = paths::absolute(folder.as_ref());
            paths::note_started_by_cargo(&package);
            return package;
        }
        let (here, exe) = (paths::here(), env::current_exe().unwrap_or_default());
        let source =
            here.ancestors().chain(exe.ancestors()).map(|base| base.join(self.source)).find(|f| f.is_file());
        source.as_deref().and_then(paths::nearest_package).unwrap_or(&here).to_owned()
    }

    /// The game. The path that was compiled in is wrong where a nextest archive is run somewhere else.
    fn executable(&self, package: &Path) -> PathBuf {
        paths::absolute(&package.join(nextest::moved_binary(&self.game).as_ref().unwrap_or(&self.game)))
    }

    /// What follows `cargo test --test`: Cargo names a target for its file, or for the folder of its `main.rs`.
    fn target_name(&self) -> String {
        let is_main = self.source.ends_with("main.rs");
        let named = if is_main { self.source.parent().unwrap_or(self.source) } else { self.source };
        named.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}
