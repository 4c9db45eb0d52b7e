import type { TargetResult } from "../../codegen/generate.js";
import type { LoadedSpec } from "../../spec/spec-file.js";

/** The generator is loaded on first use, since loading it would slow every activation. */
export async function writeAccessors(loaded: LoadedSpec): Promise<TargetResult[]> {
  const { generateAccessors } = await import("../../codegen/generate.js");
  return generateAccessors(loaded);
}
