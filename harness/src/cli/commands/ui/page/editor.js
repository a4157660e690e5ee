// The replay's text: a plain text field, over a coloured copy of the lines that are in view.

import { div, element, fill, prose, sourceLine, span } from "#report/elements.js";
import { clamp } from "#report/text.js";
import { completionOf } from "#ui/completion.js";
import { inTurn, isSendingText, sendText, topics, watch } from "#ui/link.js";

const LINE_HEIGHT = 20;
/** The text is played once nothing has been typed for this long. */
const QUIET_MILLIS = 500;

const look = { wrap: "off", spellcheck: false, autocapitalize: "off", "aria-label": "The replay's text" };
export const field = element("textarea", { ...look, "aria-autocomplete": "list", "aria-describedby": "mistakes" });
const backdrop = element("div.backdrop", { "aria-hidden": true });
const mistakeList = element("div.mistakes", { id: "mistakes", role: "status" });
/** @type {string[]} */
let lines = [];
let [shown, quietTimer] = [{ file: "", rewrites: -1 }, 0];
/** @type {{now?: ?number, faults: Fault[]}} */
let marks = { faults: [] };

const lineAt = (/** @type {number} */ offset) => field.value.slice(0, offset).split("\n").length;
export const runToCaret = () => inTurn("go", { to: { to_line: lineAt(field.selectionStart) } });

/** The place in the open file that a fault comes from. @type {(fault: Fault) => Excerpt | undefined} */
const placeOf = ({ excerpt, included_from }) =>
  [excerpt, ...included_from].find((place) => place?.path === shown.file && place.text) ?? undefined;

/** @type {(text: string, number: number) => HTMLElement} */
function lineView(text, number) {
  const mistakes = topics.document?.mistakes ?? [];
  const fault = (mistakes.length ? mistakes : marks.faults).find((fault) => placeOf(fault)?.line === number);
  const line = sourceLine(number, text, fault !== undefined);
  line.classList.toggle("now", number === marks.now);
  const [gutter, content] = line.children;
  gutter.setAttribute("title", "Run to this line");
  gutter.addEventListener("click", () => inTurn("go", { to: { to_line: number } }));
  const place = fault && placeOf(fault);
  if (place && mistakes.length) {
    const before = [...text].slice(0, place.column - 1).join("");
    content.prepend(span("underlined", before, element("u", null, place.text?.[1] || " ")));
  }
  if (fault) content.append(span("aside", fault.headline));
  return line;
}

function draw() {
  const first = Math.floor(field.scrollTop / LINE_HEIGHT);
  const visible = lines.slice(first, first + Math.ceil(field.clientHeight / LINE_HEIGHT) + 1);
  backdrop.style.top = `${first * LINE_HEIGHT - field.scrollTop}px`;
  backdrop.style.setProperty("--left", `${-field.scrollLeft}px`);
  fill(
    backdrop,
    visible.map((text, index) => lineView(text, first + index + 1)),
  );
}

function reveal(/** @type {number} */ line) {
  const top = (line - 1) * LINE_HEIGHT;
  field.scrollTop = clamp(field.scrollTop, top + 3 * LINE_HEIGHT - field.clientHeight, top - LINE_HEIGHT);
}

/** Marks the line at the cursor, and those that have failed. @type {(now: ?number | undefined, faults: Fault[]) => void} */
export function mark(now, faults) {
  marks = { now, faults };
  if (document.activeElement !== field && now) reveal(now);
  draw();
}

/** @type {(fault: Fault) => HTMLElement} */
function mistakeView(fault) {
  const place = placeOf(fault);
  function onclick() {
    const start = lines.slice(0, (place?.line ?? 1) - 1).reduce((sum, line) => sum + line.length + 1, 0);
    field.focus();
    field.setSelectionRange(start + (place?.column ?? 1) - 1, start + (place?.column ?? 1) - 1);
    reveal(place?.line ?? 1);
  }
  const where = fault.excerpt?.path === shown.file ? `line ${fault.excerpt.line}` : fault.excerpt?.path;
  const help = fault.help.map((help) => span("remark", prose(help)));
  return element("button", { onclick }, span("place", where), " ", prose(fault.headline), help);
}

watch(/^document$/, () => {
  if (!topics.document) return;
  const { file, text, rewrites, mistakes } = topics.document;
  const isTyping = document.activeElement === field || isSendingText();
  if (field.value !== text && (file !== shown.file || rewrites !== shown.rewrites || !isTyping)) {
    const { scrollTop, selectionStart } = file === shown.file ? field : { scrollTop: 0, selectionStart: 0 };
    field.value = text;
    field.setSelectionRange(selectionStart, selectionStart);
    field.scrollTop = scrollTop;
    lines = text.split("\n");
  }
  shown = { file, rewrites };
  fill(mistakeList, mistakes.map(mistakeView));
  draw();
});

field.addEventListener("input", () => {
  lines = field.value.split("\n");
  sendText(shown.file, field.value.toWellFormed());
  mark(null, []);
  clearTimeout(quietTimer);
  quietTimer = setTimeout(() => inTurn("play"), QUIET_MILLIS);
});
field.addEventListener("scroll", draw);
new ResizeObserver(() => requestAnimationFrame(draw)).observe(field);

const popup = completionOf(field, (popup, typed) => {
  const before = field.value.slice(0, field.selectionStart - typed.length).split("\n");
  const column = before[before.length - 1].replaceAll("\t", "  ").length;
  popup.style.top = `${before.length * LINE_HEIGHT - field.scrollTop}px`;
  popup.style.left = `min(${field.offsetLeft - field.scrollLeft}px + ${column}ch, 50%)`;
});

// After the list of completions, which has the first claim on Enter.
field.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.defaultPrevented || event.isComposing) return;
  event.preventDefault();
  if (event.ctrlKey || event.metaKey) return void runToCaret();
  const indent = lines[lineAt(field.selectionStart) - 1].match(/^[ \t]*/)?.[0];
  document.execCommand("insertText", false, `\n${indent}`);
});

export const editor = [div("editor", div("sheet", backdrop, field), popup), mistakeList];
