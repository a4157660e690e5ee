// One test: its faults, its timeline, and the panes that follow the timeline's cursor.

// The files of details fill this in, so it must be a global.
globalThis.retakeDetails = new Map();

async function loadAttempts(number) {
  const { chunk } = rows[number];
  if (chunk == null) return readData(`test-${number}`);
  if (!retakeDetails.has(number)) await loadScript(`${files}details-${chunk}.js`);
  return retakeDetails.get(number);
}

function sourcePane(trace, faults, onLine) {
  const pane = element("div.code.pane", { tabindex: 0, "aria-label": "Source" });
  let shown = 0;
  const show = (index) => {
    const { path, lines, line_count } = trace.sources[(shown = index)];
    const isMarked = (number) => faults.some(({ excerpt }) => excerpt?.text && excerpt.path === path && excerpt.line === number);
    const gap = element("div.line.gap", null, element("span.gutter", null, "⋮"));
    fill(pane,
      lines.map(([number, text], at) => [at > 0 && lines[at - 1][0] < number - 1 && gap.cloneNode(true), sourceLine(number, text, isMarked(number))]),
      lines.length > 0 && lines.at(-1)[0] < line_count && gap);
  };
  const choice = element("select", { "aria-label": "File", onchange: () => show(choice.selectedIndex) }, trace.sources.map(({ path }) => element("option", null, path)));
  pane.addEventListener("click", (event) => onLine(shown, Number(event.target.closest(".line")?.dataset.line)));
  show(0);

  // Goes to the file in play, and marks every event there.
  const follow = (bars) => {
    const place = placeInPlay(bars, trace.sources);
    if (place.source !== shown) show((choice.selectedIndex = place.source));
    const lines = new Set(bars.filter((bar) => bar.source === shown).map((bar) => bar.line));
    for (const line of pane.children) line.classList.toggle("now", lines.has(Number(line.dataset.line)));
    reveal(pane, pane.querySelector(`[data-line="${place.line}"]`));
  };
  return { node: card("Source", choice, pane), follow };
}

function logPane(trace, onFrame) {
  const lines = trace.log.map(({ frame, level, target, message }) => element(`div.line.${level}`, { onclick: () => onFrame(frame), title: target },
    element("span.gutter", null, String(frame)), element("span.level", null, level), element("span", null, message)));
  const remark = trace.log_left_out > 0 && element("p.remark", null, `${count(trace.log_left_out, "earlier line")} left out.`);
  const pane = element("div.code.pane.log", { tabindex: 0, "aria-label": "Log" }, remark, lines);
  const follow = (frame) => {
    const latest = trace.log.findLastIndex((line) => line.frame <= frame);
    lines.forEach((line, index) => {
      line.classList.toggle("later", index > latest);
      line.classList.toggle("now", trace.log[index].frame === trace.log[latest]?.frame);
    });
    reveal(pane, lines[latest]);
  };
  return { node: card("Log", element("span.readout", null, "by frame"), pane), follow };
}

function objectCard(fault) {
  const object = factOf(fault, "object");
  const title = element("span.readout", null, `${object ?? ""} at frame ${fault.frame}`);
  return card("State", title, element("div.pane.state", { tabindex: 0, "aria-label": "State" }, table(null, fault.state)));
}

function outputCard(outcome) {
  const { tail, bytes } = outcome.output;
  const isAttached = outcome.attachments.some(({ name }) => name === "output.log");
  const link = isAttached && element("a", { href: fileLink(outcome, "output.log") }, `All ${count(bytes, "byte")}`);
  return card("The game's output", link, element("pre.pane.output", { tabindex: 0 }, tail.join("\n")));
}

function watchesCard(watches) {
  const point = (found) => (found ? `${shortNumber(found[1])} at frame ${found[0]}` : "no value");
  return card("Watches", null, table(["Name", "Least", "Greatest"], watches.map((watch) => [watch.name, point(watch.least), point(watch.greatest)])));
}

// Fills `node`, which must be in the page already so that its panes can scroll.
function showAttempt(node, { outcome, chief }, wantedFrame) {
  const { trace, known_failure: known } = outcome;
  const faults = [...(known?.faults ?? outcome.faults)];
  faults.unshift(...faults.splice(chief, 1));
  const goToLine = (source, line) => {
    const bar = trace.bars.find((event) => event.source === source && event.line === line);
    if (bar) course.moveTo(bar.start, bar);
  };
  const source = trace.sources.some(({ lines }) => lines.length) && sourcePane(trace, faults, goToLine);
  const log = trace.log.length > 0 && logPane(trace, (frame) => course.moveTo(frame));
  const play = commandLine("open the game here", "");
  let [game, cursor, isOpen] = [null, 0, false];
  const course = outcome.frames != null && timeline(outcome, faults, (frame, bars) => {
    // What made a history differ has happened by then, so the game must open before it.
    const start = Math.min(frame, ...bars.filter((bar) => bar.isStretch).map((bar) => bar.start));
    play.querySelector("code").textContent = trace.play_command + (start ? ` --skip-to ${start}` : "");
    for (const pane of [log, game]) if (pane) pane.follow(frame);
    if (source) source.follow(bars);
    if (isOpen) keepAddress(testLink(outcome.name, frame));
    cursor = frame;
  });
  if (course) course.node.append(play);
  const offered = new Set();
  const faultViews = faults.map((fault) => faultView(outcome, fault, known ? "mild" : "grave", offered));
  const stateful = faults.find((fault) => fault.state.length);
  const notice = (label, text) => element("p.notice", null, element("b", null, label), " ", prose(text));
  const [gamePanes, objectPane] = [element("div.panes"), stateful && objectCard(stateful)];
  fill(node,
    element("p.facts", null, [
      outcome.file,
      duration(outcome.duration.secs + outcome.duration.nanos / 1e9),
      outcome.frames != null && count(outcome.frames, "frame"),
      faults.length > 1 && `${faults.length} faults, the others below the timeline`,
      outcome.checks > 0 && `${count(outcome.checks, "check")} held`,
      outcome.categories.join(", "),
    ].filter(Boolean).map((fact) => element("span", null, fact))),
    outcome.skipped != null && notice("Skipped:", outcome.skipped),
    trace.other_ending != null && element("p.notice.flaky", null, element("b", null, "This test looks flaky."), " The pictures, state and curve are of a second run, which ended otherwise: ", prose(trace.other_ending)),
    known && notice("Known failure:", known.reason),
    outcome.blessed.map((change) => notice("Blessed", change)),
    faultViews[0],
    trace.no_film != null && notice("No pictures:", trace.no_film),
    gamePanes,
    course && course.node,
    faultViews.slice(1),
    outcome.warnings.map((warning) => faultView(outcome, warning, "mild")),
    element("div.panes", null,
      source && source.node,
      objectPane,
      log && log.node,
      trace.watches.length > 0 && watchesCard(trace.watches),
      outcome.output.tail.length > 0 && outputCard(outcome)));
  for (const output of node.querySelectorAll(".output")) output.scrollTop = output.scrollHeight;
  if (!course) return;
  course.open(wantedFrame);
  isOpen = true;
  if (trace.film) loadFilm(outcome).then((film) => {
    if (!film) return fill(gamePanes, notice("No pictures:", missingText(fileLink(outcome, trace.film.script))));
    game = gameView(outcome, faults, film, course.moveTo);
    fill(gamePanes, game.nodes);
    // That is the first run's, so it still tells something where the second went otherwise.
    if (objectPane && film.stills[0].has_state && trace.other_ending == null) objectPane.remove();
    course.showStills(film.stills.map((still) => still.frame));
    game.follow(cursor);
  });
}

// Browsers refuse more than a few changes of the address in a second.
function keepAddress(address) {
  const before = location.hash;
  clearTimeout(keepAddress.timer);
  keepAddress.timer = setTimeout(() => location.hash === before && history.replaceState(null, "", address), 300);
}

function showTest(main, number, attempts, frame) {
  const row = rows[number];
  const verdict = row.flaky ? "flaky" : row.verdict;
  const heading = element("div.heading", null, element(`span.badge.${verdict}`, null, VERDICTS[verdict].word), element("h1", null, row.name));
  const body = element("div");
  fill(main, heading, body);
  if (!attempts) {
    fill(body, row.note && element("p.notice", null, prose(row.note)), element("p.notice", null, `The details of this test are in ${files}, which is not beside this page.`));
    return;
  }
  const names = attempts.map((attempt, index) => `Attempt ${index + 1}: ${VERDICTS[attempt.verdict].word}`);
  const choice = switcher("Attempt", names, (index) => showAttempt(body, attempts[index], frame), attempts.length - 1);
  if (attempts.length > 1) heading.append(choice);
}

