//! The lines that have passed so far, as the text of a replay.
//!
//! A new line is read by itself where that gives what reading the whole would, so that a long session stays fast.

use std::collections::BTreeSet;
use std::path::PathBuf;

use retake_format::model::{Action, Event, Replay, Settings, Start, StripId};
use retake_format::source::{LoadedReplay, SourceFile};
use retake_format::{attribute_value, parse_replay, to_xml};
use retake_protocol::Failure;

use crate::judge::action::{self, Golden};
use crate::tools::Error;

pub(super) struct Script {
    /// What messages call the lines. Their includes start from its folder.
    pub(super) path: PathBuf,
    /// The XML above the lines. It ends in an event that does nothing, since a replay must have one.
    head: String,
    head_lines: usize,
    settings: Settings,
    pub(super) lines: Vec<Line>,
    /// Those that the head and the lines include, in the order in which the reader numbers them.
    files: Vec<PathBuf>,
    /// The names that the lines remember values by.
    remembered: BTreeSet<String>,
    /// The names of their goldens, in lower case.
    goldens: BTreeSet<String>,
    pub(super) peers: BTreeSet<String>,
}

pub(super) struct Line {
    pub(super) text: String,
    /// The frame on which it ended.
    pub(super) frame: u64,
}

/// Elements that are to follow the lines.
pub(super) struct Addition {
    /// As a replay of their own, with the places that they have in the whole.
    pub(super) replay: Replay,
    /// Those of the script, with them.
    files: Vec<PathBuf>,
}

impl Script {
    pub(super) fn new(path: PathBuf, lead_in: &Replay) -> Result<Self, Error> {
        let mut head = lead_in.clone();
        let action = Action::Wait { duration: 0 };
        head.strips[0].push(Event {
            place: Default::default(),
            start: Start::After(0),
            action,
            children: None,
        });
        let head = to_xml(&head).trim_end().trim_end_matches("</Replay>").to_owned();
        let (head_lines, settings) = (head.lines().count(), lead_in.settings.clone());
        let (lines, files, remembered, goldens, peers) = Default::default();
        let mut script = Self { path, head, head_lines, settings, lines, files, remembered, goldens, peers };
        script.read_again()?;
        Ok(script)
    }

    /// The lines so far, with `more` below them.
    pub(super) fn whole(&self, more: &str) -> Result<LoadedReplay, Error> {
        let so_far = self.lines.iter().fold(self.head.clone(), |text, line| text + &line.text + "\n");
        parse_replay(&format!("{so_far}{more}\n</Replay>"), &self.path).map_err(Error::Invalid)
    }

    /// What the words for these failures need. For those of the new line's own elements, that is the line alone.
    pub(super) fn source_of<'f>(
        &self,
        mut failures: impl Iterator<Item = &'f Failure>,
        more: &str,
    ) -> Result<LoadedReplay, Error> {
        let is_new = failures
            .all(|failure| failure.site.place.file == 0 && failure.site.place.line > self.last_line());
        let Some(Addition { replay, .. }) = is_new.then(|| self.read_alone(more)).flatten() else {
            return self.whole(more);
        };
        let text = "\n".repeat(self.last_line() as usize) + more;
        Ok(LoadedReplay { replay, files: vec![SourceFile { path: self.path.clone(), text: text.into() }] })
    }

    fn last_line(&self) -> u32 {
        (self.head_lines + self.lines.len()) as u32
    }

    pub(super) fn read(&self, elements: &str) -> Result<Addition, Error> {
        let first = elements
            .trim_start()
            .trim_start_matches('<')
            .split(|letter: char| !letter.is_alphabetic())
            .next();
        if ["Case", "Cases", "Param"]
            .iter()
            .any(|name| first.is_some_and(|first| first.eq_ignore_ascii_case(name)))
        {
            return Err(Error::Other(
                "a shell plays one game, so it takes no cases or parameters; add them to the saved file"
                    .into(),
            ));
        }
        if let Some(addition) = self.read_alone(elements) {
            return Ok(addition);
        }
        let LoadedReplay { replay, files } = self.whole(elements)?;
        let root = replay.strip(StripId::ROOT);
        let new = &root[root.partition_point(|event| event.place.line <= self.last_line())..];
        Ok(Addition { replay: replay.excerpt(new), files: files.into_iter().map(|file| file.path).collect() })
    }

    /// Events that stand for all that the lines so far could mean to these elements, and how many they are.
    fn stand_ins(&self, elements: &str) -> (String, usize) {
        let used = elements.split(['"', '\'']).filter(|value| self.remembered.contains(value.trim()));
        let remember =
            |name: &str| format!(r#"<Remember name="{}" tag="any"/>"#, attribute_value(name.trim()));
        let memories = Vec::from_iter(BTreeSet::from_iter(used).into_iter().map(remember));
        if self.peers.is_empty() {
            return (memories.concat(), memories.len());
        }
        let on =
            |peer: &String| format!(r#"<On peer="{}">{}</On>"#, attribute_value(peer), memories.concat());
        (self.peers.iter().map(on).collect(), self.peers.len())
    }

    /// `None` for a mistake, whose message needs the whole, and for what the whole limits: a restart, the first peer,
    /// and a golden that could clash with another.
    fn read_alone(&self, elements: &str) -> Option<Addition> {
        let (fps, (stand_ins, count)) = (self.settings.fps, self.stand_ins(elements));
        let text = format!("<Replay fps=\"{fps}\" frames=\"1\">{stand_ins}\n{elements}\n</Replay>");
        let LoadedReplay { replay, files: own_files } = parse_replay(&text, &self.path).ok()?;
        let may_clash = |event: &Event| match action::golden(&event.action) {
            Some(Golden::Text(name) | Golden::Picture(name) | Golden::History(name)) => {
                self.goldens.contains(&name.to_lowercase())
            }
            _ => matches!(event.action, Action::Restart { .. } | Action::Kill),
        };
        if !replay.settings.options.is_empty()
            || replay.has_peers() && self.peers.is_empty()
            || replay.events().any(may_clash)
        {
            return None;
        }
        let mut replay = replay.excerpt(&replay.strip(StripId::ROOT)[count..]);
        replay.settings = self.settings.clone();

        let mut files = self.files.clone();
        let mut number_of = |path: PathBuf| {
            files.iter().position(|known| *known == path).unwrap_or_else(|| {
                files.push(path);
                files.len() - 1
            })
        };
        let numbers = Vec::from_iter(own_files.into_iter().map(|file| number_of(file.path) as u32));
        for Event { place, .. } in replay.strips.iter_mut().flatten() {
            place.line = if place.file == 0 { self.last_line() + 1 } else { place.line };
            place.file = numbers[place.file as usize];
        }
        Some(Addition { replay, files })
    }

    pub(super) fn push(&mut self, text: &str, addition: Addition, frame: u64) {
        self.lines.push(Line { text: text.to_owned(), frame });
        self.files = addition.files;
        self.note_names(&addition.replay);
    }

    pub(super) fn pop(&mut self) -> Result<Option<Line>, Error> {
        let line = self.lines.pop();
        self.read_again()?;
        Ok(line)
    }

    fn read_again(&mut self) -> Result<(), Error> {
        let LoadedReplay { replay, files } = self.whole("")?;
        (self.files, self.remembered) = (files.into_iter().map(|file| file.path).collect(), BTreeSet::new());
        (self.goldens, self.peers) = Default::default();
        self.note_names(&replay);
        Ok(())
    }

    fn note_names(&mut self, replay: &Replay) {
        self.peers.extend(replay.peers().into_iter().map(|(name, _)| name.to_owned()));
        for event in replay.events() {
            if let Action::Remember { name, .. } = &event.action {
                self.remembered.insert(name.clone());
            }
            if let Some(Golden::Text(name) | Golden::Picture(name) | Golden::History(name)) =
                action::golden(&event.action)
            {
                self.goldens.insert(name.to_lowercase());
            }
        }
    }
}
