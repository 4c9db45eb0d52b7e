import { orUnknown, UnknownHistory } from "../../history/replay/unknown-history.js";
import { sameValue } from "../../history/replay/verify.js";
import type { Point } from "./point.js";
import { addressOf, allFiles, type Omission, type Past, runOf, type Target, targetsIn, wholeFile } from "./target.js";
import { type PastValue, targetAt, valueAt } from "./value-at.js";

export interface Difference {
  target: Target;
  from: PastValue;
  to: PastValue;
}

export interface Comparison {
  differences: Difference[];
  /** Why history cannot tell, for each piece of which it cannot. */
  unknown: Omission[];
}

export function differs({ target, from: { bytes: a, write: old }, to: { bytes: b, write } }: Difference): boolean {
  if (!a || !b) return a !== b;
  const isSame = target.format === "json" ? sameValue(a, b) : a.equals(b);
  return !isSame || (old?.status === "partial") !== (write?.status === "partial");
}

/** Every piece that differs between two points. Between two runs, each run's own files are paired. */
export function compareAll(past: Past, from: Point, to: Point, chosenRun?: string): Comparison {
  const runs = [from, to].map((point) => (point.kind === "run" ? point.run : runOf(past, chosenRun)));
  const isOfRuns = from.kind === "run" || to.kind === "run";
  const targets = new Map<string, Target>();
  for (const target of allFiles(past).flatMap((file) => valuesIn(past, file, runs[0]))) {
    if (!isOfRuns || target.run === undefined) targets.set(`${target.label}/${target.file}`, target);
    else if (runs.includes(target.run))
      targets.set(target.label, targetAt(target, { kind: "run", run: runOf(past, chosenRun) }));
  }

  const comparison: Comparison = { differences: [], unknown: [] };
  for (const target of targets.values()) {
    const pair = orUnknown(() => ({
      target,
      from: valueAt(past, target, from, chosenRun),
      to: valueAt(past, target, to, chosenRun),
    }));
    if (pair instanceof UnknownHistory) comparison.unknown.push({ ...addressOf(target), reason: pair.message });
    else if (differs(pair)) comparison.differences.push(pair);
  }
  return comparison;
}

/** A file's pieces, or the file itself if the spec names none in it. */
function valuesIn(past: Past, file: string, run: string | undefined): Target[] {
  const pieces = targetsIn(past, file, run);
  return pieces.length > 0 ? pieces : past.outline.spec ? [] : [wholeFile(past, file)];
}
