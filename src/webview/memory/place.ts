import type { Filter } from "../../fleet/views/memory/memory-view-types.js";

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

export const PERIODS = {
  any: { label: "Any time", ms: Infinity },
  hour: { label: "Last hour", ms: 60 * MINUTE_MS },
  day: { label: "Last 24 hours", ms: DAY_MS },
  week: { label: "Last 7 days", ms: 7 * DAY_MS },
  month: { label: "Last 30 days", ms: 30 * DAY_MS },
  days: { label: "Between dates", ms: Infinity },
};

/** What the filters' controls hold. */
export interface Narrowing extends Pick<Filter, "agent" | "run" | "tag"> {
  period: keyof typeof PERIODS;
  /** Local dates, as a date input gives them. Both days are included. */
  firstDay?: string;
  lastDay?: string;
}

/** A memory that is being written. */
export interface Draft {
  collection: string;
  text: string;
  /** With commas between them. */
  tags: string;
  importance: number;
  supersedes?: { id: string; text: string; tags: string[] };
}

/** All that the view remembers across a reload. */
export interface Place {
  collection?: string;
  query: string;
  narrowing: Narrowing;
  showsEnded: boolean;
  selected: string | null;
  draft: Draft | null;
}

export const EVERYTHING: Narrowing = { period: "any" };
export const START: Place = { query: "", narrowing: EVERYTHING, showsEnded: false, selected: null, draft: null };

export function filterOf({ agent, run, tag, period, firstDay, lastDay }: Narrowing, now: number): Filter {
  if (period === "days") return { agent, run, tag, after: midnight(firstDay, 0), before: midnight(lastDay, 1) };
  // It moves once a minute, since each move is a new search.
  return { agent, run, tag, after: period === "any" ? undefined : now - (now % MINUTE_MS) - PERIODS[period].ms };
}

export function isNarrowed({ agent, run, tag, period }: Narrowing): boolean {
  return period !== "any" || (agent ?? run ?? tag) !== undefined;
}

/** Tags that were carried over untouched stay as they were, even one that holds a comma. */
export function tagsOf({ tags, supersedes }: Draft): string[] {
  if (tags === supersedes?.tags.join(", ")) return supersedes.tags;
  return [...new Set(tags.split(",").map((tag) => tag.trim()))].filter(Boolean);
}

function midnight(day: string | undefined, daysLater: number): number | undefined {
  const date = new Date(`${day}T00:00`);
  const ms = date.setDate(date.getDate() + daysLater);
  return day && !Number.isNaN(ms) ? ms : undefined;
}
