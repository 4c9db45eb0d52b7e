import { visibleLines } from "../../base/visible-text.js";
import { fieldValue, type LogEntry, recordText } from "../dialect/log-event.js";
import { readEntries, readRawRows } from "../index/read-rows.js";
import { layoutJson } from "../records/layout-json.js";
import { textOf } from "../records/parse-json.js";
import type { MatchOrder, Selection } from "./match-list.js";
import { summaryOf } from "./summary.js";

const BATCH_BYTES = 1 << 20;
const BATCH_ROWS = 4096;

/** An event's record as written, on one line. */
export function recordLine(rowText: string): string {
  const text = recordText(rowText);
  return text.includes("\n") ? layoutJson(text, "") : text;
}

/** The lines that `linesOf` makes of all matches, in batches of bounded size. */
export function* lineBatches(matches: MatchOrder, linesOf: (rows: Selection) => Iterable<string>): Generator<string[]> {
  let batch: string[] = [];
  let length = 0;
  const total = matches.length;
  for (let from = 0; from < total; from += BATCH_ROWS) {
    for (const selection of [...matches.slice(from, Math.min(total, from + BATCH_ROWS))]) {
      for (const line of linesOf(selection)) {
        batch.push(line);
        length += line.length;
        if (length < BATCH_BYTES) continue;
        yield batch;
        [batch, length] = [[], 0];
      }
    }
  }
  if (batch.length > 0) yield batch;
}

export function* recordLines(selection: Selection): Generator<string> {
  for (const row of readRawRows(selection, selection.rows)) if (row.kind === "event") yield recordLine(row.text);
}

export function csvHeader(pinned: readonly string[]): string {
  return ["time", "agent", "run", "type", "summary", ...pinned, "file", "line"].map(csvCell).join(",");
}

export function* csvLines(selection: Selection, pinned: readonly string[]): Generator<string> {
  for (const entry of readEntries(selection, selection.rows)) yield csvCells(entry, pinned).map(csvCell).join(",");
}

function csvCells(entry: LogEntry, pinned: readonly string[]): string[] {
  const event = entry.kind === "event" ? entry : undefined;
  const time = event?.time === undefined ? "" : new Date(event.time).toISOString();
  const type = event ? (event.type ?? "") : `(${entry.kind})`;
  const values = pinned.map((field) => textOf((event && fieldValue(event, field)) ?? ""));
  return [time, event?.agent ?? "", event?.run ?? "", type, summaryOf(entry), ...values, entry.file, `${entry.line}`];
}

/** A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first. */
function csvCell(text: string): string {
  const isFormula = /^[=+\-@\t\r]/.test(text) && Number.isNaN(Number(text));
  const inert = (isFormula ? "'" : "") + visibleLines(text);
  return /[",\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
