import { join } from "node:path";
import { MemoryEngine } from "../../src/memory/memory-engine.js";
import { printTable } from "../report.js";
import { COLLECTION, memoryFleet } from "./memory-fleet.js";
import { recallSet } from "./recall-set.js";

const DAY_MS = 86_400_000;
const AGES_IN_DAYS: [older: number, newer: number][] = [
  [0, 0],
  [30, 0],
  [90, 1],
  [400, 200],
];

/** How often the newer of two memories that conflict comes before the older, whose words the query mostly has. */
export async function measureConflicts(folder: string): Promise<void> {
  const { memories, queries } = recallSet("conflicts.txt");
  const rows = [];
  for (const ages of AGES_IN_DAYS) {
    // One folder, so that the vectors are made once.
    const site = memoryFleet(join(folder, "conflicts"), memories, { halfLifeDays: 30 }, (at) => ages[at % 2]! * DAY_MS);
    const engine = new MemoryEngine(site);
    let wins = 0;
    for (const { text, wanted } of queries) {
      const { results } = await engine.recall(COLLECTION, text, { limit: 1 }, "operator");
      if (results[0]?.id === String(wanted)) wins++;
    }
    await engine.dispose();
    rows.push([...ages, `${wins} of ${queries.length}`]);
  }
  printTable(
    "Conflicts, with a half-life of 30 days",
    ["Days old: the older", "The newer", "The newer is first"],
    rows,
  );
}
