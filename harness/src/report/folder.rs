//! The report folder: what in it is Retake's, and which run it belongs to.
//!
//! ```text
//! index.html, junit.xml, results.json
//! retake-data/current.txt          names the run that the folder is about
//! retake-data/listed.txt           names a later run of nextest, until that starts a test
//! retake-data/run-ID/*.jsonl       its parts
//! retake-data/run-ID/TEST-ID/      a test's output and pictures
//! ```

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::ReportError;
use super::files::{JUNIT, JUNIT_MARK, PAGE, PAGE_MARK, RESULTS, RESULTS_MARK};
use crate::base::files::replace_file;
use crate::base::text::file_name;
use crate::game::Output;
use crate::judge::outcome::{Attachment, Film, Outcome};

const DATA: &str = "retake-data";
const CURRENT: &str = "current.txt";
const LISTED: &str = "listed.txt";
/// Marks a run's folder as Retake's. A process locks it while it writes there.
const IN_USE: &str = "retake.lock";

/// Each report's name, and what the start of Retake's own holds.
const REPORTS: [(&str, &str); 3] = [(PAGE, PAGE_MARK), (JUNIT, JUNIT_MARK), (RESULTS, RESULTS_MARK)];

/// A name that no other process or machine will choose.
pub(super) fn unique_name() -> String {
    format!("{:012x}", RandomState::new().hash_one(std::process::id()) >> 16)
}

/// One run's place in a report folder.
#[derive(Debug)]
pub(super) struct RunFolder {
    root: PathBuf,
    name: String,
    in_use: File,
}

impl RunFolder {
    /// Changes nothing that is already there.
    pub(super) fn create(root: &Path, id: &str) -> Result<Self, ReportError> {
        let name = format!("run-{}", file_name(id));
        let create = || {
            let path = root.join(DATA).join(&name);
            fs::create_dir_all(root.join(DATA))?;
            let _lock = lock_runs(root)?;
            fs::create_dir_all(&path)?;
            let in_use = lock_file(&path.join(IN_USE))?;
            // Where there are no locks, only two runs at once in one folder go unguarded.
            let _ = in_use.lock_shared();
            Ok(in_use)
        };
        let in_use = create().map_err(ReportError::writing(root))?;
        Ok(Self { root: root.to_owned(), name, in_use })
    }

    pub(super) fn root(&self) -> &Path {
        &self.root
    }

    pub(super) fn path(&self) -> PathBuf {
        self.root.join(DATA).join(&self.name)
    }

    /// The path from the reports to a file of this run, as a URL has it.
    pub(super) fn link(&self, file: &str) -> String {
        format!("{DATA}/{}/{file}", self.name)
    }

    /// Makes the report folder this run's, and removes what other runs left. It costs next to nothing
    /// when the folder is this run's already, as for all but the first test under nextest.
    pub(super) fn take_over(&self) -> Result<(), ReportError> {
        let _lock = lock_runs(&self.root).map_err(ReportError::writing(&self.root))?;
        let data = self.root.join(DATA);
        // One that stays can only fail a merge.
        let _ = fs::remove_file(data.join(LISTED));
        if named_run(&self.root, CURRENT).is_ok_and(|current| current == self.path()) {
            return Ok(());
        }
        remove_reports(&self.root)?;
        replace_file(&data.join(CURRENT), self.name.as_bytes()).map_err(ReportError::writing(&data))?;
        for entry in fs::read_dir(&data).map_err(ReportError::writing(&data))?.flatten() {
            let (name, path) = (entry.file_name(), entry.path());
            let is_idle_run = name.to_string_lossy().starts_with("run-")
                && name != *self.name
                && File::open(path.join(IN_USE))
                    .is_ok_and(|file| !matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)));
            if is_idle_run {
                match fs::remove_dir_all(&path) {
                    // Any program that has a file open keeps it there. Marked again, it is left to a later run.
                    Err(_) if cfg!(windows) => drop(lock_file(&path.join(IN_USE))),
                    removed => removed.map_err(ReportError::writing(&path))?,
                }
            }
        }
        Ok(())
    }

    /// Has a merge take this run in place of the folder's older one, even if it never starts a test.
    pub(super) fn note_listing(&self) -> Result<(), ReportError> {
        let path = self.root.join(DATA).join(LISTED);
        replace_file(&path, self.name.as_bytes()).map_err(ReportError::writing(&path))
    }

    /// Keeps other runs from writing their reports, while the file is open.
    pub(super) fn wait_to_publish(&self) -> Result<File, ReportError> {
        let file = lock_file(&self.root.join(DATA).join("publish.lock"))
            .map_err(ReportError::writing(&self.root))?;
        let _ = file.lock();
        Ok(file)
    }

    /// Whether another run is going on in the folder, or has failed there since this one began. A green
    /// report would then pass for that run's.
    pub(super) fn has_rival(&self) -> bool {
        let is_busy = |run: PathBuf| {
            run != self.path()
                && File::open(run.join(IN_USE))
                    .is_ok_and(|file| matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)))
        };
        runs(&self.root).any(is_busy) || tells_of_failure(&self.root)
    }

    /// Tells other runs that this one is over.
    pub(super) fn leave(&self) {
        let _ = self.in_use.unlock();
    }

    /// Writes the files that an outcome has yet to save, or copies them from where it was stored before.
    pub(super) fn store_attachments(&self, outcome: &mut Outcome) -> Result<(), ReportError> {
        if outcome.attachments.is_empty() && outcome.output.unsaved.is_none() {
            return Ok(());
        }
        let name = format!("{}-{}", file_name(&outcome.name), unique_name());
        let folder = self.path().join(&name);
        save_attachments(outcome, &folder).map_err(ReportError::writing(&folder))?;
        (outcome.folder, outcome.stored_at) = (Some(name), Some(folder));
        Ok(())
    }
}

/// Whether the report folder holds the report of a run that did not pass.
fn tells_of_failure(root: &Path) -> bool {
    let results = fs::read(root.join(RESULTS))
        .ok()
        .and_then(|bytes| serde_json::from_slice::<serde_json::Value>(&bytes).ok());
    results.is_some_and(|results| results["run"]["success"] == false)
}

fn save_attachments(outcome: &mut Outcome, folder: &Path) -> io::Result<()> {
    fs::create_dir(folder)?;
    for mut attachment in std::mem::take(&mut outcome.attachments) {
        let target = folder.join(&attachment.name);
        match (attachment.unsaved.take(), outcome.stored_at.as_ref().map(|old| old.join(&attachment.name))) {
            (Some(content), _) => fs::write(target, content)?,
            (None, Some(old)) if old.symlink_metadata().is_ok_and(|file| file.is_file()) => {
                // The page runs it, and a part may come from anywhere.
                let is_script =
                    outcome.trace.film.as_ref().is_some_and(|film| film.script == attachment.name);
                if is_script && !Film::is_plain_data(&fs::read(&old)?) {
                    continue;
                }
                copy(&old, &target, u64::MAX)?
            }
            // A CI server may leave large files out of its artefacts.
            (None, _) => continue,
        }
        outcome.attachments.push(attachment);
    }
    if let Some(output) = outcome.output.unsaved.take() {
        // A helper process of the game may still be writing to it.
        copy(&output, &folder.join(Output::FILE), outcome.output.bytes)?;
        outcome.attachments.push(Attachment { name: Output::FILE.into(), is_for_page: false, unsaved: None });
    }
    Ok(())
}

/// Unlike `fs::copy`, it leaves the original's permissions behind.
fn copy(from: &Path, to: &Path, most: u64) -> io::Result<()> {
    io::copy(&mut File::open(from)?.take(most), &mut File::create(to)?).map(drop)
}

/// The folder of the run that the file `pointer` names.
fn named_run(root: &Path, pointer: &str) -> Result<PathBuf, ReportError> {
    let name = fs::read_to_string(root.join(DATA).join(pointer)).ok();
    let path = name.map(|name| root.join(DATA).join(file_name(name.trim())));
    path.filter(|path| path.is_dir()).ok_or_else(|| ReportError::NoResults { path: root.to_owned() })
}

/// The run that a merge takes from a report folder. An empty partition starts no test, so it has only a listing.
pub(super) fn run_to_merge(root: &Path) -> Result<PathBuf, ReportError> {
    named_run(root, if root.join(DATA).join(LISTED).exists() { LISTED } else { CURRENT })
}

fn runs(root: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(root.join(DATA)).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| path.join(IN_USE).is_file())
}

/// Removes the last run's reports and results, for a run that cannot even begin. It has an error to tell already.
pub(crate) fn discard(root: &Path) {
    if root.join(DATA).is_dir() {
        let _ = RunFolder::create(root, &unique_name()).and_then(|folder| folder.take_over());
    } else {
        let _ = remove_reports(root);
    }
}

/// Whether `path` is a file or folder that Retake writes in the report folder `root`.
pub(crate) fn is_report_file(root: &Path, path: &Path) -> bool {
    path.strip_prefix(root)
        .is_ok_and(|name| name == DATA || REPORTS.iter().any(|(report, _)| name == *report))
}

/// Removes the three reports. If one of them is someone else's, it stays, and that is an error.
pub(super) fn remove_reports(root: &Path) -> Result<(), ReportError> {
    let mut foreign = None;
    for (name, mark) in REPORTS {
        let path = root.join(name);
        let mut start = Vec::new();
        match File::open(&path).and_then(|file| file.take(512).read_to_end(&mut start)) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {}
            Ok(_) if String::from_utf8_lossy(&start).contains(mark) => {
                fs::remove_file(&path).map_err(ReportError::writing(&path))?
            }
            _ => foreign = Some(path),
        }
    }
    foreign.map_or(Ok(()), |path| Err(ReportError::NotOurs { path }))
}

/// Keeps other processes from changing which runs the folder holds, while the file is open.
fn lock_runs(root: &Path) -> io::Result<File> {
    let file = lock_file(&root.join(DATA).join("turn.lock"))?;
    let _ = file.lock();
    Ok(file)
}

fn lock_file(path: &Path) -> io::Result<File> {
    File::options().create(true).truncate(false).read(true).write(true).open(path)
}
