//! The page's pictures, as SVG.

use std::collections::BTreeMap;

use maud::{Markup, html};

use crate::base::text::{count, sanitize};
use crate::tools::explore::roam::{Log, Map};

const GROWTH_SIZE: [f64; 2] = [900.0, 200.0];
/// A map with more squares along a side gets larger ones.
const MOST_SQUARES: i64 = 120;

/// The number of situations over time, with a mark for each fault.
pub(super) fn growth(log: &Log) -> Markup {
    let [width, height] = GROWTH_SIZE;
    let seconds = log.effort.time.as_secs_f64().max(0.1);
    let most = log.growth.iter().map(|(_, size)| *size).max().unwrap_or(0).max(1);
    let x = |time: std::time::Duration| time.as_secs_f64() / seconds * width;
    let point = |(time, size): &(_, usize)| {
        format!("{:.1},{:.1} ", x(*time), height - *size as f64 / most as f64 * height)
    };
    let view = format!("-4 -22 {} {}", width + 8.0, height + 44.0);
    html! {
        svg.growth role="img" aria-label="Situations over time" viewBox=(view) {
            path.axis d=(format!("M0 0V{height}H{width}")) {}
            @for finding in &log.findings.all {
                path.fault d=(format!("M{:.1} 0V{height}", x(finding.met_after.time))) { title { (finding.symptom.headline()) } }
            }
            polyline points=(String::from_iter(log.growth.iter().map(point))) {}
            text y="-8" { (count(most as u64, "situation")) }
            text y=(height + 16.0) { "0 s" }
            text x=(width) y=(height + 16.0) text-anchor="end" { (format!("{seconds:.1} s")) }
        }
        p.faint { "A curve that still rises has more to find. A red line is where a fault was first met." }
    }
}

/// Seen along the axis on which the object has moved least. The more seldom a square was seen, the paler it is.
pub(super) fn map(map: &Map<'_>) -> Markup {
    let range = |axis: usize| {
        let along = map.squares.iter().map(|(square, _)| square[axis]);
        [along.clone().min().unwrap_or(0), along.max().unwrap_or(0)]
    };
    let extent = |axis: usize| range(axis)[1] - range(axis)[0] + 1;
    let flat = [2, 1, 0].into_iter().min_by_key(|axis| extent(*axis)).unwrap_or(2);
    let [across, up] = [[2, 1], [0, 2], [0, 1]][flat];
    let step = (extent(across).max(extent(up)) + MOST_SQUARES - 1) / MOST_SQUARES;
    let (left, top) = (range(across)[0], range(up)[1]);
    let mut looks: BTreeMap<[i64; 2], f64> = BTreeMap::new();
    for (square, seen) in &map.squares {
        *looks.entry([(square[across] - left) / step, (top - square[up]) / step]).or_default() +=
            f64::from(*seen);
    }
    let most = looks.values().copied().fold(1.0, f64::max);
    let shade = |seen: f64| format!("{:.2}", 0.2 + 0.8 * seen.ln_1p() / most.ln_1p());
    let span = |axis: usize| {
        let [least, greatest] = range(axis).map(|square| square as f32 * map.side);
        format!("{} from {least} to {greatest}", ["x", "y", "z"][axis])
    };
    let view = format!("0 0 {} {}", (extent(across) - 1) / step + 1, (extent(up) - 1) / step + 1);
    html! {
        figure {
            svg.map role="img" aria-label=(sanitize(map.name)) viewBox=(view) {
                @for ([x, y], seen) in looks { rect x=(x) y=(y) width="1" height="1" opacity=(shade(seen)) {} }
            }
            figcaption {
                (sanitize(map.name)) ": " (count(map.squares.len() as u64, "square")) " of side " (map.side) br;
                span.faint { (span(across)) " rightwards, " (span(up)) " upwards. Paler is rarer." }
            }
        }
    }
}
