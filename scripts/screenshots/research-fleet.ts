// A fleet in the middle of a run, with enough tasks, facts and memories to fill the manual's pictures.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildManifest } from "../../src/codegen/manifest.js";
import { openManifest } from "../../src/runtime/typescript/fleet.js";
import type { Knowledge } from "../../src/runtime/typescript/knowledge-api.js";
import type { Tasks } from "../../src/runtime/typescript/tasks-api.js";
import { loadSpec, requireValid } from "../../src/spec/spec-file.js";

const DAY_MS = 86_400_000;

const SPEC = {
  specVersion: 1,
  name: "market-research",
  agents: { supervisor: {}, scout: {}, analyst: {} },
  tasks: {},
  knowledge: { predicates: { founded: { values: "one" } } },
  memory: { lessons: { writers: ["*"], halfLifeDays: 30 } },
};

const TASKS: [id: string, description: string, ...dependsOn: string[]][] = [
  ["sources", "List the sources on Acme"],
  ["register", "Look Acme up in the company register"],
  ["rivals", "Name its closest rivals"],
  ["filings", "Fetch the annual filings"],
  ["prices", "Compare the rivals' prices", "rivals"],
  ["press", "Read last year's press releases"],
  ["suppliers", "Map the supply chain"],
  ["patents", "Search for recent patents"],
  ["margins", "Work out the margins", "filings"],
  ["report", "Write the report", "prices", "margins"],
];

const FACTS: [subject: string, predicate: string, object: string | number, source: string][] = [
  ["Acme", "based in", "Rotterdam", "company register"],
  ["Acme", "competes with", "Globex", "trade press"],
  ["Acme", "buys from", "Initech", "annual report"],
  ["Globex", "based in", "Hamburg", "company register"],
  ["Globex", "buys from", "Initech", "trade press"],
  ["Acme", "founded", 1998, "acme.example/about"],
];

const LESSONS: [tag: string, text: string][] = [
  ["sources", "The company register knows a founding year better than the company's own site."],
  ["tools", "The filings API answers 429 after ten requests a minute. Pause between pages."],
  ["style", "Reports that open with the conclusion get read to the end."],
  ["sources", "Press releases round revenue up. Take figures from the annual report."],
  ["tools", "Search gets throttled at night, so fetch in small batches and retry."],
  ["style", "One table of prices works better than three charts."],
  ["sources", "Patent offices list a subsidiary under its old name."],
];

interface Me {
  tasks: Tasks;
  knowledge: Knowledge;
  complete: () => Promise<void>;
}

/** Its agents stay at work until the function that this gives is called. */
export async function startResearch(root: string): Promise<() => Promise<unknown>> {
  const file = join(root, "state-spec.json");
  mkdirSync(join(root, "memory"), { recursive: true });
  writeFileSync(file, JSON.stringify(SPEC));
  writeFileSync(join(root, "memory", "lessons.jsonl"), LESSONS.map(memoryLine).join(""));

  const fleet = openManifest(buildManifest(requireValid(loadSpec(file)).spec), { root });
  await fleet.startRun({ id: "week-8" });
  const start = async (name: string): Promise<Me> => (await fleet.agent(name).start()) as unknown as Me;
  const [supervisor, scout, analyst] = await Promise.all([start("supervisor"), start("scout"), start("analyst")]);

  for (const [id, description, ...dependsOn] of TASKS) await supervisor.tasks.add({ id, description, dependsOn });
  for (const id of ["sources", "register", "rivals"]) {
    await scout.tasks.claim(id);
    await scout.tasks.complete(id);
  }
  for (const id of ["filings", "press", "suppliers"]) await scout.tasks.claim(id);
  await scout.tasks.fail("filings", "429 Too Many Requests");
  await scout.tasks.setStatus("press", "in_review");
  await scout.tasks.progress("suppliers", 0.7);
  await analyst.tasks.claim("prices");
  await analyst.tasks.progress("prices", { progress: 0.4, note: "two of five rivals" });

  for (const [subject, predicate, object, source] of FACTS)
    await scout.knowledge.assert({ subject, predicate, object, source });
  await analyst.knowledge.assert({ subject: "Acme", predicate: "founded", object: 2001, source: "company register" });

  return () => Promise.all([supervisor, scout, analyst].map((me) => me.complete()));
}

/** One lesson from each earlier week. */
function memoryLine([tag, text]: (typeof LESSONS)[number], index: number): string {
  const time = new Date(Date.now() - (LESSONS.length - index) * 7 * DAY_MS);
  const agent = tag === "style" ? "analyst" : "scout";
  return `${JSON.stringify({ id: `lesson-${index + 1}`, text, agent, run: `week-${index + 1}`, time, tags: [tag] })}\n`;
}
