//! A comparison in words.

use std::collections::{BTreeMap, BTreeSet};

use retake_format::baseline::{Cells, Coverage, Field, History, Kind, Owner, Value};

use super::differences::{Difference, Scope};
use super::renames::without_indexes;
use super::{Comparison, Departure};
use crate::outcome::{Fault, FaultKind, TestContext};
use crate::text::{count, cut, sanitize};

/// How many more fields are shown with their values, after the first.
const OTHER_CAUSES: usize = 2;
const MOST_FOLDED: usize = 6;
/// A new component or resource may be the cause of a difference.
const MOST_NOTES: usize = 3;
const MOST_ACCEPTED: usize = 20;
const LONGEST_VALUE: usize = 120;

impl Comparison {
    /// `inputs` are the run's, with the frames on which they began.
    pub(crate) fn fault(
        &self,
        departure: &Departure,
        inputs: &[(u64, String)],
        context: TestContext<'_>,
    ) -> Fault {
        let Departure { frame, last_match, differences } = departure;
        let mut by_field: Vec<(String, &Difference, u64)> = Vec::new();
        for difference in differences {
            let name = difference.field_name();
            match by_field.iter_mut().find(|(known, ..)| *known == name) {
                Some((.., count)) => *count += 1,
                None => by_field.push((name, difference, 1)),
            }
        }
        let (causes, folded) = by_field.split_at(by_field.len().min(1 + OTHER_CAUSES));
        let (first, elsewhere) = (causes[0].1, causes[0].2 - 1);
        let headline = format!("the baseline differs at {}: {}", context.moment(*frame), first.subject());
        let others = causes[1..].iter().map(|(_, it, _)| format!("{}: {}", it.subject(), it.change()));
        let compared = causes.iter().map(|(_, it, _)| self.curves(&it.subject(), it, *frame)).collect();
        let new_kinds = self.new_kinds.iter().filter(|(since, _)| since == frame && first.field.is_none());
        let fault = Fault {
            frame: Some(*frame),
            since: *last_match,
            compared,
            excusable: true,
            ..Fault::new(FaultKind::Golden, headline)
        };
        fault
            .facts("object", first.object())
            .fact(Fault::FIELD, &causes[0].0)
            .fact("expected", first.recorded.to_string())
            .fact("actual", first.present.to_string())
            .facts("likewise", (elsewhere > 0).then(|| count(elsewhere, "more value")))
            .facts("new object", new_kinds.map(|(_, kind)| kind))
            .fact("last match", last_match.map_or("none".into(), |frame| format!("frame {frame}")))
            .facts("input", inputs_before(inputs, *last_match, *frame))
            .facts("also", others)
            .facts("folded away", fold(folded))
            .facts("note", self.notes.iter().filter(|_| first.field.is_some()).take(MOST_NOTES))
    }

    /// A line for each field that differs in any sample, the earliest first.
    pub(crate) fn changes(&self) -> Vec<String> {
        let mut fields: BTreeMap<String, (usize, String, BTreeSet<usize>)> = BTreeMap::new();
        for (index, mut differences) in self.differing_samples() {
            if fields.is_empty() {
                super::causes::sort(&mut differences, &self.recorded);
            }
            for difference in differences {
                let rank = fields.len();
                let describe = || {
                    let frame = self.frames[index];
                    (
                        rank,
                        format!("{}: {} at frame {frame}", difference.subject(), difference.change()),
                        BTreeSet::new(),
                    )
                };
                fields.entry(difference.field_name()).or_insert_with(describe).2.insert(index);
            }
        }
        let mut fields = Vec::from_iter(fields.into_values());
        fields.sort();
        let more = fields.len().checked_sub(MOST_ACCEPTED).filter(|more| *more > 0);
        let line = |(_, first, samples): (usize, String, BTreeSet<usize>)| {
            sanitize(&format!("{first} ({} of {})", samples.len(), count(self.frames.len() as u64, "sample")))
        };
        let lines = fields.into_iter().take(MOST_ACCEPTED).map(line);
        lines.chain(more.map(|more| format!("and {}", count(more as u64, "more field")))).collect()
    }

    /// How the frames of the two differ, for [`Self::has_recorded_frames`].
    pub(crate) fn frames_text(&self) -> String {
        let span = |history: &History| {
            let [first, last] =
                [history.frames.first(), history.frames.last()].map(|it| it.copied().unwrap_or(0));
            format!("{} from frame {first} to {last}", count(history.frames.len() as u64, "sample"))
        };
        format!("the baseline has {}, and this run {}", span(&self.recorded), span(&self.present))
    }
}

/// Those since the last match, or else the last one before it.
fn inputs_before(inputs: &[(u64, String)], last_match: Option<u64>, frame: u64) -> Vec<String> {
    let before = &inputs[..inputs.partition_point(|(began, _)| *began < frame)];
    let since =
        before.partition_point(|(began, _)| Some(*began) < last_match).min(before.len().saturating_sub(1));
    let lines =
        Vec::from_iter(before[since..].iter().map(|(began, label)| format!("{label} at frame {began}")));
    if lines.is_empty() { vec!["none yet".to_owned()] } else { lines }
}

fn fold(fields: &[(String, &Difference, u64)]) -> Option<String> {
    let names = Vec::from_iter(fields.iter().take(MOST_FOLDED).map(|(name, ..)| name.as_str()));
    let rest = if fields.len() > names.len() { ", …" } else { "" };
    let values = count(fields.iter().map(|(.., count)| count).sum(), "value");
    (!names.is_empty()).then(|| format!("{values} in {}{rest}", names.join(", ")))
}

impl Difference {
    fn object(&self) -> Option<String> {
        match (&self.kind, self.scope) {
            (Kind::States | Kind::Resources, _) => None,
            (kind, Scope::Whole) => Some(kind.to_string()),
            (kind, Scope::Row(index)) => Some(format!("{kind} #{}", index + 1)),
            (kind, Scope::Crowd(count)) => Some(format!("{kind} (a crowd of {count})")),
        }
    }

    /// The same for all objects that differ in one way.
    fn field_name(&self) -> String {
        self.field.as_ref().map_or_else(|| format!("the number of {}", self.kind), Field::to_string)
    }

    fn subject(&self) -> String {
        match self.object().filter(|_| self.field.is_some()) {
            Some(object) => format!("{} of {object}", self.field_name()),
            None => self.field_name(),
        }
    }

    fn change(&self) -> String {
        let [old, new] =
            [&self.recorded, &self.present].map(|it| cut(&it.to_string(), LONGEST_VALUE).into_owned());
        format!("was {old}, is {new}")
    }
}

/// The warning of the game's own types and fields that a history cannot hold, if there are any.
pub(crate) fn unreadable(history: &History) -> Option<Fault> {
    let mut names = BTreeSet::new();
    for (field, track) in history.kinds.values().flat_map(|kind| &kind.fields) {
        let Some(known) = history.types.get(&field.type_name).filter(|it| it.owner == Owner::Game) else {
            continue;
        };
        if known.coverage == Coverage::Unreadable {
            names.insert(field.type_name.clone());
        }
        // A time of the wall clock is left out on purpose.
        if let Some((_, Cells::All(Value::Opaque(hidden)))) = track.0.first()
            && hidden != "Instant"
        {
            names.insert(format!("{}, a {hidden}", without_indexes(field)));
        }
    }
    let help = "derive `Reflect` for each, and call `register_type` for a generic one. Reflection cannot open some \
                types of field.\nIf it is no part of the gameplay, name it in `exclude` or pass it to `leave_out`";
    let warning =
        Fault::warning("baselines cannot read all of the game's state").facts("unread", &names).help(help);
    (!names.is_empty()).then_some(warning)
}
