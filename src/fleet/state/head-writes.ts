import { readFileSync, type Stats } from "node:fs";
import { isObject } from "../../runtime/typescript/json-value.js";
import { contentHash } from "../../runtime/typescript/content-hash.js";
import { EXTERNAL_AGENT } from "../../runtime/typescript/event.js";
import { parseHead, type PieceRecord } from "../../runtime/typescript/head.js";
import { headPath } from "../../runtime/typescript/layout.js";
import { MAX_FILE_BYTES } from "../../runtime/typescript/limits.js";
import type { Write } from "./snapshot.js";

/** A larger file is hashed only if it changed after its head did, so that a folder of videos is not read through. */
const ALWAYS_HASHED_BYTES = 1_000_000;

/** What a file's head says of who wrote it. */
export interface HeadWrites {
  file: Write;
  pieces: Map<string, Write>;
}

export const OUTSIDE_EDIT: HeadWrites = { file: { agent: EXTERNAL_AGENT, partial: false }, pieces: new Map() };

/** Undefined if the head is unreadable, and `OUTSIDE_EDIT` if it describes other content. */
export function readHeadWrites(path: string, stats: Stats, headStats: Stats): HeadWrites | undefined {
  try {
    const head = headStats.size <= MAX_FILE_BYTES ? parseHead(readFileSync(headPath(path), "utf8")) : undefined;
    if (!head) return undefined;
    const doubtful = stats.size <= ALWAYS_HASHED_BYTES || stats.ctimeMs > headStats.ctimeMs;
    if (stats.size > MAX_FILE_BYTES || (doubtful && contentHash(readFileSync(path)) !== head.hash)) return OUTSIDE_EDIT;

    const pieces = new Map(Object.entries(head.pieces).map(([name, record]) => [name, writeOf(record)]));
    const partial = [...pieces.values()].find((write) => write.partial);
    const { agent_id: agent, run_id: run, payload } = head.event;
    const note = partial?.note ?? (isObject(payload) ? textOf(payload.note) : undefined);
    const file = { agent: String(agent), run: textOf(run), revision: head.rev, partial: partial !== undefined, note };
    return { file, pieces };
  } catch {
    return undefined;
  }
}

function writeOf({ agent, run, version, status, note }: PieceRecord): Write {
  return {
    agent: String(agent),
    run: textOf(run),
    revision: version,
    partial: status === "partial",
    note: textOf(note),
  };
}

function textOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}
