import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { orNothing } from "../../base/or-nothing.js";
import { LIVE_FOLDER, RUN_FILE } from "../../runtime/typescript/layout.js";
import { isBeating, parseLiveRecord } from "../../runtime/typescript/live-record.js";
import { parseRunFile } from "../../runtime/typescript/run-file.js";
import type { Invocation } from "./snapshot.js";

const MAX_RECORD_BYTES = 4096;

/** The invocations that keep a heartbeat file: running while it is touched, and lost once it is not. */
export function liveInvocations(root: string, now: number): Invocation[] {
  const ids = orNothing(() => readdirSync(join(root, LIVE_FOLDER))) ?? [];
  return ids.flatMap((id) => {
    const file = readSmallFile(join(root, LIVE_FOLDER, id));
    const record = file && parseLiveRecord(file.text);
    if (!record) return [];
    const { agent, run, started } = record;
    return isBeating(record, file.modified, now)
      ? { id, agent, run, status: "running", time: Date.parse(started) || undefined }
      : { id, agent, run, status: "lost", time: file.modified };
  });
}

export function currentRun(root: string): string | undefined {
  return orNothing(() => parseRunFile(readSmallFile(join(root, RUN_FILE))?.text ?? ""));
}

function readSmallFile(path: string): { text: string; modified: number } | undefined {
  return orNothing(() => {
    const stats = lstatSync(path);
    if (!stats.isFile() || stats.size > MAX_RECORD_BYTES) return undefined;
    return { text: readFileSync(path, "utf8"), modified: stats.mtimeMs };
  });
}
