export const MEMORY_FORMAT = 1;
/** One memory's text, or one query, in UTF-8. */
export const MAX_MEMORY_BYTES = 16 * 1024;
export const MAX_TAGS = 32;
export const MAX_TAG_LENGTH = 128;
export const MAX_RECALL_LIMIT = 100;
export const DEFAULT_RECALL_LIMIT = 5;
export const DEFAULT_IMPORTANCE = 0.5;

export interface RememberOptions {
  tags?: readonly string[] | undefined;
  /** From 0 to 1. The default is 0.5. */
  importance?: number | undefined;
  /** The memories that this one replaces, by id. They are never recalled again. */
  supersedes?: string | readonly string[] | undefined;
}

export interface MemoryFilter {
  /** Who remembered it. */
  agent?: string | undefined;
  run?: string | undefined;
  /** A memory must have them all. */
  tags?: readonly string[] | undefined;
  /** At or after this time. A string is ISO 8601. */
  after?: string | Date | undefined;
  before?: string | Date | undefined;
}

export interface RecallOptions extends MemoryFilter {
  /** At most 100. The default is 5, or 100 with `maxTokens`. */
  limit?: number | undefined;
  /** The most that the texts may take together, at four bytes a token. */
  maxTokens?: number | undefined;
}

export interface Memory {
  id: string;
  text: string;
  agent: string | null;
  run: string | null;
  time: string | null;
  tags: string[];
  importance: number;
  /** For a part of a piece that the collection indexes. Chunks count from 0. */
  source?: { piece: string; file: string; chunk: number };
}

/** The score is `relevance * recency * importance`. */
export interface ScoreParts {
  /** The cosine between query and memory. Null if no model compared them. */
  similarity: number | null;
  /** How much of the query's wording the memory has, from 0 to 1. Rare words count most. */
  keyword: number;
  /** The blend of `similarity` and `keyword`. */
  relevance: number;
  recency: number;
  importance: number;
}

export interface RecalledMemory extends Memory {
  score: number;
  parts: ScoreParts;
  tokens: number;
}

/** What the `memory_recall` tool gives. */
export interface RecallAnswer {
  /** Best first. */
  results: RecalledMemory[];
  /** `keywords` if no model was at hand. */
  mode: "semantic" | "keywords";
  /** Why it was not, and anything else that the results lack. */
  notice?: string;
}

/** The memories, best first. `results` is the same as a plain array. */
export type Recall = RecalledMemory[] & RecallAnswer;

/** `manifest.sections.memory`. */
export interface MemorySettings {
  collections: CollectionSettings[];
}

/** Its file, writers and readers are those of its implied piece. */
export interface CollectionSettings extends ModelSettings {
  name: string;
  /** Its name in Python. */
  attribute: string;
  halfLifeDays?: number | undefined;
  pieces: string[];
}

export interface ModelSettings {
  model: string;
  endpoint?: { url: string; keyEnv?: string | undefined } | undefined;
  prefixes?: { query?: string | undefined; document?: string | undefined } | undefined;
}

/** `me.memory.NAME`. */
export interface MemoryCollection {
  /** Appends to the collection's file, and gives the memory's id. It needs no model. */
  remember(text: string, options?: RememberOptions): Promise<string>;
  /** False if there is no such memory, or it is forgotten or superseded already. */
  forget(id: string): Promise<boolean>;
  /** The memories nearest in meaning. It needs the `fleetstate` command, and throws `MemoryUnavailableError` without. */
  recall(query: string, options?: RecallOptions): Promise<Recall>;
}

export type ReadableMemoryCollection = Pick<MemoryCollection, "recall">;
