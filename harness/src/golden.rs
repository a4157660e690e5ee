//! Compares what a game captured with what an earlier run gave, or accepts it as the new truth.

mod bless;
mod compare;
mod histogram;
mod picture;
#[cfg(test)]
mod tests;
mod text;
mod unused;

use std::path::{Path, PathBuf};

use retake_format::protocol::{Capture, Site};

use self::compare::{Mismatch, compare};
pub(crate) use self::unused::{is_golden_folder, unused};
use crate::outcome::{Fault, FaultKind, Outcome, TestContext};
use crate::text::is_unsafe;

/// The most differing goldens that one test shows. A repeated strip can make thousands.
const MOST_MISMATCHES: usize = 50;

const NO_ADAPTER: &str = "no graphics adapter was found for the screenshots";
const INSTALL_ADAPTER: &str =
    "install a software one: `mesa-vulkan-drivers` on Debian, Ubuntu and Fedora, `vulkan-swrast` on Arch";

/// What to do with captures.
#[derive(Clone, Debug, Default)]
pub(crate) struct Policy {
    /// To bless: a folder that the run's tests share, where they note which goldens they have settled.
    pub(crate) bless: Option<PathBuf>,
    /// A screenshot that could not be taken fails its test instead of skipping it.
    pub(crate) require_gpu: bool,
}

/// A capture, and the event and frame that took it.
#[derive(Debug)]
struct Taken {
    site: Site,
    frame: u64,
    capture: Capture,
}

/// Adds to the outcome what its captures come to. It must hold the run's other faults already, since a
/// run that went wrong is never blessed.
pub(crate) fn judge(
    context: TestContext<'_>,
    captures: Vec<(Site, u64, Capture)>,
    policy: &Policy,
    outcome: &mut Outcome,
) {
    let mut comparable = Vec::new();
    let (mut lacks_adapter, sent) = (false, captures.len());
    for (site, frame, capture) in captures {
        let taken = Taken { site, frame, capture };
        if let Some(name) = taken.file_name().filter(|name| !is_plain_name(name)) {
            let fault = Fault::new(FaultKind::Golden, format!("a golden cannot be named `{name}`"))
                .help("a name is a plain file name, with no folder in it");
            outcome.faults.push(taken.locate(context, fault));
        } else if !matches!(taken.capture, Capture::Picture(_, None)) {
            comparable.push(taken);
        } else if !std::mem::replace(&mut lacks_adapter, true) {
            if policy.require_gpu {
                let fault = Fault::new(FaultKind::Golden, format!("{NO_ADAPTER}, and --require-gpu is set"));
                outcome.faults.push(taken.locate(context, fault.help(INSTALL_ADAPTER)));
            } else {
                outcome.skipped = Some(format!("{NO_ADAPTER}; {INSTALL_ADAPTER}"));
            }
        }
    }

    // The game counts every capture as a check that held.
    outcome.checks = outcome.checks.saturating_sub((sent - comparable.len()) as u64);

    let obstacle = if !outcome.faults.is_empty() {
        Some("a run that went wrong in another way is never blessed: mend that first")
    } else if context.loaded.replay.settings.known_failure.is_some() {
        Some("a replay with `known-failure` is never blessed")
    } else {
        None
    };
    match (&policy.bless, obstacle) {
        _ if comparable.is_empty() => {}
        (Some(ledger), None) => bless::bless(context, &comparable, ledger, outcome),
        _ => report_mismatches(context, &comparable, obstacle, outcome),
    }
}

/// `obstacle` is what keeps them from being blessed.
fn report_mismatches(
    context: TestContext<'_>,
    captures: &[Taken],
    obstacle: Option<&str>,
    outcome: &mut Outcome,
) {
    let mismatches = captures.iter().filter_map(|taken| Some((taken, compare(context, taken)?)));
    for (number, (taken, Mismatch { mut fault, pictures, .. })) in mismatches.enumerate() {
        outcome.checks = outcome.checks.saturating_sub(1);
        if number >= MOST_MISMATCHES {
            continue;
        }
        fault.pictures = pictures.and_then(|pictures| pictures.attach(outcome));
        if fault.excusable {
            fault = fault.step(context.watch_step(taken.frame));
        }
        fault = match obstacle {
            Some(obstacle) => fault.help(obstacle),
            None => fault.step(context.bless_step()),
        };
        outcome.faults.push(taken.locate(context, fault));
    }
}

impl Taken {
    /// Its golden's file, unless the replay itself holds that.
    fn file_name(&self) -> Option<String> {
        match &self.capture {
            Capture::Text { name, .. } => Some(text_file(name)),
            Capture::Picture(screenshot, _) => Some(picture_file(&screenshot.name)),
            Capture::Hash { .. } | Capture::Checksums(_) => None,
        }
    }

    fn path(&self, context: TestContext<'_>) -> Option<PathBuf> {
        Some(folder_of(&context.case.path).join(self.file_name()?))
    }

    fn locate(&self, context: TestContext<'_>, fault: Fault) -> Fault {
        context.locate(Fault { frame: Some(self.frame), ..fault }, &self.site)
    }
}

/// The goldens of `jump.xml` are in `jump.golden`.
fn folder_of(replay: &Path) -> PathBuf {
    replay.with_extension("golden")
}

fn text_file(name: &str) -> String {
    format!("{name}.txt")
}

fn picture_file(name: &str) -> String {
    format!("{name}.png")
}

/// Whether a file of this name is in its folder, on every system.
fn is_plain_name(name: &str) -> bool {
    !name.contains(['/', '\\', ':']) && !name.contains(is_unsafe)
}
