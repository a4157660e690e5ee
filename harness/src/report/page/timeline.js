// The timeline: events, curves and log lines on one axis of frames, with a cursor that the panes follow.

const LANE_ORDER = ["Strip", "Keyboard", "Mouse", "Touch", "Pad", "State", "Checks"];
const MOST_ROWS_IN_LANE = 5;

function lanesOf(bars) {
  const lanes = new Map();
  for (const bar of bars) {
    const [kind, number] = typeof bar.lane === "string" ? [bar.lane, 0] : Object.entries(bar.lane)[0];
    const name = { Strip: number ? `Strips, level ${number + 1}` : "Strips", Pad: `Pad ${number}` }[kind] ?? kind;
    const order = LANE_ORDER.indexOf(kind) * 1000 + number;
    if (!lanes.has(name)) lanes.set(name, { name, kind: kind.toLowerCase(), order, bars: [] });
    lanes.get(name).bars.push(bar);
  }
  for (const lane of lanes.values()) lane.bars.sort((a, b) => a.start - b.start);
  return [...lanes.values()].sort((a, b) => a.order - b.order);
}

// The frames that are in view, and where on the axis a frame lies.
function axis(from, to) {
  const percent = (frame) => ((frame - from) / (to - from)) * 100;
  const stretch = (start, end) => {
    const left = Math.max(percent(start), 0);
    return { left: `${left}%`, width: `${Math.min(percent(end), 100) - left}%` };
  };
  return { from, to, span: to - from, percent, stretch, shows: (start, end = start) => end >= from && start <= to };
}

function ruler(view) {
  const power = 10 ** Math.floor(Math.log10(Math.max(view.span / 10, 1)));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => view.span / size <= 12);
  const ticks = [];
  for (let frame = Math.ceil(view.from / step) * step; view.percent(frame) < 97; frame += step) {
    ticks.push(element("span.tick", { style: { left: `${view.percent(frame)}%` } }, String(frame)));
  }
  return element("div.track.ruler", null, ticks);
}

// Bars are narrow, so they show the values of attributes without their names.
const terse = (label) => label.replace(/^Check (?=.)/, "").replace(/[\w-]+="([^"]*)"/g, "$1");

function barTrack(lane, view, isFailed) {
  const rowEnds = [];
  const nodes = lane.bars.filter((bar) => view.shows(bar.start, bar.end)).map((bar) => {
    const isMoment = bar.end === bar.start;
    const free = rowEnds.findIndex((end) => end <= bar.start);
    const row = free >= 0 ? free : Math.min(rowEnds.length, MOST_ROWS_IN_LANE - 1);
    rowEnds[row] = isMoment ? bar.start + view.span / 100 : bar.end;
    const place = isMoment ? { left: `${view.percent(bar.start)}%` } : view.stretch(bar.start, bar.end);
    const title = `${bar.label}\n${isMoment ? `frame ${bar.start}` : `frames ${bar.start} to ${bar.end}`}`;
    const classes = `${isMoment ? "moment" : "bar"}.${lane.kind}.${isFailed(bar) ? "wrong" : ""}`;
    const node = element(`span.${classes}`, { title, style: { ...place, top: `${3 + row * 20}px` } }, !isMoment && terse(bar.label));
    return Object.assign(node, { bar });
  });
  return element("div.track", { style: { height: `${4 + Math.max(rowEnds.length, 1) * 20}px` } }, nodes);
}

// `bound` is the number that a failed check asked for, if any.
function curveTrack({ curve, bound, end }, view) {
  if (curve.changes.length) {
    const spans = curve.changes.map(([start, value], index) => [start, curve.changes[index + 1]?.[0] ?? end, value]);
    const span = ([start, stop, value]) =>
      element("span.bar.held", { title: `${value}\nfrom frame ${start}`, style: { ...view.stretch(start, stop), top: "3px" } }, value);
    return element("div.track", { style: { height: "40px" } }, spans.filter(([start, stop]) => view.shows(start, stop)).map(span));
  }
  const values = curve.points.map(([, value]) => value).concat(bound ?? []);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const y = (value) => (most > least ? 92 - ((value - least) / (most - least)) * 84 : 50);
  const isStepped = curve.points.every(([, value]) => Number.isInteger(value));
  const path = curve.points.map(([frame, value], index) => {
    const x = view.percent(frame);
    return index === 0 ? `M${x} ${y(value)}` : isStepped ? `H${x}V${y(value)}` : `L${x} ${y(value)}`;
  });
  const drawing = element("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
    bound != null && element("line", { x1: 0, x2: 100, y1: y(bound), y2: y(bound) }),
    element("path", { d: `${path.join("")}h0` }));
  const limits = [element("span.most", null, shortNumber(most)), most > least && element("span.least", null, shortNumber(least))];
  return element("div.track.curve", null, drawing, limits);
}

function logTrack(log, view) {
  const dot = (line) =>
    element(`span.dot.${line.level}`, { title: `${line.message}\nframe ${line.frame}`, style: { left: `${view.percent(line.frame)}%` } });
  return element("div.track", null, log.filter((line) => view.shows(line.frame)).map(dot));
}

function valueAt(curve, frame) {
  const value = (curve.changes.length ? curve.changes : curve.points).findLast(([from]) => from <= frame)?.[1];
  return value == null ? "–" : typeof value === "number" ? shortNumber(value) : value;
}

function curvesOf(outcome, faults, end) {
  const expected = faults[0]?.facts.find(([label]) => label === "expected")?.[1];
  const bound = expected?.match(/^(?:(?:above|below|min|max|count|count-min|count-max) )?(-?\d+(?:\.\d+)?)$/)?.[1];
  const followed = outcome.trace.followed && { curve: outcome.trace.followed, bound: bound && Number(bound), isFailed: true };
  return [followed, ...outcome.trace.watches.map((curve) => ({ curve }))]
    .filter((item) => item && item.curve.points.length + item.curve.changes.length > 0)
    .map((item) => ({ ...item, end, value: element("b") }));
}

// Calls `onFrame(frame, bars)` whenever the cursor moves, with the events that it is on.
function timeline(outcome, faults, onFrame) {
  const { trace } = outcome;
  const last = Math.max(outcome.frames ?? 0, 1);
  const whole = axis(0, last + Math.max(last / 50, 1));
  const [lanes, curves] = [lanesOf(trace.bars), curvesOf(outcome, faults, whole.to)];
  const failedFrames = faults.map((fault) => fault.frame).filter((frame) => frame != null);
  const isFailed = (bar) => faults.some(({ excerpt, frame }) =>
    excerpt?.line === bar.line && excerpt.path === trace.sources[bar.source]?.path && bar.start <= frame && frame <= bar.end);
  const cursor = element("span.cursor");
  const overlay = element("div.overlay");
  const readout = element("span.readout");
  const grid = element("div.timeline", { tabindex: 0, role: "slider", "aria-label": "Frame", "aria-valuemin": 0, "aria-valuemax": last });
  let view = whole;
  let frame = 0;

  function draw() {
    const row = (label, track) => [element("div.label", { title: label.title ?? label }, label), track];
    const curveLabel = ({ curve, value, isFailed }) =>
      element(`div.${isFailed ? "wrong" : ""}`, { title: curve.name }, element("div", null, curve.name.match(/property="(.*)"$/)?.[1] ?? curve.name), value);
    const mark = (at) => element("span.failure", { style: { left: `${view.percent(at)}%` } });
    fill(overlay, failedFrames.filter((at) => view.shows(at)).map(mark), cursor);
    fill(grid,
      row("Frame", ruler(view)),
      lanes.map((lane) => row(lane.name, barTrack(lane, view, isFailed))),
      curves.map((item) => row(curveLabel(item), curveTrack(item, view))),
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
    for (const { curve, value } of curves) value.textContent = valueAt(curve, frame);
    const isOn = (event) => event.start === frame || (event.start < frame && frame < event.end) || (isFailed(event) && frame === event.end);
    onFrame(frame, bar ? [bar] : trace.bars.filter(isOn));
  }

  const starts = [...trace.bars.map((bar) => bar.start), ...failedFrames].sort((a, b) => a - b);
  grid.addEventListener("keydown", (event) => {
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
  });
  const frameUnder = (event) => {
    const box = overlay.getBoundingClientRect();
    return view.from + clamp((event.clientX - box.left) / box.width, 0, 1) * view.span;
  };
  let isScrubbing = false;
  grid.addEventListener("pointerdown", (event) => {
    const { bar } = event.target;
    isScrubbing = !bar && event.target.closest(".track") != null;
    if (bar) moveTo(isFailed(bar) ? bar.end : bar.start, bar);
    else if (isScrubbing) moveTo(frameUnder(event));
  });
  grid.addEventListener("pointermove", (event) => isScrubbing && event.buttons === 1 && moveTo(frameUnder(event)));

  draw();
  const tools = element("div.tools", null, readout,
    element("button", { onclick: () => zoom(0.5), "aria-label": "Zoom out" }, "−"),
    element("button", { onclick: () => zoom(2), "aria-label": "Zoom in" }, "+"),
    element("button", { onclick: () => zoom(0) }, "Fit"));
  const remark = trace.bars_left_out > 0 && element("p.remark", null, `${count(trace.bars_left_out, "earlier event")} left out.`);
  const moveToStart = () => moveTo(failedFrames[0] ?? (faults.length ? last : 0), trace.bars.find(isFailed));
  return { node: card("Timeline", tools, grid, remark), moveTo, moveToStart };
}

