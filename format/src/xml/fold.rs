//! Large elements, whose children are read again when they are needed. A tree takes ten times the memory
//! of its text.

use std::fmt;
use std::rc::Rc;

use super::Element;
use crate::vocabulary::REPLAY_HEAD;

/// How many elements are kept inside one.
const KEPT: usize = if cfg!(fuzzing) { 3 } else { 1_000 };

pub(crate) type Visit<'v> = &'v mut dyn FnMut(&Element);

/// Reads an element's children from its file, one at a time.
#[derive(Clone)]
pub(crate) struct Folded(pub(crate) Rc<dyn Fn(Visit<'_>)>);

impl fmt::Debug for Folded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Folded")
    }
}

/// Chooses what is kept inside one element, the top, while that is read.
#[derive(Default)]
pub(crate) struct Sieve {
    seen: usize,
}

impl Sieve {
    /// Adds a child, unless there have been too many and nobody looks for this one among `children`.
    pub(crate) fn add(&mut self, parent: &mut Element, child: Element) {
        let is_always_kept = REPLAY_HEAD.iter().any(|name| child.is(name));
        self.seen += usize::from(!is_always_kept);
        if !self.must_fold() || parent.children.is_empty() || is_always_kept {
            parent.children.push(child);
        }
    }

    /// Whether the top may lack something.
    pub(crate) fn must_fold(&self) -> bool {
        self.seen > KEPT
    }
}

impl Element {
    pub(crate) fn has_children(&self) -> bool {
        self.folded.is_some() || !self.children.is_empty()
    }

    /// Visits every child, also of a folded element.
    pub(crate) fn for_each_child(&self, mut visit: impl FnMut(&Element)) {
        match &self.folded {
            Some(Folded(read)) => read(&mut visit),
            None => {
                for child in &self.children {
                    visit(child);
                }
            }
        }
    }
}
