import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { packagePath } from "../../src/base/package-path.js";
import { generateAccessors } from "../../src/codegen/generate.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { TSC, TSC_6 } from "../support/tsc.js";
import { createFolder, removeFolder, workspace } from "../support/workspace.js";

const HOSTILE = 'ends */ here ${x} `y` "z" \\\u2028\n@ts-expect-error text0_ $&';
const owned = (file: string, more = {}) => ({ file, writers: ["class"], concurrency: "single-writer", ...more });
const oddNames = [
  "class",
  "my-piece",
  "my_piece",
  "2fast",
  "résumé",
  "日本",
  "constructor",
  "Fleet",
  "record",
  'a"*/b',
];

const spec = {
  specVersion: 1,
  name: "odd */ fleet",
  description: HOSTILE,
  root: "state",
  agents: { class: { description: HOSTILE }, "the reader": {} },
  state: {
    ...Object.fromEntries(oddNames.map((name, index) => [name, owned(`${index}.json`, { schema: { const: name } })])),
    secret: owned("secret.json", { readers: ["class"] }),
    fixed: { file: "fixed.json", concurrency: "read-only", schema: { type: "string" }, initial: "x" },
    count: owned("s.json", { key: "count", concurrency: "locked", schema: { type: "integer" }, initial: 0 }),
    lazy: owned("s.json", { key: "lazy", concurrency: "locked", schema: { type: "integer" } }),
    plan: owned("s.json", { key: "plan", concurrency: "versioned", schema: { $ref: "#/$defs/tree*~1" } }),
    notes: owned("notes.jsonl", { concurrency: "append-only", schema: { enum: ["a", -1, null, { b: [] }] } }),
    images: owned("images/{run}/{name}", { format: "binary" }),
    shapes: owned("shapes.json", {
      description: HOSTILE,
      initial: JSON.parse('{"__proto__": "own"}'),
      schema: {
        title: "Ignored",
        additionalProperties: false,
        properties: {
          ...JSON.parse('{"__proto__": {"type": "string"}}'),
          "[k: string]": { type: "null", description: HOSTILE },
          pair: { type: "array", prefixItems: [{ type: "string" }, { type: "integer" }], minItems: 2, maxItems: 2 },
          open: { prefixItems: [{ type: "string" }], items: { type: "boolean" } },
          maybe: {
            anyOf: [{ type: "object", required: ["id"], properties: { id: { type: "number" } } }, { type: "null" }],
          },
          list: { type: "array", minItems: 1, items: { type: ["string", "null"] } },
          scores: {
            type: "object",
            properties: { label: { type: "string" } },
            additionalProperties: { type: "number" },
          },
          both: { allOf: [{ required: ["a"] }, { properties: { b: { const: 1 } } }], not: { required: ["c"] } },
          never: false,
        },
      },
    }),
  },
  events: { fields: { model: { type: "string" } }, types: { "tool called": { schema: { required: ["tool"] } } } },
  $defs: {
    "tree*/": { anyOf: [{ type: "string" }, { type: "array", items: { $ref: "#/$defs/tree*~1" } }] },
    "unused*/": true,
  },
  generate: [
    { language: "typescript", out: "with-ts", importExtension: "ts" },
    { language: "typescript", out: "with-none", importExtension: "none" },
  ],
};

const withSections = {
  ...spec,
  agents: { ...spec.agents, idle: {} },
  memory: Object.fromEntries(
    oddNames.map((name, at) => [
      name,
      { file: `${at}.jsonl`, writers: ["class"], readers: ["the reader"], description: HOSTILE },
    ]),
  ),
  tasks: { description: HOSTILE, writers: ["class"], readers: ["the reader"], result: { description: HOSTILE } },
  knowledge: {
    writers: ["class"],
    readers: ["the reader"],
    predicates: Object.fromEntries(oddNames.map((name) => [name, { description: HOSTILE, schema: { const: name } }])),
  },
  phases: { description: HOSTILE, writers: ["class"], readers: ["the reader"], states: { 'a"*/b': {} } },
  handoffs: { routes: [{ from: ["class"], to: ["the reader"] }] },
  generate: [{ language: "typescript", out: "src/fleet" }],
};

const agent = (from: string) => `
import { openFleet, OwnershipError } from "${from}";
const fleet = openFleet();
void fleet.agent("class").run(async (me) => {
  await me.state["my-piece"].write("my-piece");
  await me.state.constructor.write("constructor");
  await me.state.count.update((n) => n + 1);
  console.log(JSON.stringify([fleet.root, await me.state.shapes.read(), OwnershipError.name, "operator" in fleet]));
});`;

const typeChecks = `
import { type Me, openFleet, type Reading, type Shapes, type StartedMe } from "./fleet/index.js";
export async function owner(me: Me<"class">): Promise<void> {
  await me.state["2fast"].write("2fast");
  await me.state.résumé.write("résumé");
  await me.state.plan.write(["a", ["b"]], { ifVersion: 0 });
  await me.state.notes.append({ b: [] });
  await me.state.images.at("a.png").write(new Uint8Array());
  await me.state.lazy.update((n = 0) => n + 1);
  await me.events.emit("tool called", { tool: 1 }, { attach: { prompt: "" } });
  for await (const count of me.state.count.watch()) count.toFixed();
  (await me.state.images.inRun("r").at("a.png").read()).byteLength.toFixed();
  // @ts-expect-error: nobody writes it
  await me.state.fixed.write("y");
  // @ts-expect-error: locked
  await me.state.count.write(1);
  // @ts-expect-error: not synchronous
  await me.state.count.update(async (n) => n);
  // @ts-expect-error: it may be absent
  await me.state.lazy.update((n) => n + 1);
  // @ts-expect-error: no ifVersion
  await me.state.plan.write([]);
  // @ts-expect-error: append-only
  await me.state.notes.write([]);
  // @ts-expect-error: wrong value
  await me.state.plan.write([1], { ifVersion: 0 });
  // @ts-expect-error: unknown type
  await me.events.emit("other", {});
  // @ts-expect-error: wrong payload
  await me.events.emit("tool called", {});
}
export async function reader(me: Me<"the reader">): Promise<void> {
  await me.state.class.read();
  // @ts-expect-error: another agent owns it
  await me.state.class.write("class");
  // @ts-expect-error: private
  await me.state.secret.read();
  // @ts-expect-error: another agent owns it
  await me.state.images.at("a").delete();
  // @ts-expect-error: no such agent
  openFleet().agent("nobody");
  // @ts-expect-error: wrong field
  openFleet().agent("class", { fields: { model: 1 } });
}
export const start = (): Promise<StartedMe<"class">> => openFleet().agent("class").start();
export const count = (me: StartedMe<"class">): Promise<Reading<number>> => me.state.count.readVersioned();
export const shapes: Shapes[] = [
  { pair: ["a", 1], open: ["a", true], maybe: null, list: ["a", null], scores: { label: "x", n: 1 }, both: { a: 0, b: 1 }, "[k: string]": null },
  // @ts-expect-error: too long
  { pair: ["a", 1, 2] },
  // @ts-expect-error: no id
  { maybe: {} },
  // @ts-expect-error: unknown key
  { other: 1 },
];`;

const STRICTEST = {
  strict: true,
  target: "ES2022",
  lib: ["ES2022"],
  types: ["node"],
  skipLibCheck: true,
  ...Object.fromEntries(
    [
      ...["noUncheckedIndexedAccess", "exactOptionalPropertyTypes", "erasableSyntaxOnly", "noImplicitOverride"],
      ...["noUnusedLocals", "noUnusedParameters", "noImplicitReturns", "noPropertyAccessFromIndexSignature"],
      ...["noFallthroughCasesInSwitch", "declaration"],
    ].map((flag) => [flag, true]),
  ),
};

let project: string;
beforeAll(async () => {
  project = createFolder({
    "package.json": { type: "module" },
    "state-spec.json": spec,
    "sections.state-spec.json": withSections,
    "empty.state-spec.json": {
      specVersion: 1,
      name: "empty",
      generate: [{ language: "typescript", out: "src/empty" }],
    },
    "src/agent.ts": agent("./fleet/index.js"),
    "src/type-checks.ts": typeChecks,
    "ts-agent.ts": agent("./with-ts/index.ts"),
    "none-agent.ts": agent("./with-none"),
    "cjs/package.json": { type: "commonjs" },
    "tsconfig.json": {
      compilerOptions: {
        ...STRICTEST,
        module: "NodeNext",
        verbatimModuleSyntax: true,
        rewriteRelativeImportExtensions: true,
        outDir: "esm",
      },
      include: ["src", "ts-agent.ts"],
    },
    // The old compiler is slow, so it gets the one output that has every module.
    "tsconfig.old.json": { extends: "./tsconfig.json", compilerOptions: { noEmit: true }, include: ["src/*.ts"] },
    "tsconfig.cjs.json": {
      compilerOptions: {
        strict: true,
        types: ["node"],
        skipLibCheck: true,
        module: "CommonJS",
        target: "ES2022",
        outDir: "cjs",
      },
      files: ["none-agent.ts"],
    },
  });
  symlinkSync(packagePath("node_modules"), join(project, "node_modules"), "junction");
  for (const name of ["state-spec.json", "sections.state-spec.json", "empty.state-spec.json"])
    await generateAccessors(loadSpec(join(project, name)));
});
afterAll(() => removeFolder(project));

function node(args: string[], env = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: workspace(), env, encoding: "utf8" });
  return { status, output: stdout + stderr };
}

const tsc = (compiler: string, config: string) => node([compiler, "-p", join(project, config)]);
const ranIn = (root: string) => ({
  status: 0,
  output: `[${JSON.stringify(root)},{"__proto__":"own"},"OwnershipError",false]\n`,
});

test("it compiles under the strictest flags, with wrong calls as type errors, and runs as ESM", () => {
  expect(tsc(TSC_6, "tsconfig.old.json")).toEqual({ status: 0, output: "" });
  expect(tsc(TSC, "tsconfig.json")).toEqual({ status: 0, output: "" });
  for (const file of ["esm/src/agent.js", "esm/ts-agent.js"])
    expect(node([join(project, file)])).toEqual(ranIn(join(project, "state")));
});

test("it compiles and runs as CommonJS", () => {
  expect(tsc(TSC, "tsconfig.cjs.json")).toEqual({ status: 0, output: "" });
  expect(node([join(project, "cjs/none-agent.js")])).toEqual(ranIn(join(project, "state")));
});

test("it runs from source", () => {
  const tsx = packagePath("node_modules/tsx/dist/cli.mjs");
  expect(node([tsx, join(project, "ts-agent.ts")])).toEqual(ranIn(join(project, "state")));
});

test.each(["esm", "cjs"] as const)("bundled as %s and moved away, it needs FLEET_ROOT", (format) => {
  const name = format === "esm" ? "agent.mjs" : "agent.cjs";
  const outfile = join(project, "bundles", name);
  const entryPoints = [join(project, "src/agent.ts")];
  expect(buildSync({ entryPoints, bundle: true, platform: "node", format, outfile }).warnings).toEqual([]);
  expect(node([outfile])).toEqual(ranIn(join(project, "state")));

  const image = workspace();
  cpSync(outfile, join(image, "a/b", name));
  expect(node([join(image, "a/b", name)])).toEqual({ status: 1, output: expect.stringContaining("Set FLEET_ROOT") });
  expect(existsSync(join(image, "state"))).toBe(false);
  expect(node([join(image, "a/b", name)], { FLEET_ROOT: image })).toEqual(ranIn(image));
});

test("descriptions become doc comments", () => {
  for (const file of ["index.ts", "types.ts"]) {
    expect(readFileSync(join(project, "src/fleet", file), "utf8")).toContain(" * ends *\\/ here ${x}");
  }
});
