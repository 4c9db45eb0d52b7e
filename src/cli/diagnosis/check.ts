import { hasErrors } from "../../base/finding.js";
import { countOf } from "../../base/quantities.js";
import { checkOnce } from "../../fleet/diagnosis/diagnosis.js";
import type { CheckFinding } from "../../history/checks/check-finding.js";
import type { GlobalOptions } from "../command.js";
import type { MapOption } from "../log/map-option.js";
import { printError, printJson, printLine, shortPath } from "../output.js";
import { evidenceJson, placeText } from "./evidence-text.js";
import { subjectsOf } from "./subjects-of.js";

const LISTED_REPEATS = 3;

export async function printCheck(path: string | undefined, options: GlobalOptions & MapOption): Promise<void> {
  const findings: CheckFinding[] = [];
  let events = 0;
  for (const subject of subjectsOf(path, options)) {
    subject.notes.forEach(printError);
    const report = await checkOnce(subject, { run: options.run });
    findings.push(...report.findings);
    events += report.events;
  }
  if (hasErrors(findings)) process.exitCode = 1;
  if (options.json) return printJson({ findings: findings.map(findingJson), events });

  findings.forEach(printFinding);
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const tally = `${countOf(errors, "error")}, ${countOf(findings.length - errors, "warning")}`;
  printLine(`${findings.length > 0 ? tally : "No findings"} in ${countOf(events, "event")}.`);
}

function printFinding(finding: CheckFinding): void {
  const { severity, message, rule, evidence, repeats, count } = finding;
  printLine(`${placeText(finding)}: ${severity}: ${message} [${rule}]`);
  for (const event of evidence) printLine(`    ${placeText(event)}: ${event.label}`);
  const listed = repeats.slice(-LISTED_REPEATS);
  if (listed.length > 0)
    printLine(`    ${count > listed.length + 1 ? "last" : "also"} at ${listed.map(placeText).join(", ")}`);
}

function findingJson(finding: CheckFinding): object {
  const { rule, severity, message, file, line, column, count, inferred, evidence, repeats } = finding;
  const { agent = null, run = null, piece = null, stateFile = null } = finding;
  return {
    rule,
    severity,
    message,
    file: shortPath(file),
    line,
    column,
    count,
    inferred,
    agent,
    run,
    piece,
    stateFile,
    evidence: evidence.map(evidenceJson),
    repeats: repeats.map(evidenceJson),
  };
}
