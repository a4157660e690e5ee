// One start of a game, from waking its hooks to its exit.

import { bridgeFor, OVER } from "./bridge.js";
import { pinClock, pinTimers, realTimeout, ringTimer } from "./clock.js";
import { pinClipboard } from "./desktop.js";
import { finishLoads, pinLoads, settle } from "./loads.js";
import { cutOff } from "./network.js";
import { placeIn } from "./place.js";
import { captureConsole, pinRandomness, poseAs, tidy } from "./surroundings.js";

const { plan, tell, module } = /** @type {GameFrame} */ (frameElement).game;

/** Whether the page runs the game's frames. */
let isDriven = false;
let [hasFinished, hasLeftMain] = [false, false];

/** @type {Game} */
const game = {
  seeds: plan.seeds,
  isOver: false,
  tell: (kind, content) => (game.isOver ? undefined : tell(kind, content)),
  exit: (code) => end("x", new Uint8Array(Int32Array.of(code).buffer)),
  drive(pinsLoads) {
    isDriven = true;
    if (!pinsLoads) return;
    pinLoads();
    pinTimers();
  },
  finish() {
    hasFinished = true;
    // A game on a callback of its own never exits.
    if (hasLeftMain && !isDriven) realTimeout(game.exit, 0, 0);
  },
};

/** @type {Tell} */
function end(kind, content) {
  game.tell(kind, content);
  game.isOver = true;
}

const print = (/** @type {string} */ text) => game.tell("p", tidy(text));
const stackOf = (/** @type {unknown} */ error) => (error instanceof Error && error.stack) || "";

/** winit leaves `main` so, and goes on in callbacks. @type {(error: unknown) => boolean} */
const isControlFlow = (error) =>
  error instanceof Error && error.message.startsWith("Using exceptions for control flow");

function crash(/** @type {unknown} */ error) {
  if (error === OVER) return;
  if (stackOf(error)) print(`${stackOf(error)}\n`);
  end("c", tidy(String(error)));
}

/** An error that has come through the game's code has left it broken. A browser's own, as from audio, has not. */
function uncaught(/** @type {unknown} */ error) {
  if (error === OVER || isControlFlow(error)) return;
  const isGames = error instanceof WebAssembly.RuntimeError || /wasm-function/.test(stackOf(error));
  if (isGames && !(error instanceof DOMException)) crash(error);
  else console.error("Uncaught", error);
}

const { instantiate } = WebAssembly;
/** @type {GameExports} */
let hooks;

async function wake(/** @type {WebAssembly.Imports} */ imports) {
  const instance = await instantiate(module, imports);
  hooks = /** @type {GameExports} */ (instance.exports);
  const page = { bridge: bridgeFor(hooks.memory, game) };
  const wrapper = await WebAssembly.instantiateStreaming(fetch("../../bridge.wasm"), { page });
  hooks.retake_wake(hooks.retake_table.grow(1, wrapper.instance.exports.bridge));
  if (hooks.retake_random) pinRandomness(hooks.retake_random);
  game.tell("b");
  return instance;
}

/** Gives the exit code if `main` tells one, or else 0. */
async function runMain() {
  if (!plan.is_bound) return wake({}).then(() => hooks.main(0, 0));
  // The bindings call `main` as soon as they have the instance, so the hooks must wake while it is made.
  /** @type {(module: unknown, imports: WebAssembly.Imports) => Promise<WebAssembly.Instance>} */
  const wakeOnce = (_, imports) => {
    WebAssembly.instantiate = instantiate;
    return wake(imports);
  };
  Object.assign(WebAssembly, { instantiate: wakeOnce });
  try {
    await (await import(`./build/${plan.build}/game.js`)).default({ module_or_path: module });
  } catch (error) {
    if (!isControlFlow(error)) throw error;
  }
  return 0;
}

async function play() {
  placeIn(plan.surroundings);
  if (plan.date !== null) pinClock(plan.date);
  const code = await runMain();
  hasLeftMain = true;
  while (isDriven && !game.isOver) {
    do await finishLoads();
    while (!game.isOver && ringTimer());
    if (!game.isOver) hooks.retake_turn();
  }
  // With no bindings, nothing can call the game again.
  if (hasFinished || !plan.is_bound) settle().then(() => game.exit(code));
}

Error.stackTraceLimit = 24;
captureConsole(print);
poseAs(plan.screen);
pinClipboard();
if (plan.is_offline) cutOff((place) => game.tell("n", tidy(place)));
addEventListener("error", (event) => uncaught(event.error));
addEventListener("unhandledrejection", (event) => uncaught(event.reason));
await play().catch(crash);
