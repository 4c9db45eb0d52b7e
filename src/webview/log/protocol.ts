// All traffic between the log view and the extension. The view holds only the rows near those that it shows.
import type { CheckFinding } from "../../history/checks/check-finding.js";
import type { ExportFormat, LogApi, LogStatus, Page, Role, RowRef, RowWindow } from "../../log/log-types.js";

export type TimeMode = "local" | "utc" | "ago" | "selected";

/** How a person likes every log to be shown. */
export interface Preferences {
  time: TimeMode;
  /** Unset, it depends on the room. */
  facets?: boolean;
  histogram: boolean;
  /** The part of the view that the detail takes, from 0 to 1. */
  detailShare: number;
}

/** What the view is told when it loads. */
export interface Opening {
  log: {
    label: string;
    description: string;
    /** Files are named from here. */
    folder: string;
    /** The view saves these paths, so that its tab can be filled again when the window is reloaded. */
    chosen: string[];
    merged: boolean;
  };
  place: "panel" | "editor";
  query: string;
  pinned: string[];
  preferences: Preferences;
  /** Those that rest on events of this log. */
  findings: CheckFinding[];
}

/** What it is told instead if there is no log to show, with the reason if there is one. */
export interface NoOpening {
  problem?: string;
}

export interface Notice {
  severity: "error" | "warning" | "information";
  text: string;
}

export interface Overview extends Omit<LogStatus, "files" | "fields" | "notes"> {
  fields: Record<Role, { taken: string[]; mapped: boolean }>;
  /** None of the log's files exists. */
  absent: boolean;
  /** Why the log cannot be read at all. */
  refusal?: string;
  notices: Notice[];
}

/** All that one paint needs, so that an appended event reaches the screen in one message. */
export interface Frame {
  overview: Overview;
  /** Absent if the last one still holds. */
  page?: Page;
  /** The page was read from the log's end before the index got there, so its positions are a guess. */
  provisional: boolean;
}

/** What a text in a payload turns out to name. */
export type PathKind = "file" | "outside" | null;

/** An invocation whose heartbeat shows that it lives, which the log alone cannot tell. */
export interface Running {
  invocation: string;
  run?: string;
}

/** What `Show Events` asks of a view. */
export interface Destination {
  query?: string;
  place?: { file: string; line: number };
}

type ReaderCall = "complete" | "detail" | "positionOf" | "findFailure" | "facets" | "histogram";

export interface LogHost extends Pick<LogApi, ReaderCall | "runs" | "timeline"> {
  open(): Opening | NoOpening;
  /** The view has checked it for mistakes. */
  setQuery(query: string): void;
  setWindow(window: RowWindow): void;
  /** Waits for the log or the window to change. The view asks again once it has painted, so nothing piles up. */
  nextFrame(): Promise<Frame>;
  /** The first rows are on the screen, so indexing may have the processor. */
  painted(): Promise<void>;
  /** A frame from after the query has been through all that the log holds now. */
  settledFrame(): Promise<Frame>;
  /** The match that holds this line, if one does. */
  rowAtLine(file: string, line: number): Promise<RowRef | null>;
  running(): Running[];

  setPinned(fields: string[]): void;
  setPreferences(preferences: Preferences): void;
  chooseField(role: Role): Promise<void>;
  chooseLog(): Promise<void>;
  openInEditor(): Promise<void>;

  classifyPaths(texts: string[]): Promise<PathKind[]>;
  openPath(text: string): Promise<void>;
  openBlob(hash: string, name: string): Promise<void>;
  openText(text: string, name: string): Promise<void>;
  openLine(row: RowRef): Promise<void>;
  /** Shows all state in the tree as it was just after this event. */
  showStateAsOf(row: RowRef): Promise<void>;
  copy(text: string): Promise<void>;
  copyMatches(): Promise<void>;
  exportMatches(format: ExportFormat): Promise<void>;
  showError(message: string): void;
}

export interface LogView {
  goTo(destination: Destination): void;
  showFindings(findings: CheckFinding[]): void;
}
