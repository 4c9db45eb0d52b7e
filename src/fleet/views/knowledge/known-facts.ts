import type { Conflict, Fact, Gap } from "../../../runtime/typescript/knowledge-api.js";
import { type SearchFields, searchMatcher } from "../search.js";
import { clipped, stretchOf, timeOf } from "../stretch.js";
import type { Filter, ShownFact, Table, TableQuestion, TableRow } from "./knowledge-types.js";

export const FACT_FIELDS: SearchFields<ShownFact> = {
  about: ({ subject, object, isName }) => [subject, isName ? object : null],
  subject: ({ subject }) => [subject],
  predicate: ({ predicate }) => [predicate],
  object: ({ object }) => [object],
  agent: ({ agent }) => [agent],
  source: ({ source }) => [source],
  run: ({ run }) => [run],
  is: ({ status }) => [status],
};

interface Matches {
  /** The newest first. */
  facts: ShownFact[];
  conflicts: Conflict[];
  gaps: Gap[];
}

/** A fleet's knowledge at one moment, ready to be searched. */
export class KnownFacts {
  /** The newest first. */
  readonly all: ShownFact[];
  readonly active: ShownFact[];
  private last?: { key: string; matches: Matches };

  constructor(
    facts: readonly Fact[],
    readonly conflicts: Conflict[],
    readonly gaps: Gap[],
    private readonly notices: string[],
  ) {
    this.all = facts.map(shownFact).reverse();
    this.active = this.all.filter(isActive);
  }

  matching({ search, showsInactive }: Filter): Matches {
    const key = `${showsInactive} ${search}`;
    if (this.last?.key === key) return this.last.matches;
    const fits = searchMatcher(search, FACT_FIELDS, (fact) => [
      fact.subject,
      fact.predicate,
      fact.object,
      fact.agent,
      fact.source,
    ]);
    const matches = {
      facts: (showsInactive ? this.all : this.active).filter(fits),
      conflicts: this.conflicts.filter(({ candidates }) =>
        candidates.some(({ facts }) => facts.map(shownFact).some(fits)),
      ),
      gaps: this.gaps.filter((gap) => fits({ ...NOTHING_SAID, ...gap })),
    };
    this.last = { key, matches };
    return matches;
  }

  table(question: TableQuestion): Table {
    const { tab, span, showsInactive } = question;
    const { facts, conflicts, gaps } = this.matching(question);
    const counts = {
      facts: { all: (showsInactive ? this.all : this.active).length, matches: facts.length },
      conflicts: { all: this.conflicts.length, matches: conflicts.length },
      gaps: { all: this.gaps.length, matches: gaps.length },
    };
    const rows = {
      facts: () => stretchOf(facts, span, factRow),
      conflicts: () => stretchOf(conflicts, span, conflictRow),
      gaps: () => stretchOf(gaps, span, (selection): TableRow => ({ selection, value: "", who: "" })),
    }[tab]();
    return { tab, counts, rows, notices: this.notices };
  }
}

const NOTHING_SAID = { object: "", isName: false, agent: "", run: null, source: null } as ShownFact;

function isActive({ status }: Pick<ShownFact, "status">): boolean {
  return status === "accepted" || status === "disputed";
}

export function objectText(object: unknown): string {
  return typeof object === "string" ? object : (JSON.stringify(object) ?? "");
}

export function shownFact(fact: Fact): ShownFact {
  return { ...fact, object: objectText(fact.object), isName: typeof fact.object === "string", time: timeOf(fact.time) };
}

export function settlerOf({ settle, arbiter }: Conflict): string {
  if (arbiter !== null) return `${arbiter} or a person`;
  return settle === "majority" ? "another vote or a person" : "a person";
}

function factRow({ id, subject, predicate, object, agent, time, source, confidence, status }: ShownFact): TableRow {
  const fact = { time, source: source && clipped(source), confidence, status };
  return { selection: { subject, predicate, fact: id }, value: clipped(object), who: agent, fact };
}

function conflictRow(conflict: Conflict): TableRow {
  const { subject, predicate, candidates } = conflict;
  const value = clipped(candidates.map(({ object }) => objectText(object)).join(" ≠ "));
  return { selection: { subject, predicate }, value, who: settlerOf(conflict) };
}
