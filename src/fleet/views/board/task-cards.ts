import { cutText } from "../../../base/cut-text.js";
import type { Task } from "../../../runtime/typescript/tasks-api.js";
import type { StatusSettings } from "../../../runtime/typescript/tasks-settings.js";
import { stretchOf, timeOf } from "../stretch.js";
import type { Card, Column, TaskDetail, TaskLink } from "./board-types.js";

const LONGEST_BODY = 20_000;
const LINKS = { from: 0, count: 50 };

type Statuses = readonly StatusSettings[];

/** Waiting tasks stand in the order in which they will be claimed, and finished ones the latest first. */
export function columnsOf(tasks: readonly Task[], statuses: Statuses): Column[] {
  const byStatus = new Map(statuses.map(({ name }) => [name, [] as Card[]]));
  for (const task of tasks) byStatus.get(task.status)?.push(cardOf(task, statuses));
  const isBlocked = ({ blockedBy }: Card): number => Number(blockedBy.length > 0);
  return statuses.map(({ name: status, kind }) => {
    const cards = byStatus.get(status)!;
    if (kind === "done" || kind === "failed") cards.sort((a, b) => (b.updatedAt ?? 0) - (a.updatedAt ?? 0));
    else cards.sort((a, b) => isBlocked(a) - isBlocked(b) || b.priority - a.priority);
    return { status, kind, cards };
  });
}

export function returnOf(task: Task, statuses: Statuses): Card["returned"] {
  const { expired, reason, held, lastAssignee, status } = task;
  const died = expired || reason === "expired";
  if (held || !(died || reason === "abandoned") || kindOf(status, statuses) === "failed") return null;
  return { from: lastAssignee, died };
}

export function taskDetail(id: string, tasks: readonly Task[], statuses: Statuses): TaskDetail | null {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const task = byId.get(id);
  if (!task) return null;
  const { status, held, invocationId, input, result, error, note, addedBy, dependsOn } = task;
  const kind = kindOf(status, statuses);
  const linkTo = (other: string): TaskLink => {
    const { status = null } = byId.get(other) ?? {};
    return { id: other, status, kind: kindOf(status, statuses) };
  };
  const bodies = Object.entries({ Error: error, Result: result, Input: input }).filter(
    ([, body]) => (body ?? null) !== null,
  );
  const needers = tasks.filter((other) => other.dependsOn.includes(id));
  return {
    card: cardOf(task, statuses),
    status,
    kind,
    facts: [
      ["Note", note ?? ""],
      ["Added by", addedBy ?? ""],
    ],
    bodies: bodies.map(([name, body]) => [
      name,
      cutText(typeof body === "string" ? body : JSON.stringify(body, null, 2), LONGEST_BODY),
    ]),
    dependsOn: stretchOf(dependsOn, LINKS, linkTo),
    neededBy: stretchOf(needers, LINKS, (other) => linkTo(other.id)),
    actions: held ? ["release"] : kind === "failed" ? ["retry"] : [],
    holder: held ? invocationId : null,
  };
}

function kindOf(status: string | null, statuses: Statuses): Column["kind"] {
  return statuses.find(({ name }) => name === status)?.kind ?? "other";
}

function cardOf(task: Task, statuses: Statuses): Card {
  const { id, description, assignee, priority, attempts, blockedBy, error, status } = task;
  const kind = kindOf(status, statuses);
  return {
    id,
    description,
    assignee,
    progress: kind === "active" || kind === "review" ? task.progress : null,
    priority,
    attempts,
    blockedBy: kind === "ready" ? blockedBy : [],
    returned: returnOf(task, statuses),
    error,
    updatedAt: timeOf(task.updatedAt ?? task.addedAt),
  };
}
