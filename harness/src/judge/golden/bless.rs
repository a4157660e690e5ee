//! Accepts a run's captures as the new goldens: all of them, or none.
//!
//! Tests that bless take turns, also across processes, and each compares with the files as they are
//! on its turn. A ledger notes which goldens the run has settled, so that no test undoes another's.
//! What a test is to write is proved between two of its turns, so that the others need not wait for that.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use retake_format::baseline::StoredBaseline;
use retake_format::model::{Action, Checksums, Event};
use retake_format::source::{LoadedReplay, Place};
use retake_format::{Edit, load_lean, rewrite};
use retake_protocol::Capture;

use super::compare::{compare, compare_checksums, compare_hash, compare_mark};
use super::mismatch::Mismatch;
use super::{
    Findings, IS_A_LINK, Objection, Policy, Taken, folder_of_test, link_on_the_way, picture, platform, unread,
};
use crate::base::files::{Changes, WriteError};
use crate::base::paths::real;
use crate::base::text::show_path;
use crate::judge::action::{self, Golden};
use crate::judge::baseline::history_of;
use crate::judge::outcome::{Excerpt, Fault, FaultKind, TestContext};

const NOTHING_WRITTEN: &str = "nothing of this replay was blessed";

/// A golden: a file, or the nth element in a replay's file that holds its own.
type Key = (PathBuf, Option<usize>);

/// The captures of one run that share a golden.
#[derive(Default)]
struct Group<'a> {
    captures: Vec<&'a Taken<'a>>,
    /// The first that differs from it, where its element is now, and what would change.
    update: Option<(&'a Taken<'a>, Place, Vec<String>)>,
}

/// What blessing will write.
#[derive(Default)]
struct Plan {
    /// Whether its files are for the test's platform alone.
    for_platform: bool,
    files: Changes,
    edits: BTreeMap<PathBuf, Vec<(Place, Edit)>>,
    /// What the user is told of each file.
    notes: BTreeMap<PathBuf, Vec<String>>,
}

/// Writes the goldens that differ, or adds the fault that says why not.
pub(super) fn bless(
    context: TestContext<'_>,
    captures: &[Taken],
    ledger: &Path,
    policy: &Policy<'_>,
    findings: &mut Findings,
) {
    match try_bless(context, captures, ledger, policy) {
        Ok(notes) => findings.blessed.extend(notes),
        Err(fault) if fault.excerpt.is_some() => findings.faults.push(*fault),
        Err(fault) => findings.faults.push(context.locate_at_root(*fault)),
    }
}

fn try_bless(
    context: TestContext<'_>,
    captures: &[Taken],
    ledger: &Path,
    policy: &Policy<'_>,
) -> Result<Vec<String>, Box<Fault>> {
    let mut proved = Changes::default();
    loop {
        let turn = take_turn(ledger).map_err(|error| cannot_write(ledger, error))?;
        let groups = group(context, captures)?;
        let Plan { files, notes, .. } = Plan::of(context, &groups, ledger, policy.for_platform)?;
        if let Some(prove) = policy.prover.filter(|_| !files.is_empty() && files != proved) {
            drop(turn);
            let objection =
                prove(&files).map_err(|error| cannot_bless(&format!("its proof has stopped ({error})")))?;
            if let Some(objection) = objection {
                return Err(unproved(context, &objection).into());
            }
            proved = files;
            continue;
        }
        files.commit()?;
        for key in groups.keys() {
            fs::write(ledger_entry(ledger, key), &context.case.name)
                .map_err(|error| cannot_write(ledger, error))?;
        }
        return Ok(notes.into_values().flatten().collect());
    }
}

fn take_turn(ledger: &Path) -> io::Result<File> {
    fs::create_dir_all(ledger)?;
    let file = File::create(ledger.join("bless.lock"))?;
    file.lock()?;
    Ok(file)
}

fn ledger_entry(ledger: &Path, key: &Key) -> PathBuf {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    ledger.join(format!("settled-{:016x}", hasher.finish()))
}

fn group<'a>(
    context: TestContext<'_>,
    captures: &'a [Taken<'a>],
) -> Result<BTreeMap<Key, Group<'a>>, Box<Fault>> {
    let is_in_text = |taken: &Taken| taken.file_name().is_none() && taken.site.place.line > 0;
    let now = captures.iter().any(is_in_text).then(|| reload(context)).transpose()?;
    let holders: BTreeSet<Place> =
        context.loaded.replay.events().filter(|event| holds_golden(event)).map(|event| event.place).collect();
    let mut groups = BTreeMap::<Key, Group<'_>>::new();
    for (number, taken) in captures.iter().enumerate() {
        let place = taken.site.place;
        let (key, (place, mismatch)) = match (taken.file_name(), &now) {
            // Names that differ only in case are one file on Windows and macOS.
            (Some(name), _) => (
                (real(&folder_of_test(context.case)).join(name.to_lowercase()), None),
                (place, compare(context, taken)),
            ),
            (None, Some(now)) if is_in_text(taken) => {
                let nth = holders.range(..place).filter(|other| other.file == place.file).count();
                ((real(&context.loaded.span(place).path), Some(nth)), compare_again(context, now, taken))
            }
            (None, _) => ((real(&context.case.path), Some(number)), (place, compare(context, taken))),
        };
        let group = groups.entry(key).or_default();
        group.captures.push(taken);
        let is_outdated = matches!(*taken.capture, Capture::Samples(_))
            && taken.stored(context).is_ok_and(|file| StoredBaseline::is_of_first_version(&file));
        let upgrade = is_outdated.then(|| vec!["it now sees every frame".to_owned()]);
        let changes = mismatch
            .map(|mismatch| mismatch.changes)
            .into_iter()
            .chain(upgrade)
            .reduce(|one, other| [one, other].concat());
        group.update = group.update.take().or(changes.map(|changes| (taken, place, changes)));
    }
    Ok(groups)
}

/// A golden keeps its line ends, so that a diff shows only what the game has changed.
fn has_crlf(path: &Path) -> bool {
    fs::read_to_string(path).is_ok_and(|text| text.contains("\r\n"))
}

fn holds_golden(event: &Event) -> bool {
    action::golden(&event.action) == Some(Golden::Inline)
}

/// The action without the values that blessing writes into it.
fn unblessed(action: &Action) -> Action {
    let mut action = action.clone();
    if let Action::CheckHash { equals, .. } = &mut action {
        equals.clear();
    } else if let Action::Check(check) = &mut action
        && check.recorded_value().is_some()
    {
        **check = check.with_recorded_value("0");
    } else if let Action::Checksums(stored) | Action::Checksums2(stored) = &action {
        action =
            Action::Checksums2(Checksums { values: Vec::new(), bytes: Checksums::DEFAULT_BYTES, ..*stored });
    }
    action
}

/// The outline as it is now. Another test may have blessed a strip of it, and so moved its lines.
fn reload(context: TestContext<'_>) -> Result<LoadedReplay, Box<Fault>> {
    let is_same = |old: &Event, new: &Event| {
        (old.start, old.children) == (new.start, new.children)
            && unblessed(&old.action) == unblessed(&new.action)
    };
    let now = load_lean(&context.case.path, &context.case.choice, || {}).ok().filter(|now| {
        context.loaded.replay.settings == now.outline.replay.settings
            && context.events().count() == now.encoded.events().count()
            && context.events().zip(now.encoded.events()).all(|(old, new)| is_same(&old, &new))
    });
    let now = now.map(|now| now.outline);
    now.ok_or_else(|| cannot_bless("the replay was edited while it ran").step(context.bless_step()).into())
}

/// Where the capture's element is now, and how it differs from the value that is there now.
fn compare_again(context: TestContext<'_>, now: &LoadedReplay, taken: &Taken) -> (Place, Option<Mismatch>) {
    let mut pairs = context
        .loaded
        .replay
        .events()
        .filter(|event| holds_golden(event))
        .zip(now.replay.events().filter(|event| holds_golden(event)))
        .filter(|(old, _)| old.place == taken.site.place);
    let found = pairs.find_map(|(old, new)| {
        if let (
            Capture::Hash { expected, actual },
            Action::CheckHash { equals: was, .. },
            Action::CheckHash { equals, .. },
        ) = (&*taken.capture, &old.action, &new.action)
        {
            // A parameter can give one element several hashes.
            return (was == expected).then(|| (new.place, compare_hash("", equals, actual)));
        }
        if let Capture::Mark(actual) = &*taken.capture {
            return Some((new.place, compare_mark("", &new.action, actual)));
        }
        let (Capture::Checksums(actual), Some(stored)) = (&*taken.capture, new.action.checksums()) else {
            return None;
        };
        Some((new.place, compare_checksums(stored, actual)))
    });
    found.unwrap_or_else(|| (taken.site.place, compare(context, taken)))
}

/// Whether `other` would match a golden made of `taken`.
fn agree(taken: &Taken, other: &Taken) -> bool {
    match (&*taken.capture, &*other.capture) {
        (Capture::Hash { actual: one, .. }, Capture::Hash { actual: other, .. }) => one == other,
        (one, other) => one == other,
    }
}

impl Plan {
    /// Whatever can fail for a reason other than the disk does so here.
    fn of(
        context: TestContext<'_>,
        groups: &BTreeMap<Key, Group<'_>>,
        ledger: &Path,
        for_platform: bool,
    ) -> Result<Self, Box<Fault>> {
        let mut plan = Self { for_platform, ..Self::default() };
        for (key, group) in groups {
            let Some((taken, place, changes)) = &group.update else { continue };
            if let Some(other) = group.captures.iter().find(|other| !agree(taken, other)) {
                let frames = format!("{} and {}", taken.frame.min(other.frame), taken.frame.max(other.frame));
                return Err(other.locate(context, two_values().fact("frames", frames)).into());
            }
            if let Ok(test) = fs::read_to_string(ledger_entry(ledger, key)) {
                return Err(taken.locate(context, two_values().fact("other test", test)).into());
            }
            plan.add(context, taken, *place, changes).map_err(|fault| taken.locate(context, *fault))?;
        }
        for (path, edits) in std::mem::take(&mut plan.edits) {
            let original = fs::read(&path).map_err(|error| cannot_write(&path, error))?;
            let content = rewrite(&original, &edits).map_err(|error| cannot_write(&path, error))?;
            plan.files.edit(&path, original, content);
        }
        plan.files.check()?;
        Ok(plan)
    }

    fn add(
        &mut self,
        context: TestContext<'_>,
        taken: &Taken,
        place: Place,
        changes: &[String],
    ) -> Result<(), Box<Fault>> {
        if let Some(fault) = unread::of_capture(&taken.capture) {
            return Err(fault.fact("note", NOTHING_WRITTEN).into());
        }
        if let Some(path) =
            if self.for_platform { platform::own_path(context, taken) } else { taken.path(context) }
        {
            if let Some(link) = link_on_the_way(&path) {
                return Err(cannot_write(link, IS_A_LINK));
            }
            let content = match &*taken.capture {
                Capture::Picture(_, Some(actual)) => {
                    picture::encode(actual).map_err(|error| cannot_write(&path, error))?
                }
                Capture::Text { text, .. } if has_crlf(&path) => text.replace('\n', "\r\n").into_bytes(),
                Capture::Text { text, .. } => text.clone().into_bytes(),
                Capture::Samples(samples) => {
                    history_of(samples).to_bytes().map_err(|error| cannot_write(&path, error))?
                }
                _ => return Ok(()),
            };
            self.note(&path, &show_path(&path), changes);
            self.files.replace(&path, content);
            return Ok(());
        }
        if self.for_platform {
            let fault = cannot_bless("a hash, a checksum or a mark's value is in its replay, and so is the same for all platforms")
                .help("put a <Snapshot> or a <Baseline> in its place, or leave the replay out with a <Skip> in its suite");
            return Err(fault.into());
        }
        if place.line == 0 {
            let fault = cannot_bless("a packed replay cannot be blessed in place")
                .help("turn it into XML with `retake convert`, and bless that");
            return Err(fault.into());
        }
        let span = context.loaded.span(place);
        let edit = match &*taken.capture {
            Capture::Hash { actual, .. } => Edit::Hash(actual.clone()),
            Capture::Checksums(actual) => Edit::Checksums(actual.clone()),
            Capture::Mark(actual) => {
                match context.action(taken.site.place).and_then(|action| action::mark_edit(&action, actual)) {
                    Some(edit) => edit,
                    None => return Ok(()),
                }
            }
            _ => return Ok(()),
        };
        self.note(&span.path, &Excerpt::of(&span).location(), changes);
        self.edits.entry(span.path).or_default().push((place, edit));
        Ok(())
    }

    fn note(&mut self, file: &Path, location: &str, changes: &[String]) {
        let notes = self.notes.entry(file.to_owned()).or_default();
        notes.extend(changes.iter().map(|change| format!("{location}: {change}")));
    }
}

impl From<WriteError> for Box<Fault> {
    fn from(error: WriteError) -> Self {
        cannot_write(&error.path, error.source)
    }
}

fn unproved(context: TestContext<'_>, Objection { test, faults }: &Objection) -> Fault {
    let fault = if *test == context.case.name {
        cannot_bless("the new goldens do not hold in a second run")
            .help("the test is flaky")
            .step(context.doctor_step())
    } else if faults[0].kind == FaultKind::Golden {
        two_values().fact("other test", test)
    } else {
        cannot_bless("another test that plays it would fail").fact("other test", test)
    };
    fault.fact("its fault", faults[0].brief())
}

fn cannot_bless(reason: &str) -> Fault {
    Fault::new(FaultKind::Golden, format!("{reason}, so {NOTHING_WRITTEN}"))
}

fn two_values() -> Fault {
    cannot_bless("one golden is given two values").help(
        "a strip that is repeated or shared, or a replay in two suites or cases, must give the same value each time;\n\
         if it is not meant to, move the element to where it is played only once, or use a <Snapshot> for cases",
    )
}

fn cannot_write(path: &Path, reason: impl ToString) -> Box<Fault> {
    Fault::new(FaultKind::Golden, format!("cannot bless {}", show_path(path)))
        .fact("reason", reason.to_string())
        .into()
}
