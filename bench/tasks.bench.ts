// `npm run bench -- tasks [--quick]`. docs/benchmarks.md says what it measures.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { ensurePython } from "../scripts/python.js";
import { packagePath } from "../src/base/package-path.js";
import { generateAccessors } from "../src/codegen/generate.js";
import { buildManifest } from "../src/codegen/manifest.js";
import { BoardReader, operateBoard } from "../src/fleet/coordination/tasks.js";
import type { RunPlace } from "../src/fleet/coordination/run-place.js";
import { loadSpec } from "../src/spec/spec-file.js";
import { median, printTable, timed, verdict } from "./report.js";

const QUICK = process.argv.includes("--quick");
const SIZES = [1000, 10_000];
const SHAPES = ["pending", "finished", "blocked"] as const;
const ROUNDS = QUICK ? 3 : 5;
/** In each process: one as a fresh process makes it, and the rest on an open handle. */
const CLAIMS = 31;
const MAX_RATIO = 3;

const folder = mkdtempSync(join(tmpdir(), "fleetstate-bench-"));
const generate = [
  { language: "typescript", out: "fleet" },
  { language: "python", out: "fleet_py" },
];
const specFile = join(folder, "state-spec.json");
writeFileSync(specFile, JSON.stringify({ specVersion: 1, name: "bench", agents: { a: {} }, tasks: {}, generate }));
const loaded = loadSpec(specFile);
const programs = { TypeScript: [process.execPath, "claims.bundle.mjs"], Python: [await ensurePython(), "claims.py"] };

/** `size` tasks of the shape, and behind them those that the benchmark will use up. */
async function boardOf(shape: (typeof SHAPES)[number], size: number): Promise<RunPlace> {
  const place = { manifest: buildManifest(loaded.spec), root: join(folder, `${shape}-${size}`), run: "default" };
  await operateBoard(place, async (tasks) => {
    for (let n = 0; n < size + 2 * ROUNDS * CLAIMS; n++) {
      const dependsOn = shape === "blocked" && n < size ? [`task-${n - 1}`] : [];
      await tasks.add({ id: `task-${n}`, description: `Summarise source ${n} for the report`, dependsOn });
      if (shape === "finished" && n < size) await tasks.complete((await tasks.claim())!.id, { words: n });
    }
  });
  return place;
}

function claimTimes([command, program]: string[], { root }: RunPlace): number[] {
  const options = { cwd: folder, env: { ...process.env, FLEET_ROOT: root }, encoding: "utf8" } as const;
  return JSON.parse(execFileSync(command!, [program!, String(CLAIMS)], options)) as number[];
}

/** A median would hide the claims that save the index. */
function mean(samples: number[]): number {
  return samples.reduce((sum, sample) => sum + sample) / samples.length;
}

async function viewRow(shape: string, place: RunPlace): Promise<(string | number)[]> {
  const reader = new BoardReader(place);
  const first = await timed(() => reader.refresh() && reader.tasks());
  const later: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    await operateBoard(place, (tasks) => tasks.add({ id: `more-${round}`, description: "More" }));
    later.push(await timed(() => reader.refresh([]) && reader.tasks()));
  }
  return [shape, first, median(later)];
}

try {
  await generateAccessors(loaded);
  cpSync(join(import.meta.dirname, "tasks"), folder, { recursive: true });
  const files = { entryPoints: [join(folder, "claims.mjs")], outfile: join(folder, "claims.bundle.mjs") };
  buildSync({ ...files, bundle: true, platform: "node", format: "esm", nodePaths: [packagePath("node_modules")] });

  const rows: (string | number)[][] = [];
  const viewRows: (string | number)[][] = [];
  for (const shape of SHAPES) {
    const boards: RunPlace[] = [];
    for (const size of SIZES) boards.push(await boardOf(shape, size));
    for (const [language, program] of Object.entries(programs)) {
      // The sizes take turns, so that a slow spell of the machine falls on both.
      const rounds = Array.from({ length: ROUNDS }, () => boards.map((board) => claimTimes(program, board)));
      const measures = { fresh: (times: number[]) => times[0]!, open: (times: number[]) => mean(times.slice(1)) };
      for (const [handle, measure] of Object.entries(measures)) {
        const [small = NaN, large = NaN] = SIZES.map((_, at) => median(rounds.map((round) => measure(round[at]!))));
        rows.push([shape, language, handle, small, large, large / small, verdict(large / small <= MAX_RATIO)]);
      }
    }
    viewRows.push(await viewRow(shape, boards[1]!));
  }
  printTable("Milliseconds for a claim", ["Tasks", "Language", "Handle", "1,000", "10,000", "Ratio", "Target"], rows);
  printTable("Milliseconds for a view of 10,000 tasks", ["Tasks", "First reading", "After a change"], viewRows);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
