//! The elements that hold and describe others.

use super::Kind::{Choice, Flag, Number, Size, Text, Time, WallTime, Whole};
use super::{Attribute, Content, LEVELS, START, Spec, optional, required};

const VERSION: &[Attribute] =
    &[optional("version", Whole, "The version of the format, on a file's root element. The default is 1.")];

/// The children of `<Replay>` that are no events.
pub(crate) const REPLAY_HEAD: &[&str] = &["Option", "Param", "Case", "Cases"];

const OF_CASES: &[Attribute] = &[
    optional("seed", Whole, "The seed of the game's random streams in this case."),
    optional("fps", Whole, "The number of Updates in a second of game time in this case."),
    optional("window", Size, "The window's logical size in this case, such as 1280x720."),
    optional("scale", Number, "The window's scale factor in this case."),
    optional("locale", Text, "The player's language and region in this case, such as de-DE."),
    optional("date", Text, "When the game starts in this case, such as 2026-12-24T18:00:00Z."),
];

#[rustfmt::skip]
pub(super) const EVENTS: &[Spec] = &[
    Spec {
        name: "EventStrip",
        about: "Events with a clock of their own, written inside it or included from another file.",
        groups: &[START, VERSION, &[
            optional("include", Text, "The strip or replay to take the events from, relative to this file."),
            optional("repeat", Whole, "How many times it is played in a row. The default is 1."),
        ]],
        content: Content::Events(&["Param"]),
    },
    Spec {
        name: "Parallel",
        about: "Starts all its children at once, and ends when the last of them has.",
        groups: &[START],
        content: Content::Events(&[]),
    },
    Spec {
        name: "Wait",
        about: "Lets the game run.",
        groups: &[START, &[required("duration", Time, "For how long: frames, or a time such as 1.5s.")]],
        content: Content::Nothing,
    },
];

#[rustfmt::skip]
pub(super) const OTHERS: &[Spec] = &[
    Spec {
        name: "Replay",
        about: "One test: input to play to the game, and checks of what it does.",
        groups: &[VERSION, &[
            optional("seed", Whole, "The seed of the game's random streams. The default is 0."),
            optional("fps", Whole, "The number of Updates in a second of game time. The default is 60."),
            optional("frames", Time, "The replay lasts at least this long."),
            optional("window", Size, "The window's logical size, such as 1280x720."),
            optional("scale", Number, "The window's scale factor. The default is 1."),
            optional("date", Text, "When the game starts, in UTC. The default is 2026-03-04T12:00:00Z."),
            optional("locale", Text, "The player's language and region, such as de-DE. The default is the suite's."),
            optional("rules", Whole, "Tells the game which edition of its rules the replay was made for."),
            optional("timeout", WallTime, "The test fails after this much real time, such as 30s."),
            optional("category", Text, "Names to select the test by, separated by commas."),
            optional("ignore", Text, "Skips the test, for this reason."),
            optional("known-failure", Text, "Expects a check to fail, for this reason."),
            optional("build", Text, "The build of the game that made this recording."),
        ]],
        content: Content::Events(REPLAY_HEAD),
    },
    Spec {
        name: "Case",
        about: "Makes a test of its own of a replay, or of each replay of a suite, with these values.",
        groups: &[&[required("name", Text, "The last part of the test's name.")], OF_CASES],
        content: Content::Only(&["Param", "Option"]),
    },
    Spec {
        name: "Cases",
        about: "Makes a case of each file that a pattern finds.",
        groups: &[&[
            required("files", Text, "A path relative to this file, in which * stands for any part of a name."),
            required("param", Text, "The parameter that gets each file's name, without its ending."),
        ], OF_CASES],
        content: Content::Only(&["Param", "Option"]),
    },
    Spec {
        name: "Option",
        about: "A setting that the game can read as it starts.",
        groups: &[&[required("name", Text, "The setting's name."), required("value", Text, "Its value.")]],
        content: Content::Nothing,
    },
    Spec {
        name: "Param",
        about: "Declares a parameter of a strip or a replay, or gives one a value in an include or a case.",
        groups: &[&[
            required("name", Text, "The file uses it as ${name}."),
            optional("default", Text, "Where it is declared: the value when none is given."),
            optional("value", Text, "In an including element or a case: the value to use."),
        ]],
        content: Content::Nothing,
    },
    Spec {
        name: "Suite",
        about: "A set of replays, and how to start the game for them.",
        groups: &[VERSION, &[
            optional("name", Text, "The first part of its tests' names. The default is the file's name."),
            optional("timeout", WallTime, "The real-time limit for replays that set none, such as 30s."),
            optional("game", Text, "The executable to run, relative to this file."),
            optional("fail-on-log", Choice(LEVELS), "A log line of this level or worse fails the test."),
            optional("gpu", Flag, "Starts the renderer for every replay."),
            optional("display", Flag, "Plays each replay in a real window."),
            optional("render-world", Choice(&["auto", "always"]),
                "Whether Bevy's render world runs when it is seen to be needed (the default), or on every frame."),
            optional("tasks", Choice(&["frames", "threads"]),
                "Whether background tasks run between frames (the default) or freely on threads."),
            optional("pace", Choice(&["fast", "real"]), "As fast as possible (the default), or in real time."),
            optional("network", Choice(&["loopback", "real"]),
                "Whether the game reaches only this machine (the default), or the world."),
            optional("system-order", Choice(&["added", "engine"]),
                "Whether unordered systems run as they were added (the default), or in Bevy's own order."),
            optional("locale", Text, "The player's language and region, such as de-DE. The default is en-US."),
            optional("time-zone", Text, "The player's time zone, such as Europe/Berlin. The default is UTC."),
            optional("serial", Flag, "Runs one test at a time."),
            optional("window", Size, "The window's logical size in replays that set none, such as 390x844."),
            optional("scale", Number, "The window's scale factor in those replays."),
            optional("touch", Flag, "Plays each Click as a finger's tap."),
        ]],
        content: Content::Only(&["Replays", "Arg", "Env", "UserData", "Peer", "Skip", "AllowLog", "Case", "Cases"]),
    },
    Spec {
        name: "Peer",
        about: "How to start one of the games of a multiplayer test.",
        groups: &[&[
            required("name", Text, "What replays call it."),
            optional("game", Text, "Its executable, relative to this file. The default is the suite's."),
            optional("bin", Text, "Its binary in the game's Cargo workspace, such as a server."),
        ]],
        content: Content::Only(&["Arg", "Env", "UserData"]),
    },
    Spec {
        name: "Skip",
        about: "Replays that are not played on some platforms.",
        groups: &[&[
            required("on", Text, "Some of linux, macos, windows and web, with commas between."),
            optional("path", Text, "A replay or a folder of them, relative to this file. The default is all."),
            required("reason", Text, "Why. The reports show it."),
        ]],
        content: Content::Nothing,
    },
    Spec {
        name: "AllowLog",
        about: "A known line of the game's log, which fail-on-log and explore let through.",
        groups: &[&[required("matches", Text, "A regular expression that is found in the line.")]],
        content: Content::Nothing,
    },
    Spec {
        name: "Replays",
        about: "Replays that belong to the suite.",
        groups: &[&[required("path", Text, "A replay or a folder of them, relative to this file.")]],
        content: Content::Nothing,
    },
    Spec {
        name: "Arg",
        about: "One command-line argument for the game.",
        groups: &[&[required("value", Text, "The argument, passed exactly as written.")]],
        content: Content::Nothing,
    },
    Spec {
        name: "Env",
        about: "An environment variable for the game.",
        groups: &[&[required("name", Text, "The variable's name."), required("value", Text, "Its value.")]],
        content: Content::Nothing,
    },
    Spec {
        name: "UserData",
        about: "Files that each test finds in its fresh user-data folder.",
        groups: &[&[required("path", Text, "What to copy there, relative to this file.")]],
        content: Content::Nothing,
    },
];
