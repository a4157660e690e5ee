// The page that stays. It asks the harness for one start of a game after another, and gives each a new frame.

import { replaceStorage } from "./storage.js";

const showStatus = (/** @type {string} */ text) => document.querySelector("[role=status]")?.replaceChildren(text);

/** A game may hold this thread from its first frame to its last, so a worker posts its records. */
const uploader = new Worker("uploader.js", { type: "module" });

/** @type {Map<number, Promise<WebAssembly.Module>>} */
const compiled = new Map();

function compile(/** @type {number} */ build) {
  const module = compiled.get(build) ?? WebAssembly.compileStreaming(fetch(`build/${build}/game.wasm`));
  compiled.set(build, module);
  return module;
}

async function start(/** @type {Plan} */ plan) {
  const address = new URL(`game/${plan.number}/`, location.href).href;
  /** @type {Tell} */
  const tell = (kind, content = "") => uploader.postMessage([address, kind, content]);
  try {
    document.querySelector("iframe")?.remove();
    if (plan.storage) await replaceStorage(plan.storage);
    const frame = /** @type {GameFrame} */ (document.createElement("iframe"));
    [frame.width, frame.height] = (plan.screen.window ?? [1280, 720]).map(String);
    // Only a page of this origin can read it, so no other can hand a game to the frame.
    frame.game = { plan, tell, module: await compile(plan.build) };
    frame.src = address;
    document.body.append(frame);
  } catch (error) {
    tell("c", String(error));
  }
}

async function ask(/** @type {string} */ path) {
  const response = await fetch(path, { method: "POST" });
  if (!response.ok) throw new Error(`the harness answers ${response.status}`);
  return response.json();
}

try {
  await new Promise((resolve) => uploader.addEventListener("message", resolve));
  // A phone that sleeps stops its page.
  navigator.wakeLock?.request().catch(() => {});
  const page = await ask("arrive");
  for (let played = 0, starts = 0; ; ) {
    const plan = await ask(`next/${page}/${played}`);
    if (!plan) continue;
    played = plan.number;
    showStatus(`Playing game ${++starts}. Keep this page in view.`);
    await start(plan);
  }
} catch {
  document.querySelector("iframe")?.remove();
  showStatus("The run is over, or goes on in another page. Its results are in the terminal.");
}
