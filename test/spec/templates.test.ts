import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package-path.js";
import { fleetstate } from "../support/cli.js";
import { workspace } from "../support/workspace.js";

const findings = (folder, command) => JSON.parse(fleetstate(folder, [command, "--json"]).stdout).findings;

function start(template: string): string {
  const parent = workspace();
  expect(fleetstate(parent, ["init", "my-fleet", "--template", template]).status).toBe(0);
  const folder = join(parent, "my-fleet");
  symlinkSync(packagePath("node_modules"), join(folder, "node_modules"), "junction");
  expect(findings(folder, "validate")).toEqual([]);
  expect(fleetstate(folder, ["generate"]).status).toBe(0);
  return folder;
}

function node(folder: string, script: string, ...args: string[]) {
  return spawnSync(process.execPath, [packagePath("node_modules", script), ...args], { cwd: folder, encoding: "utf8" });
}

test.each([
  ["pipeline", /# tide pools\n\n- Open questions about tide pools \(31\)/],
  ["supervisor", /(.*: done by worker-\d\n){5}/],
  ["research-team", /# Why do bees swarm\?[^]*Checked against 3 findings/],
])("%s generates, compiles and runs, and leaves nothing that its spec does not know", (template, output) => {
  const folder = start(template);
  const agents = readdirSync(join(folder, "agents")).map((name) => `agents/${name}`);
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node"];
  expect(node(folder, "typescript/bin/tsc", ...flags, ...agents).stdout).toBe("");

  const run = node(folder, "tsx/dist/cli.mjs", "agents/run.ts");
  expect(run).toMatchObject({ status: 0, stderr: "", stdout: expect.stringMatching(output) });
  expect(findings(folder, "drift")).toEqual([]);

  // What the accessors logged is enough to draft the same pieces again.
  const layout = (spec) => Object.values<any>(spec.state).map(({ file, key }) => `${file.replace("job-", "")} ${key}`);
  const own = readFileSync(join(folder, "state-spec.json"), "utf8").replace(/^ *\/\/.*$/gm, "");
  const drafted = JSON.parse(fleetstate(folder, ["infer", "--json"]).stdout);
  const written = Object.entries<any>(JSON.parse(own).state).filter(([, piece]) => piece.writers);
  expect(layout(drafted).sort()).toEqual(layout({ state: Object.fromEntries(written) }).sort());
  expect(Object.keys(drafted.state).sort()).toEqual(written.map(([name]) => name).sort());
});

test("the empty template is a spec alone, named after its folder", () => {
  const folder = start("empty");
  expect(readdirSync(folder).sort()).toEqual(["generated", "node_modules", "state-spec.json"]);
  expect(readFileSync(join(folder, "state-spec.json"), "utf8")).toContain('"name": "my-fleet"');
});

test("nothing is overwritten, and nothing is half written", () => {
  const folder = workspace({ "agents/run.ts": "mine" });
  const { status, stderr } = fleetstate(folder, ["init", "--template", "pipeline"]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("run.ts already exists")]);
  expect(readdirSync(folder, { recursive: true })).toEqual(["agents", join("agents", "run.ts")]);
});

test("a folder's own package.json is left as it is", () => {
  const folder = workspace({ "package.json": "{}" });
  expect(fleetstate(folder, ["init", "--template", "pipeline"]).stdout).toContain("npm install zod tsx");
  expect(readFileSync(join(folder, "package.json"), "utf8")).toBe("{}");
});

test("an unknown template is wrong usage", () => {
  const { status, stderr } = fleetstate(workspace(), ["init", "--template", "research"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("Did you mean research-team?")]);
});
