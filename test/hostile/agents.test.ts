// Agents must get each text back unchanged, through MCP and through generated code.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ensurePython } from "../../scripts/python.js";
import { packagePath } from "../../src/base/package-path.js";
import { generateAccessors } from "../../src/codegen/generate.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { connect } from "../mcp/connect.js";
import { TSC } from "../support/tsc.js";
import { createFolder, removeFolder, writeFiles } from "../support/workspace.js";
import * as fleet from "./hostile-fleet.js";
import { LIVE_CHARACTERS, text } from "./hostile-text.js";

const { AIDE, KEYED, LEAD, LESSONS, MEMBER, NOTES, PAGES, PHASE, REPORT, RUN, TASK, VALUE } = fleet;
/** What is left of a hostile name in a Python attribute. */
const PYTHON_ENDING = "_x_mark_squirrel_i_command_noop_x_lt";
const json = JSON.stringify;

describe.skipIf(fleet.CANNOT_HOLD_THE_FILES)("a hostile spec's agents", () => {
  let folder: string;
  let packet;
  beforeAll(async () => {
    folder = createFolder();
    packet = await fleet.writeHostileFleet(folder);
    await generateAccessors(loadSpec(join(folder, "state-spec.json")));
    symlinkSync(packagePath("node_modules"), join(folder, "node_modules"), "junction");
  });
  afterAll(() => removeFolder(folder));

  function output(program: string, ...args: string[]): string {
    const { status, stdout, stderr } = spawnSync(program, args, { cwd: folder, encoding: "utf8" });
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  }

  const readBack = [RUN, VALUE, text("body"), [MEMBER], PHASE, text("todo")];

  test("have generated source in which no control stands raw", () => {
    const files = ["fleet", "fleet_py"].flatMap((out) =>
      readdirSync(join(folder, out), { recursive: true, encoding: "utf8" }).map((file) => join(out, file)),
    );
    const sources = files.filter((file) => /\.(ts|py)$/.test(file));
    const holds = (pattern: RegExp) => (file: string) => pattern.test(readFileSync(join(folder, file), "utf8"));
    expect(sources.filter(holds(/x-mark/)).length).toBeGreaterThan(3);
    expect(sources.filter(holds(LIVE_CHARACTERS))).toEqual([]);
  });

  test("compile and run in TypeScript", () => {
    const compilerOptions = { strict: true, module: "NodeNext", types: ["node"], skipLibCheck: true, outDir: "built" };
    writeFiles(folder, {
      "package.json": { type: "module" },
      "tsconfig.json": { compilerOptions, files: ["agent.ts"] },
      "agent.ts": `import { openFleet } from "./fleet/index.js";
        const fleet = openFleet({ root: "." });
        await fleet.agent(${json(LEAD)}).run(async (me) => {
          const keyed = me.state[${json(KEYED)}];
          await keyed.update((value) => ({ ...value, [${json(text("key"))}]: ${json(text("value"))} }));
          const report = await me.state[${json(REPORT)}].read({ allowPartial: true });
          const rest = [await me.state[${json(PAGES)}].list(), await me.phase.read(), (await me.tasks.list())[0]?.description];
          console.log(JSON.stringify([fleet.runId, await keyed.read(), report, ...rest]));
        });`,
    });
    output(process.execPath, TSC, "-p", ".");
    expect(JSON.parse(output(process.execPath, "built/agent.js"))).toEqual(readBack);
  });

  test("run in Python", async () => {
    const script = `
import json, sys, fleet_py
fleet = fleet_py.open_fleet()
with fleet.agent(sys.argv[1]).run() as me:
    me.state.keyed${PYTHON_ENDING}.update(lambda value: value)
    keyed = me.state.keyed${PYTHON_ENDING}.read().model_dump(by_alias=True)
    report = me.state.report${PYTHON_ENDING}.read(allow_partial=True)
    print(json.dumps([fleet.run_id, keyed, report, me.state.pages${PYTHON_ENDING}.list(), me.phase.read(), me.tasks.list()[0].description]))`;
    expect(JSON.parse(output(await ensurePython(), "-W", "error", "-c", script, LEAD))).toEqual(readBack);
  });

  test("get tools with plain names over MCP, and each text as it was", async () => {
    const { client, names, tools, call } = await connect(folder, ["--agent", AIDE]);
    onTestFinished(() => client.close());
    expect(names.filter((name) => !/^[\w-]{1,64}$/.test(name))).toEqual([]);
    const append = tools.find(({ name }) => name.startsWith("state_append_notes"))!;
    expect(append.description).toContain(text("about"));
    await call(append.name, { value: VALUE });

    const expected: [string, object, unknown][] = [
      ["state_read", { piece: KEYED }, VALUE],
      ["state_read", { piece: NOTES }, [VALUE, text("record"), VALUE]],
      ["state_read", { piece: PAGES, name: MEMBER }, VALUE],
      ["state_revisions", { piece: REPORT }, text("note")],
      ["events_query", { query: "type:event*" }, VALUE],
      ["tasks_list", {}, TASK],
      ["facts_conflicts", {}, text("other")],
      ["handoffs_read", { id: packet.id }, packet.text],
      ["memory_recall", { collection: LESSONS, query: "lesson" }, `lesson ${text("memory")}`],
    ];
    for (const [tool, args, value] of expected) expect(json(await call(tool, args)), tool).toContain(json(value));
    expect((await call("fleet_summary")).text).not.toMatch(/^FORGED/m);
  });
});
