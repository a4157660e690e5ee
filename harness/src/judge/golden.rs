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
mod unread;
mod unused;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use retake_format::baseline::BASELINE_EXTENSION;
use retake_format::cases::CaseChoice;
use retake_protocol::{Capture, Site};

use self::compare::compare;
use self::mismatch::Mismatch;
pub(crate) use self::pending::{Pending, accept, pending};
#[cfg(feature = "cli")]
pub(crate) use self::picture::encode_quickly as encode_picture_quickly;
pub(crate) use self::picture::{decode as decode_picture, encode as encode_picture};
pub(crate) use self::stored::{
    add_baseline, add_copies, baseline_path, for_game, is_in_golden_folder, read_baseline,
};
pub(crate) use self::unread::unread;
pub(crate) use self::unused::{is_golden_folder, unused};
use crate::base::files::Changes;
use crate::base::text::is_unsafe;
use crate::game::LaunchError;
use crate::judge::outcome::{Attachment, Case, Fault, FaultKind, Outcome, TestContext};

pub(super) const MEND_FIRST: &str = "a run that went wrong in another way is never blessed: mend that first";

/// The most differing goldens that one test shows. A repeated strip can make thousands.
const MOST_MISMATCHES: usize = 50;

const NO_ADAPTER: &str = "no graphics adapter was found for the screenshots";
pub(crate) const INSTALL_ADAPTER: &str =
    "install a software one: `mesa-vulkan-drivers` on Debian, Ubuntu and Fedora, `vulkan-swrast` on Arch";

const CASES_FOLDER: &str = "cases";
/// Of a platform's golden, for a case in a suite's case.
const MOST_FOLDERS: usize = 6;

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
pub(crate) type Prove<'a> = &'a dyn Fn(&Changes) -> Result<Option<Objection>, LaunchError>;

/// A test that would fail after a change.
#[derive(Debug)]
pub(crate) struct Objection {
    pub(crate) test: String,
    /// One at least.
    pub(crate) faults: Vec<Fault>,
}

/// A capture, and the event and frame that took it.
#[derive(Debug)]
struct Taken<'a> {
    site: Site,
    frame: u64,
    capture: Cow<'a, Capture>,
    /// Whether the run has other faults, and so may have stopped early.
    went_wrong: bool,
    /// The file that its golden is about to be, with its content.
    draft: Option<(PathBuf, Arc<[u8]>)>,
}

/// What the captures of one run come to.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    pub(crate) faults: Vec<Fault>,
    warnings: Vec<Fault>,
    /// Why some could not be compared, where that fails nothing.
    skipped: Option<String>,
    /// What blessing wrote, a line for each change.
    blessed: Vec<String>,
    pub(crate) attachments: Vec<Attachment>,
    /// The game counts every capture as a check that held. So many did not.
    unheld: u64,
}

impl Findings {
    /// The outcome must have no attachments yet, since the faults know theirs by their numbers.
    pub(crate) fn add_to(self, outcome: &mut Outcome) {
        outcome.faults.extend(self.faults);
        outcome.warnings.extend(self.warnings);
        outcome.blessed.extend(self.blessed);
        outcome.attachments.extend(self.attachments);
        outcome.skipped = outcome.skipped.take().or(self.skipped);
        outcome.checks = outcome.checks.saturating_sub(self.unheld);
    }
}

/// A run that `went_wrong` in another way is never blessed.
pub(crate) fn judge(
    context: TestContext<'_>,
    captures: &[(Site, u64, Capture)],
    went_wrong: bool,
    policy: &Policy<'_>,
) -> Findings {
    let mut findings = Findings::default();
    let mut comparable = sort_out(context, captures, went_wrong, policy, &mut findings);
    // The values that blessing would refresh must not bury the fault that keeps it from that.
    comparable.retain(|taken| !(went_wrong && matches!(*taken.capture, Capture::Mark(_))));
    let obstacle = if went_wrong || !findings.faults.is_empty() {
        Some(MEND_FIRST)
    } else if context.loaded.replay.settings.known_failure.is_some() {
        Some("a replay with `known-failure` is never blessed")
    } else {
        None
    };
    match (&policy.bless, obstacle) {
        _ if comparable.is_empty() => {}
        (Some(ledger), None) => bless::bless(context, &comparable, ledger, policy, &mut findings),
        _ => report_mismatches(context, &comparable, obstacle, &mut findings),
    }
    findings
}

/// Gives the captures that can be compared, and adds to the findings what is wrong with the others.
fn sort_out<'a>(
    context: TestContext<'_>,
    captures: &'a [(Site, u64, Capture)],
    went_wrong: bool,
    policy: &Policy<'_>,
    findings: &mut Findings,
) -> Vec<Taken<'a>> {
    let (mut comparable, mut lacks_adapter) = (Vec::new(), false);
    for (site, frame, capture) in captures {
        let taken = Taken {
            site: site.clone(),
            frame: *frame,
            capture: Cow::Borrowed(capture),
            went_wrong,
            draft: None,
        };
        let taken = taken.with_draft(context, policy.drafts).without_unlisted(context, findings);
        if let Capture::Samples(samples) = &*taken.capture
            && let Some(fault) = history::emptiness(samples)
        {
            findings.faults.push(taken.locate(context, fault));
            continue;
        }
        if let Some(name) = taken.file_name().filter(|name| !is_plain_name(name)) {
            let fault = Fault::new(FaultKind::Golden, format!("a golden cannot be named `{name}`"))
                .help("a name is a plain file name, with no folder in it");
            findings.faults.push(taken.locate(context, fault));
        } else if let Some(fault) = picture::toothlessness(&taken.capture) {
            findings.faults.push(taken.locate(context, fault));
        } else if !matches!(*taken.capture, Capture::Picture(_, None)) {
            comparable.push(taken);
        } else if !std::mem::replace(&mut lacks_adapter, true) {
            let remedy = platform::way_to_an_adapter(context.case.platform);
            if policy.require_gpu {
                let fault = Fault::new(FaultKind::Golden, NO_ADAPTER)
                    .fact("note", "that fails a test in CI and under --require-gpu, and skips it otherwise");
                findings.faults.push(taken.locate(context, fault.help(remedy)));
            } else {
                findings.skipped = Some(format!("{NO_ADAPTER}; {remedy}"));
            }
        }
    }

    findings.unheld += (captures.len() - comparable.len()) as u64;
    comparable
}

/// The ways in which a run's baselines differ from their files.
pub(crate) fn baseline_faults(
    context: TestContext<'_>,
    captures: &[(Site, u64, Capture)],
    went_wrong: bool,
) -> Vec<Fault> {
    let baselines = captures.iter().filter(|(.., capture)| matches!(capture, Capture::Samples(_)));
    judge(context, &Vec::from_iter(baselines.cloned()), went_wrong, &Policy::default()).faults
}

/// The golden's file or one of its own folders, if that is a link.
fn link_on_the_way(path: &Path) -> Option<&Path> {
    let folders = path.ancestors().skip(1).take(MOST_FOLDERS).position(is_golden_folder).unwrap_or(0) + 1;
    path.ancestors().take(folders + 1).find(|path| path.is_symlink())
}

/// `obstacle` is what keeps them from being blessed.
fn report_mismatches(
    context: TestContext<'_>,
    captures: &[Taken],
    obstacle: Option<&str>,
    findings: &mut Findings,
) {
    let mismatches = captures.iter().filter_map(|taken| Some((taken, compare(context, taken)?)));
    for (number, (taken, Mismatch { mut fault, pictures, .. })) in mismatches.enumerate() {
        if fault.kind == FaultKind::Warning {
            // With no place, so that a run shows it once for all its tests.
            findings.warnings.push(fault);
            continue;
        }
        findings.unheld += 1;
        if number >= MOST_MISMATCHES {
            continue;
        }
        fault.pictures = pictures.and_then(|pictures| pictures.attach(findings));
        if fault.excusable && fault.steps.is_empty() {
            fault = fault.step(context.watch_step(taken.frame));
        }
        fault = match obstacle {
            Some(obstacle) => fault.help(obstacle),
            None => platform::offer_own(context, taken, fault).step(context.bless_step()),
        };
        findings.faults.push(taken.locate(context, fault));
    }
}

impl Taken<'_> {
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

    /// A layers snapshot of version 1 has no line for what cannot be listed, so that gets a warning instead.
    fn without_unlisted(mut self, context: TestContext<'_>, findings: &mut Findings) -> Self {
        if let Capture::Text { name, text, .. } = &*self.capture
            && let Some((what, rest)) = text::split_unlisted(text)
        {
            let warning = Fault::warning(format!(
                "the layers snapshot `{name}` leaves out {what}, which it cannot list"
            ));
            findings.warnings.push(self.locate(context, warning));
            self.capture = Cow::Owned(Capture::Text { name: name.clone(), text: rest, unread: Vec::new() });
        }
        self
    }

    /// Its golden's file, unless the replay itself holds that.
    fn file_name(&self) -> Option<String> {
        match &*self.capture {
            Capture::Text { name, .. } => Some(text_file(name)),
            Capture::Picture(screenshot, _) => Some(picture_file(&screenshot.name)),
            Capture::Samples(samples) => Some(history_file(&samples.baseline.name)),
            Capture::Hash { .. } | Capture::Checksums(_) | Capture::Mark(_) => None,
        }
    }

    /// The file that it is compared with.
    fn path(&self, context: TestContext<'_>) -> Option<PathBuf> {
        let drafted = self.draft.as_ref().map(|(path, _)| path.clone());
        drafted.or_else(|| {
            Some(stored::path_of(&folder_of_test(context.case), context.case.platform, &self.file_name()?))
        })
    }

    fn locate(&self, context: TestContext<'_>, fault: Fault) -> Fault {
        context.locate(Fault { frame: fault.frame.or(Some(self.frame)), ..fault }, &self.site)
    }
}

/// The goldens of `jump.xml` are in `jump.golden`.
fn folder_of(replay: &Path) -> PathBuf {
    replay.with_extension("golden")
}

/// Those of its case `moon` are in `jump.golden/cases/moon`.
pub(crate) fn folder_of_case(replay: &Path, choice: &CaseChoice) -> PathBuf {
    choice.names().fold(folder_of(replay), |folder, name| folder.join(CASES_FOLDER).join(name))
}

fn folder_of_test(case: &Case) -> PathBuf {
    folder_of_case(&case.path, &case.choice)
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
