//! The page's pictures, as SVG.

use std::collections::BTreeMap;

use super::text;
use crate::explore::{Log, Map};
use crate::text::count;

const GROWTH_SIZE: [f64; 2] = [900.0, 200.0];
/// A map with more squares along a side gets larger ones.
const MOST_SQUARES: i64 = 120;

/// The number of situations over time, with a mark for each fault.
pub(super) fn growth(log: &Log) -> String {
    let [width, height] = GROWTH_SIZE;
    let seconds = log.effort.time.as_secs_f64().max(0.1);
    let most = log.growth.iter().map(|(_, size)| *size).max().unwrap_or(0).max(1);
    let x = |time: std::time::Duration| time.as_secs_f64() / seconds * width;
    let point = |(time, size): &(_, usize)| {
        format!("{:.1},{:.1} ", x(*time), height - *size as f64 / most as f64 * height)
    };
    let marks = log.findings.all.iter().map(|finding| {
        let (at, title) = (x(finding.met_after.time), text(&finding.symptom.headline()));
        format!("<path class=\"fault\" d=\"M{at:.1} 0V{height}\"><title>{title}</title></path>\n")
    });
    format!(
        "<svg class=\"growth\" role=\"img\" aria-label=\"Situations over time\" viewBox=\"-4 -22 {} {}\">\n\
         <path class=\"axis\" d=\"M0 0V{height}H{width}\"/>\n{}<polyline points=\"{}\"/>\n\
         <text y=\"-8\">{}</text><text y=\"{}\">0 s</text><text x=\"{width}\" y=\"{}\" text-anchor=\"end\">{seconds:.1} s</text>\n</svg>\n\
         <p class=\"faint\">A curve that still rises has more to find. A red line is where a fault was first met.</p>\n",
        width + 8.0,
        height + 44.0,
        String::from_iter(marks),
        String::from_iter(log.growth.iter().map(point)),
        count(most as u64, "situation"),
        height + 16.0,
        height + 16.0,
    )
}

/// Seen along the axis on which the object has moved least. The more seldom a square was seen, the paler it is.
pub(super) fn map(map: &Map<'_>) -> String {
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
    let squares = looks.iter().map(|([x, y], seen)| {
        let shade = 0.2 + 0.8 * seen.ln_1p() / most.ln_1p();
        format!("<rect x=\"{x}\" y=\"{y}\" width=\"1\" height=\"1\" opacity=\"{shade:.2}\"/>")
    });
    let span = |axis: usize| {
        let [least, greatest] = range(axis).map(|square| square as f32 * map.side);
        format!("{} from {least} to {greatest}", ["x", "y", "z"][axis])
    };
    format!(
        "<figure>\n<svg class=\"map\" role=\"img\" aria-label=\"{name}\" viewBox=\"0 0 {} {}\">{}</svg>\n\
         <figcaption>{name}: {} of side {}<br><span class=\"faint\">{} rightwards, {} upwards. Paler is rarer.</span></figcaption>\n</figure>\n",
        (extent(across) - 1) / step + 1,
        (extent(up) - 1) / step + 1,
        String::from_iter(squares),
        count(map.squares.len() as u64, "square"),
        map.side,
        span(across),
        span(up),
        name = text(map.name),
    )
}
