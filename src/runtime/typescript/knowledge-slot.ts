import { canonicalJson, cloneJson } from "./json-value.js";
import type { Conflict, Fact, FactStatus } from "./knowledge-api.js";
import type { PredicateSettings } from "./knowledge-settings.js";

/** One line of the file. */
export interface Operation {
  op: "assert" | "retract" | "settle";
  id: string;
  subject: string;
  predicate: string;
  object?: unknown;
  source?: string;
  confidence?: number;
  /** What a retraction withdraws. */
  fact?: string;
  /** The newest fact that the author of a settlement had seen. */
  conflict?: string;
  reason?: string;
  agent: string;
  run?: string;
  invocation?: string;
  time: string;
}

/** An operation in its place. Those that state a value are facts, as `isFact` says. */
export interface Entry {
  operation: Operation;
  slot: Slot;
  /** Its place among the operations that were folded. */
  order: number;
  /** Its object's canonical text. */
  value: string;
  isFact: boolean;
  applied: boolean;
  ended: "superseded" | "overruled" | "retracted" | undefined;
}

/** All that was said of one predicate of one subject. No operation bears on any other slot. */
export class Slot {
  private readonly rules: PredicateSettings | undefined;
  /** The facts that have not ended, by value and then by voter. */
  private readonly values = new Map<string, Map<string, Entry>>();
  /** For a majority, each voter's one fact. */
  private ballots: Map<string, Entry> | undefined;
  /** For the last write, the facts in order, so that a retraction brings the one before back. */
  private stack: Entry[] | undefined;
  private settlement: { value: string; overruled: Set<string> } | undefined;
  private settledThrough = -1;
  /** The value that wins, or null for none. Undefined until it is asked for after a change. */
  private verdict: string | null | undefined;

  constructor(rules: PredicateSettings | undefined) {
    this.rules = rules;
  }

  get isOpen(): boolean {
    return this.rules?.settle !== undefined && this.values.size > 1 && this.winner() === null;
  }

  /** Whether any fact is active. */
  get hasValue(): boolean {
    return this.values.size > 0;
  }

  /** `target` is the fact that a retraction or a settlement names. */
  apply(operation: Operation, order: number, target: Entry | undefined): Entry {
    const { op, object } = operation;
    const value = op === "retract" ? "" : canonicalJson(object);
    const entry: Entry = { operation, slot: this, order, value, isFact: false, applied: true, ended: undefined };
    this.verdict = undefined;
    if (op === "assert") this.add(entry);
    else if (target?.slot !== this || !target.isFact) entry.applied = false;
    else if (op === "settle") this.settle(entry, target.order);
    else if (target.ended) entry.applied = false;
    else this.end(target, "retracted");
    return entry;
  }

  statusOf(entry: Entry): FactStatus {
    if (entry.ended) return entry.ended;
    if (this.rules?.settle === undefined || this.values.size === 1) return "accepted";
    const winner = this.winner();
    if (winner === null) return "disputed";
    if (winner === entry.value) return "accepted";
    return this.rules.settle === "majority" ? "outvoted" : "superseded";
  }

  /** Whether a settlement has covered this fact. */
  hasSettled(entry: Entry): boolean {
    return entry.order <= this.settledThrough;
  }

  standing(): Entry[] {
    return [...this.values.values()].flatMap((voters) => [...voters.values()]).sort((a, b) => a.order - b.order);
  }

  conflict(): Conflict | undefined {
    const entries = this.isOpen ? this.standing() : [];
    const newest = entries.at(-1)?.operation;
    if (!newest || !this.rules?.settle) return undefined;
    const sides = new Map<string, Fact[]>();
    for (const entry of entries) listIn(sides, entry.value).push(factOf(entry));
    const candidates = [...sides.values()].map((facts) => ({ object: facts[0]?.object, votes: facts.length, facts }));
    const { id, subject, predicate } = newest;
    return { id, subject, predicate, settle: this.rules.settle, arbiter: this.rules.arbiter ?? null, candidates };
  }

  private add(entry: Entry): void {
    entry.isFact = true;
    if (this.settlement?.overruled.has(claimOf(entry))) {
      entry.ended = "overruled";
      return;
    }
    const voter = this.voterOf(entry);
    const voters = this.values.get(entry.value) ?? new Map<string, Entry>();
    const earlier = this.ballots?.get(voter) ?? voters.get(voter);
    this.values.set(entry.value, voters.set(voter, entry));
    if (earlier && !earlier.ended) this.end(earlier, "superseded");
    if (this.rules?.settle === "majority") (this.ballots ??= new Map()).set(voter, entry);
    if (this.rules?.settle === "last-write") (this.stack ??= []).push(entry);
  }

  private settle(entry: Entry, through: number): void {
    entry.applied = through > this.settledThrough;
    if (!entry.applied) return;
    this.settledThrough = through;
    const overruled = this.settlement?.value === entry.value ? this.settlement.overruled : new Set<string>();
    for (const seen of this.standing().filter(({ order, value }) => order <= through && value !== entry.value)) {
      overruled.add(claimOf(seen));
      this.end(seen, "overruled");
    }
    this.settlement = { value: entry.value, overruled };
    if (!this.values.has(entry.value)) this.add(entry);
  }

  private end(entry: Entry, how: Entry["ended"]): void {
    entry.ended = how;
    const voter = this.voterOf(entry);
    const voters = this.values.get(entry.value);
    if (voters?.get(voter) === entry) voters.delete(voter);
    if (voters?.size !== 0) return;
    this.values.delete(entry.value);
    if (this.settlement?.value === entry.value) this.settlement = undefined;
  }

  private winner(): string | null {
    if (this.verdict === undefined) this.verdict = this.decide();
    return this.verdict;
  }

  private decide(): string | null {
    if (this.stack) {
      while (this.stack.at(-1)?.ended) this.stack.pop();
      return this.stack.at(-1)?.value ?? null;
    }
    // Votes do not overturn what an arbiter or a person has decided.
    if (this.rules?.settle !== "majority" || this.settlement) return null;
    let [leader, most]: [string | null, number] = [null, 0];
    for (const [value, { size }] of this.values) if (size >= most) [leader, most] = [size > most ? value : null, size];
    return leader;
  }

  private voterOf({ operation }: Entry): string {
    return (this.rules?.voters === "invocation" ? operation.invocation : undefined) ?? operation.agent;
  }
}

/** Who said what, on which evidence. To say it again is to bring nothing new. */
function claimOf({ operation, value }: Entry): string {
  return JSON.stringify([operation.agent, operation.source, value]);
}

export function factOf(entry: Entry): Fact {
  const { id, subject, predicate, object, agent, run = null, time, source = null, confidence = 1 } = entry.operation;
  const status = entry.slot.statusOf(entry);
  return { id, subject, predicate, object: cloneJson(object), agent, run, time, source, confidence, status };
}

export function listIn<T>(lists: Map<string, T[]>, key: string): T[] {
  let list = lists.get(key);
  if (!list) lists.set(key, (list = []));
  return list;
}
