import type { WaitOptions, WatchOptions } from "./api.js";

/** Why a task last moved. `expired`: its assignee's heartbeat stopped. `abandoned`: its invocation ended first. */
export type MoveReason = "claimed" | "completed" | "failed" | "released" | "retried" | "expired" | "abandoned" | "set";

export interface Task<Status extends string = string, Input = unknown, Result = unknown> {
  id: string;
  description: string;
  /** Higher is claimed first. Among equals, the older is. */
  priority: number;
  dependsOn: string[];
  /** Those of `dependsOn` that are not done, or have not been added. */
  blockedBy: string[];
  input: Input;
  status: Status;
  /** Whether a plain `claim` would give it. */
  ready: boolean;
  /** The agent that has it, or that handed it in or finished it. */
  assignee: string | null;
  invocationId: string | null;
  /** Whether its assignee has it under a lease. */
  held: boolean;
  /** Its lease is over and it is shown as returned, which its file will say from the next claim on. */
  expired: boolean;
  /** Who had it before it last came back. */
  lastAssignee: string | null;
  reason: MoveReason | null;
  /** How often it has been claimed, not counting reviews. */
  attempts: number;
  /** From 0 to 1. */
  progress: number | null;
  note: string | null;
  result: Result | null;
  error: string | null;
  addedBy: string | null;
  addedAt: string | null;
  updatedAt: string | null;
}

/** `input` is required if the spec gives it a schema. */
export type NewTask<Input = unknown> = {
  id: string;
  description: string;
  /** They need not have been added yet. */
  dependsOn?: readonly string[] | undefined;
  priority?: number | undefined;
} & (unknown extends Input ? { input?: Input } : { input: Input });

export interface TaskFilter<Status extends string = string> {
  status?: Status | readonly Status[] | undefined;
  assignee?: string | undefined;
  ready?: boolean | undefined;
  ids?: readonly string[] | undefined;
}

export interface ClaimOptions<Status extends string = string> {
  id?: string | undefined;
  /** Takes a task in this status alone. A reviewer names the status of the review. */
  status?: Status | undefined;
}

export type WaitToClaimOptions<Status extends string = string> = ClaimOptions<Status> &
  Omit<WaitOptions, "allowPartial">;

export interface ReadableTasks<Status extends string = string, Input = unknown, Result = unknown> {
  get(id: string): Promise<Task<Status, Input, Result> | null>;
  /** In the order in which they were added. */
  list(filter?: TaskFilter<Status>): Promise<Task<Status, Input, Result>[]>;
  /** The list, each time that it changes. A slow consumer gets the latest, and skips the others. */
  watch(
    options?: TaskFilter<Status> & Omit<WatchOptions, "allowPartial">,
  ): AsyncIterableIterator<Task<Status, Input, Result>[]>;
  /** The first list that fits, starting with the present one. With no predicate, the first that is not empty. */
  waitFor(
    predicate?: (tasks: Task<Status, Input, Result>[]) => unknown,
    options?: TaskFilter<Status> & Omit<WaitOptions, "allowPartial">,
  ): Promise<Task<Status, Input, Result>[]>;
}

export interface WritableTasks<Status extends string = string, Input = unknown, Result = unknown> extends ReadableTasks<
  Status,
  Input,
  Result
> {
  /** False if the id exists. */
  add(task: NewTask<Input>): Promise<boolean>;
  /** False if it depends on that one already. */
  addDependency(id: string, dependsOn: string): Promise<boolean>;
  /** Takes that task, or the next that is ready, for as long as this invocation lives. Null if none is free. */
  claim(which?: string | ClaimOptions<Status>): Promise<Task<Status, Input, Result> | null>;
  /** Claims as soon as it can. With `untilIdle`, it gives null once no task is free and nobody else is at work. */
  waitToClaim(options?: WaitToClaimOptions<Status> & { untilIdle?: false }): Promise<Task<Status, Input, Result>>;
  waitToClaim(
    options: WaitToClaimOptions<Status> & { untilIdle: boolean },
  ): Promise<Task<Status, Input, Result> | null>;
  progress(
    id: string,
    report: number | { progress?: number | undefined; note?: string | undefined },
  ): Promise<Task<Status, Input, Result>>;
  /** With no result, it keeps the one that the task was handed in with. */
  complete(id: string, result?: Result): Promise<Task<Status, Input, Result>>;
  /** With `retry`, it returns to the board instead, while it has attempts left. */
  fail(id: string, error?: unknown, options?: { retry?: boolean | undefined }): Promise<Task<Status, Input, Result>>;
  /** Gives it back to the board. */
  release(id: string, options?: { note?: string | undefined }): Promise<Task<Status, Input, Result>>;
  setStatus(
    id: string,
    status: Status,
    options?: { note?: string | undefined; result?: Result | undefined },
  ): Promise<Task<Status, Input, Result>>;
  /** Puts a failed task back on the board, with all its attempts. Any writer may. */
  retry(id: string, options?: { note?: string | undefined }): Promise<Task<Status, Input, Result>>;
}

/** The board as Fleet State itself has it. A person may release anybody's task, so must be able to say whose. */
export interface Tasks extends WritableTasks {
  /** With `invocationId`, only if that invocation still has it. */
  release(id: string, options?: { note?: string | undefined; invocationId?: string | undefined }): Promise<Task>;
}
