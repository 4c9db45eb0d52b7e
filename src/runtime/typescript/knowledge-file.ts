import type { FactPattern } from "./knowledge-api.js";
import { KnowledgeGraph, PARTS } from "./knowledge-graph.js";
import { KnowledgeIndex } from "./knowledge-index.js";
import { KNOWLEDGE_FORMAT, type KnowledgeSettings, type PredicateSettings } from "./knowledge-settings.js";
import type { Operation } from "./knowledge-slot.js";
import { RecordFollower } from "./record-follower.js";
import type { RecordFile } from "./record-lines.js";
import type { Store } from "./store.js";

/**
 * A handle that has taken this many lines through the index is better served by the whole fold. The number is the same
 * for every file, so that a small one and a large one are read alike.
 */
const LINES_BEFORE_FOLDING = 16_384;
const LEAST_LINES_PER_LOOKUP = 8;
/** A handle that has folded the file needs no index, but keeps it up for the processes that come after. */
const WRITES_BETWEEN_REFRESHES = 256;

/** The graph as the file now has it. One handle's invocations share this. */
export class KnowledgeFile {
  readonly path: string;
  readonly rules: ReadonlyMap<string, PredicateSettings>;
  /** The bytes that the last answer rested on. */
  size = 0;
  /** All of it, as of the last `catchUp`. */
  graph: KnowledgeGraph;
  private readonly follower: RecordFollower<Operation>;
  private readonly index: KnowledgeIndex;
  private linesLeft = LINES_BEFORE_FOLDING;
  private writes = 0;

  constructor(store: Store, given: Omit<RecordFile, "format">, settings: KnowledgeSettings) {
    const file = { ...given, format: KNOWLEDGE_FORMAT };
    this.path = file.path;
    this.rules = new Map(settings.predicates.map((rules) => [rules.name, rules]));
    this.follower = new RecordFollower(store, file);
    this.index = new KnowledgeIndex(store, file);
    this.graph = new KnowledgeGraph(this.rules);
  }

  catchUp(): { reset: boolean; changed: boolean } {
    this.linesLeft = 0;
    const { reset, records } = this.follower.next();
    if (reset) this.graph = new KnowledgeGraph(this.rules);
    for (const operation of records) this.graph.apply(operation);
    this.size = this.follower.offset;
    return { reset, changed: reset || records.length > 0 };
  }

  whole(): KnowledgeGraph {
    this.catchUp();
    return this.graph;
  }

  /** As `around`, for the slot that this handle has just appended to. */
  written(subject: string, predicate: string): KnowledgeGraph {
    if (++this.writes % WRITES_BETWEEN_REFRESHES === 0) this.index.refresh();
    return this.around({ subject, predicate });
  }

  /** A graph that holds at least the slots in which a pattern can match. */
  around(pattern: FactPattern): KnowledgeGraph {
    const isNarrow = this.linesLeft > 0 && PARTS.some((part) => pattern[part] !== undefined);
    const operations = isNarrow && this.index.refresh() && this.index.operationsFor(pattern, this.linesLeft);
    if (!operations) return this.whole();
    this.linesLeft -= Math.max(LEAST_LINES_PER_LOOKUP, operations.length);
    this.size = this.index.size;
    const graph = new KnowledgeGraph(this.rules);
    for (const operation of operations) graph.apply(operation);
    return graph;
  }
}
