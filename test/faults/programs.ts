import { cpSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { ensurePython } from "../../scripts/python.js";
import { packagePath } from "../../src/base/package-path.js";
import { generateAccessors } from "../../src/codegen/generate.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { createFolder } from "../support/workspace.js";
import type { Language, Piece } from "./messages.js";

export const FILES: Record<Piece, string> = {
  ledger: "ledger.json",
  scratch: "lists/scratch.json",
  bulk: "bulk.txt",
  records: "records.jsonl",
};

const ids = { concurrency: "locked", writers: ["worker"], schema: { type: "array", items: { type: "string" } } };
const SPEC = {
  specVersion: 1,
  name: "faults",
  agents: { worker: {} },
  state: {
    ledger: { file: FILES.ledger, ...ids, initial: [] },
    scratch: { file: FILES.scratch, ...ids, initial: [] },
    bulk: { file: FILES.bulk, format: "text", concurrency: "single-writer", writers: ["worker"], initial: "" },
    records: { file: FILES.records, concurrency: "append-only", writers: ["worker"] },
  },
  // A short lease makes pauses cheap, and a long deadline keeps a loaded machine from failing a write.
  locks: { leaseMs: 20, deadlineMs: 100_000, backoffMs: { initial: 1, max: 8 } },
  generate: [
    { language: "typescript", out: "fleet" },
    { language: "python", out: "fleet_py" },
  ],
};

/** The command line of a worker in each language. The caller removes the folder. */
export interface Programs extends Record<Language, string[]> {
  folder: string;
}

export async function buildPrograms(): Promise<Programs> {
  const folder = createFolder({ "state-spec.json": SPEC });
  await generateAccessors(loadSpec(join(folder, "state-spec.json")));
  const workers = join(import.meta.dirname, "workers");
  const contents = `
    import { serve } from ${JSON.stringify(join(workers, "worker.ts"))};
    import { openFleet } from "./fleet/index.ts";
    import { manifest } from "./fleet/manifest.ts";
    serve(openFleet, manifest);`;
  buildSync({
    stdin: { contents, resolveDir: folder },
    nodePaths: [packagePath("node_modules")],
    bundle: true,
    minifyWhitespace: true,
    platform: "node",
    outfile: join(folder, "worker.cjs"),
  });
  for (const file of ["worker.py", "injector.py"]) cpSync(join(workers, file), join(folder, file));
  return {
    folder,
    typescript: [process.execPath, join(folder, "worker.cjs")],
    python: [await ensurePython(), join(folder, "worker.py")],
  };
}
