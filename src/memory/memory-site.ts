import { dirname } from "node:path";
import { buildManifest } from "../codegen/manifest.js";
import { type LoadedSpec, requireValid } from "../spec/spec-file.js";
import type { MemorySite } from "./memory-protocol.js";

/** What a `MemoryEngine` is opened on. A spec with errors is refused. */
export function siteOf(loaded: LoadedSpec, { network }: Pick<MemorySite, "network">): MemorySite {
  const { spec, root, file } = requireValid(loaded);
  return { manifest: buildManifest(spec), root, specFolder: dirname(file), network };
}
