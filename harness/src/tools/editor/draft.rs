//! The text of a replay while it is edited, beside the file that it came from.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use retake_format::{editing, is_packed_path};
use similar::{DiffOp, TextDiff};

use crate::base::files::{Changes, WriteError};
use crate::base::text::show_path;
use crate::tools::Error;

/// It waits until the game has drawn something to point at.
const NEW_TEXT: &str = "<Replay>\n  <Wait duration=\"1\"/>\n</Replay>\n";
/// A browser's text field crawls beyond that.
const MOST_BYTES: usize = 4 << 20;
const MOST_UNDOS: usize = 100;

pub(super) struct Draft {
    pub(super) path: PathBuf,
    /// As it was last read or written. `None` for a replay that has never been saved.
    file: Option<File>,
    /// Its lines end in LF.
    text: String,
    earlier: Vec<String>,
    /// Whether the last change was typed. All the typing in a row is undone at once.
    was_typed: bool,
    /// Counts the changes that were not typed.
    pub(super) rewrites: u64,
}

struct File {
    bytes: Vec<u8>,
    /// With LF too.
    text: String,
}

impl File {
    fn read(path: &Path) -> Result<Self, Error> {
        let refusal =
            |reason: String| Error::Unsuitable(format!("cannot edit {}: {reason}", show_path(path)));
        let too_long = || refusal(format!("its text is longer than {} MiB", MOST_BYTES >> 20));
        if fs::metadata(path).is_ok_and(|file| file.len() > 2 * MOST_BYTES as u64) {
            return Err(too_long());
        }
        let bytes = fs::read(path).map_err(|error| refusal(error.to_string()))?;
        let text = with_line_feeds(&editing::text_of(&bytes).map_err(refusal)?);
        if text.len() > MOST_BYTES { Err(too_long()) } else { Ok(Self { bytes, text }) }
    }
}

impl Draft {
    pub(super) fn open(path: PathBuf) -> Result<Self, Error> {
        let file = File::read(&path)?;
        Ok(Self { text: file.text.clone(), file: Some(file), ..Self::new(path) })
    }

    pub(super) fn new(path: PathBuf) -> Self {
        Self {
            path,
            file: None,
            text: NEW_TEXT.to_owned(),
            earlier: Vec::new(),
            was_typed: false,
            rewrites: 0,
        }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn is_new(&self) -> bool {
        self.file.is_none()
    }

    pub(super) fn is_saved(&self) -> bool {
        self.file.as_ref().is_some_and(|file| file.text == self.text)
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub(super) fn change(&mut self, text: &str, is_typed: bool) {
        let old = std::mem::replace(&mut self.text, with_line_feeds(text));
        self.rewrites += u64::from(old != self.text && !is_typed);
        if old != self.text && !(std::mem::replace(&mut self.was_typed, is_typed) && is_typed) {
            self.earlier.drain(..self.earlier.len().saturating_sub(MOST_UNDOS));
            self.earlier.push(old);
        }
    }

    pub(super) fn undo(&mut self) {
        if let Some(text) = self.earlier.pop() {
            (self.text, self.was_typed, self.rewrites) = (text, false, self.rewrites + 1);
        }
    }

    /// Whether somebody has written or removed the file since it was read.
    pub(super) fn is_outdated(&self) -> bool {
        fs::read(&self.path).ok().as_ref() != self.file.as_ref().map(|file| &file.bytes)
    }

    /// Takes the text that the file has now. That can be undone.
    pub(super) fn reload(&mut self) -> Result<(), Error> {
        let file = File::read(&self.path)?;
        self.change(&file.text, false);
        self.file = Some(file);
        Ok(())
    }

    pub(super) fn save(&mut self) -> Result<(), Error> {
        let (mut changes, bytes) = (Changes::default(), self.bytes_at(&self.path)?);
        match &self.file {
            Some(file) => changes.edit(&self.path, file.bytes.clone(), bytes.clone()),
            None => changes.create(&self.path, bytes.clone()),
        }
        changes.commit()?;
        (self.file, self.was_typed) = (Some(File { bytes, text: self.text.clone() }), false);
        Ok(())
    }

    /// Writes a new file, and becomes the draft of that.
    pub(super) fn save_as(&mut self, path: PathBuf) -> Result<(), Error> {
        let (mut changes, bytes) = (Changes::default(), self.bytes_at(&path)?);
        changes.create(&path, bytes.clone());
        changes.commit()?;
        (self.path, self.file) = (path, Some(File { bytes, text: self.text.clone() }));
        Ok(())
    }

    /// The lines that have not changed keep their very bytes, and the new ones take the file's encoding and line end.
    fn bytes_at(&self, path: &Path) -> Result<Vec<u8>, WriteError> {
        let refused = |reason: String| WriteError::new(path, reason);
        if is_packed_path(path) {
            return editing::pack_text(&self.text).map_err(refused);
        }
        let Some(File { bytes, text }) = self.file.as_ref().filter(|_| !is_packed_path(&self.path)) else {
            return Ok(self.text.clone().into_bytes());
        };
        let written = editing::text_of(bytes).map_err(refused)?;
        let line_end = ["\r\n", "\r"].into_iter().find(|end| written.contains(end)).unwrap_or("\n");
        let (starts, diff) = (line_starts(&written), TextDiff::from_lines(text, &self.text));
        let new_lines = Vec::from_iter(self.text.split_inclusive('\n'));
        let splice = |change: &DiffOp| -> (Range<usize>, String) {
            let old = change.old_range();
            (
                starts[old.start]..starts[old.end],
                new_lines[change.new_range()].concat().replace('\n', line_end),
            )
        };
        let changes = diff.ops().iter().filter(|change| !matches!(change, DiffOp::Equal { .. }));
        let bytes = editing::spliced(bytes, &Vec::from_iter(changes.map(splice)));
        // An encoding that lacks a letter gets a reference, which means nothing in a comment and the same elsewhere.
        editing::text_of(&bytes).map(|_| bytes).map_err(refused)
    }

    /// What saving would change, as a patch.
    pub(super) fn patch(&self) -> String {
        let (old, name) = (self.file.as_ref().map_or("", |file| &file.text), show_path(&self.path));
        TextDiff::from_lines(old, &self.text).unified_diff().header(&name, &name).to_string()
    }
}

fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// And then the text's end.
fn line_starts(text: &str) -> Vec<usize> {
    let ends = text.match_indices(['\r', '\n']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
    [0].into_iter().chain(ends.map(|(at, _)| at + 1)).chain([text.len()]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(name: &str, bytes: &[u8], edit: impl Fn(&str) -> String) -> (tempfile::TempDir, Draft) {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
        let mut draft = Draft::open(folder.path().join(name)).unwrap();
        draft.change(&edit(draft.text()), true);
        (folder, draft)
    }

    #[test]
    fn saving_keeps_the_encoding_and_the_end_of_every_other_line() {
        let utf16 =
            |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
        let latin = |text: &str| Vec::from_iter(text.chars().map(|letter| letter as u8));
        let marked = |text: &str| format!("\u{feff}{text}").into_bytes();
        type Encode = fn(&str) -> Vec<u8>;
        let cases: [(&str, Encode); 3] =
            [("", utf16), ("<?xml version='1.0' encoding='windows-1252'?>\r\n", latin), ("", marked)];
        for (head, encode) in cases {
            let text =
                |more: &str| format!("{head}<Replay>\r\n\t<!-- é -->\n<Key key='A' />\r{more}</Replay>");
            let add = |text: &str| text.replace("</Replay>", "<Type text=\"ü\"/>\n</Replay>");
            let (_folder, mut draft) = edited("a.xml", &encode(&text("")), add);
            draft.save().unwrap();
            assert_eq!(fs::read(&draft.path).unwrap(), encode(&text("<Type text=\"ü\"/>\r\n")));
            assert!(draft.is_saved() && !draft.is_outdated());
        }
    }

    #[test]
    fn whatever_is_typed_is_what_the_file_then_reads_as() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let mut text = |ends: [&str; 3]| {
                let pieces = [["a", "b", "é", "\u{2028}"].as_slice(), &ends].concat();
                String::from_iter((0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]))
            };
            let (old, new) = (text(["\r\n", "\n", "\r\n"]), text(["\n"; 3]));
            let (_folder, mut draft) = edited("a.xml", old.as_bytes(), |_| new.clone());
            draft.save().unwrap();
            assert_eq!(Draft::open(draft.path).unwrap().text(), new, "{old:?}");
        }
    }

    #[test]
    fn a_packed_file_stays_packed() {
        let replay = |events: &str| {
            retake_format::parse_replay(&format!("<Replay>{events}</Replay>"), "a.xml".as_ref())
                .unwrap()
                .replay
        };
        let packed = retake_format::pack(&replay("<Key key='A'/>"));
        let (_folder, mut draft) = edited("a.retake", &packed, |text| text.replace("\"A\"", "\"B\""));
        draft.save().unwrap();
        assert_eq!(fs::read(&draft.path).unwrap(), retake_format::pack(&replay("<Key key='B'/>")));
    }

    #[test]
    fn a_file_that_somebody_else_has_written_is_never_replaced() {
        let (folder, mut draft) = edited("a.xml", b"old", |_| "mine".to_owned());
        let mut new = Draft::new(folder.path().join("b.xml"));
        for path in [&draft.path, &new.path] {
            fs::write(path, "theirs").unwrap();
        }
        assert!(draft.is_outdated() && new.is_outdated());
        assert!(draft.save().is_err() && new.save().is_err() && draft.save_as(new.path.clone()).is_err());
        assert_eq!([&draft.path, &new.path].map(|path| fs::read(path).unwrap()), [b"theirs"; 2]);
        draft.reload().unwrap();
        assert_eq!(draft.text(), "theirs");
        draft.undo();
        assert_eq!(draft.text(), "mine");
    }
}
