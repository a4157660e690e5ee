// One start of a game, from waking its hooks to its exit.

import { OVER, doorFor } from "./door.js";
import { finishLoads, pinLoads, settle } from "./loads.js";
import { captureConsole, pinRandomness, poseAs, tidy } from "./surroundings.js";

const { plan, tell, module } = frameElement.visit;

const game = {
  seeds: plan.seeds,
  isOver: false,
  /** Whether the page takes the game's turns. */
  isDriven: false,
  hasFinished: false,
  hasLeftMain: false,
  /** @type {(kind: string, news?: unknown) => void} */
  tell: (kind, news) => game.isOver || tell(kind, news),
  /** @type {(kind: string, news: unknown) => void} */
  end(kind, news) {
    game.tell(kind, news);
    game.isOver = true;
  },
  /** @param {number} code */
  exit: (code) => game.end("x", new Uint8Array(Int32Array.of(code).buffer)),
  /** @param {boolean} pinsLoads */
  drive(pinsLoads) {
    game.isDriven = true;
    if (pinsLoads) pinLoads();
  },
  finish() {
    game.hasFinished = true;
    // A game on a callback of its own never exits.
    if (game.hasLeftMain && !game.isDriven) setTimeout(game.exit, 0, 0);
  },
};

const print = (/** @type {string} */ text) => game.tell("p", tidy(text));

/** winit leaves `main` so, and goes on in callbacks. */
const isControlFlow = (error) => String(error?.message).startsWith("Using exceptions for control flow");

/** @param {unknown} error */
function crash(error) {
  if (error === OVER) return;
  if (error?.stack) print(`${error.stack}\n`);
  game.end("c", tidy(String(error)));
}

/** An error that has come through the game's code has left it broken. A browser's own, as from audio, has not. */
function uncaught(/** @type {unknown} */ error) {
  if (error === OVER || isControlFlow(error)) return;
  const isGames = error instanceof WebAssembly.RuntimeError || /wasm-function/.test(error?.stack);
  if (isGames && !(error instanceof DOMException)) crash(error);
  else console.error("Uncaught", error);
}

const realInstantiate = WebAssembly.instantiate;

/** @param {WebAssembly.Imports} imports */
async function wake(imports) {
  const instance = await realInstantiate(module, imports);
  const { memory, retake_table, retake_wake, retake_random } = instance.exports;
  const door = await WebAssembly.instantiateStreaming(fetch("../../door.wasm"), { page: { door: doorFor(memory, game) } });
  retake_wake(retake_table.grow(1, door.instance.exports.door));
  if (retake_random) pinRandomness(retake_random);
  game.tell("b");
  return instance;
}

/** Gives the module's exports, and the exit code if `main` tells one. */
async function runMain() {
  if (!plan.is_bound) {
    const { exports } = await wake({});
    return { exports, code: exports.main(0, 0) };
  }
  // The bindings call `main` as soon as they have the instance.
  let instance;
  WebAssembly.instantiate = async (_, imports) => {
    WebAssembly.instantiate = realInstantiate;
    return (instance = await wake(imports));
  };
  const bindings = await import(`./build/${plan.build}/game.js`);
  await bindings.default({ module_or_path: module }).catch((error) => isControlFlow(error) || Promise.reject(error));
  return { exports: instance.exports, code: 0 };
}

Error.stackTraceLimit = 24;
captureConsole(print);
poseAs(plan.screen);
addEventListener("error", (event) => uncaught(event.error));
addEventListener("unhandledrejection", (event) => uncaught(event.reason));
try {
  const { exports, code } = await runMain();
  game.hasLeftMain = true;
  while (game.isDriven && !game.isOver) {
    await finishLoads();
    if (!game.isOver) exports.retake_turn();
  }
  // With no bindings, nothing can call the game again.
  if (game.hasFinished || !plan.is_bound) settle().then(() => game.exit(code));
} catch (error) {
  crash(error);
}
