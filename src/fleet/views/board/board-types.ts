// What the board view is drawn from. All of it survives JSON, and times are epoch milliseconds.
import type { Span, Stretch } from "../stretch.js";

/** `other` is a foreign log's status whose name and place say nothing. */
export type ColumnKind = "ready" | "active" | "review" | "other" | "done" | "failed";

export interface Card {
  id: string;
  description: string;
  assignee: string | null;
  /** From 0 to 1. */
  progress: number | null;
  priority: number;
  attempts: number;
  blockedBy: string[];
  /** Set while it waits on the board because the agent that had it died, or ended without handing it in. */
  returned: { from: string | null; died: boolean } | null;
  error: string | null;
  updatedAt: number | null;
}

export interface Column {
  status: string;
  kind: ColumnKind;
  description?: string;
  cards: Card[];
}

export interface Board {
  columns: Column[];
  /** The runs to choose from, the latest first. With none, there is no choice. */
  runs: string[];
  /** The run that is shown. */
  run: string | null;
  /** What a person should know about how it was read, a sentence each. */
  notices: string[];
  isReading: boolean;
}

export interface BoardQuestion {
  search: string;
  /** By status. A column that is not listed gives its first cards. */
  spans: [status: string, span: Span][];
}

/** A card as it is sent: one task can wait for thousands. */
export type ShownCard = Card & { blockers: number };

export interface ColumnPage extends Omit<Column, "cards"> {
  /** Before the search. */
  all: number;
  cards: Stretch<ShownCard>;
}

export interface BoardPage extends Omit<Board, "columns"> {
  columns: ColumnPage[];
}

export interface TaskLink {
  id: string;
  /** `null` for a task that has not been added. */
  status: string | null;
  kind: ColumnKind;
}

export interface TaskDetail {
  card: Card;
  status: string;
  kind: ColumnKind;
  facts: [name: string, text: string][];
  /** Input, result, error or record, as text to show as it is. */
  bodies: [name: string, text: string][];
  dependsOn: Stretch<TaskLink>;
  neededBy: Stretch<TaskLink>;
  actions: TaskAction[];
  /** The invocation that holds it. */
  holder: string | null;
}

export type TaskAction = "release" | "retry";

export interface Move {
  /** `pending → in_progress`, or `40%`. */
  text: string;
  note: string | null;
  agent: string | null;
  time: number | null;
  file: string;
  line: number | null;
}

export interface TaskHistory {
  /** The oldest first. */
  moves: Move[];
  earlier: number;
  /** Finds the task's events in the log. */
  query: string;
}

/** Where a board comes from: a fleet's own tasks, or a log of transitions. */
export interface BoardSource {
  /** The same object until something changes. */
  board: () => Board;
  detail: (id: string) => TaskDetail | null | Promise<TaskDetail | null>;
  history: (id: string) => TaskHistory | Promise<TaskHistory>;
  dispose: () => void;
}
