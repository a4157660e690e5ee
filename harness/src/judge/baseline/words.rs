//! A comparison in words.

use std::collections::HashMap;

use retake_format::baseline::{Field, History, Kind, KindHistory, Track};
use retake_format::model::Baseline;

use super::differences::{Difference, Scope};
use super::{Comparison, Departure};
use crate::base::text::{count, cut, sanitize};
use crate::judge::outcome::{Fault, FaultKind, TestContext};

/// How many more fields are shown with their values, after the first.
const OTHER_CAUSES: usize = 2;
const MOST_FOLDED: usize = 6;
/// A new component or resource may be the cause of a difference.
const MOST_NOTES: usize = 3;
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
        let (mut by_field, mut indexes) = (Vec::<(String, &Difference, u64)>::new(), HashMap::new());
        for difference in differences {
            let index = *indexes.entry(difference.field_name()).or_insert_with_key(|name| {
                by_field.push((name.clone(), difference, 0));
                by_field.len() - 1
            });
            by_field[index].2 += 1;
        }
        let (causes, folded) = by_field.split_at(by_field.len().min(1 + OTHER_CAUSES));
        let (first, elsewhere) = (causes[0].1, causes[0].2 - 1);
        let headline = format!("the baseline differs at {}: {}", context.moment(*frame), first.subject());
        let others =
            causes[1..].iter().map(|(_, cause, _)| format!("{}: {}", cause.subject(), cause.change()));
        let compared =
            causes.iter().map(|(_, cause, _)| self.curves(&cause.subject(), cause, *frame)).collect();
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

    /// A line for each field that differs in any sample, the earliest first, up to `most`.
    pub(crate) fn changes(&self, most: usize) -> Vec<String> {
        let mut stretches = Vec::from_iter(self.differing_stretches().flatten());
        stretches.sort_by_key(|(samples, _)| samples.start);
        // Each field's first difference, in how many samples it differs, and where the last of those ends.
        let (mut fields, mut indexes) = (Vec::<(String, usize, usize)>::new(), HashMap::new());
        let mut index_of = |difference: &Difference, frame: u64, fields: &mut Vec<_>| {
            *indexes.entry(difference.field_name()).or_insert_with(|| {
                fields.push((
                    format!("{}: {} at frame {frame}", difference.subject(), difference.change()),
                    0,
                    0,
                ));
                fields.len() - 1
            })
        };
        if let Some(first) = self.departure() {
            for difference in &first.differences {
                index_of(difference, first.frame, &mut fields);
            }
        }
        for (samples, differences) in &stretches {
            for difference in differences {
                let index = index_of(difference, self.frames[samples.start], &mut fields);
                let (_, number, end) = &mut fields[index];
                *number += samples.end.saturating_sub(samples.start.max(*end));
                *end = samples.end.max(*end);
            }
        }
        let more = fields.len().checked_sub(most).filter(|more| *more > 0);
        let line = |(first, number, _): (String, usize, usize)| {
            sanitize(&format!("{first} ({number} of {})", count(self.frames.len() as u64, "sample")))
        };
        let lines = fields.into_iter().take(most).map(line);
        lines.chain(more.map(|more| format!("and {}", count(more as u64, "more field")))).collect()
    }

    /// A line for each field in which the last samples of two histories differ, if those are of different frames.
    pub(crate) fn of_ends(recorded: &History, present: &History, settings: &Baseline) -> Vec<String> {
        let Some((&old_end, &new_end)) =
            recorded.frames.last().zip(present.frames.last()).filter(|(old, new)| old != new)
        else {
            return Vec::new();
        };
        let ends = Self::new(as_first_sample(recorded, old_end), as_first_sample(present, new_end), settings);
        let differences = ends.departure().map(|departure| departure.differences).unwrap_or_default();
        differences
            .iter()
            .map(|difference| {
                sanitize(&format!("{}: {} at the end", difference.subject(), difference.change()))
            })
            .collect()
    }

    /// How the frames of the two differ, for [`Self::has_recorded_frames`].
    pub(crate) fn frames_text(&self) -> String {
        let span = |history: &History| {
            let [first, last] =
                [history.frames.first(), history.frames.last()].map(|frame| frame.copied().unwrap_or(0));
            format!("{} from frame {first} to {last}", count(history.frames.len() as u64, "sample"))
        };
        format!("the baseline has {}, and this run {}", span(&self.recorded), span(&self.present))
    }
}

/// A history of this one sample, on frame 0.
fn as_first_sample(history: &History, frame: u64) -> History {
    fn at<T: Clone + Default + PartialEq>(track: &Track<T>, frame: u64) -> Track<T> {
        Track(vec![(0, track.at(frame))])
    }
    let of_kind = |kind: &KindHistory| KindHistory {
        count: at(&kind.count, frame),
        anchor: at(&kind.anchor, frame),
        fields: kind.fields.iter().map(|(field, track)| (field.clone(), at(track, frame))).collect(),
    };
    let kinds = history.kinds.iter().map(|(name, kind)| (name.clone(), of_kind(kind))).collect();
    History { frames: vec![0], has_ended: true, types: history.types.clone(), kinds }
}

/// Those since the last match, or else the last one before it.
pub(super) fn inputs_before(inputs: &[(u64, String)], last_match: Option<u64>, frame: u64) -> Vec<String> {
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
            [&self.recorded, &self.present].map(|value| cut(&value.to_string(), LONGEST_VALUE).into_owned());
        format!("was {old}, is {new}")
    }
}
