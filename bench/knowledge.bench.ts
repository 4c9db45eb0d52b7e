// What a query costs among 1,000 and 10,000 facts, and a look at the inbox after as many finished handoffs.
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { ensurePython } from "../scripts/python.js";
import { packagePath } from "../src/base/package-path.js";
import { generateAccessors } from "../src/codegen/generate.js";
import { buildManifest } from "../src/codegen/manifest.js";
import { openManifest } from "../src/runtime/typescript/fleet.js";
import type { Manifest } from "../src/runtime/typescript/manifest.js";
import { loadSpec, requireValid } from "../src/spec/spec-file.js";
import { median, printTable, verdict } from "./report.js";

const SIZES = [1000, 10_000];
const MAX_RATIO = 3;
const PROCESSES = 5;
const FIRST_CALLS = [1, 2, 10, 100];
const REPEATS = 300;
/** Facts that come after the index was last saved. Every fresh process must parse them. */
const UNINDEXED = 16;
/** Every pattern matches this many facts at both sizes, so that the answer's own size does not count. */
const MATCHES = 5;
/** The first calls of a process all differ, so that none gains by an earlier one. */
const GROUPS = 100;
const patternsOf = (pattern: (group: number) => object) => Array.from({ length: GROUPS }, (_, group) => pattern(group));
const subjects = patternsOf((group) => ({ subject: `company ${group}` }));
const CALLS: Record<string, [string, object[]]> = {
  "By subject": ["query", subjects],
  "By predicate": ["query", patternsOf((group) => ({ predicate: `audit ${group}` }))],
  "By object, a text": ["query", patternsOf((group) => ({ object: `city ${group}` }))],
  "By object, a number": ["query", patternsOf((group) => ({ object: group + 0.5 }))],
  "By agent": ["query", [{ agent: "auditor" }]],
  "By source": ["query", patternsOf((group) => ({ source: `register ${group}.pdf` }))],
  Assert: ["assert", subjects],
  "Receive a handoff": ["receive", []],
};
const SPEC = {
  specVersion: 1,
  name: "knowledge",
  agents: { researcher: {}, auditor: {}, reader: {} },
  knowledge: { predicates: { p0: { values: "one" }, p1: { values: "one", settle: "majority" } } },
  handoffs: {},
  generate: [
    { language: "typescript", out: "fleet" },
    { language: "python", out: "fleet_py" },
  ],
};

async function fill(manifest: Manifest, root: string, size: number): Promise<void> {
  const fleet = openManifest(manifest, { root });
  const [researcher, auditor] = [await fleet.agent("researcher").start(), await fleet.agent("auditor").start()];
  for (let n = 0; n < size; n++) {
    const subject = `company ${Math.floor(n / MATCHES)}`;
    const usual = {
      subject,
      predicate: `p${n % MATCHES}`,
      object: n % 2 ? n : `value ${n}`,
      source: `pages/${n}.html`,
    };
    const place = n % (size / MATCHES);
    const group = Math.floor(place / 2);
    const audit = { subject, predicate: `audit ${group}`, object: `city ${group}`, source: `register ${group}.pdf` };
    const special = place % 2 ? { ...usual, object: group + 0.5 } : audit;
    await (place === 0 ? auditor : researcher).knowledge!.assert(group < GROUPS ? special : usual);
  }
  rmSync(join(root, ".fleet", "index"), { recursive: true });
  await openManifest(manifest, { root })
    .agent("reader")
    .run(async ({ knowledge }) => {
      await knowledge!.query({ subject: "company 0" });
      for (let n = 0; n < UNINDEXED; n++) await knowledge!.assert({ subject: "late", predicate: "is", object: n });
    });
  const { id } = await researcher.handoff!({
    to: "reader",
    directive: "Check the figures",
    summary: "So far. ".repeat(50),
  });
  await fleet.agent("reader").run((me) => me.receiveHandoff!());
  await Promise.all([researcher.complete(), auditor.complete()]);

  const inbox = join(root, "coordination", "handoffs", "default", "reader.jsonl");
  const finished = readFileSync(inbox, "utf8");
  writeFileSync(inbox, Array.from({ length: size }, () => finished.replaceAll(id, randomUUID())).join(""));
}

const project = mkdtempSync(join(tmpdir(), "fleetstate-bench-"));
try {
  writeFileSync(join(project, "state-spec.json"), JSON.stringify(SPEC));
  cpSync(join(import.meta.dirname, "knowledge", "ask.py"), join(project, "ask.py"));
  cpSync(join(import.meta.dirname, "knowledge", "ask.ts.txt"), join(project, "ask.ts"));
  symlinkSync(packagePath("node_modules"), join(project, "node_modules"), "junction");
  const loaded = requireValid(loadSpec(join(project, "state-spec.json")));
  await generateAccessors(loaded);
  buildSync({
    absWorkingDir: project,
    entryPoints: ["ask.ts"],
    outfile: "ask.mjs",
    bundle: true,
    platform: "node",
    format: "esm",
  });
  for (const size of SIZES) await fill(buildManifest(loaded.spec), join(project, String(size)), size);

  const languages = { TypeScript: [process.execPath, "ask.mjs"], Python: [await ensurePython(), "ask.py"] } as const;
  for (const [language, [program, script]] of Object.entries(languages)) {
    /** From opening the fleet to the end of each call. */
    const ask = (root: string, call: [string, object[]], count: number) => {
      const env = { ...process.env, FLEET_ROOT: root, PYTHONDONTWRITEBYTECODE: "" };
      const output = execFileSync(program, [script, JSON.stringify([...call, count])], { cwd: project, env });
      return JSON.parse(output.toString()) as number[];
    };
    const copyOf = (size: number) => {
      const copy = mkdtempSync(join(project, "copy-"));
      for (const kept of ["coordination/knowledge.jsonl", ".fleet/index"])
        cpSync(join(project, String(size), kept), join(copy, kept), { recursive: true });
      return copy;
    };
    const rows = Object.entries(CALLS).map(([name, call]) => {
      const rootOf = (size: number) => (call[0] === "assert" ? copyOf(size) : join(project, String(size)));
      const turns = Array.from({ length: PROCESSES }, () =>
        SIZES.map((size) => ask(rootOf(size), call, GROUPS + REPEATS)),
      );
      const later = (times: number[]) => median(times.slice(GROUPS).map((time, n) => time - times[GROUPS + n - 1]!));
      const figures = [...FIRST_CALLS.map((count) => (times: number[]) => times[count - 1]!), later].map((figure) => {
        const [small = NaN, large = NaN] = SIZES.map((_, at) => Math.min(...turns.map((turn) => figure(turn[at]!))));
        return { large, ratio: large / small };
      });
      const met = verdict(figures.every(({ ratio }) => ratio <= MAX_RATIO));
      return [name, ...figures.flatMap(({ large, ratio }) => [large, ratio]), met];
    });
    const columns = [...FIRST_CALLS.map((count) => `First ${count}`), "Each later"].flatMap((name) => [name, "Ratio"]);
    printTable(`${language}: milliseconds at 10,000, and ratios to 1,000`, ["Call", ...columns, "At most 3"], rows);

    const unindexed = SIZES.map(copyOf).map((root) => {
      rmSync(join(root, ".fleet", "index"), { recursive: true });
      return ask(root, CALLS["By subject"]!, 1)[0]!;
    });
    printTable(`${language}: milliseconds to a first answer that must build the index`, SIZES.map(String), [unindexed]);
  }
} finally {
  rmSync(project, { recursive: true, force: true });
}
