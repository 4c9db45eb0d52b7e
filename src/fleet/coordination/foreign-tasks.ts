import { countOf } from "../../base/quantities.js";
import type { LogEntry, LogEvent } from "../../log/read-events.js";
import { clipped } from "../views/stretch.js";
import { kindOfName, type SeenStatus, statusKey } from "./foreign-statuses.js";
import { type Transition, type TransitionFields, transitionOf } from "./foreign-transition.js";

export const MAX_TASKS = 200_000;
export const MAX_STATUSES = 40;
const MAX_MOVES = 50;
const MAX_RUNS = 500;

export interface ForeignMove {
  from: SeenStatus | undefined;
  to: SeenStatus;
  agent: string | undefined;
  time: number | undefined;
  line: number;
  offset: number;
  length: number;
}

export interface ForeignTask {
  id: string;
  idField: string;
  title: string | undefined;
  error: string | undefined;
  attempts: number;
  /** The latest, in the order in which they happened. Never empty. */
  moves: ForeignMove[];
  earlier: number;
}

/** The tasks that a log's transitions add up to. */
export class ForeignTasks {
  /** The one that moved last comes last. */
  readonly tasks = new Map<string, ForeignTask>();
  readonly statuses = new Map<string, SeenStatus>();
  readonly runs = new Set<string>();
  /** The fields in which a whole transition has given its new status. */
  private readonly provenFields = new Set<string>();
  private hasNamedTasks = false;
  private isGuesswork = false;
  private unreadable = 0;
  private firstUnreadable = 0;
  private forgotten = 0;
  private unplaced = 0;

  /** With a `run`, the transitions of other runs are left out. */
  constructor(
    private readonly run?: string,
    private readonly fields?: TransitionFields,
  ) {}

  /** Whether any record has said both where a task came from and where it went. */
  get hasTransitions(): boolean {
    return this.provenFields.size > 0;
  }

  get notices(): string[] {
    const { unreadable, firstUnreadable, forgotten, unplaced } = this;
    return [
      unreadable > 0 &&
        `${countOf(unreadable, "line")} could not be read (${unreadable > 1 ? "the first is " : ""}line ${firstUnreadable}), so a task may have moved further than is shown.`,
      forgotten > 0 &&
        `A board holds ${countOf(MAX_TASKS, "task")}. The ${forgotten.toLocaleString("en-US")} that moved longest ago are left out.`,
      unplaced > 0 &&
        `A board has at most ${MAX_STATUSES} columns, so ${countOf(unplaced, "transition")} could not be placed. Check the fields.`,
    ].filter((notice) => notice !== false);
  }

  add(entry: LogEntry): void {
    if (entry.kind !== "event") {
      if (this.unreadable++ === 0) this.firstUnreadable = entry.line;
      return;
    }
    const transition = transitionOf(entry, this.fields);
    if (!transition || !this.isBelievable(transition)) return;
    // `job_id` can pass for both the run and the task.
    const run = entry.sources[2]?.path === transition.taskField ? undefined : entry.run;
    if (run !== undefined) this.noteRun(run);
    if (this.run === undefined || run === this.run) this.move(transition, entry);
  }

  /**
   * A tool call has a task and a `status` too, and a phase has an `id`, `from` and `to`. Such records move tasks only in
   * a log that has nothing better.
   */
  private isBelievable({ isBare, isNamed, toField, task, to }: Transition): boolean {
    if (!isNamed && (isBare || this.hasNamedTasks)) return false;
    if (!isBare) {
      if (this.isGuesswork && (isNamed || !this.hasTransitions)) this.startOver();
      this.provenFields.add(toField);
      this.hasNamedTasks ||= isNamed;
      this.isGuesswork = !isNamed;
      return true;
    }
    const kind = kindOfName(to);
    if (kind === "ready" && !this.tasks.has(task)) return true;
    const isPlainStatus = /(^|\.)(status|state)$/i.test(toField);
    if (this.hasTransitions) return this.provenFields.has(toField) && !isPlainStatus;
    this.isGuesswork ||= kind !== undefined && isPlainStatus;
    return kind !== undefined;
  }

  private startOver(): void {
    this.tasks.clear();
    this.statuses.clear();
  }

  private noteRun(run: string): void {
    if (this.runs.add(run).size > MAX_RUNS) this.runs.delete(this.runs.values().next().value!);
  }

  private move(transition: Transition, { time, line, offset, length }: LogEvent): void {
    const { task: id, taskField: idField, agent, title, error } = transition;
    const task = this.tasks.get(id) ?? { id, idField, title, error, attempts: 0, moves: [], earlier: 0 };
    const last = task.moves.at(-1);
    const from = transition.from === undefined ? last?.to : this.status(transition.from);
    const to = this.status(transition.to);
    if (!to) return void this.unplaced++;
    if (from !== to) from?.next.add(to);
    if (to.known === "active" && from?.known !== "active") task.attempts++;
    if (title !== undefined) task.title = clipped(title);

    // Writers that buffer put lines out of order. A move that follows on from the last one is later whatever its clock says.
    const before =
      from === last?.to ? task.moves.length - 1 : task.moves.findLastIndex((move) => !(move.time! > time!));
    task.moves.splice(before + 1, 0, { from, to, agent, time, line, offset, length });
    if (task.moves.at(-1) !== last) task.error = error && clipped(error);
    if (task.moves.length > MAX_MOVES) task.earlier += task.moves.splice(0, 1).length;
    this.tasks.delete(id);
    if (this.tasks.set(id, task).size > MAX_TASKS) this.forgetOldest();
  }

  private status(name: string): SeenStatus | undefined {
    const key = statusKey(name);
    if (!this.statuses.has(key) && this.statuses.size < MAX_STATUSES) {
      this.statuses.set(key, { name, known: kindOfName(name), next: new Set() });
    }
    return this.statuses.get(key);
  }

  /** A tenth at a time, since finding a map's first key passes over all that were deleted before it. */
  private forgetOldest(): void {
    for (const id of this.tasks.keys()) {
      if (this.tasks.size <= MAX_TASKS * 0.9) return;
      this.tasks.delete(id);
      this.forgotten++;
    }
  }
}
