import { spawnSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ensurePython } from "../../scripts/python.js";
import { packagePath } from "../../src/base/package-path.js";
import { generateAccessors } from "../../src/codegen/generate.js";
import { previewCode } from "../../src/codegen/preview/preview.js";
import { loadSpec, requireValid } from "../../src/spec/spec-file.js";
import { TSC } from "../support/tsc.js";
import { workspace, writeFiles } from "../support/workspace.js";

const OWNER = 'the "owner"';
const owned = (file: string, more = {}) => ({ file, writers: [OWNER], concurrency: "single-writer", ...more });
const finding = { $ref: "#/$defs/Finding" };

const SPEC = {
  specVersion: 1,
  name: "preview",
  agents: { [OWNER]: {}, reader: {} },
  state: {
    ...Object.fromEntries(
      ["class", "my-piece", "2fast", "résumé", "日本"].map((name, at) => [name, owned(`${at}.json`)]),
    ),
    brief: { file: "brief.json", concurrency: "read-only", initial: "x", description: "two\nlines\u2028here */" },
    articleText: owned("article.md", { format: "text" }),
    images: owned("images/{run}/{name}", { format: "binary" }),
    count: owned("s.json", { key: "count", concurrency: "locked", schema: { type: "integer" }, initial: 0 }),
    lazy: owned("s.json", { key: "lazy", concurrency: "locked", schema: finding }),
    plan: owned("s.json", { key: "plan", concurrency: "versioned", schema: { type: "array" }, initial: [] }),
    first: owned("s.json", { key: "first", concurrency: "versioned", schema: finding }),
    reviews: owned("reviews.jsonl", { concurrency: "append-only", schema: finding }),
  },
  events: { types: { "tool called": { schema: finding }, bare: {} } },
  memory: { "my lessons": { writers: [OWNER], readers: [OWNER] } },
  tasks: { writers: [OWNER], input: finding, result: finding },
  knowledge: { writers: [OWNER], predicates: { "is a": { values: "one" }, verdict: { schema: finding } } },
  phases: { writers: [OWNER] },
  handoffs: { routes: [{ from: [OWNER], to: ["reader"] }] },
  $defs: {
    // The sections have types of these names too.
    ...Object.fromEntries(["Task", "TaskStatus", "Fact", "Phase", "Packet"].map((name) => [name, { type: "null" }])),
    Finding: {
      type: "object",
      required: ["verdict", "my score", "tags", "done", "either", "__proto__"],
      properties: {
        verdict: { enum: ["approve", "revise"] },
        "my score": { type: "number", exclusiveMinimum: 0, exclusiveMaximum: 1 },
        tags: { type: "array", minItems: 1, items: { type: "string", minLength: 3 } },
        done: { type: "boolean" },
        either: { anyOf: [{ type: "null" }, { type: "string" }] },
        ["__proto__"]: { type: "integer", minimum: 5, multipleOf: 4 },
        next: finding,
      },
    },
  },
};

const REFUSED = `import { MemoryUnavailableError, type Me, type Task } from "./src/fleet/index.js";
export const own: Task = null;
export const error: Error = new MemoryUnavailableError("");
export function use(me: Me<"reader">) {
  void [me.tasks.list, me.knowledge.query, me.phase.read, me.receiveHandoff];
  ${["tasks.claim", "knowledge.assert", "phase.to", "handoff", 'memory["my lessons"]', 'state["@tasks"]']
    .map((call) => `// @ts-expect-error\n  void me.${call};`)
    .join("\n  ")}
}
`;

async function project(language: "typescript" | "python", out: string, ending: string) {
  const folder = workspace({ "state-spec.json": { ...SPEC, generate: [{ language, out }] } });
  const loaded = requireValid(loadSpec(join(folder, "state-spec.json")));
  await generateAccessors(loaded);
  writeFiles(folder, {
    [`owner.${ending}`]: previewCode(loaded.spec, OWNER, language),
    [`reader.${ending}`]: previewCode(loaded.spec, "reader", language),
  });
  return folder;
}

function run(folder: string, program: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: folder, encoding: "utf8" });
  expect({ status, output: stdout + stderr }).toEqual({ status: 0, output: "" });
}

function expectEveryCallLogged(folder: string) {
  const lines = readFileSync(join(folder, "events.jsonl"), "utf8").trim().split("\n");
  const events = lines.map((line) => JSON.parse(line));
  const pieces = (agent: string, type: RegExp) =>
    events
      .filter((event) => event.agent_id === agent && type.test(event.event_type))
      .map(({ payload }) => payload.piece);
  const declared = pieces("reader", /state_read/).filter((piece) => !piece.startsWith("@"));
  expect(new Set(declared)).toEqual(new Set(Object.keys(SPEC.state)));
  expect(pieces(OWNER, /state_written|state_appended/)).toEqual(
    expect.arrayContaining(["class", "images", "lazy", "first", "reviews"]),
  );
  expect(pieces(OWNER, /tool called|bare/)).toHaveLength(2);
  expect(events.map((event) => event.event_type)).toEqual(
    expect.arrayContaining(["memory_remembered", "fact_asserted", "handoff", "handoff_received"]),
  );
}

test("the TypeScript preview compiles against the generated accessors, and runs", async () => {
  const folder = await project("typescript", "src/fleet", "ts");
  const compilerOptions = {
    strict: true,
    module: "NodeNext",
    target: "ES2022",
    types: ["node"],
    skipLibCheck: true,
    outDir: "js",
  };
  writeFiles(folder, {
    "refused.ts": REFUSED,
    "package.json": { type: "module" },
    "tsconfig.json": { compilerOptions },
  });
  symlinkSync(packagePath("node_modules"), join(folder, "node_modules"), "junction");
  run(folder, process.execPath, TSC);
  for (const agent of ["owner", "reader"]) run(folder, process.execPath, `js/${agent}.js`);
  expectEveryCallLogged(folder);
});

test("the Python preview runs against the generated accessors", async () => {
  const folder = await project("python", "generated/fleet_py", "py");
  const python = await ensurePython();
  for (const agent of ["owner", "reader"]) run(folder, python, `${agent}.py`);
  expectEveryCallLogged(folder);
});
