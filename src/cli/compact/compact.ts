import { compactionLines } from "../../fleet/compact/compaction-text.js";
import { compact } from "../../fleet/compact/compactor.js";
import type { GlobalOptions } from "../command.js";
import { printJson, printLine } from "../output.js";
import { specOf } from "../spec-of.js";

export async function compactLog(options: GlobalOptions & { dryRun?: boolean }): Promise<void> {
  const compaction = await compact(specOf(options), { dryRun: options.dryRun });
  if (options.json) return printJson(compaction);
  for (const line of compactionLines(compaction)) printLine(line);
}
