import { canonicalJson, cloneJson } from "./json-value.js";
import type { Conflict, Fact, FactPattern, Gap, QueryOptions, Scope, TrailEntry } from "./knowledge-api.js";
import type { PredicateSettings } from "./knowledge-settings.js";
import { type Entry, factOf, listIn, type Operation, Slot } from "./knowledge-slot.js";

/** What a query can name. A part's place here is in the keys of the saved index. */
export const PARTS = ["id", "subject", "object", "source", "predicate", "agent", "run"] as const;
export type Part = (typeof PARTS)[number];

/** The fold of some operations. It knows nothing of files. */
export class KnowledgeGraph {
  private readonly rules: ReadonlyMap<string, PredicateSettings>;
  private readonly entries: Entry[] = [];
  private readonly byId = new Map<string, Entry>();
  private readonly slots = new Map<string, Map<string, Slot>>();
  private readonly open = new Set<Slot>();
  /** Each is built when a query first needs it, and brought up to date when one next does. */
  private readonly indexes = new Map<Part, { covered: number; lists: Map<string, Entry[]> }>();

  constructor(rules: ReadonlyMap<string, PredicateSettings>) {
    this.rules = rules;
  }

  apply(operation: Operation): void {
    const { id, op, subject, predicate, fact, conflict } = operation;
    if (this.byId.has(id)) return;
    const slots = this.slots.get(subject) ?? new Map<string, Slot>();
    const slot = slots.get(predicate) ?? new Slot(this.rules.get(predicate));
    this.slots.set(subject, slots.set(predicate, slot));
    const target = op === "assert" ? undefined : this.byId.get((op === "retract" ? fact : conflict) ?? "");
    const entry = slot.apply(operation, this.entries.length, target);
    this.entries.push(entry);
    this.byId.set(id, entry);
    if (slot.isOpen) this.open.add(slot);
    else this.open.delete(slot);
  }

  entry(id: string): Entry | undefined {
    return this.byId.get(id);
  }

  /** The facts that match, whatever their status unless the pattern names one. */
  matching(pattern: FactPattern): Entry[] {
    const { status, minConfidence = 0 } = pattern;
    return this.having(pattern).filter(
      (entry) =>
        entry.isFact &&
        (entry.operation.confidence ?? 1) >= minConfidence &&
        (status === undefined || entry.slot.statusOf(entry) === status),
    );
  }

  query(pattern: FactPattern, { includeInactive }: QueryOptions = {}): Fact[] {
    const found = this.matching(pattern);
    return (includeInactive || pattern.status ? found : found.filter(isActive)).map(factOf);
  }

  counts(): { facts: number; conflicts: number } {
    return { facts: this.entries.filter((entry) => entry.isFact && isActive(entry)).length, conflicts: this.open.size };
  }

  conflicts({ subject, predicate }: Scope): Conflict[] {
    const slots = subject === undefined ? this.open : (this.slots.get(subject)?.values() ?? []);
    const orderOf = ({ id }: Conflict) => this.byId.get(id)?.order ?? 0;
    return [...slots]
      .flatMap((slot) => slot.conflict() ?? [])
      .filter((conflict) => predicate === undefined || conflict.predicate === predicate)
      .sort((a, b) => orderOf(a) - orderOf(b));
  }

  /** By predicate in the spec's order, and then by subject in the order in which each was first named. */
  gaps(scope: Scope): Gap[] {
    const subjects = scope.subject === undefined ? [...this.slots.keys()] : [scope.subject];
    return [...this.rules.values()].flatMap(({ name: predicate, requiredOf }) => {
      if (!requiredOf || (scope.predicate ?? predicate) !== predicate) return [];
      const marked = this.matching({ ...requiredOf, subject: scope.subject }).filter(isActive);
      const bound = new Set(marked.map(({ operation }) => operation.subject));
      return subjects
        .filter((subject) => bound.has(subject) && !this.slots.get(subject)?.get(predicate)?.hasValue)
        .map((subject) => ({ subject, predicate }));
    });
  }

  trail({ subject, predicate }: Scope): TrailEntry[] {
    return this.having({ subject, predicate }).map(({ operation, applied }) => {
      const {
        op,
        id,
        agent,
        run = null,
        invocation: invocationId = null,
        time,
        source = null,
        reason = null,
      } = operation;
      const fact = operation.fact ?? operation.conflict ?? null;
      const stated = op === "retract" ? this.byId.get(fact ?? "")?.operation : operation;
      const confidence = op === "assert" ? (operation.confidence ?? 1) : null;
      const about = {
        subject: operation.subject,
        predicate: operation.predicate,
        object: cloneJson(stated?.object ?? null),
      };
      return { op, id, ...about, agent, run, invocationId, time, source, confidence, reason, fact, applied };
    });
  }

  /** The operations that have every part that a pattern names. */
  private having(pattern: FactPattern): Entry[] {
    const named = PARTS.flatMap((part) => {
      if (pattern[part] === undefined) return [];
      return { part, key: part === "object" ? canonicalJson(pattern.object) : pattern[part] };
    });
    const lists = named.map(({ part, key }) => this.indexOn(part).get(key) ?? []);
    const shortest = lists.reduce((a, b) => (b.length < a.length ? b : a), this.entries);
    return shortest.filter((entry) => named.every(({ part, key }) => keyOf(entry, part) === key));
  }

  private indexOn(part: Part): Map<string, Entry[]> {
    const index = this.indexes.get(part) ?? { covered: 0, lists: new Map<string, Entry[]>() };
    for (const entry of this.entries.slice(index.covered)) {
      const key = keyOf(entry, part);
      if (key !== undefined) listIn(index.lists, key).push(entry);
    }
    index.covered = this.entries.length;
    this.indexes.set(part, index);
    return index.lists;
  }
}

function keyOf(entry: Entry, part: Part): string | undefined {
  return part === "object" ? entry.value : entry.operation[part];
}

function isActive(entry: Entry): boolean {
  const status = entry.slot.statusOf(entry);
  return status === "accepted" || status === "disputed";
}
