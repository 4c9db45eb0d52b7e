import { join } from "node:path";
import { vi } from "vitest";
import { generateAccessors } from "../../../src/codegen/generate.js";
import { copyDemo, runDemo } from "../../../src/demo/demo-fleet.js";
import { loadSpec } from "../../../src/spec/spec-file.js";

/** Leaves the example in a folder as it is after its two nights. */
export async function finishedDemo(folder: string) {
  vi.stubEnv("BEAT_MS", "1");
  vi.stubEnv("FLEET_PYTHON", "no-such-python");
  copyDemo(folder);
  const loaded = loadSpec(join(folder, "state-spec.json"));
  await generateAccessors(loaded);
  await runDemo(loaded, () => {});
}
