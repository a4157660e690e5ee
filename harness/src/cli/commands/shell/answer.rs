//! The shell's answer to one line, as text or as JSON.

use retake_protocol::LogLine;
use serde_json::{Value, json};

use crate::base::text::output_line;
use crate::judge::outcome::FaultKind;
use crate::report;
use crate::tools::shell::Answer;

/// `frame` is where the game stands now.
pub(super) fn print(answer: &Answer, frame: u64, json: bool) {
    say!("{}", if json { to_json(answer, frame).to_string() } else { text(answer, frame) });
}

/// With colour codes.
pub(in crate::cli::commands) fn text(answer: &Answer, frame: u64) -> String {
    let mut lines = Vec::new();
    // A plugin may log one line on every frame.
    for alike in answer.log.chunk_by(|one, next| one.message == next.message) {
        let times = if alike.len() > 1 { format!(" ({} times)", alike.len()) } else { String::new() };
        lines.push(format!("  {}: {}{times}", alike[0].level.name(), output_line(&alike[0].message)));
    }
    lines.extend(answer.faults.iter().map(|fault| report::fault_text(fault, true)));
    match (answer.text.trim_end(), answer.has_failed()) {
        ("", false) => lines.push(format!("ok, frame {frame}")),
        ("", true) => {}
        (text, _) => lines.push(text.to_owned()),
    }
    lines.join("\n")
}

fn to_json(answer: &Answer, frame: u64) -> Value {
    let faults = |are_warnings: bool| {
        let faults =
            answer.faults.iter().filter(move |fault| (fault.kind == FaultKind::Warning) == are_warnings);
        Value::from_iter(faults.map(|fault| {
                json!({ "message": fault.headline, "frame": fault.frame, "text": report::fault_text(fault, false) })
            }))
    };
    let line =
        |line: &LogLine| json!({ "frame": line.frame, "level": line.level.name(), "message": line.message });
    json!({
        "ok": !answer.has_failed(),
        "frame": frame,
        "errors": faults(false),
        "warnings": faults(true),
        "log": Value::from_iter(answer.log.iter().map(line)),
        "text": anstream::adapter::strip_str(&answer.text).to_string(),
        "state": answer.state,
    })
}
