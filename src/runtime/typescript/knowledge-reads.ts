import { type Folded, waitForFolded, watchFolded } from "./folded-source.js";
import type * as api from "./knowledge-api.js";
import type { KnowledgeFile } from "./knowledge-file.js";
import type { KnowledgeGraph } from "./knowledge-graph.js";
import type { KnowledgeInput } from "./knowledge-input.js";
import { type Address, requireRight } from "./piece-reader.js";
import { letOthersRun } from "./turns.js";

export interface KnowledgeParts {
  address: Address;
  file: KnowledgeFile;
  input: KnowledgeInput;
}

export function knowledgeReads({ address, file, input }: KnowledgeParts): api.ReadableKnowledge {
  const { invocation, type } = address;

  /** A lookup does not count the records, so the file's size stands for its version. */
  function logRead(): void {
    invocation.logRead({ piece: type.spec.name, file: file.path, rev: file.size, status: null, bytes: file.size });
  }

  async function read<T>(narrow: api.FactPattern, answer: (graph: KnowledgeGraph) => T): Promise<T> {
    await letOthersRun();
    const result = answer(file.around(narrow));
    logRead();
    return result;
  }

  function checked(pattern: api.FactPattern): api.FactPattern {
    requireRight(address, "read");
    input.requirePattern(pattern);
    return pattern;
  }

  function scoped(scope: api.Scope): api.Scope {
    requireRight(address, "read");
    input.requireScope(scope);
    return scope;
  }

  function folded<T>(subject: string, answer: (graph: KnowledgeGraph) => T): Folded<T> {
    return { invocation, subject, paths: [file.path], now: () => answer(file.whole()), delivered: logRead };
  }

  const facts = (pattern: api.FactPattern) =>
    folded(`facts that match ${JSON.stringify(pattern)}`, (graph) => graph.query(pattern));

  const reads = {
    query: async (pattern: api.FactPattern = {}, options?: api.QueryOptions) =>
      read(checked(pattern), (graph) => graph.query(pattern, options)),
    conflicts: async (scope: api.Scope = {}) => read(scoped(scope), (graph) => graph.conflicts(scope)),
    gaps: async (scope: api.Scope = {}) => read({ subject: scoped(scope).subject }, (graph) => graph.gaps(scope)),
    trail: async (scope: api.Scope = {}) => read(scoped(scope), (graph) => graph.trail(scope)),

    watch: ({ includeCurrent, signal, ...pattern } = {}) =>
      watchFolded(facts(checked(pattern)), { includeCurrent, signal }),

    async waitFor(until = {}, { timeoutMs, signal, ...narrow } = {}) {
      const pattern = checked(typeof until === "function" ? narrow : { ...checked(until), ...narrow });
      const fits = typeof until === "function" ? until : (found: unknown[]) => found.length > 0;
      return waitForFolded(facts(pattern), fits, { timeoutMs, signal });
    },

    async waitForConflict({ timeoutMs, signal, ...scope } = {}) {
      scoped(scope);
      const { agent } = invocation.author;
      const isArbiter = [...file.rules.values()].some(({ arbiter }) => arbiter === agent);
      const first = (graph: KnowledgeGraph) =>
        graph.conflicts(scope).find(({ arbiter }) => !isArbiter || arbiter === agent) ?? null;
      return waitForFolded(folded("a conflict", first), Boolean, { timeoutMs, signal });
    },
  } satisfies PlainReads;
  return reads as api.ReadableKnowledge;
}

/** The calls without their type parameters, which only narrow what the caller sees. */
type PlainReads = {
  [Call in keyof api.ReadableKnowledge]: (...args: Parameters<api.ReadableKnowledge[Call]>) => unknown;
};
