//! The text that a locator asks for.

use std::cell::RefCell;
use std::rc::Rc;

use regex::Regex;
use retake_format::model::Locator;
use retake_protocol::Problem;

use crate::maps::HashMap;
use crate::value::parse::bad_value;

pub(super) enum Wording<'a> {
    Whole(&'a str),
    Pattern(Rc<Regex>),
}

impl<'a> Wording<'a> {
    pub(super) fn of(locator: &'a Locator) -> Result<Option<Self>, Problem> {
        Ok(match (&locator.text, &locator.text_matches) {
            (Some(text), _) => Some(Self::Whole(text)),
            (None, Some(pattern)) => Some(Self::Pattern(compiled(pattern)?)),
            (None, None) => None,
        })
    }

    pub(super) fn fits(&self, shown: &str) -> bool {
        let shown = Locator::normalise_text(shown);
        match self {
            Self::Whole(text) => shown == *text,
            Self::Pattern(pattern) => pattern.is_match(&shown),
        }
    }
}

/// An event that waits searches on every frame, and compiling takes longer than a frame.
fn compiled(pattern: &str) -> Result<Rc<Regex>, Problem> {
    thread_local!(static KNOWN: RefCell<HashMap<String, Rc<Regex>>> = RefCell::default());
    KNOWN.with_borrow_mut(|known| {
        if !known.contains_key(pattern) {
            let regex =
                Regex::new(pattern).map_err(|error| bad_value(pattern, "pattern", error.to_string()))?;
            known.insert(pattern.to_owned(), Rc::new(regex));
        }
        Ok(Rc::clone(&known[pattern]))
    })
}
