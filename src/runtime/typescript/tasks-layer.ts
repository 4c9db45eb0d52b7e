import type { Layer } from "./layer.js";
import { compileSchema } from "./schema-validator.js";
import { TaskBoard } from "./task-board.js";
import { countTasks, TaskList } from "./task-list.js";
import { taskRestorer } from "./task-restorer.js";
import { TaskRules } from "./task-rules.js";
import { type TaskValidators, TaskWriter } from "./task-writer.js";
import type { Tasks } from "./tasks-api.js";
import type { TasksSettings } from "./tasks-settings.js";
import { promised } from "./turns.js";

const NEW_TASK = {
  type: "object",
  required: ["id"],
  additionalProperties: false,
  properties: {
    id: { type: "string" },
    description: { type: "string" },
    dependsOn: { type: "array", items: { type: "string" } },
    priority: { type: "number" },
    input: true,
  },
};
const REPORT = {
  type: "object",
  additionalProperties: false,
  properties: { progress: { type: "number", minimum: 0, maximum: 1 }, note: { type: "string" } },
};

export const tasksLayer: Layer<TasksSettings, { tasks: Tasks }> = {
  name: "tasks",
  open(settings, fleet) {
    const compiled = (schema: unknown = true) => compileSchema(schema, fleet.manifest.$defs);
    const validators: TaskValidators = {
      newTask: compiled(NEW_TASK),
      report: compiled(REPORT),
      input: compiled(settings.input),
      result: compiled(settings.result),
    };
    // A handle is in one run at a time, so only the last board is kept.
    let last: { run: string; board: TaskBoard; all: TaskList } | undefined;
    function boardOf(run: string): { board: TaskBoard; all: TaskList } {
      if (last?.run === run) return last;
      const board = new TaskBoard(settings, fleet, run);
      last = { run, board, all: new TaskList(board) };
      return last;
    }
    return {
      members(context) {
        const { board, all } = boardOf(context.run);
        return { tasks: new TaskWriter(board, all, context, validators) };
      },
      restorer: taskRestorer(new TaskRules(settings), (run) => {
        const { all } = boardOf(run);
        all.refresh("all");
        return all.select();
      }),
      summary: (run) =>
        promised(() => {
          const { board, all } = boardOf(run);
          all.refresh("all");
          return countTasks(board.rules, all.select());
        }),
    };
  },
};
