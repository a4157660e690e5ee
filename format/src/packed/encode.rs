//! From a tree of elements to columns.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, RandomState};

use super::columns::{Column, Columns};
use super::lists::List;
use super::{SLOTS, WORDS, content, value};
use crate::xml::Element;

/// What the elements of one kind have in common. A value is `None` where it is in a slot.
#[derive(Hash)]
struct Shape<'a> {
    name: &'a str,
    attributes: Vec<(&'a str, Option<&'a str>)>,
    content: u8,
}

/// Numbers things in the order in which they first come. It keeps only 96 bits of each one's hash, since a long replay
/// can have a million shapes.
#[derive(Default)]
struct Numbering {
    hashers: [RandomState; 2],
    numbers: HashMap<[u32; 3], u32>,
}

#[derive(Default)]
struct Encoder {
    columns: Columns,
    words: Numbering,
    shapes: Numbering,
    frame: u64,
}

pub(super) fn encode(root: &Element) -> Columns {
    let mut encoder = Encoder::default();
    for word in WORDS {
        encoder.words.number_of(word);
    }
    encoder.element(root);
    encoder.columns
}

impl Numbering {
    /// `None` for one that is new, and gets the next number.
    fn number_of(&mut self, item: impl Hash) -> Option<u32> {
        let [one, other] = self.hashers.each_ref().map(|hasher| hasher.hash_one(&item));
        let next = self.numbers.len() as u32;
        let number = *self.numbers.entry([one as u32, (one >> 32) as u32, other as u32]).or_insert(next);
        (number != next).then_some(number)
    }
}

/// The number that `text` is the one plain spelling of.
fn plain_number(text: &str) -> Option<u64> {
    text.parse().ok().filter(|number: &u64| number.to_string() == text)
}

impl Encoder {
    fn element(&mut self, element: &Element) {
        let list = List::of(element);
        let content = match &list {
            Some(list) => list.content(),
            None if element.has_children() => content::CHILDREN,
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
                let mut count = 0_u64;
                element.for_each_child(|_| count += 1);
                self.columns.put(Column::Outline, count);
                element.for_each_child(|child| self.element(child));
            }
            None if content == content::TEXT => self.value(&element.text),
            None => {}
        }
    }

    fn shape(&mut self, shape: Shape<'_>) {
        if let Some(known) = self.shapes.number_of(&shape) {
            return self.columns.put(Column::Shapes, u64::from(known) + 1);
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
    }

    fn value(&mut self, text: &str) {
        if let Some(number) = plain_number(text) {
            self.columns.put(Column::Outline, u128::from(number) << 2 | value::NUMBER);
        } else if let Some(known) = self.words.number_of(text) {
            self.columns.put(Column::Outline, u128::from(known) << 2 | value::KNOWN_WORD);
        } else {
            self.columns.put(Column::Outline, (text.len() as u128) << 2 | value::NEW_WORD);
            self.columns.put_bytes(Column::Outline, text.as_bytes());
        }
    }
}
