// The page's side of the hooks' calls.

import { elapsed, pass, realNow } from "./clock.js";
import { clipboardText, copy, drop } from "./desktop.js";

/** Is thrown through the game, since nothing else stops it. */
export const OVER = Symbol("the game is over");

/** The hooks wait for the answer, so this blocks. @type {(address: string, body: Bytes) => Bytes} */
function postAndWait(address, body) {
  const request = new XMLHttpRequest();
  request.open("POST", address, false);
  // A request that blocks can only read text.
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send(body);
  const text = request.responseText;
  return new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
}

function fetchRequest(/** @type {Bytes} */ version) {
  const bytes = postAndWait("greet", version);
  const pieces = [];
  for (let at = 0; at < bytes.length; at += 4 + pieces[pieces.length - 1].length) {
    pieces.push(bytes.subarray(at + 4, at + 4 + new DataView(bytes.buffer).getUint32(at, true)));
  }
  return pieces;
}

/** wgpu finds a canvas by this number, and winit gives its own those from 1 up. */
let lastCanvas = 1000;

function addCanvas() {
  document.body.appendChild(document.createElement("canvas")).dataset.rawHandle = String(++lastCanvas);
  return lastCanvas;
}

/** @type {(memory: WebAssembly.Memory, game: Game) => (...addressesAndLengths: number[]) => number} */
export function bridgeFor(memory, game) {
  const decoder = new TextDecoder();
  /** @type {Bytes[]} */
  const pieces = [];
  /** Those that are to be dropped, by their paths. @type {Map<string, Bytes>} */
  const files = new Map();
  let answer = new Uint8Array();
  const offer = (bytes = new Uint8Array()) => {
    answer = bytes;
    return bytes.length;
  };
  /** @type {Record<string, (bytes: Bytes) => unknown>} */
  const calls = {
    greet: (version) => void pieces.push(...fetchRequest(version.slice())),
    receive: () => offer(pieces.shift()),
    entropy: () => offer(new TextEncoder().encode(game.seeds)),
    assets: () => offer(postAndWait("list-assets", new Uint8Array())),
    clipboard: () => offer(new TextEncoder().encode(clipboardText())),
    copy: (text) => copy(new TextDecoder("utf-8", { ignoreBOM: true }).decode(text)),
    fetchFile(path) {
      const answer = postAndWait("dropped-file", path.slice());
      const [isFound, rest] = [answer[0] === 1, answer.slice(1)];
      if (isFound) files.set(decoder.decode(path), rest);
      return offer(isFound ? undefined : rest);
    },
    dropFile: (path) => drop(decoder.decode(path), files.get(decoder.decode(path)) ?? new Uint8Array()),
    take: (bytes) => bytes.set(answer),
    send: (piece) => game.tell("r", piece.slice()),
    frame: (frame) => game.tell("f", frame.slice()),
    print: (text) => game.tell("p", text.slice()),
    now: () => realNow(),
    pass: (step) => pass(new Float64Array(step.slice().buffer)[0]),
    elapsed,
    canvas: addCanvas,
    drive: ([pinsLoads]) => game.drive(pinsLoads === 1),
    finish: () => game.finish(),
    exit(code) {
      game.exit(new Int32Array(code.slice().buffer)[0]);
      throw OVER;
    },
  };
  /** Addresses arrive signed. @type {(start: number, length: number) => Bytes} */
  const bytesAt = (start, length) => new Uint8Array(memory.buffer, start >>> 0, length >>> 0);
  return (name, nameLength, bytes, length) => {
    if (game.isOver) throw OVER;
    return Number(calls[decoder.decode(bytesAt(name, nameLength))](bytesAt(bytes, length)) ?? 0);
  };
}
