// What a game finds in its frame in place of the browser's own: the console, randomness and the screen.

function shown(/** @type {unknown} */ value) {
  if (typeof value !== "object" || value === null || value instanceof Error) return String(value);
  try {
    return JSON.stringify(value);
  } catch {
    return String(value);
  }
}

/** As a console fills in `%s`, with no styles. */
function line(/** @type {unknown[]} */ [first, ...values]) {
  const fill = (/** @type {string} */ mark) => {
    if (values.length === 0) return mark;
    const value = values.shift();
    return mark === "%c" ? "" : shown(value);
  };
  const head = typeof first === "string" ? first.replace(/%[csdifoO]/g, fill) : shown(first);
  return [head, ...values.map(shown)].join(" ");
}

/** Takes from a stack trace the page's address, which holds the token, and all that hides a function's name. */
export function tidy(/** @type {string} */ text) {
  return (
    text
      .replaceAll(new URL("../..", location.href).href, "")
      // The trap that follows a panic has the same trace, without the frames of Bevy's hook.
      .replace(/^(panicked at.*?\n)\nStack:\n.*/s, "$1")
      .replace(/^( +at )?[\w-]+\.wasm\.(.*?)(::h\w{16})?( \(|@)build\/.*wasm-function.*$/gm, "    at $2")
  );
}

export function captureConsole(/** @type {(text: string) => void} */ print) {
  const log = (/** @type {unknown[]} */ ...values) => print(`${line(values)}\n`);
  Object.assign(console, { log, debug: log, info: log, warn: log, error: log });
}

/** @param {(size: number, call: number, at: number) => number} byte */
export function pinRandomness(byte) {
  // Each size is counted apart, so that one more request for a key does not move a generator's seed.
  const calls = new Map();
  /** @type {(bytes: Uint8Array, size: number) => void} */
  const fill = (bytes, size) => {
    const call = calls.get(size) ?? 0;
    calls.set(size, call + 1);
    for (const at of bytes.keys()) bytes[at] = byte(size, call, at);
  };
  crypto.getRandomValues = (array) => {
    fill(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), Math.min(array.byteLength, 64));
    return array;
  };
  Math.random = () => {
    const bytes = new Uint8Array(6);
    fill(bytes, 0);
    return bytes.reduce((fraction, next) => (fraction + next) / 256, 0);
  };
}

/** For a game that asks the browser, and not its engine. The frame has the window's size already. */
export function poseAs(/** @type {Plan["screen"]} */ { scale, touch }) {
  if (scale) self.devicePixelRatio = scale;
  if (!touch || navigator.maxTouchPoints > 0) return;
  Object.defineProperty(navigator, "maxTouchPoints", { value: 5 });
  self.ontouchstart = null;
}
