import { quoteValue } from "../../../log/query/edit-query.js";
import type { TrailEntry } from "../../../runtime/typescript/knowledge-api.js";
import { clipped, stretchOf, timeOf } from "../stretch.js";
import type { Selection, Side, SlotDetail, TrailLine } from "./knowledge-types.js";
import { type KnownFacts, objectText, settlerOf, shownFact } from "./known-facts.js";

const FIRST = { from: 0, count: 50 };
const LAST = { from: Infinity, count: 50 };
const EVENT_TYPES = { assert: "fact_asserted", retract: "fact_retracted", settle: "conflict_settled" };

/** `trail` is that of the selection's subject and predicate. */
export function detailOf(known: KnownFacts, selection: Selection, trail: TrailEntry[]): SlotDetail {
  const isSlot = ({ subject, predicate }: Selection): boolean =>
    subject === selection.subject && predicate === selection.predicate;
  const fact = known.all.find(({ id }) => id === selection.fact) ?? null;
  const conflict = known.conflicts.find(isSlot);
  const sideOf = ({ object, facts }: NonNullable<typeof conflict>["candidates"][number]): Side => ({
    json: JSON.stringify(object),
    object: objectText(object),
    facts: stretchOf(facts, FIRST, shownFact),
  });
  // A predicate with thousands of values would bury this fact's own entries.
  const isOwn = ({ object, op }: TrailEntry): boolean => op === "settle" || objectText(object) === fact?.object;
  return {
    fact,
    conflict: conflict
      ? { id: conflict.id, settler: settlerOf(conflict), sides: stretchOf(conflict.candidates, FIRST, sideOf) }
      : null,
    isGap: known.gaps.some(isSlot),
    trail: stretchOf(fact && trail.length > LAST.count ? trail.filter(isOwn) : trail, LAST, trailLine),
  };
}

function trailLine({ op, id, fact, object, agent, time, source, reason, applied }: TrailEntry): TrailLine {
  const query = `type:${EVENT_TYPES[op]} payload.id:${quoteValue(fact ?? id)}`;
  return { op, id, agent, source, reason, applied, object: clipped(objectText(object)), time: timeOf(time), query };
}
