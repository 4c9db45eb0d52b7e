import { onTestFinished } from "vitest";
import { discoverFleets } from "../../src/fleet/discover.js";
import { rowsUnder } from "../../src/fleet/rows/fleet-rows.js";
import type { Row } from "../../src/fleet/rows/row.js";
import { LiveState } from "../../src/fleet/state/live-state.js";
import { outlineOf } from "../../src/fleet/state/outline.js";
import { summaryOf } from "../../src/fleet/state/summary.js";

const MINUTE = 60_000;

/** Follows the first fleet in a folder, as the tree does. Rows are found by the labels that lead down to them. */
export async function liveTree(folder: string) {
  const [fleet] = await discoverFleets([folder]);
  const live = new LiveState(outlineOf(fleet!), () => {});
  onTestFinished(() => live.dispose());
  await live.ready;

  function under(parent?: Row, laterMs = 0): Row[] {
    const view = { outline: live.outline, snapshot: live.snapshot, now: Date.now() + laterMs, markMs: 10 * MINUTE };
    return rowsUnder(view, parent?.address);
  }

  function row(...labels: string[]): Row {
    return labels.reduce((parent, label) => {
      const found = under(parent).find((child) => child.label === label);
      if (!found) throw new Error(`No row ${label} under ${parent.label}:\n${lines(parent, 0).join("\n")}`);
      return found;
    }, under()[0]!);
  }

  function lines(parent: Row, depth: number, laterMs = 0, all = false): string[] {
    return under(parent, laterMs).flatMap((child) => {
      const facts = child.facts.filter((fact) => !/^(just now|.* ago|[\d.]+ [KM]?B)$/.test(fact)).join(" · ");
      const line = [`${"  ".repeat(depth)}${child.label}`, facts, child.mark && `(${child.mark})`];
      const isOpen = all ? child.children !== undefined : child.children === "shown";
      return [line.filter(Boolean).join("  "), ...(isOpen ? lines(child, depth + 1, laterMs, all) : [])];
    });
  }

  return {
    live,
    row,
    children: (...labels: string[]) => under(row(...labels)),
    /** The rows as they start out, without sizes and ages. */
    text: (...labels: string[]) => lines(row(...labels), 0).join("\n"),
    /** The same with every row expanded. */
    expanded: (...labels: string[]) => lines(row(...labels), 0, 0, true).join("\n"),
    inAnHour: (...labels: string[]) => lines(row(...labels), 0, 60 * MINUTE).join("\n"),
    summary: () => summaryOf(live.outline, live.snapshot, Date.now()),
  };
}

/** A template literal without its indentation and its first and last line breaks. */
export function indented([text = ""]: TemplateStringsArray): string {
  const lines = text.split("\n").slice(1, -1);
  const margin = lines[0]!.search(/\S/);
  return lines.map((line) => line.slice(margin)).join("\n");
}

export const jsonLines = (...records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
