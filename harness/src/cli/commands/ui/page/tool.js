// A tool at work: what it says, how far it has come, and a review's question.

import { button, card, div, element, fill, prose, remark } from "#report/elements.js";
import { faultView } from "#report/fault.js";
import { afterTyping, order, topics, watch } from "#ui/link.js";

const TITLES = { shrink: "Shrink", repair: "Repair", doctor: "Doctor", review: "Review goldens" };

export const toolPanel = div("tool");
const question = div("question");

/** @type {(tool: keyof typeof TITLES, test?: string) => Promise<void>} */
export const startTool = (tool, test) => afterTyping("start", { tool, test });

/** A fault that belongs to no outcome, with its pictures in this folder. @type {(fault: Fault, folder?: string) => HTMLElement} */
function loneFault(fault, folder) {
  const outcome = /** @type {Outcome} */ (/** @type {unknown} */ ({ folder, trace: { sources: [] } }));
  return faultView(outcome, fault, fault.kind === "Warning" ? "mild" : "grave");
}

watch(/^tool$/, () => {
  if (!topics.tool) return;
  const { tool, test, log } = topics.tool;
  const hadFocus = toolPanel.querySelector("header")?.contains(document.activeElement);
  const action = log.has_ended ? button("Close", () => fill(toolPanel)) : button("Cancel", () => order("cancel"));
  const entries = log.entries.map((entry) =>
    typeof entry === "string" ? element("pre.said", null, prose(entry)) : loneFault(entry),
  );
  const progress = !log.has_ended && div("progress", element("progress"), remark(log.progress));
  const status = element("div", { role: "status" }, entries, progress);
  fill(toolPanel, card(test ? `${TITLES[tool]}: ${test}` : TITLES[tool], action, status, question));
  if (hadFocus) action.focus();
});

watch(/^question$/, () => {
  toolPanel.classList.toggle("asking", topics.question != null);
  if (!topics.question) return fill(question);
  const { number, test, fault, changes, folder } = topics.question;
  const answer = (/** @type {string} */ answer) => () => order("answer", { number, answer });
  const buttons = [button("Accept", answer("accept")), button("Reject", answer("reject"))];
  const heading = element("h2", { tabindex: -1 }, test);
  fill(question, [
    div("heading", heading, buttons, button("Accept all", answer("accept_all"))),
    loneFault({ ...fault, steps: [] }, folder),
    changes.length > 0 && remark(`Accepting it changes:\n${changes.join("\n")}`),
  ]);
  // Never a button, so that a key which is held down cannot accept the next one unseen.
  heading.focus();
});
