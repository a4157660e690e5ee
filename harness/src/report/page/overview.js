// The run as a whole.

import { rows, run } from "#report/data.js";
import { ALL_VERDICTS, card, div, element, fill, prose, sign, span, table, VERDICTS } from "#report/elements.js";
import { count, duration, shortNumber, testLink } from "#report/text.js";

export const suiteOf = (/** @type {Row} */ row) => row.name.split("::")[0];
export const isBad = (/** @type {Row} */ row) => VERDICTS[row.verdict].bad === true;
export const signOf = (/** @type {Row} */ row) => sign(row.flaky ? "flaky" : row.verdict);
const linkTo = (/** @type {string} */ name) => element("a", { href: testLink(name) }, name);

const KEYS = [
  ["/", "Search"],
  ["j k", "Next or previous test; also ↓ ↑ in the list"],
  ["t", "Go to the timeline"],
  ["← →", "A frame back or on; ten with Shift"],
  [", .", "Previous or next event"],
  ["+ − 0", "Zoom the timeline"],
  ["o", "This overview"],
];

function problemsCard() {
  const troubled = rows.filter((row) => isBad(row) || row.flaky);
  const shown = troubled.slice(0, 100);
  const lines = shown.map((row) => [
    signOf(row),
    linkTo(row.name),
    prose(row.note ?? "passed when it was tried again"),
  ]);
  const part = troubled.length > shown.length && span("readout", `the first ${shown.length} of ${troubled.length}`);
  return troubled.length > 0 && card("Problems", part, table(null, lines));
}

function suitesCard() {
  const lines = [...Map.groupBy(rows, suiteOf)].map(([name, tests]) => {
    const groups = Object.groupBy(tests, (row) => row.verdict);
    const verdicts = ALL_VERDICTS.filter((verdict) => groups[verdict]);
    const shares = verdicts.map((verdict) =>
      element(`span.${verdict}`, { style: { flexGrow: groups[verdict]?.length } }),
    );
    const counts = verdicts.map((verdict) => `${groups[verdict]?.length} ${VERDICTS[verdict].word}`);
    return [name, div("shares", shares), counts.join(", "), duration(tests.reduce((sum, row) => sum + row.seconds, 0))];
  });
  return card("Suites", null, table(["Suite", "", "Verdicts", "Time"], lines));
}

function watchesCard() {
  /** @type {(peak: Peak) => Content} */
  const peak = ({ value, frame, test }) => [
    element("b", null, shortNumber(value)),
    ` at frame ${frame} of `,
    linkTo(test),
  ];
  const lines = run.watches.map(({ name, min, max }) => [name, peak(min), peak(max)]);
  return lines.length > 0 && card("Watches over all replays", null, table(["Name", "Least", "Greatest"], lines));
}

/** `lost` is the name in a link that leads to no test. @type {(main: HTMLElement, lost?: ?string) => void} */
export function showOverview(main, lost) {
  const slowest = rows.toSorted((a, b) => b.seconds - a.seconds).slice(0, 8);
  const times = slowest.map((row) => [linkTo(row.name), duration(row.seconds)]);
  const keys = KEYS.map(([names, action]) => [names.split(" ").map((name) => element("kbd", null, name)), action]);
  const [wrong, verdict] = [rows.filter(isBad).length, run.success ? "passed" : "failed"];
  const title = element("h1", null, wrong > 0 && `${wrong.toLocaleString("en")} of `, count(rows.length, "test"));
  fill(main, [
    div("heading", span(`badge.${verdict}`, run.complete ? verdict : "stopped"), title),
    lost != null && element("p.notice", null, "This report has no test named ", element("b", null, lost), "."),
    element("p.facts", null, span("", `Retake ${run.retake_version}`)),
    problemsCard(),
    suitesCard(),
    watchesCard(),
    div("panes", card("Slowest", null, table(null, times)), card("Keys", null, table(null, keys))),
  ]);
}
