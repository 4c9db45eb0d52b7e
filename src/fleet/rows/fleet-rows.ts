import { countOf, formatBytes } from "../../base/quantities.js";
import { pathInRoot } from "../state/outline.js";
import { activityFacts, agentsRow, invocationRows, lockRows, locksRow } from "./activity-rows.js";
import { conflictRows, coordinationRows, withoutImpliedFiles } from "./coordination-rows.js";
import { fileContentRows } from "./file-rows.js";
import { folderRows } from "./folder-rows.js";
import { fileNode } from "./folder-tree.js";
import { handoffRows } from "./handoff-rows.js";
import { moveRows } from "./phase-rows.js";
import type { Address, Row, View } from "./row.js";
import { valueRows } from "./value-rows.js";
import { agoText } from "./wording.js";

/** The rows under `parent`. Under no parent stands the fleet's own row. */
export function rowsUnder(view: View, parent?: Address): Row[] {
  switch (parent?.kind) {
    case undefined:
      return [fleetRow(view)];
    case "fleet": {
      const files = folderRows(withoutImpliedFiles(view), parent, "");
      // Agents and locks come and go all the time, so they stand last, where they move nothing else.
      return parent.page
        ? files
        : [...specRows(view), ...coordinationRows(view), ...files, logRow(view), agentsRow(view), locksRow(view)];
    }
    case "folder":
      return folderRows(withoutImpliedFiles(view), parent, parent.path);
    case "file":
      return fileContentRows(view, parent, parent.path);
    case "value": {
      const file = fileNode(view.snapshot, parent.path)?.file;
      return file ? valueRows(view, file, parent, parent.keys) : [];
    }
    case "agents":
      return invocationRows(view, parent);
    case "locks":
      return lockRows(view, parent);
    case "knowledge":
      return conflictRows(view);
    case "phase":
      return moveRows(view, parent);
    case "handoffs":
      return handoffRows(view, parent);
    default:
      return [];
  }
}

function fleetRow({ outline: { name, root, spec }, snapshot: { run, invocations, locks, coordination } }: View): Row {
  const conflicts = coordination?.knowledge?.conflicts.length ?? 0;
  const stale = locks.filter((lock) => lock.stale).length;
  return {
    address: { kind: "fleet" },
    label: name,
    facts: [
      ...activityFacts(invocations),
      ...(stale > 0 ? [countOf(stale, "stale lock")] : []),
      ...(conflicts > 0 ? [countOf(conflicts, "conflict")] : []),
      ...(run === undefined ? [] : [`run ${run}`]),
      ...(spec ? [] : ["no spec"]),
    ],
    details: [root, spec ? `Spec: ${spec.file}` : "It has no spec, so what shows is found by name and from the log."],
    icon: "layers",
    children: "shown",
  };
}

/** A spec with errors still gives all of itself that is readable. These rows say why something may be missing. */
function specRows({ outline: { spec, pieces } }: View): Row[] {
  if (!spec) return [];
  const [first] = spec.errors;
  const rows = pieces
    .filter(({ escapes }) => escapes)
    .map(({ name, template, line, column }): Row => ({
      address: { kind: "notice", name: `piece ${name}` },
      label: name,
      facts: [`${template} leaves the root`],
      details: [`${spec.file}:${line}: ${template} leads out of the fleet's root, so it is not read.`],
      icon: "error",
      mark: "error",
      place: { file: spec.file, line, column },
      piece: name,
    }));
  if (!first) return rows;
  const errors: Row = {
    address: { kind: "notice", name: "spec" },
    label: `The spec has ${countOf(spec.errors.length, "error")}`,
    facts: [`line ${first.line}: ${first.message}`],
    details: spec.errors.slice(0, 10).map(({ line, column, message }) => `${spec.file}:${line}:${column}: ${message}`),
    icon: "error",
    mark: "error",
    place: { file: spec.file, line: first.line, column: first.column },
  };
  return [errors, ...rows];
}

function logRow({ outline, snapshot, now }: View): Row {
  const path = pathInRoot(outline.root, outline.logFile);
  const file = fileNode(snapshot, path)?.file;
  return {
    address: { kind: "log", path },
    label: path,
    facts: file ? [formatBytes(file.size), agoText(file.modified, now)] : ["no events yet"],
    details: [`The event log: ${outline.logFile}`],
    icon: "output",
    mark: file ? undefined : "absent",
    query: "",
  };
}
