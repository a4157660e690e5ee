//! The tools that a client sees: their names, their arguments, and the form of an answer.

use std::sync::Arc;

use base64::Engine;
use rmcp::handler::server::common::schema_for_type;
use rmcp::model::{CallToolResult, ContentBlock, JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::session::Session;
use crate::base::text::cut;
use crate::tools::Error;

/// Of one answer. A client pays for every word that it reads.
const MOST_LINES: usize = 60;
const LONGEST_LINE: usize = 400;

pub(super) struct Tool {
    pub(super) name: &'static str,
    about: &'static str,
    /// Whether it leaves the project's files as they are.
    is_read_only: bool,
    schema: fn() -> Arc<JsonObject>,
    run: fn(&mut Session, JsonObject) -> Result<Reply, Error>,
}

#[derive(Default)]
pub(super) struct Reply {
    pub(super) text: String,
    /// As PNG files.
    pub(super) pictures: Vec<Vec<u8>>,
    pub(super) has_failed: bool,
}

macro_rules! tool {
    ($name:ident($arguments:ty), $about:literal) => {
        Tool {
            name: stringify!($name),
            about: $about,
            is_read_only: !matches!(stringify!($name).as_bytes(), b"save"),
            schema: schema_for_type::<$arguments>,
            run: |session, arguments| session.$name(parse::<$arguments>(arguments)?),
        }
    };
}

pub(super) static TOOLS: [Tool; 11] = [
    tool!(list_tests(Tests), "List the project's tests, each with its file and its last verdict."),
    tool!(
        run_tests(Tests),
        "Build the game if need be, and run tests. Gives the totals and a line for each failure."
    ),
    tool!(
        read_failure(Failure),
        "Tell why a test has failed, with the picture of that frame. Runs it if it has not been run."
    ),
    tool!(start_game(Start), "Start the game, paused on frame 0. Any game that was started before ends."),
    tool!(
        play(Lines),
        "Play lines of a replay in the started game, up to the first that fails. Input shows a frame or two later: follow it with <Wait duration=\"2\"/>, or with a <Check> that has `within`."
    ),
    tool!(look(Look), "Show the game's states, the texts and buttons on screen, and its objects."),
    tool!(picture(Window), "Take a picture of the game's window."),
    tool!(undo(Nothing), "Take back the last line that was played."),
    tool!(save(Save), "Write the lines so far as a replay, and try that as a test."),
    tool!(describe(Element), "List the elements that a replay can have, or the attributes of one."),
    tool!(more(Nothing), "Go on with the last answer that was cut short."),
];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Nothing {}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Tests {
    /// Only the tests whose names contain this.
    pub(super) filter: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Failure {
    /// The test's name, or a part of it that no other has.
    pub(super) test: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Start {
    /// The path of a replay to play first. A saved replay includes it.
    pub(super) after: Option<String>,
    /// The path of a suite, to start the game as that does.
    pub(super) suite: Option<String>,
    /// The seed of the game's random streams.
    pub(super) seed: Option<u64>,
    /// The window's size, such as 1280x720.
    pub(super) window: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Lines {
    /// Each is one or more elements, such as <Key key="Space"/> or <Check text="Game over" exists="true" within="5s"/>.
    pub(super) lines: Vec<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Look {
    /// Only the objects with this tag, and their descendants.
    pub(super) tag: Option<String>,
    /// Only the objects whose text contains this.
    pub(super) text: Option<String>,
    /// Only the objects with this component, and their descendants.
    pub(super) with: Option<String>,
    /// Only this component, resource or state.
    pub(super) component: Option<String>,
    /// Only this peer, where there are several games.
    pub(super) peer: Option<String>,
    /// Everything, with the engine's own values.
    pub(super) all: bool,
    /// Give <Check> lines that hold now, to play.
    pub(super) checks: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Window {
    /// Whose window, where there are several games.
    pub(super) peer: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Save {
    /// Its name in the project's folder of replays, such as menus/options.xml.
    pub(super) file: String,
    /// Replace the file if it exists.
    #[serde(default)]
    pub(super) force: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Element {
    /// Such as Click or Check.
    pub(super) element: Option<String>,
}

fn parse<T: DeserializeOwned>(arguments: JsonObject) -> Result<T, Error> {
    serde_json::from_value(arguments.into())
        .map_err(|error| Error::Unsuitable(format!("wrong arguments: {error}")))
}

impl Tool {
    pub(super) fn describe(&self) -> rmcp::model::Tool {
        let hints = ToolAnnotations::new().read_only(self.is_read_only).open_world(false);
        rmcp::model::Tool::new(self.name, self.about, (self.schema)()).with_annotations(hints)
    }

    /// An error is an answer too, so that the client's model can read it.
    pub(super) fn call(&self, session: &mut Session, arguments: JsonObject) -> CallToolResult {
        let reply = (self.run)(session, arguments);
        let Reply { text, pictures, has_failed } = reply.unwrap_or_else(|error| Reply {
            text: error.to_string(),
            has_failed: true,
            ..Reply::default()
        });
        let text = anstream::adapter::strip_str(text.trim_end()).to_string();
        let mut lines = Vec::from_iter(text.lines().map(|line| cut(line, LONGEST_LINE).into_owned()));
        let rest = lines.split_off(lines.len().min(MOST_LINES));
        if !rest.is_empty() {
            lines.push(format!(
                "… and {} more lines. Call `more` for them, or ask for less with a filter.",
                rest.len()
            ));
        }
        if !rest.is_empty() || self.name == "more" {
            session.untold = rest.join("\n");
        }
        let image = |file: Vec<u8>| {
            ContentBlock::image(base64::engine::general_purpose::STANDARD.encode(file), "image/png")
        };
        let content = [ContentBlock::text(lines.join("\n"))]
            .into_iter()
            .chain(pictures.into_iter().map(image))
            .collect();
        if has_failed { CallToolResult::error(content) } else { CallToolResult::success(content) }
    }
}
