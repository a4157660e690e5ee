//! From a tree of elements to columns.

use std::collections::HashMap;

use super::columns::{Column, Columns};
use super::lists::List;
use super::{SLOTS, WORDS, content, value};
use crate::xml::Element;

/// What the elements of one kind have in common. A value is `None` where it is in a slot.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Shape<'a> {
    name: &'a str,
    attributes: Vec<(&'a str, Option<&'a str>)>,
    content: u8,
}

struct Encoder<'a> {
    columns: Columns,
    words: HashMap<&'a str, usize>,
    shapes: HashMap<Shape<'a>, usize>,
    frame: u64,
}

pub(super) fn encode(root: &Element) -> Columns {
    let words = WORDS.iter().copied().zip(0..).collect();
    let mut encoder = Encoder { columns: Columns::default(), words, shapes: HashMap::new(), frame: 0 };
    encoder.element(root);
    encoder.columns
}

/// The number that `text` is the one plain spelling of.
fn plain_number(text: &str) -> Option<u64> {
    text.parse().ok().filter(|number: &u64| number.to_string() == text)
}

impl<'a> Encoder<'a> {
    fn element(&mut self, element: &'a Element) {
        let list = List::of(element);
        let content = match &list {
            Some(list) => list.content(),
            None if !element.children.is_empty() => content::CHILDREN,
            None if !element.text.is_empty() => content::TEXT,
            None => content::NOTHING,
        };
        let mut attributes = Vec::new();
        for attribute in &element.attributes {
            let slot =
                SLOTS.iter().find(|(name, _)| *name == attribute.name).zip(plain_number(&attribute.value));
            match slot {
                Some(((_, Column::Frames), frame)) => {
                    self.columns.put_change(Column::Frames, std::mem::replace(&mut self.frame, frame), frame);
                }
                Some(((_, column), number)) => self.columns.put(*column, number),
                None => {}
            }
            attributes.push((&*attribute.name, slot.is_none().then_some(&*attribute.value)));
        }
        self.shape(Shape { name: &element.name, attributes, content });
        match list {
            Some(list) => list.encode(&mut self.columns),
            None if content == content::CHILDREN => {
                self.columns.put(Column::Outline, element.children.len() as u64);
                element.children.iter().for_each(|child| self.element(child));
            }
            None if content == content::TEXT => self.value(&element.text),
            None => {}
        }
    }

    fn shape(&mut self, shape: Shape<'a>) {
        if let Some(known) = self.shapes.get(&shape) {
            return self.columns.put(Column::Shapes, *known as u64 + 1);
        }
        self.columns.put(Column::Shapes, 0_u8);
        self.value(shape.name);
        self.columns.put(Column::Outline, (shape.attributes.len() as u64) << 3 | u64::from(shape.content));
        for (name, text) in &shape.attributes {
            self.value(name);
            match text {
                Some(text) => self.value(text),
                None => self.columns.put(Column::Outline, value::SLOT),
            }
        }
        self.shapes.insert(shape, self.shapes.len());
    }

    fn value(&mut self, text: &'a str) {
        if let Some(number) = plain_number(text) {
            self.columns.put(Column::Outline, u128::from(number) << 2 | value::NUMBER);
        } else if let Some(known) = self.words.get(text) {
            self.columns.put(Column::Outline, (*known as u128) << 2 | value::KNOWN_WORD);
        } else {
            self.columns.put(Column::Outline, (text.len() as u128) << 2 | value::NEW_WORD);
            self.columns.put_bytes(Column::Outline, text.as_bytes());
            self.words.insert(text, self.words.len());
        }
    }
}
