import { isReallyInside } from "../../../base/real-path.js";
import { Refusal } from "../../../base/refusal.js";
import { parseRecord } from "../../../log/dialect/log-event.js";
import { LogReader } from "../../../log/log-reader.js";
import type { RowDetail } from "../../../log/log-types.js";
import { quoteValue } from "../../../log/query/edit-query.js";
import { isObject, type JsonObject, textOf } from "../../../log/records/parse-json.js";
import { TASK_ADDED, TASK_MOVED, TASK_PROGRESSED } from "../../../runtime/typescript/tasks-settings.js";
import type { FleetOutline } from "../../state/outline.js";
import { clipped } from "../stretch.js";
import type { Move, TaskHistory } from "./board-types.js";

const LISTED = 50;

/** Finds a task's events through the log's index, which is opened when the first task is asked about. */
export class TaskEvents {
  private log?: LogReader;
  private turns: Promise<unknown> = Promise.resolve();
  private matches = 0;

  /** `onChange` tells of a new event of the task that was asked about last. */
  constructor(
    private readonly outline: FleetOutline,
    private readonly onChange: () => void,
  ) {}

  /** A reader has one query at a time, so questions take turns. */
  of(id: string, run: string | undefined): Promise<TaskHistory> {
    const answer = this.turns.then(() => this.find(id, run));
    this.turns = answer.catch(() => undefined);
    return answer;
  }

  dispose(): void {
    this.log?.dispose();
  }

  private async find(id: string, run: string | undefined): Promise<TaskHistory> {
    const log = (this.log ??= this.open());
    const inRun = run === undefined ? "" : ` run:${quoteValue(run)}`;
    const query = `type:${TASK_ADDED},${TASK_MOVED},${TASK_PROGRESSED}${inRun} payload.task:${quoteValue(id)}`;
    this.matches = Infinity;
    await log.setQuery(query);
    await log.settled();
    const { rows, from, matches } = await log.page(-LISTED, LISTED);
    this.matches = matches;
    // An event can be logged twice, and a query is blind to letter case.
    const moves = new Map<unknown, Move>();
    for (const detail of await Promise.all(rows.map((row) => log.detail(row)))) {
      const { event_id: key = detail, payload } = detail ? parseRecord(detail.text) : ({} as JsonObject);
      if (detail && isObject(payload) && payload.task === id && !moves.has(key))
        moves.set(key, moveOf(detail, payload));
    }
    return { moves: [...moves.values()], earlier: from, query };
  }

  private open(): LogReader {
    const { root, logFile } = this.outline;
    if (!isReallyInside(root, logFile))
      throw new Refusal(`${logFile} leads outside the fleet's root, so it is not read.`);
    const log = new LogReader({ paths: [logFile], root });
    log.onStatus(({ matches }) => matches > this.matches && this.onChange());
    return log;
  }
}

function moveOf({ type, agent, time, file, line }: RowDetail, payload: JsonObject): Move {
  const { from, to, reason, progress, note, assignee } = payload;
  const lost = reason === "expired" && typeof assignee === "string" ? `${assignee} had died` : null;
  const told = { agent, time, file, line, note: typeof note === "string" ? clipped(note) : lost };
  if (type === TASK_ADDED) return { ...told, text: "added" };
  if (type === TASK_MOVED) return { ...told, text: `${textOf(reason)}: ${textOf(from)} → ${textOf(to)}` };
  return { ...told, text: typeof progress === "number" ? `progress: ${Math.round(progress * 100)}%` : "progress" };
}
