import { quoteValue } from "../../../log/query/edit-query.js";
import type { EventFinder } from "../event-finder.js";
import type { Recalls } from "./memory-view-types.js";

const LISTED = 10;

/** Who was given a memory, by the log. */
export async function recallsOf(finder: EventFinder, collection: string, id: string): Promise<Recalls> {
  const query = `type:memory_recalled payload.collection:${quoteValue(collection)} payload.ids:${quoteValue(id)}`;
  const { events, total, agents } = await finder.last(query, LISTED);
  const latest = events.toReversed().flatMap(({ detail: { agent, run, time, file, line }, payload: { ids } }) => {
    const place = Array.isArray(ids) ? ids.indexOf(id) + 1 : 0;
    return place > 0 ? [{ agent, run, time, place, file, line: line ?? undefined }] : [];
  });
  return { total, agents, latest, query };
}
