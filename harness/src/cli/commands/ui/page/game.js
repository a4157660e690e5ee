// The live game: its window, which takes clicks and keys as new steps, and its state.

import { culpritsIn } from "#report/data.js";
import { card, div, element, fill, prose, remark, switcher } from "#report/elements.js";
import { objectAt, paint, pointIn } from "#report/screen.js";
import { counterpartIn, stateCard } from "#report/state.js";
import { offersOf } from "#ui/checks.js";
import { complain, inTurn } from "#ui/link.js";

const MODIFIERS = /^(Shift|Control|Alt|Meta)(Left|Right)$/;
const MOST_BUTTONS = 30;
const LABEL = "The game's window. A key that is pressed here adds a step; Tab leaves";

/**
 * Calls `onKey` as each key is let go. Modifiers that were held with it come first.
 * @type {(node: HTMLElement, onKey: (keys: string[], millis: number) => void) => void}
 */
function listenForKeys(node, onKey) {
  /** @type {Map<string, {since: number, modifiers: string[], isUsed?: boolean}>} */
  const held = new Map();
  const useAll = () => {
    for (const key of held.values()) key.isUsed = true;
  };
  node.addEventListener("keydown", (event) => {
    const isPages = event.code === "Tab" || (event.code === "KeyS" && (event.ctrlKey || event.metaKey));
    if (isPages) return useAll();
    event.preventDefault();
    if (event.repeat || !event.code) return;
    const modifiers = [...held.keys()].filter((code) => MODIFIERS.test(code));
    for (const code of modifiers) Object.assign(held.get(code) ?? {}, { isUsed: true });
    held.set(event.code, { since: event.timeStamp, modifiers });
  });
  node.addEventListener("keyup", ({ code, timeStamp }) => {
    const key = held.get(code);
    held.delete(code);
    if (key && !key.isUsed) onKey([...key.modifiers, code], timeStamp - key.since);
  });
  node.addEventListener("pointerdown", useAll);
  node.addEventListener("blur", () => held.clear());
}

/** The two cards of one game, or of one peer. @param {Peer} peer */
export function gamePanes(peer) {
  const [image, drawing] = [element("img", { alt: "" }), element("svg", { "aria-hidden": true })];
  const screen = element("div.screen", { tabindex: 0, role: "application", "aria-label": LABEL }, image, drawing);
  const [note, buttons] = [remark(), element("div.chips.buttons", { role: "group", "aria-label": "Click a button" })];
  const state = stateCard(undefined, peer, pick, (object, lines, chosen) =>
    offersOf(object, lines, chosen, (check) => add({ check })),
  );
  /** @type {{still: Still, before?: Still, fault?: Fault}} */
  let shown;
  /** @type {GameObject | undefined} */
  let picked;
  let isPicking = false;

  function add(/** @type {object} */ step) {
    complain(null);
    return inTurn("add", { peer, step });
  }

  /** @type {(object?: GameObject) => void} */
  function pick(object) {
    picked = object;
    refresh(true);
  }

  function refresh(/** @type {boolean} */ shouldReveal) {
    const { still, before, fault } = shown;
    const chosen = picked && counterpartIn(still, picked);
    paint({ screen, image, drawing }, still, fault, chosen);
    state.show(still, before, chosen, shouldReveal);
  }

  /** @type {(event: MouseEvent, button?: string) => void} */
  function point(event, button) {
    event.preventDefault();
    const point = pointIn(drawing, event);
    if (isPicking || event.shiftKey) pick(objectAt(shown.still, point));
    else add({ click: { at: [point.x, point.y], button } });
  }
  // Or Shift would select the page's text up to here.
  screen.addEventListener("mousedown", (event) => event.shiftKey && event.preventDefault());
  screen.addEventListener("click", (event) => point(event));
  screen.addEventListener("contextmenu", (event) => event.button === 2 && point(event, "Right"));
  listenForKeys(screen, (keys, millis) => add({ key: { keys, millis: Math.round(millis) } }));

  const typed = element("input", {
    type: "text",
    placeholder: "Type into the game",
    "aria-label": "Type into the game",
  });
  typed.addEventListener("keydown", ({ key, isComposing }) => {
    if (key !== "Enter" || isComposing || !typed.value) return;
    add({ type: typed.value });
    typed.value = "";
  });
  const modes = switcher("What a click on the game does", ["Click", "Pick"], (mode) => {
    isPicking = mode === 1;
    screen.classList.toggle("picking", isPicking);
  });

  /** `fault` is one on this very frame. @type {(still: Still, news: ?string, noPicture: ?string, fault?: Fault) => void} */
  function show(still, news, noPicture, fault) {
    const before = shown?.still.frame === still.frame ? shown.before : shown?.still;
    const culprit = fault !== shown?.fault ? culpritsIn(still, fault)[0] : undefined;
    [shown, picked] = [{ still, before, fault }, culprit ?? picked];
    refresh(culprit !== undefined);
    screen.hidden = peer != null && !still.picture && !still.shapes.length && still.window[0] === 0;
    const why = `${still.shapes.length ? "A sketch" : "No picture"}: ${noPicture}.`;
    fill(note, screen.hidden ? "It has no window." : news ? `${news}.` : !still.picture && prose(why));
    const hadFocus = buttons.contains(document.activeElement);
    const chips = still.objects.flatMap(({ button }) => {
      const onclick = () => add({ click_on: button?.locator });
      return button
        ? [element("button", { onclick }, button.caption ?? button.locator.map(([, value]) => value).join(" "))]
        : [];
    });
    fill(buttons, chips.slice(0, MOST_BUTTONS));
    if (hadFocus) (chips[0] ?? screen).focus({ preventScroll: true });
  }
  return { screen: card(peer ?? "Game", div("tools", typed, modes), screen, note, buttons), state: state.node, show };
}
