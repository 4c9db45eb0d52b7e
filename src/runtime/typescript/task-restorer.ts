import { posix } from "node:path";
import { type Restorer, ROLLBACK_NOTE } from "./restorer.js";
import { doubtTasks } from "./task-hints.js";
import { taskKey } from "./task-id.js";
import { holderOf, type TaskRecord, type TaskRules } from "./task-rules.js";
import type { Task } from "./tasks-api.js";
import { TASK_MOVED, TASKS_PIECE } from "./tasks-settings.js";

type Stored = Partial<TaskRecord> | undefined;

/** `tasksOf` gives a run's whole board as it is now. */
export function taskRestorer(rules: TaskRules, tasksOf: (run: string) => readonly Task[]): Restorer {
  return {
    piece: TASKS_PIECE,

    restored(then, now) {
      const record = rules.recordOf((then as Stored)?.id ?? (now as Stored)?.id ?? "", then);
      if (holderOf(record) === null) return record;
      // Whoever held it then has gone on since, so that attempt will never end.
      const attempts = rules.kindOf(record.status) === "active" ? Math.max(0, record.attempts - 1) : record.attempts;
      return { ...rules.returned(record, "released", ROLLBACK_NOTE), attempts };
    },

    announcement(now, next) {
      const { id: task, status: to, assignee, attempts: attempt } = next as TaskRecord;
      const from = (now as Stored)?.status ?? null;
      return { type: TASK_MOVED, payload: { task, from, to, reason: "set", assignee, attempt, note: ROLLBACK_NOTE } };
    },

    obstacle(run, values) {
      const tasks = new Map(tasksOf(run).map((task) => [task.id, task]));
      const statusOf = (id: string): string =>
        (values.get(taskKey(id)) as Stored)?.status ?? tasks.get(id)?.status ?? "";
      for (const { id, dependsOn } of tasks.values()) {
        if (["ready", "failed"].includes(rules.kindOf(statusOf(id)) ?? "")) continue;
        const isTouched = (other: string): boolean => values.has(taskKey(id)) || values.has(taskKey(other));
        const undone = dependsOn.find((other) => isTouched(other) && rules.kindOf(statusOf(other)) !== "done");
        if (undone !== undefined)
          return `Task ${id} would be ${statusOf(id)} while ${undone}, which it depends on, is not done.`;
      }
      return undefined;
    },

    // The next claim finds the doubt, and waits for this lock to look at the file.
    beforeCommit: (store, { file, name }) => void doubtTasks(store, posix.dirname(posix.dirname(file.path)), [name!]),
  };
}
