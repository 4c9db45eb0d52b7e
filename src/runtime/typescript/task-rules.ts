import { IllegalMoveError } from "./illegal-move.js";
import type { MoveReason } from "./tasks-api.js";
import { type StatusKind, TASKS_FORMAT, type TasksSettings } from "./tasks-settings.js";

/** The content of a task's file. */
export interface TaskRecord {
  format: number;
  id: string;
  status: string;
  reason: MoveReason | null;
  assignee: string | null;
  invocation: string | null;
  /** Where it goes when its lease ends. Null unless it is under one. */
  returnsTo: string | null;
  lastAssignee: string | null;
  attempts: number;
  progress: number | null;
  note: string | null;
  result: unknown;
  error: string | null;
  updatedAt: string | null;
}

const UNASSIGNED = { assignee: null, invocation: null, returnsTo: null };

/** The invocation that has the task under a lease. A file that names none has lost its holder. */
export function holderOf(record: TaskRecord): string | null {
  return record.returnsTo === null ? null : (record.invocation ?? "-");
}

/** What each move does to a task. It knows nothing of files, or of who is asking. */
export class TaskRules {
  readonly settings: TasksSettings;

  constructor(settings: TasksSettings) {
    this.settings = settings;
  }

  /** `stored` is undefined for a task that has never moved. A file that was edited by hand may lack keys. */
  recordOf(id: string, stored: unknown): TaskRecord {
    const { initial } = this.settings;
    const record: TaskRecord = {
      format: TASKS_FORMAT,
      id,
      status: initial,
      reason: null,
      ...UNASSIGNED,
      lastAssignee: null,
      attempts: 0,
      progress: null,
      note: null,
      result: null,
      error: null,
      updatedAt: null,
      ...(stored as Partial<TaskRecord> | undefined),
    };
    const kind = this.kindOf(record.status);
    if (kind === "active") return { ...record, returnsTo: record.returnsTo ?? initial };
    return kind === "review" ? record : { ...record, ...(kind === "ready" ? UNASSIGNED : { returnsTo: null }) };
  }

  kindOf(status: string): StatusKind | undefined {
    return this.settings.statuses.find(({ name }) => name === status)?.kind;
  }

  ofKind(...kinds: StatusKind[]): string[] {
    return this.settings.statuses.filter(({ kind }) => kinds.includes(kind)).map(({ name }) => name);
  }

  /** The first status of a kind that the task may move to. `verb` is for the refusal: "be completed". */
  nextOfKind(record: TaskRecord, kind: StatusKind, verb: string): string {
    const to = this.legalFrom(record).find((status) => this.kindOf(status) === kind);
    if (to === undefined) throw this.refusal(record, null, verb);
    return to;
  }

  requireLegal(record: TaskRecord, to: string): void {
    if (!this.legalFrom(record).includes(to)) throw this.refusal(record, to, `move to ${String(to)}`);
  }

  refusal(record: TaskRecord, to: string | null, verb: string): IllegalMoveError {
    const refusal = `Task ${JSON.stringify(record.id)} is ${record.status}, and cannot ${verb}.`;
    return new IllegalMoveError(refusal, { from: record.status, to, legal: this.legalFrom(record) });
  }

  claimed(record: TaskRecord, assignee: string, invocation: string): TaskRecord {
    const taken = { ...record, reason: "claimed" as const, assignee, invocation, returnsTo: record.status };
    if (this.kindOf(record.status) === "review") return taken;
    return { ...taken, status: this.nextOfKind(record, "active", "be claimed"), attempts: record.attempts + 1 };
  }

  moved(record: TaskRecord, status: string, reason: MoveReason, note: string | null): TaskRecord {
    const kind = this.kindOf(status);
    if (kind === "ready") return this.returned({ ...record, returnsTo: status }, reason, note);
    const wasActive = this.kindOf(record.status) === "active";
    const returnsTo = kind !== "active" ? null : wasActive ? record.returnsTo : this.settings.initial;
    return { ...record, status, reason, note, returnsTo, ...(kind === "done" && { error: null }) };
  }

  /** Back to where it was claimed from, whatever moves the spec lists. Only a review keeps what was handed in. */
  returned(record: TaskRecord, reason: MoveReason, note: string | null): TaskRecord {
    const status = record.returnsTo ?? this.settings.initial;
    const work = this.kindOf(status) === "ready" && { progress: null, result: null };
    return {
      ...record,
      status,
      reason,
      note,
      ...UNASSIGNED,
      lastAssignee: record.assignee ?? record.lastAssignee,
      ...work,
    };
  }

  /** After an attempt that came to nothing: back to the board, or failed if it was the last. */
  givenUp(record: TaskRecord, reason: MoveReason, error: string | null): TaskRecord {
    const { maxAttempts = Infinity } = this.settings;
    const [failed] = this.ofKind("failed");
    const isLast = record.attempts >= maxAttempts && this.kindOf(record.status) === "active";
    if (isLast && failed !== undefined)
      return { ...this.moved(record, failed, reason, record.note), invocation: null, error };
    return { ...this.returned(record, reason, record.note), error };
  }

  expired(record: TaskRecord): TaskRecord {
    return this.givenUp(record, "expired", `${record.assignee ?? "Its assignee"} stopped before it had finished.`);
  }

  private legalFrom({ status }: TaskRecord): string[] {
    return this.settings.statuses.find(({ name }) => name === status)?.next ?? [];
  }
}
