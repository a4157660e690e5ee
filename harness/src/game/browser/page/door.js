// The page's side of the hooks' calls. Released games make them, so none may change.

/** Is thrown through the game, since nothing else stops it. */
export const OVER = Symbol("the game is over");

/** The hooks wait for the answer, so this blocks. Only text can be read that way. */
function postAndWait(/** @type {string} */ address, /** @type {Uint8Array} */ body) {
  const request = new XMLHttpRequest();
  request.open("POST", address, false);
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send(body);
  const text = request.responseText;
  return new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
}

function fetchRequest(/** @type {Uint8Array} */ version) {
  const bytes = postAndWait("greet", version);
  const pieces = [];
  for (let at = 0; at < bytes.length; at += 4 + pieces.at(-1).length) {
    pieces.push(bytes.subarray(at + 4, at + 4 + new DataView(bytes.buffer).getUint32(at, true)));
  }
  return pieces;
}

/** wgpu finds a canvas by this number, and winit gives its own those from 1 up. */
let lastCanvas = 1000;

function addCanvas() {
  document.body.appendChild(document.createElement("canvas")).dataset.rawHandle = ++lastCanvas;
  return lastCanvas;
}

/**
 * @param {WebAssembly.Memory} memory
 * @param {{seeds: string, isOver: boolean, tell: Function, exit: Function, finish: Function, drive: Function}} game
 */
export function doorFor(memory, game) {
  const decoder = new TextDecoder();
  const view = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let [pieces, answer] = [[], []];
  const offer = (bytes = []) => (answer = bytes).length;
  /** @type {Record<string, (bytes: Uint8Array) => number | void>} */
  const calls = {
    greet: (version) => void (pieces = fetchRequest(version.slice())),
    receive: () => offer(pieces.shift()),
    entropy: () => offer(new TextEncoder().encode(game.seeds)),
    assets: () => offer(postAndWait("list-assets", new Uint8Array())),
    take: (bytes) => bytes.set(answer),
    send: (piece) => game.tell("r", piece.slice()),
    frame: (frame) => game.tell("f", view(frame).getBigUint64(0, true)),
    print: (text) => game.tell("p", text.slice()),
    now: () => performance.now(),
    canvas: addCanvas,
    drive: ([pinsLoads]) => game.drive(pinsLoads === 1),
    finish: () => game.finish(),
    exit(code) {
      game.exit(view(code).getInt32(0, true));
      throw OVER;
    },
  };
  return (name, nameLength, bytes, length) => {
    if (game.isOver) throw OVER;
    // Addresses arrive signed.
    const at = (start, count) => new Uint8Array(memory.buffer, start >>> 0, count >>> 0);
    return calls[decoder.decode(at(name, nameLength))]?.(at(bytes, length)) ?? 0;
  };
}
