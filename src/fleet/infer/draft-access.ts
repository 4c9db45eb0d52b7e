import { countOf } from "../../base/quantities.js";
import { EVERY_AGENT, type Piece } from "../../spec/definition.js";
import type { Use } from "./log-facts.js";
import type { Kind } from "./stored-content.js";

export interface AccessClues {
  /** What the log shows agents doing to this piece. */
  uses: readonly Use[];
  kind: Kind;
  /** The agents that the spec can name. */
  agents: ReadonlySet<string>;
  /** Whether the log records writes at all. If it does, a file that is only ever read is an input. */
  logsWrites: boolean;
}

export interface DraftedAccess {
  fields: Partial<Pick<Piece, "writers" | "readers">> & Pick<Piece, "concurrency">;
  guesses: string[];
}

/** Who reads and writes a piece, and the concurrency that this calls for. */
export function draftAccess({ uses, kind, agents, logsWrites }: AccessClues): DraftedAccess {
  const namesOf = (some: readonly Use[]): string[] => {
    const names = [...new Set(some.map(({ agent }) => agent))];
    return names.every((name) => agents.has(name)) ? names : [EVERY_AGENT];
  };
  const writes = uses.filter((use) => use.kind === "write");
  const writers = namesOf(writes);
  const readers = namesOf(uses.filter((use) => use.kind === "read"));
  const reading = readers.length > 0 ? { readers } : {};
  const guesses = readers.length > 0 ? [] : ["the log shows no reader, so all may read"];
  const shared = kind === "lines" ? "append-only" : "locked";

  if (writers.length === 0) {
    if (readers.length > 0 && logsWrites && kind !== "lines") {
      return {
        fields: { ...reading, concurrency: "read-only" },
        guesses: ["read-only, since the log shows only reads"],
      };
    }
    guesses.unshift("the log shows no writer, so all may write");
    return { fields: { writers: [EVERY_AGENT], ...reading, concurrency: shared }, guesses };
  }

  const alone = writers.length === 1 && writers[0] !== EVERY_AGENT;
  const several = writes.every(({ op }) => op === "write") ? "versioned" : shared;
  const concurrency = kind === "lines" ? shared : alone ? "single-writer" : several;
  const count = writes.reduce((sum, use) => sum + use.count, 0);
  const evidence = `${concurrency}, from ${countOf(count, "logged write")} by ${alone ? "one agent" : "several agents"}`;
  return { fields: { writers, ...reading, concurrency }, guesses: [evidence, ...guesses] };
}
