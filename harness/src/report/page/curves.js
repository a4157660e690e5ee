// Values over time. A track has a name, one or two series of `[frame, value]`, and the limits that a check set.

const PART_NAMES = ["x", "y", "z", "w"];

// The numbers of a value such as `3` or `1.5, -2, 0`, or null for any other.
function numbersIn(text) {
  const numbers = text.replace(/^[(\[](.*)[)\]]$/, "$1").split(",").map((part) => (part.trim() ? Number(part) : NaN));
  return numbers.length <= PART_NAMES.length && numbers.every(Number.isFinite) ? numbers : null;
}

// For each part of the value, the number that the unmet condition names. With `minus`, that is on another scale.
function limitsOf(fault) {
  const expected = / minus .*\)$/.test(factOf(fault, "actual") ?? "") ? "" : factOf(fault, "expected") ?? "";
  const bound = numbersIn(expected.replace(/^(count )?(above |below |at least |at most |not )?| \(give or take .*$/g, ""));
  return (part) => bound?.slice(part, part + 1) ?? [];
}

// A track for each part of a vector, and one of words for what is no number. A value that is absent leaves a gap.
function tracksOfTexts(name, series, limits = () => []) {
  const parsed = series.map((values) => values.map(([frame, text]) => [frame, text === "absent" ? [] : numbersIn(text)]));
  const all = parsed.flat().map(([, numbers]) => numbers);
  const width = all.includes(null) ? 0 : Math.max(0, ...all.map((numbers) => numbers.length));
  if (!width) return [{ name, series, isWords: true }];
  return PART_NAMES.slice(0, width).map((partName, part) => ({
    name, part: width > 1 && partName, limits: limits(part),
    series: parsed.map((values) => values.map(([frame, numbers]) => [frame, numbers[part] ?? null])),
  }));
}

function tracksOfCurve({ name, points, changes }, limits = () => []) {
  if (changes.length) return tracksOfTexts(name, [changes], limits).map((track) => ({ ...track, isHeld: true }));
  return points.length ? [{ name, series: [points], limits: limits(0) }] : [];
}

function tracksOf(outcome, faults) {
  const { followed, watches } = outcome.trace;
  const sides = ({ name, samples }) => tracksOfTexts(name, [1, 2].map((side) => samples.map((sample) => [sample[0], sample[side]])));
  const differs = ({ series: [recorded, present] }) => recorded.some(([, value], index) => value !== present[index][1]);
  const compared = faults.flatMap((fault) => fault.compared.flatMap(sides)).filter(differs).slice(0, 8);
  const checked = followed ? tracksOfCurve(followed, limitsOf(faults.find((fault) => fault.kind === "Check") ?? faults[0])) : [];
  const wrong = [...compared, ...checked].map((track) => ({ ...track, isFailed: true }));
  return [...wrong, ...watches.flatMap((curve) => tracksOfCurve(curve))].map((track) => ({ ...track, readout: element("div.values") }));
}

function trackLabel({ name, part, isFailed, readout }) {
  const short = name.match(/property="(.*)"$/)?.[1] ?? name;
  return element(`div.${isFailed ? "wrong" : ""}`, { title: part ? `${name}: ${part}` : name },
    element("div.name", null, element("span", null, short), part && element("i", null, part)), readout);
}

// Of two series, the first is the recorded one.
const sideOf = (series, index) => (series.length > 1 ? ["recorded", "present"][index] : "");

function showValues({ series, readout }, frame) {
  fill(readout, series.map((values, index) => {
    const value = values.findLast(([from]) => from <= frame)?.[1];
    const side = sideOf(series, index);
    return element(`div.${side}`, null, side && `${side} `, element("b", null, value == null ? "–" : typeof value === "number" ? shortNumber(value) : value));
  }));
}

function wordsTrack({ series }, view, end) {
  const spans = series.map((values, row) => {
    const changes = values.filter(([, value], index) => value !== values[index - 1]?.[1]);
    return changes.map(([start, value], index) => {
      const stop = changes[index + 1]?.[0] ?? end;
      const style = { ...view.stretch(start, stop), top: `${3 + row * 20}px` };
      return view.shows(start, stop) && element(`span.bar.${sideOf(series, row) || "held"}`, { title: `${value}\nfrom frame ${start}`, style }, value);
    });
  });
  return element("div.track", { style: { minHeight: `${20 + series.length * 20}px` } }, spans);
}

function curveTrack(track, view, end) {
  if (track.isWords) return wordsTrack(track, view, end);
  const { series, limits } = track;
  const values = series.flat().map(([, value]) => value).filter((value) => value != null);
  const [least, most] = [Math.min(...values, ...limits), Math.max(...values, ...limits)];
  const y = (value) => (most > least ? 92 - ((value - least) / (most - least)) * 84 : 50);
  const isStepped = track.isHeld || (series.length === 1 && values.every(Number.isInteger));
  const path = (points) => points.map(([frame, value], index) => {
    const x = view.percent(frame);
    if (value == null) return "";
    if (points[index - 1]?.[1] == null) return `M${x} ${y(value)}h0`;
    return isStepped ? `H${x}V${y(value)}` : `L${x} ${y(value)}`;
  }).join("") + (track.isHeld && points.at(-1)[1] != null ? `H${view.percent(end)}` : "");
  const drawing = element("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
    limits.map((limit) => element("line.limit", { x1: 0, x2: 100, y1: y(limit), y2: y(limit) })),
    series.map((points, index) => element(`path.${sideOf(series, index)}`, { d: path(points) })));
  const range = [element("span.most", null, shortNumber(most)), most > least && element("span.least", null, shortNumber(least))];
  return element("div.track.curve", null, drawing, range);
}

