import * as z from "zod";
import { likelyName } from "../../base/likely-name.js";
import { attributeNames } from "../../codegen/python/attribute-names.js";
import { getOwn } from "../../runtime/typescript/json-value.js";
import { memoryPiece } from "../../runtime/typescript/memory-record.js";
import { MAX_MEMORY_BYTES, type MemorySettings } from "../../runtime/typescript/memory-types.js";
import { normalizeTemplate } from "../../runtime/typescript/path-template.js";
import { agentNames, EVERY_AGENT, pieceName, text } from "../definition-parts.js";
import type { Spec } from "../definition.js";
import { error, type Problem, quote, removeFix, type RuleContext, setFix, valueAt, warning } from "../problem.js";
import { impliedPiece, type Section } from "./section.js";

export const DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2";
export const HUB_NAME = /^(\w[\w.-]*\/)?\w[\w.-]*$/;

export const memoryDefinition = z.strictObject({
  description: z.string().optional().describe("What this collection remembers."),
  writers: agentNames.default([]).describe('The agents that may add to it, or `["*"]` for all.'),
  readers: agentNames.default([EVERY_AGENT]).describe('The agents that may recall from it, or `["*"]` for all.'),
  halfLifeDays: z
    .number()
    .positive()
    .optional()
    .describe("The age at which a memory has lost half of what it can lose by age. Without it, memories do not fade."),
  file: text.optional().describe("Its path inside the root. The default is `memory/NAME.jsonl`."),
  pieces: z
    .array(pieceName)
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

const nameOrNull = { type: ["string", "null"] };
const names = { type: "array", items: { type: "string" } };
/** It asks for little, so that other tools can add memories. */
const RECORD_SCHEMA = {
  type: "object",
  properties: {
    id: { type: "string", minLength: 1 },
    text: { type: "string", minLength: 1, maxLength: MAX_MEMORY_BYTES },
    forgets: { type: "string" },
    agent: nameOrNull,
    run: nameOrNull,
    time: { type: ["string", "number"] },
    tags: names,
    importance: { type: "number", minimum: 0, maximum: 1 },
    supersedes: names,
  },
  anyOf: [{ required: ["id", "text"] }, { required: ["forgets"] }],
};

export const memorySection: Section = {
  name: "memory",
  pieces: (spec) =>
    Object.entries(spec.memory).map(([name, collection]) =>
      impliedPiece(memoryPiece(name), ["memory", name], {
        file: memoryFile(name, collection),
        concurrency: "append-only",
        writers: collection.writers,
        readers: collection.readers,
        schema: RECORD_SCHEMA,
      }),
    ),
  rules: [fileProblems, pieceProblems, modelProblems],
  eventTypes: ["memory_remembered", "memory_forgotten", "memory_recalled"],
  manifest(spec): MemorySettings | undefined {
    const attributes = memoryAttributes(spec);
    const collections = Object.entries(spec.memory).map(
      ([name, { halfLifeDays, pieces, model, endpoint, prefixes }]) => ({
        name,
        attribute: attributes.get(name)!,
        ...(halfLifeDays !== undefined && { halfLifeDays }),
        pieces,
        model,
        ...(endpoint && { endpoint }),
        ...(prefixes && { prefixes }),
      }),
    );
    return collections.length > 0 ? { collections } : undefined;
  },
};

/** Relative to the root. A name may hold anything, so what a file's name should not is written as in a URL. */
export function memoryFile(name: string, { file }: Pick<MemoryCollection, "file">): string {
  if (file !== undefined) return normalizeTemplate(file);
  const escaped = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  return `memory/${name.replace(/^\.|[\\/<>:"|?*{}%]/g, escaped)}.jsonl`;
}

/** Each collection's name in Python. */
export function memoryAttributes(spec: Spec): Map<string, string> {
  return attributeNames(Object.keys(spec.memory), new Set(), "collection");
}

export function isModelFolder(model: string): boolean {
  return /^(\.|[\\/]|[A-Za-z]:[\\/])/.test(model);
}

function* fileProblems(spec: Spec): Iterable<Problem> {
  for (const [name, { file = "" }] of Object.entries(spec.memory)) {
    if (!/\{(run|name)\}/.test(file)) continue;
    const path = ["memory", name, "file"];
    yield error(
      "invalid-field",
      path,
      "A collection is one file that all runs share, so its path has no placeholder.",
      removeFix(path),
    );
  }
}

function* pieceProblems(spec: Spec, { written }: RuleContext): Iterable<Problem> {
  for (const [name, { pieces, endpoint }] of Object.entries(spec.memory)) {
    for (const [index, listed] of pieces.entries()) {
      const path = ["memory", name, "pieces", index];
      const piece = getOwn(spec.state, listed);
      const remove = removeFix(path, `Remove ${quote(listed)}`);
      if (valueAt(written, ["state", listed]) === undefined) {
        const likely = likelyName(listed, Object.keys(spec.state));
        yield error(
          "invalid-field",
          path,
          `There is no piece ${quote(listed)}.`,
          likely && setFix(path, likely),
          remove,
        );
      } else if (piece?.format === "binary") {
        yield error(
          "invalid-field",
          path,
          `${quote(listed)} is binary, and only text and JSON can be indexed.`,
          remove,
        );
      } else if (piece?.history === "hashes" && endpoint) {
        const message = `${quote(listed)} is kept out of history, yet its text would be sent to the endpoint.`;
        yield warning("secret-to-endpoint", path, message, remove);
      }
    }
  }
}

function* modelProblems(spec: Spec, { written, incomplete }: RuleContext): Iterable<Problem> {
  for (const [name, { model, endpoint }] of Object.entries(spec.memory)) {
    const at = (...steps: string[]) => ["memory", name, ...steps];
    if (incomplete(at("endpoint")) || incomplete(at("model"))) continue;
    if (!endpoint) {
      if (isModelFolder(model) || HUB_NAME.test(model)) continue;
      const message = `It must be a name on Hugging Face, such as ${DEFAULT_MODEL}, or a folder that starts with "./". A service goes in "endpoint".`;
      yield error("invalid-field", at("model"), message);
      continue;
    }
    if (valueAt(written, at("model")) === undefined) {
      yield error("invalid-field", at("endpoint"), 'An endpoint needs "model": the name that the service knows it by.');
    }
    if (!/^https?:\/\/[^/@]+(\/|$)/i.test(endpoint.url) || !URL.canParse(endpoint.url)) {
      const message =
        'It must start with http:// or https://, and hold no user or password. A key goes through "keyEnv".';
      yield error("invalid-field", at("endpoint", "url"), message);
    }
    if (endpoint.keyEnv !== undefined && !/^[A-Za-z_]\w*$/.test(endpoint.keyEnv)) {
      const message =
        "It must be the name of an environment variable, such as OPENAI_API_KEY, and never the key itself.";
      yield error("invalid-field", at("endpoint", "keyEnv"), message);
    }
  }
}
