// Small builders. Text enters the page only as text nodes and attribute values, never as markup.

const VERDICTS = {
  failed: { word: "failed", sign: "✕", bad: true },
  crashed: { word: "crashed", sign: "!", bad: true },
  timed_out: { word: "timed out", sign: "◷", bad: true },
  invalid: { word: "invalid", sign: "?", bad: true },
  flaky: { word: "flaky", sign: "↻" },
  skipped: { word: "skipped", sign: "–" },
  passed: { word: "passed", sign: "✓" },
};

const readData = (id) => JSON.parse(document.getElementById(id).textContent);
const { files, run } = readData("run");
const rows = readData("rows");

// `tag` may end in classes, as in "div.card.wide". Children that are null or false are left out.
function element(tag, properties, ...children) {
  const [name, ...classes] = tag.split(".");
  const isSvg = ["svg", "g", "path", "line", "polygon", "circle", "text"].includes(name);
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

function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
}

const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const shortNumber = (value) => String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const testLink = (name, frame) => `#test=${encodeURIComponent(name)}${frame == null ? "" : `&frame=${frame}`}`;
const factOf = (fault, label) => fault?.facts.find(([name]) => name === label)?.[1];
const missingText = (file) => `${file} is missing. Keep the folder retake-data beside this page.`;
const fileLink = (outcome, name) => `${files}${outcome.folder}/${name}`;

// A sentence whose names stand between backticks.
const prose = (text) => text.split(/`([^`\n]+)`/).map((piece, index) => (index % 2 ? element("code", null, piece) : piece));

function duration(seconds) {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  return `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

function sign(verdict) {
  return element(`span.sign.${verdict}`, { role: "img", "aria-label": VERDICTS[verdict].word }, VERDICTS[verdict].sign);
}

function card(title, tools, ...content) {
  const header = element("header", null, element("h2", null, title), tools);
  return element("section.card", null, header, content);
}

function table(headings, lines) {
  const head = headings && element("tr", null, headings.map((text) => element("th", { scope: "col" }, text)));
  const body = lines.map((cells) => element("tr", null, cells.map((cell) => element("td", null, cell))));
  return element("table", null, head, body);
}

// A row of buttons of which one is pressed. `choose(index)` presses one.
function switcher(label, names, onChoice, first = 0) {
  const node = element("div.switcher", { role: "group", "aria-label": label });
  node.choose = (chosen) => {
    [...node.children].forEach((button, index) => button.setAttribute("aria-pressed", index === chosen));
    onChoice(chosen);
  };
  fill(node, names.map((name, index) => element("button", { onclick: () => node.choose(index) }, name)));
  node.choose(first);
  return node;
}

function commandLine(purpose, command) {
  const code = element("code", null, command);
  const button = element("button", { "aria-label": `Copy: ${purpose}` }, "Copy");
  button.addEventListener("click", async () => {
    // Without a clipboard, as on plain HTTP, the selection is left for the user to copy.
    getSelection().selectAllChildren(code);
    const copied = await navigator.clipboard?.writeText(code.textContent).then(() => true, () => false);
    button.textContent = copied ? "Copied" : "Selected";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  return element("div.command", null, element("span", null, purpose), code, button);
}

// A numbered line of XML, coloured by a rough reading of it.
function sourceLine(number, text, isMarked) {
  const kinds = ["", "comment", "tag", "value"];
  const pieces = text.split(/(<!--.*?(?:-->|$))|(<\/?[\w:.-]+|\/?>)|("[^"]*")/).map((piece, index) => {
    const kind = kinds[index % kinds.length];
    return piece && kind ? element(`span.${kind}`, null, piece) : piece;
  });
  const gutter = element("span.gutter", null, String(number));
  return element(`div.line.${isMarked ? "marked" : ""}`, { "data-line": number }, gutter, element("span", null, pieces));
}

// Scrolls `pane` alone, where `scrollIntoView` would move the whole page.
function reveal(pane, node) {
  if (!node) return;
  const isInView = node.offsetTop >= pane.scrollTop && node.offsetTop + node.offsetHeight <= pane.scrollTop + pane.clientHeight;
  if (!isInView) pane.scrollTop = node.offsetTop - pane.clientHeight / 2;
}

