// The frame of the page: the list of tests, its filters, and which test is open.
// Only the rows in view exist as elements, so the list costs the same at any length.

const ROW_HEIGHT = 28;
const THEME_KEY = "retake-theme";

const main = element("main", { tabindex: -1 });
const rowsNode = element("div.rows");
const list = element("div.list", { tabindex: 0, role: "listbox", "aria-label": "Tests", onscroll: drawList }, rowsNode);
const search = element("input", { type: "search", placeholder: "Search names, categories, failures", "aria-label": "Search", oninput: filterList });
const order = element("select", { "aria-label": "Order", onchange: filterList },
  ["Problems first", "By name", "Slowest first"].map((name) => element("option", null, name)));
const tally = element("span", { role: "status" });
const wanted = new Set();
const numbers = new Map(rows.map((row, number) => [row.name, number]));
// A test's number, or the heading of a group.
let entries = [];
let current = null;

function filterList() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const found = [...rows.keys()].filter((number) => {
    const row = rows[number];
    row.haystack ??= [row.name, row.note, row.categories, row.words, VERDICTS[row.verdict].word, row.flaky ? "flaky" : ""].flat().join(" ").toLowerCase();
    return (!wanted.size || wanted.has(row.verdict) || (row.flaky && wanted.has("flaky"))) && words.every((word) => row.haystack.includes(word));
  });
  if (order.selectedIndex === 2) {
    entries = found.sort((a, b) => rows[b].seconds - rows[a].seconds);
  } else {
    const groups = Map.groupBy(found, (number) => (order.selectedIndex === 0 && isBad(rows[number]) ? null : suiteOf(rows[number])));
    entries = [...groups]
      .sort(([a], [b]) => (b === null) - (a === null))
      .flatMap(([suite, tests]) => [{ title: suite ?? "Problems", size: tests.length }, ...tests]);
  }
  tally.textContent = found.length === rows.length ? count(rows.length, "test") : `${found.length.toLocaleString("en")} of ${count(rows.length, "test")}`;
  rowsNode.style.height = `${entries.length * ROW_HEIGHT}px`;
  list.scrollTop = 0;
  drawList();
}

function drawList() {
  const first = Math.max(Math.floor(list.scrollTop / ROW_HEIGHT) - 10, 0);
  const nodes = entries.slice(first, first + Math.ceil(list.clientHeight / ROW_HEIGHT) + 20).map((entry, index) => {
    const style = { top: `${(first + index) * ROW_HEIGHT}px` };
    if (typeof entry !== "number") {
      return element("div.row.group", { style, role: "presentation" }, element("span.name", null, entry.title), element("span.time", null, String(entry.size)));
    }
    const row = rows[entry];
    const isUnderSuite = order.selectedIndex === 1 || (order.selectedIndex === 0 && !isBad(row));
    const properties = { style, id: `row-${entry}`, role: "option", "aria-selected": entry === current, title: [row.name, row.note].join("\n").trim() };
    return element("div.row", { ...properties, onclick: () => (location.hash = testLink(row.name)) },
      sign(row.flaky ? "flaky" : row.verdict),
      element("span.name", null, (isUnderSuite && row.name.slice(suiteOf(row).length + 2)) || row.name),
      element("span.time", null, row.verdict === "skipped" ? "" : duration(row.seconds)));
  });
  fill(rowsNode, nodes);
}

async function openTest(number, { frame, lost } = {}) {
  current = number;
  const index = entries.indexOf(number);
  if (index >= 0) list.scrollTop = clamp(list.scrollTop, (index + 1) * ROW_HEIGHT - list.clientHeight, (index - 1) * ROW_HEIGHT);
  drawList();
  list.setAttribute("aria-activedescendant", number == null ? "" : `row-${number}`);
  const attempts = number != null && (await loadAttempts(number));
  if (current !== number) return;
  const hadFocus = main.contains(document.activeElement);
  if (number == null) showOverview(main, lost);
  else showTest(main, number, attempts, frame);
  main.scrollTop = 0;
  // On a narrow screen the list is above, and the whole page scrolls.
  if (location.hash && main.offsetLeft === 0 && document.activeElement !== list) main.scrollIntoView();
  if (hadFocus) main.focus();
}

// With no address, a red run opens on its first problem.
function openAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const name = address.get("test");
  const frame = /^\d+$/.test(address.get("frame")) ? Number(address.get("frame")) : null;
  const number = location.hash ? numbers.get(name) : rows.findIndex(isBad);
  return openTest(number >= 0 ? number : null, { frame, lost: name });
}

function step(by) {
  const tests = entries.filter((entry) => typeof entry === "number");
  if (!tests.length) return;
  const index = tests.indexOf(current);
  const number = tests[index < 0 && Number.isFinite(by) ? 0 : clamp(index + by, 0, tests.length - 1)];
  history.replaceState(null, "", testLink(rows[number].name));
  openTest(number);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const inList = { ArrowDown: () => step(1), ArrowUp: () => step(-1), PageDown: () => step(20), PageUp: () => step(-20),
    Home: () => step(-Infinity), End: () => step(Infinity), Enter: () => main.focus() };
  const enterList = () => (list.focus(), step(-Infinity));
  const inSearch = { ArrowDown: enterList, Enter: enterList };
  const anywhere = { "/": () => search.select(), j: () => step(1), k: () => step(-1),
    t: () => main.querySelector(".timeline")?.focus(), o: () => (location.hash = "overview") };
  const keys = event.target === search ? inSearch : event.target.type === "search" ? {} : event.target === list ? { ...anywhere, ...inList } : anywhere;
  if (!Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  if (event.key === "/") search.focus();
  keys[event.key]();
}

function verdictFilter(verdict) {
  const toggle = (event) => {
    if (!wanted.delete(verdict)) wanted.add(verdict);
    event.currentTarget.setAttribute("aria-pressed", wanted.has(verdict));
    filterList();
  };
  const total = run.totals[verdict];
  return total > 0 && element("button.chip", { "aria-pressed": false, onclick: toggle }, sign(verdict), `${total.toLocaleString("en")} ${VERDICTS[verdict].word}`);
}

function toggleTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  withStorage((storage) => storage.setItem(THEME_KEY, style.colorScheme));
}

// A page in a sandbox may not even look at it.
function withStorage(use) {
  try {
    use(localStorage);
  } catch {}
}

withStorage((storage) => (document.documentElement.style.colorScheme = storage.getItem(THEME_KEY) ?? ""));
document.getElementById("plain").remove();
document.title = `${run.success ? "✓" : "✕"} Retake report`;
document.body.append(element("div.app", null,
  element("header.top", null,
    element("b.brand", null, "Retake"),
    element("div.chips", { role: "group", "aria-label": "Show only" }, Object.keys(VERDICTS).map(verdictFilter)),
    !run.complete && element("span.badge.failed", null, "stopped early: tests may be missing"),
    element("span.when", null, run.started && `${new Date(run.started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })} · ${duration(run.seconds)}`),
    element("a", { href: "#overview" }, "Overview"),
    element("button", { onclick: toggleTheme, "aria-label": "Switch between light and dark" }, "◐")),
  element("nav", null, search, element("div.tools", null, tally, order), list),
  main));
addEventListener("keydown", onKey);
addEventListener("hashchange", openAddress);
addEventListener("resize", drawList);
filterList();
openAddress();
