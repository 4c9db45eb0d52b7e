import type { NotRestored } from "./api.js";
import type { Concurrency } from "./manifest.js";

/** A commit or an append that was logged after the point to go back to. An append has revision 0. */
export interface LaterChange {
  piece: unknown;
  op: unknown;
  rev: number;
  before?: unknown;
  after?: unknown;
}

export interface Verdict {
  /** The revision of the file to take the piece's value from, if it is to be restored. */
  rev?: number;
  /** Why some or all of its changes stay. */
  kept?: Exclude<NotRestored["reason"], "not-allowed" | "dependency">;
}

/** What rolling all state back does with one piece, given the later changes of its file. For agents and for people. */
export function verdictOn(name: string, concurrency: Concurrency, changes: readonly LaterChange[]): Verdict {
  const since = changes.filter((change) => !isAdoption(change));
  const own = since.filter(({ op, piece }) => op === "external" || (piece === name && op !== "reset"));
  if (own.length === 0) return {};
  if (concurrency === "append-only" || concurrency === "read-only") return { kept: concurrency };

  // An outside edit is logged when it is noticed, so it is known to be later only if a later commit precedes it.
  const firstCommit = lowestRevision(since.filter(({ op }) => op !== "external"));
  const first = lowestRevision(own.filter(({ rev }) => rev >= firstCommit));
  return { ...(first < Infinity && { rev: first - 1 }), ...(lowestRevision(own) < first && { kept: "outside-edit" }) };
}

/** It records a file that was there all along, or stands in for a lost head. */
function isAdoption({ op, rev, before, after }: LaterChange): boolean {
  return op === "external" && (rev === 1 || before === after);
}

function lowestRevision(changes: readonly LaterChange[]): number {
  return changes.reduce((lowest, { rev }) => Math.min(lowest, rev), Infinity);
}
