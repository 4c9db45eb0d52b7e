import * as z from "zod";
import { Refusal } from "../../base/refusal.js";
import { visibleEvents } from "../../fleet/rights/visible-events.js";
import { parseQuery, type Term } from "../../log/query/parse-query.js";
import { clipped, nextCursor, Page, pageInput, positionOf } from "../paging.js";
import { defineTool, type Toolset } from "../tool.js";

const MAX_QUERY_LENGTH = 2000;
const MAX_EVENT_BYTES = 8000;
/** A search of a huge log hands back its place well before a client gives up on it. */
const SEARCH_MS = 20_000;

export const eventTools: Toolset = (fleet) => [
  defineTool(fleet, {
    name: "events_query",
    title: "Search the event log",
    description:
      "Finds events in the fleet's log, of all runs, the newest first. Built-in types: started, completed, failed, " +
      "state_read, state_written, state_appended. What you may not read is left out, or its payload is withheld.",
    effect: "reads",
    input: {
      query: z
        .string()
        .max(MAX_QUERY_LENGTH)
        .optional()
        .describe(
          "Terms, all required: agent:writer type:failed,completed run:night-* -type:state_read is:failure " +
            'payload.tokens.in>500 after:2026-03-01T03:00Z before:2026-03-02, and bare or "quoted" text. Default: all.',
        ),
      order: z.enum(["newest", "oldest"]).optional().describe("Which come first. Default newest."),
      count: z
        .boolean()
        .optional()
        .describe("Give only the number of matches. With nextCursor, it is of a part of the log."),
      ...pageInput,
    },
    output: { events: z.array(z.looseObject({})).optional(), count: z.int().optional(), nextCursor },
    async run({ query = "", order, count, limit, cursor }, { signal }) {
      const search = { terms: termsOf(query), newestFirst: order !== "oldest", from: positionOf(cursor), signal };
      const deadline = performance.now() + SEARCH_MS;
      const page = new Page<Record<string, unknown>>(limit);
      const resultUpTo = (row?: number) => ({
        ...(count ? { count: matched } : { events: page.items }),
        nextCursor: row === undefined || row < 0 ? undefined : String(row),
      });
      let matched = 0;
      for await (const { matches, next } of visibleEvents(fleet.subject, fleet.rights, search)) {
        matched += matches.length;
        const left = count ? undefined : matches.find(({ event }) => !page.add(clipped(event.record, MAX_EVENT_BYTES)));
        if (left) return resultUpTo(left.row);
        if (performance.now() > deadline) return resultUpTo(next);
      }
      return resultUpTo();
    },
  }),
];

function termsOf(query: string): Term[] {
  const { terms, errors } = parseQuery(query);
  if (errors.length === 0) return terms;
  const mistakes = errors.map(({ message, start, end }) => `- ${query.slice(start, end)}: ${message}`);
  throw new Refusal(["The query was refused:", ...mistakes].join("\n"));
}
