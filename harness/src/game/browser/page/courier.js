// Carries a game's news to the harness, in order and in batches. A record is a letter, a length and so many bytes:
// b the game begins, f its frame, p what it prints, r a piece of a report, x its exit code, c why it has crashed.

/** How long a frame's number may wait for other news, in milliseconds. */
const FRAME_DELAY = 100;

const encoder = new TextEncoder();

/** By the address of their game. Only the newest frame counts. */
const batches = new Map();

/** The addresses that have a batch to send, or one on its way. */
const due = new Set();

/** @type {(kind: string, bytes: Uint8Array) => Uint8Array[]} */
function record(kind, bytes) {
  const head = new Uint8Array(5);
  head[0] = kind.charCodeAt(0);
  new DataView(head.buffer).setUint32(1, bytes.length, true);
  return [head, bytes];
}

/** @param {Uint8Array[]} parts */
function joined(parts) {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

/** In Firefox, to read the response would wait for the page's thread. */
const post = (/** @type {string} */ address, /** @type {Uint8Array[]} */ parts) =>
  fetch(`${address}news`, { method: "POST", body: joined(parts) });

/** @param {string} address */
async function send(address) {
  const isSending = due.size > 0;
  due.add(address);
  if (isSending) return;
  for (const address of due) {
    while (batches.get(address)?.isDue) {
      const { frame, records } = batches.get(address);
      batches.delete(address);
      // A game with a gap in its news must not be judged.
      const giveUp = (error) => post(address, record("c", encoder.encode(String(error)))).catch(() => {});
      await post(address, [...frame, ...records]).catch(giveUp);
    }
    due.delete(address);
  }
}

onmessage = ({ data: [address, kind, news] }) => {
  if (!batches.has(address)) batches.set(address, { frame: [], records: [], isDue: false });
  const batch = batches.get(address);
  const sendIt = () => ((batch.isDue = true), send(address));
  if (kind === "f") {
    if (batch.frame.length === 0) setTimeout(sendIt, FRAME_DELAY);
    batch.frame = record(kind, new Uint8Array(BigUint64Array.of(news).buffer));
  } else {
    batch.records.push(...record(kind, typeof news === "string" ? encoder.encode(news) : news));
    sendIt();
  }
};

postMessage("ready");
