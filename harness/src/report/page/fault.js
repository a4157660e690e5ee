// One fault, with its evidence.

const placeOf = ({ path, line, column }) => (line ? `${path}:${line}:${column}` : path);

function excerptView(excerpt, sources) {
  if (!excerpt.text) return null;
  const lines = sources.find((source) => source.path === excerpt.path)?.lines ?? [];
  const around = (offsets) => lines.filter(([number]) => offsets.includes(number - excerpt.line)).map(([number, text]) => sourceLine(number, text));
  const line = sourceLine(excerpt.line, excerpt.text.join(""), true);
  const [before, place, after] = excerpt.text;
  // A file that could not be read has no source to show, and its mistake may be a single word.
  if (!lines.length) fill(line.lastChild, before, element("mark", null, place), after);
  return element("div.code", null, around([-2, -1]), line, around([1]));
}

function factsView(fault) {
  const facts = [...fault.facts, ...fault.included_from.map((include) => ["included by", placeOf(include)])];
  const row = ([label, value]) => [element("dt", null, label), element(`dd.${["expected", "actual"].includes(label) ? label : ""}`, null, ["note", "reason", "second run"].includes(label) ? prose(value) : value)];
  return facts.length > 0 && element("dl", null, facts.map(row));
}

// Marks the stretch in which `text` differs from `other`.
function markChange(text, other) {
  const [words, others] = [text, other].map((line) => line.split(/([\s,;=()]+)/));
  if (words.length !== others.length) return text;
  return words.map((word, index) => (word === others[index] ? word : element("mark", null, word)));
}

function diffView(diff) {
  const partners = new Map();
  for (let start = 0; start < diff.length; start++) {
    if (diff[start].side !== "Expected" || diff[start - 1]?.side === "Expected") continue;
    let length = 0;
    while (diff[start + length]?.side === "Expected") length++;
    for (let index = start; index < start + length && diff[index + length]?.side === "Actual"; index++) {
      partners.set(index, diff[index + length].text).set(index + length, diff[index].text);
    }
  }
  const line = ({ side, text }, index) => element(`div.line.${side.toLowerCase()}.${/^\S/.test(text) ? "object" : ""}`, null,
    element("span.gutter", null, { Both: "", Expected: "−", Actual: "+", Gap: "⋮" }[side]),
    element("span", null, partners.has(index) ? markChange(text, partners.get(index)) : text));
  const legend = element("p.remark", null, "− golden   + this run");
  return diff.length > 0 && [legend, element("div.code.diff.pane", { tabindex: 0, "aria-label": "Difference" }, diff.map(line))];
}

// `offered` holds the commands of the faults above, which are not repeated.
function faultView(outcome, fault, tone, offered = new Set()) {
  const steps = fault.steps.filter(({ command }) => !offered.has(command) && offered.add(command));
  return element(`section.card.fault.${tone}`, null,
    element("header", null, element("h2", null, prose(fault.headline)), fault.excerpt && element("code.place", null, placeOf(fault.excerpt))),
    fault.excerpt && excerptView(fault.excerpt, outcome.trace.sources),
    factsView(fault),
    diffView(fault.diff),
    fault.pictures && picturesView(outcome, fault.pictures),
    fault.help.map((help) => element("p.help", null, prose(help))),
    steps.map((step) => commandLine(step.purpose, step.command)));
}

