// The run's data: what the page holds, and what it loads from the files beside it.

/** @type {(id: string) => any} */
const readJson = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "null");

/** @type {{files: string, run: Run}} */
export const { files, run } = readJson("run");
/** @type {Row[]} */
export const rows = readJson("rows");

/** @type {(outcome: Outcome, name: string) => string} */
export const fileLink = (outcome, name) => `${files}${outcome.folder}/${name}`;
/** @type {(fault: Fault | undefined, label: string) => string | undefined} */
export const factOf = (fault, label) => fault?.facts.find(([name]) => name === label)?.[1];

/** @type {(src: string) => Promise<Element>} */
function loadScript(src) {
  const script = document.head.appendChild(Object.assign(document.createElement("script"), { src }));
  return new Promise((done) => {
    script.onload = script.onerror = () => done(document.head.removeChild(script));
  });
}

globalThis.retakeDetails = new Map();

/** @type {(number: number) => Promise<Attempt[] | undefined>} */
export async function loadAttempts(number) {
  const { chunk } = rows[number];
  if (chunk == null) return readJson(`test-${number}`);
  if (!retakeDetails.has(number)) await loadScript(`${files}details-${chunk}.js`);
  return retakeDetails.get(number);
}

/** By the script that held each, since several may be loading. @type {WeakMap<Element, StoredFilm>} */
const loadedFilms = new WeakMap();
globalThis.retakeFilm = (film) => document.currentScript && loadedFilms.set(document.currentScript, film);

/** Null if its file is not there. @type {(outcome: Outcome, name: string) => Promise<Film | null>} */
export async function loadFilm(outcome, name) {
  const isAttached = outcome.attachments.some((file) => file.name === name);
  const stored = isAttached && loadedFilms.get(await loadScript(fileLink(outcome, name)));
  return stored ? filmOf(stored, (picture) => fileLink(outcome, picture)) : null;
}

/** `link` gives the address of a picture. @type {(stored: StoredFilm, link: (picture: string) => string) => Film} */
export function filmOf(stored, link) {
  const ownFirst = (/** @type {number[]} */ numbers) =>
    numbers.map((number) => stored.values[number]).sort((a, b) => Number(b.own) - Number(a.own));
  // Stills share these, so an object that has not changed is the very same one.
  /** @type {Record<number, GameObject>} */
  const objects = {};
  for (const [number, object] of Object.entries(stored.objects)) {
    objects[Number(number)] = { ...object, role: "component", values: ownFirst(object.values) };
  }
  /** @type {(path: string, role: GameObject["role"], numbers: number[]) => GameObject[]} */
  const holder = (path, role, numbers) =>
    numbers.length ? [{ id: role, path, depth: 0, visible: true, locator: [], role, values: ownFirst(numbers) }] : [];
  const stills = stored.film.stills.map((still) => ({
    ...still,
    picture: still.picture && link(still.picture),
    shapes: still.shapes.map((number) => stored.shapes[number]),
    objects: [
      ...holder("States", "state", still.states),
      ...holder("Resources", "resource", still.resources),
      ...still.objects.map((number) => objects[number]),
    ],
  }));
  return { ...stored.film, stills };
}

/** The object that a fault is about. @type {(still: Still, fault?: Fault) => GameObject[]} */
export function culpritsIn({ objects }, fault) {
  if (fault?.divergence) return objects.filter(({ id }) => id === fault.divergence?.object_id);
  return objects.filter(({ path }) => path === factOf(fault, "object"));
}
