//! A replay's timing as the gaps between the starts and ends of its events.
//!
//! Any choice of gaps gives the same events in the same order, so no search among them can reorder a check.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use retake_format::model::{Action, Event, Replay, Role, StripId};
use retake_format::source::Place;

use crate::tools::timing::{self, Layout};

/// The time from one edge of a strip to the next.
#[derive(Clone, Debug)]
pub(super) struct Gap {
    pub(super) strip: StripId,
    /// The file that it is written in, unless that is the replay's own.
    pub(super) shared_file: Option<u32>,
    /// The event whose edge ends the gap, by its index.
    event: usize,
    edge: Edge,
    /// When that edge comes in the original.
    time: u64,
    pub(super) original: u64,
    /// What it may become.
    pub(super) range: RangeInclusive<u64>,
    /// Whether it ends with the start of a check.
    pub(super) is_before_check: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Edge {
    /// It comes when the event's own length says.
    FixedEnd,
    End,
    Start,
}

pub(super) struct Gaps<'a> {
    original: &'a Replay,
    layout: Layout,
    /// Strip by strip, the inner ones first.
    pub(super) all: Vec<Gap>,
}

/// The length of each gap.
pub(super) type Timing = Vec<u64>;

impl Gap {
    pub(super) fn is_free(&self) -> bool {
        self.range.start() < self.range.end()
    }

    pub(super) fn limit(&self, length: i64) -> u64 {
        (length.max(0) as u64).clamp(*self.range.start(), *self.range.end())
    }
}

impl<'a> Gaps<'a> {
    pub(super) fn of(original: &'a Replay) -> Self {
        let layout = Layout::of(original);
        let strips = timing::strips(original).into_iter();
        let all = strips.flat_map(|strip| gaps_of(original, strip, layout.spans(strip))).collect();
        Self { original, layout, all }
    }

    pub(super) fn unchanged(&self) -> Timing {
        self.all.iter().map(|gap| gap.original).collect()
    }

    /// The gaps whose lengths are not the original ones.
    pub(super) fn changed(&self, timing: &[u64]) -> Vec<usize> {
        (0..timing.len()).filter(|index| timing[*index] != self.all[*index].original).collect()
    }

    /// The replay with these gaps. `None` if something would leave the time that a check watches over.
    pub(super) fn apply(&self, timing: &[u64]) -> Option<Replay> {
        let (mut replay, mut layout) = (self.original.clone(), self.layout.clone());
        let mut lengths = timing.iter().copied();
        for gaps in self.all.chunk_by(|one, other| one.strip == other.strip) {
            let lengths = Vec::from_iter(lengths.by_ref().take(gaps.len()));
            self.apply_to_strip(&mut replay, &mut layout, gaps, &lengths)?;
        }
        let (old, new) = (self.layout.length(StripId::ROOT), layout.length(StripId::ROOT));
        if replay.settings.frames >= old.max(1) {
            replay.settings.frames = replay.settings.frames - old + new;
        }
        Some(replay)
    }

    /// Keeps `layout` up to date, for the strips around this one.
    fn apply_to_strip(
        &self,
        replay: &mut Replay,
        layout: &mut Layout,
        gaps: &[Gap],
        lengths: &[u64],
    ) -> Option<()> {
        let strip = gaps[0].strip;
        layout.measure_again(replay, strip);
        let old_spans = self.layout.spans(strip);
        let (mut spans, mut now) = (vec![0..0; old_spans.len()], 0);
        // Old times and new ones, for what happens inside an event.
        let mut anchors = BTreeMap::new();
        for (gap, length) in gaps.iter().zip(lengths) {
            let span = &mut spans[gap.event];
            match gap.edge {
                Edge::Start => (now, span.start) = (now + length, now + length),
                Edge::End => (now, span.end) = (now + length, now + length),
                Edge::FixedEnd => {
                    let present = &layout.spans(strip)[gap.event];
                    let end = span.start + (present.end - present.start);
                    if end < now && replay.strip(strip)[gap.event].action.is_check() {
                        return None;
                    }
                    now = now.max(end);
                }
            }
            anchors.insert(gap.time, now);
        }
        for ((event, old), new) in timing::events_mut(replay, strip).iter_mut().zip(old_spans).zip(&spans) {
            timing::stretch(event, |offset| match old.start + offset {
                time if time >= old.end => new.end - new.start,
                time if time == old.start => 0,
                time => between(&anchors, time).saturating_sub(new.start),
            });
        }
        layout.measure_again(replay, strip);
        timing::arrange_by(layout, replay, strip, &Vec::from_iter(spans.iter().map(|span| span.start)));
        layout.measure_again(replay, strip);
        Some(())
    }

    /// The free gaps that have begun by `frontier`, the latest first, in a variant whose events `began` on these frames.
    ///
    /// Changing an included strip means writing it out, so its gaps count only if the event that has `failed` is in it.
    pub(super) fn leading_to(
        &self,
        frontier: u64,
        timing: &[u64],
        began: &[(Place, u64)],
        failed: Option<Place>,
    ) -> Vec<usize> {
        let mut starts: BTreeMap<Place, Vec<u64>> = BTreeMap::new();
        for (place, frame) in began.iter() {
            starts.entry(*place).or_default().push(*frame);
        }
        let frame = |(gap, length): (&Gap, &u64)| {
            let span = &self.layout.spans(gap.strip)[gap.event];
            let offset = if gap.edge == Edge::Start { 0 } else { span.end - span.start };
            let frames = starts.get(&self.original.strip(gap.strip)[gap.event].place)?.iter();
            frames.map(|start| (start + offset).saturating_sub(*length)).rfind(|frame| *frame <= frontier)
        };
        let is_open = |gap: &Gap| {
            gap.is_free() && gap.shared_file.is_none_or(|file| failed.is_some_and(|place| place.file == file))
        };
        let open = self.all.iter().zip(timing).enumerate().filter(|(_, (gap, _))| is_open(gap));
        let by_frame = BTreeSet::from_iter(open.filter_map(|(index, gap)| Some((frame(gap)?, index))));
        by_frame.into_iter().rev().map(|(_, index)| index).collect()
    }

    /// Maps a frame of the original to that of a variant, whose events `began` on these frames.
    pub(super) fn clock(&self, timing: &[u64], began: &[(Place, u64)]) -> impl Fn(u64) -> u64 + use<> {
        let began = BTreeMap::from_iter(began.iter().copied());
        let (mut anchors, mut shift, mut waited) = (BTreeMap::from([(0, 0)]), 0, 0);
        for (gap, length) in self.all.iter().zip(timing).filter(|(gap, _)| gap.strip == StripId::ROOT) {
            shift += *length as i64 - gap.original as i64;
            let frame = began
                .get(&self.original.strip(gap.strip)[gap.event].place)
                .filter(|_| gap.edge == Edge::Start);
            waited =
                frame.map_or(waited, |frame| frame.saturating_sub(gap.time.saturating_add_signed(shift)));
            anchors.insert(gap.time + waited, (gap.time + waited).saturating_add_signed(shift));
        }
        move |frame| between(&anchors, frame)
    }

    /// The gaps that end with the start of the event at this place. An include with other parameters has its own.
    pub(super) fn before(&self, place: Place) -> impl Iterator<Item = usize> {
        let is_before = move |gap: &Gap| {
            gap.edge == Edge::Start && self.original.strip(gap.strip)[gap.event].place == place
        };
        (0..self.all.len()).filter(move |index| is_before(&self.all[*index]))
    }
}

/// The new time of an old one, by the pairs of times around it.
fn between(anchors: &BTreeMap<u64, u64>, time: u64) -> u64 {
    let (&old, &new) = anchors.range(..=time).next_back().unwrap_or((&0, &0));
    let (width, new_width) =
        anchors.range(time + 1..).next().map_or((1, 1), |next| (next.0 - old, next.1.saturating_sub(new)));
    new + (time - old) * new_width / width
}

fn gaps_of(replay: &Replay, strip: StripId, spans: &[Range<u64>]) -> Vec<Gap> {
    let events = replay.strip(strip);
    let mut edges = Vec::new();
    for (index, (event, span)) in events.iter().zip(spans).enumerate() {
        let end = if timing::is_elastic(event) { Edge::End } else { Edge::FixedEnd };
        edges.push((span.start, Edge::Start, index));
        edges.extend((!span.is_empty()).then_some((span.end, end, index)));
    }
    edges.sort_unstable();

    let (mut gaps, mut held, mut idle_since) = (Vec::<Gap>::new(), 0, 0);
    for (time, edge, index) in edges {
        let (event, before) = (&events[index], gaps.last());
        let original = time - before.map_or(0, |gap| gap.time);
        let is_before_check = edge == Edge::Start && event.action.is_check();
        let follows_check = before.is_some_and(|gap| gap.is_before_check);
        let most = 2 * original
            + u64::from(replay.settings.fps)
            + event.action.within().min(replay.settings.patience() / 2);
        let range = match edge {
            Edge::FixedEnd => original..=original,
            _ if original == 0 && !may_be_put_off(event, edge, follows_check) => 0..=0,
            _ => (original / 3).min(original.saturating_sub(u64::from(replay.settings.fps) / 2))..=most,
        };
        let shared_file = Some(event.place.file).filter(|file| *file != replay.settings.place.file);
        gaps.push(Gap { strip, shared_file, event: index, edge, time, original, range, is_before_check });
        if event.action.role() == Role::Input {
            held +=
                i32::from(edge == Edge::Start && !spans[index].is_empty()) - i32::from(edge != Edge::Start);
            idle_since = gaps.len();
        } else if edge == Edge::Start && begins_with_check(replay, event) && held == 0 {
            // A check that came sooner after the input could pass only because the harm is not yet done.
            for gap in &mut gaps[idle_since..] {
                gap.range = gap.original..=*gap.range.end();
            }
            idle_since = gaps.len();
        }
    }
    gaps
}

fn begins_with_check(replay: &Replay, event: &Event) -> bool {
    let first = event.children.and_then(|children| replay.strip(children).first());
    first.map_or(event.action.is_check(), |first| begins_with_check(replay, first))
}

/// Whether an edge may come later than the one that it now shares its frame with.
fn may_be_put_off(event: &Event, edge: Edge, follows_check: bool) -> bool {
    match &event.action {
        // It would watch over less.
        Action::Check(check) if check.hold.lasts_to_the_end() => false,
        Action::Baseline(_) => false,
        // Checks on one frame say that all of them hold at once.
        action if action.is_check() => action.within() > 0 || !follows_check,
        action => edge == Edge::Start && matches!(action.role(), Role::Input | Role::Container),
    }
}
