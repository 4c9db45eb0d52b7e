import * as z from "zod";
import { cutText } from "../../base/cut-text.js";
import { collectionsOf } from "../../memory/collections.js";
import { limitText } from "../../runtime/typescript/limits.js";
import { memoryPiece } from "../../runtime/typescript/memory-record.js";
import {
  type CollectionSettings,
  DEFAULT_RECALL_LIMIT,
  MAX_MEMORY_BYTES,
  MAX_RECALL_LIMIT,
} from "../../runtime/typescript/memory-types.js";
import { cursor, nextCursor, pageOf } from "../paging.js";
import { type CallContext, defineTool, oneOf, type Toolset } from "../tool.js";

const collection = z.string().describe("The collection of memories.");
const tags = z.array(z.string()).optional();

export const memoryTools: Toolset = (fleet) => {
  const readable = collectionsOf(fleet.manifest).filter(({ name }) => fleet.may("read", memoryPiece(name)));
  const writable = readable.filter(({ name }) => fleet.may("write", memoryPiece(name)));
  const choice = (some: CollectionSettings[]) => ({ collection: oneOf(some.map(({ name }) => name)) });
  const described = (about: string, some: CollectionSettings[]): string => {
    const lines = some.map(({ name }) => [name, fleet.spec.memory[name]?.description].filter(Boolean).join(": "));
    return [`${about} The collections:`, ...lines.map((line) => `- ${cutText(line, 300)}`)].join("\n");
  };

  async function open(name: string, { sitting, recaller }: CallContext) {
    fleet.among(readable, name, "collection");
    const opened = (await sitting.me()).memory![name]!;
    recaller.keepIndexed(fleet, name);
    return opened;
  }

  return [
    readable.length > 0 &&
      defineTool(fleet, {
        name: "memory_recall",
        title: "Recall memories",
        description: described(
          "Finds what the fleet has learnt in this and earlier runs, by meaning and by keywords, best first. Ask in " +
            "your own words. Newer and more important memories rank higher.",
          readable,
        ),
        effect: "reads",
        input: {
          collection,
          query: z.string().describe("What you want to know."),
          limit: z.int().min(1).max(MAX_RECALL_LIMIT).optional().describe(`Default ${DEFAULT_RECALL_LIMIT}.`),
          maxTokens: z.int().min(1).optional().describe("The most that the texts may take together."),
          tags: tags.describe("Only memories with all of these tags."),
          agent: z.string().optional().describe("Only what this agent remembered."),
          run: z.string().optional().describe("Only from this run."),
          after: z.string().optional().describe("Only from this time on, in ISO 8601."),
          before: z.string().optional().describe("Only from before this time."),
          cursor,
        },
        schemas: choice(readable),
        output: {
          results: z.array(z.looseObject({ id: z.string(), text: z.string(), score: z.number() })),
          mode: z.enum(["semantic", "keywords"]).describe("keywords: no model was at hand, so wording must match."),
          notice: z.string().optional(),
          nextCursor,
        },
        async run({ collection, query, cursor, ...options }, context) {
          const recall = await (await open(collection, context)).recall(query, options);
          const { results, nextCursor } = pageOf("results", recall, { limit: MAX_RECALL_LIMIT, cursor });
          return { results, mode: recall.mode, notice: recall.notice, nextCursor };
        },
      }),
    writable.length > 0 &&
      defineTool(fleet, {
        name: "memory_remember",
        title: "Remember",
        description: described(
          "Keeps something that later runs should know. Write one thing, so that it makes sense alone.",
          writable,
        ),
        effect: "adds",
        input: {
          collection,
          text: z.string().describe(`At most ${limitText(MAX_MEMORY_BYTES)}.`),
          tags: tags.describe("Words to filter by later."),
          importance: z.number().min(0).max(1).optional().describe("From 0 to 1. Default 0.5."),
          supersedes: z.array(z.string()).optional().describe("The ids of memories that this one replaces."),
        },
        schemas: choice(writable),
        output: { id: z.string() },
        run: async ({ collection, text, ...options }, context) => ({
          id: await (await open(collection, context)).remember(text, options),
        }),
      }),
    writable.length > 0 &&
      defineTool(fleet, {
        name: "memory_forget",
        title: "Forget a memory",
        description:
          "Keeps a memory from being recalled again. Its text is not erased from the collection's file. To correct " +
          "one, remember the new text with supersedes.",
        effect: "changes",
        input: { collection, id: z.string().describe("The id that memory_recall or memory_remember gave.") },
        schemas: choice(writable),
        output: { forgotten: z.boolean().describe("False if there is no such memory, or it was gone already.") },
        run: async ({ collection, id }, context) => ({ forgotten: await (await open(collection, context)).forget(id) }),
      }),
  ];
};
