//! What the page can ask for. It names tests, and never a path that is written to as it comes.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Ui;
use super::jobs::Tool;
use crate::base::text::sanitize;
use crate::discover::Test;
use crate::tools::Error;
use crate::tools::debugger::Move;
use crate::tools::editor::Step;
use crate::tools::review::Answer;

/// Each `file` is the one that the page takes to be open.
#[derive(Debug, Deserialize)]
#[serde(tag = "order", rename_all = "snake_case")]
pub(super) enum Order {
    Run { tests: BTreeSet<String> },
    Stop,
    Result { test: String },
    Open { test: String },
    Create { name: String },
    Type { file: String, text: String },
    Complete { before: String, after: String },
    Play { file: String },
    Go { file: String, to: Move },
    Add { file: String, peer: Option<String>, step: Step },
    Undo { file: String },
    Reload { file: String },
    Save { file: String },
    SaveAs { file: String, name: String },
    Start { tool: Tool, test: Option<String> },
    Cancel,
    Answer { number: usize, answer: Answer },
}

impl Ui {
    /// Gives the JSON of its answer.
    pub(super) fn obey(&self, order: Order) -> Result<String, Error> {
        let Self { board, editor, jobs, .. } = self;
        let mut answer = Value::Null;
        match order {
            Order::Run { tests } => jobs.run_tests(board, tests),
            Order::Stop => jobs.stop_tests(board),
            Order::Result { test } => {
                return Ok(board.topic(&format!("/result {test}")).unwrap_or(answer.to_string()));
            }
            Order::Open { test } => answer = editor.open(self.test(&test)?)?.into(),
            Order::Create { name } => answer = editor.create(&name)?.into(),
            Order::Type { file, text } => editor.type_text(&file, &text)?,
            Order::Complete { before, after } => answer = json!(editor.complete(&before, &after)),
            Order::Play { file } => editor.play(&file)?,
            Order::Go { file, to } => editor.go(&file, to)?,
            Order::Add { file, peer, step } => editor.add(&file, peer.as_deref(), step)?,
            Order::Undo { file } => editor.undo(&file)?,
            Order::Reload { file } => editor.reload(&file)?,
            Order::Save { file } => editor.save(&file)?,
            Order::SaveAs { file, name } => answer = editor.save_as(&file, &name)?.into(),
            Order::Start { tool, test } => {
                jobs.start_tool(board, tool, test.map(|name| self.test(&name)).transpose()?)
            }
            Order::Cancel => jobs.cancel_tool(board),
            Order::Answer { number, answer } => jobs.answer(board, number, answer),
        }
        Ok(answer.to_string())
    }

    fn test(&self, name: &str) -> Result<Test, Error> {
        let found = self.tester.tests()?.into_iter().find(|test| test.name == name);
        found.ok_or_else(|| Error::Unsuitable(format!("there is no test named {}", sanitize(name))))
    }
}
