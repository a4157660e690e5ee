//! Which gamepads are there when a replay begins.

use std::collections::{BTreeMap, BTreeSet};

use retake_format::model::{Action, Channel, Layout, Replay, StripId};

use crate::maps::HashMap;

/// For each pad, the time of its first `PadConnection`, and whether that connects it.
type FirstConnections = BTreeMap<u8, (u64, bool)>;

/// The pads that a replay uses, but for those that it connects itself before all else.
pub(super) fn pads_from_the_start(replay: &Replay) -> impl Iterator<Item = u8> + use<> {
    let (mut pads, mut has_connections) = (BTreeSet::new(), false);
    for event in replay.events() {
        if let Action::PadConnection { pad, .. } = event.action {
            has_connections = true;
            pads.insert(pad);
        }
        pads.extend(event.action.channel().and_then(Channel::pad));
    }
    if has_connections {
        let first = first_connections(replay, &Layout::of(replay), StripId::ROOT, &mut HashMap::default());
        pads.retain(|pad| !matches!(first.get(pad), Some((_, true))));
    }
    pads.into_iter()
}

/// `known` has those of the strips that have been looked at, since one may be included many times.
fn first_connections(
    replay: &Replay,
    layout: &Layout,
    strip: StripId,
    known: &mut HashMap<StripId, FirstConnections>,
) -> FirstConnections {
    if let Some(first) = known.get(&strip) {
        return first.clone();
    }
    let mut first = FirstConnections::new();
    for (event, span) in replay.strip(strip).iter().zip(layout.spans(strip)) {
        let own = match (&event.action, event.children) {
            (&Action::PadConnection { pad, connected }, _) => [(pad, (0, connected))].into(),
            (_, Some(inner)) => first_connections(replay, layout, inner, known),
            _ => continue,
        };
        for (pad, (offset, connected)) in own {
            if first.get(&pad).is_none_or(|(earliest, _)| span.start + offset < *earliest) {
                first.insert(pad, (span.start + offset, connected));
            }
        }
    }
    known.entry(strip).or_insert(first).clone()
}
