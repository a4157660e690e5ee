//! The elements that look at the game's state, or change it.

use super::Kind::{Choice, Flag, Integer, Number, Numbers, Text, Time, TimeOrRest, Whole};
use super::{Attribute, Content, LEVELS, OBJECT, START, Spec, optional, required};

pub(super) const MESSAGE: Attribute = optional("message", Text, "Your own words, shown with a failure.");
const GOLDEN: Attribute = required("name", Text, "The golden file's name, without folder or ending.");

pub(super) const COMPONENTS: Attribute =
    optional("components", Text, "Covers only these types, separated by commas.");
pub(super) const EXCLUDE: Attribute =
    optional("exclude", Text, "Leaves out these types or Type.field names, separated by commas.");

pub(super) const VALUE: &[Attribute] = &[
    optional("component", Text, "The type of one of the object's components."),
    optional("resource", Text, "The type of a resource."),
    optional("state", Text, "The type of a Bevy state."),
    optional(
        "property",
        Text,
        "A path into the component or resource: translation.x, items[2].name, stock[Wood].",
    ),
];

const OF_VALUES: &[Attribute] = &[
    optional("equals", Text, "The value is this, read as the value's own type."),
    optional("not", Text, "The value is anything but this."),
    optional("above", Number, "The number is greater than this."),
    optional("below", Number, "The number is less than this."),
    optional("min", Number, "The number is this or greater."),
    optional("max", Number, "The number is this or less."),
    optional("contains", Text, "The text has this in it, or the list has this element."),
    optional("matches", Text, "This regular expression is found in the value."),
    optional("finite", Flag, "Whether no number in the value is NaN or infinite."),
    optional("tolerance", Number, "How far numbers may be from equals or not. The default is 0."),
];

#[rustfmt::skip]
const OF_SUBJECTS: &[Attribute] = &[
    optional("exists", Flag, "Whether the object, component, resource or state is there."),
    optional("count", Whole, "Exactly this many objects match, or items are in the collection."),
    optional("count-min", Whole, "At least this many objects match, or items are in the collection."),
    optional("count-max", Whole, "At most this many objects match, or items are in the collection."),
    optional("visible", Flag, "Whether the object and all its ancestors are shown."),
    optional("enabled", Flag, "Whether the object takes input, and is not greyed out."),
    optional("in-view", Flag, "Whether a player could see it: not transparent, clipped, off screen or of no size."),
    optional("minus", Text, "Subtracts the number that a Remember of this name kept."),
    optional("same-as", Text, "The value is the one that a Remember of this name kept."),
    optional("differs-from", Text, "The value is not the one that a Remember of this name kept."),
    optional("each", Flag, "Checks every matching object; there must be one at least."),
];

const STAYS_MET: Attribute = optional("duration", Time, "How long the conditions must stay met to count.");

const OF_SIGNALS: &[Attribute] = &[
    optional("exists", Flag, "With false, there may have been no match so far."),
    optional("count", Whole, "There have been exactly this many matches so far."),
    optional("count-min", Whole, "There have been at least this many matches so far."),
    optional("count-max", Whole, "There have been at most this many matches so far."),
    optional("within", Time, "How long to wait for that."),
    MESSAGE,
];

const SELECTION: &[Attribute] =
    &[COMPONENTS, EXCLUDE, optional("precision", Whole, "Rounds numbers to this many decimals.")];

#[rustfmt::skip]
pub(super) const CHECKS: &[Spec] = &[
    Spec {
        name: "Check",
        about: "Fails the test unless an object, a value or a state meets all the conditions.",
        groups: &[START, OBJECT, VALUE, OF_VALUES, OF_SUBJECTS, &[
            optional("within", Time, "How long to wait for the conditions to be met."),
            optional("duration", TimeOrRest, "How long they must then stay met; rest means to the replay's end, and always the same but only while the subject exists."),
            optional("recorded", Flag, "A mark has written it, so blessing may refresh its value."),
            MESSAGE,
        ]],
        content: Content::Nothing,
    },
    Spec {
        name: "Until",
        about: "Repeats the events inside it until the conditions are met, and fails if they never are.",
        groups: &[START, OBJECT, VALUE, OF_VALUES, OF_SUBJECTS, &[
            optional("within", Time, "How long to go on. The default is 10s."),
            STAYS_MET,
            MESSAGE,
        ]],
        content: Content::Events(&[]),
    },
    Spec {
        name: "If",
        about: "Plays the events inside it if the conditions are met, and passes over them otherwise.",
        groups: &[START, OBJECT, VALUE, OF_VALUES, OF_SUBJECTS, &[
            optional("within", Time, "How long to wait for the conditions before passing over."),
            STAYS_MET,
            MESSAGE,
        ]],
        content: Content::Events(&[]),
    },
    Spec {
        name: "CheckLayout",
        about: "Fails for text that spills, is cut off or lacks letters, and for buttons that overlap or are out of reach.",
        groups: &[START, OBJECT, &[
            optional("exclude", Text, "Leaves out the objects with these tags, or with components written as [Type]."),
            optional("within", Time, "How long to wait for the layout to be sound."),
            MESSAGE,
        ]],
        content: Content::Nothing,
    },
    Spec {
        name: "CheckLeaks",
        about: "Plays the events inside it, and fails if more entities, observers or assets are left than there were.",
        groups: &[START, &[
            optional("exclude", Text, "Leaves out these tags, types or observers, or all entities, observers or assets."),
            optional("within", Time, "How long the game has to tidy up. The default is 2s."),
            MESSAGE,
        ]],
        content: Content::Events(&[]),
    },
    Spec {
        name: "Remember",
        about: "Keeps a value, or a count of objects, for a later Check to compare with.",
        groups: &[START, &[required("name", Text, "What same-as, differs-from and minus call it.")], OBJECT, VALUE],
        content: Content::Nothing,
    },
    Spec {
        name: "CheckLog",
        about: "Looks for a line in the game's log, after the one that the last CheckLog found.",
        groups: &[START, &[
            optional("contains", Text, "The line has this text in it."),
            optional("matches", Text, "This regular expression is found in the line."),
            optional("level", Choice(LEVELS), "The line has this level or a worse one."),
            optional("exists", Flag, "With false, no such line may have been logged so far."),
            optional("within", Time, "How long to wait for the line."),
            MESSAGE,
        ]],
        content: Content::Nothing,
    },
    Spec {
        name: "CheckMessage",
        about: "Looks for one of the game's messages or events, after the one that the last CheckMessage found.",
        groups: &[START, &[
            required("type", Text, "The type of the message or event."),
            optional("property", Text, "A path into it: amount, position.x."),
        ], OF_VALUES, OF_SIGNALS],
        content: Content::Nothing,
    },
    Spec {
        name: "CheckSound",
        about: "Looks for a sound that the game has played, after the one that the last CheckSound found.",
        groups: &[START, &[optional("path", Text, "The sound's asset path, or its last parts: hit.ogg.")], OF_SIGNALS],
        content: Content::Nothing,
    },
    Spec {
        name: "CheckClipboard",
        about: "Fails the test unless the text on the test's own clipboard meets all the conditions.",
        groups: &[START, OF_VALUES, &[optional("within", Time, "How long to wait for that."), MESSAGE]],
        content: Content::Nothing,
    },
    Spec {
        name: "Call",
        about: "Runs a step or a check that the game has written in Rust. Its argument is RON inside the element.",
        groups: &[START, &[
            required("name", Text, "The name that the game has registered it under."),
            optional("within", Time, "How long to try again while it gives an error."),
            MESSAGE,
        ]],
        content: Content::Text,
    },
    Spec {
        name: "Restart",
        about: "Ends the game, unless it has quit, and starts it again with the same user data.",
        groups: &[&[optional("date", Text, "When it starts again, such as 2026-03-05T09:00:00Z. By default, time goes on.")]],
        content: Content::Nothing,
    },
    Spec {
        name: "CheckExit",
        about: "Expects the game to quit.",
        groups: &[START, &[
            optional("code", Integer, "Its exit code. The default is 0."),
            optional("within", Time, "How long to wait for that. The default is 10s."),
            MESSAGE,
        ]],
        content: Content::Nothing,
    },
    Spec {
        name: "Snapshot",
        about: "Compares the game's state, as text, with a golden file.",
        groups: &[START, &[
            GOLDEN,
            optional("kind", Choice(&["state", "layers"]), "Reflected values (the default), or the drawing order."),
        ], OBJECT, SELECTION],
        content: Content::Nothing,
    },
    Spec {
        name: "CheckHash",
        about: "Compares a hash of the game's state with the one written here.",
        groups: &[START, OBJECT, SELECTION, &[optional("equals", Text, "The hash, which blessing fills in.")]],
        content: Content::Nothing,
    },
    Spec {
        name: "Screenshot",
        about: "Compares the rendered frame with a golden picture.",
        groups: &[START, &[GOLDEN], OBJECT, &[
            optional("region", Numbers(4), "The part to keep: x, y, width, height in logical pixels."),
            optional("mask", Text, "What to blank out: tags, components as [Type], or x, y, width, height."),
            optional("compare", Choice(&["pixels", "histogram"]), "Pixel by pixel (the default), or by colours alone."),
            optional("tolerance", Whole, "The levels by which a colour channel may differ. The default is 2."),
            optional("outliers", Whole, "How many pixels may differ by more. The default is 0."),
            optional("distance", Number, "How far the histograms may be apart, from 0 to 1. The default is 0.0001."),
        ]],
        content: Content::Nothing,
    },
    Spec {
        name: "Baseline",
        about: "Compares the gameplay, looks and sounds of every frame, from here to the end, with its history in a golden file.",
        groups: &[START, &[
            optional("every", Time, "The time between two samples. The default is one frame."),
            COMPONENTS,
            optional("exclude", Text, "Leaves out these types, Type.field names or [Type] objects, separated by commas."),
            optional("strict", Flag, "Fails on anything new or renamed, too."),
            optional("looks", Flag, "With false, leaves out images, colours, layout and objects that are only scenery."),
            optional("sounds", Flag, "With false, leaves out sounds."),
            optional("name", Text, "The golden file's name, without folder or ending. The default is state."),
        ]],
        content: Content::Nothing,
    },
    Spec {
        name: "Checksums",
        about: "Checksums of the gameplay state from here to the end, which a player's recording or blessing writes.",
        groups: &[START, &[
            optional("version", Choice(&["1", "2"]), "Which algorithm made them. The default is 1."),
            optional("every", Time, "The time between two of them. The default is 1s."),
            optional("bytes", Whole, "How wide blessing writes each, from 1 to 8. The default is 4."),
        ]],
        content: Content::Text,
    },
    Spec {
        name: "Watch",
        about: "Draws a value's curve in the report, from here to the end. It never fails a test.",
        groups: &[START, &[optional("name", Text, "The curve's title.")], OBJECT, VALUE],
        content: Content::Nothing,
    },
];

#[rustfmt::skip]
pub(super) const SETTERS: &[Spec] = &[
    Spec {
        name: "Seed",
        about: "Seeds the random streams anew.",
        groups: &[START, &[
            required("value", Whole, "The new seed."),
            optional("stream", Text, "Seeds only the stream with this name."),
        ]],
        content: Content::Nothing,
    },
    Spec {
        name: "Delta",
        about: "Gives some frames another time step, as a slow machine would.",
        groups: &[START, &[
            required("seconds", Number, "The time step, in decimals."),
            optional("duration", Time, "How long it applies, unless it holds events. The default is 1 frame."),
        ]],
        content: Content::Events(&[]),
    },
    Spec {
        name: "Set",
        about: "Writes a value into the game, or asks for a change of state.",
        groups: &[START, OBJECT, VALUE, &[required("value", Text, "The new value, read as the old one's type.")]],
        content: Content::Nothing,
    },
    Spec {
        name: "Send",
        about: "Sends one of the game's reflected messages or events, written as RON inside the element.",
        groups: &[START, &[required("type", Text, "The type of the message or event.")]],
        content: Content::Text,
    },
];
