import { contentHash } from "../../runtime/typescript/content-hash.js";
import { evidenceAt } from "../checks/evidence.js";
import { hashText } from "../checks/hash-text.js";
import type { Piece, Read, Revision } from "../checks/ledger/records.js";
import { nameOf, verbOf, when, who } from "../checks/phrases.js";
import type { Present } from "../checks/present.js";
import { concernsAbout, concernsAt } from "./concerns.js";
import type { Lineage } from "./lineage.js";
import type { Concern, WhyGraph, WhyStep } from "./why-graph.js";

const MAX_STEPS = 60;
/** A piece that everybody updates has an endless chain of bases, which would crowd out what was read. */
const MAX_BASES_IN_A_ROW = 4;
const EMPTY = hashText(contentHash(""));

interface Visit {
  revision: Revision;
  step: WhyStep;
  bases: number;
}

/** Walks back from the answer, breadth first, so that the limit cuts what lies furthest from it. */
export function buildGraph(lineage: Lineage, present: Present): WhyGraph | undefined {
  const { answer, resetBy } = lineage;
  if (!answer?.write) return undefined;
  lineage.finish(present);
  const visits = new Map<Revision, Visit>();
  const suspects: { order: number; step: number; concern: Concern }[] = [];
  const suspect = (order: number, step: number, [concern]: Concern[]): unknown =>
    concern && suspects.push({ order, step, concern });

  function visit(revision: Revision, piece: Piece, bases: number): WhyStep | undefined {
    const known = visits.get(revision);
    if (known || visits.size >= MAX_STEPS) return known?.step;
    const step = stepOf(visits.size, revision, piece, concernsAbout(revision, lineage));
    visits.set(revision, { revision, step, bases });
    suspect(revision.write?.step.order ?? 0, step.id, step.concerns);
    return step;
  }

  function addRead(reader: WhyStep, { step, use, piece, revision }: Read): void {
    const source = visit(revision, piece, 0);
    if (!source) return void (reader.truncated = true);
    const concerns = concernsAt(step, lineage);
    const inferred = revision.write !== undefined && !use.exact && use.rev === undefined && use.after === undefined;
    reader.inputs.push({ step: source.id, kind: "read", event: evidenceAt(step), inferred, concerns });
    // A write can be logged after a read of it, and is the cause all the same.
    suspect(Math.max(step.order, revision.write?.step.order ?? 0) + 0.5, reader.id, concerns);
  }

  visit(answer, answer.write.piece, 0);
  let isForgotten = false;
  for (const { revision, step, bases } of visits.values()) {
    const provenance = revision.write && lineage.provenances.get(revision.write);
    if (revision.write && !provenance) isForgotten = step.truncated = true;
    if (!provenance) continue;
    for (const read of provenance.reads) addRead(step, read);
    const base =
      provenance.base && bases < MAX_BASES_IN_A_ROW
        ? visit(provenance.base, revision.write!.piece, bases + 1)
        : undefined;
    if (base) step.inputs.push({ step: base.id, kind: "base", inferred: false, concerns: [] });
    if (provenance.hasMoreReads || (provenance.base && !base)) step.truncated = true;
  }

  const steps = [...visits.values()].map(({ step }) => step);
  const [first] = suspects.sort((a, b) => a.order - b.order);
  const notes = [
    resetBy && `Run ${resetBy.run} has since reset it. This is the value that it had before.`,
    (isForgotten || steps.some(({ truncated }) => truncated)) &&
      "The chain goes further back. Ask about one of its earliest steps to follow it.",
  ];
  return {
    steps,
    suspect: first && { step: first.step, message: first.concern.message, evidence: first.concern.evidence },
    notes: notes.filter((note) => typeof note === "string"),
  };
}

function stepOf(id: number, revision: Revision, piece: Piece, concerns: Concern[]): WhyStep {
  const { write, rev } = revision;
  return {
    id,
    file: piece.file.path,
    piece: piece.name,
    title: nameOf(piece),
    rev,
    summary: summaryOf(revision),
    agent: write?.step.agent,
    run: write?.step.run,
    status: write?.use.status,
    note: write?.use.note,
    empty: write?.use.after === EMPTY || undefined,
    event: write && evidenceAt(write.step),
    inputs: [],
    concerns,
  };
}

function summaryOf({ write, rev }: Revision): string {
  if (!write) return rev === 0 ? "never written: its initial value" : "the log does not show who wrote it";
  const { step, use } = write;
  if (use.op === "external") return `written outside the accessors, and found ${when(step)}`;
  if (use.op === "reset") return `reset to its initial value ${when(step)}`;
  if (use.op === "rollback") return `${who(step)} rolled it back ${when(step)}`;
  return `${who(step)} ${use.inferred ? "named it as a result" : `${verbOf(step)} it`} ${when(step)}`;
}
