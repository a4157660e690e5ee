//! Which edits to try, and in what order.

use std::collections::{BTreeMap, BTreeSet};

use retake_format::model::{Action, Channel, Event, PointerTarget, Replay, StripId};

use super::Smallest;
use super::edits::{self, Position};
use crate::tools::timing::{self, Layout};

type Edit = Box<dyn Fn(&mut Replay)>;

/// How much of a replay's end to keep when its middle is cut, in seconds.
const ENDINGS: [u64; 4] = [2, 6, 20, 60];
const RANDOM_SUBSETS: usize = 24;

#[derive(Clone, Copy, Debug)]
pub(super) enum Pass {
    /// What has not begun by the time of the failure.
    Tail,
    /// All checks but the one that fails.
    Checks,
    /// All but the beginning and the end. What is left is short, so these tries are cheap.
    Middle,
    /// Stretches of this many frames, with their events.
    Stretches(u64),
    /// Runs of this many events.
    Runs(usize),
    /// All events of one kind, or of one key.
    Kinds,
    Names,
    /// Each single event, with and without its time.
    Steps,
    /// This many events in a row that only lead back, such as into a menu and out of it.
    Detours(usize),
    /// Presses of one key with no time between them.
    Joins,
    /// Strips, repeats, paths, texts and chords.
    Details,
    /// Up to this many frames of each time in which nothing starts or ends.
    Pauses(u64),
    Holds,
    /// Clicks one after another, as a person would write them.
    Turns,
    /// Events that can go only together. The number seeds the choice.
    Subsets(u64),
}

impl Pass {
    /// Those that take many events out at once.
    pub(super) fn coarse(replay: &Replay) -> Vec<Self> {
        let frames = Layout::of(replay).length(StripId::ROOT);
        let mut passes = vec![Self::Tail, Self::Checks, Self::Names, Self::Middle];
        let events = replay.strips.iter().map(Vec::len).max().unwrap_or(0);
        for level in 1..=events.max(4).next_power_of_two().ilog2() {
            passes.extend([Self::Stretches(frames >> level), Self::Runs(events.div_ceil(1 << level))]);
            passes.extend((level == 2).then_some(Self::Kinds));
        }
        passes
    }

    /// Those that make what is left easier to read.
    pub(super) fn fine(replay: &Replay, seed: u64) -> Vec<Self> {
        let frames = Layout::of(replay).length(StripId::ROOT);
        let mut passes =
            vec![Self::Details, Self::Pauses(u64::MAX), Self::Joins, Self::Detours(2), Self::Detours(3)];
        passes.extend((0..=frames.max(1).ilog2()).rev().map(|power| Self::Pauses(1 << power)));
        passes.extend([Self::Holds, Self::Turns, Self::Subsets(seed)]);
        passes
    }

    /// The last is to be tried first.
    pub(super) fn edits(self, best: &Smallest) -> Vec<Edit> {
        let replay = &best.replay;
        match self {
            Self::Tail => {
                let began = BTreeSet::from_iter(best.began.iter().map(|(place, _)| *place));
                vec![removing(move |event| !began.contains(&event.place))]
            }
            Self::Checks => {
                let failing = best.cause.place();
                // A call may change the game, and a check that waits may be all that keeps the input in step.
                let is_idle = move |event: &Event, may_wait: bool| {
                    Some(event.place) != failing
                        && matches!(
                            event.action,
                            Action::Check(_)
                                | Action::CheckSame(_)
                                | Action::CheckLog(_)
                                | Action::CheckSignal(_)
                                | Action::CheckClipboard(_)
                        )
                        && (may_wait || event.action.within() == 0)
                };
                [false, true].map(|may_wait| removing(move |event| is_idle(event, may_wait))).into()
            }
            Self::Middle => middles(replay),
            Self::Stretches(length) => {
                let starts = (0..Layout::of(replay).length(StripId::ROOT)).step_by(length.max(1) as usize);
                starts.map(|start| cutting(StripId::ROOT, start, start + length, true)).collect()
            }
            Self::Runs(length) => {
                let runs = timing::strips(replay).into_iter().flat_map(|strip| {
                    (0..replay.strip(strip).len()).step_by(length.max(1)).map(move |start| (strip, start))
                });
                runs.map(|(strip, start)| {
                    edit(move |replay| edits::remove(replay, strip, start..start + length))
                })
                .collect()
            }
            Self::Kinds => {
                let kinds =
                    BTreeSet::from_iter(replay.events().filter(|event| event.children.is_none()).map(kind));
                kinds.into_iter().map(|one| removing(move |event| kind(event) == one)).collect()
            }
            Self::Names => names(best),
            Self::Steps => positions(replay).flat_map(|(position, _)| deletions(position)).collect(),
            Self::Detours(length) => {
                let firsts = positions(replay).map(|(position, _)| position);
                firsts
                    .filter(|(strip, index)| index + length < replay.strip(*strip).len())
                    .map(|(strip, index)| {
                        edit(move |replay| edits::close_up(replay, strip, index..index + length))
                    })
                    .collect()
            }
            Self::Joins => positions(replay)
                .map(|(position, _)| edit(move |replay| edits::join(replay, position)))
                .collect(),
            Self::Details => {
                positions(replay).flat_map(|(position, event)| details(position, event)).collect()
            }
            Self::Pauses(most) => pauses(replay, most),
            Self::Holds => positions(replay).flat_map(|(position, event)| shorter(position, event)).collect(),
            Self::Turns => vec![edit(edits::chain), edit(edits::take_turns)],
            Self::Subsets(seed) => {
                let (mut random, places) =
                    (fastrand::Rng::with_seed(seed), replay.events().map(|event| event.place));
                let places = Vec::from_iter(places);
                let subset = |_| {
                    let chosen = Vec::from_iter(
                        (0..random.usize(2..=3)).filter_map(|_| random.choice(&places).copied()),
                    );
                    removing(move |event| chosen.contains(&event.place))
                };
                (0..RANDOM_SUBSETS).map(subset).collect()
            }
        }
    }
}

fn edit(edit: impl Fn(&mut Replay) + 'static) -> Edit {
    Box::new(edit)
}

fn removing(goes: impl Fn(&Event) -> bool + 'static) -> Edit {
    edit(move |replay| edits::remove_where(replay, &goes))
}

fn cutting(strip: StripId, from: u64, to: u64, with_events: bool) -> Edit {
    edit(move |replay| edits::cut(replay, strip, from..to, with_events))
}

fn changing(position: Position, change: impl Fn(&mut Event) + 'static) -> Edit {
    edit(move |replay| edits::change(replay, position, &change))
}

fn positions(replay: &Replay) -> impl Iterator<Item = (Position, &Event)> {
    let of_strip =
        |strip| replay.strip(strip).iter().enumerate().map(move |(index, event)| ((strip, index), event));
    timing::strips(replay).into_iter().flat_map(of_strip)
}

fn deletions(position @ (strip, index): Position) -> [Edit; 4] {
    [
        edit(move |replay| edits::strike(replay, position)),
        edit(move |replay| edits::remove(replay, strip, index..index + 1)),
        edit(move |replay| edits::cut_out(replay, position)),
        edit(move |replay| edits::close_up(replay, strip, index..index + 1)),
    ]
}

fn kind(event: &Event) -> String {
    match &event.action {
        Action::Key(press) => format!("{:?}", press.keys),
        Action::Move { .. } | Action::PointerLeave => format!("{:?}", Channel::Pointer),
        action => match action.channel() {
            Some(channel) => format!("{channel:?}"),
            None => format!("{:?}", std::mem::discriminant(action)),
        },
    }
}

/// The beginning to keep is none, the way through the menus, or an eighth.
fn middles(replay: &Replay) -> Vec<Edit> {
    let (layout, fps) = (Layout::of(replay), u64::from(replay.settings.fps));
    let length = layout.length(StripId::ROOT);
    let events = replay.strip(StripId::ROOT).iter().zip(layout.spans(StripId::ROOT));
    let is_play = |event: &Event| {
        timing::is_elastic(event)
            && matches!(event.action, Action::Key(_) | Action::PadAxis { .. })
            && event.action.least_length() > fps / 4
    };
    let menus = events.filter(|(event, _)| is_play(event)).map(|(_, span)| span.start).min();
    let beginnings = [0, length / 8].into_iter().chain(menus);
    let cuts =
        beginnings.flat_map(|from| ENDINGS.map(|seconds| (from, length.saturating_sub(seconds * fps))));
    let by_gain =
        BTreeSet::from_iter(cuts.filter(|(from, to)| from < to).map(|(from, to)| (to - from, from)));
    by_gain.into_iter().map(|(gain, from)| cutting(StripId::ROOT, from, from + gain, true)).collect()
}

/// One for each press that has a name, and last one for them all.
fn names(best: &Smallest) -> Vec<Edit> {
    let began = BTreeMap::from_iter(best.began.iter().copied());
    let named = positions(&best.replay).filter_map(|(position, event)| {
        let lead = match event.action {
            Action::Mouse { .. } if event.children.is_none() => 0,
            Action::Click { target: PointerTarget::Point(_), .. } => 1,
            _ => return None,
        };
        let pressed = began.get(&event.place)? + lead;
        Some((position, best.pressed.iter().find(|(frame, _)| *frame == pressed)?.1.clone()))
    });
    let named = Vec::from_iter(named);
    let groups = named.chunks(1).chain([&named[..]]).map(<[_]>::to_vec);
    groups
        .map(|group| {
            edit(move |replay| {
                for (at, name) in &group {
                    edits::click_by_name(replay, *at, name);
                }
            })
        })
        .collect()
}

fn details(position: Position, event: &Event) -> Vec<Edit> {
    let becoming = |action: Action| changing(position, move |event| event.action = action.clone());
    let mut edits = Vec::from_iter(match &event.action {
        &Action::Strip { repeat, .. } if repeat > 1 => {
            let fewer = (0..=repeat.ilog2()).map(|power| repeat - (1 << power)).filter(|fewer| *fewer > 1);
            fewer.chain([1]).map(|repeat| becoming(Action::Strip { repeat, include: None })).collect()
        }
        Action::Path { channel, samples } => {
            let coarser = |power: u32| {
                let mut samples = samples.clone();
                timing::join_samples(*channel, &mut samples, |one, other| {
                    one.offset >> power == other.offset >> power
                });
                becoming(Action::Path { channel: *channel, samples })
            };
            let last = samples.last().filter(|_| *channel == Channel::Pointer).map(|last| {
                becoming(Action::Move { target: PointerTarget::Point(last.value), duration: 1, within: 0 })
            });
            (1..=event.action.least_length().max(1).ilog2() + 1).map(coarser).chain(last).collect()
        }
        Action::Type { text } => {
            let characters = Vec::from_iter(text.chars());
            let (half, last) = (characters.len() / 2, characters.len().saturating_sub(1));
            let parts =
                [&characters[1.min(last)..], &characters[..last], &characters[half..], &characters[..half]];
            let parts = parts.into_iter().filter(|part| !part.is_empty());
            parts.map(|part| becoming(Action::Type { text: String::from_iter(part) })).collect()
        }
        Action::Key(press) => {
            let (mut unrepeated, mut alone) = (press.clone(), press.clone());
            unrepeated.repeats.clear();
            alone.keys.drain(..press.keys.len() - 1);
            vec![becoming(Action::Key(alone)), becoming(Action::Key(unrepeated))]
        }
        _ => Vec::new(),
    });
    let can_be_unwrapped = event.children.is_some() && !matches!(event.action, Action::On { .. });
    edits.extend(can_be_unwrapped.then(|| edit(move |replay| edits::hoist(replay, position))));
    edits
}

fn shorter(position: Position, event: &Event) -> Vec<Edit> {
    let length = if timing::is_elastic(event) { event.action.least_length() } else { 0 };
    let lengths =
        [length.saturating_sub(1), length / 2, 1].into_iter().filter(|new| (1..length).contains(new));
    lengths
        .map(|new| changing(position, move |event| timing::stretch(event, |offset| offset.min(new))))
        .collect()
}

fn pauses(replay: &Replay, most: u64) -> Vec<Edit> {
    let layout = Layout::of(replay);
    let of_strip = |strip: StripId| {
        let edges = layout.spans(strip).iter().flat_map(|span| [span.start, span.end]);
        let times = Vec::from_iter(BTreeSet::from_iter(edges.chain([0])));
        let long_enough = times.windows(2).filter(|pair| most == u64::MAX || pair[1] - pair[0] >= most);
        Vec::from_iter(
            long_enough.map(|pair| cutting(strip, pair[0].max(pair[1].saturating_sub(most)), pair[1], false)),
        )
    };
    timing::strips(replay).into_iter().flat_map(of_strip).collect()
}
