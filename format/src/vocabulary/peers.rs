//! The elements of a replay with peers.

use super::Kind::{Number, Text, Time};
use super::checks::{COMPONENTS, EXCLUDE, MESSAGE, VALUE};
use super::{Content, OBJECT, START, Spec, optional, required};

#[rustfmt::skip]
pub(super) const EVENTS: &[Spec] = &[
    Spec {
        name: "On",
        about: "A strip that one peer plays. The peer starts with the first that names it.",
        groups: &[START, &[required("peer", Text, "The name of one of the suite's peers.")]],
        content: Content::Events(&[]),
    },
    Spec {
        name: "Network",
        about: "Sets what happens to packets between peers from now on. What it does not name stays as it was.",
        groups: &[START, &[
            optional("between", Text, "Two peers, with a comma between. The default is all."),
            optional("latency", Time, "How long a packet takes one way, such as 100ms."),
            optional("jitter", Time, "Up to how much longer it may take."),
            optional("loss", Number, "The share of packets that are lost, from 0 to 1."),
            optional("duplicate", Number, "The share of UDP packets that arrive twice."),
            optional("reorder", Number, "The share of UDP packets that are held back, so that later ones overtake them."),
        ]],
        content: Content::Nothing,
    },
    Spec {
        name: "CheckSame",
        about: "Fails the test unless peers agree on a value, on some objects, or on the whole gameplay state.",
        groups: &[START, &[optional("peers", Text, "Two or more, separated by commas. The default is all that run.")], OBJECT, VALUE, &[
            COMPONENTS,
            EXCLUDE,
            optional("tolerance", Number, "How far numbers may be apart. The default is 0."),
            optional("within", Time, "How long to wait for them to agree."),
            optional("duration", Time, "How long they must then go on agreeing."),
            MESSAGE,
        ]],
        content: Content::Nothing,
    },
    Spec {
        name: "Kill",
        about: "Ends a peer's process at once, as a crash would. Restart starts it again.",
        groups: &[],
        content: Content::Nothing,
    },
];
