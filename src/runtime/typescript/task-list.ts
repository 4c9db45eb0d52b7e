import { FleetError, UsageError } from "./errors.js";
import { sameJson } from "./json-value.js";
import type { TaskBoard } from "./task-board.js";
import { offsetOf } from "./task-graph.js";
import type { Definition } from "./task-index.js";
import { holderOf, type TaskRecord, type TaskRules } from "./task-rules.js";
import type { Task, TaskFilter } from "./tasks-api.js";

/** From this many definitions up, reading the whole catalogue is quicker than reading each. */
const MANY = 64;

interface Row {
  offset: number;
  definition: Definition;
  /** Undefined while its file cannot be read. */
  record: TaskRecord | undefined;
}

/** Every task of a board, by its own file. The hints only say which files to read again. A board has one of these. */
export class TaskList {
  /** Rises whenever `select` may give something else. */
  version = 0;
  /** The files that cannot be read, by key. Their tasks are left out. */
  readonly problems = new Map<string, FleetError>();
  private readonly board: TaskBoard;
  /** In the order of the catalogue. */
  private readonly rows = new Map<string, Row>();
  private lapsed = new Set<string>();

  constructor(board: TaskBoard) {
    this.board = board;
  }

  /** `also` names tasks whose files may have been changed by hand, which leaves no hint. */
  refresh(also: Iterable<string> | "all" = []): void {
    const { index } = this.board;
    index.refresh();
    const { graph, touched } = index;
    if (!touched) {
      this.rows.clear();
      this.problems.clear();
      this.version++;
    }
    const redefined = touched ? [...touched] : graph.keys();
    this.define(redefined);
    index.touched = new Set();

    const inDoubt = graph.invocations("u").flatMap((invocation) => graph.keysOf("u", invocation));
    const keys =
      also === "all" ? this.rows.keys() : new Set([...redefined, ...inDoubt, ...this.problems.keys(), ...also]);
    for (const key of keys) this.reread(key);

    const holders = new Set(Array.from(this.rows.values(), ({ record }) => record && holderOf(record)));
    const lapsed = [...holders].filter((holder): holder is string => !!holder && !this.board.isAlive(holder));
    if (!sameJson(lapsed, [...this.lapsed])) this.version++;
    this.lapsed = new Set(lapsed);
  }

  /** The tasks of which the index believes something else than their files said. */
  misled(): string[] {
    return [...this.rows].filter(([key, { record }]) => record && this.board.isMisled(key, record)).map(([key]) => key);
  }

  select(fits: (task: Task) => boolean = () => true): Task[] {
    const { board } = this;
    const done = new Set<string>();
    for (const { definition, record } of this.rows.values()) {
      if (record && board.rules.kindOf(record.status) === "done") done.add(definition.id);
    }
    return [...this.rows.values()].flatMap(({ definition, record }) => {
      if (!record) return [];
      const blockedBy = (definition.dependsOn ?? []).filter((id) => !done.has(id));
      const task = board.taskOf(definition, record, blockedBy, this.lapsed.has(holderOf(record) ?? ""));
      return fits(task) ? [task] : [];
    });
  }

  private define(keys: readonly string[]): void {
    const { index, store, cataloguePath } = this.board;
    const whole = keys.length >= MANY ? (store.readPart(cataloguePath, 0) ?? undefined) : undefined;
    const rows = keys.flatMap((key): [string, Row][] => {
      const [entry, definition] = [index.graph.entry(key), index.definition(key, whole)];
      return entry && definition ? [[key, { offset: offsetOf(entry), definition, record: undefined }]] : [];
    });
    for (const [key, row] of rows.sort(([, a], [, b]) => a.offset - b.offset)) this.rows.set(key, row);
  }

  private reread(key: string): void {
    const row = this.rows.get(key);
    if (!row) return;
    const before = [row.record, this.problems.get(key)?.message];
    try {
      row.record = this.board.record(row.definition.id);
      this.problems.delete(key);
    } catch (error) {
      if (!(error instanceof FleetError)) throw error;
      row.record = undefined;
      this.problems.set(key, error);
    }
    if (!sameJson(before, [row.record, this.problems.get(key)?.message])) this.version++;
  }
}

export function taskFilter(rules: TaskRules, { status, assignee, ready, ids }: TaskFilter): (task: Task) => boolean {
  const statuses = status === undefined ? undefined : [status].flat();
  const unknown = statuses?.find((name) => rules.kindOf(name) === undefined);
  if (unknown !== undefined) {
    const known = rules.settings.statuses.map(({ name }) => name).join(", ");
    throw new UsageError(`There is no status ${JSON.stringify(unknown)}. There are: ${known}.`);
  }
  const wanted = ids && new Set([ids].flat());
  return (task) =>
    (statuses?.includes(task.status) ?? true) &&
    (wanted?.has(task.id) ?? true) &&
    (assignee === undefined || task.assignee === assignee) &&
    (ready === undefined || task.ready === ready);
}

export type TaskCounts = {
  text: string;
  total: number;
  ready: number;
  blocked: number;
  /** By status, in the spec's order. */
  counts: Record<string, number>;
};

/** For a run's summary, and the last line of a listing. */
export function countTasks(rules: TaskRules, tasks: readonly Task[]): TaskCounts {
  const count = (fits: (task: Task) => boolean) => tasks.filter(fits).length;
  const counts = rules.settings.statuses.map(({ name }) => [name, count((task) => task.status === name)] as const);
  const ready = count((task) => task.ready);
  const blocked = count((task) => rules.kindOf(task.status) === "ready") - ready;
  const parts = counts.filter(([, number]) => number > 0).map(([name, number]) => `${number} ${name}`);
  const waiting = blocked > 0 ? `; ${ready} ready, ${blocked} blocked` : "";
  const text = `Tasks: ${parts.join(", ") || "none"}${waiting}`;
  return { text, total: tasks.length, ready, blocked, counts: Object.fromEntries(counts) };
}
