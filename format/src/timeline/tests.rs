//! Holds the timeline against a naive model: one that works out each event's frames from the top down,
//! trying every frame in turn, with no queue and no state carried between frames.

use super::*;
use crate::model::Settings;

/// A `Wait` stands for any event with a duration, and a `CheckExit` for one that waits `within` frames.
fn lengths(action: &Action) -> (u64, u64) {
    match action {
        Action::Wait { duration } => (0, *duration),
        Action::CheckExit { within, code, .. } => (*within, *code as u64),
        _ => (0, 0),
    }
}

/// Line, start and end.
type Played = (u32, u64, u64);

#[derive(Default)]
struct Recorder {
    frame: u64,
    played: Vec<Played>,
}

impl Executor for Recorder {
    type Active = ();

    fn begin(&mut self, _: &DueEvent<'_>) {}

    fn play(&mut self, (): &mut (), due: &DueEvent<'_>) -> Progress {
        let (wait, duration) = lengths(&due.event.action);
        match self.frame - due.started {
            age if age < wait => Progress::Waiting,
            age if age < wait + duration => Progress::Running,
            _ => Progress::Ended,
        }
    }

    fn end(&mut self, (): (), due: &DueEvent<'_>) {
        self.played.push((due.event.place.line, due.started, self.frame));
    }
}

fn play(replay: &Replay) -> Vec<Played> {
    let (mut timeline, mut recorder) = (Timeline::new(Arc::new(replay.clone())), Recorder::default());
    timeline.play(0, &mut recorder);
    while !timeline.has_ended() {
        recorder.frame += 1;
        timeline.play(recorder.frame, &mut recorder);
    }
    recorder.played
}

/// Plays a strip from `origin`, and gives the frame on which it ends.
fn model(replay: &Replay, id: StripId, parallel: bool, origin: u64, played: &mut Vec<Played>) -> u64 {
    let events = replay.strip(id);
    let mut ends: Vec<Option<u64>> = vec![None; events.len()];
    let mut stopped_frames: Vec<u64> = Vec::new();
    let mut frame = origin;
    while ends.contains(&None) {
        let clock =
            |at: u64| at - origin - stopped_frames.iter().filter(|stopped| **stopped < at).count() as u64;
        let is_due = |index: usize| match events[index].start {
            Start::At(time) => time <= clock(frame),
            Start::After(delay) if parallel || index == 0 => delay <= clock(frame),
            Start::After(delay) => {
                ends[index - 1].is_some_and(|end| end <= frame && clock(end) + delay <= clock(frame))
            }
        };
        let next = (0..events.len()).find(|&index| ends[index].is_none() && is_due(index));
        let Some(index) = next.filter(|_| !stopped_frames.contains(&frame)) else {
            frame += 1;
            continue;
        };
        let event = &events[index];
        let (wait, duration) = lengths(&event.action);
        let end = event.children.map_or(frame + wait + duration, |children| {
            let once = |start, _| model(replay, children, event.action == Action::Parallel, start, played);
            (0..event.action.repeats()).fold(frame, once)
        });
        if !parallel {
            stopped_frames.extend(frame..frame + wait);
        }
        ends[index] = Some(end);
        played.push((event.place.line, frame, end));
    }
    ends.into_iter().flatten().max().unwrap_or(origin)
}

fn random_events(rng: &mut fastrand::Rng, replay: &mut Replay, depth: u32, line: &mut u32) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..rng.usize(0..6) {
        *line += 1;
        let place = Place { line: *line, ..Place::default() };
        let start = match rng.u8(0..4) {
            0 => Start::At(rng.u64(0..12)),
            1 => Start::After(rng.u64(0..4)),
            _ => Start::After(0),
        };
        let action = match rng.u8(0..if depth < 3 { 7 } else { 4 }) {
            0..3 => Action::Wait { duration: rng.u64(0..6) },
            3 => Action::CheckExit { within: rng.u64(0..5), code: rng.i32(0..3), message: None },
            4 => Action::Parallel,
            _ => Action::Strip { repeat: rng.u64(1..4), include: None },
        };
        let children = matches!(action, Action::Parallel | Action::Strip { .. }).then(|| {
            let inside = random_events(rng, replay, depth + 1, line);
            replay.add_strip(inside)
        });
        events.push(Event { place, start, action, children });
    }
    events
}

#[test]
fn every_event_starts_and_ends_when_the_model_says() {
    let mut compared = 0;
    for seed in 0..1500 {
        let mut replay = Replay::new(Settings::default());
        replay.strips[0] = random_events(&mut fastrand::Rng::with_seed(seed), &mut replay, 0, &mut 0);
        let (mut actual, mut expected) = (play(&replay), Vec::new());
        model(&replay, StripId::ROOT, false, 0, &mut expected);
        actual.sort_unstable();
        expected.sort_unstable();
        assert_eq!(actual, expected, "seed {seed}");
        compared += actual.len();
    }
    assert!(compared > 10_000, "only {compared} events were generated");
}

#[test]
fn a_site_names_the_includes_and_no_other_enclosing_element() {
    let at = |file, line| Place { file, line, column: 1 };
    let around = [at(0, 2), at(0, 3), at(1, 5), at(2, 1)];
    assert_eq!(Site::inside(at(2, 7), &around).via, [at(1, 5), at(0, 3)]);
}
