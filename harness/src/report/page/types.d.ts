// The data of the report's page. Those with snake_case fields are Rust types of the same name, as JSON.

type Verdict = "failed" | "crashed" | "timed_out" | "invalid" | "flaky" | "skipped" | "passed";
type Peak = { value: number; frame: number; test: string };
type Run = {
  retake_version: string;
  started: string | null;
  seconds: number;
  complete: boolean;
  success: boolean;
  totals: Record<Verdict, number>;
  watches: { name: string; min: Peak; max: Peak }[];
};
type Row = {
  name: string;
  verdict: Verdict;
  seconds: number;
  flaky?: boolean;
  note?: string;
  categories?: string[];
  words: string;
  chunk?: number;
};
type Attempt = { verdict: Verdict; outcome: Outcome; chief: number };
type Outcome = {
  name: string;
  file: string;
  duration: { secs: number; nanos: number };
  categories: string[];
  frames: number | null;
  checks: number;
  faults: Fault[];
  skipped: string | null;
  known_failure: { reason: string; faults: Fault[] } | null;
  warnings: Fault[];
  blessed: string[];
  output: { tail: string[]; bytes: number };
  trace: Trace;
  attachments: { name: string }[];
  folder: string | null;
};

type Pair = [name: string, value: string];
type Excerpt = { path: string; line: number; column: number; text: [before: string, at: string, after: string] | null };
type DiffLine = { side: "Both" | "Expected" | "Actual" | "Gap"; text: string };
type Pictures = { expected: string | null; actual: string; difference: string | null };
type Compared = { name: string; samples: [frame: number, recorded: string, present: string][] };
type Divergence = { object_id: string | null; rows: [subject: string, values: string, systems: string][] };
type Fault = {
  kind: string;
  headline: string;
  peer: string | null;
  frame: number | null;
  since: number | null;
  compared: Compared[];
  divergence: Divergence | null;
  excerpt: Excerpt | null;
  included_from: Excerpt[];
  facts: Pair[];
  diff: DiffLine[];
  pictures: Pictures | null;
  state: Pair[];
  help: string[];
  steps: { purpose: string; command: string }[];
};

type Sample<Value = number> = [frame: number, value: Value];
type Curve = { name: string; points: Sample[]; changes: Sample<string>[]; least?: Sample; greatest?: Sample };
/** Null in a test of one game, and for what is no one peer's. */
type Peer = string | null;
type Lane = string | { Strip?: number; Pad?: number };
type Bar = { lane: Lane; label: string; start: number; end: number; source: number; line: number; peer?: Peer };
type LogLine = { frame: number; level: string; target: string; message: string; peer?: Peer };
type LinkTraffic = { from: string; to: string; every: number; slots: [sent: number, lost: number][] };
type Source = { path: string; lines: [number: number, text: string][]; line_count: number };
type Trace = {
  fps: number;
  bars: Bar[];
  bars_left_out: number;
  watches: Curve[];
  followed: Curve | null;
  log: LogLine[];
  log_left_out: number;
  sources: Source[];
  play_command: string | null;
  film: { script: string } | null;
  no_film: string | null;
  other_ending: string | null;
  is_flaky: boolean;
  peers: string[];
  traffic: LinkTraffic[];
};

type Point = [x: number, y: number];
/** The x and y of each of four corners. */
type Outline = number[];
type Shape = { outline: Outline; fill: string | null; border: string | null; text: string | null; ink: string | null };
type Field = { path: string; value: string; checkable: boolean };
type Component = { name: string; own: boolean; reflected: boolean; fields: Field[] };
/** An object, or the stand-in that holds the game's states or its resources. */
type GameObject = {
  id: string;
  path: string;
  depth: number;
  visible: boolean;
  locator: Pair[] | null;
  outline?: Outline | null;
  text?: string | null;
  is_text_whole?: boolean;
  /** Of one that can be clicked now: how a `<Click>` finds it. */
  button?: { caption: string | null; locator: Pair[] };
  role: "component" | "state" | "resource";
  values: Component[];
};
type Still = {
  frame: number;
  peer: Peer;
  clock: number | null;
  window: Point;
  pointer: { at: Point; presses: boolean } | null;
  marked: Outline[];
  has_state: boolean;
  left_out: number;
  picture: string | null;
  shapes: Shape[];
  objects: GameObject[];
};
type Film = { stills: Still[]; no_picture: string | null };
/** `Whole`, with the numbers of a table's rows in place of these fields. */
type Numbered<Whole, Fields extends string> = Omit<Whole, Fields> & Record<Fields, number[]>;
type StoredFilm = {
  film: Omit<Film, "stills"> & { stills: Numbered<Still, "shapes" | "objects" | "states" | "resources">[] };
  values: Record<number, Component>;
  objects: Record<number, Numbered<GameObject, "values">>;
  shapes: Record<number, Shape>;
};

// A page that is opened as a file may load scripts and no other data, so the files beside it call these.
declare var retakeDetails: Map<number, Attempt[]>;
declare var retakeFilm: (film: StoredFilm) => void;

/** What `fill` takes. It leaves out all that is null or false. */
type Content = Node | string | false | null | undefined | Content[];
type Tags = HTMLElementTagNameMap & Omit<SVGElementTagNameMap, keyof HTMLElementTagNameMap>;
type ElementOf<Tag extends string> = Tags[(Tag extends `${infer Name}.${string}` ? Name : Tag) & keyof Tags];

/** The frames that are in view, and where on the timeline a frame lies. */
type Axis = ReturnType<typeof import("#report/timeline.js").axis>;
type MarkedBar = Bar & { isFailed?: boolean; isStretch?: boolean };
type LaneOfBars = { name: string; kind: string; order: number; bars: MarkedBar[] };
type Series = Sample<number | string | null>[];
/** One or two series, and the limits that a check set. Of two, the first is the recorded one. */
type Track = {
  name: string;
  series: Series[];
  part?: string;
  limits?: number[];
  isWords?: boolean;
  isHeld?: boolean;
  isFailed?: boolean;
};
/** A row below an object in the state's tree. `check` has the attributes of a `<Check>` for it. */
type StateLine = { name: string; shown: string; check?: Pair[] | null; isQuiet?: boolean; was?: string | null };
