//! Running tests through libtest-mimic, so that they print and are filtered as any Rust test is.

use std::fs::File;
use std::sync::Arc;
use std::time::Instant;

use libtest_mimic::{Arguments, ColorSetting, Completion, Failed, FormatSetting, Trial};

use super::console::{self, UNOPTIMISED_ADVICE};
use super::progress::Progress;
use super::status::Status;
use crate::base::text::sanitize;
use crate::base::{ci, nextest};
use crate::discover::Test;
use crate::game::{Game, PageNotice};
use crate::judge::outcome::TestStatus;
use crate::report::{self, Reporter};
use crate::tools::run::{Run, RunConfig, RunError, RunEvent, Selection};

/// libtest's options for what is printed.
#[derive(Clone, Debug, clap::Args)]
pub(super) struct Printing {
    /// Print one character for each test
    #[arg(short, long)]
    quiet: bool,
    /// How to print results
    #[arg(long, value_enum)]
    format: Option<FormatSetting>,
    /// When to use colour
    #[arg(long, value_enum, value_name = "WHEN")]
    color: Option<ColorSetting>,
    /// Print results to this file
    #[arg(long, value_name = "FILE", hide = true)]
    logfile: Option<String>,
}

/// Prints the names of the selected tests.
pub(super) fn list(config: &RunConfig, mut selection: Selection) -> Status {
    narrow(config, &mut selection);
    config.note_listing(&selection);
    // libtest-mimic would panic when the reader stops early, as `head` does.
    console::print_listing(&String::from_iter(
        selection.chosen.iter().map(|test| format!("{}: test\n", test.name)),
    ));
    Status::Success
}

fn narrow(config: &RunConfig, selection: &mut Selection) {
    if !config.narrow_to_last_failed(selection) {
        say_aside!("--last-failed takes all the selected tests, since none is known to have failed");
    }
}

impl Printing {
    /// Plays the selected tests, and writes the reports.
    pub(super) fn run(
        &self,
        config: &RunConfig,
        reporter: Reporter,
        mut selection: Selection,
        game: &Game,
    ) -> Result<Status, RunError> {
        narrow(config, &mut selection);
        let run = Arc::new(config.start(reporter, &mut selection, game)?);
        let progress =
            Arc::new(Progress::new(self.format() == FormatSetting::Pretty && !config.options.shows_output()));
        let trials = selection.chosen.into_iter().map(|test| {
            let (run, progress, colour) = (run.clone(), progress.clone(), self.uses_colour());
            Trial::ignorable_test(test.name.clone(), move || trial(&run, &test, &progress, colour))
        });
        let has_failed = self.hand_over(trials.collect(), selection.left_out, config.options.jobs())?;

        let conclusion = run.finish()?;
        console::annotate(conclusion.annotations);
        match self.format() {
            _ if conclusion.text.is_empty() => {}
            FormatSetting::Json => say_aside!("{}", conclusion.text.trim_end()),
            FormatSetting::Pretty | FormatSetting::Terse => say!("{}", conclusion.text.trim_end()),
        }
        // Under nextest each test is a run, and would say it again.
        if let Some(time) = run.unoptimised_time().filter(|_| !nextest::is_running()) {
            say_aside!(
                "note: these tests took {} s in a game that is not optimised. {UNOPTIMISED_ADVICE}",
                time.as_secs()
            );
        }
        // Under nextest, a test that is skipped as it runs fails its process, though not the run.
        Arc::into_inner(run)
            .and_then(Run::into_error)
            .map_or(Ok(Status::of(conclusion.success && !has_failed)), Err)
    }

    /// Tells whether a trial failed.
    ///
    /// libtest-mimic takes one filter and knows no categories, so the choice is already made. To have it
    /// count the tests left out all the same, the chosen ones are flagged, and it is asked for flagged ones.
    fn hand_over(&self, chosen: Vec<Trial>, left_out: usize, jobs: usize) -> Result<bool, RunError> {
        if let Some(path) = &self.logfile {
            File::create(path).map_err(|source| RunError::Logfile { path: path.into(), source })?;
        }
        let arguments = Arguments {
            ignored: true,
            test_threads: Some(jobs.min(chosen.len()).max(1)),
            format: Some(self.format()),
            color: self.color,
            logfile: self.logfile.clone(),
            ..Arguments::default()
        };
        let flagged = chosen.into_iter().map(|trial| trial.with_ignored_flag(true));
        let others = (0..left_out).map(|_| Trial::test("", || Ok(())));
        Ok(libtest_mimic::run(&arguments, flagged.chain(others).collect()).has_failed())
    }

    fn format(&self) -> FormatSetting {
        self.format.unwrap_or(if self.quiet { FormatSetting::Terse } else { FormatSetting::Pretty })
    }

    fn uses_colour(&self) -> bool {
        match self.color {
            _ if self.format() == FormatSetting::Json => false,
            Some(ColorSetting::Always) => true,
            Some(ColorSetting::Never) => false,
            Some(ColorSetting::Auto) | None => {
                anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
            }
        }
    }
}

/// Runs a test, and gives what libtest is to print.
fn trial(run: &Run, test: &Test, progress: &Progress, colour: bool) -> Result<Completion, Failed> {
    let started = Instant::now();
    let outcome = run.test(test, &|event| match event {
        RunEvent::Frame(frame) => progress.show(&test.name, frame, started.elapsed()),
        RunEvent::Output(text) => console::echo(&text),
        RunEvent::Page(PageNotice::Open { address, port }) => say_aside!(
            "\nOpen this address in a browser, and keep the page in view:\n    {address}\n\
             For a phone, forward the port first. On Android:\n    adb reverse tcp:{port} tcp:{port}"
        ),
        RunEvent::Page(PageNotice::Stuck { address }) => {
            say_aside!("\nThe page is stuck in the last game. Close it, and open this again:\n    {address}");
        }
    });
    progress.make_way(&test.name);
    let outcome = outcome.map_err(|reason| ci::without_commands(&reason))?;
    let reason = ci::without_commands(&sanitize(outcome.skipped.as_deref().unwrap_or_default()));
    match outcome.status() {
        TestStatus::Passed => Ok(Completion::Completed),
        TestStatus::Skipped if nextest::is_running() => {
            Err(format!("skipped: {reason}\nnextest would show that as a pass, so the test fails.").into())
        }
        TestStatus::Skipped => Ok(Completion::ignored_with(reason)),
        _ => Err(report::failure_text(&outcome, colour).into()),
    }
}
