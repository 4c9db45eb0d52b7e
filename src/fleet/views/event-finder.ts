import { isReallyInside } from "../../base/real-path.js";
import { Refusal } from "../../base/refusal.js";
import { parseRecord } from "../../log/dialect/log-event.js";
import { LogReader } from "../../log/log-reader.js";
import type { Facet, RowDetail } from "../../log/log-types.js";
import type { JsonObject } from "../../log/records/parse-json.js";
import { isObject } from "../../runtime/typescript/json-value.js";
import type { FleetOutline } from "../state/outline.js";

export interface FoundEvents {
  /** The last matches, oldest first. A query is blind to letter case, so they may be more than was meant. */
  events: { detail: RowDetail; payload: JsonObject }[];
  /** How many matches come before them. */
  earlier: number;
  total: number;
  /** Of all the matches. */
  agents: Facet["values"];
}

/** Finds a fleet's events through the log's index, which is opened at the first question. */
export class EventFinder {
  private log?: LogReader;
  private turns: Promise<unknown> = Promise.resolve();
  private matches = 0;

  /** `onChange` tells of a new match of the query that was asked last. */
  constructor(
    private readonly outline: FleetOutline,
    private readonly onChange: () => void,
  ) {}

  /** A reader has one query at a time, so questions take turns. */
  last(query: string, count: number): Promise<FoundEvents> {
    const answer = this.turns.then(() => this.find(query, count));
    this.turns = answer.catch(() => undefined);
    return answer;
  }

  dispose(): void {
    this.log?.dispose();
  }

  private async find(query: string, count: number): Promise<FoundEvents> {
    const log = (this.log ??= this.open());
    this.matches = Infinity;
    await log.setQuery(query);
    await log.settled();
    const { rows, from, matches } = await log.page(-count, count);
    this.matches = matches;
    // An event can be logged twice.
    const events = new Map<unknown, FoundEvents["events"][number]>();
    for (const detail of await Promise.all(rows.map((row) => log.detail(row)))) {
      const { event_id: key = detail, payload } = detail ? parseRecord(detail.text) : ({} as JsonObject);
      if (detail && isObject(payload) && !events.has(key)) events.set(key, { detail, payload });
    }
    return { events: [...events.values()], earlier: from, total: matches, agents: (await log.facets()).agent.values };
  }

  private open(): LogReader {
    const { root, logFile } = this.outline;
    if (!isReallyInside(root, logFile))
      throw new Refusal(`${logFile} leads outside the fleet's root, so it is not read.`);
    const log = new LogReader({ paths: [logFile], root });
    log.onStatus(({ matches }) => matches > this.matches && this.onChange());
    return log;
  }
}
