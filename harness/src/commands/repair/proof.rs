//! Proving a repair in new processes, from the very bytes that are then written.

use std::fs;
use std::io::{self, Write};

use retake_format::model::Replay;
use retake_format::protocol::{Capture, Samples};
use retake_format::source::LoadedReplay;

use crate::commands::SingleReplay;
use crate::error::Error;
use crate::launch::Playback;
use crate::outcome::{Fault, TestContext};
use crate::search::Searcher;
use crate::{golden, report};

pub(super) enum Proved {
    Holds(Proof),
    GoldensDiffer(Vec<Fault>),
    Not,
}

pub(super) struct Proof {
    /// `None` if the file stays as it is.
    content: Option<Vec<u8>>,
    baselines: Vec<Samples>,
}

pub(super) fn prove(
    single: &SingleReplay,
    searcher: &Searcher<'_>,
    replay: &Replay,
) -> Result<Proved, Error> {
    let cannot_write = |source| Error::Write { path: single.case.path.clone(), source };
    let content = (*replay != single.loaded.replay)
        .then(|| rewritten(single, replay))
        .transpose()
        .map_err(cannot_write)?;
    let loaded = match &content {
        Some(content) => read_back(single, content).map_err(cannot_write)?,
        None => single.loaded.clone(),
    };
    let [mut one, mut other] = searcher.play_all_fresh([&loaded.replay; 2])?;
    let baselines = take_baselines(&mut one.playback);
    if one.miss.is_some() || other.miss.is_some() || baselines != take_baselines(&mut other.playback) {
        return Ok(Proved::Not);
    }
    let faults = golden::all_faults(TestContext { loaded: &loaded, ..single.context() }, &one.playback);
    Ok(if faults.is_empty() {
        Proved::Holds(Proof { content, baselines })
    } else {
        Proved::GoldensDiffer(faults)
    })
}

fn take_baselines(playback: &mut Playback) -> Vec<Samples> {
    let taken = playback.captures.extract_if(.., |(.., capture)| matches!(capture, Capture::Samples(_)));
    taken
        .filter_map(|(.., it)| if let Capture::Samples(samples) = it { Some(*samples) } else { None })
        .collect()
}

fn rewritten(single: &SingleReplay, replay: &Replay) -> io::Result<Vec<u8>> {
    let path = &single.case.path;
    if path.metadata()?.permissions().readonly() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    // A search takes long enough for somebody to edit the file meanwhile.
    let mut now = retake_format::load_replay(path).ok();
    now.iter_mut().for_each(|now| crate::search::number_events(&mut now.replay));
    if now.as_ref() != Some(&single.loaded) {
        return Err(io::Error::other("it has changed since it was read"));
    }
    retake_format::retime(&fs::read(path)?, &single.loaded.replay, replay).map_err(io::Error::other)
}

/// From a file beside the replay, where its includes are found.
fn read_back(single: &SingleReplay, content: &[u8]) -> io::Result<LoadedReplay> {
    let path = &single.case.path;
    let mut file = tempfile::Builder::new().prefix(".retake-").tempfile_in(path.parent().unwrap_or(path))?;
    file.write_all(content)?;
    let mut loaded = retake_format::load_replay(file.path())
        .map_err(|invalid| io::Error::other(Error::Invalid(invalid).to_string()))?;
    loaded.files[0].path.clone_from(path);
    Ok(loaded)
}

impl Proof {
    pub(super) fn write(&self, single: &SingleReplay) -> Result<(), Error> {
        let path = &single.case.path;
        if let Some(content) = &self.content {
            report::replace_file(path, content)
                .map_err(|source| Error::Write { path: path.clone(), source })?;
        }
        let written = self.baselines.iter().try_for_each(|samples| golden::write_baseline(path, samples));
        written.map_err(|(path, source)| Error::Write { path, source })
    }
}
