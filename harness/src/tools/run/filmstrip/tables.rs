//! Stills as JSON. Most of a game stays as it is from one to the next, so each value, object and shape is
//! written once, in a table, and a still holds its number. `page/data.js` puts them together again.

use std::collections::{BTreeSet, HashMap};

use retake_protocol::{ComponentState, Field, ObjectState, OnScreen, Outline, Shape, Still};
use serde_json::{Value, json};

use crate::base::text::cut;

const LONGEST_TEXT: usize = 300;

#[derive(Default)]
struct Table {
    numbers: HashMap<String, usize>,
}

impl Table {
    fn number(&mut self, row: Value) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(row.to_string()).or_insert(next)
    }

    /// A JSON object of these rows, by their numbers.
    fn rows(&self, used: &BTreeSet<usize>) -> String {
        let mut rows = Vec::from_iter(self.numbers.iter().filter(|(_, number)| used.contains(number)));
        rows.sort_by_key(|(_, number)| **number);
        let rows = Vec::from_iter(rows.into_iter().map(|(row, number)| format!("\"{number}\":{row}")));
        format!("{{{}}}", rows.join(","))
    }
}

#[derive(Default)]
pub(super) struct Tables {
    values: Table,
    objects: Table,
    shapes: Table,
}

/// A still without its picture.
pub(super) struct Entry {
    head: Value,
    /// Each with the numbers of its values.
    objects: Vec<(usize, Vec<usize>)>,
    resources: Vec<usize>,
    states: Vec<usize>,
    shapes: Vec<usize>,
    left_out: u64,
}

impl Tables {
    pub(super) fn enter(&mut self, still: &Still) -> Entry {
        let pointer =
            still.pointer.map(|(point, presses)| json!({ "at": rounded(point), "presses": presses }));
        let marked = Value::from_iter(still.marked.iter().map(corners));
        let mut entry = Entry {
            head: json!({
                "frame": still.frame, "clock": still.clock, "window": rounded(still.window), "pointer": pointer, "marked": marked,
                "has_state": still.holdings.is_some(), "peer": still.peer,
            }),
            objects: Vec::new(),
            resources: Vec::new(),
            states: Vec::new(),
            shapes: still.sketch.iter().map(|shape| self.shape(shape)).collect(),
            left_out: 0,
        };
        if let Some(holdings) = &still.holdings {
            let state = &holdings.state;
            entry.objects = state
                .objects
                .iter()
                .zip(&holdings.places)
                .map(|(object, place)| self.object(object, place))
                .collect();
            entry.resources = state.resources.iter().map(|value| self.value(value)).collect();
            let as_value = |(name, value): &(String, String)| ComponentState {
                name: name.clone(),
                own: true,
                reflected: true,
                fields: vec![Field { path: String::new(), value: value.clone(), checkable: true }],
                ..ComponentState::default()
            };
            entry.states = state.states.iter().map(|state| self.value(&as_value(state))).collect();
            let unread =
                |name: &String| ComponentState { name: name.clone(), own: true, ..ComponentState::default() };
            entry.states.extend(state.unread_states.iter().map(|name| self.value(&unread(name))));
            entry.left_out = holdings.left_out;
        }
        entry
    }

    fn value(&mut self, value: &ComponentState) -> usize {
        let field = |field: &Field| {
            let shown = cut(&field.value, LONGEST_TEXT);
            json!({ "path": field.path, "value": shown, "checkable": field.checkable && shown == field.value })
        };
        let ComponentState { name, own, reflected, fields, .. } = value;
        let fields = Value::from_iter(fields.iter().map(field));
        self.values.number(json!({ "name": name, "own": own, "reflected": reflected, "fields": fields }))
    }

    fn object(
        &mut self,
        object: &ObjectState,
        (id, outline): &(u64, Option<Outline>),
    ) -> (usize, Vec<usize>) {
        let values = Vec::from_iter(object.components.iter().map(|value| self.value(value)));
        let locator = object.locator.as_ref().map(|locator| Vec::from_iter(locator.attributes()));
        let text = object.text.as_deref().map(|text| cut(text, LONGEST_TEXT));
        // JavaScript's numbers have too few bits for an id.
        let mut row = json!({
            "id": format!("{id:x}"), "path": object.path, "depth": object.depth, "visible": object.visible,
            "text": text, "is_text_whole": text.as_deref() == object.text.as_deref(),
            "locator": locator, "outline": outline.as_ref().map(corners), "values": values,
        });
        if let Some(OnScreen::Button { caption, locator: Some(locator), is_enabled: true }) =
            &object.on_screen
        {
            let caption = caption.as_deref().map(|caption| cut(caption, LONGEST_TEXT));
            row["button"] = json!({ "caption": caption, "locator": Vec::from_iter(locator.attributes()) });
        }
        (self.objects.number(row), values)
    }

    fn shape(&mut self, Shape { outline, paint }: &Shape) -> usize {
        let hex = |colour: [u8; 4]| format!("#{:08x}", u32::from_be_bytes(colour));
        let (text, ink) = paint.text.as_ref().map(|(text, ink)| (cut(text, LONGEST_TEXT), hex(*ink))).unzip();
        let (fill, border) = (paint.fill.map(hex), paint.border.map(hex));
        let row =
            json!({ "outline": corners(outline), "fill": fill, "border": border, "text": text, "ink": ink });
        self.shapes.number(row)
    }

    /// A JSON object of these stills, each with the name of its picture.
    pub(super) fn film<'e>(
        &self,
        stills: impl Iterator<Item = (&'e Entry, Option<String>)>,
        no_picture: Option<&str>,
    ) -> String {
        let (entries, stills): (Vec<_>, Vec<_>) =
            stills.map(|(entry, picture)| (entry, entry.to_json(picture))).unzip();
        let film = json!({ "stills": stills, "no_picture": no_picture });
        format!("{{\"film\":{film},{}}}", self.used_by(entries.into_iter()))
    }

    /// The members of a JSON object, with the rows that these stills need.
    fn used_by<'e>(&self, entries: impl Iterator<Item = &'e Entry>) -> String {
        let [mut values, mut objects, mut shapes] = <[BTreeSet<usize>; 3]>::default();
        for entry in entries {
            values.extend(
                entry
                    .objects
                    .iter()
                    .flat_map(|(_, values)| values)
                    .chain(&entry.resources)
                    .chain(&entry.states),
            );
            objects.extend(entry.objects.iter().map(|(object, _)| object));
            shapes.extend(&entry.shapes);
        }
        let [values, objects, shapes] =
            [self.values.rows(&values), self.objects.rows(&objects), self.shapes.rows(&shapes)];
        format!("\"values\":{values},\"objects\":{objects},\"shapes\":{shapes}")
    }
}

impl Entry {
    fn to_json(&self, picture: Option<String>) -> Value {
        let mut still = self.head.clone();
        still["picture"] = json!(picture);
        still["objects"] = self.objects.iter().map(|(object, _)| *object).collect();
        still["resources"] = json!(self.resources);
        still["states"] = json!(self.states);
        still["shapes"] = json!(self.shapes);
        still["left_out"] = json!(self.left_out);
        still
    }

    /// For a still that is too large even by itself.
    pub(super) fn halve(&mut self) {
        self.left_out += self.objects.drain(self.objects.len() / 2..).count() as u64;
        self.shapes.drain(..self.shapes.len().div_ceil(2));
        for values in [&mut self.resources, &mut self.states] {
            values.truncate(values.len() / 2);
        }
    }
}

/// To a whole pixel. JSON has no number that is not finite.
fn rounded(point: [f32; 2]) -> [i32; 2] {
    point.map(|length| length.round() as i32)
}

fn corners(outline: &Outline) -> Value {
    json!(outline.map(rounded).as_flattened())
}
