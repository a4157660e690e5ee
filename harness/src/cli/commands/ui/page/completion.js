// The list of words that could be typed at the caret.

import { element, fill, span } from "#report/elements.js";
import { order } from "#ui/link.js";

/** A tag is never longer, and the server needs only the one that the caret is in. */
const CONTEXT = 4000;

/** @type {(field: HTMLTextAreaElement, place: (popup: HTMLElement, typed: string) => void) => HTMLElement} */
export function completionOf(field, place) {
  const popup = element("div.completions", { id: "completions", role: "listbox", "aria-label": "Completions" });
  /** @type {Completions} */
  let offered = { typed: "", options: [] };
  let [chosen, asked] = [0, 0];

  function draw() {
    const options = offered.options.map(({ label, about }, index) => {
      const onmousedown = (/** @type {MouseEvent} */ event) => {
        event.preventDefault();
        accept(index);
      };
      const look = { id: `completion-${index}`, role: "option", "aria-selected": index === chosen, onmousedown };
      return element("div", look, element("code", null, label), span("remark", about));
    });
    fill(popup, options);
    popup.hidden = !options.length;
    field.setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
    if (!options.length) return;
    place(popup, offered.typed);
    popup.scrollTop = options[chosen].offsetTop - popup.clientHeight / 2;
  }

  function close() {
    asked++;
    offered = { typed: "", options: [] };
    draw();
  }

  async function ask() {
    const [{ value, selectionStart: at }, turn] = [field, ++asked];
    const around = { before: value.slice(Math.max(at - CONTEXT, 0), at), after: value.slice(at, at + CONTEXT) };
    const answer = await order("complete", {
      before: around.before.toWellFormed(),
      after: around.after.toWellFormed(),
    });
    if (turn !== asked || !answer) return;
    [offered, chosen] = [answer, 0];
    // A value that is whole needs no list, which would take the next Enter for itself.
    if (offered.options.length === 1 && offered.options[0].text.join("") === offered.typed) close();
    else draw();
  }

  function accept(/** @type {number} */ index) {
    const [before, after] = offered.options[index].text;
    const start = field.selectionStart - offered.typed.length;
    const isValue = /["']$/.test(field.value.slice(0, start));
    field.selectionStart = start;
    // Only this way of writing can be undone by the browser.
    document.execCommand("insertText", false, before + after);
    const end = start + before.length;
    const caret = end + Number(isValue && /["']/.test(field.value[end] ?? ""));
    field.setSelectionRange(caret, caret);
    close();
    if (!isValue) ask();
  }

  field.addEventListener("keydown", (event) => {
    const { length } = offered.options;
    const by = { ArrowDown: 1, ArrowUp: length - 1 }[event.key];
    if (event.key === " " && event.ctrlKey) ask();
    else if (!length || event.ctrlKey || event.metaKey) return;
    else if (by !== undefined) {
      chosen = (chosen + by) % length;
      draw();
    } else if (["Enter", "Tab"].includes(event.key)) accept(chosen);
    else if (event.key === "Escape") close();
    else if (/^(Arrow|Home|End|Page)/.test(event.key)) return close();
    else return;
    event.preventDefault();
  });
  field.addEventListener("input", () => {
    close();
    ask();
  });
  field.addEventListener("blur", close);
  field.addEventListener("pointerdown", close);
  field.setAttribute("aria-controls", popup.id);
  draw();
  return popup;
}
