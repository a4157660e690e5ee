// One fault, with its evidence.

import { commandLine, div, element, fill, pane, prose, remark, sourceLine, span, table } from "#report/elements.js";
import { picturesView } from "#report/pictures.js";
import { count } from "#report/text.js";

const placeOf = (/** @type {Excerpt} */ { path, line, column }) => (line ? `${path}:${line}:${column}` : path);

/** @type {(excerpt: Excerpt, sources: Source[]) => Content} */
function excerptView(excerpt, sources) {
  if (!excerpt.text) return null;
  const lines = sources.find((source) => source.path === excerpt.path)?.lines ?? [];
  const around = (/** @type {number[]} */ offsets) =>
    lines.map(([number, text]) => offsets.includes(number - excerpt.line) && sourceLine(number, text));
  const line = sourceLine(excerpt.line, excerpt.text.join(""), true);
  const [before, place, after] = excerpt.text;
  // A file that could not be read has no source to show, and its mistake may be a single word.
  if (!lines.length) fill(line.children[1], before, element("mark", null, place), after);
  return div("code", around([-2, -1]), line, around([1]));
}

/** @type {(fault: Fault) => Content} */
function factsView(fault) {
  const facts = [...fault.facts, ...fault.included_from.map((include) => ["included by", placeOf(include)])];
  const rows = facts.map(([label, value]) => {
    const text = ["note", "reason", "second run"].includes(label) ? prose(value) : value;
    return [
      element("dt", null, label),
      element(`dd.${["expected", "actual"].includes(label) ? label : ""}`, null, text),
    ];
  });
  return facts.length > 0 && element("dl", null, rows);
}

/** @type {(divergence: ?Divergence) => Content} */
function divergenceView(divergence) {
  if (!divergence || divergence.rows.length < 2) return null;
  const view = pane("", "Differences");
  fill(view, table(["What differs", "Values", "Written by"], divergence.rows));
  return element(
    "details",
    null,
    element("summary", null, `Show ${count(divergence.rows.length, "difference")}`),
    view,
  );
}

/** Marks the words in which `text` differs from `other`. @type {(text: string, other?: string) => Content} */
function markChange(text, other = text) {
  const [words, others] = [text, other].map((line) => line.split(/([\s,;=()]+)/));
  if (words.length !== others.length) return text;
  return words.map((word, index) => (word === others[index] ? word : element("mark", null, word)));
}

/** @type {(diff: DiffLine[]) => Content} */
function diffView(diff) {
  /** For a line that was replaced or replaces one, the text of that other line. @type {Map<number, string>} */
  const partners = new Map();
  for (let start = 0; start < diff.length; start++) {
    if (diff[start].side !== "Expected" || diff[start - 1]?.side === "Expected") continue;
    let length = 0;
    while (diff[start + length]?.side === "Expected") length++;
    for (let index = start; index < start + length && diff[index + length]?.side === "Actual"; index++) {
      partners.set(index, diff[index + length].text).set(index + length, diff[index].text);
    }
  }
  const lines = diff.map(({ side, text }, index) => {
    const gutter = span("gutter", { Both: "", Expected: "−", Actual: "+", Gap: "⋮" }[side]);
    const classes = `line.${side.toLowerCase()}.${/^\S/.test(text) ? "object" : ""}`;
    return div(classes, gutter, span("", markChange(text, partners.get(index))));
  });
  const view = pane("code.diff", "Difference");
  fill(view, lines);
  return diff.length > 0 && [remark("− golden   + this run"), view];
}

/**
 * `offered` holds the commands of the faults above, which are not repeated.
 * @type {(outcome: Outcome, fault: Fault, tone: "mild" | "grave", offered?: Set<string>) => HTMLElement}
 */
export function faultView(outcome, fault, tone, offered = new Set()) {
  const steps = fault.steps.filter(({ command }) => !offered.has(command) && offered.add(command));
  const place = fault.excerpt && element("code.place", null, placeOf(fault.excerpt));
  return element(`section.card.fault.${tone}`, null, [
    element("header", null, element("h2", null, prose(fault.headline)), place),
    fault.excerpt && excerptView(fault.excerpt, outcome.trace.sources),
    factsView(fault),
    divergenceView(fault.divergence),
    diffView(fault.diff),
    fault.pictures && picturesView(outcome, fault.pictures),
    fault.help.map((help) => element("p.help", null, prose(help))),
    steps.map((step) => commandLine(step.purpose, step.command)),
  ]);
}
