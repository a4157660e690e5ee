//! The long work that the page asks for: runs of tests, and tools. One is done at a time, since tools change files.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::sync::{Arc, Condvar, Mutex};
use std::{fs, iter};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::board::Board;
use super::{GLANCE, Ui, topics};
use crate::base::interrupt::{self, Cancel};
use crate::base::parallel::lock;
use crate::base::text::{count, sanitize};
use crate::cli::arguments;
use crate::cli::commands::{Command, CommandLine, doctor, repair, shrink};
use crate::cli::console::Audience;
use crate::discover::Test;
use crate::judge::outcome::{Fault, choice_options};
use crate::tools::Error;
use crate::tools::replay_file::free_name;
use crate::tools::review::{self, Answer, ReviewEvent};
use crate::tools::tester::TestEvent;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Tool {
    Shrink,
    Repair,
    Doctor,
    Review,
}

#[derive(Default)]
pub(super) struct Jobs {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// The tests that wait for their turn, and those that are being played.
    waiting: BTreeSet<String>,
    playing: BTreeSet<String>,
    /// Those of the present run that have not ended. A test that changes meanwhile is also among the waiting.
    in_run: BTreeSet<String>,
    /// Those that have been asked for since the start.
    ever_run: BTreeSet<String>,
    /// Why the last run has stopped.
    error: Option<String>,
    /// The one to use next.
    tool: Option<(Tool, Option<Test>)>,
    run_cancel: Cancel,
    tool_cancel: Cancel,
    /// The number of the question that a review waits on, and its answer once it has one.
    question: Option<(usize, Option<Answer>)>,
}

impl Jobs {
    fn change(&self, board: &Board, change: impl FnOnce(&mut State)) {
        let mut state = lock(&self.state);
        change(&mut state);
        let waiting = Vec::from_iter(state.waiting.union(&state.in_run));
        board.post("run", json!({ "waiting": waiting, "playing": state.playing, "error": state.error }));
        self.changed.notify_all();
    }

    pub(super) fn run_tests(&self, board: &Board, names: BTreeSet<String>) {
        self.change(board, |state| {
            state.ever_run.extend(names.iter().cloned());
            state.waiting.extend(names);
        });
    }

    /// Those whose verdicts are shown, since they may no longer hold.
    pub(super) fn run_again(&self, board: &Board) {
        self.change(board, |state| state.waiting.extend(state.ever_run.clone()));
    }

    pub(super) fn stop_tests(&self, board: &Board) {
        self.change(board, |state| {
            state.waiting.clear();
            state.run_cancel.request();
        });
    }

    pub(super) fn start_tool(&self, board: &Board, tool: Tool, test: Option<Test>) {
        self.change(board, |state| {
            state.tool_cancel.request();
            if !state.in_run.is_empty() {
                Panel::new(board, tool, test.as_ref()).progress("waiting for the tests that are running");
            }
            state.tool = Some((tool, test));
        });
    }

    pub(super) fn cancel_tool(&self, board: &Board) {
        self.change(board, |state| {
            state.tool_cancel.request();
            if let Some((tool, test)) = state.tool.take() {
                Panel::new(board, tool, test.as_ref()).end(Err(Error::INTERRUPTED));
            }
        });
    }

    /// An answer to any but the open question is dropped, so that a double click accepts nothing unseen.
    pub(super) fn answer(&self, board: &Board, number: usize, answer: Answer) {
        self.change(board, |state| {
            if state.question.is_some_and(|(open, _)| open == number) {
                state.question = Some((number, Some(answer)));
            }
        });
    }

    /// `None` if the wait is cancelled.
    fn await_change<T>(&self, mut take: impl FnMut(&mut State) -> Option<T>) -> Option<T> {
        let mut state = lock(&self.state);
        while !interrupt::requested() {
            if let Some(taken) = take(&mut state) {
                return Some(taken);
            }
            state = self.changed.wait_timeout(state, GLANCE).ok()?.0;
        }
        None
    }

    /// Until Ctrl-C.
    pub(super) fn work(&self, ui: &Arc<Ui>) {
        let next = |state: &mut State| {
            let cancel = Cancel::default();
            if let Some(tool) = state.tool.take() {
                state.tool_cancel = cancel.clone();
                return Some((cancel, Some(tool)));
            }
            (state.in_run, state.run_cancel) = (std::mem::take(&mut state.waiting), cancel.clone());
            (!state.in_run.is_empty()).then_some((cancel, None))
        };
        while let Some((cancel, tool)) = self.await_change(next) {
            let displaced = ui.editor.make_way();
            cancel.around(|| match tool {
                Some((tool, test)) => self.use_tool(ui, tool, test.as_ref()),
                None => self.play_tests(ui),
            });
            ui.play_again(displaced);
        }
    }

    fn play_tests(&self, ui: &Ui) {
        self.change(&ui.board, |state| state.error = None);
        let result = ui.tester.tests().and_then(|mut tests| {
            tests.retain(|test| lock(&self.state).in_run.contains(&test.name));
            ui.tester.run(tests, &|event| match event {
                TestEvent::Began(name) => self.change(&ui.board, |state| _ = state.playing.insert(name)),
                TestEvent::Ended(outcome) => {
                    topics::result(&ui.board, &outcome);
                    self.change(&ui.board, |state| {
                        state.playing.remove(&outcome.name);
                        state.in_run.remove(&outcome.name);
                    });
                }
            })
        });
        self.change(&ui.board, |state| {
            // What they last gave may be of an older file or game.
            for name in std::mem::take(&mut state.in_run) {
                ui.board.post(&format!("row {name}"), Value::Null);
            }
            state.playing.clear();
            state.error =
                result.err().filter(|error| !error.is_interruption()).as_ref().map(topics::error_text);
        });
    }

    fn use_tool(&self, ui: &Arc<Ui>, tool: Tool, test: Option<&Test>) {
        let panel = Panel::new(&ui.board, tool, test);
        panel.post(|_| {});
        let result = command(ui, tool, test).and_then(|command| match command {
            Command::Shrink(options) => shrink::run(*options, &panel).map(drop),
            Command::Repair(options) => repair::run(*options, &panel).map(drop),
            Command::Doctor(options) => doctor::run(options, &panel).map(drop),
            Command::Review(options) => self.review(ui, options, &panel),
            _ => unreachable!("the command is made from the tool"),
        });
        panel.end(result);
    }

    fn review(&self, ui: &Arc<Ui>, options: review::Options, panel: &Panel<'_>) -> Result<(), Error> {
        let asked = Mutex::new(0);
        let tell = |event| match event {
            ReviewEvent::Playing(replays) => {
                panel.progress(&format!("playing {} with goldens", count(replays as u64, "replay")))
            }
            ReviewEvent::Unblessable { test, fault } => {
                panel.say(&format!(
                    "{} went wrong in another way, so it cannot be blessed: {}",
                    sanitize(&test),
                    fault.brief()
                ));
            }
            ReviewEvent::NotBlessed(faults) => {
                for fault in &faults {
                    panel.show(fault);
                }
            }
            ReviewEvent::Differs { test, fault, pictures, changes } => {
                let read = |path: &std::path::PathBuf| {
                    Some((path.file_name()?.to_str()?.to_owned(), fs::read(path).ok()?))
                };
                let mut number = lock(&asked);
                *number += 1;
                lock(&self.state).question = Some((*number, None));
                panel.post(|log| log.progress = None);
                ui.board.post_with_files("question", pictures.iter().filter_map(read).collect(), |folder| {
                    json!({ "number": *number, "test": sanitize(&test), "fault": fault, "changes": changes, "folder": folder }).to_string()
                });
            }
        };
        let ask = || {
            let answer = self.await_change(|state| state.question.take_if(|(_, answer)| answer.is_some())?.1);
            ui.board.post("question", Value::Null);
            answer.ok_or(Error::INTERRUPTED)
        };
        let totals = review::run(options, &tell, &ask);
        ui.board.post("question", Value::Null);
        // No watcher looks at goldens.
        self.run_again(&ui.board);
        ui.play_again(ui.editor.notice_change(None));
        totals.map(|totals| {
            panel.say(&format!("{} accepted, {} left", count(totals.accepted, "difference"), totals.left))
        })
    }
}

/// The command line that a user would type, so that the tool has the same defaults.
fn command(ui: &Ui, tool: Tool, test: Option<&Test>) -> Result<Command, Error> {
    let mut words = Vec::<OsString>::from(["retake".into(), format!("{tool:?}").to_lowercase().into()]);
    words.extend(ui.tester.choice.arguments().into_iter().map(OsString::from));
    if let Some(test) = test {
        words.extend(
            iter::once(test.path.clone().into())
                .chain(choice_options(&test.choice).into_iter().map(OsString::from)),
        );
        words.extend(test.suite.path.iter().flat_map(|suite| ["--suite".into(), suite.into()]));
        if tool == Tool::Shrink {
            let mut name = test.path.file_stem().unwrap_or_default().to_owned();
            name.push("-shrunk.xml");
            words.extend(["--out".into(), free_name(&test.path.with_file_name(name)).into()]);
        }
    }
    arguments::parse(words).map(|CommandLine { command }| command).map_err(|error| Error::Other(error.into()))
}

/// Where the page shows a tool at work.
struct Panel<'a> {
    board: &'a Board,
    tool: Tool,
    test: Option<String>,
    log: Mutex<Log>,
}

#[derive(Default, Serialize)]
struct Log {
    /// Each is a line or a fault.
    entries: Vec<Value>,
    progress: Option<String>,
    has_ended: bool,
}

impl<'a> Panel<'a> {
    fn new(board: &'a Board, tool: Tool, test: Option<&Test>) -> Self {
        Self { board, tool, test: test.map(|test| sanitize(&test.name)), log: Mutex::default() }
    }

    fn end(&self, result: Result<(), Error>) {
        match result {
            Ok(()) => {}
            Err(error) if error.is_interruption() => self.say("cancelled"),
            Err(error) => self.say(&topics::error_text(&error)),
        }
        self.post(|log| (log.progress, log.has_ended) = (None, true));
    }

    fn post(&self, change: impl FnOnce(&mut Log)) {
        let mut log = lock(&self.log);
        change(&mut log);
        self.board.post("tool", json!({ "tool": self.tool, "test": self.test, "log": *log }));
    }
}

impl Audience for Panel<'_> {
    fn say(&self, line: &str) {
        let line = line.trim_matches('\n');
        self.post(|log| log.entries.extend((!line.is_empty()).then(|| line.into())));
    }

    fn progress(&self, line: &str) {
        self.post(|log| log.progress = Some(line.trim().to_owned()));
    }

    fn show(&self, fault: &Fault) {
        self.post(|log| log.entries.push(json!(Fault { pictures: None, ..fault.clone() })));
    }
}
