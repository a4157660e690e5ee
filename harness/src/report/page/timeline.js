// The timeline: events, curves and log lines on one axis of frames, with a cursor that the panes follow.

import { curveTrack, trackLabel, tracksOf, valuesAt } from "#report/curves.js";
import { button, card, div, element, fill, remark, span } from "#report/elements.js";
import { barOfNode, barTrack, lanesOf, markedBars, stripDepth } from "#report/events.js";
import { packetLabel, packetTrack } from "#report/packets.js";
import { clamp, count } from "#report/text.js";

export function axis(/** @type {number} */ from, /** @type {number} */ to) {
  const percent = (/** @type {number} */ frame) => ((frame - from) / (to - from)) * 100;
  const at = (/** @type {number} */ frame) => ({ left: `${percent(frame)}%` });
  const shows = (/** @type {number} */ start, end = start) => end >= from && start <= to;
  const stretch = (/** @type {number} */ start, /** @type {number} */ end) => {
    const left = Math.max(percent(start), 0);
    return { left: `${left}%`, width: `${Math.min(percent(end), 100) - left}%` };
  };
  return { from, to, span: to - from, percent, at, stretch, shows };
}

/** @type {(view: Axis, pixels: number) => HTMLElement} */
function ruler(view, pixels) {
  const room = clamp(Math.floor(pixels / (String(Math.ceil(view.to)).length * 8 + 24)), 1, 12);
  const power = 10 ** Math.floor(Math.log10(Math.max(view.span / room, 1)));
  const step = power * ([1, 2, 5].find((factor) => view.span / (factor * power) <= room) ?? 10);
  const ticks = [];
  for (let frame = Math.ceil(view.from / step) * step; view.percent(frame) < 100 - 70 / room; frame += step) {
    ticks.push(element("span.tick", { style: view.at(frame) }, String(frame)));
  }
  return div("track.ruler", ticks);
}

/** @type {(dots: {frame: number, level: string, message?: string}[], view: Axis) => HTMLElement} */
function dotTrack(dots, view) {
  const nodes = dots.map(({ frame, level, message }) => {
    const title = `${message ? `${message}\n` : ""}frame ${frame}`;
    return view.shows(frame) && element(`span.dot.${level}`, { title, style: view.at(frame) });
  });
  return div("track", nodes);
}

/** @type {(bar: MarkedBar, frame: number) => boolean} */
const isOn = ({ start, end, isFailed = false }, frame) =>
  start === frame || (start < frame && frame < end) || (isFailed && frame === end);

/**
 * @param {Outcome} outcome
 * @param {Fault[]} faults
 * @param {(frame: number, bars: MarkedBar[]) => void} onFrame Is called whenever the cursor moves, with its events.
 */
export function timeline({ trace, frames }, faults, onFrame) {
  const last = Math.max(frames ?? 0, 1);
  const whole = axis(0, last + Math.max(last / 50, 1));
  const bars = markedBars(trace, faults);
  const [lanes, tracks] = [lanesOf(bars, trace.peers), tracksOf(trace, faults)];
  const failedFrames = faults.map((fault) => fault.frame).filter((frame) => frame != null);
  const [cursor, overlay, readout] = [span("cursor"), div("overlay"), span("readout")];
  const trackReadouts = tracks.map(() => div("values"));
  const slider = { tabindex: 0, role: "slider", "aria-label": "Frame", "aria-valuemin": 0, "aria-valuemax": last };
  const grid = element("div.timeline", slider);
  let [view, frame, isScrubbing] = [whole, 0, false];
  /** @type {{frame: number, level: string}[]} */
  let stills = [];

  /** @type {(label: string | HTMLElement, track: HTMLElement) => Content} */
  const row = (label, track) => [
    element("div.label", { title: typeof label === "string" ? label : label.title }, label),
    track,
  ];

  function draw() {
    const marks = failedFrames.map((at) => view.shows(at) && element("span.failure", { style: view.at(at) }));
    const pixels = overlay.clientWidth || 800;
    fill(overlay, marks, cursor);
    fill(
      grid,
      row("Frame", ruler(view, pixels)),
      stills.length > 0 && row("Stills", dotTrack(stills, view)),
      lanes.map((lane) => row(lane.name, barTrack(lane, view))),
      trace.traffic.map((link) => row(packetLabel(link), packetTrack(link, view))),
      tracks.map((track, index) => row(trackLabel(track, trackReadouts[index]), curveTrack(track, view, whole.to))),
      trace.log.length > 0 && row("Log", dotTrack(trace.log, view)),
      overlay,
    );
    cursor.style.left = view.at(frame).left;
  }

  function zoom(/** @type {number} */ factor) {
    const length = clamp(view.span / factor, Math.min(10, whole.span), whole.span);
    const from = clamp(frame - length / 2, 0, whole.to - length);
    view = axis(from, from + length);
    draw();
  }

  /** `chosen` stands in for the events of that frame. @type {(wanted: number, chosen?: MarkedBar[]) => void} */
  function moveTo(wanted, chosen) {
    frame = clamp(Math.round(wanted), 0, last);
    if (!view.shows(frame)) zoom(1);
    cursor.style.left = view.at(frame).left;
    fill(readout, `frame ${frame} · ${(frame / trace.fps).toFixed(2)} s`);
    grid.ariaValueNow = String(frame);
    for (const [index, track] of tracks.entries()) fill(trackReadouts[index], valuesAt(track, frame));
    onFrame(frame, chosen ?? bars.filter((bar) => isOn(bar, frame)));
  }

  const starts = [...bars.map((bar) => bar.start), ...failedFrames].sort((a, b) => a - b);
  function onKey(/** @type {KeyboardEvent} */ event) {
    const stride = event.shiftKey ? 10 : 1;
    const action = {
      ArrowLeft: () => moveTo(frame - stride),
      ArrowRight: () => moveTo(frame + stride),
      ",": () => moveTo(starts.findLast((start) => start < frame) ?? 0),
      ".": () => moveTo(starts.find((start) => start > frame) ?? last),
      Home: () => moveTo(0),
      End: () => moveTo(last),
      "+": () => zoom(2),
      "=": () => zoom(2),
      "-": () => zoom(0.5),
      0: () => zoom(0),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  function scrub(/** @type {PointerEvent} */ { clientX }) {
    const box = overlay.getBoundingClientRect();
    if (isScrubbing) moveTo(view.from + clamp((clientX - box.left) / box.width, 0, 1) * view.span);
  }
  grid.addEventListener("pointerdown", (event) => {
    const target = /** @type {Element} */ (event.target);
    const bar = barOfNode.get(target);
    isScrubbing = target.closest(".track") != null;
    if (isScrubbing && event.isTrusted) grid.setPointerCapture(event.pointerId);
    if (bar) moveTo(bar.isFailed ? bar.end : bar.start, [bar]);
    else scrub(event);
  });
  grid.addEventListener("pointermove", (event) => event.buttons === 1 && scrub(event));

  const zooms = [button("−", () => zoom(0.5), "Zoom out"), button("+", () => zoom(2), "Zoom in")];
  const tools = div("tools", readout, ...zooms, [button("Fit", () => zoom(0))]);
  const leftOut = trace.bars_left_out > 0 && remark(`${count(trace.bars_left_out, "earlier event")} left out.`);
  const node = card("Timeline", tools, grid, leftOut);
  // Not on the grid, since the buttons take the focus when they are clicked.
  node.addEventListener("keydown", onKey);
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(node);

  /** It opens on the failure, or else at the end of the replay's own file. @type {(wanted?: number) => void} */
  function open(wanted) {
    // The first drawing tells the ruler its width.
    draw();
    draw();
    const failed = bars.findLast((bar) => bar.isFailed && bar.end === failedFrames[0]);
    if (wanted != null) moveTo(wanted);
    else if (faults.length) moveTo(failedFrames[0] ?? last, failed && [failed]);
    else moveTo(last, bars.filter((bar) => bar.source === 0 && stripDepth(bar) == null).slice(-1));
  }

  function showStills(/** @type {Film} */ film) {
    stills = film.stills.map(({ frame }) => ({ frame, level: "still" }));
    draw();
  }
  return { node, moveTo, open, showStills };
}
