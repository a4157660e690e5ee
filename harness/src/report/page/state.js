// What the game held in a still: a tree of objects, what has changed, and checks to copy.

import { factOf } from "#report/data.js";
import { card, commandLine, div, element, fill, pane, remark, reveal, span } from "#report/elements.js";
import { count, searchWords } from "#report/text.js";

const MOST_TREE_ROWS = 1500;

/** @type {<Key extends object, Value>(compute: (key: Key) => Value) => (key: Key) => Value} */
function memoized(compute) {
  const known = new WeakMap();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key);
}

const objectsByPath = memoized((/** @type {Still} */ still) => Map.groupBy(still.objects, ({ path }) => path));

/** By its id, or else by a path that only it has. @type {(still: Still, object: GameObject) => GameObject | undefined} */
export function counterpartIn(still, object) {
  const alike = objectsByPath(still).get(object.path) ?? [];
  const isOnlyOne = alike.length === 1 && !object.path.endsWith("]");
  return alike.find(({ id }) => id === object.id) ?? (isOnlyOne ? alike[0] : undefined);
}

const linesOf = memoized((/** @type {GameObject} */ { text, is_text_whole, visible, role, locator, values }) => {
  /** @type {(isPossible: unknown, ...attributes: Pair[]) => ?Pair[]} */
  const check = (isPossible, ...attributes) => (isPossible && locator ? [...locator, ...attributes] : null);
  /** @type {StateLine[]} */
  const lines = [];
  if (text != null) {
    lines.push({ name: "text", shown: text });
    if (is_text_whole && visible && text) lines[0].check = Object.entries({ text, exists: "true" });
  }
  if (role === "component") {
    lines.push({
      name: "visible",
      shown: `${visible}`,
      isQuiet: visible,
      check: check(true, ["visible", `${visible}`]),
    });
  }
  for (const { name, reflected, fields } of values) {
    const shown = reflected ? "" : "(not reflected)";
    if (!fields.length) lines.push({ name, shown, check: check(reflected, [role, name], ["exists", "true"]) });
    for (const { path, value, checkable } of fields) {
      const attributes = Object.entries({ [role]: name, ...(path && { property: path }), equals: value });
      const dot = path && !path.startsWith("[") ? "." : "";
      lines.push({ name: `${name}${dot}${path}`, shown: value, check: check(checkable, ...attributes) });
    }
  }
  return lines;
});

/** An object's lines, each with what it was before. @type {(object: GameObject, before?: GameObject) => StateLine[]} */
function comparedLines(object, before) {
  const lines = linesOf(object);
  if (!before || before === object) return lines.filter((line) => !line.isQuiet);
  const old = new Map(linesOf(before).map(({ name, shown }) => [name, shown]));
  const kept = lines.map((line) => {
    const was = old.get(line.name);
    return { ...line, was: was === line.shown ? null : (was ?? "absent") };
  });
  for (const { name } of lines) old.delete(name);
  const gone = [...old].map(([name, was]) => ({ name, shown: "absent", was: was || "present" }));
  return [...kept.filter((line) => !line.isQuiet || line.was != null), ...gone];
}

/** As a replay reads it back. Null if XML cannot hold it. @type {(attributes: Pair[]) => ?string} */
export function checkText(attributes) {
  if (attributes.some(([, value]) => /(?![\t\n\r\x7f-\x9f])[\p{Cc}\ufffe\uffff]/u.test(value))) return null;
  const entity = (/** @type {string} */ character) =>
    ({ "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" })[character] ?? `&#${character.codePointAt(0)};`;
  // A dollar sign before a brace would begin a parameter, so it is doubled.
  const escaped = (/** @type {string} */ value) =>
    value.replace(/\$\{/g, "$$$&").replace(/[&<>"\p{Cc}\p{Bidi_Control}]/gu, entity);
  return `<Check ${attributes.map(([name, value]) => `${name}="${escaped(value)}"`).join(" ")}/>`;
}

/** The line that a fault is about. @type {(object: GameObject, fault?: Fault) => StateLine | undefined} */
function failedLine(object, fault) {
  const property = factOf(fault, "field") ?? fault?.excerpt?.text?.join("").match(/ property="([^"]*)"/)?.[1];
  if (!property) return undefined;
  return comparedLines(object).find(
    ({ name }) =>
      `.${name}.`.includes(`.${property}.`) || property.startsWith(`${name.split(".").slice(1).join(".")}.`),
  );
}

/**
 * @param {Fault | undefined} fault
 * @param {Peer} peer
 * @param {(object?: GameObject) => void} pick
 * @param {(object: GameObject, lines: StateLine[], chosen?: StateLine) => Content} [offerOf] In place of a check to copy.
 */
export function stateCard(fault, peer, pick, offerOf) {
  const field = { type: "search", placeholder: "Search", "aria-label": "Search the state", oninput: draw };
  const search = element("input", field);
  const changesButton = element("button", { "aria-pressed": false, onclick: toggleChanges }, "Changes");
  const [tree, note, offer] = [pane("tree", "State"), remark(), div("")];
  /** The objects that are open beside the picked one. */
  const opened = new Set(factOf(fault, "object") ? [] : ["States", "Resources"]);
  /** @type {{still: Still, before?: Still, picked?: GameObject}} */
  let shown;
  /** The name of the line whose check is offered. @type {string | undefined} */
  let wanted;
  let onlyChanges = false;

  function toggleChanges() {
    onlyChanges = !onlyChanges;
    changesButton.ariaPressed = String(onlyChanges);
    draw();
  }

  /** @type {(object: GameObject, has: (text: string) => boolean, isSearched: boolean) => HTMLElement[]} */
  function objectRows(object, has, isSearched) {
    const { before, picked } = shown;
    const old = before && counterpartIn(before, object);
    const [isNew, isPicked, isFiltered] = [before?.has_state && !old, object === picked, isSearched || onlyChanges];
    const all = comparedLines(object, old);
    const changed = all.filter((line) => line.was != null);
    const lines = (onlyChanges && !isNew ? changed : all).filter((line) =>
      has(`${object.path} ${line.name} ${line.shown}`),
    );
    if (isFiltered && !lines.length && !(isSearched && has(object.path))) return [];
    const isOpen = isPicked || opened.has(object.path) || isSearched || (onlyChanges && !isNew);
    const indent = isFiltered ? 0 : Math.min(object.depth, 8) * 14;
    const onclick = () => pick(opened.delete(object.path) || isPicked ? undefined : object);
    const head = element(
      `button.object.${isPicked ? "picked" : ""}.${object.visible ? "" : "hidden"}`,
      { style: { paddingLeft: `${8 + indent}px` }, "aria-expanded": isOpen, title: object.path, onclick },
      span("name", isFiltered ? object.path : object.path.match(/(?:\\.|[^/])*$/)?.[0]),
      object.text && span("text", object.text),
      isNew ? span("change", "new") : changed.length > 0 && span("change", `${changed.length} changed`),
    );
    const rows = (isOpen ? lines : []).map(({ name, shown, was }) => {
      const onclick = () => {
        wanted = name;
        pick(object);
      };
      const content = [span("name", name), span("", shown, was != null && span("was", `was ${was}`))];
      const look = { style: { paddingLeft: `${26 + indent}px` }, onclick };
      return element(`button.field.${isPicked && name === wanted ? "picked" : ""}`, look, content);
    });
    return [head, ...rows];
  }

  function draw() {
    const [{ still, before, picked }, words] = [shown, searchWords(search)];
    const has = (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
    const rows = still.objects.flatMap((object) => objectRows(object, has, words.length > 0));
    const gone = (before?.objects ?? []).filter((old) => !counterpartIn(still, old) && has(old.path));
    for (const [path, { length }] of Map.groupBy(gone, ({ path }) => path)) {
      rows.push(div("object.gone", span("name", path), span("change", length > 1 ? `${length} gone` : "gone")));
    }
    const focus = [...tree.childNodes].indexOf(document.activeElement ?? tree);
    fill(tree, rows.length ? rows.slice(0, MOST_TREE_ROWS) : remark("Nothing matches."));
    rows[focus]?.focus({ preventScroll: true });
    fill(
      note,
      `At frame ${still.frame}.`,
      before && ` Changes are since frame ${before.frame}.`,
      still.left_out > 0 && ` ${count(still.left_out, "object")} left out.`,
      rows.length > MOST_TREE_ROWS && " Search to see the rest.",
    );
    fill(offer, picked && offerFor(picked));
  }

  /** A check of the chosen line, or else of what is most the object's own. */
  function offerFor(/** @type {GameObject} */ object) {
    const lines = comparedLines(object);
    const chosen = lines.find(({ name }) => name === wanted);
    if (offerOf) return offerOf(object, linesOf(object), chosen);
    const line = chosen ?? lines.find(({ check }) => check);
    /** @type {Pair[] | null | undefined} */
    const attributes = line ? line.check : object.locator?.length ? [...object.locator, ["exists", "true"]] : null;
    const { clock } = shown.still;
    const where = peer
      ? `Paste it into an <On> of ${peer} that has come this far.`
      : "Paste it after the event that waits here.";
    const text =
      attributes && checkText([...Object.entries(clock == null ? {} : { frame: `${clock}` }), ...attributes]);
    if (text) return [commandLine("check it", text), clock == null && remark(where)];
    const isFound = object.locator != null;
    return remark(
      isFound ? "A check cannot compare this value." : "No attributes find this object alone. Give it a name.",
    );
  }

  /** @type {(still: Still, before: Still | undefined, picked: GameObject | undefined, shouldReveal: boolean) => void} */
  function show(still, before, picked, shouldReveal) {
    if (!shown && picked) wanted = failedLine(picked, fault)?.name;
    shown = { still, before, picked };
    draw();
    const head = tree.querySelector(".object.picked");
    if (!shouldReveal || !head || tree.contains(document.activeElement)) return;
    // A sticky row is not where it lies in the list, so the row above it is measured.
    const above = head.previousElementSibling;
    tree.scrollTop = above instanceof HTMLElement ? above.offsetTop : 0;
    reveal(tree, tree.querySelector(".field.picked"));
  }
  return {
    node: card(peer ? `State of ${peer}` : "State", div("tools", search, changesButton), tree, note, offer),
    show,
  };
}
