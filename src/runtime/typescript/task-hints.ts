import { randomUUID } from "node:crypto";
import { isInvocationId } from "./live-record.js";
import type { Store } from "./store.js";
import { NONE } from "./task-graph.js";
import { holderOf, type TaskRecord } from "./task-rules.js";

/** Stands for an invocation that is not known, and so is never alive. */
const UNKNOWN = "?";

/**
 * A line of the hints. A change is preceded, inside the task's lock, by a doubt, and followed by a hint that answers
 * it. Wherever its writer is killed, the index is therefore right or in doubt.
 */
export interface Hint {
  task?: string;
  doubt?: string;
  by?: string | null;
  answers?: string;
  status?: string;
  holder?: string | null;
  /** Every task that had a file before the hints began has been put in doubt. */
  whole?: boolean;
}

/** `folder` is that of the catalogue. */
export function hintsPath(folder: string): string {
  return `${folder}/.index/hints.jsonl`;
}

/** Has the next claim look at these tasks' files. Gives the doubt's stamp. */
export function doubtTasks(store: Store, folder: string, keys: readonly string[], by: string | null = null): string {
  const doubt = randomUUID().slice(-12);
  const lines = keys.map((task) => JSON.stringify({ task, by, doubt } satisfies Hint));
  if (lines.length > 0) store.append(hintsPath(folder), lines.join("\n"));
  return doubt;
}

export function answerDoubt(store: Store, folder: string, task: string, record: TaskRecord, stamp: string): void {
  const hint: Hint = { task, status: record.status, holder: holderOf(record), answers: stamp };
  store.append(hintsPath(folder), JSON.stringify(hint));
}

/** An invocation as the table names it. */
export function invocationField(id: unknown): string {
  return typeof id === "string" && id !== NONE && isInvocationId(id) ? id : UNKNOWN;
}

export function holderField(holder: unknown): string {
  return holder === null ? NONE : invocationField(holder);
}
