import { cutText } from "../../base/cut-text.js";
import { formatBytes } from "../../base/quantities.js";
import { visibleText } from "../../base/visible-text.js";
import type { LogEntry, LogEvent } from "../dialect/log-event.js";
import { MAX_DEPTH, MAX_RECORD_BYTES } from "../limits.js";
import { accessOf } from "../meaning.js";
import { isObject } from "../../runtime/typescript/json-value.js";
import { leavesOf, textOf } from "../records/parse-json.js";
import { coordinationSummary } from "./coordination-summary.js";

const MAX_LENGTH = 240;
/** Values that say what happened, and need no key before them. */
const MESSAGE = /^(error\.)?(error|message|msg|text|summary|note|reason|content|description)$/i;
/** Ids and hashes, which say nothing at a glance. */
const BOOKKEEPING = /^(event_?id|invocation_?id|uuid|span_?id|id|seq|schema_?version|(error\.)?stack|traceback)$/i;

/** One inert line that says what a row is about. */
export function summaryOf(entry: LogEntry): string {
  if (entry.kind === "event") return shortLine(eventSummary(entry));
  if (entry.kind === "unreadable") return shortLine(entry.text.trimEnd());
  const reason =
    entry.length > MAX_RECORD_BYTES
      ? `of ${formatBytes(entry.length)}, over the limit of ${MAX_RECORD_BYTES >> 20} MiB`
      : `nested more than ${MAX_DEPTH} deep`;
  return shortLine(`A record ${reason}: ${entry.text}`);
}

export function shortLine(text: string): string {
  return visibleText(text.length > MAX_LENGTH ? cutText(text, MAX_LENGTH - 1) : text);
}

function eventSummary(event: LogEvent): string {
  const access = event.type?.startsWith("state_") && event.invocation ? accessOf(event) : undefined;
  if (access) {
    const { piece, file, rev, status, note } = access;
    const what = piece && !file.includes(piece) ? `${piece} in ${file}` : file;
    const state = status && status !== "complete" ? status : undefined;
    return [what, rev !== undefined && `rev ${rev}`, state, note].filter(Boolean).join(" · ");
  }
  if (!isObject(event.payload)) return event.payload === null ? "" : textOf(event.payload);

  const told = event.invocation && coordinationSummary(event.type, event.payload);
  if (told) return told;

  const messages: string[] = [];
  const pairs: string[] = [];
  for (const [path, value] of leavesOf(event.payload, "", 3)) {
    if (messages.length + pairs.length >= 24) break;
    if (value === null || BOOKKEEPING.test(path) || event.sources.some((field) => field?.path === path)) continue;
    if (typeof value === "string" && MESSAGE.test(path)) messages.push(value.slice(0, MAX_LENGTH + 1));
    else pairs.push(`${path}=${textOf(value).slice(0, MAX_LENGTH + 1)}`);
  }
  return [...messages, pairs.join(" ")].filter(Boolean).join(" · ");
}
