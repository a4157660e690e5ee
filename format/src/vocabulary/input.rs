//! The elements that stand for devices.

use super::Kind::{
    Choice, Flag, Key, MouseButton, Number, Numbers, PadAxis, PadButton, Role, Size, Text, Time, Whole,
};
use super::{Attribute, Content, OBJECT, START, Spec, optional, required};

const HOLDER: Content = Content::Events(&[]);

const HELD: Attribute =
    optional("duration", Time, "How long it lasts, unless it holds events. The default is 1 frame.");
const BUTTON: Attribute = optional("button", MouseButton, "The mouse button. The default is Left.");
const UNIT: Attribute =
    optional("unit", Choice(&["lines", "pixels"]), "Lines of a wheel (the default), or pixels.");
const FINGER: Attribute = optional("id", Whole, "Which finger. The default is 0.");
const PAD: Attribute = optional("pad", Whole, "Which pad. The default is 0.");
const PAD_BUTTON: Attribute = required("button", PadButton, "The button, by Bevy's name or by number.");
const PAD_AXIS: Attribute = required("axis", PadAxis, "The axis, by Bevy's name or by number.");

const POINT: &[Attribute] = &[
    optional("x", Number, "Logical pixels from the window's left edge."),
    optional("y", Number, "Logical pixels from the window's top edge."),
];

const AIM: &[Attribute] = &[
    optional("at", Numbers(2), "Where in the object's box, as fractions of it. The default is 0.5, 0.5."),
    optional("within", Time, "How long to wait for the object. The default is 10s."),
];

const DESTINATION: &[Attribute] = &[
    optional("to-x", Number, "Where it ends, from the left. For a swipe from a point, the default is x."),
    optional("to-y", Number, "Where it ends, from the top. For a swipe from a point, the default is y."),
    optional("to-tag", Text, "The tag of the object on which it ends."),
    optional("to-text", Text, "The whole text of the object on which it ends."),
    optional("to-text-matches", Text, "A regular expression that is found in the text of that object."),
    optional("to-role", Role, "What kind of widget that object is."),
    optional("to-with", Text, "Components that that object has, separated by commas."),
    optional("to-index", Whole, "Picks one of several matches for that object."),
    optional("to-at", Numbers(2), "Where in that object's box, as fractions of it. The default is 0.5, 0.5."),
];

const MOTION: &[Attribute] = &[
    optional("dx", Number, "The horizontal amount on each frame."),
    optional("dy", Number, "The vertical amount on each frame."),
];

#[rustfmt::skip]
pub(super) const PLAYED: &[Spec] = &[
    Spec {
        name: "Key",
        about: "Presses a key or a chord, and releases it.",
        groups: &[START, &[
            required("key", Key, "The physical key (A, 1, Up, Space, KeyA), or several joined by +."),
            HELD,
            optional("logical", Text, "What the key means, where a US layout says otherwise: z, é, Enter, Dead^."),
            optional("text", Text, "What the key types, where that is not its meaning. Empty for nothing."),
            optional("released-as", Text, "What the key means at its release, where that has changed."),
            optional("repeats", Text, "The frames after the press on which the key repeats, separated by spaces."),
        ]],
        content: HOLDER,
    },
    Spec {
        name: "Type",
        about: "Types text on the keyboard, one character on each frame.",
        groups: &[START, &[required("text", Text, "Any Unicode text.")]],
        content: Content::Nothing,
    },
    Spec {
        name: "Compose",
        about: "Types text through an input method, as soon as the game takes such text.",
        groups: &[START, &[
            required("text", Text, "Any Unicode text."),
            optional("within", Time, "How long to wait for a field that takes it. The default is 10s."),
        ]],
        content: Content::Nothing,
    },
    Spec {
        name: "Clipboard",
        about: "Puts text on the test's own clipboard, for the game to paste.",
        groups: &[START, &[required("text", Text, "Any Unicode text. With none, the clipboard is emptied.")]],
        content: Content::Nothing,
    },
    Spec {
        name: "Drop",
        about: "Drops a file on the game's window.",
        groups: &[START, &[required("path", Text, "A file in the project, relative to this one.")]],
        content: Content::Nothing,
    },
    Spec {
        name: "CloseWindow",
        about: "Presses the close button of the game's window.",
        groups: &[START],
        content: Content::Nothing,
    },
    Spec {
        name: "Move",
        about: "Glides the pointer to a point or an object.",
        groups: &[START, POINT, OBJECT, AIM, &[
            optional("duration", Time, "How long the glide takes. The default is 1 frame."),
        ]],
        content: Content::Nothing,
    },
    Spec {
        name: "Mouse",
        about: "Presses a mouse button and releases it; with a Move inside, that is a drag.",
        groups: &[START, POINT, &[BUTTON, HELD]],
        content: HOLDER,
    },
    Spec {
        name: "Click",
        about: "Clicks a point, or an object as soon as it is enabled, at rest and scrolled within reach.",
        groups: &[START, POINT, OBJECT, AIM, &[BUTTON, optional("count", Whole, "2 makes it a double click.")]],
        content: Content::Nothing,
    },
    Spec {
        name: "Drag",
        about: "Presses on a point or an object, carries it to another, and lets go there.",
        groups: &[START, POINT, OBJECT, AIM, DESTINATION, &[
            BUTTON,
            optional("duration", Time, "How long the way takes. The default is 10 frames."),
        ]],
        content: Content::Nothing,
    },
    Spec {
        name: "Scroll",
        about: "Turns the mouse wheel.",
        groups: &[START, MOTION, &[UNIT, HELD]],
        content: HOLDER,
    },
    Spec {
        name: "Look",
        about: "Raw mouse motion, as a first-person camera reads it.",
        groups: &[START, MOTION, &[HELD]],
        content: HOLDER,
    },
    Spec {
        name: "Touch",
        about: "Puts a finger down on a point or an object, and lifts it, perhaps after a swipe.",
        groups: &[START, &[FINGER], POINT, OBJECT, AIM, DESTINATION, &[
            optional("cancelled", Flag, "The system takes the touch away, instead of the finger lifting."),
            HELD,
        ]],
        content: HOLDER,
    },
    Spec {
        name: "PadButton",
        about: "Presses a button of a pad, and releases it.",
        groups: &[START, &[PAD, PAD_BUTTON, optional("value", Number, "How far, from 0 to 1. The default is 1."), HELD]],
        content: HOLDER,
    },
    Spec {
        name: "PadAxis",
        about: "Pushes an axis of a pad, and lets it return to 0.",
        groups: &[START, &[PAD, PAD_AXIS, required("value", Number, "How far, from -1 to 1."), HELD]],
        content: HOLDER,
    },
];

#[rustfmt::skip]
pub(super) const RECORDED: &[Spec] = &[
    Spec {
        name: "MovePath",
        about: "The pointer's positions, as samples such as 0:640,360 642,361 9:700,400.",
        groups: &[START],
        content: Content::Text,
    },
    Spec {
        name: "LookPath",
        about: "Raw mouse motion frame by frame, as samples such as 0:3,-1 2,0.",
        groups: &[START],
        content: Content::Text,
    },
    Spec {
        name: "ScrollPath",
        about: "Wheel motion frame by frame, as samples such as 0:0,1 4:0,1.",
        groups: &[START, &[UNIT]],
        content: Content::Text,
    },
    Spec {
        name: "TouchPath",
        about: "The positions of a finger that a Touch holds down, as samples such as 0:80,300 84,296.",
        groups: &[START, &[FINGER]],
        content: Content::Text,
    },
    Spec {
        name: "PadAxisPath",
        about: "The values of a pad's axis, as samples such as 0:0.25 0.5 30:0.",
        groups: &[START, &[PAD, PAD_AXIS]],
        content: Content::Text,
    },
    Spec {
        name: "PadButtonPath",
        about: "The values of an analogue button, as samples such as 0:0.25 1 30:0.",
        groups: &[START, &[PAD, PAD_BUTTON]],
        content: Content::Text,
    },
    Spec {
        name: "PointerLeave",
        about: "The pointer leaves the window.",
        groups: &[START],
        content: Content::Nothing,
    },
    Spec {
        name: "Focus",
        about: "The window gains or loses the keyboard's focus.",
        groups: &[START, &[required("focused", Flag, "Whether it has the focus from now on.")]],
        content: Content::Nothing,
    },
    Spec {
        name: "Resize",
        about: "The window changes its size.",
        groups: &[START, &[
            required("window", Size, "The new logical size, such as 800x600."),
            optional("scale", Number, "The new scale factor, if that changes too."),
        ]],
        content: Content::Nothing,
    },
    Spec {
        name: "PadConnection",
        about: "A pad is plugged in or pulled out.",
        groups: &[START, &[PAD, required("connected", Flag, "Whether it is there from now on.")]],
        content: Content::Nothing,
    },
    Spec {
        name: "Deltas",
        about: "Recorded time steps in nanoseconds, one for each frame, separated by spaces.",
        groups: &[START],
        content: Content::Text,
    },
];
