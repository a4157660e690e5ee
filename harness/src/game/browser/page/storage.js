// Gives a test a browser in which no earlier one has stored anything.

const cookieNames = () => document.cookie.split(";").map((cookie) => cookie.split("=")[0].trim()).filter(Boolean);

/** Cookies are shared by all ports, so those that were there before are not a game's. */
const othersCookies = new Set(cookieNames());

/** @param {string} name */
function deleteDatabase(name) {
  return new Promise((resolve, reject) => {
    Object.assign(indexedDB.deleteDatabase(name), { onsuccess: resolve, onerror: reject });
  });
}

async function clearFiles() {
  // A private window has none.
  const root = await navigator.storage?.getDirectory?.().catch(() => null);
  for (const name of root ? await Array.fromAsync(root.keys()) : []) await root.removeEntry(name, { recursive: true });
}

/** @param {string[][]} items */
export async function replaceStorage(items) {
  sessionStorage.clear();
  localStorage.clear();
  for (const [key, text] of items) localStorage.setItem(key, text);
  for (const name of cookieNames()) {
    if (!othersCookies.has(name)) document.cookie = `${name}=; path=/; max-age=0`;
  }
  await Promise.all([
    indexedDB.databases().then((all) => Promise.all(all.map(({ name }) => deleteDatabase(name)))),
    self.caches?.keys().then((all) => Promise.all(all.map((name) => caches.delete(name)))),
    clearFiles(),
  ]);
}
