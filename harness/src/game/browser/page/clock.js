// The replay's clock, in place of the browser's. It follows the rules of the hooks' clock on Linux.

export const realNow = performance.now.bind(performance);
export const realTimeout = setTimeout.bind(self);

/** What `performance.now()` reads at first. A game may well subtract a few days from it. */
const UPTIME = 1e9;
const [FREE_READS, FIRST_COST, READS_TO_DOUBLE, MOST_DOUBLINGS] = [1000, 1000, 10_000, 7];
/** In nanoseconds. Browsers have such a least period too. */
const SHORTEST_TIMER = 1e6;

/** In nanoseconds since the game began. */
let [now, frameBegan] = [0, 0];
let reads = 0;
let isPinned = false;

/** @type {Map<number, {time: number, period: number | null, ring: () => void}>} */
const timers = new Map();
/** Above any number that the browser has given out. */
let lastTimer = 2 ** 30;

export const elapsed = () => now;

export function pass(/** @type {number} */ step) {
  if (!isPinned) return;
  now = frameBegan = Math.max(now, frameBegan + step);
  reads = 0;
}

/** In milliseconds. A game that keeps asking is waiting for the clock, and so moves it on. */
function read() {
  const excess = reads++ - FREE_READS;
  if (excess >= 0) now += FIRST_COST * 2 ** Math.min(Math.floor(excess / READS_TO_DOUBLE), MOST_DOUBLINGS);
  return now / 1e6;
}

/** `date` is in milliseconds since 1970. */
export function pinClock(/** @type {number} */ date) {
  isPinned = true;
  performance.now = () => UPTIME + read();
  Object.defineProperty(performance, "timeOrigin", { value: date - UPTIME });
  Date.now = () => Math.floor(date + read());
  self.Date = new Proxy(Date, {
    construct: (real, values, made) => Reflect.construct(real, values.length > 0 ? values : [real.now()], made),
    apply: (real) => String(new real(real.now())),
  });
}

/** Only for a game whose frames the page runs. Any other may need a real timer for its next frame. */
export function pinTimers() {
  if (!isPinned) return;
  /** @type {(repeats: boolean) => (call: Function, delay?: number, ...values: unknown[]) => number} */
  const start =
    (repeats) =>
    (call, delay, ...values) => {
      const span = Math.max((Number(delay) || 0) * 1e6, SHORTEST_TIMER);
      timers.set(++lastTimer, { time: now + span, period: repeats ? span : null, ring: () => call(...values) });
      return lastTimer;
    };
  const realClear = clearTimeout.bind(self);
  const clear = (/** @type {number} */ number) => void (timers.delete(number) || realClear(number));
  Object.assign(self, {
    setTimeout: start(false),
    setInterval: start(true),
    clearTimeout: clear,
    clearInterval: clear,
  });
}

/** Rings the timer that is most overdue, and says whether there was one. */
export function ringTimer() {
  const due = [...timers].filter(([, timer]) => timer.time <= now);
  const [first] = due.sort(([, one], [, other]) => one.time - other.time);
  if (!first) return false;
  const [number, timer] = first;
  if (timer.period === null) timers.delete(number);
  else timer.time += timer.period;
  timer.ring();
  return true;
}
