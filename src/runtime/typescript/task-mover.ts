import { CorruptStateError } from "./errors.js";
import { worked } from "./file-calls.js";
import type { LayerContext } from "./layer.js";
import { commitJson } from "./layer-commit.js";
import type { Announcement } from "./store.js";
import type { TaskBoard } from "./task-board.js";
import { NONE } from "./task-graph.js";
import { answerDoubt, doubtTasks, hintsPath } from "./task-hints.js";
import { taskKey } from "./task-id.js";
import type { Definition } from "./task-index.js";
import { holderOf, type TaskRecord } from "./task-rules.js";
import type { Task } from "./tasks-api.js";
import { TASK_MOVED, TASKS_FORMAT, TASKS_PIECE } from "./tasks-settings.js";

/** What a task becomes; undefined to leave it. It runs inside the task's lock, and may run again. */
export type Decision = (record: TaskRecord) => TaskRecord | undefined;
export type Telling = (before: TaskRecord, after: TaskRecord) => Announcement;

/** One invocation's changes to the tasks' files, each with the hints that keep the index true. */
export class TaskMover {
  private readonly board: TaskBoard;
  private readonly context: LayerContext;
  private readonly me: string;
  private hasClaimed = false;

  constructor(board: TaskBoard, context: LayerContext) {
    this.board = board;
    this.context = context;
    this.me = context.invocation.author.invocation;
  }

  /** Brings the index up to date, as only a writer may: it starts the hints and saves the table. */
  refresh(): void {
    const { index, store } = this.board;
    index.refresh();
    if (!index.isWhole) {
      doubtTasks(store, index.folder, this.board.storedKeys());
      store.append(hintsPath(index.folder), JSON.stringify({ whole: true }));
      index.refresh();
    }
    index.saveIfDue();
  }

  /** The task's record afterwards, if it changed. */
  async change(id: string, decide: Decision, tell: Telling = movement): Promise<TaskRecord | undefined> {
    const { index, rules, store } = this.board;
    const key = taskKey(id);
    const entry = index.graph.entry(key);
    // It is taken before the lock: by the time that is held, whoever raised this doubt has committed or never will.
    const seen = entry?.stamp ?? NONE;
    let outcome!: { record: TaskRecord; stamp: string };
    const edit = (stored: unknown) => {
      const before = rules.recordOf(id, stored);
      const decided = decide(before);
      outcome = { record: before, stamp: seen };
      if (!decided) return undefined;
      const record = { ...decided, updatedAt: timeAfter(before.updatedAt) };
      outcome = { record, stamp: doubtTasks(store, index.folder, [key], this.me) };
      return { value: record, announces: tell(before, record) };
    };
    await commitJson(this.context.address(TASKS_PIECE, key), edit, TASKS_FORMAT);
    // Without its answer the doubt stands, and a later claim looks at the file.
    const { record, stamp } = outcome;
    const isNews = stamp !== seen || entry?.doubter !== NONE || this.board.isMisled(key, record);
    if (isNews) worked(() => answerDoubt(store, index.folder, key, record, stamp));
    return stamp === seen ? undefined : record;
  }

  /** Returns the task to the board if its lease is over. */
  async expire(id: string): Promise<void> {
    const { board } = this;
    await this.change(id, (record) => (this.hasLapsed(record) ? board.rules.expired(record) : undefined));
  }

  hasLapsed(record: TaskRecord): boolean {
    return holderOf(record) !== this.me && this.board.hasLapsed(record);
  }

  async claim(definition: Definition, statuses: readonly string[]): Promise<Task | null> {
    const { board } = this;
    const blockedBy = board.blockersOf(definition);
    const claimed = await this.change(definition.id, (record) => {
      const isBlocked = blockedBy.length > 0 && board.rules.kindOf(record.status) === "ready";
      if (isBlocked || holderOf(record) !== null || !statuses.includes(record.status)) return undefined;
      return board.rules.claimed(record, this.context.invocation.author.agent, this.me);
    });
    if (claimed) this.holdOn();
    else this.recheck(blockedBy);
    return claimed ? board.taskOf(definition, claimed, blockedBy, false) : null;
  }

  /** A damaged file holds up no other task. It is reported once there is nothing else to give. */
  async claimNext(statuses: readonly string[]): Promise<Task | null> {
    const { index, sought } = this.board;
    const damage: CorruptStateError[] = [];
    const tried = new Set<string>();
    const attempt = (key: string) => `${key} ${index.graph.entry(key)?.stamp}`;
    // A task that another is at will most likely be theirs, so it is waited for only when there is nothing else.
    for (const isLastResort of [false, true]) {
      const isPassedOver = (key: string) => tried.has(attempt(key)) || (!isLastResort && this.board.isContested(key));
      const firstFree = () => index.graph.firstFree(statuses, isPassedOver);
      await this.tidy(isLastResort, damage);
      for (let key = firstFree(); key !== undefined; key = firstFree()) {
        tried.add(attempt(key));
        sought.add(key);
        const claiming = this.despite(damage, key, (definition) => this.claim(definition, statuses));
        const task = await claiming.finally(() => sought.delete(key));
        if (task) return task;
        this.refresh();
      }
    }
    if (damage[0]) throw damage[0];
    return null;
  }

  /** Whether no such task is free, and no other invocation holds or is changing any. */
  isIdle(statuses: readonly string[], id: string | undefined): boolean {
    this.refresh();
    const { graph } = this.board.index;
    const busy = [...graph.invocations("h").filter((holder) => holder !== this.me), ...graph.invocations("u")];
    return (
      busy.length === 0 && graph.firstFree(statuses, (key) => id !== undefined && key !== taskKey(id)) === undefined
    );
  }

  /** Puts in doubt those of the tasks whose files were changed with no hint: by hand, or by a rollback. */
  private recheck(ids: readonly string[]): void {
    const { board } = this;
    const misled = ids.filter((id) => board.isMisled(taskKey(id), board.record(id)));
    doubtTasks(board.store, board.index.folder, misled.map(taskKey));
  }

  /** From now on this invocation may have tasks, which must outlast a blocked event loop but not its end. */
  private holdOn(): void {
    if (this.hasClaimed) return;
    this.hasClaimed = true;
    this.board.store.keepAlive(this.me);
    // If this fails, the tasks come back as those of a dead agent do.
    this.context.beforeEnd(() => this.abandon().catch(() => undefined));
  }

  private async abandon(): Promise<void> {
    const { index, rules } = this.board;
    const error = `${this.context.invocation.author.agent} ended before it had finished.`;
    const giveUp: Decision = (record) =>
      holderOf(record) === this.me ? rules.givenUp(record, "abandoned", error) : undefined;
    this.refresh();
    for (const key of index.graph.keysOf("h", this.me))
      await this.despite([], key, ({ id }) => this.change(id, giveUp));
  }

  /** Answers the doubts of the dead, or all doubts, and returns the tasks of the dead to the board. */
  private async tidy(allDoubts: boolean, damage: CorruptStateError[]): Promise<void> {
    this.refresh();
    const { graph } = this.board.index;
    const isDead = (invocation: string) => invocation !== this.me && !this.board.isAlive(invocation);
    const keys = [
      ...graph.invocations("u").flatMap((each) => (allDoubts || isDead(each) ? graph.keysOf("u", each) : [])),
      ...graph.invocations("h").flatMap((each) => (isDead(each) ? graph.keysOf("h", each) : [])),
    ];
    for (const key of keys) await this.despite(damage, key, ({ id }) => this.expire(id));
    if (keys.length > 0) this.refresh();
  }

  private async despite<T>(damage: CorruptStateError[], key: string, work: (task: Definition) => Promise<T>) {
    try {
      const definition = this.board.index.definition(key);
      return definition && (await work(definition));
    } catch (error) {
      if (!(error instanceof CorruptStateError)) throw error;
      damage.push(error);
      return undefined;
    }
  }
}

/** No two changes in a row have one time, so a caller can tell by it that a task has changed. */
function timeAfter(last: string | null): string {
  const now = new Date();
  return (now.toISOString() === last ? new Date(now.getTime() + 1) : now).toISOString();
}

function movement(before: TaskRecord, after: TaskRecord): Announcement {
  const { id: task, status: to, reason, attempts: attempt } = after;
  const isSetback = reason === "failed" || reason === "expired" || reason === "abandoned";
  const note = isSetback ? after.error : reason === "claimed" ? null : after.note;
  const assignee = after.assignee ?? before.assignee;
  return {
    type: TASK_MOVED,
    payload: { task, from: before.status, to, reason, assignee, attempt, ...(note !== null && { note }) },
  };
}
