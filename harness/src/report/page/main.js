// The frame of the page: the list of tests, its filters, and which test is open.

import { loadAttempts, rows, run } from "#report/data.js";
import { ALL_VERDICTS, div, element, fill, sign, span, VERDICTS } from "#report/elements.js";
import { isBad, showOverview, signOf, suiteOf } from "#report/overview.js";
import { rowList, STEP_KEYS } from "#report/rows.js";
import { showTest } from "#report/test.js";
import { clamp, count, duration, searchWords, testLink } from "#report/text.js";
import { themeButton } from "#report/theme.js";

const [PROBLEMS_FIRST, BY_NAME, SLOWEST_FIRST] = ["Problems first", "By name", "Slowest first"];

const main = element("main", { tabindex: -1 });
const { node: list, draw: drawList, reveal: revealRow } = rowList("Tests", () => entries, entryRow);
const placeholder = "Search names, categories, failures";
const search = element("input", { type: "search", placeholder, "aria-label": "Search", oninput: filterList });
const orders = [PROBLEMS_FIRST, BY_NAME, SLOWEST_FIRST].map((name) => element("option", null, name));
const order = element("select", { "aria-label": "Order", onchange: filterList }, orders);
const tally = element("span", { role: "status" });
/** @type {Set<Verdict>} */
const wanted = new Set();
const searchTexts = rows.map(({ name, note, categories, words, verdict, flaky }) =>
  [name, note, categories, words, VERDICTS[verdict].word, flaky ? "flaky" : ""].flat().join(" ").toLowerCase(),
);
/** Each is a test's number, or the heading of a group. @type {(number | {title: string, size: number})[]} */
let entries = [];
/** The number of the open test, or -1 for the overview. */
let current = -1;

const isUnderSuite = (/** @type {Row} */ row) =>
  order.value === BY_NAME || (order.value === PROBLEMS_FIRST && !isBad(row));

function filterList() {
  const words = searchWords(search);
  const found = [...rows.keys()].filter((number) => {
    const isWanted = !wanted.size || wanted.has(rows[number].verdict) || (rows[number].flaky && wanted.has("flaky"));
    return isWanted && words.every((word) => searchTexts[number].includes(word));
  });
  if (order.value === SLOWEST_FIRST) {
    entries = found.sort((a, b) => rows[b].seconds - rows[a].seconds);
  } else {
    entries = [...Map.groupBy(found, (number) => (isUnderSuite(rows[number]) ? suiteOf(rows[number]) : null))]
      .sort(([a], [b]) => Number(b === null) - Number(a === null))
      .flatMap(([suite, tests]) => [{ title: suite ?? "Problems", size: tests.length }, ...tests]);
  }
  fill(tally, found.length < rows.length && `${found.length.toLocaleString("en")} of `, count(rows.length, "test"));
  list.scrollTop = 0;
  drawList();
}

/** @type {(entry: (typeof entries)[number]) => HTMLElement} */
function entryRow(entry) {
  if (typeof entry !== "number") {
    const content = [span("name", entry.title), span("time", String(entry.size))];
    return element("div.row.group", { role: "presentation" }, content);
  }
  const row = rows[entry];
  const [title, onclick] = [[row.name, row.note].join("\n").trim(), () => location.assign(testLink(row.name))];
  const option = { title, onclick, id: `row-${entry}`, role: "option", "aria-selected": entry === current };
  const name = span("name", (isUnderSuite(row) && row.name.slice(suiteOf(row).length + 2)) || row.name);
  return element(
    "div.row",
    option,
    signOf(row),
    name,
    span("time", row.verdict !== "skipped" && duration(row.seconds)),
  );
}

/** @type {(number: number, frame?: number, lost?: ?string) => Promise<void>} */
async function openTest(number, frame, lost) {
  current = number;
  revealRow(entries.indexOf(number));
  list.setAttribute("aria-activedescendant", number < 0 ? "" : `row-${number}`);
  const attempts = number < 0 ? undefined : await loadAttempts(number);
  // Another test was opened while this one loaded.
  if (current !== number) return;
  const hadFocus = main.contains(document.activeElement);
  if (number < 0) showOverview(main, lost);
  else showTest(main, rows[number], attempts, frame);
  main.scrollTop = 0;
  // On a narrow screen the list is above, and the whole page scrolls.
  if (location.hash && main.offsetLeft === 0 && document.activeElement !== list) main.scrollIntoView();
  if (hadFocus) main.focus();
}

/** With no address, a red run opens on its first problem. */
function openAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const [name, frame] = [address.get("test"), address.get("frame") ?? ""];
  const number = rows.findIndex((row) => (location.hash ? row.name === name : isBad(row)));
  return openTest(number, /^\d+$/.test(frame) ? Number(frame) : undefined, name);
}

function step(/** @type {number} */ by) {
  const tests = entries.filter((entry) => typeof entry === "number");
  if (!tests.length) return;
  const index = tests.indexOf(current);
  const number = tests[index < 0 && Number.isFinite(by) ? 0 : clamp(index + by, 0, tests.length - 1)];
  history.replaceState(null, "", testLink(rows[number].name));
  openTest(number);
}

/** What a key does while `target` has the focus. @type {(key: string, target: ?EventTarget) => (() => void) | undefined} */
function actionOf(key, target) {
  if (target instanceof HTMLInputElement && target.type === "search") {
    if (target !== search || !["ArrowDown", "Enter"].includes(key)) return undefined;
    return () => {
      list.focus();
      step(-Infinity);
    };
  }
  const by = { j: 1, k: -1 }[key] ?? (target === list ? STEP_KEYS[key] : undefined);
  if (by) return () => step(by);
  if (key === "Enter" && target === list) return () => main.focus();
  return {
    "/": () => {
      search.focus();
      search.select();
    },
    t: () => /** @type {?HTMLElement} */ (main.querySelector(".timeline"))?.focus(),
    o: () => location.assign("#overview"),
  }[key];
}

function verdictFilter(/** @type {Verdict} */ verdict) {
  const total = run.totals[verdict];
  const label = [sign(verdict), `${total.toLocaleString("en")} ${VERDICTS[verdict].word}`];
  const chip = element("button.chip", { "aria-pressed": false, onclick: toggle }, label);
  function toggle() {
    if (!wanted.delete(verdict)) wanted.add(verdict);
    chip.ariaPressed = String(wanted.has(verdict));
    filterList();
  }
  return total > 0 && chip;
}

document.getElementById("plain")?.remove();
document.title = `${run.success ? "✓" : "✕"} Retake report`;
const started = run.started && new Date(run.started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
const header = element("header.top", null, [
  element("b.brand", null, "Retake"),
  element("div.chips", { role: "group", "aria-label": "Show only" }, ALL_VERDICTS.map(verdictFilter)),
  !run.complete && span("badge.failed", "stopped early: tests may be missing"),
  span("when", started && `${started} · ${duration(run.seconds)}`),
  element("a", { href: "#overview" }, "Overview"),
  themeButton(),
]);
document.body.append(div("app", header, element("nav", null, search, div("tools", tally, order), list), main));
addEventListener("keydown", (event) => {
  const action = !(event.ctrlKey || event.metaKey || event.altKey) && actionOf(event.key, event.target);
  if (!action) return;
  event.preventDefault();
  action();
});
addEventListener("hashchange", openAddress);
filterList();
openAddress();
