import { rowsUnder } from "../rows/fleet-rows.js";
import { fileNode } from "../rows/folder-tree.js";
import type { Address, Row, View } from "../rows/row.js";
import { agoText, timeText } from "../rows/wording.js";
import type { PastSnapshot } from "./past-snapshot.js";

/** All that the tree's rows for a past moment are drawn from. Its `now` is that moment. */
export interface PastView extends View, PastSnapshot {
  /** `Mar 1, 2026, 3:00:02 AM`. */
  when: string;
}

/** The tree's own rows, less those that only the present has, and worded for the past. */
export function pastRowsUnder(view: PastView, parent?: Address): Row[] {
  return rowsUnder(view, parent)
    .filter(({ address: { kind } }) => kind !== "locks" && kind !== "log")
    .map((row) => ({ ...reworded(view, row), isPast: true }));
}

export function clockText(time: number): string {
  return new Date(time).toLocaleTimeString();
}

function reworded(view: PastView, row: Row): Row {
  const { address } = row;
  // The log tells that an agent had not ended, but not whether it was alive.
  const facts = row.facts.map((fact) =>
    fact.replace(/^(\d+ |none )?running$/, "$1under way").replace(/^not written yet$/, "no value then"),
  );
  switch (address.kind) {
    case "fleet": {
      const details = [`The state as it was at ${view.when}, rebuilt from the log.`, ...row.details];
      const run = view.snapshot.run === undefined ? [] : [`run ${view.snapshot.run}`];
      return {
        ...row,
        label: `Past: ${row.label}`,
        facts: [clockText(view.now), ...run],
        details,
        icon: "history",
        mark: "past",
      };
    }
    case "agents":
      return { ...row, facts, details: ["The agents of that run that had started and not ended, or had failed."] };
    case "invocation":
      return { ...row, facts: facts.slice(0, 1) };
    case "file":
      return fileRow(view, { ...row, facts }, address.path);
    default:
      return { ...row, facts, details: withoutPromise(row.details) };
  }
}

function fileRow({ snapshot, caveats, now }: PastView, row: Row, path: string): Row {
  const file = fileNode(snapshot, path)?.file;
  if (!file) return { ...row, details: withoutPromise(row.details) };
  const doubts = caveats.get(path) ?? [];
  const isTimed = Number.isFinite(file.modified);
  const facts = row.facts.filter((fact) => fact !== agoText(file.modified, now));
  return {
    ...row,
    facts: [...(doubts.length > 0 ? ["unsure"] : []), ...facts, ...(isTimed ? [clockText(file.modified)] : [])],
    details: [...row.details.filter((line) => isTimed || !line.endsWith(timeText(file.modified))), ...doubts],
  };
}

function withoutPromise(details: string[]): string[] {
  return details.filter((line) => line !== "Nobody has written it yet.");
}
