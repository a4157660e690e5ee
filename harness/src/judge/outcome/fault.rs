//! One thing that went wrong, with its evidence.

use std::collections::BTreeSet;
use std::path::Path;

use retake_format::model::Locator;
use retake_format::source::{Diagnostic, Invalid, Place, Span};
use retake_protocol::{ObjectState, Outline};
use serde::{Deserialize, Serialize};

use super::{Compared, Divergence, TestStatus};
use crate::base::text::{cut, sanitize, show_path};

/// The most characters of a user's text in one line of a fault.
const LONGEST_LINE: usize = 1000;
/// The most lines under one label.
const MOST_ROWS: usize = 20;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum FaultKind {
    /// A check, or another event of the replay.
    Check,
    /// A snapshot, hash or screenshot.
    Golden,
    /// Two runs of one replay differ.
    Unrepeatable,
    KnownFailurePassed,
    Crash,
    /// The game and the harness did not get as far as playing.
    Setup,
    Timeout,
    /// A mistake in a file.
    Invalid,
    /// Fails nothing.
    Warning,
}

impl FaultKind {
    pub(crate) fn status(self) -> TestStatus {
        match self {
            Self::Check | Self::Golden | Self::Unrepeatable | Self::KnownFailurePassed => TestStatus::Failed,
            Self::Crash | Self::Setup => TestStatus::Crashed,
            Self::Timeout => TestStatus::TimedOut,
            Self::Invalid => TestStatus::Invalid,
            Self::Warning => TestStatus::Passed,
        }
    }
}

/// One thing that went wrong.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Fault {
    pub(crate) kind: FaultKind,
    pub(crate) headline: String,
    /// The peer at fault, whose name leads the headline.
    pub(crate) peer: Option<String>,
    pub(crate) frame: Option<u64>,
    /// For a history that differs: the last frame on which it did not.
    pub(crate) since: Option<u64>,
    /// The fields in which a baseline differs.
    pub(crate) compared: Vec<Compared>,
    pub(crate) divergence: Option<Box<Divergence>>,
    pub(crate) excerpt: Option<Excerpt>,
    /// Innermost first.
    pub(crate) included_from: Vec<Excerpt>,
    /// Labels and values. An empty label continues the one above.
    pub(crate) facts: Vec<(String, String)>,
    pub(crate) diff: Vec<DiffLine>,
    pub(crate) pictures: Option<Pictures>,
    /// The object concerned, as labels and values.
    pub(crate) state: Vec<(String, String)>,
    /// How to mend it. Each may have several lines.
    pub(crate) help: Vec<String>,
    pub(crate) steps: Vec<NextCommand>,
    /// Whether `known-failure` covers it.
    #[serde(skip)]
    pub(crate) excusable: bool,
    /// The check whose value over time would explain it.
    #[serde(skip)]
    pub(crate) follow: Option<Place>,
    /// For how many frames its event had waited.
    #[serde(skip)]
    pub(crate) waited: u64,
    /// The objects to mark in pictures.
    #[serde(skip)]
    pub(crate) subject: Option<Box<Locator>>,
    /// The places to mark in the picture of its frame, in place of those.
    #[serde(skip)]
    pub(crate) outlines: Vec<Outline>,
}

/// A place in a file, with the line itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    /// As it is shown.
    pub(crate) path: String,
    /// From the top of the checkout, on a CI server that says where that is.
    pub(crate) checkout_path: Option<String>,
    /// From 1, or 0 for the file as a whole.
    pub(crate) line: u32,
    pub(crate) column: u32,
    /// The line: what comes before the place, the place, and what comes after.
    pub(crate) text: Option<[String; 3]>,
}

/// A command that the user might type next.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct NextCommand {
    pub(crate) purpose: String,
    /// Quoted for the shell.
    pub(crate) command: String,
}

/// A line of the difference between a golden text and the actual one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct DiffLine {
    pub(crate) side: DiffSide,
    pub(crate) text: String,
}

/// Which text a line is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum DiffSide {
    Both,
    Expected,
    Actual,
    /// In neither: it stands for lines that are left out.
    Gap,
}

/// The attachments that show how a screenshot differs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pictures {
    pub(crate) expected: Option<String>,
    pub(crate) actual: String,
    pub(crate) difference: Option<String>,
}

impl Fault {
    /// The label of the field in which a baseline first differs. Tests that differ alike are known by it.
    pub(crate) const FIELD: &str = "field";

    pub(crate) fn new(kind: FaultKind, headline: impl AsRef<str>) -> Self {
        Self {
            kind,
            headline: line(headline.as_ref()),
            peer: None,
            frame: None,
            since: None,
            compared: Vec::new(),
            divergence: None,
            excerpt: None,
            included_from: Vec::new(),
            facts: Vec::new(),
            diff: Vec::new(),
            pictures: None,
            state: Vec::new(),
            help: Vec::new(),
            steps: Vec::new(),
            excusable: false,
            follow: None,
            waited: 0,
            subject: None,
            outlines: Vec::new(),
        }
    }

    pub(crate) fn warning(message: impl AsRef<str>) -> Self {
        Self::new(FaultKind::Warning, message)
    }

    /// The warning of the game's own types and fields that cannot be read, if there are any.
    pub(crate) fn of_unread(headline: &str, names: &[String]) -> Option<Self> {
        let help = "`retake reflect` makes the game's types readable";
        (!names.is_empty())
            .then(|| Self::warning(headline).facts("unread", BTreeSet::from_iter(names)).help(help))
    }

    /// A fault for each mistake in a file.
    pub(crate) fn of_invalid(invalid: &Invalid) -> Vec<Self> {
        invalid.diagnostics.iter().map(Self::of_diagnostic).collect()
    }

    pub(crate) fn of_diagnostic(diagnostic: &Diagnostic) -> Self {
        let mut fault = Self::new(FaultKind::Invalid, &diagnostic.message).at(&diagnostic.span);
        fault.included_from = diagnostic.included_from.iter().map(Excerpt::of).collect();
        diagnostic.help.iter().fold(fault, Self::help)
    }

    pub(crate) fn at(mut self, span: &Span) -> Self {
        self.excerpt = Some(Excerpt::of(span));
        self
    }

    pub(crate) fn of_peer(mut self, peer: Option<&str>) -> Self {
        if let Some(peer) = peer.filter(|_| self.peer.is_none()) {
            (self.headline, self.peer) = (format!("{}: {}", line(peer), self.headline), Some(line(peer)));
        }
        self
    }

    /// Ends the headline with the first line of `cause`.
    pub(super) fn because(mut self, cause: Option<&str>) -> Self {
        if let Some(cause) = cause.and_then(|cause| cause.lines().next()) {
            self.headline = format!("{}: {}", self.headline, line(cause));
        }
        self
    }

    /// Adds the advice that the game's hooks sent, unless it has it already.
    pub(crate) fn add_hints(&mut self, hints: &[String]) {
        for hint in hints.iter().map(|hint| help_text(hint)) {
            if !self.help.contains(&hint) {
                self.help.push(hint);
            }
        }
    }

    pub(crate) fn fact(mut self, label: &str, value: impl AsRef<str>) -> Self {
        self.facts.push((label.to_owned(), line(value.as_ref())));
        self
    }

    /// Several values under one label; nothing if there are none.
    pub(crate) fn facts(mut self, label: &str, values: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let mut values = values.into_iter();
        for (index, value) in values.by_ref().take(MOST_ROWS).enumerate() {
            self = self.fact(if index == 0 { label } else { "" }, value);
        }
        match values.count() {
            0 => self,
            more => self.fact("", format!("and {more} more")),
        }
    }

    pub(crate) fn help(mut self, help: impl AsRef<str>) -> Self {
        self.help.push(help_text(help.as_ref()));
        self
    }

    pub(crate) fn step(mut self, step: NextCommand) -> Self {
        self.steps.push(step);
        self
    }

    pub(super) fn with_state(mut self, object: &ObjectState) -> Self {
        // The game's own components first, so that the cap takes the engine's.
        let mut components: Vec<_> = object.components.iter().filter(|c| c.own || c.notable).collect();
        components.sort_by_key(|component| !component.own);
        let rows = components.into_iter().flat_map(|component| {
            let marker = component.fields.is_empty().then(|| (line(&component.name), String::new()));
            let fields = component.fields.iter().map(|field| {
                let dot = if field.path.is_empty() || field.path.starts_with('[') { "" } else { "." };
                (line(&format!("{}{dot}{}", component.name, field.path)), line(&field.value))
            });
            marker.into_iter().chain(fields)
        });
        self.state = rows.take(200).collect();
        self
    }

    /// The value under a label.
    pub(crate) fn fact_of(&self, label: &str) -> Option<&str> {
        self.facts.iter().find(|(name, _)| name == label).map(|(_, value)| value.as_str())
    }

    /// Whether the two tell of the same thing.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        // A run that watches the systems may put another difference first.
        if let Some((one, another)) = self.divergence.as_ref().zip(other.divergence.as_ref()) {
            return (one.state_hash, self.frame, &self.excerpt)
                == (another.state_hash, other.frame, &other.excerpt);
        }
        (&self.headline, self.frame, &self.excerpt, &self.diff)
            == (&other.headline, other.frame, &other.excerpt, &other.diff)
            && ["expected", "actual", "at"].iter().all(|label| self.fact_of(label) == other.fact_of(label))
    }

    /// The fault in one line, for a list of failures.
    pub(crate) fn brief(&self) -> String {
        let details = match (self.fact_of("expected"), self.fact_of("actual"), self.fact_of("panic")) {
            (Some(expected), Some(actual), _) => format!(": expected {expected}, actual {actual}"),
            (_, _, Some(panic)) if !self.headline.ends_with(panic) => format!(": {panic}"),
            _ => String::new(),
        };
        cut(&sanitize(&format!("{}{details}", self.headline)), 300).into_owned()
    }
}

fn help_text(text: &str) -> String {
    text.lines().take(MOST_ROWS).map(line).collect::<Vec<_>>().join("\n")
}

fn line(text: &str) -> String {
    sanitize(&cut(text, LONGEST_LINE))
}

impl Excerpt {
    /// A long line, as a minified file has, is cut down to the place's surroundings.
    pub(crate) fn of(span: &Span) -> Self {
        let split = |text: &'_ str, characters: u32| {
            text.char_indices().nth(characters as usize).map_or(text.len(), |(index, _)| index)
        };
        let (before, rest) = span.line_text.split_at(split(&span.line_text, span.column.saturating_sub(1)));
        let (place, after) = rest.split_at(split(rest, span.length));
        let before = match before.char_indices().nth_back(120) {
            Some((start, _)) => format!("…{}", &before[start..]),
            None => before.to_owned(),
        };
        let parts = [before.into(), cut(place, 300), cut(after.trim_end(), 200)];
        Self {
            path: show_path(&span.path),
            checkout_path: checkout_path(&span.path),
            line: span.line,
            column: span.column,
            text: (span.line > 0).then(|| parts.map(|part| sanitize(&part.replace('\t', "    ")))),
        }
    }

    /// `path:line:column`, as editors and terminals link it.
    pub(crate) fn location(&self) -> String {
        match self.line {
            0 => self.path.clone(),
            line => format!("{}:{line}:{}", self.path, self.column),
        }
    }
}

fn checkout_path(path: &Path) -> Option<String> {
    let checkout = std::env::var_os("GITHUB_WORKSPACE")?;
    let parts = path.strip_prefix(checkout).ok()?.iter().map(|part| part.to_string_lossy());
    Some(parts.collect::<Vec<_>>().join("/"))
}
