import type { Command } from "commander";
import { withPast } from "../../fleet/past/open-past.js";
import { listRevisions, type ListedRevision, revisionSummary } from "../../fleet/past/revision-list.js";
import { addressOf, targetOf } from "../../fleet/past/target.js";
import type { GlobalOptions } from "../command.js";
import { printColumns, printError, printJson, printLine } from "../output.js";
import { selectorOf, subjectOf } from "./asking.js";
import { addressJson, originCells, originJson } from "./printing.js";

export async function printRevisions(piece: string, command: Command): Promise<void> {
  const options = command.optsWithGlobals<GlobalOptions & { limit?: number }>();
  await withPast(subjectOf(options), (past) => {
    const target = targetOf(past, selectorOf(piece, past, options));
    const run = target.run === undefined ? options.run : undefined;
    const { revisions, gaps } = listRevisions(past, target, { run, limit: options.limit });
    if (options.json) {
      return printJson({ ...addressJson(addressOf(target)), revisions: revisions.map(revisionJson), caveats: gaps });
    }
    const rows = revisions.map((revision) => [...originCells(revision), revisionSummary(revision)]);
    if (rows.length > 0) printColumns([["REV", "AGENT", "RUN", "TIME", "CHANGE"], ...rows]);
    else printLine(`The log has no revision of ${target.label}${run === undefined ? "" : ` in run ${run}`}.`);
    gaps.forEach(printError);
  });
}

function revisionJson(revision: ListedRevision): object {
  const { status = null, note = null, restored = null } = revision;
  return { ...originJson(revision), status, note, restored };
}
