//! The ways to situations: some frames of a start, and then the explorer's own moves.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};

use fastrand::Rng;
use retake_format::model::{Action, Replay, Settings};
use retake_format::recording::{End, Frame, Recorder};
use retake_protocol::{ExploreReport, Job, Report};

use super::clip::Clip;
use crate::game::{GameEvent, Launch, LaunchError, Playback};

/// All that reached the game when a given replay was played.
pub(crate) struct Start {
    /// The name of the file of its suite. Empty if it has none.
    pub(crate) suite: String,
    /// The game that plays it, by its index. `None` for a start of an archive whose suite is not explored now.
    pub(crate) game: Option<usize>,
    /// Only those that the game can notice.
    pub(crate) settings: Settings,
    pub(crate) tape: Clip,
    /// How many moves are kept of the routes from it.
    moves: AtomicUsize,
}

impl Start {
    pub(super) fn new(suite: String, game: Option<usize>, settings: &Settings, tape: Clip) -> Arc<Self> {
        let settings = settings.for_same_game();
        let tape = Clip { frames: tape.frames.max(1), ..tape };
        Arc::new(Self { suite, game, settings, tape, moves: AtomicUsize::new(0) })
    }

    /// Plays the launch's replay past any failure, and takes down what the game gets.
    pub(crate) fn tape(
        suite: String,
        game: usize,
        mut launch: Launch,
    ) -> Result<(Arc<Self>, Playback), LaunchError> {
        let request = &mut launch.request;
        (request.job, request.probe.keep_going, request.fail_on_log) = (Job::Tape, true, None);
        let settings = request.replay.settings.clone();
        let mut recorder = Recorder::new(Replay::new(settings.clone()), 0, 1);
        recorder.drop_checksums();
        let mut all_edits: Vec<(u64, Action)> = Vec::new();
        let playback = launch.start()?.finish_with(|event| {
            if let GameEvent::Report(Report::Explore(ExploreReport::Taped { edits, inputs, step })) = event {
                all_edits.extend(edits.into_iter().map(|edit| (recorder.frame(), edit)));
                recorder.record(Frame { inputs, ..Frame::default() });
                recorder.record_step(step);
            }
        })?;
        let recorded =
            recorder.finish(&End::Panic).and_then(|recording| Clip::of_events(&recording.replay.strips[0]));
        let mut events = [all_edits, recorded.unwrap_or_default().events].concat();
        events.sort_by_key(|(frame, _)| *frame);
        Ok((Self::new(suite, Some(game), &settings, Clip { events, frames: recorder.frame() }), playback))
    }

    pub(super) fn kept_moves(&self) -> usize {
        self.moves.load(Ordering::Relaxed)
    }

    /// Whether this pad is there from the first frame. One that a route used later would have to be.
    pub(super) fn has_pad(&self, wanted: u8) -> bool {
        let mut first = self.tape.events.iter().take_while(|(frame, _)| *frame == 0);
        first.any(|(_, action)| *action == Action::PadConnection { pad: wanted, connected: true })
    }
}

/// It is cheap to clone, and routes share their common beginnings.
#[derive(Clone)]
pub(crate) struct Route(Arc<Leg>);

struct Leg {
    start: Arc<Start>,
    /// `None` for the frames of the start.
    before: Option<Route>,
    clip: Clip,
    end: u64,
    /// The fingerprint of the game at its end. 0 until that has been seen.
    fingerprint: AtomicU32,
}

impl Route {
    /// The first frames of a start; at least one.
    pub(super) fn along(start: &Arc<Start>, frames: u64) -> Self {
        Self::new(start, None, Clip::default(), frames.clamp(1, start.tape.frames))
    }

    pub(super) fn whole(start: &Arc<Start>) -> Self {
        Self::along(start, start.tape.frames)
    }

    pub(super) fn then(&self, clip: Clip) -> Self {
        let end = self.frames() + clip.frames;
        Self::new(self.start(), Some(self.clone()), clip, end)
    }

    fn new(start: &Arc<Start>, before: Option<Self>, clip: Clip, end: u64) -> Self {
        start.moves.fetch_add(1, Ordering::Relaxed);
        Self(Arc::new(Leg { start: Arc::clone(start), before, clip, end, fingerprint: AtomicU32::new(0) }))
    }

    pub(crate) fn start(&self) -> &Arc<Start> {
        &self.0.start
    }

    pub(crate) fn frames(&self) -> u64 {
        self.0.end
    }

    /// Its last move, and the route before that.
    pub(super) fn last(&self) -> Option<(&Self, &Clip)> {
        Some((self.0.before.as_ref()?, &self.0.clip))
    }

    /// The same for all its clones, and for no other route that is alive.
    pub(super) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(super) fn fingerprint(&self) -> u32 {
        self.0.fingerprint.load(Ordering::Relaxed)
    }

    pub(super) fn note_end(&self, fingerprint: u32) {
        self.0.fingerprint.store(fingerprint, Ordering::Relaxed);
    }

    /// Each of its beginnings, from the start's frames alone to itself.
    fn stages(&self) -> Vec<&Self> {
        let mut stages = Vec::from_iter(std::iter::successors(Some(self), |route| route.0.before.as_ref()));
        stages.reverse();
        stages
    }

    pub(crate) fn to_clip(&self) -> Clip {
        let stages = self.stages();
        let mut whole = self.start().tape.excerpt(0..stages[0].frames());
        for stage in &stages[1..] {
            whole.append(&stage.0.clip);
        }
        whole
    }

    /// The route without some of its *detours*: moves after which the game looked just as before them. What does
    /// not show may yet differ, so it has to be tried. `None` if it would gain little.
    pub(super) fn shortcut(&self, random: &mut Rng) -> Option<Self> {
        let stages = self.stages();
        let last_seen =
            HashMap::<u32, usize>::from_iter(stages.iter().map(|stage| stage.fingerprint()).zip(0..));
        let (boldness, mut shorter, mut at) = ([1.0, 0.3, 0.1][random.usize(..3)], stages[0].clone(), 0);
        loop {
            if stages[at].fingerprint() != 0 && random.f32() < boldness {
                at = last_seen[&stages[at].fingerprint()];
            }
            at += 1;
            let Some(&next) = stages.get(at) else { break };
            if shorter.identity() == stages[at - 1].identity() {
                shorter = next.clone();
            } else {
                shorter = shorter.then(next.0.clip.clone());
                shorter.note_end(next.fingerprint());
            }
        }
        shorter.is_much_shorter_than(self).then_some(shorter)
    }

    /// Each change of route makes the old one garbage, so a small gain is not worth it.
    pub(super) fn is_much_shorter_than(&self, other: &Self) -> bool {
        self.frames() + self.frames() / 16 < other.frames()
    }
}

/// One leg after another, or a long route would overflow the stack.
impl Drop for Leg {
    fn drop(&mut self) {
        self.start.moves.fetch_sub(1, Ordering::Relaxed);
        let mut before = self.before.take();
        while let Some(mut leg) = before.and_then(|route| Arc::into_inner(route.0)) {
            before = leg.before.take();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortcut_leaves_out_only_what_has_led_back() {
        let start = Start::new(String::new(), None, &Settings::default(), Clip::idle(5));
        let route = [(10, 7), (20, 8), (40, 7), (80, 0), (160, 0)].iter().fold(
            Route::along(&start, 1),
            |route, press| {
                let route = route.then(Clip::idle(press.0));
                route.note_end(press.1);
                route
            },
        );
        let mut random = Rng::with_seed(0);
        let lengths = std::collections::BTreeSet::from_iter(
            (0..40).map(|_| route.shortcut(&mut random).map(|shortcut| shortcut.frames())),
        );
        assert_eq!(lengths, [None, Some(1 + 10 + 80 + 160)].into());
    }

    #[test]
    fn a_long_route_is_counted_and_freed() {
        let start = Start::new(String::new(), None, &Settings::default(), Clip::idle(5));
        let route = (0..200_000).fold(Route::along(&start, 3), |route, _| route.then(Clip::idle(2)));
        assert_eq!((route.frames(), route.to_clip().frames, start.kept_moves()), (400_003, 400_003, 200_001));
        drop(route);
        assert_eq!(start.kept_moves(), 0);
    }
}
