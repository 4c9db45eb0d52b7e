import { randomBytes } from "node:crypto";
import { OwnershipError, unrecorded, UsageError } from "./errors.js";
import { OPERATOR_AGENT } from "./event.js";
import { keysOf } from "./json-value.js";
import type { Assertion, Conflict, Fact, FactPattern, ReasonOptions } from "./knowledge-api.js";
import { ConflictChangedError } from "./knowledge-errors.js";
import type { KnowledgeParts } from "./knowledge-reads.js";
import { KNOWLEDGE_FORMAT, slotText } from "./knowledge-settings.js";
import { type Entry, factOf, type Operation } from "./knowledge-slot.js";
import { requireRight } from "./piece-reader.js";
import { appendRecord } from "./record-piece.js";
import { letOthersRun } from "./turns.js";

/** A longer object stays out of the log. */
const MAX_LOGGED_OBJECT = 200;
const EVENTS = { assert: "fact_asserted", retract: "fact_retracted", settle: "conflict_settled" };

type Draft = Pick<Operation, "op" | "subject" | "predicate"> & {
  [Key in keyof Operation]?: Operation[Key] | undefined;
};

export class KnowledgeWrites {
  private readonly parts: KnowledgeParts;
  private readonly agent: string;
  private readonly writers: readonly string[];

  constructor(parts: KnowledgeParts, writers: readonly string[]) {
    this.parts = parts;
    this.agent = parts.address.invocation.author.agent;
    this.writers = writers;
  }

  readonly assert = async (fact: Assertion): Promise<Fact> => {
    const { address, input } = this.parts;
    requireRight(address, "write");
    if (this.agent !== OPERATOR_AGENT && !this.writers.includes(this.agent)) {
      throw new OwnershipError(
        `${this.agent} may settle conflicts, but is not among the "writers" that may assert facts.`,
      );
    }
    input.requireAssertion(fact);
    const { subject, predicate, object, source, confidence } = fact;
    const asserted = factOf(
      this.append({ op: "assert", subject, predicate, object, source: source ?? undefined, confidence }),
    );
    await letOthersRun();
    return asserted;
  };

  readonly retract = async (facts: string | FactPattern, { reason }: ReasonOptions = {}): Promise<Fact[]> => {
    const { address, file, input } = this.parts;
    requireRight(address, "write");
    const id = typeof facts === "string" ? facts : facts?.id;
    const pattern = id === undefined ? (facts as FactPattern) : { id };
    input.requirePattern(pattern);
    input.requireReason(reason);
    if (keysOf({ ...pattern }).length === 0) throw new UsageError("Say which facts to retract: an id, or some part.");

    const standing = file
      .around(pattern)
      .matching(pattern)
      .filter((entry) => !entry.ended);
    const own = standing.filter(({ operation }) => operation.agent === this.agent || this.arbitrates(operation));
    if (standing[0] && own.length === 0) {
      const { agent, subject, predicate } = standing[0].operation;
      throw new OwnershipError(
        `${this.agent} may not retract ${slotText(subject, predicate)}, which ${agent} asserted. Only its author, its arbiter or a person may.`,
      );
    }
    const retracted: Fact[] = [];
    for (const entry of own) {
      const { id: fact, subject, predicate } = entry.operation;
      const { applied } = this.append({ op: "retract", subject, predicate, fact, reason });
      if (applied) retracted.push({ ...factOf(entry), status: "retracted" });
      await letOthersRun();
    }
    return retracted;
  };

  readonly settle = async (
    given: unknown,
    object: unknown,
    { reason }: ReasonOptions = {},
  ): Promise<Conflict | null> => {
    const { address, file, input } = this.parts;
    requireRight(address, "write");
    const conflict = input.idOf(given);
    input.requireReason(reason);
    const seen = file.around({ id: conflict }).entry(conflict);
    if (!seen?.isFact)
      throw new UsageError(`There is no conflict ${JSON.stringify(conflict)}. Take one from conflicts().`);

    const { subject, predicate } = seen.operation;
    const slot = slotText(subject, predicate);
    if (!this.arbitrates(seen.operation)) {
      const arbiter = file.rules.get(predicate)?.arbiter;
      throw new OwnershipError(
        `${this.agent} may not settle ${slot}. Only ${arbiter ? `${arbiter} or ` : ""}a person may.`,
      );
    }
    input.requireAssertion({ subject, predicate, object });
    const changed = () =>
      new ConflictChangedError(`That conflict over ${slot} has been settled or has ended. Look again.`);
    if (!seen.slot.isOpen || seen.slot.hasSettled(seen)) throw changed();
    const entry = this.append({ op: "settle", subject, predicate, object, conflict, reason });
    if (!entry.applied) throw changed();
    const remaining = entry.slot.conflict() ?? null;
    await letOthersRun();
    return remaining;
  };

  private arbitrates({ predicate }: Operation): boolean {
    return this.agent === OPERATOR_AGENT || this.parts.file.rules.get(predicate)?.arbiter === this.agent;
  }

  /** What an operation comes to depends on where it lands, so it is read back. */
  private append({ op, ...draft }: Draft): Entry {
    const { address, file } = this.parts;
    const { agent, run, invocation } = address.invocation.author;
    const { subject, predicate, object } = draft;
    const id = randomBytes(8).toString("hex");
    const time = new Date().toISOString();
    appendRecord(address, { format: KNOWLEDGE_FORMAT, op, id, ...draft, agent, run, invocation, time });
    try {
      const entry = file.written(subject, predicate).entry(id);
      if (!entry) throw new Error("the file was replaced meanwhile");
      const shown = Buffer.byteLength(entry.value) <= MAX_LOGGED_OBJECT ? object : undefined;
      const disputed = entry.slot.isOpen || undefined;
      const payload = { id: draft.fact ?? draft.conflict ?? id, subject, predicate, object: shown, disputed };
      if (entry.applied) address.invocation.log(EVENTS[op], payload);
      return entry;
    } catch (cause) {
      throw unrecorded(file.path, cause);
    }
  }
}
