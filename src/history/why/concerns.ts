import { evidenceOf, sentenceOf } from "../checks/evidence.js";
import { hasOneWriter, type Revision } from "../checks/ledger/records.js";
import { nameOf, remark, when, who } from "../checks/phrases.js";
import type { Description } from "../checks/rule.js";
import type { Step } from "../checks/step.js";
import type { Lineage } from "./lineage.js";
import type { Concern } from "./why-graph.js";

/** What the checks found at one event. */
export function concernsAt(step: Step, { faults }: Lineage): Concern[] {
  return (faults.get(step) ?? []).flatMap(({ rule, occurrence }) => {
    const description = occurrence.describe();
    return description ? concernOf(rule, description) : [];
  });
}

/** What speaks against a revision, the likeliest cause first. */
export function concernsAbout({ write, markedBy }: Revision, lineage: Lineage): Concern[] {
  if (!write) return [];
  const { step, use, piece, by } = write;
  const concerns: Concern[] = [];
  const partial = use.status === "partial" ? write : markedBy;
  if (partial) {
    const verb = partial === write && use.kind !== "mark" ? "wrote" : "marked";
    const deed = `${who(partial.step)} ${verb} ${nameOf(piece)} as partial ${when(partial.step)}`;
    concerns.push(concernOf("partial", { sentence: deed + remark(partial.use.note), evidence: [partial.step] }));
  }
  concerns.push(...concernsAt(step, lineage));
  // Every agent that fails has touched the shared bookkeeping, which is not the worse for it.
  if (!by || !hasOneWriter(piece)) return concerns;
  if (by.outcome === "failed") {
    const sentence = `${by.agent} failed ${when(by.last)}${remark(by.last.about)}, after writing ${nameOf(piece)}`;
    concerns.push(concernOf("failed", { sentence, evidence: [by.last] }));
  }
  return [...concerns, ...by.starts.flatMap((start) => concernsAt(start, lineage))];
}

function concernOf(rule: string, description: Description): Concern {
  return { rule, message: sentenceOf(description), evidence: evidenceOf(description) };
}
