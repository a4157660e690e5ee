//! A tree of elements: what both the XML and the packed form hold, before it is given a meaning.

mod decode;
mod fold;
mod parse;
mod print;

use std::ops::Range;

pub(crate) use self::decode::{Decoded, decode};
pub(crate) use self::fold::{Folded, Sieve, Visit};
pub(crate) use self::parse::{parse, parse_folded, root_name};
pub(crate) use self::print::{print, print_to, print_with_declaration};

/// An element. Its ranges are bytes of the decoded text, and empty where there never was any text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Element {
    pub(crate) name: String,
    pub(crate) attributes: Vec<Attribute>,
    /// Of a folded element, only the first, and the options, parameters and cases, are sure to be here.
    pub(crate) children: Vec<Element>,
    pub(crate) folded: Option<Folded>,
    /// All its own text, joined and unescaped.
    pub(crate) text: String,
    /// The start tag, brackets included.
    pub(crate) tag: Range<usize>,
    /// The pieces of its text that are not blank.
    pub(crate) text_pieces: Vec<Range<usize>>,
    pub(crate) line: u32,
    pub(crate) column: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    pub(crate) name: String,
    pub(crate) value: String,
    /// From the name to the closing quote.
    pub(crate) at: Range<usize>,
}

impl Attribute {
    pub(crate) fn new(name: &str, value: String) -> Self {
        Self { name: name.to_owned(), value, at: 0..0 }
    }
}

impl Element {
    pub(crate) fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name.eq_ignore_ascii_case(name))
    }

    /// The opening bracket and the name.
    pub(crate) fn head(&self) -> Range<usize> {
        self.tag.start..self.tag.end.min(self.tag.start + 1 + self.name.len())
    }
}

/// Something wrong at a range of a text whose file is not yet known.
#[derive(Clone, Debug)]
pub(crate) struct XmlError {
    /// `None` for the file as a whole.
    pub(crate) at: Option<Range<usize>>,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
}

impl XmlError {
    pub(crate) fn new(at: Range<usize>, message: impl Into<String>) -> Self {
        Self { at: Some(at), message: message.into(), help: None }
    }

    pub(crate) fn of_file(message: impl Into<String>) -> Self {
        Self { at: None, message: message.into(), help: None }
    }

    pub(crate) fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }
}
