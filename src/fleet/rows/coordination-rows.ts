// One row for each section of the spec, in place of the files that it keeps.
import { countOf, formatBytes } from "../../base/quantities.js";
import { HANDOFFS_PIECE } from "../../runtime/typescript/handoffs-settings.js";
import { KNOWLEDGE_PIECE } from "../../runtime/typescript/knowledge-settings.js";
import { PHASE_PIECE } from "../../runtime/typescript/phases-settings.js";
import { TASKS_PIECE } from "../../runtime/typescript/tasks-settings.js";
import { type Coordination, MEMORY_PIECES, type Part } from "../state/coordination-state.js";
import type { PieceOutline } from "../state/outline.js";
import { impliedPieceOf } from "../state/scope.js";
import type { FleetSnapshot } from "../state/snapshot.js";
import { objectText, settlerOf } from "../views/knowledge/known-facts.js";
import { clipped } from "../views/stretch.js";
import { handoffsFacts } from "./handoff-rows.js";
import { pastPhaseFacts, phaseFacts } from "./phase-rows.js";
import type { Row, Summary, View } from "./row.js";
import { agoText } from "./wording.js";

const LISTED_CONFLICTS = 5;
const LISTED_PROBLEMS = 5;

interface SectionRow {
  kind: Part;
  piece: string;
  label: string;
  icon: string;
  summary: (view: View, coordination: Coordination) => Summary | undefined;
  past: (view: View) => Summary;
}

const notRebuilt = (fact: string, detail: string) => (): Summary => ({
  facts: [fact],
  details: [`Time travel does not rebuild this. ${detail}`],
});
const opensThePresent = notRebuilt("opens as it is now", "A click opens it as it is now.");

const SECTIONS: SectionRow[] = [
  { kind: "phase", piece: PHASE_PIECE, label: "Phase", icon: "milestone", summary: phaseFacts, past: pastPhaseFacts },
  { kind: "tasks", piece: TASKS_PIECE, label: "Tasks", icon: "project", summary: tasksFacts, past: opensThePresent },
  {
    kind: "knowledge",
    piece: KNOWLEDGE_PIECE,
    label: "Knowledge",
    icon: "type-hierarchy",
    summary: knowledgeFacts,
    past: opensThePresent,
  },
  {
    kind: "handoffs",
    piece: HANDOFFS_PIECE,
    label: "Handoffs",
    icon: "arrow-swap",
    summary: handoffsFacts,
    past: notRebuilt("not shown for the past", "Return to the present to open a handoff."),
  },
];

export function coordinationRows(view: View): Row[] {
  const { implied } = view.outline;
  return [
    ...SECTIONS.filter(({ piece }) => implied.some(({ name }) => name === piece)).map((section) =>
      sectionRow(view, section),
    ),
    ...(view.snapshot.transitionLogs ?? []).map(transitionsRow),
    ...implied.filter(({ name }) => name.startsWith(MEMORY_PIECES)).map((piece) => memoryRow(view, piece)),
  ];
}

const visibleSnapshots = new WeakMap<FleetSnapshot, FleetSnapshot>();

/** A snapshot of the past has every file that the log names, those of the sections too. */
export function withoutImpliedFiles(view: View): View {
  const { outline, snapshot } = view;
  if (snapshot.coordination || outline.implied.length === 0) return view;
  const isShown = ({ path }: { path: string }): boolean => !impliedPieceOf(outline, path);
  if (!visibleSnapshots.has(snapshot)) {
    visibleSnapshots.set(snapshot, {
      ...snapshot,
      files: snapshot.files.filter(isShown),
      gaps: snapshot.gaps.filter(isShown),
    });
  }
  return { ...view, snapshot: visibleSnapshots.get(snapshot)! };
}

function sectionRow(view: View, { kind, label, icon, summary, past }: SectionRow): Row {
  const { coordination } = view.snapshot;
  const row = { address: { kind }, label, icon };
  if (!coordination) return { ...row, ...past(view) };
  const problems = coordination.problems[kind]?.slice(0, LISTED_PROBLEMS);
  if (!problems) return { ...row, facts: ["not read"], details: ["Mend the spec's errors to see it."], mark: "absent" };
  const own = summary(view, coordination);
  if (!own) return { ...row, facts: ["unreadable"], details: problems, mark: "error" };
  if (problems.length === 0) return { ...row, ...own };
  return {
    ...row,
    ...own,
    facts: ["partly unreadable", ...own.facts],
    details: [...problems, ...own.details],
    mark: "warning",
  };
}

function tasksFacts(_view: View, { tasks }: Coordination): Summary | undefined {
  if (!tasks) return undefined;
  const { total, returned, statuses } = tasks;
  const used = statuses.filter(({ count }) => count > 0);
  const text = ({ name, count }: { name: string; count: number }): string => `${count.toLocaleString("en-US")} ${name}`;
  const done = used.reduce((sum, { kind, count }) => sum + (kind === "done" ? count : 0), 0);
  const facts = [
    total === 0 ? "none yet" : `${done.toLocaleString("en-US")} of ${total.toLocaleString("en-US")} done`,
    ...used.filter(({ kind }) => kind === "failed").map(text),
    ...(returned > 0 ? [text({ name: "returned", count: returned })] : []),
    ...used.filter(({ kind }) => kind === "active" || kind === "review").map(text),
  ];
  return { facts, details: ["The task board.", ...statuses.map(text)], query: "type:task_*" };
}

function knowledgeFacts(_view: View, { knowledge }: Coordination): Summary | undefined {
  if (!knowledge) return undefined;
  const { facts, gaps, conflicts } = knowledge;
  return {
    facts: [
      ...(conflicts.length > 0 ? [countOf(conflicts.length, "conflict")] : []),
      facts === 0 ? "no facts yet" : countOf(facts, "fact"),
      ...(gaps > 0 ? [countOf(gaps, "gap")] : []),
    ],
    details: ["The knowledge graph. Its open conflicts are listed under it."],
    query: "type:fact_*,conflict_settled",
    ...(conflicts.length > 0 && { mark: "warning", children: "shown" }),
  };
}

export function conflictRows({ snapshot }: View): Row[] {
  const conflicts = snapshot.coordination?.knowledge?.conflicts ?? [];
  const rows = conflicts.slice(0, LISTED_CONFLICTS).map((conflict): Row => {
    const { subject, predicate, candidates } = conflict;
    const sides = candidates.slice(0, LISTED_CONFLICTS).map(({ object, facts }) => ({
      value: clipped(objectText(object), 80),
      agents: [...new Set(facts.map(({ agent }) => agent))].join(", "),
    }));
    return {
      address: { kind: "conflict", name: JSON.stringify([subject, predicate]) },
      label: clipped(`${subject} · ${predicate}`),
      facts: [sides.map(({ value }) => value).join(" ≠ ")],
      details: [`It waits for ${settlerOf(conflict)}.`, ...sides.map(({ value, agents }) => `${agents}: ${value}`)],
      icon: "warning",
      mark: "warning",
      request: { tab: "conflicts", subject, predicate },
    };
  });
  if (rows.length === conflicts.length) return rows;
  const label = `${countOf(conflicts.length - rows.length, "more conflict")}…`;
  const details = ["Opens the list of all open conflicts."];
  return [
    ...rows,
    {
      address: { kind: "conflict", name: "" },
      label,
      facts: [],
      details,
      icon: "ellipsis",
      request: { tab: "conflicts" },
    },
  ];
}

function transitionsRow(path: string): Row {
  return {
    address: { kind: "transitions", path },
    label: "Tasks",
    facts: [`from ${path}`],
    details: [`A board drawn from the task transitions in ${path}.`],
    icon: "project",
    request: { file: path },
  };
}

function memoryRow(
  { snapshot: { coordination }, now }: View,
  { name: piece, template, description }: PieceOutline,
): Row {
  const name = piece.slice(MEMORY_PIECES.length);
  const row = {
    address: { kind: "memory", name },
    label: `Memory: ${name}`,
    icon: "library",
    request: { collection: name },
  } as const;
  if (!coordination) return { ...row, ...opensThePresent() };
  const file = coordination.memory.get(piece);
  const details = [template, ...(description ? [description] : [])];
  if (!file) return { ...row, facts: ["nothing yet"], details };
  const facts = [formatBytes(file.size), agoText(file.modified, now)];
  return { ...row, facts, details, query: "type:memory_*" };
}
