// One fleet has all four layers, so that each checker reads the runtime once.
import { spawnSync } from "node:child_process";
import { readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { toolPath } from "../../scripts/programs.js";
import { packagePath } from "../../src/base/package-path.js";
import { TSC } from "../support/tsc.js";
import { removeFolder, writeFiles } from "../support/workspace.js";
import { type Project, projectWith } from "./project.js";

const objectWith = (key: string, type: string) => ({
  type: "object",
  required: [key],
  properties: { [key]: { type } },
});

const fixture = (name) => readFileSync(packagePath("test", "knowledge", "fixtures", name), "utf8");

let project: Project;
beforeAll(async () => {
  const { agents, knowledge, handoffs } = JSON.parse(fixture("state-spec.json"));
  project = await projectWith({
    agents: { a: {}, b: {}, c: {}, ...agents },
    knowledge,
    handoffs,
    tasks: {
      writers: ["a"],
      readers: ["b"],
      input: objectWith("url", "string"),
      result: objectWith("words", "integer"),
    },
    phases: { states: { draft: { next: { review: ["a"] } }, review: { next: { done: ["b"] } }, done: {} } },
  });
  writeFiles(project.folder, { "agent.ts": fixture("agent.ts.txt"), "agent.py": fixture("agent.py") });
});
afterAll(() => removeFolder(project.folder));

function outcomeOf(program: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: project.folder, encoding: "utf8" });
  return status === 0 ? "passes" : stdout + stderr;
}

test("the generated TypeScript compiles, and what an agent may not do does not", { timeout: 600_000 }, () => {
  const strictest = [
    "strict",
    "exactOptionalPropertyTypes",
    "erasableSyntaxOnly",
    "noImplicitReturns",
    "noUnusedLocals",
    "noPropertyAccessFromIndexSignature",
  ];
  const flags = Object.fromEntries([...strictest, "skipLibCheck", "noEmit"].map((flag) => [flag, true]));
  const compilerOptions = { ...flags, target: "ES2022", lib: ["ES2022"], module: "NodeNext", types: ["node"] };
  writeFiles(project.folder, {
    "package.json": { type: "module" },
    "tsconfig.json": { compilerOptions, files: ["typed.ts", "agent.ts"] },
  });
  renameSync(join(project.folder, "typed.ts.txt"), join(project.folder, "typed.ts"));
  symlinkSync(packagePath("node_modules"), join(project.folder, "node_modules"), "junction");
  expect(outcomeOf(process.execPath, TSC)).toBe("passes");
});

test("the generated Python passes mypy --strict, and what an agent may not do does not", { timeout: 600_000 }, () => {
  expect(
    outcomeOf(project.python, "-m", "mypy", "--strict", "--cache-dir", toolPath("mypy-tasks"), "typed.py", "agent.py"),
  ).toBe("passes");
});
