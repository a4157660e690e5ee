// The game's window at the cursor: a picture or a sketch, with marks on it.

const cornersOf = (outline) => [0, 2, 4, 6].map((at) => outline.slice(at, at + 2));

function boxAround(outline) {
  const [xs, ys] = [0, 1].map((axis) => cornersOf(outline).map((corner) => corner[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return { left, top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
}

// A game with its own loop may not tell its window's size.
function sizeOf(still) {
  if (still.window[0] > 0) return still.window;
  const boxes = still.shapes.map(({ outline }) => boxAround(outline));
  return [Math.max(320, ...boxes.map((box) => box.left + box.width)), Math.max(180, ...boxes.map((box) => box.top + box.height))];
}

function sketchShape({ outline, colour, border, text }) {
  const box = element("polygon", { points: outline.join(" "), fill: colour ?? "none", stroke: border ?? (colour || text ? "none" : "#96a0af") });
  if (!text) return box;
  const { left, top, width, height } = boxAround(outline);
  const lines = text[0].split("\n");
  const longest = Math.max(...lines.map((line) => line.length), 1);
  // A letter of a monospaced font is about 0.6 as wide as it is high.
  const size = width > 0 ? Math.min(height / lines.length / 1.2, width / longest / 0.6) : 16;
  return [box, lines.map((line, row) =>
    element("text", { x: left + width / 2, y: top + height / 2 + (row - (lines.length - 1) / 2) * size * 1.2, "font-size": size, fill: text[1] }, line))];
}

// An object that is a mere point gets a ring.
function outlineMark(outline, kind, unit) {
  const { left, top, width, height } = boxAround(outline);
  if (Math.max(width, height) < unit) return element(`circle.${kind}`, { cx: left + width / 2, cy: top + height / 2, r: unit });
  return element(`polygon.${kind}`, { points: outline.join(" ") });
}

function pointerMark([[x, y], presses], unit) {
  const arrow = [[0, 0], [0, 1.7], [0.45, 1.3], [1.2, 1.25]].map(([across, down]) => `${x + across * unit},${y + down * unit}`);
  return [presses && element("circle.press", { cx: x, cy: y, r: unit }), element("polygon.pointer", { points: arrow.join(" ") })];
}

// The smallest object at a point, or the topmost of those as small.
function objectAt(still, [x, y], slack) {
  const boxes = still.objects.filter((object) => object.outline).map((object) => ({ object, ...boxAround(object.outline) }));
  const holds = (start, length, at) => Math.abs(at - start - length / 2) <= Math.max(length / 2, slack);
  const hits = boxes.filter((box) => holds(box.left, box.width, x) && holds(box.top, box.height, y));
  const area = (box) => Math.max(box.width, slack) * Math.max(box.height, slack);
  return hits.reverse().sort((a, b) => area(a) - area(b))[0]?.object;
}

function screenCard(outcome, faults, film, { moveTo, pick }) {
  const { stills } = film;
  const drawing = element("svg", { role: "img", "aria-label": "The game's window" });
  const image = element("img", { alt: "", onerror: () => fill(remark, missingText(image.getAttribute("src"))) });
  const readout = element("span.readout");
  const remark = element("p.remark");
  const playButton = element("button", { onclick: () => (timer ? stop() : play(index === stills.length - 1 ? 0 : index)) }, "Play");
  let [index, timer] = [0, null];

  const stop = () => (clearTimeout(timer), (timer = null), (playButton.textContent = "Play"));
  // By the game's clock, with the long gaps cut short and the dense end slowed down.
  function play(at) {
    moveTo(stills[at].frame);
    if (at === stills.length - 1 || !drawing.isConnected) return stop();
    playButton.textContent = "Pause";
    const seconds = (stills[at + 1].frame - stills[at].frame) / outcome.trace.fps;
    timer = setTimeout(() => (index === at ? play(at + 1) : stop()), clamp(seconds * 1000, 120, 500));
  }

  drawing.addEventListener("click", (event) => {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(drawing.getScreenCTM().inverse());
    pick(objectAt(stills[index], [point.x, point.y], sizeOf(stills[index])[0] / 100));
  });

  function showPlace(at, cursor) {
    const { frame } = stills[at];
    readout.textContent = `frame ${frame}${frame === cursor ? "" : `, ${count(Math.abs(cursor - frame), "frame")} ${frame < cursor ? "before" : "after"} the cursor`}`;
  }

  function show(at, cursor, picked) {
    const still = stills[(index = at)];
    const [width, height] = sizeOf(still);
    const unit = Math.max(width, height) / 70;
    const named = (label) => still.objects.filter(({ path, outline }) => outline && path === factOf(faults[0], label)).map(({ outline }) => outline);
    const marked = still.marked.length ? still.marked : named("object");
    showPlace(at, cursor);
    image.hidden = !still.picture;
    if (still.picture) image.src = still.picture;
    drawing.setAttribute("viewBox", `0 0 ${width} ${height}`);
    drawing.parentNode.style.setProperty("--ratio", width / height);
    fill(drawing,
      element("g.sketch", null, still.shapes.map(sketchShape)),
      marked.map((outline) => outlineMark(outline, "subject", unit)),
      named("covered by").map((outline) => outlineMark(outline, "cover", unit)),
      picked?.outline && !marked.map(String).includes(String(picked.outline)) && outlineMark(picked.outline, "picked", unit),
      still.pointer && pointerMark(still.pointer, unit));
    const why = film.no_picture ?? "the game has drawn nothing yet";
    fill(remark, !still.picture && prose(`${still.shapes.length ? "A sketch" : "No picture"}: ${why}.`),
      !still.has_state && " Only the first 20 failures of a run keep all their stills and their state.");
  }

  const step = (by, label, sign) => element("button", { onclick: () => moveTo(stills[clamp(index + by, 0, stills.length - 1)].frame), "aria-label": label }, sign);
  const tools = element("div.tools", null, readout, stills.length > 1 && [step(-1, "Previous still", "‹"), playButton, step(1, "Next still", "›")]);
  for (const { picture } of stills) if (picture) new Image().src = picture;
  return { node: card("Game", tools, element("div.screen", null, image, drawing), remark), show, showPlace };
}

