// The list of tests, with their verdicts as they come.

import { button, div, element, fill, sign, span, VERDICTS } from "#report/elements.js";
import { rowList, STEP_KEYS } from "#report/rows.js";
import { clamp, count, duration, searchWords } from "#report/text.js";
import { afterTyping, order, topics, watch } from "#ui/link.js";

/** A replay that has no file yet is no test yet. @typedef {ListedTest & {isNew?: boolean}} Entry */

export const search = element("input", { type: "search", placeholder: "Search tests", "aria-label": "Search tests" });
const tally = element("span", { role: "status" });
const runButton = button("Run all", () => runShown());
/** @type {Entry[]} */
let entries = [];
/** The name of the row that the keys move from. */
let current = "";
let [waiting, playing] = [new Set(), new Set()];
const list = rowList("Tests", () => entries, rowOf);

/** @type {(test: ListedTest) => TestResult | null | undefined} */
export const resultOf = ({ name }) => topics[`row ${name}`];
const hasFailed = (/** @type {ListedTest} */ test) => VERDICTS[resultOf(test)?.verdict ?? "passed"].bad;
/** @type {(tests: ListedTest[]) => Promise<void>} */
export const run = (tests) => afterTyping("run", { tests: tests.map(({ name }) => name) });
export const runShown = () => run(entries.filter(({ isNew }) => !isNew));

/** @type {(entry: Entry) => HTMLElement} */
function rowOf(entry) {
  const [{ name, file }, result] = [entry, resultOf(entry)];
  const state = playing.has(name) ? "playing" : waiting.has(name) ? "waiting" : "not run";
  const isCurrent = result && state === "not run";
  const mark = isCurrent ? sign(result.verdict) : element("span.sign.idle", { role: "img", "aria-label": state });
  const title = [name, isCurrent ? result.note : ""].join("\n").trim();
  const option = { title, onclick: () => open(entry), role: "option", "aria-selected": name === current };
  return element(`div.row.${state === "not run" ? "" : state}`, { ...option, id: `row-${entries.indexOf(entry)}` }, [
    mark,
    span("name", name),
    topics.document?.unsaved.includes(file) && span("unsaved", "unsaved"),
    isCurrent && result.verdict !== "skipped" && span("time", duration(result.seconds)),
  ]);
}

function open(/** @type {Entry} */ { name, isNew }) {
  select(name);
  return isNew ? afterTyping("create", { name }) : afterTyping("open", { test: name });
}

function select(/** @type {string} */ name) {
  current = name;
  const index = entries.findIndex((entry) => entry.name === name);
  list.node.setAttribute("aria-activedescendant", index < 0 ? "" : `row-${index}`);
  list.reveal(index);
}

function show() {
  const [tests, words] = [topics.tests ?? [], searchWords(search)];
  const drafts = (topics.document?.unsaved ?? []).filter((file) => !tests.some((test) => test.file === file));
  const all = [...drafts.map((file) => ({ name: file, file, isNew: true })), ...tests];
  entries = all.filter((test) => words.every((word) => `${test.name} ${test.file}`.toLowerCase().includes(word)));
  [waiting, playing] = [new Set(topics.run?.waiting), new Set(topics.run?.playing)];
  const verdicts = Map.groupBy(tests, (test) => (waiting.has(test.name) ? undefined : resultOf(test)?.verdict));
  const totals = [...verdicts].map(([verdict, { length }]) => verdict && ` · ${length} ${VERDICTS[verdict].word}`);
  fill(tally, count(tests.length, "test"), totals, waiting.size > 0 && ` · ${waiting.size} to go`);
  fill(runButton, words.length ? `Run these ${entries.length}` : "Run all");
  failedButton.hidden = !tests.some(hasFailed);
  stopButton.hidden = !waiting.size;
  list.draw();
}

function onKey(/** @type {KeyboardEvent} */ event) {
  const [index, by] = [entries.findIndex(({ name }) => name === current), STEP_KEYS[event.key]];
  if (by && entries.length) select(entries[clamp(index + by, 0, entries.length - 1)].name);
  else if (event.key === "Enter" && index >= 0) open(entries[index]);
  else if (event.key === " " && index >= 0) run([entries[index]]);
  else return;
  event.preventDefault();
}

const failedButton = button("Run failed", () => run((topics.tests ?? []).filter(hasFailed)));
const stopButton = button("Stop", () => order("stop"));
list.node.addEventListener("keydown", onKey);
search.addEventListener("input", show);
search.addEventListener("keydown", (event) => {
  if (!["ArrowDown", "Enter"].includes(event.key) || !entries.length) return;
  event.preventDefault();
  list.node.focus();
  select(entries[0].name);
});
let openName = "";
watch(/^(tests|run|document|row .*)$/, () => {
  show();
  const name = topics.document?.name ?? "";
  if (name !== openName) select(name);
  openName = name;
});

export const navigation = element("nav", null, [
  search,
  div("tools", div("tools", runButton, failedButton, stopButton), tally),
  list.node,
]);
