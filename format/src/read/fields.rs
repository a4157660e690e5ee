//! One element's attributes and text, taken one by one, with the mistakes that turn up on the way.
//!
//! A value that is wrong, or that depends on an unknown parameter, reads as `None`. Callers go on with a
//! default, so that one pass finds every mistake. What they build is then never used.

use std::borrow::Cow;
use std::ops::Range;

use super::params::Params;
use super::time;
use super::values::{Read, ValueError, brief, hint};
use crate::vocabulary::{Content, Spec};
use crate::xml::{Element, XmlError};

pub(super) struct Fields<'a> {
    pub(super) element: &'a Element,
    pub(super) spec: &'static Spec,
    pub(super) fps: u32,
    /// The length of the values that had parameters in them.
    pub(super) filled_bytes: usize,
    given: Vec<Given<'a>>,
    text: Option<Cow<'a, str>>,
    /// An unknown attribute is probably the one that seems to be missing.
    misspelt: bool,
    errors: Vec<XmlError>,
}

struct Given<'a> {
    name: &'static str,
    value: Option<Cow<'a, str>>,
    at: Range<usize>,
    taken: bool,
}

impl<'a> Fields<'a> {
    /// Without `params`, as in a suite, `${` is ordinary text.
    pub(super) fn new(element: &'a Element, spec: &'static Spec, params: Option<&Params>, fps: u32) -> Self {
        let mut fields = Self {
            element,
            spec,
            fps,
            filled_bytes: 0,
            given: Vec::new(),
            text: None,
            misspelt: false,
            errors: Vec::new(),
        };
        for attribute in &element.attributes {
            let at = attribute.at.clone();
            match spec.attributes().find(|known| known.name.eq_ignore_ascii_case(&attribute.name)) {
                Some(known) if fields.has(known.name) => {
                    fields.errors.push(XmlError::new(at, format!("`{}` is given twice", known.name)));
                }
                Some(known) => {
                    let value = fields.fill(&attribute.value, params).unwrap_or_else(|error| {
                        fields.errors.push(wrong_value(known.name, &attribute.value, at.clone(), error));
                        None
                    });
                    fields.given.push(Given { name: known.name, value, at, taken: false });
                }
                None => {
                    let message = format!("<{}> has no attribute `{}`", spec.name, brief(&attribute.name));
                    let help = hint(&attribute.name, spec.attributes().map(|known| known.name));
                    let name = at.start..at.end.min(at.start + attribute.name.len());
                    fields.errors.push(XmlError::new(name, message).help(help));
                    fields.misspelt = true;
                }
            }
        }
        for attribute in spec.attributes().filter(|attribute| attribute.required) {
            if !fields.has(attribute.name) {
                fields.lacks(&format!("`{}`", attribute.name), None);
            }
        }
        fields.read_content(params);
        fields
    }

    fn fill(&mut self, text: &'a str, params: Option<&Params>) -> Read<Option<Cow<'a, str>>> {
        let filled = params.map_or(Ok(Some(Cow::Borrowed(text))), |params| params.fill(text))?;
        if let Some(Cow::Owned(filled)) = &filled {
            self.filled_bytes += filled.len();
        }
        Ok(filled)
    }

    fn read_content(&mut self, params: Option<&Params>) {
        let (element, name) = (self.element, self.spec.name);
        if self.spec.content == Content::Text {
            self.text = self.fill(element.text.trim(), params).unwrap_or_else(|error| {
                let message = format!("the text of <{name}> {}", error.problem);
                self.errors.push(XmlError::new(self.text_range(), message).help(error.help));
                None
            });
        } else if !element.text.trim().is_empty() {
            let help = "values go in attributes, and remarks between <!-- and -->".to_owned();
            self.errors.push(XmlError::new(self.text_range(), format!("<{name}> takes no text")).help(help));
        }
        if let (Content::Nothing | Content::Text, Some(child)) = (self.spec.content, element.children.first())
        {
            self.errors.push(
                XmlError::new(child.head(), format!("<{name}> cannot hold other elements"))
                    .help("to play events at the same time, put them in a <Parallel>".to_owned()),
            );
        }
    }

    /// Where a part of the text is written. Past a comment or an entity, only roughly.
    pub(super) fn in_text(&self, offset: usize, length: usize) -> Range<usize> {
        let first = self.text_range();
        let text = self.element.text.trim();
        // The text has lost the CR of each CRLF, which the piece's length gives away.
        let lines = |end: usize| text.as_bytes().iter().take(end).filter(|byte| **byte == b'\n').count();
        let lost = if first.len() == text.len() + lines(text.len()) { lines(offset) } else { 0 };
        let start = first.start + offset + lost;
        if start < first.end { start..start + length } else { first }
    }

    fn text_range(&self) -> Range<usize> {
        self.element.text_pieces.first().cloned().unwrap_or_else(|| self.element.head())
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.given.iter().any(|given| given.name == name)
    }

    /// The first of these attributes that is given.
    pub(super) fn any_of<'n>(&self, names: &[&'n str]) -> Option<&'n str> {
        names.iter().copied().find(|name| self.has(name))
    }

    pub(super) fn get<T>(&mut self, name: &str, read: impl FnOnce(&str) -> Read<T>) -> Option<T> {
        let given = self.given.iter_mut().find(|given| given.name == name && !given.taken)?;
        given.taken = true;
        let value = given.value.as_deref()?;
        read(value).map_err(|error| self.errors.push(wrong_value(name, value, given.at.clone(), error))).ok()
    }

    /// A value exactly as it is written.
    pub(super) fn string(&mut self, name: &str) -> Option<String> {
        self.get(name, |text| Ok(text.to_owned()))
    }

    pub(super) fn time(&mut self, name: &str) -> Option<u64> {
        let fps = self.fps;
        self.get(name, |text| time::frames(text, fps))
    }

    /// `within`, for the events that wait ten seconds unless told otherwise.
    pub(super) fn patience(&mut self) -> u64 {
        self.time("within").unwrap_or(crate::defaults::patience(self.fps))
    }

    /// The element's text, trimmed.
    pub(super) fn text(&mut self) -> Option<Cow<'a, str>> {
        self.text.take()
    }

    /// Refuses an attribute if it is given. `reason` continues a sentence that begins with its name.
    pub(super) fn forbid(&mut self, name: &str, reason: &str, help: Option<&str>) {
        if let Some(given) = self.given.iter_mut().find(|given| given.name == name) {
            given.taken = true;
            if !self.misspelt {
                let message = format!("`{name}` {reason}");
                self.errors.push(XmlError::new(given.at.clone(), message).help(help.map(str::to_owned)));
            }
        }
    }

    pub(super) fn lacks(&mut self, what: &str, help: Option<&str>) {
        if !self.misspelt {
            let message = format!("<{}> needs {what}", self.spec.name);
            self.errors.push(XmlError::new(self.element.head(), message).help(help.map(str::to_owned)));
        }
    }

    pub(super) fn report(&mut self, error: XmlError) {
        self.errors.push(error);
    }

    /// All the mistakes. An attribute that nobody took is one, so that none is silently ignored.
    pub(super) fn finish(mut self) -> Vec<XmlError> {
        if self.errors.is_empty() {
            let unused = self.given.iter().filter(|given| !given.taken);
            let refuse = |given: &Given| {
                XmlError::new(given.at.clone(), format!("`{}` has no meaning here", given.name))
            };
            self.errors = unused.map(refuse).collect();
        }
        self.errors.sort_by_key(|error| error.at.as_ref().map(|at| at.start));
        self.errors
    }
}

fn wrong_value(name: &str, value: &str, at: Range<usize>, error: ValueError) -> XmlError {
    XmlError::new(at, format!("{name}=\"{}\" {}", brief(value), error.problem)).help(error.help)
}
