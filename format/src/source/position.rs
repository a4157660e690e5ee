//! Between byte offsets, lines and columns, and spans to show.

use std::ops::Range;

use super::{LoadedReplay, Place, SourceFile, Span};

/// Walks forward through a text, counting lines that end in LF, CRLF or CR.
pub(crate) struct Cursor<'a> {
    text: &'a str,
    offset: usize,
    line: u32,
    column: u32,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1, column: 1 }
    }

    /// Begins at an offset whose line and column are known.
    pub(crate) fn at(text: &'a str, offset: usize, (line, column): (u32, u32)) -> Self {
        Self { text, offset, line, column }
    }

    /// The line and column of an offset that is not before the last one.
    pub(crate) fn advance_to(&mut self, offset: usize) -> (u32, u32) {
        while self.offset < offset.min(self.text.len()) {
            self.step();
        }
        (self.line, self.column)
    }

    /// The offset of a line and column, if the text has them.
    fn seek(&mut self, line: u32, column: u32) -> Option<usize> {
        while (self.line, self.column) < (line, column) && self.offset < self.text.len() {
            self.step();
        }
        ((self.line, self.column) == (line, column)).then(|| self.text.ceil_char_boundary(self.offset))
    }

    fn step(&mut self) {
        let bytes = self.text.as_bytes();
        match bytes[self.offset] {
            b'\r' if bytes.get(self.offset + 1) == Some(&b'\n') => {}
            b'\n' | b'\r' => (self.line, self.column) = (self.line.saturating_add(1), 1),
            // The later bytes of a character.
            0x80..=0xbf => {}
            _ => self.column = self.column.saturating_add(1),
        }
        self.offset += 1;
    }
}

impl SourceFile {
    pub(crate) fn whole(&self) -> Span {
        Span { path: self.path.clone(), line: 0, column: 0, length: 0, line_text: String::new() }
    }

    /// The part of a range of bytes that lies on its first line.
    pub(crate) fn span(&self, range: Range<usize>) -> Span {
        let text = &*self.text;
        if text.is_empty() {
            return self.whole();
        }
        let start = text.floor_char_boundary(range.start);
        let (line, column) = Cursor::new(text).advance_to(start);
        let line_start = text[..start].rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let line_end = text[start..].find(['\n', '\r']).map_or(text.len(), |length| start + length);
        let end = text.ceil_char_boundary(range.end.clamp(start, line_end));
        Span {
            path: self.path.clone(),
            line,
            column,
            length: text[start..end].chars().count().max(1) as u32,
            line_text: text[line_start..line_end].to_owned(),
        }
    }

    /// The start tag at a place in this file.
    pub(crate) fn tag_span(&self, place: Place) -> Span {
        let Some(start) = Cursor::new(&self.text).seek(place.line, place.column) else {
            return self.whole();
        };
        let mut quote = None;
        let length = self.text[start..].find(|character| {
            match quote {
                None if character == '"' || character == '\'' => quote = Some(character),
                Some(open) if open == character => quote = None,
                _ => {}
            }
            quote.is_none() && character == '>'
        });
        self.span(start..length.map_or(self.text.len(), |length| start + length + 1))
    }
}

impl LoadedReplay {
    /// The start tag of the element at `place`, as far as it is on one line. For a packed file, and for
    /// a place that is not in the text, it is the file as a whole.
    pub fn span(&self, place: Place) -> Span {
        match self.files.get(place.file as usize) {
            Some(file) => file.tag_span(place),
            None => {
                let path = self.files.first().map(|file| file.path.clone()).unwrap_or_default();
                SourceFile { path, text: "".into() }.whole()
            }
        }
    }
}
