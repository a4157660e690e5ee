//! Guessing which of the differences in one sample has caused the others.
//!
//! The game has run for up to a second since it first differed. What follows from a cause is mostly a usual
//! value at an unusual time, and the cause itself is often a value that the recording never had.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use retake_format::baseline::{Cells, Field, History, Kind, Owner, Value};

use super::differences::{Difference, Scope};

/// Sizes that are closer than this fraction differ only by rounding.
const ROUNDING: f32 = 1e-3;

/// Puts the likeliest cause first.
pub(super) fn sort(differences: &mut [Difference], recorded: &History) {
    let mut breadth: BTreeMap<Field, i32> = BTreeMap::new();
    for field in differences
        .iter()
        .filter(|difference| !difference.is_uncertain)
        .filter_map(|difference| difference.field.clone())
    {
        *breadth.entry(field).or_default() += 1;
    }
    let mut ranges: BTreeMap<(Kind, Field), Option<[f32; 2]>> = BTreeMap::new();
    differences.sort_by_cached_key(|difference| {
        let Some(field) = &difference.field else { return Reverse(30) };
        let range = ranges.entry((difference.kind.clone(), field.clone()));
        let range = *range.or_insert_with(|| recorded_range(recorded, &difference.kind, field));
        let by_owner = match recorded.owner(&field.type_name) {
            Owner::Game => 30,
            Owner::Plugin => 26,
            // Text only shows what is held elsewhere, and a reference differs whenever its target has moved.
            Owner::Engine if field.type_name.starts_with("Text") || field.type_name == Field::PARENT => 0,
            Owner::Engine => 10,
        };
        let is_unheard_of = by_owner > 10 && is_outside(range, &difference.present);
        let is_lasting = difference.scope == Scope::Whole && !difference.is_uncertain;
        // A simulation's own results are never round, so the game has written this into it.
        let is_written = recorded.owner(&field.type_name) == Owner::Plugin
            && is_round(&difference.recorded)
            && is_round(&difference.present);
        Reverse(
            by_owner
                + 25 * i32::from(is_written && !follows(&difference.present, field))
                + 20 * i32::from(is_unheard_of)
                + 3 * i32::from(is_lasting)
                + breadth.get(field).map_or(0, |objects| (objects - 1).min(3))
                - 15 * i32::from(difference.is_uncertain)
                - 15 * i32::from(follows(&difference.present, field)),
        )
    });
}

/// Whether it is a place, which follows from a speed, or a reference, which names a place.
fn follows(present: &Cells, field: &Field) -> bool {
    matches!(present, Cells::All(Value::Reference(_))) && field.type_name != Field::PARENT
        || ["Position", "Rotation"].contains(&field.type_name.as_str())
}

/// Whether it is a float, or a vector whose greatest part is one, with nothing after the point.
fn is_round(cells: &Cells) -> bool {
    let parts = match cells {
        Cells::All(Value::Float(number)) => std::slice::from_ref(number),
        Cells::All(Value::Floats(numbers)) => numbers.as_slice(),
        _ => return false,
    };
    parts.iter().map(|part| part.abs()).reduce(f32::max).is_some_and(|greatest| greatest.fract() == 0.0)
}

/// The least and the greatest size that a field ever had.
fn recorded_range(recorded: &History, kind: &Kind, field: &Field) -> Option<[f32; 2]> {
    let track = recorded.kinds.get(kind)?.fields.get(field)?;
    track.0.iter().map(|(_, cells)| cells.digest(1)).reduce(|one, other| one.plus(other))?.range
}

fn is_outside(range: Option<[f32; 2]>, present: &Cells) -> bool {
    range.zip(present.digest(1).range).is_some_and(|([least, greatest], [low, high])| {
        low < least - least.abs() * ROUNDING || high > greatest + greatest.abs() * ROUNDING
    })
}

#[cfg(test)]
mod tests {
    use retake_format::baseline::{Aspect, Coverage, TypeUse};

    use super::*;

    #[test]
    fn a_speed_that_the_game_has_set_comes_before_what_the_physics_made_of_it() {
        let mut recorded = History::default();
        let mut differences = [
            ("Position", Owner::Plugin, [60.0, 0.0], [40.0, 0.0]),
            ("Spin", Owner::Plugin, [9.3, 0.0], [12.0, 0.0]),
            ("Bumps", Owner::Game, [9.0, 0.0], [1.0, 0.0]),
            ("Speed", Owner::Plugin, [200.0, -3.6], [190.0, -2.5]),
        ]
        .map(|(name, owner, was, is)| {
            recorded.types.insert(name.to_owned(), TypeUse { owner, coverage: Coverage::Whole });
            let field = Field { type_name: name.to_owned(), path: String::new(), aspect: Aspect::Value };
            let [recorded, present] = [was, is].map(|parts| Cells::All(Value::Floats(parts.to_vec())));
            let kind = Kind::Tagged("Ball".to_owned());
            Difference {
                kind,
                scope: Scope::Whole,
                field: Some(field),
                recorded,
                present,
                is_uncertain: false,
            }
        });
        sort(&mut differences, &recorded);
        assert_eq!(
            differences.map(|difference| difference.field.unwrap().type_name),
            ["Speed", "Bumps", "Spin", "Position"]
        );
    }
}
