// From what was typed to what the fleet's history is asked.
import type { Command } from "commander";
import { Refusal } from "../../base/refusal.js";
import type { Subject } from "../../fleet/diagnosis/subject.js";
import { NOW, parsePoint, type Point, POINT_FORMS } from "../../fleet/past/point.js";
import { type Past, runOf, type Selector, type Target } from "../../fleet/past/target.js";
import { NoLogs } from "../../log/find-logs.js";
import { getOwn } from "../../runtime/typescript/json-value.js";
import type { GlobalOptions } from "../command.js";
import { subjectsOf } from "../diagnosis/subjects-of.js";
import { rootOption } from "../spec-of.js";
import { targetOf } from "./target-of.js";

/** For the commands that take no path, and so must not be told to give one. */
export function subjectOf(options: GlobalOptions): Subject {
  try {
    const [subject, ...others] = subjectsOf(undefined, options);
    if (subject && others.length === 0) return subject;
    throw new Refusal(`There are logs in ${others.length + 1} folders. Name the fleet's with --root.`);
  } catch (error) {
    if (!(error instanceof NoLogs)) throw error;
    const folder = rootOption(options) ?? process.cwd();
    throw new Refusal(`${folder} has no spec and no log. Name a fleet with --spec or --root, or run: fleetstate init`);
  }
}

export function chosenRun({ run }: GlobalOptions): string | undefined {
  return run ?? (process.env.FLEET_RUN_ID || undefined);
}

/** A piece's name, else a path from the working directory, else one from the root. */
export function selectorOf(typed: string, subject: Subject, options: GlobalOptions): Selector {
  return { target: targetOf(typed, subject), run: chosenRun(options), name: options.name };
}

/** The point that an option names, or that `--before` does. A text that is no point is wrong usage. */
export function pointOf(command: Command, option: "at" | "from" | "to"): Point | undefined {
  const { [option]: text, before } = command.opts<Record<string, string | undefined>>();
  if (text !== undefined && before !== undefined) command.error(`error: give --${option} or --before, not both`);
  if (before !== undefined) return { kind: "before", agent: before };
  if (text === undefined) return undefined;
  const point =
    parsePoint(text) ?? command.error(`error: --${option} takes ${POINT_FORMS}, not ${JSON.stringify(text)}`);
  return point.kind === "revision" ? { ...point, name: command.optsWithGlobals<GlobalOptions>().name } : point;
}

/** A command that takes all state must not seem to have been narrowed by `--name`. */
export function refuseLoneName(command: Command, ...points: (Point | undefined)[]): void {
  const isUsed = points.some((point) => point?.kind === "revision" && point.of !== undefined);
  if (isUsed || command.optsWithGlobals<GlobalOptions>().name === undefined) return;
  command.error("error: --name chooses a member of a collection, and no collection is named");
}

/** `FLEET_RUN_ID` chooses among the values of a piece that is kept per run, and leaves the others alone. */
export function runFor({ spec }: Subject, piece: string | undefined, options: GlobalOptions): string | undefined {
  const isPerRun = piece !== undefined && spec && getOwn(spec.state, piece)?.lifetime === "run";
  return isPerRun ? chosenRun(options) : options.run;
}

/** With no point named: now, or what another run left in a file that all runs share. */
export function defaultPoint(past: Past, target: Target, options: GlobalOptions): Point {
  const run = runFor(past, target.piece?.name, options);
  return run === undefined || run === runOf(past) || target.run !== undefined ? NOW : { kind: "run", run };
}
