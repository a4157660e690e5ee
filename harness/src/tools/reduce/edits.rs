//! The ways to make a replay smaller. Each leaves the times of the other events as they are, where it can.

use std::ops::Range;

use retake_format::model::{Action, Event, Locator, PointerTarget, Replay, Start, StripId};

use crate::tools::timing::{self, Layout, events_mut};

/// An event, by its strip and its index there.
pub(super) type Position = (StripId, usize);

/// How long a shortened replay is played on, in case its failure has not moved up with the rest.
const SPARE_SECONDS: u64 = 2;

/// As they would be written: a strip that is included twice counts twice.
pub(crate) fn event_count(replay: &Replay) -> u64 {
    let mut counts = vec![0_u64; replay.strips.len()];
    for id in timing::strips(replay) {
        let inside = |event: &Event| event.children.map_or(0, |children| counts[children.0 as usize]);
        counts[id.0 as usize] =
            replay.strip(id).iter().fold(0, |sum, event| inside(event).saturating_add(sum + 1));
    }
    counts[0]
}

fn retain(replay: &mut Replay, strip: StripId, keeps: impl Fn(usize, &Event) -> bool) {
    let verdicts =
        Vec::from_iter(replay.strip(strip).iter().enumerate().map(|(index, event)| keeps(index, event)));
    if verdicts.contains(&false) {
        let layout = Layout::of(replay);
        let kept = layout.spans(strip).iter().zip(&verdicts).filter(|(_, is_kept)| **is_kept);
        let (starts, mut verdicts) = (Vec::from_iter(kept.map(|(span, _)| span.start)), verdicts.iter());
        events_mut(replay, strip).retain(|_| verdicts.next() == Some(&true));
        timing::arrange(replay, strip, &starts);
    }
}

pub(super) fn remove(replay: &mut Replay, strip: StripId, indexes: Range<usize>) {
    retain(replay, strip, |index, _| !indexes.contains(&index));
}

/// Removes these events, and has the later ones move up by the time from the first one's start to the next one's.
pub(super) fn close_up(replay: &mut Replay, strip: StripId, indexes: Range<usize>) {
    let spans = Layout::of(replay).spans(strip).to_vec();
    let (from, to) = (spans[indexes.start].start, spans.get(indexes.end).map_or(0, |next| next.start));
    remove(replay, strip, indexes);
    cut(replay, strip, from..to.max(from), false);
}

/// Removes an event and the time for which it lasts.
pub(super) fn cut_out(replay: &mut Replay, (strip, index): Position) {
    let span = Layout::of(replay).spans(strip)[index].clone();
    remove(replay, strip, index..index + 1);
    cut(replay, strip, span, false);
}

/// Removes an event as deleting its line does: what has a `delay` then counts from the event before.
pub(super) fn strike(replay: &mut Replay, (strip, index): Position) {
    events_mut(replay, strip).remove(index);
}

/// Makes one press of this and the next one of its keys, if that starts just as this ends.
pub(super) fn join(replay: &mut Replay, (strip, index): Position) {
    let (spans, events) = (Layout::of(replay).spans(strip).to_vec(), replay.strip(strip));
    let keys = |at: usize| match &events[at] {
        Event { action: Action::Key(press), children: None, .. } => Some(&press.keys),
        _ => None,
    };
    let goes_on =
        |at: &usize| keys(*at).is_some() && keys(*at) == keys(index) && spans[*at].start == spans[index].end;
    let Some(next) = (index + 1..events.len()).find(goes_on) else { return };
    remove(replay, strip, next..next + 1);
    change(replay, (strip, index), |event| {
        timing::stretch(event, |offset| {
            if offset < spans[index].end - spans[index].start {
                offset
            } else {
                spans[next].end - spans[index].start
            }
        })
    });
}

/// Removes these events from all strips.
pub(crate) fn remove_where(replay: &mut Replay, goes: impl Fn(&Event) -> bool) {
    for strip in timing::strips(replay) {
        retain(replay, strip, |_, event| !goes(event));
    }
    prune(replay);
}

/// Takes a stretch of time out of a strip. What lies wholly inside it goes too if `with_events`, and else moves up to
/// its start.
pub(super) fn cut(replay: &mut Replay, strip: StripId, stretch: Range<u64>, with_events: bool) {
    if with_events {
        let layout = Layout::of(replay);
        let is_inside = |span: &Range<u64>| stretch.contains(&span.start) && span.end <= stretch.end;
        retain(replay, strip, |index, _| !is_inside(&layout.spans(strip)[index]));
    }
    let warp = |time: u64| time - (time.clamp(stretch.start, stretch.end) - stretch.start);
    let old_starts = Vec::from_iter(Layout::of(replay).spans(strip).iter().map(|span| span.start));
    for (event, &start) in events_mut(replay, strip).iter_mut().zip(&old_starts) {
        timing::stretch(event, |offset| warp(start + offset) - warp(start));
    }
    timing::arrange(replay, strip, &Vec::from_iter(old_starts.into_iter().map(warp)));
    if strip == StripId::ROOT {
        let settings = &mut replay.settings;
        settings.frames =
            settings.frames.min(warp(settings.frames) + SPARE_SECONDS * u64::from(settings.fps));
    }
}

/// Changes one event, and keeps all starts.
pub(super) fn change(replay: &mut Replay, (strip, index): Position, change: impl FnOnce(&mut Event)) {
    let starts = Vec::from_iter(Layout::of(replay).spans(strip).iter().map(|span| span.start));
    change(&mut events_mut(replay, strip)[index]);
    timing::arrange(replay, strip, &starts);
}

/// Puts the events inside one in its place.
pub(super) fn hoist(replay: &mut Replay, (strip, index): Position) {
    let (layout, outer) = (Layout::of(replay), replay.strip(strip)[index].clone());
    let Some(children) = outer.children else { return };
    let mut starts = Vec::from_iter(layout.spans(strip).iter().map(|span| span.start));
    let from = starts[index];
    starts.splice(index..=index, layout.spans(children).iter().map(|span| from + span.start));
    let mut inner = replay.strip(children).to_vec();
    let are_side_by_side = layout.is_parallel(children) || layout.is_parallel(strip);
    for (number, event) in inner.iter_mut().enumerate() {
        if are_side_by_side || number == 0 && matches!(outer.start, Start::At(_)) {
            event.start = Start::At(0);
        }
    }
    events_mut(replay, strip).splice(index..=index, inner);
    timing::arrange(replay, strip, &starts);
}

/// Makes a press of a mouse button a click of the object that `name` finds.
pub(super) fn click_by_name(replay: &mut Replay, position: Position, name: &Locator) {
    let patience = replay.settings.patience();
    let target = PointerTarget::Object { locator: Box::new(name.clone()), at: PointerTarget::CENTRE };
    let (strip, index) = position;
    let mut starts = Vec::from_iter(Layout::of(replay).spans(strip).iter().map(|span| span.start));
    let action = &mut events_mut(replay, strip)[index].action;
    *action = match *action {
        Action::Click { button, count, .. } => Action::Click { target, button, count, within: patience },
        Action::Mouse { button, .. } => {
            // A click takes a frame to move there.
            starts[index] = starts[index].saturating_sub(1);
            Action::Click { target, button, count: 1, within: patience }
        }
        _ => return,
    };
    timing::arrange(replay, strip, &starts);
}

/// For each click of the replay's own that begins too soon after another: its index, and by how many frames.
pub(super) fn races(replay: &Replay) -> Vec<(usize, u64)> {
    let (layout, mut free_from) = (Layout::of(replay), 0);
    let events = replay.strip(StripId::ROOT).iter().zip(layout.spans(StripId::ROOT)).enumerate();
    let mut clicks =
        Vec::from_iter(events.filter(|(_, (event, _))| matches!(event.action, Action::Click { .. })));
    clicks.sort_by_key(|(_, (_, span))| span.start);
    let early = clicks.into_iter().map(|(index, (_, span))| {
        (index, std::mem::replace(&mut free_from, span.end).saturating_sub(span.start))
    });
    early.filter(|(_, frames)| *frames > 0).collect()
}

/// Puts each of those off until the click before has ended, along with all that follows it.
pub(super) fn take_turns(replay: &mut Replay) {
    for _ in 0..replay.strip(StripId::ROOT).len() {
        let Some(&(index, frames)) = races(replay).first() else { break };
        let starts = Vec::from_iter(Layout::of(replay).spans(StripId::ROOT).iter().map(|span| span.start));
        let moved = starts
            .iter()
            .enumerate()
            .map(|(at, &start)| if (start, at) >= (starts[index], index) { start + frames } else { start });
        timing::arrange(replay, StripId::ROOT, &Vec::from_iter(moved));
        replay.settings.frames += frames;
    }
}

/// Has each event follow the one above it, if none begins before that has ended.
pub(super) fn chain(replay: &mut Replay) {
    let spans = Layout::of(replay).spans(StripId::ROOT).to_vec();
    if spans.windows(2).all(|pair| pair[0].end <= pair[1].start) {
        for event in events_mut(replay, StripId::ROOT).iter_mut() {
            event.start = Start::After(0);
        }
        timing::arrange(replay, StripId::ROOT, &Vec::from_iter(spans.iter().map(|span| span.start)));
    }
}

/// Drops what holds nothing any more, and the strips that nothing plays.
pub(super) fn prune(replay: &mut Replay) {
    for strip in timing::strips(replay) {
        let is_empty = Vec::from_iter(replay.strips.iter().map(Vec::is_empty));
        retain(replay, strip, |_, event| {
            // An empty `<On>` still starts its peer.
            matches!(event.action, Action::On { .. })
                || event.children.is_none_or(|children| !is_empty[children.0 as usize])
        });
    }
    let mut is_played = vec![false; replay.strips.len()];
    for strip in timing::strips(replay) {
        is_played[strip.0 as usize] = true;
    }
    for (it, _) in replay.strips.iter_mut().zip(is_played).filter(|(_, is_played)| !is_played) {
        it.clear();
    }
}
