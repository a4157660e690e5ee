// Pinned loads: what a game fetches from the harness arrives between two frames, and always in the same order.

const realFetch = fetch.bind(self);

/** @type {{loaded: Promise<Response>, deliver: (response: Promise<Response>) => void}[]} */
let asked = [];

const channel = new MessageChannel();

/** Lets all the game's tasks run that can. A timer would take 4 ms. */
export function settle() {
  return new Promise((resolve) => {
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(null);
  });
}

/** A response whose body takes no more time to read. */
async function loadWhole(/** @type {Request} */ request) {
  const response = await realFetch(request);
  const body = await response.clone().arrayBuffer();
  const text = async () => new TextDecoder().decode(body);
  return Object.assign(response, {
    arrayBuffer: async () => body,
    bytes: async () => new Uint8Array(body),
    text,
    json: async () => JSON.parse(await text()),
  });
}

export function pinLoads() {
  self.fetch = async (resource, options) => {
    const request = new Request(resource, options);
    if (new URL(request.url).origin !== location.origin) return realFetch(request);
    return new Promise((deliver) => asked.push({ loaded: loadWhole(request), deliver }));
  };
}

/** Each task runs to its end before the next, as it does natively: what it asks for next goes first. */
export async function finishLoads() {
  const waiting = [];
  for (;;) {
    await settle();
    waiting.unshift(...asked);
    asked = [];
    const load = waiting.shift();
    if (!load) return;
    await load.loaded.catch(() => {});
    load.deliver(load.loaded);
  }
}
