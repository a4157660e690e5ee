// The cards below a test's timeline.

import { factOf, fileLink } from "#report/data.js";
import { card, div, element, fill, pane, remark, reveal, sourceLine, span, table } from "#report/elements.js";
import { placeInPlay } from "#report/events.js";
import { count, shortNumber } from "#report/text.js";

/**
 * @param {Trace} trace
 * @param {Fault[]} faults
 * @param {(bar: Bar) => void} onEvent Is called with the event of a line that is clicked.
 */
export function sourceCard({ sources, bars }, faults, onEvent) {
  const view = pane("code", "Source");
  const options = sources.map(({ path }) => element("option", null, path));
  const choice = element("select", { "aria-label": "File", onchange: show }, options);
  const lineOf = (/** @type {?Element} */ node) => Number(node?.getAttribute("data-line") ?? NaN);

  function show() {
    const { path, lines, line_count } = sources[choice.selectedIndex];
    const gap = () => div("line.gap", span("gutter", "⋮"));
    const nodes = lines.map(([number, text], at) => {
      const isMarked = faults.some(({ excerpt }) => excerpt?.text && excerpt.path === path && excerpt.line === number);
      return [at > 0 && lines[at - 1][0] < number - 1 && gap(), sourceLine(number, text, isMarked)];
    });
    fill(view, nodes, (lines.at(-1)?.[0] ?? line_count) < line_count && gap());
  }
  show();
  view.addEventListener("click", ({ target }) => {
    const line = lineOf(/** @type {Element} */ (target).closest(".line"));
    const bar = bars.find((bar) => bar.source === choice.selectedIndex && bar.line === line);
    if (bar) onEvent(bar);
  });

  /** Goes to the file in play, and marks every event there. */
  function follow(/** @type {Bar[]} */ playing) {
    const place = placeInPlay(playing, sources);
    if (place.source !== choice.selectedIndex) {
      choice.selectedIndex = place.source;
      show();
    }
    const lines = new Set(playing.filter((bar) => bar.source === place.source).map((bar) => bar.line));
    for (const line of view.children) line.classList.toggle("now", lines.has(lineOf(line)));
    reveal(view, view.querySelector(`[data-line="${place.line}"]`));
  }
  return { node: card("Source", choice, view), follow };
}

export function logCard(/** @type {Trace} */ { log, log_left_out }, /** @type {(frame: number) => void} */ onFrame) {
  const lines = log.map(({ frame, level, target, message, peer }) => {
    const content = [
      span("gutter", String(frame)),
      span("level", level),
      span("", peer ? `[${peer}] ${message}` : message),
    ];
    return element(`div.line.${level}`, { onclick: () => onFrame(frame), title: target }, content);
  });
  const view = pane("code.log", "Log");
  fill(view, log_left_out > 0 && remark(`${count(log_left_out, "earlier line")} left out.`), lines);

  function follow(/** @type {number} */ frame) {
    const latest = log.findLastIndex((line) => line.frame <= frame);
    for (const [index, line] of lines.entries()) {
      line.classList.toggle("later", index > latest);
      line.classList.toggle("now", log[index].frame === log[latest]?.frame);
    }
    reveal(view, lines[latest]);
  }
  return { node: card("Log", span("readout", "by frame"), view), follow };
}

export function objectCard(/** @type {Fault} */ fault) {
  const view = pane("state", "State");
  fill(view, table(null, fault.state));
  return card("State", span("readout", `${factOf(fault, "object") ?? ""} at frame ${fault.frame}`), view);
}

export function outputCard(/** @type {Outcome} */ outcome) {
  const { tail, bytes } = outcome.output;
  const isAttached = outcome.attachments.some(({ name }) => name === "output.log");
  const link = isAttached && element("a", { href: fileLink(outcome, "output.log") }, `All ${count(bytes, "byte")}`);
  return card("The game's output", link, element("pre.pane.output", { tabindex: 0 }, tail.join("\n")));
}

export function watchesCard(/** @type {Curve[]} */ watches) {
  /** @type {(sample?: Sample) => string} */
  const peak = (sample) => (sample ? `${shortNumber(sample[1])} at frame ${sample[0]}` : "no value");
  const lines = watches.map(({ name, least, greatest }) => [name, peak(least), peak(greatest)]);
  return card("Watches", null, table(["Name", "Least", "Greatest"], lines));
}
