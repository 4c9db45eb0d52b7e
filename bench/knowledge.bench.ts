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
const PROCESSES = 4;
const REPEATS = 300;
/** Every pattern matches this many facts at both sizes, so that the answer's own size does not count. */
const MATCHES = 5;
const QUESTIONS = {
  subject: { subject: "company 100" },
  predicate: { predicate: "audited" },
  "object, text": { object: "Oslo" },
  "object, number": { object: 0.5 },
  agent: { agent: "auditor" },
  source: { source: "register.pdf" },
  "receive a handoff": null,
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
    if (place === 0)
      await auditor.knowledge!.assert({ subject, predicate: "audited", object: "Oslo", source: "register.pdf" });
    else await researcher.knowledge!.assert(place === 1 ? { ...usual, object: 0.5 } : usual);
  }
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
    const ask = (size: number, pattern: object | null, repeats: number) => {
      const env = { ...process.env, FLEET_ROOT: join(project, String(size)), PYTHONDONTWRITEBYTECODE: "" };
      const began = performance.now();
      const output = execFileSync(program, [script, JSON.stringify([pattern, repeats])], { cwd: project, env });
      return {
        whole: performance.now() - began,
        ...(JSON.parse(output.toString()) as { first: number; times: number[] }),
      };
    };
    const rows = Object.entries(QUESTIONS).map(([name, pattern]) => {
      const open = SIZES.map((size) => median(ask(size, pattern, REPEATS).times));
      const turns = Array.from({ length: PROCESSES }, () => SIZES.map((size) => ask(size, pattern, 0)));
      const fresh = (part: "whole" | "first") =>
        SIZES.map((_, at) => Math.min(...turns.map((turn) => turn[at]![part])));
      const ratio = ([small = NaN, large = NaN]: number[]) => large / small;
      const met = verdict(ratio(open) <= MAX_RATIO && ratio(fresh("whole")) <= MAX_RATIO);
      return [name, ...[open, fresh("whole"), fresh("first")].flatMap((pair) => [pair[1]!, ratio(pair)]), met];
    });
    const header = [
      "By",
      "Open handle, ms",
      "Ratio",
      "Whole process, ms",
      "Ratio",
      "First answer, ms",
      "Ratio",
      "At most 3",
    ];
    printTable(`${language}: times at 10,000, and ratios to 1,000`, header, rows);
  }
} finally {
  rmSync(project, { recursive: true, force: true });
}
