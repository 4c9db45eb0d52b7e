export const TASKS_PIECE = "@tasks";
export const CATALOGUE_PIECE = "@tasks/catalogue";
export const TASKS_FORMAT = 1;

export const TASK_ADDED = "task_added";
export const TASK_MOVED = "task_moved";
export const TASK_PROGRESSED = "task_progressed";

/** What a status means to the board, whatever the spec calls it. */
export type StatusKind = "ready" | "active" | "review" | "done" | "failed";

export interface StatusSettings {
  name: string;
  kind: StatusKind;
  next: string[];
}

export interface TasksSettings {
  /** In the spec's order. */
  statuses: StatusSettings[];
  initial: string;
  leaseMs: number;
  maxAttempts?: number;
  input?: unknown;
  result?: unknown;
}
