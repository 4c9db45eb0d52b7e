import { once } from "node:events";
import { visibleText } from "../../base/visible-text.js";
import type { LogEntry } from "../../log/dialect/log-event.js";
import { NAME_ROLES } from "../../log/log-types.js";
import { countNames } from "../../log/view/facets.js";
import type { Selection } from "../../log/view/match-list.js";
import { summaryOf } from "../../log/view/summary.js";
import { shortPath } from "../output.js";

const MAX_COLUMN_WIDTH = 28;
const TIME_WIDTH = "2026-03-01T03:00:00.000Z".length;

/** Events for a person to read: time, agent, run, type and summary, with `!` before a failure's. */
export class EventTable {
  private readonly widths: number[];
  private readonly isColoured = process.stdout.isTTY && process.stdout.hasColors();

  /** The columns are as wide as the names in the first and last of these need, and grow for later ones. */
  constructor(selections: readonly Selection[]) {
    const sample = [...selections.slice(0, 1), ...selections.slice(-1)];
    this.widths = NAME_ROLES.map((role) =>
      [...countNames(sample, role).counts.keys()].reduce((width, name) => widened(width, name), 0),
    );
  }

  *lines(entries: Iterable<LogEntry>): Generator<string> {
    for (const entry of entries) {
      const line = entry.kind === "event" ? this.eventLine(entry) : strayLine(entry);
      const colour = entry.kind !== "event" ? 33 : entry.failure ? 31 : undefined;
      yield colour && this.isColoured ? `\x1b[${colour}m${line}\x1b[39m` : line;
    }
  }

  private eventLine(event: LogEntry & { kind: "event" }): string {
    const time = event.time === undefined ? "-".padEnd(TIME_WIDTH) : new Date(event.time).toISOString();
    const names = NAME_ROLES.flatMap((role, column) => {
      const name = visibleText(event[role] ?? "");
      const width = (this.widths[column] = widened(this.widths[column]!, name));
      return width === 0 ? [] : (name || "-").padEnd(width);
    });
    return [time, ...names, `${event.failure ? "! " : ""}${summaryOf(event)}`].join("  ").trimEnd();
  }
}

export function strayLine(entry: LogEntry): string {
  return `${visibleText(shortPath(entry.file))}:${entry.line}: ${entry.kind}: ${summaryOf(entry)}`;
}

function widened(width: number, name: string): number {
  return Math.max(width, Math.min(MAX_COLUMN_WIDTH, name.length));
}

/** Waits for a slow reader, so that output does not pile up in memory, and gives a closed pipe its turn to be noticed. */
export async function writeLines(lines: readonly string[], isRaw = false): Promise<void> {
  if (lines.length === 0) return;
  const text = (isRaw && process.stdout.isTTY ? lines.map(visibleText) : lines).join("\n");
  if (!process.stdout.write(`${text}\n`)) await once(process.stdout, "drain");
}
