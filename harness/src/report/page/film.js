// Loading a test's stills. `filmstrip/tables.rs` says how they are stored.

// A script of stills calls this, so it must be a global.
globalThis.retakeFilm = (data) => (document.currentScript.film = data);

function loadScript(src) {
  const script = element("script", { src });
  const loaded = new Promise((done) => ["load", "error"].forEach((type) => script.addEventListener(type, () => done(script))));
  document.head.append(script);
  return loaded;
}

// Null if its file is not there.
async function loadFilm(outcome) {
  const name = outcome.trace.film.script;
  if (!outcome.attachments.some((file) => file.name === name)) return null;
  const script = await loadScript(fileLink(outcome, name));
  script.remove();
  if (!script.film) return null;
  const { film, ...tables } = script.film;
  const table = (rows, read) => new Map(Object.entries(rows).map(([number, row]) => [Number(number), read(row)]));
  const values = table(tables.values, ([name, isOwn, isReflected, fields]) =>
    ({ name, isOwn, isReflected, fields: fields.map(([path, value, isCheckable]) => ({ path, value, isCheckable })) }));
  const ownFirst = (numbers) => numbers.map((number) => values.get(number)).sort((a, b) => b.isOwn - a.isOwn);
  const objects = table(tables.objects, ([id, path, depth, text, isVisible, locator, outline, numbers]) =>
    ({ id, path, depth, text: text?.[0], isTextWhole: text?.[1], isVisible, locator, outline, role: "component", values: ownFirst(numbers) }));
  const shapes = table(tables.shapes, ([outline, colour, border, text]) => ({ outline, colour, border, text }));
  const holder = (path, role, numbers) => numbers.length > 0 && { id: role, path, depth: 0, isVisible: true, locator: [], role, values: ownFirst(numbers) };
  const stills = film.stills.map((still) => ({
    ...still,
    picture: still.picture && fileLink(outcome, still.picture),
    shapes: still.shapes.map((number) => shapes.get(number)),
    objects: [holder("States", "state", still.states), holder("Resources", "resource", still.resources), ...still.objects.map((number) => objects.get(number))].filter(Boolean),
  }));
  return { ...film, stills };
}

// The same object in another still: by its id, or else by a path that only it has.
function counterpartIn(still, object) {
  still.byPath ??= Map.groupBy(still.objects, ({ path }) => path);
  const alike = still.byPath.get(object.path) ?? [];
  return alike.find(({ id }) => id === object.id) ?? (alike.length === 1 && !object.path.endsWith("]") ? alike[0] : null);
}

// The card with the picture, and that with the state. `follow(frame)` shows the last still up to that frame.
function gameView(outcome, faults, film, moveTo) {
  const { stills } = film;
  let index = -1;
  let picked = null;
  const pick = (object) => ((picked = object), refresh(true));
  const screen = screenCard(outcome, faults, film, { moveTo, pick });
  const state = stills.some((still) => still.has_state) && stateCard(film, faults, pick);
  let cursor = 0;

  function refresh(shouldReveal) {
    const still = stills[index];
    const chosen = picked && counterpartIn(still, picked);
    screen.show(index, cursor, chosen);
    if (state) state.show(still, stills[index - 1], chosen, shouldReveal);
  }

  function follow(frame) {
    const before = index;
    [cursor, index] = [frame, Math.max(stills.findLastIndex((still) => still.frame <= frame), 0)];
    if (before < 0) picked = stills[index].objects.find(({ path }) => path === factOf(faults[0], "object")) ?? null;
    if (index === before) screen.showPlace(index, cursor);
    else refresh(before < 0);
  }
  return { nodes: [screen.node, state && state.node], follow };
}

