import * as z from "zod";
import { normalizeTemplate } from "../../runtime/typescript/path-template.js";

export const DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2";

const text = z.string().min(1);

export const memoryDefinition = z.strictObject({
  description: z.string().optional().describe("What this collection remembers."),
  writers: z.array(text).default([]).describe('The agents that may add to it, or `["*"]` for all.'),
  readers: z.array(text).default(["*"]).describe('The agents that may recall from it, or `["*"]` for all.'),
  halfLifeDays: z
    .number()
    .positive()
    .optional()
    .describe("The age at which a memory has lost half of its edge for being new. Without it, memories do not fade."),
  file: text.optional().describe("Its path inside the root. The default is `memory/NAME.jsonl`."),
  pieces: z
    .array(text)
    .default([])
    .describe("Pieces whose committed values can be recalled too, by the agents that may read them."),
  model: text
    .default(DEFAULT_MODEL)
    .describe(
      "The embedding model: a name on Hugging Face, a folder such as `./models/small`, or its name at the `endpoint`.",
    ),
  endpoint: z
    .strictObject({
      url: text.describe("The base address, such as `http://localhost:11434/v1`."),
      keyEnv: text
        .optional()
        .describe("The name of the environment variable that holds the key. Never the key itself."),
    })
    .optional()
    .describe("An OpenAI-compatible service that embeds in place of a local model. It is sent every memory and query."),
  prefixes: z
    .strictObject({
      query: z.string().optional().describe("Put before each query, such as `query: `."),
      document: z.string().optional().describe("Put before each memory, such as `passage: `."),
    })
    .optional()
    .describe("For a model that expects prefixes, and whose files do not state them."),
});

export type MemoryCollection = z.output<typeof memoryDefinition>;

/** Relative to the root, with forward slashes. */
export function memoryFile(name: string, collection: Pick<MemoryCollection, "file">): string {
  return normalizeTemplate(collection.file ?? `memory/${name}.jsonl`);
}
