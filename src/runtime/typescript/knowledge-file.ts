import type { FactPattern } from "./knowledge-api.js";
import { KnowledgeGraph, PARTS } from "./knowledge-graph.js";
import { operationsFor } from "./knowledge-search.js";
import { KNOWLEDGE_FORMAT, type KnowledgeSettings, type PredicateSettings } from "./knowledge-settings.js";
import type { Operation } from "./knowledge-slot.js";
import { RecordFollower } from "./record-follower.js";
import { asUtf8, type RecordFile } from "./record-lines.js";
import type { Store } from "./store.js";

/** Many processes ask one question and end. One that asks more than this is better served by indexes. */
const SEARCHES_BEFORE_FOLDING = 16;
/** A file of up to this size is folded at the second question, since a search costs more as the file grows. */
const QUICKLY_FOLDED_BYTES = 4 * 1024 * 1024;

/** The graph as the file now has it. One handle's invocations share this. */
export class KnowledgeFile {
  readonly path: string;
  readonly rules: ReadonlyMap<string, PredicateSettings>;
  /** The bytes that the last answer rested on. */
  size = 0;
  /** All of it, as of the last `catchUp`. */
  graph: KnowledgeGraph;
  private readonly store: Pick<Store, "readFrom">;
  private readonly file: RecordFile;
  private readonly follower: RecordFollower<Operation>;
  private searchesLeft = SEARCHES_BEFORE_FOLDING;
  private wasAsked = false;

  constructor(store: Pick<Store, "readFrom">, file: Omit<RecordFile, "format">, settings: KnowledgeSettings) {
    this.store = store;
    this.path = file.path;
    this.file = { ...file, format: KNOWLEDGE_FORMAT };
    this.rules = new Map(settings.predicates.map((rules) => [rules.name, rules]));
    this.follower = new RecordFollower(store, this.file);
    this.graph = new KnowledgeGraph(this.rules);
  }

  catchUp(): { reset: boolean; changed: boolean } {
    this.searchesLeft = 0;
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

  /** As `around`, for a question. */
  asked(pattern: FactPattern): KnowledgeGraph {
    if (this.wasAsked && this.size <= QUICKLY_FOLDED_BYTES) return this.whole();
    this.wasAsked = true;
    return this.around(pattern);
  }

  /** A graph that holds at least the slots in which a pattern can match. */
  around(pattern: FactPattern): KnowledgeGraph {
    const part = PARTS.find((each) => pattern[each] !== undefined);
    const saved = part && this.searchesLeft > 0 && this.store.readFrom(this.path, 0);
    if (!saved) return this.whole();
    this.searchesLeft--;
    this.size = saved.size;
    const graph = new KnowledgeGraph(this.rules);
    const operations = operationsFor(this.file, asUtf8(saved.content, this.path), part, pattern[part]);
    for (const operation of operations) graph.apply(operation);
    return graph;
  }
}
