import { countOf } from "../../base/quantities.js";
import type { CheckFinding, Evidence } from "../../history/checks/check-finding.js";
import { clock } from "../../history/checks/phrases.js";
import type { Address, Row } from "../rows/row.js";

const LISTED_REPEATS = 5;
const GROUP: Address = { kind: "findings" };

/** The rows that findings add under a row of the state tree. `problem` says why the fleet cannot be checked. */
export function findingRows(parent: Address, findings: readonly CheckFinding[], problem: string | undefined): Row[] {
  if (parent.page) return [];
  if (parent.kind === "fleet") return groupRows(findings, problem);
  const rows = parent.kind === "findings" || parent.kind === "finding" ? findings.map(findingRow) : [];
  if (parent.kind !== "finding") return rows;
  const finding = findings[rows.findIndex(({ address }) => "name" in address && address.name === parent.name)];
  if (!finding) return [];
  const repeats = finding.repeats
    .slice(-LISTED_REPEATS)
    .map((repeat) => ({ ...repeat, label: `again: ${repeat.label}` }));
  return [...finding.evidence, ...repeats].map((event, index) => eventRow(`${parent.name} ${index}`, event));
}

/** A file's row, with the findings that are about it. */
export function withFindings(row: Row, findings: readonly CheckFinding[]): Row {
  const { address } = row;
  if (address.kind !== "file" || address.page) return row;
  // A lock has a row of its own.
  const all = findings.filter(
    (finding) =>
      finding.rule !== "stale-lock" &&
      [finding, ...finding.repeats].some(({ stateFile }) => stateFile === address.path),
  );
  if (all.length === 0) return row;
  return {
    ...row,
    facts: [...row.facts, ...new Set(all.map(({ rule }) => rule))],
    details: [...row.details, ...all.map(({ rule, message }) => `${rule}: ${message}`)],
    mark: row.mark ?? all[0]!.severity,
  };
}

function groupRows(findings: readonly CheckFinding[], problem: string | undefined): Row[] {
  if (problem !== undefined) {
    return [{ address: GROUP, label: "Not checked", facts: [problem], details: [problem], icon: "warning" }];
  }
  if (findings.length === 0) return [];
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const warnings = findings.length - errors;
  const facts = [...(errors ? [countOf(errors, "error")] : []), ...(warnings ? [countOf(warnings, "warning")] : [])];
  const details = ["What the checks found in this fleet's log and files. Each opens the events that prove it."];
  return [{ address: GROUP, label: "Findings", facts, details, icon: "checklist", children: "shown" }];
}

function findingRow(finding: CheckFinding, index: number, all: readonly CheckFinding[]): Row {
  const { rule, severity, message, file, line, column, evidence, repeats } = finding;
  // Its place names it, so that it stays open while others come and go.
  const twins = all
    .slice(0, index)
    .filter((other) => other.line === line && other.file === file && other.rule === rule);
  return {
    address: { kind: "finding", name: `${rule} ${file}:${line} ${twins.length}` },
    label: rule,
    facts: [message],
    details: [message],
    icon: severity,
    mark: severity,
    children: evidence.length + repeats.length > 0 ? "folded" : undefined,
    ...(evidence.some((event) => event.file === file) ? { event: { file, line } } : { place: { file, line, column } }),
  };
}

function eventRow(name: string, { label, file, line, offset, time }: Evidence): Row {
  return {
    address: { kind: "evidence", name },
    label,
    facts: [time === undefined ? `line ${line}` : clock(time)],
    details: [label, `${file}:${line}`],
    icon: "debug-stackframe-dot",
    ...(offset === undefined ? { place: { file, line } } : { event: { file, line } }),
  };
}
