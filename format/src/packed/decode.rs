//! From columns to a tree of elements. Nothing in the columns is trusted.

use std::borrow::Cow;
use std::rc::Rc;

use super::budget::Budget;
use super::columns::{Column, Columns, Inputs};
use super::lists::List;
use super::{SLOTS, UnpackError, WORDS, content, value};
use crate::limits;
use crate::xml::{Attribute, Element};

struct Shape<'a> {
    name: Cow<'a, str>,
    attributes: Vec<(Cow<'a, str>, Option<Cow<'a, str>>)>,
    content: u8,
    /// About its length as XML.
    bytes: usize,
}

struct Decoder<'a> {
    inputs: Inputs<'a>,
    words: Vec<&'a str>,
    shapes: Vec<Rc<Shape<'a>>>,
    frame: u64,
    elements: u32,
    budget: Budget,
}

/// Takes each child of the root as it is decoded, and gives back those that are to stay in the tree.
pub(super) type Sieve<'s> = &'s mut dyn FnMut(Element) -> Option<Element>;

/// Finds every fault, and whether the tree fits, before anything is built.
pub(super) fn measure(columns: &Columns) -> Result<(), UnpackError> {
    pass(columns, true, &mut Some).map(drop)
}

/// For columns that have been [measured](measure).
pub(super) fn decode(columns: &Columns, sieve: Sieve<'_>) -> Result<Element, UnpackError> {
    pass(columns, false, sieve)
}

fn pass(columns: &Columns, measuring: bool, sieve: Sieve<'_>) -> Result<Element, UnpackError> {
    let mut decoder = Decoder {
        inputs: columns.inputs(),
        words: WORDS.to_vec(),
        shapes: Vec::new(),
        frame: 0,
        elements: 0,
        budget: Budget { bytes: limits::FILE_BYTES, measuring },
    };
    let root = decoder.element(0, sieve)?;
    if decoder.inputs.are_spent() { Ok(root) } else { Err(UnpackError::Malformed) }
}

impl<'a> Decoder<'a> {
    fn element(&mut self, depth: usize, sieve: Sieve<'_>) -> Result<Element, UnpackError> {
        if depth > limits::DEPTH {
            return Err(UnpackError::TooDeep);
        }
        let shape = self.shape()?;
        self.budget.spend(shape.bytes)?;
        self.elements += 1;
        let building = !self.budget.measuring;
        let mut element = Element { column: self.elements, ..Element::default() };
        if building {
            element.name = shape.name.to_string();
            element.attributes.reserve_exact(shape.attributes.len());
        }
        for (name, text) in &shape.attributes {
            let number = if text.is_none() { self.slot(name)? } else { 0 };
            if building {
                let value = text.as_deref().map_or_else(|| number.to_string(), str::to_owned);
                element.attributes.push(Attribute::new(name, value));
            }
        }
        match shape.content {
            content::NOTHING => {}
            content::CHILDREN => element.children = self.children(depth, sieve)?,
            content::TEXT => {
                let text = self.value()?.ok_or(UnpackError::Malformed)?;
                self.budget.spend(text.len())?;
                element.text.extend(building.then_some(text));
            }
            list => element.text = List::decode(list, &mut self.inputs, &mut self.budget)?,
        }
        Ok(element)
    }

    fn children(&mut self, depth: usize, sieve: Sieve<'_>) -> Result<Vec<Element>, UnpackError> {
        let count: u64 = self.inputs.of(Column::Outline).number()?;
        if count.saturating_add(u64::from(self.elements)) > limits::EVENTS + 1 {
            return Err(UnpackError::TooManyEvents);
        }
        let mut children = Vec::new();
        for _ in 0..count {
            let child = self.element(depth + 1, &mut Some)?;
            children.extend((!self.budget.measuring).then_some(child).and_then(&mut *sieve));
        }
        Ok(children)
    }

    fn slot(&mut self, name: &str) -> Result<u64, UnpackError> {
        match SLOTS.iter().find(|(slot, _)| *slot == name).ok_or(UnpackError::Malformed)? {
            (_, Column::Frames) => {
                self.frame = self.inputs.of(Column::Frames).changed(self.frame)?;
                Ok(self.frame)
            }
            (_, column) => self.inputs.of(*column).number(),
        }
    }

    fn shape(&mut self) -> Result<Rc<Shape<'a>>, UnpackError> {
        if let Some(known) = self.inputs.of(Column::Shapes).number::<usize>()?.checked_sub(1) {
            return self.shapes.get(known).cloned().ok_or(UnpackError::Malformed);
        }
        let name = self.value()?.ok_or(UnpackError::Malformed)?;
        let lead: usize = self.inputs.of(Column::Outline).number()?;
        if lead >> 3 > limits::ATTRIBUTES {
            return Err(UnpackError::Malformed);
        }
        let attributes =
            (0..lead >> 3).map(|_| Ok((self.value()?.ok_or(UnpackError::Malformed)?, self.value()?)));
        let attributes = attributes.collect::<Result<Vec<_>, UnpackError>>()?;
        let length = |(name, text): &(Cow<str>, Option<Cow<str>>)| {
            " =\"\"".len() + name.len() + text.as_deref().map_or(1, str::len)
        };
        let bytes = attributes.iter().map(length).fold("</>".len() + name.len(), usize::saturating_add);
        // Shapes are kept in both passes, and take far more memory than their text.
        self.budget.spend(size_of::<Shape>() + size_of_val(attributes.as_slice()))?;
        let shape = Rc::new(Shape { name, attributes, content: lead as u8 & 7, bytes });
        self.shapes.push(shape.clone());
        Ok(shape)
    }

    /// `None` for a slot.
    fn value(&mut self) -> Result<Option<Cow<'a, str>>, UnpackError> {
        let outline = self.inputs.of(Column::Outline);
        let lead: u128 = outline.number()?;
        let index = || usize::try_from(lead >> 2).map_err(|_| UnpackError::Malformed);
        Ok(match lead & 3 {
            value::NUMBER => Some((lead >> 2).to_string().into()),
            value::KNOWN_WORD => {
                Some(Cow::Borrowed(*self.words.get(index()?).ok_or(UnpackError::Malformed)?))
            }
            value::NEW_WORD => {
                let word = str::from_utf8(outline.bytes(index()?)?).ok().filter(|word| !word.contains('\0'));
                let word = word.ok_or(UnpackError::Malformed)?;
                self.budget.spend(size_of::<&str>())?;
                self.words.push(word);
                Some(word.into())
            }
            _ => None,
        })
    }
}
