import type { Command } from "commander";
import { verificationText, verifyFleet } from "../../fleet/past/verify-fleet.js";
import type { GlobalOptions } from "../command.js";
import { printJson, printLine, reportFindings, shortPath } from "../output.js";
import { subjectOf } from "./asking.js";

export async function printVerification(command: Command): Promise<void> {
  const options = command.optsWithGlobals<GlobalOptions>();
  const verification = await verifyFleet(subjectOf(options));
  const { ok, files, findings } = verification;
  if (!ok) process.exitCode = 1;
  if (options.json) {
    return printJson({
      ok,
      files,
      findings: findings.map((finding) => ({ ...finding, file: shortPath(finding.file) })),
    });
  }
  if (findings.length > 0) reportFindings(findings, false, "");
  verificationText(verification).forEach(printLine);
}
