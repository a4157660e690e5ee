// A list of rows. Only those in view exist as elements, so it costs the same at any length.

import { div, element, fill } from "#report/elements.js";
import { clamp } from "#report/text.js";

const ROW_HEIGHT = 28;

/** How many rows each key moves by. @type {Record<string, number | undefined>} */
export const STEP_KEYS = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20, Home: -Infinity, End: Infinity };

/**
 * @template Entry
 * @param {string} label
 * @param {() => Entry[]} entries
 * @param {(entry: Entry) => HTMLElement} rowOf
 */
export function rowList(label, entries, rowOf) {
  const rows = div("rows");
  const node = element("div.list", { tabindex: 0, role: "listbox", "aria-label": label, onscroll: draw }, rows);

  function draw() {
    rows.style.height = `${entries().length * ROW_HEIGHT}px`;
    const first = Math.max(Math.floor(node.scrollTop / ROW_HEIGHT) - 10, 0);
    const shown = entries().slice(first, first + Math.ceil(node.clientHeight / ROW_HEIGHT) + 20);
    const nodes = shown.map(rowOf);
    for (const [index, row] of nodes.entries()) row.style.top = `${(first + index) * ROW_HEIGHT}px`;
    fill(rows, nodes);
  }

  /** Scrolls to the row with this index, if there is one, and draws. @type {(index: number) => void} */
  function reveal(index) {
    const top = index * ROW_HEIGHT;
    if (top >= 0) node.scrollTop = clamp(node.scrollTop, top + ROW_HEIGHT - node.clientHeight, top - ROW_HEIGHT);
    draw();
  }
  addEventListener("resize", draw);
  return { node, draw, reveal };
}
