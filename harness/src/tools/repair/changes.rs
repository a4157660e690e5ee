//! What a repair has changed, in words.

use std::collections::BTreeSet;

use retake_format::model::{Action, Event, Replay, Start};

use crate::base::text::{cut, sanitize};
use crate::judge::golden;
use crate::judge::outcome::Fault;
use crate::tools::opened::OpenReplay;
use crate::tools::search::Attempt;

const WRITTEN_OUT: &str = "written out with other times, since the strip fails and others may include it";

/// With the same input as was blessed, every difference is the game's.
pub(super) fn in_game(opened: &OpenReplay, first: &Attempt) -> Vec<Fault> {
    golden::baseline_faults(opened.context(), &first.playback.captures, !first.verdict.has_passed())
}

/// Events with a `frame` that have only moved along with the one above get no line.
pub(super) fn in_file(old: &Replay, new: &Replay) -> Vec<String> {
    let mut lines = Vec::new();
    for (before, after) in old.strips.iter().zip(&new.strips) {
        let mut shift = 0;
        let own = before.iter().zip(after).filter(|(before, _)| before.place.file == old.settings.place.file);
        for (before, after) in own {
            let [was, is] = [before.start, after.start].map(|(Start::At(time) | Start::After(time))| time);
            let start = match before.start {
                Start::At(_) => (std::mem::replace(&mut shift, is as i64 - was as i64) != shift)
                    .then(|| format!("frame {was} -> {is}")),
                Start::After(_) => (was != is).then(|| format!("delay {was} -> {is}")),
            };
            let [was, is] = [before, after].map(|event| event.action.least_length());
            let duration = (was != is).then(|| format!("duration {was} -> {is}"));
            let strip = retake_format::changed_include(before, old, new).map(|_| WRITTEN_OUT.to_owned());
            let changes = Vec::from_iter([start, duration, strip].into_iter().flatten());
            lines.extend(
                (!changes.is_empty())
                    .then(|| (before.place, format!("{}: {}", name(before, old), changes.join(", ")))),
            );
        }
    }
    lines.sort();
    lines.into_iter().map(|(_, line)| line).collect()
}

/// Its line, and its element without its times.
fn name(event: &Event, replay: &Replay) -> String {
    let mut action = event.action.clone();
    if let Some(duration) = action.duration_mut() {
        *duration = 1;
    }
    let element = retake_format::event_to_xml(Start::After(0), &action, replay.settings.fps)
        .replace(" duration=\"1\"", "");
    let element = sanitize(&cut(element.split_inclusive('>').next().unwrap_or_default(), 70));
    if event.place.line == 0 { element } else { format!("line {}, {element}", event.place.line) }
}

fn is_counted(action: &Action) -> bool {
    action.is_check() && !matches!(action, Action::Baseline(_))
}

pub(super) fn checks_to_pass(replay: &Replay) -> u64 {
    replay.check_count()
        - replay.events().filter(|event| matches!(event.action, Action::Baseline(_))).count() as u64
}

/// How many checks a run has begun before it failed, without the one that has.
pub(super) fn checks_passed(replay: &Replay, attempt: &Attempt) -> usize {
    let checks = BTreeSet::from_iter(
        replay.events().filter(|event| is_counted(&event.action)).map(|event| event.place),
    );
    let began = Vec::from_iter(attempt.began.iter().filter(|(place, _)| checks.contains(place)));
    let Some(cause) = attempt.cause() else { return began.len() };
    let Some(at) = began.iter().rposition(|(place, _)| Some(*place) == cause.place()) else {
        return began.len();
    };
    at + began[at + 1..].iter().filter(|(_, since)| *since < cause.frame()).count()
}
