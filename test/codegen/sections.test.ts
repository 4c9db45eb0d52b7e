import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { generateAccessors } from "../../src/codegen/generate.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { workspace } from "../support/workspace.js";

const ON = { tasks: {}, knowledge: {}, phases: {}, handoffs: {}, memory: { lessons: { writers: ["a"] } } };
const generate = ["typescript", "python"].map((language) => ({ language, out: language }));

test("the output has the layers of the spec's sections, and loses those that are switched off", async () => {
  const folder = workspace();
  async function modulesFor(sections: object): Promise<string[][]> {
    const spec = { specVersion: 1, name: "test", agents: { a: {} }, ...sections, generate };
    await generateAccessors(loadSpec(join(folder, "state-spec.json"), JSON.stringify(spec)));
    return generate.map(({ out }) => readdirSync(join(folder, out, "runtime")));
  }

  for (const [section, settings] of Object.entries(ON)) {
    for (const modules of await modulesFor({ [section]: settings }))
      expect(modules.flatMap((name) => /^([a-z]+)[-_]layer\./.exec(name)?.[1] ?? [])).toEqual([section]);
  }
  const left = (await modulesFor({})).flat();
  expect(left).toEqual(expect.arrayContaining(["errors.ts", "errors.py"]));
  expect(left.filter((name) => /task|knowledge|phase|handoff|memor|mcp/.test(name))).toEqual([]);
});
