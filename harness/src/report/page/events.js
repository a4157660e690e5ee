// The events of a replay: their lanes, which of them failed, and which file is in play.

import { factOf } from "#report/data.js";
import { element } from "#report/elements.js";

const LANE_ORDER = ["Strip", "Keyboard", "Mouse", "Touch", "Pad", "State", "Checks"];
const MOST_ROWS_IN_LANE = 5;

/** How deeply a strip is nested. An event has no depth. @type {(bar: Bar) => number | undefined} */
export const stripDepth = ({ lane }) => (typeof lane === "string" ? undefined : lane.Strip);

/** Those of each peer stand together. @type {(bars: MarkedBar[], peers: string[]) => LaneOfBars[]} */
export function lanesOf(bars, peers) {
  const lanes = [...Map.groupBy(bars, (bar) => JSON.stringify([bar.lane, bar.peer])).values()].map((bars) => {
    const [{ lane, peer }] = bars;
    const [kind, number] = typeof lane === "string" ? [lane, 0] : Object.entries(lane)[0];
    const name = { Strip: number ? `Strips, level ${number + 1}` : "Strips", Pad: `Pad ${number}` }[kind] ?? kind;
    const order = (peers.indexOf(peer ?? "") * 10 + LANE_ORDER.indexOf(kind)) * 1000 + number;
    return {
      name: peer ? `${peer}: ${name}` : name,
      kind: kind.toLowerCase(),
      order,
      bars: bars.sort((a, b) => a.start - b.start),
    };
  });
  return lanes.sort((a, b) => a.order - b.order);
}

const isHistory = (/** @type {Fault} */ fault) => factOf(fault, "last match") != null;

/** The event that a fault is about. @type {(fault: Fault, trace: Trace) => Bar | undefined} */
function barOf(fault, { bars, sources }) {
  const { excerpt, frame } = fault;
  if (!excerpt || frame == null) return undefined;
  const inFile = bars.filter(
    (bar) => sources[bar.source]?.path === excerpt.path && (!bar.peer || bar.peer === fault.peer),
  );
  // An event that watches the whole run lies before its fault.
  const begun = inFile.filter((bar) => bar.start <= frame && bar.line === excerpt.line);
  if (excerpt.line > 0) return begun.findLast((bar) => stripDepth(bar) == null);
  // The events of a packed file have no lines to tell them apart.
  if (!["Check", "Golden"].includes(fault.kind)) return undefined;
  if (isHistory(fault)) return begun.findLast((bar) => /^(Checksums|Baseline)$/.test(bar.label));
  const ended = begun.filter((bar) => bar.end === frame);
  const check = ended.findLast((bar) => bar.lane === "Checks");
  return check ?? ended.findLast((bar) => /^(Click|Move|Touch|Set|Send) /.test(bar.label));
}

/** A history that differs gets a stretch from its last match. @type {(trace: Trace, faults: Fault[]) => MarkedBar[]} */
export function markedBars(trace, faults) {
  const failed = new Set(faults.map((fault) => barOf(fault, trace)));
  const stretches = faults.filter(isHistory).map((fault) => {
    const [{ source, line }, { peer }] = [barOf(fault, trace) ?? { source: 0, line: 0 }, fault];
    const [start, end] = [fault.since ?? 0, fault.frame ?? 0];
    return {
      source,
      line,
      peer,
      start,
      end,
      lane: "Checks",
      label: "differs in here",
      isFailed: true,
      isStretch: true,
    };
  });
  return [...trace.bars.map((bar) => ({ ...bar, isFailed: failed.has(bar) })), ...stretches];
}

/**
 * `bars` are those under the cursor. Between two events, the file is that of the innermost strip.
 * @type {(bars: Bar[], sources: Source[]) => {source: number, line?: number}}
 */
export function placeInPlay(bars, sources) {
  const known = bars.filter((bar) => sources[bar.source]);
  known.sort((a, b) => a.start - b.start || (stripDepth(a) ?? 0) - (stripDepth(b) ?? 0));
  const [event, strip] = [known.findLast((bar) => stripDepth(bar) == null), known.at(-1)];
  if (event || !strip) return event ?? { source: 0 };
  const ending = `/${strip.label.replace(/^(\.{0,2}\/)+/, "")}`;
  const included = sources.findIndex(({ path }) => `/${path.replaceAll("\\", "/")}`.endsWith(ending));
  return included >= 0 ? { source: included } : strip;
}

/** Bars are narrow, so they show the values of attributes without their names. @type {(label: string) => string} */
const terse = (label) => label.replace(/^Check (?=.)/, "").replace(/[\w-]+="([^"]*)"/g, "$1");

/** @type {WeakMap<EventTarget, MarkedBar>} */
export const barOfNode = new WeakMap();

/** @type {(lane: LaneOfBars, view: Axis) => HTMLElement} */
export function barTrack(lane, view) {
  /** @type {number[]} */
  const rowEnds = [];
  const shown = lane.bars.filter((bar) => view.shows(bar.start, bar.end));
  const nodes = shown.map((bar) => {
    const isMoment = bar.end === bar.start;
    const free = rowEnds.findIndex((end) => end <= bar.start);
    const row = free >= 0 ? free : Math.min(rowEnds.length, MOST_ROWS_IN_LANE - 1);
    rowEnds[row] = isMoment ? bar.start + view.span / 100 : bar.end;
    const style = { ...(isMoment ? view.at(bar.start) : view.stretch(bar.start, bar.end)), top: `${3 + row * 20}px` };
    const title = `${bar.label}\n${isMoment ? `frame ${bar.start}` : `frames ${bar.start} to ${bar.end}`}`;
    const classes = `${isMoment ? "moment" : "bar"}.${lane.kind}.${bar.isFailed ? "wrong" : ""}`;
    const node = element(`span.${classes}`, { title, style }, !isMoment && terse(bar.label));
    barOfNode.set(node, bar);
    return node;
  });
  return element("div.track", { style: { height: `${4 + Math.max(rowEnds.length, 1) * 20}px` } }, nodes);
}
