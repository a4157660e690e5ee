// The game at the cursor: the card with its picture, and the card with its state.

import { culpritsIn, factOf } from "#report/data.js";
import { div } from "#report/elements.js";
import { partingCard, screenCard } from "#report/screen.js";
import { counterpartIn, stateCard } from "#report/state.js";

/** That of the states or of the resources. @type {(still: Still, fault?: Fault) => GameObject | undefined} */
function holderOfField({ objects }, fault) {
  const type = factOf(fault, "field")?.split(/[.[]/)[0];
  return objects.find(({ role, values }) => role !== "component" && values.some(({ name }) => name === type));
}

/**
 * `follow` shows the last still up to a frame. Peers stand side by side, each with its state below its window.
 * @typedef {{nodes: Content, follow: (frame: number) => void}} GameView
 * @type {(outcome: Outcome, faults: Fault[], film: Film, moveTo: (frame: number) => void) => GameView}
 */
export function gameView(outcome, [fault], film, moveTo) {
  if (!outcome.trace.peers.length) return oneGame(outcome, fault, film, moveTo);
  const views = outcome.trace.peers.flatMap((peer) => {
    const stills = film.stills.filter((still) => still.peer === peer);
    const own = fault?.peer == null || fault.peer === peer ? fault : undefined;
    return stills.length ? [oneGame(outcome, own, { ...film, stills }, moveTo)] : [];
  });
  const columns = views.map(({ nodes }) => div("peer", nodes));
  /** @param {number} frame */
  const follow = (frame) => {
    for (const view of views) view.follow(frame);
  };
  return { nodes: div("peers", columns), follow };
}

/** @type {(outcome: Outcome, fault: Fault | undefined, film: Film, moveTo: (frame: number) => void) => GameView} */
function oneGame(outcome, fault, film, moveTo) {
  const { stills } = film;
  const screen = screenCard(outcome.trace.fps, fault, film, moveTo, pick);
  const state = stills.some((still) => still.has_state) ? stateCard(fault, stills[0].peer, pick) : null;
  let [index, cursor] = [-1, 0];
  /** @type {GameObject | undefined} */
  let picked;

  /** @type {(object?: GameObject) => void} */
  function pick(object) {
    picked = object;
    refresh(true);
  }

  function refresh(/** @type {boolean} */ shouldReveal) {
    const chosen = picked && counterpartIn(stills[index], picked);
    screen.show(index, cursor, chosen);
    state?.show(stills[index], stills[index - 1], chosen, shouldReveal);
  }

  function follow(/** @type {number} */ frame) {
    const [before, latest] = [index, stills.findLastIndex((still) => still.frame <= frame)];
    [cursor, index] = [frame, Math.max(latest, 0)];
    if (before < 0) picked = culpritsIn(stills[index], fault)[0] ?? holderOfField(stills[index], fault);
    if (index === before) screen.showPlace(cursor);
    else refresh(before < 0);
  }
  return { nodes: [partingCard(fault, film, moveTo), screen.node, state?.node], follow };
}
