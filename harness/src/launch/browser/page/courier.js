// Carries a game's news to the harness, in order and in batches. A record is a letter, a length and so many bytes:
// b the game begins, f its frame, p what it prints, r a piece of a report, x its exit code, c why it has crashed.

/** How long a frame's number may wait for other news, in milliseconds. */
const FRAME_DELAY = 25;

const encoder = new TextEncoder();

/** By the address of their game. Only the newest frame counts. */
const batches = new Map();
let isSending = false;
let timer = null;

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

async function send() {
  if (isSending) return;
  isSending = true;
  for (const [address, { frame, records }] of batches) {
    batches.delete(address);
    const body = joined([...frame, ...records]);
    // A game with a gap in its news must not be judged.
    await post(address, body).catch((error) => post(address, joined(record("c", encoder.encode(String(error)))))).catch(() => {});
  }
  isSending = false;
}

/** @type {(address: string, body: Uint8Array) => Promise<ArrayBuffer>} */
const post = (address, body) => fetch(`${address}news`, { method: "POST", body }).then((it) => it.arrayBuffer());

onmessage = ({ data: [address, kind, news] }) => {
  if (!batches.has(address)) batches.set(address, { frame: [], records: [] });
  const batch = batches.get(address);
  if (kind === "f") {
    batch.frame = record(kind, new Uint8Array(BigUint64Array.of(news).buffer));
    timer ??= setTimeout(() => ((timer = null), send()), FRAME_DELAY);
  } else {
    batch.records.push(...record(kind, typeof news === "string" ? encoder.encode(news) : news));
    send();
  }
};

postMessage("ready");
