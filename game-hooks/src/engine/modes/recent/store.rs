//! The folder of recent runs.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use retake_format::PACKED_EXTENSION;

pub(super) const PANIC_SUFFIX: &str = "-panic";

/// Writes `run-TIME.retake`, or with `suffix` before the dot, and leaves only the `keep` latest runs.
pub(super) fn save(
    folder: &Path,
    began: SystemTime,
    suffix: &str,
    bytes: &[u8],
    keep: usize,
) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let millis = began.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
    let path = folder.join(format!("run-{millis}{suffix}.{PACKED_EXTENSION}"));
    let partial = path.with_extension("partial");
    let written = File::create(&partial).and_then(|mut file| {
        file.write_all(bytes)?;
        file.sync_all()
    });
    written.and_then(|()| fs::rename(&partial, &path)).inspect_err(|_| drop(fs::remove_file(&partial)))?;

    let entries = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    // This run stays even if the clock has been set back.
    let mut others: Vec<_> =
        entries.filter(|other| *other != path).filter_map(|other| Some((time_of(&other)?, other))).collect();
    others.sort_unstable_by(|one, other| other.cmp(one));
    for (_, old) in others.into_iter().skip(keep.saturating_sub(1)) {
        // Another copy of the game may have been quicker.
        let _ = fs::remove_file(old);
    }
    Ok(path)
}

/// `None` for a file that [`save`] did not write.
fn time_of(path: &Path) -> Option<u128> {
    let (stem, ending) = path.file_name()?.to_str()?.strip_prefix("run-")?.split_once('.')?;
    let time = stem.strip_suffix(PANIC_SUFFIX).unwrap_or(stem).parse().ok();
    time.filter(|_| [PACKED_EXTENSION, "partial"].contains(&ending))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn only_the_latest_runs_stay_and_other_files_are_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("run-1 (good).retake"), "").unwrap();
        for (millis, suffix) in [(9, ""), (10, "-panic"), (11, ""), (12, "-panic"), (3, "")] {
            save(folder.path(), UNIX_EPOCH + Duration::from_millis(millis), suffix, b"bytes", 3).unwrap();
        }
        let mut names: Vec<_> =
            fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        names.sort();
        assert_eq!(names, ["run-1 (good).retake", "run-11.retake", "run-12-panic.retake", "run-3.retake"]);
    }
}
