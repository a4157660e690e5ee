// The timeline: events, curves and log lines on one axis of frames, with a cursor that the panes follow.

// The frames that are in view, and where on the axis a frame lies.
function axis(from, to) {
  const percent = (frame) => ((frame - from) / (to - from)) * 100;
  const stretch = (start, end) => {
    const left = Math.max(percent(start), 0);
    return { left: `${left}%`, width: `${Math.min(percent(end), 100) - left}%` };
  };
  return { from, to, span: to - from, percent, stretch, shows: (start, end = start) => end >= from && start <= to };
}

// `width` is in pixels.
function ruler(view, width) {
  const room = clamp(Math.floor(width / (String(Math.ceil(view.to)).length * 8 + 24)), 1, 12);
  const power = 10 ** Math.floor(Math.log10(Math.max(view.span / room, 1)));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => view.span / size <= room);
  const ticks = [];
  for (let frame = Math.ceil(view.from / step) * step; view.percent(frame) < 100 - 70 / room; frame += step) {
    ticks.push(element("span.tick", { style: { left: `${view.percent(frame)}%` } }, String(frame)));
  }
  return element("div.track.ruler", null, ticks);
}

function logTrack(log, view) {
  const dot = (line) =>
    element(`span.dot.${line.level}`, { title: `${line.message}\nframe ${line.frame}`, style: { left: `${view.percent(line.frame)}%` } });
  return element("div.track", null, log.filter((line) => view.shows(line.frame)).map(dot));
}

function stillsTrack(frames, view) {
  const dot = (frame) => element("span.dot.still", { title: `frame ${frame}`, style: { left: `${view.percent(frame)}%` } });
  return element("div.track", null, frames.filter((frame) => view.shows(frame)).map(dot));
}

// Calls `onFrame(frame, bars)` whenever the cursor moves, with the events that it is on.
function timeline(outcome, faults, onFrame) {
  const { trace } = outcome;
  const last = Math.max(outcome.frames ?? 0, 1);
  const whole = axis(0, last + Math.max(last / 50, 1));
  const bars = markedBars(trace, faults);
  const [lanes, tracks] = [lanesOf(bars), tracksOf(outcome, faults)];
  const failedFrames = faults.map((fault) => fault.frame).filter((frame) => frame != null);
  const cursor = element("span.cursor");
  const overlay = element("div.overlay");
  const readout = element("span.readout");
  const grid = element("div.timeline", { tabindex: 0, role: "slider", "aria-label": "Frame", "aria-valuemin": 0, "aria-valuemax": last });
  let view = whole;
  let frame = 0;
  let stills = [];

  function draw() {
    const width = overlay.clientWidth || 800;
    const row = (label, track) => [element("div.label", { title: label.title ?? label }, label), track];
    const mark = (at) => element("span.failure", { style: { left: `${view.percent(at)}%` } });
    fill(overlay, failedFrames.filter((at) => view.shows(at)).map(mark), cursor);
    fill(grid,
      row("Frame", ruler(view, width)),
      stills.length > 0 && row("Stills", stillsTrack(stills, view)),
      lanes.map((lane) => row(lane.name, barTrack(lane, view))),
      tracks.map((track) => row(trackLabel(track), curveTrack(track, view, whole.to))),
      trace.log.length > 0 && row("Log", logTrack(trace.log, view)),
      overlay);
    cursor.style.left = `${view.percent(frame)}%`;
  }

  function zoom(factor) {
    const span = clamp(view.span / factor, Math.min(10, whole.span), whole.span);
    const from = clamp(frame - span / 2, 0, whole.to - span);
    view = axis(from, from + span);
    draw();
  }

  function moveTo(wanted, bar) {
    frame = clamp(Math.round(wanted), 0, last);
    if (!view.shows(frame)) zoom(1);
    cursor.style.left = `${view.percent(frame)}%`;
    readout.textContent = `frame ${frame} · ${(frame / trace.fps).toFixed(2)} s`;
    grid.setAttribute("aria-valuenow", frame);
    for (const track of tracks) showValues(track, frame);
    const isOn = (event) => event.start === frame || (event.start < frame && frame < event.end) || (event.isFailed && frame === event.end);
    onFrame(frame, bar ? [bar] : bars.filter(isOn));
  }

  const starts = [...bars.map((bar) => bar.start), ...failedFrames].sort((a, b) => a - b);
  function onKey(event) {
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
  const frameUnder = (event) => {
    const box = overlay.getBoundingClientRect();
    return view.from + clamp((event.clientX - box.left) / box.width, 0, 1) * view.span;
  };
  let isScrubbing = false;
  grid.addEventListener("pointerdown", (event) => {
    const { bar } = event.target;
    isScrubbing = event.target.closest(".track") != null;
    if (isScrubbing && event.isTrusted) grid.setPointerCapture(event.pointerId);
    if (bar) moveTo(bar.isFailed ? bar.end : bar.start, bar);
    else if (isScrubbing) moveTo(frameUnder(event));
  });
  grid.addEventListener("pointermove", (event) => isScrubbing && event.buttons === 1 && moveTo(frameUnder(event)));

  const tools = element("div.tools", null, readout,
    element("button", { onclick: () => zoom(0.5), "aria-label": "Zoom out" }, "−"),
    element("button", { onclick: () => zoom(2), "aria-label": "Zoom in" }, "+"),
    element("button", { onclick: () => zoom(0) }, "Fit"));
  const remark = trace.bars_left_out > 0 && element("p.remark", null, `${count(trace.bars_left_out, "earlier event")} left out.`);
  const node = card("Timeline", tools, grid, remark);
  // The buttons take the focus when they are clicked.
  node.addEventListener("keydown", onKey);
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(node);

  // It opens on the failure, or else at the end of the replay's own file.
  function open(wanted) {
    // Once to learn its width.
    draw();
    draw();
    const failed = bars.findLast((bar) => bar.isFailed && bar.end === failedFrames[0]);
    if (wanted != null) moveTo(wanted);
    else if (faults.length) moveTo(failedFrames[0] ?? last, failed);
    else moveTo(last, bars.findLast((bar) => bar.source === 0 && bar.lane.Strip == null) ?? { source: 0, line: 0, lane: "" });
  }
  return { node, moveTo, open, showStills: (frames) => ((stills = frames), draw()) };
}

