import { join } from "node:path";
import { onTestFinished } from "vitest";
import { packagePath } from "../../src/base/package-path.js";
import { LogReader } from "../../src/log/log-reader.js";
import type { FieldMapping, LogOptions } from "../../src/log/log-types.js";
import { type LogEntry, readEvents } from "../../src/log/read-events.js";
import { type Files, workspace } from "../support/workspace.js";

process.env.FLEETSTATE_CACHE_DIR = packagePath(".cache", "test-indexes");

export const T0 = Date.UTC(2026, 2, 1, 3);

export function lines(...records: unknown[]): string {
  return records.map((record) => `${typeof record === "string" ? record : JSON.stringify(record)}\n`).join("");
}

/** An event in our own dialect, `second`s after T0. */
export function event(second: number, agent: string, type: string, payload: unknown = {}, more: object = {}) {
  const timestamp = new Date(T0 + second * 1000).toISOString();
  return { timestamp, agent_id: agent, run_id: "r1", event_type: type, payload, ...more };
}

export async function entriesIn(content: string | Buffer, mapping?: FieldMapping) {
  const entries: LogEntry[] = [];
  for await (const entry of readEvents(join(workspace({ log: content }), "log"), { mapping })) entries.push(entry);
  return entries;
}

export async function eventsIn(content: string, mapping?: FieldMapping) {
  return (await entriesIn(content, mapping)).filter((entry) => entry.kind === "event");
}

/** A reader on `events.jsonl`, or on `paths`, in a new folder with these files. */
export async function openReader(files: Files, options: Partial<LogOptions> = {}) {
  const folder = workspace(files);
  const paths = (options.paths ?? ["events.jsonl"]).map((path) => join(folder, path));
  const reader = new LogReader({ ...options, paths });
  onTestFinished(() => reader.dispose());
  await reader.settled();
  return { reader, folder, log: paths[0]! };
}

/** The matches, each as `agent type`, or as its kind and line if it is no event. */
export async function shown(reader: LogReader): Promise<string[]> {
  const { rows } = await reader.page(0, 1000);
  return rows.map((row) => (row.kind === "event" ? `${row.agent} ${row.type}` : `${row.kind} ${row.line}`));
}
