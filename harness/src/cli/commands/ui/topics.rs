//! The tools' events as the JSON of the board. `page/types.d.ts` has their shapes.

use std::sync::Arc;

use serde_json::{Value, json};
use xxhash_rust::xxh64::xxh64;

use super::board::{Board, Files};
use crate::base::text::{sanitize, show_path};
use crate::discover::Test;
use crate::judge::outcome::Outcome;
use crate::report::{Attempt, note_of, verdict_name};
use crate::tools::Error;
use crate::tools::debugger::{DebugEvent, Stop, View};
use crate::tools::editor::{Document, EditorEvent};
use crate::tools::run::filmstrip;

pub(super) fn error_text(error: &Error) -> String {
    anstream::adapter::strip_str(&error.to_string()).to_string()
}

pub(super) fn list(board: &Board, tests: &[Test]) {
    board.post(
        "tests",
        tests.iter().map(|test| json!({ "name": test.name, "file": show_path(&test.path) })).collect(),
    );
}

pub(super) fn build(board: &Board, is_building: bool, error: Option<&Error>) {
    board.post("build", json!({ "is_building": is_building, "error": error.map(error_text) }));
}

/// Its row in the list, and the whole of it for when it is opened.
pub(super) fn result(board: &Board, outcome: &Outcome) {
    let mut version = String::new();
    board.post_with_files(&format!("/result {}", outcome.name), files_of(outcome), |folder| {
        version.clone_from(&folder);
        attempt(outcome, folder).to_string()
    });
    let row = json!({
        "name": outcome.name, "verdict": verdict_name(outcome.status()), "seconds": outcome.duration.as_secs_f64(),
        "note": note_of(outcome), "version": version,
    });
    board.post(&format!("row {}", outcome.name), row);
}

fn files_of(outcome: &Outcome) -> Files {
    outcome.attachments.iter().filter_map(|file| Some((file.name.clone(), file.unsaved.clone()?))).collect()
}

fn attempt(outcome: &Outcome, folder: String) -> Value {
    let mut attempt = json!(Attempt::of(outcome));
    attempt["outcome"]["folder"] = folder.into();
    attempt
}

pub(super) fn of_editor(board: Arc<Board>) -> impl Fn(EditorEvent) + Send + Sync {
    move |event| match event {
        EditorEvent::Text(document) => board.post("document", self::document(*document)),
        EditorEvent::Working(is_working) => board.post("working", is_working.into()),
        EditorEvent::Game(path, DebugEvent::Course(course)) => {
            board.post_with_files("course", files_of(&course.outcome), |folder| {
                json!({ "file": show_path(&path), "hash": hash(&course.text), "stops": course.stops, "attempt": attempt(&course.outcome, folder) }).to_string()
            });
        }
        EditorEvent::Game(path, DebugEvent::Moved { cursor, view, note }) => {
            moved(&board, show_path(&path), cursor, view.as_deref(), note)
        }
    }
}

/// By it the page tells whether a verdict is that of the text which it shows.
fn hash(text: &str) -> String {
    format!("{:x}", xxh64(text.as_bytes(), 0))
}

fn document(document: Document) -> Value {
    let Document { test, text, rewrites, mistakes, is_new, is_saved, is_outdated, can_undo, unsaved } =
        document;
    json!({
        "name": sanitize(&test.name), "file": show_path(&test.path), "hash": hash(&text), "text": text, "rewrites": rewrites,
        "mistakes": mistakes, "is_new": is_new, "is_saved": is_saved, "is_outdated": is_outdated, "can_undo": can_undo,
        "unsaved": Value::from_iter(unsaved.iter().map(|path| show_path(path))),
    })
}

fn moved(board: &Board, file: String, cursor: Stop, view: Option<&View>, note: Option<String>) {
    let (windows, name) =
        (view.iter().flat_map(|view| view.windows.iter().enumerate()), |number| format!("{number}.png"));
    let files = windows.clone().filter_map(|(number, (_, picture))| Some((name(number), picture.clone()?)));
    let film = filmstrip::json_of(
        windows.map(|(number, (still, picture))| (still, picture.as_ref().map(|_| name(number)))),
    );
    board.post_with_files("view", files.collect(), |folder| {
        format!(
            r#"{{"file":{},"cursor":{},"note":{},"folder":"{folder}","film":{film}}}"#,
            json!(file),
            json!(cursor),
            json!(note)
        )
    });
}
