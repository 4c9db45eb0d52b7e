import { statSync } from "node:fs";
import { open, realpath, rename, rm } from "node:fs/promises";
import { Refusal } from "../../base/refusal.js";
import type { LogSet } from "../index/log-set.js";
import { MAX_COPY_BYTES } from "../limits.js";
import type { ExportFormat } from "../log-types.js";
import { csvHeader, csvLines, lineBatches, recordLines } from "./export-rows.js";
import type { MatchOrder } from "./match-list.js";

export interface ExportRequest {
  path: string;
  format: ExportFormat;
  pinned: readonly string[];
  signal: AbortSignal;
}

/** Gives the number of rows written, or `null` if it was stopped. The file changes only once all of them are. */
export async function exportMatches(set: LogSet, matches: MatchOrder, request: ExportRequest): Promise<number | null> {
  const { path } = request;
  const target = statSync(path, { throwIfNoEntry: false });
  if (target && set.files.some(({ log }) => log?.stats.ino === target.ino && log.stats.dev === target.dev)) {
    throw new Refusal(`${path} is the log that is being read. Export to another file.`);
  }
  const destination = target ? await realpath(path) : path;
  const draft = `${destination}.${process.pid}.part`;
  try {
    const count = await writeDraft(draft, set, matches, request);
    if (count !== null) await rename(draft, destination);
    return count;
  } finally {
    await rm(draft, { force: true });
  }
}

async function writeDraft(
  draft: string,
  set: LogSet,
  matches: MatchOrder,
  { path, format, pinned, signal }: ExportRequest,
): Promise<number | null> {
  const { epoch } = set;
  const file = await open(draft, "w");
  try {
    let count = 0;
    if (format === "csv") await file.appendFile(`${csvHeader(pinned)}\n`);
    for (const lines of lineBatches(matches, format === "csv" ? (rows) => csvLines(rows, pinned) : recordLines)) {
      if (signal.aborted) break;
      if (set.epoch !== epoch) throw new Refusal(`The log was replaced while ${path} was being written. Export again.`);
      await file.appendFile(`${lines.join("\n")}\n`);
      count += lines.length;
    }
    return signal.aborted ? null : count;
  } finally {
    await file.close();
  }
}

export function copyOf(matches: MatchOrder): { text: string; rows: number; truncated: boolean } {
  let text = "";
  let rows = 0;
  for (const lines of lineBatches(matches, recordLines)) {
    for (const line of lines) {
      if (text.length + line.length > MAX_COPY_BYTES) return { text, rows, truncated: true };
      text += `${line}\n`;
      rows++;
    }
  }
  return { text, rows, truncated: false };
}
