// A worker that posts a game's records to the harness, in order and in batches.
// A record is the letter of its kind, a length and so many bytes.

/** How long a frame's number may wait for other records, in milliseconds. */
const FRAME_DELAY = 100;

/** By the address of their game. @type {Map<string, {frame: Bytes[], records: Bytes[], isDue: boolean}>} */
const batches = new Map();

/** The addresses that have a batch to send, or one on its way. @type {Set<string>} */
const due = new Set();

/** @type {(kind: RecordKind, content: Bytes | string) => Bytes[]} */
function record(kind, content) {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  const head = Uint8Array.of(kind.charCodeAt(0), 0, 0, 0, 0);
  new DataView(head.buffer).setUint32(1, bytes.length, true);
  return [head, bytes];
}

/** @type {(address: string, parts: Bytes[]) => Promise<unknown>} */
function post(address, parts) {
  const body = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    body.set(part, at);
    at += part.length;
  }
  // The response is not read: in Firefox, that would wait for the page's thread.
  return fetch(`${address}records`, { method: "POST", body });
}

async function send(/** @type {string} */ address) {
  const isSending = due.size > 0;
  due.add(address);
  if (isSending) return;
  for (const address of due) {
    for (let batch = batches.get(address); batch?.isDue; batch = batches.get(address)) {
      batches.delete(address);
      // A game with a gap in its records must not be judged.
      const giveUp = (/** @type {unknown} */ error) => post(address, record("c", String(error))).catch(() => {});
      await post(address, [...batch.frame, ...batch.records]).catch(giveUp);
    }
    due.delete(address);
  }
}

addEventListener("message", (/** @type {MessageEvent<[string, RecordKind, Bytes | string]>} */ { data }) => {
  const [address, kind, content] = data;
  const batch = batches.get(address) ?? { frame: [], records: [], isDue: false };
  batches.set(address, batch);
  const flush = () => {
    batch.isDue = true;
    send(address);
  };
  if (kind === "f") {
    // Only the newest frame counts.
    if (batch.frame.length === 0) setTimeout(flush, FRAME_DELAY);
    batch.frame = record(kind, content);
  } else {
    batch.records.push(...record(kind, content));
    flush();
  }
});

postMessage("ready");
