//! The gameplay state as the facts that an exploration judges situations by. Nothing of this is stored by users but
//! in an archive, which only loses what it has learnt if a name changes.

use std::collections::BTreeMap;

use retake_format::baseline::{Aspect, Field, Kind, Value};
use retake_format::model::Baseline;
use retake_protocol::{Fact, Reading, TypeRole};
use xxhash_rust::xxh64::xxh64;

use super::census::{Census, Group};
use super::choice::Choice;
use super::fields::{FieldId, Fields};
use super::reader::Reader;
use crate::catalog::Dependencies;
use crate::find;
use crate::maps::HashMap;
use crate::stage::Stage;
use crate::value::show::Writer;

/// The most objects of a kind that are read one by one.
const FEW: usize = 4;
/// The most whose flags, variants and counts are read together. Of more, only the number counts.
const MANY: usize = 64;
const MOST_TEXTS: usize = 256;

/// How the names end of what holds a place.
const PLACES: [&str; 6] = ["translation", "position", "pos", "location", "coords", "coordinates"];
/// Types with an `x` and a `y` that are no place.
const NO_PLACES: [&str; 7] = ["veloc", "speed", "accel", "dir", "size", "scale", "input"];

/// Reads the facts, and gives what has changed from each survey to the next.
pub(crate) struct Surveyor {
    choice: Choice,
    fields: Fields,
    names: Names,
    last: BTreeMap<u64, Reading>,
}

/// What a fact says of its holder.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Topic {
    Itself,
    Count,
    Place,
    Text,
    Field(FieldId),
}

/// What a field has to do with its object's place.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    None,
    Whole,
    Axis(usize),
}

/// Spells each fact out once.
#[derive(Default)]
struct Names {
    guides: Vec<String>,
    /// By holder: each fact's id, and whether a guide names it.
    known: HashMap<String, HashMap<Topic, (u64, bool)>>,
    parts: HashMap<FieldId, Part>,
    met: Vec<Fact>,
}

/// One survey.
struct Sheet<'a> {
    names: &'a mut Names,
    facts: BTreeMap<u64, Reading>,
}

impl Surveyor {
    pub(crate) fn new(guides: Vec<String>, dependencies: Dependencies) -> Self {
        let all = Baseline::default();
        let names = Names { guides, ..Names::default() };
        Self {
            choice: Choice::new(&all, dependencies),
            fields: Fields::new(&all),
            names,
            last: BTreeMap::new(),
        }
    }

    /// The facts that are new, and the readings that have changed. `progress` is a fact beside the game's.
    pub(crate) fn survey(
        &mut self,
        stage: &dyn Stage,
        progress: Option<usize>,
    ) -> (Vec<Fact>, Vec<(u64, Option<Reading>)>) {
        // Only a type that was asked for by name can be refused.
        let _ = self.choice.refresh(stage.catalog());
        let census = Census::take(stage, &self.choice);
        let mut reader = Reader { stage, census: &census, fields: &mut self.fields, found: Vec::new() };
        let mut sheet = Sheet { names: &mut self.names, facts: BTreeMap::new() };
        sheet.read_globals(&mut reader, &self.choice);
        for group in census.groups() {
            sheet.read_group(&mut reader, &self.choice, group);
        }
        sheet.read_texts(stage, reader.fields);
        if let Some(progress) = progress {
            sheet.put("(checks that hold)", Topic::Itself, reader.fields, Reading::Whole(progress as i64));
        }

        let mut facts = sheet.facts;
        // That the last of a kind has gone may be all that shows of a key being picked up.
        let counts = self.names.known.values().filter_map(|topics| topics.get(&Topic::Count));
        for (id, _) in counts {
            facts.entry(*id).or_insert(Reading::Whole(0));
        }
        let last = std::mem::replace(&mut self.last, facts);
        let new = self.last.iter().filter(|(id, reading)| last.get(id) != Some(reading));
        let gone = last.keys().filter(|id| !self.last.contains_key(id)).map(|id| (*id, None));
        let changed = new.map(|(id, reading)| (*id, Some(reading.clone()))).chain(gone).collect();
        (std::mem::take(&mut self.names.met), changed)
    }
}

impl Sheet<'_> {
    fn put(&mut self, holder: &str, topic: Topic, fields: &Fields, reading: Reading) {
        let (id, is_guided) = self.names.of(holder, topic, fields);
        if is_guided || !matches!(reading, Reading::Real(_)) {
            self.facts.insert(id, reading);
        }
    }

    fn read_globals(&mut self, reader: &mut Reader<'_>, choice: &Choice) {
        let stage = reader.stage;
        for (key, _) in stage.catalog().in_role(TypeRole::State) {
            if let Some((name, value)) = choice.covered_name(key).zip(stage.value(None, key)) {
                let hash = Value::Word(Writer::exact(stage).bare(value)).hash();
                self.put(name, Topic::Itself, reader.fields, Reading::State(hash));
            }
        }
        for (key, _) in stage.catalog().in_role(TypeRole::Resource).filter(|(key, _)| stage.has(None, *key)) {
            super::read(reader, choice, None, std::iter::once(key));
            let name = choice.covered_name(key).unwrap_or_default();
            self.take("", name, None, reader);
        }
    }

    fn read_group(&mut self, reader: &mut Reader<'_>, choice: &Choice, group: &Group) {
        let (stage, kind, count) = (reader.stage, group.kind.to_string(), group.objects.len());
        self.put(&kind, Topic::Count, reader.fields, Reading::Whole(count as i64));
        let is_layout =
            || matches!(group.kind, Kind::Untagged { .. }) && stage.place(group.objects[0]).is_none();
        if count > MANY || group.is_anonymous && (count > 1 || is_layout()) {
            return;
        }
        let mut sums: BTreeMap<FieldId, u32> = BTreeMap::new();
        for (number, &object) in (1..).zip(&group.objects) {
            super::read(reader, choice, Some(object), stage.components(object).into_iter());
            if count <= FEW {
                let holder = if number == 1 { kind.clone() } else { format!("{kind} #{number}") };
                self.take(&holder, &holder, stage.place(object), reader);
            }
            for (id, value) in reader.found.drain(..) {
                if id.1 != Aspect::Presence
                    && matches!(reading(&value), Some(Reading::Word(_) | Reading::Whole(_)))
                {
                    let sum = sums.entry(id).or_default();
                    *sum = sum.wrapping_add(value.hash());
                }
            }
        }
        let holder = format!("all {kind}");
        for (id, sum) in sums {
            self.put(&holder, Topic::Field(id), reader.fields, Reading::Word(sum));
        }
    }

    /// Takes the values that have been read of one holder. Those that say where it is become the place of `owner`.
    fn take(&mut self, holder: &str, owner: &str, known_place: Option<[f32; 3]>, reader: &mut Reader<'_>) {
        let mut place: Option<[f32; 3]> = None;
        for (id, value) in reader.found.drain(..) {
            let part = *self.names.parts.entry(id).or_insert_with(|| part(&reader.fields.name(id)));
            let is_placed = match (part, &value, value.size()) {
                (Part::Whole, Value::Floats(floats), Some(_)) => {
                    for (axis, at) in place.get_or_insert_default().iter_mut().zip(floats) {
                        *axis = *at;
                    }
                    true
                }
                (Part::Axis(axis), _, Some(at)) => {
                    place.get_or_insert_default()[axis] = at;
                    true
                }
                _ => false,
            };
            if (!is_placed || self.names.of(holder, Topic::Field(id), reader.fields).1)
                && let Some(reading) = reading(&value)
            {
                self.put(holder, Topic::Field(id), reader.fields, reading);
            }
        }
        if let Some(place) = known_place.or(place).filter(|place| place.iter().all(|axis| axis.is_finite())) {
            self.put(owner, Topic::Place, reader.fields, Reading::Place(place));
        }
    }

    /// Texts whose objects have the same path are one fact.
    fn read_texts(&mut self, stage: &dyn Stage, fields: &Fields) {
        let mut texts: BTreeMap<String, u32> = BTreeMap::new();
        let shown = stage.text_objects().into_iter().filter(|&object| stage.hidden_by(object).is_none());
        for (object, text) in shown.filter_map(|object| Some((object, stage.text(object)?))).take(MOST_TEXTS)
        {
            let sum = texts.entry(find::path(stage, object)).or_default();
            *sum = sum.wrapping_add(Value::Text(text).hash());
        }
        for (path, sum) in texts {
            self.put(&path, Topic::Text, fields, Reading::Word(sum));
        }
    }
}

impl Names {
    fn of(&mut self, holder: &str, topic: Topic, fields: &Fields) -> (u64, bool) {
        if let Some(known) = self.known.get(holder).and_then(|topics| topics.get(&topic)) {
            return *known;
        }
        let field = if let Topic::Field(id) = topic { Some(fields.name(id)) } else { None };
        let name = match (topic, &field) {
            (_, Some(field)) if holder.is_empty() => field.to_string(),
            (_, Some(field)) => format!("{field} of {holder}"),
            (Topic::Count, _) => format!("the number of {holder}"),
            (Topic::Place, _) => format!("the place of {holder}"),
            (Topic::Text, _) => format!("the text of {holder}"),
            _ => holder.to_owned(),
        };
        let names_it = |guide: &str| match &field {
            Some(field) => {
                field.aspect != Aspect::Presence && (field.is_within(guide) || field.path == guide)
                    || name == guide
            }
            None => name == guide || topic != Topic::Count && holder.rsplit('/').next() == Some(guide),
        };
        let guides =
            Vec::from_iter((0..).zip(&self.guides).filter(|(_, guide)| names_it(guide)).map(|(at, _)| at));
        let known = (xxh64(name.as_bytes(), 0), !guides.is_empty());
        self.met.push(Fact { id: known.0, name, guides });
        self.known.entry(holder.to_owned()).or_default().insert(topic, known);
        known
    }
}

fn reading(value: &Value) -> Option<Reading> {
    match value {
        Value::Int(int) => Some(Reading::Whole(*int)),
        Value::Float(_) | Value::Double(_) | Value::Floats(_) => {
            value.size().filter(|size| size.is_finite()).map(|size| Reading::Real(size.into()))
        }
        Value::Present | Value::Bool(_) | Value::Text(_) | Value::Word(_) => {
            Some(Reading::Word(value.hash()))
        }
        Value::Reference(target) => Some(Reading::Word(Value::Word(target.kind.to_string()).hash())),
        Value::Absent | Value::Hash(_) | Value::Opaque(_) => None,
    }
}

fn part(field: &Field) -> Part {
    let (type_name, path) = (field.type_name.to_lowercase(), field.path.to_lowercase());
    let is_place = |name: &str| PLACES.iter().any(|ending| name.ends_with(ending));
    let (outer, last) = path.rsplit_once('.').unwrap_or(("", &path));
    match ["x", "y", "z"].iter().position(|axis| *axis == last) {
        _ if field.aspect != Aspect::Value => Part::None,
        Some(axis)
            if is_place(outer)
                || outer.is_empty() && !NO_PLACES.iter().any(|word| type_name.contains(word)) =>
        {
            Part::Axis(axis)
        }
        None if is_place(if path.is_empty() { &type_name } else { last }) => Part::Whole,
        _ => Part::None,
    }
}
