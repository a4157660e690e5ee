// The game's window at the cursor: a picture or a sketch, with marks on it.

import { culpritsIn, factOf } from "#report/data.js";
import { button, card, div, element, fill, prose, remark, span } from "#report/elements.js";
import { clamp, count, missingText } from "#report/text.js";

function boxAround(/** @type {Outline} */ outline) {
  const [xs, ys] = [0, 1].map((axis) => outline.filter((_, index) => index % 2 === axis));
  const [left, top, right, bottom] = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  return { right, bottom, x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}

/** A game with its own loop may not tell its window's size. @type {(still: Still) => Point} */
function sizeOf(still) {
  if (still.window[0] > 0) return still.window;
  const boxes = still.shapes.map(({ outline }) => boxAround(outline));
  return [Math.max(320, ...boxes.map((box) => box.right)), Math.max(180, ...boxes.map((box) => box.bottom))];
}

/** @type {(shape: Shape) => Content} */
function sketchShape({ outline, fill, border, text, ink }) {
  const stroke = border ?? (fill || text != null ? "none" : "#96a0af");
  const box = element("polygon", { points: outline.join(" "), fill: fill ?? "none", stroke });
  if (text == null) return box;
  const { x, y, width, height } = boxAround(outline);
  const lines = text.split("\n");
  const longest = Math.max(...lines.map((line) => line.length), 1);
  // A letter of a monospaced font is about 0.6 as wide as it is high.
  const size = width > 0 ? Math.min(height / lines.length / 1.2, width / longest / 0.6) : 16;
  const top = y - ((lines.length - 1) / 2) * size * 1.2;
  const look = { x, "font-size": size, fill: ink };
  return [box, lines.map((line, row) => element("text", { ...look, y: top + row * size * 1.2 }, line))];
}

/** An object that is a mere point gets a ring. @type {(outline: Outline, kind: string, unit: number) => Content} */
function outlineMark(outline, kind, unit) {
  const { x, y, width, height } = boxAround(outline);
  if (Math.max(width, height) < unit) return element(`circle.${kind}`, { cx: x, cy: y, r: unit });
  return element(`polygon.${kind}`, { points: outline.join(" ") });
}

/** @type {(pointer: NonNullable<Still["pointer"]>, unit: number) => Content} */
function pointerMark({ at: [x, y], presses }, unit) {
  const arrow = { points: "0,0 0,1.7 0.45,1.3 1.2,1.25", transform: `translate(${x} ${y}) scale(${unit})` };
  return [presses && element("circle.press", { cx: x, cy: y, r: unit }), element("polygon.pointer", arrow)];
}

/** In the game's logical pixels. @type {(drawing: SVGSVGElement, event: MouseEvent) => DOMPoint} */
export const pointIn = (drawing, { clientX, clientY }) =>
  new DOMPoint(clientX, clientY).matrixTransform(drawing.getScreenCTM()?.inverse());

/** The smallest, or the topmost of those as small. @type {(still: Still, point: DOMPoint) => GameObject | undefined} */
export function objectAt(still, { x, y }) {
  const slack = sizeOf(still)[0] / 100;
  const hits = still.objects.flatMap((object) => {
    const box = object.outline && boxAround(object.outline);
    if (!box || Math.abs(x - box.x) > Math.max(box.width / 2, slack)) return [];
    if (Math.abs(y - box.y) > Math.max(box.height / 2, slack)) return [];
    return [{ object, area: Math.max(box.width, slack) * Math.max(box.height, slack) }];
  });
  return hits.reverse().sort((a, b) => a.area - b.area)[0]?.object;
}

/**
 * @typedef {{screen: HTMLElement, image: HTMLImageElement, drawing: SVGSVGElement}} Canvas
 * @type {(canvas: Canvas, still: Still, fault?: Fault, picked?: GameObject) => void}
 */
export function paint({ screen, image, drawing }, still, fault, picked) {
  const [width, height] = sizeOf(still);
  const unit = Math.max(width, height) / 70;
  const outlines = (/** @type {GameObject[]} */ objects) =>
    objects.flatMap(({ outline }) => (outline ? [outline] : []));
  const marked = still.marked.length ? still.marked : outlines(culpritsIn(still, fault));
  const covers = outlines(still.objects.filter(({ path }) => path === factOf(fault, "covered by")));
  const outline = picked?.outline;
  image.hidden = !still.picture;
  if (still.picture) image.src = still.picture;
  drawing.setAttribute("viewBox", `0 0 ${width} ${height}`);
  screen.style.setProperty("--ratio", String(width / height));
  fill(
    drawing,
    element("g.sketch", null, still.shapes.map(sketchShape)),
    marked.map((outline) => outlineMark(outline, "subject", unit)),
    covers.map((outline) => outlineMark(outline, "cover", unit)),
    outline && !marked.map(String).includes(String(outline)) && outlineMark(outline, "picked", unit),
    still.pointer && pointerMark(still.pointer, unit),
  );
}

/**
 * The last frame that matches a baseline, beside the first that does not.
 * @type {(fault: Fault | undefined, film: Film, moveTo: (frame: number) => void) => Content}
 */
export function partingCard(fault, { stills }, moveTo) {
  const [good, bad] = [fault?.since, fault?.frame].map((frame) => stills.find((still) => still.frame === frame));
  if (!good || !bad || good === bad) return null;
  const figure = (/** @type {Still} */ still, /** @type {string} */ caption) => {
    const [image, drawing] = [element("img", { alt: "" }), element("svg", { role: "img", "aria-label": caption })];
    const screen = div("screen", image, drawing);
    paint({ screen, image, drawing }, still, fault);
    const title = element(
      "figcaption",
      null,
      button(`${caption}: frame ${still.frame}`, () => moveTo(still.frame)),
    );
    return element("figure", null, title, screen);
  };
  const node = card(
    "Where it parts from the recording",
    null,
    div("parting", figure(good, "Last match"), figure(bad, "First difference")),
  );
  node.classList.add("wide");
  return node;
}

/**
 * @param {number} fps
 * @param {Fault | undefined} fault
 * @param {Film} film
 * @param {(frame: number) => void} moveTo
 * @param {(object?: GameObject) => void} pick
 */
export function screenCard(fps, fault, { stills, no_picture }, moveTo, pick) {
  const drawing = element("svg", { role: "img", "aria-label": "The game's window" });
  const image = element("img", { alt: "", onerror: () => fill(note, missingText(image.getAttribute("src"))) });
  const [readout, note, screen] = [span("readout"), remark(), div("screen", image, drawing)];
  const playButton = button("Play", () => (timer ? stop() : play(index === stills.length - 1 ? 0 : index)));
  let [index, timer] = [0, 0];

  function stop() {
    clearTimeout(timer);
    timer = 0;
    fill(playButton, "Play");
  }

  /** By the game's clock, with the long gaps cut short and the dense end slowed down. @type {(at: number) => void} */
  function play(at) {
    if (!drawing.isConnected) return stop();
    moveTo(stills[at].frame);
    if (at === stills.length - 1) return stop();
    fill(playButton, "Pause");
    const seconds = (stills[at + 1].frame - stills[at].frame) / fps;
    timer = setTimeout(() => (index === at ? play(at + 1) : stop()), clamp(seconds * 1000, 120, 500));
  }

  drawing.addEventListener("click", (event) => {
    pick(objectAt(stills[index], pointIn(drawing, event)));
  });

  function showPlace(/** @type {number} */ cursor) {
    const { frame } = stills[index];
    const distance = `, ${count(Math.abs(cursor - frame), "frame")} ${frame < cursor ? "before" : "after"} the cursor`;
    fill(readout, `frame ${frame}`, frame !== cursor && distance);
  }

  /** @type {(at: number, cursor: number, picked?: GameObject) => void} */
  function show(at, cursor, picked) {
    index = at;
    const still = stills[at];
    showPlace(cursor);
    paint({ screen, image, drawing }, still, fault, picked);
    const why = `${still.shapes.length ? "A sketch" : "No picture"}: ${no_picture ?? "the game has drawn nothing yet"}.`;
    const limit = " Only the first 20 failures of a run keep all their stills and their state.";
    const isServer = still.peer != null && !still.picture && !still.shapes.length && still.window[0] === 0;
    screen.hidden = isServer;
    fill(note, isServer ? "It has no window." : !still.picture && prose(why), !still.has_state && limit);
  }

  const stepBy = (/** @type {number} */ by) => () => moveTo(stills[clamp(index + by, 0, stills.length - 1)].frame);
  const controls = [button("‹", stepBy(-1), "Previous still"), playButton, button("›", stepBy(1), "Next still")];
  // Loaded ahead, so that playing does not flicker.
  for (const { picture } of stills) if (picture) new Image().src = picture;
  return {
    node: card(stills[0].peer ?? "Game", div("tools", readout, stills.length > 1 && controls), screen, note),
    show,
    showPlace,
  };
}
