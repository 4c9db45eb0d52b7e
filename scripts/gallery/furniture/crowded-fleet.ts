import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { buildManifest } from "../../../src/codegen/manifest.js";
import { openManifest } from "../../../src/runtime/typescript/fleet.js";
import type { Knowledge } from "../../../src/runtime/typescript/knowledge-api.js";
import type { Tasks } from "../../../src/runtime/typescript/tasks-api.js";
import { loadSpec, requireValid } from "../../../src/spec/spec-file.js";
import { AGENTS, CROWDED_SPEC, inTurn, LONG_AGENT, writeSpec } from "./crowded-spec.js";

const COMPANIES = ["Acme", "Globex", "Initech", "Umbrella", "The Consolidated Northern Lithium and Graphite Company"];
const CHORES = [
  "Fetch the annual filings",
  "Compare the list prices of every rival in the three largest markets, and note where a discount is only rumoured",
  "Check the quotes",
];
const LESSONS = [
  "Registries know a founding year better than a company's own site.",
  "Uploads that fail with E4012 work when they are retried after a minute, but only if the token is fetched again first, since the old one is revoked by the failure.",
  "Short titles get more clicks.",
];

interface Me {
  tasks: Tasks;
  knowledge: Knowledge;
  complete: () => Promise<void>;
}

/** Fills `root` with a fleet in mid-run: hundreds of tasks, facts and memories, and a line that is none of them. */
export async function writeCrowdedFleet(root: string): Promise<void> {
  const file = join(root, "state-spec.json");
  // The agents that hold tasks are never ended, and must outlast the pictures.
  writeSpec(file, { ...CROWDED_SPEC, locks: { leaseMs: 3_600_000 } });
  const fleet = openManifest(buildManifest(requireValid(loadSpec(file)).spec), { root });
  await fleet.startRun({ id: "nightly-2026-03-01" });
  const start = async (name: string): Promise<Me> => (await fleet.agent(name).start()) as unknown as Me;
  const crew = await Promise.all([LONG_AGENT, ...AGENTS.slice(0, 8)].map(start));
  await addTasks(crew, await start("crawler_1"));
  await addFacts(crew);
  addMemories(root);
}

async function addTasks(crew: Me[], quitter: Me): Promise<void> {
  const idOf = (index: number): string => `${index % 7 === 0 ? "cross-check-the-supplier-list" : "task"}-${index}`;
  for (let index = 0; index < 200; index++) {
    const { tasks } = inTurn(crew, index);
    const id = idOf(index);
    const dependsOn = index > 150 ? [0, 1, 4, 8, 12].map(idOf) : [];
    const input = { company: inTurn(COMPANIES, index), years: [2024, 2025] };
    await tasks.add({ id, description: inTurn(CHORES, index), priority: inTurn([0, 0, 5], index), dependsOn, input });
    if (index >= 48) continue;
    await tasks.claim(id);
    if (index % 4 === 0) await tasks.progress(id, { progress: (index + 10) / 60, note: "two of five rivals" });
    if (index % 4 === 1) await tasks.complete(id, { found: index });
    if (index % 4 === 2) await tasks.fail(id, "The registry answered 429 Too Many Requests three times in a row.");
    if (index % 4 === 3) await tasks.setStatus(id, "in_review");
  }
  await quitter.tasks.claim(idOf(50));
  await quitter.complete();
}

async function addFacts(crew: Me[]): Promise<void> {
  for (let index = 0; index < 240; index++) {
    const subject = inTurn(COMPANIES, index);
    const source = `https://registry.example/companies/${index}/annual-report.pdf`;
    const fact =
      index < 15
        ? { subject, predicate: "founded", object: 1990 + index }
        : {
            subject,
            predicate: inTurn(["supplies", "has_a_joint_venture_with"], index),
            object: `Plant ${index % 71}`,
          };
    await inTurn(crew, index).knowledge.assert({ ...fact, source, confidence: inTurn([1, 0.85, 0.6], index) });
  }
}

function addMemories(root: string): void {
  const records = Array.from({ length: 300 }, (_, index) => ({
    id: `memory-${index}`,
    text: inTurn(LESSONS, index),
    agent: inTurn(AGENTS, index + 2),
    run: `nightly-${index % 9}`,
    time: new Date(Date.now() - (300 - index) * 3_600_000).toISOString(),
    tags: ["sources", "uploads", "a-tag-that-goes-on-for-rather-long"].slice(0, index % 4),
    supersedes: index === 299 ? ["memory-296"] : undefined,
  }));
  mkdirSync(join(root, "memory"));
  const lines = [...records.map((record) => JSON.stringify(record)), '{"id": "torn", "text": 5}'];
  appendFileSync(join(root, "memory", "lessons.jsonl"), `${lines.join("\n")}\n`);
}
