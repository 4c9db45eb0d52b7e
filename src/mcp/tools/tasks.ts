import * as z from "zod";
import { Refusal } from "../../base/refusal.js";
import { BoardReader } from "../../fleet/coordination/tasks.js";
import type { Task, TaskFilter } from "../../runtime/typescript/tasks-api.js";
import { TASKS_PIECE, type TasksSettings } from "../../runtime/typescript/tasks-settings.js";
import { clipped, pageInput, pageOf, pageOutput } from "../paging.js";
import { type CallContext, defineTool, oneOf, type Toolset } from "../tool.js";

const id = z.string().describe("The task's id.");
const task = z.looseObject({ id: z.string(), status: z.string() });

export const taskTools: Toolset = (fleet) => {
  if (!fleet.may("read", TASKS_PIECE)) return [];
  const settings = fleet.manifest.sections!.tasks as TasksSettings;
  const status = oneOf(settings.statuses.map(({ name }) => name));
  const moves = settings.statuses
    .filter(({ next }) => next.length > 0)
    .map(({ name, next }) => `${name} → ${next.join(" | ")}`);
  const tasks = async ({ sitting }: CallContext) => (await sitting.me()).tasks!;

  /** An agent's own listing also mends the board's index, which a mere reader must not. */
  async function listed(filter: TaskFilter, context: CallContext): Promise<Task[]> {
    if (fleet.agent !== undefined) return (await tasks(context)).list(filter);
    const board = new BoardReader({ manifest: fleet.manifest, root: fleet.root, run: context.sitting.run });
    board.refresh();
    return board.tasks(filter);
  }

  const list = defineTool(fleet, {
    name: "tasks_list",
    title: "List tasks",
    description:
      `The tasks on the fleet's board, with their status, assignee and result. ${fleet.spec.tasks?.description ?? ""}`.trim(),
    effect: "reads",
    input: {
      ids: z.array(z.string()).optional().describe("Only these."),
      status: z.string().optional(),
      assignee: z.string().optional().describe("Only this agent's."),
      ready: z.boolean().optional().describe("Only those that can be claimed now, or only the others."),
      ...pageInput,
    },
    schemas: { status },
    output: { tasks: z.array(task), ...pageOutput },
    async run({ limit, cursor, ...filter }, context) {
      return pageOf("tasks", (await listed(filter, context)).map(brief), { limit, cursor });
    },
  });
  if (!fleet.may("write", TASKS_PIECE)) return [list];

  return [
    list,
    defineTool(fleet, {
      name: "tasks_add",
      title: "Add a task",
      description: "Puts a task on the board. It can be claimed once those that it depends on are done.",
      effect: "adds",
      input: {
        id: z.string().describe("A short name of your choice, such as draft-intro."),
        description: z.string().describe("What is to be done."),
        dependsOn: z.array(z.string()).optional().describe("The ids of tasks that must be done first."),
        priority: z.number().optional().describe("Higher ones are claimed first."),
        input: z.unknown().optional().describe("Data for whoever does it."),
      },
      schemas: { input: settings.input },
      output: { added: z.boolean().describe("False if the board has this id already.") },
      run: async (added, context) => ({ added: await (await tasks(context)).add(added) }),
    }),
    defineTool(fleet, {
      name: "tasks_claim",
      title: "Claim a task",
      description:
        "Takes a task, which nobody else then gets: the one that you name, or else the next that is ready. It stays " +
        "yours while you are connected. End it with tasks_complete or tasks_update.",
      effect: "changes",
      input: {
        id: id.optional(),
        status: z.string().optional().describe("Take one that waits in this status, as a reviewer does."),
      },
      schemas: { status },
      output: { task: task.nullable().describe("Null if none is free.") },
      async run(wanted, context) {
        const claimed = await (await tasks(context)).claim(wanted);
        return { task: claimed && brief(clipped(claimed)) };
      },
    }),
    defineTool(fleet, {
      name: "tasks_complete",
      title: "Complete a task",
      description: "Ends a task that you have claimed, with its result.",
      effect: "changes",
      input: { id, result: z.unknown().optional().describe("What came of it.") },
      schemas: { result: settings.result },
      output: { task },
      run: async ({ id, result }, context) => ({
        task: brief(clipped(await (await tasks(context)).complete(id, result))),
      }),
    }),
    defineTool(fleet, {
      name: "tasks_update",
      title: "Update a task",
      description:
        "progress: tell how far your task is. release: give it back. fail: give it up, with the reason as note. " +
        `retry: put a failed task back. move: set its status, by one of the board's moves: ${moves.join("; ")}.`,
      effect: "changes",
      input: {
        id,
        action: z.enum(["progress", "release", "fail", "retry", "move"]),
        note: z.string().optional(),
        progress: z.number().min(0).max(1).optional().describe("For progress: from 0 to 1."),
        status: z.string().optional().describe("For move."),
        result: z.unknown().optional().describe("For move: the work so far, as for a review."),
      },
      schemas: { status, result: settings.result },
      output: { task },
      async run({ id, action, note, progress, status, result }, context) {
        if ((action === "move") !== (status !== undefined)) {
          throw new Refusal("Give status with the action move, and with no other.");
        }
        const board = await tasks(context);
        const actions = {
          progress: () => board.progress(id, { progress, note }),
          release: () => board.release(id, { note }),
          fail: () => board.fail(id, note),
          retry: () => board.retry(id, { note }),
          move: () => board.setStatus(id, status!, { note, result }),
        };
        return { task: brief(clipped(await actions[action]())) };
      },
    }),
  ];
};

/** Most of a task's fields are empty, and would cost a model's attention. */
function brief(whole: Task): z.output<typeof task> {
  const filled = Object.entries(whole).filter(
    ([, value]) => value !== null && !(Array.isArray(value) && value.length === 0),
  );
  return Object.fromEntries(filled) as z.output<typeof task>;
}
