// What the scripts that play a web build pass to each other.

/** The Rust type of this name, as JSON. */
type Plan = {
  number: number;
  build: number;
  is_bound: boolean;
  seeds: string;
  storage: [key: string, text: string][] | null;
  screen: { window: [width: number, height: number] | null; scale: number | null; touch: boolean };
  surroundings: { locale: string; time_zone: string };
  date: number | null;
  is_offline: boolean;
};

/** The game begins, its frame, what it prints, a piece of a report, a place that it was kept from, its exit code, or why it has crashed. */
type RecordKind = "b" | "f" | "p" | "r" | "n" | "x" | "c";
type Bytes = Uint8Array<ArrayBuffer>;
type Tell = (kind: RecordKind, content?: Bytes | string) => void;

/** The frame of one start of a game. */
type GameFrame = HTMLIFrameElement & { game: { plan: Plan; tell: Tell; module: WebAssembly.Module } };

/** What the hooks' calls do to their game. */
type Game = {
  seeds: string;
  isOver: boolean;
  tell: Tell;
  exit(code: number): void;
  drive(pinsLoads: boolean): void;
  finish(): void;
};

type GameExports = {
  memory: WebAssembly.Memory;
  main(argc: number, argv: number): number;
  retake_table: WebAssembly.Table;
  retake_wake(bridge: number): void;
  retake_turn(): void;
  retake_random?(size: number, call: number, at: number): number;
};

interface ErrorConstructor {
  stackTraceLimit: number;
}
