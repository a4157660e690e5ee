//! Faults as text for a terminal. JUnit and annotations carry the same text, without colour.

use std::fmt::Display;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstyle::{AnsiColor, Style};

use crate::base::text::{count, sanitize};
use crate::game::Output;
use crate::judge::outcome::{DiffSide, Excerpt, Fault, FaultKind, NextCommand, Outcome};

const MOST_FAULTS: usize = 20;
const MOST_DIFF_LINES: usize = 60;
const MOST_OUTPUT_LINES: usize = 40;

const RED: Style = AnsiColor::Red.on_default();
const GREEN: Style = AnsiColor::Green.on_default();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const ADVICE: Style = AnsiColor::Cyan.on_default().bold();
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

/// All that the console says of a test that went wrong.
pub(crate) fn failure_text(outcome: &Outcome, colour: bool) -> String {
    let mut text = Text::new(colour);
    text.faults(outcome);
    text.output(outcome);
    text.steps(outcome.faults.iter().flat_map(|fault| &fault.steps));
    text.finish()
}

/// The same without the game's output.
pub(super) fn faults_text(outcome: &Outcome) -> String {
    let mut text = Text::new(false);
    text.faults(outcome);
    text.steps(outcome.faults.iter().flat_map(|fault| &fault.steps));
    text.finish()
}

/// One fault, on its own.
pub(crate) fn fault_text(fault: &Fault, colour: bool) -> String {
    let mut text = Text::new(colour);
    text.fault(fault, None);
    text.steps(&fault.steps);
    text.finish()
}

/// Lines of text. Whatever goes in through [`Text::paint`] comes out sanitized.
struct Text {
    lines: Vec<String>,
    colour: bool,
}

impl Text {
    fn new(colour: bool) -> Self {
        Self { lines: Vec::new(), colour }
    }

    fn finish(self) -> String {
        let text = self.lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n");
        crate::base::ci::without_commands(text.trim_end())
    }

    fn paint(&self, style: Style, text: impl Display) -> String {
        let text = sanitize(&text.to_string());
        if self.colour { format!("{style}{text}{style:#}") } else { text }
    }

    fn paragraph(&mut self) {
        if self.lines.last().is_some_and(|line| !line.is_empty()) {
            self.lines.push(String::new());
        }
    }

    fn faults(&mut self, outcome: &Outcome) {
        let all = outcome.faults.iter().chain(&outcome.warnings);
        for fault in all.clone().take(MOST_FAULTS) {
            self.paragraph();
            self.fault(fault, Some(outcome));
        }
        if let Some(more @ 1..) = all.count().checked_sub(MOST_FAULTS) {
            self.paragraph();
            self.lines.push(format!("and {more} more"));
        }
    }

    fn fault(&mut self, fault: &Fault, outcome: Option<&Outcome>) {
        let headline = &fault.headline;
        self.lines.push(match fault.kind {
            FaultKind::Invalid => {
                self.paint(RED.bold(), "error") + &self.paint(BOLD, format!(": {headline}"))
            }
            FaultKind::Warning => self.paint(WARNING, "warning") + &self.paint(BOLD, format!(": {headline}")),
            _ => self.paint(RED.bold(), headline),
        });
        let digits = fault.excerpt.as_ref().map_or(1, |excerpt| excerpt.line.to_string().len());
        let margin = " ".repeat(digits + 2);
        if let Some(excerpt) = &fault.excerpt {
            self.excerpt(excerpt, &margin, fault.kind == FaultKind::Invalid);
        }
        let includes =
            fault.included_from.iter().map(|include| ("included by".to_owned(), include.location()));
        let mut rows: Vec<_> = fault.facts.iter().cloned().chain(includes).collect();
        if let (Some(pictures), Some(outcome)) = (&fault.pictures, outcome) {
            let files = [pictures.expected.as_ref(), Some(&pictures.actual), pictures.difference.as_ref()];
            let paths = files.into_iter().flatten().filter_map(|name| outcome.attachment_path(name));
            rows.extend(
                paths
                    .enumerate()
                    .map(|(index, path)| (if index == 0 { "pictures" } else { "" }.into(), path)),
            );
        }
        self.rows(&rows, &margin);
        self.diff(fault, &margin);
        for help in &fault.help {
            for (index, line) in help.lines().enumerate() {
                let lead = if index == 0 { self.paint(ADVICE, "help:") } else { String::new() };
                self.lines.push(format!("{margin}{lead} {}", sanitize(line)));
            }
        }
    }

    /// `underlines` is for a mistake, which may be one word. An event that has failed is its whole element.
    fn excerpt(&mut self, excerpt: &Excerpt, margin: &str, underlines: bool) {
        // The library would count the column itself, in a line that has been cut and has had its tabs spelt out.
        let (arrow, place) = (self.paint(BOLD, "-->"), sanitize(&excerpt.location()));
        self.lines.push(format!("{}{arrow} {place}", &margin[1..]));
        let Some(parts) = &excerpt.text else { return };
        let [before, place, after] = parts.each_ref().map(|part| sanitize(part));
        let kind = if underlines { AnnotationKind::Primary } else { AnnotationKind::Visible };
        let marked = kind.span(before.len()..before.len() + place.len());
        let line = Snippet::source([before, place, after].concat()).line_start(excerpt.line as usize);
        let group = Group::with_level(Level::ERROR).element(line.annotation(marked));
        let renderer = if self.colour { Renderer::styled() } else { Renderer::plain() };
        let text = renderer.term_width(usize::MAX).render(&[group]);
        self.lines.extend(text.lines().map(|line| format!(" {line}")));
    }

    fn rows(&mut self, rows: &[(String, String)], margin: &str) {
        let width = rows.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
        for (label, value) in rows {
            let style = match label.as_str() {
                "expected" => GREEN,
                "actual" => RED,
                _ => Style::new(),
            };
            self.lines.push(format!(
                "{margin}{}  {}",
                self.paint(BOLD, format!("{label:width$}")),
                self.paint(style, value)
            ));
        }
    }

    fn diff(&mut self, fault: &Fault, margin: &str) {
        if fault.diff.is_empty() {
            return;
        }
        self.paragraph();
        self.lines.push(format!(
            "{margin}{} {}",
            self.paint(RED, "- golden"),
            self.paint(GREEN, "+ this run")
        ));
        for line in fault.diff.iter().take(MOST_DIFF_LINES) {
            let (style, sign) = match line.side {
                DiffSide::Both => (Style::new(), '|'),
                DiffSide::Expected => (RED, '-'),
                DiffSide::Actual => (GREEN, '+'),
                DiffSide::Gap => (DIM, ':'),
            };
            self.lines.push(format!("{margin}{}", self.paint(style, format!("{sign} {}", line.text))));
        }
        if fault.diff.len() > MOST_DIFF_LINES {
            self.lines.push(format!("{margin}: the report's page shows more"));
        }
    }

    fn output(&mut self, outcome: &Outcome) {
        let tail = &outcome.output.tail;
        if tail.is_empty() {
            return;
        }
        let shown = &tail[tail.len().saturating_sub(MOST_OUTPUT_LINES)..];
        let whole = outcome.attachment_path(Output::FILE).map(|path| format!(" (all of it is in {path})"));
        let whole = whole.unwrap_or_default();
        let title = if shown.len() < tail.len() || outcome.output.is_cut() {
            format!("the last {} of the game's output{whole}:", count(shown.len() as u64, "line"))
        } else if outcome.output.noise_lines > 0 {
            let noise = count(outcome.output.noise_lines, "line");
            format!("the game's output, without {noise} from sound and graphics drivers{whole}:")
        } else {
            "the game's output:".to_owned()
        };
        self.paragraph();
        self.lines.push(self.paint(BOLD, title));
        for line in shown {
            self.lines.push(format!("   {} {}", self.paint(DIM, "|"), sanitize(line)));
        }
    }

    /// The first command for each purpose.
    fn steps<'a>(&mut self, steps: impl IntoIterator<Item = &'a NextCommand>) {
        self.paragraph();
        let mut purposes = Vec::new();
        for step in steps {
            if !purposes.contains(&&step.purpose) {
                purposes.push(&step.purpose);
                self.lines.push(format!(
                    "{} {}",
                    self.paint(ADVICE, format!("{}:", step.purpose)),
                    sanitize(&step.command)
                ));
            }
        }
    }
}
