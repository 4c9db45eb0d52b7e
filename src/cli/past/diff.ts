import type { Command } from "commander";
import { compareAll, type Comparison, type Difference, differs } from "../../fleet/past/compare.js";
import { withPast } from "../../fleet/past/open-past.js";
import { NOW, type Point, pointText } from "../../fleet/past/point.js";
import { listRevisions } from "../../fleet/past/revision-list.js";
import { type Past, type Target, targetOf } from "../../fleet/past/target.js";
import { displayText, jsonTextOf, type PastValue, targetAt, valueAt } from "../../fleet/past/value-at.js";
import { orNothing } from "../../base/or-nothing.js";
import { valuePatch } from "../../runtime/typescript/json-patch.js";
import type { GlobalOptions } from "../command.js";
import { printError, printJson, printLine, printText } from "../output.js";
import { chosenRun, pointOf, refuseLoneName, selectorOf, subjectOf } from "./asking.js";
import { diffHeading, diffText, omissionJson } from "./printing.js";

export async function printDiff(piece: string | undefined, command: Command): Promise<void> {
  const options = command.optsWithGlobals<GlobalOptions>();
  const [asked, to = NOW] = [pointOf(command, "from"), pointOf(command, "to")];
  if (piece === undefined && !asked) command.error("error: name a piece, or give --from to compare all state");
  if (piece === undefined) refuseLoneName(command, asked, to);
  await withPast(subjectOf(options), (past) => {
    const run = chosenRun(options);
    if (piece === undefined) return report(compareAll(past, asked!, to, run), asked!, to, options);
    const target = targetOf(past, selectorOf(piece, past, options));
    const later = valueAt(past, target, to, run);
    const from = asked ?? beforeLastChange(past, targetAt(target, to), later);
    const difference = { target, from: valueAt(past, target, from, run), to: later };
    report({ differences: differs(difference) ? [difference] : [], unknown: [] }, from, to, options);
  });
}

function beforeLastChange(past: Past, target: Target, { rev, write }: PastValue): Point {
  // An outside edit that is not logged yet is itself the last change.
  if (rev === undefined)
    return { kind: "revision", rev: listRevisions(past, target, { limit: 1 }).revisions[0]?.rev ?? 0 };
  return { kind: "revision", rev: Math.max(0, (write?.rev ?? rev) - 1) };
}

function report({ differences, unknown }: Comparison, from: Point, to: Point, { json }: GlobalOptions): void {
  const caveats = [...new Set(differences.flatMap((each) => [...each.from.caveats, ...each.to.caveats]))];
  caveats.forEach(printError);
  if (json) {
    return printJson({
      differences: differences.map((each) => differenceJson(each, from, to)),
      unknown: unknown.map(omissionJson),
      caveats,
    });
  }

  for (const difference of differences) {
    const { target } = difference;
    const [before, after] = [sideLabel(target, from, difference.from), sideLabel(target, to, difference.to)];
    printText(textOf(difference, from, to) || diffHeading(before, after));
  }
  if (differences.length === 0)
    printLine(
      `No difference between ${pointText(from)} and ${pointText(to)}${unknown.length > 0 ? " in what is known" : ""}.`,
    );
  for (const { label, reason } of unknown) printError(`${label} is not compared. ${reason}`);
}

function textOf({ target, from: old, to: now }: Difference, from: Point, to: Point): string {
  return diffText(
    sideLabel(target, from, old),
    sideLabel(target, to, now),
    displayText(target, old.bytes),
    displayText(target, now.bytes),
  );
}

function sideLabel({ label }: Target, point: Point, { bytes, write }: PastValue): string {
  return `${label}, ${pointText(point)}${bytes ? (write?.status === "partial" ? " (partial)" : "") : " (no value)"}`;
}

function differenceJson(difference: Difference, from: Point, to: Point): object {
  const { target } = difference;
  const side = (point: Point, { rev, bytes, write }: PastValue) => ({
    file: targetAt(target, point).file,
    rev: rev ?? null,
    status: write?.status ?? null,
    value:
      bytes && target.format !== "binary" ? orNothing((): unknown => JSON.parse(jsonTextOf(target, bytes))) : undefined,
  });
  const [old, now] = [side(from, difference.from), side(to, difference.to)];
  const patch = target.format === "json" || target.format === "records" ? valuePatch(old.value, now.value) : null;
  return {
    piece: target.piece?.name ?? null,
    name: target.name ?? null,
    from: old,
    to: now,
    patch,
    diff: textOf(difference, from, to),
  };
}
