export const MANIFEST_FORMAT = 1;

export type Concurrency = "read-only" | "single-writer" | "locked" | "versioned" | "append-only";

export type SectionName = "tasks" | "knowledge" | "phases" | "handoffs" | "memory";

/** All that the accessors need to know of a spec, as plain JSON. Every language's runtime reads this one shape. */
export interface Manifest {
  format: number;
  name: string;
  /** The state folder, relative to the spec. */
  root: string;
  agents: string[];
  pieces: PieceManifest[];
  events: EventsManifest;
  locks: LockSettings;
  $defs: Record<string, unknown>;
  /** The settings of each section that is on. */
  sections?: Partial<Record<SectionName, unknown>>;
}

/** Whether a section implies this piece. Agents reach it only through that section's calls. */
export function isImplied(piece: string): boolean {
  return piece.startsWith("@");
}

export interface PieceManifest {
  name: string;
  /** A normalized path template. */
  file: string;
  key?: string;
  format: "json" | "text" | "binary";
  concurrency: Concurrency;
  /** `run` also when the path has `{run}`. */
  lifetime: "persistent" | "run";
  /** `hashes` if any piece of the same file asks for it. */
  history: "full" | "hashes";
  /** With `*` spelt out. */
  writers: string[];
  /** With `*` spelt out, and the writers included. */
  readers: string[];
  /** The agents with `mayRollback` that are not its writers, if there are any. Of a section's piece, all of them. */
  restorers?: string[];
  schema?: unknown;
  initial?: unknown;
  /** Changes whenever the set of valid values may have. */
  fingerprint: string;
}

export interface EventsManifest {
  file: string;
  fields: Record<string, unknown>;
  types: Record<string, { version: number; schema?: unknown }>;
  /** The types that the sections log, if there are any. */
  reserved?: string[];
}

export interface LockSettings {
  backoffMs: { initial: number; max: number };
  deadlineMs: number;
  leaseMs: number;
  sync: boolean;
  foreign?: "flock";
}

/** The file in each generated folder that records what it was generated from. */
export const RECORD_FILE = "fleetstate.manifest.json";

/** How generated code finds its spec. Both paths have forward slashes. */
export interface Origin {
  /** The spec, from the generated folder. */
  spec: string;
  /** The generated folder, from the nearest folder that holds both it and the spec. */
  out: string;
}
