import { setImmediate as nextTurn } from "node:timers/promises";
import type { LogSet } from "../index/log-set.js";
import { allRows, readEntries } from "../index/read-rows.js";
import type { Timeline } from "../timeline-types.js";
import { MatchList, type Selection } from "../view/match-list.js";
import { inOrder } from "../view/merged-matches.js";
import { keepByCode } from "../view/select-rows.js";
import { TimelineBuilder } from "./timeline-builder.js";

const ROWS_PER_TURN = 2000;

/** Reads just the run's events, which the index finds. */
export async function timelineOf(set: LogSet, run: string | null): Promise<Timeline> {
  const lists = set.blocks().map((blocks) => {
    const selections = blocks.flatMap((source): Selection | [] => {
      const passes = Uint8Array.from(source.block.names("run"), (name) => Number(name === (run ?? "")));
      return passes.includes(1)
        ? { ...source, rows: keepByCode(allRows(source), source.block.columns.run, passes) }
        : [];
    });
    return new MatchList(selections);
  });
  const events = inOrder(lists);

  const builder = new TimelineBuilder(run, firstTime(events.slice(0, events.length)));
  for (let from = 0; from < events.length && !builder.truncated; from += ROWS_PER_TURN) {
    for (const selection of events.slice(from, from + ROWS_PER_TURN)) {
      for (const entry of readEntries(selection, selection.rows)) if (entry.kind === "event") builder.add(entry);
    }
    await nextTurn();
  }
  return builder.finish();
}

function firstTime(selections: Iterable<Selection>): number | undefined {
  for (const { block, rows } of selections) {
    const row = rows.find((each) => !Number.isNaN(block.columns.times[each]));
    if (row !== undefined) return block.columns.times[row];
  }
  return undefined;
}
