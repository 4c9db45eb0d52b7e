import type { WaitOptions, WatchOptions } from "./api.js";
import type { Settling } from "./knowledge-settings.js";

/** The first two are active, and a query gives only those unless it asks for more. */
export type FactStatus = "accepted" | "disputed" | "outvoted" | "superseded" | "overruled" | "retracted";

export interface Assertion<Predicate extends string = string, Value = unknown> {
  subject: string;
  predicate: Predicate;
  /** Any JSON value. A string that is another fact's subject links the two. */
  object: Value;
  /** Where the agent learnt it, such as an address or a file. */
  source?: string | null | undefined;
  /** From 0 to 1, which is the default. It is kept for readers, and does not weigh in a conflict. */
  confidence?: number | undefined;
}

/** One agent's assertion. Two agents that say the same make two facts. */
export interface Fact<Predicate extends string = string, Value = unknown> {
  id: string;
  subject: string;
  predicate: Predicate;
  object: Value;
  agent: string;
  run: string | null;
  /** ISO 8601, UTC. */
  time: string;
  source: string | null;
  confidence: number;
  status: FactStatus;
}

export interface Scope<Predicate extends string = string> {
  subject?: string | undefined;
  predicate?: Predicate | undefined;
}

/** A fact must match every part that is given. */
export interface FactPattern<Predicate extends string = string> extends Scope<Predicate> {
  object?: unknown;
  agent?: string | undefined;
  source?: string | undefined;
  run?: string | undefined;
  id?: string | undefined;
  status?: FactStatus | undefined;
  minConfidence?: number | undefined;
}

export interface QueryOptions {
  /** Also give the facts that were outvoted, superseded, overruled or retracted. */
  includeInactive?: boolean | undefined;
}

export interface Candidate {
  object: unknown;
  votes: number;
  facts: Fact[];
}

/** Different values for a predicate that holds one. */
export interface Conflict {
  /** That of its newest fact, so that a settlement says how much its author saw. */
  id: string;
  subject: string;
  predicate: string;
  settle: Settling;
  /** The agent that may settle it. A person always may. */
  arbiter: string | null;
  /** Oldest first. */
  candidates: Candidate[];
}

/** A subject that lacks a required predicate. */
export interface Gap {
  subject: string;
  predicate: string;
}

export interface TrailEntry {
  op: "assert" | "retract" | "settle";
  id: string;
  subject: string;
  predicate: string;
  /** What was asserted, retracted or chosen. */
  object: unknown;
  agent: string;
  run: string | null;
  invocationId: string | null;
  time: string;
  source: string | null;
  confidence: number | null;
  reason: string | null;
  /** The id of the fact that was retracted, or of the conflict that was settled. */
  fact: string | null;
  /** False if another agent had done it a moment before. */
  applied: boolean;
}

export interface ReasonOptions {
  /** Why, for the trail. */
  reason?: string | undefined;
}

/** `Objects` gives the type of each predicate that has a schema. */
export type ObjectOf<Objects, Predicate> = Predicate extends keyof Objects ? Objects[Predicate] : unknown;
export type FactOf<Objects, Predicate extends string> = Predicate extends string
  ? Fact<Predicate, ObjectOf<Objects, Predicate>>
  : never;

type Watching = Omit<WatchOptions, "allowPartial">;
type Waiting = Omit<WaitOptions, "allowPartial">;

export interface ReadableKnowledge<Objects = unknown, Name extends string = string> {
  /** The active facts that match, oldest first. */
  query<P extends Name = Name>(pattern?: FactPattern<P>, options?: QueryOptions): Promise<FactOf<Objects, P>[]>;
  /** The conflicts that are open, oldest first. */
  conflicts(scope?: Scope<Name>): Promise<Conflict[]>;
  gaps(scope?: Scope<Name>): Promise<Gap[]>;
  /** Every assertion, retraction and settlement, oldest first. */
  trail(scope?: Scope<Name>): Promise<TrailEntry[]>;
  /** The facts that match, each time that they change. A slow consumer gets the latest. */
  watch<P extends Name = Name>(options?: FactPattern<P> & Watching): AsyncIterableIterator<FactOf<Objects, P>[]>;
  /** The facts that match, once there are any, or once a function accepts them. */
  waitFor<P extends Name = Name>(
    until?: FactPattern<P> | ((facts: FactOf<Objects, P>[]) => unknown),
    options?: FactPattern<P> & Waiting,
  ): Promise<FactOf<Objects, P>[]>;
  /** The oldest open conflict, once there is one. An arbiter gets only those that it may settle. */
  waitForConflict(options?: Scope<Name> & Waiting): Promise<Conflict>;
}

export interface Retracting<Name extends string = string> {
  /** Withdraws the facts that match, of those that this agent asserted or is the arbiter of, and gives them. */
  retract(facts: string | { id: string } | FactPattern<Name>, options?: ReasonOptions): Promise<Fact[]>;
}

export interface WritableKnowledge<Objects = unknown, Name extends string = string>
  extends ReadableKnowledge<Objects, Name>, Retracting<Name> {
  /** Gives the fact, whose `status` says whether it is in conflict. */
  assert<P extends Name>(fact: Assertion<P, ObjectOf<Objects, P>>): Promise<FactOf<Objects, P>>;
}

export interface Arbitrating<Name extends string = string> extends Retracting<Name> {
  /** Chooses a value, which need not be a candidate. Gives what is still open if a candidate has come since. */
  settle(conflict: string | { id: string }, object: unknown, options?: ReasonOptions): Promise<Conflict | null>;
}

export type Knowledge = WritableKnowledge & Arbitrating;
