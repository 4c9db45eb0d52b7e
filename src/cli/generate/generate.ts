import { hasErrors } from "../../base/finding.js";
import { countOf } from "../../base/quantities.js";
import { generateAccessors, type TargetResult } from "../../codegen/generate.js";
import type { GlobalOptions } from "../command.js";
import { printJson, printLine, reportFindings, shortPath } from "../output.js";
import { specOf } from "../spec-of.js";

const MAX_NAMED_FILES = 5;

export async function generate(options: GlobalOptions & { check?: boolean }): Promise<void> {
  const loaded = specOf(options);
  if (options.json && hasErrors(loaded.findings)) return reportFindings(loaded.findings, true, "");

  const results = await generateAccessors(loaded, { check: options.check });
  const targets = results.map((result) => ({ ...result, out: shortPath(result.out) }));
  if (targets.some(({ status }) => status === "outdated")) process.exitCode = 1;
  if (options.json) return printJson({ targets });
  for (const target of targets) printLine(`${target.out}: ${summary(target)}`);
}

function summary({ status, changed, removed }: TargetResult): string {
  switch (status) {
    case "current":
      return "up to date";
    case "written":
      return `wrote ${countOf(changed.length, "file")}${removed.length > 0 ? `, removed ${removed.length}` : ""}`;
    case "outdated": {
      const files = [...changed, ...removed];
      const which = files.length > MAX_NAMED_FILES ? countOf(files.length, "file") : files.join(", ");
      return `out of date (${which}). Run: fleetstate generate`;
    }
  }
}
