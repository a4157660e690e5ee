//! From columns to a tree of elements. Nothing in the columns is trusted.

use std::borrow::Cow;
use std::rc::Rc;

use super::budget::Budget;
use super::columns::{Column, Columns, Input, Inputs};
use super::lists::List;
use super::{SLOTS, UnpackError, WORDS, content, value};
use crate::limits;
use crate::xml::{Attribute, Element, Folded, Sieve, Visit};

struct Shape<'a> {
    name: Cow<'a, str>,
    attributes: Vec<(Cow<'a, str>, Option<Cow<'a, str>>)>,
    content: u8,
}

/// Where each word and shape is spelt, in bytes before the outline's end. They are read again for each use,
/// because every event may have a shape of its own.
#[derive(Clone, Default)]
struct Tables {
    words: Vec<u32>,
    shapes: Vec<u32>,
}

/// Columns that have no fault, and whose tree fits.
pub(super) struct Measured {
    columns: Columns,
    tables: Tables,
}

impl Measured {
    /// Builds nothing.
    pub(super) fn of(columns: Columns) -> Result<Self, UnpackError> {
        let mut decoder = Decoder::new(&columns, Cow::Owned(Tables::default()));
        decoder.budget.measuring = true;
        decoder.element(0)?;
        let tables = decoder.inputs.are_spent().then_some(decoder.tables).ok_or(UnpackError::Malformed)?;
        Ok(Self { tables: tables.into_owned(), columns })
    }

    pub(super) fn tree(&self) -> Result<Element, UnpackError> {
        self.decoder().element(0)
    }

    pub(super) fn folded_tree(self: &Rc<Self>) -> Result<Element, UnpackError> {
        self.top(&mut self.decoder())
    }

    fn decoder(&self) -> Decoder<'_> {
        Decoder::new(&self.columns, Cow::Borrowed(&self.tables))
    }

    /// The next element, folded if it is large.
    fn top(self: &Rc<Self>, decoder: &mut Decoder<'_>) -> Result<Element, UnpackError> {
        let (left, frame, elements) = (decoder.inputs.left(), decoder.frame, decoder.elements);
        decoder.sieve = Some(Sieve::default());
        let mut element = decoder.element(0)?;
        if decoder.sieve.as_ref().is_some_and(Sieve::must_fold) {
            let this = self.clone();
            element.folded = Some(Folded(Rc::new(move |visit| {
                let decoder =
                    Decoder { inputs: this.columns.resume(left), frame, elements, ..this.decoder() };
                this.visit_children(decoder, visit).expect("these columns have been decoded before");
            })));
        }
        Ok(element)
    }

    fn visit_children(
        self: &Rc<Self>,
        mut decoder: Decoder<'_>,
        visit: Visit<'_>,
    ) -> Result<(), UnpackError> {
        decoder.start_tag()?;
        (0..decoder.child_count()?).try_for_each(|_| self.top(&mut decoder).map(|child| visit(&child)))
    }
}

struct Decoder<'a> {
    columns: &'a Columns,
    inputs: Inputs<'a>,
    /// Measuring fills them.
    tables: Cow<'a, Tables>,
    frame: u64,
    elements: u32,
    budget: Budget,
    /// Without one, every child is kept.
    sieve: Option<Sieve>,
}

impl<'a> Decoder<'a> {
    fn new(columns: &'a Columns, tables: Cow<'a, Tables>) -> Self {
        let budget = Budget { bytes: limits::FILE_BYTES, measuring: false };
        Self { columns, inputs: columns.inputs(), tables, frame: 0, elements: 0, budget, sieve: None }
    }

    fn element(&mut self, depth: usize) -> Result<Element, UnpackError> {
        if depth > limits::DEPTH {
            return Err(UnpackError::TooDeep);
        }
        let (mut element, content) = self.start_tag()?;
        match content {
            content::NOTHING => {}
            content::CHILDREN => {
                for _ in 0..self.child_count()? {
                    let child = self.element(depth + 1)?;
                    match &mut self.sieve {
                        Some(sieve) => sieve.add(&mut element, child),
                        None => element.children.extend((!self.budget.measuring).then_some(child)),
                    }
                }
            }
            content::TEXT => {
                let text = self.next(Self::value)?.ok_or(UnpackError::Malformed)?;
                self.budget.spend(text.len())?;
                element.text.extend((!self.budget.measuring).then_some(text));
            }
            list => element.text = List::decode(list, &mut self.inputs, &mut self.budget)?,
        }
        Ok(element)
    }

    /// An element with its attributes, and the kind of its content.
    fn start_tag(&mut self) -> Result<(Element, u8), UnpackError> {
        let shape = self.next_shape()?;
        self.elements += 1;
        let building = !self.budget.measuring;
        let mut element = Element { column: self.elements, ..Element::default() };
        if building {
            element.name = shape.name.into_owned();
            element.attributes.reserve_exact(shape.attributes.len());
        }
        for (name, text) in shape.attributes {
            let number = if text.is_none() { self.slot(&name)? } else { 0 };
            if building {
                let value = text.map_or_else(|| number.to_string(), Cow::into_owned);
                element.attributes.push(Attribute::new(&name, value));
            }
        }
        Ok((element, shape.content))
    }

    fn child_count(&mut self) -> Result<u64, UnpackError> {
        let count: u64 = self.inputs.of(Column::Outline).number()?;
        if count.saturating_add(u64::from(self.elements)) > limits::EVENTS + 1 {
            return Err(UnpackError::TooManyEvents);
        }
        Ok(count)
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

    fn next_shape(&mut self) -> Result<Shape<'a>, UnpackError> {
        if let Some(known) = self.inputs.of(Column::Shapes).number::<usize>()?.checked_sub(1) {
            let left = *self.tables.shapes.get(known).ok_or(UnpackError::Malformed)?;
            return self.shape(&mut self.columns.rest(Column::Outline, left as usize), false);
        }
        if self.budget.measuring {
            self.tables.to_mut().shapes.push(self.inputs.of(Column::Outline).left() as u32);
        }
        self.next(Self::shape)
    }

    /// Reads on in the outline. `read` is told whether to note the words that are spelt there.
    fn next<T>(
        &mut self,
        read: fn(&mut Self, &mut Input<'a>, bool) -> Result<T, UnpackError>,
    ) -> Result<T, UnpackError> {
        let mut outline = self.inputs.of(Column::Outline).clone();
        let found = read(self, &mut outline, self.budget.measuring)?;
        *self.inputs.of(Column::Outline) = outline;
        Ok(found)
    }

    /// It costs about its length as XML.
    fn shape(&mut self, outline: &mut Input<'a>, is_new: bool) -> Result<Shape<'a>, UnpackError> {
        let name = self.value(outline, is_new)?.ok_or(UnpackError::Malformed)?;
        self.budget.spend("</>".len() + name.len())?;
        let lead: usize = outline.number()?;
        if lead >> 3 > limits::ATTRIBUTES {
            return Err(UnpackError::Malformed);
        }
        let mut attributes = Vec::with_capacity(lead >> 3);
        for _ in 0..lead >> 3 {
            let name = self.value(outline, is_new)?.ok_or(UnpackError::Malformed)?;
            let text = self.value(outline, is_new)?;
            self.budget.spend(" =\"\"".len() + name.len() + text.as_deref().map_or(1, str::len))?;
            attributes.push((name, text));
        }
        Ok(Shape { name, attributes, content: lead as u8 & 7 })
    }

    /// `None` for a slot.
    fn value(&mut self, outline: &mut Input<'a>, is_new: bool) -> Result<Option<Cow<'a, str>>, UnpackError> {
        let left = outline.left();
        let lead: u128 = outline.number()?;
        let index = || usize::try_from(lead >> 2).map_err(|_| UnpackError::Malformed);
        Ok(match lead & 3 {
            value::NUMBER => Some((lead >> 2).to_string().into()),
            value::KNOWN_WORD => match index()?.checked_sub(WORDS.len()) {
                None => Some(WORDS[index()?].into()),
                Some(own) => {
                    let left = *self.tables.words.get(own).ok_or(UnpackError::Malformed)?;
                    self.value(&mut self.columns.rest(Column::Outline, left as usize), false)?
                }
            },
            value::NEW_WORD => {
                let word = str::from_utf8(outline.bytes(index()?)?).ok().filter(|word| !word.contains('\0'));
                let word = word.ok_or(UnpackError::Malformed)?;
                if is_new {
                    self.budget.spend(size_of::<u32>())?;
                    self.tables.to_mut().words.push(left as u32);
                }
                Some(word.into())
            }
            _ => None,
        })
    }
}
