// Gives a test a browser in which no earlier one has stored anything.

const cookieNames = () => document.cookie.split(";").flatMap((cookie) => cookie.split("=")[0].trim() || []);

/** Cookies are shared by all ports, so those that were there before are not a game's. */
const othersCookies = new Set(cookieNames());

function deleteDatabase(name = "") {
  return new Promise((resolve, reject) => {
    Object.assign(indexedDB.deleteDatabase(name), { onsuccess: resolve, onerror: reject });
  });
}

async function clearFiles() {
  // A private window has none.
  const root = await navigator.storage?.getDirectory?.().catch(() => null);
  if (!root) return;
  for (const name of await Array.fromAsync(root.keys())) await root.removeEntry(name, { recursive: true });
}

export async function replaceStorage(/** @type {string[][]} */ items) {
  sessionStorage.clear();
  localStorage.clear();
  for (const [key, text] of items) localStorage.setItem(key, text);
  for (const name of cookieNames()) {
    // biome-ignore lint/suspicious/noDocumentCookie: older browsers lack the Cookie Store API.
    if (!othersCookies.has(name)) document.cookie = `${name}=; path=/; max-age=0`;
  }
  await Promise.all([
    indexedDB.databases().then((all) => Promise.all(all.map(({ name }) => deleteDatabase(name)))),
    self.caches?.keys().then((all) => Promise.all(all.map((name) => caches.delete(name)))),
    clearFiles(),
  ]);
}
