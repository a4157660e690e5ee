//! Telling a value that follows the wall clock from one that is random.
//!
//! Either differs between any two runs. Only the former always differs by far more when one run is slowed.

use super::fields::{Address, FieldDifference};

/// How many times further a value must move in each slowed run than between any two plain ones.
const CLOCK_FACTOR: f64 = 4.0;

/// The numbers that may still follow the clock.
pub(super) struct ClockSuspects(Vec<Suspect>);

struct Suspect {
    address: Address,
    widest_plain_gap: f64,
    narrowest_slowed_gap: f64,
}

impl ClockSuspects {
    /// `fields` differ between two plain runs.
    pub(super) fn among(fields: &[FieldDifference]) -> Self {
        let suspect = |field: &FieldDifference| {
            Some(Suspect {
                address: field.address.clone(),
                widest_plain_gap: field.gap()?,
                narrowest_slowed_gap: f64::INFINITY,
            })
        };
        Self(fields.iter().filter_map(suspect).collect())
    }

    /// Takes what differs between two more plain runs, and between a plain run and a slowed one.
    pub(super) fn narrow(&mut self, plain: &[FieldDifference], slowed: &[FieldDifference]) {
        self.0.retain_mut(|suspect| {
            let gap = |fields: &[FieldDifference]| {
                fields
                    .iter()
                    .find(|field| field.address == suspect.address)
                    .and_then(FieldDifference::gap)
                    .unwrap_or(0.0)
            };
            suspect.widest_plain_gap = suspect.widest_plain_gap.max(gap(plain));
            suspect.narrowest_slowed_gap = suspect.narrowest_slowed_gap.min(gap(slowed));
            suspect.narrowest_slowed_gap > suspect.widest_plain_gap * CLOCK_FACTOR
        });
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moved(property: &str, to: &str) -> [FieldDifference; 1] {
        let address = Address { property: property.into(), ..Address::default() };
        [FieldDifference { address, values: [Some("1, 1".into()), Some(to.into())], changed_by: None }]
    }

    /// Each round is how far `x` got in a plain run, and what moved in a slowed one.
    fn is_clock(rounds: &[(&str, (&str, &str))]) -> bool {
        let mut suspects = ClockSuspects::among(&moved("x", "1, 1.01"));
        for (plain, (field, slowed)) in rounds.iter() {
            suspects.narrow(&moved("x", plain), &moved(field, slowed));
        }
        !suspects.is_empty()
    }

    #[test]
    fn only_a_far_greater_gap_in_the_same_field_in_every_round_is_the_clock() {
        let telling = ("1, 1.02", ("x", "1, 2"));
        assert!(is_clock(&[telling, telling]));
        assert!(!is_clock(&[telling, ("1, 1.5", ("x", "1, 9"))]));
        assert!(!is_clock(&[telling, ("1, 1.02", ("x", "1, 1.03"))]));
        assert!(!is_clock(&[("1, 1.02", ("y", "1, 2"))]));
        assert!(!is_clock(&[("1, 1.02", ("x", "word"))]));
    }
}
