// The topics that the server of `retake ui` posts. `topics.rs` and `jobs.rs` write them.

type ListedTest = { name: string; file: string };
/** `version` changes with each run of the test. */
type TestResult = { name: string; verdict: Verdict; seconds: number; note: string | null; version: string };
type OpenText = {
  name: string;
  file: string;
  text: string;
  hash: string;
  rewrites: number;
  mistakes: Fault[];
  is_new: boolean;
  is_saved: boolean;
  is_outdated: boolean;
  can_undo: boolean;
  unsaved: string[];
};
type Stop = { frame: number; line: number | null };
type Topics = {
  tests: ListedTest[];
  build: { is_building: boolean; error: string | null };
  run: { waiting: string[]; playing: string[]; error: string | null };
  document: OpenText;
  working: boolean;
  course: { file: string; hash: string; stops: Stop[]; attempt: Attempt };
  view: { file: string; cursor: Stop; note: string | null; folder: string; film: StoredFilm };
  tool: {
    tool: "shrink" | "repair" | "doctor" | "review";
    test: string | null;
    log: { entries: (string | Fault)[]; progress: string | null; has_ended: boolean };
  };
  question: { number: number; test: string; fault: Fault; changes: string[]; folder: string } | null;
  [row: `row ${string}`]: TestResult | null;
};
type Completion = { label: string; text: [before: string, after: string]; about: string };
type Completions = { typed: string; options: Completion[] };
