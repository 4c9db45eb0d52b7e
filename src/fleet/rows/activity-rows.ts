import { join } from "node:path";
import { countOf } from "../../base/quantities.js";
import { quoteValue } from "../../log/query/edit-query.js";
import { holderText, livenessText, type Lock, lockAdvice, lockAgeText } from "../locks/lock.js";
import type { Invocation } from "../state/snapshot.js";
import { pagedRows } from "./paging.js";
import type { Address, Row, View } from "./row.js";
import { agoText, timeText } from "./wording.js";

const STATUSES = {
  failed: { icon: "error", mark: "error", since: "Failed" },
  lost: { icon: "debug-disconnect", mark: "warning", since: "It logged no end, and was last heard from" },
  running: { icon: "play-circle", mark: undefined, since: "Started" },
  silent: { icon: "question", mark: undefined, since: "It logged no end, and was last heard from" },
} as const;
const ORDER = Object.keys(STATUSES);

/** `1 failed`, `2 running`. */
export function activityFacts(invocations: readonly Invocation[]): string[] {
  return ORDER.flatMap((status) => {
    const count = invocations.filter((invocation) => invocation.status === status).length;
    return count > 0 ? [`${count} ${status}`] : [];
  });
}

export function agentsRow({ snapshot: { invocations } }: View): Row {
  return {
    address: { kind: "agents" },
    label: "Agents",
    facts: invocations.length === 0 ? ["none running"] : activityFacts(invocations),
    details: ["The agents that are running, and those that failed in the current run."],
    icon: "organization",
    children: "shown",
  };
}

export function invocationRows(view: View, parent: Address): Row[] {
  const invocations = view.snapshot.invocations.toSorted(
    (a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status) || (a.time ?? 0) - (b.time ?? 0),
  );
  return pagedRows(parent, invocations, { row: (item) => invocationRow(view, item), name: ({ agent }) => agent });
}

function invocationRow({ now }: View, { id, agent, run, status, time, error }: Invocation): Row {
  const { icon, mark, since } = STATUSES[status];
  return {
    address: { kind: "invocation", name: id },
    label: agent,
    facts: [error ? `${status}: ${error}` : status, ...(time === undefined ? [] : [agoText(time, now)])],
    details: [
      run === undefined ? agent : `${agent}, in run ${run}`,
      ...(time === undefined ? [] : [`${since} ${timeText(time)}`]),
      ...(error ? [error] : []),
    ],
    icon,
    mark,
    query: `agent:${quoteValue(agent)}${run === undefined ? "" : ` run:${quoteValue(run)}`}`,
  };
}

export function locksRow({ snapshot: { locks } }: View): Row {
  const stale = locks.filter((lock) => lock.stale).length;
  return {
    address: { kind: "locks" },
    label: "Locks",
    facts: locks.length === 0 ? ["none"] : [countOf(locks.length, "lock"), ...(stale > 0 ? [`${stale} stale`] : [])],
    details: ["The locks in the fleet's folder. A healthy commit holds one for about a millisecond."],
    icon: locks.length === 0 ? "unlock" : "lock",
    mark: stale > 0 ? "warning" : undefined,
    children: "shown",
  };
}

export function lockRows(view: View, parent: Address): Row[] {
  return pagedRows(parent, view.snapshot.locks, { row: (lock) => lockRow(view, lock), name: ({ lock }) => lock });
}

function lockRow({ outline, now }: View, lock: Lock): Row {
  const isFile = lock.form !== "token" && lock.form !== "directory";
  return {
    address: { kind: "lock", path: lock.lock },
    label: lock.file === "." ? lock.lock : lock.file,
    facts: [livenessText(lock), holderText(lock), lockAgeText(lock, now)],
    details: [lock.lock, `Held by ${holderText(lock)} since ${timeText(lock.since)}`, lockAdvice(lock)],
    icon: "lock",
    mark: lock.stale ? "warning" : undefined,
    place: isFile ? { file: join(outline.root, lock.lock) } : undefined,
    lock,
  };
}
