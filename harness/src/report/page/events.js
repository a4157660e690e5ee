// The events of a replay: their lanes, which of them failed, and which file is in play.

const LANE_ORDER = ["Strip", "Keyboard", "Mouse", "Touch", "Pad", "State", "Checks"];
const MOST_ROWS_IN_LANE = 5;

function lanesOf(bars) {
  const lanes = new Map();
  for (const bar of bars) {
    const [kind, number] = typeof bar.lane === "string" ? [bar.lane, 0] : Object.entries(bar.lane)[0];
    const name = { Strip: number ? `Strips, level ${number + 1}` : "Strips", Pad: `Pad ${number}` }[kind] ?? kind;
    const order = LANE_ORDER.indexOf(kind) * 1000 + number;
    if (!lanes.has(name)) lanes.set(name, { name, kind: kind.toLowerCase(), order, bars: [] });
    lanes.get(name).bars.push(bar);
  }
  for (const lane of lanes.values()) lane.bars.sort((a, b) => a.start - b.start);
  return [...lanes.values()].sort((a, b) => a.order - b.order);
}

// The event that a fault is about. One that watches the whole run lies before its fault.
function barOf(fault, trace) {
  const { excerpt, frame } = fault;
  if (!excerpt || frame == null) return null;
  const begun = trace.bars.filter((bar) => bar.start <= frame && bar.line === excerpt.line && trace.sources[bar.source]?.path === excerpt.path);
  if (excerpt.line > 0) return begun.findLast((bar) => bar.lane.Strip == null) ?? null;
  // The events of a packed file have no lines to tell them apart.
  if (!["Check", "Golden"].includes(fault.kind)) return null;
  if (isHistory(fault)) return begun.findLast((bar) => /^(Checksums|Baseline)$/.test(bar.label)) ?? null;
  const ended = begun.filter((bar) => bar.end === frame);
  return ended.findLast((bar) => bar.lane === "Checks") ?? ended.findLast((bar) => /^(Click|Move|Touch|Set|Send) /.test(bar.label)) ?? null;
}

const isHistory = (fault) => factOf(fault, "last match") != null;

// The events as the timeline shows them. That of a history which differs gets a stretch from the last match.
function markedBars(trace, faults) {
  const failed = new Set(faults.map((fault) => barOf(fault, trace)));
  const stretches = faults.filter(isHistory).map((fault) => ({
    source: 0, line: 0, ...barOf(fault, trace), lane: "Checks", label: "differs in here", start: fault.since ?? 0, end: fault.frame, isFailed: true, isStretch: true,
  }));
  return [...trace.bars.map((bar) => ({ ...bar, isFailed: failed.has(bar) })), ...stretches];
}

// `bars` are those under the cursor. Between two events, the file is that of the innermost strip.
function placeInPlay(bars, sources) {
  const depth = (bar) => bar.lane.Strip ?? Infinity;
  const latest = bars.filter((bar) => sources[bar.source]).sort((a, b) => (depth(a) > 99) - (depth(b) > 99) || a.start - b.start || depth(a) - depth(b) || 0).at(-1);
  if (!latest) return { source: 0 };
  if (latest.lane.Strip == null) return latest;
  const ending = `/${latest.label.replace(/^(\.{0,2}\/)+/, "")}`;
  const included = sources.findIndex(({ path }) => `/${path.replaceAll("\\", "/")}`.endsWith(ending));
  return included >= 0 ? { source: included } : latest;
}

// Bars are narrow, so they show the values of attributes without their names.
const terse = (label) => label.replace(/^Check (?=.)/, "").replace(/[\w-]+="([^"]*)"/g, "$1");

function barTrack(lane, view) {
  const rowEnds = [];
  const nodes = lane.bars.filter((bar) => view.shows(bar.start, bar.end)).map((bar) => {
    const isMoment = bar.end === bar.start;
    const free = rowEnds.findIndex((end) => end <= bar.start);
    const row = free >= 0 ? free : Math.min(rowEnds.length, MOST_ROWS_IN_LANE - 1);
    rowEnds[row] = isMoment ? bar.start + view.span / 100 : bar.end;
    const place = isMoment ? { left: `${view.percent(bar.start)}%` } : view.stretch(bar.start, bar.end);
    const title = `${bar.label}\n${isMoment ? `frame ${bar.start}` : `frames ${bar.start} to ${bar.end}`}`;
    const classes = `${isMoment ? "moment" : "bar"}.${lane.kind}.${bar.isFailed ? "wrong" : ""}`;
    const node = element(`span.${classes}`, { title, style: { ...place, top: `${3 + row * 20}px` } }, !isMoment && terse(bar.label));
    return Object.assign(node, { bar });
  });
  return element("div.track", { style: { height: `${4 + Math.max(rowEnds.length, 1) * 20}px` } }, nodes);
}

