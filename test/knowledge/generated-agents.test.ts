// Knowledge and handoffs through generated code, in real processes of both languages.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { buildSync } from "esbuild";
import fc from "fast-check";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { ensurePython } from "../../scripts/python.js";
import { packagePath } from "../../src/base/package-path.js";
import { generateAccessors } from "../../src/codegen/generate.js";
import { buildManifest } from "../../src/codegen/manifest.js";
import { openManifest } from "../../src/runtime/typescript/fleet.js";
import { loadSpec, requireValid } from "../../src/spec/spec-file.js";
import { createFolder, removeFolder, workspace } from "../support/workspace.js";
import { historiesOf } from "./random-histories.js";
import { FILE, INDEX, linesOf, SPOILS } from "./spoilt-indexes.js";

const fixture = (name) => readFileSync(join(import.meta.dirname, "fixtures", name), "utf8");
const PATIENCE = { timeout: 100_000, interval: 10 };
let project, manifest, python;

beforeAll(async () => {
  project = createFolder({
    "package.json": { type: "module" },
    "state-spec.json": fixture("state-spec.json"),
    "agent.ts": fixture("agent.ts.txt"),
    "agent.py": fixture("agent.py"),
  });
  symlinkSync(packagePath("node_modules"), join(project, "node_modules"), "junction");
  const loaded = requireValid(loadSpec(join(project, "state-spec.json")));
  await generateAccessors(loaded);
  manifest = buildManifest(loaded.spec);
  python = await ensurePython();
  buildSync({
    absWorkingDir: project,
    entryPoints: ["agent.ts"],
    outfile: "agent.mjs",
    bundle: true,
    platform: "node",
    format: "esm",
  });
});
afterAll(() => removeFolder(project));

function fleet(files = {}) {
  const root = workspace(files);

  async function start(agent): Promise<any> {
    const me = await openManifest(manifest, { root }).agent(agent).start();
    onTestFinished(() => me.complete());
    return me;
  }

  function launch(script: string, ...args: string[]) {
    const env = { ...process.env, FLEET_ROOT: root, PYTHONDONTWRITEBYTECODE: "" };
    const child = spawn(script.endsWith(".py") ? python : process.execPath, [script, ...args], {
      cwd: project,
      env,
      stdio: ["pipe", "pipe", "inherit"],
    });
    const closed = once(child, "close");
    const lines: any[][] = [];
    createInterface({ input: child.stdout }).on("line", (line) => lines.push(JSON.parse(line)));
    onTestFinished(async () => void (child.kill("SIGKILL"), await closed));
    const said = (word) => lines.filter(([first]) => first === word).map((line) => line.slice(1));
    const says = (word) => vi.waitUntil(() => said(word)[0], PATIENCE);
    return { child, said, says };
  }

  return { root, start, launch };
}

test("racing processes complete each handoff and settle each conflict once, whoever is killed or paused", async () => {
  const { start, launch } = fleet();
  const [worker, sender] = [await start("worker"), await start("sender")];
  const sent: string[] = [];
  const send = async () => sent.push((await sender.handoff({ to: "lead", directive: "Go" })).id);
  const [killed, paused] = [launch("agent.mjs", "hold"), launch("agent.py", "hold")];
  await Promise.all([send(), send(), killed.says("took"), paused.says("took")]);
  const racers = ["agent.mjs", "agent.py", "agent.mjs", "agent.py"].map((script) => launch(script, "race"));
  await Promise.all(racers.map(({ says }) => says("ready")));
  killed.child.kill("SIGKILL");
  paused.child.kill(process.platform === "win32" ? "SIGKILL" : "SIGSTOP");

  const lead = await start("lead");
  const subjects = Array.from({ length: 30 }, (_, n) => `s${n}`);
  for (const subject of subjects)
    for (const object of [-1, -2]) await worker.knowledge.assert({ subject, predicate: "founded", object });
  for (let n = 0; n < 60; n++) await send();
  const all = (word) => racers.flatMap(({ said }) => said(word));
  await vi.waitUntil(
    () => all("completed").length >= sent.length && all("settled").length >= subjects.length,
    PATIENCE,
  );

  expect(all("completed").flat().sort()).toEqual(sent.toSorted());
  expect(await lead.handoffs.list({ status: "completed" })).toHaveLength(sent.length);
  const facts = await lead.knowledge.query({ predicate: "founded" });
  expect(facts.map(({ subject, object }) => [subject, object]).sort()).toEqual(all("settled").sort());
  expect(facts).toHaveLength(subjects.length);
  if (process.platform === "win32") return;
  paused.child.kill("SIGCONT");
  paused.child.stdin.write("\n");
  await paused.says("refused");
});

test("Python folds and indexes a history as TypeScript does", async () => {
  const histories = fc.sample(historiesOf(), { numRuns: 12, seed: 13 });
  const patterns = histories.slice(0, 3).flatMap((history) => history.patterns);
  const [first, ...later] = histories.map(({ lines }) => lines);
  const { root, start, launch } = fleet({ [FILE]: first });
  const index = async () => {
    await (await start("guest")).knowledge.query({ subject: "Acme" });
    return readFileSync(join(root, INDEX), "latin1");
  };
  await index();
  appendFileSync(join(root, FILE), later.join(""));
  const { said, says } = launch("agent.py", "answer", JSON.stringify(patterns));
  const { knowledge } = await start("guest");
  expect(await says("whole")).toEqual([await knowledge.conflicts(), await knowledge.gaps(), await knowledge.trail()]);
  for (const [index, pattern] of patterns.entries()) {
    expect(said("facts")[index], JSON.stringify(pattern)).toEqual([
      await knowledge.query(pattern, { includeInactive: true }),
    ]);
  }
  const extendedByPython = readFileSync(join(root, INDEX), "latin1");
  rmSync(join(root, INDEX));
  expect(await index()).toBe(extendedByPython);
});

test("no answer of Python's changes with what befalls the index or the file", async () => {
  const roots: string[] = [];
  for (const spoil of Object.values(SPOILS)) {
    const { root, start } = fleet({ [FILE]: linesOf(100) });
    await (await start("guest")).knowledge.query({ subject: "s7" });
    spoil(join(root, FILE), join(root, INDEX));
    roots.push(root);
  }
  const { said, says } = fleet().launch("agent.py", "look", ...roots);
  await says("done");
  for (const [at, name] of Object.keys(SPOILS).entries()) {
    const [indexed, folded] = said("found")[at]!;
    expect(indexed, name).toEqual(folded);
    expect(folded, name).not.toEqual([]);
  }
});

test("blocking Python watches the facts that match, as they come, conflict and go", async () => {
  const { start, launch } = fleet();
  const { said } = launch("agent.py", "watch");
  const { knowledge } = await start("worker");
  const changes = [
    () => knowledge.assert({ subject: "Acme", predicate: "founded", object: 1 }),
    () => knowledge.assert({ subject: "Acme", predicate: "founded", object: 2 }),
    () => knowledge.retract({ subject: "Acme", object: 1 }),
  ];
  for (const [index, change] of changes.entries()) {
    await vi.waitUntil(() => said("saw")[index], PATIENCE);
    await knowledge.assert({ subject: "Other", predicate: "many", object: index });
    await change();
  }
  await vi.waitUntil(() => said("saw")[3], PATIENCE);
  expect(said("saw")).toEqual([[], ["accepted"], ["disputed", "disputed"], ["accepted"]]);
});

test("asyncio reacts to a fact, packs with asynchronous functions, and waits for the outcome", async () => {
  const { start, launch } = fleet();
  const { says } = launch("agent.py", "react");
  await says("ready");
  await (await start("worker")).knowledge.assert({ subject: "Acme", predicate: "many", object: "Look" });
  const lead = await start("lead");
  expect(await lead.receiveHandoff({ timeoutMs: PATIENCE.timeout })).toMatchObject({
    directive: "Look",
    summary: "At most 10",
  });
  await lead.complete();
  expect(await says("ended")).toMatchObject([[{ status: "completed" }]]);
});
