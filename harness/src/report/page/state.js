// What the game held in a still: a tree of objects, what has changed, and checks to copy.

const MOST_TREE_ROWS = 1500;

const fieldName = (value, { path }) => `${value.name}${path && !path.startsWith("[") ? "." : ""}${path}`;

// An object's values, each with what it was in `before`.
function linesOf(object, before) {
  const flat = (holder) => [
    holder.text != null && { name: "text", shown: holder.text, check: holder.isTextWhole && holder.isVisible && holder.text && [["text", holder.text], ["exists", "true"]] },
    holder.role === "component" && { name: "visible", shown: String(holder.isVisible), isQuiet: holder.isVisible, check: holder.locator && [...holder.locator, ["visible", String(holder.isVisible)]] },
    holder.values.map((value) => {
      const subject = holder.locator && [...holder.locator, [holder.role, value.name]];
      if (!value.fields.length) return { name: value.name, shown: value.isReflected ? "" : "(not reflected)", check: value.isReflected && subject && [...subject, ["exists", "true"]] };
      return value.fields.map((field) => ({
        name: fieldName(value, field), shown: field.value,
        check: field.isCheckable && subject && [...subject, ...(field.path ? [["property", field.path]] : []), ["equals", field.value]],
      }));
    }),
  ].flat(2).filter(Boolean);
  const lines = (object.lines ??= flat(object));
  if (!before || before === object) return lines.filter((line) => !line.isQuiet);
  const old = new Map((before.lines ??= flat(before)).map(({ name, shown }) => [name, shown]));
  const kept = lines.map((line) => ({ ...line, was: old.get(line.name) === line.shown ? null : old.get(line.name) ?? "absent" }));
  for (const { name } of lines) old.delete(name);
  return [...kept, ...[...old].map(([name, was]) => ({ name, shown: "absent", was: was || "present" }))].filter((line) => !line.isQuiet || line.was != null);
}

// As a replay reads it back: `${` would begin a parameter. Null if XML cannot hold it.
function checkText(attributes) {
  const escape = (value) => value.replaceAll("${", () => "$${").replace(/[&<>"\p{Cc}\p{Bidi_Control}]/gu,
    (character) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" })[character] ?? `&#${character.codePointAt(0)};`);
  if (attributes.some(([, value]) => /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/.test(value))) return null;
  return `<Check ${attributes.map(([name, value]) => `${name}="${escape(value)}"`).join(" ")}/>`;
}

// The value that a fault is about.
function failedLine(object, fault) {
  const property = factOf(fault, "field") ?? fault?.excerpt?.text?.join("").match(/ property="([^"]*)"/)?.[1];
  return property && linesOf(object).find(({ name }) => `.${name}.`.includes(`.${property}.`) || property.startsWith(`${name.split(".").slice(1).join(".")}.`));
}

function stateCard(film, faults, pick) {
  const search = element("input", { type: "search", placeholder: "Search", "aria-label": "Search the state", oninput: () => draw() });
  const onlyChanges = element("button", { "aria-pressed": false, onclick: () => (onlyChanges.ariaPressed = onlyChanges.ariaPressed !== "true", draw()) }, "Changes");
  const pane = element("div.pane.tree", { tabindex: 0, "aria-label": "State" });
  const remark = element("p.remark");
  const offer = element("div");
  let [still, before, picked] = [];
  // The line whose check is offered, and the values that are open beside those of the picked object.
  let wanted = null;
  const opened = new Set(factOf(faults[0], "object") ? [] : ["States", "Resources"]);

  function objectRows(object, words) {
    const old = before && counterpartIn(before, object);
    const isNew = before?.has_state && !old;
    const all = linesOf(object, old);
    const has = (text) => words.every((word) => text.toLowerCase().includes(word));
    const lines = all.filter((line) => has(`${object.path} ${line.name} ${line.shown}`) && (onlyChanges.ariaPressed !== "true" || line.was != null || isNew));
    const isFiltered = words.length > 0 || onlyChanges.ariaPressed === "true";
    if (isFiltered && !lines.length && !(words.length && has(object.path))) return [];
    const isOpen = object === picked || opened.has(object.path) || (isFiltered && !(isNew && !words.length));
    const changes = all.filter((line) => line.was != null).length;
    const indent = isFiltered ? 0 : Math.min(object.depth, 8);
    const toggle = () => (opened.delete(object.path) || object === picked ? pick(null) : pick(object));
    const head = element(`button.object.${object === picked ? "picked" : ""}.${object.isVisible ? "" : "hidden"}`,
      { style: { paddingLeft: `${8 + indent * 14}px` }, "aria-expanded": isOpen, title: object.path, onclick: toggle },
      element("span.name", null, isFiltered ? object.path : object.path.match(/(?:\\.|[^/])*$/)[0]),
      object.text && element("span.text", null, object.text),
      isNew ? element("span.change", null, "new") : changes > 0 && element("span.change", null, `${changes} changed`));
    const row = (line) => element(`button.field.${object === picked && line.name === wanted ? "picked" : ""}`,
      { style: { paddingLeft: `${26 + indent * 14}px` }, onclick: () => ((wanted = line.name), pick(object)) },
      element("span.name", null, line.name), element("span", null, line.shown, line.was != null && element("span.was", null, `was ${line.was}`)));
    return [head, isOpen ? lines.map(row) : []].flat();
  }

  function draw() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const gone = (before?.objects ?? []).filter((old) => !counterpartIn(still, old) && words.every((word) => old.path.toLowerCase().includes(word)));
    const goneRow = ([path, alike]) => element("div.object.gone", null, element("span.name", null, path), element("span.change", null, alike.length > 1 ? `${alike.length} gone` : "gone"));
    const rows = [...still.objects.flatMap((object) => objectRows(object, words)), ...[...Map.groupBy(gone, ({ path }) => path)].map(goneRow)];
    const focus = [...pane.children].indexOf(document.activeElement);
    fill(pane, rows.length ? rows.slice(0, MOST_TREE_ROWS) : element("p.remark", null, "Nothing matches."));
    pane.children[focus]?.focus({ preventScroll: true });
    fill(remark, `At frame ${still.frame}.`, before && ` Changes are since frame ${before.frame}.`,
      still.left_out > 0 && ` ${count(still.left_out, "object")} left out.`, rows.length > MOST_TREE_ROWS && " Search to see the rest.");
    fill(offer, picked && offerFor(picked));
  }

  // The chosen line, or else what is most the object's own.
  function offerFor(object) {
    const lines = linesOf(object);
    const line = lines.find(({ name }) => name === wanted) ?? lines.find(({ check }) => check);
    const attributes = line ? line.check : object.locator && [...object.locator, ["exists", "true"]];
    const text = attributes && checkText([...(film.can_pin_frames ? [["frame", String(still.frame)]] : []), ...attributes]);
    return text ? commandLine("check it", text) : element("p.remark", null, object.locator ? "A check cannot compare this value." : "No attributes find this object alone. Give it a name.");
  }

  function show(now, earlier, chosen, shouldReveal) {
    if (!still && chosen) wanted = failedLine(chosen, faults[0])?.name;
    [still, before, picked] = [now, earlier, chosen];
    draw();
    const [head, line] = [".object.picked", ".field.picked"].map((selector) => pane.querySelector(selector));
    if (!shouldReveal || !head || pane.contains(document.activeElement)) return;
    // A sticky row is not where it lies in the list.
    pane.scrollTop = head.previousElementSibling?.offsetTop ?? 0;
    reveal(pane, line);
  }
  return { node: card("State", element("div.tools", null, search, onlyChanges), pane, remark, offer), show };
}

