import type { RowDetail } from "../../../log/log-types.js";
import { quoteValue } from "../../../log/query/edit-query.js";
import { type JsonObject, textOf } from "../../../log/records/parse-json.js";
import { TASK_ADDED, TASK_MOVED, TASK_PROGRESSED } from "../../../runtime/typescript/tasks-settings.js";
import type { EventFinder } from "../event-finder.js";
import { clipped } from "../stretch.js";
import type { Move, TaskHistory } from "./board-types.js";

const LISTED = 50;

export async function taskHistory(finder: EventFinder, id: string, run: string | undefined): Promise<TaskHistory> {
  const inRun = run === undefined ? "" : ` run:${quoteValue(run)}`;
  const query = `type:${TASK_ADDED},${TASK_MOVED},${TASK_PROGRESSED}${inRun} payload.task:${quoteValue(id)}`;
  const { events, earlier } = await finder.last(query, LISTED);
  const own = events.filter(({ payload }) => payload.task === id);
  return { moves: own.map(({ detail, payload }) => moveOf(detail, payload)), earlier, query };
}

function moveOf({ type, agent, time, file, line }: RowDetail, payload: JsonObject): Move {
  const { from, to, reason, progress, note, assignee } = payload;
  const lost = reason === "expired" && typeof assignee === "string" ? `${assignee} had died` : null;
  const told = { agent, time, file, line, note: typeof note === "string" ? clipped(note) : lost };
  if (type === TASK_ADDED) return { ...told, text: "added" };
  if (type === TASK_MOVED) return { ...told, text: `${textOf(reason)}: ${textOf(from)} → ${textOf(to)}` };
  return { ...told, text: typeof progress === "number" ? `progress: ${Math.round(progress * 100)}%` : "progress" };
}
