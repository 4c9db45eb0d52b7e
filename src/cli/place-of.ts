import { buildManifest } from "../codegen/manifest.js";
import type { RunPlace } from "../fleet/coordination/run-place.js";
import { openManifest } from "../runtime/typescript/fleet.js";
import { requireValid } from "../spec/spec-file.js";
import type { GlobalOptions } from "./command.js";
import { specOf } from "./spec-of.js";

/** The run that an agent would be in with these options. */
export function placeOf(options: GlobalOptions): RunPlace {
  const { spec, root } = requireValid(specOf(options));
  const manifest = buildManifest(spec);
  return { manifest, root, run: openManifest(manifest, { root, runId: options.run }).runId };
}
