import { firstCharacters } from "./cut-text.js";
import { MemoryUnavailableError } from "./errors.js";
import { OPERATOR_AGENT } from "./event.js";
import type { PackedMemory } from "./handoffs-api.js";
import type { LayerContext, LayerFleet } from "./layer.js";
import { memoryPiece } from "./memory-record.js";
import type { MemoryCollection, MemorySettings } from "./memory-types.js";

const MAX_QUERY_CHARACTERS = 2000;
const MAX_MEMORIES = 20;

export interface MemoryQuestion {
  receiver: string;
  directive: string;
  maxTokens: number;
  mayQuote(piece: string): boolean;
}

/** The memories nearest to the directive that both ends may read, best first. A failure to recall becomes a note. */
export async function memoriesFor(
  fleet: LayerFleet,
  context: LayerContext,
  question: MemoryQuestion,
): Promise<{ memories: PackedMemory[]; notes: string[] }> {
  const { collections = [] } = (fleet.manifest.sections?.memory ?? {}) as Partial<MemorySettings>;
  const ends = [context.invocation.author.agent, question.receiver].filter((agent) => agent !== OPERATOR_AGENT);
  const query = firstCharacters(question.directive, MAX_QUERY_CHARACTERS);
  const found: (PackedMemory & { score: number })[] = [];
  const notes: string[] = [];

  for (const { name: collection, pieces } of collections) {
    const { file, readers } = fleet.type(memoryPiece(collection)).spec;
    const mayHoldAny = pieces.some((piece) => question.mayQuote(piece)) || fleet.store.sizeOf(file);
    if (!mayHoldAny || !ends.every((agent) => readers.includes(agent))) continue;
    try {
      const options = { limit: MAX_MEMORIES, maxTokens: question.maxTokens };
      const recall = await context
        .peer<{ memory: Record<string, MemoryCollection> }>("memory")
        ?.memory[collection]?.recall(query, options);
      for (const { id, text, score, source } of recall?.results ?? []) {
        if (!source || question.mayQuote(source.piece)) found.push({ collection, id, text, score });
      }
    } catch (error) {
      context.invocation.requireOpen();
      // The message might name a private piece.
      const isUnavailable = error instanceof MemoryUnavailableError;
      notes.push(
        `No memories from ${collection}: ${isUnavailable ? "the fleetstate command is not at hand" : "recall failed"}.`,
      );
    }
  }
  const best = found.sort((a, b) => b.score - a.score).slice(0, MAX_MEMORIES);
  return { memories: best.map(({ collection, id, text }) => ({ collection, id, text })), notes };
}
