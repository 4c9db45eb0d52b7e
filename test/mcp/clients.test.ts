import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ensurePython } from "../../scripts/python.js";
import { packagePath } from "../../src/base/package-path.js";
import { generateAccessors } from "../../src/codegen/generate.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { CLI } from "../support/cli.js";
import { createFolder, removeFolder, workspace } from "../support/workspace.js";
import { CACHE, eventsIn, isAlive, NO_MODEL } from "./connect.js";

const MEMORY = "The quota resets at noon.";
const spec = {
  specVersion: 1,
  name: "desk",
  agents: { writer: {} },
  state: {
    draft: { file: "draft.json", writers: ["writer"], concurrency: "single-writer", schema: { type: "string" } },
  },
  memory: { lessons: { writers: ["*"], model: NO_MODEL } },
  generate: [
    { language: "typescript", out: "fleet" },
    { language: "python", out: "fleet_py" },
  ],
};

const AGENT_TS = `
import { createInterface } from "node:readline";
import { openFleet } from "./fleet/index.js";
const input = createInterface({ input: process.stdin });
const lines = input[Symbol.asyncIterator]();
const say = (recalls) => (console.log(...new Set(recalls.map(([best]) => best.text))), lines.next());
const fleet = openFleet();
await fleet.agent("writer").run(async (me) => {
  await me.memory.lessons.remember(${JSON.stringify(MEMORY)});
  await say(await Promise.all([1, 2, 3].map(() => me.memory.lessons.recall("quota"))));
});
await say([await fleet.agent("writer").run((me) => me.memory.lessons.recall("quota"))]);
input.close();
process.stdin.destroy();
`;

/** The real command, which notes each start and has something to say on both streams. */
const NOTING_CLI = `#!/usr/bin/env node
require("node:fs").appendFileSync(process.env.FLEET_ROOT + "/starts", process.pid + "\\n");
console.log("A wrapper's banner");
console.error("A notice");
import(${JSON.stringify(pathToFileURL(CLI).href)});
`;

let project: string;
let python: string;

beforeAll(async () => {
  project = createFolder({
    "state-spec.json": spec,
    "agent.ts": AGENT_TS,
    "agent.py": readFileSync(packagePath("test", "mcp", "recalling.py")),
    "noting.cjs": NOTING_CLI,
    "bin/fleetstate": NOTING_CLI,
    "bin/fleetstate.cmd": '@node "%~dp0..\\noting.cjs" %*\r\n',
    "old.cjs": `console.error("error: unknown command 'mcp'"); process.exit(2);`,
  });
  chmodSync(join(project, "bin", "fleetstate"), 0o755);
  await generateAccessors(loadSpec(join(project, "state-spec.json")));
  const bundle = { bundle: true, platform: "node", format: "esm", nodePaths: [packagePath("node_modules")] } as const;
  buildSync({ ...bundle, entryPoints: [join(project, "agent.ts")], outfile: join(project, "agent.mjs") } as object);
  // As in an image that holds the code alone.
  rmSync(join(project, "state-spec.json"));
  python = await ensurePython();
});
afterAll(() => removeFolder(project));

test("the official Python client is served, in both eras of the protocol", () => {
  const cwd = workspace({ "state-spec.json": spec });
  const args = [packagePath("test", "mcp", "official_client.py"), process.execPath, CLI, "mcp", "--agent", "writer"];
  const { stdout, stderr } = spawnSync(python, args, { cwd, env: { ...process.env, ...CACHE }, encoding: "utf8" });
  expect(stderr).toBe("");
  const seen = { type: "string", feedback: expect.stringContaining("the value must be a string") };
  expect(JSON.parse(stdout)).toEqual([
    { ...seen, protocol: "2026-07-28", recalled: "The auto way works." },
    { ...seen, protocol: "2025-11-25", recalled: "The legacy way works." },
  ]);
  expect(eventsIn(cwd).filter(({ event_type }) => event_type === "completed")).toHaveLength(2);
});

describe.each(["TypeScript", "Python"])("recall in generated %s, with no spec at hand", (language) => {
  const command = (): [string, string[]] =>
    language === "Python" ? [python, [join(project, "agent.py")]] : [process.execPath, [join(project, "agent.mjs")]];
  const shared = { ...process.env, ...CACHE, PYTHONDONTWRITEBYTECODE: "" };
  const environment = (root: string, more: object) => ({ ...shared, FLEET_ROOT: root, ...more });

  function start(variables: object) {
    const root = workspace();
    const agent = spawn(...command(), { cwd: root, env: environment(root, variables) });
    onTestFinished(() => void agent.kill());
    const lines = createInterface({ input: agent.stdout })[Symbol.asyncIterator]();
    let errors = "";
    agent.stderr.on("data", (text) => (errors += text));
    return {
      root,
      agent,
      errors: () => errors,
      said: async () => (await lines.next()).value ?? errors,
      starts: () => readFileSync(join(root, "starts"), "utf8").trim().split("\n").map(Number),
    };
  }

  test("starts one child, starts another if that dies, logs as the caller, and lets the agent exit", async () => {
    const { root, agent, said, starts, errors } = start({ FLEETSTATE_BIN: join(project, "noting.cjs") });
    expect(await said()).toBe(MEMORY);
    expect(starts()).toHaveLength(1);
    process.kill(starts()[0], "SIGKILL");
    agent.stdin.write("\n");
    expect(await said()).toBe(MEMORY);
    agent.stdin.write("\n");
    expect(await once(agent, "exit")).toEqual([0, null]);
    await expect.poll(() => starts().map(isAlive)).toEqual([false, false]);
    expect(errors()).toBe("A notice\nA notice\n");

    const events = eventsIn(root);
    const [first, second, ...others] = events.filter(({ event_type }) => event_type === "started");
    const recalls = events.filter(({ event_type }) => event_type === "memory_recalled");
    expect(others).toEqual([]);
    expect(recalls.map((each) => each.invocation_id)).toEqual(
      [first, first, first, second].map((each) => each.invocation_id),
    );
  });

  test("finds the command on PATH, keeps its child between invocations, and leaves no orphan when it is killed", async () => {
    const PATH = [join(project, "bin"), dirname(process.execPath)].join(delimiter);
    const { agent, said, starts } = start({ FLEETSTATE_BIN: "", PATH });
    await said();
    agent.stdin.write("\n");
    expect(await said()).toBe(MEMORY);
    expect(starts().map(isAlive)).toEqual([true]);
    if (language === "Python") {
      agent.stdin.write("await\n");
      expect(await said()).toBe(MEMORY);
    }
    agent.kill("SIGKILL");
    await expect.poll(() => starts().some(isAlive)).toBe(false);
  });

  test("says what to do if there is no command, or one that is too old", () => {
    const stderrWith = (variables: object) => {
      const root = workspace();
      return spawnSync(...command(), { env: environment(root, variables), encoding: "utf8" }).stderr;
    };
    expect(stderrWith({ FLEETSTATE_BIN: "/no/such/cli.js", PATH: project })).toMatch(
      /MemoryUnavailableError: .*FLEETSTATE_BIN names \/no\/such\/cli.js.*none on PATH\. Install/,
    );
    expect(stderrWith({ FLEETSTATE_BIN: join(project, "old.cjs") })).toMatch(
      /MemoryUnavailableError: .*ended with code 2.*It said:\s+error: unknown command 'mcp'/,
    );
  });
});
