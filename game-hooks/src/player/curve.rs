//! A value over any number of frames, in bounded memory.

use retake_format::source::Place;
use retake_protocol::Curve;

use super::subject::Measure;

const MOST_BUCKETS: usize = 300;
const MOST_CHANGES: usize = 200;

type Point = (u64, f64);

/// The least and the greatest point of a stretch of frames.
#[derive(Clone, Copy)]
struct Bucket(Point, Point);

impl Bucket {
    fn merge(self, later: Self) -> Self {
        Self(
            if later.0.1 < self.0.1 { later.0 } else { self.0 },
            if later.1.1 > self.1.1 { later.1 } else { self.1 },
        )
    }
}

#[derive(Clone, Default)]
pub(super) struct Plotter {
    buckets: Vec<Bucket>,
    /// A bucket spans 2 to this power frames.
    coarseness: u32,
    last: Option<Point>,
    changes: Vec<(u64, String)>,
}

impl Plotter {
    pub(super) fn add(&mut self, frame: u64, measure: &Measure) {
        let value = match measure {
            Measure::Number(number) => Some(number.as_f64()).filter(|value| value.is_finite()),
            Measure::Other(text) => text.parse::<bool>().ok().map(f64::from),
        };
        if let Some(value) = value {
            self.last = Some((frame, value));
            self.push(Bucket((frame, value), (frame, value)));
        }
        let text = match measure {
            Measure::Other(text) => text.clone(),
            Measure::Number(number) if value.is_none() => number.show(None),
            Measure::Number(_) => return,
        };
        if self.changes.last().is_none_or(|(_, last)| *last != text) {
            if self.changes.len() == MOST_CHANGES {
                self.changes.remove(0);
            }
            self.changes.push((frame, text));
        }
    }

    fn push(&mut self, bucket: Bucket) {
        match self.buckets.last_mut() {
            Some(last) if last.0.0 >> self.coarseness == bucket.0.0 >> self.coarseness => {
                *last = last.merge(bucket)
            }
            _ => self.buckets.push(bucket),
        }
        if self.buckets.len() > MOST_BUCKETS {
            self.coarseness += 1;
            for bucket in std::mem::take(&mut self.buckets) {
                self.push(bucket);
            }
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.last.is_none() && self.changes.is_empty()
    }

    pub(super) fn curve(&self, place: Place, name: String) -> Curve {
        let mut points: Vec<Point> =
            self.buckets.iter().flat_map(|bucket| [bucket.0, bucket.1]).chain(self.last).collect();
        points.sort_by_key(|(frame, _)| *frame);
        points.dedup();
        let whole = self.buckets.iter().copied().reduce(Bucket::merge);
        let (least, greatest) = (whole.map(|whole| whole.0), whole.map(|whole| whole.1));
        Curve { place, name, points, changes: self.changes.clone(), least, greatest }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::leaf::Number;

    #[test]
    fn thinning_keeps_a_peak_of_one_frame() {
        let mut plotter = Plotter::default();
        for frame in 0..50_000 {
            plotter.add(
                frame,
                &Measure::Number(Number::Int(if frame == 31_337 { 99 } else { i128::from(frame % 7) })),
            );
        }
        let curve = plotter.curve(Place::default(), String::new());
        assert!(curve.points.len() <= 2 * MOST_BUCKETS + 1);
        assert!(curve.points.contains(&(31_337, 99.0)));
        assert_eq!((curve.least, curve.greatest), (Some((0, 0.0)), Some((31_337, 99.0))));
    }
}
