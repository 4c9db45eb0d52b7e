/** What one writer process is told, as its only argument. */
export interface Job {
  method: "accessors" | "async peer" | "sync peer" | "filelock" | "sqlite";
  root: string;
  /** Whether a peer fsyncs. The accessors take this from their spec. */
  sync: boolean;
  /** How proper-lockfile retries. The first is also filelock's poll interval. */
  backoffMs: { initial: number; max: number };
  /** Updates before the clock starts. */
  warmUps: number;
  /** At least one update is made, however short this is. */
  durationMs: number;
  /** The mean pause before each update. */
  pauseMs: number;
  /** Takes the lock and keeps it, so as to be killed. */
  holds: boolean;
}

/** What it answers: how long each of its updates took, from the call to the return. */
export interface Tally {
  waitsMs: number[];
}
