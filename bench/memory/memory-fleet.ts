import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { MemorySite } from "../../src/memory/memory-protocol.js";
import { siteOf } from "../../src/memory/memory-site.js";
import { loadSpec } from "../../src/spec/spec-file.js";

export const COLLECTION = "lessons";

/** A fleet whose one collection has these texts, by default a minute apart. Each has its position as its id. */
export function memoryFleet(
  folder: string,
  texts: readonly string[],
  settings: object = {},
  ageMsOf = (index: number): number => (texts.length - index) * 60_000,
): MemorySite {
  const spec = {
    specVersion: 1,
    name: "bench",
    agents: { a: {} },
    memory: { [COLLECTION]: { writers: ["a"], ...settings } },
  };
  const lines = texts.map((text, index) => {
    const time = new Date(Date.now() - ageMsOf(index)).toISOString();
    return `${JSON.stringify({ format: 1, id: String(index), text, agent: "a", run: "r", time, tags: [], importance: 0.5 })}\n`;
  });
  mkdirSync(join(folder, "memory"), { recursive: true });
  writeFileSync(join(folder, "memory", `${COLLECTION}.jsonl`), lines.join(""));
  writeFileSync(join(folder, "state-spec.json"), JSON.stringify(spec));
  return siteOf(loadSpec(join(folder, "state-spec.json")), { network: true });
}
