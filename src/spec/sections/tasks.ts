import * as z from "zod";
import { MISSED_LEASES } from "../../runtime/typescript/live-record.js";
import * as board from "../../runtime/typescript/tasks-settings.js";
import { agentNames, choice, EVERY_AGENT, jsonSchema, lifetime, milliseconds, nameIn } from "../definition-parts.js";
import type { Spec } from "../definition.js";
import { error, type Problem, quote, removeFix, type RuleContext, setFix } from "../problem.js";
import { impliedPiece, type PlacedPiece, type Section } from "./section.js";
import { coordinationFolder, machineProblems } from "./state-machine.js";

const statusName = nameIn("tasks", "statuses");

const statusDefinition = z.strictObject({
  description: z.string().optional().describe("What it means for a task to be here."),
  kind: choice({
    ready: "It waits to be claimed, once its dependencies are done.",
    active: "Its assignee is at work on it, under a lease.",
    review: "It has been handed in, and waits for a claim that names this status.",
    done: "It has succeeded, so the tasks that depend on it can start.",
    failed: "It has ended without success. The tasks that depend on it stay blocked.",
  }).describe("How the board treats a task in this status."),
  next: z
    .array(statusName)
    .default([])
    .describe("The statuses that a task may move to. `claim`, `complete` and `fail` take the first of their kind."),
});

export const DEFAULT_STATUSES: Record<string, z.output<typeof statusDefinition>> = {
  pending: { kind: "ready", next: ["in_progress", "failed"] },
  in_progress: { kind: "active", next: ["in_review", "completed", "failed", "pending"] },
  in_review: { kind: "review", next: ["completed", "failed", "in_progress", "pending"] },
  completed: { kind: "done", next: [] },
  failed: { kind: "failed", next: ["pending"] },
};

export const tasksDefinition = z.strictObject({
  description: z.string().optional().describe("What the tasks are. It becomes a doc comment in generated code."),
  writers: agentNames.default([EVERY_AGENT]).describe('The agents that may add and claim tasks, or `["*"]` for all.'),
  readers: agentNames
    .default([EVERY_AGENT])
    .describe('The agents that may see the board, or `["*"]` for all. A writer can always read.'),
  lifetime: lifetime.default("run").describe("Whether each run has a board of its own, or all runs share one."),
  statuses: z
    .record(z.string(), statusDefinition.describe("A status: one column of the board."))
    .default(DEFAULT_STATUSES)
    .describe("The statuses, in the order of the board's columns. Yours replace all of the defaults."),
  initial: statusName.optional().describe("The status of a new task. The default is the first of the kind `ready`."),
  input: jsonSchema("The JSON Schema that a task's `input` must fit. With it, every task needs one.").optional(),
  result: jsonSchema("The JSON Schema that a task's result must fit. With it, `complete` needs one.").optional(),
  maxAttempts: z
    .int()
    .min(1)
    .optional()
    .describe(
      "After this many attempts a task fails, where it would have returned to the board. Without it, no limit.",
    ),
  leaseMs: milliseconds
    .optional()
    .describe("How long after its last heartbeat an agent loses its tasks. The default is three of `locks.leaseMs`."),
});

const DEFINITION = {
  type: "object",
  required: ["id"],
  properties: {
    format: { type: "integer" },
    id: { type: "string" },
    amends: { type: "boolean" },
    description: { type: "string" },
    priority: { type: "number" },
    dependsOn: { type: "array", items: { type: "string" } },
    agent: { type: "string" },
    time: { type: "string" },
  },
};

export type TaskBoard = z.output<typeof tasksDefinition>;

export const tasksSection: Section = {
  name: "tasks",
  pieces,
  rules: [invalidBoard],
  eventTypes: [board.TASK_ADDED, board.TASK_MOVED, board.TASK_PROGRESSED],
  manifest: tasksSettings,
};

export function tasksSettings({ tasks, locks }: Spec): board.TasksSettings | undefined {
  if (!tasks) return undefined;
  const { maxAttempts, input, result } = tasks;
  return {
    statuses: Object.entries(tasks.statuses).map(([name, { kind, next }]) => ({ name, kind, next })),
    initial: initialStatus(tasks),
    leaseMs: tasks.leaseMs ?? MISSED_LEASES * locks.leaseMs,
    ...(maxAttempts !== undefined && { maxAttempts }),
    ...(input !== undefined && { input }),
    ...(result !== undefined && { result }),
  };
}

function namesOfKind({ statuses }: TaskBoard, kind: board.StatusKind): string[] {
  return Object.keys(statuses).filter((name) => statuses[name]?.kind === kind);
}

function initialStatus(tasks: TaskBoard): string {
  return tasks.initial ?? namesOfKind(tasks, "ready")[0] ?? "";
}

function pieces({ tasks }: Spec): PlacedPiece[] {
  if (!tasks) return [];
  const folder = `${coordinationFolder(tasks.lifetime)}/tasks`;
  const shared = { writers: tasks.writers, readers: tasks.readers, lifetime: tasks.lifetime };
  const textOrNull = { type: ["string", "null"] };
  const status = { enum: Object.keys(tasks.statuses) };
  const schema = {
    type: "object",
    required: ["status"],
    properties: {
      format: { type: "integer" },
      id: { type: "string" },
      status,
      reason: textOrNull,
      assignee: textOrNull,
      lastAssignee: textOrNull,
      invocation: textOrNull,
      returnsTo: { enum: [...status.enum, null] },
      attempts: { type: "integer", minimum: 0 },
      progress: { type: ["number", "null"] },
      note: textOrNull,
      error: textOrNull,
      updatedAt: textOrNull,
    },
  };
  return [
    impliedPiece(board.CATALOGUE_PIECE, ["tasks"], {
      ...shared,
      description: "What each task is, and what it depends on.",
      file: `${folder}/catalogue.jsonl`,
      concurrency: "append-only",
      schema: DEFINITION,
    }),
    impliedPiece(board.TASKS_PIECE, ["tasks"], {
      ...shared,
      description: "Where each task stands.",
      file: `${folder}/items/{name}.json`,
      concurrency: "locked",
      schema,
    }),
  ];
}

function* invalidBoard({ tasks, locks }: Spec, { incomplete }: RuleContext): Iterable<Problem> {
  if (!tasks || incomplete(["tasks", "statuses"])) return;
  if (tasks.leaseMs !== undefined && tasks.leaseMs < locks.leaseMs) {
    const message = `Agents are sure to show a heartbeat only every ${locks.leaseMs} ms, so they would lose their tasks while at work. Raise this, or lower "locks.leaseMs".`;
    yield error("invalid-field", ["tasks", "leaseMs"], message, setFix(["tasks", "leaseMs"], locks.leaseMs));
  }
  const failed = namesOfKind(tasks, "failed");
  if (tasks.maxAttempts !== undefined && failed.length === 0) {
    const message = 'A task that runs out of attempts fails, so one status must have the kind "failed".';
    yield error("invalid-field", ["tasks", "maxAttempts"], message, removeFix(["tasks", "maxAttempts"]));
  }
  const missing = (["ready", "active", "done"] as const).filter((kind) => namesOfKind(tasks, kind).length === 0);
  if (missing.length > 0) {
    const message = `A board needs a status of each of the kinds "ready", "active" and "done". It lacks ${missing.map(quote).join(" and ")}.`;
    yield error("invalid-field", ["tasks", "statuses"], message);
    return;
  }

  const entries = Object.entries(tasks.statuses);
  const initial = initialStatus(tasks);
  const placeOf = (name: string) => ["tasks", "statuses", name, "next"];
  yield* machineProblems({
    noun: "status",
    section: ["tasks"],
    field: "statuses",
    initial,
    moves: new Map(
      entries.map(([name, { next }]) => [name, next.map((to, at) => ({ to, path: [...placeOf(name), at] }))]),
    ),
    alsoEntered: tasks.maxAttempts === undefined ? [] : failed.slice(0, 1),
  });
  const active = namesOfKind(tasks, "active");
  for (const [name, { kind, next }] of entries) {
    if (name === initial && kind !== "ready") {
      const message = `A new task waits to be claimed, so ${quote(name)} must have the kind "ready".`;
      yield error("invalid-field", ["tasks", "initial"], message, removeFix(["tasks", "initial"]));
    }
    if (kind === "ready" && !next.some((to) => active.includes(to))) {
      const message = `A task in ${quote(name)} could never be claimed: its "next" has no status of the kind "active".`;
      const fix = setFix(placeOf(name), [active[0], ...next], `Add ${quote(active[0])} to its "next"`);
      yield error("invalid-field", ["tasks", "statuses", name], message, fix);
    }
  }
}
