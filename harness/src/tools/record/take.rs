//! A recording in the making, and saving it.

use retake_format::model::{Action, Checksums, Replay};
use retake_format::recording::{End, News, Recorder, Recording};
use retake_protocol::{Capture, Report, Samples};

use super::cast::Cast;
use crate::base::files::{Autosave, Changes};
use crate::judge::golden;
use crate::tools::Error;
use crate::tools::replay_file::ReplayFile;

pub(super) struct Take<'a> {
    lead_in: &'a Replay,
    pub(super) cast: Cast,
    /// With the frame on which the person has taken over.
    recorder: Option<(Recorder, u64)>,
    samples: Option<Samples>,
    /// How the game has ended, if in good order.
    pub(super) end: Option<End>,
    autosave: Autosave,
}

impl<'a> Take<'a> {
    pub(super) fn after(lead_in: &'a Replay, cast: Cast) -> Self {
        Self { lead_in, cast, recorder: None, samples: None, end: None, autosave: Autosave::new() }
    }

    pub(super) fn hear(&mut self, report: Report) {
        match (report, &mut self.samples) {
            (Report::Capture(.., Capture::Samples(later)), Some(samples)) => samples.append(*later),
            (Report::Capture(.., Capture::Samples(first)), None) => self.samples = Some(*first),
            (Report::Recorded(news), _) => self.take_news(*news),
            _ => {}
        }
    }

    fn take_news(&mut self, news: News) {
        match news {
            News::Begin(start, settings) => {
                let lead_in = self.cast.lead_in(self.lead_in, settings);
                self.cast.start = start;
                self.recorder = Some((Recorder::new(lead_in, start, Checksums::DEFAULT_BYTES), start));
                self.autosave = Autosave::new();
            }
            News::Frame(frame) => _ = self.recorder.as_mut().map(|(recorder, _)| recorder.record(frame)),
            News::Pasted(text) => _ = self.recorder.as_mut().map(|(recorder, _)| recorder.record_paste(text)),
            News::End(orderly) => self.end = Some(orderly),
        }
    }

    /// So that what has been played outlives this process too. An error is left for the last save to report.
    pub(super) fn save_now_and_then(&mut self, file: &mut ReplayFile) {
        let mut autosave = self.autosave;
        autosave.if_due(|| {
            if let Some((recording, samples)) = self.until(&End::Cut) {
                let _ = write(file, &self.cast.around(&recording.replay), samples.as_ref());
            }
        });
        self.autosave = autosave;
    }

    /// The recording as it is if it ends now, and its baseline if the game has any state.
    pub(super) fn until(&self, end: &End) -> Option<(Recording, Option<Samples>)> {
        let (recorder, first_frame) = self.recorder.as_ref()?;
        let mut recording = recorder.finish(end)?;
        // Until the first sample has come, it keeps its checksums.
        let Some(mut samples) = self.samples.clone() else { return Some((recording, None)) };
        samples.truncate(first_frame + recording.frames);
        if let Some(name) = self.cast.baseline_name() {
            name.clone_into(&mut samples.baseline.name);
        }
        let has_state = !samples.is_blank();
        recording.replace_checksums(|_| match has_state {
            true => Action::Baseline(Box::default()),
            false => Action::Wait { duration: 0 },
        });
        Some((recording, has_state.then_some(samples)))
    }
}

/// Writes the replay and its baseline, or neither. A baseline that cannot read all of the game is not written.
pub(super) fn write(file: &mut ReplayFile, replay: &Replay, samples: Option<&Samples>) -> Result<(), Error> {
    let mut changes = Changes::default();
    samples
        .into_iter()
        .filter(|samples| samples.unread.is_empty())
        .try_for_each(|samples| golden::add_baseline(&mut changes, &file.path, samples))?;
    file.write_with(file.content_of(replay), changes)
}
