// What the knowledge view is drawn from. All of it survives JSON, and times are epoch milliseconds.
import type { FactStatus, TrailEntry } from "../../../runtime/typescript/knowledge-api.js";
import type { Span, Stretch } from "../stretch.js";

export type Tab = "facts" | "conflicts" | "gaps";

/** A fact, or with no `fact` all that was said of one predicate of one subject. */
export interface Selection {
  subject: string;
  predicate: string;
  fact?: string;
}

export interface ShownFact {
  id: string;
  subject: string;
  predicate: string;
  /** A string as it is, and any other value as JSON. */
  object: string;
  /** Only a string can be a node that links facts. */
  isName: boolean;
  agent: string;
  run: string | null;
  time: number | null;
  source: string | null;
  confidence: number;
  status: FactStatus;
}

export interface TableRow {
  selection: Selection;
  /** A fact's object, or a conflict's candidates. */
  value: string;
  /** A fact's agent, or who may settle a conflict. */
  who: string;
  fact?: Pick<ShownFact, "time" | "source" | "confidence" | "status">;
}

export interface Filter {
  tab: Tab;
  search: string;
  showsInactive: boolean;
}

export interface TableQuestion extends Filter {
  span: Span;
}

export interface Table {
  tab: Tab;
  /** Before the search, and after it. */
  counts: Record<Tab, { all: number; matches: number }>;
  rows: Stretch<TableRow>;
  notices: string[];
}

export interface GraphQuestion extends Filter {
  selected: Selection | null;
  /** The centre that is shown, which stays unless the selection lies elsewhere. */
  centre: string | null;
  predicate: string | null;
  /** `null` is the page that has the selection. */
  page: number | null;
}

export interface GraphNode {
  label: string;
  /** `null` for a value that is no string. */
  name: string | null;
  /** How many of its edges are not drawn. */
  more: number;
}

export interface GraphEdge {
  /** Indexes into the nodes. */
  from: number;
  to: number;
  selection: Selection;
  isDisputed: boolean;
  isSelected: boolean;
}

export interface Graph {
  nodes: GraphNode[];
  edges: GraphEdge[];
  centre: string | null;
  /** Set when the centre has more edges than are drawn at once. */
  paging: { page: number; size: number; total: number; predicates: [name: string, edges: number][] } | null;
}

export interface Side {
  /** As JSON, which is what settling takes. */
  json: string;
  object: string;
  facts: Stretch<ShownFact>;
}

export interface TrailLine extends Pick<TrailEntry, "op" | "id" | "agent" | "source" | "reason" | "applied"> {
  object: string;
  time: number | null;
  /** Finds its event in the log. */
  query: string;
}

export interface SlotDetail {
  fact: ShownFact | null;
  conflict: { id: string; settler: string; sides: Stretch<Side> } | null;
  isGap: boolean;
  /** The latest entries, oldest first. */
  trail: Stretch<TrailLine>;
}
