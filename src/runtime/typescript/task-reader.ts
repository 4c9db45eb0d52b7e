import type { WaitOptions, WatchOptions } from "./api.js";
import { changesOf, firstFitting, type Source } from "./changes.js";
import { contentHash } from "./content-hash.js";
import { OPERATOR_AGENT } from "./event.js";
import type { LayerContext } from "./layer.js";
import { requireRight, type Stored } from "./piece-reader.js";
import type { TaskBoard } from "./task-board.js";
import { doubtTasks, hintsPath } from "./task-hints.js";
import { requireTaskId, taskKey } from "./task-id.js";
import { taskFilter, type TaskList } from "./task-list.js";
import type { ReadableTasks, Task, TaskFilter } from "./tasks-api.js";
import { TASKS_PIECE } from "./tasks-settings.js";
import { letOthersRun, promised } from "./turns.js";

/** A lease ends with no change to any file, so a waiter also looks this often. */
const LONGEST_PAUSE_MS = 250;

/** The reading half of `me.tasks`. */
export class TaskReader implements ReadableTasks {
  protected readonly board: TaskBoard;
  protected readonly context: LayerContext;
  private readonly all: TaskList;

  constructor(board: TaskBoard, all: TaskList, context: LayerContext) {
    this.board = board;
    this.all = all;
    this.context = context;
  }

  async get(id: string): Promise<Task | null> {
    this.require("read");
    const { board, context } = this;
    const key = taskKey(requireTaskId(id));
    await letOthersRun();
    board.index.refresh();
    const definition = board.index.definition(key);
    if (!definition) return null;
    // Through the piece, so that the read is logged and a result can be traced to the agent that used it.
    const piece = context.value(TASKS_PIECE, key);
    if (await piece.exists()) await piece.read();
    const record = board.record(id);
    this.correct(() => (board.isMisled(key, record) ? [key] : []));
    return board.taskOf(definition, record, board.blockersOf(definition), board.hasLapsed(record));
  }

  async list(filter: TaskFilter = {}): Promise<Task[]> {
    this.require("read");
    const fits = taskFilter(this.board.rules, filter);
    await letOthersRun();
    this.all.refresh("all");
    this.correct(() => this.all.misled());
    return this.selected(fits);
  }

  watch(options: TaskFilter & WatchOptions = {}): AsyncIterableIterator<Task[]> {
    const { source, load } = this.listing(options);
    const first = options.includeCurrent ? undefined : load().version;
    return changesOf(source, ({ version }) => version !== first, options.signal) as AsyncIterableIterator<Task[]>;
  }

  async waitFor(
    predicate: (tasks: Task[]) => unknown = (tasks) => tasks.length > 0,
    options: TaskFilter & WaitOptions = {},
  ): Promise<Task[]> {
    let offered: unknown;
    const fits = (tasks: unknown) => tasks !== offered && predicate((offered = tasks) as Task[]);
    return (await firstFitting(this.listing(options).source, fits, options)) as Task[];
  }

  protected require(right: "read" | "write"): void {
    requireRight(this.context.address(TASKS_PIECE), right);
  }

  /** Wakes when the board may have changed. */
  protected source(subject: string, load: () => Stored): Source {
    const { store, index, cataloguePath, rules } = this.board;
    return {
      subject,
      ended: this.context.invocation.signal,
      subscribe: (onChange) => {
        const timer = setInterval(onChange, Math.min(LONGEST_PAUSE_MS, rules.settings.leaseMs / 4));
        const stops = [cataloguePath, hintsPath(index.folder)].map((path) => store.watch(path, onChange));
        return () => [() => clearInterval(timer), ...stops].forEach((stop) => stop());
      },
      load: () => promised(load),
      valueOf: (stored) => stored.value,
      delivered: () => undefined,
    };
  }

  /** The tasks that fit, with a version that rises only when they change. */
  private listing(filter: TaskFilter): { source: Source; load: () => Stored } {
    this.require("read");
    const fits = taskFilter(this.board.rules, filter);
    let stored: Stored = { value: undefined, version: 0, status: null };
    let seen: number | undefined;
    const load = () => {
      this.all.refresh(seen === undefined ? "all" : []);
      if (this.all.version === seen) return stored;
      const value = this.selected(fits);
      const stamp = contentHash(JSON.stringify(value));
      if (stamp !== stored.stamp) stored = { value, stamp, version: stored.version + 1, status: null };
      seen = this.all.version;
      return stored;
    };
    return { source: this.source("the tasks", load), load };
  }

  private selected(fits: (task: Task) => boolean): Task[] {
    for (const problem of this.all.problems.values()) throw problem;
    return this.all.select(fits);
  }

  /** A writer that sees a file which was changed with no hint has the next claim look at it. */
  private correct(misled: () => string[]): void {
    const { store, index } = this.board;
    const { agent } = this.context.invocation.author;
    const mayWrite = agent === OPERATOR_AGENT || this.context.address(TASKS_PIECE).type.spec.writers.includes(agent);
    if (mayWrite) doubtTasks(store, index.folder, misled());
  }
}
