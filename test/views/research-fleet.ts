import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/base/package-path.js";
import { buildManifest } from "../../src/codegen/manifest.js";
import { fleetOfSpec } from "../../src/fleet/fleet.js";
import { outlineOf } from "../../src/fleet/state/outline.js";
import { openManifest } from "../../src/runtime/typescript/fleet.js";
import { loadSpec, requireValid } from "../../src/spec/spec-file.js";

export const RESEARCH_SPEC = {
  specVersion: 1,
  name: "research",
  agents: { lead: {}, scout: {}, analyst: {} },
  state: { report: { file: "results/report.md", format: "text", writers: ["lead"], concurrency: "single-writer" } },
  tasks: {},
  phases: {},
  handoffs: {},
  knowledge: {
    settle: "person",
    predicates: { founded: { values: "one" }, ceo: { values: "one", required: true } },
  },
  memory: { lessons: { writers: ["*"] } },
};

export const MARKUP = '<img src=x onerror="alert(1)"> $(bug)';

export function openResearch(root: string) {
  const loaded = requireValid(loadSpec(join(root, "state-spec.json")));
  const manifest = buildManifest(loaded.spec);
  const fleet: any = openManifest(manifest, { root });
  return { fleet, manifest, outline: outlineOf(fleetOfSpec(loaded)) };
}

/** A fleet in the middle of its second run. `analyst` is still at work, and the caller ends it. */
export async function researchUnderWay(root: string) {
  const opened = openResearch(root);
  const { fleet } = opened;
  await fleet.startRun({ id: "monday" });
  await fleet.agent("lead").run((me: any) => me.tasks.add({ id: "warm-up", description: "An earlier run's task" }));
  await fleet.startRun({ id: "tuesday" });

  const packet = await fleet.agent("lead").run(async (me: any) => {
    await me.tasks.add({ id: "sources", description: "List the sources on Acme", input: { company: "Acme" } });
    await me.tasks.add({ id: "filings", description: "Fetch the annual filings" });
    await me.tasks.add({ id: "prices", description: "Compare the rivals' prices", priority: 5 });
    await me.tasks.add({ id: "interviews", description: MARKUP });
    await me.tasks.add({ id: "report", description: "Write the report", dependsOn: ["sources", "prices", "filings"] });
    await me.phase.to("executing", { note: "five tasks planned" });
    return me.handoff({ to: "scout", directive: "Find out who runs Acme", summary: "Nothing is known yet." });
  });
  await fleet.agent("scout").run(async (me: any) => {
    await me.tasks.claim("sources");
    await me.tasks.complete("sources", { found: 12 });
    await me.tasks.claim("filings");
    await me.tasks.fail("filings", "rate limited");
    await me.knowledge.assert({
      subject: "Acme",
      predicate: "ceo",
      object: "Ada",
      source: "https://acme.example/team",
    });
    await me.knowledge.assert({
      subject: "Acme",
      predicate: "founded",
      object: 1999,
      source: "about.html",
      confidence: 0.9,
    });
    await me.knowledge.assert({ subject: "Acme", predicate: "competes_with", object: "Globex" });
    await me.knowledge.assert({ subject: "Globex", predicate: "slogan", object: MARKUP });
  });
  const analyst = await fleet.agent("analyst").start();
  await analyst.tasks.claim("prices");
  await analyst.tasks.progress("prices", { progress: 0.4, note: "two of five rivals" });
  await analyst.knowledge.assert({
    subject: "Acme",
    predicate: "founded",
    object: 2001,
    source: "registry.pdf",
    confidence: 0.6,
  });
  return { ...opened, analyst, packet };
}

/** Another process claims a task and is killed. Its heartbeat is then aged, so that nobody waits for the lease. */
export function dieHolding(root: string, agent: string, task: string) {
  const program = `import { openResearch } from ${JSON.stringify(import.meta.url)};
    const me = await openResearch(process.argv[1]).fleet.agent(process.argv[2]).start();
    await me.tasks.claim(process.argv[3]);
    process.kill(process.pid, "SIGKILL");`;
  const args = ["--import", "tsx", "--input-type=module", "-e", program, root, agent, task];
  const { pid, stderr } = spawnSync(process.execPath, args, { cwd: packagePath(), encoding: "utf8" });
  if (stderr) throw new Error(stderr);
  const live = join(root, ".fleet", "live");
  const own = readdirSync(live).find((name) => JSON.parse(readFileSync(join(live, name), "utf8")).pid === pid);
  const anHourAgo = new Date(Date.now() - 3_600_000);
  utimesSync(join(live, own!), anHourAgo, anHourAgo);
}
