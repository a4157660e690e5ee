//! Changing when events start and end on the clocks of their strips.

pub(crate) use retake_format::model::Layout;
use retake_format::model::{Action, Channel, Event, Replay, Sample, Start, StripId};

/// The strips that are played, each after those inside it.
pub(crate) fn strips(replay: &Replay) -> Vec<StripId> {
    fn visit(replay: &Replay, id: StripId, is_seen: &mut [bool], order: &mut Vec<StripId>) {
        if !std::mem::replace(&mut is_seen[id.0 as usize], true) {
            let inner = replay.strip(id).iter().filter_map(|event| event.children);
            for children in inner {
                visit(replay, children, is_seen, order);
            }
            order.push(id);
        }
    }
    let mut order = Vec::new();
    visit(replay, StripId::ROOT, &mut vec![false; replay.strips.len()], &mut order);
    order
}

pub(crate) fn events_mut(replay: &mut Replay, id: StripId) -> &mut Vec<Event> {
    &mut replay.strips[id.0 as usize]
}

/// Has the events of a strip start at these times. One that follows another cannot start before that has ended.
pub(crate) fn arrange(replay: &mut Replay, id: StripId, starts: &[u64]) {
    arrange_by(&Layout::of(replay), replay, id, starts);
}

/// As [`arrange`], where the layout is known.
pub(crate) fn arrange_by(layout: &Layout, replay: &mut Replay, id: StripId, starts: &[u64]) {
    let mut last_end = 0;
    for ((event, span), &wanted) in events_mut(replay, id).iter_mut().zip(layout.spans(id)).zip(starts) {
        let from = if layout.is_parallel(id) || matches!(event.start, Start::At(_)) { 0 } else { last_end };
        let (Start::At(time) | Start::After(time)) = &mut event.start;
        *time = wanted.saturating_sub(from);
        last_end = from + *time + (span.end - span.start);
    }
}

/// Whether [`stretch`] can change how long it takes.
pub(crate) fn is_elastic(event: &Event) -> bool {
    event.children.is_none()
        && (matches!(event.action, Action::Path { .. } | Action::Deltas { .. })
            || event.action.clone().duration_mut().is_some())
}

/// Moves what an event does on each frame after its start to another, and likewise its end. `warp` must not fall.
/// What lasts a frame or more still does, unless it only waits.
pub(crate) fn stretch(event: &mut Event, warp: impl Fn(u64) -> u64) {
    let old_length = event.action.least_length();
    if old_length == 0 || !is_elastic(event) {
        return;
    }
    let length = warp(old_length).max(u64::from(!matches!(event.action, Action::Wait { .. })));
    let within = |offset: u64| warp(offset).min(length.saturating_sub(1));
    match &mut event.action {
        Action::Path { channel, samples } => {
            for sample in samples.iter_mut() {
                sample.offset = within(sample.offset);
            }
            if let Some(last) = samples.last_mut() {
                last.offset = length - 1;
            }
            join_samples(*channel, samples, |one, other| one.offset == other.offset);
        }
        Action::Deltas { nanos } => {
            let mut steps = Vec::new();
            for (offset, step) in (1..).zip(nanos.iter()) {
                steps.resize(steps.len().max(warp(offset).min(length) as usize), *step);
            }
            steps.resize(length as usize, nanos[0]);
            *nanos = steps;
        }
        Action::Key(press) => {
            for repeat in &mut press.repeats {
                *repeat = warp(*repeat).min(length);
            }
            press.repeats.retain(|repeat| *repeat > 0);
            press.duration = length;
        }
        other => {
            if let Some(duration) = other.duration_mut() {
                *duration = length;
            }
        }
    }
}

/// Makes one of each run of samples that belong together, at the time of its last. Motion adds up.
pub(crate) fn join_samples(
    channel: Channel,
    samples: &mut Vec<Sample>,
    together: impl Fn(&Sample, &Sample) -> bool,
) {
    let is_motion = matches!(channel, Channel::Look | Channel::Scroll(_));
    samples.dedup_by(|later, kept| {
        let joins = together(kept, later);
        if joins {
            let sum = [0, 1].map(|axis| kept.value[axis] + later.value[axis]);
            *kept = Sample { offset: later.offset, value: if is_motion { sum } else { later.value } };
        }
        joins
    });
}
