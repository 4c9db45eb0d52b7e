import { copyFileSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { generateAccessors } from "../../src/codegen/generate.js";
import { readRecord } from "../../src/codegen/record.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { fleetstate } from "../support/cli.js";
import { workspace, writeFiles } from "../support/workspace.js";

const target = (out: string) => ({ language: "typescript", out });
const spec = {
  specVersion: 1,
  name: "test",
  agents: { a: {} },
  state: { v: { file: "v.json", writers: ["a"], concurrency: "single-writer" } },
  generate: [target("gen")],
};

const generate = (folder: string, check = false, name = "state-spec.json") =>
  generateAccessors(loadSpec(join(folder, name)), { check });

function contents(folder: string): Record<string, string> {
  const files = (readdirSync(folder, { recursive: true }) as string[]).filter((file) =>
    statSync(join(folder, file)).isFile(),
  );
  return Object.fromEntries(files.map((file) => [file, readFileSync(join(folder, file), "utf8")]));
}

test("the command writes, checks, and notices a changed spec", () => {
  const folder = workspace({ "state-spec.json": spec });
  expect(fleetstate(folder, ["generate", "--check"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("out of date"),
  });
  expect(existsSync(join(folder, "gen"))).toBe(false);
  expect(fleetstate(folder, ["generate"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^gen: wrote \d+ files\n$/),
  });
  expect(fleetstate(folder, ["generate", "--check"])).toMatchObject({ status: 0, stdout: "gen: up to date\n" });

  writeFiles(folder, { "state-spec.json": { ...spec, description: "Changed." } });
  const { status, stdout } = fleetstate(folder, ["generate", "--check", "--json"]);
  expect([status, JSON.parse(stdout)]).toEqual([
    1,
    { targets: [{ language: "typescript", out: "gen", status: "outdated", changed: ["index.ts"], removed: [] }] },
  ]);
});

test("the same spec gives the same bytes anywhere, importing only zod and Node", async () => {
  const folders = [workspace({ "state-spec.json": spec }), workspace({ "state-spec.json": spec })];
  for (const folder of folders) await generate(folder);
  const [first, second] = folders.map(contents);
  expect(first).toEqual(second);
  const imported = Object.values(first).flatMap((text) =>
    Array.from(text.matchAll(/ from "([^".][^"]*)";/g), (match) => match[1]),
  );
  expect([...new Set(imported.filter((name) => !name.startsWith("node:")))]).toEqual(["zod"]);
  expect(readRecord(join(folders[0], "gen"))?.manifest.pieces).toMatchObject([{ name: "v" }]);
});

test("files that git turned to CRLF are up to date", async () => {
  const folder = workspace({ "state-spec.json": spec });
  await generate(folder);
  for (const [file, text] of Object.entries(contents(folder)))
    writeFileSync(join(folder, file), text.replaceAll("\n", "\r\n"));
  expect(await generate(folder, true)).toMatchObject([{ status: "current" }]);
});

test.each([
  [{ "two/index.ts": "export const mine = 1;\n" }, "index.ts was not generated"],
  [{ "two/types.ts/inside": "" }, "types.ts was not generated"],
  [{ two: "a file" }, "two is a file"],
])("with %j in one target's way, nothing at all is written", async (files, message) => {
  const folder = workspace({ ...files, "state-spec.json": { ...spec, generate: [target("one"), target("two")] } });
  const before = contents(folder);
  await expect(generate(folder)).rejects.toThrow(message);
  expect(contents(folder)).toEqual(before);
});

test("another spec's accessors, a broken spec and one with no targets are refused", async () => {
  const folder = workspace({
    "state-spec.json": spec,
    "b.state-spec.json": spec,
    "c.state-spec.json": { ...spec, agents: {} },
    "d.state-spec.json": { ...spec, generate: [] },
  });
  await generate(folder);
  await expect(generate(folder, false, "b.state-spec.json")).rejects.toThrow("another spec");
  await expect(generate(folder, false, "c.state-spec.json")).rejects.toThrow("The spec has errors");
  await expect(generate(folder, false, "d.state-spec.json")).rejects.toThrow("does not say what to generate");
});

test("only its own stale files are removed", async () => {
  const folder = workspace({ "state-spec.json": spec, "gen/mine.ts": "" });
  await generate(folder);
  for (const copy of ["gen/old.ts", "gen/copy.ts", "outside.ts"])
    copyFileSync(join(folder, "gen/index.ts"), join(folder, copy));
  const record = JSON.parse(readFileSync(join(folder, "gen/fleetstate.manifest.json"), "utf8"));
  record.files.push("old.ts", "mine.ts", "../outside.ts");
  writeFiles(folder, { "gen/fleetstate.manifest.json": record });

  expect(await generate(folder)).toMatchObject([{ status: "written", removed: ["old.ts"] }]);
  const left = ["gen/old.ts", "gen/copy.ts", "gen/mine.ts", "outside.ts"].map((file) => existsSync(join(folder, file)));
  expect(left).toEqual([false, true, true, true]);
});

test("accessors from a later release are not overwritten", async () => {
  const folder = workspace({ "state-spec.json": spec });
  await generate(folder);
  const record = JSON.parse(readFileSync(join(folder, "gen/fleetstate.manifest.json"), "utf8"));
  record.manifest.format++;
  writeFiles(folder, { "gen/fleetstate.manifest.json": record });
  await expect(generate(folder)).rejects.toThrow("a later release of Fleet State");
});

test("what only refers to a definition of its own name is of that type, in both languages", async () => {
  const to = (name: string) => ({ $ref: `#/$defs/${name}` });
  const piece = (schema: object) => ({ ...spec.state.v, key: JSON.stringify(schema), schema });
  const folder = workspace({
    "state-spec.json": {
      ...spec,
      state: { plan: piece(to("Plan")), step: piece({ ...to("Step"), required: ["more"] }) },
      tasks: { input: to("TaskInput") },
      $defs: { Plan: { required: ["a"] }, Step: { required: ["b"] }, TaskInput: { required: ["c"] } },
      generate: [target("ts"), { language: "python", out: "py" }],
    },
  });
  await generate(folder);
  for (const file of ["ts/types.ts", "py/models.py"]) {
    const declared = readFileSync(join(folder, file), "utf8").match(
      /(?<=^(class |export \w+ )?)(Plan|Step|TaskInput)\d?\b/gm,
    );
    expect(declared).toEqual(["Plan", "Step", "TaskInput", "Step2"]);
  }
});
