//! `retake record`, inside the game: a person's input goes to the harness, and the game takes it in the
//! form in which the file will hold it. It knows no engine.

pub(crate) mod buttons;
mod marks;
pub(crate) mod own_loop;
mod steering;

use std::sync::Arc;

use retake_format::dropped;
use retake_format::input::{Input, TouchPhase};
use retake_format::keys::KeyCode;
use retake_format::model::{Baseline, Checksums, Replay, Settings};
use retake_format::recording::{End, Frame, News, Recorder, rounded};
use retake_protocol::{Capture, Report, Site};

use self::marks::Marks;
use crate::clipboard;
use crate::link::Link;
use crate::run::Run;
use crate::stage::{ObjectId, Stage, WarpDetector};
use crate::state::baseline::BaselineMonitor;

/// The key that marks a frame, unless the game chooses another.
pub(crate) const MARK_KEY: &str = "F8";

pub(crate) struct Session {
    link: Arc<Link>,
    recorder: Recorder,
    warps: WarpDetector,
    marks: Marks,
    baseline: BaselineMonitor,
    mark_key: Option<KeyCode>,
    /// What the devices have reported and no frame has taken yet.
    waiting: Vec<Input>,
    /// The object on which a mouse button is down, and where that went down.
    pressed: Option<(ObjectId, [f32; 2])>,
    /// How many frames have been marked, and how many checks that gave.
    pub(crate) marked: (u32, usize),
}

fn report(link: &Link, news: News) {
    link.send(&Report::Recorded(Box::new(news)));
}

impl Session {
    /// Begins where the run's replay has ended. `settings` are those to write.
    pub(crate) fn begin(run: &Run, settings: Settings, mark_key: Option<KeyCode>, stage: &dyn Stage) -> Self {
        let start = run.player.frame();
        report(&run.link, News::Begin(start, settings.clone()));
        clipboard::begin_recording();
        let lead_in = Replay { settings, ..run.player.replay().clone() };
        let (recorder, dependencies) =
            (Recorder::new(lead_in, start, Checksums::DEFAULT_BYTES), run.player.dependencies());
        Self {
            baseline: BaselineMonitor::new(Baseline::default(), None, true, dependencies, run.settings().fps),
            recorder,
            link: Arc::clone(&run.link),
            warps: WarpDetector::default(),
            marks: Marks::new(stage, dependencies.clone()),
            mark_key: mark_key.or(KeyCode::named(MARK_KEY)),
            waiting: Vec::new(),
            pressed: None,
            marked: (0, 0),
        }
    }

    /// Takes what real devices report.
    pub(crate) fn hear(&mut self, inputs: impl IntoIterator<Item = Input>) {
        self.waiting.extend(inputs.into_iter().filter(can_be_played).map(rounded));
    }

    /// Records the next frame, and gives the input that its Update must get.
    pub(crate) fn frame(
        &mut self,
        run: &mut Run,
        stage: &dyn Stage,
        messages: Vec<(String, String)>,
    ) -> Vec<Input> {
        run.enter_frame(self.recorder.frame());
        run.keep_in_step(self.recorder.frame(), stage);
        // The harness has them already, and no check will ask.
        run.log.take();
        let mut frame = Frame { messages, ..Frame::default() };
        frame.inputs = self.waiting.drain(..fitting_one_frame(&self.waiting)).collect();
        // A replay would wait with it.
        frame.inputs.retain(|input| !matches!(input, Input::Compose(_)) || stage.takes_composed_text());
        if let Some(warped) = self.warps.warped_to(stage.pointer()) {
            self.recorder.note_warp(warped, &mut frame.inputs);
        }

        let is_mark =
            |input: &mut Input| matches!(input, Input::Key { key, .. } if Some(*key) == self.mark_key);
        let of_mark_key: Vec<Input> = frame.inputs.extract_if(.., is_mark).collect();
        if of_mark_key.iter().any(|input| matches!(input, Input::Key { pressed: true, repeat: false, .. })) {
            frame.checks = self.marks.mark(stage);
            self.marked = (self.marked.0 + 1, self.marked.1 + frame.checks.len());
        }
        self.sample(stage);
        if self.recorder.wants_checksum() {
            self.marks.notice_newcomers(stage);
        }
        self.marks.frame(stage, &frame.inputs);
        // A release never follows a move on its frame.
        let lets_go = frame.inputs.iter().any(|input| matches!(input, Input::Mouse(_, false)));
        let drop = self.pressed.take_if(|_| lets_go).zip(self.recorder.pointer());
        let is_dragged = |((_, from), to): &((ObjectId, [f32; 2]), [f32; 2])| from != to;
        frame.dropped_on =
            drop.filter(is_dragged).and_then(|((carried, _), at)| buttons::beneath(stage, at, carried));
        if let Some(at) = first_press(self.recorder.pointer(), &frame.inputs) {
            self.pressed = buttons::pressed(stage, at).map(|object| (object, at));
            frame.clicked = self.pressed.and_then(|(object, _)| buttons::name(stage, object));
        }
        // First, so that the harness has the frame even if its Update never returns.
        report(&self.link, News::Frame(frame.clone()));
        let mut inputs = self.recorder.record(frame);
        self.warps.sent(&inputs);
        run.hand_over_files(stage, &mut inputs);
        inputs
    }

    /// Whether it can end now although the game has not quit. If not, it can after one more frame.
    pub(crate) fn can_end(&self) -> bool {
        self.recorder.can_end()
    }

    /// `exit` is the code that the game has quit with during the last Update, if it has.
    pub(crate) fn end(&mut self, stage: &dyn Stage, exit: Option<i32>) {
        // The replay ends a frame later if something is still held, and then never compares this sample.
        self.sample(stage);
        // The harness writes a baseline, so no checksum is needed.
        report(&self.link, News::End(End::Orderly { checksum: 0, checks: self.marks.mark(stage), exit }));
    }

    fn sample(&mut self, stage: &dyn Stage) {
        let frame = self.recorder.frame();
        // Only a type that a replay names can give an error.
        if let Ok(Some(samples)) = self.baseline.see(stage, frame, false, &[]) {
            self.link.send(&Report::Capture(Site::default(), frame, Capture::Samples(Box::new(samples))));
        }
    }
}

/// Tells the person of a file that no replay could drop.
fn can_be_played(input: &Input) -> bool {
    let Input::Drop(file) = input else { return true };
    let refusal = match file.to_str() {
        Some(_) => dropped::check_file(file).err().map(|refusal| refusal.reason),
        None => Some(format!("cannot drop {}: its path is not Unicode", file.display())),
    };
    refusal.inspect(|reason| eprintln!("retake: {reason}")).is_none()
}

/// What must be kept of the input from before a person takes over: how things stand, not what was done.
pub(crate) fn is_lasting(input: &Input) -> bool {
    matches!(input, Input::PadConnection(..) | Input::Focus(_) | Input::Pointer(_) | Input::Resize(..))
}

/// How many of the inputs the next frame takes. A replay releases before it moves, so a release that
/// follows a move waits for the frame after, or a drag would end short of its goal.
fn fitting_one_frame(inputs: &[Input]) -> usize {
    let moves =
        |input: &Input| matches!(input, Input::Pointer(_) | Input::Touch { phase: TouchPhase::Moved, .. });
    let lets_go = |input: &Input| {
        matches!(input, Input::Mouse(_, false) | Input::Touch { phase: TouchPhase::Ended, .. })
    };
    let first_move = inputs.iter().position(moves).unwrap_or(inputs.len());
    inputs[first_move..].iter().position(lets_go).map_or(inputs.len(), |later| first_move + later)
}

/// Where the pointer is when the first mouse button of a frame goes down.
fn first_press(before: Option<[f32; 2]>, inputs: &[Input]) -> Option<[f32; 2]> {
    let press = inputs.iter().position(|input| matches!(input, Input::Mouse(_, true)))?;
    inputs[..press].iter().fold(before, |pointer, input| match input {
        Input::Pointer(position) => Some(*position),
        Input::PointerLeave => None,
        _ => pointer,
    })
}

#[cfg(test)]
mod tests;
