// The timeline's tracks of values over time.

import { factOf } from "#report/data.js";
import { div, element, span } from "#report/elements.js";
import { shortNumber } from "#report/text.js";

const PART_NAMES = ["x", "y", "z", "w"];

/** The numbers of a value such as `3` or `1.5, -2, 0`, or null for any other. @type {(text: string) => ?number[]} */
function numbersIn(text) {
  const parts = text.replace(/^[([](.*)[)\]]$/, "$1").split(",");
  const numbers = parts.map((part) => (part.trim() ? Number(part) : NaN));
  return numbers.length <= PART_NAMES.length && numbers.every(Number.isFinite) ? numbers : null;
}

/** For each part of the value, the number that the unmet condition names. @type {(fault?: Fault) => number[]} */
function boundOf(fault) {
  // With `minus`, it is on another scale than the curve.
  if (/ minus .*\)$/.test(factOf(fault, "actual") ?? "")) return [];
  const words = /^(count )?(above |below |at least |at most |not )?| \(give or take .*$/g;
  return numbersIn((factOf(fault, "expected") ?? "").replace(words, "")) ?? [];
}

/**
 * A track for each part of a vector, or one of words for what is no number. A value that is absent leaves a gap.
 * @type {(name: string, series: Sample<string>[][], bound?: number[]) => Track[]}
 */
function tracksOfTexts(name, series, bound = []) {
  const parse = (/** @type {string} */ text) => (text === "absent" ? [] : numbersIn(text));
  const all = series.flat().map(([, text]) => parse(text));
  const width = all.includes(null) ? 0 : Math.max(0, ...all.map((numbers) => numbers?.length ?? 0));
  if (!width) return [{ name, series, isWords: true }];
  return PART_NAMES.slice(0, width).map((partName, part) => ({
    name,
    part: width > 1 ? partName : undefined,
    limits: bound.slice(part, part + 1),
    series: series.map((values) => values.map(([frame, text]) => [frame, parse(text)?.[part] ?? null])),
  }));
}

/** @type {(curve: Curve, bound?: number[]) => Track[]} */
function tracksOfCurve({ name, points, changes }, bound = []) {
  if (changes.length) return tracksOfTexts(name, [changes], bound).map((track) => ({ ...track, isHeld: true }));
  return points.length ? [{ name, series: [points], limits: bound.slice(0, 1) }] : [];
}

/** @type {(compared: Compared) => Track[]} */
function differingTracks({ name, samples }) {
  const tracks = tracksOfTexts(name, [
    samples.map(([frame, recorded]) => [frame, recorded]),
    samples.map(([frame, , present]) => [frame, present]),
  ]);
  return tracks.filter(({ series: [recorded, present] }) => recorded.some(([, value], at) => value !== present[at][1]));
}

/** Those that the faults are about come first. @type {(trace: Trace, faults: Fault[]) => Track[]} */
export function tracksOf({ followed, watches }, faults) {
  const compared = faults.flatMap((fault) => fault.compared.flatMap(differingTracks)).slice(0, 8);
  const check = faults.find((fault) => fault.kind === "Check") ?? faults[0];
  const wrong = [...compared, ...(followed ? tracksOfCurve(followed, boundOf(check)) : [])];
  return [...wrong.map((track) => ({ ...track, isFailed: true })), ...watches.flatMap((curve) => tracksOfCurve(curve))];
}

/** @type {(track: Track, readout: HTMLElement) => HTMLElement} */
export function trackLabel({ name, part, isFailed }, readout) {
  const label = div("name", span("", name.match(/property="(.*)"$/)?.[1] ?? name), part && element("i", null, part));
  return element(`div.${isFailed ? "wrong" : ""}`, { title: part ? `${name}: ${part}` : name }, label, readout);
}

/** @type {(series: Series[], index: number) => string} */
const sideOf = (series, index) => (series.length > 1 ? ["recorded", "present"][index] : "");

/** @type {(track: Track, frame: number) => Content} */
export const valuesAt = ({ series }, frame) =>
  series.map((values, index) => {
    const [from, value] = values.findLast(([from]) => from <= frame) ?? [frame, null];
    const side = sideOf(series, index);
    const shown = element("b", null, typeof value === "number" ? shortNumber(value) : (value ?? "–"));
    // A baseline stores a changing value only now and then.
    return div(side, side && `${side} `, shown, side && from !== frame && ` at frame ${from}`);
  });

/** @type {(track: Track, view: Axis, end: number) => HTMLElement} */
function wordsTrack({ series }, view, end) {
  const bars = series.map((values, row) => {
    const changes = values.filter(([, value], index) => value !== values[index - 1]?.[1]);
    return changes.map(([start, value], index) => {
      const stop = changes[index + 1]?.[0] ?? end;
      const style = { ...view.stretch(start, stop), top: `${3 + row * 20}px` };
      const look = { title: `${value}\nfrom frame ${start}`, style };
      return view.shows(start, stop) && element(`span.bar.${sideOf(series, row) || "held"}`, look, String(value));
    });
  });
  return element("div.track", { style: { minHeight: `${20 + series.length * 20}px` } }, bars);
}

/** @type {(track: Track, view: Axis, end: number) => HTMLElement} */
export function curveTrack(track, view, end) {
  if (track.isWords) return wordsTrack(track, view, end);
  const { series, limits = [], isHeld } = track;
  const values = series.flat().flatMap(([, value]) => (typeof value === "number" ? [value] : []));
  const [least, most] = [Math.min(...values, ...limits), Math.max(...values, ...limits)];
  const y = (/** @type {number} */ value) => (most > least ? 92 - ((value - least) / (most - least)) * 84 : 50);
  const isStepped = isHeld || (series.length === 1 && values.every(Number.isInteger));
  const paths = series.map((points, side) => {
    const strokes = points.map(([frame, value], index) => {
      const x = view.percent(frame);
      if (typeof value !== "number") return "";
      if (points[index - 1]?.[1] == null) return `M${x} ${y(value)}h0`;
      return isStepped ? `H${x}V${y(value)}` : `L${x} ${y(value)}`;
    });
    if (isHeld && points.at(-1)?.[1] != null) strokes.push(`H${view.percent(end)}`);
    return element(`path.${sideOf(series, side)}`, { d: strokes.join("") });
  });
  const lines = limits.map((limit) => element("line.limit", { x1: 0, x2: 100, y1: y(limit), y2: y(limit) }));
  const drawing = element("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, lines, paths);
  return div(
    "track.curve",
    drawing,
    span("most", shortNumber(most)),
    most > least && span("least", shortNumber(least)),
  );
}
