// Small builders. Text enters the page only as text nodes and attribute values, never as markup.

/** @type {Record<Verdict, {word: string, sign: string, bad?: true}>} */
export const VERDICTS = {
  failed: { word: "failed", sign: "✕", bad: true },
  crashed: { word: "crashed", sign: "!", bad: true },
  timed_out: { word: "timed out", sign: "◷", bad: true },
  invalid: { word: "invalid", sign: "?", bad: true },
  flaky: { word: "flaky", sign: "↻" },
  skipped: { word: "skipped", sign: "–" },
  passed: { word: "passed", sign: "✓" },
};
export const ALL_VERDICTS = /** @type {Verdict[]} */ (Object.keys(VERDICTS));

/**
 * `tag` may end in classes, as in "div.card.wide".
 * @type {<Tag extends string>(tag: Tag, properties?: object | null, ...children: Content[]) => ElementOf<Tag>}
 */
export function element(tag, properties, ...children) {
  const [name, ...classes] = tag.split(".");
  const isSvg = ["svg", "g", "path", "line", "polygon", "circle", "text"].includes(name);
  /** @type {any} */
  const node = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", name) : document.createElement(name);
  node.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(properties ?? {})) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (key === "style") Object.assign(node.style, value);
    else if (value != null) node.setAttribute(key, value);
  }
  fill(node, children);
  return node;
}

/** @type {(content: Content) => (Node | string)[]} */
const flatten = (content) => (Array.isArray(content) ? content.flatMap(flatten) : content ? [content] : []);
/** @type {(node: Element, ...children: Content[]) => void} */
export const fill = (node, ...children) => node.replaceChildren(...flatten(children));

/** @type {(classes: string, ...content: Content[]) => HTMLElement} */
export const div = (classes, ...content) => element(`div.${classes}`, null, content);
/** @type {(classes: string, ...content: Content[]) => HTMLElement} */
export const span = (classes, ...content) => element(`span.${classes}`, null, content);
/** @type {(...content: Content[]) => HTMLElement} */
export const remark = (...content) => element("p.remark", null, content);
/** A part that scrolls, and so takes the focus. @type {(classes: string, label: string) => HTMLElement} */
export const pane = (classes, label) => element(`div.pane.${classes}`, { tabindex: 0, "aria-label": label });
/** @type {(text: string, onclick: () => void, label?: string) => HTMLElement} */
export const button = (text, onclick, label) => element("button", { onclick, "aria-label": label }, text);

/** A sentence whose names stand between backticks. @type {(text: string) => Content} */
export const prose = (text) =>
  text.split(/`([^`\n]+)`/).map((piece, index) => (index % 2 ? element("code", null, piece) : piece));

/** @type {(verdict: Verdict) => HTMLElement} */
export const sign = (verdict) =>
  element(`span.sign.${verdict}`, { role: "img", "aria-label": VERDICTS[verdict].word }, VERDICTS[verdict].sign);

/** @type {(title: string, tools: Content, ...content: Content[]) => HTMLElement} */
export const card = (title, tools, ...content) =>
  element("section.card", null, element("header", null, element("h2", null, title), tools), content);

/** @type {(headings: string[] | null, lines: Content[][]) => HTMLElement} */
export function table(headings, lines) {
  const heads = headings?.map((text) => element("th", { scope: "col" }, text));
  const body = lines.map((cells) => element("tr", null, ...cells.map((cell) => element("td", null, cell))));
  return element("table", null, heads && element("tr", null, heads), body);
}

/**
 * A row of buttons of which one is pressed, at first the one with the index `first`.
 * @type {(label: string, names: string[], onChoice: (index: number) => void, first?: number) => HTMLElement}
 */
export function switcher(label, names, onChoice, first = 0) {
  const buttons = names.map((name, index) => button(name, () => choose(index)));
  const choose = (/** @type {number} */ chosen) => {
    for (const [index, node] of buttons.entries()) node.ariaPressed = String(index === chosen);
    onChoice(chosen);
  };
  choose(first);
  return element("div.switcher", { role: "group", "aria-label": label }, buttons);
}

/** @type {(purpose: string, command: string) => HTMLElement} */
export function commandLine(purpose, command) {
  const code = element("code", null, command);
  const copier = button("Copy", copy, `Copy: ${purpose}`);
  async function copy() {
    try {
      await navigator.clipboard.writeText(command);
      fill(copier, "Copied");
    } catch {
      // Without a clipboard, as on plain HTTP, the selection is left for the user to copy.
      getSelection()?.selectAllChildren(code);
      fill(copier, "Selected");
    }
    setTimeout(() => fill(copier, "Copy"), 1500);
  }
  return div("command", span("", purpose), code, copier);
}

/** A line of XML, coloured by a rough reading. @type {(number: number, text: string, isMarked?: boolean) => HTMLElement} */
export function sourceLine(number, text, isMarked) {
  const kinds = ["", "comment", "tag", "value"];
  const pieces = text.split(/(<!--.*?(?:-->|$))|(<\/?[\w:.-]+|\/?>)|("[^"]*")/).map((piece, index) => {
    const kind = kinds[index % kinds.length];
    return piece && kind ? span(kind, piece) : piece;
  });
  const content = [span("gutter", String(number)), span("", pieces)];
  return element(`div.line.${isMarked ? "marked" : ""}`, { "data-line": number }, content);
}

/** `scrollIntoView` would move the whole page. @type {(pane: HTMLElement, node?: Element | null) => void} */
export function reveal(pane, node) {
  if (!(node instanceof HTMLElement)) return;
  const top = node.offsetTop - pane.scrollTop;
  if (top < 0 || top + node.offsetHeight > pane.clientHeight) pane.scrollTop = node.offsetTop - pane.clientHeight / 2;
}
