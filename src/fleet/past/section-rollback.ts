// A task or the phase is not put back byte for byte: the board must make sense afterwards, and its views must be told.
import { posix } from "node:path";
import { decodeText } from "../../base/decode-text.js";
import type { Written } from "../../runtime/typescript/api.js";
import type { Author } from "../../runtime/typescript/event.js";
import { VersionConflictError } from "../../runtime/typescript/errors.js";
import { getOwn, jsonText } from "../../runtime/typescript/json-value.js";
import type { Manifest } from "../../runtime/typescript/manifest.js";
import { PHASE_CHANGED, PHASE_PIECE } from "../../runtime/typescript/phases-settings.js";
import { encodeValue, openSlot } from "../../runtime/typescript/piece-format.js";
import type { PieceType } from "../../runtime/typescript/piece-type.js";
import type { Announcement, Store } from "../../runtime/typescript/store.js";
import { doubtTasks } from "../../runtime/typescript/task-hints.js";
import { taskKey } from "../../runtime/typescript/task-id.js";
import { holderOf, type TaskRecord, TaskRules } from "../../runtime/typescript/task-rules.js";
import { TASK_MOVED, TASKS_PIECE, type TasksSettings } from "../../runtime/typescript/tasks-settings.js";
import { orNothing } from "../../log/cache-entries.js";
import { tasksSettings } from "../../spec/sections/tasks.js";
import { BoardReader } from "../coordination/tasks.js";
import type { RollbackStep } from "./rollback-plan.js";
import type { Past, Target } from "./target.js";

const NOTE = "Rolled back.";

/** What a section's file becomes in place of its old content. Undefined for a piece that the spec declares. */
export function restoredContent(
  past: Past,
  { piece }: Target,
  old: Buffer | null,
  now: Buffer | null,
): Buffer | undefined {
  if (piece?.name === PHASE_PIECE) return old ?? printed(JSON.parse(piece.initial!));
  if (piece?.name !== TASKS_PIECE) return undefined;
  const [then, current] = [old, now].map((bytes) =>
    bytes ? parsed<Partial<TaskRecord>>(decodeText(bytes)) : undefined,
  );
  const rules = new TaskRules(tasksSettings(past.spec!)!);
  const record = rules.recordOf(then?.id ?? current?.id ?? "", then);
  if (holderOf(record) === null) return printed(record);
  // Whoever held it then has gone on since, so that attempt will never end.
  const attempts = rules.kindOf(record.status) === "active" ? Math.max(0, record.attempts - 1) : record.attempts;
  return printed({ ...rules.returned(record, "released", NOTE), attempts });
}

/** Why the board would make no sense after these steps: a task would be under way before one that it depends on is done. */
export function boardObstacle(manifest: Manifest, root: string, steps: readonly RollbackStep[]): string | undefined {
  const moves = steps.filter(({ piece }) => piece === TASKS_PIECE);
  if (!moves[0]) return undefined;
  const rules = new TaskRules(manifest.sections!.tasks as TasksSettings);
  const reader = new BoardReader({ manifest, root, run: moves[0].run });
  reader.refresh();
  const tasks = new Map(reader.tasks().map((task) => [task.id, task]));
  const restored = new Map(moves.map(({ name, after }) => [name, parsed<TaskRecord>(after)?.status]));
  const statusOf = (id: string): string => restored.get(taskKey(id)) ?? tasks.get(id)?.status ?? "";

  for (const { id, dependsOn } of tasks.values()) {
    if (["ready", "failed"].includes(rules.kindOf(statusOf(id)) ?? "")) continue;
    const isTouched = (other: string): boolean => restored.has(taskKey(id)) || restored.has(taskKey(other));
    const undone = dependsOn.find((other) => isTouched(other) && rules.kindOf(statusOf(other)) !== "done");
    if (undone !== undefined)
      return `Task ${id} would be ${statusOf(id)} while ${undone}, which it depends on, is not done.`;
  }
  return undefined;
}

/** Commits a step on a task or the phase, with the event that a move has. */
export async function commitSectionStep(
  store: Store,
  type: PieceType,
  author: Author,
  step: RollbackStep,
  ifVersion: number,
): Promise<Written> {
  const { piece, name, run, rev: restored } = step;
  const file = type.fileOf(run, name);
  const value: unknown = JSON.parse(step.after);

  const { rev } = await store.commit(file, author, ({ content, head }) => {
    const version = getOwn(head.pieces, piece)?.version ?? 0;
    if (version !== ifVersion) throw new VersionConflictError(step.label, ifVersion, version);
    // The next claim finds the doubt, and waits for this lock to look at the file.
    if (name !== undefined) doubtTasks(store, posix.dirname(posix.dirname(file.path)), [name]);
    return {
      piece,
      op: "rollback",
      restored,
      status: "complete",
      content: openSlot(type.spec, file.path, null, true).replacedBy(encodeValue(type.spec, value, type.validate)),
      announces: announcementOf(step),
      patch: () => orNothing(() => openSlot(type.spec, file.path, content, false).patchTo?.(value)),
    };
  });
  return { version: rev };
}

function announcementOf({ piece, before, after }: RollbackStep): Announcement {
  if (piece === PHASE_PIECE) {
    const [from = null, to] = [before, after].map((text) => parsed<{ phase: string }>(text)?.phase);
    return { type: PHASE_CHANGED, payload: { from, to, note: NOTE } };
  }
  const { id: task, status: to, assignee, attempts: attempt } = parsed<TaskRecord>(after)!;
  const from = parsed<TaskRecord>(before)?.status ?? null;
  return { type: TASK_MOVED, payload: { task, from, to, reason: "set", assignee, attempt, note: NOTE } };
}

function parsed<Value>(text: string): Value | undefined {
  return orNothing(() => JSON.parse(text) as Value);
}

function printed(value: unknown): Buffer {
  return Buffer.from(`${jsonText(value, 2)}\n`);
}
