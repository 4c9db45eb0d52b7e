import { join, posix } from "node:path";
import type { JsonPath } from "../../base/json-tree.js";
import { countOf } from "../../base/quantities.js";
import { HANDOFFS_PIECE } from "../../runtime/typescript/handoffs-settings.js";
import { PHASE_PIECE } from "../../runtime/typescript/phases-settings.js";
import { TASKS_PIECE, type TasksSettings } from "../../runtime/typescript/tasks-settings.js";
import { afterSpellingOut, withSectionDefaults } from "../../spec/design/section-defaults.js";
import type { SpecEdit } from "../../spec/edits/spec-edit.js";
import { error, pathText, quote, setFix, valueAt, warning } from "../../spec/problem.js";
import { nameFault } from "../../spec/rules/names.js";
import { draftSection } from "../infer/draft-sections.js";
import { groupedBy } from "../infer/grouped-by.js";
import type { DriftProblem } from "./drift-types.js";
import type { Scan } from "./scan.js";
import { addAgentEdits } from "./undeclared-access.js";

/** The fields that say where a section's files are. */
const PLACING_FIELDS = ["file", "folder", "lifetime"];

/** What tasks, knowledge, phases, handoffs and memory have stored, and the spec as it is now would lose sight of. */
export function* sectionDrift(scan: Scan): Iterable<DriftProblem> {
  const { tasks, phases, handoffs } = scan.loaded.spec;
  yield* leftBehind(scan);
  if (tasks) {
    const former = (scan.before?.sections?.tasks as TasksSettings | undefined)?.statuses;
    yield* removedStates(scan, {
      piece: TASKS_PIECE,
      at: ["tasks", "statuses"],
      fields: ["status", "returnsTo"],
      isPersistent: tasks.lifetime === "persistent",
      says: (count, name) => `${countOf(count, "task")} on disk ${count === 1 ? "has" : "have"} the status ${name}`,
      restored: (name) => {
        const { kind = "active", next = [] } = former?.find((status) => status.name === name) ?? {};
        return { kind, next: next.filter((to) => Object.hasOwn(tasks.statuses, to)) };
      },
    });
  }
  if (phases) {
    const isPersistent = phases.lifetime === "persistent";
    yield* removedStates(scan, {
      piece: PHASE_PIECE,
      at: ["phases", "states"],
      fields: ["phase"],
      isPersistent,
      says: (count, name) => `${isPersistent ? "The fleet" : countOf(count, "run")} stopped in the phase ${name}`,
      restored: () => ({}),
    });
  }
  if (handoffs) yield* orphanedInboxes(scan);
}

function* leftBehind(scan: Scan): Iterable<DriftProblem> {
  const { spec, written, root } = scan.loaded;
  for (const trace of scan.traces) {
    const { at, files, settings } = trace;
    const [example = ""] = files;
    const where = files.length > 1 ? `${countOf(files.length, "file")} like ${example}` : example;
    const evidence = { file: join(root, example), line: 0 };
    if (valueAt(spec, at) === undefined) {
      const edits: SpecEdit[] = [
        ...(at[0] === "memory" ? addAgentEdits(trace.writers, scan) : []),
        { op: "set", path: at, value: draftSection(trace, scan.facts) },
      ];
      const message = `The spec has no ${quote(pathText(at))}, so no agent can reach what that has stored in ${where}. Add it, or remove the files.`;
      const fix = { title: `Add to spec: ${quote(pathText(at))}`, edits };
      yield { ...warning("undeclared-section", at.slice(0, -1), message, fix), evidence };
      continue;
    }
    const changed = PLACING_FIELDS.filter((field) => valueAt(written, [...at, field]) !== settings[field]);
    const edits = changed.map((field): SpecEdit => {
      const path = [...at, field];
      return settings[field] === undefined ? { op: "remove", path } : { op: "set", path, value: settings[field] };
    });
    const message = `${quote(pathText(at))} has moved, and what it stored is still in ${where}. Agents would start without it: move the files too, or move it back.`;
    yield {
      ...warning("piece-moved", [...at, ...changed.slice(0, 1)], message, { title: "Move it back", edits }),
      evidence,
    };
  }
}

interface States {
  piece: string;
  at: JsonPath;
  /** The fields of a stored value that name a state. */
  fields: string[];
  isPersistent: boolean;
  says: (count: number, quotedName: string) => string;
  /** What to write for a state that is put back. */
  restored: (name: string) => object;
}

function* removedStates(scan: Scan, states: States): Iterable<DriftProblem> {
  const { piece, at, fields, isPersistent, says, restored } = states;
  const { spec, written, root } = scan.loaded;
  const stranded = [...scan.sampler.read(scan.filesOf(piece), "json", scan.notes)].flatMap(([file, { values }]) => {
    const names = fields.map((field) => valueAt(values[0]?.value, [field])).filter((name) => typeof name === "string");
    return [...new Set(names)]
      .filter((name) => valueAt(spec, [...at, name]) === undefined)
      .map((name) => ({ file, name }));
  });
  // A new run has files of its own, and starts afresh.
  const report = isPersistent ? error : warning;
  for (const [name, holders] of groupedBy(stranded, (each) => each.name)) {
    const who = isPersistent ? "Agents" : "Agents that go on with such a run";
    const message = `${says(holders.length, quote(name))}, which the spec does not have. ${who} would get CorruptStateError: put it back, or mend what is stored.`;
    const { title, edits } = setFix([...at, name], restored(name), `Put ${quote(name)} back`);
    const fix = !nameFault(at, name) && { title, edits: afterSpellingOut(withSectionDefaults(written).leftOut, edits) };
    yield {
      ...report("stored-stranded", at, message, fix),
      evidence: { file: join(root, holders[0]?.file ?? ""), line: 0 },
    };
  }
}

/** An inbox is named for its receiver, so renaming or removing an agent leaves its open handoffs where nobody looks. */
function* orphanedInboxes(scan: Scan): Iterable<DriftProblem> {
  const { spec, root } = scan.loaded;
  const known = new Set(Object.keys(spec.agents));
  for (const [file, { values }] of scan.sampler.read(scan.filesOf(HANDOFFS_PIECE), "lines", scan.notes)) {
    const open = new Map<unknown, unknown>();
    for (const { value } of values) {
      const [op, id] = [valueAt(value, ["op"]), valueAt(value, ["id"])];
      if (op === "send") open.set(id, valueAt(value, ["packet", "to"]));
      else if (op === "complete" || op === "abandon") open.delete(id);
    }
    const [receiver] = open.values();
    if (typeof receiver !== "string" || known.has(receiver)) continue;
    known.add(receiver);
    const message = `${posix.basename(file)} holds ${countOf(open.size, "open handoff")} for ${quote(receiver)}, which is not an agent of the spec, so nobody would receive ${open.size === 1 ? "it" : "them"}.`;
    const fix = { title: `Add to spec as the agent ${quote(receiver)}`, edits: addAgentEdits([receiver], scan) };
    yield { ...warning("stored-stranded", ["handoffs"], message, fix), evidence: { file: join(root, file), line: 0 } };
  }
}
