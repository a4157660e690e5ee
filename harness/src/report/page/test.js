// One test: its faults, its timeline, and the panes that follow the timeline's cursor.

import { fileLink, files, loadFilm } from "#report/data.js";
import { commandLine, div, element, fill, prose, span, switcher, VERDICTS } from "#report/elements.js";
import { faultView } from "#report/fault.js";
import { gameView } from "#report/film.js";
import { logCard, objectCard, outputCard, sourceCard, watchesCard } from "#report/panes.js";
import { count, duration, missingText, testLink } from "#report/text.js";
import { timeline } from "#report/timeline.js";

const FLAKY = "The pictures, state and curve are of a second run, which ended otherwise:";

/** @type {(label: string, text: ?string, classes?: string) => Content} */
const notice = (label, text, classes = "") =>
  text != null && element(`p.notice.${classes}`, null, element("b", null, label), " ", prose(text));

let addressTimer = 0;

/** Waits a little, since browsers refuse more than a few changes of the address in a second. */
function keepAddress(/** @type {string} */ address) {
  const before = location.hash;
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => location.hash === before && history.replaceState(null, "", address), 300);
}

/** @type {(outcome: Outcome, faults: number) => HTMLElement} */
function factsLine(outcome, faults) {
  const facts = [
    outcome.file,
    duration(outcome.duration.secs + outcome.duration.nanos / 1e9),
    outcome.frames != null && count(outcome.frames, "frame"),
    faults > 1 && `${faults} faults, the others below the timeline`,
    outcome.checks > 0 && `${count(outcome.checks, "check")} held`,
    outcome.categories.join(", "),
  ];
  return element("p.facts", null, ...facts.map((fact) => fact && span("", fact)));
}

/**
 * Fills `node`, which must be in the page already so that its panes can scroll.
 * @type {(node: HTMLElement, attempt: Attempt, wantedFrame?: number) => Promise<void>}
 */
async function showAttempt(node, { outcome, chief }, wantedFrame) {
  const { trace, known_failure: known } = outcome;
  const faults = [...(known?.faults ?? outcome.faults)];
  faults.unshift(...faults.splice(chief, 1));
  const hasSource = trace.sources.some(({ lines }) => lines.length);
  const source = hasSource ? sourceCard(trace, faults, (bar) => course?.moveTo(bar.start, [bar])) : null;
  const log = trace.log.length ? logCard(trace, (frame) => course?.moveTo(frame)) : null;
  const stateful = faults.find((fault) => fault.state.length);
  const [play, gamePanes, objectPane] = [div(""), div("panes"), stateful && objectCard(stateful)];
  /** @type {ReturnType<typeof gameView> | undefined} */
  let game;
  let [cursor, isOpen] = [0, false];

  /** @type {(frame: number, bars: MarkedBar[]) => void} */
  function follow(frame, bars) {
    // What made a history differ has happened by then, so the game must open before it.
    const start = Math.min(frame, ...bars.filter((bar) => bar.isStretch).map((bar) => bar.start));
    fill(play, commandLine("open the game here", `${trace.play_command}${start ? ` --skip-to ${start}` : ""}`));
    log?.follow(frame);
    game?.follow(frame);
    source?.follow(bars);
    if (isOpen) keepAddress(testLink(outcome.name, frame));
    cursor = frame;
  }
  const course = outcome.frames == null ? null : timeline(outcome, faults, follow);
  course?.node.append(play);
  const offered = new Set();
  const faultViews = faults.map((fault) => faultView(outcome, fault, known ? "mild" : "grave", offered));
  const watches = trace.watches.length > 0 && watchesCard(trace.watches);
  fill(node, [
    factsLine(outcome, faults.length),
    notice("Skipped:", outcome.skipped),
    notice(
      trace.is_flaky ? "This test is flaky." : "This is not the run that failed.",
      trace.other_ending && `${FLAKY} ${trace.other_ending}`,
      "flaky",
    ),
    known && notice("Known failure:", known.reason),
    outcome.blessed.map((change) => notice("Blessed", change)),
    faultViews[0],
    notice("No pictures:", trace.no_film),
    gamePanes,
    course?.node,
    faultViews.slice(1),
    outcome.warnings.map((warning) => faultView(outcome, warning, "mild")),
    div("panes", source?.node, objectPane, log?.node, watches, outcome.output.tail.length > 0 && outputCard(outcome)),
  ]);
  for (const output of node.querySelectorAll(".output")) output.scrollTop = output.scrollHeight;
  course?.open(wantedFrame);
  isOpen = true;
  if (!course || !trace.film) return;

  const film = await loadFilm(outcome, trace.film.script);
  if (!film) return fill(gamePanes, notice("No pictures:", missingText(fileLink(outcome, trace.film.script))));
  game = gameView(outcome, faults, film, course.moveTo);
  fill(gamePanes, game.nodes);
  // That pane is the first run's, so it still tells something where the second went otherwise.
  if (film.stills[0].has_state && trace.other_ending == null) objectPane?.remove();
  course.showStills(film);
  game.follow(cursor);
}

/** @type {(main: HTMLElement, row: Row, attempts?: Attempt[], frame?: number) => void} */
export function showTest(main, row, attempts, frame) {
  const verdict = row.flaky ? "flaky" : row.verdict;
  const heading = div("heading", span(`badge.${verdict}`, VERDICTS[verdict].word), element("h1", null, row.name));
  const body = div("");
  fill(main, heading, body);
  if (!attempts) {
    const missing = `The details of this test are in ${files}, which is not beside this page.`;
    return fill(body, row.note && element("p.notice", null, prose(row.note)), element("p.notice", null, missing));
  }
  const names = attempts.map((attempt, index) => `Attempt ${index + 1}: ${VERDICTS[attempt.verdict].word}`);
  const choice = switcher("Attempt", names, (index) => showAttempt(body, attempts[index], frame), attempts.length - 1);
  if (attempts.length > 1) heading.append(choice);
}
