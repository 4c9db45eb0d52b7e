import { readdirSync, readFileSync } from "node:fs";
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

test("both languages export the same names, apart from each one's handles", async () => {
  const state = { reading: { file: "r.json", concurrency: "read-only", schema: { required: ["a"] } } };
  const folder = workspace({
    "state-spec.json": { specVersion: 1, name: "t", agents: { a: {} }, state, ...ON, generate },
  });
  await generateAccessors(loadSpec(join(folder, "state-spec.json")));
  const text = (file: string) => readFileSync(join(folder, file), "utf8");
  const typescript = [
    ...(text("typescript/index.ts") + text("typescript/types.ts")).matchAll(/^export \w+ (\w+)|^ {2}(\w+),$/gm),
  ].map((match) => match[1] ?? match[2]);
  const python = /^__all__ = \[(.*?)\]/ms.exec(text("python/__init__.py"))![1].match(/\w+/g)!;
  const only = (names: string[], others: string[]) => names.filter((name) => !others.includes(name)).sort();

  expect(python).toEqual(expect.arrayContaining(["Reading", "Reading2", "Task", "TrailEntry", "UnknownTaskError"]));
  expect(only(typescript, python).join(" ")).toBe("AgentName EventPayloads FleetOptions Me StartedMe openFleet");
  expect(only(python, typescript).join(" ")).toBe(
    "AInvocation AStartedInvocation AsyncAInvocation AsyncAStartedInvocation AsyncAState AsyncEvents AsyncFleet " +
      "Events Reading2Like open_async_fleet open_fleet",
  );
});
