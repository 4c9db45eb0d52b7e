import type { Command } from "commander";
import { countOf } from "../../base/quantities.js";
import { Refusal } from "../../base/refusal.js";
import { parseTime } from "../../log/dialect/parse-time.js";
import { collectionsOf, mayRecall, ownPieceOf, type Reader } from "../../memory/collections.js";
import { MemoryEngine } from "../../memory/memory-engine.js";
import { siteOf } from "../../memory/memory-site.js";
import { progressText } from "../../memory/progress.js";
import type { Manifest } from "../../runtime/typescript/manifest.js";
import type { Memory, MemoryFilter, RecalledMemory } from "../../runtime/typescript/memory-types.js";
import type { GlobalOptions } from "../command.js";
import { printColumns, printError, printJson, printLine } from "../output.js";
import { specOf } from "../spec-of.js";

interface ReadingOptions extends GlobalOptions {
  as?: string;
  agent?: string;
  tag?: string[];
  after?: string;
  before?: string;
  limit?: number;
  offset?: number;
  maxTokens?: number;
}

interface Reading {
  engine: MemoryEngine;
  manifest: Manifest;
  options: ReadingOptions;
  reader: Reader;
  filter: MemoryFilter;
}

export function search(collection: string, query: string, command: Command): Promise<void> {
  return reading(command, async ({ engine, options: { json, limit, maxTokens }, reader, filter }) => {
    const recall = await engine.recall(collection, query, { ...filter, limit, maxTokens }, reader);
    if (json) return printJson(recall);
    if (recall.notice) printError(recall.notice);
    for (const result of recall.results) printMemory(result, scoreText(result));
    if (recall.results.length === 0) printLine("No memory matches.");
  });
}

export function list(collection: string | undefined, command: Command): Promise<void> {
  return reading(command, async (opened) => {
    if (collection === undefined) return listCollections(opened);
    const { engine, options, reader, filter } = opened;
    const { json, limit, offset = 0 } = options;
    const page = await engine.list(collection, { ...filter, limit, offset }, reader);
    if (json) return printJson(page);
    if (page.notice) printError(page.notice);
    for (const memory of page.memories) printMemory(memory);
    const next = offset + page.memories.length;
    printLine(
      `${countOf(page.total, "memory", "memories")}.${next < page.total ? ` For more, add --offset ${next}.` : ""}`,
    );
  });
}

export function index(collection: string | undefined, command: Command): Promise<void> {
  return reading(command, async ({ engine, manifest, options }) => {
    const collections = [];
    for (const name of collection === undefined ? collectionsOf(manifest).map(({ name }) => name) : [collection]) {
      const { memories, embedded, model } = await engine.index(name);
      collections.push({ name, model, memories, embedded });
      if (options.json) continue;
      printLine(
        `${name}: ${countOf(memories, "memory", "memories")}, ${countOf(embedded, "passage")} newly embedded with ${model}.`,
      );
    }
    if (options.json) printJson({ collections });
    else if (collections.length === 0) printLine("The spec has no memory collection.");
  });
}

async function listCollections({ engine, manifest, options, reader, filter }: Reading): Promise<void> {
  const collections = [];
  for (const { name, model } of collectionsOf(manifest).filter(({ name }) => mayRecall(manifest, name, reader))) {
    const { total } = await engine.list(name, { ...filter, limit: 0 }, reader);
    collections.push({ name, file: ownPieceOf(manifest, name).file, model, memories: total });
  }
  if (options.json) return printJson({ collections });
  if (collections.length === 0) return printLine("There is no memory collection.");
  printColumns(
    collections.map(({ name, file, model, memories }) => [name, countOf(memories, "memory", "memories"), file, model]),
  );
}

async function reading(command: Command, work: (opened: Reading) => Promise<void>): Promise<void> {
  const options = command.optsWithGlobals<ReadingOptions>();
  const [after, before] = (["after", "before"] as const).map((key) => {
    if (options[key] === undefined) return undefined;
    return new Date(
      parseTime(options[key])?.ms ?? command.error(`error: --${key} must be a time, such as 2026-03-01T03:00Z`),
    );
  });
  const site = siteOf(specOf(options), { network: true });
  const { manifest } = site;
  if (options.as !== undefined && !manifest.agents.includes(options.as)) {
    throw new Refusal(`The spec has no agent ${JSON.stringify(options.as)}. It has: ${manifest.agents.join(", ")}.`);
  }
  const reader = options.as === undefined ? "operator" : { agent: options.as };
  const filter = { agent: options.agent, run: options.run, tags: options.tag, after, before };
  const engine = new MemoryEngine({ ...site, onProgress: (progress) => printError(progressText(progress)) });
  await work({ engine, manifest, options, reader, filter }).finally(() => engine.dispose());
}

function printMemory({ id, text, agent, run, time, tags, source }: Memory, score?: string): void {
  const origin = [source ? `${source.piece} (${source.file}, chunk ${source.chunk})` : id, agent, run, time];
  for (const line of text.split(/\r?\n/)) printLine(line);
  printLine(`  ${[...origin, ...tags.map((tag) => `#${tag}`)].filter(Boolean).join("  ")}`);
  if (score) printLine(`  ${score}`);
  printLine("");
}

function scoreText({ score, parts: { similarity, keyword, relevance, recency, importance } }: RecalledMemory): string {
  const blend = `${similarity === null ? "" : `similarity ${similarity.toFixed(2)}, `}keyword ${keyword.toFixed(2)}`;
  return `score ${score.toFixed(2)} = relevance ${relevance.toFixed(2)} (${blend}) × recency ${recency.toFixed(2)} × importance ${importance.toFixed(2)}`;
}
