// The frame of the page, the heading of the open test, and the keys.

import { button, div, element, fill, prose, remark, span, switcher, table, VERDICTS } from "#report/elements.js";
import { showTest } from "#report/test.js";
import { themeButton } from "#report/theme.js";
import { field } from "#ui/editor.js";
import { afterTyping, alerts, inTurn, listen, order, topics, watch } from "#ui/link.js";
import { navigation, resultOf, run, runShown, search } from "#ui/list.js";
import { startTool, toolPanel } from "#ui/tool.js";
import { currentAttempt, go, workbench } from "#ui/workbench.js";

const KEYS = [
  ["/", "Search the tests. In the list, Enter opens one and Space runs it"],
  ["r", "Run the tests that the list shows"],
  ["n", "Write a new test"],
  ["e", "Go to the text. There, Ctrl+Space completes and Ctrl+Enter runs to the caret"],
  ["g", "Go to the game. There, a key adds a step and Tab leaves"],
  [", .", "Back and on by a line"],
  ["[ ]", "Back and on by a frame"],
  ["Ctrl+S", "Save"],
];

const [badge, title, conflict, lastRun] = [span(""), element("h1"), div(""), div("")];
const status = element("span.when", { role: "status" });
const ofFile = (/** @type {string} */ name) => afterTyping(name, { file: topics.document?.file });
const andPlay = (/** @type {string} */ name) => () => ofFile(name).then(() => inTurn("play"));
const openTest = () => topics.tests?.find(({ name }) => name === topics.document?.name);

const saveButton = button("Save", () => ofFile("save"));
const undoButton = button("Undo", andPlay("undo"));
const runButton = button("Run", () => run([openTest() ?? []].flat()));
const toolButtons = /** @type {const} */ (["Shrink", "Repair", "Review", "Doctor"]).map((name) =>
  button(name, () => startTool(/** @type {Lowercase<typeof name>} */ (name.toLowerCase()), topics.document?.name)),
);
let [showsLastRun, shownVersion] = [false, ""];
const tabs = switcher("View", ["Debug", "Last run"], (tab) => {
  showsLastRun = tab === 1;
  [workbench.hidden, lastRun.hidden] = [showsLastRun, !showsLastRun];
  showLastRun();
});
const opened = div("", [
  div("heading", badge, title, div("tools", saveButton, undoButton, runButton, toolButtons), tabs),
  conflict,
  workbench,
  lastRun,
]);
const welcome = div("welcome", [
  element("h1", null, "Open a test, or write a new one"),
  table(
    null,
    KEYS.map(([key, meaning]) => [element("kbd", null, key), meaning]),
  ),
]);

/** @type {(action: string, use: (name: string) => Promise<unknown>) => void} */
function askForName(action, use) {
  const file = topics.document?.file ?? topics.tests?.[0]?.file ?? "";
  const name = element("input", { type: "text", required: true, value: file.replace(/[^/\\]*$/, ""), size: 40 });
  const onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Enter" && confirm();
  function confirm() {
    dialog.close();
    use(name.value);
  }
  const label = element("label", { onkeydown }, "The replay's file ", name);
  const buttons = div(
    "tools",
    button(action, confirm),
    button("Cancel", () => dialog.close()),
  );
  const dialog = element("dialog", { "aria-label": action, onclose: () => dialog.remove() }, label, buttons);
  // Or the Enter that closes it would press the button that gets the focus back.
  dialog.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && event.target === name && event.preventDefault(),
  );
  document.body.append(dialog);
  dialog.showModal();
  name.setSelectionRange(name.value.length, name.value.length);
}
const newTest = () => askForName("Create", (name) => afterTyping("create", { name }));
const saveAs = () => askForName("Save", (name) => afterTyping("save_as", { file: topics.document?.file, name }));

async function showLastRun() {
  const test = openTest();
  const result = test && resultOf(test);
  if (!showsLastRun || (result && result.version === shownVersion)) return;
  shownVersion = result?.version ?? "";
  if (!result) return fill(lastRun, remark("This test has not been run yet."));
  const attempt = await order("result", { test: result.name });
  if (attempt && shownVersion === result.version) showTest(lastRun, { ...result, note: "", words: "" }, [attempt]);
}

function showHeading() {
  const text = topics.document;
  [opened.hidden, welcome.hidden] = [!text, Boolean(text)];
  if (!text) return;
  const verdict = text.mistakes.length ? "invalid" : currentAttempt()?.verdict;
  badge.className = `badge ${verdict ?? "skipped"}`;
  fill(badge, verdict ? VERDICTS[verdict].word : "playing…");
  fill(title, text.name, !text.is_saved && span("unsaved", "unsaved"));
  document.title = `${text.is_saved ? "" : "• "}${text.name} · Retake`;
  saveButton.toggleAttribute("disabled", text.is_saved);
  undoButton.toggleAttribute("disabled", !text.can_undo);
  // These take the file, and would tell nothing of a text that is not in it.
  for (const node of [runButton, ...toolButtons]) {
    node.toggleAttribute("disabled", !text.is_saved || !openTest());
    node.title = text.is_saved ? "" : "Save first";
  }
  const kinds = text.mistakes.length ? [] : (currentAttempt()?.outcome.faults.map(({ kind }) => kind) ?? []);
  const [shrink, repair, review] = toolButtons;
  shrink.hidden = kinds.every((kind) => kind === "Golden");
  repair.hidden = !kinds.length;
  review.hidden = !kinds.includes("Golden");
  if (conflict.hasChildNodes() === text.is_outdated) return;
  const choices = [button("Save as…", saveAs), button("Take the file's text", andPlay("reload"))];
  const notice = div("notice.flaky.tools", "The file has changed on disk, and will not be overwritten.", choices);
  fill(conflict, text.is_outdated && notice);
}

const problems = div("");
function showStatus() {
  fill(status, topics.build?.is_building && "building the game…");
  const errors = new Set([topics.build?.error, topics.run?.error]);
  fill(
    problems,
    [...errors].map((error) => error && element("pre.notice.failed", null, prose(error))),
  );
}

function onKey(/** @type {KeyboardEvent} */ event) {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  const isInField = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
  /** @type {Record<string, (() => void) | undefined>} */
  const everywhere = { "/": () => search.focus(), r: runShown, n: newTest };
  /** @type {typeof everywhere} */
  const inTest = {
    e: () => field.focus(),
    g: () => /** @type {?HTMLElement} */ (workbench.querySelector(".screen"))?.focus(),
    ",": () => go({ lines: -1 }),
    ".": () => go({ lines: 1 }),
    "[": () => go({ frames: -1 }),
    "]": () => go({ frames: 1 }),
  };
  const plain = isInField || altKey ? undefined : (everywhere[key] ?? (topics.document && inTest[key]));
  const action = ctrlKey || metaKey ? key === "s" && (() => saveButton.click()) : plain;
  if (!action || event.defaultPrevented) return;
  event.preventDefault();
  action();
}

let played = "";
watch(/^(document|course|tests)$/, showHeading);
watch(/^(document|tests|row .*)$/, showLastRun);
watch(/^(build|run)$/, showStatus);
watch(/^document$/, () => {
  const { name = "", file = "" } = topics.document ?? {};
  if (played !== name + file) inTurn("play");
  played = name + file;
});
const header = element("header.top", null, [
  element("b.brand", null, "Retake"),
  button("New test", newTest),
  button("Review goldens", () => startTool("review")),
  status,
  themeButton(),
]);
const main = element("main", null, alerts, problems, toolPanel, welcome, opened);
document.body.append(div("app", header, navigation, main));
addEventListener("keydown", onKey);
showHeading();
listen();
