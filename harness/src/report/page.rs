//! `index.html`.
//!
//! The page holds a short row for every test. A test's details are JSON that the browser parses only
//! when the test is opened. They are in the page while there is room, and in files beside it after that,
//! so a page of thousands of tests opens at once, and that of an ordinary run needs no other file but
//! those that show the game.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};

use maud::{DOCTYPE, Markup, PreEscaped, html};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::Serialize;
use serde_json::json;

use super::console::{fault_text, faults_text};
use super::files::PAGE;
use super::folder::RunFolder;
use super::overview::{Overview, seconds};
use super::part::Test;
use super::results::{self, verdict_name};
use crate::base::files::Replacement;
use crate::base::text::{cut, sanitize};
use crate::judge::outcome::{Fault, Outcome};

const POLICY: &str = "default-src 'none'; img-src 'self' file: data:; \
    script-src 'self' file: data: 'unsafe-inline'; style-src 'unsafe-inline'";
pub(crate) const STYLE: &str = include_str!("page/style.css");
pub(crate) const MODULES: [(&str, &str); 18] = [
    ("curves.js", include_str!("page/curves.js")),
    ("data.js", include_str!("page/data.js")),
    ("elements.js", include_str!("page/elements.js")),
    ("events.js", include_str!("page/events.js")),
    ("fault.js", include_str!("page/fault.js")),
    ("film.js", include_str!("page/film.js")),
    ("main.js", include_str!("page/main.js")),
    ("overview.js", include_str!("page/overview.js")),
    ("packets.js", include_str!("page/packets.js")),
    ("panes.js", include_str!("page/panes.js")),
    ("pictures.js", include_str!("page/pictures.js")),
    ("rows.js", include_str!("page/rows.js")),
    ("screen.js", include_str!("page/screen.js")),
    ("state.js", include_str!("page/state.js")),
    ("test.js", include_str!("page/test.js")),
    ("text.js", include_str!("page/text.js")),
    ("theme.js", include_str!("page/theme.js")),
    ("timeline.js", include_str!("page/timeline.js")),
];

/// The bytes of details that the page holds of tests that went wrong, and of the others.
const ROOM: [usize; 2] = [3_000_000, 1_000_000];
/// The size from which a file of details is full.
const CHUNK_BYTES: usize = 300_000;
/// How many failures are there as plain text, for a server that lets no script run.
const MOST_PLAIN_FAILURES: usize = 50;
const MOST_SEARCHED_FAULTS: usize = 100;
const MOST_SEARCHED_CHARACTERS: usize = 8000;

/// The page in the making.
#[derive(Debug)]
pub(super) struct Page<'a> {
    folder: &'a RunFolder,
    file: Replacement,
    room: [usize; 2],
    rows: Vec<Row>,
    /// The details that the next file gets, and how many such files there are.
    chunk: String,
    chunks: usize,
    plain_failures: Vec<Markup>,
}

#[derive(Debug, Serialize)]
struct Row {
    name: String,
    verdict: &'static str,
    seconds: f64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    flaky: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    categories: Vec<String>,
    /// What a search finds it by, beside the above.
    words: String,
    /// The file with its details, unless they are in the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    chunk: Option<usize>,
}

#[derive(Serialize)]
pub(crate) struct Attempt<'a> {
    verdict: &'static str,
    outcome: &'a Outcome,
    /// Which of its faults the trace is about.
    chief: usize,
}

impl<'a> Attempt<'a> {
    pub(crate) fn of(outcome: &'a Outcome) -> Self {
        let is_chief =
            |fault: &Fault| outcome.explained_fault().is_some_and(|chief| std::ptr::eq(chief, fault));
        let chief = outcome.shown_faults().iter().position(is_chief).unwrap_or(0);
        Self { verdict: verdict_name(outcome.status()), outcome, chief }
    }
}

impl<'a> Page<'a> {
    pub(super) fn begin(folder: &'a RunFolder) -> io::Result<Self> {
        let mut file = Replacement::of(&folder.root().join(PAGE))?;
        let head = html! {
            meta charset="utf-8";
            meta name="generator" content="Retake";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy" content=(POLICY);
            link rel="icon" href="data:,";
            title { "Retake report" }
            style { (PreEscaped(STYLE)) }
        };
        // Tests are written as they come, so these two elements stay open.
        write!(file, "{}<html lang=\"en\">{}<body>", DOCTYPE.0, head.0)?;
        Ok(Self {
            folder,
            file,
            room: ROOM,
            rows: Vec::new(),
            chunk: String::new(),
            chunks: 0,
            plain_failures: Vec::new(),
        })
    }

    pub(super) fn add(&mut self, test: &Test) -> io::Result<()> {
        let (outcome, number) = (&test.outcome, self.rows.len());
        let is_bad = outcome.status().is_bad();
        let details =
            script_data(&test.earlier.iter().chain([outcome]).map(Attempt::of).collect::<Vec<_>>())?;
        let room = &mut self.room[usize::from(!is_bad)];
        let chunk = if let Some(left) = room.checked_sub(details.len()) {
            *room = left;
            writeln!(self.file, "{}", data_block(&format!("test-{number}"), &details).0)?;
            None
        } else {
            self.chunk.push_str(&format!("retakeDetails.set({number},{details});\n"));
            Some(self.chunks)
        };
        if self.chunk.len() >= CHUNK_BYTES {
            self.write_chunk()?;
        }
        if is_bad && self.plain_failures.len() < MOST_PLAIN_FAILURES {
            self.plain_failures
                .push(html! { h2 { (sanitize(&outcome.name)) } pre { (faults_text(outcome)) } });
        }
        self.rows.push(Row {
            name: sanitize(&outcome.name),
            verdict: verdict_name(outcome.status()),
            seconds: seconds(outcome.duration),
            flaky: test.is_flaky(),
            note: note_of(outcome),
            categories: outcome.categories.iter().map(|category| sanitize(category)).collect(),
            words: words(test),
            chunk,
        });
        Ok(())
    }

    /// A script, because a page that is opened as a file may load no other kind of data.
    fn write_chunk(&mut self) -> io::Result<()> {
        fs::write(
            self.folder.path().join(format!("details-{}.js", self.chunks)),
            std::mem::take(&mut self.chunk),
        )?;
        self.chunks += 1;
        Ok(())
    }

    pub(super) fn finish(mut self, overview: &Overview) -> io::Result<()> {
        if !self.chunk.is_empty() {
            self.write_chunk()?;
        }
        let run = script_data(&json!({ "files": self.folder.link(""), "run": results::run(overview) }))?;
        let rest = html! {
            div #plain {
                h1 { (overview.totals_text()) }
                p { "Scripts cannot run here. Download the report's folder to see the whole report." }
                @for failure in &self.plain_failures { (failure) }
            }
            (data_block("run", &run))
            (data_block("rows", &script_data(&self.rows)?))
            script type="importmap" { (PreEscaped(import_map()?)) }
            script type="module" { (PreEscaped(r##"import "#report/main.js";"##)) }
        };
        writeln!(self.file, "{}</body></html>", rest.0)?;
        self.file.commit()
    }
}

/// What a list says of a test, beside its verdict.
pub(crate) fn note_of(outcome: &Outcome) -> Option<String> {
    let known = || outcome.known_failure.as_ref().map(|known| format!("known failure: {}", known.reason));
    outcome
        .chief_fault()
        .map(Fault::brief)
        .or_else(|| outcome.skipped.as_deref().map(sanitize))
        .or_else(known)
}

/// Its file, and each word of what went wrong, once.
fn words(test: &Test) -> String {
    let attempts = test.earlier.iter().chain([&test.outcome]);
    let faults = attempts.flat_map(|attempt| attempt.shown_faults().iter().chain(&attempt.warnings));
    let texts = Vec::from_iter(faults.take(MOST_SEARCHED_FAULTS).map(|fault| fault_text(fault, false)));
    let states = test.outcome.shown_faults().iter().take(1).flat_map(|fault| &fault.state);
    let all =
        [&test.outcome.file].into_iter().chain(&texts).chain(states.flat_map(|(name, value)| [name, value]));
    let mut seen = HashSet::new();
    let words =
        Vec::from_iter(all.flat_map(|text| text.split_whitespace()).filter(|word| seen.insert(*word)));
    cut(&words.join(" "), MOST_SEARCHED_CHARACTERS).into_owned()
}

/// A page that is opened as a file may import no other file, so each module's address holds its text.
fn import_map() -> io::Result<String> {
    const ENCODED: &AsciiSet = &CONTROLS.add(b'%').add(b'#');
    let imports = serde_json::Map::from_iter(MODULES.map(|(name, text)| {
        let address = format!("data:text/javascript;charset=utf-8,{}", utf8_percent_encode(text, ENCODED));
        (format!("#report/{name}"), address.into())
    }));
    script_data(&json!({ "imports": imports }))
}

fn data_block(id: &str, json: &str) -> Markup {
    html! { script type="application/json" id=(id) { (PreEscaped(json)) } }
}

/// JSON that cannot end the `<script>` around it, or open a comment in it.
fn script_data(value: &impl Serialize) -> io::Result<String> {
    Ok(serde_json::to_string(value)?.replace('<', "\\u003c"))
}
