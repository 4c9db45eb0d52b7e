// Recall against keywords alone, and the time of a search against a plain scan. docs/benchmarks.md has the method.
import { cpSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packagePath } from "../src/base/package-path.js";
import { modelSource } from "../src/memory/model/model-source.js";
import { progressText } from "../src/memory/progress.js";
import { DEFAULT_MODEL } from "../src/spec/sections/memory.js";
import { measureConflicts } from "./memory/conflicts.js";
import { measureQuality } from "./memory/quality.js";
import { measureSpeed } from "./memory/speed.js";

// The model is kept with that of the tests, and the indexes go with the temporary folder.
const kept = (process.env.FLEETSTATE_CACHE_DIR = packagePath(".cache", "test-indexes"));
const embedder = await modelSource({ model: DEFAULT_MODEL }, { network: true }, (progress) =>
  console.error(progressText(progress)),
)();
const folder = realpathSync(mkdtempSync(join(tmpdir(), "fleetstate-memory-")));
try {
  process.env.FLEETSTATE_CACHE_DIR = join(folder, "cache");
  cpSync(join(kept, "models"), join(folder, "cache", "models"), { recursive: true });
  await measureQuality(folder, embedder);
  await measureConflicts(folder);
  await measureSpeed(join(folder, "large"), embedder);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
