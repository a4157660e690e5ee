// The game at the cursor: the card with its picture, and the card with its state.

import { factOf } from "#report/data.js";
import { screenCard } from "#report/screen.js";
import { counterpartIn, stateCard } from "#report/state.js";

/**
 * `follow` shows the last still up to a frame.
 * @typedef {{nodes: Content, follow: (frame: number) => void}} GameView
 * @type {(outcome: Outcome, faults: Fault[], film: Film, moveTo: (frame: number) => void) => GameView}
 */
export function gameView(outcome, faults, film, moveTo) {
  const { stills } = film;
  const screen = screenCard(outcome.trace.fps, faults[0], film, moveTo, pick);
  const state = stills.some((still) => still.has_state) ? stateCard(film, faults[0], pick) : null;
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
    if (before < 0) picked = stills[index].objects.find(({ path }) => path === factOf(faults[0], "object"));
    if (index === before) screen.showPlace(cursor);
    else refresh(before < 0);
  }
  return { nodes: [screen.node, state?.node], follow };
}
