import { cloneJson } from "./json-value.js";
import { peekJson } from "./layer-commit.js";
import type { PieceType } from "./piece-type.js";
import type { RecordFile } from "./record-lines.js";
import type { Store } from "./store.js";
import { NONE } from "./task-graph.js";
import { holderField } from "./task-hints.js";
import { taskKey } from "./task-id.js";
import { type Definition, TaskIndex } from "./task-index.js";
import { holderOf, type TaskRecord, TaskRules } from "./task-rules.js";
import type { Task } from "./tasks-api.js";
import { CATALOGUE_PIECE, TASKS_FORMAT, TASKS_PIECE, type TasksSettings } from "./tasks-settings.js";

export interface BoardSource {
  store: Store;
  type(piece: string): PieceType;
  onCorrupt?: RecordFile["onCorrupt"];
  onUnparsed?: RecordFile["onUnparsed"];
}

/** One run's board, as anybody may read it: with no lock, and writing nothing. */
export class TaskBoard {
  readonly store: Store;
  readonly rules: TaskRules;
  readonly index: TaskIndex;
  readonly cataloguePath: string;
  /** The tasks that calls on this handle are trying for, so that others need not queue for the same. */
  readonly sought = new Set<string>();
  private readonly items: PieceType;
  private readonly run: string;

  constructor(settings: TasksSettings, source: BoardSource, run: string) {
    const { store, onCorrupt, onUnparsed } = source;
    const type = source.type(CATALOGUE_PIECE);
    this.store = store;
    this.rules = new TaskRules(settings);
    this.cataloguePath = type.fileOf(run, undefined).path;
    this.index = new TaskIndex(
      store,
      { path: this.cataloguePath, type, format: TASKS_FORMAT, onCorrupt, onUnparsed },
      settings,
    );
    this.items = source.type(TASKS_PIECE);
    this.run = run;
  }

  /** The keys of the tasks that have a file. */
  storedKeys(): string[] {
    return this.items.namesIn(this.store, this.run);
  }

  record(id: string): TaskRecord {
    const { path } = this.items.fileOf(this.run, taskKey(id));
    return this.rules.recordOf(id, peekJson(this.store, this.items, path, TASKS_FORMAT));
  }

  /** Whether some call, here or in another process, seems to be about to take or change the task. */
  isContested(key: string): boolean {
    return this.sought.has(key) || this.store.isBusy(this.items.fileOf(this.run, key).path);
  }

  isAlive(invocation: string): boolean {
    return this.store.isAlive(invocation, this.rules.settings.leaseMs);
  }

  hasLapsed(record: TaskRecord): boolean {
    const holder = holderOf(record);
    return holder !== null && !this.isAlive(holder);
  }

  /** By the dependencies' own files, not by the hints. */
  blockersOf({ dependsOn = [] }: Definition): string[] {
    return dependsOn.filter((id) => this.rules.kindOf(this.record(id).status) !== "done");
  }

  /** Whether the index believes, with no doubt, something other than this. */
  isMisled(key: string, record: TaskRecord): boolean {
    const entry = this.index.graph.entry(key);
    if (!entry || entry.doubter !== NONE) return false;
    const hinted = this.rules.settings.statuses[entry.status]?.name;
    return hinted !== record.status || entry.holder !== holderField(holderOf(record));
  }

  /** A task as callers see it. It shares nothing with its arguments. */
  taskOf(definition: Definition, stored: TaskRecord, blockedBy: string[], expired: boolean): Task {
    const record = expired ? this.rules.expired(stored) : stored;
    return {
      id: definition.id,
      description: definition.description ?? "",
      priority: definition.priority ?? 0,
      dependsOn: [...(definition.dependsOn ?? [])],
      blockedBy,
      input: cloneJson(definition.input ?? null),
      status: record.status,
      ready: this.rules.kindOf(record.status) === "ready" && blockedBy.length === 0,
      assignee: record.assignee,
      invocationId: record.invocation,
      held: record.returnsTo !== null,
      expired,
      lastAssignee: record.lastAssignee,
      reason: record.reason,
      attempts: record.attempts,
      progress: record.progress,
      note: record.note,
      result: cloneJson(record.result),
      error: record.error,
      addedBy: definition.agent ?? null,
      addedAt: definition.time ?? null,
      updatedAt: record.updatedAt,
    };
  }
}
