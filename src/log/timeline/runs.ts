import { type Block, Flag, NOT_EVENT } from "../index/block.js";
import { MAX_DISTINCT } from "../limits.js";
import type { Outcome, RunList, RunSummary } from "../timeline-types.js";

interface Tally {
  first: number;
  last: number;
  events: number;
  failures: number;
  starts: number;
  ends: number;
  fails: number;
}

/** The latest runs, from the index alone. */
export function listRuns(blocks: readonly Block[], limit: number): RunList {
  const tallies = new Map<string, Tally>();
  let truncated = false;
  // From the end, so that it is the oldest runs that do not fit.
  for (const block of blocks.toReversed()) {
    const byId = block.names("run").map((name) => {
      if (!tallies.has(name) && tallies.size < MAX_DISTINCT) tallies.set(name, emptyTally());
      truncated ||= !tallies.has(name);
      return tallies.get(name);
    });
    addRows(block, byId);
  }
  const runs = [...tallies].filter(([, tally]) => tally.events > 0);
  const startOf = ({ first }: Tally): number => (first === Infinity ? 0 : first);
  runs.sort(([, a], [, b]) => startOf(b) - startOf(a));
  return { runs: runs.slice(0, limit).map(summaryOf), truncated: truncated || runs.length > limit };
}

function emptyTally(): Tally {
  return { first: Infinity, last: -Infinity, events: 0, failures: 0, starts: 0, ends: 0, fails: 0 };
}

function addRows({ columns }: Block, tallies: (Tally | undefined)[]): void {
  for (let row = 0; row < columns.run.length; row++) {
    const tally = tallies[columns.run[row]!];
    const flags = columns.flags[row]!;
    if (!tally || flags & NOT_EVENT) continue;
    const time = columns.times[row]!;
    if (time < tally.first) tally.first = time;
    if (time > tally.last) tally.last = time;
    tally.events++;
    if (flags & Flag.failure) tally.failures++;
    if (flags & Flag.start) tally.starts++;
    if (flags & Flag.end) tally.ends++;
    if (flags & Flag.fail) tally.fails++;
  }
}

function summaryOf([name, tally]: [string, Tally]): RunSummary {
  const { first, last, events, failures } = tally;
  const times = first <= last ? { start: first, end: last, durationMs: last - first } : undefined;
  return {
    run: name || null,
    outcome: outcomeOf(tally),
    start: null,
    end: null,
    durationMs: null,
    ...times,
    events,
    failures,
  };
}

function outcomeOf({ starts, ends, fails }: Tally): Outcome {
  if (fails > 0) return "failed";
  if (starts > ends) return "unfinished";
  return ends > 0 ? "completed" : "unknown";
}
