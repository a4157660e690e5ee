//! From text to a tree of elements that know where they are written.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use quick_xml::errors::{Error, IllFormedError, SyntaxError};
use quick_xml::escape::{EscapeError, resolve_xml_entity};
use quick_xml::events::attributes::AttrError;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{Attribute, Element, Folded, Sieve, Visit, XmlError};
use crate::limits;
use crate::source::Cursor;

const AMPERSAND_HELP: &str = "write &amp; for an ampersand; the other entities are &lt; &gt; &quot; &apos; \
                              and numbers such as &#160;";

/// Folding parses a text twice, which is not worth it while the tree is small.
const LONGEST_UNFOLDED: usize = if cfg!(fuzzing) { 0 } else { 2 << 20 };

/// Gives the root element, or the first thing that keeps the text from being XML.
pub(crate) fn parse(text: &str) -> Result<Element, XmlError> {
    refuse_too_many_elements(text)?;
    read(Tree::new(text), 0)
}

/// As [`parse`], but a large root in a long text is folded.
pub(crate) fn parse_folded(text: &Arc<str>) -> Result<Element, XmlError> {
    refuse_too_many_elements(text)?;
    read(Tree { source: Some(text).filter(|text| text.len() > LONGEST_UNFOLDED), ..Tree::new(text) }, 0)
}

fn folded(text: Arc<str>, element: &Element) -> Folded {
    let (start, place) = (element.tag.start, (element.line, element.column));
    Folded(Rc::new(move |visit| {
        let cursor = Cursor::at(&text, start, place);
        let tree = Tree { cursor, source: Some(&text), visit: Some(visit), ..Tree::new(&text) };
        read(tree, start).expect("this text has been parsed before");
    }))
}

fn read(mut tree: Tree<'_, '_>, from: usize) -> Result<Element, XmlError> {
    let (mut reader, skipped) = reader(&tree.text[from..]);
    let skipped = from + skipped;
    loop {
        let start = skipped + reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|error| {
            let at = skipped + reader.error_position() as usize;
            syntax_mistake(&error, at..at + 1)
        })?;
        let at = start..skipped + reader.buffer_position() as usize;
        match event {
            Event::Start(tag) => tree.open(&tag, at)?,
            Event::Empty(tag) => {
                tree.open(&tag, at)?;
                tree.close();
            }
            Event::End(tag) => tree.end_tag(tag.local_name().into_inner(), at)?,
            Event::Text(piece) => tree.text(&piece.xml10_content(), at)?,
            Event::CData(piece) => {
                tree.text(&piece.xml10_content(), at.start + "<![CDATA[".len()..at.end - "]]>".len())?;
            }
            Event::GeneralRef(reference) => tree.text(&resolve(&reference, &at)?, at)?,
            Event::DocType(content) if content.contains('[') => {
                return Err(XmlError::new(at, "a DOCTYPE may not declare anything: no entity is expanded")
                    .help("remove it; to share text, give an included strip a <Param>".to_owned()));
            }
            Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => {}
            Event::Eof => return tree.finish(),
        }
        if tree.visit.is_some() && tree.root.is_some() {
            return tree.finish();
        }
    }
}

/// The name of the first element in the beginning of a file.
pub(crate) fn root_name(text: &str) -> Option<String> {
    let (mut reader, _) = reader(text);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => return Some(tag.local_name().into_inner().to_owned()),
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// A reader, and the bytes before its first position.
fn reader(text: &str) -> (Reader<&[u8]>, usize) {
    // Tools that each add a byte-order mark leave several, and DOS ended a file with Ctrl-Z.
    let body = text.trim_start_matches('\u{feff}');
    let mut reader = Reader::from_str(body.trim_end_matches('\u{1a}'));
    // End tags are matched here, in any letter case.
    reader.config_mut().check_end_names = false;
    reader.config_mut().allow_unmatched_ends = true;
    (reader, text.len() - body.len())
}

/// Counts before building, because a tree takes many times the memory of its text.
fn refuse_too_many_elements(text: &str) -> Result<(), XmlError> {
    const SHORTEST_ELEMENT: u64 = "<a/>".len() as u64;
    if text.len() as u64 <= limits::EVENTS * SHORTEST_ELEMENT {
        return Ok(());
    }
    let starts = text.split('<').skip(1).filter(|rest| rest.starts_with(char::is_alphabetic));
    match starts.take(limits::EVENTS as usize + 2).count() as u64 > limits::EVENTS + 1 {
        true => Err(XmlError::of_file(limits::too_many_events())),
        false => Ok(()),
    }
}

struct Tree<'a, 'v> {
    text: &'a str,
    cursor: Cursor<'a>,
    open: Vec<Element>,
    root: Option<Element>,
    /// The text again, if large elements are to be folded.
    source: Option<&'a Arc<str>>,
    sieve: Sieve,
    /// Takes the children of the first element, with whose end the reading ends.
    visit: Option<Visit<'v>>,
}

impl<'a> Tree<'a, '_> {
    fn new(text: &'a str) -> Self {
        let (cursor, sieve) = (Cursor::new(text), Sieve::default());
        Self { text, cursor, open: Vec::new(), root: None, source: None, sieve, visit: None }
    }

    fn open(&mut self, tag: &BytesStart, at: Range<usize>) -> Result<(), XmlError> {
        let (line, column) = self.cursor.advance_to(at.start);
        let name = tag.local_name().into_inner().to_owned();
        let mut element = Element { name, tag: at, line, column, ..Element::default() };
        if element.name.is_empty() {
            return Err(XmlError::new(element.head(), "an element's name must follow < directly")
                .help("write &lt; for a less-than sign".to_owned()));
        }
        if let Some(root) = &self.root {
            let message = format!("<{}> comes after the end of <{}>", element.name, root.name);
            return Err(XmlError::new(element.head(), message)
                .help("a file has one root element, which holds all the others".to_owned()));
        }
        if self.open.len() > limits::DEPTH {
            return Err(XmlError::new(element.head(), limits::too_deep()));
        }
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| attribute_mistake(&error, element.tag.start + 1))?;
            let name = attribute.key.into_inner();
            let at = self.offset(name)..self.offset(&attribute.value) + attribute.value.len() + 1;
            if element.attributes.len() == limits::ATTRIBUTES {
                return Err(XmlError::new(at, "no element takes this many attributes"));
            }
            if name.contains('<') {
                return Err(XmlError::new(element.head(), "this tag is not closed with > or />"));
            }
            let value = attribute
                .normalized_value(XmlVersion::Implicit1_0)
                .map_err(|error| syntax_mistake(&error, at.clone()))?;
            if !is_for_xml_tools(name) {
                element.attributes.push(Attribute { name: name.to_owned(), value: value.into_owned(), at });
            }
        }
        self.open.push(element);
        Ok(())
    }

    /// Where a slice that the reader borrowed from the text begins.
    fn offset(&self, slice: &str) -> usize {
        slice.as_ptr().addr().saturating_sub(self.text.as_ptr().addr())
    }

    fn end_tag(&mut self, name: &str, at: Range<usize>) -> Result<(), XmlError> {
        match self.open.last() {
            Some(element) if element.is(name) => {
                self.close();
                Ok(())
            }
            Some(element) if self.open.iter().any(|outer| outer.is(name)) => Err(never_closed(element)),
            Some(element) => Err(XmlError::new(at, format!("</{name}> closes nothing"))
                .help(format!("the open element is <{}>, from line {}", element.name, element.line))),
            None => Err(XmlError::new(at, format!("</{name}> closes nothing"))),
        }
    }

    fn close(&mut self) {
        let Some(mut closed) = self.open.pop() else { return };
        let is_top = self.open.len() == usize::from(self.visit.is_some());
        if is_top && std::mem::take(&mut self.sieve).must_fold() {
            closed.folded = self.source.map(|text| folded(text.clone(), &closed));
        }
        match (self.open.last_mut(), &mut self.visit) {
            (None, _) => self.root = Some(closed),
            (Some(_), Some(visit)) if is_top => visit(&closed),
            (Some(parent), _) if self.source.is_some() => self.sieve.add(parent, closed),
            (Some(parent), _) => parent.children.push(closed),
        }
    }

    fn text(&mut self, piece: &str, at: Range<usize>) -> Result<(), XmlError> {
        let written = self.text.get(at.clone()).unwrap_or_default();
        let start = at.end - written.trim_start().len();
        let filled = start..start + written.trim().len();
        match self.open.last_mut() {
            Some(element) if filled.is_empty() && element.text.is_empty() => {}
            Some(element) => {
                element.text.push_str(piece);
                element.text_pieces.extend((!filled.is_empty()).then_some(filled));
            }
            None if filled.is_empty() => {}
            None => return Err(XmlError::new(filled, "there is text outside the root element")),
        }
        Ok(())
    }

    fn finish(self) -> Result<Element, XmlError> {
        match (self.open.last(), self.root) {
            (Some(element), _) => {
                let help = format!("the file ends before </{}>; was it cut short?", element.name);
                Err(never_closed(element).help(help))
            }
            (None, Some(root)) => Ok(root),
            (None, None) => Err(XmlError::new(0..0, "the file holds no element")),
        }
    }
}

fn is_for_xml_tools(attribute: &str) -> bool {
    let lower = || attribute.to_ascii_lowercase();
    attribute.len() >= "xmlns".len()
        && match lower().split_once(':') {
            Some(("xmlns" | "xml", _) | (_, "schemalocation" | "nonamespaceschemalocation")) => true,
            _ => attribute.eq_ignore_ascii_case("xmlns"),
        }
}

fn never_closed(element: &Element) -> XmlError {
    let name = &element.name;
    XmlError::new(element.head(), format!("<{name}> is never closed"))
        .help(format!("end the tag with />, or add </{name}>"))
}

fn resolve(reference: &BytesRef, at: &Range<usize>) -> Result<String, XmlError> {
    match reference.resolve_char_ref().map_err(|error| syntax_mistake(&error, at.clone()))? {
        Some(character) => Ok(character.to_string()),
        None => resolve_xml_entity(reference).map(str::to_owned).ok_or_else(|| unknown_entity(reference, at)),
    }
}

fn unknown_entity(name: &str, at: &Range<usize>) -> XmlError {
    XmlError::new(at.clone(), format!("unknown entity &{name};")).help(AMPERSAND_HELP.to_owned())
}

fn syntax_mistake(error: &Error, at: Range<usize>) -> XmlError {
    match error {
        Error::Escape(EscapeError::UnrecognizedEntity(_, name)) => unknown_entity(name, &at),
        Error::Escape(EscapeError::UnterminatedEntity(_))
        | Error::IllFormed(IllFormedError::UnclosedReference) => {
            XmlError::new(at, "an & stands alone").help(AMPERSAND_HELP.to_owned())
        }
        Error::Syntax(SyntaxError::UnclosedTag) => XmlError::new(at, "the file ends inside this tag"),
        Error::Syntax(SyntaxError::UnclosedComment) => {
            XmlError::new(at, "this comment is not closed with -->")
        }
        Error::Syntax(
            SyntaxError::UnclosedDoubleQuotedAttributeValue | SyntaxError::UnclosedSingleQuotedAttributeValue,
        ) => XmlError::new(at, "a quote in this tag is never closed"),
        other => XmlError::new(at, format!("this is not well-formed XML: {other}")),
    }
}

fn attribute_mistake(error: &AttrError, tag_start: usize) -> XmlError {
    let (offset, message) = match *error {
        AttrError::ExpectedName(offset) => (offset, "an attribute's name is missing before ="),
        AttrError::ExpectedEq(offset) => (offset, "= and a value must follow an attribute's name"),
        AttrError::ExpectedValue(offset) => (offset, "a value must follow ="),
        AttrError::UnquotedValue(offset) => (offset, "a value must be in straight quotes"),
        AttrError::ExpectedQuote(offset, _) => (offset, "a quote is never closed"),
        AttrError::Duplicated(offset, _) => (offset, "this attribute is given twice"),
    };
    XmlError::new(tag_start + offset..tag_start + offset + 1, message)
        .help("write attributes as name=\"value\", and end the tag with > or />".to_owned())
}
