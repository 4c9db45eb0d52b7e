import { memoized } from "../../base/memoized.js";
import { wordSet, wordsOf } from "../../log/dialect/words.js";
import type { ColumnKind } from "../views/board/board-types.js";

const KINDS: [ColumnKind, ReadonlySet<string>][] = [
  ["ready", wordSet("new created backlog todo open pending queued waiting scheduled ready submitted notstarted")],
  [
    "active",
    wordSet("claimed assigned leased started running active doing inprogress wip working processing executing"),
  ],
  ["review", wordSet("review inreview reviewing needsreview verifying testing qa")],
  ["done", wordSet("done complete completed finished succeeded success resolved closed merged")],
  ["failed", wordSet("failed failure error errored dead timeout timedout cancelled canceled aborted")],
];
const ORDER: ColumnKind[] = ["ready", "active", "other", "done", "failed"];

/** One key for `in_progress`, `In Progress` and `IN-PROGRESS`. */
export const statusKey = memoized((name): string => wordsOf(name).join("") || name);

export function kindOfName(name: string): ColumnKind | undefined {
  const key = statusKey(name);
  return KINDS.find(([, names]) => names.has(key))?.[0];
}

/** A status of a foreign log, with what its transitions tell of its place. */
export interface SeenStatus {
  /** As it was first spelt. */
  name: string;
  known: ColumnKind | undefined;
  /** Where tasks have gone from it, in the order in which that was first seen. */
  next: Set<SeenStatus>;
}

/** In the order that tasks pass through them, with the ends last. A move back, such as a retry, does not count. */
export function inBoardOrder(seen: Iterable<SeenStatus>): SeenStatus[] {
  const statuses = [...seen];
  const isStart = (status: SeenStatus): boolean =>
    status.known ? status.known === "ready" : status.next.size > 0 && !statuses.some(({ next }) => next.has(status));
  const visited = new Set<SeenStatus>();
  const flow: SeenStatus[] = [];
  const visit = (status: SeenStatus): void => {
    if (visited.size === visited.add(status).size) return;
    status.next.forEach(visit);
    flow.unshift(status);
  };
  [...statuses.filter(isStart), ...statuses].forEach(visit);

  // A status on the way stands where the flow puts it, whatever it is called.
  const groupOf = (status: SeenStatus): number => {
    const kind = isStart(status) ? "ready" : (status.known ?? (status.next.size > 0 ? "active" : "other"));
    return ORDER.indexOf(kind === "review" ? "active" : kind);
  };
  return flow.sort((a, b) => groupOf(a) - groupOf(b));
}
