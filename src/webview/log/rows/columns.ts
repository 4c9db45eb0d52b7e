import { NAME_ROLES, type NameRole, type Row } from "../../../log/log-types.js";
import type { Overview, TimeMode } from "../protocol.js";

export type Column =
  | { kind: "line" | "time" | "file" | "summary" }
  | { kind: "name"; field: NameRole }
  | { kind: "pinned"; field: string; index: number };

export interface ColumnChoice {
  width: number;
  merged: boolean;
  pinned: string[];
}

const MAX_CHARACTERS = 26;

/** A narrow view gives up the columns that the detail also shows. */
export function columnsFor({ width, merged, pinned }: ColumnChoice): Column[] {
  const roles = NAME_ROLES.filter((role) => role !== "run" || width >= 560);
  return [
    ...(width >= 760 ? [{ kind: "line" } as const] : []),
    { kind: "time" },
    ...(merged && width >= 760 ? [{ kind: "file" } as const] : []),
    ...roles.map((field) => ({ kind: "name", field }) as const),
    ...pinned.map((field, index) => ({ kind: "pinned", field, index }) as const),
    { kind: "summary" },
  ];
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
  return row.summary;
}

export function pinnedLabel(field: string): string {
  return field.replace(/^payload\./, "");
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
  template(columns: Column[], dragged: ReadonlyMap<string, number>, time: TimeMode, withDate: boolean): string {
    const tracks = columns.map((column) => {
      if (dragged.has(keyOf(column))) return `${dragged.get(keyOf(column))}px`;
      if (column.kind === "summary") return "minmax(20%, 1fr)";
      if (column.kind === "time") return withDate && (time === "local" || time === "utc") ? "20ch" : "14ch";
      const width = `${(this.characters.get(keyOf(column)) ?? 0) + (column.kind === "name" ? 3.5 : 2)}ch`;
      return column.kind === "line" ? width : `minmax(0, ${width})`;
    });
    return `20px ${tracks.join(" ")}`;
  }
}

function headingLength(column: Column, fields: Overview["fields"] | undefined): number {
  // Headings are in a narrower font than rows.
  if (column.kind === "name")
    return Math.ceil(0.75 * (column.field + (fields?.[column.field].taken[0] ?? "none")).length);
  return column.kind === "pinned" ? pinnedLabel(column.field).length + 2 : 3;
}
