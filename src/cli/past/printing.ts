import { visibleText } from "../../base/visible-text.js";
import type { Origin } from "../../history/blame/blame-tree.js";
import { unifiedDiff } from "../../history/replay/line-diff.js";
import { instantText } from "../../history/replay/unknown-history.js";
import { printLine } from "../output.js";

/** Users' text, with its line breaks and tabs and no other control character. */
export function printText(text: string): void {
  const shown = text.replace(/\r\n/g, "\n").replace(/[^\n\t]+/g, visibleText);
  process.stdout.write(shown === "" || shown.endsWith("\n") ? shown : `${shown}\n`);
}

export function diffText(fromLabel: string, toLabel: string, before: string, after: string): string {
  const hunks = unifiedDiff(before, after);
  return hunks.length === 0 ? "" : `${[`--- ${fromLabel}`, `+++ ${toLabel}`, ...hunks].join("\n")}\n`;
}

/** Pads every column but the last. */
export function printColumns(rows: string[][]): void {
  const shown = rows.map((row) => row.map(visibleText));
  const widths = shown[0]?.map((_, column) => shown.reduce((most, row) => Math.max(most, row[column]!.length), 0));
  for (const row of shown)
    printLine(
      row
        .map((cell, column) => cell.padEnd(widths![column]!))
        .join("  ")
        .trimEnd(),
    );
}

export function originCells({ rev, agent, run, time }: Origin): string[] {
  return [String(rev ?? "-"), agent, run ?? "-", time === undefined ? "-" : instantText(time)];
}

export function originJson({ rev, agent, run, time, op, eventId }: Partial<Origin>): object {
  const timestamp = time === undefined ? null : instantText(time);
  return {
    rev: rev ?? null,
    agent: agent ?? null,
    run: run ?? null,
    time: timestamp,
    op: op ?? null,
    eventId: eventId ?? null,
  };
}
