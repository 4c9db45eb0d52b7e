import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { packagePath } from "../../src/base/package-path.js";
import { fleetstate } from "../support/cli.js";
import { TSC } from "../support/tsc.js";
import { createFolder, removeFolder, workspace } from "../support/workspace.js";

const findings = (folder, command) => JSON.parse(fleetstate(folder, [command, "--json"]).stdout).findings;

function start(parent: string, template: string, name = template): string {
  expect(fleetstate(parent, ["init", name, "--template", template]).status).toBe(0);
  const folder = join(parent, name);
  symlinkSync(packagePath("node_modules"), join(folder, "node_modules"), "junction");
  expect(findings(folder, "validate")).toEqual([]);
  expect(fleetstate(folder, ["generate"]).status).toBe(0);
  return folder;
}

function node(cwd: string, ...args: string[]) {
  // Without the command line, the research team recalls nothing and says so.
  const env = { ...process.env, PATH: "", FLEETSTATE_BIN: "" };
  return spawnSync(process.execPath, args, { cwd, env, encoding: "utf8" });
}

describe("a template with agents", () => {
  const AS_TYPESCRIPT = [packagePath("node_modules/tsx/dist/cli.mjs"), "agents/run.ts"];
  // All share one `run.ts`, so one of them is enough to show that `npm start` works.
  const TEMPLATES: [string, RegExp, string[]][] = [
    ["pipeline", /# tide pools\n\n- Open questions about tide pools \(31\)/, AS_TYPESCRIPT],
    ["supervisor", /(.*: done by worker-\d\n){5}/, ["agents/run.js"]],
    ["research-team", /with 0 lessons[^]*# Why do bees swarm\?[^]*Checked against 3 findings/, ["agents/run.js"]],
  ];
  let parent: string;

  beforeAll(() => {
    parent = createFolder({});
    symlinkSync(packagePath("node_modules"), join(parent, "node_modules"), "junction");
    const agents = TEMPLATES.flatMap(([template]) => {
      const folder = join(start(parent, template), "agents");
      return readdirSync(folder).map((name) => join(folder, name));
    });
    const flags = ["--strict", "--skipLibCheck", "--module", "nodenext", "--lib", "es2022", "--types", "node"];
    expect(node(parent, TSC, ...flags, ...agents).stdout).toBe("");
  });
  afterAll(() => removeFolder(parent));

  test.each(TEMPLATES)("%s compiles and runs, and leaves nothing that its spec does not know", (name, output, args) => {
    const folder = join(parent, name);
    expect(node(folder, ...args)).toMatchObject({ status: 0, stderr: "", stdout: expect.stringMatching(output) });
    expect(findings(folder, "drift")).toEqual([]);

    // What the accessors logged is enough to draft the same pieces and sections again.
    const layout = (pieces) => pieces.map(([piece, { file, key }]) => `${piece} ${file} ${key}`).sort();
    const sections = (spec) => ["tasks", "knowledge", "memory"].filter((section) => section in spec);
    const own = JSON.parse(readFileSync(join(folder, "state-spec.json"), "utf8").replace(/^ *\/\/.*$/gm, ""));
    const drafted = JSON.parse(fleetstate(folder, ["infer", "--json"]).stdout);
    const written = Object.entries<any>(own.state).filter(([, piece]) => piece.writers);
    expect(layout(Object.entries(drafted.state))).toEqual(layout(written));
    expect(sections(drafted)).toEqual(sections(own));
  });
});

test("the empty template is a spec alone, named after its folder", () => {
  const folder = start(workspace(), "empty", "my-fleet");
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
