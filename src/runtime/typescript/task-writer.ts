import { randomUUID } from "node:crypto";
import { inspect } from "node:util";
import { firstFitting } from "./changes.js";
import { UsageError, WaitTimeoutError } from "./errors.js";
import { OPERATOR_AGENT } from "./event.js";
import { cloneJson } from "./json-value.js";
import type { LayerContext } from "./layer.js";
import { keptNote } from "./note.js";
import { limitText, MAX_JSON_BYTES, MAX_LINE_BYTES, MAX_RECORDS_BYTES } from "./limits.js";
import { appendRecord } from "./record-piece.js";
import { requireValid, type Validator } from "./schema-validator.js";
import type { TaskBoard } from "./task-board.js";
import { requireTaskId, taskKey } from "./task-id.js";
import type { Definition } from "./task-index.js";
import type { TaskList } from "./task-list.js";
import { TaskMover, type Telling } from "./task-mover.js";
import { TaskReader } from "./task-reader.js";
import { holderOf, type TaskRecord } from "./task-rules.js";
import type * as api from "./tasks-api.js";
import { DependencyCycleError, NotAssigneeError, UnknownTaskError } from "./tasks-errors.js";
import { CATALOGUE_PIECE, TASK_ADDED, TASK_PROGRESSED, TASKS_FORMAT } from "./tasks-settings.js";
import { letOthersRun } from "./turns.js";

export type TaskValidators = Record<"newTask" | "input" | "result" | "report", Validator>;
type Noted = { note?: string | undefined };

/** `me.tasks`. */
export class TaskWriter extends TaskReader implements api.Tasks {
  private readonly mover: TaskMover;
  private readonly validators: TaskValidators;

  constructor(board: TaskBoard, all: TaskList, context: LayerContext, validators: TaskValidators) {
    super(board, all, context);
    this.mover = new TaskMover(board, context);
    this.validators = validators;
  }

  async add(task: api.NewTask): Promise<boolean> {
    this.require("write");
    requireValid("a new task", task, this.validators.newTask, MAX_LINE_BYTES);
    const { id, description = "", priority = 0, input = null } = task;
    const dependsOn = [...new Set(task.dependsOn)].map(requireTaskId);
    requireValid(
      `the input of task ${JSON.stringify(requireTaskId(id))}`,
      input,
      this.validators.input,
      MAX_LINE_BYTES,
    );
    const { index, rules } = this.board;
    const key = taskKey(id);
    this.mover.refresh();
    const nonce = index.graph.entry(key) ? undefined : this.define({ id, description, priority, dependsOn, input });
    const isAdded = nonce !== undefined && index.definition(key)?.nonce === nonce;
    if (!index.graph.entry(key)) this.requireNoCycle(id, dependsOn);
    const added = {
      task: id,
      from: null,
      to: rules.settings.initial,
      description: keptNote(description),
      priority,
      dependsOn,
    };
    if (isAdded) this.context.invocation.logChange(this.board.cataloguePath, TASK_ADDED, added);
    await letOthersRun();
    return isAdded;
  }

  async addDependency(id: string, dependsOn: string): Promise<boolean> {
    this.require("write");
    const { index, rules } = this.board;
    const exists = () => index.graph.dependsOn(taskKey(id), taskKey(requireTaskId(dependsOn)));
    await letOthersRun();
    this.definitionOf(id);
    if (exists()) return false;
    const record = this.board.record(id);
    if (rules.kindOf(record.status) === "done") throw rules.refusal(record, null, "wait for another task");
    if (holderOf(record) !== null && !this.mover.hasLapsed(record)) this.requireAssignee(record);
    this.define({ id, amends: true, dependsOn: [dependsOn] });
    if (!exists()) this.requireNoCycle(id, [dependsOn]);
    return true;
  }

  async claim(which?: string | api.ClaimOptions): Promise<api.Task | null> {
    this.require("write");
    const { id, status } = typeof which === "object" ? (which ?? {}) : { id: which };
    const statuses = this.claimable(status);
    await letOthersRun();
    if (id === undefined) return this.mover.claimNext(statuses);
    this.mover.refresh();
    const definition = this.board.index.definition(taskKey(requireTaskId(id)));
    if (!definition) return null;
    if (this.mover.hasLapsed(this.board.record(id))) await this.mover.expire(id);
    return this.mover.claim(definition, statuses);
  }

  waitToClaim(options?: api.WaitToClaimOptions & { untilIdle?: false }): Promise<api.Task>;
  waitToClaim(options: api.WaitToClaimOptions & { untilIdle: boolean }): Promise<api.Task | null>;
  async waitToClaim(options: api.WaitToClaimOptions & { untilIdle?: boolean } = {}): Promise<api.Task | null> {
    let task = null as api.Task | null;
    const isOver = async () => {
      task = await this.claim(options);
      return task !== null || (options.untilIdle && this.mover.isIdle(this.claimable(options.status), options.id));
    };
    options.signal?.throwIfAborted();
    // A busy worker finds a task at once, and is spared setting up a watch.
    if (await isOver()) return task;
    try {
      await firstFitting(
        this.source("a task", () => ({ value: true, version: 0, status: null })),
        isOver,
        options,
      );
    } catch (error) {
      if (!(error instanceof WaitTimeoutError)) throw error;
      throw new WaitTimeoutError(`Waited ${options.timeoutMs} ms for a task to claim. None came free.`);
    }
    return task;
  }

  async progress(id: string, done: number | ({ progress?: number | undefined } & Noted)): Promise<api.Task> {
    const report = typeof done === "number" ? { progress: done } : done;
    requireValid("a report of progress", report, this.validators.report, MAX_JSON_BYTES);
    const [given, note] = [report.progress, keptNote(report.note)];
    const tell: Telling = (_before, { progress }) => ({
      type: TASK_PROGRESSED,
      payload: { task: id, progress, ...(note !== null && { note }) },
    });
    const decide = (record: TaskRecord) => {
      if (holderOf(record) === null) throw this.board.rules.refusal(record, null, "report progress");
      return { ...record, progress: given ?? record.progress, note: note ?? record.note };
    };
    return this.changeOwn(id, decide, tell);
  }

  async complete(id: string, result?: unknown): Promise<api.Task> {
    const { rules } = this.board;
    const withResult = this.handingIn(id, result);
    return this.changeOwn(id, (record) =>
      withResult(rules.moved(record, rules.nextOfKind(record, "done", "be completed"), "completed", null)),
    );
  }

  async fail(id: string, cause?: unknown, { retry }: { retry?: boolean | undefined } = {}): Promise<api.Task> {
    const { rules } = this.board;
    const error = keptNote(errorText(cause));
    return this.changeOwn(id, (record) => {
      if (retry && holderOf(record) !== null) return rules.givenUp(record, "failed", error);
      return { ...rules.moved(record, rules.nextOfKind(record, "failed", "fail"), "failed", record.note), error };
    });
  }

  async release(id: string, options: Noted & { invocationId?: string | undefined } = {}): Promise<api.Task> {
    const { rules } = this.board;
    const note = keptNote(options.note);
    return this.changeOwn(id, (record) => {
      if ((options.invocationId ?? record.invocation) !== record.invocation) {
        throw new NotAssigneeError(`Task ${JSON.stringify(id)} has changed hands, and is ${record.status} now.`);
      }
      if (holderOf(record) !== null) return rules.returned(record, "released", note);
      if (rules.kindOf(record.status) !== "review") throw rules.refusal(record, null, "be released");
      return rules.moved(record, rules.nextOfKind(record, "ready", "be released"), "released", note);
    });
  }

  async setStatus(id: string, status: string, options: Noted & { result?: unknown } = {}): Promise<api.Task> {
    const { rules } = this.board;
    const [note, withResult] = [keptNote(options.note), this.handingIn(id, options.result)];
    const kind = rules.kindOf(status);
    return this.changeOwn(id, (record) => {
      if (status === record.status && (kind === "active" || kind === "review")) {
        return withResult({ ...record, reason: "set", note: note ?? record.note });
      }
      rules.requireLegal(record, status);
      if (kind === "active" && this.isOperator) throw new UsageError(`Only a claim puts a task in ${status}.`);
      return withResult(rules.moved(record, status, "set", note));
    });
  }

  async retry(id: string, options: Noted = {}): Promise<api.Task> {
    const { rules } = this.board;
    const note = keptNote(options.note);
    return this.change(id, (record) => {
      if (rules.kindOf(record.status) !== "failed")
        throw rules.refusal(record, null, "be retried, for it has not failed");
      return { ...rules.moved(record, rules.nextOfKind(record, "ready", "be retried"), "retried", note), attempts: 0 };
    });
  }

  private get isOperator(): boolean {
    return this.context.invocation.author.agent === OPERATOR_AGENT;
  }

  private changeOwn(id: string, decide: (record: TaskRecord) => TaskRecord, tell?: Telling): Promise<api.Task> {
    return this.change(id, (record) => decide(this.requireAssignee(record)), tell);
  }

  private async change(id: string, decide: (record: TaskRecord) => TaskRecord, tell?: Telling): Promise<api.Task> {
    this.require("write");
    const { board, mover } = this;
    const definition = this.definitionOf(id);
    const blockedBy = board.blockersOf(definition);
    // The caller saw it as returned, so that is what its change applies to.
    if (mover.hasLapsed(board.record(id))) await mover.expire(id);
    return board.taskOf(definition, (await mover.change(id, decide, tell)) as TaskRecord, blockedBy, false);
  }

  private requireAssignee(record: TaskRecord): TaskRecord {
    const { agent, invocation } = this.context.invocation.author;
    if (record.invocation === invocation || this.isOperator) return record;
    const other = record.assignee === agent ? `another invocation of ${agent}` : record.assignee;
    throw new NotAssigneeError(
      `Task ${JSON.stringify(record.id)} is ${record.status}, with ${other ?? "no assignee"}. ` +
        "Only the invocation that claimed a task may change it, and only until it or its lease ends." +
        (record.reason === "abandoned" ? " This one came back when its invocation ended: claim it again." : ""),
    );
  }

  /** Puts a result in a record. A task that is done must have one that fits. */
  private handingIn(id: string, result: unknown): (record: TaskRecord) => TaskRecord {
    const check = (value: unknown) =>
      requireValid(`the result of task ${JSON.stringify(id)}`, value, this.validators.result, MAX_JSON_BYTES);
    if (result !== undefined && result !== null) check(result);
    const copy = cloneJson(result);
    return (record) => {
      const kept = copy ?? record.result;
      if (kept === null && this.board.rules.kindOf(record.status) === "done") check(kept);
      return { ...record, result: kept };
    };
  }

  private claimable(status: string | undefined): string[] {
    const { rules } = this.board;
    if (status === undefined) return rules.ofKind("ready");
    const claimable = rules.ofKind("ready", "review");
    if (claimable.includes(status)) return [status];
    throw new UsageError(
      `A task cannot be claimed from ${JSON.stringify(status)}, only from: ${claimable.join(", ")}.`,
    );
  }

  private definitionOf(id: string): Definition {
    this.mover.refresh();
    const definition = this.board.index.definition(taskKey(requireTaskId(id)));
    if (!definition) throw new UnknownTaskError(id);
    return definition;
  }

  /** Appends a line to the catalogue, and gives its nonce. A racing line may have come first and made it void. */
  private define(line: Definition): string {
    this.requireNoCycle(line.id, line.dependsOn ?? []);
    if (this.board.index.catalogueBytes > MAX_RECORDS_BYTES - 16 * MAX_LINE_BYTES) {
      const limit = limitText(MAX_RECORDS_BYTES);
      throw new UsageError(
        `The board is full: its catalogue is near the limit of ${limit}. Give tasks paths, not bodies.`,
      );
    }
    const [{ agent }, nonce] = [this.context.invocation.author, randomUUID().slice(-12)];
    const record = { format: TASKS_FORMAT, ...line, agent, time: new Date().toISOString(), nonce };
    appendRecord(this.context.address(CATALOGUE_PIECE), record);
    this.mover.refresh();
    return nonce;
  }

  private requireNoCycle(id: string, dependsOn: readonly string[]): void {
    const { index } = this.board;
    const through = index.graph.cycleThrough(taskKey(id), dependsOn.map(taskKey));
    if (through) throw new DependencyCycleError([id, ...through.map((key) => index.definition(key)?.id ?? key), id]);
  }
}

/** Anything can be thrown, and so be given as an error. */
function errorText(cause: unknown): string | null {
  if (cause instanceof Error) return cause.message || cause.name;
  return typeof cause === "string" ? cause : cause === undefined || cause === null ? null : inspect(cause);
}
