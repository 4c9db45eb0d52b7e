import { Refusal } from "../../base/refusal.js";
import { BoardReader, operateBoard } from "../../fleet/coordination/tasks.js";
import type { Task, TaskFilter } from "../../runtime/typescript/tasks-api.js";
import type { GlobalOptions } from "../command.js";
import { cellText, printColumns, printJson, printLine, reportUnread } from "../output.js";
import { placeOf } from "../place-of.js";

type Noted = GlobalOptions & { note?: string };
type Json = { value: unknown };

export function listTasks(options: GlobalOptions & TaskFilter): void {
  const { run, reader } = boardOf(options);
  const tasks = reader.tasks(options);
  const { text, counts } = reader.counts();
  if (options.json) return printJson({ run, counts, tasks });
  const rows = tasks.map((task) => [
    task.id,
    task.status,
    task.assignee ?? "-",
    cellText(task.description),
    cellText(remarkOn(task)),
  ]);
  if (rows.length > 0) printColumns([["TASK", "STATUS", "ASSIGNEE", "DESCRIPTION", "NOTE"], ...rows]);
  printLine(`Run ${run}. ${text}`);
}

export function showTask(id: string, options: GlobalOptions): void {
  const { run, reader } = boardOf(options);
  const [task] = reader.tasks({ ids: [id] });
  if (!task) throw new Refusal(`Run ${run} has no task ${JSON.stringify(id)}. To see its tasks, run: fleetstate tasks`);
  if (options.json) return printJson({ task });
  const fields = Object.entries(task).filter(
    ([, value]) => value !== null && !(Array.isArray(value) && value.length === 0),
  );
  printColumns(fields.map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]));
}

export async function addTask(
  id: string,
  description: string,
  options: GlobalOptions & { dependsOn?: string[]; priority?: number; input?: Json },
): Promise<void> {
  const { dependsOn, priority, input } = options;
  const task = await operateBoard(placeOf(options), async (tasks) =>
    (await tasks.add({ id, description, dependsOn, priority, input: input?.value })) ? tasks.get(id) : null,
  );
  if (!task) throw new Refusal(`There is a task ${JSON.stringify(id)} already. Nothing was added.`);
  printChanged(task, options);
}

export async function returnTask(action: "release" | "retry", id: string, options: Noted): Promise<void> {
  printChanged(await operateBoard(placeOf(options), (tasks) => tasks[action](id, { note: options.note })), options);
}

export async function moveTask(id: string, status: string, options: Noted & { result?: Json }): Promise<void> {
  const given = { note: options.note, result: options.result?.value };
  printChanged(await operateBoard(placeOf(options), (tasks) => tasks.setStatus(id, status, given)), options);
}

function boardOf(options: GlobalOptions): { run: string; reader: BoardReader } {
  const place = placeOf(options);
  const reader = new BoardReader(place);
  reader.refresh();
  reportUnread(reader.problems().map(({ message }) => message));
  return { run: place.run, reader };
}

function printChanged(task: Task, { json }: GlobalOptions): void {
  if (json) printJson({ task });
  else printLine(`${task.id} is ${task.status}${task.blockedBy.length > 0 ? `, and ${remarkOn(task)}` : ""}.`);
}

function remarkOn({ blockedBy, held, progress, note, error }: Task): string {
  if (blockedBy.length > 0) return `waits for ${blockedBy.join(", ")}`;
  if (!held) return error ?? note ?? "";
  return `${progress === null ? "" : `${Math.round(progress * 100)}%`} ${note ?? ""}`;
}
