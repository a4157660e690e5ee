//! A `<Baseline>` while the game runs: it compares each frame with the recorded one, or takes a new baseline, or both.

mod blame;
mod compare;
mod explain;
mod follow;
mod pairing;
mod renames;
mod sendings;
mod take;

use retake_format::baseline::Layer;
use retake_format::model::Baseline;
use retake_protocol::{Problem, Recorded, Samples};

use self::compare::Comparer;
use self::take::Taker;
use super::history::Sampler;
use super::table::{Depth, Table};
use crate::catalog::Dependencies;
use crate::stage::{Stage, Writes};

/// One sample, as the taker and the comparer get it.
struct Moment<'a> {
    stage: &'a dyn Stage,
    table: &'a Table,
    frame: u64,
    /// Once a second and at the end, all is read, and the values that change all the time are stored.
    is_key_frame: bool,
    writes: &'a Writes,
    /// The last few, with the frames on which they began.
    inputs: &'a [(u64, String)],
}

#[derive(Clone)]
pub(crate) struct BaselineMonitor {
    settings: Baseline,
    fps: u64,
    /// With its interval.
    outline: Option<(Sampler, u64)>,
    table: Table,
    taker: Option<Taker>,
    comparer: Option<Comparer>,
    first_frame: Option<u64>,
    /// The last that was seen, and the last that was sampled.
    last_frames: [Option<u64>; 2],
    /// Since the last sample.
    writes: Writes,
}

/// The layers that a baseline asks for, of those that can be read.
fn layers(settings: &Baseline, table: &Table) -> [bool; 3] {
    let is_whole = !table.selection.is_narrow();
    Layer::ALL.map(|layer| match layer {
        Layer::Gameplay => true,
        Layer::Looks => settings.looks && is_whole,
        Layer::Sounds => settings.sounds && table.sounds.is_some(),
    })
}

impl BaselineMonitor {
    pub(crate) fn new(
        settings: Baseline,
        recorded: Option<&Recorded>,
        takes: bool,
        dependencies: &Dependencies,
        fps: u32,
    ) -> Self {
        let fps = u64::from(fps.max(1));
        let (interval, comparer) = match recorded {
            Some(Recorded::Outline) => (Some(settings.every.unwrap_or(fps)), None),
            // The harness says what is wrong with a file that cannot be read.
            Some(Recorded::Frames(file)) => (None, Comparer::new(file, &settings)),
            None => (None, None),
        };
        let interval = interval.or(takes.then(|| settings.outline_interval(fps)));
        Self {
            outline: interval.map(|interval| (Sampler::new(&settings, dependencies.clone()), interval)),
            table: Table::new(&settings, dependencies.clone()),
            taker: takes.then(Taker::default),
            comparer,
            settings,
            fps,
            first_frame: None,
            last_frames: [None; 2],
            writes: Writes::default(),
        }
    }

    /// Call it on each frame, and once more with `is_last` on the last. Gives what the harness does not know yet.
    pub(crate) fn see(
        &mut self,
        stage: &dyn Stage,
        frame: u64,
        is_last: bool,
        inputs: &[(u64, String)],
    ) -> Result<Option<Samples>, Problem> {
        let age = frame - *self.first_frame.get_or_insert(frame);
        let is_due = |interval: u64| is_last || age.is_multiple_of(interval);
        let mut samples = Samples::default();
        let mut has_news = age == 0 || is_last;
        samples.history.has_ended = is_last;
        if let Some((sampler, _)) = self.outline.as_mut().filter(|(_, interval)| is_due(*interval)) {
            samples.history = sampler.sample(stage, frame, is_last)?;
            samples.inputs = inputs.to_vec();
            has_news = true;
        }
        if self.taker.is_some() || self.comparer.is_some() {
            if self.last_frames[0].replace(frame) != Some(frame) {
                self.writes.append(stage.writes());
            }
            if is_due(self.settings.interval()) && self.last_frames[1].replace(frame) != Some(frame) {
                self.sample(stage, frame, is_last, inputs, &mut samples)?;
            }
            samples.comparison = self.comparer.as_mut().and_then(|comparer| comparer.news(is_last));
            has_news |= samples.comparison.is_some() || !samples.taken.is_empty();
        }
        Ok(has_news.then(|| Samples { baseline: self.settings.clone(), ..samples }))
    }

    fn sample(
        &mut self,
        stage: &dyn Stage,
        frame: u64,
        is_last: bool,
        inputs: &[(u64, String)],
        samples: &mut Samples,
    ) -> Result<(), Problem> {
        let is_key_frame = is_last || (frame - self.first_frame.unwrap_or(frame)).is_multiple_of(self.fps);
        let depth = match self.settings.interval() {
            // An asset says only for a frame or two that it has changed.
            2.. => Depth::Everything,
            _ if is_key_frame => Depth::Objects,
            _ => Depth::Likely,
        };
        self.table.refresh(stage, depth)?;
        let (table, writes) = (&self.table, &std::mem::take(&mut self.writes));
        let moment = Moment { stage, table, frame, is_key_frame, writes, inputs };
        if let Some(comparer) = &mut self.comparer {
            comparer.compare(&moment);
        }
        if let Some(taker) = &mut self.taker {
            samples.taken.push(taker.take(&moment, layers(&self.settings, table), &mut samples.unread));
        }
        Ok(())
    }
}
