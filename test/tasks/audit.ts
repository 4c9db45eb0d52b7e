import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const BOARD = "coordination/default/tasks";

/** Each event once, whatever a kill tore or a successor repeated. */
export function eventsIn(root: string): any[] {
  const events = new Map();
  for (const line of readFileSync(join(root, "events.jsonl"), "utf8").split("\n")) {
    try {
      const event = JSON.parse(line);
      events.set(event.event_id, event);
    } catch {
      continue;
    }
  }
  return [...events.values()];
}

/**
 * How the files and the log, read with none of the product's code, fail to show each task completed exactly once and
 * after its dependencies. A result is the id of its invocation. `acknowledged` has `ID RESULT` for calls that returned.
 */
export function faultsIn(root: string, tasks: { id: string; dependsOn?: string[] }[], acknowledged: string[] = []) {
  const events = eventsIn(root);
  const revisions = new Map(events.map(({ event_id, payload }) => [`${event_id}:1`, payload.rev]));
  const moves = new Map(tasks.map(({ id }) => [id, [] as any[]]));
  for (const event of events) if (event.event_type === "task_moved") moves.get(event.payload.task)!.push(event);
  for (const own of moves.values()) own.sort((a, b) => revisions.get(a.event_id) - revisions.get(b.event_id));

  const faults: string[] = [];
  const results = new Set<string>();
  for (const { id, dependsOn = [] } of tasks) {
    const path = join(root, BOARD, "items", `${id}.json`);
    const { status, result } = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : ({} as any);
    const own = moves.get(id)!;
    const story = own.map(({ payload }) => payload.reason).join(" ");
    const [claim, end] = own.slice(-2);
    if (status !== "completed") faults.push(`${id} is ${status} in its file`);
    else if (!/^(claimed (expired|failed retried) )*claimed completed$/.test(story))
      faults.push(`${id} was ${story} in the log`);
    else if (claim.invocation_id !== result || end.invocation_id !== result) faults.push(`${id} has another's result`);
    else if (dependsOn.some((each) => moves.get(each)!.at(-1)?.timestamp > claim.timestamp))
      faults.push(`${id} began early`);
    results.add(`${id} ${result}`);
  }
  for (const line of acknowledged)
    if (!results.delete(line)) faults.push(`${line} was acknowledged, and lost or doubled`);
  return faults;
}

/** Changes the first line of the index's saved table. */
export function editTable(index: string, old: string, replacement: string): void {
  const text = readFileSync(join(index, "table"), "latin1");
  if (!text.includes(old)) throw new Error(`The table has no ${old}`);
  writeFileSync(join(index, "table"), text.replace(old, replacement), "latin1");
}
