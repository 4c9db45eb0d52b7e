import { visibleText } from "../../../base/visible-text.js";
import type { NameRole, Role, Row } from "../../../log/log-types.js";
import type { Overview, TimeMode } from "../protocol.js";

export type Column =
  | { kind: "line" | "file" }
  | { kind: "time"; detail: "date" | "milliseconds" | "seconds" }
  | { kind: "name"; field: NameRole }
  | { kind: "pinned"; field: string; index: number }
  | { kind: "summary"; withType: boolean };

interface ColumnChoice {
  width: number;
  merged: boolean;
  pinned: string[];
}

export const ROLE_TITLES: Record<Role, string> = { time: "Time", agent: "Agent", run: "Run", type: "Type" };

const MAX_CHARACTERS = 26;
const TIME_WIDTHS = { date: "20ch", milliseconds: "14ch", seconds: "10ch" };
/** The least widths of the view, in pixels, that have room for the line and date, the run, the type, and the time. */
const [WIDE, MEDIUM, NARROW, SLIM] = [760, 600, 440, 280];

/** A narrow view gives up what the detail also shows. */
export function columnsFor({ width, merged, pinned }: ColumnChoice): Column[] {
  const columns: (Column | false)[] = [
    width >= WIDE && { kind: "line" },
    width >= SLIM && { kind: "time", detail: width >= WIDE ? "date" : width >= NARROW ? "milliseconds" : "seconds" },
    width >= WIDE && merged && { kind: "file" },
    { kind: "name", field: "agent" },
    width >= MEDIUM && { kind: "name", field: "run" },
    width >= NARROW && { kind: "name", field: "type" },
    ...pinned.map((field, index): Column => ({ kind: "pinned", field, index })),
    { kind: "summary", withType: width < NARROW },
  ];
  return columns.filter((column) => column !== false);
}

export function keyOf(column: Column): string {
  return "field" in column ? column.field : column.kind;
}

/** The text of every column but the time, which depends on more than the row. */
export function textOf(column: Column, row: Row, folder: string): string | null {
  if (column.kind === "name") return row[column.field];
  if (column.kind === "pinned") return row.pinned[column.index] ?? null;
  if (column.kind === "line") return row.line === null ? null : String(row.line);
  if (column.kind === "file") return row.file.startsWith(folder) ? row.file.slice(folder.length + 1) : row.file;
  return column.kind === "summary" && column.withType && row.type ? `${row.type} ${row.summary}` : row.summary;
}

/** `actor.id`, or `agent +2` in a log of several dialects. */
export function takenText([first = "none", ...others]: string[] = []): string {
  return visibleText(others.length > 0 ? `${first} +${others.length}` : first);
}

export function pinnedLabel(field: string): string {
  return visibleText(field.replace(/^payload\./, ""));
}

/** Fits columns to what they have shown. They grow and never shrink, so that scrolling does not shake them. */
export class ColumnWidths {
  private readonly characters = new Map<string, number>();

  fit(columns: Column[], rows: Row[], folder: string, fields: Overview["fields"] | undefined): void {
    for (const column of columns) {
      const lengths = rows.map((row) => textOf(column, row, folder)?.length ?? 0);
      const widest = Math.max(this.characters.get(keyOf(column)) ?? 0, headingLength(column, fields), ...lengths);
      this.characters.set(keyOf(column), Math.min(MAX_CHARACTERS, widest));
    }
  }

  /** `dragged` holds the widths that a person has set, in pixels. */
  template(columns: Column[], dragged: ReadonlyMap<string, number>, time: TimeMode): string {
    const tracks = columns.map((column) => {
      if (dragged.has(keyOf(column))) return `${dragged.get(keyOf(column))}px`;
      if (column.kind === "summary") return `minmax(${columns.length > 2 ? 30 : 45}%, 1fr)`;
      if (column.kind === "time") return time === "local" || time === "utc" ? TIME_WIDTHS[column.detail] : "12ch";
      const width = `${(this.characters.get(keyOf(column)) ?? 0) + (column.kind === "name" ? 3.5 : 2)}ch`;
      return column.kind === "line" ? width : `minmax(0, ${width})`;
    });
    return `20px ${tracks.join(" ")}`;
  }
}

function headingLength(column: Column, fields: Overview["fields"] | undefined): number {
  // Headings are in a narrower font than rows.
  if (column.kind === "name") return Math.ceil(0.8 * (column.field + takenText(fields?.[column.field].taken)).length);
  return column.kind === "pinned" ? pinnedLabel(column.field).length + 2 : 3;
}
