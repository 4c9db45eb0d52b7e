import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { orNothing } from "../../base/or-nothing.js";
import { segmentFault } from "../../runtime/typescript/path-template.js";
import { DEFAULT_RUN } from "../../runtime/typescript/run-file.js";
import type { FleetOutline } from "./outline.js";

/** The runs that have tasks, a phase or handoffs, or just one of those pieces. The one that was written last comes first. */
export function coordinatedRuns({ root, implied }: FleetOutline, piece?: string): string[] {
  const written = new Map<string, number>();
  for (const { name, template, escapes } of implied) {
    const [folder = "", rest] = template.split("/{run}/");
    if (escapes || rest === undefined || (piece !== undefined && name !== piece)) continue;
    for (const run of orNothing(() => readdirSync(join(root, folder))) ?? []) {
      // A collection's folder stands for its files.
      const time = orNothing(() => statSync(join(root, folder, run, rest.replace(/\{name\}.*/, ""))).mtimeMs);
      if (time !== undefined && !segmentFault(run)) written.set(run, Math.max(time, written.get(run) ?? 0));
    }
  }
  return [...written].sort(([, a], [, b]) => b - a).map(([run]) => run);
}

/** The fleet's current run. Where agents name their runs themselves there is none, and it is the latest of theirs. */
export function shownRun(outline: FleetOutline, current: string | undefined): string {
  return current ?? coordinatedRuns(outline)[0] ?? DEFAULT_RUN;
}

export function isPerRun({ implied }: FleetOutline, piece: string): boolean {
  return implied.some(({ name, template }) => name === piece && template.includes("{run}"));
}
