// Generated code, the real command line and the default model. The memories are model-written.
import { join } from "node:path";
import { buildSync } from "esbuild";
import { beforeAll, expect, test, vi } from "vitest";
import { ensurePython } from "../../scripts/python.js";
import { packagePath } from "../../src/base/package-path.js";
import { generateAccessors } from "../../src/codegen/generate.js";
import { hubModel } from "../../src/memory/model/hub-model.js";
import { DEFAULT_MODEL } from "../../src/spec/sections/memory.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { FILE, lines, specWith, started, stubEnv } from "../memory/fleet.js";
import { CLI } from "../support/cli.js";
import { workspace } from "../support/workspace.js";

// It shares no word with the directive, so only its meaning can put it first.
const NEAREST = "Physicians want patients vaccinated before winter.";
const DIRECTIVE = "Ask doctors about flu shots";

const TYPESCRIPT = `import { openFleet } from "./fleet/index.js";
await openFleet({ runId: "ts" }).agent("a").run((me) => me.handoff({ to: "b", directive: "${DIRECTIVE}" }));
const { memories, notes, text } = await openFleet({ runId: "ts" }).agent("b").run((me) => me.receiveHandoff());
console.log(JSON.stringify({ first: memories[0]?.text, notes, text }));`;

const PYTHON = `import json
from fleet_py import open_fleet
with open_fleet(run_id="py").agent("a").run() as me:
    me.handoff(to="b", directive="${DIRECTIVE}")
with open_fleet(run_id="py").agent("b").run() as me:
    packet = me.receive_handoff()
print(json.dumps({"first": packet.memories[0].text, "notes": packet.notes, "text": packet.text}))`;

beforeAll(async () => {
  vi.stubEnv("FLEETSTATE_CACHE_DIR", packagePath(".cache", "test-indexes"));
  await hubModel(DEFAULT_MODEL, true, () => undefined);
}, 600_000);

test("a packet holds the memories nearest to its directive that its receiver may read, in both languages", async () => {
  const generate = [
    { language: "typescript", out: "fleet" },
    { language: "python", out: "fleet_py" },
  ];
  const memory = { notes: { writers: ["a"] }, own: { writers: ["a"], readers: ["a"] } };
  const root = workspace({
    "state-spec.json": specWith({}, { memory, handoffs: {}, generate }),
    "agent.ts": TYPESCRIPT,
    [FILE]: lines("The invoice is overdue.", NEAREST, "Compilers inline small functions."),
    "memory/own.jsonl": lines("A secret about doctors and flu shots."),
  });
  await generateAccessors(loadSpec(join(root, "state-spec.json")));
  const bundling = { bundle: true, format: "esm", platform: "node" } as const;
  const [entry, outfile] = [join(root, "agent.ts"), join(root, "agent.mjs")];
  buildSync({ ...bundling, entryPoints: [entry], outfile, nodePaths: [packagePath("node_modules")] });
  stubEnv({ FLEETSTATE_BIN: CLI, FLEET_ROOT: root });

  const agents = [started(root, [outfile], [process.execPath]), started(root, ["-c", PYTHON], [await ensurePython()])];
  for (const { status, stdout, stderr } of await Promise.all(agents.map(({ ended }) => ended))) {
    expect(status, stderr).toBe(0);
    expect(JSON.parse(stdout)).toEqual({ first: NEAREST, notes: [], text: expect.stringContaining(NEAREST) });
    expect(stdout).not.toContain("secret");
  }
});
