// The page's link to `retake ui`: the topics that it is told, and the orders that it gives.

import { div, element, fill, prose } from "#report/elements.js";

/** @type {Partial<Topics>} */
export const topics = {};
/** @type {{pattern: RegExp, show: () => void}[]} */
const watchers = [];
/** Where the last error stands, until the next order. */
export const alerts = element("div.alerts", { role: "alert" });

/** Calls `show` when a topic with such a name changes. @type {(pattern: RegExp, show: () => void) => void} */
export const watch = (pattern, show) => void watchers.push({ pattern, show });

/** @type {(text: ?string) => void} */
export const complain = (text) => fill(alerts, text && div("notice.failed", prose(text)));

/** Never ends while the server runs. */
export async function listen() {
  try {
    for (let version = 0; ; ) {
      const changes = await (await fetch(`changes/${version}`)).json();
      const names = Object.keys(changes.topics);
      Object.assign(topics, changes.topics);
      version = changes.version;
      for (const { pattern, show } of watchers) if (names.some((name) => pattern.test(name))) show();
    }
  } catch (error) {
    complain("`retake ui` has stopped. If Ctrl-C stopped it, it has printed what was not saved.");
    if (!(error instanceof TypeError)) throw error;
  }
}

/** Its answer, or undefined if it is refused. @type {(order: string, details?: object) => Promise<any>} */
export async function order(order, details) {
  const body = JSON.stringify({ order, ...details });
  // With `keepalive`, the last keys reach the server although the page is being loaded again. It takes only 64 KiB.
  const keepalive = order === "type" && body.length < 20_000;
  const response = await fetch("order", { method: "POST", body, keepalive }).catch(() => null);
  if (response?.ok) return response.json();
  const reason = await response?.text();
  const isOfText = response?.status === 422 && topics.document?.mistakes.length && details && "file" in details;
  if (reason && !(isOfText && order === "play")) complain(isOfText ? "Mend the mistakes in the text first." : reason);
  return undefined;
}

/** @type {{file: string, text: string} | undefined} */
let unsent;
/** @type {Promise<void> | undefined} */
let sending;

/** Only the newest text is sent, and one at a time, so that they cannot overtake each other. */
export function sendText(/** @type {string} */ file, /** @type {string} */ text) {
  unsent = { file, text };
  sending ??= (async () => {
    while (unsent) {
      const next = unsent;
      unsent = undefined;
      await order("type", next);
    }
    sending = undefined;
  })();
}
export const isSendingText = () => sending !== undefined;
addEventListener("beforeunload", (event) => unsent && event.preventDefault());

/** An order that the server must get after all that has been typed. @type {typeof order} */
export async function afterTyping(name, details) {
  complain(null);
  await sending;
  return order(name, details);
}

let turn = Promise.resolve();
/** How many orders wait for the game. */
export let backlog = 0;

function showBusy() {
  document.body.ariaBusy = String(backlog > 0 || topics.working === true);
}
watch(/^working$/, showBusy);

/** An order for the open test's game. These are done in the order in which they were given. @type {typeof order} */
export function inTurn(name, details) {
  const all = { file: topics.document?.file, ...details };
  const count = (/** @type {number} */ by) => {
    backlog += by;
    showBusy();
  };
  count(1);
  turn = turn.then(async () => {
    await sending;
    if (all.file === topics.document?.file) await order(name, all);
    count(-1);
  });
  return turn;
}
