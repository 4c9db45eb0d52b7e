import type { MemoryProgress } from "../../../memory/progress.js";
import type { Memory, ScoreParts } from "../../../runtime/typescript/memory-types.js";
import type { Span, Stretch } from "../stretch.js";

/** Times are epoch milliseconds. */
export interface Filter {
  agent?: string;
  run?: string;
  tag?: string;
  after?: number;
  before?: number;
}

export interface MemoryQuestion {
  /** The spec's first, if it has none of this name. */
  collection?: string;
  /** Blank to browse. */
  query: string;
  filter: Filter;
  showsEnded: boolean;
  span: Span;
}

/** Whether a search may use the model. */
export type ModelUse = "allowed" | "stopped" | "untrusted";

export type Standing = "live" | "superseded" | "forgotten";

/** A text in stretches. Those at odd places are words that the query has too. */
export type MarkedText = string[];

export interface MemoryRow extends Pick<Memory, "id" | "agent" | "tags" | "source"> {
  text: MarkedText;
  time: number | null;
  standing: Standing;
  score?: number;
}

export interface Choice {
  value: string;
  count: number;
}

export type Choices = Record<"agent" | "run" | "tag", Choice[]>;

export interface ModelState {
  name: string;
  /** The host of its endpoint, if it has one. */
  endpoint?: string;
  needsDownload: boolean;
  /** What a search is waiting for. */
  work?: MemoryProgress | { kind: "search" };
  /** Why the results went by keywords alone. */
  fallback?: string;
}

export interface CollectionPage {
  collection: string;
  /** Those that are indexed with it. */
  pieces: string[];
  halfLifeDays?: number;
  counts: { live: number; ended: number };
  choices: Choices;
  /** `awaited`: a search has no results yet. */
  listing: "newest" | "awaited" | "ranked";
  rows: Stretch<MemoryRow>;
  model: ModelState;
  notices: string[];
}

export interface MemoryPage {
  collections: string[];
  /** Null if the spec has no collection. */
  shown: CollectionPage | null;
}

export interface Ranking {
  /** From 1. */
  place: number;
  score: number;
  parts: ScoreParts;
  /** As the memory spells them. */
  keywords: string[];
}

export interface Kin {
  id: string;
  /** Its start, or null if the file no longer has it. */
  text: string | null;
}

export interface MemoryDetail extends MemoryRow, Pick<Memory, "run" | "importance"> {
  supersedes: Kin[];
  ending?: { agent: string | null; time: number | null; successor?: Kin };
  ranking?: Ranking;
}

export interface Recalls {
  total: number;
  agents: Choice[];
  /** Newest first. `place` is the memory's among that recall's results, from 1. */
  latest: {
    agent: string | null;
    run: string | null;
    time: number | null;
    place: number;
    file: string;
    line?: number;
  }[];
  /** What finds them all in the log. */
  query: string;
}

export interface NewMemory {
  text: string;
  tags: string[];
  importance: number;
  supersedes?: string;
}
