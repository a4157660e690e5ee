// The open test: its text beside the live game, and below them its fault, its state and its timeline.

import { filmOf } from "#report/data.js";
import { button, card, div, element, fill, remark, span } from "#report/elements.js";
import { faultView } from "#report/fault.js";
import { logCard, outputCard } from "#report/panes.js";
import { timeline } from "#report/timeline.js";
import { editor, mark, runToCaret } from "#ui/editor.js";
import { gamePanes } from "#ui/game.js";
import { backlog, complain, inTurn, topics, watch } from "#ui/link.js";

const [screens, states, faultPane, coursePane] = [div("screens"), div("states"), div(""), div("")];
const readout = element("span.readout", { role: "status" });
/** @type {Map<Peer, ReturnType<typeof gamePanes>>} */
let games = new Map();
/** @type {{view: ReturnType<typeof timeline>, log: ?ReturnType<typeof logCard>, last: number} | undefined} */
let course;
let [file, isFollowing] = ["", false];
/** The frame that the timeline was last dragged to, until the game is sent there. @type {number | undefined} */
let wantedFrame;

/** A key that is held down must not pile up steps. @type {(to: object | string) => void} */
export function go(to) {
  complain(null);
  if (backlog < 2) inTurn("go", { to });
}

/** The verdict on the text as it is now, once that is known. */
export function currentAttempt() {
  const { course, document: text } = topics;
  return course?.file === text?.file && course?.hash === text?.hash ? course?.attempt : undefined;
}

function faultsOf(/** @type {Attempt | undefined} */ attempt) {
  const faults = [...(attempt?.outcome.known_failure?.faults ?? attempt?.outcome.faults ?? [])];
  return [...faults.splice(attempt?.chief ?? 0, 1), ...faults];
}

async function scrubTo(/** @type {number} */ frame) {
  const isUnderWay = wantedFrame !== undefined;
  wantedFrame = frame;
  if (isUnderWay) return;
  for (let sent; sent !== wantedFrame; ) {
    sent = wantedFrame;
    await inTurn("go", { to: { to_frame: sent } });
  }
  wantedFrame = undefined;
}

/** The cursor may lie past the replay's end, so the timeline is as long as that needs. */
function drawTimeline(/** @type {Outcome} */ outcome, /** @type {number} */ cursor) {
  const [last, hadFocus] = [Math.max(outcome.frames ?? 0, cursor), coursePane.contains(document.activeElement)];
  const log = outcome.trace.log.length ? logCard(outcome.trace, scrubTo) : null;
  const view = timeline({ ...outcome, frames: last }, faultsOf(topics.course?.attempt), (frame) => {
    log?.follow(frame);
    if (!isFollowing) scrubTo(frame);
  });
  course = { view, log, last };
  const output = outcome.faults.length > 0 && outcome.output.tail.length > 0 && outputCard(outcome);
  fill(coursePane, view.node, div("panes", log?.node, output));
  view.open(cursor);
  if (hadFocus) /** @type {?HTMLElement} */ (coursePane.querySelector(".timeline"))?.focus();
}

function showFaults() {
  const attempt = topics.course?.file === file ? topics.course.attempt : undefined;
  course = undefined;
  if (!attempt) return fill(faultPane);
  const { outcome } = attempt;
  const tone = outcome.known_failure ? "mild" : "grave";
  // The page's own buttons do what the commands would.
  const plain = (/** @type {Fault} */ fault) => ({ ...fault, steps: [] });
  fill(faultPane, [
    outcome.skipped && element("p.notice", null, element("b", null, "Skipped: "), outcome.skipped),
    faultsOf(attempt).map((fault) => faultView(outcome, plain(fault), tone)),
    outcome.warnings.map((warning) => faultView(outcome, plain(warning), "mild")),
  ]);
}

function showGame() {
  const view = topics.view?.file === file ? topics.view : undefined;
  const film = view && filmOf(view.film, (picture) => `files/${view.folder}/${picture}`);
  const [fault] = faultsOf(currentAttempt());
  const stills = film?.stills ?? [];
  if (String([...games.keys()].map(String)) !== String(stills.map(({ peer }) => String(peer))) || !stills.length) {
    games = new Map(stills.map(({ peer }) => [peer, games.get(peer) ?? gamePanes(peer)]));
    const waiting = card("Game", null, remark(view ? "The game is not running here." : "Starting the game…"));
    fill(screens, stills.length ? [...games.values()].map(({ screen }) => screen) : waiting);
    fill(
      states,
      [...games.values()].map(({ state }) => state),
    );
  }
  for (const still of stills) {
    const isHere = fault?.frame === still.frame && (fault.peer == null || fault.peer === still.peer);
    games.get(still.peer)?.show(still, view?.note ?? null, film?.no_picture ?? null, isHere ? fault : undefined);
  }
}

function showCursor() {
  const cursor = topics.view?.file === file ? topics.view.cursor : undefined;
  const known = topics.course?.file === file ? topics.course : undefined;
  const attempt = currentAttempt();
  const begun = known?.stops.findLast(({ frame }) => frame <= (cursor?.frame ?? -1));
  const line = cursor?.line ?? (attempt ? begun?.line : null);
  const place = line ? `line ${line}` : "the end";
  fill(readout, cursor && `frame ${cursor.frame} · ${place}`);
  mark(cursor && (line ?? topics.document?.text.trimEnd().split("\n").length), faultsOf(attempt));
  workbench.classList.toggle("stale", !attempt);
  if (!known || known.attempt.outcome.frames == null) return fill(coursePane);
  isFollowing = true;
  if (!course || course.last < (cursor?.frame ?? 0)) drawTimeline(known.attempt.outcome, cursor?.frame ?? 0);
  else if (cursor && wantedFrame === undefined) course.view.moveTo(cursor.frame);
  isFollowing = false;
}

const second = () => topics.course?.attempt.outcome.trace.fps || 60;
/** @type {[text: string, label: string, action: () => void][]} */
const STEPS = [
  ["|‹", "Go to the start", () => go({ to_frame: 0 })],
  ["‹ Line", "Back a line (,)", () => go({ lines: -1 })],
  ["‹ Frame", "Back a frame ([)", () => go({ frames: -1 })],
  ["Frame ›", "On a frame (])", () => go({ frames: 1 })],
  ["Line ›", "On a line (.)", () => go({ lines: 1 })],
  ["+1 s", "On a second", () => go({ frames: second() })],
  ["To caret", "Run to the line with the caret (Ctrl+Enter)", runToCaret],
  ["›|", "Go to the failure, or else to the end", () => go("to_end")],
];
const steps = STEPS.map(([text, title, action]) => Object.assign(button(text, action, title), { title }));

export const workbench = div("workbench", [
  div("column", card("Replay", [readout, span("spinner")], div("tools.steps", steps), editor), faultPane, coursePane),
  div("column", screens, states),
]);

watch(/^document$/, () => {
  if (topics.document?.file === file) return;
  [file, games] = [topics.document?.file ?? "", new Map()];
  showFaults();
  showGame();
});
watch(/^course$/, showFaults);
watch(/^(course|view)$/, showGame);
watch(/^(course|view|document)$/, showCursor);
