//! What `doctor` found, and what to do about it.

use retake_protocol::Swap;

use super::fields::FieldDifference;
use crate::judge::difference::Difference;
use crate::judge::outcome::{Fault, FaultKind, TestContext};
use crate::tools::swaps;

const MOST_OTHER_FIELDS: usize = 5;

pub(super) const WHY_UNPINNED: &str = if cfg!(target_os = "linux") {
    "randomness is pinned only with the `pin-entropy` feature of `retake-hooks`, \
     and only where the C library is not linked statically (`crt-static`, musl).\n\
     With it, `doctor` can tell random numbers from hash-map order. Without it, draw from `ReplayContext::random`"
} else if cfg!(windows) {
    "randomness is pinned only with the `pin-entropy` feature of `retake-hooks`.\n\
     With it, `doctor` can tell random numbers from hash-map order. Without it, draw from `ReplayContext::random`"
} else {
    "`pin-entropy` does not work on this system, only on Linux and Windows, so `doctor` cannot tell random numbers from \
     hash-map order.\nDraw from `ReplayContext::random`, and iterate over a `BTreeMap` or a `Vec`, not over std's `HashMap`"
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    WallClock,
    Randomness,
    HashOrder,
    SystemOrder,
    LoadTiming,
    EntityIds,
    Window,
    /// Runs differ by themselves although entropy is pinned, and not in step with the clock.
    OutsideWorld,
    /// Runs differ by themselves, and entropy is not pinned.
    Unpinned,
}

impl Cause {
    pub(super) fn needs_pinned_entropy(self) -> bool {
        matches!(self, Self::Randomness | Self::HashOrder)
    }

    /// Systems have the same order while recording as in a test.
    pub(super) fn can_spoil_a_recording(self) -> bool {
        self != Self::SystemOrder
    }

    /// What is varied in order to show it.
    pub(super) fn varied(self) -> &'static str {
        match self {
            Self::WallClock => "slower frames",
            Self::Randomness => "other system entropy",
            Self::HashOrder => "other hash seeds",
            Self::SystemOrder => "another order of systems",
            Self::LoadTiming => "later loads and tasks",
            Self::EntityIds => "other entity ids",
            Self::Window => "a real window",
            Self::OutsideWorld | Self::Unpinned => "nothing",
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::WallClock => "the wall clock",
            Self::Randomness => "unseeded randomness",
            Self::HashOrder => "hash-map order",
            Self::SystemOrder => "unordered systems",
            Self::LoadTiming => "load timing",
            Self::EntityIds => "entity ids",
            Self::Window => "something that only a real window or its renderer has",
            Self::OutsideWorld => {
                "something that Retake does not hold still: randomness that is not pinned, a thread that takes no turns, \
                 a file, another program or the network"
            }
            Self::Unpinned => "randomness is not pinned, so probably random numbers or hash-map order",
        }
    }

    pub(super) fn remedy(self) -> &'static str {
        match self {
            Self::WallClock => {
                "take time from the engine (`Res<Time>` in Bevy), not from `Instant` or `SystemTime`.\n\
                 If the value is only shown, keep it out of baselines with `.replayable().leave_out::<T>()`"
            }
            Self::Randomness => {
                "draw from `ReplayContext::random`, or from a generator that it seeds, not from `rand::rng()`.\n\
                 Until then only `pin-entropy` keeps this replay steady, and only on Linux"
            }
            Self::HashOrder => {
                "iterate over a `BTreeMap` or a `Vec`, or sort first; std's `HashMap` and `HashSet` have another \
                 order in each process.\nUntil then only `pin-entropy` keeps this replay steady, and only on Linux"
            }
            Self::SystemOrder => {
                "order them with `.chain()`, `.before()` or `.after()`.\n\
                 A replay keeps one order, but ordinary play does not, and adding a system may change it"
            }
            Self::LoadTiming => {
                "start play only once its assets and tasks are ready, and have the replay wait for that with \
                 `within`.\nA replay finishes them on the same frame each time, but ordinary play does not"
            }
            Self::EntityIds => {
                "do not sort by `Entity`, take its bits, or iterate over a map that is keyed by it.\n\
                 A replay with a <Baseline> has the same ids with and without a window, but one more entity or resource \
                 can shift them"
            }
            Self::Window => {
                "if the value is not part of the gameplay, name it in the baseline's `exclude`.\n\
                 Otherwise give the suite display=\"true\" or render-world=\"always\""
            }
            Self::OutsideWorld => {
                "look at what writes this field: take time from the engine, run background work on its task \
                 pools, and stub outside services when the game is replayed.\n\
                 `pin-entropy` does not reach a generator that reads /dev/urandom or asks the processor: \
                 seed it from `ReplayContext::random`"
            }
            Self::Unpinned => WHY_UNPINNED,
        }
    }
}

pub(super) struct Finding {
    pub(super) cause: Cause,
    pub(super) difference: Difference,
    /// Those that differ at that frame, the likeliest culprit first.
    pub(super) fields: Vec<FieldDifference>,
    /// Those that make the runs differ by themselves.
    pub(super) swaps: Vec<Swap>,
}

impl Finding {
    pub(super) fn field(&self) -> Option<String> {
        self.fields.first().map(|first| first.address.field())
    }

    pub(super) fn to_fault(&self, context: TestContext<'_>) -> Fault {
        let frame = self.difference.frame;
        let fault =
            Fault::new(FaultKind::Unrepeatable, format!("runs first differ at {}", context.moment(frame)));
        let mut fault = match self.fields.split_first() {
            Some((first, others)) => with_fields(fault, first, others),
            None => fault
                .fact("difference", self.difference.what)
                .fact("field", "none that is reflected or that differed again"),
        };
        fault = fault.fact("cause", self.cause.name());
        fault = swaps::name(fault, &self.swaps);
        fault.help(self.cause.remedy()).step(context.inspect_step(frame))
    }
}

fn with_fields(fault: Fault, first: &FieldDifference, others: &[FieldDifference]) -> Fault {
    let [one, other] = first.values.each_ref().map(|value| value.as_deref().unwrap_or("absent"));
    let name = |field: &FieldDifference| match &field.address.object {
        Some(object) => format!("{object} {}", field.address.field()),
        None => field.address.field(),
    };
    let more = others.len().checked_sub(MOST_OTHER_FIELDS).filter(|more| *more > 0);
    let others =
        others.iter().take(MOST_OTHER_FIELDS).map(name).chain(more.map(|more| format!("and {more} more")));
    fault
        .facts("object", &first.address.object)
        .facts("field", Some(first.address.field()).filter(|field| !field.is_empty()))
        .fact("one run", one)
        .fact("another", other)
        .facts("written at", &first.changed_by)
        .facts("also", others)
}
