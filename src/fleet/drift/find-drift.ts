import type { Finding } from "../../base/finding.js";
import type { LoadedSpec } from "../../spec/spec-file.js";
import type { DriftReport } from "./drift-types.js";
import { inWorker } from "./in-worker.js";

export type { DriftFinding, DriftReport } from "./drift-types.js";

/**
 * Compares a spec, saved or not, with the one last generated and with its fleet's files and log. Each finding has its
 * place in the spec's text, and its fixes. The scan runs in a worker, which `signal` ends: the promise then rejects.
 */
export function findDrift({ file, text, root }: LoadedSpec, signal?: AbortSignal): Promise<DriftReport> {
  return inWorker("drift", { file, text, root }, signal);
}

/** Checks the text of a state file, saved or not, against the schemas of its pieces. It runs in a worker too. */
export function checkStateText(
  loaded: LoadedSpec,
  path: string,
  content: string,
  signal?: AbortSignal,
): Promise<Finding[]> {
  const { file, text, root } = loaded;
  return inWorker("state", { file, text, root, path, content }, signal);
}
