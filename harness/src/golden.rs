//! Compares what a game captured with what an earlier run gave, or accepts it as the new truth.

mod bless;
mod compare;
mod histogram;
mod history;
mod mismatch;
mod pending;
mod picture;
mod platform;
mod stored;
#[cfg(test)]
mod tests;
mod text;
mod unused;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use retake_format::baseline::BASELINE_EXTENSION;
use retake_format::protocol::{Capture, Site};

use self::compare::compare;
use self::mismatch::Mismatch;
pub(crate) use self::pending::{Pending, accept, pending};
pub(crate) use self::picture::{decode as decode_picture, encode as encode_picture};
pub(crate) use self::stored::{add_baseline, add_copies, baseline_path, is_in_golden_folder, read_baseline};
pub(crate) use self::unused::{is_golden_folder, unused};
use crate::batch::BatchError;
use crate::files::Changes;
use crate::launch::Playback;
use crate::outcome::{Fault, FaultKind, Outcome, TestContext};
use crate::text::is_unsafe;
use crate::{baseline, verdict};

/// The most differing goldens that one test shows. A repeated strip can make thousands.
const MOST_MISMATCHES: usize = 50;

const NO_ADAPTER: &str = "no graphics adapter was found for the screenshots";
pub(crate) const INSTALL_ADAPTER: &str =
    "install a software one: `mesa-vulkan-drivers` on Debian, Ubuntu and Fedora, `vulkan-swrast` on Arch";

const IS_A_LINK: &str = "it is a link, which could lead anywhere";

/// What to do with captures.
#[derive(Clone, Default)]
pub(crate) struct Policy<'a> {
    /// To bless: a folder that the run's tests share, where they note which goldens they have settled.
    pub(crate) bless: Option<PathBuf>,
    /// What is blessed is for the test's platform alone.
    pub(crate) for_platform: bool,
    /// A screenshot that could not be taken fails its test instead of skipping it.
    pub(crate) require_gpu: bool,
    /// Goldens that are about to be written, and count in place of those on the disk.
    pub(crate) drafts: Option<&'a Changes>,
    /// Is asked before blessing writes anything.
    pub(crate) prover: Option<Prove<'a>>,
}

/// Plays the tests that changes bear on, as if those had been made.
pub(crate) type Prove<'a> = &'a dyn Fn(&Changes) -> Result<Option<Objection>, BatchError>;

/// A test that would fail after a change.
#[derive(Debug)]
pub(crate) struct Objection {
    pub(crate) test: String,
    /// One at least.
    pub(crate) faults: Vec<Fault>,
}

/// A capture, and the event and frame that took it.
#[derive(Debug)]
struct Taken {
    site: Site,
    frame: u64,
    capture: Capture,
    /// Whether the run has other faults, and so may have stopped early.
    went_wrong: bool,
    /// The file that its golden is about to be, with its content.
    draft: Option<(PathBuf, Arc<[u8]>)>,
}

/// Adds to the outcome what its captures come to. It must hold the run's other faults already, since a
/// run that went wrong is never blessed.
pub(crate) fn judge(
    context: TestContext<'_>,
    captures: Vec<(Site, u64, Capture)>,
    policy: &Policy<'_>,
    outcome: &mut Outcome,
) {
    let comparable = sort_out(context, captures, policy, outcome);
    let obstacle = if !outcome.faults.is_empty() {
        Some("a run that went wrong in another way is never blessed: mend that first")
    } else if context.loaded.replay.settings.known_failure.is_some() {
        Some("a replay with `known-failure` is never blessed")
    } else {
        None
    };
    match (&policy.bless, obstacle) {
        _ if comparable.is_empty() => {}
        (Some(ledger), None) => bless::bless(context, &comparable, ledger, policy, outcome),
        _ => report_mismatches(context, &comparable, obstacle, outcome),
    }
}

/// All that is wrong with a test's run, with its goldens compared.
pub(crate) fn all_faults(context: TestContext<'_>, playback: &Playback) -> Vec<Fault> {
    let mut outcome = Outcome { faults: verdict::faults(context, playback), ..Outcome::default() };
    judge(
        context,
        playback.captures.clone(),
        &Policy { require_gpu: true, ..Policy::default() },
        &mut outcome,
    );
    outcome.faults
}

/// Gives the captures that can be compared, and adds to the outcome what is wrong with the others.
fn sort_out(
    context: TestContext<'_>,
    captures: Vec<(Site, u64, Capture)>,
    policy: &Policy<'_>,
    outcome: &mut Outcome,
) -> Vec<Taken> {
    let (mut comparable, went_wrong) = (Vec::new(), !outcome.faults.is_empty());
    let (mut lacks_adapter, sent) = (false, captures.len());
    for (site, frame, capture) in captures {
        let taken = Taken { site, frame, capture, went_wrong, draft: None };
        let taken = taken.with_draft(context, policy.drafts).in_stored_version(context, outcome);
        if let Capture::Samples(samples) = &taken.capture {
            outcome.warnings.extend(baseline::unreadable(&samples.history));
            if let Some(fault) = history::emptiness(samples) {
                outcome.faults.push(taken.locate(context, fault));
                continue;
            }
        }
        if let Some(name) = taken.file_name().filter(|name| !is_plain_name(name)) {
            let fault = Fault::new(FaultKind::Golden, format!("a golden cannot be named `{name}`"))
                .help("a name is a plain file name, with no folder in it");
            outcome.faults.push(taken.locate(context, fault));
        } else if let Some(fault) = picture::toothlessness(&taken.capture) {
            outcome.faults.push(taken.locate(context, fault));
        } else if !matches!(taken.capture, Capture::Picture(_, None)) {
            comparable.push(taken);
        } else if !std::mem::replace(&mut lacks_adapter, true) {
            let remedy = platform::way_to_an_adapter(context.case.platform);
            if policy.require_gpu {
                let fault = Fault::new(FaultKind::Golden, NO_ADAPTER)
                    .fact("note", "that fails a test in CI and under --require-gpu, and skips it otherwise");
                outcome.faults.push(taken.locate(context, fault.help(remedy)));
            } else {
                outcome.skipped = Some(format!("{NO_ADAPTER}; {remedy}"));
            }
        }
    }

    // The game counts every capture as a check that held.
    outcome.checks = outcome.checks.saturating_sub((sent - comparable.len()) as u64);

    comparable
}

/// How a run's baselines differ from their files. `others` are the run's other faults.
pub(crate) fn baseline_faults(
    context: TestContext<'_>,
    captures: &[(Site, u64, Capture)],
    others: Vec<Fault>,
) -> Vec<Fault> {
    let baselines = captures.iter().filter(|(.., capture)| matches!(capture, Capture::Samples(_))).cloned();
    let mut outcome = Outcome { faults: others, ..Outcome::default() };
    judge(context, baselines.collect(), &Policy::default(), &mut outcome);
    outcome.faults.into_iter().filter(|fault| fault.kind == FaultKind::Golden).collect()
}

/// The golden's file or one of its own folders, if that is a link.
fn link_on_the_way(path: &Path) -> Option<&Path> {
    let depth = if path.parent().is_some_and(is_golden_folder) { 2 } else { 3 };
    path.ancestors().take(depth).find(|path| path.is_symlink())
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
        if fault.kind == FaultKind::Warning {
            // With no place, so that a run shows it once for all its tests.
            outcome.warnings.push(fault);
            continue;
        }
        outcome.checks = outcome.checks.saturating_sub(1);
        if number >= MOST_MISMATCHES {
            continue;
        }
        fault.pictures = pictures.and_then(|pictures| pictures.attach(outcome));
        if fault.excusable && fault.steps.is_empty() {
            fault = fault.step(context.watch_step(taken.frame));
        }
        fault = match obstacle {
            Some(obstacle) => fault.help(obstacle),
            None => platform::offer_own(context, taken, fault).step(context.bless_step()),
        };
        // A baseline that differed before a check failed is nearer to the cause.
        let is_later = |other: &Fault| {
            fault.frame.is_some() && other.kind == FaultKind::Check && other.frame > fault.frame
        };
        let at = outcome.faults.iter().position(is_later).unwrap_or(outcome.faults.len());
        outcome.faults.insert(at, taken.locate(context, fault));
    }
}

impl Taken {
    fn with_draft(self, context: TestContext<'_>, drafts: Option<&Changes>) -> Self {
        let mut paths = platform::own_path(context, &self).into_iter().chain(self.path(context));
        let draft =
            drafts.and_then(|drafts| paths.find_map(|path| Some((path.clone(), drafts.draft_of(&path)?))));
        Self { draft, ..self }
    }

    /// The content of its golden's file.
    fn stored(&self, context: TestContext<'_>) -> io::Result<Vec<u8>> {
        match &self.draft {
            Some((_, content)) => Ok(content.to_vec()),
            None => fs::read(self.path(context).unwrap_or_default()),
        }
    }

    /// Of a snapshot's versions, keeps that of its golden. A new golden gets the newest.
    fn in_stored_version(mut self, context: TestContext<'_>, outcome: &mut Outcome) -> Self {
        let stored =
            matches!(self.capture, Capture::Texts { .. }).then(|| self.stored(context).unwrap_or_default());
        if let (Capture::Texts { name, versions }, Some(stored)) = (&mut self.capture, stored) {
            let newest = versions.pop().unwrap_or_default();
            let older = versions.drain(..).find(|text| text::decode(&stored, text).is_ok());
            let missed = older.as_ref().and_then(|_| text::unlisted(&newest)).map(|what| {
                Fault::warning(format!(
                    "the layers snapshot `{name}` leaves out {what}, which it cannot list"
                ))
            });
            self.capture = Capture::Text { name: std::mem::take(name), text: older.unwrap_or(newest) };
            outcome.warnings.extend(missed.map(|warning| self.locate(context, warning)));
        }
        self
    }

    /// Its golden's file, unless the replay itself holds that.
    fn file_name(&self) -> Option<String> {
        match &self.capture {
            Capture::Text { name, .. } | Capture::Texts { name, .. } => Some(text_file(name)),
            Capture::Picture(screenshot, _) => Some(picture_file(&screenshot.name)),
            Capture::Samples(samples) => Some(history_file(&samples.baseline.name)),
            Capture::Hash { .. } | Capture::Checksums(_) => None,
        }
    }

    /// The file that it is compared with.
    fn path(&self, context: TestContext<'_>) -> Option<PathBuf> {
        let drafted = self.draft.as_ref().map(|(path, _)| path.clone());
        drafted
            .or_else(|| Some(stored::path_of(&context.case.path, context.case.platform, &self.file_name()?)))
    }

    fn locate(&self, context: TestContext<'_>, fault: Fault) -> Fault {
        context.locate(Fault { frame: fault.frame.or(Some(self.frame)), ..fault }, &self.site)
    }
}

/// The goldens of `jump.xml` are in `jump.golden`.
fn folder_of(replay: &Path) -> PathBuf {
    replay.with_extension("golden")
}

fn text_file(name: &str) -> String {
    format!("{name}.txt")
}

fn history_file(name: &str) -> String {
    format!("{name}.{BASELINE_EXTENSION}")
}

fn picture_file(name: &str) -> String {
    format!("{name}.png")
}

/// Whether a file of this name is in its folder, on every system.
fn is_plain_name(name: &str) -> bool {
    !name.contains(['/', '\\', ':']) && !name.contains(is_unsafe)
}
