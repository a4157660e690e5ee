//! Whether peers agree on what they have read.

use std::collections::HashMap;

use retake_format::model::CheckSame;
use retake_protocol::{Problem, is_near};

/// Of the fields that differ, so many are shown.
const MOST_SHOWN: usize = 6;

/// A peer's name, with the name and the text of each of its values.
pub(super) type Fields<'a> = (&'a str, Vec<(String, String)>);

/// `None` if they agree.
pub(super) fn disagreement(check: &CheckSame, readings: &[Fields<'_>]) -> Option<Problem> {
    let (mut rows, mut row_of): (Vec<(&str, Vec<Option<&str>>)>, _) = (Vec::new(), HashMap::new());
    for (peer, (_, fields)) in readings.iter().enumerate() {
        // The entries of a long map all have one name.
        let mut seen: HashMap<&str, usize> = HashMap::new();
        for (name, value) in fields {
            let namesakes = seen.entry(name).and_modify(|count| *count += 1).or_default();
            let row = *row_of.entry((name, *namesakes)).or_insert_with(|| {
                rows.push((name, vec![None; readings.len()]));
                rows.len() - 1
            });
            rows[row].1[peer] = Some(value);
        }
    }
    if rows.is_empty() {
        let actual =
            "no peer has a reflected component, resource or state of the game's own there".to_owned();
        return Some(Problem::Mismatch { expected: "something to compare".to_owned(), actual });
    }
    let agree = |one: &Option<&str>, other: &Option<&str>| {
        one.zip(*other).is_some_and(|(one, other)| is_near(one, other, check.tolerance))
    };
    rows.retain(|(_, values)| {
        !(1..values.len()).all(|at| values[..at].iter().all(|earlier| agree(earlier, &values[at])))
    });
    let shown = rows.iter().take(MOST_SHOWN).map(|(name, values)| {
        let values = readings
            .iter()
            .zip(values)
            .map(|((peer, _), value)| ((*peer).to_owned(), value.unwrap_or(Problem::ABSENT).to_owned()));
        ((*name).to_owned(), values.collect())
    });
    (!rows.is_empty()).then(|| Problem::NotSame { fields: shown.collect(), count: rows.len() as u64 })
}
