// The page that stays. It asks the harness for one start of a game after another, and gives each a new frame.

import { replaceStorage } from "./storage.js";

const status = document.querySelector("[role=status]");

/** A game may hold this thread from its first frame to its last, so a worker carries its news. */
const courier = new Worker("courier.js");

/** @type {Map<number, Promise<WebAssembly.Module>>} */
const compiled = new Map();

/** @param {number} build */
function compile(build) {
  if (!compiled.has(build)) compiled.set(build, WebAssembly.compileStreaming(fetch(`build/${build}/game.wasm`)));
  return compiled.get(build);
}

/** @param {{number: number, build: number, storage: ?string[][], screen: {window: ?number[]}}} plan */
async function start(plan) {
  const address = new URL(`game/${plan.number}/`, location).href;
  /** @type {(kind: string, bytes?: Uint8Array | string) => void} */
  const tell = (kind, bytes = "") => courier.postMessage([address, kind, bytes]);
  try {
    document.querySelector("iframe")?.remove();
    if (plan.storage) await replaceStorage(plan.storage);
    const frame = document.createElement("iframe");
    [frame.width, frame.height] = plan.screen.window ?? [1280, 720];
    // Only a page of this origin can read it, so no other can hand a game to the frame.
    frame.visit = { plan, tell, module: await compile(plan.build) };
    frame.src = address;
    document.body.append(frame);
  } catch (error) {
    tell("c", String(error));
  }
}

/** @param {string} path */
async function ask(path) {
  const response = await fetch(path, { method: "POST" });
  if (!response.ok) throw new Error(`the harness answers ${response.status}`);
  return response.json();
}

try {
  await new Promise((resolve) => (courier.onmessage = resolve));
  // A phone that sleeps stops its page.
  navigator.wakeLock?.request().catch(() => {});
  const page = await ask("arrive");
  for (let played = 0, starts = 0; ; ) {
    const plan = await ask(`next/${page}/${played}`);
    if (!plan) continue;
    played = plan.number;
    status.textContent = `Playing game ${++starts}. Keep this page in view.`;
    await start(plan);
  }
} catch {
  document.querySelector("iframe")?.remove();
  status.textContent = "The run is over, or goes on in another page. Its results are in the terminal.";
}
