// A person's rollback of a task or the phase, by the runtime's rules.
import { decodeText } from "../../base/decode-text.js";
import { orNothing } from "../../base/or-nothing.js";
import type { Written } from "../../runtime/typescript/api.js";
import type { Author } from "../../runtime/typescript/event.js";
import { jsonText } from "../../runtime/typescript/json-value.js";
import type { Manifest } from "../../runtime/typescript/manifest.js";
import { phaseRestorer } from "../../runtime/typescript/phases-restorer.js";
import { PHASE_PIECE } from "../../runtime/typescript/phases-settings.js";
import type { PieceType } from "../../runtime/typescript/piece-type.js";
import { commitRestored, type Restorer } from "../../runtime/typescript/restorer.js";
import type { Store } from "../../runtime/typescript/store.js";
import { taskRestorer } from "../../runtime/typescript/task-restorer.js";
import { TaskRules } from "../../runtime/typescript/task-rules.js";
import { TASKS_PIECE, type TasksSettings } from "../../runtime/typescript/tasks-settings.js";
import { tasksSettings } from "../../spec/sections/tasks.js";
import { BoardReader } from "../coordination/tasks.js";
import type { RollbackStep } from "./rollback-plan.js";
import type { Past, Target } from "./target.js";

/** What a section's file becomes in place of its old content. Undefined for a piece that the spec declares. */
export function restoredContent(
  past: Past,
  { piece }: Target,
  old: Buffer | null,
  now: Buffer | null,
): Buffer | undefined {
  if (piece?.name === PHASE_PIECE) return old ?? printed(JSON.parse(piece.initial!));
  if (piece?.name !== TASKS_PIECE) return undefined;
  const [then, current] = [old, now].map((bytes) => (bytes ? parsed(decodeText(bytes)) : undefined));
  return printed(taskRestorer(new TaskRules(tasksSettings(past.spec!)!), () => []).restored(then, current));
}

/** Why the board would make no sense after these steps: a task would be under way before one that it depends on is done. */
export function boardObstacle(manifest: Manifest, root: string, steps: readonly RollbackStep[]): string | undefined {
  const moves = steps.filter(({ piece }) => piece === TASKS_PIECE);
  const values = new Map(moves.map(({ name, after }) => [name, parsed(after)]));
  return moves[0] && boardRestorer(manifest, root).obstacle!(moves[0].run, values);
}

/** Commits a step on a task or the phase, with the event that a move has. */
export function commitSectionStep(
  { manifest, root, store }: { manifest: Manifest; root: string; store: Store },
  type: PieceType,
  author: Author,
  { piece, name, run, rev, before, after }: RollbackStep,
  version: number,
): Promise<Written> {
  const restorer = piece === PHASE_PIECE ? phaseRestorer(type.spec.initial) : boardRestorer(manifest, root);
  const value = { now: parsed(before), then: parsed(after) };
  return commitRestored(store, author, restorer, { type, name, file: type.fileOf(run, name) }, { rev, version, value });
}

function boardRestorer(manifest: Manifest, root: string): Restorer {
  return taskRestorer(new TaskRules(manifest.sections!.tasks as TasksSettings), (run) => {
    const reader = new BoardReader({ manifest, root, run });
    reader.refresh();
    return reader.tasks();
  });
}

function parsed(text: string): unknown {
  return orNothing((): unknown => JSON.parse(text));
}

function printed(value: unknown): Buffer {
  return Buffer.from(`${jsonText(value, 2)}\n`);
}
